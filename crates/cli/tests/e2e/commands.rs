//! Every command of the binary, with its exit codes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::{Value, json};
use testkit::{Desk, Process, Toolkit, is_running, until};

use crate::shell::{call, feed, host_pid, run, running, signal, status};
use crate::system::USUAL_TITLE;
use crate::{BINARY, desk};

fn mode(path: &Path) -> u32 {
    path.metadata().expect("a file").permissions().mode() & 0o777
}

fn lanes_folder(desk: &Desk) -> PathBuf {
    let user = rustix::process::geteuid().as_raw();
    let identity = status(desk)["desktop"].as_str().expect("a desktop").to_owned();
    let place = if cfg!(target_os = "macos") { "/var/tmp" } else { "/tmp" };
    format!("{place}/desktop-tools-{user}/{identity}").into()
}

fn click_on_count(seen: &Value) -> Value {
    let elements = seen["ui_elements"].as_array().expect("elements");
    let button = elements.iter().find(|element| element["label"] == "Count").expect("the button");
    json!({"snapshot": seen["snapshot_id"], "element": button["id"]})
}

#[cfg(target_os = "linux")]
#[test]
fn help_lists_the_commands_and_wrong_usage_exits_2() {
    let desk = desk();
    let help = run(&desk, &["--help"]).exited(0).output;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    let expected = "host mcp client call do run guide trace headless agents pause resume release-clipboard stop-key overlay log status stop doctor setup reset-accessibility watch wrap relay help";
    assert_eq!(names.join(" "), expected);
    run(&desk, &["--version"]).exited(0).said(env!("CARGO_PKG_VERSION"));
    run(&desk, &["call", "--help"]).exited(0).said("inspect").said("3 refused");
    for wrong in [&[][..], &["serve"], &["call"], &["host", "--allow"], &["status", "now"]] {
        run(&desk, wrong).exited(2).said("Usage");
    }
    run(&desk, &["headless", "--size", "0x0"]).exited(2).said("1280x800");
}

#[test]
fn call_tells_each_outcome_by_its_exit_code() {
    let mut desk = desk();
    desk.set_variable("DESKTOP_TOOLS_DEADLINE_MS", 4000);
    let (_host, app) = (desk.host(), desk.app(Toolkit::USUAL));
    run(&desk, &["call", "desktop_windows"]).exited(0).said(USUAL_TITLE);
    let target = app.target(json!({})).to_string();
    let seen = feed(&mut desk.product(&["call", "inspect", "-"]), target.as_bytes()).exited(0);
    let click = click_on_count(&seen.json());

    let clicked = call(&desk, "click", click.clone()).exited(0).json();
    assert_eq!(clicked["action"]["outcome"], "completed");
    let again = call(&desk, "click", click).exited(3).json();
    assert_eq!(again["action"]["error"]["code"], "SNAPSHOT_SPENT");
    app.events().only("clicked");

    let missing = call(&desk, "inspect", app.target(json!({"window": 1}))).exited(1).json();
    assert_eq!(missing["error"]["code"], "WINDOW_NOT_FOUND");
    run(&desk, &["call", "clik"]).exited(2).said("UNKNOWN_TOOL").said("desktop_click");

    app.run("hold");
    let hung = call(&desk, "click", click_on_count(&again)).exited(4).json();
    assert_eq!(hung["action"]["outcome"], "unknown");
    app.run("release");
    app.events().only("clicked");
}

#[test]
fn without_a_host_only_stop_succeeds() {
    let desk = desk();
    run(&desk, &["status"]).exited(1).said("HOST_NOT_RUNNING");
    run(&desk, &["call", "apps"]).exited(1).said("HOST_NOT_RUNNING");
    call(&desk, "key", json!({"snapshot": "s", "key": "a"})).exited(3).said("HOST_NOT_RUNNING");
    run(&desk, &["stop"]).exited(0).said("No host");
    assert_eq!(running(&desk, "host"), [0; 0]);
}

#[test]
fn a_host_ends_cleanly_on_stop_and_on_a_signal() {
    let desk = desk();
    let socket = desk.state().join("desktop.sock");
    for ending in [None, Some(Signal::TERM), Some(Signal::INT), Some(Signal::HUP)] {
        let mut host = desk.host();
        let (report, lanes) = (status(&desk), lanes_folder(&desk));
        assert_eq!((&report["pid"], &report["allow_all"]), (&json!(host.pid()), &json!(true)));
        assert_eq!([&desk.state(), &socket, &lanes].map(|path| mode(path)), [0o700, 0o600, 0o700]);
        match ending {
            Some(ending) => signal(host.pid(), ending),
            None => drop(run(&desk, &["stop"]).exited(0)),
        }
        assert!(host.wait().success(), "{ending:?}");
        assert!(!socket.exists() && !lanes.exists(), "{ending:?}");
    }
}

#[test]
fn of_hosts_started_at_once_one_owns_the_socket() {
    let desk = desk();
    let start = |_| Process::start(&mut desk.product(&["host", "--allow-all"]), "it");
    let mut hosts: Vec<_> = (0..6).map(start).collect();
    until("one is left", || hosts.iter().filter(|host| host.is_running()).count() == 1);
    let owner = host_pid(&desk);
    hosts.retain_mut(|host| host.pid() == owner || host.wait().code() != Some(1));
    assert_eq!(hosts.len(), 1);
    run(&desk, &["host"]).exited(1).said("HOST_ALREADY_RUNNING").said(&owner.to_string());
    run(&desk, &["call", "apps"]).exited(0);
}

#[cfg(target_os = "linux")]
#[test]
fn hosts_on_one_desktop_share_a_lanes_folder() {
    let (mut desk, elsewhere) = (desk(), desk());
    let (_first, _far) = (desk.host(), elsewhere.host());
    let lanes = lanes_folder(&desk);
    desk.set_variable("DESKTOP_TOOLS_STATE", desk.folder().join("second").display().to_string());
    let second = desk.host();
    assert_eq!(host_pid(&desk), second.pid());
    assert_eq!(lanes_folder(&desk), lanes);
    assert_ne!(lanes_folder(&elsewhere), lanes);
}

#[test]
fn a_setting_that_cannot_work_is_named() {
    let desk = desk();
    let file = desk.folder().join("file");
    fs::write(&file, "").unwrap();
    let host = |name, value: &str| feed(desk.product(&["host"]).env(name, value), b"").exited(1);
    host("DESKTOP_TOOLS_DEADLINE_MS", "soon").said("DESKTOP_TOOLS_DEADLINE_MS is \"soon\"");
    host("DESKTOP_TOOLS_STATE", &"long/".repeat(30)).said("too long for a Unix socket");
    host("DESKTOP_TOOLS_STATE", file.to_str().unwrap()).said("STATE_UNAVAILABLE");
}

#[cfg(target_os = "linux")]
#[test]
fn doctor_fails_only_for_what_is_essential() {
    let desk = desk();
    let report = run(&desk, &["doctor"]).exited(0).said("warn  host").output;
    assert!(!report.contains("FAIL"), "{report}");
    let host = desk.host();
    run(&desk, &["doctor"]).exited(0).said(&format!("pid {}", host.pid()));
    let blind = feed(desk.product(&["doctor"]).env_remove("DISPLAY"), b"");
    blind.exited(1).said("FAIL  display").said("DISPLAY").said("Fix: ");
}

#[cfg(target_os = "linux")]
#[test]
fn headless_gives_its_command_a_desktop_of_its_own_and_leaves_nothing() {
    let desk = desk();
    let _window_elsewhere = desk.app(Toolkit::Tk);
    let script = r#""$0" call screen; echo "$XDG_RUNTIME_DIR"; setsid tail -f /dev/null & exit 7"#;
    let before = desk.processes();
    let ran = run(&desk, &["headless", "--size", "900x500", "--", "sh", "-c", script, BINARY]);
    let output = ran.exited(7).output;
    let (screen, folder) = output.trim().split_once('\n').expect("two lines");
    let screen: Value = serde_json::from_str(screen).expect("JSON");
    assert_eq!(screen["image"], json!({"width": 900, "height": 500}));
    assert_eq!(screen["windows"], json!([]));
    assert!(!Path::new(folder).exists());
    assert!(desk.processes().iter().all(|pid| before.contains(pid)));
}

#[cfg(target_os = "linux")]
#[test]
fn headless_names_what_it_cannot_run() {
    let desk = desk();
    run(&desk, &["headless", "--", "no-such-program"]).exited(127).said("no-such-program");
    run(&desk, &["headless", "--", "/"]).exited(126);
    let unequipped = feed(desk.product(&["headless", "--", "true"]).env("PATH", "/none"), b"");
    unequipped.exited(1).said("apt-get install xvfb");
}

#[cfg(target_os = "linux")]
#[test]
fn headless_admits_no_client_without_its_cookie() {
    let script = r#"XAUTHORITY=/dev/null "$0" doctor"#;
    run(&desk(), &["headless", "--", "sh", "-c", script, BINARY]).exited(1).said("FAIL  display");
}

#[cfg(target_os = "linux")]
#[test]
fn headless_leaves_nothing_however_it_is_ended() {
    let desk = desk();
    let before = desk.processes();
    let waiting = ["headless", "--", "sh", "-c", "echo export; exec tail -f /dev/null"];
    for (arguments, ending, code) in [
        (&waiting[..], Signal::TERM, Some(143)),
        (&waiting[..1], Signal::INT, Some(0)),
        (&waiting[..], Signal::KILL, None),
    ] {
        let mut headless = Process::start(desk.product(arguments).stdout(Stdio::piped()), "it");
        let mut lines = BufReader::new(headless.child.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("export")));
        let mut started = desk.processes();
        started.retain(|pid| !before.contains(pid));
        assert!(started.contains(&running(&desk, "host")[0]));
        signal(headless.pid(), ending);
        assert_eq!(headless.wait().code(), code);
        until("the private desktop is gone", || !started.iter().copied().any(is_running));
    }
}
