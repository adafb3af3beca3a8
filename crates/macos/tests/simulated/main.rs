//! The engine and the back end's decisions, on a simulated Mac.
//!
//! The simulation behaves as macOS is documented or reported to. It shows that the back end does the
//! right thing with such answers, and nothing about whether a Mac gives them.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod clipboard;
mod controls;
mod desk;
mod foreground;
mod keys;
mod menus;
mod objects;
mod person;
mod reading;
mod shell;
mod steps;
mod system;
mod windows;
mod world;
