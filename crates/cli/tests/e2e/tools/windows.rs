//! Arranging windows, and workspaces. The display server is the judge.

use serde_json::json;
use testkit::{Bounds, Key, Toolkit, until};

use crate::sights::target_of;
use crate::stage::{Stage, on_each};

on_each!(a_window_is_moved_and_resized_behind_the_person: Gtk3, Qt6, AppKit);
fn a_window_is_moved_and_resized_behind_the_person(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    let moved = stage.on_window("move", json!({"position": {"x": 40, "y": "70"}})).completed();
    let size = json!({"target": moved["window"]["target"], "size": {"width": 700, "height": 500}});
    let resized = stage.agent.call("resize", size).completed();
    let wanted = Bounds { x: 40, y: 70, width: 700, height: 500 };
    assert_eq!(stage.desk.session.bounds(stage.app.window), wanted);
    assert_eq!(resized["window"]["target"]["bounds"], wanted.json());
    stage.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    stage.assert_nothing_happened();
}

#[cfg(target_os = "linux")]
#[test]
fn bounds_leave_out_an_apps_own_shadows() {
    let desk = crate::desk();
    desk.session.allow_shadows();
    let stage = Stage::on(desk, Toolkit::Gtk3, &["--csd"]);
    stage.on_window("move", json!({"position": {"x": 100, "y": 120}})).completed().golden();
    stage.on_window("resize", json!({"size": {"width": 700, "height": 560}})).completed().golden();
    let outer = stage.desk.session.bounds(stage.app.window);
    assert!(outer.x < 100 && outer.y < 120 && outer.width > 700, "{outer:?}");
}

#[test]
fn a_size_that_the_app_does_not_allow_is_not_completed() {
    let stage = Stage::new(Toolkit::USUAL);
    let reply = stage.on_window("resize", json!({"size": {"width": 50, "height": 50}})).unknown();
    assert_eq!(
        reply["window"]["target"]["bounds"],
        stage.desk.session.bounds(stage.app.window).json()
    );
}

#[test]
fn a_window_is_minimised_and_restored() {
    let stage = Stage::new(Toolkit::USUAL);
    let (session, window) = (&stage.desk.session, stage.app.window);
    stage.on_window("minimize", json!({})).completed().golden();
    assert!(!session.is_shown(window));
    stage.on_window("minimize", json!({})).completed();
    stage.on_window("maximize", json!({})).refused("WINDOW_UNAVAILABLE");
    stage.on_window("restore", json!({})).completed().golden();
    assert!(session.is_shown(window));
    stage.person.assert_restored();
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

#[cfg(target_os = "linux")]
#[test]
fn a_window_fills_its_display_and_can_be_moved_out_of_that() {
    let stage = Stage::new(Toolkit::Gtk3);
    let bounds = || stage.desk.session.bounds(stage.app.window);
    let reply = stage.on_window("maximize", json!({})).completed().golden();
    assert_eq!((bounds().width, &reply["window"]["target"]["bounds"]), (1280, &bounds().json()));
    stage.on_window("move", json!({"position": {"x": 50, "y": 60}})).completed();
    assert_eq!((bounds().x, bounds().y), (50, 60));

    stage.on_window("fullscreen", json!({"enabled": true})).completed().golden();
    assert_eq!(bounds(), Bounds { x: 0, y: 0, width: 1280, height: 800 });
    stage.on_window("move", json!({"position": {"x": 1, "y": 1}})).refused("WINDOW_UNAVAILABLE");
    stage.on_window("fullscreen", json!({"enabled": "false"})).completed();
    assert_eq!(bounds().width, 640);
    stage.person.assert_restored();
}

#[test]
fn a_target_that_no_longer_holds_is_refused_by_every_tool() {
    let stage = Stage::new(Toolkit::USUAL);
    let target = target_of(&stage.agent, &stage.app.target(json!({})));
    stage.desk.session.move_by(stage.app.window, 10, 0);
    let before = stage.desk.session.bounds(stage.app.window);
    let plain = ["focus", "minimize", "restore", "maximize", "close"].map(|tool| (tool, json!({})));
    let others = [
        ("fullscreen", json!({"enabled": true})),
        ("move", json!({"position": {"x": 0, "y": 0}})),
        ("resize", json!({"size": {"width": 900, "height": 700}})),
    ];
    for (tool, mut arguments) in plain.into_iter().chain(others) {
        arguments["target"] = target.clone();
        stage.agent.call(tool, arguments).refused("TARGET_STALE");
    }
    stage
        .on_window("resize", json!({"size": {"width": 0, "height": 9}}))
        .refused("INVALID_ARGUMENTS");
    assert_eq!(stage.desk.session.bounds(stage.app.window), before);
    stage.assert_nothing_happened();
}

#[cfg(target_os = "linux")]
#[test]
fn focus_fetches_a_window_from_anywhere_unless_the_person_is_busy() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (session, window) = (&stage.desk.session, stage.app.window);
    session.set_key(Key::Shift, true);
    stage.on_window("focus", json!({})).refused("PERSON_ACTIVE");
    session.set_key(Key::Shift, false);
    session.minimize(window);
    stage.on_window("focus", json!({})).completed().golden();
    assert_eq!(session.surroundings().focus, Some(window));
    session.send_to_other_workspace(window);
    stage.on_window("focus", json!({})).completed();
    assert_eq!((session.surroundings().focus, session.surroundings().workspace), (Some(window), 1));
}

#[test]
fn close_asks_the_app_and_answers_no_question() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.app.run("second_window");
    let second = stage.cover_new_window("Second window");
    stage.app.freeze();
    stage.on_window("close", json!({})).refused("APP_NOT_RESPONDING");
    stage.app.thaw();
    stage.app.run("ask_on_close");
    let asked = stage.on_window("close", json!({})).unknown();
    assert_eq!(asked["action"]["created_windows"]["windows"][0]["title"], "Question");
    stage.on_window("close", json!({})).refused("BLOCKED_BY_DIALOG");
    assert!(stage.app.events().named("answered").is_empty());

    stage.app.run("close_modal");
    until("the dialog has gone", || stage.desk.session.window("Question").is_none());
    stage.app.window = second;
    stage.on_window("close", json!({})).completed().golden();
    assert_eq!(stage.desk.session.window("Second window"), None);
}

#[cfg(target_os = "linux")]
#[test]
fn workspaces_are_listed_and_switched() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.desk.session.send_to_other_workspace(stage.app.window);
    let listed = stage.agent.call("spaces", json!({})).succeeded().golden();
    assert_eq!(listed["displays"][0]["spaces"][1]["windows"][0]["window_id"], stage.app.window);
    stage.agent.call("spaces", json!({"display": 0})).failed("INVALID_ARGUMENTS");
    stage.agent.call("switch_space", json!({"space_id": 99})).refused("ITEM_NOT_FOUND");
    assert_eq!(stage.desk.session.surroundings().workspace, 0);
    stage.agent.call("switch_space", json!({"space_id": 2})).completed().golden();
    assert_eq!(stage.desk.session.surroundings().workspace, 1);
    until("its window is shown", || stage.desk.session.is_shown(stage.app.window));
}
