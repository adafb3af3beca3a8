//! Desktops, fixture apps and clients for the end-to-end tests. See `docs/internals/testing.md`.
//!
//! Everything here panics on failure, which fails the test that called it.

mod agent;
mod app;
mod desk;
mod golden;
mod lines;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
pub mod macos;
mod person;
mod picture;
mod process;
mod reply;
mod session;
mod terminal;
mod typist;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod x11;

use std::cell::Cell;
use std::time::{Duration, Instant};

pub use agent::{Agent, CallId};
pub use app::{App, Events, Toolkit};
pub use desk::Desk;
pub use golden::{assert_golden, golden_file};
pub use lines::Lines;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(target_os = "macos")]
use macos as system;
pub use person::Person;
pub use picture::{Area, Colour, Picture};
pub use process::{Process, is_running};
pub use reply::{Reply, merged};
pub use session::{Bounds, Button, Key, PrivateSession, Session, Surroundings, WindowId};
pub use system::runs;
pub use terminal::Terminal;
pub use typist::{Rhythm, Typist};

/// How long anything may take before a test fails. Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The Wayland compositor under test, which `TEST_COMPOSITOR` names, such as sway.
pub fn compositor() -> Option<String> {
    COMPOSITOR.get().map(String::from).or_else(|| std::env::var("TEST_COMPOSITOR").ok())
}

/// Has the desktops that this thread starts from now on run that compositor, or the usual one.
pub fn use_compositor(name: Option<&'static str>) {
    COMPOSITOR.set(name);
}

thread_local! {
    static COMPOSITOR: Cell<Option<&'static str>> = const { Cell::new(None) };
    static IS_WITHOUT_RELAYS: Cell<bool> = const { Cell::new(false) };
}

/// Has this test's fixtures start as the person's own apps do on Wayland, without a relay.
pub fn use_no_relays() {
    IS_WITHOUT_RELAYS.set(true);
}

/// Whether this test's fixtures start behind a relay.
pub fn has_relays() -> bool {
    compositor().is_some() && !IS_WITHOUT_RELAYS.get()
}

/// Whether the Wayland compositor under test has that name.
pub fn is_on(name: &str) -> bool {
    compositor().as_deref() == Some(name)
}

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
