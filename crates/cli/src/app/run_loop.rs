//! AppKit's run loop, which has the main thread for as long as a host runs beside it.

#![allow(unsafe_code, reason = "AppKit calls a class of ours")]

use std::panic::{AssertUnwindSafe, catch_unwind};

use objc2::rc::Retained;
use objc2::runtime::{AnyObject, ProtocolObject};
use objc2::{MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationActivationPolicy, NSApplicationDelegate,
    NSApplicationTerminateReply,
};
use objc2_foundation::{
    NSActivityOptions, NSDictionary, NSObject, NSObjectProtocol, NSProcessInfo, NSUserDefaults,
    ns_string,
};
use protocol::{Code, Error};
use signal_hook::consts::SIGTERM;

define_class!(
    // SAFETY: NSObject asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "DesktopToolsAppDelegate"]
    struct Delegate;

    // SAFETY: the protocol asks nothing that NSObject lacks.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: the method has the protocol's signature.
    unsafe impl NSApplicationDelegate for Delegate {
        /// A logout or another app asks us to quit. The host drains as on a signal, and then ends
        /// the process. Meanwhile AppKit keeps serving the main queue.
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _app: &NSApplication) -> NSApplicationTerminateReply {
            match signal_hook::low_level::raise(SIGTERM) {
                Ok(()) => NSApplicationTerminateReply::TerminateLater,
                Err(_) => NSApplicationTerminateReply::TerminateNow,
            }
        }
    }
);

/// Makes this process an app without a Dock icon or a menu bar.
pub fn application() -> Result<Retained<NSApplication>, Error> {
    // AppKit cannot start without a window server, as over SSH.
    macos::desktop_identity()?;
    let main = MainThreadMarker::new()
        .ok_or_else(|| Error::new(Code::HostFault, "AppKit was started off the main thread."))?;
    // It would else try to open the words of our command line as documents.
    let no: &AnyObject = ns_string!("NO");
    let defaults = NSDictionary::from_slices(&[ns_string!("NSTreatUnknownArgumentsAsOpen")], &[no]);
    // SAFETY: the dictionary holds only a string, which is a property list value.
    unsafe { NSUserDefaults::standardUserDefaults().registerDefaults(&defaults) };
    let app = NSApplication::sharedApplication(main);
    app.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
    Ok(app)
}

/// Runs `work` on a thread while AppKit has the main one. The process exits when `work` returns
/// whether it succeeded, so this returns only if it cannot start.
pub fn run_beside(work: impl FnOnce() -> bool + Send + 'static) -> Error {
    let app = match application() {
        Ok(app) => app,
        Err(error) => return error,
    };
    // SAFETY: this is NSObject's `init`, on an object whose variables are set.
    let delegate: Retained<Delegate> =
        unsafe { msg_send![super(Delegate::alloc(app.mtm()).set_ivars(())), init] };
    app.setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
    // App Nap would slow the timers of a process that shows no window. The Mac may still sleep.
    let _awake = NSProcessInfo::processInfo().beginActivityWithOptions_reason(
        NSActivityOptions::UserInitiatedAllowingIdleSystemSleep,
        ns_string!("Serving agents"),
    );
    let work = move || {
        let succeeded = catch_unwind(AssertUnwindSafe(work)).unwrap_or(false);
        std::process::exit(i32::from(!succeeded))
    };
    if let Err(cause) = std::thread::Builder::new().name("host".into()).spawn::<_, ()>(work) {
        return Error::new(Code::HostNotRunning, format!("The host cannot start: {cause}."));
    }
    loop {
        app.run();
    }
}
