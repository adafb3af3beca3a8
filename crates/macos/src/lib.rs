//! Desktop primitives on macOS.
//!
//! Only `native` and `process` call macOS itself. All the rest is plain Rust over the traits of
//! [`system`], and is tested on any machine against a simulated Mac.

mod apps;
pub mod ax;
mod desktop;
pub mod geometry;
pub mod input;
#[cfg(target_os = "macos")]
mod native;
pub mod permissions;
pub mod process;
mod spaces;
pub mod system;
pub mod value;
mod windows;

use std::time::Duration;

pub use desktop::Mac;
#[cfg(target_os = "macos")]
pub use native::{app_entries, connect, desktop_identity, mark_of, watchdog_main};
use platform::{Result, StopToken};

/// A key that is true in the Info.plist of an app whose windows and status item no agent may use.
pub const OWN_APP_KEY: &str = "DesktopToolsHost";

/// The window level of every host's overlay, just above that of screen savers. Lists and pictures
/// leave out what is there.
const OVERLAY_LAYER: i32 = 1013;

/// Records the route of some input in the diagnostics of the current call. The name is static, so
/// that nothing which was typed or read can reach the log.
fn log_route(route: &'static str) {
    tracing::info!(route, "route");
}

/// Polls until `holds` is true or `limit` has passed, and says which. Fails if `holds` does, or the
/// call ends.
fn poll_until(
    stop: &StopToken,
    limit: Duration,
    mut holds: impl FnMut() -> Result<bool>,
) -> Result<bool> {
    const GAP: Duration = Duration::from_millis(15);
    let timeout = stop.within(limit);
    while !holds()? {
        if timeout.pause(GAP).is_err() {
            return stop.check().map(|()| false);
        }
    }
    Ok(true)
}
