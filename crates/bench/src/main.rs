//! The benchmark's program.

use std::process::ExitCode;

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    desktop_tools_bench::run()
}

#[cfg(not(target_os = "linux"))]
fn main() -> ExitCode {
    eprintln!("The benchmark needs the private desktops of Linux.");
    ExitCode::FAILURE
}
