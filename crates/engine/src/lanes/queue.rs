//! The calls of one host that want a lane, in the order in which they asked.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Notifier, Result, StopToken};

/// The queue of calls for each lane, by the path of the lane's file.
#[derive(Clone, Default)]
pub struct Queues(Arc<Mutex<HashMap<PathBuf, VecDeque<Arc<Notifier>>>>>);

/// A place in a lane's queue, which is left when this is dropped.
pub struct Ticket {
    queues: Queues,
    lane: PathBuf,
    notifier: Arc<Notifier>,
}

impl Queues {
    /// Returns when all who asked earlier have left.
    pub fn reach_front(&self, lane: &Path, stop: &StopToken) -> Result<Ticket> {
        let notifier = Arc::new(stop.notifier().clone());
        self.0.lock().entry(lane.to_owned()).or_default().push_back(Arc::clone(&notifier));
        let ticket = Ticket { queues: self.clone(), lane: lane.to_owned(), notifier };
        stop.wait_for(|| ticket.is_first().then_some(()))?;
        Ok(ticket)
    }
}

impl Ticket {
    fn is_first(&self) -> bool {
        let queues = self.queues.0.lock();
        let first = queues.get(&self.lane).and_then(VecDeque::front);
        first.is_some_and(|first| Arc::ptr_eq(first, &self.notifier))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut queues = self.queues.0.lock();
        let Some(queue) = queues.get_mut(&self.lane) else { return };
        queue.retain(|notifier| !Arc::ptr_eq(notifier, &self.notifier));
        match queue.front() {
            Some(next) => next.notify(),
            None => drop(queues.remove(&self.lane)),
        }
    }
}
