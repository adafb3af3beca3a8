//! A program that was launched: its windows, its output and its end.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use platform::timing::MACOS_EXIT_STATUS_WAIT;
use platform::{App, Exit, Launched, Printed, Process, StopToken, Window};

use super::output::OutputFile;
use crate::system::{EndOfProcess, System};

/// Set once a process has ended, or at once if its status will not be known.
type Status = OnceLock<Option<ExitStatus>>;

/// The processes whose end is being waited for.
#[derive(Default)]
pub(super) struct Endings(Mutex<HashMap<Process, Weak<Status>>>);

impl Endings {
    /// Where the process's status will be. Each document that is opened in a running app names that
    /// app again, so `watch` is called only for the first, which takes a thread and a descriptor.
    pub fn of(
        &self,
        process: Process,
        watch: impl FnOnce() -> Option<EndOfProcess>,
    ) -> Arc<Status> {
        let mut all = self.0.lock();
        all.retain(|_, status| status.strong_count() > 0);
        if let Some(status) = all.get(&process).and_then(Weak::upgrade) {
            return status;
        }
        let status = Arc::new(Status::new());
        let wait = |end: EndOfProcess| {
            let (status, thread) = (Arc::clone(&status), std::thread::Builder::new());
            thread.name("reaper".to_owned()).spawn(move || status.set(end())).ok()
        };
        if watch().and_then(wait).is_none() {
            let _ = status.set(None);
        }
        all.insert(process, Arc::downgrade(&status));
        status
    }
}

pub(super) struct Started {
    pub system: Arc<dyn System>,
    pub app: App,
    pub path: PathBuf,
    pub status: Arc<Status>,
    /// Only for a program that we started ourselves, which also leads a session.
    pub output: Option<Arc<OutputFile>>,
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
