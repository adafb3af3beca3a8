//! The person types on X11 while an agent launches apps, opens menus and takes the foreground.

use serde_json::json;
use testkit::{Key, Rhythm, Toolkit, Typist, until, until_some};

use crate::stage::{Stage, across_canvas, on_each};

#[test]
fn no_key_enters_an_app_that_starts() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.person.start_typing(Rhythm::Steady, true);
    let apps = [json!({"bundle_id": "org.xfce.mousepad"}), json!({"bundle_id": "featherpad"})];
    for application in apps.into_iter().chain([json!({"path": "/usr/bin/xterm"})]) {
        stage.agent.call("launch", json!({"application": application})).completed();
        stage.person.assert_restored();
    }
}

#[test]
fn no_key_slips_into_any_of_many_new_windows() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.person.start_typing(Rhythm::Racing, false);
    for (program, args) in
        [("xterm", json!(["-e", "cat"])), ("zenity", json!(["--entry"]))].iter().cycle().take(60)
    {
        let launched =
            stage.agent.call("launch", json!({"application": {"name": program}, "args": args}));
        let pid = launched.completed()["application"]["pid"].as_u64().unwrap();
        stage.person.assert_restored();
        crate::shell::signal(pid as u32, rustix::process::Signal::KILL);
    }
}

#[test]
fn no_key_enters_the_grab_of_a_button_that_gtk_2_activates() {
    let mut stage = Stage::new(Toolkit::Gtk2);
    stage.app.run("activate_on_click");
    stage.person.start_typing(Rhythm::Racing, false);
    stage.act_on("click", "Count", json!({})).completed();
    stage.person.assert_restored();
}

on_each!(no_key_enters_a_dialog_that_comes_at_once_or_late: Gtk3, Gtk4, Qt6);
fn no_key_enters_a_dialog_that_comes_at_once_or_late(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.app.command("late_modal", json!({"ms": 1200}));
    stage.person.start_typing(Rhythm::Steady, false);
    for button in ["Ask", "Other"] {
        stage.act_on("click", button, json!({})).completed();
        let dialog = stage.dialog();
        until("the dialog is shown", || stage.desk.session.is_shown(dialog));
        stage.app.events();
        stage.person.assert_restored();
        stage.app.run("close_modal");
        until("the dialog has closed", || stage.desk.session.window("Question").is_none());
        stage.person.assert_restored();
    }
}

on_each!(a_command_runs_with_its_menu_closed_while_they_type: Gtk3, Qt6);
fn a_command_runs_with_its_menu_closed_while_they_type(toolkit: Toolkit) {
    let mut stage = Stage::with_form(toolkit);
    stage.person.start_typing(Rhythm::Steady, true);
    stage.on_window("menu", json!({"path": ["File", "New"]})).completed();
    assert_eq!(stage.app.events().fields("menu", "item"), json!(["New"]));
    stage.person.assert_undisturbed();
}

on_each!(a_menu_opens_only_in_a_pause: Gtk3, Gtk4, Qt6, Tk);
fn a_menu_opens_only_in_a_pause(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    // The middle of the Options button.
    let click =
        json!({"point": {"x": 410, "y": 183, "unit": "pixel"}, "kind": "right", "animated": true});
    if toolkit == Toolkit::USUAL {
        stage.person.start_typing(Rhythm::Steady, false);
        stage.act("click", click.clone()).refused("PERSON_ACTIVE");
        stage.assert_nothing_happened();
    }
    stage.person.start_typing(Rhythm::Once, false);
    let reply = stage.act("click", click).completed();
    assert!(toolkit == Toolkit::Tk || reply["action"]["context_menu"].is_object(), "{reply}");
    stage.person.assert_restored();
}

on_each!(keys_that_come_while_a_menu_is_open_reach_their_window: Gtk3, Gtk4, Qt6);
fn keys_that_come_while_a_menu_is_open_reach_their_window(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let seen = stage.look();
    let click =
        json!({"element": seen.id("Options"), "kind": "right", "menu_path": ["More", "Export"]});
    let call = stage.agent.begin_act("click", &seen, click);
    let session = &stage.desk.session;
    until_some("the menu is open, or has been", || {
        let has_ended = stage.agent.result_so_far(call).is_some();
        (has_ended || !session.surroundings().popups.is_empty()).then_some(())
    });
    stage.person.start_typing(Rhythm::Steady, false);
    let reply = stage.agent.finish(call);
    let picked = if reply.outcome() == "completed" { json!(["Export"]) } else { json!([]) };
    assert!(reply.outcome() == "completed" || reply.code() == "PERSON_ACTIVE", "{reply}");
    assert_eq!(stage.app.events().fields("menu", "item"), picked);
    stage.person.assert_restored();
}

on_each!(an_app_that_freezes_with_its_menu_open_keeps_none_of_their_keys: Gtk3, Qt6);
fn an_app_that_freezes_with_its_menu_open_keeps_none_of_their_keys(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.run("freeze_in_menu");
    stage.act_on("click", "Options", json!({"kind": "right"}));
    stage.person.assert_keyboard_works();
    stage.app.thaw();
    until("the menu has closed", || stage.desk.session.surroundings().popups.is_empty());
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    stage.person.assert_restored();
}

#[test]
fn foreground_input_ends_at_their_first_key_and_takes_none() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let call = stage.begin_long_drag(json!({"foreground": true}));
    stage.person.start_typing(Rhythm::Steady, false);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    stage.person.assert_restored();
    let theirs =
        [json!({"event": "key_down", "key": "k"}), json!({"event": "key_down", "key": "y"})];
    let events = stage.app.events();
    assert!(theirs.into_iter().all(|key| events.matching(key).is_empty()), "{events}");
}

#[test]
fn a_shortcut_of_theirs_during_foreground_input_reaches_their_window() {
    let stage = Stage::new(Toolkit::USUAL);
    let call = stage.begin_long_drag(json!({"foreground": true, "modifiers": []}));
    stage.desk.session.press(&[Key::Control, Key::Y]);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    stage.person.cover.wait_for(json!({"event": "key_down", "key": "y", "mods": ["control"]}));
    assert!(stage.app.events().named("key_down").is_empty());
}

#[test]
fn real_keys_stop_when_their_window_is_minimised() {
    let stage = Stage::new(Toolkit::Gtk4);
    stage.edit("notes", "");
    let text = json!({"text": "x".repeat(30_000), "route": "type"});
    let call = stage.agent.begin_act("insert", &stage.look(), text);
    stage.app.wait_for(json!({"event": "key_down"}));
    stage.desk.session.minimize(stage.app.window);
    assert_eq!(stage.agent.finish(call).unknown().code(), "WINDOW_UNAVAILABLE");
    assert!(stage.person.cover.events().named("key_down").is_empty());
}

#[test]
fn background_text_stops_when_they_turn_to_its_window() {
    const LINES: usize = 5000;
    let stage = Stage::new(Toolkit::USUAL);
    stage.edit("notes", "");
    let text = json!({"text": "line\n".repeat(LINES), "route": "type"});
    let call = stage.agent.begin_act("insert", &stage.look(), text);
    stage.app.wait_for(json!({"event": "key_down"}));
    // As with a click in a task bar.
    let (x, y) = stage.desk.session.resting_place();
    stage.desk.session.click(x, y);
    stage.desk.session.activate(stage.app.window);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    assert!(stage.app.state()["notes"].as_str().unwrap().lines().count() < LINES);
}

on_each!(an_action_does_not_undo_their_choice_of_a_window: Gtk4, Qt6);
fn an_action_does_not_undo_their_choice_of_a_window(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let session = &stage.desk.session;
    // GTK 4 borrows the focus. In Qt, their window is one that the action guards against.
    let other = stage.desk.app_with(Toolkit::Gtk3, &["--title", "Chosen"]);
    let chosen = if toolkit == Toolkit::Gtk4 {
        other.window
    } else {
        stage.app.run("their_window");
        until_some("their window is shown", || session.window("Their window"))
    };
    session.activate(stage.person.cover.window);
    // A borrowing is dated at least halfway back to the last change of focus. So that change must
    // lie further before their choice than the borrowing lies after it.
    let seen = (0..8).map(|_| stage.look()).reduce(|_, latest| latest).unwrap();
    session.activate_late(chosen, &|| {
        stage.agent.act("key", &seen, json!({"key": "f5"})).completed();
    });
    // This action first has the guard of the last one judge what has happened.
    stage.act("key", json!({"key": "f5"})).completed();
    assert!(session.is_healthy());
    assert_eq!(session.surroundings().focus, Some(chosen));
}

#[test]
fn a_killed_host_gives_back_their_focus_and_pointer() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.begin_long_drag(json!({"foreground": true}));
    stage.host.kill();
    stage.wait_until_nothing_is_held();
    stage.person.assert_restored();
}

#[test]
fn a_target_that_changes_during_the_wait_is_not_clicked() {
    let stage = Stage::new(Toolkit::Gtk4);
    let (seen, session) = (stage.look(), &stage.desk.session);
    session.set_key(Key::Shift, true);
    let call = stage.agent.begin_act("click", &seen, json!({"element": seen.id("Count")}));
    // A look waits for the lane, which the click holds from its first check on.
    stage.agent.call("windows", json!({}));
    stage.look();
    stage.app.command("relabel", json!({"control": "count", "label": "Delete everything"}));
    session.set_key(Key::Shift, false);
    stage.agent.finish(call).refused("ELEMENT_CHANGED");
    assert!(stage.app.events().named("clicked").is_empty());
}

#[test]
fn a_borrowed_pointer_moves_no_focus_that_follows_the_mouse() {
    let desk = crate::desk();
    desk.session.let_focus_follow_pointer();
    let stage = Stage::on(desk, Toolkit::Gtk4, &[]);
    let typist = Typist::start(&stage.desk, Rhythm::Once, true);
    stage.act_on("click", "Count", json!({})).completed();
    let seen = stage.look();
    stage.agent.act("drag", &seen, across_canvas(&seen, json!({}))).completed();
    stage.person.assert_undisturbed_after(typist.finish());
    assert!(stage.person.cover.events().named("focus_out").is_empty());

    // The setting is in effect.
    let (session, at) = (&stage.desk.session, stage.desk.session.bounds(stage.app.window));
    session.move_pointer(at.x + 300, at.y + 300);
    session.activate(stage.app.window);
    session.move_pointer(1270, 400);
    session.move_pointer(1265, 405);
    until("the focus follows the person's own pointer", || {
        session.surroundings().focus == Some(stage.person.cover.window)
    });
}
