//! Windows and controls by name, in single calls, and `next`.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit};

use crate::context::{assert_done, ledger};
use crate::stage::{Stage, on_each};

fn message(reply: &Reply) -> String {
    let holder = if reply["action"].is_null() { &reply.json } else { &reply["action"] };
    holder["error"]["message"].as_str().unwrap().to_owned()
}

on_each!(twins_are_refused_until_within_or_nth_tells_them_apart: Gtk3, Gtk4, Qt6, Chromium, Firefox);
fn twins_are_refused_until_within_or_nth_tells_them_apart(toolkit: Toolkit) {
    let stage = ledger(toolkit);
    let seen = stage.look();
    let refused =
        stage.agent.act("click", &seen, json!({"element": "delete"})).refused("ELEMENT_AMBIGUOUS");
    assert!(message(&refused).starts_with("3 controls fit"), "{refused}");
    let absent = json!({"element": "Delete", "within": "Invoice 40"});
    stage.agent.act("click", &seen, absent).refused("ELEMENT_NOT_FOUND");
    let fourth = json!({"element": "Delete", "nth": 4});
    stage.agent.act("click", &seen, fourth).refused("ELEMENT_NOT_FOUND");
    assert_done(&stage, &[]);

    // One more call mends it, with what the refusal gave.
    let words = message(&refused);
    let first = words.split(' ').find(|word| word.starts_with("elem_")).unwrap();
    stage.agent.act("click", &refused, json!({"element": first})).completed();
    assert_done(&stage, &["delete Alice"]);
    for (aim, what) in [
        (json!({"element": "Delete", "within": "bob"}), "delete Bob"),
        (json!({"element": "button \"Delete\"", "nth": "3"}), "delete Carol"),
        (json!({"element": "Pay", "within": "Invoice 40"}), "pay 40"),
        (json!({"element": " SEND… "}), "send"),
    ] {
        stage.act("click", aim).completed();
        assert_done(&stage, &[what]);
    }
    stage.person.assert_undisturbed();
}

on_each!(the_start_of_a_label_is_no_name: Gtk3, Qt6);
fn the_start_of_a_label_is_no_name(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let refused = stage.act("click", json!({"element": "Coun"})).refused("ELEMENT_NOT_FOUND");
    assert!(message(&refused).contains("button \"Count\""), "{refused}");
    stage.assert_nothing_happened();
    // The status label reads "Count: 0".
    stage.act("click", json!({"element": "Count"})).delivered();
    stage.assert_counted_once();
}

#[test]
fn on_takes_an_id_a_title_an_app_or_a_part_of_a_title() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    let (report, _final) =
        (stage.add(Toolkit::Qt6, "Report"), stage.add(Toolkit::Gtk3, "Report, final"));
    let inspect = |on: Value| stage.agent.call("inspect", json!({"on": on, "screenshot": false}));
    for (on, title) in [
        (json!(report.window), "Report"),
        (json!("report"), "Report"),
        (json!("FINAL"), "Report, final"),
    ] {
        assert_eq!(inspect(on).succeeded()["window_title"], title);
    }
    let several = message(&inspect(json!("Repo")).failed("TARGET_AMBIGUOUS"));
    assert!(
        several.contains(&report.window.to_string()) && several.contains("\"Report, final\""),
        "{several}"
    );
    assert!(message(&inspect(json!("Ledger")).failed("WINDOW_NOT_FOUND")).contains("\"Report\""));
    stage.agent.call("close", json!({"on": "Repo"})).refused("TARGET_AMBIGUOUS");
    stage.agent.call("inspect", report.target(json!({"on": "Report"}))).failed("INVALID_ARGUMENTS");

    let position = json!({"x": 30, "y": 60});
    stage.agent.call("move", json!({"on": "Report", "position": position})).completed();
    let bounds = &crate::sights::target_of(&stage.agent, &report.target(json!({})))["bounds"];
    assert_eq!(json!({"x": bounds["x"], "y": bounds["y"]}), position);
    stage.agent.call("quit", json!({"on": "Report", "force": true})).completed();
    testkit::until("it has ended", || stage.desk.session.window("Report") != Some(report.window));
    assert!(stage.desk.session.window("Report, final").is_some());
}

#[test]
fn conditions_take_the_same_names() {
    let stage = Stage::new(Toolkit::Gtk3);
    let on = stage.app.window;
    let status = |condition: Value| {
        let reply =
            stage.agent.call("wait", testkit::merged(json!({"timeout_ms": 100}), condition));
        reply.succeeded()["status"].clone()
    };
    stage.edit("name", "Ada");
    assert_eq!(
        status(json!({"until": "text_equals", "on": on, "element": "name", "text": "Ada"})),
        "matched"
    );
    assert_eq!(
        status(json!({"until": "element_appears", "on": on, "element": "button \"Count\""})),
        "matched"
    );
    assert_eq!(
        status(json!({"until": "element_appears", "on": on, "element": {"label": "Count"}})),
        "matched"
    );
    assert_eq!(
        status(json!({"until": "element_appears", "on": on, "element": "Coun"})),
        "timed_out"
    );
    assert_eq!(status(json!({"until": "window_appears", "title": "Question"})), "timed_out");

    let waiting = stage
        .agent
        .begin("wait", json!({"until": "element_appears", "on": "Question", "element": "OK"}));
    stage.app.run("modal");
    assert_eq!(stage.agent.finish(waiting)["status"], "matched");
    assert_eq!(status(json!({"until": "window_appears", "title": "Question"})), "matched");
    assert_eq!(status(json!({"until": "dialog_appears", "on": "Question"})), "matched");
    assert_eq!(status(json!({"until": "window_gone", "on": "Question"})), "timed_out");
}

on_each!(next_leads_into_a_dialog_and_back: Gtk3, Qt6);
fn next_leads_into_a_dialog_and_back(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let opened =
        stage.agent.call("menu", json!({"on": "Form", "path": ["View", "Rename"]})).completed();
    assert_eq!(opened["next"]["window_title"], "Rename", "{opened}");
    let typing =
        json!({"snapshot": opened["next"]["snapshot_id"], "element": "textField", "text": "new"});
    let typed = stage.agent.call("type", typing).completed();
    assert!(typed["next"].is_null(), "{typed}");
    let closing = json!({"element": "OK", "expect": {"until": "window_gone"}});
    let closed = stage.agent.act("click", &typed, closing).completed();
    assert_eq!(crate::tools::dialogs::answered(&stage), "new");
    assert!(closed["action"]["observation_error"].is_null(), "{closed}");
    assert_eq!(closed["next"]["window_id"], stage.app.window);
    let volume =
        json!({"snapshot": closed["next"]["snapshot_id"], "element": "Volume", "value": 7});
    stage.agent.call("set_value", volume).completed();
    assert_eq!(stage.app.run("form_state")["volume"], 7);
}
