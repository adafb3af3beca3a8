//! The watchdog on macOS: it releases what a killed host held, and gives back what it borrowed.

use platform::Point;
use serde::{Deserialize, Serialize};

use super::FocusTarget;
use super::events::Event;
use crate::system::System;

/// What the watchdog does if the host dies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Undo {
    /// Posts these releases, last first. They are listed in the order of the presses.
    Release(Vec<Event>),
    Pointer(Point),
    /// Gives the focus to that app and window, if the app `borrower` still has it.
    Focus {
        borrower: u32,
        pid: u32,
        window: Option<u32>,
    },
}

/// Carries out the pending entries, and says whether every event left. Any program can write a
/// journal, so no event but a release is taken from it.
pub fn carry_out(system: &dyn System, pending: &[Undo]) -> bool {
    let mut all_left = true;
    for undo in pending {
        match *undo {
            Undo::Release(ref events) => {
                for release in events.iter().rev().filter(|it| it.payload.is_release()) {
                    all_left &= system.post(release).is_ok();
                }
                // A release moves the pointer, so it must have arrived before that is put back.
                system.flush_events();
            }
            Undo::Pointer(place) => system.warp_pointer(place),
            Undo::Focus { borrower, pid, window } => {
                if system.front_pid() == Some(borrower) && system.process(pid).is_some() {
                    FocusTarget::with_window_id(system, pid, window).bring_forward(system);
                }
            }
        }
    }
    all_left
}
