//! The diagnostic log: what the host, the engine and the back end did, for whoever looks for a bug.
//!
//! A line has the time, the level, the id of its call in brackets, the tool and phase, the module,
//! and then the event. Typed text and quoted text are taken out before a line is written.

mod call;
mod layer;
mod level;
mod redact;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use protocol::Error;
use tracing::Level;
use tracing_subscriber::Registry;
use tracing_subscriber::layer::SubscriberExt;

pub(crate) use self::call::CallTrace;
pub use self::call::FailureDetails;
use self::layer::LogLayer;
pub use self::level::LEVEL_VARIABLE;
use crate::log_file;

pub fn path(state: &Path) -> PathBuf {
    state.join("diagnostic.log")
}

/// The log's lines, oldest first.
pub fn read(state: &Path) -> Result<Vec<String>, Error> {
    log_file::read(&path(state))
}

/// The id of the call that a line of the log belongs to.
pub fn call_id_of(line: &str) -> Option<&str> {
    line.split_whitespace().nth(2)?.strip_prefix('[')?.strip_suffix(']')
}

/// Whether a line of the log records a warning or a panic.
pub fn is_warning(line: &str) -> bool {
    matches!(line.split_whitespace().nth(1), Some("WARN" | "ERROR"))
}

/// Sends this process's events and panics to the log in `state`, for as long as it runs.
/// A process that already has a subscriber keeps it, and gets no log.
pub(crate) fn install(state: &Path) {
    let setting = std::env::var_os(LEVEL_VARIABLE).unwrap_or_default();
    let setting = setting.to_string_lossy();
    let chosen = level::parse(&setting);
    let level = chosen.unwrap_or(Level::INFO);
    let subscriber = Registry::default().with(LogLayer::new(path(state), level));
    if tracing::subscriber::set_global_default(subscriber).is_err() {
        return;
    }
    log_panics();
    let (version, pid) = (env!("CARGO_PKG_VERSION"), std::process::id());
    tracing::info!(version, pid, %level, "host starting");
    if chosen.is_none() {
        tracing::warn!("{LEVEL_VARIABLE}={setting:.60} is ignored; use info, debug or trace");
    }
}

/// Logs each panic on any thread, and then lets the earlier hook print it.
fn log_panics() {
    let earlier = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = redact::panic_message(panic.payload_as_str().unwrap_or("no reason given"));
        let (place, thread) = (panic.location().map(ToString::to_string), std::thread::current());
        tracing::error!(place, thread = thread.name(), "panicked: {message}");
        earlier(panic);
    }));
}
