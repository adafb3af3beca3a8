//! Calls that end after their input has left: by a deadline, a cancel, a dead client or a hung app.

use serde_json::json;
use testkit::{Agent, CallId, Reply, Toolkit};

use crate::stage::{Stage, across_canvas, on_canvas, on_each};

/// Clicks Count, and returns while the app is stuck in the button's handler.
pub fn click_and_hang(stage: &Stage, agent: &Agent, seen: &Reply) -> CallId {
    stage.app.run("hold");
    let call = agent.begin_act("click", seen, json!({"element": seen.id("Count")}));
    stage.app.wait_for(json!({"event": "held"}));
    call
}

pub fn assert_one_effect_follows(stage: &Stage, seen: &Reply) {
    stage.app.run("release");
    stage.click(seen, "Count").refused("SNAPSHOT_SPENT");
    stage.assert_counted_once();
    stage.person.assert_undisturbed();
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}

on_each!(a_deadline_after_dispatch_is_unknown: Gtk3, Qt6, AppKit);
fn a_deadline_after_dispatch_is_unknown(toolkit: Toolkit) {
    let stage = Stage::with_deadline(toolkit, 3000);
    let seen = stage.look();
    let reply = stage.agent.finish(click_and_hang(&stage, &stage.agent, &seen)).unknown();
    assert_eq!(reply["action"]["retry_safety"], "unsafe");
    assert_eq!(reply["action"]["evidence"], "none");
    assert_one_effect_follows(&stage, &seen);
}

on_each!(a_cancel_after_dispatch_spends_the_snapshot: Gtk3, Qt6, AppKit);
fn a_cancel_after_dispatch_spends_the_snapshot(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let seen = stage.look();
    let call = click_and_hang(&stage, &stage.agent, &seen);
    stage.agent.cancel(call);
    stage.agent.call("windows", json!({})).succeeded();
    assert_one_effect_follows(&stage, &seen);
    // MCP lets a server leave a cancelled call unanswered.
    assert!(stage.agent.result_so_far(call).is_none_or(|reply| reply.outcome() == "unknown"));
}

#[test]
fn a_client_killed_after_dispatch_spends_the_snapshot() {
    let stage = Stage::new(Toolkit::USUAL);
    let mut doomed = stage.desk.agent();
    let seen = doomed.inspect(&stage.app);
    click_and_hang(&stage, &doomed, &seen);
    doomed.server.kill();
    assert_one_effect_follows(&stage, &seen);
}

#[test]
fn a_host_killed_after_dispatch_is_unknown() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let call = click_and_hang(&stage, &stage.agent, &stage.look());
    stage.host.kill();
    stage.agent.finish(call).unknown();
    stage.app.run("release");
    stage.assert_counted_once();
    stage.person.assert_undisturbed_by_the_hosts_death();
}

/// Has the app open one more window, and inspects that.
fn open_second_window(stage: &Stage) -> Reply {
    stage.app.run("second_window");
    let window = &crate::sights::find_window(&stage.agent, "Second window")["window"];
    stage.agent.inspect_with(&stage.app, json!({"window": window}))
}

/// The second window's snapshot is unspent, so only the lane keeps its click back.
#[test]
fn the_lane_is_held_until_an_abandoned_call_settles() {
    for kill in [false, true] {
        let stage = Stage::new(Toolkit::USUAL);
        let second = open_second_window(&stage);
        let mut first = stage.desk.agent();
        let seen = first.inspect(&stage.app);

        let drag =
            first.begin_act("drag", &seen, across_canvas(&seen, json!({"duration_ms": 10_000})));
        stage.app.wait_for(json!({"event": "press"}));
        let click =
            stage.agent.begin_act("click", &second, json!({"element": second.id("Second")}));
        stage.agent.call("windows", json!({})).succeeded();
        assert!(stage.agent.result_so_far(click).is_none(), "the click did not wait for the lane");
        if kill {
            first.server.kill()
        } else {
            first.cancel(drag)
        }
        stage.agent.finish(click).completed();

        let events = stage.app.events();
        let names = events.0.iter().filter_map(|event| event["event"].as_str());
        let effects: Vec<_> =
            names.filter(|name| ["press", "release", "clicked"].contains(name)).collect();
        assert_eq!(effects, ["press", "release", "clicked"]);
    }
}

#[test]
fn a_drag_cut_short_by_the_deadline_is_unknown() {
    let stage = Stage::with_deadline(Toolkit::USUAL, 3000);
    let seen = stage.look();
    stage.agent.act("drag", &seen, across_canvas(&seen, json!({"duration_ms": 10_000}))).unknown();
    stage.app.wait_for(json!({"event": "release"}));
    stage.app.events().only("press");
    stage.person.assert_undisturbed();
}

on_each!(an_app_stopped_or_killed_midway_is_unknown: Gtk3, Qt6, AppKit);
fn an_app_stopped_or_killed_midway_is_unknown(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    let begin_drag = |stage: &Stage| {
        let seen = stage.look();
        let drag = across_canvas(&seen, json!({"duration_ms": 2000, "observe": "none"}));
        let call = stage.agent.begin_act("drag", &seen, drag);
        stage.app.wait_for(json!({"event": "press"}));
        call
    };
    let call = begin_drag(&stage);
    stage.app.freeze();
    stage.agent.finish(call).unknown();
    stage.app.thaw();
    let events = stage.app.events();
    events.only("press");
    events.only("release");
    stage.person.assert_undisturbed();

    let call = begin_drag(&stage);
    stage.app.kill();
    stage.agent.finish(call).unknown();
    stage.person.assert_undisturbed();
}

#[test]
fn a_hung_app_holds_up_no_other() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let other = stage.add(Toolkit::USUAL, "Another app");
    let (seen, other_seen) = (stage.look(), stage.agent.inspect(&other));
    let hung = click_and_hang(&stage, &stage.agent, &seen);

    stage.agent.call("apps", json!({})).succeeded();
    let after = stage.agent.act("click", &other_seen, on_canvas(&other_seen)).delivered();
    other.events().only("press");
    after.element("Count");

    stage.agent.finish(hung).unknown();
    let refusal = stage.agent.act("click", &stage.look_at_pixels(), on_canvas(&seen));
    refusal.refused("APP_NOT_RESPONDING");
    stage.app.run("release");
    let events = stage.app.events();
    events.only("clicked");
    assert!(events.named("press").is_empty(), "a refused click landed late: {events}");
}

on_each!(a_handler_that_runs_a_dialog_does_not_hang_the_call: Gtk3, Gtk4, Qt5, Qt6, AppKit);
fn a_handler_that_runs_a_dialog_does_not_hang_the_call(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.act_on("click", "Ask", json!({})).completed();
    let dialog = stage.dialog();
    assert_eq!(stage.app.events().fields("clicked", "control"), json!(["ask"]));
    stage.person.assert_restored();

    let question = stage.agent.inspect_with(&stage.app, json!({"window": dialog}));
    stage.click(&question, "OK").completed();
    stage.app.events().only("answered");
    stage.person.assert_restored();
    stage.act_on("click", "Count", json!({})).completed();
    stage.assert_counted_once();
}
