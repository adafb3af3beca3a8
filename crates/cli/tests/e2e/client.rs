//! The program under its other names, and the command line of `desktop-tools-client`.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use testkit::{Agent, Desk, Lines, Toolkit, until};

use crate::shell::{feed, running, status};
use crate::stage::Stage;
use crate::{BINARY, desk};

fn named(desk: &Desk, name: &str) -> Command {
    let link = desk.folder().join(name);
    if !link.exists() {
        std::os::unix::fs::symlink(BINARY, &link).unwrap();
    }
    desk.command(link)
}

fn socket(desk: &Desk) -> PathBuf {
    desk.state().join("desktop.sock")
}

fn client(desk: &Desk, word: &str) -> Command {
    let mut command = named(desk, "desktop-tools-client");
    command.arg(socket(desk)).arg(word);
    command
}

/// The JSON in an MCP result.
fn data(answer: &Value) -> Value {
    let blocks = answer["result"]["content"].as_array().unwrap_or_else(|| panic!("{answer}"));
    blocks.iter().find_map(|it| serde_json::from_str(it["text"].as_str()?).ok()).unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_host_it_says_so_and_repair_starts_one() {
    let desk = desk();
    for word in ["desktop_apps", "--serve"] {
        let answer = feed(&mut client(&desk, word), b"").exited(1).json();
        assert_eq!(
            (&answer["error"]["code"], answer.get("id")),
            (&json!("HOST_NOT_RUNNING"), None)
        );
    }
    let mut server = named(&desk, "desktop-tools-mcp");
    let agent = Agent::start(server.arg("--socket").arg(socket(&desk)));
    agent.call("apps", json!({})).failed("HOST_NOT_RUNNING");
    let reach = |word| {
        feed(named(&desk, "desktop-tools-client").arg(word), b"").exited(0).json()["data"]["reach"]
            .take()
    };
    assert_eq!(reach("status"), "missing");
    assert_eq!(running(&desk, "host"), [0; 0]);
    assert_eq!([reach("repair"), reach("status")], ["serving", "serving"]);
    assert_eq!(
        desk.state().join("desktop-client").canonicalize().unwrap(),
        PathBuf::from(BINARY).canonicalize().unwrap()
    );
}

#[test]
fn one_call_prints_an_mcp_result_and_a_refusal_is_no_failure() {
    let stage = Stage::new(Toolkit::USUAL);
    let call = |tool, arguments: Value| {
        feed(client(&stage.desk, tool).arg("--verbose"), arguments.to_string().as_bytes())
    };
    let seen = stage.look();
    let click = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
    assert_eq!(call("click", click.clone()).exited(1).json()["error"]["code"], "CLIENT_OUTDATED");
    assert_eq!(
        call("desktop_clack", click.clone()).exited(1).json()["error"]["code"],
        "UNKNOWN_TOOL"
    );
    for outcome in ["completed", "refused"] {
        let answer = call("desktop_click", click.clone()).exited(0).json();
        assert_eq!(data(&answer)["action"]["outcome"], outcome);
    }
    stage.assert_counted_once();
    let contract =
        feed(named(&stage.desk, "desktop-tools-mcp").arg("--contract"), b"").exited(0).json();
    assert_eq!(contract["tools"].as_array().unwrap().len(), 50);
}

#[test]
fn lines_are_answered_by_id_and_a_queued_action_dies_with_its_caller() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let other = stage.add(Toolkit::USUAL, "Other");
    let (mut server, lines) = Lines::start(&mut client(&stage.desk, "--serve"), "it");
    let answer = |id: Value| lines.take(|line| line.get("id") == Some(&id)).unwrap();
    for (line, id, code) in [
        ("{", json!(null), "MALFORMED_REQUEST"),
        (r#"{"id": "a"}"#, json!("a"), "MALFORMED_REQUEST"),
        ("\r\n {\"id\": 1, \"tool\": \"nothing\"}\r", json!(1), "UNKNOWN_TOOL"),
    ] {
        lines.send(line);
        assert_eq!(answer(id)["error"]["code"], code);
    }
    let seen = stage.agent.inspect(&other);
    let click = |id, seen: &testkit::Reply| {
        let arguments = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
        lines.send(&json!({"id": id, "tool": "desktop_click", "arguments": arguments}).to_string());
    };
    stage.app.run("hold");
    click(1, &stage.look());
    stage.app.wait_for(json!({"event": "held"}));
    lines.send(r#"{"id": 1, "tool": "desktop_apps"}"#);
    let refusal = &answer(json!(null))["error"]["message"];
    assert_eq!(refusal, "The call with the id 1 is still running.");
    lines.send(r#"{"id": 1, "tool": 7}"#);
    assert_eq!(answer(json!(null))["error"]["code"], "MALFORMED_REQUEST");
    click(2, &seen);
    lines.send(r#"{"id": 3, "tool": "desktop_windows"}"#);
    assert!(data(&answer(json!(3)))["windows"].is_array());
    lines.close_input();
    let outcomes = [1, 2].map(|id| data(&answer(json!(id)))["action"]["outcome"].take());
    assert_eq!(outcomes, ["unknown", "refused"]);
    assert!(server.wait().success());
    stage.app.run("release");
    until("the host is idle", || status(&stage.desk)["calls"] == 0);
    stage.assert_counted_once();
    assert!(other.events().named("clicked").is_empty());
}
