//! The tray, notifications and the person's keyboard, with Xfce's services.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};
use testkit::{App, Key, Process, Toolkit, until, until_some};

use crate::stage::{Stage, chords};
use crate::trust::start_panel;

#[test]
fn a_status_item_is_activated_and_ours_never() {
    let stage = Stage::with_consent(crate::desk());
    stage.agent.call("menubar_items", json!({})).failed("UNSUPPORTED");
    let _panel = start_panel(&stage.desk);
    let item = |title: &str| {
        until_some(title, || {
            let listed = stage.agent.call("menubar_items", json!({}));
            Some(
                listed["items"].as_array()?.iter().find(|it| it["identifier"] == title)?["target"]
                    .clone(),
            )
        })
    };
    let ours = item("desktop-tools");
    let app = App::start(&stage.desk, &mut stage.desk.python("status_item.py"), "python3-pyqt5");
    let theirs = item("Backup");
    stage.agent.call("menubar_items", json!({})).golden();
    let click = |target: &Value, path: Value| {
        stage.agent.call("menubar_click", json!({"target": target, "menu_path": path}))
    };
    click(&ours, json!([])).refused("SELF_TARGET_REFUSED");
    click(&ours, json!(["Quit"])).refused("SELF_TARGET_REFUSED");
    click(&testkit::merged(theirs.clone(), json!({"index": ours["index"]})), json!(["Quit"]))
        .refused("TARGET_STALE");
    click(&theirs, json!(["Stop"])).refused("MENU_ITEM_NOT_FOUND");
    app.assert_untouched();

    click(&theirs, json!([])).completed().golden();
    app.wait_for(json!({"event": "activated"}));
    click(&theirs, json!(["back up now"])).completed();
    app.wait_for(json!({"event": "menu", "item": "Back Up Now"}));
    assert_eq!(app.events().0.len(), 2);
}

#[test]
fn a_notification_is_answered_or_closed_once() {
    let stage = Stage::new(Toolkit::Tk);
    let listed = || stage.agent.call("notifications", json!({})).succeeded();
    assert_eq!(listed()["notifications"], json!([]));
    stage.agent.call("notifications", json!({"all": true})).failed("INVALID_ARGUMENTS");
    for (action, heard) in [("Later", "later\n"), ("open", "default\n"), ("close", "")] {
        let mut send = stage.desk.command("notify-send");
        send.args([
            "-a",
            "Mail",
            "-t",
            "0",
            "-A",
            "default=Read",
            "-A",
            "later=Later",
            "From Ada",
            "Lunch?",
        ]);
        let mut sender =
            Process::start(send.stdout(Stdio::piped()), "libnotify-bin and xfce4-notifyd");
        until("it is shown", || {
            listed()["notifications"] != json!([])
                && !stage.desk.session.surroundings().popups.is_empty()
        });
        let id = listed().golden()["notifications"][0]["id"].clone();
        let respond =
            |action| stage.agent.call("notification_action", json!({"id": id, "action": action}));
        respond("Never").refused("ITEM_NOT_FOUND");
        let reply = respond(action).completed();
        if action == "Later" {
            reply.golden();
        }
        let mut said = String::new();
        sender.child.stdout.take().unwrap().read_to_string(&mut said).unwrap();
        assert_eq!(said, heard);
        respond(action).refused("ITEM_NOT_FOUND");
        until("it has gone", || stage.desk.session.surroundings().popups.is_empty());
    }
    stage.person.assert_undisturbed();
}

#[test]
fn a_system_key_reaches_the_desktop_or_else_the_front_window() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (session, press) =
        (&stage.desk.session, |arguments| stage.agent.call("system_key", arguments));
    session.set_key(Key::Shift, true);
    press(json!({"key": "mute"})).refused("PERSON_ACTIVE");
    session.set_key(Key::Shift, false);
    session.activate(stage.app.window);
    stage.edit("password", "");
    press(json!({"key": "a"})).refused("SECURE_FIELD_REQUIRES_FILL");
    let seen = stage.look();
    press(json!({"key": "Volume Up"})).unknown();
    assert_eq!(chords(&stage.app.events()), ["audioraisevolume"]);
    stage.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    // The stop key of an agent pauses nothing.
    press(json!({"key": "ctrl+alt+shift+escape"})).unknown();

    let expect = json!({"until": "app_frontmost", "pid": stage.person.cover.pid});
    press(json!({"key": "escape", "modifiers": ["alt"], "expect": expect})).completed().golden();
    assert_eq!(
        (session.surroundings().focus, session.held()),
        (Some(stage.person.cover.window), vec![])
    );
}

#[test]
fn the_persons_layout_is_listed_and_switched() {
    let stage = Stage::new(Toolkit::Tk);
    stage.desk.session.set_layout("us,de");
    let source = |arguments| stage.agent.call("input_source", arguments);
    let typed = || {
        stage.person.tap(Key::Y);
        chords(&stage.person.cover.events())
    };
    assert_eq!(source(json!({"select": null})).succeeded()["sources"][1]["name"], "German");
    source(json!({"select": "fr"})).refused("ITEM_NOT_FOUND");
    assert_eq!(typed(), ["y"]);
    source(json!({"select": "german"})).completed().golden();
    assert_eq!(typed(), ["z"]);
    crate::shell::feed(&mut stage.desk.product(&["pause"]), b"").exited(0);
    source(json!({"select": "us"})).refused("PAUSED");
    assert_eq!(source(json!({}))["current"], "de");
}
