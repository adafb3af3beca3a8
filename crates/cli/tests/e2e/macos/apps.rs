//! Apps that LaunchServices starts, and a whole job in TextEdit.

use std::fs;

use serde_json::json;
use testkit::macos::{Launched, installed_fixture};
use testkit::{Toolkit, is_running, until, until_some};

use crate::shell::feed;
use crate::sights::{app_of, target_of};
use crate::stage::Stage;

#[test]
fn an_app_starts_behind_the_person_or_in_front_and_is_quit() {
    let stage = Stage::new(Toolkit::AppKit);
    let session = &stage.desk.session;
    stage.app.command("title", json!({"title": "First"}));
    for (name, activate) in [("Behind", false), ("Ahead", true)] {
        let path = installed_fixture(&stage.desk, name);
        let launch = json!({"application": {"path": path}, "activate": activate});
        let reply = stage.agent.call("launch", launch).completed();
        let launched = Launched::showing(&stage.desk, "AppKit fixture");
        let app = &reply["action"]["application"];
        assert_eq!(app["target"]["pid"], launched.pid);
        assert_eq!(app["bundle_id"], format!("test.desktop-tools.{}", name.to_lowercase()));
        if activate {
            until("it has the focus", || session.surroundings().focus == Some(launched.window));
        } else {
            stage.person.assert_restored();
        }
        stage.agent.call("quit", json!({"target": app["target"]})).completed();
        assert!(!is_running(launched.pid));
        until("its window has gone", || session.window("AppKit fixture").is_none());
    }
    let missing = json!({"application": {"bundle_id": "test.desktop-tools.missing"}});
    stage.agent.call("launch", missing).refused("APP_NOT_FOUND");
}

#[test]
fn a_document_is_written_and_saved_in_textedit() {
    const TITLE: &str = "desktop-tools-letter";
    let mut stage = Stage::new(Toolkit::AppKit);
    let path = stage.desk.folder().join(format!("{TITLE}.txt"));
    fs::write(&path, "Draft").unwrap();
    // A new instance without restored windows, which has none of the person's documents.
    let mut open = stage.desk.command("/usr/bin/open");
    open.args(["-n", "-F", "-b", "com.apple.TextEdit"]).arg(&path);
    feed(open.args(["--args", "-ApplePersistenceIgnoreState", "YES"]), b"").exited(0);
    let editor = Launched::showing(&stage.desk, TITLE);
    stage.desk.session.activate(editor.window);
    stage.person.return_to_work();

    let window = json!({"pid": editor.pid, "window": editor.window});
    let (seen, page) = until_some("the document is shown", || {
        let seen = stage.agent.call("inspect", window.clone());
        let page = seen.elements().iter().find(|it| it["role"] == "textArea")?["id"].clone();
        Some((seen, page))
    });
    let typing = json!({"element": page, "text": "Dear Ada,\n"});
    let typed = stage.agent.act("type", &seen, typing).completed();
    let caret = json!({"element": page, "text": "\n", "selection": "cursor_after"});
    let placed = stage.agent.act("select", &typed, caret).completed();
    stage.agent.act("insert", &placed, json!({"text": "42", "route": "type"})).completed();
    stage.person.assert_undisturbed();

    let target = target_of(&stage.agent, &window);
    stage.agent.call("menu", json!({"target": target, "path": ["File", "Save"]})).completed();
    until("the file holds it", || fs::read_to_string(&path).is_ok_and(|it| it == "Dear Ada,\n42"));
    stage.person.assert_restored();
    stage.agent.call("quit", json!({"target": app_of(&target)})).completed();
    assert!(!is_running(editor.pid));
}
