//! Hands the main connection's events to whoever is waiting for some.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};
use platform::Notifier;
use x11rb::connection::Connection;
use x11rb::protocol::Event;

use super::server::Server;

/// A callback for each event. It runs on the event thread.
type EventHandler = Box<dyn FnMut(&Event) + Send>;

/// The handlers of the main connection's events, and of its end.
#[derive(Default)]
pub struct EventDispatcher {
    listeners: Mutex<BTreeMap<u64, EventHandler>>,
    next_id: AtomicU64,
    end: Mutex<Disconnection>,
}

#[derive(Default)]
struct Disconnection {
    has_ended: bool,
    callbacks: Vec<Box<dyn FnOnce() + Send>>,
}

impl EventDispatcher {
    /// Runs until the connection ends.
    pub fn dispatch(&self, server: &Server) {
        while let Ok(event) = server.conn.wait_for_event() {
            self.listeners.lock().values_mut().for_each(|listener| listener(&event));
        }
        let ended = Disconnection { has_ended: true, callbacks: Vec::new() };
        let callbacks = std::mem::replace(&mut *self.end.lock(), ended).callbacks;
        callbacks.into_iter().for_each(|then| then());
    }

    /// Calls `then` when the connection ends, or now if it has.
    pub fn at_end(&self, then: Box<dyn FnOnce() + Send>) {
        let mut end = self.end.lock();
        if end.has_ended {
            drop(end);
            then();
        } else {
            end.callbacks.push(then);
        }
    }

    /// Folds events into `state`, and wakes `notifier` whenever `update` returns true. `update`
    /// runs on the event thread, so it must not wait for a reply.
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

/// The state that [`EventDispatcher::track`] keeps up to date. Dropping it stops that.
pub struct Tracker<T> {
    events: Arc<EventDispatcher>,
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
