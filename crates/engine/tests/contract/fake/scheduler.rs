//! Simulated time, which advances only while every thread waits.
//!
//! It then jumps to the earliest deadline, and that one thread goes on. So the order of events does
//! not depend on the machine's load.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use platform::Notifier;

/// Threads that take longer than this to end never will.
const JOIN_LIMIT: Duration = Duration::from_secs(3600);

pub struct Scheduler {
    state: Mutex<State>,
    resumed: Condvar,
    /// Notified whenever a thread ends.
    ended: Notifier,
}

struct State {
    now: Instant,
    running: HashSet<ThreadId>,
    /// In order of arrival.
    waiting: Vec<Waiter>,
}

struct Waiter {
    thread: ThreadId,
    notifier: Notifier,
    seen_version: u64,
    until: Instant,
}

/// Takes its thread off the scheduler when dropped, also in a panic.
struct Membership<'a>(&'a Scheduler);

impl Scheduler {
    /// Makes a scheduler that runs the calling thread.
    pub fn new() -> Arc<Self> {
        let running = HashSet::from([thread::current().id()]);
        let state = Mutex::new(State { now: Instant::now(), running, waiting: Vec::new() });
        Arc::new(Self { state, resumed: Condvar::new(), ended: Notifier::default() })
    }

    pub fn now(&self) -> Instant {
        self.state.lock().now
    }

    pub fn runs_this_thread(&self) -> bool {
        self.state.lock().running.contains(&thread::current().id())
    }

    pub fn wait(&self, notifier: &Notifier, seen_version: u64, until: Instant) {
        let (mut state, thread) = (self.state.lock(), thread::current().id());
        assert!(state.running.remove(&thread), "a thread waits that the clock did not start");
        state.waiting.push(Waiter { thread, notifier: notifier.clone(), seen_version, until });
        self.resume_next(&mut state);
        self.resumed.wait_while(&mut state, |state| !state.running.contains(&thread));
    }

    /// Starts a thread, which first runs when all others wait.
    pub fn spawn(self: &Arc<Self>, work: impl FnOnce() + Send + 'static) {
        let (mut state, this) = (self.state.lock(), Arc::clone(self));
        let thread = thread::spawn(move || this.run(work)).thread().id();
        let until = state.now;
        state.waiting.push(Waiter {
            thread,
            notifier: Notifier::default(),
            seen_version: 0,
            until,
        });
    }

    /// Runs `job` with each index below `count`, on threads that all start at once.
    pub fn in_parallel<T: Send>(&self, count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
        thread::scope(|threads| {
            let (mut state, job) = (self.state.lock(), &job);
            let start = |index| threads.spawn(move || self.run(|| job(index)));
            let jobs: Vec<_> = (0..count).map(start).collect();
            let ids: HashSet<_> = jobs.iter().map(|job| job.thread().id()).collect();
            state.running.extend(&ids);
            drop(state);
            self.join(|thread| ids.contains(thread));
            jobs.into_iter().map(|job| job.join().unwrap()).collect()
        })
    }

    /// Waits until the calling thread is the only one.
    pub fn join_others(&self) {
        self.join(|thread| *thread != thread::current().id());
    }

    fn join(&self, is_meant: impl Fn(&ThreadId) -> bool) {
        let limit = self.now() + JOIN_LIMIT;
        loop {
            let (seen_version, state) = (self.ended.version(), self.state.lock());
            let waiting = state.waiting.iter().map(|waiter| &waiter.thread);
            if !waiting.chain(&state.running).any(&is_meant) {
                return;
            }
            assert!(state.now < limit, "a thread does not end");
            drop(state);
            self.wait(&self.ended, seen_version, limit);
        }
    }

    fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let thread = thread::current().id();
        self.resumed.wait_while(&mut self.state.lock(), |state| !state.running.contains(&thread));
        let _membership = Membership(self);
        work()
    }

    fn resume_next(&self, state: &mut State) {
        let due = |waiter: &Waiter| match waiter.notifier.version() == waiter.seen_version {
            true => waiter.until.max(state.now),
            false => state.now,
        };
        let next = state.waiting.iter().map(due).zip(0..).min();
        if let Some((time, index)) = next.filter(|_| state.running.is_empty()) {
            state.now = time;
            state.running.insert(state.waiting.remove(index).thread);
            self.resumed.notify_all();
        }
    }
}

impl Drop for Membership<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.running.remove(&thread::current().id());
        self.0.ended.notify();
        self.0.resume_next(&mut state);
    }
}
