//! Starts and stops the app's host on a thread, so that the app's own never waits.

use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use peer::ClientName;
use platform::Notifier;
use protocol::{Code, Error};

use super::helper;
use crate::config::Config;
use crate::controls::Controls;
use crate::embedder::{Embedder, Embedding};
use crate::host::{Host, cannot_start};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// The arguments with which the app asked for a host.
#[derive(Clone, PartialEq)]
struct StartRequest {
    socket: PathBuf,
    client: ClientName,
}

impl StartRequest {
    fn resolved_client(&self) -> Result<ClientName, Error> {
        let ClientName::Path(path) = &self.client else { return Ok(self.client.clone()) };
        path.canonicalize().map(ClientName::Path).map_err(|cause| {
            Error::invalid(format!("The client {} cannot be used: {cause}.", path.display()))
        })
    }
}

#[derive(Default)]
pub(super) struct Supervisor {
    state: Mutex<SupervisorState>,
    /// Ends the pause between two attempts.
    notifier: Notifier,
}

#[derive(Default)]
struct SupervisorState {
    wanted: Option<StartRequest>,
    has_thread: bool,
    /// A host that has not been told to stop.
    serving: Option<Controls>,
    failure: Option<Error>,
}

impl SupervisorState {
    /// Tells the host to stop. Returns true if one was serving.
    fn stop_host(&mut self) -> bool {
        self.serving.take().inspect(Controls::quit).is_some()
    }
}

impl Supervisor {
    /// The name of the state, and the error that belongs to it.
    pub fn state(&self) -> (&'static str, Option<Error>) {
        let state = self.state.lock();
        let name = match &*state {
            SupervisorState { failure: Some(_), .. } => "error",
            SupervisorState { serving: Some(_), .. } => "ready",
            SupervisorState { wanted: Some(_), .. } => "starting",
            SupervisorState { has_thread: true, .. } => "stopping",
            _ => "stopped",
        };
        (name, state.failure.clone())
    }

    fn want(&self, state: &mut SupervisorState, request: Option<StartRequest>) {
        if state.wanted != request {
            state.stop_host();
        }
        (state.wanted, state.failure) = (request, None);
        self.notifier.notify();
    }
}

/// An app's host, through any number of starts and stops.
#[derive(Default)]
pub struct EmbeddedHost {
    pub app: Arc<Embedder>,
    pub(super) supervisor: Supervisor,
}

impl EmbeddedHost {
    /// Starts the host, and returns at once. A host that runs with other arguments makes way.
    pub fn start(self: &Arc<Self>, socket: &Path, client: &Path) {
        let request = std::path::absolute(socket)
            .and_then(|socket| Ok(StartRequest { socket, client: ClientName::parse(client)? }));
        let mut state = self.supervisor.state.lock();
        self.supervisor.want(&mut state, request.ok());
        if state.wanted.is_none() {
            state.failure = Some(Error::invalid("The socket and the client must each be a path."));
        } else if !state.has_thread {
            let host = self.clone();
            let thread = std::thread::Builder::new().name("supervisor".into());
            state.failure = thread.spawn(move || host.supervise()).err().map(cannot_start);
            state.has_thread = state.failure.is_none();
        }
    }

    pub fn stop(&self) {
        self.supervisor.want(&mut self.supervisor.state.lock(), None);
    }

    /// Tries a failed start again now, and starts afresh if the socket has been removed.
    pub fn check(&self) {
        let mut state = self.supervisor.state.lock();
        if state.wanted.as_ref().is_some_and(|it| UnixStream::connect(&it.socket).is_err()) {
            state.stop_host();
        }
        self.supervisor.notifier.notify();
    }

    fn supervise(self: Arc<Self>) {
        let (Supervisor { state, notifier }, mut pause) = (&self.supervisor, FIRST_PAUSE);
        loop {
            let (seen_version, request) = {
                let mut state = state.lock();
                state.has_thread = state.wanted.is_some();
                let Some(request) = state.wanted.clone() else { return };
                (notifier.version(), request)
            };
            let served = catch_unwind(AssertUnwindSafe(|| self.serve(&request)));
            let Err(error) = served.unwrap_or(Err(Code::HostFault.into())) else {
                pause = FIRST_PAUSE;
                continue;
            };
            let _ = self.app.attach(None);
            let mut state = state.lock();
            if state.wanted == Some(request) {
                state.failure = Some(error);
                drop(state);
                notifier.wait(seen_version, Instant::now() + pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        }
    }

    /// Runs one host. Returns when it has stopped, and fails unless it was told to.
    fn serve(self: &Arc<Self>, request: &StartRequest) -> Result<(), Error> {
        let client = request.resolved_client()?;
        let (socket, helper, app) =
            (request.socket.clone(), helper::find(&client)?, self.app.clone());
        let embedding = Some(Arc::new(Embedding { socket, client, helper, app }));
        let host = Host::start(Config {
            embedding,
            ends_with_desktop: true,
            ..Config::from_environment()?
        })?;
        let mut state = self.supervisor.state.lock();
        if state.wanted.as_ref() == Some(request) {
            (state.serving, state.failure) = (Some(host.controls()), None);
        } else {
            host.controls().quit();
        }
        drop(state);
        host.wait();
        match self.supervisor.state.lock().stop_host() {
            true => Err(Error::new(Code::NoDisplay, "The display server has gone away.")),
            false => Ok(()),
        }
    }
}
