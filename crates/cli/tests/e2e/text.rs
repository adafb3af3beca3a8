//! `type`, `insert` and `key`: the app holds exactly the text, and passwords stay secret.

use std::path::Path;

use serde_json::json;
use testkit::{Key, Toolkit};

use crate::stage::{Stage, chords, on_each};
use crate::system::COMMAND;

fn samples() -> [String; 4] {
    let ascii = (' '..='~').collect();
    let cjk = ('\u{4e00}'..).take(300).collect();
    [ascii, "ÀÑ ß ø héllo 世界 🙂".into(), cjk, "one\ntwo".into()]
}

on_each!(keys_give_exact_text_on_each_layout: Gtk3, Gtk4, Qt5, Qt6, Tk, Xterm, Chromium, Firefox);
#[cfg(target_os = "linux")]
fn keys_give_exact_text_on_each_layout(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    for layout in ["us", "de", "fr"] {
        // Every change of the key map costs the window manager much time, so one test has them all.
        let mut parts = samples();
        if (toolkit, layout) != (Toolkit::Gtk3, "us") {
            parts[2] = parts[2].chars().take(20).collect();
        }
        let text = parts.concat();
        stage.desk.session.set_layout(layout);
        stage.person.return_to_work();
        stage.edit("notes", "");
        let reply = stage.act("insert", json!({"text": text, "route": "type"}));
        assert_eq!(stage.app.state()["notes"], text, "on {layout}: {reply}");
        reply.completed();
        stage.app.events();

        stage.act("key", json!({"key": "a", "modifiers": ["control"]})).completed();
        assert_eq!(chords(&stage.app.events()), ["control+a"], "on {layout}");
        stage.person.assert_undisturbed();
    }
}

/// The window manager stops to read the map after each change.
#[cfg(target_os = "linux")]
#[test]
fn a_lone_accent_early_in_a_text_does_not_make_the_key_map_change_for_each_later_character() {
    let stage = Stage::new(Toolkit::Gtk3);
    let text = format!("é{}{}", "-".repeat(60), ('\u{4e00}'..).take(40).collect::<String>());
    stage.edit("notes", "");
    stage.desk.session.keymap_changes();
    stage.act("insert", json!({"text": text, "route": "type"})).completed();
    assert_eq!(stage.app.state()["notes"], text);
    let changes = stage.desk.session.keymap_changes();
    assert!((2..=16).contains(&changes), "{changes} changes for 41 characters");
}

on_each!(caps_lock_changes_no_text_and_stays_on: Gtk3, Qt6, Xterm);
fn caps_lock_changes_no_text_and_stays_on(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.person.tap(Key::CapsLock);
    stage.person.cover.events();
    let locks = stage.desk.session.surroundings().locks;
    for foreground in [false, true] {
        stage.edit("notes", "");
        stage
            .act("insert", json!({"text": "aB é É 1", "route": "type", "foreground": foreground}))
            .completed();
        assert_eq!(stage.app.state()["notes"], "aB é É 1", "foreground: {foreground}");
        assert_eq!(stage.desk.session.surroundings().locks, locks);
    }
}

on_each!(type_replaces_and_insert_adds_at_the_caret: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn type_replaces_and_insert_adds_at_the_caret(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("name", "kept");
    for text in samples().into_iter().chain([String::new()]) {
        let after = stage.act_on("type", "Notes", json!({"text": text}));
        assert_eq!(stage.app.state()["notes"], text, "{after}");
        assert_eq!(after.completed()["action"]["evidence"], "read_back");
        assert!(!stage.app.events().named("edited").is_empty(), "the app did not notice the edit");
    }
    assert_eq!(stage.app.state()["name"], "kept");

    for control in ["name", "notes"] {
        stage.edit(control, "");
        stage.app.command("set_text", json!({"control": control, "text": "é[]世", "caret": 2}));
        let after = stage.act("insert", json!({"text": "ø🙂"})).completed();
        stage.agent.act("insert", &after, json!({"text": "!"})).completed();
        assert_eq!(stage.app.state()[control], "é[ø🙂!]世");

        let selected = stage.act("key", json!({"key": "cmd+a"})).delivered();
        stage.agent.act("insert", &selected, json!({"text": "new"})).completed();
        assert_eq!(stage.app.state()[control], "new");
    }
    stage.person.assert_undisturbed();
}

on_each!(the_longest_text_arrives_whole: Gtk3, Qt6, AppKit);
fn the_longest_text_arrives_whole(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let text = "fifteen lettérs\n".repeat(4096);
    stage.act_on("type", "Notes", json!({"text": text})).completed();
    assert!(stage.app.state()["notes"] == text);
    stage.app.events();
    stage.act_on("type", "Notes", json!({"text": text + "x"})).refused("INVALID_ARGUMENTS");
    stage.assert_nothing_happened();
}

on_each!(text_that_a_control_does_not_take_is_never_completed: Gtk3, Qt6, AppKit);
fn text_that_a_control_does_not_take_is_never_completed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.act_on("type", "Count", json!({"text": "a b"})).refused("VALUE_NOT_SETTABLE");
    stage.app.command("disable", json!({"control": "notes"}));
    stage.act_on("type", "Notes", json!({"text": "x"})).refused("ELEMENT_DISABLED");
    stage.assert_nothing_happened();

    stage.app.command("limit", json!({"control": "name", "length": 3}));
    let after = stage.act_on("type", "Name", json!({"text": "too long"})).unknown();
    assert_eq!(after.code(), "TYPING_UNVERIFIED");
    assert_eq!(after.element("Name")["value"], stage.app.state()["name"]);
    stage.edit("name", "abc");
    assert_eq!(
        stage.act("insert", json!({"text": "more"})).unknown().code(),
        "INSERTION_UNVERIFIED"
    );
}

on_each!(keys_arrive_once_and_in_order: Gtk3, Gtk4, Qt6, Tk, AppKit);
fn keys_arrive_once_and_in_order(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (held, last) = (json!(["Shift", "alt"]), "alt+shift+f5");
    let sequence = json!([{"key": "Esc"}, {"key": "Return"}, {"key": "F5", "modifiers": held}]);
    let with_command = format!("{COMMAND}+j");
    let cases = [
        (json!({"key": "left", "repeat": 3}), vec!["left"; 3]),
        (json!({"key": "j", "modifiers": ["command"]}), vec![&with_command]),
        (json!({"keys": sequence}), vec!["escape", "return", last]),
    ];
    for (arguments, expected) in cases {
        let after = stage.act("key", arguments).delivered();
        assert_eq!(after["action"]["keys_sent"], expected.len());
        let events = stage.app.events();
        assert_eq!(chords(&events), expected);
        assert_eq!(events.named("key_up").len(), events.named("key_down").len(), "{events}");
    }
    stage.person.assert_undisturbed();
}

// Alt+F4 and Alt+Tab are the window manager's when they come from the person's keyboard.
on_each!(a_chord_never_reaches_the_window_manager: Gtk3, Qt6, Xterm);
fn a_chord_never_reaches_the_window_manager(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    for key in ["alt+tab", "ctrl+alt+right", "alt+f4"] {
        let reply = stage.act("key", json!({"key": key}));
        let arrived = !chords(&stage.app.events()).is_empty();
        assert_eq!(reply.outcome() == "completed", arrived, "{key}: {reply}");
        stage.person.assert_undisturbed();
    }
}

const SECRET: &str = "correct-horse-battery-staple";

on_each!(a_password_shows_neither_value_nor_length: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn a_password_shows_neither_value_nor_length(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    // On Wayland, only a host that has looked hears where the focus goes.
    stage.look();
    stage.edit("password", "");
    let empty = stage.look();
    stage.edit("password", SECRET);
    let seen = stage.look();
    assert_eq!(seen.element("Password"), empty.element("Password"));

    let code = "SECURE_FIELD_REQUIRES_FILL";
    let text_wait = json!({"until": "text_contains", "text": "horse", "timeout_ms": 100});
    let replies = [
        stage.act_on("type", "Password", json!({"text": "x"})).refused(code),
        stage.act("insert", json!({"text": "x"})).refused(code),
        stage.act("key", json!({"key": "x"})).refused(code),
        stage.desk.model().inspect(&stage.app),
        stage.agent.inspect_with(&stage.app, json!({"query": "password"})),
        stage.agent.call("wait", stage.app.target(text_wait)).succeeded(),
        stage.agent.call("apps", json!({})).succeeded(),
        seen,
    ];
    stage.assert_nothing_happened();
    for text in replies.iter().flat_map(|reply| &reply.texts) {
        assert!(!["staple", "••", "●●", "**"].iter().any(|leak| text.contains(leak)), "{text}");
    }
    assert!(stage.agent.inspect_with(&stage.app, json!({"query": "horse"})).elements().is_empty());
}

/// GTK 4 describes it as a plain field, and hands out its real text.
#[cfg(target_os = "linux")]
#[test]
fn a_plain_gtk4_field_that_hides_its_text_is_a_password_field() {
    let stage = Stage::new(Toolkit::Gtk4);
    stage.app.command("mask", json!({"control": "name"}));
    stage.edit("name", SECRET);
    let seen = stage.look();
    assert_eq!(seen.element("Name")["subrole"], "AXSecureTextField");
    assert!(seen.texts.iter().all(|text| !text.contains("staple")), "{:?}", seen.texts);
}

#[test]
fn typed_text_enters_no_log() {
    let stage = Stage::new(Toolkit::USUAL);
    stage.act_on("type", "Name", json!({"text": SECRET})).completed();
    stage.act("insert", json!({"text": SECRET, "route": "type"})).completed();
    assert_eq!(stage.app.state()["name"], SECRET.repeat(2));
    assert_no_file_holds_the_secret(stage.desk.folder());
}

fn assert_no_file_holds_the_secret(folder: &Path) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_file_holds_the_secret(&path);
        } else if path.is_file() {
            assert!(
                !String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(SECRET),
                "{path:?}"
            );
        }
    }
}
