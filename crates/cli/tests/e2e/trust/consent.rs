//! The person is asked once for each agent, in a real dialog, and their answer holds.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use testkit::{Agent, Key, Reply, Terminal, Toolkit, until};

use super::{PROMPT, assert_served, assert_turned_away, host_without_dialog, open_prompt};
use crate::desk;
use crate::shell::{answers, run, wait_for_answer};
use crate::sights::{assert_every_route_refused, click_by_hand, holding};
use crate::stage::Stage;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Zenity,
    Kdialog,
}

/// Makes one test of a scenario for each dialog program.
macro_rules! in_both_dialogs {
    ($scenario:ident) => {
        mod $scenario {
            #[test]
            fn zenity() {
                super::$scenario(super::Dialog::Zenity);
            }
            #[test]
            fn kdialog() {
                super::$scenario(super::Dialog::Kdialog);
            }
        }
    };
}
pub(super) use in_both_dialogs;

impl Dialog {
    pub fn stage(self) -> Stage {
        self.stage_on(desk())
    }

    pub fn stage_on(self, mut desk: testkit::Desk) -> Stage {
        desk.set_variable(
            "XDG_CURRENT_DESKTOP",
            if self == Self::Kdialog { "KDE" } else { "XFCE" },
        );
        Stage::with_consent(desk)
    }

    /// A stranger calls, and the person turns to the dialog.
    pub fn ask_about(self, stage: &Stage, name: &str) -> (Agent, Reply) {
        let stranger = stage.desk.agent_named(name);
        assert_turned_away(&stranger);
        let (window, seen) = open_prompt(&stage.agent);
        let program = fs::read_link(format!("/proc/{}/exe", window["pid"])).unwrap();
        assert!(program.ends_with(if self == Self::Kdialog { "kdialog" } else { "zenity" }));
        stage.desk.session.activate(window["window"].as_u64().unwrap());
        (stranger, seen)
    }

    pub fn choose(self, stage: &Stage, answer: &str) {
        // sway moves a new window once it has given it a title bar, so the first look is out of date.
        self.click(stage, &open_prompt(&stage.agent).1, answer);
    }

    pub fn click(self, stage: &Stage, seen: &Reply, answer: &str) {
        click_by_hand(&stage.desk, seen, answer);
        if self == Self::Kdialog {
            click_by_hand(&stage.desk, seen, "OK");
        }
    }
}

fn wait_until_prompt_is_gone(stage: &Stage) {
    until("the dialog is gone", || stage.desk.session.window(PROMPT).is_none());
}

fn assert_every_tool_refused(agent: &Agent, stage: &Stage) {
    for tool in &protocol::TOOLS {
        let reply = agent.call(tool.short_name(), stage.app.target(json!({})));
        let check = if tool.is_action { Reply::refused } else { Reply::failed };
        let reply = check(reply, "CALLER_NOT_APPROVED");
        assert!(reply.jpeg.is_none() && !reply.texts.concat().contains("fixture"), "{reply}");
    }
}

in_both_dialogs!(an_agent_works_from_allow_until_forget);
fn an_agent_works_from_allow_until_forget(dialog: Dialog) {
    let mut stage = dialog.stage();
    let (second, seen) = dialog.ask_about(&stage, "second <b>&é");
    let path = stage.desk.agent_script("second <b>&é").display().to_string();
    assert!(seen.json.to_string().contains(&path), "no {path} in {:?}", seen.elements());
    assert_every_tool_refused(&second, &stage);
    stage.app.assert_untouched();

    dialog.choose(&stage, "Allow");
    wait_for_answer(&stage.desk, "second <b>&é allow");
    stage.host.kill();
    stage.host = stage.desk.asking_host();
    stage.person.return_to_work();
    let seen = second.inspect(&stage.app);
    let seen = second.act("click", &seen, json!({"element": seen.id("Count")})).completed();
    stage.assert_counted_once();
    stage.person.assert_undisturbed();

    run(&stage.desk, &["agents", "forget", "Second <b>&é"]).exited(0);
    second.act("key", &seen, json!({"key": "a"})).refused("CALLER_NOT_APPROVED");
    assert_every_tool_refused(&second, &stage);
    stage.app.assert_untouched();
    open_prompt(&stage.agent);
}

in_both_dialogs!(stray_keys_answer_nothing_and_a_denial_lasts);
fn stray_keys_answer_nothing_and_a_denial_lasts(dialog: Dialog) {
    let mut stage = dialog.stage();
    let (second, _) = dialog.ask_about(&stage, "second");
    let pid = open_prompt(&stage.agent).0["pid"].as_u64().unwrap() as u32;
    for key in [Key::A, Key::Y, Key::Return] {
        stage.person.tap(key);
    }
    until("the keys have closed the dialog", || !testkit::is_running(pid));
    assert_turned_away(&second);
    stage.host.kill();
    wait_until_prompt_is_gone(&stage);
    assert_eq!(answers(&stage.desk), ["first allow", "second waiting"]);

    stage.host = stage.desk.asking_host();
    dialog.ask_about(&stage, "second");
    dialog.choose(&stage, "Don't Allow");
    wait_for_answer(&stage.desk, "second deny");
    stage.host.kill();
    stage.host = stage.desk.asking_host();
    stage.person.return_to_work();
    let refusal = assert_turned_away(&second).to_string();
    assert!(refusal.contains("has denied") && refusal.contains("agents allow second"), "{refusal}");
    stage.person.assert_undisturbed();
}

in_both_dialogs!(an_observer_looks_and_never_acts);
fn an_observer_looks_and_never_acts(dialog: Dialog) {
    let mut stage = dialog.stage();
    let (second, _) = dialog.ask_about(&stage, "second");
    dialog.choose(&stage, "Observe Only");
    wait_for_answer(&stage.desk, "second observe");
    stage.person.return_to_work();
    stage.app.events();
    second.inspect(&stage.app).picture().canvas();
    assert_every_route_refused(&second, &stage.app.target(json!({})), "OBSERVE_ONLY");
    second
        .call("launch", json!({"application": {"bundle_id": "org.xfce.mousepad"}}))
        .refused("OBSERVE_ONLY");
    stage.assert_nothing_happened();
}

in_both_dialogs!(an_approved_agent_cannot_answer_for_another);
fn an_approved_agent_cannot_answer_for_another(dialog: Dialog) {
    let mut stage = dialog.stage();
    let (_second_host, guest) = stage.second_host();
    let (second, _) = dialog.ask_about(&stage, "second");
    let (window, _) = open_prompt(&stage.agent);
    let before = stage.desk.session.surroundings();
    for agent in [&stage.agent, &guest] {
        assert_every_route_refused(agent, &window, "SELF_TARGET_REFUSED");
        let prompt = agent.call("inspect", window.clone());
        let allow = json!({"element": holding(&prompt, "Allow").unwrap()["id"]});
        agent.act("click", &prompt, allow).refused("SELF_TARGET_REFUSED");

        // From another window: a drop on the dialog, and keys that would go wherever the focus is.
        let middle = json!({"x": 0.5, "y": 0.5});
        let prompt = agent.call("inspect", window.clone());
        let drop = json!({"from": middle, "to": middle, "to_snapshot": prompt.snapshot()});
        agent.act("drag", &agent.inspect(&stage.app), drop).refused("SELF_TARGET_REFUSED");
        let switch = json!({"key": "alt+tab", "foreground": true});
        agent.act("key", &agent.inspect(&stage.app), switch).refused("SELF_TARGET_REFUSED");
    }
    let mut command = stage.desk.product_under("first", &["agents", "allow", "second"]);
    command.env_remove("DISPLAY");
    assert!(Terminal::run(command).exited(1).contains("inside the agent first"));
    assert_eq!(stage.desk.session.surroundings(), before);
    stage.app.assert_untouched();
    assert_turned_away(&second);
    assert_eq!(answers(&stage.desk), ["first allow", "second waiting"]);

    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

#[test]
fn strangers_are_asked_about_one_at_a_time_and_a_command_withdraws_the_dialog() {
    let mut stage = Dialog::Zenity.stage();
    let (second, _) = Dialog::Zenity.ask_about(&stage, "second");
    let third = stage.desk.agent_named("third");
    for agent in [&third, &second, &third] {
        assert_turned_away(agent);
    }
    let listed = stage.agent.call("windows", json!({}));
    let titles = listed["windows"].as_array().unwrap().iter().map(|window| &window["title"]);
    assert_eq!(titles.filter(|title| *title == PROMPT).count(), 1);

    let first_dialog = stage.desk.session.window(PROMPT);
    stage.desk.confirm(&["agents", "allow", "second"]);
    assert_served(&second);
    until("the dialog is withdrawn", || stage.desk.session.window(PROMPT) != first_dialog);
    assert!(open_prompt(&stage.agent).1.json.to_string().contains("third.py"));
    stage.host.kill();
    wait_until_prompt_is_gone(&stage);
}

#[test]
fn without_a_dialog_program_the_refusal_names_the_command() {
    let desk = desk();
    let (_host, agent) = (host_without_dialog(&desk), desk.agent_named("my agent"));
    let refusal = assert_turned_away(&agent).to_string();
    assert!(refusal.contains("`desktop-tools agents allow 'my agent'`"), "{refusal}");
    run(&desk, &["agents", "allow", "my agent"]).exited(1).said("no terminal");
    for answer in ["", "n", "yes please"] {
        let asked = Terminal::run(desk.product(&["agents", "allow", "my agent"])).asking();
        assert!(asked.enter(answer).exited(1).contains("my agent.py"));
    }
    assert_turned_away(&agent);
    Terminal::run(desk.product(&["agents", "ALLOW", "My Agent"])).asking().enter(" Yes").exited(0);
    assert_served(&agent);
    run(&desk, &["agents", "deny", "nobody"]).exited(1).said("No known agent");
}

#[test]
fn a_dialog_program_that_fails_gives_no_answer() {
    for code in [0, 1] {
        let desk = desk();
        let program = desk.folder().join("bin/zenity");
        fs::create_dir(program.parent().unwrap()).unwrap();
        fs::write(&program, format!("#!/bin/sh\nexit {code}")).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
        let (_host, agent) = (host_without_dialog(&desk), desk.agent_named("one"));
        until("the host knows", || {
            assert_turned_away(&agent).to_string().contains("ended without an answer")
        });
        assert_eq!(answers(&desk), ["one waiting"]);
    }
}

#[test]
fn a_denial_stops_what_is_under_way_and_shows_nothing_more() {
    let stage = Dialog::Zenity.stage();
    let call = stage.begin_long_drag(json!({}));
    run(&stage.desk, &["agents", "deny", "first"]).exited(0);
    let reply = stage.agent.finish(call).unknown();
    assert!(reply.jpeg.is_none() && reply["snapshot_id"].is_null(), "{reply}");
    stage.assert_released_early();
    stage.person.assert_undisturbed();
}

#[test]
fn a_denial_ends_a_wait() {
    let desk = desk();
    let (_host, agent, app) =
        (desk.asking_host(), desk.approved_agent("one"), desk.app(Toolkit::Gtk3));
    let condition = json!({"until": "element_appears", "element": {"role": "text", "title": "Secret"}, "timeout_ms": 20_000});
    let call = agent.begin("wait", app.target(condition));
    until("the wait runs", || crate::shell::status(&desk)["calls"] == 1);
    run(&desk, &["agents", "deny", "one"]).exited(0);
    agent.finish(call).failed("CALLER_NOT_APPROVED");
}
