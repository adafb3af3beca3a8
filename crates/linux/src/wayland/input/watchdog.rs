//! The process that lets go of a drag's button and keys if the host is killed.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, ExitCode};

use platform::{Code, Error, Result};

use super::Event;
use crate::helper::Helper;
use crate::wayland::{Socket, compositor};

pub struct Watchdog(Child);

impl Watchdog {
    /// It sends `release` once its standard input ends.
    pub fn start(helper: &Helper, release: &[Event]) -> Result<Self> {
        let start = || -> io::Result<Self> {
            let mut watchdog = Self(helper.command("watchdog").spawn()?);
            let input = watchdog.0.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            input.write_all(&serde_json::to_vec(release)?).map(|()| watchdog)
        };
        start().map_err(|cause| {
            Error::new(
                Code::DesktopRequestFailed,
                format!("The watchdog could not start: {cause}."),
            )
        })
    }

    pub fn dismiss(mut self) {
        let _ = self.0.kill();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // This ends its input first.
        let _ = self.0.wait();
    }
}

pub fn watchdog_main(socket: &Path) -> ExitCode {
    let Ok(release) = serde_json::from_reader::<_, Vec<Event>>(io::stdin()) else {
        return ExitCode::FAILURE;
    };
    let let_go = || compositor::identify(&Socket::at(socket)?)?.devices()?.send(&release);
    if let_go().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
