//! Several steps in one call, in the "Order" fixtures: drop-downs, `submit`, and a dialog's fields.

use serde_json::{Value, json};
use testkit::{App, Reply, Toolkit, merged, until};

use crate::stage::{Stage, on_each};

fn stage(toolkit: Toolkit) -> Stage {
    let (script, version) = match toolkit {
        Toolkit::Gtk3 => ("order_gtk.py", "3"),
        Toolkit::Gtk4 => ("order_gtk.py", "4"),
        Toolkit::Qt5 => ("order_qt.py", "5"),
        Toolkit::Qt6 => ("order_qt.py", "6"),
        _ => {
            let stage = Stage::new(toolkit);
            stage.app.run("order");
            stage.look_until("Shelf");
            return stage;
        }
    };
    let desk = crate::desk();
    let host = desk.host();
    let app = App::start(&desk, desk.python(script).arg(version), "the toolkit's Python bindings");
    Stage::around(app, host, desk.agent(), desk)
}

/// Acts on a control by its role and position, since some toolkits label a drop-down by its choice.
#[track_caller]
fn act_on_last(stage: &Stage, tool: &str, (role, back): (&str, usize), arguments: Value) -> Reply {
    let seen = stage.look();
    let control = seen.elements().iter().rev().filter(|it| it["role"] == role).nth(back);
    stage.agent.act(tool, &seen, merged(json!({"element": control.expect(role)["id"]}), arguments))
}

on_each!(an_option_is_chosen_by_its_name: Gtk3, Gtk4, Qt5, Qt6, Chromium, Firefox);
fn an_option_is_chosen_by_its_name(toolkit: Toolkit) {
    let stage = stage(toolkit);
    let set = |back, value: &str| {
        act_on_last(&stage, "set_value", ("comboBox", back), json!({"value": value}))
    };
    let assert_chosen = |control: &str, index: usize| {
        stage.app.wait_for(json!({"event": "chosen", "control": control, "index": index}));
        stage.app.events().only("chosen");
    };
    let large = set(1, " large ").completed();
    assert_eq!(large["action"]["previous_value"], "Small");
    assert_eq!(large["action"]["value"], "Large");
    assert_chosen("Size", 2);
    set(1, "Large").completed();

    let (missing, twin) = (set(1, "Huge"), set(1, "Twin"));
    assert!(twin.to_string().contains("Twin #2"), "{twin}");
    // GTK 4 describes the list only while it is open.
    if toolkit == Toolkit::Gtk4 {
        assert_eq!(missing.unknown()["action"]["context_menu"]["items"][1]["title"], "Medium");
        twin.unknown();
    } else {
        assert!(missing.refused("ITEM_NOT_FOUND").to_string().contains("Medium"));
        twin.refused("TARGET_AMBIGUOUS");
    }
    assert!(stage.app.events().named("chosen").is_empty());

    set(1, "twin #2").completed();
    assert_chosen("Size", 4);
    set(1, &format!("A size whose name is {}long", "very ".repeat(10))).completed();
    assert_chosen("Size", 5);
    for shelf in [100, 10] {
        set(0, &format!("Shelf {shelf}")).completed();
        assert_chosen("Shelf", shelf - 1);
    }
    stage.person.assert_restored();
}

#[track_caller]
fn submit(stage: &Stage, text: &str) -> Reply {
    let seen = stage.look();
    let is_it = |it: &&Value| it["label"] == "Search" && it["role"] == "textField";
    let field = seen.elements().iter().find(is_it).expect("the field");
    stage.agent.act("type", &seen, json!({"element": field["id"], "text": text, "submit": "true"}))
}

on_each!(enter_goes_to_the_field_that_was_typed_in: Gtk3, Gtk4, Qt6, Chromium, Firefox);
fn enter_goes_to_the_field_that_was_typed_in(toolkit: Toolkit) {
    let stage = stage(toolkit);
    for _the_text_is_there_already in [false, true] {
        assert_eq!(submit(&stage, "né 世").completed()["action"]["read_back"], "né 世");
        stage.app.wait_for(json!({"event": "submitted", "control": "Search", "text": "né 世"}));
        stage.app.events().only("submitted");
    }
    stage.person.assert_restored();
}

#[test]
fn enter_is_not_pressed_after_a_text_that_went_astray_or_raised_a_dialog() {
    let stage = stage(Toolkit::Gtk3);
    assert_eq!(submit(&stage, "reject").unknown().code(), "TYPING_UNVERIFIED");
    let warned = submit(&stage, "warn").unknown();
    assert!(warned.to_string().contains("Enter was not pressed"), "{warned}");
    assert!(stage.app.events().named("submitted").is_empty());
}

#[test]
fn calcs_name_box_takes_the_enter() {
    let stage = Stage::new(Toolkit::LibreOffice);
    let seen = stage.look();
    let is_it = |it: &&Value| it["value"] == "A1" && it["settable"] == true;
    let name_box = seen.elements().iter().find(is_it).expect("the Name Box");
    let arguments = json!({"element": name_box["id"], "text": "D7:E9", "submit": true});
    stage.agent.act("type", &seen, arguments).completed();
    until("the range is selected", || stage.app.state()["selection"] == "D7:E9");
    stage.person.assert_restored();
}

fn with_address(toolkit: Toolkit) -> Stage {
    let mut stage = stage(toolkit);
    stage.app.run("address");
    stage.cover_new_window("Address");
    stage
}

fn address(street: &str, town: Value, button: &str) -> Value {
    let fields = json!([{"field": " street", "text": street}, {"field": town, "text": "Évora"}]);
    json!({"fields": fields, "button": button})
}

on_each!(a_dialog_takes_its_fields_and_then_its_button: Gtk3, Gtk4, Qt6);
fn a_dialog_takes_its_fields_and_then_its_button(toolkit: Toolkit) {
    let stage = with_address(toolkit);
    let answer = |arguments| stage.on_app("dialog_answer", arguments);
    answer(address("Rua 1", json!(1), "Save")).refused("ITEM_NOT_FOUND");
    answer(address("Rua 1", json!("Country"), "OK")).refused("ELEMENT_NOT_FOUND");
    answer(address("Rua 1", json!(2), "OK")).refused("ELEMENT_NOT_FOUND");
    answer(address("Rua 1", json!("Street:"), "OK")).refused("INVALID_ARGUMENTS");
    answer(merged(address("Rua 1", json!(1), "OK"), json!({"path": "/a"})))
        .refused("INVALID_ARGUMENTS");
    stage.app.assert_untouched();

    let answered = answer(address("Rua 1", json!(1), "ok")).completed();
    assert_eq!(answered["action"]["fields"], json!([0, 1]));
    assert_eq!(super::dialogs::answered(&stage), json!(["Rua 1", "Évora"]));
    stage.person.assert_restored();
}

#[test]
fn a_dialogs_button_is_not_pressed_after_a_doubt() {
    let stage = with_address(Toolkit::Gtk3);
    for street in ["reject", "ask", "warn"] {
        let stopped = stage.on_app("dialog_answer", address(street, json!("Town"), "OK")).unknown();
        assert!(stopped.to_string().contains("Sent: field 0. Not sent: field 1"), "{stopped}");
    }
    assert!(stage.app.events().named("answered").is_empty());
}
