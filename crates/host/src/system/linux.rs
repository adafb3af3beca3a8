//! What the host needs from the operating system, on Linux.

use std::path::PathBuf;
use std::sync::Arc;

pub use linux::{
    app_entries, connect, desktop_identity, holder_main, on_path, package_of, remote, session,
    setup as compositor_setup, start_relay, watchdog_main,
};
use platform::Notifier;
use protocol::wire::Permissions;
use protocol::{Code, Error};

/// A path that runs this program, and still does when an upgrade replaces the file.
pub fn own_program() -> PathBuf {
    "/proc/self/exe".into()
}

/// Linux has no such permissions: X11 withholds nothing from a program of the user.
pub fn permissions() -> Option<Permissions> {
    None
}

pub fn notify_once_permitted<T>(_notifier: &Notifier, _owner: &Arc<T>) {}

pub fn request_permission(_key: &str) -> Result<bool, Error> {
    Err(Error::new(Code::Unsupported, "Only macOS has permissions to request."))
}
