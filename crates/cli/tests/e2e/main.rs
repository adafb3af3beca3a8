//! The real binary on real desktops, judged by the logs of real apps. See `docs/internals/testing.md`.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "a shared file also serves its tests for Linux")
)]

mod agents;
mod bad_input;
#[cfg(target_os = "linux")]
mod between_keys;
#[cfg(target_os = "linux")]
mod checking;
#[cfg(target_os = "linux")]
mod choosers;
mod client;
mod commands;
mod conditions;
#[cfg(target_os = "linux")]
mod context;
#[cfg(target_os = "linux")]
mod coordinates;
mod delivery;
#[cfg(target_os = "linux")]
mod diagnostics;
#[cfg(target_os = "linux")]
mod embedding;
#[cfg(target_os = "linux")]
mod endurance;
#[cfg(target_os = "linux")]
mod faults;
mod foreground;
#[cfg(target_os = "linux")]
mod further_toolkits;
mod harness;
#[cfg(target_os = "linux")]
mod input_methods;
#[cfg(target_os = "linux")]
mod launch;
mod looking;
#[cfg(target_os = "macos")]
#[warn(dead_code, unused_imports)]
mod macos;
mod mcp;
#[cfg(target_os = "linux")]
mod names;
mod outline;
#[cfg(target_os = "linux")]
mod overlay;
#[cfg(target_os = "linux")]
mod person_first;
mod pictures;
mod pointer;
mod raw;
mod refusals;
#[cfg(target_os = "linux")]
mod sandbox;
mod settling;
mod setup;
mod shell;
mod side_effects;
mod sights;
#[cfg(target_os = "linux")]
mod soak;
mod stage;
#[cfg(target_os = "linux")]
mod steps;
mod stuck;
mod system;
mod text;
mod tools;
mod trees;
mod trust;
#[cfg(target_os = "linux")]
mod wayland;

use testkit::Desk;

const BINARY: &str = env!("CARGO_BIN_EXE_desktop-tools");

fn desk() -> Desk {
    Desk::new(BINARY)
}
