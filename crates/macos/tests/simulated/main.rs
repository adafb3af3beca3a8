//! The engine and the back end's decisions, on a simulated Mac.
//!
//! The simulation behaves as macOS is documented or reported to. It shows that the back end does the
//! right thing with such answers, and nothing about whether a Mac gives them.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod browsers;
mod clipboard;
mod controls;
mod desk;
mod foreground;
mod keys;
mod launching;
mod menus;
mod objects;
mod panels;
mod person;
mod pictures;
mod reading;
mod shell;
mod steps;
mod system;
mod web;
mod windows;
mod world;
