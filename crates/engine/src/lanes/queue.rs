//! The calls of one host that want a lane, in the order in which they asked.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Bell, Result, Stop};

#[derive(Clone, Default)]
pub struct Queues(Arc<Mutex<HashMap<PathBuf, VecDeque<Arc<Bell>>>>>);

/// A place in a lane's queue, which is left when this is dropped.
pub struct Ticket {
    queues: Queues,
    lane: PathBuf,
    bell: Arc<Bell>,
}

impl Queues {
    /// Returns when all who asked earlier have left.
    pub fn reach_front(&self, lane: &Path, stop: &Stop) -> Result<Ticket> {
        let bell = Arc::new(stop.bell().clone());
        self.0.lock().entry(lane.to_owned()).or_default().push_back(Arc::clone(&bell));
        let ticket = Ticket { queues: self.clone(), lane: lane.to_owned(), bell };
        stop.wait_for(|| ticket.is_first().then_some(()))?;
        Ok(ticket)
    }
}

impl Ticket {
    fn is_first(&self) -> bool {
        let queues = self.queues.0.lock();
        let first = queues.get(&self.lane).and_then(VecDeque::front);
        first.is_some_and(|first| Arc::ptr_eq(first, &self.bell))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut queues = self.queues.0.lock();
        let Some(queue) = queues.get_mut(&self.lane) else { return };
        queue.retain(|bell| !Arc::ptr_eq(bell, &self.bell));
        match queue.front() {
            Some(next) => next.ring(),
            None => drop(queues.remove(&self.lane)),
        }
    }
}
