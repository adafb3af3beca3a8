//! Finding the process of an X11 window. KWin knows it only if the app names it, which Tk does not.
//!
//! The X server's window is found by its title. KWin 6 tells a script no X11 id, and KWin 5 crashes
//! some time after a script has looked one up with `getClient`.

use std::collections::HashMap;

use parking_lot::Mutex;
use platform::WindowId;

use crate::wayland::scene::Scene;
use crate::x11::windows_without_pid;

/// The pids that were found for such windows.
#[derive(Default)]
pub struct Pids(Mutex<HashMap<WindowId, u32>>);

impl Pids {
    pub fn fill_in(&self, scene: &mut Scene) {
        let mut known = self.0.lock();
        known.retain(|id, _| scene.surface(*id).is_some());
        let mut listed = None;
        for surface in scene.surfaces.iter_mut().filter(|it| it.is_x11 && it.pid == 0) {
            if surface.is_window() && !known.contains_key(&surface.id) {
                let all = listed.get_or_insert_with(|| windows_without_pid().unwrap_or_default());
                let mut pids = all.iter().filter(|it| it.0 == surface.title).map(|it| it.1);
                let only = pids.next().filter(|first| pids.all(|other| other == *first));
                known.extend(only.map(|pid| (surface.id, pid)));
            }
            surface.pid = known.get(&surface.id).copied().unwrap_or_default();
        }
    }
}
