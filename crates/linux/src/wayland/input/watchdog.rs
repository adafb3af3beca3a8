//! The watchdog on Wayland: what it lets go of and gives back if the host is killed.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use platform::{Arrangement, Point, Result, WindowId, pending_at_end};
use serde::{Deserialize, Serialize};

use super::key_grab::GrabbedInput;
use super::{SeatEvent, VirtualDevices};
use crate::wayland::Socket;
use crate::wayland::compositor::{self, Compositor};

/// Something that the watchdog does if the host is killed.
#[derive(Serialize, Deserialize)]
pub enum UndoStep {
    /// A drag's button and keys.
    Release(Vec<SeatEvent>),
    /// The person's focus and pointer, which the process `pid` has.
    Foreground {
        pid: u32,
        focus: Option<WindowId>,
        pointer: Option<Point>,
    },
    /// The person's focus where windows have no places: the handle of their window, and the class
    /// of the one that has taken it.
    UnplacedFocus {
        class: String,
        to: String,
    },
    /// The person's keys that are being delayed.
    Keys(Vec<GrabbedInput>),
    FocusHold,
}

impl UndoStep {
    fn carry_out(&self, compositor: &dyn Compositor) -> Result<()> {
        match *self {
            Self::Release(ref events) => compositor.devices()?.send(events),
            Self::Keys(ref strokes) => VirtualDevices::new(compositor.socket()).deliver(strokes),
            Self::FocusHold => compositor.hold_focus(false),
            Self::UnplacedFocus { ref class, ref to } => {
                let scene = compositor.unplaced_scene(&Vec::new)?;
                let is_taken = scene.focused().is_some_and(|it| it.class == *class);
                match Vec::from_iter(scene.surfaces.iter().filter(|it| it.handle == *to))[..] {
                    [theirs] if is_taken && !theirs.is_minimized => {
                        compositor.arrange(theirs, Arrangement::Focus)
                    }
                    _ => Ok(()),
                }
            }
            Self::Foreground { pid, focus, pointer } => {
                let scene = compositor.scene()?;
                if scene.focused().is_some_and(|it| it.pid != pid && Some(it.id) != focus) {
                    return Ok(());
                }
                // First, since the focus may follow the pointer.
                let moved =
                    pointer.map_or(Ok(()), |to| compositor.devices()?.send(&[SeatEvent::Move(to)]));
                let theirs = focus.and_then(|id| scene.surface(id)).filter(|it| !it.is_minimized);
                theirs.map_or(Ok(()), |it| compositor.arrange(it, Arrangement::Focus)).and(moved)
            }
        }
    }
}

/// The body of the `watchdog` subcommand.
pub fn watchdog_main(socket: &Path) -> ExitCode {
    let pending = pending_at_end::<UndoStep>(io::stdin().lock());
    let undo_all = || {
        let compositor = compositor::identify(&Socket::at(socket)?)?;
        pending.iter().map(|undo| undo.carry_out(&*compositor)).fold(Ok(()), Result::and)
    };
    if pending.is_empty() || undo_all().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
