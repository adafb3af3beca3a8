//! However a gesture ends, no key or button stays down.

use std::time::{Duration, Instant};

use serde_json::json;
use testkit::{CallId, Key, Toolkit};

use crate::stage::{Stage, on_each};

#[derive(Clone, Copy, Debug)]
enum Ending {
    Cancel,
    CloseInput,
    KillHost,
}

const ENDINGS: [Ending; 3] = [Ending::Cancel, Ending::CloseInput, Ending::KillHost];

fn end(stage: &mut Stage, call: CallId, ending: Ending) {
    match ending {
        Ending::Cancel => stage.agent.cancel(call),
        Ending::CloseInput => stage.agent.close_input(),
        Ending::KillHost => stage.host.kill(),
    }
}

#[track_caller]
fn assert_undisturbed(stage: &mut Stage, ending: Ending) {
    match ending {
        Ending::KillHost => stage.person.assert_undisturbed_by_the_hosts_death(),
        _ => stage.person.assert_undisturbed(),
    }
}

on_each!(an_interrupted_drag_is_released: Gtk3, Qt6, Xterm, AppKit);
fn an_interrupted_drag_is_released(toolkit: Toolkit) {
    for ending in ENDINGS {
        let mut stage = Stage::new(toolkit);
        // xterm keeps clicks with Control or Shift for its own menus and selection.
        let options = if toolkit == Toolkit::Xterm { json!({"modifiers": []}) } else { json!({}) };
        let call = stage.begin_long_drag(options);
        println!("{ending:?}");
        end(&mut stage, call, ending);
        stage.assert_released_early();
        assert_undisturbed(&mut stage, ending);
    }
}

#[test]
fn an_interrupted_foreground_drag_is_released() {
    for ending in ENDINGS {
        let mut stage = Stage::new(Toolkit::USUAL);
        let call = stage.begin_long_drag(json!({"foreground": true}));
        println!("{ending:?}");
        end(&mut stage, call, ending);
        stage.assert_released_early();
        stage.person.return_to_work();
    }
}

on_each!(interrupted_chords_are_released: Gtk3, Qt6, AppKit);
fn interrupted_chords_are_released(toolkit: Toolkit) {
    for ending in ENDINGS {
        let mut stage = Stage::new(toolkit);
        let chords = json!({"key": "f5", "modifiers": ["control", "shift"], "repeat": 32});
        let call = stage.agent.begin_act("key", &stage.look(), chords);
        stage.app.wait_for(json!({"event": "key_down"}));
        println!("{ending:?}");
        end(&mut stage, call, ending);
        stage.wait_until_nothing_is_held();
        assert_undisturbed(&mut stage, ending);
    }
}

/// Text outside the layout borrows key codes, which a dead host cannot give back itself.
#[cfg(target_os = "linux")]
#[test]
fn a_host_killed_while_typing_leaves_the_keyboard_map_as_it_was() {
    let mut stage = Stage::new(Toolkit::Tk);
    stage.edit("notes", "");
    let before = stage.desk.session.surroundings().keymap;
    let text: String = ('\u{4e00}'..).take(5000).collect();
    stage.agent.begin_act("insert", &stage.look(), json!({"text": text}));
    stage.app.wait_for(json!({"event": "key_down"}));
    stage.host.kill();
    testkit::until("the map is as before", || stage.desk.session.surroundings().keymap == before);
    stage.person.assert_undisturbed();
}

on_each!(the_persons_control_key_stays_their_own: Gtk3, Qt6, AppKit);
fn the_persons_control_key_stays_their_own(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let session = &stage.desk.session;
    session.set_key(Key::Control, true);
    stage.act("key", json!({"key": "x"})).delivered();
    assert_eq!(stage.app.state()["name"], "x");

    stage.app.events();
    stage.act_on_canvas("click", json!({"modifiers": ["shift"]})).delivered();
    assert_eq!(stage.app.events().only("release")["mods"], json!(["shift"]));
    session.set_key(Key::Control, false);
    assert_eq!(stage.person.cover.events().fields("key_up", "key"), json!(["control_l"]));
    stage.person.assert_undisturbed();
}

on_each!(a_key_is_held_for_its_duration: Gtk3, Qt6, Chromium, AppKit);
fn a_key_is_held_for_its_duration(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let hold = |more| stage.act("key", testkit::merged(json!({"key": "right"}), more));
    hold(json!({"duration_ms": 10_001})).refused("INVALID_ARGUMENTS");
    hold(json!({"duration_ms": 100, "repeat": 2})).refused("INVALID_ARGUMENTS");
    let (seen, began) = (stage.look(), Instant::now());
    let call = stage.agent.begin_act("key", &seen, json!({"key": "right", "duration_ms": "1500"}));
    stage.app.wait_for(json!({"event": "key_down"}));
    // On Wayland the app itself repeats a held key, and Qt reports a release with each repeat.
    let repeats = testkit::compositor().is_some();
    if !repeats {
        stage.app.wait_for(json!({"event": "key_up"}));
        assert!(began.elapsed() >= Duration::from_millis(1500));
    }
    stage.agent.finish(call).delivered();
    let events = stage.app.events();
    if repeats {
        assert!(events.named("key_down").len() > 3, "{events}");
        stage.wait_until_nothing_is_held();
    } else {
        assert_eq!(events.only("key_down")["key"], events.only("key_up")["key"]);
    }
    stage.person.assert_undisturbed();
}

#[test]
fn an_interrupted_held_key_is_released() {
    for (ending, foreground) in ENDINGS.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut stage = Stage::new(Toolkit::USUAL);
        let hold = json!({"key": "shift+f5", "duration_ms": 10_000, "foreground": foreground});
        let call = stage.agent.begin_act("key", &stage.look(), hold);
        stage.app.wait_for(json!({"event": "key_down", "key": "f5"}));
        println!("{ending:?}, foreground: {foreground}");
        let ended = Instant::now();
        end(&mut stage, call, ending);
        stage.app.wait_for(json!({"event": "key_up", "key": "f5"}));
        stage.wait_until_nothing_is_held();
        assert!(ended.elapsed() < Duration::from_secs(8), "the hold ran to its end");
    }
}

/// Its key would repeat in the person's window.
#[cfg(target_os = "linux")]
#[test]
fn a_real_key_is_held_only_in_the_foreground() {
    let stage = Stage::new(Toolkit::Gtk4);
    stage.learn_focus(Toolkit::Gtk4);
    let hold = |foreground| {
        stage.act("key", json!({"key": "X", "duration_ms": 1500, "foreground": foreground}))
    };
    hold(false).refused("FOREGROUND_REQUIRED");
    assert_eq!(stage.app.state()["name"], "");
    hold(true).completed();
    stage.wait_until_nothing_is_held();
    let typed = stage.app.state()["name"].as_str().unwrap().to_owned();
    assert!(!typed.is_empty() && typed.chars().all(|it| it == 'X'), "{typed:?}");
    stage.person.assert_restored();
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_private_desktop_what_needs_the_foreground_goes_ahead() {
    let desk = crate::desk();
    let flags = ["host", "--allow-all", "--background", "--private-desktop"];
    let host = desk.start_host(&mut desk.product(&flags));
    let stage = Stage::around(desk.app(Toolkit::Gtk4), host, desk.agent(), desk);
    stage.act("key", json!({"key": "x", "duration_ms": 50, "foreground": false})).completed();
    assert_eq!(stage.app.state()["name"], "x");
}
