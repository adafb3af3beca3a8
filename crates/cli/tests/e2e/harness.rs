//! The judges themselves: each must notice what the other tests rely on it to notice.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;
use testkit::{Button, Key, Toolkit, is_running, until};

use crate::desk;
use crate::stage::on_each;
use crate::system::PLAIN;

#[test]
fn the_person_notices_each_kind_of_disturbance() {
    let desk = desk();
    let app = desk.app(PLAIN);
    let mut person = desk.person();
    let (session, cover) = (&desk.session, person.cover.window);
    let disturbances: [(&str, &dyn Fn()); _] = [
        ("a brief loss of focus", &|| {
            [app.window, cover].into_iter().for_each(|w| session.activate(w))
        }),
        ("a moved pointer", &|| session.move_pointer(300, 300)),
        ("a stray key", &|| {
            [true, false].into_iter().for_each(|down| session.set_key(Key::K, down))
        }),
        #[cfg(target_os = "linux")]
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

on_each!(the_log_holds_all_input_sent_before_it_is_read:
    Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, LibreOffice, Xterm, Tk, AppKit);
fn the_log_holds_all_input_sent_before_it_is_read(toolkit: Toolkit) {
    let desk = desk();
    let (app, session) = (desk.app(toolkit), &desk.session);
    session.activate(app.window);
    app.assert_untouched();
    for round in 0..10 {
        [true, false].into_iter().for_each(|down| session.set_key(Key::K, down));
        assert_eq!(app.events().fields("key_down", "key"), json!(["k"]), "key {round}");
    }
    let place = session.bounds(app.window);
    session
        .move_pointer(place.x + place.width as i32 * 3 / 4, place.y + place.height as i32 * 3 / 4);
    [true, false].into_iter().for_each(|down| session.set_button(Button::Left, down));
    let events = app.events();
    let presses = events.matching(json!({"type": "press"})).len().max(events.named("press").len());
    assert_eq!(presses, 1, "{events}");
}

#[test]
fn a_desktop_leaves_no_process_behind() {
    let desk = desk();
    let app = desk.app(Toolkit::USUAL);
    let processes = desk.processes();
    assert!(processes.contains(&app.pid));
    drop(desk);
    until("all have ended", || !processes.iter().copied().any(is_running));
}
