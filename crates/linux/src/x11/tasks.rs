//! Work that outlasts the call that began it, done on one thread that sleeps while there is none.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::Notifier;

/// What a background task is for. There is at most one of each kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TaskKind {
    /// Ending the redirection of windows that are no longer captured.
    Redirects,
    /// Ending synthetic focuses that are no longer needed.
    SyntheticFocuses,
    /// No longer listening to the pointer's moves.
    Motion,
    /// Ending a hover that was sent to a covered window.
    Hover,
}

/// A task runs at each notification, and by the time that it last returned. Returning None ends it.
/// It may ask the server, but never waits for an app.
type BackgroundTask = Box<dyn FnMut() -> Option<Instant> + Send>;

/// The pending tasks, and the notifier that wakes their thread.
pub struct BackgroundTasks {
    /// None after [`BackgroundTasks::end`].
    pending: Mutex<Option<HashMap<TaskKind, BackgroundTask>>>,
    pub notifier: Notifier,
}

impl Default for BackgroundTasks {
    fn default() -> Self {
        Self { pending: Mutex::new(Some(HashMap::new())), notifier: Notifier::default() }
    }
}

impl BackgroundTasks {
    /// Adds a task, in place of any of the same kind.
    pub fn set(&self, kind: TaskKind, task: impl FnMut() -> Option<Instant> + Send + 'static) {
        if let Some(pending) = &mut *self.pending.lock() {
            pending.insert(kind, Box::new(task));
        }
        self.notifier.notify();
    }

    pub fn end(&self) {
        let undone = self.pending.lock().take();
        drop(undone);
        self.notifier.notify();
    }

    /// Runs the tasks until [`Self::end`]. `permanent` is a task that never ends.
    pub fn work(&self, permanent: impl Fn() -> Option<Instant>) {
        loop {
            let seen_version = self.notifier.version();
            let mut next =
                permanent().unwrap_or(Instant::now() + Duration::from_secs(24 * 60 * 60));
            match &mut *self.pending.lock() {
                Some(all) => all.retain(|_, it| it().map(|due| next = next.min(due)).is_some()),
                None => return,
            }
            self.notifier.wait(seen_version, next);
        }
    }
}
