//! Desktop primitives on X11 and AT-SPI.

#![cfg(target_os = "linux")]

mod apps;
mod atspi;
mod desktop;
mod ocr;
mod toolkit;
mod x11;

use std::sync::Arc;

pub use x11::watchdog_main;

/// The desktop that `DISPLAY` names.
pub fn connect() -> platform::Result<Arc<dyn platform::Desktop>> {
    Ok(Arc::new(desktop::X11Desktop::connect()?))
}
