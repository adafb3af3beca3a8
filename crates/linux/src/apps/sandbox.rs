//! Finding the proxy through which a sandboxed app reaches the accessibility bus.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags, ResolveFlags, openat2};
use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType, sockopt};
use zbus::address::transport::{Transport, UnixSocket};

use super::proc::variable;

/// Where Flatpak puts the proxy's socket. Chromium overwrites the environment that would name it.
const FLATPAK_SOCKET: &str = "/run/flatpak/at-spi-bus";

/// The pid of the proxy that listens where a sandboxed app looks for the bus. The bus takes that
/// process for the app.
pub fn bus_proxy(pid: u32) -> Option<u32> {
    let address = variable(pid, "AT_SPI_BUS_ADDRESS").and_then(|it| it.parse().ok());
    match address.as_ref().map(zbus::Address::transport) {
        None => listener(pid, Path::new(FLATPAK_SOCKET)),
        Some(Transport::Unix(unix)) => match unix.path() {
            UnixSocket::File(path) => listener(pid, path),
            _ => None,
        },
        Some(_) => None,
    }
}

/// The pid of the process that listens on a socket. The path is resolved within the app's own root,
/// so that no link leads to another app's proxy.
fn listener(pid: u32, path: &Path) -> Option<u32> {
    let root = File::open(format!("/proc/{pid}/root")).ok()?;
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    let file = openat2(&root, path, flags, Mode::empty(), ResolveFlags::IN_ROOT).ok()?;
    let address = SocketAddrUnix::new(format!("/proc/self/fd/{}", file.as_raw_fd())).ok()?;
    let flags = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
    let socket =
        rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None).ok()?;
    rustix::net::connect(&socket, &address).ok()?;
    Some(sockopt::socket_peercred(&socket).ok()?.pid.as_raw_nonzero().get().cast_unsigned())
}
