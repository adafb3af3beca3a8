//! What a host is started with.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use protocol::timing::{DEFAULT_CALL_DEADLINE, LONGEST_CALL_DEADLINE_MS};
use protocol::{Error, wire};

use crate::embedder::Embedding;

const DEADLINE_VARIABLE: &str = "DESKTOP_TOOLS_DEADLINE_MS";

#[derive(Clone)]
pub struct Config {
    /// The folder that holds the socket and the person's choices. An embedded host only reads the
    /// settings there.
    pub state: PathBuf,
    /// Serve every agent of this user unasked.
    pub allow_all: bool,
    /// The desktop was made for agents, and has no person.
    pub private_desktop: bool,
    /// A program that may connect, besides the host's own client. Where a team has signed the
    /// host, it must have signed this one too.
    pub client: Option<PathBuf>,
    /// How long a call may run.
    pub deadline: Duration,
    /// Do not start without a desktop, and stop when it goes, leaving the socket to a useful host.
    pub ends_with_desktop: bool,
    /// Keep the diagnostic log in the state folder. That takes the process's `tracing` subscriber
    /// and its panic hook, so it is only for a process that is nothing but the host.
    pub keeps_diagnostic_log: bool,
    pub embedding: Option<Arc<Embedding>>,
}

impl Config {
    pub fn new(state: PathBuf) -> Self {
        Self {
            state,
            allow_all: false,
            private_desktop: false,
            client: None,
            deadline: DEFAULT_CALL_DEADLINE,
            ends_with_desktop: false,
            keeps_diagnostic_log: false,
            embedding: None,
        }
    }

    pub fn from_environment() -> Result<Self, Error> {
        let setting = std::env::var_os(DEADLINE_VARIABLE).unwrap_or_default();
        let deadline = deadline(setting.to_string_lossy().trim())?;
        Ok(Self { deadline, ..Self::new(wire::state_folder()?) })
    }
}

fn deadline(setting: &str) -> Result<Duration, Error> {
    match setting.parse() {
        Ok(ms @ 1..=LONGEST_CALL_DEADLINE_MS) => Ok(Duration::from_millis(ms)),
        _ if setting.is_empty() => Ok(DEFAULT_CALL_DEADLINE),
        _ => Err(Error::invalid(format!("{DEADLINE_VARIABLE} is {setting:?}.")).with_hint(
            format!("Set it to a number of milliseconds from 1 to {LONGEST_CALL_DEADLINE_MS}."),
        )),
    }
}
