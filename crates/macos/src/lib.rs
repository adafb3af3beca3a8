//! Desktop primitives on macOS.

pub mod permissions;
pub mod process;

/// A key that is true in the Info.plist of an app whose windows and status item no agent may use.
pub const OWN_APP_KEY: &str = "DesktopToolsHost";

#[cfg(target_os = "macos")]
pub fn desktop_identity() -> platform::Result<String> {
    Err(platform::Code::NoDisplay.into())
}

#[cfg(target_os = "macos")]
pub fn connect(
    _helper: &std::path::Path,
) -> platform::Result<std::sync::Arc<dyn platform::Desktop>> {
    Err(platform::Code::NoDisplay.into())
}

#[cfg(target_os = "macos")]
pub fn watchdog_main() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
