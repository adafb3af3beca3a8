//! The judges themselves: each must notice what the other tests rely on it to notice.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use testkit::{Button, Key, Toolkit, is_running, until};

use crate::desk;

#[test]
fn the_person_notices_each_kind_of_disturbance() {
    let desk = desk();
    let app = desk.app(Toolkit::Tk);
    let mut person = desk.person();
    let (session, cover) = (&desk.session, person.cover.window);
    let disturbances: [(&str, &dyn Fn()); 5] = [
        ("a brief loss of focus", &|| {
            [app.window, cover].into_iter().for_each(|w| session.activate(w))
        }),
        ("a moved pointer", &|| session.move_pointer(5, 5)),
        ("a stray key", &|| {
            [true, false].into_iter().for_each(|down| session.set_key(Key::K, down))
        }),
        ("another layout", &|| session.set_layout("de")),
        ("a held button", &|| session.set_button(Button::Left, true)),
    ];
    for (what, disturb) in disturbances {
        person.return_to_work();
        person.assert_undisturbed();
        disturb();
        assert!(
            catch_unwind(AssertUnwindSafe(|| person.assert_undisturbed())).is_err(),
            "missed {what}"
        );
    }
    assert!(session.held().iter().any(|held| held.starts_with("button 1")));
}

#[test]
fn the_barrier_comes_after_input_that_was_already_sent() {
    let desk = desk();
    for toolkit in
        [Toolkit::Gtk3, Toolkit::Gtk4, Toolkit::Qt5, Toolkit::Qt6, Toolkit::Tk, Toolkit::Xterm]
    {
        let app = desk.app(toolkit);
        desk.session.activate(app.window);
        for _ in 0..20 {
            desk.session.set_key(Key::K, true);
            desk.session.set_key(Key::K, false);
            assert_eq!(app.events().fields("key_down", "key"), json!(["k"]), "{toolkit:?}");
        }
    }
}

#[test]
fn a_desktop_leaves_no_process_behind() {
    let desk = desk();
    let app = desk.app(Toolkit::Gtk3);
    let processes = desk.processes();
    assert!(processes.contains(&app.pid));
    drop(desk);
    until("all have ended", || !processes.iter().copied().any(is_running));
}
