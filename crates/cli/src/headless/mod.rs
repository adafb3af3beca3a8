//! `headless`: a private desktop that ends with its user.
//!
//! A keeper process owns the desktop and takes it down when its standard input closes, so nothing
//! stays behind even if the process that asked for the desktop is killed outright.

mod command;
mod family;
mod keeper;
mod parts;
mod place;
mod size;

use std::path::PathBuf;
use std::process::{Child, Stdio};

use protocol::{Code, Error};

pub use command::run;
pub use keeper::keep;
#[cfg(target_os = "linux")]
pub use parts::check;
use place::Place;
pub use size::Size;

use crate::receipt;

/// Dropping it ends the desktop, and waits until it is gone.
pub struct PrivateDesktop {
    keeper: Child,
    place: Place,
}

impl PrivateDesktop {
    pub fn start(size: Size) -> Result<Self, Error> {
        let mut command = receipt::ourselves(&["keeper", &size.to_string()]);
        // The desktop's apps must not get the secrets of whoever asked for it.
        #[cfg(target_os = "linux")]
        command.env_clear().envs(host::session::plain_variables());
        let (keeper, place) = receipt::start(command.stdin(Stdio::piped()), Code::HeadlessFailed)?;
        Ok(Self { keeper, place })
    }

    pub fn state(&self) -> PathBuf {
        self.place.state()
    }
}

impl Drop for PrivateDesktop {
    fn drop(&mut self) {
        // Waiting closes the keeper's input first.
        let _ = self.keeper.wait();
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::HeadlessFailed, format!("The private desktop cannot start: {cause}."))
}
