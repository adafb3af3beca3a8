//! Notifications from the workspace and from one app, which arrive on the main thread.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering};

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2_app_kit::NSWorkspace;
use objc2_application_services::{AXError, AXObserver, AXUIElement};
use objc2_core_foundation::{CFRetained, CFRunLoop, CFString, kCFRunLoopCommonModes};
use objc2_foundation::NSNotification;
use parking_lot::Mutex;
use platform::timing::MACOS_SUBSCRIPTION_LIMIT;
use platform::{Notifier, Subscription};

use super::convert::owned;
use super::main_thread::post_to_main;

const NOTIFICATIONS: [&str; 14] = [
    "AXWindowCreated",
    "AXSheetCreated",
    "AXUIElementDestroyed",
    "AXFocusedWindowChanged",
    "AXFocusedUIElementChanged",
    "AXValueChanged",
    "AXTitleChanged",
    "AXSelectedTextChanged",
    "AXSelectedRowsChanged",
    "AXRowCountChanged",
    "AXLayoutChanged",
    "AXMenuOpened",
    "AXMoved",
    "AXResized",
];

/// The subscribers by number, so that a late notification finds nothing, and follows no pointer.
static NOTIFIERS: Mutex<BTreeMap<usize, Notifier>> = Mutex::new(BTreeMap::new());
static NUMBERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The workspace observer's token, kept on the main thread for as long as there is a notifier.
    static WORKSPACE: RefCell<Option<Retained<ProtocolObject<dyn NSObjectProtocol>>>> = const { RefCell::new(None) };
}

struct ObserverGuard {
    number: usize,
    observer: Option<Observer>,
}

struct Observer(CFRetained<AXObserver>);

// SAFETY: it is set up on one thread, and from then on used and released only on the main thread.
unsafe impl Send for Observer {}

pub fn observe(pid: Option<u32>, notifier: Notifier) -> Subscription {
    let number = NUMBERS.fetch_add(1, Ordering::Relaxed);
    NOTIFIERS.lock().insert(number, notifier);
    post_to_main(|_| follow_workspace());
    // Within our own process, the request would run AppKit on this thread.
    let observer = pid.filter(|pid| *pid != std::process::id()).and_then(|pid| of_app(pid, number));
    Box::new(ObserverGuard { number, observer })
}

fn of_app(pid: u32, number: usize) -> Option<Observer> {
    let (pid, mut observer) = (pid.cast_signed(), ptr::null_mut());
    // SAFETY: a Create function with a callback of the right type, whose argument is a number and
    // no pointer. Any thread may add a source to a run loop.
    unsafe {
        AXObserver::create(pid, Some(notify), NonNull::from(&mut observer));
        let (observer, app) = (owned(observer)?, AXUIElement::new_application(pid));
        app.set_messaging_timeout(MACOS_SUBSCRIPTION_LIMIT.as_secs_f32());
        for name in NOTIFICATIONS.map(CFString::from_static_str) {
            if observer.add_notification(&app, &name, ptr::without_provenance_mut(number))
                == AXError::CannotComplete
            {
                break;
            }
        }
        CFRunLoop::main()?.add_source(Some(&observer.run_loop_source()), kCFRunLoopCommonModes);
        Some(Observer(observer))
    }
}

extern "C-unwind" fn notify(
    _: NonNull<AXObserver>,
    _: NonNull<AXUIElement>,
    _: NonNull<CFString>,
    number: *mut c_void,
) {
    NOTIFIERS.lock().get(&number.addr()).inspect(|notifier| notifier.notify());
}

/// Starts or stops observing the workspace, by whether there is any notifier. Call it on the main
/// thread.
fn follow_workspace() {
    let (center, is_wanted) =
        (NSWorkspace::sharedWorkspace().notificationCenter(), !NOTIFIERS.lock().is_empty());
    WORKSPACE.with_borrow_mut(|token| {
        if is_wanted && token.is_none() {
            let block = RcBlock::new(|_: NonNull<NSNotification>| {
                NOTIFIERS.lock().values().for_each(Notifier::notify)
            });
            // SAFETY: no object or queue is named, and the block may run on any thread.
            *token = Some(unsafe {
                center.addObserverForName_object_queue_usingBlock(None, None, None, &block)
            });
        } else if let Some(token) = token.take_if(|_| !is_wanted) {
            // SAFETY: this centre gave the token.
            unsafe { center.removeObserver((*token).as_ref()) };
        }
    });
}

impl Drop for ObserverGuard {
    fn drop(&mut self) {
        NOTIFIERS.lock().remove(&self.number);
        let observer = self.observer.take();
        // Its release takes its source off the run loop, which must not be in the midst of using it.
        post_to_main(move |_| {
            observer.into_iter().for_each(|Observer(observer)| drop(observer));
            follow_workspace();
        });
    }
}
