//! What changed since the agent looked is refused, and the app gets nothing.

use serde_json::json;
use testkit::{Picture, Reply, Toolkit};

use crate::stage::{Stage, across_canvas, on_canvas, on_each};
use crate::system::point_at;

on_each!(one_click_has_one_effect_and_spends_its_snapshot: Gtk3, Gtk4, Qt5, Qt6, AppKit);
fn one_click_has_one_effect_and_spends_its_snapshot(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (earlier, seen) = (stage.look(), stage.look());
    stage.assert_nothing_happened();

    let after = stage.click(&seen, "Count").completed();
    stage.assert_counted_once();
    assert_eq!(after["action"]["pressed"], json!({"role": "button", "label": "Count"}));
    after.element("Count: 1");

    stage.click(&earlier, "Count").refused("SNAPSHOT_SPENT");
    let refusal = stage.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    stage.assert_nothing_happened();

    stage.click(&refusal, "Count").completed();
    assert_eq!(stage.app.state()["count"], 2);
}

fn every_action(seen: &Reply) -> [(&'static str, serde_json::Value); 7] {
    [
        ("click", json!({"element": seen.id("Count")})),
        ("click", on_canvas(seen)),
        ("scroll", json!({"element": seen.id("Row 2"), "direction": "down", "amount": 1})),
        ("drag", across_canvas(seen, json!({}))),
        ("type", json!({"element": seen.id("Name"), "text": "x"})),
        ("insert", json!({"text": "x"})),
        ("key", json!({"key": "x"})),
    ]
}

#[track_caller]
fn assert_every_action_is_refused(stage: &Stage, seen: &Reply, code: &str) {
    for (tool, arguments) in every_action(seen) {
        stage.agent.act(tool, seen, arguments).refused(code);
    }
    stage.assert_nothing_happened();
}

#[test]
fn a_moved_window_is_refused() {
    let stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    stage.desk.session.move_by(stage.app.window, 1, 0);
    assert_every_action_is_refused(&stage, &seen, "SNAPSHOT_STALE");
    stage.click(&stage.click(&seen, "Count"), "Count").completed();
    stage.assert_counted_once();
}

#[test]
fn a_resized_window_is_refused() {
    let stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    stage.desk.session.resize(stage.app.window, 641, 440);
    assert_every_action_is_refused(&stage, &seen, "SNAPSHOT_STALE");
}

#[test]
fn a_killed_or_restarted_app_is_refused() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    let place = stage.desk.session.bounds(stage.app.window);
    stage.app.kill();
    stage.click(&seen, "Count").refused("SNAPSHOT_STALE");

    stage.app = stage.desk.app(Toolkit::USUAL);
    let elsewhere = stage.desk.session.bounds(stage.app.window);
    stage.desk.session.move_by(stage.app.window, place.x - elsewhere.x, place.y - elsewhere.y);
    stage.person.return_to_work();
    assert_eq!(stage.desk.session.bounds(stage.app.window), place);
    assert_every_action_is_refused(&stage, &seen, "SNAPSHOT_STALE");
}

#[test]
fn a_restarted_host_knows_no_snapshot() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    stage.restart_host();
    assert_every_action_is_refused(&stage, &seen, "SNAPSHOT_UNKNOWN");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_each!(a_changed_control_is_refused: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn a_changed_control_is_refused(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();

    stage.app.run("swap");
    // GTK moves its controls only as it draws the next frame.
    stage.app.repaint();
    stage.click(&seen, "Count").refused("ELEMENT_CHANGED");

    let seen = stage.look();
    stage.app.command("relabel", json!({"control": "count", "label": "Delete everything"}));
    let now = stage.click(&seen, "Count").refused("ELEMENT_CHANGED");
    assert_eq!(now.id("Delete everything"), seen.id("Count"));

    stage.app.command("disable", json!({"control": "other"}));
    let now = stage.click(&seen, "Other").refused("ELEMENT_DISABLED");
    assert_eq!(now.element("Other")["enabled"], false);
    stage.click(&now, "Other").refused("ELEMENT_DISABLED");

    stage.app.command("hide", json!({"control": "ask"}));
    assert!(stage.click(&seen, "Ask").refused("ELEMENT_NOT_FOUND").find("Ask").is_none());

    stage.app.command("remove", json!({"control": "express"}));
    // A browser describes its page some time after it has changed.
    testkit::until("the app tells of it", || stage.look().find("Express").is_none());
    assert!(stage.click(&seen, "Express").refused("ELEMENT_NOT_FOUND").find("Express").is_none());
    stage.assert_nothing_happened();
}

/// GTK 4 goes on describing such a page as visible, and in its old place.
#[cfg(target_os = "linux")]
#[test]
fn a_control_on_a_page_that_was_turned_is_gone() {
    let stage = Stage::new(Toolkit::Gtk4);
    stage.app.run("turn_page");
    let seen = testkit::until_some("the page is drawn", || {
        Some(stage.look()).filter(|seen| seen.find("Count").is_some())
    });
    stage.app.run("turn_page");
    assert!(stage.click(&seen, "Count").refused("ELEMENT_NOT_FOUND").find("Count").is_none());
    stage.assert_nothing_happened();
}

on_each!(changed_pixels_are_refused: Gtk3, Gtk4, Qt6, Tk, Xterm, AppKit);
fn changed_pixels_are_refused(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look_at_pixels();
    stage.app.repaint();

    let now = stage.agent.act("click", &seen, on_canvas(&seen)).refused("PIXELS_CHANGED");
    assert!(now.picture().shows(seen.picture().canvas(), Picture::REPAINTED));
    stage.agent.act("drag", &seen, across_canvas(&seen, json!({}))).refused("PIXELS_CHANGED");
    stage.assert_nothing_happened();

    let animated = testkit::merged(on_canvas(&seen), json!({"animated": true}));
    stage.agent.act("click", &seen, animated).delivered();
    stage.app.events().only("press");
}

/// Where the fixture's layout puts the middle of the Count button, and of the Name field's text.
const COUNT: (u32, u32) = (90, 38);
const NAME: (u32, u32) = (32, 88);

fn at(stage: &Stage, place: (u32, u32)) -> serde_json::Value {
    json!({"point": point_at(&stage.app, place)})
}

on_each!(a_point_on_a_relabelled_or_swapped_button_is_refused: Gtk3, Qt6, Tk, AppKit);
fn a_point_on_a_relabelled_or_swapped_button_is_refused(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let relabel = json!({"control": "other", "label": "Delete"});
    for (command, arguments) in [("swap", json!({})), ("relabel", relabel)] {
        let seen = stage.look_at_pixels();
        stage.app.command(command, arguments);
        // Drawn no earlier than the button, and far from it.
        stage.app.repaint();
        stage.agent.act("click", &seen, at(&stage, COUNT)).refused("PIXELS_CHANGED");
        stage.assert_nothing_happened();
    }
}

on_each!(a_caret_a_hover_tint_and_distant_changes_do_not_count: Gtk3, Qt6, Tk, AppKit);
fn a_caret_a_hover_tint_and_distant_changes_do_not_count(toolkit: Toolkit) {
    // On Wayland, GTK would still be fading in as the active window.
    let options: &[&str] = if toolkit == Toolkit::Gtk3 { &["--still"] } else { &[] };
    let stage = Stage::on(crate::desk(), toolkit, options);
    let (session, window) = (&stage.desk.session, stage.app.window);
    session.activate(window);
    if toolkit == Toolkit::Gtk3 {
        // Its labels are grey until its next frame, which this command waits for.
        stage.app.command("focus", json!({"control": "name"}));
    }
    let seen = stage.look_at_pixels();
    let origin = session.bounds(window);
    session.move_pointer(origin.x + 30, origin.y + stage.app.title_bar as i32 + 30);
    stage.app.repaint();
    stage.agent.act("click", &seen, at(&stage, COUNT)).completed();
    stage.assert_counted_once();

    stage.edit("name", "mm");
    stage.app.repaint();
    for caret in [0, 1, 2] {
        stage.app.events();
        let seen = stage.look_at_pixels();
        stage.app.command("set_text", json!({"control": "name", "text": "mm", "caret": caret}));
        stage.app.repaint();
        stage.agent.act("click", &seen, at(&stage, NAME)).delivered();
        let events = stage.app.events();
        assert!(!events.matching(json!({"type": "press"})).is_empty(), "no click in {events}");
    }
}

on_each!(keys_are_refused_once_the_focus_has_moved: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn keys_are_refused_once_the_focus_has_moved(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.learn_focus(toolkit);
    let seen = stage.look();
    assert_eq!(seen.element("Name")["focused"], true);
    stage.app.command("focus", json!({"control": "notes"}));
    stage.agent.act("key", &seen, json!({"key": "x"})).refused("FOCUS_CHANGED");
    let now = stage.agent.act("insert", &seen, json!({"text": "x"})).refused("FOCUS_CHANGED");
    assert_eq!(now.element("Notes")["focused"], true);
    stage.assert_nothing_happened();
}

on_each!(a_modal_dialog_is_in_the_way: Gtk3, Gtk4, Qt5, Qt6, AppKit);
fn a_modal_dialog_is_in_the_way(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let seen = stage.look();
    let dialog = stage.open_dialog();
    assert_every_action_is_refused(&stage, &seen, "BLOCKED_BY_DIALOG");
    assert_eq!(stage.click(&seen, "Count")["blocked_by_window_id"], dialog);

    let question = stage.agent.inspect_with(&stage.app, json!({"window": dialog}));
    stage.click(&question, "OK").completed();
    stage.app.events().only("answered");
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_each!(a_dialog_inside_a_page_is_in_the_way: Chromium, Firefox);
fn a_dialog_inside_a_page_is_in_the_way(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    stage.app.run("modal");
    let refusal = stage.click(&seen, "Count");
    assert_eq!(refusal.outcome(), "refused", "{refusal}");
    refusal.element("OK");
    stage.assert_nothing_happened();
}

/// Tk's dialogs grab the pointer inside the app, and tell the window manager only whose they are.
/// So one that drops our input looks like one that does not.
#[cfg(target_os = "linux")]
#[test]
fn input_beside_a_tk_dialog_is_never_completed() {
    let mut stage = Stage::new(Toolkit::Tk);
    let seen = stage.look();
    stage.open_dialog();
    stage.agent.act("click", &seen, at(&stage, COUNT)).unknown();
    assert!(stage.app.events().named("clicked").is_empty());
    // Under a dialog's grab, Tk takes the keyboard for as long as a button is down.
    stage.person.assert_restored();
}

on_each!(a_frozen_app_is_refused_and_nothing_lands_later: Gtk3, Qt6, Tk, Xterm, AppKit);
fn a_frozen_app_is_refused_and_nothing_lands_later(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    stage.app.freeze();
    stage.agent.act("click", &seen, on_canvas(&seen)).refused("APP_NOT_RESPONDING");
    stage
        .agent
        .act("key", &seen, json!({"key": "x", "observe": "none"}))
        .refused("APP_NOT_RESPONDING");
    stage.app.thaw();
    stage.assert_nothing_happened();

    stage.agent.act("click", &seen, on_canvas(&seen)).delivered();
    stage.app.events().only("press");
}
