//! What every route can carry.

use platform::{Permit, Point};

use crate::x11::keymap::{ModifierKey, Stroke};
use crate::x11::script::Script;
use crate::x11::server::Result;

/// One step of a gesture, before a route encodes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputEvent {
    Move(Point),
    /// Begins or ends a time in which a borrowed pointer stays, although no button is down.
    Stay(bool),
    Button {
        button: u8,
        down: bool,
    },
    Modifier {
        key: ModifierKey,
        down: bool,
    },
    /// A key's press and release at once, so that nothing repeats or sticks.
    Tap(Stroke),
    /// One half of a key that is held.
    Key {
        stroke: Stroke,
        down: bool,
    },
}

/// Where the pointer is, and what is held.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeviceState {
    pub at: Point,
    pub modifiers: u16,
    /// As in the state of a core event.
    pub buttons: u16,
    /// A key other than a modifier is down.
    pub holds_key: bool,
    pub stays: bool,
}

impl DeviceState {
    /// Whether a borrowed pointer cannot go back yet.
    pub fn keeps_pointer(self) -> bool {
        self.buttons != 0 || self.stays
    }

    #[must_use]
    pub fn after(mut self, events: &[InputEvent]) -> Self {
        events.iter().for_each(|event| self.apply(*event));
        self
    }

    pub fn apply(&mut self, event: InputEvent) {
        let set = |bits: u16, mask: u16, down| if down { bits | mask } else { bits & !mask };
        match event {
            InputEvent::Move(to) => self.at = to,
            InputEvent::Stay(stays) => self.stays = stays,
            InputEvent::Button { button: button @ 1..=5, down } => {
                self.buttons = set(self.buttons, 0x80 << button, down);
            }
            InputEvent::Modifier { key, down } => {
                self.modifiers = set(self.modifiers, key.mask, down)
            }
            InputEvent::Key { down, .. } => self.holds_key = down,
            InputEvent::Button { .. } | InputEvent::Tap(_) => {}
        }
    }
}

/// An open route to one window. Dropping it gives back whatever it borrowed.
pub trait Channel {
    /// Sends a batch in one write, which a kill cannot cut in two.
    fn send(
        &mut self,
        device_state: DeviceState,
        events: &[InputEvent],
        permit: &Permit,
    ) -> Result<()>;

    /// Requests that send `events`, which let go of everything, from any connection at any time.
    fn release(&self, device_state: DeviceState, events: &[InputEvent]) -> Result<Script>;

    /// Whether a press stays down in the server, and needs its release even with the window gone.
    fn holds_a_device(&self) -> bool {
        true
    }
}
