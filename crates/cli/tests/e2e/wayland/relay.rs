//! Apps behind a relay: how they start, how the person takes them back, and that they outlive hosts.

use std::fs;
use std::io::Read;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::process::Signal;
use serde_json::{Value, json};
use testkit::{Agent, Button, Desk, Key, Rhythm, Toolkit, until, until_some};

use super::on_wayland;
use crate::shell::{install, signal};
use crate::sights::find_window;
use crate::stage::{Stage, across_canvas, chords};

/// The person turns to the app, types `k` at the end of its notes, and returns to their window.
#[track_caller]
fn assert_the_person_can_use_it(stage: &mut Stage) {
    stage.desk.session.activate(stage.app.window);
    stage.edit("notes", "");
    stage.person.tap(Key::K);
    stage.app.wait_for(json!({"event": "key_up", "key": "k"}));
    assert_eq!(stage.app.state()["notes"], "k");
    assert_eq!(chords(&stage.app.events()), ["k"]);
    stage.person.return_to_work();
}

/// Launches a fixture, and says whether it takes a key in the background.
fn launched_app_takes_keys(agent: &Agent, title: &str, activate: bool) -> bool {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../testkit/fixtures/gtk3.py");
    let args = [script, "--stay", "--title", title];
    let launch =
        json!({"application": {"path": "/usr/bin/python3"}, "args": args, "activate": activate});
    agent.call("launch", launch).completed();
    let seen = agent.call("inspect", find_window(agent, title)).succeeded();
    let reply = agent.act("key", &seen, json!({"key": "f5"}));
    assert!(reply.outcome() == "completed" || reply.code() == "FOREGROUND_REQUIRED", "{reply}");
    reply.outcome() == "completed"
}

on_wayland!(relayed launch_uses_a_relay_unless_it_activates_or_that_is_turned_off);
fn launch_uses_a_relay_unless_it_activates_or_that_is_turned_off() {
    let desk = crate::desk();
    let (_host, agent, _person) = (desk.host(), desk.agent(), desk.person());
    let takes_keys = |title, activate| launched_app_takes_keys(&agent, title, activate);
    let set = |word| desk.product(&["relay", word]).output().unwrap().stdout;
    assert!(takes_keys("First", false));
    assert!(!takes_keys("Activated", true));
    assert_eq!(set("OFF"), b"off\n");
    assert!(!takes_keys("Turned off", false));
    assert_eq!(desk.relays().len(), 1);
    assert_eq!(set("on"), b"on\n");
    assert!(takes_keys("Turned on", false));
}

on_wayland!(relayed wrap_becomes_the_command_and_its_relay_ends_after_it);
fn wrap_becomes_the_command_and_its_relay_ends_after_it() {
    let desk = crate::desk();
    let status =
        |words: &[&str]| desk.product(&[&["wrap", "--"], words].concat()).status().unwrap().code();
    assert_eq!(status(&["sh", "-c", "exit 7"]), Some(7));
    assert_eq!(status(&["no such program"]), Some(127));
    until("the relays have ended", || desk.relays().is_empty());
    let left = fs::read_dir(desk.variable("XDG_RUNTIME_DIR")).unwrap().flatten();
    assert_eq!(left.filter(|it| it.file_name().to_string_lossy().contains("relay")).count(), 0);
}

on_wayland!(relayed a_host_that_starts_behind_a_relay_serves_the_real_desktop);
fn a_host_that_starts_behind_a_relay_serves_the_real_desktop() {
    let desk = crate::desk();
    let host =
        desk.start_host(&mut desk.product(&["wrap", "--", crate::BINARY, "host", "--allow-all"]));
    let stage = Stage::around(desk.app(Toolkit::Gtk3), host, desk.agent(), desk);
    stage.act_on("click", "Count", json!({"foreground": true})).completed();
    stage.assert_counted_once();
}

on_wayland!(relayed only_our_host_can_command_it);
fn only_our_host_can_command_it() {
    let stage = Stage::new(Toolkit::Gtk3);
    let compositor = PathBuf::from(stage.desk.variable("XDG_RUNTIME_DIR"))
        .join(stage.desk.variable("WAYLAND_DISPLAY"));
    let socket =
        relay::packet::connect(&relay::paths::control(&compositor, stage.desk.relays()[0]))
            .unwrap();
    let list = json!({"version": 1, "id": 1, "request": "list"}).to_string();
    let _ = relay::packet::send(&socket, list.as_bytes(), &[] as &[fs::File]);
    assert_eq!(UnixStream::from(socket).read(&mut [0; 64]).unwrap_or(0), 0);
    stage.act_on("click", "Count", json!({})).completed();
}

on_wayland!(relayed a_waiting_dialog_shows_when_the_person_turns_to_the_app: Gtk3, Gtk4, Qt6);
fn a_waiting_dialog_shows_when_the_person_turns_to_the_app(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.person.start_typing(Rhythm::Steady, false);
    let opened = stage.act_on("click", "Ask", json!({})).completed();
    let (id, session) = (stage.dialog(), stage.desk.session.clone());
    assert_eq!(opened["next"]["window_title"], "Question", "{opened}");
    stage.person.assert_undisturbed();
    stage.host.kill();
    stage.person.assert_undisturbed();
    assert_eq!(session.window("Question"), None);
    stage.person.stop_typing();

    session.turn_to(stage.app.window);
    let shown = until_some("the dialog shows", || session.window("Question"));
    assert_ne!(shown, id);
    until("it has the focus", || session.surroundings().focus == Some(shown));
    stage.person.tap(Key::Escape);
    stage.app.wait_for(json!({"event": "answered"}));
}

on_wayland!(relayed a_held_dialog_keeps_its_id_when_an_agent_shows_it);
fn a_held_dialog_keeps_its_id_when_an_agent_shows_it() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.act_on("click", "Ask", json!({})).completed();
    let (dialog, session) = (find_window(&stage.agent, "Question"), &stage.desk.session);
    stage.agent.call("focus", json!({"on": "Question"})).completed();
    assert_eq!(session.surroundings().focus, Some(session.window("Question").unwrap()));
    let seen = stage.agent.call("inspect", dialog).succeeded();
    stage.agent.act("click", &seen, json!({"element": "OK", "foreground": true})).completed();
    stage.app.wait_for(json!({"event": "answered"}));
}

on_wayland!(relayed a_late_dialog_is_held_back_too);
fn a_late_dialog_is_held_back_too() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.person.start_typing(Rhythm::Steady, false);
    stage.app.command("late_modal", json!({"ms": 1500}));
    stage.act_on("click", "Other", json!({})).completed();
    stage.dialog();
    stage.agent.call("close", json!({"on": "Question"})).completed();
    stage.person.assert_undisturbed();
}

on_wayland!(relayed the_app_is_the_persons_at_once_in_the_midst_of_text: Gtk3, Gtk4, Qt6);
fn the_app_is_the_persons_at_once_in_the_midst_of_text(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.edit("notes", "");
    // So many different characters take the places of all letters.
    let text = String::from_iter(('一'..).take(40).cycle().take(8000));
    let call =
        stage.agent.begin_act("insert", &stage.look(), json!({"text": text, "route": "type"}));
    stage.app.wait_for(json!({"event": "edited"}));
    stage.desk.session.activate(stage.app.window);
    [Key::A, Key::K].into_iter().for_each(|key| stage.person.tap(key));
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    stage.app.wait_for(json!({"event": "key_up", "key": "k"}));
    let notes = stage.app.state()["notes"].as_str().unwrap().to_owned();
    let notes = notes.strip_suffix("ak").unwrap_or_else(|| panic!("{notes}"));
    assert!(text.starts_with(notes) && notes.len() < text.len(), "{notes}");
}

on_wayland!(relayed the_persons_keys_have_their_own_meaning_after_an_agents: Qt5, Chromium, Firefox);
fn the_persons_keys_have_their_own_meaning_after_an_agents(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.edit("notes", "");
    let text = String::from_iter(('一'..).take(32));
    stage.act("insert", json!({"text": text, "route": "type"})).completed();
    stage.agent.call("focus", json!({"on": stage.app.window.to_string()})).completed();
    assert_the_person_can_use_it(&mut stage);
}

on_wayland!(relayed input_to_the_window_that_the_person_is_in_leaves_it_theirs);
fn input_to_the_window_that_the_person_is_in_leaves_it_theirs() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.desk.session.set_layout("de");
    stage.desk.session.activate(stage.app.window);
    stage.edit("notes", "");
    stage.act("insert", json!({"text": "yé", "route": "type"})).completed();
    stage.person.tap(Key::Y);
    until("their key has its own meaning", || stage.app.state()["notes"] == "yéz");
}

on_wayland!(relayed what_the_person_copied_in_the_app_outlasts_an_agents_copy: Gtk3, Gtk4, Qt6);
fn what_the_person_copied_in_the_app_outlasts_an_agents_copy(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let session = stage.desk.session.clone();
    session.activate(stage.app.window);
    stage.edit("notes", "theirs");
    [Key::A, Key::C].into_iter().for_each(|key| session.press(&[Key::Control, key]));
    until("it is copied", || stage.agent.call("clipboard_read", json!({}))["text"] == "theirs");
    stage.person.return_to_work();

    stage.edit("notes", "ours");
    stage.act("key", json!({"keys": ["ctrl+a", "ctrl+c"]})).completed();
    assert_eq!(stage.agent.call("clipboard_read", json!({}))["text"], "ours");
    assert_eq!(stage.person.cover.run("clipboard")["text"], "theirs");

    session.activate(stage.app.window);
    stage.edit("notes", "");
    session.press(&[Key::Control, Key::V]);
    until("they have pasted their own", || stage.app.state()["notes"] == "theirs");
}

on_wayland!(relayed a_copy_in_one_app_is_pasted_in_another);
fn a_copy_in_one_app_is_pasted_in_another() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let other = stage.add(Toolkit::Qt6, "Another app");
    stage.edit("notes", "héllo");
    stage.act("key", json!({"keys": ["ctrl+a", "ctrl+c"]})).completed();
    other.command("focus", json!({"control": "notes"}));
    stage.agent.act("key", &stage.agent.inspect(&other), json!({"key": "ctrl+v"})).completed();
    assert_eq!(other.state()["notes"], "héllo");
    assert_eq!(stage.person.cover.run("clipboard")["text"], Value::Null);
    stage.person.assert_undisturbed();
}

on_wayland!(relayed a_drag_drops_its_data_within_the_window);
fn a_drag_drops_its_data_within_the_window() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    ["offer_drags", "take_drops"].into_iter().for_each(|it| drop(stage.app.run(it)));
    stage.person.start_typing(Rhythm::Steady, true);
    let seen = stage.look();
    stage.agent.act("drag", &seen, across_canvas(&seen, json!({}))).completed();
    let dropped = stage.app.wait_for(json!({"event": "dropped"}));
    assert!(
        dropped["text"].is_string() && crate::stage::is_at(&stage.app, &dropped, (0.75, 0.75)),
        "{dropped}"
    );
    stage.person.assert_undisturbed();
}

on_wayland!(relayed the_persons_click_ends_a_drag);
fn the_persons_click_ends_a_drag() {
    let stage = Stage::new(Toolkit::Gtk3);
    let (session, cover) = (&stage.desk.session, stage.person.cover.window);
    let window = session.bounds(stage.app.window);
    session.minimize(cover);
    session.activate(stage.app.window);
    let call = stage.begin_long_drag(json!({}));
    session.move_pointer(window.x + 90, window.y + stage.app.title_bar as i32 + 38);
    [true, false].into_iter().for_each(|down| session.set_button(Button::Left, down));
    assert_eq!(stage.agent.finish(call).unknown().code(), "PERSON_ACTIVE");
    stage.app.wait_for(json!({"event": "release"}));
    stage.app.wait_for(json!({"event": "clicked", "control": "count"}));
}

on_wayland!(relayed a_point_lands_on_a_scaled_display: Gtk3, Qt6, Chromium);
fn a_point_lands_on_a_scaled_display(toolkit: Toolkit) {
    // A wider KWin would have two displays.
    let (width, height) = if testkit::is_on("kwin") { (1920, 1200) } else { (2560, 1600) };
    let desk = Desk::with_screen(crate::BINARY, width, height);
    desk.session.set_scale(f64::from(width) / 1280.0);
    let stage = Stage::on(desk, toolkit, &[]);
    stage.act_on_canvas("click", json!({})).completed();
    crate::stage::assert_stroke(&stage.app, &stage.app.events(), (0.25, 0.25), (0.25, 0.25));
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_wayland!(relayed the_app_outlives_a_few_hosts);
fn the_app_outlives_a_few_hosts() {
    outlive_hosts(9);
}

on_wayland!(relayed the_app_outlives_200_hosts);
fn the_app_outlives_200_hosts() {
    outlive_hosts(200);
}

on_wayland!(relayed a_host_of_before_an_upgrade_commands_the_relays_that_it_starts);
fn a_host_of_before_an_upgrade_commands_the_relays_that_it_starts() {
    let folder = tempfile::tempdir().unwrap();
    let desk = Desk::new(install(folder.path()));
    let (_host, agent, _person) = (desk.host(), desk.agent(), desk.person());
    install(folder.path());
    assert!(launched_app_takes_keys(&agent, "Launched", false));
}

/// Kills, freezes or upgrades the host in the midst of a held key, a drag or a text.
fn outlive_hosts(rounds: usize) {
    let folder = tempfile::tempdir().unwrap();
    let mut stage = Stage::on(Desk::new(install(folder.path())), Toolkit::Gtk3, &[]);
    stage.edit("name", "kept");
    let relay = stage.desk.relays();
    for round in 0..rounds {
        println!("Round {round}");
        stage.edit("notes", "");
        let (seen, agent) = (stage.look(), &stage.agent);
        let (tool, arguments, sign) = match round / 3 % 3 {
            0 => (
                "key",
                json!({"key": "shift+f5", "duration_ms": 10_000}),
                json!({"event": "key_down", "key": "f5"}),
            ),
            1 => (
                "drag",
                across_canvas(&seen, json!({"duration_ms": 10_000, "modifiers": ["control"]})),
                json!({"event": "press"}),
            ),
            _ => (
                "insert",
                json!({"text": "é世x".repeat(3000), "route": "type"}),
                json!({"event": "edited"}),
            ),
        };
        agent.begin_act(tool, &seen, arguments);
        stage.app.wait_for(sign);
        let release = match tool {
            "key" => Some(json!({"event": "key_up", "key": "shift_l"})),
            "drag" => Some(json!({"event": "release"})),
            _ => None,
        };
        match round % 3 {
            0 => stage.host.kill(),
            1 => signal(stage.host.pid(), Signal::STOP),
            _ => {
                install(folder.path());
                signal(stage.host.pid(), Signal::TERM);
            }
        }
        release.into_iter().for_each(|it| drop(stage.app.wait_for(it)));
        if round % 3 == 2 {
            until("the host has ended", || !stage.host.is_running());
        }
        assert_the_person_can_use_it(&mut stage);
        assert_eq!(stage.app.state()["name"], "kept");
        stage.restart_host();
        stage.agent = stage.desk.agent();
    }
    assert_eq!(stage.desk.relays(), relay);
    stage.act_on("click", "Count", json!({})).completed();
}
