//! A program that was launched: its windows, its output and its end.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::{Arc, OnceLock};

use platform::timing::MACOS_EXIT_STATUS_WAIT;
use platform::{App, Exit, Launched, Printed, StopToken, Window};

use super::output::OutputFile;
use crate::system::{EndOfProcess, System};

pub(super) struct Started {
    system: Arc<dyn System>,
    app: App,
    path: PathBuf,
    /// Set once the process has ended, or at once if its status will not be known.
    status: Arc<OnceLock<Option<ExitStatus>>>,
    /// Only for a program that we started ourselves, which also leads a session.
    output: Option<Arc<OutputFile>>,
}

impl Started {
    pub fn new(
        system: Arc<dyn System>,
        (app, path): (App, PathBuf),
        end: Option<EndOfProcess>,
        output: Option<Arc<OutputFile>>,
    ) -> Self {
        let status = Arc::new(OnceLock::new());
        let watch = |end: EndOfProcess| {
            let status = Arc::clone(&status);
            std::thread::Builder::new()
                .name("reaper".to_owned())
                .spawn(move || status.set(end()))
                .ok()
        };
        if end.and_then(watch).is_none() {
            let _ = status.set(None);
        }
        Self { system, app, path, status, output }
    }
}

impl Launched for Started {
    fn app(&self) -> App {
        self.app.clone()
    }

    fn path(&self) -> PathBuf {
        self.path.clone()
    }

    fn owns(&self, window: &Window) -> bool {
        let (own, other) = (self.app.process, window.app.process);
        other == own
            || (self.output.is_some() && self.system.session_leader(other.pid) == Some(own.pid))
    }

    fn exit(&self) -> Option<Exit> {
        if self.system.process(self.app.process.pid) == Some(self.app.process) {
            return None;
        }
        // The thread that waits for it may learn of the end a moment later.
        let stop = StopToken::after(MACOS_EXIT_STATUS_WAIT);
        let _late =
            crate::poll_until(&stop, MACOS_EXIT_STATUS_WAIT, || Ok(self.status.get().is_some()));
        Some(self.status.get().copied().flatten().map_or(Exit::Unexplained, Exit::Status))
    }

    fn output(&self, from: u64) -> Option<Printed> {
        self.output.as_ref()?.read(from).ok()
    }
}
