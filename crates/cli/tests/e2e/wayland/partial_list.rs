//! Where windows are listed through their apps, one that is slow to answer has not closed its own.

use serde_json::{Value, json};
use testkit::{Agent, Lines, merged, until_some};

use super::on_wayland;
use super::other::weston;

on_wayland!(nothing_of_a_busy_app_counts_as_gone);
fn nothing_of_a_busy_app_counts_as_gone() {
    let (mut desk, _weston) = weston();
    let (_host, agent) = (desk.host(), desk.agent());
    let (_fixture, app) = Lines::start(&mut desk.python("gtk3.py"), "python3-gi");
    let pid = app.take(|line| line["event"] == "ready").unwrap()["pid"].clone();
    let listed =
        || agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"].as_u64();
    let window = json!({"pid": pid, "window": until_some("it is listed", listed)});
    let seen = agent.call("inspect", window.clone()).succeeded();
    app.send(r#"{"do": "hold"}"#);
    app.take(|line| line["ack"] == "hold").unwrap();
    agent.begin("click", json!({"snapshot": seen.snapshot(), "element": seen.id("Count")}));
    app.take(|line| line["event"] == "held").unwrap();

    let status = |agent: &Agent, condition: &Value| {
        let briefly = merged(window.clone(), json!({"timeout_ms": 100}));
        agent.call("wait", merged(briefly, condition.clone()))["status"].clone()
    };
    // A host that has never had an answer from the app knows no better.
    desk.set_variable(
        "DESKTOP_TOOLS_STATE",
        desk.folder().join("second-state").display().to_string(),
    );
    let (_second_host, newcomer) = (desk.host(), desk.agent());
    for condition in [
        json!({"until": "window_gone"}),
        json!({"until": "dialog_gone"}),
        json!({"until": "element_gone", "element": {"role": "button", "title": "Other"}}),
    ] {
        assert_eq!(
            [&agent, &newcomer].map(|it| status(it, &condition)),
            ["timed_out"; 2],
            "{condition}"
        );
    }
    assert_eq!(listed(), window["window"].as_u64());

    app.send(r#"{"do": "release"}"#);
    let gone = merged(window.clone(), json!({"until": "dialog_gone", "timeout_ms": 30_000}));
    assert_eq!(agent.call("wait", gone)["status"], "matched");
}
