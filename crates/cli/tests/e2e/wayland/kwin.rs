//! What only KWin has.

use serde_json::json;
use testkit::{Desk, Toolkit};

use super::{in_foreground, on_wayland};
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
