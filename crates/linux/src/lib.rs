//! Desktop primitives on X11, Wayland and AT-SPI.

#![cfg(target_os = "linux")]

mod action;
mod apps;
mod atspi;
mod clip;
mod desktop;
mod display_server;
mod helper;
mod input_method;
mod keysyms;
mod modality;
mod ocr;
mod services;
pub mod session;
mod toolkit;
mod trace;
mod wayland;
mod x11;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

pub use apps::identifying::{app_entries, package_of};
pub use apps::on_path;
pub use wayland::setup;
pub use x11::remote;

use self::atspi::Atspi;
use self::desktop::LinuxDesktop;
use self::helper::Helper;
use self::wayland::{Socket, Wayland};
use self::x11::{OnX11, X11};

/// The identity of the desktop that [`connect`] would reach.
pub fn desktop_identity() -> platform::Result<String> {
    match Socket::of_desktop()? {
        Some(socket) => socket.identity(),
        None => Ok(x11::desktop_identity()?),
    }
}

/// The running desktop. `helper` is a `desktop-tools` program, which is run for the watchdog and
/// the clipboard's holder.
pub fn connect(helper: &Path) -> platform::Result<Arc<dyn platform::Desktop>> {
    let socket = Socket::of_desktop()?;
    let wayland_socket = socket.as_ref().map(|socket| socket.path.clone());
    let helper = Helper { program: helper.to_owned(), wayland_socket };
    Ok(Arc::new(match socket {
        Some(socket) => {
            let wayland = Wayland::connect(socket, helper)?;
            let atspi = Arc::clone(&wayland.atspi);
            LinuxDesktop::new(Box::new(wayland), atspi)
        }
        None => {
            let x11 = X11::connect(helper)?;
            let atspi = Atspi::new(Arc::new(OnX11(Arc::clone(&x11))));
            LinuxDesktop::new(Box::new(OnX11(x11)), Arc::new(atspi))
        }
    }))
}

/// Starts a relay beside the running `desktop-tools`, and gives the `WAYLAND_DISPLAY` that leads to
/// it. None where this process has no Wayland desktop.
pub fn start_relay() -> std::io::Result<Option<std::ffi::OsString>> {
    let Ok(Some(socket)) = Socket::of_desktop() else { return Ok(None) };
    relay::start(&std::env::current_exe()?, &socket.path).map(Some)
}

/// The body of the `clipboard-holder` subcommand.
pub fn holder_main() -> ExitCode {
    helper::wayland_socket().map_or_else(x11::holder_main, |path| wayland::holder_main(&path))
}

/// The body of the `watchdog` subcommand.
pub fn watchdog_main() -> ExitCode {
    helper::wayland_socket().map_or_else(x11::watchdog_main, |path| wayland::watchdog_main(&path))
}
