//! Keeping an action and the person's input apart: waiting for a pause, yielding when it ends, and
//! watching for a menu that would take their keys.

use std::time::{Duration, Instant};

use protocol::timing::{KEY_DELAY_LIMIT, LATE_IN_A_PAUSE, PAUSE_WAIT};

use super::InputSession;
use crate::sending::Pause;
use crate::sending::menu_watch::MenuWatch;
use crate::{Code, Error, Restoration, Result, StopToken, Subscription, Window};

const POLL: Duration = Duration::from_millis(20);

/// A pause in the person's input that the action relies on.
pub(super) struct Paused {
    kind: Pause,
    pub since: Instant,
    pub delayed_keys: Option<Subscription>,
    first_key: Option<Instant>,
}

impl InputSession {
    /// Waits for a pause of this kind in the person's input, or fails with `PERSON_ACTIVE`. It is
    /// for a route that is over in an instant.
    pub fn await_gap(&self, kind: Pause, stop: &StopToken) -> Result<()> {
        self.wait(kind, stop, || Ok(true))
    }

    /// Like [`Self::await_gap`], for a route that takes time. Until the action ends, the person's
    /// keys are delayed where that can be done, and the action yields to the person.
    pub fn await_pause(&self, kind: Pause, stop: &StopToken) -> Result<()> {
        let desktop = &self.sender.desktop;
        self.wait(kind, stop, || {
            let (since, Ok(delayed_keys)) = (stop.now(), desktop.delay_keys()) else {
                return Ok(false);
            };
            // A key that went down just now would never come up for its app.
            let is_still_paused = kind.obstacle(&desktop.person_input()?, stop.now()).is_none();
            if is_still_paused {
                let paused = Paused { kind, since, delayed_keys, first_key: None };
                let _earlier = self.state.lock().paused.replace(paused);
            }
            Ok(is_still_paused)
        })
    }

    /// Like [`Self::await_pause`], for a menu, which takes longer than the end of a short pause lasts.
    pub fn await_long_pause(&self, stop: &StopToken) -> Result<()> {
        let is_late = |key: Instant| LATE_IN_A_PAUSE.contains(&(stop.now() - key));
        while !self.may_hold_keys()
            && self.sender.desktop.person_input()?.last_key.is_some_and(is_late)
        {
            stop.pause(POLL)?;
            self.note_wait();
        }
        self.await_pause(Pause::Everything, stop)
    }

    /// Waits until there is a pause of this kind, and `take` has made use of it.
    fn wait(&self, kind: Pause, stop: &StopToken, take: impl Fn() -> Result<bool>) -> Result<()> {
        let relied_on = self.state.lock().paused.as_ref().map(|paused| paused.kind);
        if relied_on.is_some_and(|relied_on| relied_on >= kind.max(Pause::Keyboard)) {
            return Ok(());
        }
        // A new pause would hide a key that has ended the earlier one.
        self.yield_to_person()?;
        let _phase = tracing::info_span!("person", pause = ?kind).entered();
        let patience = stop.within(PAUSE_WAIT);
        loop {
            let busy = kind.obstacle(&self.sender.desktop.person_input()?, stop.now());
            if busy.is_none() && take()? {
                return Ok(());
            }
            // The person's keys must not stay delayed while we wait for a pause.
            self.yield_to_person()?;
            if let Some(busy) = busy.clone().filter(|_| !self.end_menu_watch()) {
                return Err(busy);
            }
            if patience.pause(POLL).is_err() {
                return stop.check().and(Err(busy.unwrap_or(Code::PersonActive.into())));
            }
            self.note_wait();
        }
    }

    /// Whether the action relies on a pause, or delays the person's keys.
    pub fn may_hold_keys(&self) -> bool {
        let state = self.state.lock();
        state.paused.is_some() || state.menu_watch.as_ref().is_some_and(MenuWatch::delays_keys)
    }

    /// Fails once the person has ended the pause that the action relies on.
    pub fn yield_to_person(&self) -> Result<()> {
        if !self.may_hold_keys() {
            return Ok(());
        }
        let input = self.sender.desktop.person_input()?;
        let mut state = self.state.lock();
        let is_kept_waiting = |watch: &MenuWatch| {
            watch.is_overdue(KEY_DELAY_LIMIT) && input.last_key > Some(watch.since)
        };
        if state.menu_watch.as_ref().is_some_and(is_kept_waiting) {
            return Err(Error::new(
                Code::PersonActive,
                "The person is typing, and a menu is open.",
            ));
        }
        let Some(paused) = &mut state.paused else { return Ok(()) };
        paused.first_key = paused.first_key.or(input.last_key.filter(|at| *at > paused.since));
        let now = self.sender.desktop.clock().now();
        let is_due = |at: Instant| paused.delayed_keys.is_none() || now - at > KEY_DELAY_LIMIT;
        let what = if paused.first_key.is_some_and(is_due) {
            "The person began to type."
        } else if paused.kind == Pause::Everything && input.last_pointer > Some(paused.since) {
            "The person used the pointer."
        } else {
            return Ok(());
        };
        Err(Error::new(Code::PersonActive, what))
    }

    /// Starts to watch for a menu, which would take the person's keyboard. Call it just before
    /// events that may open one.
    pub fn watch_for_menu(&self, window: &Window, stop: &StopToken) {
        if !self.may_hold_keys() {
            // A menu that an earlier event opened may have had the person's keys until now.
            self.end_menu_watch();
            let watch = self.sender.menu_watches.begin(&self.sender.desktop, window, stop);
            let _earlier = self.state.lock().menu_watch.replace(watch);
        }
    }

    /// Ends the watch for a menu. Returns false, and keeps the watch, if a menu is open that would
    /// take the person's keys.
    fn end_menu_watch(&self) -> bool {
        let Some(watch) = self.state.lock().menu_watch.take() else { return true };
        if !watch.has_menu(&*self.sender.desktop) {
            return true;
        }
        self.state.lock().menu_watch = Some(watch);
        self.note_menu();
        false
    }

    /// Records that the action has opened a menu, which has the person's keyboard until it is
    /// closed.
    pub fn note_menu(&self) {
        let mut state = self.state.lock();
        state.ending.focus = Some(Restoration::Restored);
        let unshielded = state.menu_watch.as_ref().filter(|watch| !watch.delays_keys());
        state.menu_took_keys = state.menu_took_keys.or(unshielded.map(|watch| watch.since));
    }
}
