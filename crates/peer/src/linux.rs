//! A peer on Linux: a pidfd, and `/proc`. Nothing is signed here.

use std::fs;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::sys::socket::{getsockopt, sockopt};
use protocol::Error;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, geteuid, pidfd_open};

use super::program::file_at;
use super::{OwnIdentity, Peer, ProcessFacts, Program, Requirement, Signer};

pub const HAS_SIGNATURES: bool = false;

/// A pidfd. It becomes readable when the process ends, after which its pid may be another's.
pub struct ProcessHandle(OwnedFd);

impl ProcessHandle {
    pub fn of(stream: &UnixStream) -> Option<(i32, Self)> {
        let peer = getsockopt(stream, sockopt::PeerCredentials).ok()?;
        if peer.uid() != geteuid().as_raw() {
            return None;
        }
        let handle = match getsockopt(stream, sockopt::PeerPidfd) {
            // Before Linux 6.5 the process can be pinned only from now on.
            Err(Errno::ENOPROTOOPT) => {
                pidfd_open(Pid::from_raw(peer.pid())?, PidfdFlags::empty()).ok()
            }
            handle => handle.ok(),
        };
        Some((peer.pid(), Self(handle?)))
    }

    pub fn is_running(&self) -> bool {
        let end = &mut [PollFd::new(&self.0, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(end, Some(&Timespec::default()))) == Ok(0)
    }
}

impl ProcessFacts for Peer {
    fn runs(&self, program: &Program) -> bool {
        program.is(&self.program)
    }

    fn satisfies(&self, _: &Requirement) -> bool {
        false
    }
}

impl Program {
    pub fn own() -> Option<Self> {
        Self::behind(Path::new("/proc/self/exe"))
    }

    pub fn running_as(pid: i32) -> Option<Self> {
        Self::behind(Path::new(&format!("/proc/{pid}/exe")))
    }

    fn behind(link: &Path) -> Option<Self> {
        let (path, file) = (fs::read_link(link).ok()?, file_at(link)?);
        let replaced = path.to_str().and_then(|path| path.strip_suffix(" (deleted)"));
        let path = replaced.map_or_else(|| path.clone(), PathBuf::from);
        Some(Self { path, file: Some(file) })
    }
}

impl OwnIdentity {
    pub fn read() -> Result<Self, Error> {
        Ok(Self { program: Program::own(), signer: None })
    }

    pub fn declared_client() -> Option<String> {
        None
    }
}

impl Signer {
    pub fn of_file(_path: &Path) -> Option<Self> {
        None
    }
}
