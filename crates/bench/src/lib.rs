//! The benchmark that `scripts/bench` runs. It prints the tables of docs/internals/performance.md.
//!
//! Every answer is checked, and a wrong one of ours ends its part with a panic.

#![cfg(target_os = "linux")]

mod floor;
mod input;
mod inspect;
mod jobs;
mod relay;
mod rig;
mod samples;
mod scale;
mod scenes;
mod search;
mod server;
mod sizes;
mod steps;
mod upkeep;
mod usage;

use std::process::ExitCode;
use std::time::Instant;

use rig::Programs;

type Part = (&'static str, fn(&Programs));

const PARTS: [Part; 15] = [
    ("inspect", inspect::run),
    ("jobs", jobs::run),
    ("steps", steps::run),
    ("trace", steps::traced),
    ("search", search::run),
    ("sizes", sizes::run),
    ("large", search::large),
    ("floor", inspect::floors),
    ("input", input::run),
    ("start", upkeep::start),
    ("wait", input::wait),
    ("scale", scale::run),
    ("memory", upkeep::memory),
    ("bystander", upkeep::bystander),
    ("relay", relay::run),
];
const USUAL_ROUNDS: usize = 20;

pub fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Some((programs, parts)) = parse(&arguments) else {
        let names = PARTS.map(|(name, _)| name).join("|");
        eprintln!("Usage: scripts/bench [--rounds N] [{names}]...");
        return ExitCode::from(2);
    };
    let mut status = ExitCode::SUCCESS;
    for (name, part) in parts {
        let started = Instant::now();
        if std::panic::catch_unwind(|| part(&programs)).is_err() {
            status = ExitCode::FAILURE;
        }
        eprintln!("({name} took {} s)", started.elapsed().as_secs());
    }
    status
}

fn parse(arguments: &[String]) -> Option<(Programs, Vec<Part>)> {
    let [ours, peer, rest @ ..] = arguments else { return None };
    let (rounds, names) = match rest {
        [flag, count, names @ ..] if flag == "--rounds" => {
            (count.parse().ok().filter(|count| *count > 0)?, names)
        }
        names => (USUAL_ROUNDS, names),
    };
    let named = |name: &String| PARTS.into_iter().find(|part| part.0 == name);
    let parts = match names {
        [] => PARTS.to_vec(),
        names => names.iter().map(named).collect::<Option<_>>()?,
    };
    Some((Programs { ours: ours.into(), peer: peer.into(), rounds }, parts))
}
