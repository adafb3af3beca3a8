//! One D-Bus socket, to the bus or straight to an app.
//!
//! A read makes hundreds of small calls. zbus's connection writes each by itself and hands each
//! answer through three threads, which costs more than the app's own work. Here calls are written
//! together, when the first answer is needed. zbus still makes and reads the messages.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use platform::Bell;
use serde::de::DeserializeOwned;
use zbus::address::transport::{Transport, UnixSocket};
use zbus::zvariant::serialized::{Context, Data};
use zbus::zvariant::{Endian, Signature, Type, Value};
use zbus::{Address, Message};

/// An app that takes longer over one answer counts as frozen.
pub const ANSWER_LIMIT: Duration = Duration::from_secs(2);
/// D-Bus's own limit.
const LARGEST_MESSAGE: usize = 1 << 27;
/// This much is written at once, so that the app works while more calls are made.
const ENOUGH_TO_WRITE: usize = 2048;

pub type Slot = Arc<OnceLock<Incoming>>;

/// An answer or a signal.
#[derive(Default)]
pub struct Incoming {
    pub error: Option<String>,
    pub sender: String,
    pub path: String,
    pub member: String,
    answers: Option<u32>,
    signature: Signature,
    is_big_endian: bool,
    body: Vec<u8>,
}

pub struct Wire {
    socket: UnixStream,
    unsent: Mutex<Vec<u8>>,
    /// None once the socket has closed.
    waiting: Mutex<Option<HashMap<u32, (Slot, Bell)>>>,
}

impl Wire {
    /// `hear` gets the signals, in order with the answers. With `owner`, only that process may be
    /// at the other end.
    pub fn open(
        address: &str,
        owner: Option<u32>,
        hear: impl Fn(&Incoming) + Send + 'static,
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
            .spawn(move || reader.dispatch(input, hear))?;
        Ok(wire)
    }

    pub fn is_closed(&self) -> bool {
        self.waiting.lock().is_none()
    }

    pub fn close(&self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    /// The answer comes to `slot`, and rings `bell`. None when nothing was queued.
    pub fn queue(&self, call: &Message, slot: &Slot, bell: &Bell) -> Option<u32> {
        let serial = call.primary_header().serial_num().get();
        self.waiting.lock().as_mut()?.insert(serial, (Arc::clone(slot), bell.clone()));
        let mut unsent = self.unsent.lock();
        unsent.extend_from_slice(call.data());
        if unsent.len() >= ENOUGH_TO_WRITE {
            self.write(&mut unsent);
        }
        Some(serial)
    }

    pub fn flush(&self) {
        self.write(&mut self.unsent.lock());
    }

    /// The call still leaves now, and not with some later one.
    pub fn abandon(&self, serial: u32) {
        self.waiting.lock().as_mut().map(|waiting| waiting.remove(&serial));
        self.flush();
    }

    fn write(&self, unsent: &mut Vec<u8>) {
        if (&self.socket).write_all(&std::mem::take(unsent)).is_err() {
            self.close();
        }
    }

    fn dispatch(&self, mut input: impl Read, hear: impl Fn(&Incoming)) {
        while let Some(message) = Incoming::read(&mut input) {
            let Some(serial) = message.answers else {
                hear(&message);
                continue;
            };
            let waiter = self.waiting.lock().as_mut().and_then(|waiting| waiting.remove(&serial));
            if let Some((slot, bell)) = waiter {
                slot.get_or_init(|| message);
                bell.ring();
            }
        }
        self.close();
        for (slot, bell) in self.waiting.lock().take().unwrap_or_default().into_values() {
            let error = Some("org.freedesktop.DBus.Error.Disconnected".to_owned());
            slot.get_or_init(|| Incoming { error, ..Incoming::default() });
            bell.ring();
        }
    }
}

/// Only on this machine, whatever address an app gives.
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
    socket.set_write_timeout(Some(ANSWER_LIMIT))?;
    socket.set_read_timeout(Some(ANSWER_LIMIT))?;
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

impl Incoming {
    /// None at the end of the input, or of what can be understood of it.
    fn read(input: &mut impl Read) -> Option<Self> {
        /// Byte order, kind, flags, version, the body's length, the serial, and the fields.
        type Header<Fields> = (u8, u8, u8, u8, u32, u32, Fields);
        let mut head = vec![0; 16];
        input.read_exact(&mut head).ok()?;
        let mut message = Self { is_big_endian: head[0] == b'B', ..Self::default() };
        let ((.., body_length, _, fields_length), _): (Header<u32>, _) =
            message.data(&head).deserialize().ok()?;
        let lengths = [fields_length, body_length].map(|length| length as usize);
        if lengths.iter().any(|length| *length > LARGEST_MESSAGE) {
            return None;
        }
        head.resize(16 + lengths[0].next_multiple_of(8), 0);
        message.body = vec![0; lengths[1]];
        input
            .read_exact(&mut head[16..])
            .and_then(|()| input.read_exact(&mut message.body))
            .ok()?;

        let head = message.data(&head);
        let ((.., fields), _): (Header<Vec<(u8, Value)>>, _) = head.deserialize().ok()?;
        for field in fields {
            match field {
                (1, Value::ObjectPath(path)) => message.path = path.to_string(),
                (3, Value::Str(member)) => message.member = member.into(),
                (4, Value::Str(name)) => message.error = Some(name.into()),
                (5, Value::U32(serial)) => message.answers = Some(serial),
                (7, Value::Str(sender)) => message.sender = sender.into(),
                (8, Value::Signature(signature)) => message.signature = signature,
                _ => {}
            }
        }
        Some(message)
    }

    fn data<'b>(&self, bytes: &'b [u8]) -> Data<'b, 'static> {
        let endian = if self.is_big_endian { Endian::Big } else { Endian::Little };
        Data::new(bytes, Context::new_dbus(endian, 0))
    }

    /// None when the body is of another type.
    pub fn body<T: DeserializeOwned + Type>(&self) -> Option<T> {
        (self.signature == *T::SIGNATURE).then(|| self.start_of_body())?
    }

    /// For signals, whose later fields differ between toolkits.
    pub fn start_of_body<T: DeserializeOwned + Type>(&self) -> Option<T> {
        Some(self.data(&self.body).deserialize().ok()?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_read_in_either_byte_order_and_only_as_their_own_type() {
        let call = Message::method_call("/a", "Ask").unwrap().build(&()).unwrap();
        for endian in [Endian::Big, Endian::Little] {
            let answer = Message::method_return(&call.header()).unwrap().endian(endian);
            let bytes = answer.build(&("é", 7)).unwrap().data().to_vec();
            let read = Incoming::read(&mut &bytes[..]).unwrap();
            assert_eq!(read.answers, Some(call.primary_header().serial_num().get()));
            assert_eq!(read.body::<(String, i32)>(), Some(("é".to_owned(), 7)));
            assert_eq!(read.body::<u32>(), None);
            assert!((0..bytes.len()).all(|cut| Incoming::read(&mut &bytes[..cut]).is_none()));
        }
        assert!(Incoming::read(&mut &[0xff; 64][..]).is_none());
    }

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
