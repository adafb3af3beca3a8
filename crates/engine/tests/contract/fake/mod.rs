//! A scriptable desktop with a simulated clock.
//!
//! A test builds a [`World`] of windows and controls, and judges by the log of what they received.
//! As real apps do, they take a click at its place and a key where the focus is, whatever is there
//! by then. The fake checks nothing itself, so all that the engine lets through is logged.

mod clipboard;
mod control;
mod input;
mod reading;
mod receiving;
mod scheduler;
mod system;
mod window;
mod world;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use platform::{Clock, Code, Desktop, Notifier, Result, StopToken, Window};

pub use self::control::*;
pub use self::input::{Fate, Stall};
use self::scheduler::Scheduler;
pub use self::window::FakeWindow;
pub use self::world::{Moment, World};

/// How long the back end waits for a frozen app.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);

/// A change of the world, for a table of cases.
pub type Script = fn(&mut World);

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// The back end over a [`World`]. Clones share the world.
#[derive(Clone)]
pub struct FakeDesktop {
    world: Arc<Mutex<World>>,
    scheduler: Arc<Scheduler>,
}

impl FakeDesktop {
    /// Makes an empty desktop, whose clock the calling thread may wait by.
    pub fn new() -> Self {
        let scheduler = Scheduler::new();
        Self { world: Arc::new(Mutex::new(World::new(Arc::clone(&scheduler)))), scheduler }
    }

    /// Locks the world to read or change it, and notifies all that watch for changes.
    pub fn world(&self) -> MutexGuard<'_, World> {
        let world = self.world.lock();
        world.notify();
        world
    }

    /// Lets simulated time pass, in which the engine's own threads run.
    pub fn pass(&self, length: Duration) {
        let _elapsed = self.stop_after(length).pause(length);
    }

    /// Runs `job` with each index below `count`, on threads that run at the same time.
    pub fn in_parallel<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        self.scheduler.in_parallel(count, job)
    }

    /// Returns when the threads of all dropped engines have ended.
    pub fn join_threads(&self) {
        self.scheduler.join_others();
    }

    /// Counts one question of the engine's, and locks the world to answer it. Threads that the
    /// scheduler does not run ask at unpredictable times, so their questions do not count.
    fn asked(&self) -> MutexGuard<'_, World> {
        let mut world = self.world.lock();
        if self.scheduler.runs_this_thread() {
            world.count_question();
        }
        world
    }

    /// Waits while the window's app is frozen, and fails if it stays so.
    fn await_app(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let answers = || (!self.world.lock().is_frozen(window.app.process)).then_some(());
        let answer = answers().or_else(|| {
            self.scheduler.runs_this_thread().then_some(())?;
            self.world.lock().watchers.push(stop.notifier().clone());
            stop.within(ANSWER_LIMIT).wait_for(answers).ok()
        });
        answer.ok_or_else(|| match stop.check() {
            Err(error) if error.code == Code::Cancelled => error,
            _ => Code::AppNotResponding.into(),
        })
    }
}

impl Clock for FakeDesktop {
    fn now(&self) -> Instant {
        self.scheduler.now()
    }

    fn wait(&self, notifier: &Notifier, seen_version: u64, until: Instant) {
        let next_change = self.world.lock().next_timer().unwrap_or(until);
        self.scheduler.wait(notifier, seen_version, until.min(next_change));
        self.world.lock().run_due_changes();
    }

    fn spawn(&self, _: &str, work: Box<dyn FnOnce() + Send>) -> std::io::Result<()> {
        self.scheduler.spawn(work);
        Ok(())
    }
}
