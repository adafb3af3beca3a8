//! Whether macOS opens the app at login.

#![allow(unsafe_code, reason = "ServiceManagement's bindings are all unsafe")]

use objc2_service_management::{SMAppService, SMAppServiceStatus};
use protocol::{Code, Error};

pub fn is_on() -> bool {
    status() == SMAppServiceStatus::Enabled
}

fn status() -> SMAppServiceStatus {
    // SAFETY: neither call takes an argument, and both work on any thread.
    unsafe { SMAppService::mainAppService().status() }
}

pub fn set(on: bool) -> Result<(), Error> {
    // SAFETY: as above. The bindings own the error that they return.
    let changed = unsafe {
        let service = SMAppService::mainAppService();
        if on { service.registerAndReturnError() } else { service.unregisterAndReturnError() }
    };
    // What the person has turned off in System Settings, only they can turn on there.
    if on && status() == SMAppServiceStatus::RequiresApproval {
        // SAFETY: it takes no argument.
        unsafe { SMAppService::openSystemSettingsLoginItems() };
        return Ok(());
    }
    changed.map_err(|cause| {
        let cause = cause.localizedDescription();
        Error::new(Code::DesktopRequestFailed, format!("Start at login was not changed: {cause}"))
            .with_hint("Change it in System Settings > General > Login Items & Extensions.")
    })
}
