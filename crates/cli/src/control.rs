//! `status`, `stop` and `release-clipboard`: the person's controls, which need no approval.

use std::process::ExitCode;

use client::Client;
use peer::Peer;
use protocol::timing::HOST_STOP_LIMIT;
use protocol::wire::{self, AdminRequest};
use protocol::{Code, Error, Reply};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{note, print, system};

pub fn connect() -> Result<Client, Error> {
    Client::connect(&wire::state_folder()?)
}

pub fn status() -> ExitCode {
    let (report, code) = match connect().and_then(|client| client.status()) {
        Ok(status) => (json!(status), ExitCode::SUCCESS),
        Err(error) => (Reply::failed(error).data, ExitCode::FAILURE),
    };
    print(format_args!("{report:#}"));
    code
}

pub fn release_clipboard() -> Result<ExitCode, Error> {
    let was_held = system::run_admin_request(AdminRequest::ReleaseClipboard)? == true;
    note(if was_held { "The clipboard is free again." } else { "The clipboard is not reserved." });
    Ok(ExitCode::SUCCESS)
}

pub fn stop() -> Result<ExitCode, Error> {
    let is_foreign = |error: &Error| {
        matches!(
            error.code,
            Code::HostUntrusted
                | Code::ClientNotAdmitted
                | Code::ProtocolMismatch
                | Code::ClientOutdated
        )
    };
    let stopped = connect().and_then(|client| client.stop());
    match stopped.or_else(|error| if is_foreign(&error) { signal_host(error) } else { Err(error) })
    {
        Ok(()) => note("The host has stopped."),
        Err(error) if error.code == Code::HostNotRunning => note(error.message),
        Err(error) => return Err(error),
    }
    Ok(ExitCode::SUCCESS)
}

/// Stops a host that refuses our connection, with SIGTERM. Another copy or version of this program
/// does not talk to us, and stops on a signal all the same. Any other program is left alone.
fn signal_host(refusal: Error) -> Result<(), Error> {
    let found = client::find_peer(&wire::socket_path(&wire::state_folder()?)?).ok();
    let is_a_host = |peer: &Peer| {
        let name = peer.program.path.file_name().unwrap_or_default();
        name.to_string_lossy().starts_with("desktop-tools")
    };
    let Some(host) = found.map(|(_, peer)| peer).filter(is_a_host) else {
        return Err(
            refusal.with_hint("End that program, or set DESKTOP_TOOLS_STATE to another folder.")
        );
    };
    if let Some(pid) = Pid::from_raw(host.pid) {
        let _ = kill_process(pid, Signal::TERM);
        let _ = host::process::wait_for_any(&[pid], Some(HOST_STOP_LIMIT));
    }
    match host.is_running() {
        true => Err(Error::new(
            Code::HostNotServing,
            format!("The host with pid {} does not stop.", host.pid),
        )),
        false => Ok(()),
    }
}
