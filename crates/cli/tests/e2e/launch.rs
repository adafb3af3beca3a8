//! `apps` and `launch`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use testkit::{Desk, Reply, Toolkit, until, until_some};

use crate::stage::Stage;

fn script(desk: &Desk, name: &str, body: &str) -> String {
    let path = desk.folder().join(name);
    std::fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

fn launch(stage: &Stage, application: Value) -> Reply {
    stage.agent.call("launch", json!({"application": application}))
}

/// The launched app's window, which on a busy machine may come after the reply.
fn window_of(stage: &Stage, launched: &Reply) -> Value {
    let pid = &launched["action"]["application"]["target"]["pid"];
    let appears = json!({"until": "window_appears", "pid": pid, "timeout_ms": 45_000});
    assert_eq!(stage.agent.call("wait", appears)["status"], "matched");
    stage.agent.call("windows", json!({"pid": pid}))["windows"][0]["target"].clone()
}

#[test]
fn an_installed_app_starts_behind_the_person_and_outlives_the_host() {
    let mut stage = Stage::new(Toolkit::Tk);
    let launched = launch(&stage, json!({"bundle_id": "org.xfce.mousepad"})).completed();
    let window = window_of(&stage, &launched);
    stage.person.assert_restored();

    stage.restart_host();
    let apps = stage.agent.call("apps", json!({"query": " MOUSE"})).succeeded();
    assert_eq!((&apps["filter"]["matched"], &apps["filter"]["total"]), (&json!(1), &json!(3)));
    assert_eq!(apps["apps"][0]["bundle_id"], "org.xfce.mousepad");
    assert_eq!(apps["apps"][0]["pid"], window["pid"]);
    assert_eq!(apps["system"]["focus"]["pid"], stage.person.cover.pid);
}

#[test]
fn activate_brings_it_to_the_front() {
    let stage = Stage::new(Toolkit::Tk);
    let arguments = json!({"application": {"path": "/usr/bin/xterm"}, "activate": true});
    let window = window_of(&stage, &stage.agent.call("launch", arguments).completed());
    until("it has the focus", || {
        stage.desk.session.surroundings().focus == window["window_id"].as_u64()
    });
}

#[test]
fn the_window_of_a_wrappers_child_is_the_launched_one() {
    let stage = Stage::new(Toolkit::Tk);
    let path = script(&stage.desk, "a $name; with spaces", "xterm -T Wrapped & wait");
    let launched = launch(&stage, json!({"path": path})).completed();
    let window = until_some("it is shown", || stage.desk.session.window("Wrapped"));
    assert_eq!(launched["action"]["created_windows"]["windows"][0]["target"]["window_id"], window);
    assert_eq!(launched["action"]["application"]["path"], path);
    stage.person.assert_restored();
}

#[test]
fn what_cannot_start_is_refused_and_what_fails_is_not_completed() {
    let stage = Stage::new(Toolkit::Tk);
    let similar = launch(&stage, json!({"bundle_id": "xfce.mouse"})).refused("APP_NOT_FOUND");
    assert!(similar["action"]["error"]["hint"].as_str().unwrap().contains("org.xfce.mousepad"));
    launch(&stage, json!({"path": "/no/such/program"})).refused("APP_NOT_FOUND");
    launch(&stage, json!({"path": "xterm"})).refused("INVALID_ARGUMENTS");
    launch(&stage, json!({"path": stage.desk.folder()})).refused("LAUNCH_FAILED");

    let path = script(&stage.desk, "failing", "echo ran >> ~/runs; exit 3");
    assert_eq!(launch(&stage, json!({"path": path})).unknown().code(), "LAUNCH_FAILED");
    assert_eq!(std::fs::read(stage.desk.folder().join("home/runs")).unwrap(), b"ran\n");
    stage.assert_nothing_happened();
}

/// The calls run side by side, since each of the first two takes the whole wait.
#[test]
fn only_what_shows_in_a_window_is_completed() {
    let stage = Stage::new(Toolkit::Gtk3);
    let document = stage.desk.folder().join("notes.txt");
    std::fs::write(&document, "text").unwrap();
    let begin = |tool, name, body, more| {
        let application = json!({"application": {"path": script(&stage.desk, name, body)}});
        stage.agent.begin(tool, testkit::merged(application, more))
    };
    let other = json!({"item": {"path": stage.desk.folder().join("home")}});
    let ended = begin("open", "ended", "true", other);
    let hidden = begin("launch", "hidden", "exec sleep 60", json!({}));
    let slow = begin("launch", "slow", "(sleep 10; xterm -T Slow) &", json!({}));
    let handed = begin("open", "handed", "touch ~/handed", json!({"item": {"path": document}}));
    until("it has run", || stage.desk.folder().join("home/handed").exists());
    stage.app.command("title", json!({"title": "notes.txt - Editor"}));

    assert_eq!(stage.agent.finish(handed).completed()["application"]["pid"], stage.app.pid);
    let slow = stage.agent.finish(slow).completed();
    assert_eq!(slow["action"]["created_windows"]["windows"][0]["title"], "Slow");
    for call in [ended, hidden] {
        assert_eq!(stage.agent.finish(call).unknown().code(), "DESKTOP_ACTION_UNVERIFIED");
    }
}

#[test]
fn a_document_that_a_running_app_has_open_already_is_completed() {
    let stage = Stage::new(Toolkit::Tk);
    let document = stage.desk.folder().join("pets.txt");
    std::fs::write(&document, "a cat").unwrap();
    let arguments =
        json!({"item": {"path": document}, "application": {"bundle_id": "org.xfce.mousepad"}});
    let open =
        || stage.agent.call("open", arguments.clone()).completed()["application"]["pid"].clone();
    assert_eq!(open(), open());
}

fn install(desk: &Desk, id: &str, keys: &str) {
    let folder = desk.folder().join("home/.local/share/applications");
    std::fs::create_dir_all(&folder).unwrap();
    let entry = format!("[Desktop Entry]\nType=Application\n{keys}\n");
    std::fs::write(folder.join(format!("{id}.desktop")), entry).unwrap();
}

#[test]
fn an_app_is_listed_and_launched_by_its_name() {
    let stage = Stage::new(Toolkit::Tk);
    for (id, name) in [("one", "Quill Notes"), ("two", "Quill Mail")] {
        let program = script(&stage.desk, &format!("quill-{id}"), &format!("exec xterm -T {id}"));
        install(&stage.desk, id, &format!("Name={name}\nExec={program}\nKeywords=plume;"));
    }
    install(&stage.desk, "gone", "Name=Quill Gone\nExec=/no/such/program");
    install(&stage.desk, "unlisted", "Name=Quill Helper\nExec=true\nNoDisplay=true");
    let query = json!({"installed": true, "query": "PLUME "});
    assert_eq!(
        stage.agent.call("apps", query.clone())["installed"],
        json!([{"name": "Quill Mail", "bundle_id": "two"}, {"name": "Quill Notes", "bundle_id": "one"}])
    );
    assert_eq!(
        stage.desk.model().call("apps", query)["installed"][0],
        json!({"name": "Quill Mail"})
    );

    let several = launch(&stage, json!({"name": "quill"})).refused("TARGET_AMBIGUOUS").to_string();
    assert!(several.contains("2 installed") && several.contains("Quill Mail"), "{several}");
    assert!(
        launch(&stage, json!({"name": "Quil"}))
            .refused("APP_NOT_FOUND")
            .to_string()
            .contains("Quill Notes")
    );
    launch(&stage, json!({"name": "Quill Mail", "bundle_id": "one"})).refused("INVALID_ARGUMENTS");
    for (name, title) in [(" quill  MAIL", "two"), ("quill-one", "one")] {
        assert_eq!(stage.desk.session.window(title), None);
        launch(&stage, json!({"name": name})).completed();
        assert!(stage.desk.session.window(title).is_some());
    }
}

/// The only window that the call reports as new, which must be shown.
#[track_caller]
fn created(reply: &Reply) -> &Value {
    let [only] = &reply["action"]["created_windows"]["windows"].as_array().unwrap()[..] else {
        panic!("not one window: {reply}");
    };
    assert_eq!(only["target"]["is_minimized"], false, "{reply}");
    only
}

#[test]
fn a_splash_screen_is_passed_and_a_look_waits_until_the_window_is_painted() {
    let stage = Stage::new(Toolkit::Tk);
    let late = stage.desk.python("late.py");
    let fixture = late.get_args().next().unwrap().display();
    let path = script(&stage.desk, "late", &format!("exec /usr/bin/python3 '{fixture}' \"$@\""));
    let launched = launch(&stage, json!({"path": path})).completed();
    let Value::Object(target) = &created(&launched)["target"] else { panic!("{launched}") };
    assert_eq!(created(&launched)["title"], "Late");
    let window = json!({"pid": target["pid"], "window": target["window_id"]});
    let seen = stage.agent.call("inspect", window).succeeded();
    seen.element("Ready");
    assert!(seen.picture().share_of([0, 0, 0]) < 0.5);

    let document = stage.desk.folder().join("plan.txt");
    std::fs::write(&document, "").unwrap();
    let opened = stage
        .agent
        .call("open", json!({"item": {"path": document}, "application": {"path": path}}));
    assert_eq!(created(&opened.completed())["title"], "plan.txt - Late");
}

#[test]
fn libreoffice_is_reported_by_its_documents_window_on_a_cold_start() {
    let stage = Stage::new(Toolkit::Tk);
    let document = stage.desk.folder().join("budget.fods");
    let office = "urn:oasis:names:tc:opendocument:xmlns:office:1.0";
    let sheet = format!(
        r#"<?xml version="1.0"?><office:document xmlns:office="{office}" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet/></office:body></office:document>"#
    );
    std::fs::write(&document, sheet).unwrap();
    let arguments = json!({"item": {"path": document}, "application": {"name": "calc"}});
    let opened = stage.agent.call("open", arguments).completed();
    let first = &opened["action"]["created_windows"]["windows"][0];
    assert!(first["title"].as_str().is_some_and(|it| it.starts_with("budget.fods")), "{opened}");
    assert_eq!(first["target"]["pid"], opened["action"]["application"]["target"]["pid"]);
}
