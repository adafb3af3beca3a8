//! Nothing happens but what was asked for.

use serde_json::json;
use testkit::{Button, Key, Toolkit, until, until_some};

use crate::stage::{Stage, on_canvas, on_each};

on_each!(setting_a_file_dialogs_name_does_not_submit_it: Gtk3, Qt6);
fn setting_a_file_dialogs_name_does_not_submit_it(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.app.run("save_as");
    let window = stage.cover_new_window("Save as");
    let seen = stage.agent.inspect_with(&stage.app, json!({"window": window}));
    let is_name = |element: &&serde_json::Value| {
        element["value"] == "draft.txt" && element["role"] == "textField"
    };
    let field = seen.elements().iter().find(is_name).expect("the name field");
    let after = stage
        .agent
        .act("type", &seen, json!({"element": field["id"], "text": "report é.txt"}))
        .completed();
    assert!(stage.app.events().named("saved").is_empty());
    stage.person.assert_undisturbed();

    stage.click(&after, "Save").completed();
    stage.app.wait_for(json!({"event": "saved", "name": "report é.txt"}));
}

#[cfg(target_os = "linux")]
#[test]
fn no_screen_reader_is_asked_for() {
    let stage = Stage::new(Toolkit::Qt5);
    stage.act_on("click", "Count", json!({})).completed();
    let mut ask = stage.desk.command("dbus-send");
    ask.args([
        "--print-reply",
        "--dest=org.a11y.Bus",
        "/org/a11y/bus",
        "org.freedesktop.DBus.Properties.Get",
    ]);
    let answer =
        ask.args(["string:org.a11y.Status", "string:ScreenReaderEnabled"]).output().expect("dbus");
    assert!(String::from_utf8_lossy(&answer.stdout).contains("boolean false"), "{answer:?}");
}

/// The app answers pings, and drops sent events without a word.
#[cfg(target_os = "linux")]
#[test]
fn an_unknown_toolkit_is_never_completed_on_a_ping_alone() {
    let desk = crate::desk();
    let host = desk.host();
    let app = testkit::App::start(&desk, &mut desk.python("deaf.py"), "libx11-6");
    let stage = Stage { app, host, agent: desk.agent(), person: desk.person(), desk };
    for (tool, arguments) in
        [("click", json!({"point": {"x": 0.5, "y": 0.5}})), ("key", json!({"key": "x"}))]
    {
        let reply = stage.act(tool, arguments);
        let events = stage.app.events();
        assert!(
            reply.outcome() != "completed" || !events.0.is_empty(),
            "{tool} got nothing: {reply}"
        );
        assert!(
            reply.outcome() != "refused" || events.0.is_empty(),
            "{tool} was refused, yet {events}"
        );
        stage.person.assert_undisturbed();
    }
    stage.act("click", json!({"point": {"x": 0.5, "y": 0.5}, "foreground": true}));
    stage.app.events().only("press");
}

on_each!(the_persons_open_menu_stays_open_and_gets_nothing: Gtk3, Qt6, Xterm);
fn the_persons_open_menu_stays_open_and_gets_nothing(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (theirs, session) =
        (stage.desk.app_with(Toolkit::Gtk3, &["--title", "Theirs"]), &stage.desk.session);
    session.activate(theirs.window);
    let place = session.bounds(theirs.window);
    session.move_pointer(place.x + 410, place.y + 183);
    session.set_button(Button::Right, true);
    theirs.wait_for(json!({"event": "menu_opened"}));
    session.set_button(Button::Right, false);
    theirs.events();
    stage.app.events();
    let before = session.surroundings();
    assert_eq!(before.popups.len(), 1);

    for (tool, effect) in [("click", "press"), ("key", "key_down")] {
        let seen = stage.look();
        let arguments = if tool == "click" { on_canvas(&seen) } else { json!({"key": "x"}) };
        let reply = stage.agent.act(tool, &seen, arguments);
        if reply.outcome() == "completed" {
            stage.app.events().only(effect);
        } else {
            reply.refused("SEAT_BUSY");
        }
        stage.app.assert_untouched();
        theirs.assert_untouched();
        assert_eq!(session.surroundings(), before);
    }
}

on_each!(another_window_of_the_same_app_gets_nothing: Gtk3, Qt6);
fn another_window_of_the_same_app_gets_nothing(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let session = &stage.desk.session;
    stage.app.run("second_window");
    let second = until_some("it is shown", || session.window("Second window"));
    session.activate(second);
    stage.app.events();
    let before = session.surroundings();

    stage.act("insert", json!({"text": "a b", "route": "type"})).completed();
    assert_eq!(stage.app.state()["name"], "a b");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    assert_eq!(session.surroundings(), before);

    // The person's keys still go to the window that they work in.
    stage.person.tap(Key::K);
    assert_eq!(stage.app.events().fields("key_down", "key"), json!(["k"]));
    assert_eq!(stage.app.state()["name"], "a b");
}

/// The server gives a new app the window ids of one that has just gone.
#[cfg(target_os = "linux")]
#[test]
fn a_loan_to_a_window_that_has_gone_does_not_take_the_focus_from_its_successor() {
    let desk = crate::desk();
    let (_host, agent) = (desk.host(), desk.agent());
    let mut first = desk.app(Toolkit::Tk);
    let _person = desk.person();
    agent.inspect(&first);
    first.kill();
    let second = desk.app_with(Toolkit::Tk, &["--title", "Successor"]);
    desk.session.activate(second.window);
    second.command("focus", json!({"control": "notes"}));
    let (started, mut typed) = (std::time::Instant::now(), 0);
    while started.elapsed().as_secs() < 2 {
        desk.session.press(&[testkit::Key::K]);
        typed += 1;
        assert_eq!(second.state()["notes"], "k".repeat(typed), "the person's key was lost");
    }
}

on_each!(typing_goes_on_when_the_person_leaves_the_window: Gtk3, Qt6, Chromium, Firefox, Tk);
fn typing_goes_on_when_the_person_leaves_the_window(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.desk.session.activate(stage.app.window);
    stage.edit("notes", "");
    let text = "The quick brown fox.\n".repeat(60);
    let arguments = json!({"text": text, "route": "type"});
    let call = stage.agent.begin_act("insert", &stage.look(), arguments);
    stage.app.wait_for(json!({"event": "key_down"}));
    stage.desk.session.activate(stage.person.cover.window);
    let reply = stage.agent.finish(call);
    until("every key has arrived", || stage.app.state()["notes"] == text);
    // A page with keys still to handle is slow to describe its text.
    let is_page = matches!(toolkit, Toolkit::Chromium | Toolkit::Firefox);
    if !(is_page && reply.code() == "INSERTION_UNVERIFIED") {
        reply.completed();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_drag_does_not_go_on_in_the_successor_of_its_window() {
    let mut stage = Stage::new(Toolkit::Tk);
    let call = stage.begin_long_drag(json!({}));
    // The host must miss the moment in which the id belongs to no window.
    stage.host.freeze();
    stage.app.kill();
    let successor = stage.desk.app_with(Toolkit::Tk, &["--title", "Successor"]);
    assert_eq!(successor.window, stage.app.window, "the server gave it another id");
    successor.events();
    stage.host.thaw();
    stage.agent.finish(call).unknown();
    // The host may have been frozen between its check and one step.
    let events = successor.events();
    assert!(events.named("motion").len() <= 1 && events.named("release").is_empty(), "{events}");
}
