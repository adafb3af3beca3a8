//! Which events the server sends us about the apps' windows.

use std::collections::HashMap;
use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::X11_PROPERTY_WATCH_LIFETIME;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, Window};

use super::X11;
use super::server::Result;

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
        followed.insert(window, Instant::now() + X11_PROPERTY_WATCH_LIFETIME);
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
