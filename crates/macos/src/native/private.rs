//! Functions that Apple does not promise. Each is looked up when first needed, and may be absent.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use objc2_application_services::AXUIElement;
use objc2_core_foundation::{CFArray, CFUUID, CGPoint};
use objc2_core_graphics::CGEvent;

use crate::input::events::ActivationRecord;

const SKYLIGHT: &CStr = c"/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight";

/// A `ProcessSerialNumber`.
pub type Serial = [u32; 2];

/// A private function, with its symbol's name.
pub struct PrivateFunction<F> {
    pub name: &'static str,
    pub function: LazyLock<Option<F>>,
}

impl<F> PrivateFunction<F> {
    pub fn name_if_absent(&self) -> Option<&'static str> {
        self.function.is_none().then_some(self.name)
    }
}

impl<F: Copy> PrivateFunction<F> {
    pub fn get(&self) -> platform::Result<F> {
        let message = || format!("This version of macOS lacks {}.", self.name);
        self.function.ok_or_else(|| platform::Error::new(platform::Code::Unsupported, message()))
    }
}

macro_rules! private {
    ($($static:ident = $name:literal: fn($($argument:ty),*) $(-> $result:ty)?;)*) => {$(
        pub static $static: PrivateFunction<unsafe extern "C" fn($($argument),*) $(-> $result)?> = PrivateFunction {
            name: $name,
            function: LazyLock::new(|| {
                type Function = unsafe extern "C" fn($($argument),*) $(-> $result)?;
                let address = address(concat!($name, "\0"))?;
                // SAFETY: the symbol is a C function with this signature, in a library that stays loaded.
                Some(unsafe { std::mem::transmute::<*mut c_void, Function>(address) })
            }),
        };
    )*};
}

private! {
    WINDOW_OF_ELEMENT = "_AXUIElementGetWindow": fn(&AXUIElement, *mut u32) -> i32;
    SET_WINDOW_LOCATION = "CGEventSetWindowLocation": fn(&CGEvent, CGPoint);
    POST_TO_PID = "SLEventPostToPid": fn(libc::pid_t, &CGEvent);
    POST_RECORD = "SLPSPostEventRecordTo": fn(*const Serial, *mut ActivationRecord) -> i32;
    SERIAL_OF_PID = "GetProcessForPID": fn(libc::pid_t, *mut Serial) -> i32;
    CONNECTION = "_CGSDefaultConnection": fn() -> i32;
    MANAGED_SPACES = "CGSCopyManagedDisplaySpaces": fn(i32) -> *mut CFArray;
    SPACES_OF_WINDOWS = "CGSCopySpacesForWindows": fn(i32, i32, &CFArray) -> *mut CFArray;
    DISCLAIM = "responsibility_spawnattrs_setdisclaim": fn(*mut libc::posix_spawnattr_t, i32) -> i32;
    UUID_OF_DISPLAY = "CGDisplayCreateUUIDFromDisplayID": fn(u32) -> *mut CFUUID;
}

fn address(name: &str) -> Option<*mut c_void> {
    let name = CStr::from_bytes_with_nul(name.as_bytes()).ok()?;
    // SAFETY: both strings end with a zero. If SkyLight is missing, only its symbols are.
    let address = unsafe {
        libc::dlopen(SKYLIGHT.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL);
        libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr())
    };
    (!address.is_null()).then_some(address)
}
