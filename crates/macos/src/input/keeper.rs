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
/// After a key or a swipe it may be theirs, as through Spotlight, or they are just at work.
const MAYBE_CHOICES: [(u32, Duration); 2] =
    [(kind::KEY_DOWN, Duration::from_millis(1500)), (kind::GESTURE, Duration::from_millis(1500))];
/// How often such a one is undone, before they are believed.
const MOST_DOUBTS: u8 = 2;
/// The system's clock for events and ours are read at different moments.
const SLACK: Duration = Duration::from_millis(50);
/// The notification may come before the system names the new front app.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

pub(crate) struct Keeper(Arc<Shared>);

struct Shared {
    system: Arc<dyn System>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By pid.
    suspects: HashMap<u32, Suspect>,
    is_watching: bool,
    /// When we last used the person's devices.
    own_input: Option<Instant>,
}

struct Suspect {
    until: Instant,
    /// The app that the person was last in.
    owner: u32,
    doubts: u8,
    /// Since the latest action.
    has_stolen: bool,
    is_being_sent_back: bool,
}

impl Keeper {
    pub fn new(system: Arc<dyn System>) -> Self {
        Self(Arc::new(Shared { system, state: Mutex::default() }))
    }

    /// `owner` was in front before the app was given a reason to come forward.
    pub fn suspect(&self, pid: u32, owner: Option<u32>, length: Duration) {
        let Some(owner) = owner.filter(|owner| *owner != pid) else { return };
        let (mut state, until) = (self.0.state.lock(), Instant::now() + length);
        let fresh =
            Suspect { until, owner, doubts: 0, has_stolen: false, is_being_sent_back: false };
        let suspect = state.suspects.entry(pid).or_insert(fresh);
        (suspect.until, suspect.owner, suspect.has_stolen) =
            (suspect.until.max(until), owner, false);
        if !state.is_watching {
            let shared = Arc::clone(&self.0);
            let thread = std::thread::Builder::new().name("focus-keeper".to_owned());
            state.is_watching = thread.spawn(move || shared.watch()).is_ok();
        }
    }

    /// Watches the app during `work` and for `aftermath`. Says whether the focus was given back so far.
    pub fn during<T>(&self, pid: u32, aftermath: Duration, work: impl FnOnce() -> T) -> (T, bool) {
        let system = &*self.0.system;
        self.suspect(pid, system.front_pid(), aftermath);
        let result = work();
        if let Some(suspect) = self.0.state.lock().suspects.get_mut(&pid) {
            suspect.until = suspect.until.max(Instant::now() + aftermath);
        }
        if system.front_pid() == Some(pid) {
            self.0.tend();
        }
        let mut has_stolen = false;
        let is_settled = || {
            let state = self.0.state.lock();
            let suspect = state.suspects.get(&pid);
            has_stolen = suspect.is_some_and(|it| it.has_stolen);
            Ok(!suspect.is_some_and(|it| it.is_being_sent_back))
        };
        let _ = crate::comes_true(&platform::Stop::after(aftermath), aftermath, is_settled);
        (result, has_stolen)
    }

    pub fn note_own_input(&self) {
        self.0.state.lock().own_input = Some(Instant::now());
    }

    /// For when an agent asks for the foreground.
    pub fn stand_down(&self) {
        self.0.state.lock().suspects.clear();
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.stand_down();
    }
}

impl Shared {
    fn watch(&self) {
        let bell = Bell::default();
        let _observing = self.system.observe(None, bell.clone());
        loop {
            let heard = bell.rings();
            self.tend();
            let mut state = self.state.lock();
            state.is_watching = !state.suspects.is_empty();
            if !state.is_watching {
                return;
            }
            drop(state);
            bell.wait(heard, Instant::now() + LOOK_AGAIN);
        }
    }

    /// No lock is held while it waits for the owner, which may be frozen or have ended.
    fn tend(&self) {
        let Some((thief, owner)) = self.find_theft() else { return };
        let is_back = Front { pid: owner, window: None }.give_back(&*self.system).is_some();
        let suspects = &mut self.state.lock().suspects;
        match suspects.get_mut(&thief).filter(|_| is_back) {
            Some(suspect) => (suspect.has_stolen, suspect.is_being_sent_back) = (true, false),
            None => drop(suspects.remove(&thief)),
        }
    }

    fn find_theft(&self) -> Option<(u32, u32)> {
        let State { suspects, own_input, .. } = &mut *self.state.lock();
        suspects.retain(|_, suspect| Instant::now() < suspect.until);
        let front = self.system.front_pid()?;
        let since_ours = own_input.map_or(Duration::MAX, |it| it.elapsed().saturating_sub(SLACK));
        let came_lately = |signs: &[(u32, Duration)]| {
            signs
                .iter()
                .any(|(kind, lately)| self.system.time_since(*kind) < since_ours.min(*lately))
        };
        if let Some(suspect) = suspects.get_mut(&front) {
            if suspect.is_being_sent_back {
                return None;
            }
            suspect.doubts += u8::from(came_lately(&MAYBE_CHOICES));
            if !came_lately(&CHOICES) && suspect.doubts <= MOST_DOUBTS {
                suspect.is_being_sent_back = true;
                return Some((front, suspect.owner));
            }
        }
        suspects.remove(&front);
        suspects.values_mut().for_each(|suspect| suspect.owner = front);
        None
    }
}
