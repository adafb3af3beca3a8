//! `desktop_steps` in real toolkits. The engine's own tests cover what can change between steps.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit, until};

use crate::context::{assert_done, ledger};
use crate::shell::run;
use crate::stage::{Stage, on_canvas, on_each};
use crate::tools::dialogs::answered;

fn steps(stage: &Stage, steps: Value) -> Reply {
    stage.agent.call("steps", json!({"on": stage.app.window, "steps": steps}))
}

fn click(name: &str) -> Value {
    json!({"tool": "click", "element": name})
}

fn outcomes(reply: &Reply) -> Vec<&str> {
    reply["steps"].as_array().unwrap().iter().map(|it| it["outcome"].as_str().unwrap()).collect()
}

fn clicks(stage: &Stage) -> Value {
    stage.app.events().fields("clicked", "control")
}

#[test]
fn a_form_is_filled_in_one_call_and_each_step_is_logged() {
    let stage = Stage::new(Toolkit::Gtk3);
    let reply = steps(&stage, json!([
        {"tool": "type", "element": "Name", "text": "swordfish"},
        {"tool": "desktop_set_value", "arguments": {"element": "express", "value": true}},
        {"tool": "click", "element": "Count", "expect": {"until": "text_contains", "text": "Count: 1"}},
        {"tool": "wait", "until": "text_equals", "element": "Name", "text": "swordfish"},
        {"tool": "read"},
    ]))
    .completed();
    assert_eq!(outcomes(&reply), ["completed"; 5]);
    assert!(reply["steps"][4]["data"]["text"].as_str().unwrap().contains("Row 100"), "{reply}");
    assert_eq!(reply.element("Express")["checked"], true);
    stage.assert_counted_once();
    assert_eq!(stage.app.state()["name"], "swordfish");
    stage.person.assert_undisturbed();

    let log = run(&stage.desk, &["log"]).exited(0).rows();
    let tools: Vec<_> =
        log.iter().map(|it| it["tool"].as_str().unwrap().trim_start_matches("desktop_")).collect();
    assert_eq!(tools, ["type", "set_value", "click", "wait", "read", "steps"]);
    for file in ["activity.log", "diagnostic.log"] {
        assert!(
            !std::fs::read_to_string(stage.desk.state().join(file)).unwrap().contains("swordfish")
        );
    }
    stage.click(&reply, "Other").completed();
    let recorded = json!({"on": "GTK 3 fixture", "steps": [click("Count")]});
    stage.agent.call("steps", recorded).completed().golden();
}

on_each!(two_buttons_of_one_name_stop_the_run: Gtk3, Qt6, Chromium);
fn two_buttons_of_one_name_stop_the_run(toolkit: Toolkit) {
    let stage = ledger(toolkit);
    let reply = steps(&stage, json!([click("Delete"), click("Send")])).refused("ELEMENT_AMBIGUOUS");
    assert_eq!(reply["stopped_at"], 0);
    assert_done(&stage, &[]);
    let bobs = json!({"tool": "click", "element": "Delete", "within": "Bob"});
    let reply = steps(&stage, json!([bobs, click("Pay"), click("Send")])).unknown();
    assert_eq!((reply.code(), outcomes(&reply)), ("STEPS_STOPPED", vec!["completed", "refused"]));
    assert_done(&stage, &["delete Bob"]);
    let message = reply["steps"][1]["error"]["message"].as_str().unwrap();
    let first = message.split(' ').find(|word| word.starts_with("elem_")).unwrap();
    steps(&stage, json!([click(first), click("Send")])).completed();
    assert_done(&stage, &["pay 17", "send"]);
}

#[test]
fn a_fault_in_any_step_sends_nothing() {
    let stage = Stage::new(Toolkit::USUAL);
    for last in [
        json!({"tool": "clack", "element": "Count"}),
        json!({"tool": "click"}),
        json!({"tool": "click", "element": "Count", "snapshot": "ps1_0"}),
        json!({"tool": "type", "element": "Name"}),
        json!({"tool": "key", "key": "ctrl+shft+s"}),
        json!({"tool": "insert", "text": "a\u{1b}"}),
        json!({"tool": "wait", "until": "text_equals"}),
        json!({"tool": "click", "element": "Count", "expect": {"until": "element_appears"}}),
        json!({"tool": "dialog_answer", "text": "a"}),
        json!({"tool": "launch", "application": {}}),
        json!({"tool": "steps", "steps": [{"tool": "apps"}]}),
    ] {
        let reply = steps(&stage, json!([click("Count"), last]));
        let code = if last["tool"] == "clack" { "UNKNOWN_TOOL" } else { "INVALID_ARGUMENTS" };
        assert!(
            reply.refused(code)["action"]["error"]["message"]
                .as_str()
                .unwrap()
                .starts_with("steps[1]: ")
        );
    }
    steps(&stage, json!(vec![click("Count"); 65])).refused("INVALID_ARGUMENTS");
    stage.agent.call("steps", json!({"steps": [click("Count")]})).refused("INVALID_ARGUMENTS");
    stage.assert_nothing_happened();
}

#[test]
fn the_start_of_a_label_stops_the_run_and_64_steps_are_each_sent_once() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.edit("notes", "");
    steps(&stage, json!([click("Coun"), click("Other")])).refused("ELEMENT_NOT_FOUND");
    stage.assert_nothing_happened();
    let letters: Vec<_> = ('a'..='z').cycle().take(64).collect();
    let typing = letters.iter().map(|letter| json!({"tool": "insert", "text": letter}));
    steps(&stage, typing.collect()).completed();
    assert_eq!(stage.app.state()["notes"], String::from_iter(letters));
}

on_each!(a_dialog_is_entered_by_name_and_left_as_it_closes: Gtk3, Qt6);
fn a_dialog_is_entered_by_name_and_left_as_it_closes(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let rename = json!({"tool": "menu", "path": ["View", "Rename"]});
    let volume = json!({"tool": "set_value", "element": "Volume", "value": 7});
    for unnamed in
        [json!({"tool": "dialog_answer", "button": "OK"}), json!({"tool": "key", "key": "enter"})]
    {
        let reply = steps(&stage, json!([rename, unnamed, volume])).unknown();
        assert_eq!(outcomes(&reply), ["completed", "refused"]);
        assert_eq!(reply["steps"][1]["error"]["code"], "BLOCKED_BY_DIALOG");
        assert!(stage.app.events().named("answered").is_empty());
        // The observation is of that dialog.
        stage
            .agent
            .act("click", &reply, json!({"element": "Cancel", "expect": {"until": "window_gone"}}))
            .completed();
        assert_eq!(answered(&stage), Value::Null);
    }
    let name = json!({"tool": "type", "on": "Rename", "element": "textField", "text": "new"});
    let reply =
        steps(&stage, json!([rename, name, {"tool": "dialog_answer", "button": "OK"}, volume]))
            .completed();
    assert_eq!(answered(&stage), "new");
    assert_eq!(stage.app.run("form_state")["volume"], 7);
    assert_eq!(reply["window_id"], stage.app.window);
    stage.person.assert_restored();
}

#[test]
fn an_optional_dialog_is_answered_only_if_it_comes() {
    let stage = Stage::new(Toolkit::Gtk3);
    let answer =
        json!({"tool": "dialog_answer", "on": "Question", "button": "OK", "optional": true});
    let reply = steps(&stage, json!([click("Other"), answer, click("Count")])).completed();
    assert_eq!(outcomes(&reply), ["completed", "skipped", "completed"]);
    assert_eq!(clicks(&stage), json!(["other", "count"]));

    stage.app.command("late_modal", json!({"ms": 300}));
    let reply = steps(&stage, json!([click("Other"), answer, click("Count")])).completed();
    assert_eq!(outcomes(&reply), ["completed"; 3]);
    let events = stage.app.events();
    events.only("answered");
    assert_eq!(events.fields("clicked", "control"), json!(["other", "count"]));
}

#[test]
fn an_unmet_condition_stops_the_run() {
    let stage = Stage::new(Toolkit::Gtk3);
    let never = json!({"until": "text_contains", "text": "Never", "timeout_ms": 100});
    let wait = testkit::merged(json!({"tool": "wait"}), never.clone());
    steps(&stage, json!([wait, click("Other")])).refused("CONDITION_NOT_MET");
    let count = json!({"tool": "click", "element": "Count", "expect": never});
    assert_eq!(steps(&stage, json!([count, click("Other")])).unknown()["stopped_at"], 0);
    stage.assert_counted_once();
}

#[test]
fn the_pause_or_a_cancel_ends_a_run_between_its_steps() {
    let stage = Stage::new(Toolkit::Gtk3);
    let wait = json!({"tool": "wait", "until": "text_equals", "element": "Name", "text": "go", "timeout_ms": 40_000});
    let begin = || {
        let all = json!({"on": stage.app.window, "steps": [click("Count"), wait, click("Other")]});
        let call = stage.agent.begin("steps", all);
        stage.app.wait_for(json!({"event": "clicked"}));
        call
    };
    stage.agent.cancel(begin());
    until("the run has ended", || {
        run(&stage.desk, &["log"]).exited(0).rows().iter().any(|it| it["tool"] == "desktop_steps")
    });
    stage.assert_counted_once();

    let call = begin();
    stage.desk.session.expect_pause();
    run(&stage.desk, &["pause"]).exited(0);
    stage.edit("name", "go");
    assert_eq!(stage.agent.finish(call).unknown().code(), "STEPS_STOPPED");
    assert!(!stage.app.has_logged(&json!({"event": "clicked", "control": "other"})));
    assert_eq!(stage.app.state()["count"], 2);
    steps(&stage, json!([{"tool": "read"}, click("Other")])).refused("PAUSED");
    steps(&stage, json!([{"tool": "read"}])).completed();
}

#[test]
fn near_the_deadline_the_run_says_where_to_resume() {
    let stage = Stage::with_deadline(Toolkit::Gtk3, 8000);
    let hold = json!({"tool": "press", "element": "Count", "duration_ms": 1000});
    let reply = steps(&stage, json!(vec![hold; 12])).unknown();
    let done = reply["stopped_at"].as_u64().unwrap() as usize;
    assert_eq!(outcomes(&reply), vec!["completed"; done]);
    assert_eq!(clicks(&stage), json!(vec!["count"; done]));
    assert!(reply["action"]["error"]["hint"].as_str().unwrap().contains(&format!("steps[{done}]")));
}

#[test]
fn a_point_needs_a_picture_that_the_agent_saw() {
    let stage = Stage::new(Toolkit::Gtk3);
    let on_point = testkit::merged(
        json!({"tool": "click"}),
        on_canvas(&stage.desk.agent_named("onlooker").inspect(&stage.app)),
    );
    steps(&stage, json!([on_point])).refused("NO_PICTURE");
    stage.look();
    steps(&stage, json!([click("Count"), on_point])).completed();
    stage.app.events().only("press");
    let canvas = stage.look().picture().canvas();
    stage.app.repaint();
    let onlooker = stage.desk.agent_named("onlooker");
    until("it is repainted", || {
        onlooker.inspect(&stage.app).picture().shows(canvas, testkit::Picture::REPAINTED)
    });
    steps(&stage, json!([on_point])).refused("PIXELS_CHANGED");
    stage.app.assert_untouched();
}

on_each!(a_link_3000_rows_down_is_followed_by_name: Chromium, Firefox);
fn a_link_3000_rows_down_is_followed_by_name(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.command("form", json!({"rows": 3000}));
    stage.look_until("Orders");
    // "Item 2990" and nine more start with it.
    steps(&stage, json!([click("link \"Item 299\"")])).completed();
    assert_eq!(stage.app.wait_for(json!({"event": "followed"}))["link"], "#299");
}

#[test]
fn the_core_list_is_small_and_leaves_every_tool_a_step() {
    let listed = |list| {
        let contract =
            run(&crate::desk(), &["mcp", "--contract", "--tools", list]).exited(0).rows();
        contract[0]["tools"].clone()
    };
    let (core, all) = (listed("core").to_string(), listed("all").to_string());
    assert!(core.len() <= 12_000 && all.len() <= 42_000, "{} and {} bytes", core.len(), all.len());
    for tool in &protocol::TOOLS {
        assert!(
            core.contains(tool.name) || core.contains(&format!(" {}", tool.short_name())),
            "{}",
            tool.name
        );
    }
}
