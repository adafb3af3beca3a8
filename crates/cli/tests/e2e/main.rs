//! The real binary on private desktops, judged by the logs of real apps. See `docs/testing.md`.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod agents;
mod bad_input;
mod client;
mod commands;
mod conditions;
mod coordinates;
mod delivery;
mod embedding;
mod endurance;
mod foreground;
mod harness;
mod launch;
mod looking;
mod mcp;
mod outline;
mod pointer;
mod raw;
mod refusals;
mod settling;
mod setup;
mod shell;
mod side_effects;
mod sights;
mod soak;
mod stage;
mod stuck;
mod text;
mod tools;
mod trees;
mod trust;

use testkit::Desk;

const BINARY: &str = env!("CARGO_BIN_EXE_desktop-tools");

fn desk() -> Desk {
    Desk::new(BINARY)
}
