//! The person at the desk, who works in a window that covers all others.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::agent::{HAS_BORROWED_THE_FOCUS, HAS_TAKEN_THE_FOREGROUND};
use crate::{App, Desk, Events, Key, Rhythm, Session, Surroundings, Typist, system, until};

/// The simulated person, with assertions that the agent left their work undisturbed.
pub struct Person {
    typist: Option<Typist>,
    pub cover: App,
    session: Arc<dyn Session>,
    before: Surroundings,
}

impl Person {
    #[track_caller]
    pub(crate) fn arrive(desk: &Desk) -> Self {
        let session: Arc<dyn Session> = desk.session.clone();
        let (x, y) = session.resting_place();
        session.move_pointer(x, y);
        let (mut command, needs) = system::cover(desk);
        let cover = App::start_without_relay(desk, &mut command, needs);
        session.seat_person(cover.window);
        let mut person = Self { typist: None, cover, before: session.surroundings(), session };
        person.return_to_work();
        person
    }

    /// Brings the person's window forward. Later assertions compare the desktop with its state now.
    #[track_caller]
    pub fn return_to_work(&mut self) {
        self.session.activate(self.cover.window);
        HAS_TAKEN_THE_FOREGROUND.set(false);
        HAS_BORROWED_THE_FOCUS.set(false);
        self.cover.events();
        self.assert_keyboard_works();
        self.before = self.session.surroundings();
    }

    /// Has the person start to type. From now on, each assertion about the person also checks every
    /// key so far.
    pub fn start_typing(&mut self, rhythm: Rhythm, moves_pointer: bool) {
        self.stop_typing();
        self.typist = Some(Typist::on(self.session.clone(), rhythm, moves_pointer));
    }

    /// Has the person stop typing, and checks every key so far.
    pub fn stop_typing(&mut self) {
        if let Some(typist) = self.typist.take() {
            self.events_besides(Some(&mut typist.finish()));
        }
    }

    /// Like [`Self::assert_undisturbed`], after a [`Typist`] has typed `typed`.
    #[track_caller]
    pub fn assert_undisturbed_after(&self, typed: String) {
        self.assert_undisturbed_with(Some(&mut { typed }));
    }

    pub fn tap(&self, key: Key) {
        self.session.press(&[key]);
    }

    /// Asserts that nothing reached the person's window, and that all is as it was. The window may
    /// have lost the focus only for an instant that a result reported.
    #[track_caller]
    pub fn assert_undisturbed(&self) {
        if HAS_TAKEN_THE_FOREGROUND.take() {
            return self.assert_restored();
        }
        self.assert_undisturbed_with(self.typist.as_ref().map(Typist::typed).as_deref_mut());
    }

    #[track_caller]
    fn assert_undisturbed_with(&self, typed: Option<&mut String>) {
        let now = self.session.surroundings();
        let mut stray = self.events_besides(typed);
        if HAS_BORROWED_THE_FOCUS.take() {
            stray.0.retain(|event| event["event"] != "focus_out" && event["event"] != "focus_in");
        }
        assert!(stray.0.is_empty(), "the person's window logged {stray}");
        self.assert_as_before(now);
    }

    #[track_caller]
    pub fn assert_undisturbed_by_the_hosts_death(&mut self) {
        // No result could report a borrowed focus.
        HAS_BORROWED_THE_FOCUS.set(true);
        self.assert_undisturbed();
    }

    /// Asserts that the person has the focus back, and that all else is as it was. Use it after
    /// foreground input, and with apps that take the focus.
    #[track_caller]
    pub fn assert_restored(&self) {
        // A new window may take the focus for an instant at any time, so one look must show it all.
        let (mut typed, now) = crate::until_some("the person has the focus again", || {
            let (typed, now) =
                (self.typist.as_ref().map(Typist::typed), self.session.surroundings());
            (now.focus == self.before.focus).then_some((typed, now))
        });
        let events = self.events_besides(typed.as_deref_mut());
        let stray = ["press", "wheel", "key_down", "drag_over"]
            .iter()
            .any(|name| !events.named(name).is_empty());
        assert!(!stray, "the person's window logged {events}");
        self.assert_as_before(now);
    }

    /// The log of the person's window without the person's own input. Asserts that all of that
    /// input arrived, in order.
    #[track_caller]
    fn events_besides(&self, typed: Option<&mut String>) -> Events {
        let mut events = self.cover.events();
        let Some(typed) = typed.map(std::mem::take) else { return events };
        let plain = events.matching(json!({"event": "key_down", "mods": []}));
        let arrived: String = plain.iter().filter_map(|key| key["key"].as_str()).collect();
        assert_eq!(arrived, typed, "the person's keys did not all reach their window in order");
        let (mut x, mut y) = self.session.resting_place();
        if crate::compositor().is_some() {
            // A Wayland app counts from its own corner.
            let corner = self.session.bounds(self.cover.window);
            (x, y) = (x - corner.x, y - corner.y);
        }
        let is_near =
            |at: &Value, rest: i32| at.as_i64().is_some_and(|at| at.abs_diff(rest.into()) <= 5);
        events.0.retain(|event| match event["event"].as_str() {
            Some("key_down" | "key_up") => event["key"] != "k" && event["key"] != "y",
            Some("motion") => !(is_near(&event["x"], x) && is_near(&event["y"], y)),
            _ => true,
        });
        events
    }

    #[track_caller]
    fn assert_as_before(&self, mut now: Surroundings) {
        let mut before = self.before.clone();
        before.order.retain(|window| now.order.contains(window));
        now.order.retain(|window| before.order.contains(window));
        assert_eq!(now, before, "the person's desktop changed");
        assert_eq!(self.session.held(), [""; 0], "input is stuck");
        self.assert_keyboard_works();
    }

    /// Asserts that the person's next key reaches their own window, with no modifier.
    #[track_caller]
    pub fn assert_keyboard_works(&self) {
        self.tap(Key::K);
        // An action that is just ending may delay the key.
        self.cover.wait_for(json!({"event": "key_down", "key": "k"}));
        until("their window has seen the key come up", || {
            let has_logged = |event| self.cover.has_logged(&event);
            // On Wayland the loss of the focus stands for the release of every key.
            has_logged(json!({"event": "key_up", "key": "k"}))
                || (crate::compositor().is_some() && has_logged(json!({"event": "focus_out"})))
        });
        let events = self.cover.events();
        let typed = events.matching(json!({"event": "key_down", "key": "k", "mods": []}));
        assert_eq!(typed.len(), 1, "the person typed k, and their window logged {events}");
    }
}
