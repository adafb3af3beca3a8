//! What the host takes from the person's session, and what it changes there.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::json;
use testkit::{Agent, Desk, Process, until, until_some};

use super::{assert_turned_away, host_without_dialog};
use crate::desk;
use crate::shell::{feed, host_pid, run, wait_for_service};

const SECRET: (&str, &str) = ("AGENT_API_KEY", "made-up");

fn agent_with_a_secret(desk: &Desk, arguments: &[&str]) -> Agent {
    let (agent, program) = (desk.agent_script("one"), reporting_program(desk));
    let allow = ["agents", "allow", &agent.to_string_lossy()];
    desk.confirm(&allow);
    desk.confirm(&[&allow[..], &["--app", &program.to_string_lossy()]].concat());
    Agent::start(desk.product_under("one", arguments).env(SECRET.0, SECRET.1))
}

fn reporting_program(desk: &Desk) -> PathBuf {
    let program = desk.folder().join("report");
    let script =
        r#"{ env; echo; tr '\0' '\n' </proc/$PPID/environ; } >"$0.new"; mv "$0.new" "$0.txt""#;
    fs::write(&program, format!("#!/bin/sh\n{script}")).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o700)).unwrap();
    program
}

/// What a launched program finds in its own environment, and in that of the host.
fn variables_after_launch(desk: &Desk, agent: &Agent) -> [String; 2] {
    let program = reporting_program(desk);
    agent.begin("launch", json!({"application": {"path": program}}));
    let file = program.with_extension("txt");
    let report = until_some("the program has run", || fs::read_to_string(&file).ok());
    fs::remove_file(file).unwrap();
    let (own, hosts) = report.split_once("\n\n").unwrap();
    assert!(own.contains("DISPLAY=") && !own.contains(SECRET.0), "{own}");
    [own, hosts].map(str::to_owned)
}

#[test]
fn neither_a_host_nor_an_app_gets_the_secrets_of_what_started_it() {
    let desk = desk();
    let mut by_hand =
        desk.start_host(desk.product(&["host", "--allow-all"]).env(SECRET.0, SECRET.1));
    let [apps, _] = variables_after_launch(&desk, &desk.agent());
    assert!(apps.contains("GIO_USE_VFS=local"), "it lacks a variable of the session: {apps}");
    by_hand.kill();

    let [_, hosts] = variables_after_launch(&desk, &agent_with_a_secret(&desk, &["mcp"]));
    assert!(hosts.contains("GIO_USE_VFS=local") && !hosts.contains(SECRET.0), "{hosts}");

    let private = agent_with_a_secret(&desk, &["mcp", "--headless"]);
    let [apps, hosts] = variables_after_launch(&desk, &private);
    assert!(apps.contains("CHROME_USER_DATA_DIR=") && !hosts.contains(SECRET.0), "{apps}{hosts}");
}

#[test]
fn systemd_starts_the_host_for_its_own_desktop_only() {
    let desk = desk();
    for (display, is_ours) in [(desk.variable("DISPLAY"), true), (":4242", false)] {
        let mut command = desk.python("systemd.py");
        let systemd = Process::start(command.env("DISPLAY", display).env("OF_SYSTEMD", "1"), "it");
        wait_for_service(&desk, "org.freedesktop.systemd1");
        let agent = agent_with_a_secret(&desk, &["mcp"]);
        for found in variables_after_launch(&desk, &agent) {
            assert!(
                found.contains("OF_SYSTEMD") == is_ours && !found.contains(SECRET.0),
                "{found}"
            );
        }
        let parent = host::process::parent(host_pid(&desk).cast_signed());
        assert_eq!(parent == Some(systemd.pid().cast_signed()), is_ours);
        run(&desk, &["stop"]).exited(0);
    }
}

fn accessibility(desk: &Desk, method: &str, value: Option<&str>) -> String {
    let mut command = desk.command("gdbus");
    command.args(["call", "--session", "--dest=org.a11y.Bus", "--object-path=/org/a11y/bus"]);
    command.arg(format!("--method=org.freedesktop.DBus.Properties.{method}"));
    feed(command.args(["org.a11y.Status", "IsEnabled"]).args(value), b"").exited(0).output
}

#[test]
fn accessibility_is_switched_on_by_an_approval_and_back_only_if_we_did_that() {
    let desk = desk();
    let is_on = || accessibility(&desk, "Get", None).contains("true");
    let mut host = host_without_dialog(&desk);
    assert_turned_away(&desk.agent_named("one"));
    run(&desk, &["doctor"]).exited(0);
    assert!(!is_on());
    desk.confirm(&["agents", "observe", "one"]);
    until("accessibility is on", is_on);
    host.kill();
    run(&desk, &["reset-accessibility"]).exited(0);
    assert!(!is_on());

    accessibility(&desk, "Set", Some("<true>"));
    let _host = desk.host();
    run(&desk, &["reset-accessibility"]).exited(0);
    assert!(is_on());
}
