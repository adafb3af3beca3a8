//! `wait` and `expect`.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit, merged};

use crate::stage::{Stage, on_each};
use crate::system::{ANOTHER_APP, another_app};

/// The condition times out first, and matches once `change` has happened during the wait.
#[track_caller]
fn wait_through(stage: &mut Stage, condition: Value, change: impl FnOnce(&mut Stage)) -> Reply {
    let call = stage.agent.begin("wait", merged(condition.clone(), json!({"timeout_ms": 30_000})));
    let early = stage.agent.call("wait", merged(condition, json!({"timeout_ms": 500}))).succeeded();
    assert_eq!(early["status"], "timed_out", "{early}");
    assert!(early["elapsed_ms"].as_u64() >= Some(500), "{early}");
    change(stage);
    let reply = stage.agent.finish(call).succeeded();
    assert_eq!(reply["status"], "matched", "{reply}");
    reply
}

fn command(name: &'static str, arguments: Value) -> impl FnOnce(&mut Stage) {
    move |stage| drop(stage.app.command(name, arguments))
}

on_each!(waits_for_elements_and_text: Gtk3, Qt6, Chromium, AppKit);
fn waits_for_elements_and_text(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let window = stage.app.target(json!({}));
    let until = |condition: Value| merged(window.clone(), condition);
    let set_name = |text: &str| command("set_text", json!({"control": "name", "text": text}));
    let name = json!({"role": "textField", "title": "Name"});

    let send = until(
        json!({"until": "element_appears", "element": {"role": "AXButton", "title": "Send"}}),
    );
    let reply = wait_through(
        &mut stage,
        send,
        command("relabel", json!({"control": "count", "label": "Send"})),
    );
    let found = json!({"snapshot": reply["inspection"]["snapshot_id"], "element": reply["inspection"]["elements"][0]["id"]});
    stage.agent.call("click", found).completed();
    stage.assert_counted_once();

    let gone =
        until(json!({"until": "element_gone", "element": {"role": "button", "title": "Other"}}));
    wait_through(&mut stage, gone, command("hide", json!({"control": "other"})));
    let changes = wait_through(
        &mut stage,
        until(json!({"until": "text_changes", "element": name})),
        set_name("Ada L"),
    );
    assert_eq!(changes["match"]["text"], "Ada L");
    wait_through(
        &mut stage,
        until(json!({"until": "text_equals", "element": name, "text": "Ada"})),
        set_name("Ada"),
    );
    wait_through(
        &mut stage,
        until(json!({"until": "text_contains", "text": "世界"})),
        set_name("a 世界 b"),
    );
    stage.person.assert_undisturbed();
}

#[test]
fn waits_for_windows_dialogs_and_apps() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (pid, window) = (stage.app.pid, stage.app.window);
    let renamed = json!({"until": "window_appears", "pid": pid, "title_contains": "Saved"});
    let reply = wait_through(&mut stage, renamed, command("title", json!({"title": "All Saved"})));
    assert_eq!(reply["match"]["windows"][0]["target"]["window_id"], window);

    wait_through(
        &mut stage,
        json!({"until": "dialog_appears", "pid": pid}),
        command("modal", json!({})),
    );
    wait_through(
        &mut stage,
        json!({"until": "dialog_gone", "pid": pid}),
        command("close_modal", json!({})),
    );
    let dialog = stage.open_dialog();
    let closed = json!({"until": "window_gone", "pid": pid, "window": dialog});
    assert_eq!(
        wait_through(&mut stage, closed, command("close_modal", json!({})))["match"]["reason"],
        "window_closed"
    );

    stage.person.return_to_work();
    let frontmost = json!({"until": "app_frontmost", "pid": pid});
    wait_through(&mut stage, frontmost, |stage| stage.desk.session.activate(window));
    let mut started = None;
    let running = json!({"until": "app_running", "bundle_id": ANOTHER_APP});
    let reply = wait_through(&mut stage, running, |stage| started = Some(another_app(&stage.desk)));
    assert_eq!(reply["match"]["apps"][0]["pid"], started.unwrap().pid);
    wait_through(&mut stage, json!({"until": "app_quit", "pid": pid}), |stage| stage.app.kill());
}

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_be_read_proves_no_absence() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let treeless = stage.add(Toolkit::Tk, "No tree");
    stage.app.freeze();
    let gone = json!({"until": "element_gone", "element": {"role": "button", "title": "Count"}, "timeout_ms": 500});
    for app in [&stage.app, &treeless] {
        let reply = stage.agent.call("wait", app.target(gone.clone()));
        assert_eq!(reply["status"], "timed_out", "{reply}");
        assert!(reply["last_error"].is_object(), "{reply}");
    }
}

#[test]
fn the_log_names_the_app_whose_text_a_wait_read() {
    let stage = Stage::new(Toolkit::USUAL);
    let app = stage.look()["application_name"].as_str().unwrap().to_owned();
    let condition = stage.app.target(json!({"until": "text_contains", "text": "Count"}));
    assert_eq!(stage.agent.call("wait", condition)["status"], "matched");
    let shown = testkit::Terminal::run(stage.desk.product(&["log"])).exited(0);
    assert!(shown.contains(&format!("wait in {app}")), "{shown}");
}
