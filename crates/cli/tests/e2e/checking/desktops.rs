use std::path::Path;

use rustix::process::Signal;
use serde_json::json;
use testkit::{Agent, Toolkit, until};

use super::{APP, Check, PYTHON};
use crate::shell::{feed, run, running, signal};

#[test]
fn desktops_run_side_by_side_keep_their_logs_and_leave_nothing() {
    let desk = crate::desk();
    let before = desk.processes();
    run(&desk, &["headless", "start", "One", "--size", "900x500"]).exited(0);
    run(&desk, &["headless", "start", "two"]).exited(0);
    run(&desk, &["headless", "start", "one"]).exited(1).said("running already");
    let listed = run(&desk, &["headless", "list"]).exited(0).rows();
    assert_eq!(
        json!([listed[0]["name"], listed[0]["size"], listed[1]["name"]]),
        json!(["one", "900x500", "two"])
    );

    run(&desk, &["--desktop", "ONE", "do", "launch", "--", PYTHON, APP, "log"]).exited(0);
    run(&desk, &["do", "windows", "--desktop", "one"]).exited(0).said("Login");
    assert!(
        !run(&desk, &["call", "windows", "--desktop", "two"]).exited(0).output.contains("Login")
    );
    run(&desk, &["log", "--desktop", "one"]).exited(0).said("desktop_launch");
    run(&desk, &["pause", "--desktop", "two"]).exited(0);
    assert_eq!(run(&desk, &["status", "--desktop", "one"]).json()["paused"], false);
    desk.confirm(&["resume", "--desktop", "two"]);

    for desktop in &listed {
        run(&desk, &["headless", "stop", desktop["name"].as_str().unwrap()]).exited(0);
        assert!(!Path::new(desktop["folder"].as_str().unwrap()).exists());
    }
    assert!(desk.processes().iter().all(|it| before.contains(it)));
    assert!(Path::new(listed[0]["logs"].as_str().unwrap()).join("activity.log").is_file());
    assert_eq!(run(&desk, &["headless", "list"]).exited(0).output, "");
}

#[test]
fn a_name_that_does_not_run_never_leads_to_the_persons_desktop() {
    let mut desk = crate::desk();
    let (_host, app) = (desk.host(), desk.app(Toolkit::Gtk3));
    run(&desk, &["do", "windows", "--desktop", ""]).exited(2);
    run(&desk, &["headless", "start", "../up"]).exited(2);
    run(&desk, &["watch"]).exited(1).said("Only a private desktop");
    desk.set_variable("DESKTOP_TOOLS_DESKTOP", "gone");
    let click = ["do", "click", "--on", "GTK 3 fixture", "--element", "Count"];
    for words in [
        &click[..],
        &["call", "windows"],
        &["status"],
        &["pause"],
        &["stop"],
        &["watch"],
        &["client", "status"],
    ] {
        run(&desk, words).exited(1).said("DESKTOP_NOT_RUNNING");
    }
    feed(&mut desk.product(&["run", "-"]), br#"[{"tool": "windows"}]"#)
        .exited(1)
        .said("DESKTOP_NOT_RUNNING");
    Agent::start(&mut desk.product(&["mcp"]))
        .call("windows", json!({}))
        .failed("DESKTOP_NOT_RUNNING");
    app.assert_untouched();
}

#[test]
fn a_desktop_leaves_nothing_whichever_of_its_processes_are_killed() {
    let desk = crate::desk();
    let before = desk.processes();
    for roles in [&["headless"][..], &["keeper"], &["host"], &["headless", "keeper", "host"]] {
        run(&desk, &["headless", "start", "check"]).exited(0);
        run(&desk, &["do", "launch", "--desktop", "check", "--", PYTHON, APP, "log"]).exited(0);
        let desktop = run(&desk, &["headless", "list"]).json();
        let pids = Vec::from_iter(roles.iter().flat_map(|role| running(&desk, role)));
        assert_eq!(pids.len(), roles.len());
        for sent in [Signal::STOP, Signal::KILL] {
            pids.iter().for_each(|pid| signal(*pid, sent));
        }
        until("all has ended", || desk.processes().iter().all(|it| before.contains(it)));
        assert_eq!(run(&desk, &["headless", "list"]).exited(0).output, "");
        assert!(!Path::new(desktop["folder"].as_str().unwrap()).exists());
        assert!(!Path::new(&format!("/tmp/.X11-unix/X{}", desktop["display"])).exists());
    }
}

#[test]
fn a_given_password_is_filled_unasked_and_the_keyring_stays_guarded() {
    let check = Check::with_app();
    check.act("fill_password", &["--element", "Password", "--service", "mail"]).exited(3);
    check.act("fill_password", &["--element", "Password", "--text", "hunter2"]).exited(0);
    check.act("click", &["--element", "Sign in"]).exited(0);
    assert_eq!(check.logged("password"), json!(["hunter2"]));
}
