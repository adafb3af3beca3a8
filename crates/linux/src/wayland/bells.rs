//! The bells that one source of news rings.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::{Bell, Subscription};

#[derive(Clone, Default)]
pub struct Bells(Arc<Mutex<Vec<Weak<Bell>>>>);

impl Bells {
    pub fn add(&self, bell: &Bell) -> Subscription {
        let kept = Arc::new(bell.clone());
        self.0.lock().push(Arc::downgrade(&kept));
        Box::new(kept)
    }

    pub fn ring(&self) {
        self.0.lock().retain(|bell| bell.upgrade().inspect(|bell| bell.ring()).is_some());
    }
}
