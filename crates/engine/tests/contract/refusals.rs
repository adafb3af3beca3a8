//! What changed since the agent looked is refused, and the app gets nothing.

use serde_json::{Value, json};

use crate::agent::{Agent, merged};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, COUNTED, DIALOG, FORM, PID, THEIRS};

/// The middle of the Count button.
fn on_count() -> Value {
    json!({"x": 40, "y": 105, "unit": "pixel"})
}

fn look(agent: &Agent) -> Answer {
    agent.look_with(FORM, json!({"screenshot": true}))
}

#[track_caller]
fn assert_every_action_is_refused(agent: &Agent, seen: &Answer, code: &str) {
    let on = |label, others| merged(json!({"element": seen.id(label)}), others);
    for (tool, arguments) in [
        ("click", on("Count", json!({}))),
        ("click", json!({"point": on_count()})),
        ("scroll", on("Notes", json!({"direction": "down", "amount": 1}))),
        ("drag", json!({"from": on_count(), "to": {"x": 0.5, "y": 0.5}})),
        ("press", on("Count", json!({"duration_ms": 500}))),
        ("hover", on("Count", json!({}))),
        ("type", on("Name", json!({"text": "x"}))),
        ("insert", json!({"text": "x"})),
        ("insert", json!({"text": "x", "route": "paste"})),
        ("key", json!({"key": "x"})),
        ("select", on("Name", json!({"text": "x"}))),
        ("set_value", on("Express", json!({"value": true}))),
        ("element_action", on("Name", json!({"action": "confirm"}))),
    ] {
        agent.act(tool, seen, arguments).refused(code);
    }
    agent.assert_received(&[]);
    assert_eq!(agent.world().front, Some(THEIRS));
}

#[test]
fn one_click_spends_every_earlier_snapshot_of_its_window() {
    let agent = form::agent();
    let (earlier, seen) = (look(&agent), look(&agent));
    let after = agent.click(&seen, "Count").completed();
    agent.assert_received(&[COUNTED]);
    assert_eq!(after["action"]["pressed"], json!({"role": "button", "label": "Count"}));
    assert!(after.has("Count: 1"));

    assert_every_action_is_refused(&agent, &earlier, "SNAPSHOT_SPENT");
    let refusal = agent.click(&seen, "Count").refused("SNAPSHOT_SPENT");
    agent.click(&refusal, "Count").completed();
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_click_in_a_picture_spends_the_snapshot_of_the_controls_too() {
    let agent = form::agent();
    let (tree, pixels) = (look(&agent), agent.look_with(FORM, json!({"mode": "pixels"})));
    agent.act("click", &pixels, json!({"point": on_count()})).completed();
    agent.assert_received(&[COUNTED]);
    agent.act("click", &pixels, json!({"point": on_count()})).refused("SNAPSHOT_SPENT");
    assert_every_action_is_refused(&agent, &tree, "SNAPSHOT_SPENT");
}

#[test]
fn a_refusal_spends_nothing() {
    let agent = form::agent();
    let seen = look(&agent);
    agent.act("click", &seen, json!({"element": "elem_99999"})).refused("ELEMENT_NOT_FOUND");
    let outside = json!({"point": {"x": 5000, "y": 10, "unit": "pixel"}});
    agent.act("click", &seen, outside).refused("POINT_OUTSIDE_WINDOW");
    agent.world().fate = Fate::NotSent;
    agent.click(&seen, "Count").refused("PERSON_ACTIVE");
    agent.assert_received(&[]);
    agent.click(&seen, "Count").completed();
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_changed_window_refuses_every_action() {
    let restart = |world: &mut World| {
        world.kill(PID);
        world.open(FakeWindow::new(PID, FORM, "Form", form::controls()));
    };
    let changes: [(Script, _); 8] = [
        (|world| world.window(FORM).bounds.x += 1, "SNAPSHOT_STALE"),
        (|world| world.window(FORM).bounds.width += 1, "SNAPSHOT_STALE"),
        (|world| world.close(FORM), "SNAPSHOT_STALE"),
        (|world| world.kill(PID), "SNAPSHOT_STALE"),
        (restart, "SNAPSHOT_STALE"),
        (form::ask, "BLOCKED_BY_DIALOG"),
        (|world| world.app(PID).is_frozen = true, "APP_NOT_RESPONDING"),
        (|world| world.window(FORM).title = "Invoice".into(), "CONTEXT_CHANGED"),
    ];
    for (change, code) in changes {
        let agent = form::agent();
        let seen = look(&agent);
        change(&mut agent.world());
        assert_every_action_is_refused(&agent, &seen, code);
    }
}

#[test]
fn a_restarted_host_knows_no_snapshot() {
    let mut agent = form::agent();
    let seen = look(&agent);
    agent.restart_host();
    assert_every_action_is_refused(&agent, &seen, "SNAPSHOT_UNKNOWN");
}

#[test]
fn a_snapshot_lasts_ten_minutes() {
    let agent = form::agent();
    let older = look(&agent);
    agent.desktop.pass(ms(1));
    let newer = look(&agent);
    agent.desktop.pass(ms(599_999));
    assert_every_action_is_refused(&agent, &older, "SNAPSHOT_UNKNOWN");
    agent.click(&newer, "Count").completed();
    agent.assert_received(&[COUNTED]);
}

#[test]
fn a_changed_control_is_refused_with_a_fresh_look() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    agent.world().window(FORM).controls().swap(3, 4);
    let seen = agent.click(&seen, "Count").refused("ELEMENT_CHANGED").saying("has moved");

    agent.world().control("Count").relabel("Delete everything");
    let now = agent.click(&seen, "Count").refused("ELEMENT_CHANGED");
    assert_eq!(now.id("Delete everything"), seen.id("Count"));

    agent.world().control("Other").node.disabled = true;
    let now = agent.click(&seen, "Other").refused("ELEMENT_DISABLED");
    assert_eq!(now.element("Other")["enabled"], false);

    agent.world().window(FORM).remove("Express");
    assert!(!agent.click(&seen, "Express").refused("ELEMENT_NOT_FOUND").has("Express"));
    agent.assert_received(&[]);
}

#[test]
fn changed_pixels_are_refused_only_near_the_point_and_unless_it_is_animated() {
    let agent = form::agent();
    let seen = look(&agent);
    agent.world().control("total").relabel("Far away");
    agent.act("click", &seen, json!({"point": {"x": 40, "y": 15, "unit": "pixel"}})).completed();
    agent.assert_received(&["click > textField Name"]);

    let seen = agent.look_with(FORM, json!({"mode": "pixels"}));
    agent.world().window(FORM).controls().swap(3, 4);
    agent.act("click", &seen, json!({"point": on_count()})).refused("PIXELS_CHANGED");
    let drag = json!({"from": {"x": 0.9, "y": 0.9}, "to": on_count()});
    agent.act("drag", &seen, drag).refused("PIXELS_CHANGED");
    agent.assert_received(&[]);
    agent.act("click", &seen, json!({"point": on_count(), "animated": true})).completed();
    agent.assert_received(&["click > button Other"]);
}

#[test]
fn keys_are_refused_once_the_focus_has_moved() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    agent.world().window(FORM).focus_on("Notes");
    agent.act("key", &seen, json!({"key": "x"})).refused("FOCUS_CHANGED");
    let now = agent.act("insert", &seen, json!({"text": "x"})).refused("FOCUS_CHANGED");
    assert_eq!(now.element("Notes")["focused"], true);
    agent.assert_received(&[]);
}

#[test]
fn a_refusal_names_the_dialog_that_is_in_the_way() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    form::ask(&mut agent.world());
    let refusal = agent.click(&seen, "Count").refused("BLOCKED_BY_DIALOG");
    assert_eq!(refusal["blocked_by_window_id"], DIALOG);
    agent.click(&agent.look(DIALOG), "Cancel").completed();
    agent.click(&seen, "Count").completed();
    agent.assert_received(&["click > button Cancel", COUNTED]);
}

#[test]
fn a_number_in_the_title_may_change_only_if_it_goes_on_changing() {
    let retitle =
        |number| move |world: &mut World| world.window(FORM).title = format!("Job {number}");
    let agent = form::agent();
    retitle(17)(&mut agent.world());
    let seen = agent.look(FORM);
    retitle(18)(&mut agent.world());
    agent.click(&seen, "Count").refused("CONTEXT_CHANGED");
    agent.assert_received(&[]);
    agent.world().schedule(Moment::After(ms(1000)), retitle(19));
    agent.click(&seen, "Count").completed();
    agent.assert_received(&[COUNTED]);
}
