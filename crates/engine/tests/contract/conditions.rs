//! `wait` and `expect`.

use platform::Desktop;
use serde_json::{Value, json};

use crate::agent::{Agent, PATIENCE, merged};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, COUNTED, DIALOG, FORM, PID, THEIR_PID, THEIRS};

/// The condition times out first, and then matches as soon as `change` happens during the wait.
#[track_caller]
fn wait_through(
    agent: &Agent,
    condition: Value,
    change: impl FnOnce(&mut World) + Send + 'static,
) -> Answer {
    let wait = |limit| agent.call("wait", merged(condition.clone(), json!({"timeout_ms": limit})));
    let early = wait(500);
    assert!(early["status"] == "timed_out" && early["elapsed_ms"] == 500, "{early}");
    agent.world().schedule(Moment::After(ms(7777)), change);
    let answer = wait(30_000);
    assert_eq!(answer["status"], "matched", "{answer}");
    assert!((ms(7777)..=ms(7787)).contains(&answer.took), "{answer}");
    answer
}

fn in_form(condition: Value) -> Value {
    merged(json!({"pid": PID, "window": FORM}), condition)
}

fn button_titled(until: &str, title: &str) -> Value {
    in_form(json!({"until": until, "element": {"role": "AXButton", "title": title}}))
}

#[test]
fn an_element_that_appears_can_be_acted_on_at_once() {
    let agent = form::agent();
    let send = button_titled("element_appears", "Send");
    let found = &wait_through(&agent, send, |it| it.control("Count").relabel("Send"))["inspection"];
    let click = json!({"snapshot": found["snapshot_id"], "element": found["elements"][0]["id"]});
    agent.call("click", click).completed();
    agent.assert_received(&["click > button Send"]);
}

#[test]
fn an_element_is_gone_with_itself_its_window_or_its_app() {
    let ends: [(Script, _); 3] = [
        (|world| world.window(FORM).remove("Other"), Value::Null),
        (|world| world.close(FORM), json!("window_closed")),
        (|world| world.kill(PID), json!("app_not_running")),
    ];
    for (end, reason) in ends {
        let answer = wait_through(&form::agent(), button_titled("element_gone", "Other"), end);
        assert_eq!(answer["match"]["reason"], reason);
    }
}

#[test]
fn waits_for_text() {
    let agent = form::agent();
    let name = json!({"role": "textField", "title": "Name"});
    let set_name = |text| move |world: &mut World| world.control("Name").set_text(text);
    let changes = in_form(json!({"until": "text_changes", "element": name}));
    let found = &wait_through(&agent, changes, set_name("Ada L"))["match"];
    assert_eq!((&found["before"], &found["text"]), (&json!(""), &json!("Ada L")));
    let equals = in_form(json!({"until": "text_equals", "element": name, "text": "Ada"}));
    wait_through(&agent, equals, set_name("Ada"));
    let contains = in_form(json!({"until": "text_contains", "text": "世界"}));
    wait_through(&agent, contains, set_name("a 世界 b"));
    agent.assert_received(&[]);
}

#[test]
fn waits_for_windows_and_dialogs() {
    let agent = form::agent();
    let renamed = json!({"until": "window_appears", "pid": PID, "title_contains": "Saved"});
    let answer = wait_through(&agent, renamed, |it| it.window(FORM).title = "All Saved".into());
    assert_eq!(answer["match"]["windows"][0]["target"]["window_id"], FORM);
    let exactly = json!({"until": "window_appears", "pid": PID, "title": "Saved"});
    wait_through(&agent, exactly, |world| world.window(FORM).title = "Saved".into());

    let answer = wait_through(&agent, json!({"until": "dialog_appears", "pid": PID}), form::ask);
    assert_eq!(answer["match"]["dialog"]["target"]["window_id"], DIALOG);
    wait_through(&agent, json!({"until": "dialog_gone", "pid": PID}), |it| it.close(DIALOG));
    let closed = in_form(json!({"until": "window_gone"}));
    assert_eq!(
        wait_through(&agent, closed, |it| it.close(FORM))["match"]["reason"],
        "window_closed"
    );
}

#[test]
fn waits_for_apps() {
    let agent = form::agent();
    wait_through(&agent, json!({"until": "app_frontmost", "pid": PID}), |it| it.front = Some(FORM));
    let running = json!({"until": "app_running", "bundle_id": "org.example.Clock"});
    let answer = wait_through(&agent, running, |world| {
        world.open(FakeWindow::new(3, 3, "Clock", []));
        world.app(3).bundle_id = Some("org.example.clock.desktop".into());
    });
    assert_eq!(answer["match"]["apps"][0]["pid"], 3);
    // An app without a window has not quit.
    agent.world().close(FORM);
    wait_through(&agent, json!({"until": "app_quit", "pid": PID}), |world| world.kill(PID));
}

#[test]
fn what_cannot_be_read_proves_no_absence() {
    let causes: [(Script, _); 3] = [
        (|world| world.app(PID).is_frozen = true, "APP_NOT_RESPONDING"),
        (|world| world.window(FORM).has_tree = false, "NO_ACCESSIBILITY_TREE"),
        (|it| it.window(FORM).controls().extend((0..4000).map(|_| label("a"))), "READ_INCOMPLETE"),
    ];
    for (cause, code) in causes {
        let agent = form::agent();
        cause(&mut agent.world());
        let gone = merged(button_titled("element_gone", "Absent"), json!({"timeout_ms": 100}));
        let answer = agent.call("wait", gone);
        assert!(
            answer["status"] == "timed_out" && answer["last_error"]["code"] == code,
            "{answer}"
        );
    }
}

#[test]
fn no_condition_reads_a_password() {
    let agent = form::agent();
    agent.world().control("Password").set_text("hunter2");
    let field = json!({"role": "textField", "title": "Password"});
    for condition in
        [json!({"until": "text_contains"}), json!({"until": "text_equals", "element": field})]
    {
        let answer = agent.call("wait", in_form(merged(condition, json!({"text": "hunter2"}))));
        assert!(
            answer["status"] == "timed_out" && !answer.to_string().contains("hunter"),
            "{answer}"
        );
    }
}

#[test]
fn a_wait_ends_at_the_calls_deadline_or_cancel() {
    let agent = form::agent();
    let never = || json!({"until": "app_quit", "pid": PID, "timeout_ms": 30_000});
    let answer = agent.call_until(&agent.desktop.stop_after(ms(3000)), "wait", never());
    assert_eq!(answer.failed("TIMEOUT").took, ms(3000));

    let stop = agent.desktop.stop_after(PATIENCE);
    let token = stop.clone();
    agent.world().schedule(Moment::After(ms(1234)), move |_| token.cancel());
    assert_eq!(agent.call_until(&stop, "wait", never()).failed("CANCELLED").took, ms(1234));
}

#[test]
fn an_expectation_is_checked_before_and_after() {
    let agent = form::agent();
    let click_expecting = |times: u32| {
        let label = json!({"role": "staticText", "title": format!("Count: {times}")});
        let expect = json!({"until": "element_appears", "element": label, "timeout_ms": 300});
        agent.act_on("click", FORM, "Count", json!({"expect": expect}))
    };
    let refusal = click_expecting(0).refused("EXPECTATION_ALREADY_MET");
    assert_eq!(refusal["expectation"]["status"], "refused");
    agent.assert_received(&[]);

    assert_eq!(click_expecting(1).completed()["expectation"]["status"], "matched");
    agent.assert_received(&[COUNTED]);
    let answer = click_expecting(9).completed();
    assert!(answer["expectation"]["status"] == "timed_out" && answer.took == ms(300), "{answer}");
    agent.assert_received(&[COUNTED]);
    assert_eq!(agent.world().front, Some(THEIRS));
}

#[test]
fn an_expectation_that_comes_true_turns_unknown_into_completed() {
    let agent = form::agent();
    agent.world().control("Name").max_length = Some(3);
    let type_expecting = |text: &str, expected: &str| {
        let name = json!({"role": "textField", "title": "Name"});
        let expect = json!({"until": "text_equals", "element": name, "text": expected});
        agent.act_on("type", FORM, "Name", json!({"text": text, "expect": expect}))
    };
    let after = type_expecting("abcdef", "abc").completed();
    assert_eq!(after["action"]["native_outcome"], "unknown");
    assert_eq!(after["action"]["evidence"], "expectation");

    let after = type_expecting("uvwxyz", "never").unknown("TYPING_UNVERIFIED");
    assert_eq!(after["expectation"]["status"], "timed_out");
    assert_eq!(agent.world().text("Name"), "uvw");
}

#[test]
fn every_condition_can_prove_a_late_effect_of_a_click_without_a_receipt() {
    let rename: Script = |world| world.control("Other").relabel("Done");
    let titled = |title| json!({"role": "button", "title": title});
    let (any_button, start) = (json!({"role": "button"}), |it: &mut World| {
        it.open(FakeWindow::new(3, 3, "Clock", []));
    });
    let cases: [(Value, Script); 12] = [
        (json!({"until": "element_appears", "element": titled("Done")}), rename),
        (json!({"until": "element_gone", "element": titled("Other")}), rename),
        (json!({"until": "text_changes"}), rename),
        (json!({"until": "text_contains", "text": "Don"}), rename),
        (json!({"until": "text_equals", "element": any_button, "text": "Done"}), rename),
        (json!({"until": "window_appears", "title": "Rename"}), form::ask),
        (json!({"until": "window_gone"}), |world| world.close(FORM)),
        (json!({"until": "dialog_appears"}), form::ask),
        (json!({"until": "dialog_gone", "pid": THEIR_PID}), |world| world.close(10)),
        (json!({"until": "app_running", "pid": 3}), start),
        (json!({"until": "app_frontmost", "pid": 4}), |world| world.front = Some(4)),
        (json!({"until": "app_quit"}), |world| world.kill(PID)),
    ];
    for (expect, effect) in cases {
        let agent = form::agent();
        agent.world().open(FakeWindow::new(4, 4, "Calendar", []));
        agent.world().open(FakeWindow::new(THEIR_PID, 10, "Reminder", []).dialog());
        agent.world().fate = Fate::NoReceipt;
        agent.world().schedule(Moment::After(ms(400)), effect);
        let answer = agent.act_on("click", FORM, "Other", json!({"expect": expect})).completed();
        assert!(
            answer["action"]["evidence"] == "expectation" && answer.took >= ms(400),
            "{answer}"
        );
        agent.assert_received(&["click > button Other"]);
    }
}

#[test]
fn an_expectation_that_cannot_be_read_beforehand_refuses_the_action() {
    let agent = form::agent();
    let expect = json!({"until": "text_changes", "element": {"role": "slider"}});
    let answer = agent.act_on("click", FORM, "Count", json!({"expect": expect}));
    answer.refused("ELEMENT_NOT_FOUND").saying("cannot be read before the input");
    agent.assert_received(&[]);
}

#[test]
fn an_expectation_does_not_complete_what_was_cut_short() {
    let agent = form::agent();
    agent.world().fate = Fate::CutShort;
    let expect = json!({"until": "text_contains", "text": "Count: 1"});
    let answer = agent.act_on("click", FORM, "Count", json!({"expect": expect})).unknown("TIMEOUT");
    assert_eq!(answer["expectation"]["status"], "matched");
    agent.assert_received(&[COUNTED]);
}
