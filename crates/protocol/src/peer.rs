//! Who is at the other end of the socket, as the kernel sees it.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A process of our own user.
pub struct Peer {
    pub pid: i32,
    pub program: Program,
    /// Becomes readable when the process ends, after which its pid may be another's.
    pin: OwnedFd,
}

impl Peer {
    /// None for another user, and for a process that has ended or hides what it runs.
    pub fn of(stream: &UnixStream) -> Option<Self> {
        let (pid, pin) = pinned(stream)?;
        let program = Program::running_as(&pid.to_string())?;
        Some(Self { pid, program, pin }).filter(Self::is_running)
    }

    /// While this holds, all that was read about the pid was about this process.
    pub fn is_running(&self) -> bool {
        let end = &mut [PollFd::new(&self.pin, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(end, Some(&Timespec::default()))) == Ok(0)
    }
}

#[cfg(target_os = "linux")]
fn pinned(stream: &UnixStream) -> Option<(i32, OwnedFd)> {
    use nix::errno::Errno;
    use nix::sys::socket::{getsockopt, sockopt};
    use rustix::process::{Pid, PidfdFlags, geteuid, pidfd_open};

    let peer = getsockopt(stream, sockopt::PeerCredentials).ok()?;
    if peer.uid() != geteuid().as_raw() {
        return None;
    }
    let pin = match getsockopt(stream, sockopt::PeerPidfd) {
        // Before Linux 6.5 the process can be pinned only from now on.
        Err(Errno::ENOPROTOOPT) => pidfd_open(Pid::from_raw(peer.pid())?, PidfdFlags::empty()).ok(),
        pin => pin.ok(),
    };
    Some((peer.pid(), pin?))
}

/// Where there is no back end, nobody is trusted.
#[cfg(not(target_os = "linux"))]
fn pinned(_stream: &UnixStream) -> Option<(i32, OwnedFd)> {
    None
}

/// An executable file, which an upgrade may have replaced since it was started.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    file: (u64, u64),
}

impl Program {
    pub fn own() -> Option<Self> {
        Self::running_as("self")
    }

    pub fn at(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        Some(Self { path: path.canonicalize().ok()?, file: (found.dev(), found.ino()) })
    }

    /// `process` is the name of its folder in `/proc`.
    pub fn running_as(process: &str) -> Option<Self> {
        let link = Path::new("/proc").join(process).join("exe");
        let (path, found) = (fs::read_link(&link).ok()?, fs::metadata(&link).ok()?);
        let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
        let path = replaced.map_or_else(|| path.clone(), PathBuf::from);
        Some(Self { path, file: (found.dev(), found.ino()) })
    }

    /// The same file under any name, or an earlier or later one that was installed at its path.
    pub fn is(&self, other: &Self) -> bool {
        self.file == other.file || self.path == other.path
    }
}
