use std::fs;

use serde_json::json;
use testkit::{is_running, until};

use super::{APP, Check, PYTHON};
use crate::shell::{run, running, signal};

#[test]
fn arguments_variables_and_the_folder_arrive_as_given() {
    let check = Check::start();
    fs::create_dir(check.path("a b")).unwrap();
    let words = ["$HOME; `id`", "*", "", "--on", "é\n"];
    let launch =
        ["do", "launch", "--cwd", "a b", "--env", "MODE=x=$y", "--", PYTHON, APP, "../log"];
    check.run(&[&launch[..], &words].concat()).exited(0).said("button \"Sign in\"");
    until("it has logged", || !check.text("log").is_empty());
    assert_eq!(
        [check.logged("arguments"), check.logged("mode")],
        [json!([words]), json!(["x=$y"])]
    );
    assert_eq!(check.logged("folder"), json!([check.path("a b")]));
    check.run(&["do", "read", "--output"]).exited(0).said("ready");
    check.run(&["do", "launch", "--cwd", "none", "--", "true"]).exited(2).said("cwd");
    check.run(&["do", "launch", "--", "no-such-program"]).exited(3).said("APP_NOT_FOUND");
}

#[test]
fn the_call_that_meets_an_apps_end_tells_how_it_ended() {
    let check = Check::with_app();
    let exit =
        |button| check.act("click", &["--element", button, "--json"]).json()["app_exit"].clone();
    let crash = exit("Crash");
    assert_eq!(crash["signal"], 11, "{crash}");
    assert!(crash["output"].as_str().unwrap().ends_with("ready\nabout to crash\n"), "{crash}");
    let read = check.act("read", &["--output", "--json"]).exited(0).json();
    assert_eq!(read["exit"], crash);

    let wrapped = ["do", "launch", "--", "sh", "-c", "\"$@\"; exit $?", "-", PYTHON, APP, "log"];
    check.run(&wrapped).exited(0);
    assert_eq!(exit("Fail")["status"], 7);

    check.run(&["do", "launch", "--", PYTHON, APP, "log"]).exited(0);
    until("it has logged", || check.logged("pid").get(2).is_some());
    let pid = check.logged("pid")[2].as_u64().unwrap() as u32;
    signal(pid, rustix::process::Signal::KILL);
    until("its window has gone", || !check.run(&["do", "windows"]).output.contains("Login"));
    check.act("inspect", &[]).exited(1).said("SIGKILL");

    let build =
        ["do", "launch", "--json", "--", "sh", "-c", "seq 100; echo no such type >&2; exit 101"];
    let failed = check.run(&build).exited(4).json()["app_exit"].clone();
    assert_eq!(
        (&failed["status"], failed["output"].as_str().unwrap().lines().count()),
        (&json!(101), 20)
    );
}

#[test]
fn a_build_may_outlast_the_calls_deadline() {
    let mut desk = crate::desk();
    desk.set_variable("DESKTOP_TOOLS_DEADLINE_MS", 3000);
    let check = Check::on(desk);
    let scripts =
        json!({"scripts": {"prestart": "sleep 4", "start": format!("{PYTHON} {APP} log")}});
    fs::write(check.path("package.json"), scripts.to_string()).unwrap();
    let offline = ["--env", "npm_config_update_notifier=false"];
    check
        .run(&[&["do", "launch"][..], &offline, &["--", "npm", "start"]].concat())
        .exited(0)
        .said("Login");
    check.act("read", &["--output"]).exited(0).said("prestart");
}

#[test]
fn do_starts_a_host_and_an_app_outlives_it() {
    let desk = crate::desk();
    run(&desk, &["do", "windows"]).said("CALLER_NOT_APPROVED");
    assert_eq!(running(&desk, "host").len(), 1);
    run(&desk, &["stop"]).exited(0);

    let mut host = desk.host();
    let chatty = "\"$@\" & until test -e go; do sleep 0.1; done; seq 100000 && touch printed";
    let launch = ["do", "launch", "--json", "--", "sh", "-c", chatty, "-", PYTHON, APP, "log"];
    let pid = run(&desk, &launch).exited(0).json()["application"]["pid"].as_u64().unwrap();
    host.kill();
    fs::write(desk.folder().join("go"), "").unwrap();
    until("it has printed without a host", || desk.folder().join("printed").exists());
    assert!(is_running(pid as u32));
}
