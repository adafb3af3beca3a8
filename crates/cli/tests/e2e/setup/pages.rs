//! The examples in `docs/guides/agents.md` and `docs/guides/troubleshooting.md`, read from those pages.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use protocol::Code;
use serde_json::{Value, json};
use testkit::{Agent, Desk};

use super::{CLIENTS, Home, place};
use crate::shell::feed;
use crate::{BINARY, desk};

const AGENTS: &str = include_str!("../../../../../docs/guides/agents.md");
const TROUBLESHOOTING: &str = include_str!("../../../../../docs/guides/troubleshooting.md");

/// The page's only block in that language.
fn example<'a>(page: &'a str, language: &str) -> &'a str {
    let blocks = page.split("```").skip(1).step_by(2);
    let found: Vec<_> = blocks.filter_map(|block| block.strip_prefix(language)).collect();
    assert_eq!(found.len(), 1, "each {language} block needs a test");
    found[0]
}

fn install(home: &Home) {
    fs::create_dir(home.join("bin")).unwrap();
    symlink(BINARY, home.join("bin/desktop-tools")).unwrap();
}

fn shell_on(desk: &Desk, home: &Home) -> Command {
    let mut shell = desk.command("/bin/sh");
    shell.env("PATH", home.join("bin"));
    shell
}

#[test]
fn the_commands_that_connect_an_agent_run() {
    let home = Home::new();
    install(&home);
    let ran = feed(home.command("/bin/sh").arg("-e"), example(AGENTS, "sh").as_bytes());
    ran.exited(0).said("Added").said("[mcp_servers.desktop-tools]").said("Removed");
    for client in CLIENTS {
        let row = AGENTS.lines().find(|line| line.starts_with(&format!("| `{client}`")));
        assert!(row.expect(client).contains(&format!("`~/{}`", place(client))), "{client}");
    }
}

#[test]
fn the_entry_for_other_agents_starts_a_server() {
    let desk = desk();
    let settings: Value = serde_json::from_str(example(AGENTS, "json")).unwrap();
    let entry = &settings["mcpServers"]["desktop-tools"];
    let mut server =
        desk.command(entry["command"].as_str().unwrap().replace("/usr/bin/desktop-tools", BINARY));
    server.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
    Agent::start(&mut server).call("apps", json!({})).failed("CALLER_NOT_APPROVED");
}

#[test]
fn the_first_steps_of_troubleshooting_show_who_waits() {
    let (desk, home) = (desk(), Home::new());
    install(&home);
    desk.agent_named("newcomer").call("apps", json!({})).failed("CALLER_NOT_APPROVED");
    let ran = feed(shell_on(&desk, &home).arg("-e"), example(TROUBLESHOOTING, "sh").as_bytes());
    ran.exited(0).said("ok    display").said("newcomer").said("waiting");
}

#[test]
fn troubleshooting_names_only_codes_and_commands_that_exist() {
    let home = Home::new();
    let codes: Vec<_> = Code::ALL.iter().map(Code::to_string).collect();
    for row in TROUBLESHOOTING.lines().filter_map(|line| line.strip_prefix("| ")) {
        for quoted in row.split(" | ").next().unwrap().split('`').skip(1).step_by(2) {
            let is_code = quoted.chars().all(|it| it.is_ascii_uppercase() || it == '_');
            assert!(!is_code || codes.iter().any(|code| code == quoted), "{quoted}");
        }
        for rest in row.split("`desktop-tools ").skip(1) {
            let command = rest.split([' ', '`']).next().unwrap();
            feed(home.command(BINARY).args([command, "--help"]), b"").exited(0);
        }
    }
}

#[test]
fn the_tested_versions_are_those_that_are_pinned() {
    let pinned = include_str!("../../../../../scripts/clients/package.json");
    let pinned: Value = serde_json::from_str(pinned).unwrap();
    for (client, version) in pinned["dependencies"].as_object().unwrap() {
        assert!(AGENTS.contains(version.as_str().unwrap()), "{client} is at {version}");
    }
}
