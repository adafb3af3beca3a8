//! `read` and `set_cell`.

use serde_json::{Value, json};

use crate::agent::{Agent, merged};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, FORM, PID};

fn agent() -> Agent {
    let row = |index: usize| {
        let quantity = cell(&(2 * index).to_string()).named(&format!("quantity{index}"));
        vec![cell(&format!("Item {index}")), quantity, cell("").holding([checkbox("", false)])]
    };
    form::agent_with([
        button("Send"),
        table("Orders", &["Item", "Quantity", "Paid"], (0..50).map(row)),
    ])
}

fn read_table(agent: &Agent, seen: &Answer, label: &str, options: Value) -> Answer {
    let scope = json!({"snapshot": seen["snapshot_id"], "element": seen.id(label)});
    agent.call_in("read", FORM, merged(json!({"table": true, "scope": scope}), options))
}

/// Sets a cell in the row of the control labelled `row`.
fn set_cell(agent: &Agent, row: &str, column: Value, value: Value) -> Answer {
    let seen = agent.look(FORM);
    let cell =
        json!({"table": seen.id("Orders"), "row": seen.id(row), "column": column, "value": value});
    agent.act("set_cell", &seen, merged(cell, json!({"pid": PID, "window": FORM})))
}

#[test]
fn text_is_read_whole_and_a_password_never() {
    let (agent, notes) = (form::agent(), "héllo 世界\n".repeat(300) + "the end");
    agent.world().control("Password").set_text("hunter2");
    agent.world().control("Notes").set_text(&notes);
    let read = agent.call_in("read", FORM, json!({})).succeeded();
    let text = format!("Name\nNotes\n{notes}\nPassword\nCount\nOther\nAsk\nExpress\nCount: 0");
    assert!(read["text"] == text && read["truncated"] == false, "{read}");
}

#[test]
fn a_table_is_read_in_pages() {
    let agent = agent();
    let seen = agent.look(FORM);
    let page = read_table(&agent, &seen, "Orders", json!({"row_offset": 25, "max_rows": 20}));
    assert_eq!(page["columns"], json!(["Item", "Quantity", "Paid"]));
    assert_eq!(
        page["rows"][19],
        json!({"index": 44, "element": null, "cells": ["Item 44", "88", "false"]})
    );
    assert_eq!((&page["row_count"], &page["truncation"]), (&json!(50), &json!(["row_limit"])));
    assert_eq!(read_table(&agent, &seen, "Orders", json!({"row_offset": 50}))["rows"], json!([]));
    read_table(&agent, &seen, "Send", json!({})).failed("NO_TABLE");
}

#[test]
fn a_cell_is_set_only_if_it_exists_and_differs() {
    let agent = agent();
    set_cell(&agent, "Item 2", json!("Price"), json!(1)).refused("CELL_NOT_IN_SNAPSHOT");
    set_cell(&agent, "Send", json!(1), json!(1)).refused("CELL_NOT_IN_SNAPSHOT");
    set_cell(&agent, "Item 2", json!(1), json!("a\tb")).refused("INVALID_ARGUMENTS");
    set_cell(&agent, "Item 2", json!(1), json!(4)).completed();
    agent.assert_received(&[]);

    let answer = set_cell(&agent, "Item 2", json!("quantity"), json!("7 é")).completed();
    assert_eq!((&answer["cell"]["before"], &answer["cell"]["after"]), (&json!("4"), &json!("7 é")));
    set_cell(&agent, "Item 1", json!("Paid"), json!("Yes")).completed();
    agent.assert_received(&["set 7 é > cell 4 of Item 2", "click > checkbox of Item 1"]);
}

#[test]
fn a_cell_that_reads_otherwise_or_whose_row_changed_is_unknown() {
    let effects: [(Script, _); 2] = [
        (|world| world.control("quantity2").relabel("4"), "differs"),
        (|world| world.control("Item 2").relabel("Other"), "row_changed"),
    ];
    for (effect, verdict) in effects {
        let agent = agent();
        agent.world().schedule(Moment::Write(1), effect);
        let answer = set_cell(&agent, "Item 2", json!(1), json!(9)).unknown("CELL_UNVERIFIED");
        assert_eq!(answer["cell"]["readback"], verdict);
        agent.assert_received(&["set 9 > cell 4 of Item 2"]);
    }
}
