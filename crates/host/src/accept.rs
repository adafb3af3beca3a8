//! The thread that accepts connections until the host is told to stop, and then drains it.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::Arc;

use peer::Peer;
use protocol::wire::{self, ToClient};
use protocol::{Code, Error};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::connection;
use crate::server::Server;

pub const MAX_CONNECTIONS: usize = 256;
/// How long to wait after `accept` has failed. A listener that is out of descriptors stays
/// readable, and must not be asked in a tight loop.
const PAUSE_AFTER_FAILURE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

impl Server {
    /// Serves clients, and returns once the host has stopped and given up its socket.
    pub fn run(self: Arc<Self>, mut listener: UnixListener, stop_asked: &UnixStream) {
        for number in 0.. {
            match next_event(&listener, stop_asked) {
                Ok(AcceptEvent::Client(stream)) => self.admit(number, stream),
                Ok(AcceptEvent::Woken) => {
                    listener = self.next_listener.lock().take().unwrap_or(listener)
                }
                Ok(AcceptEvent::Stop) => break,
                Err(_) => {
                    let stop = &mut [PollFd::new(stop_asked, PollFlags::IN)];
                    let _ = poll(stop, Some(&PAUSE_AFTER_FAILURE));
                }
            }
        }
        tracing::info!("host stopping");
        self.calls.drain();
        self.view_changes.notify();
        self.backend.close();
        // Clients, and those who came meanwhile, take their connection's end as leave to start a
        // new host, so the lease goes first.
        drop(self.lease.lock().take());
        drop((listener, self.next_listener.lock().take()));
        // All refuse requests before any ends, so that no call after `stop` is lost on an old one.
        let connections = self.connections.lock();
        // macOS shuts neither side for `Both` once reading is shut.
        for sides in [Shutdown::Read, Shutdown::Write] {
            connections.values().for_each(|stream| drop(stream.shutdown(sides)));
        }
    }

    fn admit(self: &Arc<Self>, number: u64, stream: UnixStream) {
        let Some(peer) = Peer::of(&stream).filter(|peer| self.admission.rule.admits(peer)) else {
            tracing::info!("turned away a process that is not the client");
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
            server.view_changes.notify();
            server.connections.lock().remove(&number);
        });
        if reader.is_ok() {
            connections.insert(number, stream);
        }
    }
}

enum AcceptEvent {
    Client(UnixStream),
    Woken,
    Stop,
}

fn next_event(listener: &UnixListener, mut stop_asked: &UnixStream) -> io::Result<AcceptEvent> {
    let mut sources =
        [PollFd::new(stop_asked, PollFlags::IN), PollFd::new(listener, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut sources, None))?;
    if !sources[0].revents().is_empty() {
        let is_woken = stop_asked.read(&mut [0]).is_ok_and(|count| count > 0);
        return Ok(if is_woken { AcceptEvent::Woken } else { AcceptEvent::Stop });
    }
    let (stream, _) = listener.accept()?;
    stream.set_nonblocking(false)?;
    Ok(AcceptEvent::Client(stream))
}
