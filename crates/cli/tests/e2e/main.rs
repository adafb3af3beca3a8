//! The real binary on private desktops, judged by the logs of real apps. See `docs/testing.md`.

mod harness;

use testkit::Desk;

fn desk() -> Desk {
    Desk::new(env!("CARGO_BIN_EXE_desktop-tools"))
}
