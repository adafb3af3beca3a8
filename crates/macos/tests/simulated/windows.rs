//! The window list, and what is done to windows and apps as a whole.

use std::sync::Arc;
use std::time::Duration;

use desktop_tools_macos::value::Value as Attribute;
use desktop_tools_macos::{Mac, OWN_APP_KEY};
use engine::Rule;
use platform::{Inventory, PROMPT_MARK};
use serde_json::json;

use crate::desk::*;
use crate::system::Simulated;

#[test]
fn windows_are_told_from_the_other_surfaces_and_each_has_its_state() {
    let desk = Desk::new();
    let mut world = desk.world();
    let root = world.app(LEDGER).root;
    let [minimized, elsewhere, closed, far] = ["Minimized", "Elsewhere", "Closed", "Far"]
        .map(|title| world.show(root, "AXWindow", title, [200, 200, 300, 300]));
    let popover = world.show(desk.window, "AXPopover", "", [300, 300, 200, 200]);
    world.set(minimized, "AXMinimized", true);
    world.set(minimized, "AXSubrole", "AXDialog");
    world.set(far, "AXPosition", Attribute::Point(5000.0, 0.0));
    world.detach(closed);
    for (window, space) in [(minimized, None), (elsewhere, Some(20)), (closed, None)] {
        (world.surface(window).is_on_screen, world.surface(window).space) = (false, space);
    }
    drop(world);
    let reason = |window| desk.row(window)["availability"]["reason"].clone();
    assert_eq!(
        [desk.window, minimized, elsewhere, far].map(reason),
        ["visible", "minimized", "other_space", "off_screen"]
    );
    assert!(desk.row(closed).is_null() && desk.row(popover).is_null());
    assert_eq!(desk.row(elsewhere)["space_ids"], json!([20]));
    let front = &desk.call("windows", json!({}))["windows"][0];
    assert_eq!((&front["title"], &front["key"]), (&json!("Diary"), &json!(true)));
    assert_eq!(
        desk.call("dialog", json!({ "target": app(LEDGER) }))["error"]["code"],
        "DIALOG_NOT_FOUND"
    );
}

#[test]
fn a_sheet_blocks_its_window_and_a_modal_alert_all_of_them() {
    let desk = Desk::new();
    let seen = desk.inspect(desk.window, json!({}));
    let sheet = desk.world().show(desk.window, "AXSheet", "", [250, 128, 300, 150]);
    let cancel = desk.world().add(sheet, "AXButton", "Cancel", [260, 240, 80, 24]);
    desk.world().on(cancel, "AXPress", move |world| {
        world.close(sheet);
        Ok(())
    });
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused BLOCKED_BY_DIALOG");
    assert!(!labels(&desk.inspect(desk.window, json!({}))).contains(&"Cancel"));
    assert_outcome(
        &desk.call("dialog_answer", json!({ "target": app(LEDGER), "button": "cancel" })),
        "completed app_acknowledged",
    );
    desk.assert_log(&["AXPress Cancel"]);

    let root = desk.world().app(LEDGER).root;
    let alert = desk.world().show(root, "AXWindow/AXDialog", "Alert", [800, 128, 300, 150]);
    desk.world().set(alert, "AXModal", true);
    assert_eq!(desk.inspect(desk.window, json!({}))["blocked_by_window_id"], alert);
    assert!(desk.inspect(alert, json!({}))["blocked_by_window_id"].is_null());
}

#[test]
fn a_frozen_app_is_refused_and_stays_listed_while_others_work() {
    let desk = Desk::new();
    let seen = desk.inspect(desk.window, json!({}));
    desk.world().app(LEDGER).is_frozen = true;
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused APP_NOT_RESPONDING");
    let diary = desk.world().named("Diary");
    let typed =
        desk.act_on(&desk.inspect(diary, json!({})), "type", "Entry", json!({ "text": "a" }));
    assert_outcome(&typed, "completed read_back");
    assert_eq!(desk.row(desk.window)["title"], "Orders");
    desk.world().app(LEDGER).is_frozen = false;
    desk.world().show(desk.window, "AXSheet", "", [250, 128, 300, 150]);
    assert_outcome(&desk.act_on(&seen, "click", "Send", json!({})), "refused BLOCKED_BY_DIALOG");
    desk.assert_log(&["edited Entry"]);
}

#[test]
fn a_window_is_arranged_and_read_back() {
    let desk = Desk::new();
    let change = |tool, mut more: serde_json::Value| {
        more["target"] = desk.row(desk.window)["target"].clone();
        desk.call(tool, more)
    };
    assert_outcome(
        &change("move", json!({ "position": { "x": -20, "y": 40 } })),
        "completed read_back",
    );
    let maximized = change("maximize", json!({}));
    assert_eq!(
        maximized["window"]["target"]["bounds"],
        json!({ "x": 0, "y": 25, "width": 1440, "height": 805 })
    );
    assert_outcome(&change("fullscreen", json!({ "enabled": true })), "refused UNSUPPORTED");
    for tool in ["minimize", "restore", "minimize"] {
        assert_outcome(&change(tool, json!({})), "completed read_back");
    }
    desk.assert_undisturbed();
    assert_outcome(&change("focus", json!({})), "completed read_back");
    assert_eq!(desk.world().front, LEDGER);
    assert_outcome(&change("close", json!({})), "completed read_back");
}

#[test]
fn an_app_is_hidden_shown_and_ended_as_a_whole_with_or_without_windows() {
    let desk = Desk::new();
    let target = json!({ "target": app(LEDGER) });
    let hidden = desk.call("hide", target.clone());
    assert_outcome(&hidden, "completed read_back");
    assert_eq!(
        (&hidden["application"]["hidden"], &hidden["windows"][0]["availability"]["reason"]),
        (&json!(true), &json!("app_hidden"))
    );
    assert_outcome(&desk.call("unhide", target.clone()), "completed read_back");
    desk.world().close(desk.window);
    desk.world().activate(NOTES);
    assert_eq!(desk.call("activate", target.clone())["application"]["active"], true);
    assert_eq!(desk.call("quit", target)["action"]["terminated"], true);
    desk.assert_log(&["Terminate 100"]);
}

#[test]
fn a_launch_leaves_the_focus_with_the_person_and_starts_only_programs() {
    let desk = Desk::new();
    let reply = desk.call("launch", json!({ "application": { "bundle_id": "com.example.pushy" } }));
    assert_outcome(&reply, "completed read_back");
    assert_eq!(reply["action"]["created_windows"]["windows"][0]["title"], "Welcome");
    let waited =
        desk.call("wait", json!({ "until": "app_frontmost", "pid": NOTES, "timeout_ms": 30000 }));
    assert_eq!(waited["status"], "matched");
    assert_outcome(
        &desk.call("launch", json!({ "application": { "path": concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml") } })),
        "refused APP_NOT_FOUND",
    );
}

#[test]
fn the_finder_is_among_the_installed_apps() {
    let desk = Desk::new();
    desk.world().app(LEDGER).attrs.bundle = Some("/System/Library/CoreServices/Finder.app".into());
    desk.world().app(LEDGER).info =
        Attribute::map([("CFBundleIdentifier", "com.apple.finder".into())]);
    let listed = desk.call("apps", json!({ "installed": true, "query": "FINDER" }));
    assert_eq!(listed["installed"], json!([{ "name": "Finder", "bundle_id": "com.apple.finder" }]));
}

#[test]
fn our_own_app_and_prompt_and_the_systems_settings_take_nothing() {
    for (bundle_id, key, code) in [
        ("com.example.resigned", OWN_APP_KEY, "SELF_TARGET_REFUSED"),
        ("com.example.helper", PROMPT_MARK, "SELF_TARGET_REFUSED"),
        ("com.apple.systempreferences", "", "SYSTEM_UI_REFUSED"),
    ] {
        let (desk, refused) = (Desk::new(), format!("refused {code}"));
        desk.world().app(LEDGER).info = Attribute::map([(key, true.into())]);
        desk.world().app(LEDGER).attrs.bundle_id = Some(bundle_id.into());
        assert_outcome(&desk.act("click", "Send", json!({})), &refused);
        desk.world().close(desk.window);
        for (tool, more) in [
            ("hide", json!({})),
            ("quit", json!({})),
            ("quit", json!({ "force": true })),
            ("menu", json!({ "path": ["Quit"] })),
        ] {
            let mut arguments = more;
            arguments["target"] = app(LEDGER);
            assert_outcome(&desk.call(tool, arguments), &refused);
        }
        // Its status item's menu, or a prompt that describes no window, has the keyboard then.
        desk.world().activate(LEDGER);
        assert_outcome(&desk.call("system_key", json!({ "key": "enter" })), &refused);
        desk.assert_log(&[]);
    }
}

#[test]
fn the_first_listing_waits_for_a_slow_app_to_name_its_sheet() {
    let desk = Desk::new();
    desk.world().show(desk.window, "AXSheet", "Sure?", [250, 128, 300, 150]);
    desk.world().app(LEDGER).delay = Duration::from_millis(5);
    let mac = Mac::new(Arc::new(Simulated(desk.shared.clone())), Duration::ZERO).unwrap();
    let sheet = mac.windows().unwrap().into_iter().find(|it| it.title == "Sure?").unwrap();
    assert_eq!(sheet.parent, Some(desk.window as u64));
}

#[test]
fn apps_tells_the_appearance_and_the_state_of_the_session() {
    let desk = Desk::new();
    let mut world = desk.world();
    world.preferences = [
        ("AppleInterfaceStyle", "Dark".into()),
        ("AppleAccentColor", 3.into()),
        ("autohide", true.into()),
    ]
    .into();
    world.session.insert("kCGSSessionSecureInputPID".into(), NOTES.into());
    world.displays_asleep = true;
    drop(world);
    let system = &desk.call("apps", json!({}))["system"];
    assert_eq!(system["appearance"], json!({ "mode": "dark", "accent_color": "green" }));
    assert_eq!(
        system["session"],
        json!({ "on_console": true, "displays_asleep": true, "secure_keyboard_entry": true })
    );
    assert_eq!(
        (&system["dock_autohides"], &system["menu_bar_autohides"]),
        (&json!(true), &json!(null))
    );
}

#[test]
fn apps_names_the_persons_control_unless_it_is_withheld_and_never_its_text() {
    let mut desk = Desk::new();
    let entry = desk.world().named("Entry");
    desk.world().set(entry, "AXValue", "Dear diary");
    let control = |desk: &Desk| desk.call("apps", json!({}))["system"]["focus"]["element"].clone();
    let bounds = json!({ "x": 0, "y": 60, "width": 1000, "height": 700 });
    assert_eq!(control(&desk), json!({ "role": "textArea", "title": "Entry", "bounds": bounds }));
    desk.notes_rule = Some(Rule::Ask);
    assert!(control(&desk).is_null());
    desk.notes_rule = None;
    desk.world().session.insert("CGSSessionScreenIsLocked".into(), true.into());
    assert!(control(&desk).is_null());
}
