//! Keys beside IBus and fcitx5, with a Korean engine that would turn every letter into another.

use std::fs;

use serde_json::json;
use testkit::{Desk, Key, Process, Toolkit, until};

use crate::shell::{feed, run, wait_for_service};
use crate::stage::{Stage, chords, on_each};

const TEXT: &str = "Hello, world 42 测试";

fn choose(desk: &mut Desk, module: &str) {
    desk.set_variable("GTK_IM_MODULE", module);
    desk.set_variable("QT_IM_MODULE", module);
    desk.set_variable("XMODIFIERS", format!("@im={module}"));
}

fn ibus(desk: &mut Desk, engine: &str) -> Process {
    choose(desk, "ibus");
    desk.set_variable("GSETTINGS_BACKEND", "keyfile");
    let mode = ["set", "org.freedesktop.ibus.engine.hangul", "initial-input-mode", "hangul"];
    feed(desk.command("gsettings").args(mode), b"").exited(0);
    let options = ["--xim", "--panel=disable", "--emoji-extension=disable"];
    let daemon = Process::start(desk.command("ibus-daemon").args(options), "ibus");
    until("the engine is on", || {
        desk.command("ibus").args(["engine", engine]).output().unwrap();
        desk.command("ibus").arg("engine").output().unwrap().stdout.starts_with(engine.as_bytes())
    });
    daemon
}

pub fn fcitx(desk: &mut Desk) -> Process {
    choose(desk, "fcitx");
    let folder = std::path::Path::new(desk.variable("XDG_CONFIG_HOME")).join("fcitx5");
    let profile = "[Groups/0]\nName=Default\nDefault Layout=us\nDefaultIM=hangul\n\
        [Groups/0/Items/0]\nName=keyboard-us\n[Groups/0/Items/1]\nName=hangul\n[GroupOrder]\n0=Default\n";
    let behaviour = "[Behavior]\nActiveByDefault=True\nShowInputMethodInformation=False\n";
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("profile"), profile).unwrap();
    fs::write(folder.join("config"), behaviour).unwrap();
    let daemon = Process::start(&mut desk.command("fcitx5"), "fcitx5");
    wait_for_service(desk, "org.fcitx.Fcitx5");
    daemon
}

/// `syllable` is what the person's keys A and K make.
fn check(desk: Desk, toolkit: Toolkit, syllable: &str, finding: &str) {
    let stage = Stage::on(desk, toolkit, &[]);
    stage.edit("notes", "");
    stage.act_on("click", "Notes", json!({})).completed();
    let (theirs, session) =
        (stage.desk.app_with(Toolkit::Gtk3, &["--title", "Theirs"]), &stage.desk.session);
    session.activate(theirs.window);
    theirs.command("focus", json!({"control": "notes"}));
    let composes = !syllable.is_ascii();
    if composes {
        until("their app has reached the input method", || {
            session.press(&[Key::A]);
            !theirs.events().named("preedit").is_empty()
        });
        session.press(&[Key::Return]);
        until("their line has ended", || theirs.state()["notes"].as_str().unwrap().contains('\n'));
    }
    let compose_around = |work: &dyn Fn()| {
        theirs.command("set_text", json!({"control": "notes", "text": ""}));
        theirs.events();
        session.press(&[Key::A]);
        theirs.wait_for(json!({"event": if composes { "preedit" } else { "edited" }}));
        work();
        session.press(&[Key::K]);
        session.press(&[Key::Return]);
        until("their line has ended", || theirs.state()["notes"].as_str().unwrap().contains('\n'));
        assert_eq!(theirs.state()["notes"], format!("{syllable}\n"));
    };
    compose_around(&|| drop(stage.look()));

    stage.act("insert", json!({"text": TEXT, "route": "type"})).completed();
    stage.act("key", json!({"key": "x"})).completed();
    // The same letters come again in another order.
    for text in ["ab", "ba"] {
        stage.act("insert", json!({"text": text, "route": "type"})).completed();
    }
    assert_eq!(stage.app.state()["notes"], format!("{TEXT}xabba"));
    stage.app.events();
    stage.act("key", json!({"key": "b", "modifiers": ["control"]})).completed();
    let pressed = chords(&stage.app.events());
    assert!(pressed.iter().any(|it| it == "control+b"), "{pressed:?}");
    stage.act_on("type", "Name", json!({"text": "order"})).completed();
    assert_eq!(stage.app.state()["name"], "order");

    compose_around(&|| drop(stage.look()));
    run(&stage.desk, &["doctor"]).said(finding);
}

on_each!(beside_ibus_composing: Gtk3, Qt5, Chromium, Firefox);
fn beside_ibus_composing(toolkit: Toolkit) {
    let mut desk = crate::desk();
    let _daemon = ibus(&mut desk, "hangul");
    check(desk, toolkit, "마", "IBus, with an engine that composes text");
}

#[test]
fn keys_through_a_borrowed_focus_are_not_confirmed_beside_an_engine_that_composes() {
    let mut desk = crate::desk();
    let _daemon = ibus(&mut desk, "hangul");
    let stage = Stage::on(desk, Toolkit::Gtk4, &[]);
    stage.act_on("type", "Name", json!({"text": TEXT})).completed();
    assert_eq!(stage.app.state()["name"], TEXT);
    stage.act("key", json!({"key": "b", "modifiers": ["control"]})).unknown();
    stage.person.assert_restored();
}

on_each!(beside_plain_ibus: Gtk3, Gtk4, Chromium);
fn beside_plain_ibus(toolkit: Toolkit) {
    let mut desk = crate::desk();
    let _daemon = ibus(&mut desk, "xkb:us::eng");
    check(desk, toolkit, "ak", "IBus");
}

on_each!(beside_fcitx: Gtk3, Qt5, Chromium);
fn beside_fcitx(toolkit: Toolkit) {
    let mut desk = crate::desk();
    let _daemon = fcitx(&mut desk);
    check(desk, toolkit, "마", "fcitx");
}

#[test]
fn fcitx_is_noticed_beside_a_plain_ibus() {
    let mut desk = crate::desk();
    let ibus = ibus(&mut desk, "xkb:us::eng");
    // With its front end for IBus, fcitx would replace that daemon.
    let _fcitx = Process::start(desk.command("fcitx5").arg("--disable=ibusfrontend"), "fcitx5");
    wait_for_service(&desk, "org.fcitx.Fcitx5");
    let _host = desk.host();
    run(&desk, &["doctor"]).said("fcitx");
    assert!(ibus.is_running());
}
