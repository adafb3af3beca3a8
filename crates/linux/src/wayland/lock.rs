//! Whether the screen is locked, where that is another program's doing and no compositor says so.

use platform::Result;

use super::Wayland;
use super::input::draws_overlays;
use super::link::Link;
use super::scene::Surface;
use crate::apps::kinds;

impl Wayland {
    pub(super) fn is_locked(&self) -> Result<bool> {
        let scene = self.scene()?;
        if let Some(is_locked) = scene.is_locked {
            return Ok(is_locked);
        }
        // A lock takes the focus from every window. Only the compositor is sure to know of that.
        // One that lists windows without places may go on calling a window active, which only its
        // app would contradict.
        let is_confirmed = |it: &Surface| !scene.is_unplaced || (it.pid != 0 && !scene.is_grabbed);
        let has_focus = scene.focused().is_some_and(is_confirmed);
        if (!has_focus || scene.is_unplaced) && kinds::locker_runs() {
            return Ok(true);
        }
        if has_focus || !kinds::possible_locker_runs(self.socket.pid) {
            return Ok(false);
        }
        // That may also be a desktop's shell, which runs all the time.
        let link = Link::open(&self.socket.path)?;
        if link.offers("ext_session_lock_manager_v1") && link.offers("zwlr_layer_shell_v1") {
            return draws_overlays(link).map(|is_drawn| !is_drawn);
        }
        Ok(scene.is_grabbed || (scene.is_unplaced && scene.focused().is_none()))
    }
}
