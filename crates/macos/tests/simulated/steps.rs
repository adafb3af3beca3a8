//! Names and steps. The engine's code is that of every desktop.

use engine::TraceScope;
use protocol::trace::Event;
use serde_json::json;

use crate::desk::*;

#[test]
fn a_form_is_filled_in_by_name_in_the_background() {
    let desk = Desk::new();
    let steps = json!([
        { "tool": "type", "element": "name", "text": "Zoë" },
        { "tool": "set_value", "element": "Express", "value": true },
        { "tool": "click", "element": "button \"Send\"" },
    ]);
    let reply = desk.call("steps", json!({ "on": "Ledger", "steps": steps }));
    assert_outcome(&reply, "completed app_acknowledged");
    assert_eq!(desk.value_of("Name"), "Zoë".into());
    let presses = Vec::from_iter(desk.world().log.drain(..).filter(|it| it.starts_with("AXPress")));
    assert_eq!(presses, ["AXPress Express", "AXPress Send"]);
    desk.assert_undisturbed();
}

#[test]
fn a_sheet_that_no_step_names_stops_the_run_and_is_shown() {
    let desk = Desk::new();
    let (window, send) = (desk.window, desk.world().named("Send"));
    desk.world().on(send, "AXPress", move |world| {
        let sheet = world.show(window, "AXSheet", "Sure?", [250, 128, 300, 150]);
        world.add(sheet, "AXButton", "Yes", [260, 240, 80, 24]);
        Ok(())
    });
    let steps = ["Send", "Express"].map(|name| json!({ "tool": "click", "element": name }));
    let reply = desk.call("steps", json!({ "on": "Orders", "steps": steps }));
    assert_outcome(&reply, "unknown STEPS_STOPPED");
    assert_eq!((&reply["stopped_at"], labels(&reply)), (&json!(1), vec!["Yes"]));
    desk.assert_log(&["AXPress Send"]);
}

#[test]
fn a_run_is_traced_without_a_password() {
    let (desk, (sink, events)) = (Desk::new(), std::sync::mpsc::channel());
    let _tracing = desk
        .engine
        .trace(TraceScope::Everyone, Box::new(|| Ok(None)), Box::new(move |it| drop(sink.send(it))))
        .unwrap();
    let reply = desk.act("fill_password", "Password", json!({ "service": "vault" }));
    assert_outcome(&reply, "completed read_back");
    let (mut trace, mut ends) = (Vec::new(), 0);
    while ends < 2 {
        let event = events.recv_timeout(std::time::Duration::from_secs(30)).unwrap();
        ends += usize::from(matches!(event, Event::End(_)));
        trace.push(event);
    }
    assert!(
        trace.iter().any(|it| matches!(it, Event::Look(_)))
            && trace.iter().any(|it| matches!(it, Event::Aim(_)))
    );
    assert!(!json!(trace).to_string().contains("s3cr"));
}
