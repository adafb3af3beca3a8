//! `type`, `select`, `set_value` and `element_action`.

use serde_json::json;

use crate::fake::*;
use crate::form::{self, FORM};

#[test]
fn type_replaces_a_fields_text_and_is_proven_by_reading_it() {
    let agent =
        form::agent_with([field("Name", "old"), password_field("Password"), button("Send")]);
    let replace = |label, text| agent.act_on("type", FORM, label, json!({"text": text}));
    replace("Password", "a").refused("SECURE_FIELD_REQUIRES_FILL");
    replace("Send", "a").refused("VALUE_NOT_SETTABLE");
    agent.assert_received(&[]);
    for text in ["né 世", ""] {
        agent.world().fate = Fate::NoReceipt;
        assert_eq!(replace("Name", text).completed()["action"]["evidence"], "read_back");
        assert_eq!(agent.world().text("Name"), text);
    }
}

#[test]
fn a_field_that_is_still_growing_gets_more_time_to_show_the_text() {
    let agent = form::agent();
    agent.world().control("Name").is_stuck = true;
    for (time, text) in [(1500, "a"), (3400, "ab"), (5000, "abc")] {
        agent
            .world()
            .schedule(Moment::After(ms(time)), |world| world.control("Name").set_text(text));
    }
    let replace = |text| agent.act_on("type", FORM, "Name", json!({"text": text}));
    assert_eq!(replace("abc").completed().took, ms(5000));
    let answer = replace("never").unknown("TYPING_UNVERIFIED");
    assert!(answer["action"]["read_back"] == "abc" && answer.took == ms(2000), "{answer}");
    agent.assert_received(&["text abc > textField Name", "text never > textField Name"]);
}

#[test]
fn the_next_key_works_on_what_was_selected() {
    let agent = form::agent();
    agent.world().control("Notes").set_text("🙂 one two\none three");
    let select = |label, arguments| agent.act_on("select", FORM, label, arguments);
    select("Notes", json!({"text": "one"})).refused("TEXT_NOT_FOUND").saying("more than once");
    select("Notes", json!({"text": "four"})).refused("TEXT_NOT_FOUND");
    select("Password", json!({"text": "a"})).refused("SECURE_FIELD_REQUIRES_FILL");
    select("Count", json!({"text": "Count"})).refused("UNSUPPORTED");
    agent.assert_received(&[]);

    for (arguments, key, text) in [
        (json!({"text": "one", "prefix": "two\r\n"}), "1", "🙂 one two\n1 three"),
        (json!({"text": "two", "selection": "cursor_before"}), "2", "🙂 one 2two\n1 three"),
        (json!({"text": "one", "selection": "cursor_after"}), "3", "🙂 one3 2two\n1 three"),
    ] {
        agent.act("key", &select("Notes", arguments).completed(), json!({"key": key})).completed();
        assert_eq!(agent.world().text("Notes"), text);
    }
}

#[test]
fn a_checkbox_is_clicked_only_if_it_differs() {
    let agent = form::agent();
    let seen = agent.look(FORM);
    let set = |label, value| {
        agent.act("set_value", &seen, json!({"element": seen.id(label), "value": value}))
    };
    set("Express", json!(false)).completed();
    set("Express", json!(0.5)).refused("INVALID_ARGUMENTS");
    set("Name", json!(1)).refused("VALUE_NOT_SETTABLE");
    agent.assert_received(&[]);
    let answer = set("Express", json!("True")).completed();
    assert!(
        answer["action"]["previous_value"] == false && answer["action"]["value"] == true,
        "{answer}"
    );
    agent.assert_received(&["click > checkbox Express"]);
}

#[test]
fn no_expectation_overrules_a_checkbox_that_did_not_toggle() {
    for (tool, mut arguments, code) in [
        ("click", json!({}), "TOGGLE_UNCHANGED"),
        ("set_value", json!({"value": true}), "DESKTOP_ACTION_UNVERIFIED"),
    ] {
        let agent = form::agent();
        agent.world().control("Express").is_stuck = true;
        agent.world().schedule(Moment::Write(1), |world| world.control("total").relabel("Saved"));
        arguments["expect"] = json!({"until": "text_contains", "text": "Saved"});
        let answer = agent.act_on(tool, FORM, "Express", arguments).unknown(code);
        assert_eq!(answer["expectation"]["status"], "matched");
        agent.assert_received(&["click > checkbox Express"]);
    }
}

#[test]
fn a_number_is_set_and_stepped_within_its_range() {
    let agent = form::agent_with([slider("Volume", 10.0)]);
    let set = |value| agent.act_on("set_value", FORM, "Volume", json!({"value": value}));
    let operate =
        |action| agent.act_on("element_action", FORM, "Volume", json!({"action": action}));
    set(json!(11)).refused("INVALID_ARGUMENTS").saying("from 0 to 10");
    set(json!("loud")).refused("INVALID_ARGUMENTS");
    operate("AXPick").refused("UNSUPPORTED");
    operate("decrement").completed();
    agent.assert_received(&[]);
    set(json!(" 7")).completed();
    operate("decrement").completed();
    operate("AXIncrement").completed();
    agent.assert_received(&[
        "set 7 > slider Volume",
        "set 6 > slider Volume",
        "set 7 > slider Volume",
    ]);
}

#[test]
fn a_number_that_the_app_rounds_is_not_completed() {
    let agent = form::agent_with([slider("Volume", 10.0)]);
    let answer = agent.act_on("set_value", FORM, "Volume", json!({"value": 2.4}));
    assert_eq!(answer.unknown("DESKTOP_ACTION_UNVERIFIED")["action"]["value"], 2);
    agent.assert_received(&["set 2.4 > slider Volume"]);
}
