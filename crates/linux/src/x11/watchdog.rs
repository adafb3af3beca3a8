//! Undoing what input leaves half done, even if the host is killed.
//!
//! Before the host presses a button or borrows a key code, it writes the requests that undo this to
//! a pipe. When the pipe closes, the watchdog process at its other end sends those still pending.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::process::{Child, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;
use platform::Code;

use super::X11;
use super::script::Script;
use super::server::{Result, Server, fault};

/// The body of the `watchdog` subcommand.
pub fn watchdog_main() -> ExitCode {
    let Ok(server) = Server::connect() else { return ExitCode::FAILURE };
    for script in pending_at_end(io::stdin().lock()) {
        // A window that it names may be gone, which must not stop the others.
        let _ = script.run(&server);
    }
    ExitCode::SUCCESS
}

/// The scripts that were never withdrawn, newest first.
fn pending_at_end(mut journal: impl Read) -> Vec<Script> {
    let mut pending = BTreeMap::new();
    while let Ok((id, script)) = read_entry(&mut journal) {
        if script == Script::default() {
            pending.remove(&id);
        } else {
            pending.insert(id, script);
        }
    }
    pending.into_values().rev().collect()
}

fn entry(id: u64, script: &Script) -> Vec<u8> {
    let bytes = script.as_bytes();
    [&id.to_ne_bytes(), &bytes.len().to_ne_bytes()[..], bytes].concat()
}

fn read_entry(journal: &mut impl Read) -> io::Result<(u64, Script)> {
    let (mut id, mut length) = ([0; 8], [0; size_of::<usize>()]);
    journal.read_exact(&mut id)?;
    journal.read_exact(&mut length)?;
    let (length, mut bytes) = (usize::from_ne_bytes(length), Vec::new());
    if journal.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok((u64::from_ne_bytes(id), Script::from_bytes(bytes)))
}

/// The host's end of the pipe. The process starts when it is first needed.
#[derive(Default)]
pub struct Watchdog {
    process: Mutex<Option<Child>>,
    next_id: AtomicU64,
    is_dismissed: AtomicBool,
}

impl Watchdog {
    /// It sends what is still pending, and ends.
    pub fn dismiss(&self) {
        self.is_dismissed.store(true, Ordering::SeqCst);
        if let Some(mut child) = self.process.lock().take() {
            child.stdin = None;
            let _ = std::thread::Builder::new().name("reaper".into()).spawn(move || child.wait());
        }
    }
}

impl X11 {
    fn tell_watchdog(&self, id: u64, script: &Script) -> io::Result<()> {
        let mut process = self.watchdog.process.lock();
        if self.watchdog.is_dismissed.load(Ordering::SeqCst) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        process.take_if(|child| !matches!(child.try_wait(), Ok(None)));
        let child = match &mut *process {
            Some(child) => child,
            None => process.insert(self.helper.command("watchdog").spawn()?),
        };
        child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&entry(id, script))
    }
}

/// Requests that are sent when this is dropped, or by the watchdog if the host dies first.
pub struct Undo {
    x11: Arc<X11>,
    id: u64,
    script: Script,
}

impl Undo {
    pub fn new(x11: &Arc<X11>) -> Self {
        let id = x11.watchdog.next_id.fetch_add(1, Ordering::Relaxed);
        Self { x11: Arc::clone(x11), id, script: Script::default() }
    }

    /// Call this before doing what `script` undoes.
    pub fn set(&mut self, script: Script) -> Result<()> {
        self.x11.tell_watchdog(self.id, &script).map_err(|error| {
            fault(Code::DesktopRequestFailed, format!("The input watchdog does not run: {error}."))
        })?;
        self.script = script;
        Ok(())
    }

    /// There is nothing to undo any more.
    pub fn withdraw(&mut self) {
        if std::mem::take(&mut self.script) != Script::default() {
            // A watchdog that cannot be told has ended, and will send nothing.
            let _ = self.x11.tell_watchdog(self.id, &self.script);
        }
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        if self.script != Script::default() {
            // It fails only for windows that are gone, which need no undoing.
            let _ = self.script.run(&self.x11.server);
            self.withdraw();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(byte: u8) -> Script {
        Script::from_bytes(vec![byte; 4])
    }

    #[test]
    fn only_the_latest_unwithdrawn_scripts_run_newest_first() {
        let journal = [
            entry(1, &script(1)),
            entry(2, &script(2)),
            entry(3, &script(3)),
            entry(1, &script(4)),
            entry(2, &Script::default()),
        ];
        assert_eq!(pending_at_end(journal.concat().as_slice()), [script(3), script(4)]);
    }

    #[test]
    fn an_entry_cut_short_by_the_kill_is_left_out() {
        let journal = [entry(1, &script(1)), entry(1, &script(2))].concat();
        assert_eq!(pending_at_end(&journal[..journal.len() - 1]), [script(1)]);
    }
}
