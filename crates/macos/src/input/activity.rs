//! Telling the person's input from ours.
//!
//! macOS counts and times each kind of event, also during secure keyboard entry, when no monitor
//! hears a key. What we post through the person's devices is in those figures, and is taken out here.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::timing::{MACOS_CHOICE_PRIORITY_TIME, MACOS_OWN_EVENT_LAG};
use platform::{Choice, PersonInput};

use super::events::kind::*;
use super::events::{Event, EventPayload};
use super::keys::CAPS_LOCK;
use crate::system::System;

const KEYS: &[u32] = &[KEY_DOWN, KEY_UP, FLAGS_CHANGED];
const CLICKS: &[u32] = &[LEFT_DOWN, LEFT_UP];
/// The other pointer events. A finger that rests on a trackpad is not among them.
const OTHER_POINTING: &[u32] = &[
    MOVED,
    WHEEL,
    LEFT_DRAGGED,
    RIGHT_DOWN,
    RIGHT_UP,
    RIGHT_DRAGGED,
    OTHER_DOWN,
    OTHER_UP,
    OTHER_DRAGGED,
];
/// The key codes from the right Command key to Fn.
const MODIFIER_CODES: std::ops::RangeInclusive<u16> = 0x36..=0x3f;

/// Tracks the person's input, by subtracting our own events from the system's counts.
pub(crate) struct Activity {
    system: Arc<dyn System>,
    state: Mutex<ActivityState>,
}

struct ActivityState {
    /// One counter each for `KEYS`, `CLICKS` and `OTHER_POINTING`.
    counters: [EventCounter; 3],
    own_keys: HashSet<u16>,
    own_buttons: HashSet<u32>,
}

/// Counts some kinds of event, and tracks when we and the person last made one.
struct EventCounter {
    kinds: &'static [u32],
    count: u32,
    counted_at: Instant,
    /// Our events that the count does not show yet.
    own_to_come: u32,
    last_own: Option<Instant>,
    last_person: Option<Instant>,
}

fn count(system: &dyn System, kinds: &[u32]) -> u32 {
    kinds.iter().fold(0, |sum, kind| sum.wrapping_add(system.event_count(*kind)))
}

fn latest(system: &dyn System, kinds: &[u32]) -> Option<Instant> {
    // Our clock is read first, so that a delay cannot make an old event seem new.
    kinds.iter().filter_map(|kind| Instant::now().checked_sub(system.time_since(*kind))).max()
}

impl EventCounter {
    fn new(system: &dyn System, kinds: &'static [u32]) -> Self {
        let (counted_at, count) = (Instant::now(), count(system, kinds));
        Self { kinds, count, counted_at, own_to_come: 0, last_own: None, last_person: None }
    }

    fn is_after_ours(&self, at: Instant) -> bool {
        self.last_own.is_none_or(|own| at > own + MACOS_OWN_EVENT_LAG)
    }

    /// Reads the system's figures again. An event is the person's if it came well after ours, or if
    /// there are more than we posted.
    fn update(&mut self, system: &dyn System) {
        let (now, count) = (Instant::now(), count(system, self.kinds));
        let (added, latest) = (count.wrapping_sub(self.count), latest(system, self.kinds));
        let by_person = match added > self.own_to_come {
            true => latest.max(Some(self.counted_at)),
            false => latest.filter(|at| self.is_after_ours(*at)),
        };
        self.last_person = self.last_person.max(by_person);
        // The window server may merge or drop an event, which then never shows.
        self.own_to_come =
            if self.is_after_ours(now) { 0 } else { self.own_to_come.saturating_sub(added) };
        (self.count, self.counted_at) = (count, now);
    }
}

impl Activity {
    pub fn new(system: Arc<dyn System>) -> Self {
        let counters =
            [KEYS, CLICKS, OTHER_POINTING].map(|kinds| EventCounter::new(&*system, kinds));
        let state =
            ActivityState { counters, own_keys: HashSet::new(), own_buttons: HashSet::new() };
        Self { system, state: Mutex::new(state) }
    }

    /// Records an event of ours. Call it before each event that we post through the person's
    /// devices.
    pub fn note_own(&self, event: &Event) {
        let mut state = self.state.lock();
        let kind = match event.payload {
            EventPayload::Key { code, is_down, .. } => {
                if is_down {
                    state.own_keys.insert(code)
                } else {
                    state.own_keys.remove(&code)
                };
                KEY_DOWN
            }
            EventPayload::Mouse { kind, button, .. } => {
                if [LEFT_DOWN, RIGHT_DOWN, OTHER_DOWN].contains(&kind) {
                    state.own_buttons.insert(button);
                } else if event.payload.is_release() {
                    state.own_buttons.remove(&button);
                }
                kind
            }
            EventPayload::Wheel { .. } => WHEEL,
            EventPayload::Media(_) => return,
        };
        for counter in state.counters.iter_mut().filter(|counter| counter.kinds.contains(&kind)) {
            counter.update(&*self.system);
            (counter.own_to_come, counter.last_own) =
                (counter.own_to_come + 1, Some(Instant::now()));
        }
    }

    pub fn person_input(&self) -> PersonInput {
        let (system, mut state) = (&*self.system, self.state.lock());
        state.counters.iter_mut().for_each(|counter| counter.update(system));
        let ActivityState { counters: [keys, clicks, pointing], own_keys, own_buttons } = &*state;
        let is_held = |code: &u16| {
            *code != CAPS_LOCK && !own_keys.contains(code) && system.is_key_down(*code)
        };
        let held: Vec<_> = (0..128).filter(is_held).collect();
        PersonInput {
            last_key: keys.last_person,
            last_pointer: clicks.last_person.max(pointing.last_person),
            requested_window: None,
            has_chosen_focus: false,
            last_choice: last_choice(system, keys, clicks),
            holds_key: !held.is_empty(),
            holds_modifier: held.iter().any(|code| MODIFIER_CODES.contains(code)),
            holds_button: (0..5).any(|it| !own_buttons.contains(&it) && system.is_button_down(it)),
        }
    }
}

fn last_choice(system: &dyn System, keys: &EventCounter, clicks: &EventCounter) -> Choice {
    // Command-Tab switches as Command comes up. The Shift of a capital has keys after it.
    let modifier = latest(system, &[FLAGS_CHANGED])
        .filter(|at| keys.is_after_ours(*at) && Some(*at) > latest(system, &[KEY_DOWN]));
    let clear = clicks.last_person.max(modifier);
    // Return in Spotlight picks an app, and so does a swipe to another Space.
    let possible = keys.last_person.max(latest(system, &[GESTURE]));
    match (clear, possible) {
        (Some(at), _) if at.elapsed() < MACOS_CHOICE_PRIORITY_TIME || clear >= possible => {
            Choice::At(at)
        }
        (_, Some(at)) => Choice::Perhaps(at),
        (_, None) => Choice::Never,
    }
}
