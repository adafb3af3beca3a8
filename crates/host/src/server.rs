//! Accepts connections until told to stop, then drains.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use peer::Peer;
use platform::Notifier;
use protocol::wire::{self, Status, ToClient};
use protocol::{Code, Error};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::activity::Activity;
use crate::admission::Admission;
use crate::agent::Agent;
use crate::backend::{Attached, Backend};
use crate::calls::Calls;
use crate::consent::Prompts;
use crate::embedding::Embedder;
use crate::grants::Answer;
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

    /// Wakes the thread that accepts, without stopping it.
    fn wake(&self) {
        let _ = (&*self.0).write_all(&[0]);
    }
}

pub struct Server {
    pub config: Config,
    pub backend: Box<dyn Backend>,
    pub calls: Calls,
    pub stopper: Stopper,
    pub activity: Arc<Activity>,
    pub prompts: Prompts,
    #[cfg(target_os = "linux")]
    pub accessibility: crate::accessibility::Accessibility,
    /// The name of the stop key that is in force.
    pub stop_key: Mutex<Option<String>>,
    /// Rings when something that the person sees may have changed.
    pub news: Notifier,
    pub admission: Admission,
    pub socket: PathBuf,
    /// None once the host has given it up.
    lease: Mutex<Option<Lease>>,
    /// For a socket that was made anew, until the thread that accepts has taken it.
    next_listener: Mutex<Option<UnixListener>>,
    connections: Mutex<HashMap<u64, Arc<UnixStream>>>,
}

impl Server {
    pub fn new(
        config: Config,
        admission: Admission,
        lease: Lease,
        backend: Box<dyn Backend>,
        stopper: Stopper,
    ) -> Self {
        let (calls, connections, prompts, stop_key, news) = Default::default();
        let activity = match &config.embedding {
            Some(embedding) => embedding.app.activity.clone(),
            None => Arc::new(Activity::new(&config.state)),
        };
        Self {
            config,
            backend,
            calls,
            stopper,
            activity,
            prompts,
            #[cfg(target_os = "linux")]
            accessibility: Default::default(),
            stop_key,
            news,
            admission,
            socket: lease.socket().into(),
            lease: Mutex::new(Some(lease)),
            next_listener: Mutex::default(),
            connections,
        }
    }

    pub fn run(self: Arc<Self>, mut listener: UnixListener, stop_asked: &UnixStream) {
        for number in 0.. {
            match next_event(&listener, stop_asked) {
                Ok(Event::Client(stream)) => self.admit(number, stream),
                Ok(Event::Woken) => listener = self.next_listener.lock().take().unwrap_or(listener),
                Ok(Event::Stop) => break,
                Err(_) => {
                    let stop = &mut [PollFd::new(stop_asked, PollFlags::IN)];
                    let _ = poll(stop, Some(&PAUSE_AFTER_FAILURE));
                }
            }
        }
        self.calls.drain();
        self.news.notify();
        self.backend.close();
        // Clients, and those who came meanwhile, take their connection's end as leave to start a
        // new host, so the lease goes first.
        drop(self.lease.lock().take());
        drop((listener, self.next_listener.lock().take()));
        // All refuse requests before any ends, so that no call after `stop` is lost on an old one.
        let connections = self.connections.lock();
        for sides in [Shutdown::Read, Shutdown::Both] {
            connections.values().for_each(|stream| drop(stream.shutdown(sides)));
        }
    }

    /// Makes anew what has been deleted of the socket and the desktop's folder. A host that cannot
    /// get its socket back stops, since nobody could reach it.
    pub fn restore_files(&self) {
        let mut lease = self.lease.lock();
        let Some(lease) = lease.as_mut() else { return };
        match lease.restore(&self.config) {
            Ok(Some(listener)) => {
                *self.next_listener.lock() = Some(listener);
                self.stopper.wake();
            }
            Ok(None) => {}
            Err(_) => return self.stopper.stop(),
        }
        // The next call tries again, and names any fault.
        if let Some(Attached { signs, .. }) = self.backend.attached().as_deref() {
            let _ = signs.restore();
            let _ = self.embedder().is_none().then(|| signs.note_in(&self.config.state));
        }
    }

    fn admit(self: &Arc<Self>, number: u64, stream: UnixStream) {
        let Some(peer) = Peer::of(&stream).filter(|peer| self.admission.rule.admits(peer)) else {
            return;
        };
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
            connection::serve(&server, number, &served, &peer);
            server.calls.cancel(|call| call.connection == number);
            server.connections.lock().remove(&number);
        });
        if reader.is_ok() {
            connections.insert(number, stream);
        }
    }

    /// The app that this host runs in, if it is not ours.
    pub fn embedder(&self) -> Option<&Embedder> {
        self.config.embedding.as_ref().map(|embedding| &*embedding.app)
    }

    pub fn is_paused(&self) -> bool {
        self.backend.attached().is_some_and(|attached| attached.signs.is_paused() != Ok(false))
    }

    pub fn status(&self, agent: &Agent) -> Status {
        let desktop = self.backend.desktop();
        Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            pid: std::process::id(),
            socket: self.socket.display().to_string(),
            allow_all: self.config.allow_all,
            agent: agent.key.clone(),
            approval: self
                .answer(agent)
                .map_or(Answer::Deny, |it| it.unwrap_or(Answer::Waiting))
                .to_string(),
            paused: self.is_paused(),
            stop_key: self.stop_key.lock().clone(),
            error: desktop.clone().err(),
            desktop: desktop.ok(),
            connections: self.connections.lock().len(),
            calls: self.calls.count(),
            permissions: self.backend.permissions(),
        }
    }
}

enum Event {
    Client(UnixStream),
    Woken,
    Stop,
}

fn next_event(listener: &UnixListener, mut stop_asked: &UnixStream) -> io::Result<Event> {
    let mut sources =
        [PollFd::new(stop_asked, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut sources, None))?;
    if !sources[0].revents().is_empty() {
        let is_woken = stop_asked.read(&mut [0]).is_ok_and(|count| count > 0);
        return Ok(if is_woken { Event::Woken } else { Event::Stop });
    }
    let (stream, _) = listener.accept()?;
    stream.set_nonblocking(false)?;
    Ok(Event::Client(stream))
}
