//! Pauses in the person's input, during which an action may send its own.

use std::time::Instant;

use protocol::timing::{KEYBOARD_IDLE_TIME, POINTER_IDLE_TIME};

use crate::{Code, Error, PersonInput};

/// The devices that a route needs the person to leave alone. Each variant includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    /// Buttons and modifiers, for a route that borrows the pointer only for an instant.
    Buttons,
    /// The keyboard too, for a route that could swallow one of the person's keys.
    Keyboard,
    /// Pointer movement too.
    Everything,
}

impl Pause {
    /// The `PERSON_ACTIVE` error that says what the person is doing. None during such a pause.
    pub(super) fn obstacle(self, input: &PersonInput, now: Instant) -> Option<Error> {
        let is_within = |last: Option<Instant>, quiet| last.is_some_and(|at| now - at < quiet);
        let activity = if input.holds_button {
            "holding a button"
        } else if self >= Self::Keyboard && is_within(input.last_key, KEYBOARD_IDLE_TIME) {
            "typing"
        } else if input.holds_modifier || (self >= Self::Keyboard && input.holds_key) {
            "holding a key"
        } else if self == Self::Everything && is_within(input.last_pointer, POINTER_IDLE_TIME) {
            "moving the pointer"
        } else {
            return None;
        };
        Some(Error::new(Code::PersonActive, format!("The person is {activity}.")))
    }
}
