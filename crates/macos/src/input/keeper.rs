//! Giving the focus back when an app takes it because of us.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::Bell;

use super::Front;
use super::events::kind;
use crate::system::System;

/// An activation this soon after a click or a Command-Tab is the person's own.
const CHOICES: [(u32, Duration); 3] = [
    (kind::LEFT_DOWN, Duration::from_millis(1000)),
    (kind::LEFT_UP, Duration::from_millis(1000)),
    (kind::FLAGS_CHANGED, Duration::from_millis(500)),
];
/// After that, it is more likely the person, by a way that we cannot see such as Spotlight.
const MOST_THEFTS: u8 = 2;
/// The notification may come before the system names the new front app.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

pub(crate) struct Keeper {
    system: Arc<dyn System>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// By pid.
    suspects: HashMap<u32, Suspect>,
    is_watching: bool,
}

struct Suspect {
    until: Instant,
    /// The app that the person was last in.
    owner: u32,
    thefts: u8,
}

impl Keeper {
    pub fn new(system: Arc<dyn System>) -> Self {
        Self { system, state: Arc::default() }
    }

    /// `owner` was in front before the app was given a reason to come forward.
    pub fn suspect(&self, pid: u32, owner: Option<u32>, length: Duration) {
        let Some(owner) = owner.filter(|owner| *owner != pid) else { return };
        let mut state = self.state.lock();
        let earlier = state.suspects.get(&pid).map(|it| it.until);
        let until = earlier.into_iter().fold(Instant::now() + length, Instant::max);
        state.suspects.insert(pid, Suspect { until, owner, thefts: 0 });
        if !state.is_watching {
            let (system, shared) = (Arc::clone(&self.system), Arc::clone(&self.state));
            let thread = std::thread::Builder::new().name("focus-keeper".to_owned());
            state.is_watching = thread.spawn(move || watch(&*system, &shared)).is_ok();
        }
    }

    /// Watches the app during `work` and for `aftermath`. Says whether it has taken the focus so far.
    pub fn during<T>(&self, pid: u32, aftermath: Duration, work: impl FnOnce() -> T) -> (T, bool) {
        self.suspect(pid, self.system.front_pid(), aftermath);
        let result = work();
        let mut state = self.state.lock();
        if let Some(suspect) = state.suspects.get_mut(&pid) {
            suspect.until = suspect.until.max(Instant::now() + aftermath);
        }
        tend(&*self.system, &mut state);
        (result, state.suspects.get(&pid).is_some_and(|it| it.thefts > 0))
    }

    /// For when an agent asks for the foreground.
    pub fn stand_down(&self) {
        self.state.lock().suspects.clear();
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.stand_down();
    }
}

fn watch(system: &dyn System, state: &Mutex<State>) {
    let bell = Bell::default();
    let _observing = system.observe(None, bell.clone());
    loop {
        let heard = bell.rings();
        let mut state = state.lock();
        tend(system, &mut state);
        state.is_watching = !state.suspects.is_empty();
        if !state.is_watching {
            return;
        }
        drop(state);
        bell.wait(heard, Instant::now() + LOOK_AGAIN);
    }
}

fn tend(system: &dyn System, State { suspects, .. }: &mut State) {
    suspects.retain(|_, suspect| Instant::now() < suspect.until);
    let Some(front) = system.front_pid() else { return };
    let has_chosen = || CHOICES.iter().any(|(kind, lately)| system.time_since(*kind) < *lately);
    match suspects.get_mut(&front) {
        Some(suspect) if suspect.thefts < MOST_THEFTS && !has_chosen() => {
            let given = Front { pid: suspect.owner, window: None }.give_back(system);
            suspect.thefts += 1;
            // Its owner may have ended.
            suspects.retain(|pid, _| *pid != front || given.is_some());
        }
        _ => {
            suspects.remove(&front);
            suspects.values_mut().for_each(|suspect| suspect.owner = front);
        }
    }
}
