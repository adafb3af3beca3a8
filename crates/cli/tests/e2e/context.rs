//! A target in another row, question or document is refused, and one beside things that tick is not.

use serde_json::{Value, json};
use testkit::{App, Reply, Toolkit, merged, until};

use crate::sights::{holding, target_of};
use crate::stage::{Stage, on_each};

/// The ledger fixture, which logs all that it does as `done`.
pub fn ledger(toolkit: Toolkit) -> Stage {
    let (script, argument) = match toolkit {
        Toolkit::Gtk3 => ("ledger_gtk.py", "3"),
        Toolkit::Gtk4 => ("ledger_gtk.py", "4"),
        Toolkit::Qt5 => ("ledger_qt.py", "5"),
        Toolkit::Qt6 => ("ledger_qt.py", "6"),
        Toolkit::Chromium => ("ledger/web.py", "chromium"),
        _ => ("ledger/web.py", "firefox"),
    };
    let desk = crate::desk();
    let host = desk.host();
    let mut command = desk.python(script);
    let app = App::start(&desk, command.args([argument, "--title", "Ledger"]), "that toolkit");
    let stage = Stage::around(app, host, desk.agent(), desk);
    stage.look_until("Send");
    stage
}

#[track_caller]
pub fn assert_done(stage: &Stage, what: &[&str]) {
    assert_eq!(stage.app.events().fields("done", "what"), json!(what));
}

/// The first control of that label, leaving out a cell that is only named after its button.
#[track_caller]
fn first<'a>(seen: &'a Reply, label: &str) -> &'a Value {
    let is_it = |it: &&Value| it["label"] == label && it["role"] == "button";
    seen.elements().iter().find(is_it).unwrap_or_else(|| seen.element(label))
}

#[track_caller]
fn click_first(stage: &Stage, seen: &Reply, label: &str) -> Reply {
    stage.agent.act("click", seen, json!({"element": first(seen, label)["id"]}))
}

fn point_on(stage: &Stage, seen: &Reply, label: &str) -> Value {
    let (window, bounds) =
        (target_of(&stage.agent, &stage.app.target(json!({}))), &first(seen, label)["bounds"]);
    let number = |value: &Value| value.as_f64().unwrap();
    let along = |at: usize, start: &str, length: &str| {
        let middle = number(&bounds[at]) + number(&bounds[at + 2]) / 2.0;
        (middle - number(&window["bounds"][start])) / number(&window["bounds"][length])
    };
    json!({"point": {"x": along(0, "x", "width"), "y": along(1, "y", "height")}})
}

/// Another agent waits until the change shows, so that ours is told nothing of it.
fn change(stage: &Stage, command: &str, arguments: Value, shows: impl Fn(&Reply) -> bool) {
    stage.app.command(command, arguments);
    let onlooker = stage.desk.agent_named("onlooker");
    until("the change shows", || {
        shows(&onlooker.inspect_with(&stage.app, json!({"screenshot": false})))
    });
}

fn retitle(stage: &Stage, title: &str) {
    stage.app.command("title", json!({"title": title}));
    until("it has that title", || stage.desk.session.window(title).is_some());
}

on_each!(another_row_or_document_is_refused_and_ticking_is_not: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox);
fn another_row_or_document_is_refused_and_ticking_is_not(toolkit: Toolkit) {
    let stage = ledger(toolkit);
    // GTK 4 describes no cells.
    let buttons = &["Delete", "Pay", "Remove"][..if toolkit == Toolkit::Gtk4 { 2 } else { 3 }];
    let (seen, found) =
        (stage.look(), stage.agent.inspect_with(&stage.app, json!({"query": "Delete"})));
    let others = json!({"names": ["Dave", "Alice", "Bob"], "invoices": [18, 40, 52]});
    change(&stage, "fill", others, |now| holding(now, "Invoice 18").is_some());
    for label in buttons {
        click_first(&stage, &seen, label).refused("CONTEXT_CHANGED");
    }
    click_first(&stage, &found, "Delete").refused("CONTEXT_CHANGED");
    let on_pay = merged(point_on(&stage, &seen, "Pay"), json!({"animated": true}));
    stage.agent.act("click", &seen, on_pay).refused("CONTEXT_CHANGED");
    assert_done(&stage, &[]);
    stage.agent.act("key", &seen, json!({"key": "x"})).completed();
    assert_done(&stage, &["edit"]);

    retitle(&stage, "Untitled 1");
    let seen = stage.look();
    retitle(&stage, "Untitled 2");
    let seen = stage.agent.act("key", &seen, json!({"key": "x"})).refused("CONTEXT_CHANGED");
    retitle(&stage, "*Untitled 2 (3)");
    let seen = stage.agent.act("key", &seen, json!({"key": "x"})).completed();
    assert_done(&stage, &["edit"]);
    change(&stage, "tab", json!({"index": 1}), |now| {
        let names_it = |it: &Value| it["selected"] == true || it["role"] == "tabGroup";
        now.elements().iter().any(|it| it["label"] == "thesis" && names_it(it))
    });
    click_first(&stage, &seen, "Send").refused("CONTEXT_CHANGED");
    assert_done(&stage, &[]);

    let has_ticked = |now: &Reply| now["window_title"].as_str().unwrap().starts_with("Ledger");
    change(&stage, "tick", json!({"title": "Ledger {}"}), has_ticked);
    for (label, what) in [("Delete", "delete Dave"), ("Pay", "pay 18"), ("Send", "send")] {
        let seen = stage.look();
        until("it has ticked", || stage.look()["window_title"] != seen["window_title"]);
        click_first(&stage, &seen, label).completed();
        assert_done(&stage, &[what]);
    }
}

#[test]
fn a_menu_and_close_are_for_the_document_that_the_agent_was_told_of() {
    let stage = ledger(Toolkit::Gtk3);
    let target = json!({"target": target_of(&stage.agent, &stage.app.target(json!({})))});
    let discard =
        || stage.agent.call("menu", merged(target.clone(), json!({"path": ["File", "Discard"]})));
    retitle(&stage, "Thesis");
    discard().refused("CONTEXT_CHANGED");
    discard().refused("CONTEXT_CHANGED");
    stage.agent.call("close", target.clone()).refused("CONTEXT_CHANGED");
    assert_done(&stage, &[]);

    stage.look();
    retitle(&stage, "*Thesis");
    discard().completed();
    discard().completed();
    assert_done(&stage, &["discard", "discard"]);
    stage.app.command("tab", json!({"index": 1}));
    discard().refused("CONTEXT_CHANGED");
    assert_done(&stage, &[]);
}

#[test]
fn an_answer_is_for_the_question_that_the_agent_read() {
    let stage = ledger(Toolkit::Gtk3);
    let target = json!({"target": target_of(&stage.agent, &stage.app.target(json!({})))});
    let onlooker = stage.desk.agent_named("onlooker");
    let ask = |text: &str, anew: bool| {
        stage.app.command("ask", json!({"text": text, "anew": anew}));
        until(text, || {
            onlooker.call("dialog", target.clone())["static_texts"].to_string().contains(text)
        });
    };
    let read = || stage.agent.call("dialog", target.clone()).succeeded()["target"].clone();
    let yes = |target: &Value| {
        stage.agent.call("dialog_answer", merged(target.clone(), json!({"button": "Yes"})))
    };
    ask("Delete 3 files?", true);
    let own = read();
    let seen = stage.agent.call("inspect", json!({"pid": own["pid"], "window": own["window_id"]}));
    ask("Delete 300 files?", false);
    yes(&target).refused("CONTEXT_CHANGED");
    yes(&json!({"target": own})).refused("CONTEXT_CHANGED");
    stage.agent.act("key", &seen, json!({"key": "enter"})).refused("CONTEXT_CHANGED");
    ask("Erase the disk?", true);
    yes(&target).refused("CONTEXT_CHANGED");
    stage.agent.call("windows", json!({})).succeeded();
    yes(&target).refused("CONTEXT_CHANGED");
    assert_done(&stage, &[]);

    read();
    ask("Erase the disk?", true);
    yes(&target).completed();
    // An agent that has read no question since its last answer expects none in particular.
    ask("Really?", true);
    yes(&target).completed();
    assert_done(&stage, &["yes to Erase the disk?", "yes to Really?"]);
}

on_each!(a_dialog_in_a_page_keeps_to_its_question: Chromium);
fn a_dialog_in_a_page_keeps_to_its_question(toolkit: Toolkit) {
    let stage = ledger(toolkit);
    let ask = |text| change(&stage, "ask", json!({"text": text}), |now| now.find(text).is_some());
    ask("Save the draft?");
    let seen = stage.look();
    ask("Erase the disk?");
    stage.agent.act("key", &seen, json!({"key": "enter"})).refused("CONTEXT_CHANGED");
    let now = stage.click(&seen, "Yes").refused("CONTEXT_CHANGED");
    stage.click(&now, "Yes").completed();
    assert_done(&stage, &["yes to Erase the disk?"]);
}

on_each!(a_click_on_a_checkbox_is_completed_only_if_it_toggles: Qt5, Qt6);
fn a_click_on_a_checkbox_is_completed_only_if_it_toggles(toolkit: Toolkit) {
    let stage = ledger(toolkit);
    assert_eq!(stage.act_on("click", "Stuck", json!({})).unknown().code(), "TOGGLE_UNCHANGED");
    stage.app.command("tick", json!({"title": "Ledger"}));
    for (tool, more) in [("click", json!({})), ("set_value", json!({"value": true}))] {
        let expecting = merged(more, json!({"expect": {"until": "text_changes"}}));
        assert_eq!(
            stage.act_on(tool, "Stuck", expecting).unknown()["expectation"]["status"],
            "matched"
        );
    }
    let found = stage.agent.inspect_with(&stage.app, json!({"query": "Option 9"}));
    assert_eq!(found.element("Option 9")["offscreen"], true);
    stage.click(&found, "Option 9").completed();
    assert_done(&stage, &["toggle 9"]);
}
