//! Controls by name: which one a name means, and when it means none.

use platform::Role;
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, FORM};

fn click(agent: &Agent, aim: Value) -> Answer {
    agent.act("click", &agent.look(FORM), aim)
}

#[track_caller]
fn assert_presses(agent: &Agent, name: &str, input: &str) {
    click(agent, json!({"element": name})).completed();
    agent.assert_received(&[&format!("click > {input}")]);
}

#[test]
fn a_name_may_be_written_as_the_outline_or_a_person_would() {
    let agent = form::agent_with([
        label("Save:"),
        button("_Save"),
        button("Save As…"),
        checkbox("Don’t ask", false),
    ]);
    for name in ["Save", " save ", "button \"Save\"", "Button “_Save”", "button Save", "\"SAVE\""]
    {
        assert_presses(&agent, name, "button _Save");
    }
    assert_presses(&agent, "save as...", "button Save As…");
    for name in ["checkbox", "checkbox \"Don't ask\" unchecked", "checkbox 'Don't ask'"] {
        assert_presses(&agent, name, "checkbox Don’t ask");
    }
    for name in ["Sav", "As", "link \"Save\"", "Checkbox", "button \"Save"] {
        click(&agent, json!({"element": name})).refused("ELEMENT_NOT_FOUND");
    }
    click(&agent, json!({"element": "button"})).refused("ELEMENT_AMBIGUOUS");
    agent.assert_received(&[]);
}

#[test]
fn a_number_that_is_one_controls_id_and_anothers_label_is_ambiguous() {
    let agent = form::agent_with([button("2"), button("1"), button("3"), button("Clear")]);
    click(&agent, json!({"element": "1"})).refused("ELEMENT_AMBIGUOUS");
    assert_presses(&agent, "button \"1\"", "button 1");
    assert_presses(&agent, "ELEM-1", "button 2");
    assert_presses(&agent, "3", "button 3");
    assert_presses(&agent, "4", "button Clear");
    agent
        .call("steps", json!({"on": "Form", "steps": [{"tool": "click", "element": 1}]}))
        .completed();
    agent.assert_received(&["click > button 1"]);
}

#[test]
fn text_goes_to_the_field_of_that_name_and_a_field_takes_its_neighbours_label() {
    let beside = Control::new(Role::Row, "").holding([label("City:"), field("", "").named("city")]);
    let agent = form::agent_with([
        field("Search", ""),
        button("Search"),
        beside,
        label("Street"),
        field("", "").named("street"),
    ]);
    for (name, field) in
        [("search", "Search"), ("City", "city"), ("textField \"Street\"", "street")]
    {
        agent.act("type", &agent.look(FORM), json!({"element": name, "text": name})).completed();
        assert_eq!(agent.world().text(field), name);
    }
    click(&agent, json!({"element": "Search"})).refused("ELEMENT_AMBIGUOUS");
}

#[test]
fn text_for_a_drop_down_or_a_group_goes_to_its_only_nameless_field() {
    let around = |role, label, fields: Vec<Control>| Control::new(role, label).holding(fields);
    let agent = form::agent_with([
        around(Role::ComboBox, "Search for:", vec![field("", "").named("search")]),
        around(Role::Group, "Font Size", vec![field("", "").named("size"), button("Open")]),
        around(Role::Group, "Title", vec![field("Prefix", "")]),
        around(Role::Group, "Date", vec![field("", ""), field("", "")]),
    ]);
    let type_in =
        |name| agent.act("type", &agent.look(FORM), json!({"element": name, "text": "9"}));
    for name in ["Title", "Date"] {
        type_in(name).refused("VALUE_NOT_SETTABLE");
    }
    for (name, field) in [("Search for", "search"), ("font size", "size")] {
        type_in(name).completed();
        assert_eq!(agent.world().text(field), "9");
    }
}

#[test]
fn within_never_reaches_into_the_next_row() {
    let group = |controls: Vec<Control>| Control::new(Role::Group, "").holding(controls);
    let card = |name: &str| group(vec![label(name), button("Edit")]);
    let rows = [
        vec![label("Alice"), button("Delete")],
        vec![label("Bob")],
        vec![label("Carol"), button("Delete")],
    ];
    let agent =
        form::agent_with([list("People", rows), card("Home"), card("Work"), button("Delete")]);
    click(&agent, json!({"element": "Delete", "within": "Bob"})).refused("ELEMENT_NOT_FOUND");
    click(&agent, json!({"element": "Delete", "within": "Dave"}))
        .refused("ELEMENT_NOT_FOUND")
        .saying("Dave");
    click(&agent, json!({"element": "Delete", "within": "People"})).refused("ELEMENT_AMBIGUOUS");
    agent.assert_received(&[]);
    click(&agent, json!({"element": "Delete", "within": "Alice"})).completed();
    click(&agent, json!({"element": "Delete", "within": "list \"People\"", "nth": 2})).completed();
    agent.assert_received(&["click > button Delete of Alice", "click > button Delete of Carol"]);

    let second = agent.look(FORM).nth_id("Edit", 1);
    agent.world().window(FORM).controls()[2].children[1].node.disabled = true;
    let refusal = click(&agent, json!({"element": "Edit", "within": "Work"}));
    refusal.refused("ELEMENT_DISABLED").saying(second.as_str().unwrap());
}

#[test]
fn a_step_finds_a_control_that_is_scrolled_away() {
    let agent = form::agent_with(
        (1..=40).map(|number| button(&format!("Item {number}"))).chain([button("Item 40")]),
    );
    let run = |name| {
        agent.call("steps", json!({"on": "Form", "steps": [{"tool": "click", "element": name}]}))
    };
    let twins = run("Item 40").refused("ELEMENT_AMBIGUOUS");
    let second = twins.nth_id("Item 40", 1);
    twins.saying(second.as_str().unwrap());
    let wait = json!({"tool": "wait", "until": "element_appears", "element": "item 39", "timeout_ms": 100});
    agent.call("steps", json!({"on": "Form", "steps": [wait]})).completed();
}

#[test]
fn within_never_reaches_an_enclosing_row_or_a_neighbouring_card() {
    let holder = |role, controls: Vec<Control>| Control::new(role, "").holding(controls);
    let reply = list("", [vec![label("Bob")]]);
    let thread =
        list("Thread", [vec![holder(Role::Group, vec![label("Alice"), reply, button("Delete")])]]);
    let card = |name, has_button: bool| {
        holder(
            Role::Group,
            [label(name)].into_iter().chain(has_button.then(|| button("Edit"))).collect(),
        )
    };
    let sections = [vec![card("Carol", true), card("Dave", false)], vec![card("Erin", true)]];
    let agent =
        form::agent_with(sections.map(|it| holder(Role::Group, it)).into_iter().chain([thread]));
    for (name, within) in [("Delete", "Bob"), ("Edit", "Dave")] {
        click(&agent, json!({"element": name, "within": within})).refused("ELEMENT_NOT_FOUND");
    }
    for (name, within) in [("Delete", "Alice"), ("Edit", "Carol")] {
        click(&agent, json!({"element": name, "within": within})).completed();
    }
}

#[test]
fn a_control_that_goes_by_its_description_or_placeholder_wins_over_a_caption() {
    let icon = button("").with(|it| it.description = "Save".into());
    let search = field("", "").named("search").with(|it| it.placeholder = "Search".into());
    let agent =
        form::agent_with([Control::new(Role::Heading, "Save"), icon, button("Search"), search]);
    assert_eq!(
        click(&agent, json!({"element": "Save"})).completed()["action"]["pressed"]["role"],
        "button"
    );
    for name in ["textField = \"\" placeholder=\"Search\"", "Search"] {
        agent.act("type", &agent.look(FORM), json!({"element": name, "text": name})).completed();
        assert_eq!(agent.world().text("search"), name);
    }
}
