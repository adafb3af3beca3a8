//! Kinds of click, menus, the wheel and drags.

use serde_json::json;
use testkit::Toolkit;

use crate::stage::{Stage, across_canvas, assert_stroke, is_at, on_each};
use crate::system::{COMMAND, point_at};

on_each!(each_kind_of_click_arrives_with_its_modifiers: Gtk3, Gtk4, Qt5, Qt6, Tk, Chromium, Firefox, AppKit);
fn each_kind_of_click_arrives_with_its_modifiers(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let kinds = [
        ("double", json!([1, 1])),
        ("triple", json!([1, 1, 1])),
        ("right", json!([3])),
        ("middle", json!([2])),
    ];
    for (kind, buttons) in kinds {
        stage.act_on_canvas("click", json!({"kind": kind})).delivered();
        let events = stage.app.events();
        assert_eq!(events.fields("press", "button"), buttons, "{kind}: {events}");
        assert_eq!(events.fields("release", "button"), buttons, "{kind}: {events}");
    }
    let held = [(json!(["cmd", "Shift"]), json!([COMMAND, "shift"])), (json!([]), json!([]))];
    for (modifiers, logged) in held {
        stage.act_on_canvas("click", json!({"modifiers": modifiers})).delivered();
        assert_eq!(stage.app.events().only("press")["mods"], logged);
    }
    stage.person.assert_undisturbed();
}

on_each!(a_double_click_selects_a_word_and_two_clicks_do_not: Gtk3, Gtk4, Qt6, Tk);
fn a_double_click_selects_a_word_and_two_clicks_do_not(toolkit: Toolkit) {
    let stage = Stage::on(crate::desk(), toolkit, &["--still"]);
    let word = point_at(&stage.app, (45, 88));
    stage.edit("name", "wwwwww two");
    // GTK dims the text at its next frame after the person has taken the focus back.
    stage.app.repaint();
    let after = stage.act("click", json!({"point": word, "kind": "double"})).completed();
    stage.agent.act("key", &after, json!({"key": "x"})).completed();
    assert_eq!(stage.app.state()["name"], "x two");

    stage.edit("name", "wwwwww two");
    let click = json!({"point": word, "animated": true});
    let after =
        stage.agent.act("click", &stage.act("click", click.clone()).completed(), click).completed();
    stage.agent.act("key", &after, json!({"key": "x"})).completed();
    assert_eq!(stage.app.state()["name"].as_str().unwrap().replace('x', ""), "wwwwww two");
}

on_each!(clicks_on_controls_do_what_a_persons_would: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn clicks_on_controls_do_what_a_persons_would(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    assert_eq!(seen.element("Express")["checked"], false);
    let after = stage.click(&seen, "Express").completed();
    assert_eq!(stage.app.events().only("toggled")["on"], true);
    assert_eq!(after.element("Express")["checked"], true);

    let after = stage.click(&after, "Row 3").completed();
    assert_eq!(stage.app.events().only("selected")["row"], "Row 3");

    let after = stage.click(&after, "Notes").completed();
    assert_eq!(after.element("Notes")["focused"], true);
    stage.agent.act("key", &after, json!({"key": "x"})).delivered();
    assert_eq!(stage.app.state()["notes"], "x");
    stage.person.assert_undisturbed();
}

on_each!(a_menu_is_opened_used_and_closed_in_one_call: Gtk3, Gtk4, Qt5, Qt6, AppKit);
fn a_menu_is_opened_used_and_closed_in_one_call(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let right_click = |path: &[&str], picked: &[&str]| {
        let reply = stage.act_on("click", "Options", json!({"kind": "right", "menu_path": path}));
        if !picked.is_empty() {
            stage.app.wait_for(json!({"event": "menu"}));
        }
        let events = stage.app.events();
        assert_eq!(events.fields("menu", "item"), json!(picked), "{reply}");
        events.only("menu_opened");
        events.only("menu_closed");
        assert_no_menu_is_left(&stage, toolkit);
        reply
    };
    let listed = right_click(&[], &[]).completed();
    let items = json!([{"title": "Rename"}, {"title": "Delete", "enabled": false}, {"title": "More", "submenu": true}]);
    assert_eq!(listed["action"]["context_menu"]["items"], items);
    right_click(&["Rename"], &["Rename"]).completed();
    right_click(&["More", "Export"], &["Export"]).completed();
    for path in [&["Delete"][..], &["More", "Missing"]] {
        assert_eq!(right_click(path, &[]).unknown().code(), "MENU_ITEM_NOT_FOUND");
    }
}

on_each!(a_menu_with_no_tree_is_not_left_over_the_person: Gtk3, Tk);
fn a_menu_with_no_tree_is_not_left_over_the_person(toolkit: Toolkit) {
    let stage = Stage::on(crate::desk(), toolkit, &["--no-tree", "--still"]);
    stage.app.repaint();
    let options = point_at(&stage.app, (410, 183));
    let after = stage.act("click", json!({"point": options, "kind": "right"}));
    after.completed();
    stage.app.wait_for(json!({"event": "menu_closed"}));
    let events = stage.app.events();
    events.only("menu_closed");
    assert!(events.named("menu").is_empty(), "an item was picked: {events}");
    assert_no_menu_is_left(&stage, toolkit);
}

/// The menus of all toolkits but GTK 3 grab the person's keyboard while they are open.
#[track_caller]
fn assert_no_menu_is_left(stage: &Stage, toolkit: Toolkit) {
    match toolkit {
        Toolkit::Gtk3 => stage.person.assert_undisturbed(),
        _ => stage.person.assert_restored(),
    }
}

on_each!(the_wheel_turns_in_each_direction: Gtk3, Gtk4, AppKit);
fn the_wheel_turns_in_each_direction(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    // On Wayland, GTK names the sideways notches of any wheel the wrong way round.
    let count = if testkit::compositor().is_some() { 2 } else { 4 };
    for direction in ["up", "down", "left", "right"].into_iter().take(count) {
        let after =
            stage.act_on_canvas("scroll", json!({"direction": direction, "amount": 2})).delivered();
        assert_eq!(after["action"]["content_moved"], false, "{after}");
        assert_eq!(stage.app.events().fields("wheel", "direction"), json!([direction, direction]));
    }
    stage.person.assert_undisturbed();
}

on_each!(a_list_scrolls_in_the_background: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox, AppKit);
fn a_list_scrolls_in_the_background(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let after =
        stage.act_on("scroll", "Row 2", json!({"direction": "down", "amount": 5})).completed();
    assert!(stage.app.state()["scroll"].as_f64() > Some(0.0));
    assert_eq!(after["action"]["content_moved"], true);
    assert!(after.find("Row 1").is_none(), "the first row is still listed");
    stage.person.assert_undisturbed();
}

on_each!(a_drag_follows_its_path: Gtk3, Qt6, Tk, AppKit);
fn a_drag_follows_its_path(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look_at_pixels();
    let corners = [(0.9, 0.1), (0.1, 0.9)];
    let path = corners.map(|(x, y)| seen.picture().canvas().point(x, y));
    let options =
        json!({"path": path, "button": "right", "modifiers": ["shift"], "duration_ms": 600});
    let started = std::time::Instant::now();
    stage.agent.act("drag", &seen, across_canvas(&seen, options)).delivered();
    assert!(started.elapsed().as_millis() >= 600);

    let events = stage.app.events();
    assert_stroke(&stage.app, &events, (0.25, 0.25), (0.75, 0.75));
    assert_eq!(events.matching(json!({"button": 3, "mods": ["shift"]})).len(), 2, "{events}");
    // Toolkits merge motion under load, so it is enough to have come near each corner, in order.
    let mut motion = events.named("motion").into_iter();
    for (x, y) in corners {
        let beyond = |event: &serde_json::Value, axis: &str, corner: f64, size: f64| {
            (event[axis].as_f64().unwrap() / size - corner).abs() < 0.3
        };
        let near = |event| {
            beyond(event, "x", x, stage.app.canvas.0) && beyond(event, "y", y, stage.app.canvas.1)
        };
        assert!(motion.any(near), "the drag missed {:?}: {events}", (x, y));
    }
    stage.person.assert_undisturbed();
}

/// A stage whose app offers drags, and beside it an app that takes them. The person's window shows
/// between the two, and logs a drag that passes over it.
#[cfg(target_os = "linux")]
fn side_by_side() -> (Stage, testkit::App) {
    // Under sway, neither has a picture while a border or the person covers it.
    let is_on_sway = testkit::is_on("sway");
    let (width, apart) = if is_on_sway { (1700, 330) } else { (1280, 320) };
    let desk = testkit::Desk::with_screen(crate::BINARY, width, 800);
    let mut stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    let other = stage.add(Toolkit::Gtk3, "Another app");
    stage.desk.session.move_by(stage.app.window, -apart, 0);
    stage.desk.session.move_by(other.window, apart, 0);
    if is_on_sway {
        stage.desk.session.move_by(stage.person.cover.window, 420, 0);
    }
    // A foreground drag raises its own window.
    stage.desk.session.activate(stage.app.window);
    stage.person.return_to_work();
    stage.app.run("offer_drags");
    other.run("take_drops");
    stage.person.cover.run("watch_drags");
    (stage, other)
}

#[cfg(target_os = "linux")]
#[test]
fn a_drag_into_another_window_drops_there_and_spends_both_snapshots() {
    let (stage, other) = side_by_side();
    let (source, target) = (stage.look(), stage.agent.inspect(&other));
    let into = json!({"to_snapshot": target.snapshot(), "duration_ms": 800});
    stage.agent.act("drag", &source, across_canvas(&source, into)).completed();
    let dropped = other.wait_for(json!({"event": "dropped", "text": "GTK 3 fixture"}));
    assert!(is_at(&other, &dropped, (0.75, 0.75)), "{dropped}");
    stage.person.assert_restored();
    stage.click(&source, "Count").refused("SNAPSHOT_SPENT");
    stage.click(&target, "Count").refused("SNAPSHOT_SPENT");
}

#[cfg(target_os = "linux")]
#[test]
fn a_drag_into_an_app_that_hangs_meanwhile_is_unknown() {
    let (stage, other) = side_by_side();
    other.run("freeze_in_drag");
    let (source, target) = (stage.look(), stage.agent.inspect(&other));
    let into = json!({"to_snapshot": target.snapshot(), "duration_ms": 800});
    let reply = stage.agent.act("drag", &source, across_canvas(&source, into)).unknown();
    assert_eq!(reply.code(), "APP_NOT_RESPONDING");
    let session = &stage.desk.session;
    testkit::until("the drag's icon has gone", || session.surroundings().popups.is_empty());
    stage.person.assert_restored();
}
