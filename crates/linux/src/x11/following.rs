//! Which events the server sends us about the apps' windows.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, Window};

use super::X11;
use super::server::Result;

/// How long a window's properties are watched. GTK 4 sets some at every frame of an animation,
/// which must not wake an idle host. All that waits for a property looks at its window far more
/// often than this.
const INTEREST: Duration = Duration::from_secs(5);

/// Until when each window's properties are of interest.
#[derive(Default)]
pub struct Following(Mutex<HashMap<Window, Instant>>);

impl X11 {
    /// Has the server tell us when the window moves, closes or is entered, and for a while of its
    /// properties.
    pub(super) fn follow(&self, window: Window) -> Result<()> {
        let mut followed = self.following.0.lock();
        if followed.is_empty() {
            self.tasks.notifier.notify();
        }
        followed.insert(window, Instant::now() + INTEREST);
        self.select(window, EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE)
    }

    /// Stops watching the properties that are no longer of interest, and gives the time at which to
    /// call this again.
    pub(super) fn expire_property_watches(&self) -> Option<Instant> {
        let (mut followed, now) = (self.following.0.lock(), Instant::now());
        for (window, _) in followed.extract_if(|_, until| *until <= now) {
            let _ = self.select(window, EventMask::STRUCTURE_NOTIFY);
            let _ = self.server.conn.flush();
        }
        followed.values().max().copied()
    }

    fn select(&self, window: Window, events: EventMask) -> Result<()> {
        let attributes =
            ChangeWindowAttributesAux::new().event_mask(events | EventMask::ENTER_WINDOW);
        self.server.conn.change_window_attributes(window, &attributes)?.ignore_error();
        Ok(())
    }
}
