//! Waiting for a window that an app has opened, and that the compositor lists only once it is drawn.

use std::time::Duration;

use parking_lot::Mutex;
use platform::{StopToken, Window};

use super::Wayland;

const POLL: Duration = Duration::from_millis(10);

/// The process that has the borrowed seat, and how many more windows it describes than the
/// compositor lists when none is on its way.
#[derive(Default)]
pub struct NewWindows(Mutex<Option<(u32, isize)>>);

impl NewWindows {
    /// Marks the seat as borrowed for the window's app. False if it is borrowed already.
    pub fn begin(&self, window: &Window) -> bool {
        let mut slot = self.0.lock();
        let is_free = slot.is_none();
        slot.get_or_insert((window.app.process.pid, 0));
        is_free
    }

    pub fn end(&self) {
        *self.0.lock() = None;
    }

    pub fn is_seat_borrowed(&self) -> bool {
        self.0.lock().is_some()
    }
}

impl Wayland {
    /// How many more windows the app describes than the compositor lists. None where either does
    /// not tell.
    fn unlisted_windows(&self, pid: u32, stop: &StopToken) -> Option<isize> {
        let described = self.atspi.count_windows(pid, stop).ok()?;
        let scene = self.scene().ok().filter(|scene| !scene.is_unplaced)?;
        let listed = scene.surfaces.iter().filter(|it| it.pid == pid && it.is_window()).count();
        Some(described.cast_signed() - listed.cast_signed())
    }

    /// Takes what is unlisted now for something that never will be.
    pub(super) fn note_unlisted_windows(&self, stop: &StopToken) {
        let Some((pid, _)) = *self.new_windows.0.lock() else { return };
        let unlisted = self.unlisted_windows(pid, stop).unwrap_or_default();
        self.new_windows.0.lock().iter_mut().for_each(|usual| usual.1 = unlisted);
    }

    pub(super) fn await_new_windows(&self, stop: &StopToken) {
        let Some((pid, usual)) = *self.new_windows.0.lock() else { return };
        while let Some(unlisted) = self.unlisted_windows(pid, stop).filter(|now| *now > usual) {
            if stop.pause(POLL).is_err() {
                self.new_windows.0.lock().iter_mut().for_each(|usual| usual.1 = unlisted);
                return;
            }
        }
    }
}
