//! What works in the background, and what the foreground gives back.

use serde_json::json;
use testkit::{Button, Key, Toolkit};

use super::{begin_typing, in_background, in_foreground, is_on, on_wayland};
use crate::stage::{Stage, chords};

on_wayland!(a_press_needs_no_foreground: Gtk3, Gtk4, Qt5, Qt6, Chromium);
fn a_press_needs_no_foreground(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    for count in 1..=2 {
        let after = stage.act_on("click", "Count", in_background(json!({}))).completed();
        stage.assert_counted_once();
        after.element(&format!("Count: {count}"));
    }
    stage.person.assert_undisturbed();
}

on_wayland!(a_press_that_opens_a_modal_dialog_leaves_the_app_answering: Gtk3, Gtk4, Qt6);
fn a_press_that_opens_a_modal_dialog_leaves_the_app_answering(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.act_on("click", "Ask", in_background(json!({}))).completed();
    let dialog = stage.dialog();
    stage.app.wait_for(json!({"event": "asking"}));
    let behind = stage.act_on("click", "Count", in_background(json!({})));
    // Qt tells no accessibility client that a dialog is modal, and before 6.8 no compositor.
    if toolkit == Toolkit::Qt6 && behind.code() != "BLOCKED_BY_DIALOG" {
        behind.refused("FOREGROUND_REQUIRED");
        assert_ne!(stage.act_on("click", "Count", in_foreground(json!({}))).outcome(), "completed");
    } else {
        behind.refused("BLOCKED_BY_DIALOG");
    }
    assert_eq!(stage.app.state()["count"], 0);
    let question = stage.agent.inspect_with(&stage.app, json!({"window": dialog}));
    stage
        .agent
        .act("click", &question, in_background(json!({"element": question.id("OK")})))
        .completed();
    stage.app.wait_for(json!({"event": "answered"}));
    stage.person.assert_restored();
}

on_wayland!(text_is_set_in_the_background: Gtk3, Gtk4, Qt6);
fn text_is_set_in_the_background(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let text = "héllo 世界 🙂\ntwo";
    stage.act_on("type", "Notes", in_background(json!({"text": text}))).completed();
    assert_eq!(stage.app.state()["notes"], text);
    stage.person.assert_undisturbed();
}

on_wayland!(real_input_is_refused_without_the_foreground: Gtk3, Chromium);
fn real_input_is_refused_without_the_foreground(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let (seen, point) = (stage.look(), json!({"x": 0.5, "y": 0.5}));
    let actions = [
        ("click", json!({"element": seen.id("Count"), "kind": "double"})),
        ("click", json!({"element": seen.id("Count"), "menu_path": ["Rename"]})),
        ("click", json!({"element": seen.id("Name")})),
        ("scroll", json!({"element": seen.id("Row 2"), "direction": "down", "amount": 1})),
        ("key", json!({"key": "x"})),
        ("insert", json!({"text": "x", "route": "type"})),
        ("insert", json!({"text": "x", "route": "paste"})),
    ];
    let at_a_point =
        seen["image"].is_object().then(|| ("click", json!({"point": point, "animated": true})));
    for (tool, arguments) in actions.into_iter().chain(at_a_point) {
        stage.agent.act(tool, &seen, in_background(arguments)).refused("FOREGROUND_REQUIRED");
    }
    stage.assert_nothing_happened();
}

on_wayland!(a_covered_control_is_clicked_once_and_the_devices_come_back: Gtk3, Gtk4, Qt5, Qt6, Chromium);
fn a_covered_control_is_clicked_once_and_the_devices_come_back(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let session = &stage.desk.session;
    let after = stage.act_on("click", "Count", in_foreground(json!({}))).completed();
    stage.assert_counted_once();
    assert_eq!(after["action"]["focus_restoration"], "restored");
    assert_eq!(after["action"]["cursor_restoration"], "restored");
    stage.person.assert_restored();

    [true, false].into_iter().for_each(|down| session.set_button(Button::Left, down));
    let (corner, events) = (session.bounds(stage.person.cover.window), stage.person.cover.events());
    let (x, y) = session.resting_place();
    assert_eq!(events.only("press")["x"], x - corner.x, "{events}");
    assert_eq!(events.only("press")["y"], y - corner.y, "{events}");
}

on_wayland!(text_is_exact_on_each_layout: Gtk3, Gtk4, Qt6, Chromium);
fn text_is_exact_on_each_layout(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let text = format!("{} ÀÑ ß ø é 世界 🙂\ntwo", String::from_iter(' '..='~'));
    for layout in ["us", "de", "fr"] {
        stage.desk.session.set_layout(layout);
        stage.person.return_to_work();
        stage.edit("notes", "");
        let reply = stage.act("insert", in_foreground(json!({"text": text})));
        assert_eq!(stage.app.state()["notes"], text, "on {layout}: {reply}");
        reply.completed();
        stage
            .act_on("type", "Name", in_foreground(json!({"text": format!("Zoë 世 {layout}")})))
            .completed();
        assert_eq!(stage.app.state()["name"], format!("Zoë 世 {layout}"), "on {layout}");
        stage.app.events();

        stage.act("key", in_foreground(json!({"key": "ctrl+a"}))).completed();
        assert_eq!(chords(&stage.app.events()), ["control+a"], "on {layout}");
        stage.person.assert_restored();
    }
}

on_wayland!(a_character_without_a_key_is_typed_or_refused_and_never_dropped: Gtk3, Gtk4, Qt6, Chromium);
fn a_character_without_a_key_is_typed_or_refused_and_never_dropped(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "");
    stage.person.tap(Key::CapsLock);
    let text = format!("aB é {}", String::from_iter(('一'..).take(30)));
    let reply = stage.act("insert", in_foreground(json!({"text": text, "route": "type"})));
    if toolkit == Toolkit::Qt6 && !is_on("sway") {
        reply.refused("UNSUPPORTED");
        assert_eq!(stage.app.state()["notes"], "");
        stage.act("insert", in_foreground(json!({"text": text, "route": "paste"}))).completed();
    } else {
        reply.completed();
    }
    assert_eq!(stage.app.state()["notes"], text);
    stage.person.tap(Key::K);
    assert_eq!(stage.person.cover.events().named("key_down").last().unwrap()["key"], "k");
}

on_wayland!(keys_are_refused_once_the_focus_has_moved: Gtk3, Gtk4, Qt6, Chromium);
fn keys_are_refused_once_the_focus_has_moved(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.act_on("click", "Name", in_foreground(json!({}))).completed();
    assert_eq!(seen.element("Name")["focused"], true);
    stage.app.command("focus", json!({"control": "password"}));
    stage.app.events();
    let key = in_foreground(json!({"key": "x"}));
    let now = stage.agent.act("key", &seen, key.clone()).refused("FOCUS_CHANGED");
    stage.agent.act("key", &now, key).refused("SECURE_FIELD_REQUIRES_FILL");
    stage.app.assert_untouched();
    stage.person.assert_restored();
}

on_wayland!(a_chord_of_the_desktops_is_refused);
fn a_chord_of_the_desktops_is_refused() {
    let stage = Stage::new(Toolkit::Gtk3);
    for key in ["alt+tab", "ctrl+alt+right", "alt+f4", "super+l"] {
        stage.act("key", in_foreground(json!({"key": key}))).refused("UNSUPPORTED");
    }
    stage.app.assert_untouched();
    stage.person.assert_restored();
}

on_wayland!(it_is_refused_while_the_person_holds_a_key_or_button);
fn it_is_refused_while_the_person_holds_a_key_or_button() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (seen, session) = (stage.look(), &stage.desk.session);
    let click = in_foreground(json!({"element": seen.id("Count")}));
    let holds: [&dyn Fn(bool); 2] =
        [&|down| session.set_key(Key::Shift, down), &|down| session.set_button(Button::Left, down)];
    for hold in holds {
        hold(true);
        stage.agent.act("click", &seen, click.clone()).refused("PERSON_ACTIVE");
        hold(false);
        stage.person.cover.events();
        stage.app.assert_untouched();
        stage.person.assert_restored();
    }
    stage.agent.act("click", &seen, click).completed();
    stage.assert_counted_once();
}

on_wayland!(typing_stops_when_the_person_takes_the_focus);
fn typing_stops_when_the_person_takes_the_focus() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    stage.desk.session.activate(stage.person.cover.window);
    stage.agent.finish(call).unknown();
    assert!(stage.app.state()["notes"].as_str().unwrap().len() < 20_000);
    // The check and its key are two requests, and elsewhere no input of theirs comes before this.
    let strays = stage.person.cover.events();
    assert!(strays.named("key_down").len() <= usize::from(!is_on("gnome")), "{strays}");
}

on_wayland!(an_app_that_gives_no_receipt_is_never_completed);
fn an_app_that_gives_no_receipt_is_never_completed() {
    let stage = Stage::on(crate::desk(), Toolkit::Gtk3, &["--no-tree"]);
    stage.edit("notes", "");
    let text = "many keys ".repeat(60);
    let reply = stage.act("insert", in_foreground(json!({"text": text})));
    assert_eq!(reply.unknown().code(), "DESKTOP_ACTION_UNVERIFIED");
    assert_eq!(stage.app.state()["notes"], text);
    stage.person.assert_restored();
}

on_wayland!(an_app_that_stops_reading_is_not_flooded_to_death);
fn an_app_that_stops_reading_is_not_flooded_to_death() {
    let stage = Stage::on(crate::desk(), Toolkit::Gtk3, &["--no-tree"]);
    let call = begin_typing(&stage);
    stage.app.freeze();
    assert_eq!(stage.agent.finish(call).unknown().code(), "APP_NOT_RESPONDING");
    stage.app.thaw();
    assert!(stage.app.state()["notes"].as_str().unwrap().len() < 20_000);
}

on_wayland!(the_wheel_turns_sideways_too);
fn the_wheel_turns_sideways_too() {
    let stage = Stage::new(Toolkit::Qt6);
    for direction in ["up", "down", "left", "right"] {
        let turn = in_foreground(json!({"direction": direction, "amount": 2}));
        stage.act_on_canvas("scroll", turn).completed();
        assert_eq!(stage.app.events().fields("wheel", "direction"), json!([direction, direction]));
    }
    stage.person.assert_restored();
}

on_wayland!(a_killed_host_leaves_no_button_down);
fn a_killed_host_leaves_no_button_down() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    let hold = json!({"element": seen.id("Count"), "duration_ms": 5000});
    stage.agent.begin_act("press", &seen, in_foreground(hold));
    stage.app.wait_for(json!({"event": "input", "type": "press"}));
    stage.host.kill();
    stage.app.wait_for(json!({"event": "input", "type": "release"}));
}

on_wayland!(the_compositors_end_during_an_action_is_unknown_and_the_host_stays);
fn the_compositors_end_during_an_action_is_unknown_and_the_host_stays() {
    let stage = Stage::new(Toolkit::Gtk3);
    let call = begin_typing(&stage);
    let compositor =
        rustix::process::Pid::from_raw(stage.desk.session.server_pid() as i32).unwrap();
    rustix::process::kill_process(compositor, rustix::process::Signal::KILL).unwrap();
    stage.agent.finish(call).unknown();
    testkit::until("the host knows", || {
        stage.agent.call("windows", json!({}))["error"]["code"] == "NO_DISPLAY"
    });
    assert!(stage.host.is_running());
}

on_wayland!(a_key_after_one_that_opens_a_dialog_does_not_reach_it);
fn a_key_after_one_that_opens_a_dialog_does_not_reach_it() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.app.run("ask_on_enter");
    stage.edit("name", "");
    let reply = stage.act("key", in_foreground(json!({"keys": ["enter", "escape"]}))).unknown();
    stage.dialog();
    let events = stage.app.events();
    assert_eq!(events.named("key_down").len(), 1, "{events} {reply}");
    stage.person.assert_restored();
}

on_wayland!(keys_that_xwayland_has_not_passed_on_are_not_completed);
fn keys_that_xwayland_has_not_passed_on_are_not_completed() {
    let mut desk = crate::desk();
    desk.set_variable("GDK_BACKEND", "x11");
    let (app, host) = (desk.app(Toolkit::Gtk3), desk.host());
    desk.set_variable("GDK_BACKEND", "wayland");
    let mut stage = Stage::around(app, host, desk.agent(), desk);
    stage.edit("notes", "");
    stage.act("key", in_foreground(json!({"key": "x"}))).completed();
    assert_eq!(stage.app.state()["notes"], "x");

    // Without the X server's word, only the app's answers are left.
    stage.desk.set_variable("DISPLAY", "");
    stage.restart_host();
    let reply = stage.act("key", in_foreground(json!({"key": "f5"}))).unknown();
    assert_eq!(reply.code(), "DESKTOP_ACTION_UNVERIFIED");
}
