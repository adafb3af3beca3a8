//! Which agent a client counts as.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;
use testkit::{Agent, Desk, Key, Process, Terminal, until, until_some};

use super::{assert_served, assert_turned_away, host_without_dialog};
use crate::shell::{answers, feed, run, wait_for_answer};
use crate::{BINARY, desk};

const NODE_AGENT: &str = "#!/usr/bin/env node
if (process.env.TITLE) process.title = process.env.TITLE;
require('child_process').spawnSync(process.argv[2], process.argv.slice(3), {stdio: 'inherit'});";

fn write_program(desk: &Desk, path: &str, text: &str) -> PathBuf {
    let path = desk.folder().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
    path
}

/// The key of the agent behind `command`, which must run its further arguments as a child.
#[track_caller]
fn key_behind(command: &mut Command) -> PathBuf {
    let status = feed(command.args([BINARY, "status"]), b"").exited(0).json();
    status["agent"].as_str().unwrap().into()
}

fn npx(desk: &Desk) -> Command {
    let mut command = desk.command("npx");
    command.args(["--offline", "--no", "--"]).env("npm_config_update_notifier", "false");
    command
}

#[test]
fn an_agent_is_its_program_or_script_however_it_is_started() {
    let desk = desk();
    let _host = host_without_dialog(&desk);
    let python = desk.agent_script("one");
    assert_eq!(key_behind(&mut desk.python(&python)), python);
    assert_eq!(key_behind(desk.command("python3").args(["-u", "-X", "dev", "one.py"])), python);
    assert_eq!(key_behind(desk.command("python3").args(["-m", "one"])), python);
    let wrappers = ["env", "A=1", "timeout", "60", "sh", "-c", r#""$0" "$1"; true"#];
    assert_eq!(key_behind(desk.python(&python).args(wrappers)), python);

    let node = write_program(&desk, "node_modules/two/cli.js", NODE_AGENT);
    fs::create_dir(desk.folder().join("node_modules/.bin")).unwrap();
    std::os::unix::fs::symlink(&node, desk.folder().join("node_modules/.bin/two")).unwrap();
    assert_eq!(key_behind(desk.command("node").arg("--no-warnings").arg(&node)), node);
    assert_eq!(key_behind(npx(&desk).arg("two")), node);
    let mut titled = desk.command("bash");
    titled.args(["-c", r#"node_modules/.bin/two "$@"; true"#, "-"]).env("TITLE", "two");
    assert_eq!(key_behind(&mut titled), node);

    // The agent starts the client through npx, as an MCP configuration does.
    std::os::unix::fs::symlink(BINARY, desk.folder().join("node_modules/.bin/client")).unwrap();
    let mut command = desk.python(&python);
    command.arg("npx").args(npx(&desk).get_args()).args(["client", "status"]);
    let status = feed(command.env("npm_config_update_notifier", "false"), b"").exited(0).json();
    assert_eq!(Path::new(status["agent"].as_str().unwrap()), python);

    let native = desk.folder().join("native");
    assert!(desk.command("cp").arg("/usr/bin/timeout").arg(&native).status().unwrap().success());
    assert_eq!(key_behind(desk.python(&python).arg(&native).arg("60")), native);
}

#[test]
fn an_update_keeps_the_grant_and_a_neighbour_does_not_share_it() {
    let desk = desk();
    let _host = host_without_dialog(&desk);
    assert_served(&desk.approved_agent("tool/versions/1.9.0/main"));
    assert_served(&desk.agent_named("tool/versions/1.10.2/main"));
    assert_turned_away(&desk.agent_named("tool/versions/1.10.2/helper"));
    assert_eq!(answers(&desk), ["tool allow", "helper waiting"]);
}

#[test]
fn a_name_that_a_client_gives_itself_is_only_shown() {
    let desk = desk();
    let _host = host_without_dialog(&desk);
    let approved = desk.approved_agent("first");
    let mut command = desk.product_under("second", &["mcp", "--json"]);
    assert_turned_away(&Agent::start(command.env("DESKTOP_TOOLS_AGENT", "first")));
    approved.call("screen", json!({})).succeeded();
    let log = run(&desk, &["log"]).exited(0).rows();
    let names: Vec<_> = log.iter().map(|entry| json!([entry["agent"], entry["label"]])).collect();
    assert_eq!(names, [json!(["second", "first"]), json!(["first", "testkit"])]);
}

#[test]
fn a_known_agent_can_give_up_rights_and_gain_none() {
    let desk = desk();
    let _host = host_without_dialog(&desk);
    let agent = desk.approved_agent("one");
    let by_agent = |arguments: &[&str]| Terminal::run(desk.product_under("one", arguments));
    by_agent(&["pause"]).exited(0);
    by_agent(&["agents", "observe", "one"]).exited(0);
    for last in ["deny", "forget"] {
        by_agent(&["agents", last, "one"]).exited(0);
        let script = desk.agent_script("one").display().to_string();
        for wish in [
            &["resume"][..],
            &["agents", "allow", &script],
            &["agents", "observe", &script],
            &["stop-key", "F9"],
        ] {
            assert!(by_agent(wish).exited(1).contains("inside the agent one"), "{wish:?}");
        }
    }
    assert_turned_away(&agent);
}

#[test]
fn the_persons_terminal_can_allow_itself() {
    let desk = desk();
    let _host = host_without_dialog(&desk);
    let script =
        r#""$0" call apps; "$0" agents allow xterm 2>asked; "$0" call apps && touch served"#;
    let mut xterm = desk.command("xterm");
    let _xterm =
        Process::start(xterm.args(["-T", "Own", "-e", "sh", "-c", script, BINARY]), "xterm");
    desk.session.activate(until_some("xterm is shown", || desk.session.window("Own")));
    let asked = || fs::read_to_string(desk.folder().join("asked")).unwrap_or_default();
    until("it asks", || asked().contains("[y/N]"));
    desk.session.press(&[Key::Y]);
    desk.session.press(&[Key::Return]);
    wait_for_answer(&desk, "xterm allow");
    until("its call is served", || desk.folder().join("served").exists());
}
