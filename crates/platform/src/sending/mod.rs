//! The one way in which input leaves, on every desktop: acquire, check, send.
//!
//! An [`InputSession`] waits for the person, keeps what an action borrows, and gives it back. Only
//! a session makes a [`Permit`]. Every primitive that sends takes the permit, which records whether
//! any input has left the host.

mod focus_guard;
mod focus_watch;
mod menu_watch;
mod pause;
mod permit;
mod session;
mod watchdog;

use std::sync::Arc;

use self::focus_guard::FocusGuard;
pub use self::focus_watch::Suspect;
use self::menu_watch::MenuWatches;
pub use self::pause::Pause;
pub use self::permit::{Checks, Delivery, Permit, Recheck, WriteError};
pub use self::session::{Ending, InputSession};
pub use self::watchdog::{Journal, UndoEntry, Watchdog, pending_at_end, spawn_watchdog};
use crate::{Desktop, Mode};

/// The sending layer of one desktop.
#[derive(Clone)]
pub struct Sender {
    desktop: Arc<dyn Desktop>,
    guard: FocusGuard,
    menu_watches: MenuWatches,
}

impl Sender {
    pub fn new(desktop: Arc<dyn Desktop>) -> Self {
        Self { guard: FocusGuard::new(&desktop), desktop, menu_watches: MenuWatches::default() }
    }

    /// Starts the session of one action. For the foreground, the caller must hold the desktop's
    /// lane.
    pub fn begin(&self, mode: Mode) -> InputSession {
        InputSession::new(self.clone(), mode)
    }

    /// The wait for a launched program's window is over, so its guard needs only the usual time.
    pub fn end_patience(&self, pid: u32) {
        self.guard.shorten(pid, protocol::timing::FOCUS_GUARD_AFTER_LAUNCH);
    }
}
