//! The checks in TextEdit, which the saved file judges.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::trial::{OwnWindow, Trial, then};

const DRAFT: &str = "Desktop Tools draft";
/// The new instance restores none of the person's documents, and corrects no text.
const SETTINGS: [&str; 6] = [
    "-ApplePersistenceIgnoreState",
    "YES",
    "-NSAutomaticSpellingCorrectionEnabled",
    "NO",
    "-NSAutomaticCapitalizationEnabled",
    "NO",
];

pub fn run(trial: &Trial) -> std::io::Result<()> {
    let (file, earlier) = (trial.folder.join(format!("{}.txt", trial.word)), trial.windows());
    fs::write(&file, DRAFT)?;
    // The tool `open` would hand the file to the instance that has the person's documents.
    let mut open = Command::new("/usr/bin/open");
    open.args(["-g", "-n", "-b", "com.apple.TextEdit"]).arg(&file).arg("--args").args(SETTINGS);
    if !trial.machine.run(&mut open) {
        return Err(std::io::Error::other("TextEdit did not start"));
    }
    if let Some(window) = trial.await_window(&earlier) {
        look(trial, window);
        edit(trial, window, &|| fs::read_to_string(&file).unwrap_or_default());
        trial.check_quit(window);
    }
    Ok(())
}

fn look(trial: &Trial, window: OwnWindow) {
    trial.check_read("inspect", || trial.on(window, "inspect", json!({})), "ui_elements", DRAFT);
    trial.check_read("read", || trial.on(window, "read", json!({})), "text", DRAFT);
    let recognize = || trial.on(window, "inspect", json!({ "ocr": true }));
    trial.check_read("picture and its text", recognize, "recognized_text", "Tools");
}

fn edit(trial: &Trial, window: OwnWindow, saved: &dyn Fn() -> String) {
    let save = || trial.choose(window, "Command+S");
    // TextEdit may save any other letter in an encoding of its choice.
    let replace =
        || trial.act(window, "type", json!({ "element": "textArea", "text": "Ada 1 2 3" }));
    if !trial.check(
        "type, and Save from the menu",
        || then(replace(), save),
        || saved() == "Ada 1 2 3",
    ) {
        return trial.give_up("Only a saved file shows what TextEdit holds.");
    }
    // Save follows a refusal too, which shows whether that was true.
    let check = |name, edit: &dyn Fn() -> protocol::Reply, text: &str| {
        let edit_and_save = || {
            let (edited, saving) = (edit(), save());
            then(edited, || saving)
        };
        trial.check(name, edit_and_save, || saved().contains(text));
    };
    let insert = |arguments| trial.act(window, "insert", arguments);
    let select = || trial.act(window, "select", json!({ "element": "textArea", "text": "2" }));
    check("select, and insert", &|| then(select(), || insert(json!({ "text": "40" }))), "1 40 3");
    check("insert as keys", &|| insert(json!({ "text": "A5", "route": "type" })), "A5");
    check("key", &|| trial.act(window, "key", json!({ "key": "6" })), "6");
    check("paste", &|| insert(json!({ "text": "77", "route": "paste" })), "77");
    let steps =
        json!({ "steps": [{ "tool": "insert", "text": "8" }, { "tool": "insert", "text": "9" }] });
    check("steps", &|| trial.on(window, "steps", steps.clone()), "89");
}
