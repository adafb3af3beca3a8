//! `doctor`: what works here, and the fix for what does not.

use std::process::ExitCode;

use host::Diagnosis;
use protocol::{Code, Error, wire};

use crate::{control, headless, print};

pub fn run() -> Result<ExitCode, Error> {
    let mut found = host::diagnose(&wire::state_folder()?);
    found.extend(running_host());
    found.push(Diagnosis { capability: "headless", essential: false, finding: headless::check() });
    let width = found.iter().map(|each| each.capability.len()).max().unwrap_or_default();
    for Diagnosis { capability, essential, finding } in &found {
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

fn running_host() -> Vec<Diagnosis> {
    let status = match control::connect().and_then(|client| client.status()) {
        Ok(status) => status,
        Err(error) => {
            // `mcp` starts a host when it needs one.
            let essential = error.code != Code::HostNotRunning;
            return vec![Diagnosis { capability: "host", essential, finding: Err(error) }];
        }
    };
    let serving = format!("version {}, pid {}", status.version, status.pid);
    let served = if status.allow_all { "every agent" } else { "approved agents" };
    let input = match status.paused {
        true => Err(Error::from(Code::Paused).with_hint("Run `desktop-tools resume`.")),
        false => Ok(format!("from {served}")),
    };
    vec![
        Diagnosis {
            capability: "host",
            essential: true,
            finding: status.error.map_or(Ok(serving), Err),
        },
        Diagnosis { capability: "input", essential: false, finding: input },
    ]
}
