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

/// What to post once the journal has ended, in the reverse order of the presses.
pub fn pending_at_end(journal: impl BufRead) -> Vec<Event> {
    let entry = |line: std::io::Result<String>| serde_json::from_str(&line.ok()?).ok();
    let mut pending: BTreeMap<u64, Vec<Event>> = BTreeMap::new();
    for (stream, releases) in journal.lines().map_while(entry) {
        pending.insert(stream, releases);
        pending.retain(|_, releases| !releases.is_empty());
    }
    pending.into_values().flatten().rev().collect()
}
