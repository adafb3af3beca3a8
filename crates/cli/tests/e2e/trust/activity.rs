//! The activity log.

use std::fs;

use serde_json::{Value, json};
use testkit::{Desk, Terminal, Toolkit};

use crate::desk;
use crate::shell::run;
use crate::stage::Stage;

fn logged(desk: &Desk, last: &str) -> Vec<Value> {
    let gist = |entry: &Value| json!([entry["tool"], entry["outcome"], entry["code"]]);
    run(desk, &["log", "-n", last]).exited(0).rows().iter().map(gist).collect()
}

#[test]
fn the_log_says_who_did_what_and_holds_no_text() {
    let stage = Stage::with_consent(desk());
    let seen = stage.look();
    let typing = json!({"element": seen.id("Name"), "text": "swordfish"});
    stage.agent.act("type", &seen, typing.clone()).completed();
    stage.agent.act("type", &seen, typing).refused("SNAPSHOT_SPENT");
    stage.agent.act("key", &seen, json!({"key": "swordfish"})).refused("INVALID_ARGUMENTS");
    let expected = [
        json!(["desktop_inspect", "read", null]),
        json!(["desktop_type", "completed", null]),
        json!(["desktop_type", "refused", "SNAPSHOT_SPENT"]),
        json!(["desktop_key", "refused", "INVALID_ARGUMENTS"]),
    ];
    assert_eq!(logged(&stage.desk, "9"), expected);
    let app = seen["application_name"].as_str().unwrap();
    let shown = Terminal::run(stage.desk.product(&["log"])).exited(0);
    assert!(shown.contains(&format!("first: type in {app}, completed")), "{shown}");
    let file = fs::read_to_string(stage.desk.state().join("activity.log")).unwrap();
    assert!(!(file + &stage.desk.standard_error()).contains("swordfish"));
}

#[test]
fn an_action_that_a_crash_cuts_off_reads_as_unknown_and_is_not_replayed() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let call = stage.begin_long_drag(json!({}));
    stage.host.kill();
    stage.agent.finish(call).unknown();
    stage.assert_released_early();
    stage.restart_host();
    stage.look();
    let expected =
        [json!(["desktop_drag", "unknown", null]), json!(["desktop_inspect", "read", null])];
    assert_eq!(logged(&stage.desk, "2"), expected);
    stage.assert_nothing_happened();
}

#[test]
fn an_action_that_cannot_be_logged_is_not_sent() {
    let stage = Stage::new(Toolkit::USUAL);
    fs::create_dir(stage.desk.state().join("activity.log")).unwrap();
    let refusal = stage.act_on("click", "Count", json!({})).refused("STATE_UNAVAILABLE");
    assert!(refusal.to_string().contains("activity.log"), "{refusal}");
    stage.assert_nothing_happened();
}
