//! The relay is a program of its own, since KWin and GNOME trust whatever runs `desktop-tools`.

use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    relay::main()
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("The relay is only for Wayland.");
    ExitCode::FAILURE
}
