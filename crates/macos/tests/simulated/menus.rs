//! The menu bar, which belongs to the app, and menus that open on screen.

use desktop_tools_macos::ax::AxError;
use serde_json::json;

use crate::desk::*;
use crate::world::World;

const NOWHERE: [i32; 4] = [0; 4];

pub fn add_menu_bar(world: &mut World) {
    let root = world.app(LEDGER).root;
    let bar = world.add(root, "AXMenuBar", "", NOWHERE);
    world.set(root, "AXMenuBar", world.element(bar));
    let apple = world.add(bar, "AXMenuBarItem", "Apple", NOWHERE);
    let system = world.add(apple, "AXMenu", "", NOWHERE);
    world.add(system, "AXMenuItem", "Restart", NOWHERE);
    let file = world.add(bar, "AXMenuBarItem", "File", NOWHERE);
    let menu = world.add(file, "AXMenu", "", NOWHERE);
    let [_, line, save, revert, paste] = ["New", "", "Save", "Revert", "Einsetzen"]
        .map(|it| world.add(menu, "AXMenuItem", it, NOWHERE));
    world.set(line, "AXEnabled", false);
    world.set(revert, "AXEnabled", false);
    world.set(save, "needs a key window", true);
    world.set(save, "active title", "Save…");
    world.set(paste, "AXMenuItemCmdChar", "V");
}

/// Gives a control a menu. As in AppKit, the action opens the menu and is not answered while that
/// is open.
pub fn add_popup(world: &mut World, node: usize, action: &str) {
    world.on(node, action, move |world| {
        let menu = world.show(node, "AXMenu", "", [150, 220, 100, 60]);
        let close = move |world: &mut World| {
            world.close(menu);
            Ok(())
        };
        for (title, y) in [("Copy", 220), ("Share", 250)] {
            let item = world.add(menu, "AXMenuItem", title, [150, y, 100, 30]);
            world.on(item, "AXPress", close);
        }
        world.on(menu, "AXCancel", close);
        Err(AxError::TimedOut)
    });
}

#[test]
fn a_command_that_an_inactive_app_disables_is_chosen_in_the_background() {
    let desk = Desk::new();
    add_menu_bar(&mut desk.world());
    let listed = desk.call("menus", json!({ "target": app(LEDGER) }));
    assert_eq!(
        listed["menus"][3],
        json!({ "path": ["File", "Save"], "kind": "item", "enabled": false })
    );
    assert_eq!(
        (&listed["menus"][2]["kind"], listed["note"].is_string()),
        (&json!("separator"), true)
    );
    let pick = |title| desk.call("menu", json!({ "target": app(LEDGER), "path": ["file", title] }));
    assert_outcome(&pick("save"), "completed app_acknowledged");
    for title in ["Revert", "Print"] {
        assert_outcome(&pick(title), "refused MENU_ITEM_NOT_FOUND");
    }
    let restart = json!({ "target": app(LEDGER), "path": ["Apple", "Restart"] });
    assert_outcome(&desk.call("menu", restart), "refused MENU_ITEM_NOT_FOUND");
    assert_eq!(desk.world().events, []);
    desk.focus("Password");
    assert_outcome(&pick("Einsetzen"), "refused SECURE_FIELD_REQUIRES_FILL");
    desk.assert_log(&["AXPress Save"]);
    desk.assert_undisturbed();
}

#[test]
fn a_command_spends_the_apps_snapshots_and_needs_no_window() {
    let desk = Desk::new();
    add_menu_bar(&mut desk.world());
    let (seen, new) = (
        desk.inspect(desk.window, json!({})),
        json!({ "target": app(LEDGER), "path": ["File", "New"] }),
    );
    assert_outcome(&desk.call("menu", new.clone()), "completed app_acknowledged");
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused SNAPSHOT_SPENT");
    desk.world().close(desk.window);
    assert_outcome(&desk.call("menu", new), "completed app_acknowledged");
    desk.assert_log(&["AXPress New", "AXPress New"]);
}

#[test]
fn a_context_menu_is_listed_and_closed_or_picked_from() {
    let desk = Desk::new();
    let canvas = desk.world().named("Canvas");
    add_popup(&mut desk.world(), canvas, "AXShowMenu");
    let reply = desk.act("click", "Canvas", json!({ "kind": "right" }));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(
        reply["action"]["context_menu"]["items"],
        json!([{ "title": "Copy" }, { "title": "Share" }])
    );
    desk.assert_log(&["AXShowMenu Canvas", "AXCancel "]);
    assert_outcome(
        &desk.act("click", "Canvas", json!({ "kind": "right", "menu_path": ["Share"] })),
        "completed app_acknowledged",
    );
    desk.assert_log(&["AXShowMenu Canvas", "AXPress Share"]);
    desk.assert_undisturbed();
}

#[test]
fn a_command_is_for_the_main_window_and_not_for_a_panel_above_it() {
    let desk = Desk::new();
    let mut world = desk.world();
    add_menu_bar(&mut world);
    let (root, main) = (world.app(LEDGER).root, world.element(desk.window));
    world.show(root, "AXWindow/AXFloatingWindow", "Fonts", [720, 100, 300, 300]);
    world.set(root, "AXMainWindow", main);
    world.app(LEDGER).key_window = Some(desk.window);
    world.activate(LEDGER);
    drop(world);
    let reply = desk.call("menu", json!({ "target": app(LEDGER), "path": ["File", "Save"] }));
    assert_outcome(&reply, "completed app_acknowledged");
    desk.assert_log(&["AXPress Save"]);
}

#[test]
fn a_menu_that_is_filled_as_it_opens_needs_the_foreground_and_gives_it_back() {
    let desk = Desk::new();
    let mut world = desk.world();
    add_menu_bar(&mut world);
    let bar = world.nodes[world.named("File")].parent.unwrap();
    let recent = world.add(bar, "AXMenuBarItem", "Recent", NOWHERE);
    world.add(recent, "AXMenu", "", NOWHERE);
    add_popup(&mut world, recent, "AXPress");
    drop(world);
    let pick = |title, foreground| {
        let path = ["Recent", title];
        desk.call("menu", json!({ "target": app(LEDGER), "path": path, "foreground": foreground }))
    };
    assert_outcome(&pick("Share", false), "refused FOREGROUND_REQUIRED");
    assert_outcome(&pick("Share", true), "completed app_acknowledged");
    desk.assert_log(&["AXPress Recent", "AXPress Share"]);
    desk.assert_undisturbed();
    assert_outcome(&pick("Print", true), "unknown MENU_ITEM_NOT_FOUND");
    desk.assert_log(&["AXPress Recent", "AXCancel "]);
    desk.assert_undisturbed();
}

#[test]
fn an_option_is_picked_from_a_pop_up_button_and_only_its_value_proves_that() {
    let desk = Desk::new();
    let size = desk.world().add(desk.window, "AXPopUpButton", "Size", [400, 300, 80, 24]);
    desk.world().set(size, "AXValue", "Copy");
    add_popup(&mut desk.world(), size, "AXPress");
    let set = |value| desk.act("set_value", "Size", json!({ "value": value }));
    assert_outcome(&set("Copy"), "completed read_back");
    desk.assert_log(&[]);
    // This button keeps its value, whatever is picked.
    assert_outcome(&set("share"), "unknown DESKTOP_ACTION_UNVERIFIED");
    desk.assert_log(&["AXPress Size", "AXPress Share"]);
}
