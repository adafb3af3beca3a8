//! A long-lived client's connection to a host, made on first use and again after a break.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use client::{Client, Tracing};
use parking_lot::Mutex;
use protocol::timing::{CLIENT_CLOSE_WAIT, SOCKET_RESTORE_WAIT};
use protocol::{Code, Error, wire};

use crate::headless::{Name, PrivateDesktop, Size};
use crate::system;
use crate::trace::TraceWriter;

/// How many times to start a host. Another host that took the socket first may end before it
/// serves, for want of a display.
const STARTS: usize = 3;

/// Where the host is.
pub enum HostLocation {
    /// In the state folder, where one is started if none runs.
    Usual,
    /// On a private desktop that ends with the client.
    Private,
    Named(Name),
    At(PathBuf),
}

impl HostLocation {
    /// The desktop that `--desktop` names, or else the one that the variable does, or else the usual.
    pub fn of(desktop: Option<Name>) -> Result<Self, Error> {
        // An MCP client passes a variable that it lacks as an empty one, or as the reference itself.
        let named = std::env::var_os(wire::DESKTOP_VARIABLE).unwrap_or_default();
        let named =
            Some(named.to_string_lossy()).filter(|it| !it.is_empty() && !it.starts_with("${"));
        let invalid =
            |rule| Error::invalid(format!("{} is wrong: {rule}.", wire::DESKTOP_VARIABLE));
        match (desktop, named) {
            (Some(name), _) => Ok(Self::Named(name)),
            (None, Some(name)) => name.parse().map(Self::Named).map_err(invalid),
            (None, None) => Ok(Self::Usual),
        }
    }
}

/// A client that connects at its first call, and starts its host where it may.
pub struct LazyClient {
    location: HostLocation,
    name: Option<String>,
    trace: Option<TraceWriter>,
    state: Mutex<ClientState>,
}

#[derive(Default)]
struct ClientState {
    /// It is first, so that it ends while its host still runs.
    tracing: Option<Tracing>,
    client: Option<Arc<Client>>,
    desktop: Option<PrivateDesktop>,
    closed: bool,
}

impl LazyClient {
    /// Makes a client that has yet to connect. `name` takes the place of what the agent calls
    /// itself.
    pub fn new(location: HostLocation, name: Option<String>) -> Self {
        Self { location, name, trace: None, state: Mutex::default() }
    }

    /// Has its calls recorded.
    #[must_use]
    pub fn traced(self, trace: Option<TraceWriter>) -> Self {
        Self { trace, ..self }
    }

    /// The open connection, or else a new one. `label` is what the agent calls itself.
    pub fn client(&self, label: Option<String>) -> Result<Arc<Client>, Error> {
        let mut state = self.state.lock();
        if state.closed {
            return Err(Code::Cancelled.into());
        }
        if let Some(client) = state.client.as_ref().filter(|client| client.is_open()) {
            return Ok(client.clone());
        }
        let client = match &self.location {
            HostLocation::Usual => reach_or_start(&wire::state_folder()?)?,
            HostLocation::Private => {
                state.desktop = None;
                let desktop = state.desktop.insert(PrivateDesktop::start(Size::default(), None)?);
                Client::connect(&desktop.state())?
            }
            HostLocation::Named(name) => reach_named(name)?,
            HostLocation::At(socket) => Client::connect_to(socket)?,
        };
        let record = |writer: TraceWriter| client.trace(false, move |event| writer.write(event));
        state.tracing = self.trace.clone().map(record).transpose()?;
        let label = self.name.clone().or(label);
        Ok(state.client.insert(Arc::new(client.labelled(label))).clone())
    }

    /// Ends a private desktop before we exit. One that is still starting ends by itself.
    pub fn close(&self) {
        if let Some(mut state) = self.state.try_lock_for(CLIENT_CLOSE_WAIT) {
            *state = ClientState { closed: true, ..ClientState::default() };
        }
    }
}

pub fn reach_named(name: &Name) -> Result<Client, Error> {
    Client::connect(&name.find()?.address.state())
}

pub fn reach_or_start(state: &Path) -> Result<Client, Error> {
    let mut reached = Client::connect(state);
    for _ in 0..STARTS {
        if !reached.as_ref().is_err_and(|error| error.code == Code::HostNotRunning) {
            break;
        }
        reached = match system::start_host(state) {
            Ok(()) => Client::connect(state),
            Err(error) if error.code == Code::HostAlreadyRunning => {
                Client::connect(state).or_else(|_| {
                    std::thread::sleep(SOCKET_RESTORE_WAIT);
                    Client::connect(state)
                })
            }
            Err(error) => Err(error),
        };
    }
    reached
}
