//! Blocks of cells in LibreOffice Calc, judged by the state of its sheet.

use serde_json::{Value, json};
use testkit::{Reply, Toolkit};

use crate::stage::Stage;

fn calc() -> Stage {
    Stage::new(Toolkit::LibreOffice)
}

#[track_caller]
fn set_cells(stage: &Stage, at: &str, rows: Value) -> Reply {
    stage.act("set_cells", json!({"at": at, "rows": rows}))
}

#[track_caller]
fn read(stage: &Stage, range: &str) -> Reply {
    stage.agent.call("read", stage.app.target(json!({"range": range})))
}

#[track_caller]
fn formulas(stage: &Stage, cells: &str) -> Value {
    stage.app.command("formulas", json!({"cells": cells}))["rows"].take()
}

#[test]
fn a_block_is_set_and_read_with_its_formulas() {
    let stage = calc();
    stage.app.command("put", json!({"cells": {"A2": "kept", "C1": "gone", "C2": "two\nlines"}}));
    stage.app.run("add_shape");
    let rows = json!([["Apples", 3, ""], [null, "4.5", true], ["=b1*2", "=SUM(B1:B2)"]]);
    stage
        .act("set_cells", json!({"at": "a1", "rows": rows, "observe": "none"}))
        .completed()
        .golden();
    assert_eq!(
        formulas(&stage, "A1:C3"),
        json!([["Apples", "3", ""], ["kept", "4.5", "1"], ["=B1*2", "=SUM(B1:B2)", ""]])
    );
    let block = read(&stage, "$D$4:a1").succeeded();
    assert_eq!(block["cells"], json!([["Apples", "3"], ["kept", "4.5", "TRUE"], ["6", "7.5"]]));
    assert_eq!(block["formulas"][0], json!({"cell": "A3", "formula": "=B1*2"}));
    stage.act("select", json!({"range": "b3"})).completed();
    assert_eq!(read(&stage, "B3")["formulas"][0]["formula"], "=SUM(B1:B2)");

    set_cells(&stage, "AB200000", json!([["far"]])).completed();
    assert_eq!(formulas(&stage, "AB200000"), json!([["far"]]));
    set_cells(&stage, "A9", json!([[1]])).completed();
    assert_eq!(read(&stage, "AB200000")["cells"], json!([["far"]]));
    stage.person.assert_undisturbed();
}

#[test]
fn nothing_is_corrected_or_completed_and_a_changed_value_is_not_completed() {
    let stage = calc();
    stage.app.run("complete_input");
    let texts = ["Applesauce", "Apples", "App", "APPLES", "teh", "\"a\" -- (c) 世界🙂", "one\ntwo"];
    let rows = json!(texts.map(|text| [text]));
    set_cells(&stage, "A1", rows.clone()).completed();
    assert_eq!(formulas(&stage, "A1:A7"), rows);
    set_cells(&stage, "B1", json!([["007", "7%", "2031-12-24", "$1,200.50", "18:00", 0]]))
        .completed();
    assert_eq!(formulas(&stage, "B1:C1"), json!([["'007", "0.07"]]));

    let changed = set_cells(&stage, "B2", json!([["fine", "Dec 24 2031"]])).unknown();
    assert_eq!(changed.code(), "CELL_UNVERIFIED");
    assert!(changed["action"]["error"]["message"].as_str().unwrap().contains("C2 reads"));
    stage.person.assert_undisturbed();
}

#[test]
fn a_dialog_stops_the_block() {
    let stage = calc();
    stage.app.command("allow_only_numbers", json!({"cell": "B1"}));
    let reply = set_cells(&stage, "A1", json!([["first", "word", "third"]])).unknown();
    assert!(reply["action"]["error"]["message"].as_str().unwrap().contains("B1"), "{reply}");
    stage.on_app("dialog_answer", json!({"button": "OK"})).completed();
    assert_eq!(formulas(&stage, "A1:C1"), json!([["first", "", ""]]));
}

#[test]
fn a_block_that_cannot_be_set_is_refused() {
    let stage = calc();
    for (at, rows) in [
        ("A", json!([[1]])),
        ("A1", json!([[null]])),
        ("A1", json!(["a", "b"])),
        ("A1", json!([["a\tb"]])),
        ("A1:B1", json!([[1, 2, 3]])),
        ("A1", json!([vec![1; 201]])),
        ("A1048576", json!([[1], [2]])),
    ] {
        set_cells(&stage, at, rows).refused("INVALID_ARGUMENTS");
    }
    read(&stage, "A1:Z1000").failed("INVALID_ARGUMENTS");
    stage.act("select", json!({"range": "A1", "text": "a"})).refused("INVALID_ARGUMENTS");
    stage.assert_nothing_happened();

    stage.act("key", json!({"key": "f2"})).completed();
    set_cells(&stage, "B1", json!([[1]])).refused("CELL_NOT_EDITABLE");
    stage.act("key", json!({"key": "escape"})).completed();
    stage.app.run("protect");
    set_cells(&stage, "B1", json!([[1]])).refused("CELL_NOT_EDITABLE");
    assert_eq!(formulas(&stage, "A1:B1"), json!([["", ""]]));
}

#[test]
fn a_range_is_selected_and_made_bold() {
    let stage = calc();
    for (written, range) in
        [("c9:$A$1", "A1:C9"), ("B2:F900", "B2:F900"), ("d4", "D4"), ("A1:B2", "A1:B2")]
    {
        stage.act("select", json!({"range": written})).completed();
        assert_eq!(stage.app.state()["selection"], range);
    }
    stage.act_on("click", "Bold", json!({})).completed();
    let is_bold = |cell| stage.app.command("state", json!({"cell": cell}))["bold"] == true;
    assert_eq!(["A1", "B2", "C2", "D4"].map(is_bold), [true, true, false, false]);

    // This puts the focus in the Name Box.
    stage.act("key", json!({"key": "ctrl+shift+f5"})).completed();
    set_cells(&stage, "A1", json!([[1]])).refused("FOCUS_CHANGED");
    stage.act("select", json!({"range": "C3"})).completed();
    assert_eq!(stage.app.state()["selection"], "C3");
    stage.person.assert_undisturbed();
}

#[test]
fn frozen_merged_and_hidden_cells_are_listed_set_and_selected() {
    let stage = calc();
    stage.app.command("merge", json!({"cells": "A1:C1"}));
    stage.app.command("hide_rows", json!({"cells": "A6:A7"}));
    let seen = stage.look();
    assert!(seen.find("A6").is_none() && seen.bounds("B8").x == seen.bounds("B2").x);
    stage.click(&seen, "C8").completed();
    assert_eq!(stage.app.state()["cursor"], "C8");

    stage.app.run("freeze");
    let rows = json!([[1, 2], [3, 4], [5, 6]]);
    set_cells(&stage, "A5", rows).completed();
    set_cells(&stage, "D1", json!([["top"], ["below"]])).completed();
    assert_eq!(formulas(&stage, "A5:B7"), json!([["1", "2"], ["3", "4"], ["5", "6"]]));
    assert_eq!(formulas(&stage, "D1:D2"), json!([["top"], ["below"]]));
    for range in ["A2:D300", "D1", "A4:B5"] {
        stage.act("select", json!({"range": range})).completed();
        assert_eq!(stage.app.state()["selection"], range);
    }
}

#[test]
fn a_model_reads_no_blank_cells_and_only_what_an_edit_changed() {
    let stage = calc();
    let model = stage.desk.model();
    let seen = model.inspect(&stage.app);
    let cells = |reply: &Reply| reply.outline().lines().filter(|it| it.contains(" cell ")).count();
    assert!(cells(&seen) == 2 && seen.outline().contains("blank cells"), "{}", seen.outline());
    assert!(seen.texts.concat().len() <= 4000, "{:?}", seen.texts);
    assert!(seen["offscreen_omitted"].as_u64() < Some(100) && seen["truncated"].is_null());
    let after = model.act("set_cells", &seen, json!({"at": "A1", "rows": [["Ada"]]})).completed();
    assert!(after.texts.concat().len() <= 500, "{:?}", after.texts);

    let query = stage.app.target(json!({"query": "D6"}));
    let found = model.call("inspect", query).succeeded();
    assert!(cells(&found) == 1 && found["omitted"].is_null(), "{found}");
}

#[test]
fn a_cell_of_a_second_document_is_clicked() {
    let mut stage = calc();
    stage.look();
    stage.app.run("another_document");
    stage.app.window = stage.cover_new_window("Second - LibreOffice Calc");
    stage.act_on("click", "D6", json!({})).completed();
    assert_eq!(stage.app.state()["cursor"], "D6");
}
