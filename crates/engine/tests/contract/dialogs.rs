//! `dialog` and `dialog_answer`.

use protocol::Rendering;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, DIALOG, FORM, PID};

fn with_question() -> Agent {
    let agent = form::agent();
    form::ask(&mut agent.world());
    agent
}

fn answer(agent: &Agent, arguments: Value) -> Answer {
    agent.on_app("dialog_answer", PID, arguments)
}

#[test]
fn a_question_is_opened_read_filled_in_and_answered() {
    let agent = form::agent();
    agent.on_app("dialog", PID, json!({})).failed("DIALOG_NOT_FOUND");
    answer(&agent, json!({"button": "OK"})).refused("DIALOG_NOT_FOUND");
    agent.click(&agent.look(FORM), "Ask").completed();

    let dialog = agent.on_window("dialog", FORM, json!({})).succeeded();
    assert_eq!(dialog["target"]["window_id"], DIALOG);
    assert_eq!(dialog["static_texts"], json!(["New name?"]));
    assert_eq!(dialog["text_fields"][0]["value"], "old");
    assert_eq!(dialog["dialog"]["is_file_dialog"], false);
    assert_eq!(
        dialog["buttons"][1],
        json!({"title": "OK", "is_enabled": true, "is_default": true})
    );

    answer(&agent, json!({"field": 0, "text": "né 世"})).completed();
    answer(&agent, json!({"button": "ok"})).completed();
    agent.assert_received(&[
        "click > button Ask",
        "text né 世 > textField New name",
        "click > button OK",
    ]);
    assert_eq!(agent.world().window(FORM).title, "né 世");
}

#[test]
fn a_model_is_spared_a_dialogs_usual_states() {
    let mut agent = with_question();
    agent.rendering = Rendering::Outline;
    agent.world().window(DIALOG).controls().push(checkbox("Remember", true));
    let told = agent.on_app("dialog", PID, json!({})).succeeded();
    assert_eq!(told["buttons"], json!([{"title": "Cancel"}, {"title": "OK", "is_default": true}]));
    assert_eq!(told["dialog"], json!({"is_file_dialog": false}));
    assert_eq!(told.outline(), r#"checkbox "Remember" checked"#);
}

#[test]
fn an_answer_that_does_not_fit_sends_nothing() {
    let agent = with_question();
    agent.world().window(DIALOG).controls().push(button("Cancel"));
    answer(&agent, json!({"button": "Yes"})).refused("ITEM_NOT_FOUND").saying("\"OK\"");
    answer(&agent, json!({"button": "Cancel"})).refused("TARGET_AMBIGUOUS");
    answer(&agent, json!({"field": 1, "text": "a"})).refused("ELEMENT_NOT_FOUND");
    answer(&agent, json!({"path": "/a"})).refused("UNSUPPORTED");
    answer(&agent, json!({"button": "OK", "text": "a"})).refused("INVALID_ARGUMENTS");
    agent.assert_received(&[]);
}

#[test]
fn a_disabled_button_has_a_second_to_be_enabled() {
    let agent = with_question();
    agent.world().control("OK").node.disabled = true;
    agent.world().schedule(Moment::After(ms(1900)), |it| it.control("OK").node.disabled = false);
    assert_eq!(answer(&agent, json!({"button": "OK"})).refused("ELEMENT_DISABLED").took, ms(1000));
    agent.assert_received(&[]);
    answer(&agent, json!({"button": "OK"})).completed();
    agent.assert_received(&["click > button OK"]);
}

#[test]
fn an_answer_is_refused_once_the_dialog_asks_something_else() {
    let replace = |world: &mut World| {
        world.close(DIALOG);
        let controls = [label("Erase the disk?"), button("OK")];
        world.open(FakeWindow::new(PID, 3, "Rename", controls).modal_over(FORM));
    };
    for change in [|it: &mut World| it.control("New name?").relabel("Erase the disk?"), replace] {
        let agent = with_question();
        agent.on_app("dialog", PID, json!({})).succeeded();
        change(&mut agent.world());
        answer(&agent, json!({"button": "OK"}))
            .refused("CONTEXT_CHANGED")
            .saying("Erase the disk?");
        agent.assert_received(&[]);
        agent.on_app("dialog", PID, json!({})).succeeded();
        answer(&agent, json!({"button": "OK"})).completed();
        agent.assert_received(&["click > button OK"]);
    }
}

#[test]
fn the_innermost_dialog_is_meant_and_two_side_by_side_are_ambiguous() {
    let agent = with_question();
    agent.world().open(FakeWindow::new(PID, 3, "Sure?", [button("OK")]).modal_over(DIALOG));
    answer(&agent, json!({"button": "OK"})).completed();
    assert_eq!(agent.world().log, [(3, "click > button OK".to_owned())]);

    agent.world().open(FakeWindow::new(PID, 4, "Find", [button("OK")]).dialog());
    answer(&agent, json!({"button": "OK"})).refused("TARGET_AMBIGUOUS");
    assert_eq!(agent.world().log.len(), 1);
}

#[test]
fn an_answer_that_ends_the_app_is_completed_by_the_dialogs_end() {
    let agent = with_question();
    agent.world().fate = Fate::KillsTheApp;
    assert_eq!(
        answer(&agent, json!({"button": "OK"})).completed()["action"]["evidence"],
        "expectation"
    );
    agent.assert_received(&["click > button OK"]);
}

#[test]
fn a_portals_file_dialog_takes_a_path_and_does_not_submit_it() {
    let agent = form::agent();
    let portal = FakeWindow::new(7, DIALOG, "Save as", [button("Save")]).modal_over(FORM);
    agent.world().open(portal.with(|it| it.chosen_file = Some(String::new())));
    let dialog = agent.on_app("dialog", PID, json!({})).succeeded();
    assert!(dialog["dialog"]["is_file_dialog"] == true && dialog["target"]["pid"] == 7, "{dialog}");
    for path in ["/no/such/folder", "report.txt"] {
        answer(&agent, json!({"path": path})).refused("INVALID_ARGUMENTS");
    }
    let chosen = answer(&agent, json!({"path": "/a report é.txt"})).completed();
    assert_eq!(chosen["action"]["evidence"], "read_back");
    agent.assert_received(&["choose /a report é.txt > dialog"]);
}

#[test]
fn enter_presses_the_default_button_and_no_key_follows_into_the_closed_dialog() {
    let agent = with_question();
    let keys = crate::agent::keys(&["x", "enter", "y"]);
    let answer = agent.act("key", &agent.look(DIALOG), keys).unknown("KEY_SEQUENCE_STOPPED");
    assert_eq!(answer["action"]["keys_sent"], 2);
    agent.assert_received(&["text x > textField New name", "enter > textField New name"]);
    assert_eq!(agent.world().window(FORM).title, "oldx");
}
