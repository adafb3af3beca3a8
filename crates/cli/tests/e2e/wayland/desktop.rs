//! Windows, workspaces and the clipboard, by each compositor's own means.

use serde_json::json;
use testkit::Toolkit;

use super::{in_foreground, is_on, on_wayland};
use crate::shell::feed;
use crate::stage::Stage;

on_wayland!(a_window_is_moved_resized_and_closed: Gtk3, Qt6);
fn a_window_is_moved_resized_and_closed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (session, window) = (&stage.desk.session, stage.app.window);
    stage.on_window("move", json!({"position": {"x": 100, "y": 120}})).completed();
    stage.on_window("resize", json!({"size": {"width": 700, "height": 520}})).completed();
    assert_eq!(
        session.bounds(window).json(),
        json!({"x": 100, "y": 120, "width": 700, "height": 520})
    );
    let minimized = stage.on_window("minimize", json!({}));
    if is_on("sway") {
        minimized.refused("UNSUPPORTED");
    } else {
        minimized.completed();
        assert!(!session.is_shown(window));
        stage.on_window("restore", json!({})).completed();
        stage.on_window("maximize", json!({})).completed();
        assert_eq!(session.bounds(window).width, 1280);
    }
    stage.person.assert_restored();
    stage.on_window("focus", json!({})).completed();
    assert_eq!(session.surroundings().focus, Some(window));
    stage.on_window("close", json!({})).completed();
    assert!(!session.is_shown(window));
}

on_wayland!(a_window_on_another_workspace_is_reached_by_switching);
fn a_window_on_another_workspace_is_reached_by_switching() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (seen, session) = (stage.look(), &stage.desk.session);
    session.send_to_other_workspace(stage.app.window);
    stage.click(&seen, "Count").refused("WINDOW_UNAVAILABLE");
    let first = session.surroundings().workspace;
    let spaces = stage.agent.call("spaces", json!({})).succeeded();
    let second = &spaces["displays"][0]["spaces"][1]["space_id"];
    stage.agent.call("switch_space", json!({"space_id": second})).completed();
    assert_eq!(session.surroundings().workspace, first + 1);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_wayland!(a_paste_borrows_the_clipboard_and_puts_every_format_back: Gtk3, Gtk4, Qt6, Chromium);
fn a_paste_borrows_the_clipboard_and_puts_every_format_back(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let copier = stage.add(Toolkit::Qt6, "Copier");
    let (session, formats) = (
        stage.desk.session.clone(),
        json!({"text/plain": "theirs é", "text/html": "<b>theirs</b>"}),
    );
    // Only an app that has just had input may copy.
    session.activate(copier.window);
    stage.person.tap(testkit::Key::F9);
    copier.command("copy", json!({"formats": formats}));
    stage.person.return_to_work();
    assert_eq!(stage.agent.call("clipboard_read", json!({})).succeeded()["text"], "theirs é");
    stage.person.assert_undisturbed();

    stage.edit("notes", "");
    let pasted = stage
        .act("insert", in_foreground(json!({"text": "ours 世界", "route": "paste"})))
        .completed();
    assert_eq!(stage.app.state()["notes"], "ours 世界");
    assert_eq!(pasted["action"]["clipboard_cleanup"], "restored");
    stage.host.kill();
    session.activate(copier.window);
    assert_eq!(
        copier.command("clipboard", json!({"kinds": ["text/plain", "text/html"]}))["formats"],
        formats
    );
}

on_wayland!(written_text_outlives_the_host_and_an_empty_clipboard_comes_back_empty);
fn written_text_outlives_the_host_and_an_empty_clipboard_comes_back_empty() {
    let mut stage = Stage::new(Toolkit::Qt6);
    stage.edit("notes", "");
    stage.act("insert", in_foreground(json!({"text": "secret", "route": "paste"}))).completed();
    assert!(stage.agent.call("clipboard_read", json!({})).succeeded()["text"].is_null());

    let text = "é世 ".repeat(20_000);
    stage.agent.call("clipboard_write", json!({"text": text})).completed();
    stage.host.kill();
    stage.desk.session.activate(stage.app.window);
    assert!(
        stage.app.command("clipboard", json!({"kinds": ["text/plain"]}))["formats"]["text/plain"]
            == text
    );
}

on_wayland!(doctor_names_the_compositor_and_what_it_offers);
fn doctor_names_the_compositor_and_what_it_offers() {
    let desk = crate::desk();
    let name = if is_on("sway") {
        "sway"
    } else if is_on("gnome") {
        "GNOME Shell"
    } else {
        "KWin"
    };
    let report = feed(&mut desk.product(&["doctor"]), b"").exited(0).output;
    let has = |mark: &str, words: &str| {
        report.lines().any(|it| it.starts_with(mark) && it.contains(words))
    };
    for words in [
        &format!("Wayland from {name} "),
        "window manager",
        "foreground input",
        "clipboard",
        "stop key",
    ] {
        assert!(has("ok", words), "{words}: {report}");
    }
}

on_wayland!(the_persons_layout_is_listed_and_switched);
fn the_persons_layout_is_listed_and_switched() {
    let stage = Stage::new(Toolkit::Gtk3);
    let source = |arguments| stage.agent.call("input_source", arguments);
    assert_eq!(source(json!({})).succeeded()["sources"][0]["name"], "English (US)");
    stage.desk.session.set_layout("us,de");
    assert_eq!(source(json!({})).succeeded()["sources"][1]["name"], "German");
    source(json!({"select": "german"})).completed();
    stage.person.cover.events();
    stage.person.tap(testkit::Key::Y);
    assert_eq!(crate::stage::chords(&stage.person.cover.events()), ["z"]);

    stage.edit("notes", "");
    stage.act("insert", in_foreground(json!({"text": "yz@", "route": "type"}))).completed();
    assert_eq!(stage.app.state()["notes"], "yz@");
}
