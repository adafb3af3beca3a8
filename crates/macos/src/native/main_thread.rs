//! Work that AppKit allows only on the main thread.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use block2::RcBlock;
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2_core_foundation::{CFRunLoop, kCFRunLoopCommonModes};
use parking_lot::Mutex;
use platform::{Code, Error, WriteError};

pub const PATIENCE: Duration = Duration::from_secs(3);

/// The main thread did not finish some work in time.
#[derive(Clone, Copy, Debug)]
pub enum Late {
    /// The work has not begun, and never will.
    Withdrawn,
    Running,
}

/// Runs `work` on the main thread, and waits at most `limit` for the result.
pub fn on_main<T: Send + 'static>(
    limit: Duration,
    work: impl FnOnce(MainThreadMarker) -> T + Send + 'static,
) -> Result<T, Late> {
    if let Some(main) = MainThreadMarker::new() {
        return Ok(autoreleasepool(|_| work(main)));
    }
    let (work, (tell, told)) = (Arc::new(Mutex::new(Some(work))), mpsc::channel());
    let waiting = Arc::clone(&work);
    later(move |main| {
        let work = waiting.lock().take();
        work.into_iter().for_each(|work| drop(tell.send(work(main))));
    });
    told.recv_timeout(limit).or_else(|_| match work.lock().take() {
        Some(_) => Err(Late::Withdrawn),
        None => told.try_recv().map_err(|_| Late::Running),
    })
}

/// Schedules `work` on the main thread's run loop, which goes on inside an open menu or alert. The
/// main queue would not, if the menu or alert was opened from it.
pub fn later(work: impl FnOnce(MainThreadMarker) + Send + 'static) {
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

impl From<Late> for Error {
    fn from(_: Late) -> Self {
        Self::new(Code::DesktopRequestFailed, "The main thread of the host's app does not answer.")
    }
}

impl From<Late> for WriteError {
    fn from(late: Late) -> Self {
        match late {
            Late::Withdrawn => Self::Rejected(late.into()),
            Late::Running => Self::Failed(late.into()),
        }
    }
}
