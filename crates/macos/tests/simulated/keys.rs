//! Text and keys, which macOS addresses to a process and not to a window.

use std::sync::mpsc;
use std::time::Duration;

use desktop_tools_macos::input::events::{Event, EventPayload, kind};
use desktop_tools_macos::input::keys::{COMMAND, FUNCTION};
use desktop_tools_macos::permissions::Permission;
use desktop_tools_macos::system::KeyPress;
use engine::Rule;
use platform::{Chord, SecurityState};
use serde_json::json;

use crate::desk::*;

const TEXT: &str = "Zoë 😀 日本 {x}";

#[test]
fn a_native_field_is_edited_so_that_its_app_notices() {
    let desk = Desk::new();
    desk.focus("Send");
    assert_outcome(&desk.act("type", "Name", json!({ "text": "old" })), "completed read_back");
    assert_outcome(&desk.act("type", "Name", json!({ "text": TEXT })), "completed read_back");
    assert_outcome(&desk.act("insert", "", json!({ "text": "!" })), "completed read_back");
    assert_eq!(desk.value_of("Name").text_or_empty(), format!("{TEXT}!"));
    desk.assert_log(&["edited Name"]);
    assert_eq!(desk.world().events, []);
}

#[test]
fn a_pages_field_is_typed_into_and_an_app_that_drops_the_keys_is_not_completed() {
    let desk = Desk::new();
    let page = desk.world().add(desk.window, "AXWebArea", "Page", [100, 300, 600, 100]);
    let field = desk.world().add(page, "AXTextField", "Search", [100, 300, 200, 20]);
    desk.world().set(field, "AXValue", "earlier");
    assert_outcome(&desk.act("type", "Search", json!({ "text": TEXT })), "completed read_back");
    assert_eq!(desk.value_of("Search").text_or_empty(), TEXT);
    desk.assert_log(&["edited Search"]);
    desk.assert_undisturbed();
    desk.world().app(LEDGER).ignores_events = true;
    assert_outcome(
        &desk.act("type", "Search", json!({ "text": "lost" })),
        "unknown TYPING_UNVERIFIED",
    );
    assert_outcome(
        &desk.act("key", "", json!({ "key": "tab" })),
        "unknown DESKTOP_ACTION_UNVERIFIED",
    );
}

#[test]
fn keys_reach_the_named_window_of_two_and_never_take_the_persons_keyboard() {
    let desk = Desk::new();
    let mut world = desk.world();
    let root = world.app(LEDGER).root;
    let other = world.show(root, "AXWindow", "Other", [720, 100, 300, 300]);
    world.nodes[other].responder =
        Some(world.add(other, "AXTextField", "Wrong", [730, 140, 100, 20]));
    drop(world);
    assert_outcome(&desk.act("key", "", json!({ "key": "a" })), "completed app_acknowledged");
    desk.assert_log(&["edited Name"]);
    desk.assert_undisturbed();

    desk.world().keeps_sending = Some(kind::LEFT_DOWN);
    desk.world().activate(LEDGER);
    desk.world().app(LEDGER).key_window = Some(other);
    desk.world().events.clear();
    assert_outcome(&desk.act("key", "", json!({ "key": "a" })), "refused FOREGROUND_REQUIRED");
    assert_outcome(&desk.act("click", "Canvas", json!({})), "refused FOREGROUND_REQUIRED");
    assert_eq!(desk.world().events, []);
}

#[test]
fn a_sequence_stops_where_its_keys_would_go_elsewhere() {
    let desk = Desk::new();
    let window = desk.window;
    let keys = |names: &[&str]| json!({ "keys": Vec::from_iter(names.iter().map(|key| json!({ "key": key }))) });
    let reply = desk.act("key", "", keys(&["a", "tab", "s", "d"]));
    assert_outcome(&reply, "unknown KEY_SEQUENCE_STOPPED");
    assert_eq!(
        (&reply["action"]["keys_sent"], desk.value_of("Password").text_or_empty()),
        (&json!(2), String::new())
    );

    desk.focus("Name");
    desk.world().on(window, "key s", move |world| {
        world.show(window, "AXSheet", "Save", [250, 128, 300, 150]);
        Ok(())
    });
    assert_eq!(desk.act("key", "", keys(&["cmd+s", "enter"]))["action"]["keys_sent"], 1);
    desk.assert_log(&["edited Name", "key s"]);
}

#[test]
fn another_apps_secure_entry_refuses_typing_alone() {
    let desk = Desk::new();
    desk.world().session.insert("kCGSSessionSecureInputPID".into(), NOTES.into());
    assert_outcome(
        &desk.act("insert", "", json!({ "text": "a", "route": "type" })),
        "refused SECURE_INPUT_ACTIVE",
    );
    assert_outcome(&desk.act("insert", "", json!({ "text": "a" })), "completed read_back");
}

#[test]
fn a_refusal_names_the_holder_of_secure_entry_as_far_as_the_rules_allow() {
    let mut desk = Desk::new();
    desk.world().session.insert("kCGSSessionSecureInputPID".into(), NOTES.into());
    let window = desk.world().named("Diary");
    let refuse = |desk: &Desk| {
        let mut reply = desk.act("insert", "", json!({ "text": "a", "route": "type" }));
        assert_outcome(&reply, "refused SECURE_INPUT_ACTIVE");
        reply["action"].take()
    };
    let mut holder = json!({ "pid": NOTES, "name": "Notes", "bundle_id": "com.example.notes", "window_id": window });
    desk.notes_rule = Some(Rule::Ask);
    assert_eq!(refuse(&desk)["secure_input_holder"], holder);
    holder["window_title"] = json!("Diary");
    desk.notes_rule = None;
    assert_eq!(refuse(&desk)["secure_input_holder"], holder);
    desk.notes_rule = Some(Rule::Deny);
    let told = refuse(&desk).to_string();
    assert!(!told.to_lowercase().contains("notes"), "{told}");

    desk.notes_rule = None;
    desk.world().session.insert("kCGSSessionSecureInputPID".into(), LEDGER.into());
    let reply = desk.call("system_key", json!({ "key": "é" }));
    assert_outcome(&reply, "refused SECURE_INPUT_ACTIVE");
    assert_eq!(reply["action"]["secure_input_holder"]["window_title"], "Orders");
}

#[test]
fn keys_tell_whether_their_window_had_to_be_made_key() {
    let desk = Desk::new();
    let press = |more| desk.act("key", "", more)["action"]["key_window"].take();
    assert_eq!(press(json!({ "key": "a" })), "made_key");
    assert_eq!(press(json!({ "key": "a" })), "already_key");
    assert_eq!(press(json!({ "key": "a", "foreground": true })), json!(null));

    let desk = Desk::new();
    let mut world = desk.world();
    let root = world.app(LEDGER).root;
    let other = world.show(root, "AXWindow", "Other", [720, 100, 300, 300]);
    world.app(LEDGER).key_window = Some(other);
    world.app(LEDGER).ignores_events = true;
    drop(world);
    let reply = desk.act("key", "", json!({ "key": "a" }));
    assert_outcome(&reply, "refused FOREGROUND_REQUIRED");
    assert_eq!(reply["action"]["key_window"], "not_key");
}

/// Adds a table of that width whose first row is selected, and returns its second row. No control
/// has the focus.
fn add_selected_list(desk: &Desk, width: i32) -> usize {
    let mut world = desk.world();
    let table = world.add(desk.window, "AXTable", "Files", [100, 250, width, 350]);
    world.nodes[table].settable.push("AXFocused");
    let [first, second] = [250, 270].map(|y| world.add(table, "AXRow", "", [100, y, width, 20]));
    world.set(first, "AXSelected", true);
    world.nodes[desk.window].responder = None;
    second
}

#[test]
fn keys_that_no_control_would_get_go_to_the_windows_main_list() {
    let desk = Desk::new();
    let second = add_selected_list(&desk, 600);
    let press = |key| desk.act("key", "", json!({ "key": key }));
    assert!(press("tab")["action"]["list_focused"].is_null());
    let reply = press("down");
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(reply["action"]["list_focused"], true);
    assert!(desk.world().get(second, "AXSelected").is_true());
    desk.assert_undisturbed();
}

#[test]
fn a_list_takes_no_keys_from_a_field_or_from_a_view_beside_it() {
    for (width, focus) in [(600, Some("Name")), (150, None)] {
        let desk = Desk::new();
        let second = add_selected_list(&desk, width);
        focus.iter().for_each(|title| desk.focus(title));
        let reply = desk.act("key", "", json!({ "key": "down" }));
        assert_outcome(&reply, "unknown DESKTOP_ACTION_UNVERIFIED");
        assert!(reply["action"]["list_focused"].is_null());
        assert!(!desk.world().get(second, "AXSelected").is_true());
    }
}

#[test]
fn a_keychain_password_fills_its_field_and_is_told_to_nobody() {
    let desk = Desk::new();
    for service in ["guarded", "absent"] {
        assert_outcome(
            &desk.act("fill_password", "Password", json!({ "service": service })),
            "refused FILL_REFUSED",
        );
    }
    let reply = desk.act("fill_password", "Password", json!({ "service": "vault" }));
    assert_outcome(&reply, "completed read_back");
    assert_eq!(desk.value_of("Password").text_or_empty(), "s3crèt");
    assert!(!reply.to_string().contains("s3cr") && desk.world().journal.is_empty());
}

#[test]
fn the_stop_key_hears_the_person_alone_and_works_once_the_permission_comes() {
    let desk = Desk::new();
    desk.world().denied = vec![Permission::Accessibility];
    let (tell, told) = mpsc::channel();
    let key = desk
        .mac
        .on_hotkey(&Chord::parse("cmd+f1", &[]).unwrap(), Box::new(move || tell.send(()).unwrap()))
        .unwrap();
    assert!(desk.world().key_watcher.is_none());
    desk.world().denied.clear();
    assert_outcome(
        &desk.call("system_key", json!({ "key": "cmd+f1" })),
        "unknown DESKTOP_ACTION_UNVERIFIED",
    );
    let press =
        |flags| desk.world().key_watcher.as_ref().unwrap()(KeyPress { code: 0x7a, flags, mark: 0 });
    press(FUNCTION);
    press(COMMAND | FUNCTION | 0x108);
    told.recv_timeout(Duration::from_secs(30)).unwrap();
    drop(key);
    assert_eq!(told.iter().count(), 0);
}

#[test]
fn each_key_of_a_sequence_must_show_its_own_effect() {
    let desk = Desk::new();
    let keys = |names: [&str; 2]| {
        desk.act("key", "", json!({ "keys": names.map(|key| json!({ "key": key })) }))
    };
    assert_outcome(&keys(["a", "s"]), "completed app_acknowledged");
    assert_outcome(&keys(["cmd+a", "backspace"]), "completed app_acknowledged");
    assert_eq!(desk.value_of("Name").text_or_empty(), "");
    for names in [["a", "cmd+s"], ["cmd+s", "a"]] {
        assert_outcome(&keys(names), "unknown DESKTOP_ACTION_UNVERIFIED");
    }
}

#[test]
fn a_write_that_the_app_ignores_is_not_completed_by_what_was_there() {
    let desk = Desk::new();
    for title in ["Name", "Password"] {
        let field = desk.world().named(title);
        desk.world().set(field, "AXValue", "before");
    }
    let same = || desk.act("type", "Name", json!({ "text": "before" }));
    assert_outcome(&same(), "completed read_back");
    for title in ["Password", "Name"] {
        desk.focus(title);
        let field = desk.world().named(title);
        desk.world().set(field, "ignores writes", true);
        let reply = match title {
            "Name" => same(),
            _ => desk.act("fill_password", title, json!({ "service": "vault" })),
        };
        assert_outcome(&reply, "unknown DESKTOP_ACTION_UNVERIFIED");
    }
}

#[test]
fn the_click_that_makes_a_window_key_stays_beside_its_buttons() {
    let desk = Desk::new();
    assert_outcome(&desk.act("key", "", json!({ "key": "a" })), "completed app_acknowledged");
    assert_outcome(&desk.act("key", "", json!({ "key": "a" })), "completed app_acknowledged");
    let places: Vec<_> = desk.world().events.iter().filter_map(|it| it.in_window).collect();
    assert_eq!(places, [platform::Point { x: 29, y: 14 }; 3]);
}

#[test]
fn a_held_key_comes_up_after_its_duration() {
    let desk = Desk::new();
    desk.focus("Name");
    let began = std::time::Instant::now();
    let held = desk.act("key", "", json!({ "key": "x", "duration_ms": 300 }));
    assert_outcome(&held, "completed app_acknowledged");
    assert!(began.elapsed() >= Duration::from_millis(300));
    let is_down = |event: &Event| match event.payload {
        EventPayload::Key { is_down, .. } => Some(is_down),
        _ => None,
    };
    assert_eq!(Vec::from_iter(desk.world().events.iter().filter_map(is_down)), [true, false]);
}

#[test]
fn a_submitted_field_gets_its_text_and_then_return() {
    let desk = Desk::new();
    desk.focus("Send");
    let submitted = desk.act("type", "Name", json!({ "text": TEXT, "submit": true }));
    assert_ne!(submitted["action"]["outcome"], "refused");
    desk.assert_log(&["edited Name", "key return"]);
}

#[test]
fn a_text_is_not_entered_where_its_return_would_be_refused() {
    let desk = Desk::new();
    desk.world().missing_symbol = Some("SLEventPostToPid");
    let reply = desk.act("type", "Name", json!({ "text": TEXT, "submit": true }));
    assert_outcome(&reply, "refused FOREGROUND_REQUIRED");
    desk.assert_log(&[]);
}

#[test]
fn no_input_leaves_while_the_stop_key_could_not_be_heard() {
    let desk = Desk::new();
    desk.world().is_main_thread_held = true;
    assert_outcome(&desk.act("click", "Send", json!({})), "refused DESKTOP_REQUEST_FAILED");
    assert_outcome(
        &desk.call("hide", json!({ "target": app(LEDGER) })),
        "refused DESKTOP_REQUEST_FAILED",
    );
    desk.assert_log(&[]);
}
