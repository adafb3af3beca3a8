//! Taking a window's picture within a limit on memory.

use platform::{Code, Error, Picture, Rect, Result, Window};

use crate::Call;

/// Of one picture before it is encoded. A window that fills an 8K display fits.
const MOST_BYTES: u32 = 128 << 20;
const BYTES_PER_PIXEL: f64 = 4.0;
/// No display has more pixels along one point.
const HIGHEST_SCALE: f64 = 4.0;

/// An app chooses its window's size, so that is checked before the back end is asked.
pub fn capture_window(call: &Call, window: &Window) -> Result<Picture> {
    if check_size(window.bounds, HIGHEST_SCALE).is_err() {
        let displays = call.desktop.displays()?;
        let showing = displays.iter().filter(|it| it.bounds.intersection(window.bounds).is_some());
        check_size(window.bounds, showing.map(|it| it.scale).fold(1.0, f64::max))?;
    }
    call.desktop.capture_window(window, call.stop)
}

fn check_size(Rect { width, height, .. }: Rect, scale: f64) -> Result<()> {
    let pixels = f64::from(width) * f64::from(height) * scale * scale;
    if pixels * BYTES_PER_PIXEL <= f64::from(MOST_BYTES) {
        return Ok(());
    }
    let limit = MOST_BYTES >> 20;
    let message =
        format!("The window is {width}x{height}, and its picture would take over {limit} MiB.");
    Err(Error::new(Code::NoPicture, message)
        .with_hint("Aim at an element, or make the window smaller with desktop_resize."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_counts_pixels_and_admits_an_8k_display() {
        let fits = |width, height, scale| check_size(Rect::new(0, 0, width, height), scale).is_ok();
        assert!(fits(7680, 4320, 1.0) && fits(3840, 2160, 2.0));
        assert!(!fits(7680, 4320, 2.0) && !fits(i32::MAX, i32::MAX, 1.0));
    }
}
