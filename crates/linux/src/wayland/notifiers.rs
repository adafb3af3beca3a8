//! The notifiers that one source of events wakes.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::{Notifier, Subscription};

/// A set of notifiers. Each stays in it until its subscription is dropped.
#[derive(Clone, Default)]
pub struct Notifiers(Arc<Mutex<Vec<Weak<Notifier>>>>);

impl Notifiers {
    pub fn add(&self, notifier: &Notifier) -> Subscription {
        let kept = Arc::new(notifier.clone());
        self.0.lock().push(Arc::downgrade(&kept));
        Box::new(kept)
    }

    pub fn notify(&self) {
        self.0
            .lock()
            .retain(|notifier| notifier.upgrade().inspect(|notifier| notifier.notify()).is_some());
    }
}
