//! `headless`: private desktops, which end with their user or have a name and last.
//!
//! A supervisor process owns the desktop and takes it down when its standard input closes, so
//! nothing stays behind even if the process that asked for the desktop is killed outright.

mod address;
mod command;
mod descendants;
mod lasting;
mod named;
mod owner;
mod parts;
mod size;
mod supervisor;

use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use protocol::{Code, Error};

use address::DesktopAddress;
pub use command::run;
pub use lasting::{HeadlessCommand, enter, run as run_lasting};
pub use named::Name;
#[cfg(target_os = "linux")]
pub use parts::check;
pub use size::Size;
pub use supervisor::run_supervisor;

use crate::readiness;

/// A running private desktop. Dropping it ends the desktop, and waits until it is gone.
pub struct PrivateDesktop {
    supervisor: Child,
    address: DesktopAddress,
}

impl PrivateDesktop {
    /// With `logs`, it keeps its logs there, and ends when its host does.
    pub fn start(size: Size, logs: Option<&Path>) -> Result<Self, Error> {
        let mut command = readiness::this_program(&["keeper", &size.to_string()]);
        command.args(logs);
        // The desktop's apps must not get the secrets of whoever asked for it.
        #[cfg(target_os = "linux")]
        command.env_clear().envs(host::session::plain_variables());
        let (supervisor, address) =
            readiness::start(command.stdin(Stdio::piped()), Code::HeadlessFailed)?;
        Ok(Self { supervisor, address })
    }

    pub fn state(&self) -> PathBuf {
        self.address.state()
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // Waiting closes the supervisor's input first.
        let _ = self.supervisor.wait();
    }
}

fn cannot_start(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::HeadlessFailed, format!("The private desktop cannot start: {cause}."))
}
