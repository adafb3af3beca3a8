//! The objects of one connection. The app and the compositor each have their own ids for them, so
//! that the relay can make objects on one side alone. Neither side allows a gap in its ids.

use std::collections::BTreeMap;

use wayland_client::Proxy;
use wayland_client::backend::protocol::Interface;
use wayland_client::protocol::wl_display::WlDisplay;

/// An object's id, as the app knows it.
pub type Id = u32;

pub const DISPLAY: Id = 1;
/// Ids from here on are for objects that an event makes.
pub const FIRST_EVENT_ID: u32 = 0xff00_0000;

/// An object as one side has it.
#[derive(Clone, Copy)]
pub struct Object {
    pub interface: &'static Interface,
    pub version: u32,
    /// The other side's id for it, if that side has it too.
    pub peer: Option<u32>,
}

pub struct Objects {
    pub of_app: BTreeMap<Id, Object>,
    pub of_compositor: BTreeMap<u32, Object>,
    free_ids: Vec<u32>,
    last_id: u32,
}

impl Default for Objects {
    fn default() -> Self {
        let display = Object { interface: WlDisplay::interface(), version: 1, peer: Some(DISPLAY) };
        let only = BTreeMap::from([(DISPLAY, display)]);
        Self { of_app: only.clone(), of_compositor: only, free_ids: Vec::new(), last_id: DISPLAY }
    }
}

impl Objects {
    /// The compositor's id for an object of the app's.
    pub fn remote(&self, id: Id) -> Option<u32> {
        self.of_app.get(&id)?.peer
    }

    pub fn version(&self, id: Id) -> u32 {
        self.of_app.get(&id).map_or(0, |object| object.version)
    }

    pub fn is_a(&self, id: Id, interface: &str) -> bool {
        self.of_app.get(&id).is_some_and(|object| object.interface.name == interface)
    }

    /// Gives an object of the app's an id for the compositor.
    pub fn share(&mut self, id: Id) -> Option<u32> {
        let object = self.of_app.get_mut(&id)?;
        let remote = self.free_ids.pop().unwrap_or_else(|| {
            self.last_id += 1;
            self.last_id
        });
        object.peer = Some(remote);
        self.of_compositor.insert(remote, Object { peer: Some(id), ..*object });
        Some(remote)
    }

    /// Makes an object for an event to the app. Its `peer` is the compositor's id, if any.
    pub fn create(&mut self, object: Object) -> Id {
        let mut id = FIRST_EVENT_ID;
        for taken in self.of_app.range(FIRST_EVENT_ID..).map(|entry| *entry.0) {
            if taken != id {
                break;
            }
            id = id.saturating_add(1);
        }
        self.of_app.insert(id, object);
        if let Some(remote) = object.peer {
            self.of_compositor.insert(remote, Object { peer: Some(id), ..object });
        }
        id
    }

    /// Parts the two sides of an object, and gives the compositor's id. The compositor's events for
    /// it are dropped from now on, and so are the app's requests.
    pub fn separate(&mut self, id: Id) -> Option<u32> {
        let remote = self.of_app.get_mut(&id)?.peer.take()?;
        self.of_compositor.get_mut(&remote)?.peer = None;
        Some(remote)
    }

    /// Removes the app's side of an object.
    pub fn remove(&mut self, id: Id) {
        self.separate(id);
        self.of_app.remove(&id);
    }

    /// Frees an id that the compositor is through with, and gives the app's id for that object.
    pub fn release(&mut self, remote: u32) -> Option<Id> {
        let object = self.of_compositor.remove(&remote)?;
        self.free_ids.push(remote);
        object.peer.inspect(|id| _ = self.of_app.remove(id))
    }
}
