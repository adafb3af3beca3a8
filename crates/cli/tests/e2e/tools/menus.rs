//! Menu bars.

use serde_json::{Value, json};
use testkit::Toolkit;

use crate::stage::{Stage, on_each};
use crate::system::NEW_SHORTCUT;

on_each!(the_bar_is_listed_without_opening_it: Gtk3, Qt5, Qt6, AppKit);
fn the_bar_is_listed_without_opening_it(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let listed = stage.on_app("menus", json!({})).succeeded();
    let row = |path: Value| {
        listed["menus"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["path"] == path)
            .unwrap_or_else(|| panic!("{path} in {listed}"))
    };
    assert_eq!(row(json!(["File"]))["kind"], "menu");
    assert_eq!(
        *row(json!(["File", "New"])),
        json!({"path": ["File", "New"], "kind": "item", "shortcut": NEW_SHORTCUT, "enabled": true})
    );
    assert_eq!(row(json!(["File", "Print"]))["enabled"], false);
    assert_eq!(row(json!(["File", ""]))["kind"], "separator");
    assert_eq!(row(json!(["File", "Recent", "a.txt"]))["kind"], "item");
    assert_eq!(row(json!(["View", "Wrap"]))["checked"], true);
    let part = stage.on_window("menus", json!({"path": ["file", "RECENT"]})).succeeded();
    assert_eq!(part["menus"].as_array().unwrap().len(), 4);
    stage.on_window("menus", json!({"path": ["Tools"]})).failed("MENU_ITEM_NOT_FOUND");
    stage.assert_nothing_happened();
}

on_each!(a_command_runs_once_and_a_wrong_path_sends_nothing: Gtk3, Qt6, AppKit);
fn a_command_runs_once_and_a_wrong_path_sends_nothing(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let choose = |path: Value| stage.on_window("menu", json!({"path": path}));
    let missing = choose(json!(["File", "Quit"])).refused("MENU_ITEM_NOT_FOUND");
    assert!(missing["action"]["error"]["hint"].as_str().unwrap().contains("\"Save As…\""));
    for path in [
        json!(["File", "Print"]),
        json!(["File", "Recent"]),
        json!(["File", "New", "x"]),
        json!(["File", "Recent", "Twin"]),
    ] {
        choose(path).refused("MENU_ITEM_NOT_FOUND");
    }
    stage.assert_nothing_happened();
    choose(json!([" file", "recent", "A.TXT"])).completed();
    assert_eq!(stage.app.events().fields("menu", "item"), json!(["a.txt"]));
    stage.person.assert_restored();
}

on_each!(a_number_picks_one_of_two_equal_titles: Gtk3, Qt6);
fn a_number_picks_one_of_two_equal_titles(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let choose = |title| stage.on_window("menu", json!({"path": ["File", "Recent", title]}));
    assert!(choose("Twin").refused("MENU_ITEM_NOT_FOUND").to_string().contains("Twin #2"));
    choose("Twin #3").refused("MENU_ITEM_NOT_FOUND");
    stage.app.assert_untouched();
    // Only the second opens a dialog.
    choose("Twin #1").completed();
    stage.app.events().only("menu");
    assert!(!stage.agent.call("windows", json!({})).to_string().contains("Rename"));
    stage.act_on("click", "File", json!({"menu_path": ["Recent", "twin #2"]})).completed();
    crate::sights::find_window(&stage.agent, "Rename");
}
