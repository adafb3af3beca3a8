//! Hands the main connection's events to whoever is waiting for some.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};
use platform::Notifier;
use x11rb::connection::Connection;
use x11rb::protocol::Event;

use super::server::Server;

type Listener = Box<dyn FnMut(&Event) + Send>;

#[derive(Default)]
pub struct Events {
    listeners: Mutex<BTreeMap<u64, Listener>>,
    next_id: AtomicU64,
    end: Mutex<End>,
}

#[derive(Default)]
struct End {
    has_come: bool,
    mourners: Vec<Box<dyn FnOnce() + Send>>,
}

impl Events {
    /// Runs until the connection ends.
    pub fn dispatch(&self, server: &Server) {
        while let Ok(event) = server.conn.wait_for_event() {
            self.listeners.lock().values_mut().for_each(|listener| listener(&event));
        }
        let ended = End { has_come: true, mourners: Vec::new() };
        let mourners = std::mem::replace(&mut *self.end.lock(), ended).mourners;
        mourners.into_iter().for_each(|then| then());
    }

    /// Calls `then` when the connection ends, or now if it has.
    pub fn at_end(&self, then: Box<dyn FnOnce() + Send>) {
        let mut end = self.end.lock();
        if end.has_come {
            drop(end);
            then();
        } else {
            end.mourners.push(then);
        }
    }

    /// Folds events into `state`, and rings `notifier` whenever `update` returns true. `update` runs on
    /// the event thread, so it must not wait for a reply.
    pub fn track<T: Send + 'static>(
        self: &Arc<Self>,
        notifier: &Notifier,
        state: T,
        mut update: impl FnMut(&mut T, &Event) -> bool + Send + 'static,
    ) -> Tracker<T> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let state = Arc::new(Mutex::new(state));
        let (shared, notifier) = (Arc::clone(&state), notifier.clone());
        let listener = move |event: &Event| {
            if update(&mut shared.lock(), event) {
                notifier.notify();
            }
        };
        self.listeners.lock().insert(id, Box::new(listener));
        Tracker { events: Arc::clone(self), id, state }
    }

    /// Keeps the first value that `pick` finds in an event.
    pub fn first<T: Send + 'static>(
        self: &Arc<Self>,
        notifier: &Notifier,
        pick: impl Fn(&Event) -> Option<T> + Send + 'static,
    ) -> Tracker<Option<T>> {
        self.track(notifier, None, move |found, event| {
            found.is_none() && pick(event).map(|value| *found = Some(value)).is_some()
        })
    }
}

/// Stops listening when dropped.
pub struct Tracker<T> {
    events: Arc<Events>,
    id: u64,
    state: Arc<Mutex<T>>,
}

impl<T> Tracker<T> {
    pub fn state(&self) -> MutexGuard<'_, T> {
        self.state.lock()
    }
}

impl<T: Copy> Tracker<T> {
    pub fn get(&self) -> T {
        *self.state()
    }
}

impl<T> Drop for Tracker<T> {
    fn drop(&mut self) {
        let listener = self.events.listeners.lock().remove(&self.id);
        drop(listener);
    }
}
