//! Taking a window's picture within a limit on memory.

use platform::{Error, Picture, Result, Window};

use crate::{Call, rules};

/// No display has more pixels along one point.
const HIGHEST_SCALE: f64 = 4.0;

/// An app chooses its window's size, so that is checked before the back end is asked.
pub fn capture_window(call: &Call, window: &Window) -> Result<Picture> {
    if Picture::check_size(window.bounds, HIGHEST_SCALE).is_err() {
        let displays = call.desktop.displays()?;
        let showing = displays.iter().filter(|it| it.bounds.intersection(window.bounds).is_some());
        Picture::check_size(window.bounds, showing.map(|it| it.scale).fold(1.0, f64::max))?;
    }
    let may_catch_more =
        || Ok::<_, Error>(call.desktop.cuts_windows_from_screen() && rules::may_draw_over(call)?);
    if !may_catch_more()? {
        let picture = call.desktop.capture_window(window, call.stop)?;
        if !may_catch_more()? {
            return Ok(picture);
        }
    }
    let hint = "An app that the person keeps from this agent may draw over the window.";
    call.desktop.capture_window_alone(window, call.stop).map_err(|error| error.with_hint(hint))
}
