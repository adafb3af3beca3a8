//! When the person's input leaves room for ours.

use std::time::{Duration, Instant};

use crate::{Code, Error, PersonInput};

/// How long they must have left each device alone.
const KEYBOARD_QUIET: Duration = Duration::from_millis(700);
const POINTER_QUIET: Duration = Duration::from_millis(300);
/// How long an action waits for that.
pub const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// What a route needs the person to leave alone. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    /// Buttons and modifiers, for a route that has their pointer only for an instant.
    Buttons,
    /// Their keyboard too, for a route that could take a key of theirs.
    Keyboard,
    /// Their pointer too.
    Everything,
}

impl Pause {
    /// Why it is not such a pause now.
    pub(super) fn obstacle(self, input: &PersonInput) -> Option<Error> {
        let is_within = |last: Option<Instant>, quiet| last.is_some_and(|at| at.elapsed() < quiet);
        let activity = if input.holds_button {
            "holding a button"
        } else if self >= Self::Keyboard && is_within(input.last_key, KEYBOARD_QUIET) {
            "typing"
        } else if input.holds_modifier || (self >= Self::Keyboard && input.holds_key) {
            "holding a key"
        } else if self == Self::Everything && is_within(input.last_pointer, POINTER_QUIET) {
            "moving the pointer"
        } else {
            return None;
        };
        Some(Error::new(Code::PersonActive, format!("The person is {activity}.")))
    }
}
