//! One D-Bus socket, to the bus or straight to an app.
//!
//! A read makes hundreds of small calls. zbus's connection writes each by itself and hands each
//! answer through three threads, which costs more than the app's own work. Here calls are written
//! together, when the first answer is needed.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use platform::Notifier;
use platform::timing::APP_ANSWER_LIMIT;
use zbus::Address;
use zbus::address::transport::{Transport, UnixSocket};

use super::message::{Incoming, Outgoing};

/// This much is written at once, so that the app works while more calls are made.
const ENOUGH_TO_WRITE: usize = 2048;

/// Where the answer to a call is put.
pub type Slot = Arc<OnceLock<Incoming>>;

/// An authenticated D-Bus socket, with a thread that hands out what arrives.
pub struct Wire {
    socket: UnixStream,
    unsent: Mutex<Vec<u8>>,
    /// The calls that wait for an answer, by serial. None once the socket has closed.
    waiting: Mutex<Option<HashMap<u32, (Slot, Notifier)>>>,
}

impl Wire {
    /// Connects to `address`. `on_signal` gets the signals, in order with the answers. With
    /// `owner`, only that process may be at the other end.
    pub fn open(
        address: &str,
        owner: Option<u32>,
        on_signal: impl Fn(&Incoming) + Send + 'static,
    ) -> io::Result<Arc<Self>> {
        let socket = connect(address)?;
        let peer = rustix::net::sockopt::socket_peercred(&socket)?.pid.as_raw_nonzero().get();
        if owner.is_some_and(|owner| owner != peer.cast_unsigned()) {
            return Err(io::Error::other("another process listens there"));
        }
        let input = authenticate(&socket)?;
        let waiting = Mutex::new(Some(HashMap::new()));
        let wire = Arc::new(Self { socket, unsent: Mutex::default(), waiting });
        let reader = Arc::clone(&wire);
        std::thread::Builder::new()
            .name("atspi".into())
            .spawn(move || reader.dispatch(input, on_signal))?;
        Ok(wire)
    }

    pub fn is_closed(&self) -> bool {
        self.waiting.lock().is_none()
    }

    pub fn close(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    /// Queues a call, and gives its serial. The answer comes to `slot`, and wakes `notifier`. None
    /// if the socket has closed.
    pub fn queue(&self, call: &Outgoing, slot: &Slot, notifier: &Notifier) -> Option<u32> {
        let serial = call.serial;
        self.waiting.lock().as_mut()?.insert(serial, (Arc::clone(slot), notifier.clone()));
        let mut unsent = self.unsent.lock();
        unsent.extend_from_slice(&call.bytes);
        if unsent.len() >= ENOUGH_TO_WRITE {
            self.write(&mut unsent);
        }
        Some(serial)
    }

    pub fn flush(&self) {
        self.write(&mut self.unsent.lock());
    }

    /// Stops waiting for a call's answer. The call is still written now, and not with some later
    /// one.
    pub fn abandon(&self, serial: u32) {
        self.waiting.lock().as_mut().map(|waiting| waiting.remove(&serial));
        self.flush();
    }

    fn write(&self, unsent: &mut Vec<u8>) {
        if (&self.socket).write_all(&std::mem::take(unsent)).is_err() {
            self.close();
        }
    }

    fn dispatch(&self, mut input: impl Read, on_signal: impl Fn(&Incoming)) {
        while let Some(message) = Incoming::read(&mut input) {
            let Some(serial) = message.answers else {
                on_signal(&message);
                continue;
            };
            let waiter = self.waiting.lock().as_mut().and_then(|waiting| waiting.remove(&serial));
            if let Some((slot, notifier)) = waiter {
                slot.get_or_init(|| message);
                notifier.notify();
            }
        }
        self.close();
        for (slot, notifier) in self.waiting.lock().take().unwrap_or_default().into_values() {
            slot.get_or_init(Incoming::disconnected);
            notifier.notify();
        }
    }
}

/// Connects to a Unix socket. Any other kind of address that an app gives is refused, so that
/// nothing leaves this machine.
fn connect(address: &str) -> io::Result<UnixStream> {
    let address: Address = address.parse().map_err(io::Error::other)?;
    let Transport::Unix(unix) = address.transport() else {
        return Err(io::Error::other("it is no Unix socket"));
    };
    UnixStream::connect_addr(&match unix.path() {
        UnixSocket::File(path) => SocketAddr::from_pathname(path),
        UnixSocket::Abstract(name) => SocketAddr::from_abstract_name(name.as_bytes()),
        _ => Err(io::Error::other("it names no socket")),
    }?)
}

fn authenticate(mut socket: &UnixStream) -> io::Result<BufReader<UnixStream>> {
    socket.set_write_timeout(Some(APP_ANSWER_LIMIT))?;
    socket.set_read_timeout(Some(APP_ANSWER_LIMIT))?;
    let user = rustix::process::geteuid().as_raw().to_string();
    let in_hex: String = user.bytes().map(|digit| format!("{digit:x}")).collect();
    socket.write_all(format!("\0AUTH EXTERNAL {in_hex}\r\n").as_bytes())?;
    let (mut input, mut verdict) =
        (BufReader::with_capacity(1 << 15, socket.try_clone()?), String::new());
    input.by_ref().take(256).read_line(&mut verdict)?;
    if !verdict.starts_with("OK ") {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    socket.write_all(b"BEGIN\r\n")?;
    socket.set_read_timeout(None)?;
    Ok(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_apps_own_local_socket_is_used() {
        let name = format!("desktop-tools-wire-{}", std::process::id());
        let place = SocketAddr::from_abstract_name(&name).unwrap();
        let _listener = std::os::unix::net::UnixListener::bind_addr(&place).unwrap();
        let failure =
            |address: &str| Wire::open(address, Some(1), |_| ()).err().unwrap().to_string();
        assert_eq!(failure(&format!("unix:abstract={name}")), "another process listens there");
        assert_eq!(failure("unixexec:path=/bin/true"), "it is no Unix socket");
    }
}
