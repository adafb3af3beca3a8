//! What the system has granted to the app.

use protocol::Error;

pub use system::{NOT_APPLICABLE, read};

const KINDS: [&str; 3] = ["accessibility", "screenRecording", "eventSynthesizing"];
pub const NO_POLICY: &str = "unavailable_on_this_os";

pub struct GrantedPermissions {
    pub accessibility: bool,
    pub screen_recording: bool,
    pub event_synthesizing: bool,
    pub clipboard_policy: &'static str,
    pub clipboard_read: bool,
}

/// Asks the system for a permission. Does not wait for the person, whose answer shows in the
/// status.
pub fn request_permission(kind: &str) -> Result<(), Error> {
    let kind = KINDS.into_iter().find(|it| it.eq_ignore_ascii_case(kind.trim_ascii()));
    let unknown = || Error::invalid(format!("The kinds are {}.", KINDS.join(", ")));
    kind.map(system::request).ok_or_else(unknown)
}

/// Linux has no such permissions: X11 withholds nothing from a program of the user.
#[cfg(target_os = "linux")]
mod system {
    use super::{GrantedPermissions, NO_POLICY};

    pub const NOT_APPLICABLE: &[&str] = &["permission"];

    pub fn read() -> GrantedPermissions {
        GrantedPermissions {
            accessibility: true,
            screen_recording: true,
            event_synthesizing: true,
            clipboard_policy: NO_POLICY,
            clipboard_read: true,
        }
    }

    pub fn request(_kind: &str) {}
}

#[cfg(target_os = "macos")]
mod system {
    use macos::permissions::{self, Permission, is_granted};

    use super::GrantedPermissions;

    pub const NOT_APPLICABLE: &[&str] = &[];

    pub fn read() -> GrantedPermissions {
        let policy = permissions::clipboard_policy();
        GrantedPermissions {
            accessibility: is_granted(Permission::Accessibility),
            screen_recording: is_granted(Permission::ScreenRecording),
            event_synthesizing: is_granted(Permission::EventSynthesizing),
            clipboard_policy: policy.key(),
            clipboard_read: policy.admits_reads(),
        }
    }

    pub fn request(kind: &str) {
        Permission::ALL.into_iter().find(|it| it.key() == kind).map(permissions::request);
    }
}
