//! Dialogs that a menu opens, and that run their own loop until they are answered.

use serde_json::{Value, json};
use testkit::{Desk, Process, Reply, Toolkit, until_some};

use crate::shell::{run, wait_for_service};
use crate::stage::{Stage, on_each};

#[track_caller]
pub fn open(stage: &Stage, path: [&str; 2]) -> Reply {
    stage.on_window("menu", json!({"path": path})).completed();
    let appears = json!({"until": "dialog_appears", "pid": stage.app.pid, "timeout_ms": 45_000});
    assert_eq!(stage.agent.call("wait", appears)["status"], "matched");
    stage.on_window("dialog", json!({})).succeeded()
}

pub fn answered(stage: &Stage) -> Value {
    let value = stage.app.wait_for(json!({"event": "answered"}))["value"].clone();
    stage.app.events().only("answered");
    value
}

on_each!(a_question_is_read_filled_in_and_answered: Gtk3, Qt6, AppKit);
fn a_question_is_read_filled_in_and_answered(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    stage.on_app("dialog", json!({})).failed("DIALOG_NOT_FOUND");
    stage.on_app("dialog_answer", json!({"button": "OK"})).refused("DIALOG_NOT_FOUND");
    let dialog = open(&stage, ["View", "Rename"]);
    // On Wayland, GTK draws the title bar itself.
    let has_title = toolkit == Toolkit::Gtk3 && testkit::compositor().is_some();
    let texts = if has_title { json!(["New name?", "Rename"]) } else { json!(["New name?"]) };
    assert_eq!(
        (&dialog["static_texts"], &dialog["text_fields"][0]["value"]),
        (&texts, &json!("old"))
    );
    assert_eq!(dialog["dialog"]["is_file_dialog"], false);
    let ok = json!({"title": "OK", "is_enabled": true, "is_default": true});
    assert!(dialog["buttons"].as_array().unwrap().contains(&ok), "{dialog}");

    let answer = |arguments| stage.on_app("dialog_answer", arguments);
    stage.app.events();
    answer(json!({"button": "Yes"})).refused("ITEM_NOT_FOUND");
    answer(json!({"field": 1, "text": "a"})).refused("ELEMENT_NOT_FOUND");
    answer(json!({"path": "/tmp/a"})).refused("UNSUPPORTED");
    answer(json!({"button": "OK", "text": "a"})).refused("INVALID_ARGUMENTS");
    let behind = stage.on_window("menu", json!({"path": ["File", "New"], "foreground": false}));
    // Only the newer compositors learn from Qt that a dialog is modal.
    if toolkit == Toolkit::Qt6 && behind.code() == "FOREGROUND_REQUIRED" {
        assert!(testkit::compositor().is_some() && behind.outcome() == "refused", "{behind}");
    } else {
        behind.refused("BLOCKED_BY_DIALOG");
    }
    stage.app.assert_untouched();
    answer(json!({"field": 0, "text": "né 世"})).completed();
    answer(json!({"button": "ok"})).completed();
    assert_eq!(answered(&stage), "né 世");
    stage.person.assert_restored();
}

on_each!(a_file_dialog_takes_a_path_and_waits_for_its_button: Gtk3, Gtk4, Qt5, Qt6);
fn a_file_dialog_takes_a_path_and_waits_for_its_button(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let path = stage.desk.folder().join("tmp/a report é.txt");
    // GTK 4.8 ignores its Open button after a typed path, a person's too.
    let count = if toolkit == Toolkit::Gtk4 { 1 } else { 2 };
    for (command, qt_button) in [("Save As...", "Save"), ("Open", "Open")].into_iter().take(count) {
        assert_eq!(open(&stage, ["File", command])["dialog"]["is_file_dialog"], true);
        stage
            .on_app("dialog_answer", json!({"path": "/no/such/folder"}))
            .refused("INVALID_ARGUMENTS");
        stage.on_app("dialog_answer", json!({"path": path})).completed();
        assert!(stage.app.events().named("answered").is_empty());
        let button =
            if matches!(toolkit, Toolkit::Gtk3 | Toolkit::Gtk4) { "OK" } else { qt_button };
        stage.on_app("dialog_answer", json!({"button": button})).completed();
        assert_eq!(answered(&stage), json!(path));
        std::fs::write(&path, "").unwrap();
    }
    stage.person.assert_restored();
}

on_each!(a_file_dialog_takes_its_path_and_button_in_one_call: Gtk3, Gtk4, Qt6);
fn a_file_dialog_takes_its_path_and_button_in_one_call(toolkit: Toolkit) {
    let stage = Stage::with_form(toolkit);
    let path = stage.desk.folder().join("tmp/at once.txt");
    open(&stage, ["File", "Save As"]);
    let answer = |button| stage.on_app("dialog_answer", json!({"path": path, "button": button}));
    answer("Store").refused("ITEM_NOT_FOUND");
    answer(if toolkit == Toolkit::Qt6 { "Save" } else { "OK" }).completed();
    assert_eq!(answered(&stage), json!(path));
    stage.person.assert_restored();
}

/// A desktop whose GTK apps leave their file dialogs to a portal.
#[cfg(target_os = "linux")]
fn with_portal() -> (Desk, [Process; 2]) {
    let mut desk = crate::desk();
    desk.set_variable("XDG_CURRENT_DESKTOP", "GNOME");
    let portals = [
        ("-gtk", "org.freedesktop.impl.portal.desktop.gtk"),
        ("", "org.freedesktop.portal.Desktop"),
    ]
    .map(|(end, name)| {
        let program = format!("/usr/libexec/xdg-desktop-portal{end}");
        let portal = Process::start(&mut desk.command(program), "xdg-desktop-portal-gtk");
        wait_for_service(&desk, name);
        portal
    });
    desk.set_variable("GTK_USE_PORTAL", 1);
    (desk, portals)
}

#[cfg(target_os = "linux")]
#[test]
fn a_denied_apps_portal_dialog_is_withheld() {
    let (desk, _portals) = with_portal();
    // Where the desktop names no parent, the person would be asked. This host has nothing to ask with.
    let _host = desk.start_host(desk.product(&["host"]).env("PATH", desk.folder().join("bin")));
    let agent = desk.approved_agent("first");
    let app = desk.app(Toolkit::Gtk3);
    app.run("native_save");
    let others = || {
        let listed = agent.call("windows", json!({})).succeeded();
        listed["windows"].as_array()?.iter().find(|it| it["target"]["pid"] != app.pid).cloned()
    };
    let dialog = until_some("it is open", others)["target"].clone();
    let script = desk.python("gtk3.py").get_args().next().unwrap().display().to_string();
    run(&desk, &["agents", "deny", "first", "--app", &script]).exited(0);
    assert!(others().is_none_or(|it| it["title"].is_null()));
    let on = json!({"pid": dialog["pid"], "window": dialog["window_id"]});
    agent.call("inspect", on).failed("APP_NOT_ALLOWED");
    let answer = json!({"target": dialog, "button": "Cancel"});
    agent.call("dialog_answer", answer).refused("APP_NOT_ALLOWED");
    assert!(app.events().named("answered").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_portals_file_dialog_is_found_through_the_app_that_asked() {
    let (desk, _portals) = with_portal();
    let stage = Stage::on(desk, Toolkit::Gtk3, &[]);
    stage.app.run("native_save");
    let dialog = until_some("it is open", || {
        Some(stage.on_app("dialog", json!({}))).filter(|it| it["dialog"]["is_file_dialog"] == true)
    });
    assert_ne!(dialog["target"]["pid"], stage.app.pid);
    let path = stage.desk.folder().join("tmp/by portal.txt");
    stage.on_app("dialog_answer", json!({"path": path})).completed();
    stage.on_window("dialog_answer", json!({"button": "Save"})).completed();
    assert_eq!(answered(&stage), json!(path));
}
