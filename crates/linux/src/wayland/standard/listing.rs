//! The compositor's list of windows, joined with what the apps describe.

use std::path::Path;

use platform::timing::ATSPI_TREE_WAIT;
use platform::{Arrangement, Result, WindowId};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::State;

use super::pairing::{Pairs, Processes};
use super::toplevels::{Toplevel, Toplevels};
use crate::apps::{self, kinds};
use crate::atspi::TopLevel as Described;
use crate::wayland::scene::{Scene, Surface};

/// A connection that lists windows, and the pairs among its windows.
pub struct Listing {
    pub toplevels: Toplevels,
    pairs: Pairs,
}

struct LiveProcesses;

impl Processes for LiveProcesses {
    fn is_older_than(&self, pid: u32, window: &Toplevel) -> bool {
        let listed_for = window.first_seen.elapsed();
        apps::process(pid).is_some_and(|it| apps::age(it) >= listed_for)
    }

    fn goes_by(&self, pid: u32, app_id: &str) -> bool {
        kinds::goes_by(pid, app_id)
    }
}

impl Listing {
    pub fn open(socket: &Path) -> Result<Self> {
        Ok(Self { toplevels: Toplevels::open(socket)?, pairs: Pairs::default() })
    }

    /// The key of the active window.
    pub fn active(&mut self) -> Result<Option<u64>> {
        Ok(active_among(&self.toplevels.read()?))
    }

    /// The windows. `was_active` is what [`Self::active`] said before the apps were asked.
    pub fn scene(&mut self, was_active: Option<u64>, described: &[Described]) -> Result<Scene> {
        let windows = self.toplevels.read()?;
        let active = active_among(&windows);
        let steady = active.filter(|_| active == was_active);
        self.pairs.update((&windows, steady), described, &LiveProcesses);
        let description = |key| described.iter().find(|it| Some(it.id) == self.pairs.id_of(key));
        let mut surfaces =
            Vec::from_iter(windows.iter().map(|it| self.join(it, description(it.key))));
        // An app that calls a window active is believed unless the compositor says otherwise.
        let may_be_active = !self.toplevels.is_managing()
            || active.is_some_and(|key| self.pairs.id_of(key).is_none());
        let unpaired = described.iter().filter(|it| self.pairs.key_of(it.id).is_none());
        surfaces.extend(
            unpaired.map(|it| Surface {
                is_focused: it.is_active && may_be_active,
                ..Surface::from(it)
            }),
        );
        let is_in_doubt = |window: &Toplevel| match description(window.key) {
            // A window stays active while a launcher has the keyboard, and only its app knows.
            Some(it) => it.is_fresh && !it.is_active && steady.is_some(),
            // Its app may be about to describe it.
            None => window.was_seen_opening && window.first_seen.elapsed() < ATSPI_TREE_WAIT,
        };
        let is_grabbed = match windows.iter().find(|it| Some(it.key) == active) {
            Some(window) => is_in_doubt(window),
            // Some compositors then call no window active, as they do on an empty workspace.
            None => self.toplevels.is_managing() && kinds::launcher_or_password_prompt_runs(),
        };
        Ok(Scene { surfaces, is_grabbed, ..Scene::default() })
    }

    /// A window without a description has no pid, and its key as its id.
    fn join(&self, window: &Toplevel, described: Option<&Described>) -> Surface {
        let own = described.map(Surface::from).unwrap_or_default();
        let id_of = |key| self.pairs.id_of(key).unwrap_or(key);
        Surface {
            id: id_of(window.key),
            handle: match window.identifier.is_empty() {
                true => format!("{}\n{}", window.app_id, window.title),
                false => window.identifier.clone(),
            },
            title: described.map_or(&window.title, |it| &it.title).clone(),
            class: window.app_id.clone(),
            parent: window.parent.map(id_of),
            is_focused: match self.toplevels.is_managing() {
                true => window.is(State::Activated),
                false => own.is_focused,
            },
            is_minimized: window.is(State::Minimized),
            is_maximized: window.is(State::Maximized),
            is_fullscreen: window.is(State::Fullscreen),
            ..own
        }
    }

    pub fn arrange(&mut self, id: WindowId, change: Arrangement) -> Result<()> {
        self.toplevels.arrange(self.pairs.key_of(id).unwrap_or(id), change)
    }
}

fn active_among(windows: &[Toplevel]) -> Option<u64> {
    windows.iter().find(|it| it.is(State::Activated)).map(|it| it.key)
}
