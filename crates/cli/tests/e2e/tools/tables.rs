//! `read` and `set_cell`.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit};

use crate::stage::{Stage, on_each};

#[track_caller]
pub fn read_table(stage: &Stage, seen: &Reply, options: Value) -> Reply {
    let scope = json!({"table": true, "scope": {"snapshot": seen.snapshot(), "element": seen.id("Orders")}});
    stage.agent.call("read", stage.app.target(testkit::merged(scope, options))).succeeded()
}

#[track_caller]
pub fn set_cell(stage: &Stage, row: usize, column: Value, value: Value) -> Reply {
    let seen = stage.look();
    let row = read_table(stage, &seen, json!({"max_rows": 5}))["rows"][row]["element"].clone();
    let cell = json!({"table": seen.id("Orders"), "row": row, "column": column, "value": value});
    stage.agent.act("set_cell", &seen, stage.app.target(cell))
}

on_each!(text_is_read_whole_and_a_password_never: Gtk3, Gtk4, Qt6, Chromium, Firefox, AppKit);
fn text_is_read_whole_and_a_password_never(toolkit: Toolkit) {
    let stage = Stage::new(toolkit);
    let notes = "héllo 世界\n".repeat(300) + "the end";
    stage.edit("password", "hunter2");
    stage.edit("notes", &notes);
    let arguments = json!({"until": "text_contains", "text": "the end"});
    assert_eq!(stage.agent.call("wait", stage.app.target(arguments))["status"], "matched");
    let read = stage.agent.call("read", stage.app.target(json!({}))).succeeded();
    let text = read["text"].as_str().unwrap();
    assert!(
        text.contains(&notes) && text.contains("Row 99\nRow 100") && !text.contains("hunter2"),
        "{text}"
    );
    assert_eq!((text.matches("Count: 0").count(), &read["truncated"]), (1, &json!(false)));

    let seen = stage.look();
    let scope = json!({"snapshot": seen.snapshot(), "element": seen.id("List")});
    let list = json!({"scope": scope, "table": true, "row_offset": 98});
    let rows = stage.agent.call("read", stage.app.target(list)).succeeded();
    assert_eq!((&rows["rows"][1]["cells"], &rows["row_count"]), (&json!(["Row 100"]), &json!(100)));
    let scope = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
    stage
        .agent
        .call("read", stage.app.target(json!({"scope": scope, "table": true})))
        .failed("NO_TABLE");
    stage.assert_nothing_happened();
}

on_each!(a_table_is_read_in_pages_and_a_cell_is_set: Gtk3, Qt6, Chromium, Firefox, AppKit);
fn a_table_is_read_in_pages_and_a_cell_is_set(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let first_two = |list: &Value| json!(list.as_array().unwrap_or_else(|| panic!("{list}"))[..2]);
    let page = read_table(&stage, &stage.look(), json!({"row_offset": 250, "max_rows": 20}));
    assert_eq!(
        (first_two(&page["columns"]), &page["row_count"]),
        (json!(["Item", "Quantity"]), &json!(300))
    );
    assert_eq!(
        (first_two(&page["rows"][19]["cells"]), &page["rows"][19]["index"]),
        (json!(["Item 269", "538"]), &json!(269))
    );
    assert_eq!(page["truncation"], json!(["row_limit"]));
    assert_eq!(read_table(&stage, &stage.look(), json!({"row_offset": 300}))["rows"], json!([]));

    set_cell(&stage, 2, json!("Price"), json!(1)).refused("CELL_NOT_IN_SNAPSHOT");
    set_cell(&stage, 2, json!(1), json!(4)).completed();
    stage.assert_nothing_happened();
    let reply = set_cell(&stage, 2, json!("quantity"), json!("7 é")).completed();
    assert_eq!((&reply["cell"]["before"], &reply["cell"]["after"]), (&json!("4"), &json!("7 é")));
    assert_eq!(
        stage.app.events().named("cell").last().copied(),
        Some(&json!({"event": "cell", "row": 2, "column": 1, "value": "7 é"}))
    );

    assert_eq!(set_cell(&stage, 3, json!("Item"), json!("x")).code(), "CELL_NOT_EDITABLE");
    let events = stage.app.events();
    assert!(events.named("cell").is_empty() && events.named("activated").is_empty(), "{events}");
    stage.person.assert_undisturbed();
}

#[cfg(target_os = "linux")]
#[test]
fn a_sheets_number_reads_back_although_it_is_shown_rounded() {
    let stage = Stage::new(Toolkit::LibreOffice);
    stage.app.command("round", json!({"cell": "A1"}));
    // Calc loads much at the first key, and its receipt may be overdue.
    let expect = json!({"until": "element_appears", "element": {"role": "cell", "value": "7"}, "timeout_ms": 10_000});
    let seen = stage.act("insert", json!({"text": "7\n", "expect": expect})).completed();
    let table = &seen.elements().iter().find(|it| it["role"] == "table").unwrap()["id"];
    let cell = json!({"table": table, "row": seen.id("A1"), "column": "A", "value": 3.25});
    let reply = stage.agent.act("set_cell", &seen, stage.app.target(cell)).completed();
    let state = stage.app.state();
    assert_eq!((&state["formula"], &state["text"]), (&json!("3.25"), &json!("3")));
    assert_eq!(reply["action"]["evidence"], "read_back");

    let scope = json!({"snapshot": seen.snapshot(), "element": table});
    let first_row = json!({"scope": scope, "table": true, "max_rows": 1});
    assert_eq!(stage.agent.call("read", stage.app.target(first_row))["columns_searched"], 9);
}

#[cfg(target_os = "linux")]
#[test]
fn a_cell_keeps_its_id_although_qt_makes_it_anew() {
    let stage = Stage::with_form(Toolkit::Qt6);
    let first = stage.look();
    set_cell(&stage, 1, json!("Quantity"), json!(77)).completed();
    let second = stage.look();
    assert_eq!(first.id("Item 2"), second.id("Item 2"));
    let cell =
        json!({"table": first.id("Orders"), "row": first.id("Item 2"), "column": 1, "value": 9});
    stage.agent.act("set_cell", &second, stage.app.target(cell)).completed();
    assert_eq!(stage.app.events().fields("cell", "row"), json!([1, 2]));
}

#[test]
fn a_checkbox_in_a_cell_is_set() {
    let stage = Stage::with_form(Toolkit::USUAL);
    set_cell(&stage, 1, json!("Paid"), json!("Yes")).completed().golden();
    assert_eq!(stage.app.events().fields("cell", "value"), json!([true]));
    read_table(&stage, &stage.look(), json!({"max_rows": 2})).golden();
    // The same number, and another text.
    set_cell(&stage, 1, json!("Quantity"), json!("002")).completed();
    assert_eq!(stage.app.events().fields("cell", "value"), json!(["002"]));
}

#[cfg(target_os = "linux")]
#[test]
fn blank_cells_in_typed_text_keep_their_places() {
    let stage = Stage::new(Toolkit::LibreOffice);
    // Calc loads much at the first key, and its receipt may be overdue.
    let expect = json!({"until": "element_appears", "element": {"role": "cell", "value": "7"}, "timeout_ms": 10_000});
    stage.act("insert", json!({"text": "7\n", "expect": expect})).completed();
    let typed = stage.act("insert", json!({"text": "1\t\t3\n\t\t\t4\n"})).completed();
    assert_eq!(typed["action"]["evidence"], "read_back");
    let values = ["A2", "B2", "C2", "C3", "D3"].map(|name| &typed.element(name)["value"]);
    assert_eq!(values, ["1", "", "3", "", "4"]);
}
