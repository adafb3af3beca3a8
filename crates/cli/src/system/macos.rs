//! What the commands do in their own way on macOS.

use std::path::Path;
use std::process::ExitCode;

use client::Client;
use host::{Config, Controls};
use protocol::wire::{self, AdminRequest, Finding};
use protocol::{Code, Error};
use serde_json::Value;

use crate::app::bundle::{self, Bundle};
pub use crate::app::role::command as app_command;
use crate::app::{alert, checks, permissions, run_loop};
use crate::{doctor, lazy_client, note, readiness, serve, tray};

// The commands that only this system has.
#[derive(clap::Subcommand)]
pub enum SystemCommand {
    /// Have macOS ask you to grant the host a permission, or each that it lacks
    RequestPermission { permission: Option<permissions::PermissionName> },
    /// Try the tools in the background on TextEdit, the Finder, Safari and Chrome, and write a report
    CheckApps(checks::command::CheckOptions),
    /// Run the host as the menu bar app
    #[command(hide = true)]
    App {
        /// Print a line that says whether it started, in place of showing a failure
        #[arg(long)]
        background: bool,
    },
    /// Ask a question until standard input closes, and print the answer
    #[command(hide = true)]
    Alert { headline: String, detail: String, buttons: Vec<String> },
}

pub fn run(command: SystemCommand) -> Result<ExitCode, Error> {
    match command {
        SystemCommand::RequestPermission { permission } => permissions::run(permission),
        SystemCommand::CheckApps(options) => checks::command::run(&options),
        SystemCommand::App { background } => run_app(background),
        SystemCommand::Alert { headline, detail, buttons } => {
            alert::run(&headline, &detail, &buttons)
        }
    }
}

fn run_app(background: bool) -> Result<ExitCode, Error> {
    // Agents are kept from the menu by the bundle's Info.plist.
    let failure = match Bundle::own() {
        Some(_) => run_loop::run_beside(move || serve_as_app(background)),
        None => bundle::missing(),
    };
    if background {
        readiness::report::<()>(Err(&failure));
    }
    Err(failure)
}

fn serve_as_app(background: bool) -> bool {
    let host = Config::from_environment()
        .and_then(|config| serve::start(Config { ends_with_desktop: true, ..config }));
    if background {
        readiness::report(host.as_ref().map(drop));
    }
    match host {
        Ok(host) => {
            tray::show(host.controls());
            host.wait();
            return true;
        }
        Err(error) if background => note(error),
        Err(error) => alert::report("Desktop Tools cannot start.", &error),
    }
    false
}

/// Runs all that a host's process does. `serve` says whether it succeeded.
pub fn run_host(serve: impl FnOnce() -> bool + Send + 'static) -> Result<ExitCode, Error> {
    Err(run_loop::run_beside(serve))
}

/// Starts what runs beside the host on this system, once the host serves.
pub fn on_host_started(_controls: Controls) {}

pub fn start_host(state: &Path) -> Result<(), Error> {
    Bundle::own().ok_or_else(bundle::missing)?.open(state)
}

pub fn connect_for_call() -> Result<Client, Error> {
    lazy_client::reach_or_start(&wire::state_folder()?)
}

/// Has the host run the request, since the permissions are the host's. With neither a host nor an
/// app they would be our terminal's, so then this process runs it.
pub fn run_admin_request(request: AdminRequest) -> Result<Value, Error> {
    match connect_for_call() {
        Err(error) if error == bundle::missing() => host::run_admin_request(&request),
        reached => reached?.run_admin_request(request),
    }
}

pub fn offers_private_desktops() -> Result<(), Error> {
    Err(Error::new(Code::Unsupported, "macOS has no private desktop.").with_hint(
        "Work on the Mac's own desktop, without `headless` or `--headless`. For a desktop apart, \
         use a virtual machine.",
    ))
}

/// The check that only this system has, which is the last line of `doctor`.
pub fn system_finding() -> Finding {
    let found = Bundle::own().map(|bundle| bundle.path().display().to_string()).ok_or_else(|| {
        let message =
            "This copy is in no app, so the permissions are those of the host's terminal.";
        Error { message: message.to_owned(), ..bundle::missing() }
    });
    doctor::line("app", false, found)
}
