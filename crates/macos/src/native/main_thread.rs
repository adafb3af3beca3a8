//! Work that AppKit allows only on the main thread.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use block2::RcBlock;
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2_core_foundation::{CFRunLoop, kCFRunLoopCommonModes};
use parking_lot::Mutex;
use platform::{Code, Error, WriteError};

/// The main thread did not finish some work in time.
#[derive(Clone, Copy, Debug)]
pub enum MainThreadTimeout {
    /// The work has not begun, and never will.
    Withdrawn,
    Running,
}

/// Runs `work` on the main thread, and waits at most `limit` for the result.
pub fn on_main<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce(MainThreadMarker) -> T + Send + 'static,
) -> Result<T, MainThreadTimeout> {
    if let Some(main) = MainThreadMarker::new() {
        return Ok(autoreleasepool(|_| work(main)));
    }
    let (work, (sender, receiver)) = (Arc::new(Mutex::new(Some(work))), mpsc::channel());
    let waiting = Arc::clone(&work);
    post_to_main(move |main| {
        let work = waiting.lock().take();
        work.into_iter().for_each(|work| drop(sender.send(work(main))));
    });
    receiver.recv_timeout(limit).or_else(|_| match work.lock().take() {
        Some(_) => Err(MainThreadTimeout::Withdrawn),
        None => receiver.try_recv().map_err(|_| MainThreadTimeout::Running),
    })
}

/// Schedules `work` on the main thread's run loop, which goes on inside an open menu or alert. The
/// main queue would not, if the menu or alert was opened from it.
pub fn post_to_main(work: impl FnOnce(MainThreadMarker) + Send + 'static) {
    let work = Mutex::new(Some(work));
    let block = RcBlock::new(move || {
        let due = work.lock().take().zip(MainThreadMarker::new());
        due.into_iter().for_each(|(work, main)| autoreleasepool(|_| work(main)));
    });
    let Some(run_loop) = CFRunLoop::main() else { return };
    // SAFETY: the mode is Core Foundation's own constant. The block is copied, and all that it
    // holds may be used and dropped on the main thread.
    unsafe { run_loop.perform_block(kCFRunLoopCommonModes.map(AsRef::as_ref), Some(&block)) };
    run_loop.wake_up();
}

impl From<MainThreadTimeout> for Error {
    fn from(_: MainThreadTimeout) -> Self {
        Self::new(Code::DesktopRequestFailed, "The main thread of the host's app does not answer.")
    }
}

impl From<MainThreadTimeout> for WriteError {
    fn from(timeout: MainThreadTimeout) -> Self {
        match timeout {
            MainThreadTimeout::Withdrawn => Self::Rejected(timeout.into()),
            MainThreadTimeout::Running => Self::Failed(timeout.into()),
        }
    }
}
