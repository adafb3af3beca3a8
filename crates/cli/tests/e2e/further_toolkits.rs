//! What further toolkits need beyond their rows of the delivery table.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use testkit::{Desk, Toolkit};

use crate::sights::look_for;
use crate::stage::{Stage, on_each};

on_each!(a_menu_that_is_drawn_in_the_window_is_followed: QtQuick, Swing);
fn a_menu_that_is_drawn_in_the_window_is_followed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.on_window("menu", json!({"path": ["File", "More", "Export"]})).completed();
    assert_eq!(stage.app.events().fields("menu", "item"), json!(["Export"]));

    let listed = stage.act_on("click", "File", json!({})).completed();
    assert_eq!(listed["action"]["context_menu"]["items"][0]["title"], "Rename", "{listed}");
    assert!(stage.look().find("Rename").is_none(), "the menu stayed open");

    stage.act_on("click", "File", json!({"menu_path": ["More", "Export"]})).completed();
    stage.act_on("click", "File", json!({"menu_path": ["Rename", "Export"]})).unknown();
    assert_eq!(stage.app.events().fields("menu", "item"), json!(["Export"]));
    stage.person.assert_restored();
    stage.person.assert_keyboard_works();
}

on_each!(a_drop_down_is_read_and_chosen_from: QtQuick, Swing, Adwaita);
fn a_drop_down_is_read_and_chosen_from(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let act = |tool, arguments| {
        let arguments = testkit::merged(json!({"element": "comboBox"}), arguments);
        stage.act(tool, arguments).completed()
    };
    let set = act("set_value", json!({"value": "large"}));
    assert_eq!(set["action"]["previous_value"], "Small");
    assert_eq!(set["action"]["value"], "Large");
    act("click", json!({"menu_path": ["Medium"]}));
    assert_eq!(stage.app.events().fields("chosen", "item"), json!(["Large", "Medium"]));
    let listed = act("click", json!({}));
    assert_eq!(listed["action"]["context_menu"]["items"][2]["title"], "Large", "{listed}");
    stage.person.assert_restored();
}

#[test]
fn a_dialog_that_is_drawn_in_the_window_blocks_what_lies_behind_it() {
    let stage = Stage::new(Toolkit::QtQuick);
    stage.act_on("click", "Ask", json!({})).completed();
    stage.act_on("click", "Count", json!({})).refused("BLOCKED_BY_DIALOG");
    stage.act_on("click", "OK", json!({})).completed();
    stage.act_on("click", "Count", json!({})).completed();
    let events = stage.app.events();
    assert_eq!((events.named("answered").len(), events.named("clicked").len()), (1, 1));
}

#[test]
fn a_game_that_looks_once_a_frame_sees_every_key() {
    let stage = Stage::new(Toolkit::Sdl);
    for foreground in [false, true] {
        stage
            .act("key", json!({"key": "right", "repeat": 5, "foreground": foreground}))
            .completed();
        assert_eq!(stage.app.events().named("step").len(), 5);
    }
}

#[test]
fn a_field_that_tells_no_text_is_replaced_all_the_same() {
    let stage = Stage::new(Toolkit::Slint);
    stage.edit("notes", "old");
    stage.act_on("click", "Count", json!({})).completed();
    stage.act_on("type", "Notes", json!({"text": "new"})).completed();
    assert_eq!(stage.app.state()["notes"], "new");
}

#[test]
fn an_emoji_reaches_java_as_a_paste() {
    let stage = Stage::new(Toolkit::Swing);
    stage.act_on("click", "Notes", json!({})).completed();
    stage.act("insert", json!({"text": "a🙂", "route": "paste"})).unknown();
    assert_eq!(stage.app.state()["notes"], "a🙂");
    assert!(stage.look().element("Notes")["value"].is_null(), "it is not known to be empty");
}

on_each!(launch_has_an_app_describe_itself: Gtk2, Swing);
fn launch_has_an_app_describe_itself(toolkit: Toolkit) {
    let desk = crate::desk();
    let (_host, agent) = (desk.host(), desk.agent());
    let plain = desk.app_with(toolkit, &["--no-tree", "--title", "Plain"]);
    let missing = &agent.inspect(&plain)["accessibility_error"];
    assert!(missing["message"].as_str().unwrap().contains("has not loaded"), "{missing}");
    assert!(missing["hint"].as_str().unwrap().contains("desktop_launch"), "{missing}");

    let script = starter(&desk, toolkit);
    agent.call("launch", json!({"application": {"path": script}})).completed();
    look_for(&agent, "Launched").element("Count");
}

#[test]
fn gtk2_with_one_of_its_two_modules_is_told_the_cure() {
    let mut desk = crate::desk();
    desk.set_variable("GTK_MODULES", "gail");
    let (_host, agent) = (desk.host(), desk.agent());
    let app = desk.app_with(Toolkit::Gtk2, &["--no-tree"]);
    let missing = &agent.inspect(&app)["accessibility_error"];
    assert!(missing["hint"].as_str().unwrap().contains("libatk-adaptor"), "{missing}");
}

/// A script that starts the fixture, and does nothing for its tree.
fn starter(desk: &Desk, toolkit: Toolkit) -> std::path::PathBuf {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/fixtures");
    let command = match toolkit {
        Toolkit::Swing => format!("sleep 600 | java {fixtures}/Swing.java Launched"),
        _ => format!("/usr/bin/python3 -B {fixtures}/gtk2.py --no-tree --stay --title Launched"),
    };
    let script = desk.folder().join("start");
    std::fs::write(&script, format!("#!/bin/sh\n{command}\n")).unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    script
}

on_each!(a_covered_window_is_hovered_over: Gtk3, Qt6, Chromium);
fn a_covered_window_is_hovered_over(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.act_on_canvas("hover", json!({})).completed();
    let events = stage.app.events();
    assert!(crate::stage::is_at(&stage.app, events.named("motion")[0], (0.25, 0.25)), "{events}");
    assert!(events.named("press").is_empty());
    stage.person.assert_undisturbed();
}

#[test]
fn a_window_that_opens_proves_a_click_in_an_unknown_toolkit() {
    let desk = crate::desk();
    let host = desk.host();
    let app = testkit::App::start(&desk, &mut desk.python("deaf.py"), "libx11-6");
    let stage = Stage::around(app, host, desk.agent(), desk);
    let click = || stage.act("click", json!({"point": {"x": 0.5, "y": 0.5}}));
    click().unknown();
    stage.app.run("open_on_click");
    assert_eq!(click().completed()["action"]["evidence"], "observed_effect");
}

#[test]
fn wxwidgets_picks_from_a_submenu() {
    let stage = Stage::new(Toolkit::Wx);
    stage.app.run("add_menu");
    for (item, foreground) in [("As WAV", false), ("As MP3", true)] {
        let path = json!({"path": ["File", "Export", item], "foreground": foreground});
        stage.on_window("menu", path).completed();
        assert_eq!(stage.app.events().fields("menu", "item"), json!([item]));
        stage.person.assert_restored();
    }
}
