//! The benchmark that `scripts/bench` runs. It prints the tables of docs/internals/performance.md.
//!
//! Every answer is checked, and a wrong one of ours ends the run with a panic.

#![cfg(target_os = "linux")]

mod floor;
mod input;
mod inspect;
mod jobs;
mod rig;
mod samples;
mod scale;
mod scenes;
mod server;
mod upkeep;
mod usage;

use std::process::ExitCode;

use rig::Programs;

type Part = (&'static str, fn(&Programs));

const PARTS: [Part; 8] = [
    ("inspect", inspect::run),
    ("input", input::run),
    ("start", upkeep::start),
    ("wait", input::wait),
    ("jobs", jobs::run),
    ("scale", scale::run),
    ("memory", upkeep::memory),
    ("bystander", upkeep::bystander),
];

pub fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let names = PARTS.map(|(name, _)| name);
    let (programs, chosen) = match &arguments[..] {
        [ours, peer, chosen @ ..] if chosen.iter().all(|name| names.contains(&name.as_str())) => {
            (Programs { ours: ours.into(), peer: peer.into() }, chosen)
        }
        _ => {
            eprintln!("Usage: scripts/bench [{}]...", names.join("|"));
            return ExitCode::from(2);
        }
    };
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            part(&programs);
        }
    }
    ExitCode::SUCCESS
}
