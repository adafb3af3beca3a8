//! The checks in the Finder, which the files in a folder of ours judge.

use std::fs;

use serde_json::json;

use super::trial::{Trial, then};

pub fn run(trial: &Trial) -> std::io::Result<()> {
    let (shown, outside) = (trial.folder.join(&trial.word), trial.folder.join("pasted.txt"));
    fs::create_dir(&shown)?;
    fs::write(shown.join("listed.txt"), "")?;
    fs::write(&outside, "")?;
    let earlier = trial.windows();
    let open =
        json!({ "item": { "path": shown }, "application": { "bundle_id": "com.apple.finder" } });
    trial.check_start(
        "open",
        || trial.machine.call("open", open),
        || trial.new_window(&earlier).is_some(),
    );
    let Some(window) = trial.await_window(&earlier) else { return Ok(()) };
    trial.check_read("inspect", || trial.on(window, "inspect", json!({})), "ui_elements", "listed");

    let paste = json!({ "format": "files", "paths": [outside] });
    trial.check(
        "paste a file",
        || trial.act(window, "insert", paste),
        || shown.join("pasted.txt").exists(),
    );
    let has_folder =
        || fs::read_dir(&shown).into_iter().flatten().flatten().any(|it| it.path().is_dir());
    if trial.check(
        "New Folder from the menu",
        || trial.choose(window, "Command+Shift+N"),
        has_folder,
    ) {
        let name = || trial.act(window, "insert", json!({ "text": "named", "route": "type" }));
        let enter = || trial.act(window, "key", json!({ "key": "enter" }));
        trial.check("name it by keys", || then(name(), enter), || shown.join("named").is_dir());
    }
    trial.check(
        "close",
        || trial.on(window, "close", json!({})),
        || trial.new_window(&earlier).is_none(),
    );
    Ok(())
}
