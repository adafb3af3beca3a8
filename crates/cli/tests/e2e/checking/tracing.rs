use std::fs;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::{Value, json};
use testkit::{Agent, Process, until};

use super::{APP, Check, PYTHON, launch_step};
use crate::shell::{host_pid, run, signal};

fn events(check: &Check, folder: &str) -> Vec<Value> {
    let text = check.text(&format!("{folder}/events.jsonl"));
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn a_run_with_ids_becomes_a_test_that_fails_where_the_app_is_broken() {
    let check = Check::start();
    let agent = check.desk.agent();
    let launch =
        json!({"application": {"path": PYTHON}, "args": [APP, "log"], "cwd": check.desk.folder()});
    agent.call("launch", launch).completed();
    let look = || agent.call("inspect", json!({"on": "Login"})).succeeded();
    let seen = look();
    agent.act("type", &seen, json!({"element": seen.id("Name"), "text": "Ada"})).completed();
    agent.act("click", &seen, json!({"element": seen.id("Crash")})).refused("SNAPSHOT_SPENT");
    agent
        .act("fill_password", &look(), json!({"element": seen.id("Password"), "text": "hunter2"}))
        .completed();
    let signed_in = agent.act("click", &look(), json!({"element": seen.id("Sign in")})).completed();
    let second = seen.elements().iter().rfind(|it| it["label"] == "Remove").unwrap();
    let removed = agent.act("click", &signed_in, json!({"element": second["id"]})).completed();
    let asked = agent.act("click", &removed, json!({"element": seen.id("Reset")})).completed();
    let mut answers = asked["next"]["ui_elements"].as_array().unwrap().iter();
    let yes = &answers.find(|it| it["label"] == "Yes").unwrap()["id"];
    agent
        .call("click", json!({"snapshot": asked["next"]["snapshot_id"], "element": yes}))
        .completed();
    agent.act("click", &look(), json!({"point": {"x": 20, "y": 10, "unit": "pixel"}})).completed();
    agent.act("insert", &look(), json!({"text": "X"})).completed();

    let steps = check.export();
    assert!(!["elem_", "Crash", "hunter2", "pixel"].iter().any(|it| steps.contains(it)), "{steps}");
    assert!(
        ["Welcome, Ada", "\"within\"", "// It rests on a point"]
            .iter()
            .all(|it| steps.contains(it)),
        "{steps}"
    );
    let password = ("DESKTOP_TEXT_1", "other");
    check.replay(&[password]).exited(0);
    let done = ["password", "removed", "reset"].map(|name| check.logged(name));
    assert_eq!(done, [json!(["other"]), json!(["Pears"]), json!([true])]);

    for (fault, code, step) in [("1", 5, "Welcome, Ada"), ("2", 3, "Sign in")] {
        let ran = check.replay(&[password, ("BROKEN", fault)]).exited(code);
        assert!(
            ran.output.lines().any(|it| it.starts_with("The step: ") && it.contains(step)),
            "{ran:?}"
        );
        assert_eq!(check.logged("removed"), json!([]));
    }
}

#[test]
fn a_control_that_changes_by_itself_gives_no_check() {
    let check = Check::start();
    check.run(&["do", "launch", "--env", "TICKS=1", "--", PYTHON, APP, "log"]).exited(0);
    check.act("click", &["--element", "Sign in"]).exited(0);
    check.act("click", &["--element", "Remove", "--nth", "1"]).exited(0);
    let steps = check.export();
    assert!(steps.contains("Welcome") && !steps.contains("Tick"), "{steps}");
}

#[test]
fn no_password_is_in_a_trace_even_if_the_app_shows_and_prints_it() {
    let check = Check::start();
    check
        .run(&[
            "do",
            "launch",
            "--env",
            "API_TOKEN=secret-1",
            "--",
            PYTHON,
            APP,
            "log",
            "--password",
            "secret-2",
        ])
        .exited(0);
    check.act("type", &["--element", "Password", "--text", "secret-3"]).exited(3);
    check.act("type", &["--element", "Pasword", "--text", "secret-4"]).exited(3);
    check.act("insert", &["--text", "Ada\tsecret-5"]).exited(4);
    let peek = [
        "--until",
        "text_equals",
        "--element",
        "Password",
        "--text",
        "secret-0",
        "--timeout-ms",
        "100",
    ];
    check.act("wait", &peek).exited(5);
    check.act("key", &["--keys", "secret-6"]).exited(2);
    check.run(&["call", "fill_password", r#"{"password": "secret-7"}"#]).exited(3);
    check.act("fill_password", &["--element", "Password", "--text", "secret-8"]).exited(0);
    check.act("click", &["--element", "Sign in"]).exited(0);
    check.act("click", &["--element", "Show password"]).exited(0).said("secret-8");
    let undescribed = [
        "do",
        "launch",
        "--env",
        "NO_AT_BRIDGE=1",
        "--json",
        "--",
        "xterm",
        "-T",
        "Bare",
        "-e",
        "cat",
    ];
    check.run(&undescribed).exited(0);
    check.run(&["do", "insert", "--on", "Bare", "--text", "secret-9"]).exited(0);
    let steps = check.export();

    let all = events(&check, "trace");
    let text = json!([all, steps]).to_string();
    assert!(!text.contains("secret-") && text.contains("signed in with (password)"), "{text}");
    let shows_it = |it: &&Value| it["outline"].as_str().is_some_and(|it| it.contains("(password)"));
    assert_eq!(all.iter().find(shows_it).unwrap()["picture"], Value::Null);
    let mode = |name| check.path(name).metadata().unwrap().permissions().mode() & 0o777;
    check.run(&["trace", "html", "trace"]).exited(0);
    assert_eq!(["trace", "trace/events.jsonl", "trace.html"].map(mode), [0o700, 0o600, 0o600]);
}

#[test]
fn a_trace_has_only_its_own_servers_calls_and_survives_a_killed_host() {
    let check = Check::with_app();
    let agent = Agent::start(&mut check.desk.product(&["mcp", "--trace", "own"]));
    let sign_in = json!({"on": "Login", "steps": [{"tool": "click", "element": "Sign in"}]});
    agent.call("steps", sign_in).completed();
    check.act("click", &["--element", "Remove", "--nth", "1"]).exited(0);
    run(&check.desk, &["mcp", "--trace", "own"]).exited(1).said("another command is recording");
    let waiting =
        agent.begin("wait", json!({"on": "Login", "until": "window_gone", "timeout_ms": 45_000}));
    until("the wait is on record", || check.text("own/events.jsonl").contains("window_gone"));
    signal(host_pid(&check.desk), Signal::KILL);
    agent.finish(waiting);
    until("the gap is on record", || check.text("own/events.jsonl").contains("The host went away"));

    let all = events(&check, "own");
    assert_eq!(all[0], json!({"format": "desktop-tools-trace", "version": 1}));
    let of = |event: &str, field: &str| {
        Value::from_iter(all.iter().filter(|it| it["event"] == event).map(|it| it[field].clone()))
    };
    assert_eq!(of("call", "tool"), json!(["steps", "click", "wait"]));
    assert_eq!(of("end", "evidence"), json!(["app_acknowledged", "app_acknowledged"]));
    for name in of("look", "picture").as_array().unwrap() {
        image::open(check.path("own/pictures").join(name.as_str().unwrap())).unwrap();
    }
    check.run(&["trace", "steps", "own"]).exited(0).said("Welcome").said("// Steps may be missing");
}

#[test]
fn nothing_is_recorded_unasked_and_a_run_records_itself() {
    let desk = crate::desk();
    let _host: Process = desk.host();
    let steps = json!([launch_step(), {"tool": "click", "on": "Login", "element": "Sign in"}]);
    fs::write(desk.folder().join("steps.json"), steps.to_string()).unwrap();
    run(&desk, &["run", "steps.json", "--trace", "."]).exited(1).said("it has other files");
    run(&desk, &["run", "steps.json", "--trace", "trace"]).exited(0);
    run(&desk, &["do", "click", "--on", "Login", "--element", "Reset"]).exited(0);
    let recorded = fs::read_to_string(desk.folder().join("trace/events.jsonl")).unwrap();
    assert!(recorded.contains("Welcome") && !recorded.contains("\"element\":\"Reset\""));
}

#[test]
fn an_action_that_ends_its_app_replays() {
    let check = Check::with_app();
    check.act("click", &["--element", "Fail"]).said("exit status: 7");
    assert!(check.export().contains("app_quit"));
    check.replay(&[]).exited(0);
}
