//! Sheets, and the Open and Save panels.

use serde_json::json;
use testkit::{Picture, Toolkit};

use super::row;
use crate::stage::Stage;
use crate::tools::dialogs::{answered, open};

#[test]
fn a_sheet_is_a_dialog_of_its_own_that_blocks_only_its_parent() {
    let mut stage = Stage::new(Toolkit::AppKit);
    stage.app.run("second_window");
    let second = stage.cover_new_window("Second window");
    let sheet = stage.open_dialog();
    let listed = stage.agent.call("windows", json!({"pid": stage.app.pid})).succeeded();
    let own = row(&listed["windows"], |it| it["target"]["window_id"] == sheet);
    assert_eq!(own["sheet_of_window_id"], stage.app.window);
    assert_eq!(own["target"]["bounds"], stage.desk.session.bounds(sheet).json());
    stage.act_on("click", "Count", json!({})).refused("BLOCKED_BY_DIALOG");
    stage.assert_nothing_happened();

    stage
        .click(&stage.agent.inspect_with(&stage.app, json!({"window": second})), "Second")
        .completed();
    assert_eq!(stage.app.events().fields("clicked", "control"), json!(["second"]));
    let question = stage.agent.inspect_with(&stage.app, json!({"window": sheet}));
    assert!(question.find("Count").is_none(), "{question}");
    assert!(question.picture().share_of(Picture::COVER) < 0.01);
    stage.on_window("dialog_answer", json!({"button": "OK"})).completed();
    answered(&stage);
    stage.person.assert_restored();
}

#[test]
fn a_panel_takes_a_path_only_in_the_foreground_and_waits_for_its_button() {
    let stage = Stage::with_form(Toolkit::AppKit);
    let path = stage.desk.folder().join("tmp/a report.txt");
    for (command, button) in [("Save As…", "Save"), ("Open…", "Open")] {
        assert_eq!(open(&stage, ["File", command])["dialog"]["is_file_dialog"], true);
        stage.on_app("dialog_answer", json!({"path": path})).refused("FOREGROUND_REQUIRED");
        stage.on_app("dialog_answer", json!({"path": path, "foreground": true})).delivered();
        assert!(stage.app.events().named("answered").is_empty());
        stage.on_app("dialog_answer", json!({"button": button})).completed();
        // A panel may call /private/tmp by its other name.
        std::fs::write(&path, "").unwrap();
        let chosen = std::fs::canonicalize(answered(&stage).as_str().expect("a path"));
        assert_eq!(chosen.unwrap(), path);
    }
    stage.person.assert_restored();
}
