//! The Dock, Spaces, status items and input sources.

use serde_json::{Value, json};
use testkit::{Toolkit, until, until_some};

use super::row;
use crate::stage::Stage;

#[test]
fn the_dock_lists_its_items_and_brings_an_app_forward() {
    let stage = Stage::new(Toolkit::AppKit);
    let listed = until_some("the Dock shows the app", || {
        let listed = stage.agent.call("dock", json!({})).succeeded();
        listed["items"].as_array()?.iter().any(|it| it["title"] == "Fixture").then_some(listed)
    });
    for id in ["com.apple.finder", "test.desktop-tools.fixture"] {
        let item = row(&listed["items"], |it| it["bundle_id"] == id);
        assert_eq!((&item["kind"], &item["is_running"]), (&json!("application"), &json!(true)));
    }
    row(&listed["items"], |it| it["kind"] == "trash");
    stage.agent.call("dock", json!({"title": "No such app"})).refused("ITEM_NOT_FOUND");
    stage.assert_nothing_happened();

    stage.agent.call("dock", json!({"title": "Fixture"})).delivered();
    until("it has the focus", || stage.desk.session.surroundings().focus == Some(stage.app.window));
}

#[test]
fn the_current_space_is_listed_with_its_windows() {
    let stage = Stage::new(Toolkit::AppKit);
    let listed = stage.agent.call("spaces", json!({})).succeeded();
    let current = row(&listed["displays"][0]["spaces"], |it| it["is_current"] == true);
    assert_eq!(current["space_id"], stage.desk.session.surroundings().workspace);
    row(&current["windows"], |it| it["window_id"] == stage.app.window);
    assert_eq!(listed["focus"]["key_window_id"], stage.person.cover.window);
    stage.agent.call("switch_space", json!({"space_id": 999_999})).refused("ITEM_NOT_FOUND");
    stage.agent.call("switch_space", json!({"space_id": current["space_id"]})).completed();
    stage.assert_nothing_happened();
}

#[test]
fn a_full_screen_window_has_a_space_of_its_own() {
    let stage = Stage::new(Toolkit::AppKit);
    let session = &stage.desk.session;
    session.activate(stage.app.window);
    let (space, bounds) = (session.surroundings().workspace, session.bounds(stage.app.window));
    stage.on_window("fullscreen", json!({"enabled": true})).completed();
    until("its Space is shown", || session.surroundings().workspace != space);
    let listed = stage.agent.call("spaces", json!({})).succeeded();
    let own = row(&listed["displays"][0]["spaces"], |it| it["is_current"] == true);
    assert_eq!(own["kind"], "fullscreen");
    stage.on_window("fullscreen", json!({"enabled": false})).completed();
    until("the window is back", || {
        session.surroundings().workspace == space && session.bounds(stage.app.window) == bounds
    });
}

#[test]
fn a_status_items_command_runs_once_and_a_disabled_one_never() {
    let stage = Stage::new(Toolkit::AppKit);
    stage.app.run("status_item");
    let item = until_some("the item is listed", || {
        let listed = stage.agent.call("menubar_items", json!({})).succeeded();
        listed["items"].as_array()?.iter().find(|it| it["pid"] == stage.app.pid).cloned()
    });
    assert_eq!(item["title"], "Backup");
    let click = |path: Value| {
        stage.agent.call("menubar_click", json!({"target": item["target"], "menu_path": path}))
    };
    assert_eq!(click(json!(["Stop"])).code(), "MENU_ITEM_NOT_FOUND");
    assert!(stage.app.events().named("menu").is_empty());
    click(json!(["back up now"])).completed();
    stage.app.wait_for(json!({"event": "menu"}));
    assert_eq!(stage.app.events().fields("menu", "item"), json!(["Back Up Now"]));
    stage.person.assert_restored();
}

#[test]
fn the_persons_input_source_is_listed_and_kept() {
    let stage = Stage::new(Toolkit::AppKit);
    let source = |arguments| stage.agent.call("input_source", arguments);
    let listed = source(json!({})).succeeded();
    assert_eq!(row(&listed["sources"], |it| it["selected"] == true)["id"], listed["current"]);
    source(json!({"select": "no.such.layout"})).refused("ITEM_NOT_FOUND");
    stage.assert_nothing_happened();
}
