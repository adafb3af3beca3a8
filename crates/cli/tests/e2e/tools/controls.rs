//! `hover`, `press`, `select`, `set_value` and `element_action`.

use std::time::Instant;

use serde_json::json;
use testkit::{Toolkit, until};

use crate::stage::{Stage, assert_stroke, chords, on_each};

#[test]
fn hover_leaves_the_pointer_on_an_uncovered_point() {
    // It takes no sent events and has no relay, either of which could hover in a covered window.
    testkit::use_no_relays();
    let stage = Stage::new(if cfg!(target_os = "linux") { Toolkit::Gtk4 } else { Toolkit::USUAL });
    // Under sway the person sits beside the app, and nothing tells where the pointer is.
    let is_on_sway = testkit::is_on("sway");
    if !is_on_sway {
        stage.act_on_canvas("hover", json!({})).refused("TARGET_OCCLUDED");
        stage.assert_nothing_happened();
    }
    stage.desk.session.activate(stage.app.window);
    stage.act_on_canvas("hover", json!({})).completed();
    let events = stage.app.events();
    let motions = events.named("motion");
    let is_there = |it: &&serde_json::Value| crate::stage::is_at(&stage.app, it, (0.25, 0.25));
    assert!(!motions.is_empty() && motions.iter().all(is_there), "{events}");
    let (bounds, pointer) =
        (stage.desk.session.bounds(stage.app.window), stage.desk.session.surroundings().pointer);
    let top = bounds.y + stage.app.title_bar as i32;
    assert!(
        is_on_sway
            || ((pointer.0 - bounds.x - 410).abs() <= 3 && (pointer.1 - top - 270).abs() <= 3),
        "{pointer:?}"
    );
}

on_each!(press_holds_the_button_in_one_place: Gtk3, Qt6, Chromium, Tk, AppKit);
fn press_holds_the_button_in_one_place(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.act_on_canvas("press", json!({"duration_ms": 10_001})).refused("INVALID_ARGUMENTS");
    let (seen, started) = (stage.look(), Instant::now());
    let arguments = testkit::merged(crate::stage::on_canvas(&seen), json!({"duration_ms": 1500}));
    let call = stage.agent.begin_act("press", &seen, arguments);
    stage.app.wait_for(json!({"event": "release"}));
    assert!(started.elapsed().as_millis() >= 1500);
    stage.agent.finish(call).delivered();
    assert_stroke(&stage.app, &stage.app.events(), (0.25, 0.25), (0.25, 0.25));
}

#[test]
fn a_hold_is_let_go_when_its_host_is_killed() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    stage.agent.begin_act(
        "press",
        &seen,
        testkit::merged(crate::stage::on_canvas(&seen), json!({"duration_ms": 10_000})),
    );
    stage.app.wait_for(json!({"event": "press"}));
    stage.host.kill();
    stage.app.wait_for(json!({"event": "release"}));
    stage.wait_until_nothing_is_held();
}

on_each!(the_next_key_works_on_what_was_selected: Gtk3, Gtk4, Qt6, Chromium, Firefox, AppKit);
fn the_next_key_works_on_what_was_selected(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "🙂 one two\none three");
    stage.edit("name", "elsewhere");
    until("the text is described", || stage.look().element("Notes")["value"] != "");
    let select = |arguments| stage.act_on("select", "Notes", arguments);
    select(json!({"text": "one"})).refused("TEXT_NOT_FOUND");
    select(json!({"text": "four"})).refused("TEXT_NOT_FOUND");
    stage.act_on("select", "Password", json!({"text": "a"})).refused("SECURE_FIELD_REQUIRES_FILL");
    stage.assert_nothing_happened();

    let selected = select(json!({"text": "one", "prefix": "two\r\n"}));
    // Newer GTK 4 lets nobody select in a text view.
    if toolkit == Toolkit::Gtk4 && stage.app.run("version")["minor"].as_u64() >= Some(14) {
        return assert_eq!(selected.code(), "UNSUPPORTED");
    }
    stage.agent.act("key", &selected.completed(), json!({"key": "1"})).delivered();
    until("the key has replaced it", || stage.app.state()["notes"] == "🙂 one two\n1 three");
    let placed = select(json!({"text": "two", "selection": "cursor_before"})).completed();
    stage.agent.act("key", &placed, json!({"key": "2"})).delivered();
    until("the key is before it", || stage.app.state()["notes"] == "🙂 one 2two\n1 three");
    stage.person.assert_undisturbed();
}

on_each!(a_checkbox_is_clicked_only_if_it_differs: Gtk3, Gtk4, Qt6, Chromium, AppKit);
fn a_checkbox_is_clicked_only_if_it_differs(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    let set = |value| {
        stage.agent.act("set_value", &seen, json!({"element": seen.id("Express"), "value": value}))
    };
    set(json!(false)).completed();
    set(json!(0.5)).refused("INVALID_ARGUMENTS");
    stage.act_on("set_value", "Name", json!({"value": 1})).refused("VALUE_NOT_SETTABLE");
    stage.assert_nothing_happened();
    assert_eq!(set(json!("True")).completed()["action"]["previous_value"], false);
    assert_eq!(stage.app.events().fields("toggled", "on"), json!([true]));
}

on_each!(numbers_are_set_and_stepped: Gtk3, Qt6, Chromium, Firefox, AppKit);
fn numbers_are_set_and_stepped(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let state = |name: &str| stage.app.run("form_state")[name].clone();
    stage.act_on("set_value", "Volume", json!({"value": 11})).refused("INVALID_ARGUMENTS");
    stage.act_on("element_action", "Volume", json!({"action": "AXPick"})).refused("UNSUPPORTED");
    stage.assert_nothing_happened();
    stage.act_on("set_value", "Volume", json!({"value": " 7"})).completed();
    stage.act_on("set_value", "Copies", json!({"value": 12})).completed();
    assert_eq!((state("volume"), state("copies")), (json!(7), json!(12)));
    stage.act_on("element_action", "Volume", json!({"action": "decrement"})).completed();
    stage.act_on("element_action", "Copies", json!({"action": "AXIncrement"})).completed();
    assert_eq!((state("volume"), state("copies")), (json!(6), json!(13)));
    stage.person.assert_undisturbed();
}

on_each!(a_field_is_confirmed_a_row_picked_and_a_menu_listed: Gtk3, Qt6);
fn a_field_is_confirmed_a_row_picked_and_a_menu_listed(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let operate = |label, action| {
        stage.act_on("element_action", label, json!({"action": action})).completed()
    };
    stage.edit("notes", "");
    assert_eq!(stage.look().element("Name")["actions"], "AXShowMenu,AXConfirm,AXCancel");
    operate("Name", "AXConfirm");
    operate("Name", "AXCancel");
    assert_eq!(chords(&stage.app.events()), ["return", "escape"]);
    assert_eq!(stage.app.state()["notes"], "");
    operate("Row 3", "AXPick");
    assert_eq!(stage.app.events().named("selected").last().unwrap()["row"], "Row 3");
    assert_eq!(
        operate("Options", "AXShowMenu")["action"]["context_menu"]["items"][0]["title"],
        "Rename"
    );
    stage.person.assert_restored();
}

on_each!(a_row_is_scrolled_into_view: Chromium, Firefox);
fn a_row_is_scrolled_into_view(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let found = stage.agent.inspect_with(&stage.app, json!({"query": "Row 90"}));
    let arguments = json!({"element": found.id("Row 90"), "action": "AXScrollToVisible"});
    stage.agent.act("element_action", &found, arguments).completed();
    assert!(stage.app.state()["scroll"].as_f64() > Some(1000.0));
}
