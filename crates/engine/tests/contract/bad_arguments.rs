//! Bad arguments get a short error that names their cause. Nothing is sent, and nothing is spent.

use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::merged;
use crate::form::{self, COUNTED, FORM, PID};

#[track_caller]
fn assert_names(error: &Value, cause: &str) {
    let text = error["message"].to_string();
    assert!(text.contains(cause) && text.len() < 3000, "expected {cause:?} in {text:.3000}");
}

#[test]
fn an_actions_bad_arguments_are_refused_by_name() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    let on_count = |others| merged(json!({"element": seen.id("Count")}), others);
    for (tool, arguments, cause) in [
        ("click", on_count(json!({"buton": "left"})), "buton"),
        ("click", on_count(json!({"foreground": "perhaps"})), "foreground"),
        ("click", on_count(json!({"kind": "quadruple"})), "quadruple"),
        ("click", on_count(json!({"modifiers": ["hyperspace"]})), "hyperspace"),
        ("click", on_count(json!({"expect": {"until": "never"}})), "never"),
        ("click", on_count(json!({"point": {"x": 0.5, "y": 0.5}})), "point"),
        ("click", on_count(json!({"x".repeat(100_000): 1})), "xxx"),
        ("click", json!({"element": {"id": 7}}), "element"),
        ("click", json!({"point": {"x": "left", "y": 0.5}}), "point.x"),
        ("click", json!({"point": "[".repeat(100_000) + &"]".repeat(100_000)}), "point"),
        ("click", json!({}), "element"),
        ("scroll", on_count(json!({"direction": "down", "amount": -1})), "amount"),
        ("scroll", on_count(json!({"direction": "down", "amount": 1e300})), "amount"),
        ("drag", json!({"from": {"x": 0.5, "y": 0.5}}), "to"),
        ("press", on_count(json!({"duration_ms": 10_001})), "duration_ms"),
        ("type", json!({"element": seen.id("Name"), "text": "é".repeat(65_537)}), "text"),
        ("type", json!({"element": seen.id("Name"), "text": "a\nb"}), "line break"),
        ("insert", json!({"text": ["a"]}), "text"),
        ("insert", json!({"text": ""}), "empty"),
        ("insert", json!({"text": "a\u{1b}"}), "U+001B"),
        ("key", json!({"key": "no-such-key"}), "no-such-key"),
        ("key", json!({"key": "a", "keys": [{"key": "b"}]}), "exactly one"),
    ] {
        let answer = agent.act(tool, &seen, arguments).refused("INVALID_ARGUMENTS");
        assert_names(&answer["action"]["error"], cause);
        assert_eq!(answer.took, Duration::ZERO);
    }
    agent.click(&seen, "Count").completed();
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_reads_bad_arguments_fail_by_name() {
    let agent = form::agent();
    let in_form = |others| merged(json!({"pid": PID, "window": FORM}), others);
    let blob = json!({"until": "element_gone", "element": {"role": "blob"}});
    for (tool, arguments, cause) in [
        ("inspect", json!({"pid": "me", "window": 1}), "pid"),
        ("inspect", in_form(json!({"mode": "pixels", "query": "a"})), "`query`"),
        ("read", in_form(json!({"max_rows": 3})), "`table: true`"),
        ("wait", json!({"until": "app_quit"}), "`pid` or `bundle_id`"),
        ("wait", json!({"until": "app_quit", "pid": PID, "bundle_id": "a"}), "not both"),
        ("wait", json!({"until": "app_quit", "pid": PID, "text": "a"}), "takes no `text`"),
        ("wait", json!({"until": "window_gone", "pid": PID}), "`window`"),
        ("wait", in_form(json!({"until": "element_appears"})), "`element`"),
        ("wait", in_form(json!({"until": "text_equals"})), "`text`"),
        ("wait", in_form(blob), "not a role"),
    ] {
        assert_names(&agent.call(tool, arguments).failed("INVALID_ARGUMENTS")["error"], cause);
    }
}
