//! The calls into macOS. This is the only part of the back end that cannot run on another system.

#![allow(unsafe_code)]

mod ax;
mod capture;
mod capture_command;
mod convert;
mod entries;
mod events;
mod keyboard;
mod keychain;
mod main_thread;
mod observe;
mod overlay;
mod pasteboard;
pub mod permissions;
mod private;
mod spawn;
mod vision;
mod window_server;
mod workspace;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use platform::timing::MACOS_WINDOW_LIST_LIMIT;
use platform::{Desktop, Result};

pub use self::entries::app_entries;
pub use self::keyboard::mark_of;
use crate::Mac;
use crate::input::watchdog;

struct Native {
    helper: PathBuf,
}

/// The identity of the desktop that [`connect`] would reach.
pub fn desktop_identity() -> Result<String> {
    crate::desktop::identity(&Native { helper: PathBuf::new() })
}

/// This login's desktop. `helper` is a `desktop-tools` program, which is run for the watchdog.
///
/// The main thread must keep its run loop going, or be the one that uses the desktop.
pub fn connect(helper: &Path) -> Result<Arc<dyn Desktop>> {
    let mut mac =
        Mac::new(Arc::new(Native { helper: helper.to_owned() }), MACOS_WINDOW_LIST_LIMIT)?;
    mac.overlay = Some(platform::Overlay::new(Box::new(overlay::PanelCanvas)));
    Ok(Arc::new(mac))
}

/// The body of the `watchdog` subcommand.
pub fn watchdog_main() -> ExitCode {
    let pending = platform::pending_at_end(io::stdin().lock());
    // Without a run loop, NSWorkspace names the app that was in front when it was first asked.
    let all_left = watchdog::carry_out(&Native { helper: PathBuf::new() }, &pending);
    if all_left { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
