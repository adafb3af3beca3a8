//! A call's deadline and cancellation, and the notifier that wakes it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::{Clock, Code, Result, SystemClock};

/// Wakes waiting threads. Each notification raises a version, so that none is lost between a check
/// and the wait after it.
#[derive(Clone, Debug, Default)]
pub struct Notifier(Arc<(Mutex<u64>, Condvar, Option<Notifier>)>);

impl Notifier {
    /// Makes a notifier with a version of its own, whose notifications also reach this one.
    #[must_use]
    pub fn branch(&self) -> Self {
        Self(Arc::new((Mutex::new(0), Condvar::new(), Some(self.clone()))))
    }

    /// Raises the version, and wakes all waiters.
    pub fn notify(&self) {
        let (version, waiters, trunk) = &*self.0;
        *version.lock() += 1;
        waiters.notify_all();
        trunk.iter().for_each(Notifier::notify);
    }

    /// The number of notifications so far. Read it before checking the condition to wait for.
    pub fn version(&self) -> u64 {
        *self.0.0.lock()
    }

    /// Waits until the version differs from `seen_version`, and says whether it did before `until`.
    pub fn wait(&self, seen_version: u64, until: Instant) -> bool {
        let mut version = self.0.0.lock();
        self.0.1.wait_while_until(&mut version, |version| *version == seen_version, until);
        *version != seen_version
    }

    /// Waits until the version differs from `seen_version`, however long that takes.
    pub fn wait_long(&self, seen_version: u64) {
        self.0.1.wait_while(&mut self.0.0.lock(), |version| *version == seen_version);
    }
}

/// The deadline and the cancellation of one call. Clones share the cancellation.
#[derive(Clone)]
pub struct StopToken {
    clock: Arc<dyn Clock>,
    deadline: Instant,
    cancelled: Arc<AtomicBool>,
    notifier: Notifier,
}

impl StopToken {
    /// Makes a token whose deadline is `limit` from now, by the system's clock.
    pub fn after(limit: Duration) -> Self {
        Self::on(Arc::new(SystemClock), limit)
    }

    /// Makes a token whose deadline is `limit` from now, by `clock`.
    pub fn on(clock: Arc<dyn Clock>, limit: Duration) -> Self {
        Self {
            deadline: clock.now() + limit,
            clock,
            cancelled: Arc::default(),
            notifier: Notifier::default(),
        }
    }

    /// A token for the same call, with a deadline at most `limit` from now.
    #[must_use]
    pub fn within(&self, limit: Duration) -> Self {
        Self { deadline: self.deadline.min(self.now() + limit), ..self.clone() }
    }

    /// Cancels the call, and wakes its waits.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        self.notifier.notify();
    }

    /// The time by the token's clock.
    pub fn now(&self) -> Instant {
        self.clock.now()
    }

    /// When the call times out.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// Fails with `CANCELLED` or `TIMEOUT` once the call should end.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::SeqCst) {
            Err(Code::Cancelled.into())
        } else if self.now() >= self.deadline {
            Err(Code::Timeout.into())
        } else {
            Ok(())
        }
    }

    /// The notifier that wakes this call: on a cancel, and for whatever the call has subscribed to.
    pub fn notifier(&self) -> &Notifier {
        &self.notifier
    }

    /// Asks `ready` now and after each notification, until it gives a value or the call should end.
    pub fn wait_for<T>(&self, mut ready: impl FnMut() -> Option<T>) -> Result<T> {
        loop {
            let seen_version = self.notifier.version();
            if let Some(value) = ready() {
                return Ok(value);
            }
            self.check()?;
            self.clock.wait(&self.notifier, seen_version, self.deadline);
        }
    }

    /// Lets time pass, as between the steps of a drag. Only the call's end cuts it short.
    pub fn pause(&self, length: Duration) -> Result<()> {
        let _elapsed = self.within(length).wait_for(|| None::<()>);
        self.check()
    }
}
