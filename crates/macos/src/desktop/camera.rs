//! Screen capture. Pictures have one pixel for each point, since the checks of a point count a
//! caret's width in pixels.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::{MACOS_CAPTURE_LIMIT, MACOS_CAPTURE_SILENCE_TIME, OVERLAY_VACATED_TIME};
use platform::{
    Camera, Code, Display, Error, Inventory, Picture, Presence, Rect, Result, StopToken, TextLine,
    Window,
};

use super::Mac;
use crate::permissions::Permission;
use crate::system::{CaptureRoute, CaptureTarget};

/// How often a capture that waits for its turn looks whether its call has ended.
const TURN_POLL: Duration = Duration::from_millis(50);

/// Held for each capture, since ScreenCaptureKit may leave one of two at a time unanswered. It holds
/// the time when that last gave no answer.
#[derive(Default)]
pub(super) struct Captures(Mutex<Option<Instant>>);

impl Mac {
    /// Once one copy of a program has used ScreenCaptureKit, a second copy may get no answer until the
    /// first has ended. The system's command then takes its place.
    fn take(&self, target: CaptureTarget, bounds: Rect, stop: &StopToken) -> Result<Picture> {
        let mut silent_at = loop {
            match self.captures.0.try_lock_for(TURN_POLL) {
                Some(turn) => break turn,
                None => stop.check()?,
            }
        };
        let by = |route| match self.system.capture(
            route,
            target,
            bounds,
            &stop.within(MACOS_CAPTURE_LIMIT),
        ) {
            Err(error) if error.code == Code::Timeout => stop.check().map(|()| None),
            picture => picture.map(Some),
        };
        if silent_at.is_none_or(|at| at.elapsed() > MACOS_CAPTURE_SILENCE_TIME) {
            if let Some(picture) = by(CaptureRoute::Framework)? {
                return Ok(picture);
            }
            tracing::warn!("ScreenCaptureKit did not answer");
            *silent_at = Some(Instant::now());
        }
        drop(silent_at);
        by(CaptureRoute::Command)?.ok_or_else(|| {
            no_picture("Neither ScreenCaptureKit nor screencapture answered.").with_hint(
                "Ask the person to answer any alert of macOS about recording the screen, and to \
                 stop any other host.",
            )
        })
    }

    fn capture(&self, target: CaptureTarget, bounds: Rect, stop: &StopToken) -> Result<Picture> {
        self.require(Permission::ScreenRecording)?;
        let bounds = Rect { width: bounds.width.max(1), height: bounds.height.max(1), ..bounds };
        Picture::check_size(bounds, 1.0)?;
        let size = (bounds.width.cast_unsigned(), bounds.height.cast_unsigned());
        let mut picture = self.take(target, bounds, stop).map_err(|error| match error.code {
            Code::NoPicture if self.system.are_displays_asleep() => {
                no_picture("The displays are asleep.")
            }
            _ => error,
        })?;
        if (picture.width, picture.height) != size {
            return Err(no_picture("The picture came in another size."));
        }
        let (pixels, _) = picture.bgrx.as_chunks_mut::<4>();
        if pixels.iter().all(|[.., opacity]| *opacity == 0) {
            return Err(no_picture("The window has drawn nothing, or hides itself from captures."));
        }
        // The colours are multiplied by their opacity, so this lays round corners on a neutral grey.
        for [blue, green, red, opacity] in pixels {
            let behind = (255 - *opacity) / 2;
            [blue, green, red]
                .into_iter()
                .for_each(|colour| *colour = colour.saturating_add(behind));
        }
        Ok(picture)
    }
}

impl Camera for Mac {
    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        if window.presence != Presence::Shown {
            return Err(no_picture("The window is not shown, so its app does not draw it."));
        }
        let id = window.id as u32;
        let surface = || self.surfaces_on_screen().into_iter().find(|it| it.id == id);
        if surface().is_some_and(|it| !it.is_shared) {
            self.require(Permission::ScreenRecording)?;
            return Err(no_picture("The app does not let this window be captured."));
        }
        // A sandboxed app's panel may be only a frame around what a service draws.
        let drawn = self.panel_contents(window).map_or(id, |it| it.id);
        let picture = self.capture(CaptureTarget::Window(drawn), window.bounds, stop)?;
        // A window that changed its size would have been scaled to fit.
        let size = |bounds: Rect| (bounds.width, bounds.height);
        match surface().is_some_and(|it| size(it.bounds) == size(window.bounds)) {
            true => Ok(picture),
            false => Err(no_picture("The window has closed or changed its size.")),
        }
    }

    fn capture_display(&self, display: &Display) -> Result<Picture> {
        let index = self.displays()?.iter().position(|it| it.bounds == display.bounds);
        let screens = self.screens_now()?;
        let screen = index.and_then(|index| screens.get(index)).ok_or(Code::DisplayNotFound)?;
        let stop = StopToken::after(3 * MACOS_CAPTURE_LIMIT);
        let capture = || self.capture(CaptureTarget::Display(screen.id), display.bounds, &stop);
        let Some(overlay) = &self.overlay else { return capture() };
        // `screencapture` can leave no window out.
        overlay.cleared(|fading| {
            if !fading.is_empty() {
                stop.pause(OVERLAY_VACATED_TIME)?;
            }
            capture()
        })
    }

    fn recognize_text(&self, picture: &Picture, stop: &StopToken) -> Result<Vec<TextLine>> {
        let lines = self.system.recognize(picture, stop)?.into_iter().map(|line| TextLine {
            area: line.area.in_pixels(picture.width, picture.height),
            confidence: line.confidence,
            text: line.text,
        });
        Ok(in_reading_order(lines.collect()))
    }
}

fn no_picture(message: &str) -> Error {
    Error::new(Code::NoPicture, message)
}

/// Sorts lines row by row, where pieces of one row may differ a little in height.
fn in_reading_order(mut lines: Vec<TextLine>) -> Vec<TextLine> {
    lines.sort_by_key(|line| line.area.center().y);
    let mut rest = &mut lines[..];
    while let Some(bottom) = rest.first().map(|first| first.area.bottom()) {
        let length = rest.partition_point(|line| line.area.center().y < bottom).max(1);
        let (row, below) = rest.split_at_mut(length);
        row.sort_by_key(|line| line.area.x);
        rest = below;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_of_one_row_are_read_from_the_left() {
        let line = |(text, x, y): (&str, i32, i32)| TextLine {
            text: text.into(),
            confidence: 1.0,
            area: Rect::new(x, y, 40, 12),
        };
        let lines = [("c", 0, 30), ("b", 90, 9), ("a", 0, 11)].map(line);
        let order: String = in_reading_order(lines.into()).into_iter().map(|it| it.text).collect();
        assert_eq!(order, "abc");
    }
}
