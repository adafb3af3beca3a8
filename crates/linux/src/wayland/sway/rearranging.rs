//! sway's tree has a new layout at once, and its screen only when the apps have drawn their new sizes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::WindowId;
use platform::timing::SWAY_LAYOUT_LIMIT;

use crate::wayland::scene::{Scene, Surface};

/// Tracks when the windows' sizes last changed.
#[derive(Default)]
pub struct Rearranging(Mutex<Known>);

#[derive(Default)]
struct Known {
    sizes: HashMap<WindowId, (i32, i32)>,
    changed_at: Option<Instant>,
}

impl Rearranging {
    pub fn note(&self, scene: &Scene) {
        let size = |it: &Surface| (it.bounds.width, it.bounds.height);
        let mut known = self.0.lock();
        // A new window that floats has the size that it has drawn already.
        let must_redraw =
            |it: &Surface| known.sizes.get(&it.id).map_or(it.is_tiled, |old| *old != size(it));
        if scene.surfaces.iter().any(|it| it.is_window() && it.is_drawn() && must_redraw(it)) {
            known.changed_at = Some(Instant::now());
        }
        known.sizes = scene.surfaces.iter().map(|it| (it.id, size(it))).collect();
    }

    /// How much longer the screen may show an earlier layout.
    pub fn time_left(&self) -> Duration {
        self.0
            .lock()
            .changed_at
            .map(|at| SWAY_LAYOUT_LIMIT.saturating_sub(at.elapsed()))
            .unwrap_or_default()
    }
}
