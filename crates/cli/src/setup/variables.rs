//! The variables that lead to the person's desktop, which some clients keep from a server.

use host::diagnostics::LEVEL_VARIABLE;
#[cfg(target_os = "linux")]
use protocol::wire::DESKTOP_VARIABLE;
use protocol::wire::STATE_VARIABLE;

/// The variables that a host and the apps that it launches need. With those of our own, an agent
/// on a private desktop stays there.
#[cfg(target_os = "linux")]
pub const DESKTOP: [&str; 14] = [
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "DBUS_SESSION_BUS_ADDRESS",
    "XDG_RUNTIME_DIR",
    "XDG_CURRENT_DESKTOP",
    "XDG_SESSION_TYPE",
    "XDG_CONFIG_HOME",
    "XDG_CONFIG_DIRS",
    "XDG_DATA_HOME",
    "XDG_DATA_DIRS",
    STATE_VARIABLE,
    DESKTOP_VARIABLE,
    LEVEL_VARIABLE,
];
/// The variables that a host needs from its client. LaunchServices gives the app all the rest.
#[cfg(target_os = "macos")]
pub const DESKTOP: [&str; 2] = [STATE_VARIABLE, LEVEL_VARIABLE];

/// Removes the desktop's variables that stand for nothing. A client that is told to pass on a
/// variable which it lacks passes an empty one, or the reference itself. Such an `XAUTHORITY` would
/// hide `~/.Xauthority`.
///
/// # Safety
///
/// No other thread may be running.
#[allow(unsafe_code)]
pub unsafe fn forget_unset() {
    let stands_for_nothing = |value: String| value.is_empty() || value.starts_with("${");
    for name in DESKTOP {
        if std::env::var(name).is_ok_and(stands_for_nothing) {
            // SAFETY: the caller has the only thread.
            unsafe { std::env::remove_var(name) };
        }
    }
}
