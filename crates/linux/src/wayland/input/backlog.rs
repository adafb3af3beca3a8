//! Whether an app has read all that the compositor wrote to it, as the kernel's socket list shows.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use platform::{Code, Result, StopToken};
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink};

use super::xwayland;

const POLL: Duration = Duration::from_millis(2);
// From linux/netlink.h, linux/sock_diag.h and linux/unix_diag.h.
const BY_FAMILY: u32 = 20;
const REQUEST_TO_DUMP: u32 = 0x301;
const AF_UNIX: u32 = 1;
const ESTABLISHED: u32 = 1 << 1;
const SHOW_NAME_PEER_AND_QUEUES: u32 = 0x15;
const NAME: u16 = 0;
const PEER: u16 = 2;
const QUEUES: u16 = 4;
const HEADER: usize = 16;

/// Where X servers listen, with a null byte before it or without.
const X11_FOLDER: &[u8] = b"/tmp/.X11-unix/";

/// An app's connections to its display server, for checking that it has read its input.
pub struct Backlog {
    /// The app's ends of its connections.
    ends: Vec<u32>,
    /// Its input comes by way of Xwayland.
    is_x11: bool,
}

#[derive(Default)]
struct SocketInfo {
    name: Vec<u8>,
    peer: u32,
    /// Not 0 while the peer has something left to read.
    unread: u32,
}

impl Backlog {
    /// Finds the app's connections. None for an app with a network of its own.
    pub fn of(socket: &Path, pid: u32, is_x11: bool) -> Option<Self> {
        let inode = |link: std::fs::DirEntry| {
            link.path()
                .read_link()
                .ok()?
                .to_str()?
                .strip_prefix("socket:[")?
                .strip_suffix(']')?
                .parse()
                .ok()
        };
        let own: HashSet<u32> = std::fs::read_dir(format!("/proc/{pid}/fd"))
            .ok()?
            .flatten()
            .filter_map(inode)
            .collect();
        let is_server = |name: &[u8]| match is_x11 {
            true => name.starts_with(X11_FOLDER),
            false => name == socket.as_os_str().as_bytes(),
        };
        let is_its = |it: &SocketInfo| is_server(&it.name) && own.contains(&it.peer);
        let ends: Vec<_> = sockets()?.into_iter().filter(is_its).map(|it| it.peer).collect();
        (!ends.is_empty()).then_some(Self { ends, is_x11 })
    }

    /// Waits until the app has read all that was written to it. False if more may still be on its
    /// way.
    pub fn await_empty(&self, stop: &StopToken) -> Result<bool> {
        let is_all_written = !self.is_x11 || xwayland::await_delivery(stop)?;
        let is_behind = |it: &SocketInfo| it.unread > 0 && self.ends.contains(&it.peer);
        while sockets().is_some_and(|all| all.iter().any(is_behind)) {
            stop.pause(POLL).map_err(|_| Code::AppNotResponding)?;
        }
        Ok(is_all_written)
    }
}

fn sockets() -> Option<Vec<SocketInfo>> {
    let kernel = net::socket_with(
        AddressFamily::NETLINK,
        SocketType::DGRAM,
        SocketFlags::CLOEXEC,
        Some(netlink::SOCK_DIAG),
    )
    .ok()?;
    let request = [
        40,
        BY_FAMILY | REQUEST_TO_DUMP << 16,
        0,
        0,
        AF_UNIX,
        ESTABLISHED,
        0,
        SHOW_NAME_PEER_AND_QUEUES,
        0,
        0,
    ];
    net::send(&kernel, request.map(u32::to_le_bytes).as_flattened(), SendFlags::empty()).ok()?;
    let (mut entries, mut buffer) = (Vec::new(), vec![0; 1 << 15]);
    loop {
        let (length, _) = net::recv(&kernel, &mut buffer[..], RecvFlags::empty()).ok()?;
        let mut rest = buffer.get(..length).filter(|it| !it.is_empty())?;
        while let Some(length) = word(rest, 0) {
            let (message, tail) =
                rest.split_at_checked((length as usize).next_multiple_of(4).max(HEADER))?;
            if word(message, 4)? & 0xffff != BY_FAMILY {
                return Some(entries);
            }
            entries.push(entry(message.get(2 * HEADER..)?));
            rest = tail;
        }
    }
}

fn entry(mut attributes: &[u8]) -> SocketInfo {
    let mut entry = SocketInfo::default();
    while let Some(head) = word(attributes, 0) {
        let length = head as u16 as usize;
        let Some(value) = attributes.get(4..length) else { break };
        match (head >> 16) as u16 {
            NAME => {
                let mut parts = value.split(|byte| *byte == 0);
                entry.name = parts.find(|part| !part.is_empty()).unwrap_or_default().to_vec();
            }
            PEER => entry.peer = word(value, 0).unwrap_or_default(),
            QUEUES => entry.unread = word(value, 4).unwrap_or_default(),
            _ => {}
        }
        attributes = attributes.get(length.next_multiple_of(4)..).unwrap_or_default();
    }
    entry
}

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::os::unix::net::{UnixListener, UnixStream};

    use super::*;

    #[test]
    fn it_is_empty_only_once_the_client_has_read() {
        let path = std::env::temp_dir().join(format!("backlog-{}", std::process::id()));
        let listener = UnixListener::bind(&path).unwrap();
        let mut client = UnixStream::connect(&path).unwrap();
        let mut server = listener.accept().unwrap().0;
        std::fs::remove_file(&path).unwrap();
        server.write_all(b"key").unwrap();
        let (backlog, at_once) = (
            Backlog::of(&path, std::process::id(), false).unwrap(),
            StopToken::after(Duration::ZERO),
        );
        assert_eq!(backlog.await_empty(&at_once).unwrap_err().code, Code::AppNotResponding);
        client.read_exact(&mut [0; 3]).unwrap();
        assert_eq!(backlog.await_empty(&at_once), Ok(true));
    }
}
