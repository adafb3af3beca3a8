//! What the system says about other processes.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod system;

use std::path::PathBuf;

use peer::Signer;
#[cfg(target_os = "linux")]
pub use system::end_with_this_thread;
#[cfg(target_os = "macos")]
pub(crate) use system::make_room_for_descriptors;
pub use system::{children, parent, wait_for_any};

/// What a process runs.
pub(crate) struct ProcessInfo {
    /// The executable's path. It is only a name for a process that hides its executable, or on
    /// macOS has lost it.
    pub executable: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    /// The environment as it was at the start, each entry written `NAME=value`.
    pub environment: Vec<String>,
    /// Who signed the executable, if Apple issued the certificate.
    pub signer: Option<Signer>,
}

impl ProcessInfo {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
    }
}
