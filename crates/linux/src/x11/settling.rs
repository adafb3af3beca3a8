//! Waiting until a window shows what its app has made of some input.

use std::sync::Arc;

use platform::timing::{
    BROWSER_FIRST_PAINT_WAIT, LINUX_SETTLE_LIMIT, X11_BROWSER_SETTLE_QUIET_TIME,
    X11_SETTLE_QUIET_TIME,
};
use platform::{Picture, Rect, StopToken};

use super::server::Result;
use super::windows::GeometryQuery;
use super::{X11, xid};

/// A paint that moves no colour further than this, of 255, is a step of a gentle fade. Themes
/// spend 200 ms on one after each click, and what is left of it passes the check of a point.
const FADE_STEP: u8 = 8;

impl X11 {
    /// Returns when the app has worked through its events and its window has stopped changing.
    pub fn settle(self: &Arc<Self>, window: &platform::Window, stop: &StopToken) -> Result<()> {
        let (stop, id) = (stop.within(LINUX_SETTLE_LIMIT), xid(window));
        let paints = self.watch_paints(id, stop.notifier())?;
        // A new damage reports once without any paint.
        self.now()?;
        paints.take();
        self.ping(window, &stop)?;
        let mut awaits_a_paint = self.toolkit(window)?.paints_late;
        let quiet =
            if awaits_a_paint { X11_BROWSER_SETTLE_QUIET_TIME } else { X11_SETTLE_QUIET_TIME };
        let mut patience =
            stop.within(if awaits_a_paint { BROWSER_FIRST_PAINT_WAIT } else { quiet });
        let size = GeometryQuery::ask(&self.server, id)?.area()?.unwrap_or_default();
        let mut shown = self.read_pixels(id, Rect { x: 0, y: 0, ..size }).ok();
        loop {
            let mut painted = patience.wait_for(|| paints.take()).ok();
            let is_quiet = patience.check().is_err();
            if painted.is_none() {
                // An app that is still at work paints before it answers.
                self.ping(window, &stop)?;
                painted = paints.take();
            }
            let Some(area) = painted else { return Ok(()) };
            stop.check()?;
            let step = shown
                .as_mut()
                .and_then(|shown| paint_over(shown, area, &self.read_pixels(id, area).ok()?));
            if std::mem::take(&mut awaits_a_paint) || step.is_none_or(|step| step > FADE_STEP) {
                patience = stop.within(quiet);
            } else if is_quiet {
                return Ok(());
            }
        }
    }
}

/// Copies `fresh` into an area of the picture. Gives the furthest that any colour moved, or None if
/// `area` is not within the picture.
fn paint_over(picture: &mut Picture, area: Rect, fresh: &Picture) -> Option<u8> {
    let whole = Rect::new(0, 0, picture.width as i32, picture.height as i32);
    whole.intersection(area).filter(|part| *part == area)?;
    let columns = area.x as usize * 4..area.right() as usize * 4;
    let rows = picture.bgrx.chunks_exact_mut(picture.width as usize * 4).skip(area.y as usize);
    let mut furthest = 0;
    for (row, fresh) in rows.zip(fresh.bgrx.chunks_exact(columns.len())) {
        let row = &mut row[columns.clone()];
        furthest =
            row.iter().zip(fresh).map(|(old, new)| old.abs_diff(*new)).fold(furthest, u8::max);
        row.copy_from_slice(fresh);
    }
    Some(furthest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_paint_is_measured_against_the_one_before() {
        let plain = |width, height, shade| Picture {
            width,
            height,
            bgrx: vec![shade; (width * height * 4) as usize],
        };
        let (mut shown, area) = (plain(8, 8, 100), Rect::new(5, 6, 3, 2));
        assert_eq!(paint_over(&mut shown, area, &plain(3, 2, 106)), Some(6));
        assert_eq!(paint_over(&mut shown, area, &plain(3, 2, 110)), Some(4));
        assert_eq!(paint_over(&mut shown, Rect::new(4, 6, 1, 1), &plain(1, 1, 0)), Some(100));
        assert_eq!(paint_over(&mut shown, Rect::new(6, 6, 3, 2), &plain(3, 2, 0)), None);
    }
}
