//! The bells that one source of news rings.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::{Notifier, Subscription};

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
