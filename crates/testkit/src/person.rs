//! The person at the desk, who works in a window that covers all others.

use std::sync::Arc;

use serde_json::json;

use crate::{App, Desk, Key, Session, Surroundings, system, until};

pub struct Person {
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
        let cover = App::start(desk, &mut command, needs);
        session.seat_person(cover.window);
        let mut person = Self { cover, before: session.surroundings(), session };
        person.return_to_work();
        person
    }

    /// They bring their window forward. What they see now is what must be kept.
    #[track_caller]
    pub fn return_to_work(&mut self) {
        self.session.activate(self.cover.window);
        crate::agent::HAS_TAKEN_THE_FOREGROUND.set(false);
        self.cover.events();
        self.assert_keyboard_works();
        self.before = self.session.surroundings();
    }

    pub fn tap(&self, key: Key) {
        self.session.press(&[key]);
    }

    /// Nothing reached their window, it never lost the focus, and all is as it was.
    #[track_caller]
    pub fn assert_undisturbed(&self) {
        if crate::agent::HAS_TAKEN_THE_FOREGROUND.take() {
            return self.assert_restored();
        }
        let now = self.session.surroundings();
        let stray = self.cover.events();
        assert!(stray.0.is_empty(), "the person's window logged {stray}");
        self.assert_as_before(now);
    }

    /// A host that is killed cannot give back a focus that it has taken.
    #[track_caller]
    pub fn assert_undisturbed_by_the_hosts_death(&mut self) {
        if crate::agent::HAS_TAKEN_THE_FOREGROUND.get() {
            self.return_to_work();
        }
        self.assert_undisturbed();
    }

    /// For foreground input and apps that take the focus: it may have left, and is back.
    #[track_caller]
    pub fn assert_restored(&self) {
        until("the person has the focus again", || {
            self.session.surroundings().focus == self.before.focus
        });
        let now = self.session.surroundings();
        let events = self.cover.events();
        let stray =
            ["press", "wheel", "key_down"].iter().any(|name| !events.named(name).is_empty());
        assert!(!stray, "the person's window logged {events}");
        self.assert_as_before(now);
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

    /// Their next key reaches their own window, with no modifier.
    #[track_caller]
    pub fn assert_keyboard_works(&self) {
        self.tap(Key::K);
        let events = self.cover.events();
        let typed = events.matching(json!({"event": "key_down", "key": "k", "mods": []}));
        assert_eq!(typed.len(), 1, "the person typed k, and their window logged {events}");
    }
}
