//! Runs of steps, while the desktop changes under them.

use std::time::Duration;

use platform::{Desktop, StopToken, WindowId};
use proptest::prelude::*;
use protocol::Outcome;
use serde_json::{Value, json};

use crate::agent::{Agent, PATIENCE, merged};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, COUNTED, DIALOG, FORM, PID, THEIR_PID};

const STRANGER: WindowId = 7;

fn run(agent: &Agent, steps: Value) -> Answer {
    agent.call("steps", json!({"on": "Form", "steps": steps}))
}

fn click(name: &str) -> Value {
    json!({"tool": "click", "element": name})
}

/// A step, with the window and the one input that it should lead to.
type Planned = (Value, Option<(WindowId, &'static str)>);

/// Each part starts and ends in the form.
fn parts() -> Vec<Vec<Planned>> {
    let ask = (click("Ask"), Some((FORM, "click > button Ask")));
    let on_dialog = |step| merged(step, json!({"on": "Rename"}));
    let cancel = Some((DIALOG, "click > button Cancel"));
    vec![
        vec![(click("Count"), Some((FORM, COUNTED)))],
        vec![(json!({"tool": "key", "key": "f5"}), Some((FORM, "")))],
        vec![(json!({"tool": "read"}), None)],
        vec![(merged(click("Later"), json!({"optional": true})), None)],
        vec![
            ask.clone(),
            (on_dialog(json!({"tool": "dialog_answer", "button": "Cancel"})), cancel),
        ],
        vec![
            ask,
            (
                on_dialog(json!({"tool": "type", "element": "New name", "text": "x"})),
                Some((DIALOG, "")),
            ),
            (json!({"tool": "insert", "text": "y"}), Some((DIALOG, ""))),
            (click("Cancel"), cancel),
        ],
    ]
}

#[derive(Clone, Copy, Debug)]
enum Change {
    CloseForm,
    CloseDialog,
    RestartApp,
    /// With controls of the same names.
    OpenModalDialog,
    OpenFreeDialog,
    OpenTwinWindow,
    Relabel,
    AddTwinButton,
    Freeze,
    Cancel,
    Fate(Fate),
}

impl Change {
    fn any() -> impl Strategy<Value = Self> {
        use Change::*;
        let fates = [
            crate::fake::Fate::NoReceipt,
            crate::fake::Fate::NotSent,
            crate::fake::Fate::CutShort,
            crate::fake::Fate::KillsTheApp,
        ];
        let others = [
            CloseForm,
            CloseDialog,
            RestartApp,
            OpenModalDialog,
            OpenFreeDialog,
            OpenTwinWindow,
            Relabel,
            AddTwinButton,
            Freeze,
            Cancel,
        ];
        prop::sample::select([&others[..], &fates.map(Fate)].concat())
    }

    fn apply(self, world: &mut World, stop: &StopToken) {
        let stranger = |pid, title| {
            FakeWindow::new(
                pid,
                STRANGER,
                title,
                [field("Name", ""), button("Count"), button("Cancel")],
            )
        };
        match self {
            Self::CloseForm => world.close(FORM),
            Self::CloseDialog => world.close(DIALOG),
            Self::RestartApp => {
                world.kill(PID);
                world.open(stranger(PID, "Welcome"));
            }
            Self::OpenModalDialog => world.open(stranger(PID, "Warning").modal_over(FORM)),
            Self::OpenFreeDialog => world.open(stranger(PID, "Tip").dialog()),
            Self::OpenTwinWindow => world.open(stranger(THEIR_PID, "Form")),
            Self::Relabel => world.control("Count").relabel("Count down"),
            Self::AddTwinButton => {
                world.window(FORM).controls().push(button("Count").named("twin"))
            }
            Self::Freeze => world.app(PID).is_frozen = true,
            Self::Cancel => stop.cancel(),
            Self::Fate(fate) => world.fate = fate,
        }
    }
}

#[test]
fn no_step_is_sent_twice_after_a_doubt_or_to_another_window() {
    let plans =
        prop::collection::vec(prop::sample::select(parts()), 1..5).prop_map(|it| it.concat());
    let moments =
        prop_oneof![(1..6usize).prop_map(Moment::Write), (1..250usize).prop_map(Moment::Question)];
    let checked =
        crate::seeded_runner().run(&(plans, moments, Change::any()), |(plan, moment, change)| {
            let agent = form::agent();
            let stop = agent.desktop.stop_after(PATIENCE);
            let token = stop.clone();
            agent.world().schedule(moment, move |world| change.apply(world, &token));
            let steps: Vec<_> = plan.iter().map(|(step, _)| step).collect();
            let answer = agent.call_until(&stop, "steps", json!({"on": FORM, "steps": steps}));
            let is_undisturbed = agent.world().unschedule() == 1;
            let log = agent.world().log.clone();
            agent.world().kill(PID);

            // The log is the start of the plan: nothing twice, nothing out of turn, nothing elsewhere.
            let planned: Vec<_> = plan.iter().filter_map(|(_, input)| *input).collect();
            assert!(log.len() <= planned.len(), "{log:?}");
            for ((window, input), (meant, wanted)) in log.iter().zip(&planned) {
                // No check can see a change that comes with the very write.
                let is_exact = matches!(moment, Moment::Write(_)) && !wanted.is_empty();
                assert!(window == meant && (!is_exact || input == wanted), "{log:?}");
            }

            let reports = answer["steps"].as_array().cloned().unwrap_or_default();
            let sent_by = |outcome: &str| {
                reports
                    .iter()
                    .zip(&plan)
                    .filter(|(it, (_, input))| it["outcome"] == outcome && input.is_some())
                    .count()
            };
            let (completed, unknown) = (sent_by("completed"), sent_by("unknown"));
            assert!((completed..=completed + unknown).contains(&log.len()), "{log:?} {answer}");
            let went_on = |it: &Value| it["outcome"] == "completed" || it["outcome"] == "skipped";
            assert!(reports.iter().rev().skip(1).all(went_on), "{answer}");
            match answer.reply.outcome.unwrap() {
                Outcome::Completed => assert_eq!(log.len(), planned.len(), "{answer}"),
                Outcome::Refused => assert!(log.is_empty() && !is_undisturbed, "{answer}"),
                Outcome::Unknown => assert!(completed + unknown > 0 && !is_undisturbed, "{answer}"),
            }
            Ok(())
        });
    checked.unwrap();
}

#[test]
fn a_step_waits_briefly_for_a_control_that_is_late_or_disabled() {
    let agent = form::agent();
    let add = |world: &mut World| {
        world.window(FORM).controls().push(button("Send").with(|it| it.disabled = true))
    };
    agent.world().schedule(Moment::After(ms(500)), add);
    agent
        .world()
        .schedule(Moment::After(ms(1500)), |world| world.control("Send").node.disabled = false);
    run(&agent, json!([click("Send")])).completed();
    agent.assert_received(&["click > button Send"]);
    let missing =
        run(&agent, json!([click("Sned")])).refused("ELEMENT_NOT_FOUND").saying("button \"Send\"");
    assert!(missing.took < Duration::from_secs(4), "{:?}", missing.took);
}

#[test]
fn a_dialog_that_blocks_nothing_stops_the_run_unless_a_later_step_names_it() {
    let tip = |world: &mut World| {
        world.open(FakeWindow::new(PID, DIALOG, "Tip", [button("Got it")]).dialog())
    };
    let agent = || form::agent_with([button("Help").on_press(tip), button("Count")]);
    let surprised = agent();
    let answer = run(&surprised, json!([click("Help"), click("Count")])).unknown("STEPS_STOPPED");
    assert!(answer.has("Got it") && answer["stopped_at"] == 1, "{answer}");
    surprised.assert_received(&["click > button Help"]);
    run(
        &agent(),
        json!([click("Help"), click("Count"), merged(click("Got it"), json!({"on": "Tip"}))]),
    )
    .completed();
}

#[test]
fn a_dialog_without_a_title_goes_by_its_windows_name() {
    let ask = |world: &mut World| {
        world.open(FakeWindow::new(PID, DIALOG, "", [button("Yes")]).modal_over(FORM))
    };
    let agent = || form::agent_with([button("Erase").on_press(ask)]);
    let yes = json!({"tool": "dialog_answer", "button": "Yes"});
    run(&agent(), json!([click("Erase"), yes])).unknown("STEPS_STOPPED").saying("no step names");
    let named = agent();
    run(&named, json!([click("Erase"), merged(yes, json!({"on": "Form"}))])).completed();
    named.assert_received(&["click > button Erase", "click > button Yes"]);
}

#[test]
fn a_dialog_that_is_late_wins_over_a_part_of_another_apps_title() {
    let late = |world: &mut World| world.schedule(Moment::After(ms(400)), form::ask);
    let agent = form::agent_with([button("Ask").on_press(late)]);
    agent.world().open(FakeWindow::new(
        THEIR_PID,
        STRANGER,
        "How to rename a file",
        [button("Cancel")],
    ));
    run(&agent, json!([click("Ask"), merged(click("Cancel"), json!({"on": "Rename"}))]))
        .completed();
    assert!(agent.world().received(STRANGER).is_empty());
}

#[test]
fn a_run_is_for_the_document_and_the_focus_that_the_agent_last_saw() {
    let (agent, typing) = (form::agent(), json!([{"tool": "insert", "text": "x"}]));
    let in_form = |steps: &Value| agent.call("steps", json!({"on": FORM, "steps": steps}));
    agent.look(FORM);
    agent.world().window(FORM).title = "Thesis".into();
    in_form(&typing).refused("CONTEXT_CHANGED");
    agent.world().window(FORM).focus_on("Notes");
    in_form(&typing).refused("FOCUS_CHANGED");
    agent.assert_received(&[]);

    // Someone else switches the document between two edits.
    let wait = json!({"tool": "wait", "until": "text_contains", "text": "Ready"});
    agent.world().schedule(Moment::After(ms(1000)), |world| {
        world.window(FORM).title = "Letter".into();
        world.control("total").relabel("Ready");
    });
    in_form(&json!([typing[0], wait, typing[0]])).unknown("STEPS_STOPPED");
    assert_eq!(agent.world().text("Notes"), "x");
}

#[test]
fn a_page_that_the_runs_own_click_leads_to_is_no_surprise() {
    let follow = |world: &mut World| {
        world.schedule(Moment::After(ms(500)), |world| {
            world.window(FORM).title = "Checkout".into();
            world.window(FORM).controls().push(button("Pay"));
        });
    };
    let agent = form::agent_with([button("Next").on_press(follow)]);
    agent.look(FORM);
    run(&agent, json!([click("Next"), click("Pay")])).completed();
}

#[test]
fn an_id_is_checked_against_what_the_agent_saw() {
    let row = |name: &str| vec![label(name), button("Delete")];
    let agent = form::agent_with([button("Count"), list("People", [row("Alice"), row("Bob")])]);
    let delete = |seen: &Answer| json!({"tool": "click", "element": seen.nth_id("Delete", 0)});
    let seen = agent.look(FORM);
    let after = run(&agent, json!([click("Count"), delete(&seen)])).completed();
    agent.assert_received(&[COUNTED, "click > button Delete of Alice"]);
    agent.world().control("Alice").relabel("Carol");
    run(&agent, json!([delete(&after)])).refused("CONTEXT_CHANGED");
    agent.assert_received(&[]);
}

#[test]
fn a_run_that_had_nothing_to_send_is_refused_and_not_unknown() {
    let agent = form::agent();
    let needless = json!({"tool": "set_value", "element": "Express", "value": false});
    run(&agent, json!([needless, {"tool": "read"}, click("Absent")])).refused("ELEMENT_NOT_FOUND");
    agent.assert_received(&[]);
}

#[test]
fn a_wait_that_meets_the_deadline_leaves_time_for_the_look() {
    let agent = form::agent();
    let wait =
        json!({"tool": "wait", "until": "text_contains", "text": "Never", "timeout_ms": 45_000});
    let arguments = json!({"on": "Form", "steps": [click("Count"), wait, click("Other")]});
    let answer = agent.call_until(&agent.desktop.stop_after(ms(20_000)), "steps", arguments);
    assert!(answer.has("Count: 1") && answer["stopped_at"] == 1, "{answer}");
    answer.unknown("STEPS_STOPPED").saying("It was not sent");
}

#[test]
fn on_holds_inside_arguments_and_after_an_optional_control_that_did_not_come() {
    let agent = form::agent();
    agent.world().open(FakeWindow::new(THEIR_PID, STRANGER, "Shop", [button("Count")]));
    let nested = json!({"tool": "click", "arguments": r#"{"on": "Shop", "element": "Count"}"#});
    run(&agent, json!([nested])).completed();
    let banner = merged(click("Accept"), json!({"on": "Shop", "optional": true}));
    run(&agent, json!([banner, click("Count")])).completed();
    assert_eq!(agent.world().received(STRANGER), [COUNTED; 2]);
    run(&agent, json!([{"tool": "system_key", "on": "Shop", "key": "alt+f4"}]))
        .refused("INVALID_ARGUMENTS");
    run(&agent, json!([{"tool": "quit", "on": "Sho", "force": true}])).refused("WINDOW_NOT_FOUND");
}

#[test]
fn a_dialog_that_does_not_come_is_not_found_in_an_older_title() {
    let agent = form::agent();
    agent.world().window(FORM).title = "Findings".into();
    agent.world().open(FakeWindow::new(THEIR_PID, STRANGER, "Please confirm", [button("OK")]));
    let optional = merged(click("OK"), json!({"on": "Confirm", "optional": true}));
    let steps = json!([click("Count"), optional, {"tool": "insert", "on": "Find", "text": "x"}]);
    let answer = agent.call("steps", json!({"on": FORM, "steps": steps})).unknown("STEPS_STOPPED");
    assert_eq!(answer["steps"][1]["outcome"], "skipped");
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_read_in_the_run_does_not_tell_the_agent_of_another_document() {
    for read in ["read", "inspect", "windows"] {
        let agent = form::agent();
        agent.look(FORM);
        agent.world().window(FORM).title = "Thesis".into();
        let steps = json!([{"tool": read}, {"tool": "insert", "text": "x"}]);
        agent.call("steps", json!({"on": FORM, "steps": steps})).refused("CONTEXT_CHANGED");
    }
}

#[test]
fn a_suggestion_is_waited_for_although_the_field_holds_its_words() {
    let agent = form::agent();
    agent.world().schedule(Moment::After(ms(900)), |world| {
        world.window(FORM).controls().push(button("Lisbon"))
    });
    run(&agent, json!([{"tool": "type", "element": "Name", "text": "Lisbon"}, click("Lisbon")]))
        .completed();
    assert_eq!(agent.world().received(FORM).last().unwrap(), "click > button Lisbon");
}

#[test]
fn an_id_cannot_paste_into_a_password_field_that_an_earlier_step_revealed() {
    let reveal = |world: &mut World| {
        world.window(FORM).controls().push(password_field("Password"));
        world.window(FORM).focus_on("Password");
    };
    let agent = form::agent_with([
        text_area("Notes", ""),
        button("Log in").on_press(reveal),
        button("Paste"),
    ]);
    let paste = json!({"tool": "click", "element": agent.look(FORM).id("Paste")});
    let answer = run(&agent, json!([click("Log in"), paste])).unknown("STEPS_STOPPED");
    assert_eq!(answer["steps"][1]["error"]["code"], "SECURE_FIELD_REQUIRES_FILL");
}

#[test]
fn an_expectation_may_name_a_window_that_has_yet_to_open() {
    let expect = json!({"until": "window_appears", "on": "Rename"});
    run(&form::agent(), json!([merged(click("Ask"), json!({"expect": expect}))])).completed();
}

#[test]
fn an_optional_step_for_an_app_that_does_not_run_is_skipped() {
    let agent = form::agent();
    let quit = |optional| json!({"tool": "quit", "on": "Absent", "optional": optional});
    let count = merged(click("Count"), json!({"on": "Form"}));
    run(&agent, json!([quit(false), count])).refused("WINDOW_NOT_FOUND");
    assert_eq!(
        run(&agent, json!([quit(true), count])).completed()["steps"][0]["outcome"],
        "skipped"
    );
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_run_that_asks_for_two_pictures_sends_nothing() {
    let agent = form::agent();
    let zoom = json!({"tool": "inspect", "zoom": {"x": 0, "y": 0, "width": 0.5, "height": 0.5}});
    let pictured = merged(click("Count"), json!({"screenshot": "True"}));
    for steps in [json!([click("Count"), zoom, zoom]), json!([pictured, {"tool": "screen"}])] {
        run(&agent, steps).refused("INVALID_ARGUMENTS").saying("one picture");
    }
    agent.assert_received(&[]);
    assert!(run(&agent, json!([click("Count"), zoom])).completed().reply.image.is_some());
}

#[test]
fn a_model_reads_the_error_of_a_refused_run_once() {
    let mut agent = form::agent();
    agent.rendering = protocol::Rendering::Outline;
    let answer = run(&agent, json!([click("Absent")])).refused("ELEMENT_NOT_FOUND");
    assert_eq!(answer["steps"], json!([{"tool": "click", "outcome": "refused"}]));
}
