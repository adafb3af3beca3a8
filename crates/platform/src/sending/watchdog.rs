//! Undoing what input leaves half done, even if the host is killed.
//!
//! Before the host presses a button or borrows something, it writes what undoes that to a journal.
//! The journal is a pipe with one line of JSON for each change. When it closes, the watchdog process
//! at its other end carries out the entries that are still pending.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::marker::PhantomData;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Code, Error, Result};

/// The standard input of a watchdog process.
pub type Journal = Box<dyn Write + Send>;

/// The host's end of the journal. `T` is what the back end's watchdog process can carry out.
pub struct Watchdog<T> {
    writer: Arc<Mutex<Writer>>,
    entries: PhantomData<fn(T)>,
}

struct Writer {
    start: Box<dyn Fn() -> io::Result<Journal> + Send>,
    journal: Option<Journal>,
    /// The line of each pending entry, kept for a new watchdog process if the present one ends.
    pending: BTreeMap<u64, String>,
    next_id: u64,
    is_dismissed: bool,
}

impl<T: Serialize> Watchdog<T> {
    /// Makes a watchdog. `start` runs when a process is first needed, and again if that one has
    /// ended.
    pub fn new(start: impl Fn() -> io::Result<Journal> + Send + 'static) -> Self {
        let writer = Writer {
            start: Box::new(start),
            journal: None,
            pending: BTreeMap::new(),
            next_id: 0,
            is_dismissed: false,
        };
        Self { writer: Arc::new(Mutex::new(writer)), entries: PhantomData }
    }

    /// Makes an empty entry. Entries are carried out newest first.
    pub fn entry(&self) -> UndoEntry<T> {
        let mut writer = self.writer.lock();
        writer.next_id += 1;
        UndoEntry { writer: Arc::clone(&self.writer), id: writer.next_id, undo: PhantomData }
    }

    /// Closes the journal, so that the process carries out what is still pending, and ends. No
    /// other is started.
    pub fn dismiss(&self) {
        let mut writer = self.writer.lock();
        (writer.is_dismissed, writer.journal) = (true, None);
    }
}

impl Writer {
    /// Writes a line, and says whether a running process got it.
    fn append(&mut self, line: &str) -> bool {
        self.journal.take_if(|journal| journal.write_all(line.as_bytes()).is_err());
        self.journal.is_some()
    }

    fn set(&mut self, id: u64, line: String) -> io::Result<()> {
        if self.is_dismissed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if !self.append(&line) {
            let mut journal = (self.start)()?;
            let mut lines = self.pending.values().chain([&line]);
            lines.try_for_each(|line| journal.write_all(line.as_bytes()))?;
            self.journal = Some(journal);
        }
        self.pending.insert(id, line);
        Ok(())
    }
}

/// One thing to undo if the host dies. Dropping the entry withdraws it.
pub struct UndoEntry<T> {
    writer: Arc<Mutex<Writer>>,
    id: u64,
    undo: PhantomData<fn(T)>,
}

impl<T: Serialize> UndoEntry<T> {
    /// Replaces what is pending. Call this before doing what `undo` undoes.
    pub fn set(&self, undo: &T) -> Result<()> {
        let write = || {
            let line = serde_json::to_string(&(self.id, [undo]))? + "\n";
            self.writer.lock().set(self.id, line)
        };
        write().map_err(|cause| {
            let message = format!("The input watchdog does not run: {cause}.");
            Error::new(Code::DesktopRequestFailed, message)
        })
    }
}

impl<T> UndoEntry<T> {
    /// Withdraws the entry, since there is nothing to undo any more.
    pub fn withdraw(&self) {
        let mut writer = self.writer.lock();
        if writer.pending.remove(&self.id).is_some() {
            // A process that cannot be told has ended, and will undo nothing.
            writer.append(&format!("[{},[]]\n", self.id));
        }
    }
}

impl<T> Drop for UndoEntry<T> {
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// Reads the journal to its end, and returns the pending entries, newest first. The watchdog
/// process calls this.
pub fn pending_at_end<T: DeserializeOwned>(journal: impl BufRead) -> Vec<T> {
    // A kill can cut the last line short.
    let change = |line: io::Result<String>| serde_json::from_str(&line.ok()?).ok();
    let mut pending = BTreeMap::<u64, T>::new();
    for (id, undo) in journal.lines().map_while::<(u64, Vec<T>), _>(change) {
        match undo.into_iter().next() {
            Some(undo) => pending.insert(id, undo),
            None => pending.remove(&id),
        };
    }
    pending.into_values().rev().collect()
}

/// Runs the command as a watchdog process.
pub fn spawn_watchdog(command: &mut Command) -> io::Result<Journal> {
    Ok(Box::new(WatchdogProcess(Some(command.stdin(Stdio::piped()).spawn()?))))
}

/// A child process whose standard input is the journal. It holds None only while it is dropped.
struct WatchdogProcess(Option<Child>);

impl Write for WatchdogProcess {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A write to a closed pipe raises SIGPIPE, which an app that embeds the host may not ignore.
        let running = self.0.as_mut().and_then(|child| match child.try_wait() {
            Ok(None) => child.stdin.as_mut(),
            _ => None,
        });
        running.ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for WatchdogProcess {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.stdin = None;
            // Without the thread it stays a zombie until the host ends, which does no harm.
            let _ = std::thread::Builder::new().name("reaper".into()).spawn(move || child.wait());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The journal of each process that was started. It is None for a process that has ended.
    #[derive(Clone, Default)]
    struct Processes(Arc<Mutex<Vec<Option<Vec<u8>>>>>);

    struct Pipe(Processes, usize);

    impl Write for Pipe {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.0.lock()[self.1].as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    impl Processes {
        fn watchdog(&self) -> Watchdog<u8> {
            let processes = self.clone();
            Watchdog::new(move || {
                let mut all = processes.0.lock();
                all.push(Some(Vec::new()));
                Ok(Box::new(Pipe(processes.clone(), all.len() - 1)))
            })
        }

        fn journal(&self, index: usize) -> Vec<u8> {
            self.0.lock()[index].clone().unwrap()
        }
    }

    fn pending(journal: &[u8]) -> Vec<u8> {
        pending_at_end(journal)
    }

    #[test]
    fn only_the_latest_of_each_unwithdrawn_entry_is_pending_newest_first() {
        let processes = Processes::default();
        let watchdog = processes.watchdog();
        let entries = [1, 2, 3].map(|undo| (watchdog.entry(), undo));
        entries.iter().for_each(|(entry, undo)| entry.set(undo).unwrap());
        entries[0].0.set(&4).unwrap();
        entries[1].0.withdraw();
        assert_eq!(pending(&processes.journal(0)), [3, 4]);
        drop(entries);
        assert!(pending(&processes.journal(0)).is_empty());
    }

    #[test]
    fn a_line_cut_short_by_the_kill_leaves_the_one_before_in_force() {
        let processes = Processes::default();
        let entry = processes.watchdog().entry();
        entry.set(&1).and_then(|()| entry.set(&23)).unwrap();
        let journal = processes.journal(0);
        (2..=9).for_each(|lost| assert_eq!(pending(&journal[..journal.len() - lost]), [1]));
    }

    #[test]
    fn a_process_that_has_ended_is_replaced_by_one_that_knows_all_that_is_pending() {
        let processes = Processes::default();
        let watchdog = processes.watchdog();
        let [first, second] = [watchdog.entry(), watchdog.entry()];
        first.set(&1).unwrap();
        processes.0.lock()[0] = None;
        second.set(&2).unwrap();
        assert_eq!(pending(&processes.journal(1)), [2, 1]);
    }

    #[test]
    fn a_dismissed_watchdog_keeps_what_is_pending_and_takes_no_more() {
        let processes = Processes::default();
        let watchdog = processes.watchdog();
        let entry = watchdog.entry();
        entry.set(&1).unwrap();
        watchdog.dismiss();
        assert_eq!(entry.set(&2).unwrap_err().code, Code::DesktopRequestFailed);
        drop(entry);
        assert_eq!(pending(&processes.journal(0)), [1]);
        assert_eq!(processes.0.lock().len(), 1);
    }
}
