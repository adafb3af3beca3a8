//! The clipboard, judged by a Qt app that stands for the person's.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use testkit::{App, Toolkit, until};

use crate::shell::feed;
use crate::stage::{Stage, on_each};

const TEXT: &str = "text/plain";

fn with_their_app(toolkit: Toolkit) -> (Stage, App) {
    let mut stage = Stage::new(toolkit);
    let theirs = stage.add(Toolkit::Qt5, "Theirs");
    (stage, theirs)
}

/// Qt stamps a copy with the time of its last event, and the server ignores one that is too old.
fn copy(stage: &mut Stage, theirs: &App, arguments: Value) {
    stage.desk.session.activate(theirs.window);
    stage.person.tap(testkit::Key::Shift);
    theirs.command("copy", arguments);
    stage.person.return_to_work();
}

fn held(theirs: &App, kinds: &[&str]) -> Value {
    theirs.command("clipboard", json!({"kinds": kinds}))
}

/// A picture of the screen, 1280x800.
fn picture(stage: &Stage) -> PathBuf {
    let path = stage.desk.folder().join("screen.png");
    stage.agent.call("screen", json!({"save_path": path})).succeeded();
    path
}

#[test]
fn text_is_read_and_what_is_written_outlives_the_host() {
    let (mut stage, theirs) = with_their_app(Toolkit::Tk);
    assert_eq!(stage.agent.call("clipboard_read", json!({}))["present"], false);
    copy(&mut stage, &theirs, json!({"formats": {TEXT: "é 世界\r\n"}}));
    assert_eq!(stage.agent.call("clipboard_read", json!({})).golden()["text"], "é 世界\r\n");
    stage
        .agent
        .call("clipboard_write", json!({"text": "a", "path": "/a"}))
        .refused("INVALID_ARGUMENTS");
    stage.agent.call("clipboard_write", json!({"text": "ours 🙂"})).completed().golden();
    stage.host.kill();
    assert_eq!(held(&theirs, &[TEXT])["formats"][TEXT], "ours 🙂");
}

#[test]
fn a_secret_too_much_text_and_a_frozen_owner_are_named() {
    let (mut stage, theirs) = with_their_app(Toolkit::Gtk3);
    for formats in [
        json!({TEXT: "hunter2", "x-kde-passwordManagerHint": "secret"}),
        json!({TEXT: "x".repeat(300_000)}),
    ] {
        copy(&mut stage, &theirs, json!({"formats": formats}));
        stage.agent.call("clipboard_read", json!({})).failed("CLIPBOARD_UNREADABLE");
    }
    theirs.freeze();
    stage.act("insert", json!({"text": "a", "route": "paste"})).refused("CLIPBOARD_UNREADABLE");
    stage.assert_nothing_happened();
}

#[test]
fn images_and_files_go_both_ways() {
    let (mut stage, theirs) = with_their_app(Toolkit::Tk);
    let (png, jpeg) = (picture(&stage), stage.desk.folder().join("a é.JPG"));
    copy(&mut stage, &theirs, json!({"formats": {}, "image": png}));
    let save = json!({"format": "image", "save_path": jpeg});
    let read = stage.agent.call("clipboard_read", save.clone()).succeeded();
    assert_eq!((&read["source"]["width"], read.jpeg.is_some()), (&json!(1280), true));
    assert!(fs::read(&jpeg).unwrap().starts_with(b"\xff\xd8"));
    stage.agent.call("clipboard_read", save).failed("FILE_EXISTS");

    let write = |arguments| stage.agent.call("clipboard_write", arguments);
    write(json!({"format": "files", "paths": [jpeg]})).completed();
    let url = format!("file://{}/a%20%C3%A9.JPG", stage.desk.folder().display());
    assert_eq!(held(&theirs, &["text/uri-list"])["formats"]["text/uri-list"], format!("{url}\r\n"));
    assert_eq!(
        stage.agent.call("clipboard_read", json!({"format": "files"}))["files"],
        json!([{"url": url, "path": jpeg}])
    );
    write(json!({"format": "image", "path": jpeg})).completed();
    write(json!({"format": "image", "path": "/dev/zero"})).refused("INVALID_ARGUMENTS");
    write(json!({"format": "files", "paths": ["/no/such"]})).refused("INVALID_ARGUMENTS");
    assert_eq!(held(&theirs, &[])["image"], json!([1280, 800]));
}

on_each!(a_paste_brings_back_every_earlier_format: Gtk3, Gtk4, Qt6, Chromium, Firefox, Tk);
fn a_paste_brings_back_every_earlier_format(toolkit: Toolkit) {
    let (mut stage, theirs) = with_their_app(toolkit);
    // The large one travels in pieces.
    let formats = json!({TEXT: "theirs", "text/html": "<b>theirs</b>", "application/x-large": "x".repeat(400_000)});
    let image = picture(&stage);
    copy(&mut stage, &theirs, json!({"formats": formats, "image": image}));
    stage.edit("notes", "");
    let reply = stage.act("insert", json!({"text": "é 世界\r\ntwo", "route": "paste"})).completed();
    assert_eq!(stage.app.state()["notes"], "é 世界\ntwo");
    assert_eq!(reply["action"]["clipboard_cleanup"], "restored");
    let now = held(&theirs, &[TEXT, "text/html", "application/x-large"]);
    assert!(
        now["formats"] == formats && now["image"] == json!([1280, 800]),
        "{:.300}",
        now.to_string()
    );
    let seen = stage.person.cover.events();
    let has_borrowed = reply["action"]["focus_restoration"] == "restored";
    assert!(
        seen.0.iter().all(|it| has_borrowed && it["event"].to_string().contains("focus")),
        "{seen}"
    );
}

#[test]
fn a_paste_leaves_an_empty_clipboard_empty_unless_asked_to_replace_it() {
    let (stage, theirs) = with_their_app(Toolkit::Gtk3);
    stage.edit("password", "");
    stage
        .act("insert", json!({"text": "a", "route": "paste"}))
        .refused("SECURE_FIELD_REQUIRES_FILL");
    stage.edit("notes", "");
    stage.act("insert", json!({"text": "a", "route": "paste"})).completed();
    until("nobody owns it", || stage.desk.session.surroundings().clipboard_owner == 0);
    stage.act("insert", json!({"text": "b", "route": "paste", "clipboard": "replace"})).completed();
    assert_eq!(
        (&stage.app.state()["notes"], &held(&theirs, &[TEXT])["formats"][TEXT]),
        (&json!("ab"), &json!("b"))
    );
}

#[test]
fn an_image_is_pasted_into_a_page() {
    let stage = Stage::new(Toolkit::Chromium);
    stage.edit("notes", "");
    let arguments = json!({"format": "image", "path": picture(&stage)});
    stage
        .act("insert", testkit::merged(json!({"route": "type"}), arguments.clone()))
        .refused("INVALID_ARGUMENTS");
    assert_eq!(
        stage.act("insert", arguments).completed()["action"]["clipboard_cleanup"],
        "restored"
    );
    stage.app.wait_for(json!({"event": "pasted", "files": ["image/png"]}));
}

#[test]
fn a_refused_paste_admits_that_it_replaced_what_could_not_be_kept() {
    let (mut stage, theirs) = with_their_app(Toolkit::Gtk3);
    copy(&mut stage, &theirs, json!({"formats": {TEXT: "theirs"}}));
    theirs.freeze();
    open_menu(&stage);
    let arguments = json!({"text": "a", "route": "paste", "clipboard": "replace"});
    let reply = stage.act("insert", arguments).refused("TARGET_OCCLUDED");
    assert_eq!(reply["action"]["clipboard_cleanup"], "left_replaced");
    assert_eq!(stage.agent.call("clipboard_read", json!({}))["text"], "a");
}

/// The app has the key, and has yet to read the clipboard.
fn with_unresolved_paste() -> (Stage, App) {
    leave_a_paste_unresolved(Stage::new(Toolkit::Gtk3))
}

pub fn leave_a_paste_unresolved(mut stage: Stage) -> (Stage, App) {
    let theirs = stage.add(Toolkit::Qt5, "Theirs");
    copy(&mut stage, &theirs, json!({"formats": {TEXT: "theirs"}}));
    stage.edit("notes", "");
    stage.app.run("defer_pastes");
    let reply = stage.act("insert", json!({"text": "late", "route": "paste"})).unknown();
    assert_eq!(reply["action"]["clipboard_ownership"], "reserved");
    stage.agent.call("clipboard_write", json!({"text": "other"})).refused("CLIPBOARD_RESERVED");
    (stage, theirs)
}

pub fn wait_until_it_holds(theirs: &App, text: &str) {
    until(text, || held(theirs, &[TEXT])["formats"][TEXT] == text);
}

#[test]
fn a_late_paste_gets_its_text_across_a_restart_of_the_host() {
    let (mut stage, theirs) = with_unresolved_paste();
    feed(&mut stage.desk.product(&["stop"]), b"").exited(0);
    stage.restart_host();
    stage.act("insert", json!({"text": "other", "route": "paste"})).refused("CLIPBOARD_RESERVED");
    stage.app.run("paste_now");
    wait_until_it_holds(&theirs, "theirs");
    assert_eq!(stage.app.state()["notes"], "late");
    stage.agent.call("clipboard_write", json!({"text": "other"})).completed();
}

#[test]
fn the_person_clears_a_reservation_and_keeps_what_they_copied_since() {
    let (mut stage, theirs) = with_unresolved_paste();
    copy(&mut stage, &theirs, json!({"formats": {TEXT: "newer"}}));
    feed(&mut stage.desk.product(&["release-clipboard"]), b"").exited(0);
    assert_eq!(stage.agent.call("clipboard_read", json!({}))["text"], "newer");
    stage.agent.call("clipboard_write", json!({"text": "other"})).completed();
}

/// The person opens the app's menu, which refuses a paste only after the clipboard was set.
fn open_menu(stage: &Stage) {
    let (session, at) = (&stage.desk.session, stage.desk.session.bounds(stage.app.window));
    session.activate(stage.app.window);
    session.move_pointer(at.x + 410, at.y + 183);
    [true, false].into_iter().for_each(|down| session.set_button(testkit::Button::Right, down));
    stage.app.wait_for(json!({"event": "menu_opened"}));
}
