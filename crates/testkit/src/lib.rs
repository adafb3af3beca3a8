//! Private desktops, fixture apps and clients for the end-to-end tests. See `docs/testing.md`.
//!
//! Everything here panics on failure, which fails the test that called it.

mod agent;
mod app;
mod desk;
mod golden;
mod lines;
mod person;
mod picture;
mod process;
mod reply;
mod session;
mod terminal;
mod x11;

use std::time::{Duration, Instant};

pub use agent::{Agent, CallId};
pub use app::{App, Events, Toolkit};
pub use desk::Desk;
pub use golden::{assert_golden, golden_file};
pub use lines::Lines;
pub use person::Person;
pub use picture::{Area, Colour, Picture};
pub use process::{Process, is_running};
pub use reply::{Reply, merged};
pub use session::{Bounds, Button, Key, Session, Surroundings, WindowId};
pub use terminal::Terminal;

/// How long anything may take before a test fails. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Waits until `probe` gives a value, for state that announces no change.
#[track_caller]
pub fn until_some<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Waits until `holds` is true.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    until_some(what, || holds().then_some(()));
}
