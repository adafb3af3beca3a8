//! The watchdog on X11: its entries are the requests that release a button or give back a key code.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use platform::{UndoEntry, pending_at_end};

use super::X11;
use super::script::Script;
use super::server::{Result, Server};

/// An entry is the bytes of a [`Script`].
pub type X11Watchdog = platform::Watchdog<Vec<u8>>;

/// The body of the `watchdog` subcommand.
pub fn watchdog_main() -> ExitCode {
    let Ok(server) = Server::connect() else { return ExitCode::FAILURE };
    for bytes in pending_at_end(io::stdin().lock()) {
        // A window that it names may be gone, which must not stop the others.
        let _ = Script::from_bytes(bytes).run(&server);
    }
    ExitCode::SUCCESS
}

/// Requests that are sent when this is dropped, or by the watchdog if the host dies first.
pub struct Undo {
    x11: Arc<X11>,
    entry: UndoEntry<Vec<u8>>,
    script: Script,
}

impl Undo {
    pub fn new(x11: &Arc<X11>) -> Self {
        Self { x11: Arc::clone(x11), entry: x11.watchdog.entry(), script: Script::default() }
    }

    /// Call this before doing what `script` undoes.
    pub fn set(&mut self, script: Script) -> Result<()> {
        self.entry.set(&script.as_bytes().to_vec())?;
        self.script = script;
        Ok(())
    }

    /// There is nothing to undo any more.
    pub fn withdraw(&mut self) {
        self.script = Script::default();
        self.entry.withdraw();
    }
}

impl Drop for Undo {
    fn drop(&mut self) {
        if !self.script.is_empty() {
            // It fails only for windows that are gone, which need no undoing.
            let _ = self.script.run(&self.x11.server);
        }
    }
}
