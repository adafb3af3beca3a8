//! Windows that take no input from agents, and the locked screen.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;
use testkit::{App, Process, Reply, Toolkit, until};
use zbus::blocking::connection::Builder;

use crate::sights::{assert_every_route_refused, find_window};
use crate::stage::Stage;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/fixtures/gtk3.py");

/// A real dialog keeps no log, so a fixture stands in for it, with its mark or its name.
#[test]
fn our_prompt_and_authentication_agents_get_no_event() {
    let mut stage = Stage::new(Toolkit::Tk);
    let (_second_host, guest) = stage.second_host();
    for (program, mark, code) in [
        ("dialog", "DESKTOP_TOOLS_PROMPT", "SELF_TARGET_REFUSED"),
        ("polkit-gnome-authentication-agent-1", "UNMARKED", "SYSTEM_UI_REFUSED"),
        ("gcr-prompter", "UNMARKED", "SYSTEM_UI_REFUSED"),
    ] {
        let path = stage.desk.folder().join(program);
        std::os::unix::fs::symlink("/usr/bin/python3", &path).unwrap();
        let mut command = stage.desk.command(path);
        command.args([FIXTURE, "--title", program]).env(mark, "1");
        let app = App::start(&stage.desk, &mut command, "python3-gi");
        stage.person.return_to_work();
        app.events();
        assert_every_route_refused(&guest, &app.target(json!({})), code);
        stage.person.assert_undisturbed();
        stage.desk.session.activate(app.window);
        guest.call("system_key", json!({"key": "enter"})).refused(code);
        app.assert_untouched();
    }
}

#[test]
fn pinentry_takes_no_input() {
    let stage = Stage::new(Toolkit::Tk);
    let mut command = stage.desk.command("pinentry-gtk-2");
    command.arg("--no-global-grab").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut pinentry = Process::start(&mut command, "pinentry-gtk2");
    let input = pinentry.child.stdin.as_mut().unwrap();
    input.write_all(b"SETTITLE Passphrase\nGETPIN\n").unwrap();
    let window = find_window(&stage.agent, "Passphrase");
    assert_every_route_refused(&stage.agent, &window, "SYSTEM_UI_REFUSED");
    pinentry.kill();
    let said = std::io::read_to_string(pinentry.child.stdout.take().unwrap()).unwrap();
    assert_eq!(said.lines().count(), 2, "more than its greeting and the title's receipt: {said}");
}

fn wait_until_locked(stage: &Stage, locked: bool) {
    until("the lock has changed", || stage.agent.call("screen", json!({})).is_error == locked);
}

#[track_caller]
pub fn assert_blind_and_still(stage: &Stage, seen: &Reply) {
    let wait = json!({"until": "element_appears", "element": {"role": "text", "title": "Count"}});
    for (tool, arguments) in [
        ("screen", json!({})),
        ("inspect", stage.app.target(json!({}))),
        ("wait", stage.app.target(wait)),
    ] {
        assert!(stage.agent.call(tool, arguments).failed("SCREEN_LOCKED").jpeg.is_none());
    }
    let listed = stage.agent.call("windows", json!({"pid": stage.app.pid}));
    assert_eq!(listed["windows"][0]["availability"]["reason"], "session_locked");
    assert!(listed["windows"][0]["title"].is_null(), "{listed}");
    for foreground in [false, true] {
        let key = json!({"key": "a", "foreground": foreground});
        assert!(stage.agent.act("key", seen, key).refused("SCREEN_LOCKED").jpeg.is_none());
    }
    stage.click(seen, "Count").refused("SCREEN_LOCKED");
    stage
        .agent
        .call("launch", json!({"application": {"bundle_id": "org.xfce.mousepad"}}))
        .refused("SCREEN_LOCKED");
    stage.app.assert_untouched();
}

#[test]
fn nothing_is_seen_or_sent_under_a_screen_locker() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    let mut locker = match testkit::compositor() {
        None => Process::start(stage.desk.command("i3lock").arg("--nofork"), "i3lock"),
        Some(_) => Process::start(&mut stage.desk.command("swaylock"), "swaylock"),
    };
    wait_until_locked(&stage, true);
    assert_blind_and_still(&stage, &seen);
    locker.kill();
    wait_until_locked(&stage, false);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

struct ScreenSaver;

#[zbus::interface(name = "org.gnome.ScreenSaver")]
impl ScreenSaver {
    fn get_active(&self) -> bool {
        true
    }
}

#[test]
fn a_lock_that_the_desktop_announces_ends_a_drag() {
    let stage = Stage::new(Toolkit::Gtk3);
    let seen = stage.look();
    let call = stage.begin_long_drag(json!({}));
    let bus = Builder::address(stage.desk.variable("DBUS_SESSION_BUS_ADDRESS")).unwrap();
    let bus = bus.serve_at("/org/gnome/ScreenSaver", ScreenSaver).unwrap();
    let service = bus.name("org.gnome.ScreenSaver").unwrap().build().unwrap();
    let reply = stage.agent.finish(call).unknown();
    assert!(reply.code() == "SCREEN_LOCKED" && reply.jpeg.is_none(), "{reply}");
    stage.assert_released_early();
    assert_blind_and_still(&stage, &seen);
    service.close().unwrap();
    wait_until_locked(&stage, false);
}
