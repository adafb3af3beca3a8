//! The Command key, text as keys, and pop-ups.

use serde_json::json;
use testkit::Toolkit;

use crate::stage::{Stage, chords};

#[test]
fn command_and_super_are_command_and_control_is_not() {
    let stage = Stage::new(Toolkit::AppKit);
    let names =
        [("command", "command"), ("super", "command"), ("control", "control"), ("option", "alt")];
    for (modifier, logged) in names {
        stage.act("key", json!({"key": "j", "modifiers": [modifier]})).delivered();
        assert_eq!(chords(&stage.app.events()), [format!("{logged}+j")]);
    }
    stage.person.assert_undisturbed();
}

#[test]
fn keys_give_exact_text() {
    let stage = Stage::new(Toolkit::AppKit);
    let text = (' '..='~').collect::<String>() + "\nÀÑ ß ø héllo 世界 🙂";
    stage.edit("notes", "");
    let reply = stage.act("insert", json!({"text": text, "route": "type"}));
    assert_eq!(stage.app.state()["notes"], text, "{reply}");
    reply.completed();
    assert!(!stage.app.events().named("key_down").is_empty(), "it did not come as keys");
    stage.person.assert_undisturbed();
}

#[test]
fn a_pop_up_is_opened_chosen_from_and_closed_in_one_call() {
    let stage = Stage::with_form(Toolkit::AppKit);
    assert_eq!(stage.look().element("Size")["value"], "Small");
    stage.act_on("click", "Size", json!({"menu_path": ["Large"]})).completed();
    stage.app.wait_for(json!({"event": "picked"}));
    assert_eq!(stage.app.events().fields("picked", "value"), json!(["Large"]));
    assert_eq!(stage.app.run("form_state")["size"], "Large");
    stage.person.assert_restored();
}
