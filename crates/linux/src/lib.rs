//! Desktop primitives on X11 and AT-SPI.

#![cfg(target_os = "linux")]

mod apps;
mod atspi;
mod desktop;
mod ocr;
mod services;
mod toolkit;
mod x11;

use std::path::Path;
use std::sync::Arc;

pub use x11::{holder_main, watchdog_main};

/// The identity of the desktop that [`connect`] would reach.
pub fn desktop_identity() -> platform::Result<String> {
    Ok(x11::desktop_identity()?)
}

/// The desktop that `DISPLAY` names. `helper` is a `desktop-tools` program, which is run for the
/// watchdog and the clipboard's holder.
pub fn connect(helper: &Path) -> platform::Result<Arc<dyn platform::Desktop>> {
    Ok(Arc::new(desktop::X11Desktop::connect(helper)?))
}
