//! What the commands do in their own way on Linux.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::ExitCode;

use host::Controls;
use host::session::Session;
use protocol::wire::{self, AdminRequest, Finding};
use protocol::{Code, Error};
use serde_json::Value;

pub use crate::control::connect as connect_for_call;
use crate::{doctor, headless, note, readiness, tray};

// The commands that only this system has.
#[derive(clap::Subcommand)]
pub enum SystemCommand {
    /// Switch the desktop's accessibility off again, if Desktop Tools switched it on
    ResetAccessibility,
    /// Show a private desktop and its calls in a browser, where you can take over
    Watch {
        /// The port on loopback; by default a free one
        #[arg(long, default_value_t = 0, hide_default_value = true)]
        port: u16,
    },
    /// On Wayland, start an app so that it takes background input
    Wrap {
        /// The app's program and its arguments
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<std::ffi::OsString>,
    },
    /// Print whether apps that agents start on Wayland take background input, or change that
    Relay {
        #[arg(ignore_case = true)]
        switch: Option<crate::wrap::Switch>,
    },
}

pub fn run(command: SystemCommand) -> Result<ExitCode, Error> {
    match command {
        SystemCommand::ResetAccessibility => note(host::accessibility::reset()?),
        SystemCommand::Watch { port } => return crate::watch::run(port),
        SystemCommand::Wrap { command } => return Ok(crate::wrap::run(&command)),
        SystemCommand::Relay { switch } => crate::wrap::set(switch)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The command that the program runs under the name `desktop-tools-app`.
pub fn app_command(_arguments: &[std::ffi::OsString]) -> Option<&'static [&'static str]> {
    None
}

/// Runs all that a host's process does. `serve` says whether it succeeded.
pub fn run_host(serve: impl FnOnce() -> bool) -> Result<ExitCode, Error> {
    Ok(u8::from(!serve()).into())
}

/// Starts what runs beside the host on this system, once the host serves.
pub fn on_host_started(controls: Controls) {
    #[cfg(target_env = "gnu")]
    crate::memory::shrink_when_idle(controls.view_changes().clone());
    tray::show(controls);
}

/// Starts a host in the background. The host outlives this agent and serves others, so it gets none
/// of this one's variables, open files or folder. Where systemd can start it, it also leaves this
/// one's sandbox.
pub fn start_host(state: &Path) -> Result<(), Error> {
    let session = Session::find();
    let mut command = readiness::this_program(&["host", "--background"]);
    let folder = std::env::home_dir().filter(|home| home.is_dir()).unwrap_or("/".into());
    command
        .env_clear()
        .envs(&session.variables)
        .env(wire::STATE_VARIABLE, state)
        .current_dir(folder);
    let service = session.start_service("desktop-tools", &command);
    let line = service.and_then(|output| readiness::first_line_of(Box::new(output)));
    let reported = line.and_then(|line| serde_json::from_str(&line).ok());
    reported.unwrap_or_else(|| start_as_child(&mut command)).map_err(|error: Error| {
        if error.code == Code::NoDisplay { without_desktop(&error) } else { error }
    })
}

/// Keeps a child that outlives us from holding open what our own parent gave us.
#[allow(unsafe_code)]
pub fn close_inherited_files(command: &mut std::process::Command) {
    let close = || {
        // SAFETY: the call takes only numbers. A kernel before 5.11 refuses it, and nothing changes.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        Ok(())
    };
    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(close) };
}

fn start_as_child(command: &mut std::process::Command) -> Result<(), Error> {
    close_inherited_files(command);
    let (mut host, ()) = readiness::start(command, Code::HostNotRunning)?;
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

/// Runs the request in this process. Any process of the session can, so no host needs to run.
pub fn run_admin_request(request: AdminRequest) -> Result<Value, Error> {
    host::run_admin_request(&request)
}

pub fn offers_private_desktops() -> Result<(), Error> {
    Ok(())
}

/// The check that only this system has, which is the last line of `doctor`.
pub fn system_finding() -> Finding {
    doctor::line("headless", false, headless::check())
}
