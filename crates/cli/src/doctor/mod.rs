//! `doctor`: what works here, and the fix for what does not.

mod environment;
mod report;

use std::path::Path;
use std::process::ExitCode;

use host::{SharedFlags, printable};
use protocol::wire::{self, AdminRequest, Finding, Status};
use protocol::{Code, Error};

use crate::{control, print, system};

/// Prints the checks, alone or as part of a bug report. Fails if an essential one does.
pub fn run(as_report: bool) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let read = |found| serde_json::from_value(found).map_err(|_| Code::ProtocolMismatch.into());
    let diagnosed = system::run_admin_request(AdminRequest::Diagnose).and_then(read);
    let mut found = diagnosed.unwrap_or_else(|error| vec![line("diagnosis", true, Err(error))]);
    #[cfg(target_os = "linux")]
    found.iter_mut().for_each(crate::setup::desktops::explain_missing_setup);
    let status = control::connect().and_then(|client| client.status());
    found.extend(host_findings(&status, &state));
    found.push(system::system_finding());
    let checks = table(&found);
    let lines = if as_report { report::build(&state, &status, checks) } else { checks };
    lines.iter().for_each(|line| print(printable(line)));
    let broken = found.iter().any(|each| each.essential && each.finding.is_err());
    Ok(u8::from(broken).into())
}

/// The finding for one capability.
pub fn line(capability: &str, essential: bool, finding: Result<String, Error>) -> Finding {
    Finding { capability: capability.to_owned(), essential, finding }
}

/// A line for each finding, and below a fault another with its fix.
fn table(found: &[Finding]) -> Vec<String> {
    let width = found.iter().map(|each| each.capability.len()).max().unwrap_or_default();
    let rows = |Finding { capability, essential, finding }: &Finding| match finding {
        Ok(detail) => vec![format!("ok    {capability:width$}  {detail}")],
        Err(Error { message, hint, .. }) => {
            let mark = if *essential { "FAIL" } else { "warn" };
            vec![
                format!("{mark}  {capability:width$}  {message}"),
                format!("      {:width$}  Fix: {hint}", ""),
            ]
        }
    };
    found.iter().flat_map(rows).collect()
}

/// Whether a host serves, and whether it would send input.
fn host_findings(status: &Result<Status, Error>, state: &Path) -> Vec<Finding> {
    let paused = Error::from(Code::Paused).with_hint("Run `desktop-tools resume`.");
    let status = match status {
        Ok(status) => status,
        Err(error) => {
            // `mcp` starts a host when it needs one.
            let essential = error.code != Code::HostNotRunning;
            let mut found = vec![line("host", essential, Err(error.clone()))];
            // A pause outlasts the hosts.
            let desktops = SharedFlags::of_reachable_desktops(state).unwrap_or_default();
            if desktops.iter().any(|flags| flags.is_paused() == Ok(true)) {
                found.push(line("input", true, Err(paused)));
            }
            found.extend(apparmor_of(std::process::id()));
            return found;
        }
    };
    let serving = format!("version {}, pid {}", status.version, status.pid);
    let served = if status.allow_all { "every agent" } else { "approved agents" };
    let input = if status.paused { Err(paused) } else { Ok(format!("from {served}")) };
    let mut found = vec![
        line("host", true, status.error.clone().map_or(Ok(serving), Err)),
        line("input", true, input),
    ];
    found.extend(apparmor_of(status.pid));
    found
}

/// The finding on a process's AppArmor label. None on a system without AppArmor.
fn apparmor_of(pid: u32) -> Option<Finding> {
    let label = std::fs::read_to_string(format!("/proc/{pid}/attr/apparmor/current")).ok()?;
    Some(line("AppArmor", false, judge_label(label.trim())))
}

/// Accepts only the label `unconfined`. Snaps take accessibility calls from no other, even from one
/// that forbids nothing.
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
