//! The pause, the stop key, and the question that ends a pause.

use std::fs;

use serde_json::json;
use testkit::{Desk, Key, Process, Terminal, Toolkit, until};

use crate::shell::{bare, feed, run, status};
use crate::sights::{assert_every_route_refused, find_window};
use crate::stage::Stage;
use crate::system::{INSTALLED_APP, PLAIN};
use crate::{BINARY, desk};

const STOP_KEY: [Key; 4] = [Key::Control, Key::Alt, Key::Shift, Key::Escape];

fn wait_until_paused(desk: &Desk) {
    until("input is paused", || status(desk)["paused"] == true);
}

#[test]
fn a_pause_holds_for_every_host_until_the_person_ends_it() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (_second_host, guest) = stage.second_host();
    stage.desk.session.expect_pause();
    // As from an SSH login, which has no display.
    feed(bare(&mut stage.desk.product(&["pause"])), b"").exited(0);
    stage.restart_host();
    for agent in [&stage.agent, &guest] {
        assert_every_route_refused(agent, &stage.app.target(json!({})), "PAUSED");
        agent
            .call("launch", json!({"application": {"bundle_id": INSTALLED_APP}}))
            .refused("PAUSED");
    }
    run(&stage.desk, &["doctor"]).exited(1).said("desktop-tools resume");
    feed(&mut stage.desk.product(&["resume"]), b"y\n").exited(1).said("no terminal");
    Terminal::run(stage.desk.product(&["resume"])).asking().enter("n").exited(1);
    stage.act("key", json!({"key": "a"})).refused("PAUSED");
    stage.assert_nothing_happened();

    stage.desk.confirm(&["resume"]);
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
    run(&stage.desk, &["resume"]).exited(0).said("not paused");
}

#[test]
fn the_stop_key_ends_drags_on_every_host() {
    for foreground in [false, true] {
        let mut stage = Stage::new(Toolkit::USUAL);
        let (_second_host, guest) = stage.second_host();
        let other =
            stage.add(if testkit::has_relays() { Toolkit::USUAL } else { PLAIN }, "Another app");
        let seen = guest.inspect(&other);
        // Two drags would take turns with the person's devices, which a button that stays put leaves alone.
        let hold = testkit::merged(crate::stage::on_canvas(&seen), json!({"duration_ms": 10_000}));
        let second = (!foreground).then(|| guest.begin_act("press", &seen, hold));
        second.inspect(|_| drop(other.wait_for(json!({"event": "press"}))));
        let first = stage.begin_long_drag(json!({"foreground": foreground}));

        stage.desk.session.expect_pause();
        stage.desk.session.press(&STOP_KEY);
        // A drag may give way to the first of these keys already.
        let ended = stage.agent.finish(first).unknown();
        assert!(ended.code() == "PAUSED" || ended.code() == "PERSON_ACTIVE", "{ended}");
        wait_until_paused(&stage.desk);
        second.inspect(|call| assert_eq!(guest.finish(*call).unknown().code(), "PAUSED"));
        stage.assert_released_early();
        assert_eq!(other.events().named("release").len(), second.iter().count());
        guest.act("key", &guest.inspect(&other), json!({"key": "a"})).refused("PAUSED");
    }
}

#[test]
fn a_pause_stops_typing_part_way() {
    let stage = Stage::new(Toolkit::USUAL);
    stage.edit("notes", "");
    let text = json!({"text": "word ".repeat(10_000), "route": "type"});
    let call = stage.agent.begin_act("insert", &stage.look(), text);
    stage.app.wait_for(json!({"event": "key_down"}));
    stage.desk.session.expect_pause();
    run(&stage.desk, &["pause"]).exited(0);
    assert_eq!(stage.agent.finish(call).unknown().code(), "PAUSED");
    assert!(stage.app.state()["notes"].as_str().unwrap().len() < 50_000);
    stage.person.assert_undisturbed();
}

#[test]
fn an_agents_keys_neither_start_nor_end_a_pause() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (_second_host, _) = stage.second_host();
    stage.desk.session.expect_pause();
    let chord = |foreground| json!({"key": "ctrl+alt+shift+escape", "foreground": foreground});
    for foreground in [false, true, true] {
        stage.act("key", chord(foreground)).delivered();
        assert_eq!(
            stage.app.events().matching(json!({"event": "key_down", "key": "escape"})).len(),
            1
        );
    }
    stage.act_on("click", "Count", json!({})).completed();
    assert_eq!(status(&stage.desk)["paused"], false);

    for _ in 0..2 {
        stage.desk.session.press(&STOP_KEY);
        wait_until_paused(&stage.desk);
        stage.act("key", chord(true)).refused("PAUSED");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_stop_key_can_be_changed_while_the_host_runs() {
    let desk = desk();
    let _host = desk.host();
    let usual = if testkit::is_on("gnome") { "Ctrl+Alt+Shift+Y" } else { "Ctrl+Alt+Shift+Escape" };
    run(&desk, &["stop-key"]).exited(0).said(usual);
    run(&desk, &["stop-key", "shift+k"]).exited(1).said("ordinary typing");
    run(&desk, &["stop-key", "ctrl+nokey"]).exited(1).said("nokey");
    desk.confirm(&["stop-key", " shift + F9 "]);
    until("the host hears the new key", || status(&desk)["stop_key"] == "shift+F9");
    desk.session.press(&STOP_KEY);
    desk.session.press(&[Key::F9]);
    assert_eq!(status(&desk)["paused"], false);
    desk.session.press(&[Key::Shift, Key::F9]);
    wait_until_paused(&desk);

    fs::write(desk.state().join("settings.json"), "{").unwrap();
    until("the usual key is back", || status(&desk)["stop_key"] == usual);
    run(&desk, &["stop-key"]).exited(1).said("settings.json");
}

#[test]
fn no_input_is_sent_while_a_question_is_open() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (_second_host, guest) = stage.second_host();
    stage.desk.agent_script("other");
    let call = stage.begin_long_drag(json!({}));
    let mut asked = Terminal::run(stage.desk.product(&["agents", "allow", "./other.py"])).asking();
    assert_eq!(stage.desk.session.held(), [""; 0]);
    stage.agent.finish(call).unknown();
    stage.assert_released_early();
    for agent in [&stage.agent, &guest] {
        assert_every_route_refused(agent, &stage.app.target(json!({})), "SELF_TARGET_REFUSED");
    }
    stage.assert_nothing_happened();
    asked.process.kill();
    stage.act_on("click", "Count", json!({})).completed();
}

#[cfg(target_os = "linux")]
#[test]
fn an_agent_cannot_type_the_command_and_its_answer_into_the_persons_terminal() {
    let desk = desk();
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    desk.agent_script("second");
    let mut xterm = desk.command("xterm");
    let _xterm = Process::start(xterm.args(["-T", "Own", "-e", "sh"]), "xterm");
    let window = find_window(&agent, "Own");
    let look = || agent.call("inspect", window.clone()).succeeded();
    let command = format!("{BINARY} agents allow ./second.py 2>asked; touch ended\n");
    let foreground = testkit::compositor().is_some();
    let text = command + &"y\n".repeat(400);
    agent.act("insert", &look(), json!({"text": text, "foreground": foreground}));
    let asked = || fs::read_to_string(desk.folder().join("asked")).unwrap_or_default();
    until("it asks", || asked().contains("[y/N]"));
    agent.act("insert", &look(), json!({"text": "y\n"})).refused("SELF_TARGET_REFUSED");

    desk.session.activate(window["window"].as_u64().unwrap());
    desk.session.press(&[Key::Return]);
    until("the command has ended", || desk.folder().join("ended").exists());
    assert_eq!(crate::shell::answers(&desk), ["first allow"]);
}
