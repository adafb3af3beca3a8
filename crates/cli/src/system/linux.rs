//! What the commands do in their own way on Linux.

use std::path::Path;
use std::process::ExitCode;

use host::Controls;
use protocol::wire::{self, Chore, Finding};
use protocol::{Code, Error};
use serde_json::Value;

pub use crate::control::connect as connect_for_call;
use crate::{doctor, headless, receipt, tray};

// The commands that only this system has.
#[derive(clap::Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<ExitCode, Error> {
    match command {}
}

/// The command that the program runs under the name `desktop-tools-app`.
pub fn app_command(_arguments: &[std::ffi::OsString]) -> Option<&'static [&'static str]> {
    None
}

/// Runs all that a host's process does. `serve` says whether it succeeded.
pub fn run_host(serve: impl FnOnce() -> bool) -> Result<ExitCode, Error> {
    Ok(u8::from(!serve()).into())
}

/// Comes once the host serves.
pub fn attend(controls: Controls) {
    #[cfg(target_env = "gnu")]
    crate::memory::shrink_at_rest(controls.news().clone());
    tray::show(controls);
}

pub fn start_host(state: &Path) -> Result<(), Error> {
    let mut command = receipt::ourselves(&["host", "--background"]);
    // The host outlives the agent, and must not keep the agent's folder in use.
    let folder = std::env::home_dir().filter(|home| home.is_dir()).unwrap_or("/".into());
    command.env(wire::STATE_VARIABLE, state).current_dir(folder);
    let (mut host, ()) = receipt::start(&mut command, Code::HostNotRunning).map_err(|error| {
        if error.code == Code::NoDisplay { without_desktop(&error) } else { error }
    })?;
    std::thread::spawn(move || host.wait());
    Ok(())
}

fn without_desktop(cause: &Error) -> Error {
    let message = format!("No host runs, and this server cannot start one. {}", cause.message);
    Error::new(Code::NoDisplay, message).with_hint(
        "Run `desktop-tools host` in the desktop session, or have the agent pass DISPLAY, \
         XAUTHORITY and DBUS_SESSION_BUS_ADDRESS to this server, or use `desktop-tools mcp \
         --headless`.",
    )
}

/// Any process of the session can do it, so no host needs to run.
pub fn do_chore(chore: Chore) -> Result<Value, Error> {
    host::do_chore(&chore)
}

pub fn offers_private_desktops() -> Result<(), Error> {
    Ok(())
}

/// The last line of `doctor`.
pub fn own_finding() -> Finding {
    doctor::line("headless", false, headless::check())
}
