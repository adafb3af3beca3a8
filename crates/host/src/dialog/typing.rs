//! Telling an answer from keys that the person meant for another window.

use std::time::{Duration, Instant};

use platform::{Choice, Desktop, PersonInput, Point};
use protocol::timing::IDLE_TIME_BEFORE_DIALOG;

/// How much longer a dialog must wait.
pub fn until_pause(desktop: &dyn Desktop) -> Option<Duration> {
    IDLE_TIME_BEFORE_DIALOG.checked_sub(desktop.person_input().ok()?.last_key?.elapsed())
}

/// The moment at which a dialog opened.
pub struct DialogStart {
    time: Instant,
    pointer: Option<Point>,
}

impl DialogStart {
    pub fn now(desktop: &dyn Desktop) -> Self {
        Self { time: Instant::now(), pointer: pointer_of(desktop) }
    }

    /// Whether a key may be what has just ended the dialog.
    pub fn was_ended_by_keys(&self, desktop: &dyn Desktop) -> bool {
        desktop.person_input().is_ok_and(|input| self.shows_keys(&input, pointer_of(desktop)))
    }

    fn shows_keys(&self, input: &PersonInput, pointer: Option<Point>) -> bool {
        let Some(key) = input.last_key.filter(|key| *key > self.time) else { return false };
        // This desktop cannot tell keys from the pointer, but a click takes a move to the button.
        if input.last_pointer == Some(key) {
            return pointer.is_some() && pointer == self.pointer;
        }
        let has_chosen_since = matches!(input.last_choice, Choice::At(time) if time > key);
        !(has_chosen_since && input.last_pointer > Some(key))
    }
}

fn pointer_of(desktop: &dyn Desktop) -> Option<Point> {
    desktop.devices().ok()?.pointer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_click_after_the_last_key_is_trusted() {
        let (start, resting) = (Instant::now(), Point { x: 1, y: 1 });
        let at = |seconds| start + Duration::from_secs(seconds);
        let dialog_start = DialogStart { time: at(10), pointer: Some(resting) };
        let shows_keys = |key, pointer, click, place| {
            let (last_key, last_pointer) = (Some(at(key)), Some(at(pointer)));
            let last_choice = Choice::At(at(click));
            let input = PersonInput { last_key, last_pointer, last_choice, ..Default::default() };
            dialog_start.shows_keys(&input, Some(place))
        };
        let moved = Point { x: 9, y: 9 };
        assert!(!shows_keys(5, 12, 12, moved) && !shows_keys(11, 12, 12, moved));
        assert!(shows_keys(12, 11, 11, moved), "a key came after the click");
        assert!(shows_keys(11, 12, 5, moved), "the pointer only moved");
        assert!(shows_keys(12, 12, 0, resting) && !shows_keys(12, 12, 0, moved));
    }
}
