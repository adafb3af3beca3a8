//! Spaces, the Dock, status items, notifications and input sources.

use desktop_tools_macos::OWN_APP_KEY;
use desktop_tools_macos::system::AppPresence;
use desktop_tools_macos::value::Value as Attribute;
use serde_json::json;

use crate::desk::*;
use crate::menus::add_popup;
use crate::world::World;

const SMALL: [i32; 4] = [1200, 0, 24, 24];

fn add_status_item(world: &mut World, pid: u32, title: &str) -> usize {
    let root = world.app(pid).root;
    let bar = world.add(root, "AXMenuBar", "", SMALL);
    world.set(root, "AXExtrasMenuBar", world.element(bar));
    world.add(bar, "AXMenuBarItem", title, SMALL)
}

#[test]
fn spaces_have_the_systems_ids_and_are_reached_step_by_step() {
    let desk = Desk::new();
    let listed = desk.call("spaces", json!({}));
    let third = &listed["displays"][0]["spaces"][2];
    assert_eq!(
        (&listed["spans_displays"], &third["space_id"], &third["index"]),
        (&json!(false), &json!(30), &json!(3))
    );
    assert_outcome(&desk.call("switch_space", json!({ "space_id": 3 })), "refused ITEM_NOT_FOUND");
    let reply = desk.call("switch_space", json!({ "space_id": 30 }));
    assert_outcome(&reply, "completed read_back");
    let world = desk.world();
    assert_eq!((world.space, world.events.len()), (30, 8));
}

#[test]
fn a_status_items_menu_is_used_closed_or_opened_and_never_left_open() {
    let desk = Desk::new();
    let mut world = desk.world();
    let (fixed, dynamic) = (
        add_status_item(&mut world, LEDGER, "Fixed"),
        add_status_item(&mut world, NOTES, "Dynamic"),
    );
    let menu = world.add(fixed, "AXMenu", "", [0; 4]);
    world.add(menu, "AXMenuItem", "Sync", [0; 4]);
    add_popup(&mut world, dynamic, "AXPress");
    drop(world);
    let items = desk.call("menubar_items", json!({}));
    let click = |index: usize, path: &[&str]| {
        desk.call(
            "menubar_click",
            json!({ "target": items["items"][index]["target"], "menu_path": path }),
        )
    };
    assert_eq!(click(0, &[])["action"]["context_menu"]["items"], json!([{ "title": "Sync" }]));
    assert_outcome(&click(0, &["Sync"]), "completed app_acknowledged");
    desk.assert_log(&["AXPress Sync"]);
    assert_eq!(click(1, &[])["action"]["context_menu"]["items"][1]["title"], "Share");
    assert_outcome(&click(1, &["Print"]), "unknown MENU_ITEM_NOT_FOUND");
    desk.assert_log(&["AXPress Dynamic", "AXCancel ", "AXPress Dynamic", "AXCancel "]);
    assert_outcome(&click(1, &["Copy"]), "completed app_acknowledged");
    desk.assert_log(&["AXPress Dynamic", "AXPress Copy"]);
}

#[test]
fn the_dock_is_the_systems_and_our_own_items_are_refused_there_and_in_the_menu_bar() {
    let desk = Desk::new();
    let mut world = desk.world();
    let dock = world.launch(300, "Dock", "com.apple.dock");
    let list = world.add(dock, "AXList", "", SMALL);
    let [ledger, ..] = [
        ("Application", "Ledger"),
        ("Application", "Notes"),
        ("Separator", ""),
        ("Trash", "Trash"),
    ]
    .map(|(kind, title)| world.add(list, &format!("AXDockItem/AX{kind}DockItem"), title, SMALL));
    add_popup(&mut world, ledger, "AXShowMenu");
    add_status_item(&mut world, NOTES, "Ours");
    world.app(NOTES).info = Attribute::map([(OWN_APP_KEY, true.into())]);
    drop(world);
    let items = desk.call("dock", json!({}))["items"].clone();
    assert_eq!(
        (&items[0]["is_running"], &items[2]["kind"], items[3].is_null()),
        (&json!(true), &json!("trash"), true)
    );
    assert_outcome(&desk.call("dock", json!({ "title": "trash" })), "completed app_acknowledged");
    assert_outcome(
        &desk.call("dock", json!({ "title": "Ledger", "menu_item": "Share" })),
        "completed app_acknowledged",
    );
    assert_outcome(
        &desk.call("dock", json!({ "title": "Notes", "menu_item": "Quit" })),
        "refused SELF_TARGET_REFUSED",
    );
    let ours = desk.call("menubar_items", json!({}))["items"][0]["target"].clone();
    assert_outcome(
        &desk.call("menubar_click", json!({ "target": ours })),
        "refused SELF_TARGET_REFUSED",
    );
    desk.assert_log(&["AXPress Trash", "AXShowMenu Ledger", "AXPress Share"]);
}

#[test]
fn a_notification_is_listed_and_answered_by_its_whole_action_name() {
    let desk = Desk::new();
    let mut world = desk.world();
    let center = world.launch(400, "Notification Center", "com.apple.notificationcenterui");
    let window = world.show(center, "AXWindow/AXSystemDialog", "", [1000, 30, 400, 200]);
    let banner = world.add(window, "AXGroup/AXNotificationCenterBanner", "", [1000, 30, 400, 80]);
    world.set(banner, "AXDescription", "Ledger, Paid, Order 7");
    for (name, text) in
        [("title", "Paid"), ("subtitle", "Ada"), ("body", "Order 7"), ("date", "now")]
    {
        let part = world.add(banner, "AXStaticText", text, SMALL);
        world.set(part, "AXIdentifier", name);
    }
    for action in ["AXPress", "Name:Undo\nTarget:0x0", "Name:Close\nTarget:0x0"] {
        world.on(banner, action, move |world| {
            world.detach(banner);
            Ok(())
        });
    }
    drop(world);
    let mut shown = desk.call("notifications", json!({}))["notifications"][0].take();
    let answer = json!({ "id": shown["id"].take(), "action": "undo" });
    assert_eq!(
        shown,
        json!({ "id": null, "app": "Ledger", "title": "Paid", "subtitle": "Ada", "body": "Order 7", "time": "now", "actions": ["open", "Undo", "close"] })
    );
    assert_outcome(&desk.call("notification_action", answer.clone()), "completed read_back");
    assert_outcome(&desk.call("notification_action", answer), "refused ITEM_NOT_FOUND");
    desk.assert_log(&["Name:Undo "]);
}

#[test]
fn an_input_method_is_listed_as_one_and_chosen() {
    let desk = Desk::new();
    assert_eq!(desk.call("input_source", json!({}))["sources"][1]["kind"], "input_mode");
    assert_outcome(
        &desk.call("input_source", json!({ "select": "hiragana" })),
        "completed read_back",
    );
    desk.assert_log(&["Hiragana"]);
}

#[test]
fn a_status_item_is_found_in_a_group_and_in_a_faceless_app_and_may_only_show_its_menu() {
    let desk = Desk::new();
    let mut world = desk.world();
    let root = world.launch(300, "Sync", "com.example.sync");
    world.app(300).attrs.presence = AppPresence::Faceless;
    let bar = world.add(root, "AXMenuBar", "", SMALL);
    let extras = world.element(bar);
    world.set(root, "AXExtrasMenuBar", extras);
    let group = world.add(bar, "AXGroup", "", SMALL);
    let item = world.add(group, "AXMenuBarItem", "Cloud", SMALL);
    add_popup(&mut world, item, "AXShowMenu");
    drop(world);
    let listed = desk.call("menubar_items", json!({}))["items"][0].take();
    assert_eq!(listed["title"], "Cloud");
    let pick = json!({ "target": listed["target"], "menu_path": ["Copy"] });
    assert_outcome(&desk.call("menubar_click", pick), "completed app_acknowledged");
    desk.assert_log(&["AXShowMenu Cloud", "AXPress Copy"]);
}

#[test]
fn the_systems_alerts_are_listed_beside_the_notifications_and_its_settings_are_not() {
    let desk = Desk::new();
    let mut world = desk.world();
    world.launch(300, "Notification Center", "com.apple.notificationcenterui");
    let settings = world.launch(301, "System Settings", "com.apple.systempreferences");
    world.show(settings, "AXWindow", "General", [100, 100, 400, 300]);
    let alerts = world.launch(302, "UserNotificationCenter", "com.apple.UserNotificationCenter");
    drop(world);
    let listed = || desk.call("notifications", json!({}));
    assert_eq!(listed(), json!({ "notifications": [], "omitted": 0 }));
    let alert = desk.world().show(alerts, "AXWindow/AXSystemDialog", "", [500, 200, 260, 300]);
    desk.world().surface(alert).layer = 8;
    assert_eq!(listed()["system_alerts"], json!([desk.row(alert)]));
}

#[test]
fn the_window_that_a_status_item_opens_is_shown_next() {
    let desk = Desk::new();
    let item = add_status_item(&mut desk.world(), LEDGER, "Totals");
    desk.world().on(item, "AXPress", |world| {
        let root = world.app(LEDGER).root;
        let panel = world.show(root, "AXWindow", "Today", [1000, 30, 300, 200]);
        world.add(panel, "AXButton", "Refresh", [1010, 100, 80, 24]);
        Ok(())
    });
    let target = desk.call("menubar_items", json!({}))["items"][0]["target"].take();
    let reply = desk.call("menubar_click", json!({ "target": target }));
    assert_outcome(&reply, "completed app_acknowledged");
    assert!(labels(&reply["next"]).contains(&"Refresh"), "{reply}");
}
