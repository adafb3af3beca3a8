//! Rules by app: the commands that set them, and the question that the person answers.

use std::fs;

use serde_json::{Value, json};
use testkit::{Agent, App, Reply, Terminal, Toolkit, until};

use super::consent::{Dialog, in_both_dialogs};
use super::denied_app::{SECRET, start_vault, with_vault};
use super::{PROMPT, host_without_dialog};
use crate::desk;
use crate::shell::{run, wait_for_answer};
use crate::sights::{assert_every_route_refused, find_window, look_until};
use crate::stage::Stage;

fn fixture_script(stage: &Stage) -> String {
    stage.desk.python("gtk3.py").get_args().next().unwrap().display().to_string()
}

/// An agent's rules, each as the app's name and the answer.
fn rules(desk: &testkit::Desk, agent: &str) -> Vec<String> {
    let row = run(desk, &["agents"]).rows().into_iter().find(|row| row["name"] == agent).unwrap();
    let line = |rule: &Value| format!("{} {}", rule["name"], rule["answer"]).replace('"', "");
    row["apps"].as_array().unwrap().iter().map(line).collect()
}

/// Makes a call that the person is asked about, and has them answer by hand. Gives the result, and
/// the text of the question.
fn answered(
    dialog: Dialog,
    stage: &Stage,
    (agent, tool, arguments): (&Agent, &str, Value),
    button: &str,
) -> (Reply, String) {
    let call = agent.begin(tool, arguments);
    let window = find_window(&stage.agent, PROMPT);
    stage.desk.session.activate(window["window"].as_u64().unwrap());
    let seen = look_until(&stage.agent, &window, "Allow Once");
    dialog.click(stage, &seen, button);
    let reply = agent.finish(call);
    until("the dialog is gone", || stage.desk.session.window(PROMPT).is_none());
    (reply, seen.json.to_string())
}

in_both_dialogs!(the_person_answers_once_always_or_never);
fn the_person_answers_once_always_or_never(dialog: Dialog) {
    let mut stage = dialog.stage_on(with_vault(desk()));
    let vault = start_vault(&stage.desk, "Vault");
    stage.person.return_to_work();
    let (second, _) = dialog.ask_about(&stage, "second");
    dialog.choose(&stage, "Ask for Each App");
    wait_for_answer(&stage.desk, "second ask");
    until("the dialog is gone", || stage.desk.session.window(PROMPT).is_none());
    let listed = second.call("windows", json!({})).json.to_string();
    assert!(
        listed.contains("Vault") && !listed.contains(SECRET) && !listed.contains("fixture"),
        "{listed}"
    );
    stage.app.events();
    vault.events();

    let steps = json!({"steps": [
        {"tool": "click", "on": stage.app.window, "element": "Count"},
        {"tool": "click", "on": "Vault", "element": "Reveal"},
        {"tool": "read"},
    ]});
    let (ran, question) = answered(dialog, &stage, (&second, "steps", steps), "Allow Once");
    assert!(ran.completed().json.to_string().contains(SECRET));
    assert!(
        question.contains("these 2 apps")
            && question.contains("gtk3.py")
            && question.contains("Vault (")
    );
    stage.assert_counted_once();
    vault.events().only("clicked");
    assert_eq!(rules(&stage.desk, "second"), [""; 0]);

    let look = |app: &App| (&second, "inspect", app.target(json!({})));
    answered(dialog, &stage, look(&vault), "Never").0.failed("APP_NOT_ALLOWED");
    let seen = answered(dialog, &stage, look(&stage.app), "Always Allow").0.succeeded();
    assert_eq!(rules(&stage.desk, "second"), ["Vault deny", "gtk3.py allow"]);
    stage.person.return_to_work();
    second.act("click", &seen, json!({"element": "Count"})).completed();
    second.call("inspect", vault.target(json!({}))).failed("APP_NOT_ALLOWED");
    stage.assert_counted_once();
    stage.person.assert_undisturbed();
}

in_both_dialogs!(no_agent_answers_and_a_command_or_a_cancel_withdraws_the_question);
fn no_agent_answers_and_a_command_or_a_cancel_withdraws_the_question(dialog: Dialog) {
    let stage = dialog.stage();
    let second = stage.desk.approved_agent("second");
    let script = fixture_script(&stage);
    run(&stage.desk, &["agents", "ask", "second", "--app", &script]).exited(0);
    let call = second.begin("inspect", stage.app.target(json!({})));
    let window = find_window(&stage.agent, PROMPT);
    look_until(&stage.agent, &window, "Allow Once");
    assert_every_route_refused(&second, &window, "SELF_TARGET_REFUSED");
    let by_agent =
        stage.desk.product_under("second", &["agents", "allow", "second", "--app", &script]);
    assert!(Terminal::run(by_agent).exited(1).contains("inside the agent second"));
    assert!(second.result_so_far(call).is_none());
    stage.desk.confirm(&["agents", "observe", "second", "--app", &script]);
    let seen = second.finish(call).succeeded();
    second.act("click", &seen, json!({"element": "Count"})).refused("APP_NOT_ALLOWED");
    assert_every_route_refused(&second, &stage.app.target(json!({})), "APP_NOT_ALLOWED");
    assert_eq!(stage.app.events().named("clicked").len(), 0);

    stage.desk.confirm(&["agents", "ask", "second", "--app", &script]);
    let call = second.begin("inspect", stage.app.target(json!({})));
    find_window(&stage.agent, PROMPT);
    second.cancel(call);
    let started = std::time::Instant::now();
    until("the dialog is gone", || stage.desk.session.window(PROMPT).is_none());
    assert!(started.elapsed() < protocol::timing::DIALOG_CONFIRMATION_LIMIT / 2);
}

#[test]
fn a_password_manager_and_a_command_are_asked_about_under_allow() {
    let stage = Dialog::Zenity.stage();
    let mut keepassxc = stage.desk.command("keepassxc");
    let manager = testkit::Process::start(&mut keepassxc, "keepassxc");
    let window = testkit::until_some("it is shown", || stage.desk.session.window("KeePassXC"));
    let listed = stage.agent.call("windows", json!({"pid": manager.pid()}));
    assert!(
        listed["windows"][0]["title"].is_null() && listed["windows"][0].is_object(),
        "{listed}"
    );
    let ask = |tool, arguments, button| {
        answered(Dialog::Zenity, &stage, (&stage.agent, tool, arguments), button)
    };
    let (seen, question) = ask("inspect", json!({"on": window}), "Allow Once");
    seen.succeeded();
    assert!(question.contains("Allow first to use KeePassXC?"), "{question}");

    let mark = stage.desk.folder().join("mark");
    let command = json!({"application": {"path": "/bin/sh"}, "args": ["-c", format!("touch {}", mark.display())], "timeout_ms": 100});
    let (refusal, question) = ask("launch", command.clone(), "Not Now");
    assert!(
        refusal
            .refused("APP_NOT_ALLOWED")
            .to_string()
            .contains("agents allow first --app commands")
    );
    assert!(question.contains("-c touch"), "{question}");
    // A question that was put off does not come back at once.
    stage.agent.call("launch", command.clone()).refused("APP_NOT_ALLOWED");
    assert!(!mark.exists());
    stage.desk.confirm(&["agents", "allow", "first", "--app", "commands"]);
    stage.agent.call("launch", command).unknown();
    until("the command has run", || mark.exists());
}

#[test]
fn a_new_rule_stops_what_is_under_way() {
    for answer in ["deny", "observe"] {
        let stage = Stage::with_consent(desk());
        let call = stage.begin_long_drag(json!({}));
        run(&stage.desk, &["agents", answer, "first", "--app", &fixture_script(&stage)]).exited(0);
        let reply = stage.agent.finish(call).unknown();
        assert_eq!(reply.code(), "APP_NOT_ALLOWED", "{reply}");
        assert_eq!(
            reply["snapshot_id"].is_null() && reply.jpeg.is_none(),
            answer == "deny",
            "{reply}"
        );
        stage.assert_released_early();
        stage.person.assert_undisturbed();
    }
}

#[test]
fn whatever_gives_more_needs_the_persons_yes() {
    let desk = desk();
    let (_host, agent, app) =
        (host_without_dialog(&desk), desk.approved_agent("one"), desk.app(Toolkit::Gtk3));
    let change = |decision, app| run(&desk, &["agents", decision, "one", "--app", app]);
    change("deny", "MOUSEPAD").exited(0).said("one may not use Mousepad (/usr/bin/mousepad)");
    for decision in ["allow", "observe", "ask", "forget"] {
        change(decision, "org.xfce.mousepad").exited(1).said("no terminal");
    }
    change("observe", "keepassxc").exited(1).said("no terminal");
    change("deny", "no such app").exited(1).said("No app is called");
    // An agent that has itself forgotten cannot then drop the rule.
    assert!(desk.product_under("one", &["agents", "forget", "one"]).status().unwrap().success());
    agent.call("apps", json!({})).failed("CALLER_NOT_APPROVED");
    change("forget", "mousepad").exited(1).said("no terminal");
    assert_eq!(rules(&desk, "one"), ["Mousepad deny"]);

    // With Deny as its answer, it has only the apps that are allowed one by one.
    run(&desk, &["agents", "deny", "one"]).exited(0);
    let script = desk.python("gtk3.py").get_args().next().unwrap().display().to_string();
    desk.confirm(&["agents", "allow", "one", "--app", &script]);
    agent.act("click", &agent.inspect(&app), json!({"element": "Count"})).completed();
    app.events().only("clicked");
    let refusal = agent.call("clipboard_write", json!({"text": "a"})).refused("APP_NOT_ALLOWED");
    assert!(refusal.to_string().contains("agents allow one --app desktop"), "{refusal}");
    let shown = Terminal::run(desk.product(&["agents"])).exited(0);
    assert!(shown.contains("  gtk3.py") && shown.contains("  Mousepad"), "{shown}");
    run(&desk, &["agents", "deny", "one"]).exited(0);
    agent.call("apps", json!({})).failed("CALLER_NOT_APPROVED");
}

/// The program wrote the file while it had format version 1.
#[test]
fn the_answers_of_the_first_format_keep_their_meaning() {
    let desk = desk();
    let names = ["allow", "observe", "deny", "waiting", "forgotten"];
    let folder = desk.folder().to_string_lossy();
    let old = include_str!("grants-version-1.json").replace("/home/ada", &folder);
    let file = desk.state().join("grants.json");
    fs::write(&file, &old).unwrap();
    let (_host, [allowed, observer, denied, ..]) =
        (host_without_dialog(&desk), names.map(|name| desk.agent_named(name)));
    let _manager = testkit::Process::start(&mut desk.command("keepassxc"), "keepassxc");
    let window = testkit::until_some("it is shown", || desk.session.window("KeePassXC"));
    let check = || {
        let command = json!({"application": {"path": "/bin/sh"}, "args": ["-c", "exit 3"]});
        assert_eq!(allowed.call("launch", command.clone()).unknown().code(), "LAUNCH_FAILED");
        observer.call("launch", command).refused("OBSERVE_ONLY");
        for agent in [&allowed, &observer] {
            agent.call("inspect", json!({"on": window})).succeeded();
        }
        denied.call("apps", json!({})).failed("CALLER_NOT_APPROVED");
    };
    check();
    assert_eq!(fs::read_to_string(&file).unwrap(), old);

    let newcomer = desk.approved_agent("new");
    check();
    newcomer.call("inspect", json!({"on": window})).failed("APP_NOT_ALLOWED");
    let new: Value = serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
    // Release 0.1.0 refuses every version but 1.
    assert_eq!(new["version"], 2);
    let added = json!({"asks_for_password_managers": false, "apps": []});
    let old: Value = serde_json::from_str(&old).unwrap();
    for index in 0..names.len() {
        assert_eq!(
            new["agents"][index],
            testkit::merged(old["agents"][index].clone(), added.clone())
        );
    }
}
