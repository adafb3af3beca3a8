//! Later keys go only where the agent saw them going, and none into a password field.

use serde_json::{Value, json};
use testkit::{Toolkit, until};

use crate::stage::{Stage, on_each};

fn keys(names: &[&str]) -> Value {
    json!({"keys": names.iter().map(|key| json!({"key": key})).collect::<Value>()})
}

on_each!(input_stops_at_a_dialog_that_it_opened: Gtk3, Gtk4, Qt6);
fn input_stops_at_a_dialog_that_it_opened(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.app.run("ask_on_enter");
    let expect = json!({"expect": {"until": "dialog_appears", "pid": stage.app.pid}});
    for (tool, arguments) in
        [("insert", json!({"text": "a\n b c"})), ("key", keys(&["a", "enter", "space"]))]
    {
        stage.edit("name", "");
        let reply = stage.act(tool, testkit::merged(arguments, expect.clone())).unknown();
        assert_eq!(reply["expectation"]["status"], "matched");
        assert!(tool == "insert" || reply["action"]["keys_sent"] == 2, "{reply}");
        assert!(stage.app.events().named("answered").is_empty());
        assert_eq!(stage.app.state()["name"], "a");
        stage.app.run("close_modal");
        until("the dialog has closed", || stage.desk.session.window("Question").is_none());
    }
    stage.person.assert_restored();
}

on_each!(no_route_puts_text_into_a_password_field: Gtk3, Gtk4, Qt6, Chromium);
fn no_route_puts_text_into_a_password_field(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    stage.agent.call("clipboard_write", json!({"text": "secret"})).completed();
    let after_a_tab = [
        ("insert", json!({"text": "bob\tsecret"})),
        ("key", keys(&["tab", "s"])),
        ("key", keys(&["tab", "ctrl+v"])),
    ];
    for (tool, arguments) in after_a_tab {
        stage.edit("name", "");
        until("the focus is told", || {
            toolkit == Toolkit::Gtk4 || stage.look().element("Name")["focused"] == true
        });
        stage.act("key", json!({"key": "end"}));
        let reply = stage.act(tool, arguments).unknown();
        assert!(reply["action"]["error"]["message"].to_string().contains("password"), "{reply}");
    }
    for click in [json!({"kind": "middle"}), json!({"kind": "right", "menu_path": ["Paste"]})] {
        stage.act_on("click", "Password", click).refused("SECURE_FIELD_REQUIRES_FILL");
    }
    // Keys that enter nothing still work there, and so do those after it.
    stage.act("key", keys(&["shift+tab", "x"])).completed();
    let state = stage.app.state();
    assert_eq!((&state["password"], &state["name"]), (&json!(""), &json!("x")));
}
