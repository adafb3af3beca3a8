//! The watchdog on Wayland: it lets go of a drag's button and keys if the host is killed.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use platform::{Result, UndoEntry, pending_at_end};

use super::Event;
use crate::helper::Helper;
use crate::wayland::{Socket, compositor};

/// A process for one drag. It sends the release when this is dropped, unless it was dismissed.
pub struct Watchdog {
    process: platform::Watchdog<Vec<Event>>,
    release: UndoEntry<Vec<Event>>,
}

impl Watchdog {
    pub fn start(helper: &Helper, release: &[Event]) -> Result<Self> {
        let process = helper.watchdog();
        let watchdog = Self { release: process.entry(), process };
        watchdog.release.set(&release.to_vec()).map(|()| watchdog)
    }

    pub fn dismiss(self) {
        self.release.withdraw();
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.process.dismiss();
    }
}

/// The body of the `watchdog` subcommand.
pub fn watchdog_main(socket: &Path) -> ExitCode {
    let release = pending_at_end::<Vec<Event>>(io::stdin().lock()).concat();
    let let_go = || compositor::identify(&Socket::at(socket)?)?.devices()?.send(&release);
    if release.is_empty() || let_go().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
