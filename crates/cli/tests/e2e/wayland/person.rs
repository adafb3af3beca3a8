//! A person who types while an agent works.

use serde_json::json;
use testkit::{Rhythm, Toolkit, Typist, is_on, until, until_some};

use super::{begin_typing, in_background, in_foreground, on_wayland};
use crate::stage::Stage;

/// The letters that have reached their window since this was last asked.
fn letters(stage: &Stage) -> String {
    let events = stage.person.cover.events();
    events.named("key_down").iter().filter_map(|key| key["key"].as_str()).collect()
}

pub fn assert_it_waits_for_their_pause(stage: &Stage) {
    let seen = stage.look();
    let click = in_foreground(json!({"element": seen.id("Count")}));
    let typist = Typist::start(&stage.desk, Rhythm::Steady, false);
    stage.agent.act("click", &seen, click.clone()).refused("PERSON_ACTIVE");
    assert_eq!(typist.finish(), letters(stage));
    stage.app.assert_untouched();

    let typist = Typist::start(&stage.desk, Rhythm::Once, false);
    stage.agent.act("click", &seen, click).completed();
    assert_eq!(typist.finish(), letters(stage));
    assert!(stage.app.events().named("key_down").is_empty());
    assert_eq!(stage.app.state()["count"], 1);
    stage.person.assert_restored();
}

on_wayland!(foreground_input_waits_for_their_pause);
fn foreground_input_waits_for_their_pause() {
    assert_it_waits_for_their_pause(&Stage::new(Toolkit::Gtk3));
}

on_wayland!(foreground_input_ends_when_they_begin_to_type);
fn foreground_input_ends_when_they_begin_to_type() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    let typist = Typist::start(&stage.desk, Rhythm::Steady, false);
    let reply = stage.agent.finish(call).unknown();
    assert_eq!(reply.code(), "PERSON_ACTIVE");
    let (typed, notes) = (typist.finish(), stage.app.state()["notes"].to_string());
    assert!(notes.len() < 20_000);
    if is_on("kwin") {
        assert!(reply.to_string().contains("a key of theirs may have entered"), "{reply}");
        letters(&stage);
    } else {
        assert_eq!(letters(&stage), typed);
        assert!(!notes.contains(['k', 'y']), "{notes}");
    }
    stage.person.assert_restored();
}

on_wayland!(a_late_dialog_gets_none_of_their_keys);
fn a_late_dialog_gets_none_of_their_keys() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.person.start_typing(Rhythm::Steady, false);
    for _ in 0..3 {
        stage.act_on("click", "Count", in_background(json!({}))).completed();
        stage.app.run("modal");
        stage.dialog();
        stage.person.assert_restored();
        stage.app.run("close_modal");
        until("the dialog has closed", || stage.desk.session.window("Question").is_none());
    }
    assert!(stage.app.events().named("key_down").is_empty());
}

on_wayland!(a_launched_app_gets_none_of_their_keys_and_their_own_app_gets_the_focus);
fn a_launched_app_gets_none_of_their_keys_and_their_own_app_gets_the_focus() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let session = stage.desk.session.clone();
    stage.person.start_typing(Rhythm::Steady, false);
    let mousepad = json!({"application": {"bundle_id": "org.xfce.mousepad"}});
    stage.agent.call("launch", mousepad).completed();
    until_some("it has a window", || session.window("Mousepad"));
    stage.person.assert_restored();

    let theirs = stage.desk.app_with(Toolkit::Gtk3, &["--title", "Theirs"]);
    theirs.wait_for(json!({"event": "key_down"}));
    assert_eq!(session.surroundings().focus, Some(theirs.window));
}

on_wayland!(a_killed_host_gives_back_their_focus_pointer_and_keyboard);
fn a_killed_host_gives_back_their_focus_pointer_and_keyboard() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.begin_long_drag(json!({"foreground": true}));
    stage.host.kill();
    stage.app.wait_for(json!({"event": "release"}));
    // Under sway, which does not tell of the pointer, the focus would follow it to the app.
    stage.person.assert_restored();
}

on_wayland!(a_killed_host_keeps_no_new_window_from_the_focus);
fn a_killed_host_keeps_no_new_window_from_the_focus() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.act_on("click", "Count", in_background(json!({}))).completed();
    stage.host.kill();
    let (theirs, session) =
        (stage.desk.app_with(Toolkit::Gtk3, &["--title", "Theirs"]), &stage.desk.session);
    until("it has the focus", || session.surroundings().focus == Some(theirs.window));
}
