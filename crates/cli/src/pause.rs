//! `pause`, `resume` and `stop-key`. Their changes go to files, so a host that hangs cannot hold them up.

use std::process::ExitCode;

use host::{Settings, SharedFlags, Stored};
use protocol::Error;
use protocol::wire::{self, AdminRequest};

use crate::confirm::confirm;
use crate::{control, note, print, system};

pub fn pause() -> Result<ExitCode, Error> {
    SharedFlags::of_reachable_desktops(&wire::state_folder()?)?
        .iter()
        .try_for_each(|it| it.set_paused(true))?;
    note("All input is paused, until `desktop-tools resume`.");
    Ok(ExitCode::SUCCESS)
}

pub fn resume() -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let mut desktops = SharedFlags::of_reachable_desktops(&state)?;
    desktops.retain(|flags| flags.is_paused() != Ok(false));
    if desktops.is_empty() {
        note("Input is not paused.");
    } else {
        confirm(&state, "Let approved agents send input again?")?;
        desktops.iter().try_for_each(|flags| flags.set_paused(false))?;
        note("Input has resumed.");
    }
    Ok(ExitCode::SUCCESS)
}

pub fn stop_key(chord: Option<String>) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let current = Settings::read(&state)?;
    let Some(chord) = chord else {
        // Where the desktop has the usual key for itself, the host holds another.
        let held = control::connect().and_then(|client| client.status()).ok();
        print(held.and_then(|status| status.stop_key).unwrap_or(current.stop_key));
        return Ok(ExitCode::SUCCESS);
    };
    let stop_key = chord.split('+').map(str::trim).collect::<Vec<_>>().join("+");
    system::run_admin_request(AdminRequest::TryStopKey { chord: stop_key.clone() })?;
    confirm(&state, &format!("Make {stop_key} the key that pauses all input?"))?;
    Settings::change(&state, |settings| settings.stop_key.clone_from(&stop_key))?;
    note(format_args!("The stop key is {stop_key}."));
    Ok(ExitCode::SUCCESS)
}
