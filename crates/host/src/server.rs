//! Accepts connections until told to stop, then drains.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use protocol::wire::{self, Status, ToClient};
use protocol::{Code, Error};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::backend::Backend;
use crate::calls::Calls;
use crate::lease::Lease;
use crate::{Config, connection};

pub const MAX_CONNECTIONS: usize = 256;
/// A listener that is out of descriptors stays readable, and must not be asked in a tight loop.
const PAUSE_AFTER_FAILURE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

/// Tells a host to stop, from any thread, without waiting for it.
#[derive(Clone)]
pub struct Stopper(Arc<UnixStream>);

impl Stopper {
    /// Also gives the end that becomes readable.
    pub(crate) fn new() -> io::Result<(Self, UnixStream)> {
        UnixStream::pair().map(|(asker, asked)| (Self(Arc::new(asker)), asked))
    }

    pub fn stop(&self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

pub struct Server {
    pub config: Config,
    pub backend: Box<dyn Backend>,
    pub calls: Calls,
    pub stopper: Stopper,
    socket: PathBuf,
    connections: Mutex<HashMap<u64, Arc<UnixStream>>>,
}

impl Server {
    pub fn new(config: Config, socket: &Path, backend: Box<dyn Backend>, stopper: Stopper) -> Self {
        let (calls, connections) = Default::default();
        Self { config, backend, calls, stopper, socket: socket.to_owned(), connections }
    }

    pub fn run(self: Arc<Self>, listener: UnixListener, stop_asked: &UnixStream, lease: Lease) {
        for number in 0.. {
            match next_client(&listener, stop_asked) {
                Ok(Some(stream)) => self.admit(number, stream),
                Ok(None) => break,
                Err(_) => {
                    let stop = &mut [PollFd::new(stop_asked, PollFlags::IN)];
                    let _ = poll(stop, Some(&PAUSE_AFTER_FAILURE));
                }
            }
        }
        self.calls.drain();
        self.backend.close();
        // Clients, and those who came meanwhile, take their connection's end as leave to start a
        // new host, so the lease goes first.
        drop(lease);
        drop(listener);
        for stream in self.connections.lock().values() {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }

    fn admit(self: &Arc<Self>, number: u64, stream: UnixStream) {
        let Some(peer) = wire::peer_of_our_user(&stream) else { return };
        let mut connections = self.connections.lock();
        if connections.len() == MAX_CONNECTIONS {
            let message = format!("The host already has {MAX_CONNECTIONS} connections.");
            let refusal = ToClient::Error { id: None, error: Error::new(Code::HostBusy, message) };
            let _ = (&stream).write_all(&wire::encode(&refusal).unwrap_or_default());
            return;
        }
        let stream = Arc::new(stream);
        let (server, served) = (self.clone(), stream.clone());
        let reader = std::thread::Builder::new().name("connection".into()).spawn(move || {
            connection::serve(&server, number, &served, peer);
            server.calls.cancel(|call| call.connection == number);
            server.connections.lock().remove(&number);
        });
        if reader.is_ok() {
            connections.insert(number, stream);
        }
    }

    pub fn approve(&self, agent: &str) -> Result<(), Error> {
        if self.config.allow_all {
            return Ok(());
        }
        let message = format!("The person has not approved the agent {agent}.");
        Err(Error::new(Code::CallerNotApproved, message).with_hint(
            "Ask the person. To approve all their agents they can run `desktop-tools stop`, then \
             `desktop-tools host --allow-all`; `desktop-tools mcp --headless` needs no approval.",
        ))
    }

    pub fn status(&self, agent: &str) -> Status {
        let desktop = self.backend.desktop();
        Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            pid: std::process::id(),
            socket: self.socket.display().to_string(),
            allow_all: self.config.allow_all,
            agent: agent.to_owned(),
            error: desktop.clone().err(),
            desktop: desktop.ok(),
            connections: self.connections.lock().len(),
            calls: self.calls.count(),
        }
    }
}

/// Gives nothing once the host should stop.
fn next_client(listener: &UnixListener, stop_asked: &UnixStream) -> io::Result<Option<UnixStream>> {
    let mut sources =
        [PollFd::new(stop_asked, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut sources, None))?;
    if !sources[0].revents().is_empty() {
        return Ok(None);
    }
    let (stream, _) = listener.accept()?;
    stream.set_nonblocking(false)?;
    Ok(Some(stream))
}
