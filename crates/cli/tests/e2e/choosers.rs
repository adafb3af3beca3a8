//! Lists, popovers and controls that are not where they say, on X11.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit};

use crate::stage::{Stage, on_each};

fn shop(toolkit: Toolkit) -> Stage {
    let stage = Stage::new(toolkit);
    stage.app.run("shop");
    stage.look_until("Town");
    stage
}

#[track_caller]
fn step(stage: &Stage, step: Value) -> Reply {
    stage.agent.call("steps", json!({"on": "Web fixture", "steps": [step]})).completed()
}

#[track_caller]
fn wait_for_entry(stage: &Stage, control: &str, value: Value) {
    stage.app.wait_for(json!({"event": "entered", "control": control, "value": value}));
}

on_each!(a_fields_suggestions_are_listed_and_picked_from: Chromium, Firefox);
fn a_fields_suggestions_are_listed_and_picked_from(toolkit: Toolkit) {
    let stage = shop(toolkit);
    let typed = stage.act_on("type", "Town", json!({"text": "Li"})).completed();
    assert_eq!(typed["action"]["context_menu"]["items"][1]["title"], "Linz", "{typed}");
    stage.person.assert_restored();
    stage.act_on("click", "Town", json!({"menu_path": ["Linz"]})).completed();
    wait_for_entry(&stage, "town", json!("Linz"));
    stage.person.assert_restored();
}

on_each!(the_page_notices_a_number_and_a_far_option: Chromium, Firefox);
fn the_page_notices_a_number_and_a_far_option(toolkit: Toolkit) {
    let stage = shop(toolkit);
    for (written, number) in [("7", "7"), ("8,5", "8.5")] {
        stage.act_on("set_value", "Count", json!({"value": written})).completed();
        wait_for_entry(&stage, "count", json!(number));
    }
    stage.act_on("set_value", "Shelf", json!({"value": "Shelf 250"})).completed();
    wait_for_entry(&stage, "shelf", json!("Shelf 250"));
}

on_each!(controls_that_are_styled_away_are_clicked: Chromium, Firefox);
fn controls_that_are_styled_away_are_clicked(toolkit: Toolkit) {
    let stage = shop(toolkit);
    for (name, control) in [("Fast delivery", "fast"), ("Gift wrap", "gift")] {
        step(&stage, json!({"tool": "set_value", "element": name, "value": true}));
        wait_for_entry(&stage, control, json!(true));
    }
    for (name, link) in [("Small box", "#small"), ("Take the large box", "#large")] {
        step(&stage, json!({"tool": "click", "element": name}));
        stage.app.wait_for(json!({"event": "followed", "link": link}));
    }
    stage.person.assert_undisturbed();
}

#[test]
fn a_modal_popover_blocks_what_lies_behind_it() {
    let stage = Stage::new(Toolkit::Gtk3);
    stage.app.run("popover");
    stage.look_until("Inside");
    stage.act_on("click", "Count", json!({})).refused("BLOCKED_BY_DIALOG");
    stage.act_on("click", "Inside", json!({})).completed();
    assert_eq!(stage.app.events().fields("clicked", "control"), json!(["inside"]));
}
