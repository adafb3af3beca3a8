//! Trees, tables, pages and pictures.

use desktop_tools_macos::ax::AxError;
use desktop_tools_macos::permissions::Permission;
use desktop_tools_macos::value::Value as Attribute;
use serde_json::json;

use crate::desk::*;
use crate::world::World;

/// Adds a table with 1,000 rows of a name and a checkbox, of which five are in view.
pub fn add_table(world: &mut World, window: usize) -> usize {
    let area = world.add(window, "AXScrollArea", "List", [120, 300, 300, 100]);
    let table = world.add(area, "AXTable", "Stock", [120, 300, 300, 20_000]);
    let bar = world.add(area, "AXScrollBar", "Bar", [410, 300, 10, 100]);
    world.set(bar, "AXValue", 0);
    world.nodes[bar].settable.push("AXValue");
    world.set(area, "AXVerticalScrollBar", world.element(bar));
    world.set(area, "AXContents", Attribute::List(vec![world.element(table)]));
    let header = world.add(table, "AXGroup", "", [120, 280, 300, 20]);
    world.set(table, "AXHeader", world.element(header));
    for title in ["Item", "Paid"] {
        world.add(header, "AXButton/AXSortButton", title, [120, 280, 100, 20]);
    }
    for (index, y) in (300..).step_by(20).take(1000).enumerate() {
        let row = world.add(table, "AXRow", "", [120, y, 280, 20]);
        world.set(row, "AXSelected", false);
        world.nodes[row].settable.push("AXSelected");
        let cell = world.add(row, "AXCell", "", [120, y, 100, 20]);
        world.add(cell, "AXStaticText", &format!("Item {index}"), [120, y, 100, 20]);
        let paid = world.add(row, "AXCheckBox", "", [220, y, 20, 20]);
        world.set(paid, "AXValue", u32::from(index % 2 == 1));
    }
    table
}

#[test]
fn a_covered_window_shows_its_controls_and_never_a_password() {
    let desk = Desk::new();
    let password = desk.world().named("Password");
    desk.world().set(password, "AXValue", "hunter2");
    let seen = desk.inspect(desk.window, json!({ "ocr": true }));
    assert_eq!(labels(&seen), ["close button", "Name", "Password", "Send", "Express", "Canvas"]);
    let name = element(&seen, "Name");
    assert_eq!(
        (&name["role"], &name["focused"], &name["settable"]),
        (&json!("textField"), &json!(true), &json!(true))
    );
    assert_eq!(element(&seen, "Express")["checked"], false);
    assert!(element(&seen, "Password")["value"].is_null() && !seen.to_string().contains(['•']));
    assert_eq!(seen["image"], json!({ "width": 600, "height": 500 }));
    assert_eq!(
        seen["recognized_text"]["lines"][0]["bounds"],
        json!({ "x": 160, "y": 100, "width": 300, "height": 50 })
    );
    desk.assert_undisturbed();
}

#[test]
fn a_long_table_costs_what_is_in_view_and_the_rest_is_reachable() {
    let desk = Desk::new();
    add_table(&mut desk.world(), desk.window);
    let seen = desk.inspect(desk.window, json!({}));
    assert!(desk.world().round_trips < 120, "{}", desk.world().round_trips);
    assert!(labels(&seen).contains(&"Item 4") && !labels(&seen).contains(&"Item 5"));
    assert_eq!(seen["offscreen_omitted"], 996);

    let found = desk.inspect(desk.window, json!({ "query": "item 777" }));
    assert_eq!(
        (labels(&found), &element(&found, "Item 777")["offscreen"]),
        (vec!["Item 777"], &json!(true))
    );
    let scope =
        json!({ "snapshot": seen["snapshot_id"], "element": element(&seen, "Stock")["id"] });
    let page = desk.call("read", json!({ "pid": LEDGER, "window": desk.window, "scope": scope, "table": true, "row_offset": 999 }));
    assert_eq!((&page["columns"], &page["row_count"]), (&json!(["Item", "Paid"]), &json!(1000)));
    assert_eq!(
        page["rows"],
        json!([{ "index": 999, "element": null, "cells": ["Item 999", "true"] }])
    );
}

#[test]
fn what_chromium_flattens_against_the_edge_is_out_of_view() {
    let desk = Desk::new();
    let mut world = desk.world();
    let page = world.add(desk.window, "AXWebArea", "Page", [100, 300, 600, 100]);
    for index in 0..3000 {
        let place = match index {
            ..1500 => [100, 300, 600, 1],
            1500..1505 => [100, 300 + (index - 1500) * 20, 600, 20],
            _ => [100, 399, 600, 1],
        };
        world.add(page, "AXLink", &format!("Link {index}"), place);
    }
    drop(world);
    let seen = desk.inspect(desk.window, json!({}));
    assert_eq!(
        labels(&seen)[7..],
        ["Link 1500", "Link 1501", "Link 1502", "Link 1503", "Link 1504"]
    );
    assert_eq!(seen["offscreen_omitted"], 2995);
    assert!(desk.world().round_trips < 200, "{}", desk.world().round_trips);
}

#[test]
fn a_cycle_ends_and_a_control_that_goes_meanwhile_is_counted() {
    let desk = Desk::new();
    let mut world = desk.world();
    let (canvas, send) = (world.named("Canvas"), world.named("Send"));
    world.nodes[canvas].children.extend([desk.window, canvas]);
    world.nodes[send].is_gone = true;
    drop(world);
    let seen = desk.inspect(desk.window, json!({}));
    assert_eq!((labels(&seen).len(), &seen["omitted"]), (5, &json!(1)));
}

#[test]
fn chrome_is_asked_for_its_page_once_and_the_switch_is_put_back() {
    let desk = Desk::new();
    let _bundle = desk.bundle_with(CHROMIUM);
    let (window, shared, mut world) = (desk.window, desk.shared.clone(), desk.world());
    let root = world.app(LEDGER).root;
    world.nodes[root].settable.push("AXEnhancedUserInterface");
    world.on(root, "set AXEnhancedUserInterface", move |world| {
        let page = world.add(window, "AXWebArea", "Page", [100, 300, 600, 100]);
        world.add(page, "AXLink", "More", [100, 300, 60, 20]);
        Err(AxError::NotImplemented)
    });
    drop(world);
    assert!(
        desk.inspect(window, json!({ "web_accessibility": false }))["web_accessibility"].is_null()
    );
    let seen = desk.inspect(window, json!({}));
    assert_eq!(
        (&seen["web_accessibility"], &element(&seen, "More")["role"]),
        (&json!("enabled"), &json!("link"))
    );
    assert_eq!(desk.inspect(window, json!({}))["web_accessibility"], "already_on");
    for tool in ["inspect", "read"] {
        desk.call(tool, json!({ "pid": LEDGER, "window": window, "web_accessibility": false }));
        assert_eq!(desk.world().get(root, "AXEnhancedUserInterface"), false.into());
        assert_eq!(desk.inspect(window, json!({}))["web_accessibility"], "enabled");
    }
    drop(desk);
    assert_eq!(shared.lock().get(root, "AXEnhancedUserInterface"), false.into());
}

#[test]
fn a_missing_permission_or_a_blank_capture_is_named_and_the_rest_is_given() {
    let desk = Desk::new();
    let fault = |field: &str| desk.inspect(desk.window, json!({}))[field]["code"].clone();
    desk.world().denied = vec![Permission::ScreenRecording];
    assert_eq!(fault("image_error"), "PERMISSION_DENIED");
    desk.world().denied = vec![Permission::Accessibility];
    assert_eq!(fault("accessibility_error"), "PERMISSION_DENIED");
    assert!(Permission::ALL.iter().all(|it| it.missing().hint.contains("restart")));
    assert_outcome(
        &desk.act("click", "", json!({ "point": { "x": 0.6, "y": 0.2 } })),
        "refused PERMISSION_DENIED",
    );
    desk.world().denied.clear();
    desk.world().set(desk.window, "draws nothing", true);
    assert_eq!(fault("image_error"), "NO_PICTURE");
    desk.world().session.insert("CGSSessionScreenIsLocked".into(), true.into());
    assert_eq!(fault("error"), "SCREEN_LOCKED");
    assert_eq!(desk.world().events, []);
}
