//! Rules by app, as they change during a call.

use platform::Rect;
use serde_json::json;

use desktop_tools_engine::Rule;

use crate::fake::*;
use crate::form::{self, COUNTED, FORM, PID, THEIR_PID, THEIRS};

const PORTAL_PID: u32 = 5;
const CHOOSER: u64 = 5;

#[test]
fn a_denial_at_any_moment_of_a_run_lets_no_more_in_or_out() {
    let click = json!({"tool": "click", "element": "Count"});
    let run = json!({"on": "Form", "steps": [click, click, {"tool": "wait", "until": "window_gone"}], "screenshot": false});
    for moment in 1.. {
        let agent = form::agent();
        let rules = agent.rules.clone();
        rules.set(THEIR_PID, Rule::Allow);
        agent.world().schedule(Moment::Question(moment), move |world| {
            rules.set(PID, Rule::Deny);
            world.window(FORM).title = "Zanzibar".into();
            world.control("Other").relabel("Zanzibar");
            world.log.push((THEIRS, "denied".into()));
        });
        let answer = agent.call("steps", run.clone());
        if agent.world().unschedule() > 0 {
            assert!(moment > 20);
            break;
        }
        assert!(!answer.reply.json().contains("Zanzibar"), "at {moment}: {answer}");
        assert_ne!(answer["action"]["outcome"], "completed", "at {moment}: {answer}");
        let log = Vec::from_iter(agent.world().log.iter().map(|it| it.1.clone()));
        let later = log.iter().skip_while(|it| *it != "denied").count() - 1;
        // A write counts as a question, and has passed its checks by then.
        assert!(later <= 1, "at {moment}: {log:?}");
        assert_eq!(
            answer["action"]["outcome"] == "refused",
            !log.contains(&COUNTED.into()),
            "at {moment}: {answer}"
        );
    }
}

#[test]
fn keys_stop_once_the_app_is_only_observed() {
    let agent = form::agent();
    let (seen, rules) = (agent.look(FORM), agent.rules.clone());
    agent.world().schedule(Moment::Write(1), move |_| rules.set(PID, Rule::Observe));
    let answer = agent.act("key", &seen, crate::agent::keys(&["a", "b", "c"]));
    assert_eq!(answer["action"]["outcome"], "unknown", "{answer}");
    assert_eq!(agent.world().text("Name"), "a");
}

#[test]
fn a_dialog_that_another_process_shows_counts_as_the_app() {
    let agent = form::agent();
    let chooser =
        FakeWindow::new(PORTAL_PID, CHOOSER, "Zanzibar", [button("Open")]).modal_over(FORM);
    agent.world().open(chooser.with(|it| it.bounds = Rect::new(300, 0, 200, 200)));
    agent.rules.set(PID, Rule::Deny);
    agent.call_in("inspect", CHOOSER, json!({})).failed("APP_NOT_ALLOWED");
    agent.on_window("close", CHOOSER, json!({})).refused("APP_NOT_ALLOWED");
    agent.on_app("dialog", PORTAL_PID, json!({})).failed("DIALOG_NOT_FOUND");
    assert!(!agent.call("windows", json!({})).reply.json().contains("Zanzibar"));

    // A denied app's own dialog stays withheld over an allowed window.
    agent.rules.set(PID, Rule::Allow);
    agent.look(CHOOSER);
    agent.rules.set(PORTAL_PID, Rule::Deny);
    agent.call_in("inspect", CHOOSER, json!({})).failed("APP_NOT_ALLOWED");
    let blocked = agent.act_on("click", FORM, "Count", json!({})).refused("BLOCKED_BY_DIALOG");
    assert!(!blocked.reply.json().contains("Zanzibar"), "{blocked}");
    agent.assert_received(&[]);
}

#[test]
fn a_title_that_was_withheld_is_no_change_of_context() {
    let agent = form::agent();
    agent.rules.set(PID, Rule::Ask);
    assert!(!agent.call("windows", json!({})).reply.json().contains("Form"));
    agent.rules.set(PID, Rule::Allow);
    agent
        .call("steps", json!({"on": FORM, "steps": [{"tool": "click", "element": "Count"}]}))
        .completed();
    agent.assert_received(&[COUNTED]);
}
