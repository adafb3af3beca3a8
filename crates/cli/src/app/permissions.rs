//! `request-permission`, and the menu's items that do the same.

use std::process::ExitCode;

use clap::ValueEnum;
use macos::permissions::{self, Permission};
use protocol::Error;
use protocol::wire::AdminRequest;

use crate::{note, system};

#[derive(Clone, Copy, ValueEnum)]
pub enum PermissionName {
    Accessibility,
    ScreenRecording,
    EventSynthesis,
}

impl From<PermissionName> for Permission {
    fn from(name: PermissionName) -> Self {
        match name {
            PermissionName::Accessibility => Self::Accessibility,
            PermissionName::ScreenRecording => Self::ScreenRecording,
            PermissionName::EventSynthesis => Self::EventSynthesizing,
        }
    }
}

/// Has the host ask for the named permission, or for each. Succeeds if it has all that were asked
/// for.
pub fn run(name: Option<PermissionName>) -> Result<ExitCode, Error> {
    let mut lacks_any = false;
    for permission in name.map_or(Permission::ALL.into(), |name| vec![name.into()]) {
        let request = AdminRequest::RequestPermission { permission: permission.key().to_owned() };
        if system::run_admin_request(request)? == true {
            note(format_args!("{} is granted.", permission.title()));
            continue;
        }
        lacks_any = true;
        note(format_args!("{} is not granted yet.", permission.title()));
        if name.is_some() {
            show_settings(permission);
        }
    }
    if lacks_any {
        note("Answer macOS, or turn it on in System Settings > Privacy & Security.");
        note("Then run `desktop-tools stop`, since a running host may not notice the change.");
    }
    Ok(u8::from(lacks_any).into())
}

/// Asks for a permission for this process, and opens System Settings if it is not granted.
pub fn request(permission: Permission) {
    if !permissions::request(permission) {
        show_settings(permission);
    }
}

/// Opens the permission's list in System Settings. macOS asks only once, and after that a request
/// shows nothing.
fn show_settings(permission: Permission) {
    let list = match permission {
        Permission::ScreenRecording => "ScreenCapture",
        Permission::Accessibility | Permission::EventSynthesizing => "Accessibility",
    };
    let pane = format!("x-apple.systempreferences:com.apple.preference.security?Privacy_{list}");
    if let Err(cause) = std::process::Command::new("/usr/bin/open").arg(pane).output() {
        note(format_args!("System Settings cannot be opened: {cause}."));
    }
}
