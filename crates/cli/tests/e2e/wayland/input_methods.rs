//! Keys beside an input method: GNOME's IBus, which gets each key in a text field, and fcitx.

use serde_json::json;
use testkit::{Key, Toolkit, until};

use super::gnome::{ask_shell, tell_shell};
use super::{in_foreground, on_wayland};
use crate::stage::{Stage, chords};

/// Counts the keys that the Shell hands to IBus from now on, in `test.filtered`.
fn count_keys_for_ibus(stage: &Stage) {
    let code = "const context = Main.inputMethod._context, usual = context.process_key_event_async; \
        test.filtered = 0; \
        void (context.process_key_event_async = (...all) => (test.filtered++, usual.apply(context, all)))";
    tell_shell(&stage.desk, code);
}

on_wayland!(under_gnome_our_keys_go_past_ibus_and_the_persons_through_it: Gtk3, Gtk4, Chromium);
fn under_gnome_our_keys_go_past_ibus_and_the_persons_through_it(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    count_keys_for_ibus(&stage);
    let text = "Zoë’s “A–Z”: It Is ALL Here!";
    stage.edit("notes", "");
    for _ in 0..4 {
        stage.act("insert", in_foreground(json!({"text": text, "route": "type"}))).completed();
        assert_eq!(stage.app.state()["notes"], text);
        stage.app.events();
        stage.act("key", in_foreground(json!({"key": "ctrl+a"}))).completed();
        assert_eq!(chords(&stage.app.events()), ["control+a"]);
        stage.act("key", in_foreground(json!({"key": "backspace"}))).completed();
        assert_eq!(stage.app.state()["notes"], "");
    }
    stage.person.assert_restored();

    stage.desk.session.activate(stage.app.window);
    until("IBus gets the person's keys", || {
        stage.person.tap(Key::K);
        ask_shell(&stage.desk, "test.filtered > 0").contains("'true'")
    });
    until("they arrive", || stage.app.state()["notes"].as_str().unwrap().starts_with('k'));
}

on_wayland!(a_letter_that_fcitx_may_compose_is_not_completed);
fn a_letter_that_fcitx_may_compose_is_not_completed() {
    let mut desk = crate::desk();
    let _fcitx = crate::input_methods::fcitx(&mut desk);
    let stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    stage.edit("notes", "");
    stage.act("key", in_foreground(json!({"key": "a"}))).unknown();
    stage.act("key", in_foreground(json!({"key": "f9"}))).completed();
}
