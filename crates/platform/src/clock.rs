//! The source of time for deadlines and waits.

use std::io;
use std::time::Instant;

use crate::Notifier;

/// Tells the time, and lets it pass. A simulated desktop brings its own, so that its waits take no
/// real time.
pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    /// Blocks until the notifier's version differs from `seen_version`, or until `until`. It may
    /// return earlier.
    fn wait(&self, notifier: &Notifier, seen_version: u64, until: Instant);

    /// Starts a thread that waits by this clock. A simulated clock must know all such threads, since
    /// it may advance only while they all wait.
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) -> io::Result<()>;
}

/// The operating system's monotonic clock.
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn wait(&self, notifier: &Notifier, seen_version: u64, until: Instant) {
        notifier.wait(seen_version, until);
    }

    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) -> io::Result<()> {
        std::thread::Builder::new().name(name.to_owned()).spawn(work).map(drop)
    }
}
