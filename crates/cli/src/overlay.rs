//! `overlay`: whether the person sees on screen where agents act.

use std::process::ExitCode;

use clap::ValueEnum;
use host::{Settings, Stored};
use protocol::{Error, wire};

use crate::confirm::confirm;
use crate::{note, print};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

pub fn run(switch: Option<Switch>) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let was_on = Settings::read(&state)?.overlay;
    let Some(is_on) = switch.map(|it| it == Switch::On) else {
        print(if was_on { "on" } else { "off" });
        return Ok(ExitCode::SUCCESS);
    };
    if was_on && !is_on {
        confirm(&state, "Let agents act without being shown on screen?")?;
    }
    Settings::change(&state, |settings| settings.overlay = is_on)?;
    note(if is_on { "Agents are shown on screen." } else { "Agents are not shown on screen." });
    Ok(ExitCode::SUCCESS)
}
