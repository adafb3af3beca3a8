//! Giving the person's focus back when an app takes it because of an action.
//!
//! One thread keeps all watches, and runs only while there is one.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::timing::STOLEN_FOCUS_RETURN_LIMIT;

use super::focus_watch::{DesktopState, FocusWatch, Suspect, Verdict};
use crate::{Desktop, KeyFilter, Notifier, Restoration, Result, StopToken, Subscription, WindowId};

/// How often to poll while no event would report a change that matters.
const POLL: Duration = Duration::from_millis(25);
/// The longest that the thread sleeps, so that it ends soon after the desktop has.
const LONGEST_SLEEP: Duration = Duration::from_secs(5);

/// Runs the [`FocusWatch`]es of one desktop, and gives the focus back when one of them asks.
#[derive(Clone)]
pub struct FocusGuard(Arc<Shared>);

struct Shared {
    desktop: Weak<dyn Desktop>,
    notifier: Notifier,
    state: Mutex<State>,
    /// Held from reading the desktop's state until the resulting verdicts are carried out.
    judging: Mutex<()>,
}

#[derive(Default)]
struct State {
    /// The watches by id. A later watch against a process replaces an earlier one.
    watches: HashMap<u64, FocusWatch>,
    next_id: u64,
    suspensions: usize,
    /// Set while the thread runs.
    listening: Option<Listening>,
}

/// The thread's subscriptions. Each is None where the desktop does not offer it.
struct Listening {
    changes: Option<Subscription>,
    keys: Option<Box<dyn KeyFilter>>,
}

/// A handle to a watch whose action still runs. Dropping it ends the watch, unless [`Self::finish`]
/// was called.
pub struct Guarding {
    shared: Arc<Shared>,
    id: u64,
}

/// Suspends the guard: no focus is given back until this is dropped.
pub struct Suspension(Arc<Shared>);

impl FocusGuard {
    pub fn new(desktop: &Arc<dyn Desktop>) -> Self {
        Self(Arc::new(Shared {
            desktop: Arc::downgrade(desktop),
            notifier: Notifier::default(),
            state: Mutex::default(),
            judging: Mutex::default(),
        }))
    }

    /// Starts a watch against the process `pid`, whose windows `suspect` recognises.
    pub fn watch(&self, pid: u32, suspect: Suspect) -> Result<Guarding> {
        self.add(Some(pid), suspect)
    }

    /// Starts a watch for a program that is about to start. [`Guarding::adopt`] names the program.
    pub fn watch_launch(&self) -> Result<Guarding> {
        self.add(None, Arc::new(|_| false))
    }

    fn add(&self, pid: Option<u32>, suspect: Suspect) -> Result<Guarding> {
        let shared = &self.0;
        let desktop = shared.desktop.upgrade().ok_or(crate::Code::NoDisplay)?;
        let _judging = shared.judging.lock();
        let now = shared.settle(&*desktop)?;
        let mut state = shared.state.lock();
        if state.listening.is_none() {
            let router = Arc::downgrade(shared);
            let route = move |entered| router.upgrade()?.route_key(entered);
            let changes = desktop.watch_focus(&shared.notifier);
            let (thread, keeper) = (std::thread::Builder::new(), Arc::clone(shared));
            if thread.name("focus-guard".to_owned()).spawn(move || keeper.run()).is_ok() {
                state.listening =
                    Some(Listening { changes, keys: desktop.filter_keys(Box::new(route)) });
            }
        }
        state.filter_keys_of(&suspect, &now);
        // A watch that lasts longer, as that of a launch does, is not replaced.
        let soon = Instant::now() + LONGEST_SLEEP;
        let is_replaced = |watch: &FocusWatch| watch.until.is_some_and(|until| until <= soon);
        state.watches.retain(|_, watch| watch.pid != pid || !is_replaced(watch));
        let id = state.next_id;
        state.next_id += 1;
        state.watches.insert(id, FocusWatch::new(pid, suspect, &now));
        Ok(Guarding { shared: Arc::clone(shared), id })
    }

    /// Stops giving the focus back, while an action moves it on purpose.
    pub fn suspend(&self) -> Suspension {
        let _judging = self.0.judging.lock();
        // Settle first, or a focus that is still to be given back would pass for the person's
        // choice.
        if let Some(desktop) = self.0.desktop.upgrade()
            && !self.0.state.lock().watches.is_empty()
        {
            let _ = self.0.settle(&*desktop);
        }
        self.0.state.lock().suspensions += 1;
        Suspension(Arc::clone(&self.0))
    }

    /// Has the watches against the process end at most `length` from now.
    pub fn shorten(&self, pid: u32, length: Duration) {
        let latest = Instant::now() + length;
        let mut state = self.0.state.lock();
        for watch in state.watches.values_mut().filter(|it| it.pid == Some(pid)) {
            watch.until = watch.until.map(|until| until.min(latest));
        }
    }

    /// Ends all watches.
    pub fn clear(&self) {
        let _judging = self.0.judging.lock();
        self.0.state.lock().watches.clear();
        self.0.notifier.notify();
    }
}

impl State {
    fn filter_keys_of(&self, suspect: &Suspect, now: &DesktopState) {
        if let Some(Listening { keys: Some(filter), .. }) = &self.listening {
            let others = now.windows.iter().filter(|one| !one.focused && suspect(one));
            others.for_each(|window| filter.include(window.id));
        }
    }
}

fn look(desktop: &dyn Desktop) -> Result<DesktopState> {
    let (holder, windows) = (desktop.focus_holder()?, desktop.windows()?);
    Ok(DesktopState { windows, holder, input: desktop.person_input()? })
}

impl Shared {
    fn run(&self) {
        loop {
            let seen_version = self.notifier.version();
            let Some(next) = self.desktop.upgrade().and_then(|desktop| self.tend(&*desktop)) else {
                let mut state = self.state.lock();
                if state.watches.is_empty() || self.desktop.strong_count() == 0 {
                    state.listening = None;
                    return;
                }
                continue;
            };
            self.notifier.wait(seen_version, next);
        }
    }

    /// Runs one round of the watches, and returns when the next is due. None when there is nothing
    /// left to watch.
    fn tend(&self, desktop: &dyn Desktop) -> Option<Instant> {
        let _judging = self.judging.lock();
        let now = self.settle(desktop).ok();
        let mut state = self.state.lock();
        state.watches.retain(|_, watch| watch.until.is_none_or(|until| Instant::now() < until));
        let watches = state.watches.values();
        let awaits_pause = now.is_some_and(|now| watches.clone().any(|it| it.awaits_pause(&now)));
        let is_told =
            matches!(state.listening, Some(Listening { changes: Some(_), .. })) && !awaits_pause;
        let latest = Instant::now() + if is_told { LONGEST_SLEEP } else { POLL };
        watches.map(|watch| watch.until.map_or(latest, |until| until.min(latest))).min()
    }

    /// Gives the focus back if that is due, and returns the desktop's state afterwards. The caller
    /// holds `judging`.
    fn settle(&self, desktop: &dyn Desktop) -> Result<DesktopState> {
        let (now, mut due) = (look(desktop)?, None);
        let mut state = self.state.lock();
        if state.suspensions == 0 {
            let mut hands_over = false;
            state.watches.retain(|_, watch| match watch.judge(&now) {
                Verdict::Wait => true,
                Verdict::GiveFocus(theirs) => {
                    due = due.or(Some(theirs));
                    true
                }
                Verdict::HandOver(first) => {
                    (due, hands_over) = (Some(first), true);
                    false
                }
                // Keep a watch whose action has yet to ask for the outcome.
                Verdict::End => watch.until.is_none(),
            });
            if hands_over {
                state.watches.retain(|_, watch| watch.until.is_none());
            }
        }
        drop(state);
        let Some(due) = due else { return Ok(now) };
        desktop.give_focus(due, &StopToken::after(STOLEN_FOCUS_RETURN_LIMIT))?;
        look(desktop)
    }

    /// The [`crate::KeyRoute`] of the key filter. The keyboard is blocked meanwhile, so this waits
    /// for nothing.
    fn route_key(&self, entered: WindowId) -> Option<WindowId> {
        let now = look(&*self.desktop.upgrade()?).ok()?;
        let state = self.state.lock();
        let watches = state.watches.values().filter(|_| state.suspensions == 0);
        let mut live = watches.filter(|it| it.outcome != Restoration::PreservedNewerState);
        live.find_map(|watch| watch.route_key(entered, &now))
    }
}

impl Guarding {
    /// Names the program that was started, and says whether its first window is to have the focus.
    pub fn adopt(&self, pid: u32, owns: Suspect, hands_over: bool) {
        let now = self.shared.desktop.upgrade().and_then(|desktop| look(&*desktop).ok());
        let mut state = self.shared.state.lock();
        now.iter().for_each(|now| state.filter_keys_of(&owns, now));
        if let Some(watch) = state.watches.get_mut(&self.id) {
            (watch.pid, watch.suspect, watch.hands_over) = (Some(pid), owns, hands_over);
        }
    }

    /// Returns what has become of the focus so far. The watch goes on for `length`.
    pub fn finish(self, length: Duration) -> Restoration {
        let _judging = self.shared.judging.lock();
        if let Some(desktop) = self.shared.desktop.upgrade() {
            // A failure leaves the outcome as it was.
            let _ = self.shared.settle(&*desktop);
        }
        let mut state = self.shared.state.lock();
        state.watches.get_mut(&self.id).map_or(Restoration::NotNeeded, |watch| {
            watch.until = Some(Instant::now() + length);
            watch.outcome
        })
    }
}

impl Drop for Guarding {
    fn drop(&mut self) {
        let mut state = self.shared.state.lock();
        state.watches.retain(|id, watch| *id != self.id || watch.until.is_some());
        if state.watches.get(&self.id).is_none_or(|watch| watch.hands_over) {
            self.shared.notifier.notify();
        }
    }
}

impl Drop for Suspension {
    fn drop(&mut self) {
        let is_watching = !self.0.state.lock().watches.is_empty();
        let desktop = self.0.desktop.upgrade().filter(|_| is_watching);
        let now = desktop.and_then(|desktop| look(&*desktop).ok());
        let mut state = self.0.state.lock();
        state.suspensions -= 1;
        if let Some(now) = now {
            state.watches.values_mut().for_each(|watch| watch.accept(&now));
        }
    }
}
