//! Giving the person their focus back when an app takes it because of us.
//!
//! No client sees the person's clicks. So a window that was there before counts as their choice
//! once the action is over, and a new one does not.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::{Arrangement, Mode, Restoration, Result, Stop, Window, WindowId};

use super::windows::window_of;
use super::{Wayland, spawn};
use crate::display_server::{AFTER_ACTION, AFTER_LAUNCH, Arrival, Guard, Suspect};

const POLL: Duration = Duration::from_millis(25);
/// An app that keeps taking the focus wins in the end: a fight would be worse.
const MOST_RESTORES: usize = 8;

/// What ends the watch that is kept against each process.
#[derive(Default)]
pub struct Guards(Mutex<HashMap<u32, Stop>>);

impl Guards {
    fn replace(&self, pid: u32, length: Duration) -> Stop {
        let (mut all, stop) = (self.0.lock(), Stop::after(length));
        all.retain(|_, stop| stop.check().is_ok());
        all.insert(pid, stop.clone()).iter().for_each(Stop::cancel);
        stop
    }

    /// For a change of focus that the caller asked for.
    pub fn end(&self) {
        self.0.lock().drain().for_each(|(_, stop)| stop.cancel());
    }
}

struct Watch {
    theirs: WindowId,
    suspect: Suspect,
    known: Vec<WindowId>,
    is_acting: bool,
    restores: usize,
    outcome: Restoration,
}

impl Wayland {
    pub(super) fn guard_against(self: &Arc<Self>, window: &Window, mode: Mode) -> Result<Guard> {
        let process = window.app.process;
        let watch = match mode {
            Mode::Background => {
                self.watch_focus(Box::new(move |one| one.app.process == process))?
            }
            Mode::Foreground => None,
        };
        Ok(self.guard(process.pid, watch.filter(|watch| watch.theirs != window.id)))
    }

    pub(super) fn guard_against_all(self: &Arc<Self>, pid: u32) -> Result<Guard> {
        Ok(self.guard(pid, self.watch_focus(Box::new(|_| true))?))
    }

    pub(super) fn expect_app(self: &Arc<Self>, activate: bool) -> Result<Arrival> {
        let (wayland, watch) = (Arc::clone(self), self.watch_focus(Box::new(|_| false))?);
        Ok(Box::new(move |pid, owns| match (activate, watch) {
            (true, _) => wayland.bring_first_forward(pid, owns),
            (false, Some(watch)) => {
                let watch = Watch { suspect: owns, is_acting: false, ..watch };
                wayland.keep(pid, Arc::new(Mutex::new(watch)), AFTER_LAUNCH);
            }
            (false, None) => {}
        }))
    }

    /// For a dialog that foreground input has the app open after the person has their focus back.
    pub(super) fn guard_afterwards(self: &Arc<Self>, pid: u32) {
        if let Ok(Some(watch)) = self.watch_focus(Box::new(move |one| one.app.process.pid == pid)) {
            self.keep(pid, Arc::new(Mutex::new(Watch { is_acting: false, ..watch })), AFTER_ACTION);
        }
    }

    fn watch_focus(&self, suspect: Suspect) -> Result<Option<Watch>> {
        let scene = self.scene()?;
        Ok(scene.focused().filter(|_| !scene.is_unplaced).map(|theirs| Watch {
            theirs: theirs.id,
            suspect,
            known: scene.surfaces.iter().map(|surface| surface.id).collect(),
            is_acting: true,
            restores: 0,
            outcome: Restoration::NotNeeded,
        }))
    }

    fn guard(self: &Arc<Self>, pid: u32, watch: Option<Watch>) -> Guard {
        let Some(watch) = watch else { return Box::new(|| Restoration::NotNeeded) };
        let (wayland, watch) = (Arc::clone(self), Arc::new(Mutex::new(watch)));
        Box::new(move || {
            let mut now = watch.lock();
            // A failure leaves the outcome as it was.
            let goes_on = now.look(&wayland).unwrap_or(false);
            now.is_acting = false;
            if goes_on {
                wayland.keep(pid, Arc::clone(&watch), AFTER_ACTION);
            }
            now.outcome
        })
    }

    fn keep(self: &Arc<Self>, pid: u32, watch: Arc<Mutex<Watch>>, length: Duration) {
        let (wayland, stop) = (Arc::clone(self), self.guards.replace(pid, length));
        let _ = spawn("focus-guard", move || {
            while stop.pause(POLL).is_ok() && watch.lock().look(&wayland).unwrap_or(false) {}
        });
    }

    fn bring_first_forward(self: &Arc<Self>, pid: u32, owns: Suspect) {
        self.guards.end();
        let (wayland, stop) = (Arc::clone(self), self.guards.replace(pid, AFTER_LAUNCH));
        let _ = spawn("focus-guard", move || {
            while let Ok(scene) = stop.pause(POLL).and_then(|()| wayland.scene()) {
                let is_its = |it: &&_| window_of(&scene, it).is_some_and(|window| owns(&window));
                if let Some(first) = scene.surfaces.iter().find(is_its) {
                    return drop(wayland.compositor.arrange(first, Arrangement::Focus));
                }
            }
        });
    }
}

impl Watch {
    /// Gives the focus back if it is due, and says whether there is still something to guard.
    fn look(&mut self, wayland: &Wayland) -> Result<bool> {
        let scene = wayland.scene()?;
        let Some(theirs) = scene.surface(self.theirs).filter(|it| !it.is_minimized) else {
            return Ok(false);
        };
        // A window is listed a moment before it gets the focus, so only one that had it is known.
        let Some(active) = scene.focused().filter(|active| active.id != self.theirs) else {
            // They may have gone to an empty workspace.
            return Ok(!theirs.is_elsewhere);
        };
        let is_new = !self.known.contains(&active.id);
        self.known.push(active.id);
        let Some(window) = window_of(&scene, active) else { return Ok(true) };
        if !(self.suspect)(&window) {
            self.theirs = active.id;
            return Ok(true);
        }
        // The person needs a dialog of the app that they are in.
        if !(is_new || self.is_acting) || active.pid == theirs.pid {
            self.outcome = Restoration::PreservedNewerState;
            return Ok(false);
        }
        let borrowed = wayland.borrowed.lock();
        if borrowed.is_some() {
            return Ok(false);
        }
        wayland.activate(theirs)?;
        (self.outcome, self.restores) = (Restoration::Restored, self.restores + 1);
        Ok(self.restores < MOST_RESTORES)
    }
}
