//! Deadlines, cancels, lanes, and apps that hang or end after the input has left.

use platform::{Desktop, StopToken, WindowId};
use protocol::Outcome;
use serde_json::{Value, json};

use crate::agent::{Agent, PATIENCE};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, COUNTED, FORM, PID, THEIRS};

const SECOND: WindowId = 3;
const HELD: &str = "hold > button Other";
const CLICKED_SECOND: &str = "click > button Second";

/// A token that is cancelled at that moment.
fn cancelled_at(agent: &Agent, moment: Moment) -> StopToken {
    let stop = agent.desktop.stop_after(PATIENCE);
    let token = stop.clone();
    agent.world().schedule(moment, move |_| token.cancel());
    stop
}

fn click_until(agent: &Agent, stop: &StopToken, seen: &Answer, label: &str) -> Answer {
    agent.call_until(stop, "click", seen.acting(json!({"element": seen.id(label)})))
}

/// The arguments of a `press` that keeps the form's lane for that long.
fn hold(agent: &Agent, duration_ms: u64) -> Value {
    let seen = agent.look(FORM);
    seen.acting(json!({"element": seen.id("Other"), "duration_ms": duration_ms}))
}

/// Opens a window of the app `pid`, and inspects it.
fn open_second_window(agent: &Agent, pid: u32) -> Answer {
    agent.world().open(FakeWindow::new(pid, SECOND, "Second window", [button("Second")]));
    agent.look(SECOND)
}

#[track_caller]
fn assert_one_effect_follows(agent: &Agent, seen: &Answer) {
    agent.world().app(PID).is_frozen = false;
    let refusal = agent.click(seen, "Count").refused("SNAPSHOT_SPENT");
    agent.assert_received(&[COUNTED]);
    agent.click(&refusal, "Count").completed();
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_deadline_after_dispatch_is_unknown_and_spends_the_snapshot() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    agent.world().fate = Fate::FreezesTheApp;
    let answer = click_until(&agent, &agent.desktop.stop_after(ms(1000)), &seen, "Count");
    let answer = answer.unknown("APP_NOT_RESPONDING");
    assert_eq!(answer["action"]["retry_safety"], "unsafe");
    assert_eq!(answer["action"]["evidence"], "none");
    assert!(answer.took < ms(1500), "{:?}", answer.took);
    assert_one_effect_follows(&agent, &seen);
}

#[test]
fn a_cancel_after_dispatch_is_unknown_and_spends_the_snapshot() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    agent.world().fate = Fate::FreezesTheApp;
    let stop = cancelled_at(&agent, Moment::After(ms(100)));
    click_until(&agent, &stop, &seen, "Count").unknown("CANCELLED");
    assert_one_effect_follows(&agent, &seen);
}

#[test]
fn a_cancel_at_any_question_is_a_refusal_exactly_if_nothing_was_sent() {
    let mut outcomes = Vec::new();
    for question in 1.. {
        let agent = form::agent();
        let seen = agent.look(FORM);
        let stop = cancelled_at(&agent, Moment::Question(question));
        let outcome = click_until(&agent, &stop, &seen, "Count").reply.outcome.unwrap();
        if agent.world().unschedule() > 0 {
            break;
        }
        if outcome == Outcome::Refused {
            agent.assert_received(&[]);
            agent.click(&seen, "Count").completed();
        }
        assert_one_effect_follows(&agent, &seen);
        outcomes.push(outcome);
    }
    outcomes.dedup();
    assert_eq!(outcomes, [Outcome::Refused, Outcome::Unknown, Outcome::Completed]);
}

#[test]
fn input_without_a_receipt_is_unknown() {
    for (fate, code) in [
        (Fate::NoReceipt, "DESKTOP_ACTION_UNVERIFIED"),
        (Fate::CutShort, "TIMEOUT"),
        (Fate::KillsTheApp, "APP_NOT_FOUND"),
        (Fate::FreezesTheApp, "APP_NOT_RESPONDING"),
    ] {
        let agent = form::agent();
        agent.world().fate = fate;
        agent.click(&agent.look(FORM), "Count").unknown(code);
        agent.assert_received(&[COUNTED]);
    }
}

#[test]
fn a_gesture_that_the_deadline_cuts_short_is_unknown() {
    let agent = form::agent();
    let answer =
        agent.call_until(&agent.desktop.stop_after(ms(3000)), "press", hold(&agent, 10_000));
    assert_eq!(answer.unknown("TIMEOUT").took, ms(3000));
    agent.assert_received(&[HELD]);
}

/// The second window's snapshot is unspent, so only the lane keeps its click back.
#[test]
fn an_action_waits_for_the_lane_until_the_one_before_it_is_cancelled() {
    let agent = form::agent();
    let (second, long) = (open_second_window(&agent, PID), hold(&agent, 10_000));
    let stop = cancelled_at(&agent, Moment::After(ms(4001)));
    let (held, clicked) = agent.overlapping(
        || agent.call_until(&stop, "press", long.clone()),
        || agent.click(&second, "Second"),
    );
    held.unknown("CANCELLED");
    assert_eq!(clicked.completed().took, ms(4000));
    agent.assert_received(&[HELD, CLICKED_SECOND]);
}

#[test]
fn a_call_cancelled_while_it_waits_for_the_lane_sends_and_spends_nothing() {
    let agent = form::agent();
    let (second, long) = (open_second_window(&agent, PID), hold(&agent, 3000));
    let stop = cancelled_at(&agent, Moment::After(ms(1000)));
    let (held, clicked) = agent.overlapping(
        || agent.call("press", long.clone()),
        || click_until(&agent, &stop, &second, "Second"),
    );
    held.completed();
    clicked.refused("CANCELLED");
    agent.assert_received(&[HELD]);
    agent.click(&second, "Second").completed();
    agent.assert_received(&[CLICKED_SECOND]);
}

#[test]
fn an_action_gives_up_on_a_busy_lane_after_ten_seconds() {
    let agent = form::agent();
    let (second, mut long) = (open_second_window(&agent, PID), hold(&agent, 10_000));
    long["expect"] = json!({"until": "window_gone", "timeout_ms": 1000});
    let (_, clicked) =
        agent.overlapping(|| agent.call("press", long.clone()), || agent.click(&second, "Second"));
    assert_eq!(clicked.refused("LANE_BUSY").took, ms(10_000));
    agent.assert_received(&[HELD]);
}

#[test]
fn a_hung_app_gets_no_more_input_and_holds_up_no_other() {
    let agent = form::agent();
    let (seen, other) = (agent.look(FORM), open_second_window(&agent, PID + 1));
    agent.world().fate = Fate::FreezesTheApp;
    let (hung, clicked) =
        agent.overlapping(|| agent.click(&seen, "Count"), || agent.click(&other, "Second"));
    hung.unknown("APP_NOT_RESPONDING");
    assert_eq!(clicked.completed().took, ms(0));

    agent.click(&seen, "Other").refused("APP_NOT_RESPONDING");
    agent.world().app(PID).is_frozen = false;
    agent.desktop.pass(PATIENCE);
    agent.assert_received(&[COUNTED, CLICKED_SECOND]);
    assert_eq!(agent.world().front, Some(THEIRS));
}

#[test]
fn a_menu_that_a_hung_app_opens_late_is_closed_after_the_call() {
    let agent = form::agent_with([button("Options").offering([item("Rename")])]);
    agent.world().fate = Fate::FreezesTheApp;
    agent.act_on("click", FORM, "Options", json!({})).unknown("APP_NOT_RESPONDING");
    agent.desktop.pass(ms(30_000));
    agent.world().window(FORM).open_menu("Options");
    agent.world().app(PID).is_frozen = false;
    agent.desktop.pass(ms(1000));
    agent.assert_received(&["click > button Options", "close menus > window"]);
}
