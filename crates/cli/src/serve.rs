//! `host`: the host as a process, which a signal stops cleanly.

use std::path::PathBuf;
use std::process::ExitCode;

use client::Client;
use host::{Config, Host};
use protocol::timing::STARTING_HOST_SIGNAL_WAIT;
use protocol::{Code, Error};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::{note, readiness, system};

pub fn foreground(allow_all: bool, client: Option<PathBuf>) -> Result<ExitCode, Error> {
    if let Some(missing) = client.as_ref().filter(|program| !program.is_file()) {
        return Err(Error::invalid(format!("The client {} is no file.", missing.display())));
    }
    let config = Config { allow_all, client, ..Config::from_environment()? };
    system::run_host(|| serve_and_announce(config).inspect_err(|error| note(error)).is_ok())
}

fn serve_and_announce(config: Config) -> Result<(), Error> {
    let (state, allow_all) = (config.state.clone(), config.allow_all);
    let host = start(config)?;
    if let Ok(status) = Client::connect(&state).and_then(|client| client.status()) {
        let served = if allow_all { "every agent" } else { "the agents that you approve" };
        note(format_args!("Serving {served} on {}.", status.socket));
        if status.paused {
            note("All input is paused, until `desktop-tools resume`.");
        }
        status.error.inspect(|error| note(error));
    }
    host.wait();
    Ok(())
}

/// Runs the host that `mcp` and `headless` start, and prints whether it is ready.
pub fn background(allow_all: bool, private_desktop: bool) -> Result<ExitCode, Error> {
    // Signals to the agent's terminal or process group must not end a host that others share.
    let _ = rustix::process::setsid();
    // In the middle of the screen, the pointer would raise a tooltip in every new window.
    #[cfg(target_os = "linux")]
    if private_desktop {
        let _ = host::remote::Devices::connect().and_then(|it| it.move_to(i16::MAX, i16::MAX));
    }
    system::run_host(move || {
        let host = Config::from_environment().and_then(|config| {
            start(Config { allow_all, private_desktop, ends_with_desktop: true, ..config })
        });
        readiness::report(host.as_ref().map(drop));
        host.map(Host::wait).is_ok()
    })
}

pub fn start(config: Config) -> Result<Host, Error> {
    #[cfg(target_env = "gnu")]
    crate::memory::use_one_heap();
    let mut signals = Signals::new([SIGTERM, SIGINT, SIGHUP]).map_err(|cause| {
        Error::new(Code::HostNotRunning, format!("Signals cannot be handled: {cause}."))
    })?;
    // Until there is a host to drain, as while a frozen display is awaited, a signal just ends us.
    let (started, controls) = std::sync::mpsc::channel::<host::Controls>();
    std::thread::spawn(move || {
        let signal = signals.forever().next().unwrap_or(SIGTERM);
        match controls.recv_timeout(STARTING_HOST_SIGNAL_WAIT) {
            Ok(controls) => controls.quit(),
            Err(_) => std::process::exit(128 + signal),
        }
    });
    let host = Host::start(Config { keeps_diagnostic_log: true, ..config })?;
    let _ = started.send(host.controls());
    system::on_host_started(host.controls());
    Ok(host)
}
