//! Keeping the person's keys from a new window until it is known whose window that is.
//!
//! A compositor cannot ask us in the middle of a key. So it keeps them from every new window, and a
//! thread admits those that the [`KeyRoute`] has nothing against.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use platform::{KeyFilter, KeyRoute, Notifier, Result, UndoEntry, WindowId};

use super::compositor::Compositor;
use super::input::UndoStep;
use super::spawn;

/// Turns the compositor's focus hold on while any key filter needs it.
pub struct FocusHold {
    compositor: Arc<dyn Compositor>,
    undo: UndoEntry<UndoStep>,
    state: Mutex<HoldState>,
}

#[derive(Clone, Copy, Default)]
struct HoldState {
    filters: usize,
    /// Foreground input is under way, whose dialogs must get the focus.
    is_suspended: bool,
}

struct Filter {
    has_ended: Arc<AtomicBool>,
    notifier: Notifier,
}

impl HoldState {
    fn holds(self) -> bool {
        self.filters > 0 && !self.is_suspended
    }
}

impl FocusHold {
    pub fn new(compositor: Arc<dyn Compositor>, undo: UndoEntry<UndoStep>) -> Arc<Self> {
        Arc::new(Self { compositor, undo, state: Mutex::default() })
    }

    pub fn filter(self: &Arc<Self>, route: KeyRoute) -> Result<Box<dyn KeyFilter>> {
        let filter = Filter { has_ended: Arc::default(), notifier: Notifier::default() };
        let (hold, notifier) = (Arc::clone(self), filter.notifier.clone());
        let (has_ended, changes) =
            (Arc::clone(&filter.has_ended), self.compositor.watch_windows(&notifier)?);
        let admit_new_windows = move || {
            let _changes = changes;
            loop {
                let (seen_version, is_last) =
                    (notifier.version(), has_ended.load(Ordering::SeqCst));
                let held = hold.compositor.take_held_windows().unwrap_or_default();
                for id in held.into_iter().filter(|id| route(*id).is_none()) {
                    // It may have closed.
                    let _ = hold.compositor.admit(id);
                }
                if is_last {
                    return drop(hold.change(|state| state.filters -= 1));
                }
                notifier.wait_long(seen_version);
            }
        };
        self.change(|state| state.filters += 1)
            .and_then(|()| spawn("focus-hold", admit_new_windows))
            .inspect_err(|_| drop(self.change(|state| state.filters -= 1)))?;
        Ok(Box::new(filter))
    }

    pub fn suspend(&self, is_suspended: bool) {
        // The focus is still taken back without it, only later.
        let _ = self.change(|state| state.is_suspended = is_suspended);
    }

    fn change(&self, change: impl FnOnce(&mut HoldState)) -> Result<()> {
        let mut state = self.state.lock();
        let held = state.holds();
        change(&mut state);
        match (held, state.holds()) {
            (false, true) => {
                self.undo.set(&UndoStep::FocusHold).and_then(|()| self.compositor.hold_focus(true))
            }
            (true, false) => self.compositor.hold_focus(false).map(|()| self.undo.withdraw()),
            _ => Ok(()),
        }
    }
}

impl KeyFilter for Filter {
    /// Does nothing, since a compositor lets an old window take the focus only in answer to input.
    fn include(&self, _window: WindowId) {}
}

impl Drop for Filter {
    fn drop(&mut self) {
        self.has_ended.store(true, Ordering::SeqCst);
        self.notifier.notify();
    }
}
