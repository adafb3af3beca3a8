//! Bytes and files on a Unix socket.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketAddrUnix, SocketFlags, SocketType,
};

/// The most files in one write. libwayland takes no more.
pub const MOST_FILES: usize = 28;
/// The room that a reader of the control socket needs.
pub const LARGEST: usize = 128 << 10;
/// The most files that the kernel passes in one read.
const MOST_FILES_READ: usize = 253;

/// Writes once without waiting, and says how many bytes went. The files go with the first.
pub fn send(socket: impl AsFd, bytes: &[u8], files: &[impl AsFd]) -> io::Result<usize> {
    let files: Vec<BorrowedFd> = files.iter().map(AsFd::as_fd).collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FILES))];
    let mut extra = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() && !extra.push(SendAncillaryMessage::ScmRights(&files)) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let flags = SendFlags::NOSIGNAL | SendFlags::DONTWAIT;
    Ok(net::sendmsg(socket, &[IoSlice::new(bytes)], &mut extra, flags)?)
}

/// Reads once. Gives the bytes and the files, or `UnexpectedEof` once the other side has gone.
pub fn receive(socket: impl AsFd, room: &mut [u8]) -> io::Result<(&[u8], Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MOST_FILES_READ))];
    let mut extra = RecvAncillaryBuffer::new(&mut space);
    let read = rustix::io::retry_on_intr(|| {
        net::recvmsg(&socket, &mut [IoSliceMut::new(room)], &mut extra, RecvFlags::CMSG_CLOEXEC)
    })?;
    let mut files = Vec::new();
    for message in extra.drain() {
        if let RecvAncillaryMessage::ScmRights(more) = message {
            files.extend(more);
        }
    }
    if read.flags.intersects(ReturnFlags::TRUNC | ReturnFlags::CTRUNC) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let bytes = room.get(..read.bytes).filter(|bytes| !bytes.is_empty());
    Ok((bytes.ok_or(io::ErrorKind::UnexpectedEof)?, files))
}

/// Connects to a relay's control socket. It fails at once if a stopped relay's queue is full.
pub fn connect(path: &Path) -> io::Result<OwnedFd> {
    let socket = new_socket(SocketType::SEQPACKET)?;
    net::connect(&socket, &SocketAddrUnix::new(path)?)?;
    rustix::io::ioctl_fionbio(&socket, false)?;
    Ok(socket)
}

/// The process at the other end, if it is this user's.
pub fn peer(socket: impl AsFd) -> Option<u32> {
    let peer = net::sockopt::socket_peercred(socket).ok()?;
    (peer.uid == rustix::process::geteuid())
        .then(|| peer.pid.as_raw_nonzero().get().cast_unsigned())
}

/// The path from which a process was started, even if an upgrade has replaced that file.
pub fn program_of(pid: u32) -> Option<PathBuf> {
    let path = std::fs::read_link(format!("/proc/{pid}/exe")).ok()?;
    Some(
        path.to_str()
            .and_then(|it| it.strip_suffix(" (deleted)"))
            .map_or(path.clone(), PathBuf::from),
    )
}

pub(crate) fn new_socket(kind: SocketType) -> io::Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    Ok(net::socket_with(AddressFamily::UNIX, kind, flags, None)?)
}
