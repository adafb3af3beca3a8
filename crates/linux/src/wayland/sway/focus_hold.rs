//! Having sway give no new window the focus.
//!
//! A rule cannot be taken back. So ours has no effect unless a variable names a mark, and stays
//! until sway reads its settings again.

use std::collections::HashSet;

use parking_lot::Mutex;
use platform::WindowId;

use crate::wayland::scene::Scene;

/// The commands that begin the hold. sway ignores a rule that it has already. It puts in the
/// variable's value each time that the rule runs, and hides a mark that begins with an underscore.
pub const BEGIN: &str = "set $desktop_tools_mark _desktop_tools_held; \
    no_focus [con_mark=^_desktop_tools_held$]; \
    for_window [shell=.] \"mark --add $$desktop_tools_mark, unmark _desktop_tools_free\"";
pub const END: &str = "set $desktop_tools_mark _desktop_tools_free; unmark _desktop_tools_held";

/// The windows that are not new. None while nothing is held.
#[derive(Default)]
pub struct KnownWindows(Mutex<Option<HashSet<WindowId>>>);

impl KnownWindows {
    pub fn reset(&self, scene: Option<&Scene>) {
        *self.0.lock() = scene.map(|scene| scene.surfaces.iter().map(|it| it.id).collect());
    }

    /// The new windows that sway would have given the focus: those on its current workspace.
    pub fn take_held(&self, scene: &Scene, space: u32) -> Vec<WindowId> {
        let Some(known) = &mut *self.0.lock() else { return Vec::new() };
        let has_full_screen =
            |space| scene.surfaces.iter().any(|it| it.is_fullscreen && it.space == space);
        let new = scene.surfaces.iter().rev().filter(|it| known.insert(it.id));
        let held = new.filter(|it| {
            !it.is_focused
                && (it.space == Some(space) || (it.space.is_none() && !it.is_minimized))
                && (it.is_fullscreen || !has_full_screen(it.space))
        });
        held.map(|it| it.id).collect()
    }
}
