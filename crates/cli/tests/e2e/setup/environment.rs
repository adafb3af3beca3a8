//! A server that is started from its entry, with only the variables that its client would give it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use testkit::{Agent, Desk, Process, Toolkit, is_running, until};

use super::Home;
use crate::desk;
use crate::shell::{host_pid, run, running, status};

const AGENT: &str = "client";

type Variables = BTreeMap<String, String>;

fn variables_of(desk: &Desk) -> Variables {
    let text = |text: &std::ffi::OsStr| text.to_str().unwrap().to_owned();
    let command = desk.command("true");
    command.get_envs().filter_map(|(name, value)| Some((text(name), text(value?)))).collect()
}

/// As `client` would start it in `session`. A reference to a variable that is not set stays as it
/// is, which is the worst that a client does with one.
fn server(desk: &Desk, client: &str, session: &Variables) -> Command {
    let home = Home::new();
    home.setup(&[client]).exited(0);
    let entry = home.entry(client);
    let words =
        |field: &str| entry[field].as_array().into_iter().flatten().filter_map(Value::as_str);
    let is_passed = |name: &str| match client {
        "gemini" => !["AUTH", "KEY", "TOKEN"].iter().any(|part| name.contains(part)),
        _ => {
            ["HOME", "PATH", "LANG", "DESKTOP_TOOLS_TEST_DESK"].contains(&name)
                || words("env_vars").any(|listed| listed == name)
        }
    };
    let mut command = desk.python(desk.agent_script(AGENT));
    command.arg(entry["command"].as_str().unwrap()).args(words("args")).arg("--json");
    command.env_clear().envs(session.iter().filter(|(name, _)| is_passed(name)));
    for (name, reference) in entry["env"].as_object().into_iter().flatten() {
        let reference = reference.as_str().unwrap();
        let start = if client == "cursor" { "${env:" } else { "${" };
        let wanted = reference.strip_prefix(start).and_then(|rest| rest.strip_suffix('}')).unwrap();
        command.env(name, session.get(wanted).map_or(reference, String::as_str));
    }
    command
}

fn approve(desk: &Desk) {
    desk.confirm(&["agents", "allow", &desk.agent_script(AGENT).to_string_lossy()]);
}

/// A desktop that admits no client without its cookie, as a person's does, and its variables.
fn locked_desktop(desk: &Desk) -> (Process, Variables) {
    let script = "env; echo; exec sleep infinity";
    let mut command = desk.product(&["headless", "--", "sh", "-c", script]);
    let mut headless = Process::start(command.stdout(Stdio::piped()), "it");
    let lines = BufReader::new(headless.child.stdout.take().unwrap()).lines();
    let pair = |line: String| line.split_once('=').map(|(name, it)| (name.into(), it.into()));
    (headless, lines.map_while(|line| pair(line.unwrap())).collect())
}

#[test]
fn with_no_host_running_a_stripped_server_starts_one_and_clicks() {
    let desk = desk();
    approve(&desk);
    let app = desk.app(Toolkit::Gtk3);
    for client in ["codex", "gemini", "cursor"] {
        assert_eq!(running(&desk, "host"), [0; 0]);
        let agent = Agent::start(&mut server(&desk, client, &variables_of(&desk)));
        let seen = agent.inspect(&app);
        agent.act("click", &seen, json!({"element": seen.id("Count")})).completed();
        app.events().only("clicked");
        run(&desk, &["stop"]).exited(0);
        until("the host has ended", || running(&desk, "host").is_empty());
    }
}

#[test]
fn the_log_level_reaches_a_host_that_a_stripped_server_starts() {
    let mut desk = desk();
    desk.set_variable("DESKTOP_TOOLS_LOG", "debug");
    approve(&desk);
    for client in ["codex", "gemini", "cursor"] {
        let agent = Agent::start(&mut server(&desk, client, &variables_of(&desk)));
        agent.call("windows", json!({})).succeeded();
        run(&desk, &["stop"]).exited(0);
        until("the host has ended", || running(&desk, "host").is_empty());
        let path = desk.state().join("diagnostic.log");
        assert!(fs::read_to_string(&path).unwrap().contains("level=DEBUG"), "{client}");
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn the_cookie_is_found_through_xauthority_or_in_the_home_folder() {
    let desk = desk();
    approve(&desk);
    let (_desktop, mut session) = locked_desktop(&desk);
    // The usual state folder has no host.
    session.remove("DESKTOP_TOOLS_STATE");
    let windows = |client, session: &Variables| {
        let reply = Agent::start(&mut server(&desk, client, session)).call("windows", json!({}));
        run(&desk, &["stop"]).exited(0);
        reply
    };
    for client in ["codex", "gemini", "cursor"] {
        windows(client, &session).succeeded();
    }
    let cookie = session.remove("XAUTHORITY").unwrap();
    windows("gemini", &session).failed("NO_DISPLAY");
    fs::copy(cookie, desk.folder().join("home/.Xauthority")).unwrap();
    for client in ["codex", "gemini", "cursor"] {
        windows(client, &session).succeeded();
    }
    session.insert("XAUTHORITY".into(), String::new());
    windows("gemini", &session).succeeded();
}

#[test]
fn an_agent_on_a_private_desktop_stays_there() {
    let desk = desk();
    let (_host, _window) = (desk.host(), desk.app(Toolkit::Tk));
    let (_desktop, session) = locked_desktop(&desk);
    for client in ["codex", "gemini", "cursor"] {
        let agent = Agent::start(&mut server(&desk, client, &session));
        assert_eq!(agent.call("windows", json!({})).succeeded()["windows"], json!([]), "{client}");
    }
}

#[test]
fn a_host_outlives_the_process_group_of_the_agent_that_started_it() {
    let desk = desk();
    approve(&desk);
    let app = desk.app(Toolkit::Gtk3);
    let start = || Agent::start(server(&desk, "codex", &variables_of(&desk)).process_group(0));
    for ending in [Signal::HUP, Signal::INT, Signal::TERM, Signal::KILL] {
        let mut first = start();
        let seen = first.inspect(&app);
        let (host, group) = (host_pid(&desk), Pid::from_child(&first.server.child));
        kill_process_group(group, ending).unwrap();
        first.server.wait();
        until("its server has ended", || running(&desk, "mcp").is_empty());

        // Only the same host knows the snapshot.
        start().act("click", &seen, json!({"element": seen.id("Count")})).completed();
        app.events().only("clicked");
        assert_eq!(status(&desk)["pid"], host);
        run(&desk, &["stop"]).exited(0);
        until("the host has ended", || !is_running(host));
    }
}
