//! What the host needs from the operating system, on macOS.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use macos::permissions::{self, Permission};
pub use macos::{app_entries, connect, desktop_identity, watchdog_main};
use platform::Notifier;
use protocol::Error;
use protocol::wire::Permissions;

/// How often to look whether Accessibility has been granted, since macOS tells nobody of a grant.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub fn own_program() -> PathBuf {
    let started_as = std::env::current_exe().unwrap_or("desktop-tools".into());
    started_as.canonicalize().unwrap_or(started_as)
}

/// None, as an app on macOS is always a bundle.
pub fn package_of(_pid: u32) -> Option<PathBuf> {
    None
}

/// None, as no app on macOS is found through `PATH`.
pub fn on_path(_name: &str) -> Option<PathBuf> {
    None
}

/// Fails, as macOS needs no clipboard holder. The pasteboard keeps what was copied, so no process
/// has to.
pub fn holder_main() -> ExitCode {
    ExitCode::FAILURE
}

pub fn permissions() -> Option<Permissions> {
    Some(Permissions {
        accessibility: permissions::is_granted(Permission::Accessibility),
        screen_recording: permissions::is_granted(Permission::ScreenRecording),
        event_synthesizing: permissions::is_granted(Permission::EventSynthesizing),
        clipboard_read: permissions::clipboard_policy().key().to_owned(),
    })
}

/// Notifies when Accessibility is granted, or `owner` is gone. The stop key cannot be heard before
/// Accessibility is granted, and must be from then on.
pub fn notify_once_permitted<T: Send + Sync + 'static>(notifier: &Notifier, owner: &Arc<T>) {
    let (notifier, owner) = (notifier.clone(), Arc::downgrade(owner));
    let _ = std::thread::Builder::new().name("permission".into()).spawn(move || {
        while owner.strong_count() > 0 && !permissions::is_granted(Permission::Accessibility) {
            std::thread::sleep(POLL_INTERVAL);
        }
        notifier.notify();
    });
}

/// Has macOS ask the person for a permission, and says whether it is granted now.
pub fn request_permission(key: &str) -> Result<bool, Error> {
    let named = Permission::ALL.into_iter().find(|permission| permission.key() == key);
    let unknown = || Error::invalid(format!("There is no permission {key:.60?}."));
    named.map(permissions::request).ok_or_else(unknown)
}
