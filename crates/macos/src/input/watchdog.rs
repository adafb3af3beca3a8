//! The watchdog on macOS: its entries are the events that release what is held.

use std::io::BufRead;

use super::events::Event;

/// An entry is in the order of the presses.
pub(crate) type Watchdog = platform::Watchdog<Vec<Event>>;

/// What to post once the journal has ended, in the reverse order of the presses. Any program can
/// write a journal, so nothing but a release is taken from it.
pub fn pending_at_end(journal: impl BufRead) -> Vec<Event> {
    let entries = platform::pending_at_end::<Vec<Event>>(journal).into_iter();
    entries.flat_map(|entry| entry.into_iter().rev()).filter(|it| it.what.is_release()).collect()
}

#[cfg(test)]
mod tests {
    use platform::{Button, Direction, Point};

    use super::*;
    use crate::input::events::{Address, Motion};

    #[test]
    fn a_journal_cannot_make_the_watchdog_press_or_type() {
        let (to, at) = (Address::Devices, Point::default());
        let releases = [
            to.media(7, false),
            to.key(1, false, None, 0),
            to.mouse(Motion::Up(Button::Left), at, 1, 0),
        ];
        let others = [
            to.media(7, true),
            to.key(1, true, None, 0),
            to.key(1, false, Some('a'), 0),
            to.mouse(Motion::Down(Button::Left), at, 1, 0),
            to.wheel(at, Direction::Up),
        ];
        let journal = serde_json::to_string(&(1, [[&others[..], &releases].concat()])).unwrap();
        assert!(pending_at_end(journal.as_bytes()).iter().rev().eq(&releases));
    }
}
