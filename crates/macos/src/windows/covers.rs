//! What lies in front of a window.

use platform::{Rect, Window};

use super::surfaces::Surface;

/// The Dock has a clear surface at this level that spans its display.
const DOCK_LAYER: i32 = 20;

/// `on_screen` is the window server's list, front first.
pub fn covers(on_screen: &[Surface], window: &Window) -> Vec<Rect> {
    let Some(index) = on_screen.iter().position(|it| u64::from(it.id) == window.id) else {
        return vec![window.bounds];
    };
    let in_front = on_screen[..index].iter();
    in_front
        .filter(|it| it.is_window_or_menu() && it.layer != DOCK_LAYER)
        .map(|it| it.bounds)
        .collect()
}
