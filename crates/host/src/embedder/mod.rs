//! The app that embeds a host, as the host sees it: its choices, and its ways to ask the person.

mod callers;
mod confirmations;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use peer::ClientName;
use protocol::Error;

pub use self::callers::CallerHandler;
use self::callers::Callers;
pub use self::confirmations::{ConfirmationHandlers, Confirmations};
use crate::activity::Activity;
use crate::shared_flags::{Flag, FlagGuard, SharedFlags};

/// What one run of an embedded host is started with.
pub struct Embedding {
    pub(crate) socket: PathBuf,
    /// The one program that may connect.
    pub(crate) client: ClientName,
    pub(crate) helper: PathBuf,
    pub(crate) app: Arc<Embedder>,
}

/// What the app has chosen, which lasts from one run of its host to the next.
#[derive(Default)]
pub struct Embedder {
    state: Mutex<EmbedderState>,
    autofills_passwords: AtomicBool,
    shows_cursor: AtomicBool,
    shows_highlight: AtomicBool,
    pub confirmations: Confirmations,
    pub(crate) activity: Arc<Activity>,
}

#[derive(Default)]
struct EmbedderState {
    callers: Callers,
    /// The desktop's flags, while a host serves one.
    flags: Option<SharedFlags>,
    raised: Vec<FlagGuard>,
    /// The app asked for a pause while there was no desktop to put it on.
    pause_is_pending: bool,
    /// What the app last got wrong, by the name of the function.
    failures: serde_json::Map<String, serde_json::Value>,
}

impl EmbedderState {
    /// Tells all hosts on the desktop what the app's questions need.
    fn raise_flags(&mut self) -> Result<(), Error> {
        let wanted = [
            (Flag::EmbedderPrompt, self.callers.are_checked()),
            (Flag::Prompt, self.callers.any_waits()),
        ];
        let wanted = wanted.into_iter().filter(|(_, is_wanted)| *is_wanted);
        let raised = wanted.filter_map(|(flag, _)| Some(self.flags.as_ref()?.raise(flag)));
        self.raised = raised.collect::<Result<_, _>>()?;
        Ok(())
    }
}

impl Embedder {
    /// Takes the desktop's flags before a host serves its first call, and None after its last.
    pub(crate) fn attach(&self, flags: Option<SharedFlags>) -> Result<(), Error> {
        let mut state = self.state.lock();
        if let Some(flags) = flags.as_ref().filter(|_| state.pause_is_pending) {
            flags.set_paused(true)?;
            state.pause_is_pending = false;
        }
        state.flags = flags;
        state.raise_flags()
    }

    /// Pauses all input on the desktop, or resumes it. An app that sets its defaults before it
    /// starts must not end the person's pause, so only a running host resumes.
    pub fn set_paused(&self, paused: bool) -> Result<(), Error> {
        let mut state = self.state.lock();
        state.pause_is_pending = paused && state.flags.is_none();
        state.flags.as_ref().map_or(Ok(()), |flags| flags.set_paused(paused))
    }

    pub(crate) fn is_paused(&self) -> bool {
        let state = self.state.lock();
        state.flags.as_ref().map_or(state.pause_is_pending, |it| it.is_paused() != Ok(false))
    }

    pub fn set_password_autofill(&self, is_on: bool) {
        self.autofills_passwords.store(is_on, Ordering::SeqCst);
    }

    pub(crate) fn autofills_passwords(&self) -> bool {
        self.autofills_passwords.load(Ordering::SeqCst)
    }

    pub fn set_cursor(&self, is_on: bool) {
        self.shows_cursor.store(is_on, Ordering::SeqCst);
    }

    pub(crate) fn shows_cursor(&self) -> bool {
        self.shows_cursor.load(Ordering::SeqCst)
    }

    pub fn set_highlight(&self, is_on: bool) {
        self.shows_highlight.store(is_on, Ordering::SeqCst);
    }

    pub(crate) fn shows_highlight(&self) -> bool {
        self.shows_highlight.load(Ordering::SeqCst)
    }

    pub fn set_log(&self, file: Option<PathBuf>) -> Result<(), Error> {
        // The app may change its working folder later.
        let file = file.map(std::path::absolute).transpose();
        self.activity.set_file(file.map_err(|_| Error::invalid("The log's path is empty."))?);
        Ok(())
    }

    pub fn log(&self, text: &str) -> Result<(), Error> {
        self.activity.record_app_line(text)
    }

    /// The message of each function whose last call failed, by the function's name.
    pub(crate) fn failures(&self) -> serde_json::Map<String, serde_json::Value> {
        self.state.lock().failures.clone()
    }

    /// Keeps the failure of a function that returns nothing, for the status, until it succeeds.
    pub fn report(&self, function: &str, result: Result<(), Error>) {
        let failures = &mut self.state.lock().failures;
        match result {
            Ok(()) => failures.shift_remove(function),
            Err(error) => failures.insert(function.to_owned(), error.message.into()),
        };
    }
}
