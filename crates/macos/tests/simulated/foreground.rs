//! Input through the person's own devices.

use std::sync::Arc;

use desktop_tools_macos::OWN_APP_KEY;
use desktop_tools_macos::input::events::{EventPayload, kind};
use desktop_tools_macos::value::Value as Attribute;
use platform::Point;
use serde_json::json;

use crate::desk::*;

#[test]
fn the_focus_and_the_pointer_come_back() {
    let desk = Desk::new();
    let reply = desk.act("click", "Express", json!({ "foreground": true }));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(
        [&reply["action"]["focus_restoration"], &reply["action"]["cursor_restoration"]],
        ["restored"; 2]
    );
    assert_outcome(
        &desk.act("type", "Name", json!({ "text": "Ada", "foreground": true })),
        "completed read_back",
    );
    desk.assert_log(&["click 1 on Express", "edited Name"]);
    desk.assert_undisturbed();
}

#[test]
fn a_held_key_or_a_window_on_top_refuses_and_caps_lock_does_not() {
    let desk = Desk::new();
    let click = || desk.act("click", "Express", json!({ "foreground": true }));
    desk.world().key_down = Some(0x38);
    assert_outcome(&click(), "refused PERSON_ACTIVE");
    desk.world().key_down = Some(0x39);
    assert_outcome(&desk.act("hover", "Express", json!({})), "refused TARGET_OCCLUDED");
    assert_eq!(desk.world().events, []);
    assert_outcome(&click(), "completed app_acknowledged");
}

#[test]
fn a_hover_leaves_the_pointer_on_its_target() {
    let desk = Desk::new();
    desk.world().activate(LEDGER);
    assert_outcome(&desk.act("hover", "Express", json!({})), "completed read_back");
    let world = desk.world();
    assert_eq!(world.pointer, Point { x: 260, y: 212 });
    assert!(world.get(world.named("Express"), "shows its tooltip").is_true());
}

#[test]
fn when_the_person_takes_the_pointer_the_drag_ends_and_they_keep_it_and_get_their_focus() {
    let desk = Desk::new();
    desk.world().meanwhile = Some(Arc::new(|world| {
        if world.events.len() == 5 {
            world.count_event(kind::MOVED);
        }
        Ok(())
    }));
    let drag = json!({ "from": { "x": 0.6, "y": 0.2 }, "to": { "x": 0.9, "y": 0.2 }, "foreground": true, "duration_ms": 40 });
    assert_outcome(&desk.act("drag", "", drag), "unknown PERSON_ACTIVE");
    let world = desk.world();
    assert!(
        matches!(world.events[5..], [ref last] if matches!(last.payload, EventPayload::Mouse { kind: kind::LEFT_UP, .. }))
    );
    assert!(world.front == NOTES && world.pointer != POINTER);
}

#[test]
fn typing_stops_when_another_app_comes_forward() {
    let desk = Desk::new();
    desk.world().meanwhile = Some(Arc::new(|world| {
        if world.events.len() == 7 {
            world.activate(NOTES);
        }
        Ok(())
    }));
    let reply = desk.act("insert", "", json!({ "text": "a".repeat(100), "foreground": true }));
    assert_eq!(reply["action"]["outcome"], "unknown");
    desk.assert_log(&["edited Name"]);
}

#[test]
fn no_key_goes_out_under_a_system_prompt_that_floats_above_the_front_app() {
    let desk = Desk::new();
    let mut world = desk.world();
    let agent = world.launch(300, "UserNotificationCenter", "com.apple.UserNotificationCenter");
    let prompt = world.show(agent, "AXWindow", "Allow?", [1100, 300, 260, 200]);
    world.surface(prompt).layer = 8;
    drop(world);
    let enter = json!({ "key": "enter", "foreground": true });
    assert_outcome(&desk.act("key", "", enter), "refused SYSTEM_UI_REFUSED");
    assert_outcome(
        &desk.call("system_key", json!({ "key": "enter" })),
        "refused SYSTEM_UI_REFUSED",
    );
    assert_eq!(desk.world().events, []);
}

#[test]
fn a_save_panel_takes_a_path_in_the_foreground_and_is_not_submitted() {
    let (desk, folder) = (Desk::new(), tempfile::tempdir().unwrap());
    let mut world = desk.world();
    let panel = world.show(desk.window, "AXSheet", "Save", [200, 128, 400, 200]);
    let name = world.add(panel, "AXTextField", "Save As", [220, 150, 200, 20]);
    let place = world.add(panel, "AXPopUpButton", "Where", [220, 180, 200, 20]);
    world.set(name, "AXIdentifier", "saveAsNameTextField");
    world.set(place, "AXIdentifier", "where popup");
    world.set(place, "AXValue", "Documents");
    world.on(panel, "key g", move |world| {
        let sheet = world.show(panel, "AXSheet", "Go to", [250, 150, 300, 100]);
        let field = world.add(sheet, "AXTextField", "", [260, 160, 200, 20]);
        world.set(field, "AXIdentifier", "PathTextField");
        world.nodes[sheet].responder = Some(field);
        world.on(sheet, "key return", move |world| {
            let path = world.get(field, "AXValue").text_or_empty();
            world.set(place, "AXValue", path.rsplit('/').next().unwrap());
            world.close(sheet);
            Ok(())
        });
        Ok(())
    });
    drop(world);
    assert_eq!(
        desk.call("dialog", json!({ "target": app(LEDGER) }))["dialog"]["is_file_dialog"],
        true
    );
    let path = folder.path().join("report.txt");
    let answer = |foreground| {
        desk.call(
            "dialog_answer",
            json!({ "target": app(LEDGER), "path": path, "foreground": foreground }),
        )
    };
    assert_outcome(&answer(false), "refused FOREGROUND_REQUIRED");
    assert_outcome(&answer(true), "completed read_back");
    assert_eq!(desk.value_of("Save As").text_or_empty(), "report.txt");
    desk.assert_log(&["key g", "key return"]);
    desk.assert_undisturbed();

    desk.world().on(panel, "key g", |_| Ok(()));
    desk.world().set(name, "AXValue", "Untitled");
    assert_eq!(answer(true)["action"]["outcome"], "unknown");
    desk.assert_log(&["key g"]);
}

#[test]
fn our_own_status_item_in_a_tall_menu_bar_is_no_prompt() {
    let desk = Desk::new();
    let mut world = desk.world();
    let ours = world.launch(300, "Desktop Tools", "dev.desktop-tools.app");
    world.app(300).info = Attribute::map([(OWN_APP_KEY, true.into())]);
    let item = world.show(ours, "AXGroup", "", [1200, 0, 42, 43]);
    world.surface(item).layer = 25;
    drop(world);
    let key = || desk.act("key", "", json!({ "key": "a", "foreground": true }));
    assert_outcome(&key(), "completed app_acknowledged");
    desk.world().surface(item).layer = 8;
    assert_outcome(&key(), "refused SELF_TARGET_REFUSED");
}

#[test]
fn no_flag_stays_set_after_a_capital_or_an_arrow() {
    let desk = Desk::new();
    for (tool, mut more) in [("insert", json!({ "text": "A" })), ("key", json!({ "key": "down" }))]
    {
        more["foreground"] = true.into();
        desk.act(tool, "", more);
        let world = desk.world();
        assert_ne!(world.events[world.events.len() - 2].flags, 0);
        assert_eq!(world.device_flags, 0, "{tool}");
    }
}
