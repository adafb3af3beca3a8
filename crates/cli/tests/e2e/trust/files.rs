//! Writing a file is an action, for consent, the pause and the log.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::desk;
use crate::shell::run;

#[test]
fn only_an_agent_that_may_act_writes_a_file() {
    let desk = desk();
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("one"));
    let (photo, new) = (desk.folder().join("photo.png"), desk.folder().join("new.png"));
    fs::write(&photo, "the only copy").unwrap();
    let assert_each_fails = |code| {
        for (tool, arguments) in [
            ("screen", json!({"save_path": photo, "overwrite": true})),
            ("screen", json!({"save_path": new})),
            ("inspect", json!({"pid": 1, "window": 1, "save_path": new})),
            ("clipboard_read", json!({"format": "image", "save_path": new})),
        ] {
            agent.call(tool, arguments).failed(code);
        }
        agent.call("screen", json!({})).succeeded();
    };
    run(&desk, &["pause"]).exited(0);
    assert_each_fails("PAUSED");
    desk.confirm(&["resume"]);
    run(&desk, &["agents", "observe", "one"]).exited(0);
    assert_each_fails("OBSERVE_ONLY");
    desk.confirm(&["agents", "allow", "one"]);
    fs::set_permissions(&photo, fs::Permissions::from_mode(0o444)).unwrap();
    agent.call("screen", json!({"save_path": photo, "overwrite": true})).failed("FILE_EXISTS");
    assert!(fs::read(&photo).unwrap() == b"the only copy" && !new.exists());

    agent.call("screen", json!({"save_path": new})).succeeded();
    assert!(fs::read(&new).unwrap().starts_with(b"\x89PNG"));
    let logged = run(&desk, &["log", "-n", "3"]).rows();
    let outcomes: Vec<_> = logged.iter().map(|entry| &entry["outcome"]).collect();
    assert_eq!(outcomes, ["read", "refused", "completed"]);
}
