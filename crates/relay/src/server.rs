//! The relay's sockets, and the loop that waits for them. It sets no timer while nothing is due.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::net::{self, SocketAddrUnix, SocketFlags, SocketType};

use crate::admission::Admission;
use crate::connection::Side;
use crate::lifetime::Lifetime;
use crate::relay::Relay;
use crate::{packet, paths};

pub struct Server {
    compositor: PathBuf,
    for_apps: OwnedFd,
    for_hosts: OwnedFd,
    admission: Admission,
    lifetime: Lifetime,
    relay: Relay,
}

/// What a socket that is waited for leads to.
#[derive(Clone, Copy)]
enum Source {
    NewApp,
    NewHost,
    WatchedProcess,
    Host(u64),
    Connection(u64, Side),
}

impl Server {
    pub fn listen(compositor: &Path, admission: Admission) -> io::Result<Self> {
        let pid = std::process::id();
        // A relay that was killed may have had this pid.
        paths::remove(compositor, pid);
        let display = paths::display(compositor, pid);
        Ok(Self {
            // A host that finds the apps' socket goes on to its own.
            for_hosts: listen(&paths::control(compositor, pid), SocketType::SEQPACKET)?,
            for_apps: listen(&display, SocketType::STREAM)?,
            lifetime: Lifetime::new(&display),
            compositor: compositor.to_owned(),
            admission,
            relay: Relay::default(),
        })
    }

    pub fn run(mut self) {
        loop {
            let had_apps = self.relay.has_apps();
            for source in self.wait() {
                self.serve(source);
            }
            let now = Instant::now();
            self.relay.finish_round(now);
            match self.relay.has_apps() {
                true => self.lifetime.next_check = None,
                false if had_apps => self.lifetime.check_soon(),
                false if self.lifetime.is_over(now) => break,
                false => {}
            }
        }
        paths::remove(&self.compositor, std::process::id());
    }

    /// Waits until something is due, and gives the sockets that have something to read.
    fn wait(&self) -> Vec<Source> {
        let mut all: Vec<(Source, BorrowedFd, PollFlags)> = Vec::new();
        // The person's input is served before a host's.
        for connection in self.relay.connections() {
            for side in [Side::Compositor, Side::App] {
                let (socket, interest) = connection.interest(side);
                all.push((Source::Connection(connection.number, side), socket, interest));
            }
        }
        let hosts = self.relay.hosts().map(|(number, socket)| (Source::Host(number), socket));
        let watched = self.lifetime.watched.iter().map(|it| (Source::WatchedProcess, it));
        let own = [(Source::NewApp, &self.for_apps), (Source::NewHost, &self.for_hosts)];
        let readers = hosts.chain(watched).chain(own);
        all.extend(readers.map(|(source, socket)| (source, socket.as_fd(), PollFlags::IN)));
        let mut sockets: Vec<_> =
            all.iter().map(|it| PollFd::from_borrowed_fd(it.1, it.2)).collect();
        let due = self.relay.next_due().into_iter().chain(self.lifetime.next_check).min();
        let left = due.and_then(|it| it.saturating_duration_since(Instant::now()).try_into().ok());
        // After a signal, the next round waits again.
        let _ = poll(&mut sockets, left.as_ref());
        let has_news = |socket: &PollFd| !(socket.revents() - PollFlags::OUT).is_empty();
        all.iter().zip(&sockets).filter(|it| has_news(it.1)).map(|it| it.0.0).collect()
    }

    fn serve(&mut self, source: Source) {
        match source {
            Source::NewApp => drop(self.accept_app()),
            Source::NewHost => {
                if let Some(host) = accept(&self.for_hosts).filter(|it| self.admission.admits(it)) {
                    self.relay.add_host(host);
                }
            }
            Source::WatchedProcess => self.lifetime.check_soon(),
            Source::Host(number) => self.relay.read_host(number, Instant::now()),
            Source::Connection(number, side) => self.relay.read_connection(number, side),
        }
    }

    fn accept_app(&mut self) -> Option<()> {
        let app = accept(&self.for_apps)?;
        let compositor = UnixStream::connect(&self.compositor).ok()?;
        compositor.set_nonblocking(true).ok()?;
        self.relay.add_connection(packet::peer(&app).unwrap_or_default(), app, compositor.into());
        Some(())
    }
}

fn listen(path: &Path, kind: SocketType) -> io::Result<OwnedFd> {
    let socket = packet::new_socket(kind)?;
    net::bind(&socket, &SocketAddrUnix::new(path)?)?;
    net::listen(&socket, 128)?;
    Ok(socket)
}

fn accept(listener: &OwnedFd) -> Option<OwnedFd> {
    net::accept_with(listener, SocketFlags::CLOEXEC | SocketFlags::NONBLOCK).ok()
}
