//! The end of an action: giving back what it borrowed, and reporting what became of it.

use protocol::timing::FOCUS_GUARD_AFTER_ACTION;

use super::focus::{Foreground, windows_of};
use super::{InputSession, State};
use crate::{KeyWindowState, Restoration};

/// What an action did besides its input. Each part is None if the action left it alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ending {
    /// What became of the person's focus.
    pub focus: Option<Restoration>,
    pub pointer: Option<Restoration>,
    pub key_window: Option<KeyWindowState>,
    /// A list was given the focus, since no control of the window had it.
    pub focused_list: bool,
    /// One of the person's keys may have entered the agent's window.
    pub took_keys: bool,
}

impl InputSession {
    /// Gives back all that was borrowed. Delayed keys are delivered last, once the person has the
    /// focus again.
    pub fn end(&self) -> Ending {
        let State {
            paused,
            foreground,
            mut borrowed,
            guarding,
            receivers,
            mut ending,
            menu_watch: _delayed_until_the_end,
            menu_took_keys,
            has_begun_sending,
            ..
        } = std::mem::take(&mut *self.state.lock());
        let delays_keys = paused.as_ref().is_some_and(|paused| paused.delayed_keys.is_some());
        let mut return_pointer = || {
            borrowed.iter_mut().rev().try_fold(None, |so_far, one| {
                one.return_pointer().map(|outcome| so_far.or(outcome))
            })
        };
        // The pointer goes back first, since the focus may follow it.
        let mut pointer = return_pointer();
        if let Some(foreground) = &foreground {
            let outcome = self.return_focus(foreground, &receivers, delays_keys);
            ending.focus = Some(outcome.unwrap_or(Restoration::PreservedNewerState));
            // An open menu may hide the pointer's place until it has lost the focus.
            pointer = pointer.or_else(|_| return_pointer());
        }
        let pointer = pointer.unwrap_or(Some(Restoration::PreservedNewerState));
        ending.pointer = pointer.or(ending.pointer);
        borrowed.into_iter().rev().for_each(drop);

        // Delayed keys go wherever the focus now is.
        let keeps_focus = foreground.as_ref().is_some_and(|it| {
            let holder = self.sender.desktop.focus_holder().ok().flatten();
            it.theirs.is_some() && holder == Some((&it.window).into())
        });
        let could_take_keys = foreground.is_some() || has_begun_sending;
        if let Some(Foreground { window, _guard_off: guard_off, .. }) = foreground {
            drop(guard_off);
            // A dialog can come after the person has their focus back.
            let suspect = windows_of(window.app.process, Some(window.id));
            if let Ok(guarding) = self.sender.guard.watch(window.app.process.pid, suspect) {
                guarding.finish(FOCUS_GUARD_AFTER_ACTION);
            }
        }
        if let Some(outcome) = guarding.map(|guarding| guarding.finish(FOCUS_GUARD_AFTER_ACTION)) {
            ending.focus =
                Some(outcome).filter(|it| *it != Restoration::NotNeeded).or(ending.focus);
        }
        let undelayed = paused
            .as_ref()
            .filter(|it| (it.delayed_keys.is_none() && could_take_keys) || keeps_focus);
        if let Some(since) = undelayed.map(|paused| paused.since).or(menu_took_keys) {
            let last_key = self.sender.desktop.person_input().map(|input| input.last_key);
            ending.took_keys = last_key.map_or(true, |last| last > Some(since));
        }
        ending
    }
}

impl Drop for InputSession {
    fn drop(&mut self) {
        self.end();
    }
}
