//! Releasing what is held, even if the host is killed.
//!
//! Before a press, the host writes the events that release it to a pipe. When the pipe closes, the
//! process at its other end posts those still pending.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use platform::{Code, Error, Result};

use super::events::Event;
use crate::system::System;

#[derive(Default)]
pub(crate) struct Watchdog {
    pipe: Mutex<Option<Box<dyn Write + Send>>>,
    streams: AtomicU64,
}

impl Watchdog {
    pub fn new_stream(&self) -> u64 {
        self.streams.fetch_add(1, Ordering::Relaxed)
    }

    /// Replaces what is pending for that stream. The process starts when it is first needed.
    pub fn tell(&self, system: &dyn System, stream: u64, releases: &[Event]) -> Result<()> {
        let mut pipe = self.pipe.lock();
        let mut write = || {
            let line = serde_json::to_string(&(stream, releases))? + "\n";
            if pipe.as_mut().is_some_and(|pipe| pipe.write_all(line.as_bytes()).is_ok()) {
                return Ok(());
            }
            pipe.insert(system.start_watchdog()?).write_all(line.as_bytes())
        };
        write().map_err(|cause| {
            Error::new(
                Code::DesktopRequestFailed,
                format!("The input watchdog does not run: {cause}."),
            )
        })
    }
}

/// What to post once the journal has ended, in the reverse order of the presses. Any program can
/// write a journal, so nothing but a release is taken from it.
pub fn pending_at_end(journal: impl BufRead) -> Vec<Event> {
    let entry = |line: std::io::Result<String>| serde_json::from_str(&line.ok()?).ok();
    let mut pending: BTreeMap<u64, Vec<Event>> = BTreeMap::new();
    for (stream, releases) in journal.lines().map_while(entry) {
        pending.insert(stream, releases);
        pending.retain(|_, releases| !releases.is_empty());
    }
    pending.into_values().flatten().rev().filter(|it| it.what.is_release()).collect()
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
        let journal = serde_json::to_string(&(1, [&others[..], &releases].concat())).unwrap();
        assert!(pending_at_end(journal.as_bytes()).iter().rev().eq(&releases));
    }
}
