//! A compositor of no known kind, which is served as far as the standard protocols go.

mod image_copy;
mod listing;
mod pairing;
mod toplevels;

use std::path::Path;

use parking_lot::Mutex;
use platform::{Arrangement, Code, Error, PersonInput, Picture, Result, Subscription, UndoEntry};

use self::listing::Listing;
use super::compositor::{AskApps, Compositor};
use super::input::{InputDevices, UndoStep, VirtualDevices};
use super::link::Link;
use super::scene::{Scene, Screen, Surface};
use super::{Socket, portal, screencopy};

/// The compositors that turn a second input method away. Others may end the person's own for it.
const KEEP_THE_FIRST_INPUT_METHOD: [&str; 2] = ["labwc", "sway"];

pub struct Standard {
    socket: Socket,
    name: String,
    devices: VirtualDevices,
    captures_windows: bool,
    listing: Mutex<Option<Listing>>,
}

impl Standard {
    pub fn new(socket: &Socket, name: &str, link: &Link) -> Self {
        Self {
            socket: socket.clone(),
            name: name.to_owned(),
            devices: VirtualDevices::new(&socket.path),
            captures_windows: image_copy::offers_windows(link),
            listing: Mutex::default(),
        }
    }

    /// Runs `work` on the kept connection, or on a new one if the compositor has ended that.
    fn with_listing<T>(&self, work: impl FnOnce(&mut Listing) -> Result<T>) -> Result<T> {
        let mut slot = self.listing.lock();
        slot.take_if(|kept| kept.toplevels.link.sync().is_err());
        let listing = slot.take().map_or_else(|| Listing::open(&self.socket.path), Ok)?;
        work(slot.insert(listing))
    }
}

/// The error for a window that was not found in the compositor's list.
fn not_identified() -> Error {
    let message = "Nothing shows which of the compositor's windows this is.";
    Error::new(Code::Unsupported, message).with_hint("Ask the person to click in it once.")
}

impl Compositor for Standard {
    fn socket(&self) -> &Path {
        &self.socket.path
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn unplaced_scene(&self, ask_apps: &AskApps) -> Result<Scene> {
        let was_active = self.with_listing(Listing::active)?;
        let described = ask_apps();
        self.with_listing(|listing| listing.scene(was_active, &described))
    }

    fn manages_unplaced_windows(&self) -> bool {
        self.with_listing(|listing| Ok(listing.toplevels.is_managing())) == Ok(true)
    }

    fn arrange(&self, surface: &Surface, change: Arrangement) -> Result<()> {
        self.with_listing(|listing| listing.arrange(surface.id, change))
    }

    fn captures_windows(&self) -> bool {
        self.captures_windows
    }

    fn capture_window(&self, surface: &Surface) -> Result<Picture> {
        image_copy::window(self.socket(), surface)
    }

    fn capture_display(&self, display: &Screen, scene: &Scene) -> Result<Picture> {
        let is_lacking = |taken: &Result<Picture>| {
            taken.as_ref().is_err_and(|error| error.code == Code::Unsupported)
        };
        let mut taken = image_copy::display(self.socket(), display.bounds);
        if is_lacking(&taken) {
            taken = screencopy::capture(self.socket(), display.bounds);
        }
        if is_lacking(&taken) { portal::capture(display, scene) } else { taken }
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>> {
        self.devices.open()
    }

    fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput> {
        self.devices.person_input(is_seat_borrowed)
    }

    fn delay_keys(&self, undo: UndoEntry<UndoStep>) -> Result<Option<Subscription>> {
        match KEEP_THE_FIRST_INPUT_METHOD.contains(&self.name.as_str()) {
            true => self.devices.delay_keys(undo),
            false => Ok(None),
        }
    }
}
