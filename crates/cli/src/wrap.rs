//! `desktop-tools wrap` and `desktop-tools relay`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use host::{Settings, Stored};
use protocol::{Error, wire};

use crate::{note, print};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Switch {
    On,
    Off,
}

/// Becomes the command, behind a relay if there can be one. A launcher that says `wrap` must start
/// its app on any desktop.
pub fn run(words: &[OsString]) -> ExitCode {
    let Some((program, arguments)) = words.split_first() else { return ExitCode::from(2) };
    let mut command = Command::new(program);
    match host::start_relay() {
        Ok(display) => _ = command.envs(display.map(|it| ("WAYLAND_DISPLAY", it))),
        Err(cause) => note(format_args!(
            "The app will take no background input. Its relay did not start: {cause}."
        )),
    }
    let cause = command.args(arguments).exec();
    note(format_args!("{} could not be started: {cause}.", program.display()));
    // As a shell would.
    ExitCode::from(if cause.kind() == ErrorKind::NotFound { 127 } else { 126 })
}

pub fn set(switch: Option<Switch>) -> Result<(), Error> {
    let state = wire::state_folder()?;
    if let Some(switch) = switch {
        Settings::change(&state, |settings| settings.relay = switch == Switch::On)?;
    }
    print(if Settings::read(&state)?.relay { "on" } else { "off" });
    Ok(())
}
