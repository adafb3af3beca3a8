//! Programs with arguments, a folder, output and an exit status.

use std::os::unix::fs::PermissionsExt;

use desktop_tools_macos::system::{AppRequest, Workspace};
use desktop_tools_macos::value::Value as Attribute;
use platform::Launcher;
use serde_json::json;

use crate::desk::*;
use crate::system::Simulated;

#[test]
fn a_command_runs_in_its_folder_and_its_childs_window_and_its_output_are_found() {
    let desk = Desk::new();
    let command = json!({ "application": { "name": "sh" }, "args": ["dev"], "env": { "MODE": "test" }, "cwd": "/usr" });
    let reply = desk.call("launch", command);
    assert_outcome(&reply, "completed read_back");
    assert_eq!(reply["action"]["created_windows"]["windows"][0]["title"], "Preview");
    let read = desk.call("read", json!({ "on": "Preview", "output": true }));
    assert_eq!(
        read["output"].as_str().map(str::trim),
        Some(r#"["dev"] in "/usr" with Some("test")"#)
    );
}

#[test]
fn a_program_that_fails_gives_its_status_and_last_output() {
    let reply = Desk::new()
        .call("launch", json!({ "application": { "path": "/bin/sh" }, "args": ["fail"] }));
    assert_outcome(&reply, "unknown LAUNCH_FAILED");
    assert_eq!(reply["app_exit"]["status"], 3);
    assert!(reply["app_exit"]["output"].as_str().unwrap().starts_with(r#"["fail"]"#));
}

#[test]
fn an_app_that_launchservices_started_gives_the_signal_that_ended_it() {
    let desk = Desk::new();
    desk.call("launch", json!({ "application": { "bundle_id": "com.example.pushy" } }));
    Simulated(desk.shared.clone()).request(500, AppRequest::Kill);
    assert_eq!(desk.call("inspect", json!({ "on": "Welcome" }))["app_exit"]["signal"], 9);
}

#[test]
fn an_app_that_opens_many_documents_is_watched_once() {
    let desk = Desk::new();
    let open =
        json!({ "item": { "path": "/usr" }, "application": { "bundle_id": "com.example.pushy" } });
    for _ in 0..2 {
        assert_outcome(&desk.call("open", open.clone()), "completed read_back");
    }
    assert_eq!(desk.world().end_watches, 1);
}

#[test]
fn an_app_with_a_folder_is_started_by_its_program_whose_name_must_fit_in_letter_case() {
    let (desk, folder) = (Desk::new(), tempfile::tempdir().unwrap());
    let bundle = folder.path().join("Mail.app");
    let programs = bundle.join("Contents/MacOS");
    std::fs::create_dir_all(&programs).unwrap();
    std::fs::write(programs.join("mail"), "").unwrap();
    std::fs::set_permissions(programs.join("mail"), PermissionsExt::from_mode(0o755)).unwrap();
    desk.world().app(LEDGER).attrs.bundle = Some(bundle.clone());
    desk.world().app(LEDGER).info = Attribute::map([("CFBundleExecutable", "mail".into())]);
    let reply = desk.call("launch", json!({ "application": { "path": bundle }, "cwd": "/usr" }));
    assert_eq!(reply["action"]["created_windows"]["windows"][0]["title"], "Preview");
    let find = |name| desk.mac.on_path(name, programs.to_str());
    assert_eq!([find("mail"), find("Mail")], [Some(programs.join("mail")), None]);
}
