//! Bad input gets a quick error that names its cause. Nothing is sent, and the host keeps serving.

use std::io::Read;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use testkit::{Process, Reply, Toolkit, until};

use crate::desk;
use crate::raw::Raw;
use crate::shell::{call, feed, run};
use crate::stage::Stage;

const LIMIT: usize = 16 << 20;

fn nested() -> String {
    "[".repeat(100_000) + &"]".repeat(100_000)
}

/// Far below any deadline, yet safe on a loaded machine.
#[track_caller]
fn quickly<T>(work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    assert!(started.elapsed() < Duration::from_secs(8), "it took {:?}", started.elapsed());
    result
}

#[track_caller]
fn assert_names(error: &Value, cause: &str) {
    let text = error.to_string();
    assert!(text.contains(cause) && text.len() < 3000, "expected {cause:?} in {text:.3000}");
}

/// The snapshot from before the bad input is still good for its one click.
#[track_caller]
fn assert_unharmed(stage: &Stage, seen: &Reply) {
    stage.assert_nothing_happened();
    stage.click(seen, "Count").completed();
    stage.assert_counted_once();
}

#[test]
fn bad_mcp_lines_are_answered_under_their_id() {
    let stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    let request = |method: &str, params: &str| {
        format!(r#"{{"jsonrpc":"2.0","method":"{method}","params":{params},"id":"bad"}}"#)
    };
    let click = |arguments: &str| {
        request("tools/call", &format!(r#"{{"name":"desktop_click","arguments":{arguments}}}"#))
    };
    let huge = json!({"snapshot": seen.snapshot(), "element": "x".repeat(LIMIT)}).to_string();
    for (line, id, code, cause) in [
        (r#"{"jsonrpc":"2.0","id":"bad","#.to_owned(), None, -32700, "malformed"),
        ("\u{1}hello".to_owned(), None, -32700, "malformed"),
        ("42".to_owned(), None, -32600, "one object"),
        ("[]".to_owned(), None, -32600, "one object"),
        (r#"{"id":"bad","method":7}"#.to_owned(), Some("bad"), -32600, "`method`"),
        (request("tools/cal", "{}"), Some("bad"), -32601, "tools/cal"),
        (request("tools/call", "7"), Some("bad"), -32602, "params.name"),
        (request("tools/call", r#"{"name":"clik"}"#), Some("bad"), -32602, "clik"),
        (click("[1]"), Some("bad"), -32602, "params.arguments"),
        (click(&format!(r#"{{"point":{}}}"#, nested())), Some("bad"), -32700, "too deeply"),
        (click(&huge), Some("bad"), -32600, "16 MiB"),
    ] {
        let answer = quickly(|| {
            stage.agent.send_line(&line);
            stage.agent.message(|_| true)
        });
        assert_eq!(
            (answer.get("id"), &answer["error"]["code"]),
            (id.map(|id| json!(id)).as_ref(), &json!(code)),
            "{answer}"
        );
        assert_names(&answer["error"]["message"], cause);
    }
    assert_unharmed(&stage, &seen);
}

#[test]
fn call_turns_away_bad_json_as_wrong_usage() {
    let desk = desk();
    for (input, cause) in [
        (b"{'pid': 1}".to_vec(), "malformed"),
        (b"\"\xff\"".to_vec(), "malformed"),
        (nested().into_bytes(), "too deeply"),
        (vec![b' '; LIMIT + 1], "16 MiB"),
    ] {
        let ran = quickly(|| feed(&mut desk.product(&["call", "click", "-"]), &input));
        assert_names(&ran.exited(2).json()["error"]["message"], cause);
    }
}

#[test]
fn bad_frames_are_answered_and_the_connection_goes_on() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.host.kill();
    stage.host = Raw::host(&stage.desk);
    let seen = stage.look();
    let arguments = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
    let click = |arguments: &str| {
        format!(r#"{{"type":"call","id":1,"tool":"desktop_click","arguments":{arguments}}}"#)
    };
    let good = click(&arguments.to_string());

    let mut rude = Raw::connect(&stage.desk);
    assert_eq!(rude.ask(&good)["error"]["code"], "PROTOCOL_MISMATCH");
    assert_eq!(rude.0.read(&mut [0]).ok(), Some(0));
    Raw::greeted(&stage.desk).write(good.len() + 1, &good);
    let mut endless = Raw::greeted(&stage.desk);
    endless.write(u32::MAX as usize, "");
    assert_eq!(quickly(|| endless.read())["error"]["code"], "REQUEST_TOO_LARGE");

    let mut raw = Raw::greeted(&stage.desk);
    for (frame, code, cause) in [
        (String::new(), "MALFORMED_REQUEST", "malformed"),
        (good[..good.len() - 1].to_owned(), "MALFORMED_REQUEST", "malformed"),
        (good.replace("\"call\"", "\"shout\""), "MALFORMED_REQUEST", "shout"),
        (good.replace("\"id\":1", "\"id\":\"one\""), "MALFORMED_REQUEST", "expected u64"),
        (good.replace("desktop_click", "clik"), "UNKNOWN_TOOL", "clik"),
        (click(&nested()), "MALFORMED_REQUEST", "too deeply"),
        (good.clone() + &" ".repeat(LIMIT), "REQUEST_TOO_LARGE", "16 MiB"),
    ] {
        let answer = quickly(|| raw.ask(&frame));
        assert_eq!(answer["error"]["code"], code, "{answer}");
        assert_names(&answer["error"]["message"], cause);
    }
    assert_eq!(raw.ask(r#"{"type":"status","id":2}"#)["status"]["calls"], 0);
    assert_unharmed(&stage, &seen);
}

#[test]
fn a_repeated_id_is_no_refusal_of_the_call_that_has_it() {
    let mut stage = Stage::new(Toolkit::USUAL);
    stage.host.kill();
    stage.host = Raw::host(&stage.desk);
    let seen = stage.look();
    let arguments = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
    let click = json!({"type": "call", "id": 1, "tool": "desktop_click", "arguments": arguments});
    let (click, mut raw) = (click.to_string(), Raw::greeted(&stage.desk));
    stage.app.run("hold");
    raw.write(click.len(), &click);
    stage.app.wait_for(json!({"event": "held"}));
    for (frame, cause) in
        [(click.as_str(), "id 1 is still running"), (r#"{"type":"shout","id":1}"#, "shout")]
    {
        let answer = raw.ask(frame);
        assert!(answer["id"].is_null(), "{answer}");
        assert_names(&answer["error"]["message"], cause);
    }
    stage.app.run("release");
    let answer = raw.read();
    assert!(answer["id"] == 1 && answer["reply"]["outcome"] != "refused", "{answer}");
    stage.assert_counted_once();
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_without_a_display_says_so_and_keeps_serving() {
    let desk = desk();
    for display in [None, Some("nonsense")] {
        let mut command = desk.product(&["host", "--allow-all"]);
        match display {
            Some(display) => command.env("DISPLAY", display),
            None => command.env_remove("DISPLAY"),
        };
        let mut host = Process::start(&mut command, "it");
        until("the host answers", || run(&desk, &["status"]).code == Some(0));
        let read = quickly(|| run(&desk, &["call", "windows"])).exited(1).json();
        assert_eq!(read["error"]["code"], "NO_DISPLAY");
        assert_names(&read["error"]["message"], display.unwrap_or("DISPLAY"));
        call(&desk, "key", json!({"snapshot": "s", "key": "a"})).exited(3).said("NO_DISPLAY");
        run(&desk, &["status"]).exited(0).said("NO_DISPLAY");
        run(&desk, &["stop"]).exited(0);
        assert!(host.wait().success());
    }
}
