//! A window's own pixels, and waiting until they have come to rest.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, Limits};
use platform::timing::{
    BROWSER_FIRST_PAINT_WAIT, LINUX_SETTLE_LIMIT, RELAY_ANSWER_LIMIT, RELAY_CATCH_UP_TIME,
    RELAY_SETTLE_QUIET_TIME, WAYLAND_SETTLE_QUIET_TIME,
};
use platform::{Code, Display, Error, Picture, Rect, Result, StopToken, Window};
use relay::control::{Answer, WindowRequest};

use super::scene::{Scene, Surface};
use super::{Wayland, failed};
use crate::toolkit::Toolkit;

/// A paint that moves no colour further than this, of 255, is a step of a gentle fade.
const FADE_STEP: u8 = 8;
const SHOW_IT: &str = "Aim at an element, or call desktop_focus, which the person will see.";

impl Wayland {
    pub(super) fn capture_window(&self, window: &Window) -> Result<Picture> {
        self.capture(window, true)
    }

    pub(super) fn capture(&self, window: &Window, may_cut_from_screen: bool) -> Result<Picture> {
        let (scene, surface) = self.find(window)?;
        if surface.is_minimized || surface.is_elsewhere {
            return Err(no_picture("The window is not shown, so it draws nothing."));
        }
        Picture::check_size(window.bounds, 1.0)?;
        let stop = StopToken::after(RELAY_ANSWER_LIMIT);
        let own = surface.relayed.as_ref().map(|it| it.picture(&surface, &stop)).transpose()?;
        let picture = match own.flatten() {
            Some(picture) => picture,
            None if surface.is_held() => {
                let message = "The window is kept out of the person's way, and its pixels are in the graphics card.";
                return Err(no_picture(message).with_hint(SHOW_IT));
            }
            None if self.compositor.captures_windows() => {
                self.compositor.capture_window(&surface.as_listed()).map_err(as_no_picture)?
            }
            None if scene.is_unplaced => {
                return Err(no_picture("The compositor does not tell where the window is."));
            }
            None if may_cut_from_screen => self.cut_from_screen(&scene, &surface, window)?,
            None => return Err(no_picture("This compositor shows only its screens.")),
        };
        match self.find(window)?.1.bounds == window.bounds {
            true => Ok(picture),
            false => Err(no_picture("The window moved or changed its size just now.")),
        }
    }

    fn cut_from_screen(
        &self,
        scene: &Scene,
        surface: &Surface,
        window: &Window,
    ) -> Result<Picture> {
        ensure_uncovered(scene, surface)?;
        let whole = |it: &&super::scene::Screen| {
            it.bounds.intersection(surface.bounds) == Some(surface.bounds)
        };
        let display = scene.displays.iter().find(whole).ok_or_else(|| {
            no_picture("The window is not wholly on one display, and this compositor shows only its screens.")
        })?;
        let is_clear = display.visible_bounds.intersection(surface.bounds) == Some(surface.bounds);
        if !(is_clear || surface.is_fullscreen) {
            return Err(no_picture(
                "A bar may cover it, and this compositor shows only its screens.",
            ));
        }
        let screen = self.capture_screen(display, scene)?;
        let (scene, now) = self.find(window)?;
        ensure_uncovered(&scene, &now)?;
        crop(&screen, display.bounds, surface.bounds)
    }

    pub(super) fn capture_display(&self, display: &Display) -> Result<Picture> {
        let scene = self.scene()?;
        let screen = scene.displays.iter().find(|it| it.bounds == display.bounds);
        self.capture_screen(screen.ok_or(Code::DisplayNotFound)?, &scene)
    }

    fn capture_screen(&self, display: &super::scene::Screen, scene: &Scene) -> Result<Picture> {
        self.overlay
            .cleared(|_| self.compositor.capture_display(display, scene))
            .map_err(as_no_picture)
    }

    /// Waits until the window stops changing. No compositor tells a client of another's paints, so
    /// pictures are compared.
    pub(super) fn settle(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let stop = stop.within(LINUX_SETTLE_LIMIT);
        self.resume_drawing(window, &stop)?;
        self.await_answer(window, &stop)?;
        let mut quiet = WAYLAND_SETTLE_QUIET_TIME;
        if Toolkit::of(window.app.process).is_browser {
            stop.pause(BROWSER_FIRST_PAINT_WAIT)?;
        } else if self.last_scene.relayed(window.id).is_some() {
            quiet = RELAY_SETTLE_QUIET_TIME;
        }
        let mut shown = self.capture_window(window).ok();
        loop {
            stop.pause(quiet)?;
            self.await_answer(window, &stop)?;
            let Some(earlier) = shown else { return Ok(()) };
            shown = self.capture_window(window).ok();
            if shown.as_ref().is_some_and(|now| looks_alike(&earlier, now)) {
                return Ok(());
            }
        }
    }

    /// Has a covered window go on drawing. An app that had been told to stop drawing is given time
    /// to catch up.
    pub(super) fn keep_drawing(&self, window: &Window, stop: &StopToken) -> Result<()> {
        if self.resume_drawing(window, stop)? {
            // A frozen app's last picture is the right one.
            let _ = self.settle(window, stop);
        }
        Ok(())
    }

    /// Says whether the app may not have caught up yet.
    fn resume_drawing(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        let (scene, surface) = self.find(window)?;
        let is_covered = scene.cover(surface.id, surface.bounds).is_some();
        Ok(match &surface.relayed {
            Some(relayed) => {
                let since = relayed.ask(WindowRequest::Draw, stop)?;
                matches!(since, Answer::Since(time) if time < RELAY_CATCH_UP_TIME)
                    && (is_covered
                        || surface.is_tucked_away
                        || surface.is_held()
                        || scene.is_unplaced)
            }
            None => !scene.is_unplaced && self.compositor.keep_drawing(&surface)? && is_covered,
        })
    }
}

fn looks_alike(one: &Picture, other: &Picture) -> bool {
    let is_near = |(old, new): (&u8, &u8)| old.abs_diff(*new) <= FADE_STEP;
    one == other
        || (one.bgrx.len() == other.bgrx.len() && one.bgrx.iter().zip(&other.bgrx).all(is_near))
}

fn ensure_uncovered(scene: &Scene, surface: &Surface) -> Result<()> {
    if surface.is_tucked_away || scene.cover(surface.id, surface.bounds).is_some() {
        let message = "Another window covers it, and this compositor shows only its screens.";
        return Err(no_picture(message).with_hint(SHOW_IT));
    }
    Ok(())
}

fn no_picture(reason: &str) -> Error {
    Error::new(Code::NoPicture, reason)
}

fn as_no_picture(error: Error) -> Error {
    let is_lacking = matches!(error.code, Code::Unsupported | Code::PermissionDenied);
    if is_lacking { Error { code: Code::NoPicture, ..error } } else { error }
}

/// The part `area` of a picture that spans `whole`, at any scale.
pub fn crop(picture: &Picture, whole: Rect, area: Rect) -> Result<Picture> {
    let span = |start: i32, end: i32, length: i32, pixels: u32| {
        let at = |place: i32| {
            let pixel = f64::from(place) * f64::from(pixels) / f64::from(length);
            (pixel.round() as usize).min(pixels as usize)
        };
        at(start)..at(end)
    };
    let (left, top) = (area.x - whole.x, area.y - whole.y);
    let columns = span(left, left + area.width, whole.width, picture.width);
    let rows = span(top, top + area.height, whole.height, picture.height);
    if whole.intersection(area) != Some(area) || columns.is_empty() || rows.is_empty() {
        return Err(no_picture("The compositor's picture does not hold the window."));
    }
    let lines =
        picture.bgrx.chunks_exact(picture.width as usize * 4).take(rows.end).skip(rows.start);
    let bgrx =
        lines.map(|line| &line[columns.start * 4..columns.end * 4]).collect::<Vec<_>>().concat();
    Ok(Picture { width: columns.len() as u32, height: rows.len() as u32, bgrx })
}

/// A picture from rows of `stride` bytes, whose pixels begin with blue or else with red.
pub fn from_rows(
    bytes: &[u8],
    (width, height, stride): (u32, u32, u32),
    is_bgr: bool,
) -> Result<Picture> {
    let (used, stride) = (width as usize * 4, stride as usize);
    if width == 0 || height == 0 || stride < used || bytes.len() < stride * height as usize {
        return Err(failed("its picture is incomplete"));
    }
    let rows = bytes.chunks_exact(stride).take(height as usize);
    let mut bgrx = rows.map(|row| &row[..used]).collect::<Vec<_>>().concat();
    if !is_bgr {
        bgrx.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
    }
    Ok(Picture { width, height, bgrx })
}

pub fn from_png(bytes: &[u8]) -> Result<Picture> {
    // The function for any format would put a second copy of each decoder in the program.
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), Limits::default());
    let image = decoder.and_then(DynamicImage::from_decoder).map_err(failed)?;
    let (width, height) = (image.width(), image.height());
    from_rows(&image.into_rgba8(), (width, height, width * 4), false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_cut_at_the_pictures_own_scale() {
        let bgrx = (0..36).flat_map(|pixel| [pixel; 4]).collect();
        let (picture, whole) = (Picture { width: 6, height: 6, bgrx }, Rect::new(10, 20, 4, 4));
        let part = crop(&picture, whole, Rect::new(12, 20, 2, 2)).unwrap();
        let firsts: Vec<_> = part.bgrx.iter().step_by(4).copied().collect();
        assert_eq!(firsts, [3, 4, 5, 9, 10, 11, 15, 16, 17]);
        assert!(crop(&picture, whole, Rect::new(13, 20, 2, 2)).is_err());
    }
}
