//! One action's use of the desktop: its state, and the permits that it makes.

mod ending;
mod focus;
mod waiting;

use std::time::Instant;

use parking_lot::Mutex;

pub use self::ending::Ending;
use self::focus::Foreground;
use self::waiting::Paused;
use super::focus_guard::Guarding;
use super::menu_watch::MenuWatch;
use super::{Checks, Delivery, Permit, Sender};
use crate::{Borrowed, KeyWindowState, Mode, Process, Restoration, Result, StopToken};

/// One action's use of the desktop. It waits for a pause in the person's input, makes the
/// [`Permit`]s, and gives back what was borrowed when it ends or is dropped.
pub struct InputSession {
    sender: Sender,
    mode: Mode,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waits: usize,
    has_begun_sending: bool,
    paused: Option<Paused>,
    menu_watch: Option<MenuWatch>,
    /// Since when a menu may have received the person's keys.
    menu_took_keys: Option<Instant>,
    foreground: Option<Foreground>,
    borrowed: Vec<Box<dyn Borrowed>>,
    guarding: Option<Guarding>,
    /// Other apps that the action's input goes to.
    receivers: Vec<Process>,
    ending: Ending,
}

impl InputSession {
    pub(super) fn new(sender: Sender, mode: Mode) -> Self {
        Self { sender, mode, state: Mutex::default() }
    }

    /// Whether the action runs in the background or the foreground.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Runs `send` with a new permit, and reports what was delivered. The caller must just have
    /// passed the checks.
    pub fn send<T>(
        &self,
        checks: &dyn Checks,
        stop: &StopToken,
        send: impl FnOnce(&Permit) -> Result<T>,
    ) -> Delivery<T> {
        self.state.lock().has_begun_sending = true;
        let permit = Permit::new(self, Some(checks), stop);
        let result = checks.permission().and_then(|()| send(&permit));
        permit.conclude(result)
    }

    /// Like [`Self::send`], for input that only releases something, such as an open menu that would
    /// keep the person's keyboard. It needs no permission, and waits for nobody.
    pub fn let_go<T>(
        &self,
        stop: &StopToken,
        send: impl FnOnce(&Permit) -> Result<T>,
    ) -> Delivery<T> {
        let permit = Permit::new(self, None, stop);
        let result = send(&permit);
        permit.conclude(result)
    }

    /// Whether [`Self::send`] has been called.
    pub fn has_begun_sending(&self) -> bool {
        self.state.lock().has_begun_sending
    }

    /// A counter that rises with each wait. Checks that began at a lower count are out of date.
    pub fn waits(&self) -> usize {
        self.state.lock().waits
    }

    /// Records a wait, which puts earlier checks out of date.
    pub fn note_wait(&self) {
        self.state.lock().waits += 1;
    }

    /// Keeps `borrowed` until the action ends.
    pub fn keep(&self, borrowed: Box<dyn Borrowed>) {
        self.state.lock().borrowed.push(borrowed);
    }

    /// Records that a route took the person's focus for an instant, and gave it back.
    pub fn note_borrowed_focus(&self) {
        self.state.lock().ending.focus = Some(Restoration::Restored);
    }

    /// Records that a route took the person's pointer for an instant, and gave it back.
    pub fn note_borrowed_pointer(&self) {
        self.state.lock().ending.pointer = Some(Restoration::Restored);
    }

    /// Records whether the window is its app's key window. That it is so already does not replace
    /// what the action has done before.
    pub fn note_key_window(&self, state: KeyWindowState) {
        let known = &mut self.state.lock().ending.key_window;
        if known.is_none() || state != KeyWindowState::AlreadyKey {
            *known = Some(state);
        }
    }

    /// Records that a route gave a list the focus, for the keys that follow.
    pub fn note_focused_list(&self) {
        self.state.lock().ending.focused_list = true;
    }

    /// Records that another app gets input too, so that its coming forward does not count as the
    /// person's doing.
    pub fn also_reaches(&self, process: Process) {
        self.state.lock().receivers.push(process);
    }
}
