//! `doctor`: what works here, and the fix for what does not.

use std::process::ExitCode;

use protocol::wire::{self, Chore, Finding};
use protocol::{Code, Error};

use crate::{control, print, system};

pub fn run() -> Result<ExitCode, Error> {
    wire::state_folder()?;
    let read = |found| serde_json::from_value(found).map_err(|_| Code::ProtocolMismatch.into());
    let diagnosed = system::do_chore(Chore::Diagnose).and_then(read);
    let mut found = diagnosed.unwrap_or_else(|error| vec![line("diagnosis", true, Err(error))]);
    found.extend(running_host());
    found.push(system::own_finding());
    let width = found.iter().map(|each| each.capability.len()).max().unwrap_or_default();
    for Finding { capability, essential, finding } in &found {
        match finding {
            Ok(detail) => print(format_args!("ok    {capability:width$}  {detail}")),
            Err(Error { message, hint, .. }) => {
                let mark = if *essential { "FAIL" } else { "warn" };
                print(format_args!("{mark}  {capability:width$}  {message}"));
                print(format_args!("      {:width$}  Fix: {hint}", ""));
            }
        }
    }
    let broken = found.iter().any(|each| each.essential && each.finding.is_err());
    Ok(u8::from(broken).into())
}

pub fn line(capability: &str, essential: bool, finding: Result<String, Error>) -> Finding {
    Finding { capability: capability.to_owned(), essential, finding }
}

fn running_host() -> Vec<Finding> {
    let status = match control::connect().and_then(|client| client.status()) {
        Ok(status) => status,
        Err(error) => {
            // `mcp` starts a host when it needs one.
            let essential = error.code != Code::HostNotRunning;
            return vec![line("host", essential, Err(error))];
        }
    };
    let serving = format!("version {}, pid {}", status.version, status.pid);
    let served = if status.allow_all { "every agent" } else { "approved agents" };
    let input = match status.paused {
        true => Err(Error::from(Code::Paused).with_hint("Run `desktop-tools resume`.")),
        false => Ok(format!("from {served}")),
    };
    vec![line("host", true, status.error.map_or(Ok(serving), Err)), line("input", false, input)]
}
