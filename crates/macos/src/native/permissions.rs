//! Asking macOS what the person has granted, and having it ask them.

use std::sync::atomic::{AtomicBool, Ordering};

use objc2::runtime::NSObjectProtocol;
use objc2::sel;
use objc2_app_kit::{NSPasteboard, NSPasteboardAccessBehavior};
use objc2_application_services::{
    AXIsProcessTrusted, AXIsProcessTrustedWithOptions, kAXTrustedCheckOptionPrompt,
};
use objc2_core_foundation::{CFBoolean, CFDictionary};
use objc2_core_graphics::{
    CGPreflightPostEventAccess, CGPreflightScreenCaptureAccess, CGRequestPostEventAccess,
    CGRequestScreenCaptureAccess,
};
use platform::timing::MACOS_MAIN_THREAD_LIMIT;

use super::main_thread::on_main;
use crate::permissions::{ClipboardPolicy, Permission};

static MAY_POST: AtomicBool = AtomicBool::new(false);

pub fn is_granted(permission: Permission) -> bool {
    match permission {
        // SAFETY: it takes no argument.
        Permission::Accessibility => unsafe { AXIsProcessTrusted() },
        Permission::ScreenRecording => CGPreflightScreenCaptureAccess(),
        // The preflight keeps its first answer. Accessibility includes posting, and is asked anew.
        Permission::EventSynthesizing => {
            MAY_POST.load(Ordering::Relaxed)
                || CGPreflightPostEventAccess()
                || is_granted(Permission::Accessibility)
        }
    }
}

/// Has macOS ask the person, and says whether it is granted now. Any thread may call it.
pub fn request(permission: Permission) -> bool {
    match permission {
        // SAFETY: the key is the framework's own constant, and takes a Boolean.
        Permission::Accessibility => unsafe {
            let options =
                CFDictionary::from_slices(&[kAXTrustedCheckOptionPrompt], &[CFBoolean::new(true)]);
            AXIsProcessTrustedWithOptions(Some(options.as_opaque()))
        },
        Permission::ScreenRecording => CGRequestScreenCaptureAccess(),
        Permission::EventSynthesizing => {
            MAY_POST.fetch_or(CGRequestPostEventAccess(), Ordering::Relaxed);
            is_granted(permission)
        }
    }
}

pub fn clipboard_policy() -> ClipboardPolicy {
    let policy = on_main(MACOS_MAIN_THREAD_LIMIT, |_| {
        let pasteboard = NSPasteboard::generalPasteboard();
        if !pasteboard.respondsToSelector(sel!(accessBehavior)) {
            return ClipboardPolicy::Unavailable;
        }
        match pasteboard.accessBehavior() {
            NSPasteboardAccessBehavior::Default => ClipboardPolicy::Default,
            NSPasteboardAccessBehavior::Ask => ClipboardPolicy::Ask,
            NSPasteboardAccessBehavior::AlwaysAllow => ClipboardPolicy::AlwaysAllow,
            NSPasteboardAccessBehavior::AlwaysDeny => ClipboardPolicy::AlwaysDeny,
            _ => ClipboardPolicy::Unknown,
        }
    });
    policy.unwrap_or(ClipboardPolicy::Unknown)
}
