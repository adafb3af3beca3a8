//! The person's focus during an action: borrowing it, giving it back, and guarding it against apps.

use std::sync::Arc;
use std::time::Duration;
use std::time::Instant;

use protocol::timing::{BORROWED_FOCUS_RETURN_LIMIT, FOCUS_GUARD_AFTER_LAUNCH};

use super::InputSession;
use crate::sending::focus_guard::Suspension;
use crate::sending::{Pause, Sender, Suspect};
use crate::{
    Choice, Code, FocusHolder, Launched, Mode, Presence, Process, Restoration, Result, StopToken,
    Window, WindowId,
};

/// The window that the action brought forward, and the focus that the person had before.
pub(super) struct Foreground {
    pub window: Window,
    pub theirs: Option<FocusHolder>,
    since: Instant,
    pub _guard_off: Suspension,
}

impl InputSession {
    /// Waits for a pause, and gives the window the person's focus until the action ends. Returns
    /// false if the action has brought this window forward already.
    pub fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        if self.is_in_front(window) {
            return Ok(false);
        }
        self.await_pause(Pause::Everything, stop)?;
        self.borrow_foreground(window, stop).map(|()| true)
    }

    /// Whether the action has brought that window forward.
    pub fn is_in_front(&self, window: &Window) -> bool {
        self.state.lock().foreground.as_ref().is_some_and(|it| it.window.id == window.id)
    }

    pub(in crate::sending) fn borrow_foreground(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<()> {
        let Sender { desktop, guard, .. } = &self.sender;
        if self.mode == Mode::Background {
            return Err(Code::ForegroundRequired.into());
        }
        let _guard_off = guard.suspend();
        // The focus is owed to whoever had it before the action's first window came forward.
        let owed = self.state.lock().foreground.as_ref().and_then(|earlier| earlier.theirs);
        let theirs = owed.or(desktop.focus_holder()?.filter(|theirs| *theirs != window.into()));
        let borrowed = desktop.bring_forward(window, stop);
        let mut state = self.state.lock();
        // Also after a failure, since the window may have come forward all the same.
        state.foreground =
            Some(Foreground { window: window.clone(), theirs, since: stop.now(), _guard_off });
        state.borrowed.push(borrowed?);
        Ok(())
    }

    pub(super) fn return_focus(
        &self,
        foreground: &Foreground,
        receivers: &[Process],
        delays_keys: bool,
    ) -> Result<Restoration> {
        let (desktop, Foreground { window, since, .. }) = (&self.sender.desktop, foreground);
        let Some(theirs) = foreground.theirs else { return Ok(Restoration::NotNeeded) };
        let (now, windows) = (desktop.focus_holder()?, desktop.windows()?);
        let find = |holder: FocusHolder| windows.iter().find(|one| Some(one.id) == holder.window);
        let is_ours = |now: FocusHolder| {
            now.process == window.app.process
                || receivers.contains(&now.process)
                || find(now).is_some_and(|active| active.parent == Some(window.id))
        };
        let input = desktop.person_input()?;
        // A shortcut that is still delayed has chosen nothing.
        let has_chosen = matches!(input.last_choice, Choice::At(at) if at > *since)
            && (!delays_keys || input.last_pointer > Some(*since));
        let has_moved_on = now.is_some_and(|now| now != theirs && (has_chosen || !is_ours(now)));
        // The person may have closed their window, or gone to an empty workspace.
        let is_there = theirs.window.is_none()
            || find(theirs).is_some_and(|their| their.presence == Presence::Shown);
        let is_back = !has_moved_on
            && is_there
            && desktop.give_focus(theirs, &desktop.stop_after(BORROWED_FOCUS_RETURN_LIMIT))?;
        Ok(if is_back { Restoration::Restored } else { Restoration::PreservedNewerState })
    }

    /// Keeps the app from taking the person's focus, from now until a little after the action.
    pub fn guard_against_app(&self, process: Process, window: Option<WindowId>) -> Result<()> {
        self.guard(process.pid, windows_of(process, window))
    }

    /// Like [`Self::guard_against_app`] for every app, when the process `pid` may pass the request
    /// on.
    pub fn guard_against_all(&self, pid: u32) -> Result<()> {
        self.guard(pid, Arc::new(|_| true))
    }

    fn guard(&self, pid: u32, suspect: Suspect) -> Result<()> {
        if self.state.lock().guarding.is_none() {
            let guarding = self.sender.guard.watch(pid, suspect)?;
            self.state.lock().guarding = Some(guarding);
        }
        Ok(())
    }

    /// Ends all guards of the focus, for a lasting change of focus that the agent asked for.
    pub fn end_guards(&self) {
        self.sender.guard.clear();
    }

    /// Has `launch` start a program, whose windows then stay behind the person's. In the
    /// foreground, the program's first window gets the focus once the person pauses. `patience` is
    /// how long that window may take.
    pub fn guard_launch(
        &self,
        patience: Duration,
        launch: impl FnOnce() -> Result<Arc<dyn Launched>>,
    ) -> Result<Arc<dyn Launched>> {
        let guarding = self.sender.guard.watch_launch()?;
        let launched = launch()?;
        let program = Arc::clone(&launched);
        let owns: Suspect = Arc::new(move |window| program.owns(window));
        guarding.adopt(launched.app().process.pid, owns, self.mode == Mode::Foreground);
        guarding.finish(patience + FOCUS_GUARD_AFTER_LAUNCH);
        Ok(launched)
    }
}

/// Suspects an app's own windows, and any dialog that another app, such as a portal, shows for
/// `window`.
pub(super) fn windows_of(process: Process, window: Option<WindowId>) -> Suspect {
    Arc::new(move |one| one.app.process == process || (window.is_some() && one.parent == window))
}
