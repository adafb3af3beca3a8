//! `doctor`: what works here, and the fix for what does not.

use std::process::ExitCode;

use protocol::wire::{self, AdminRequest, Finding};
use protocol::{Code, Error};

use crate::{control, print, system};

pub fn run() -> Result<ExitCode, Error> {
    wire::state_folder()?;
    let read = |found| serde_json::from_value(found).map_err(|_| Code::ProtocolMismatch.into());
    let diagnosed = system::run_admin_request(AdminRequest::Diagnose).and_then(read);
    let mut found = diagnosed.unwrap_or_else(|error| vec![line("diagnosis", true, Err(error))]);
    found.extend(running_host());
    found.push(system::system_finding());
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
            let mut found = vec![line("host", essential, Err(error))];
            found.extend(apparmor_of(std::process::id()));
            return found;
        }
    };
    let serving = format!("version {}, pid {}", status.version, status.pid);
    let served = if status.allow_all { "every agent" } else { "approved agents" };
    let input = match status.paused {
        true => Err(Error::from(Code::Paused).with_hint("Run `desktop-tools resume`.")),
        false => Ok(format!("from {served}")),
    };
    let mut found = vec![
        line("host", true, status.error.map_or(Ok(serving), Err)),
        line("input", false, input),
    ];
    found.extend(apparmor_of(status.pid));
    found
}

/// None on a system without AppArmor.
fn apparmor_of(pid: u32) -> Option<Finding> {
    let label = std::fs::read_to_string(format!("/proc/{pid}/attr/apparmor/current")).ok()?;
    Some(line("AppArmor", false, judge_label(label.trim())))
}

/// Snaps take accessibility calls only from this one label, even if another forbids nothing.
fn judge_label(label: &str) -> Result<String, Error> {
    if label == "unconfined" {
        return Ok(label.to_owned());
    }
    let message = format!("Under the label {label:?}, a host sees no controls in snaps.");
    Err(Error::new(Code::PermissionDenied, message).with_hint(
        "Run `desktop-tools stop`, then `desktop-tools host` in a terminal outside any editor.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_label_but_unconfined_is_named_as_a_fault() {
        assert_eq!(judge_label("unconfined"), Ok("unconfined".to_owned()));
        let fault = judge_label("vscode (unconfined)").unwrap_err();
        assert!(fault.message.contains("vscode"), "{fault}");
    }
}
