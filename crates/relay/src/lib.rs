//! The relay, which stands between Wayland apps and their compositor, so that an agent's input
//! reaches a covered window. docs/internals/relay.md explains it.
//!
//! An app lives only as long as its relay. So this crate depends on no other of ours, and no input
//! may make it panic.

#![cfg(target_os = "linux")]
#![cfg_attr(not(test), deny(clippy::indexing_slicing, clippy::expect_used, clippy::panic))]

mod admission;
mod app;
mod channel;
mod connection;
pub mod control;
mod interfaces;
mod keymap;
mod lifetime;
mod objects;
pub mod packet;
pub mod paths;
mod program;
mod relay;
mod server;
#[cfg(test)]
mod tests;
mod wire;

pub use self::program::{main, start};
