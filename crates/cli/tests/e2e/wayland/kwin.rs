//! What only KWin has.

use serde_json::json;
use testkit::{Desk, Toolkit};

use super::{in_foreground, on_wayland};
use crate::shell::feed;
use crate::stage::Stage;

on_wayland!(a_stop_key_that_kwin_has_for_itself_is_refused);
fn a_stop_key_that_kwin_has_for_itself_is_refused() {
    let desk = crate::desk();
    crate::shell::run(&desk, &["stop-key", "ctrl+F1"]).exited(1).said("Another shortcut");
}

on_wayland!(a_wheel_that_gtk_may_ignore_is_not_completed: Gtk3, Gtk4);
fn a_wheel_that_gtk_may_ignore_is_not_completed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let turn = in_foreground(json!({"direction": "down", "amount": 1}));
    for _ in 0..2 {
        stage.act_on("scroll", "Row 5", turn.clone()).unknown();
    }
    assert!(stage.app.state()["scroll"].as_f64() > Some(0.0));
    stage.person.assert_restored();
}

on_wayland!(the_pointer_crosses_the_barrier_between_two_displays);
fn the_pointer_crosses_the_barrier_between_two_displays() {
    let mut stage = Stage::on(Desk::with_screen(crate::BINARY, 2560, 800), Toolkit::Gtk3, &[]);
    let (session, window) = (&stage.desk.session, stage.app.window);
    session.move_by(window, 1280 - session.bounds(window).x, 0);
    stage.person.return_to_work();
    assert!(session.surroundings().pointer.0 < 1280);
    let after = stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    assert_eq!(after["action"]["cursor_restoration"], "restored");
    stage.assert_counted_once();
    stage.person.assert_restored();
}

on_wayland!(a_shortcut_of_the_desktops_is_refused);
fn a_shortcut_of_the_desktops_is_refused() {
    let stage = Stage::new(Toolkit::Gtk3);
    // It shows the first workspace.
    stage.act("key", in_foreground(json!({"keys": ["a", "ctrl+f1"]}))).refused("UNSUPPORTED");
    assert!(stage.app.events().named("key_down").is_empty());
    stage.act("key", in_foreground(json!({"key": "alt+j"}))).completed();
    assert_eq!(stage.app.events().matching(json!({"event": "key_down", "key": "j"})).len(), 1);
}

// Before 6.7, KWin ignores the setting, and both displays change their workspace.
on_wayland!(a_window_stays_in_reach_if_only_the_other_display_changes_its_workspace);
fn a_window_stays_in_reach_if_only_the_other_display_changes_its_workspace() {
    let mut stage = Stage::on(Desk::with_screen(crate::BINARY, 2560, 800), Toolkit::Gtk3, &[]);
    let (session, window) = (stage.desk.session.clone(), stage.app.window);
    session.move_by(window, 1400 - session.bounds(window).x, 0);
    stage.person.return_to_work();
    let seen = stage.look();
    let spaces = stage.agent.call("spaces", json!({})).succeeded();
    let second = &spaces["displays"][0]["spaces"][1]["space_id"];
    stage.agent.call("switch_space", json!({"space_id": second})).completed();

    let report = feed(&mut stage.desk.product(&["doctor"]), b"").output;
    let version = report.split_once("KWin ").unwrap().1.split('.').take(2);
    if Vec::from_iter(version.map(|it| it.parse::<u32>().unwrap())) < vec![6, 7] {
        stage.click(&seen, "Count").refused("WINDOW_UNAVAILABLE");
    } else {
        let spaces = stage.agent.call("spaces", json!({})).succeeded();
        let current = |display: usize, at: usize| &spaces["displays"][display]["spaces"][at];
        assert_eq!(
            [&current(0, 1)["is_current"], &current(1, 0)["is_current"]],
            [true; 2],
            "{spaces}"
        );
        stage.click(&seen, "Count").completed();
        stage.assert_counted_once();
    }
}
