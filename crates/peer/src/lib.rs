//! Who is at the other end of the socket, as the kernel sees it, and whether to talk to them.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod system;

mod program;
mod rule;
mod signature;

use std::os::unix::net::UnixStream;

pub use program::Program;
pub use rule::{ClientName, OwnIdentity, ProcessFacts, TrustRule};
pub use signature::{LiveSignature, Requirement, Signer};

/// A process of our own user.
pub struct Peer {
    pub pid: i32,
    pub program: Program,
    handle: system::ProcessHandle,
}

impl Peer {
    /// The process at the other end of a stream. None for another user, and for a process that has
    /// ended or hides what it runs. On macOS it is also None once the other end has hung up.
    pub fn of(stream: &UnixStream) -> Option<Self> {
        let (pid, handle) = system::ProcessHandle::of(stream)?;
        let program = Program::running_as(pid)?;
        Some(Self { pid, program, handle }).filter(Self::is_running)
    }

    /// Whether the process still runs. While it does, all that was read about the pid was about
    /// this process.
    pub fn is_running(&self) -> bool {
        self.handle.is_running()
    }
}
