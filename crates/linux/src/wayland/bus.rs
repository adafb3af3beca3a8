//! Calls to a compositor on the session bus.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::time::Duration;

use parking_lot::Mutex;
use platform::timing::COMPOSITOR_ANSWER_LIMIT;
use platform::{Code, Error, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::blocking::connection::Builder;
use zbus::blocking::{Connection, MessageIterator};
use zbus::zvariant::{DynamicType, Type};

use super::{failed, silent};

/// A service, an object's path and an interface.
pub type RemoteObject<'a> = (&'a str, &'a str, &'a str);

const DAEMON: RemoteObject =
    ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus");

/// A connection to the session bus.
#[derive(Clone)]
pub struct SessionBus(pub Connection);

impl SessionBus {
    pub fn open() -> Result<Self> {
        let connection =
            Builder::session().and_then(|it| it.method_timeout(COMPOSITOR_ANSWER_LIMIT).build());
        connection.map(Self).map_err(|cause| {
            Error::new(Code::Unsupported, format!("The session bus cannot be reached: {cause}."))
                .with_hint("Start the host with the desktop's DBUS_SESSION_BUS_ADDRESS.")
        })
    }

    pub fn call<T: DeserializeOwned + Type>(
        &self,
        (service, path, interface): RemoteObject,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<T> {
        let reply = self.0.call_method(Some(service), path, Some(interface), method, arguments);
        reply.and_then(|reply| reply.body().deserialize()).map_err(fault)
    }

    /// The messages that fit a match rule. They must be read, or the connection stalls.
    pub fn listen(&self, rule: &str) -> Result<MessageIterator> {
        MessageIterator::for_match_rule(rule, &self.0, None).map_err(fault)
    }

    /// Adds a match rule, for a caller that reads all of the connection's messages.
    pub fn add_match(&self, rule: &str) -> Result<()> {
        self.call(DAEMON, "AddMatch", &rule)
    }

    pub fn owner_of(&self, service: &str) -> Result<String> {
        self.call(DAEMON, "GetNameOwner", &service)
    }
}

/// Ends the connection when dropped, and with it whatever listens there or was granted to it.
pub struct CloseOnDrop(pub SessionBus);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        let _ = self.0.0.clone().close();
    }
}

/// One connection, made when it is first needed.
#[derive(Default)]
pub struct KeptBus(Mutex<Option<SessionBus>>);

impl KeptBus {
    pub fn get(&self) -> Result<SessionBus> {
        let mut kept = self.0.lock();
        let bus = kept
            .take()
            .filter(|bus| !bus.0.inner().is_closed())
            .map_or_else(SessionBus::open, Ok)?;
        Ok(kept.insert(bus).clone())
    }
}

/// A D-Bus error in our terms: `UNSUPPORTED` where nobody answers to that name, and
/// `PERMISSION_DENIED` where we are turned away.
fn fault(cause: zbus::Error) -> Error {
    match &cause {
        zbus::Error::MethodError(name, ..)
            if name.contains("Unknown") || name.contains("NoOwner") =>
        {
            Error::new(Code::Unsupported, format!("The desktop offers no such service: {cause}."))
        }
        zbus::Error::MethodError(name, ..)
            if name.contains("Denied") || name.contains("Authorized") =>
        {
            Error::new(
                Code::PermissionDenied,
                format!("The desktop turned the host away: {cause}."),
            )
        }
        zbus::Error::InputOutput(cause) if cause.kind() == ErrorKind::TimedOut => silent(),
        _ => failed(cause),
    }
}

/// Reads a pipe to its end, or to just past `most` bytes. None if the writer stalls for `patience`.
pub fn read_pipe(pipe: OwnedFd, most: usize, patience: Duration) -> Result<Option<Vec<u8>>> {
    rustix::io::ioctl_fionbio(&pipe, true).map_err(failed)?;
    let (mut pipe, mut bytes) = (File::from(pipe).take(most as u64 + 1), Vec::new());
    loop {
        match pipe.read_to_end(&mut bytes) {
            Ok(_) => return Ok(Some(bytes)),
            Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
            Err(cause) => return Err(failed(cause)),
        }
        let limit = Timespec::try_from(patience).ok();
        if poll(&mut [PollFd::new(pipe.get_ref(), PollFlags::IN)], limit.as_ref()) == Ok(0) {
            return Ok(None);
        }
    }
}
