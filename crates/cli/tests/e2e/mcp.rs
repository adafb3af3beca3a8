//! The MCP server: both lifecycles, the official SDK, reaching a host, and leaving nothing behind.

use std::fs;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use testkit::{Agent, Toolkit, is_running, merged, until};

use crate::shell::{bare, feed, host_pid, run, running, signal, status};
use crate::stage::Stage;
use crate::{BINARY, desk};

fn tool_names() -> Value {
    protocol::TOOLS.iter().map(|tool| tool.name).collect()
}

fn hello(version: &str) -> Value {
    let client = json!({"name": "test", "version": "1"});
    json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client})
}

fn result(agent: &Agent, method: &str, params: Value) -> Value {
    let response = agent.response(agent.request(method, params));
    assert!(response["result"].is_object(), "{response}");
    response["result"].clone()
}

/// The rules are those by which widely used clients drop or mangle a tool.
fn assert_lists_the_tools(listing: &Value) {
    let tools = listing["tools"].as_array().expect("tools");
    assert_eq!(tools.iter().map(|tool| tool["name"].clone()).collect::<Value>(), tool_names());
    for (tool, declared) in tools.iter().zip(&protocol::TOOLS) {
        let schema = tool["inputSchema"].to_string();
        assert_eq!(tool["inputSchema"]["type"], "object");
        assert!(schema.len() < 5000 && !schema.contains("$ref"), "{schema}");
        assert!(tool["outputSchema"].is_null());
        assert_eq!(tool["annotations"]["readOnlyHint"], declared.is_read_only());
        assert_eq!(tool["annotations"]["idempotentHint"] == true, declared.is_read_only());
    }
    assert!(listing["tools"].to_string().len() <= 42_000);
}

#[test]
fn each_older_revision_lists_the_tools_without_starting_a_host() {
    let desk = desk();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let agent = Agent::without_handshake(&mut desk.product(&["mcp"]));
        let greeting = result(&agent, "initialize", hello(version));
        assert_eq!(greeting["protocolVersion"], version);
        assert_eq!(greeting["serverInfo"]["name"], "desktop-tools");
        assert_eq!(greeting["instructions"], protocol::INSTRUCTIONS);
        agent.notify("notifications/initialized", json!({}));
        result(&agent, "ping", json!({}));
        assert_lists_the_tools(&result(&agent, "tools/list", json!({})));
    }
    assert_eq!(running(&desk, "host"), [0; 0]);
}

#[test]
fn the_2026_lifecycle_needs_no_handshake() {
    let stage = Stage::new(Toolkit::USUAL);
    let meta = json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }});
    let agent = Agent::without_handshake(&mut stage.desk.product(&["mcp"]));
    let found = result(&agent, "server/discover", meta.clone());
    assert!(found["supportedVersions"].as_array().unwrap().contains(&json!("2026-07-28")));
    assert_eq!(found["instructions"], protocol::INSTRUCTIONS);
    let listing = result(&agent, "tools/list", meta.clone());
    assert_lists_the_tools(&listing);
    assert!(listing["ttlMs"].is_u64() && listing["cacheScope"].is_string(), "{listing:.300}");

    let seen = stage.look();
    let arguments = json!({"snapshot": seen.snapshot(), "element": seen.id("Count")});
    let click = merged(meta, json!({"name": "desktop_click", "arguments": arguments}));
    let clicked = result(&agent, "tools/call", click);
    assert_eq!([&listing["resultType"], &clicked["resultType"]], ["complete"; 2]);
    assert_eq!(clicked["content"][0]["text"], "Outcome: completed.");
    assert!(clicked["structuredContent"].is_null());
    stage.assert_counted_once();
}

#[cfg(target_os = "linux")]
#[test]
fn the_official_typescript_sdk_lists_the_tools_and_clicks() {
    let stage = Stage::new(Toolkit::Gtk3);
    for sdk in ["1", "2"] {
        let mut node = stage.desk.command("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/sdk/click.js"));
        node.args([sdk, &stage.app.pid.to_string(), &stage.app.window.to_string(), BINARY]);
        let ran = feed(&mut node, b"");
        assert_eq!(ran.code, Some(0), "it needs `npm ci`, as scripts/test runs it: {ran:#?}");
        let (blocks, headline) = (["text", "text", "image"], "Outcome: completed.");
        assert_eq!(
            ran.json(),
            json!({"tools": tool_names(), "blocks": blocks, "headline": headline})
        );
        stage.assert_counted_once();
    }
    stage.person.assert_undisturbed();
}

#[test]
fn piped_requests_are_answered_before_the_server_exits() {
    let desk = desk();
    let _host = desk.host();
    let requests = [("initialize", hello("2025-06-18")), ("tools/call", json!({"name": "apps"}))];
    let line = |(id, (method, params))| {
        format!("{}\n", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))
    };
    let input: String = requests.into_iter().enumerate().map(line).collect();
    feed(&mut desk.product(&["mcp"]), input.as_bytes()).exited(0).said("keyboard_layout");
    assert_eq!(run(&desk, &["mcp"]).exited(0).output, "");
}

#[test]
fn a_cancel_or_the_end_of_the_client_ends_its_calls() {
    let desk = desk();
    let _host = desk.host();
    let never = json!({"until": "app_running", "bundle_id": "none", "timeout_ms": 45_000});
    for ending in ["cancel", "close", "terminate", "kill"] {
        let mut agent = desk.agent();
        let started = std::time::Instant::now();
        let call = agent.begin("wait", never.clone());
        until("the call runs", || status(&desk)["calls"] == 1);
        agent.call("apps", json!({})).succeeded();
        match ending {
            "cancel" => agent.cancel(call),
            "close" => agent.close_input(),
            "terminate" => signal(agent.server.pid(), Signal::TERM),
            _ => agent.server.kill(),
        }
        until("the call has ended", || status(&desk)["calls"] == 0);
        assert!(started.elapsed() < Duration::from_secs(30), "{ending} did not end it");
        assert!(agent.result_so_far(call).is_none(), "{ending}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn servers_start_one_host_which_outlives_them_and_approves_nobody() {
    let desk = desk();
    let agents: Vec<_> = (0..8).map(|_| desk.agent()).collect();
    let calls: Vec<_> = agents.iter().map(|agent| agent.begin("apps", json!({}))).collect();
    for (agent, call) in agents.iter().zip(calls) {
        agent.finish(call).failed("CALLER_NOT_APPROVED");
    }
    drop(agents);
    assert_eq!(running(&desk, "host"), [host_pid(&desk)]);

    let agent = desk.agent();
    agent.call("apps", json!({})).failed("CALLER_NOT_APPROVED");
    run(&desk, &["stop"]).exited(0);
    let _host = desk.host();
    agent.call("apps", json!({})).succeeded();
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_that_a_server_started_ends_with_its_desktop() {
    let desk = desk();
    let state = desk.state().display().to_string();
    let setting = format!("DESKTOP_TOOLS_STATE={state}");
    let agent =
        Agent::start(&mut desk.product(&["headless", "--", "env", &setting, BINARY, "mcp"]));
    agent.call("apps", json!({})).failed("CALLER_NOT_APPROVED");
    let host = host_pid(&desk);
    // Dismissed like this, the keeper takes the display down and leaves the command running.
    signal(running(&desk, "keeper")[0], Signal::TERM);
    until("the host has ended", || !is_running(host));
    assert!(agent.server.is_running());
    desk.agent().call("apps", json!({})).failed("CALLER_NOT_APPROVED");
}

#[cfg(target_os = "linux")]
#[test]
fn with_only_home_and_path_a_server_reaches_the_host_or_names_what_is_missing() {
    let desk = desk();
    let app = desk.app(Toolkit::Gtk3);
    let agent = Agent::start(bare(&mut desk.product(&["mcp", "--json"])));
    let error = &agent.call("windows", json!({})).failed("NO_DISPLAY")["error"];
    assert!(error["message"].as_str().unwrap().contains("DISPLAY"), "{error}");
    assert_eq!(running(&desk, "host"), [0; 0]);
    let _host = desk.host();
    let seen = agent.inspect(&app);
    agent.act("click", &seen, json!({"element": seen.id("Count")})).completed();
    app.events().only("clicked");
}

#[cfg(target_os = "linux")]
#[test]
fn a_headless_server_needs_no_desktop_and_takes_its_own_along() {
    let desk = desk();
    let before = desk.processes();
    let mut agent = Agent::start(bare(&mut desk.product(&["mcp", "--json", "--headless"])));
    let launched = agent.call("launch", json!({"application": {"path": "/usr/bin/mousepad"}}));
    let pid = launched.completed()["application"]["pid"].clone();
    let appears = json!({"until": "window_appears", "pid": pid, "timeout_ms": 45_000});
    assert_eq!(agent.call("wait", appears)["status"], "matched");
    let window = &agent.call("windows", json!({"pid": pid}))["windows"][0]["target"]["window_id"];
    agent.call("inspect", json!({"pid": pid, "window": window})).element("File");
    assert_eq!(desk.session.window("Mousepad"), None);
    agent.close_input();
    assert!(agent.server.wait().success());
    assert!(desk.processes().iter().all(|pid| before.contains(pid)));
}

#[test]
fn fifty_servers_end_when_closed_or_orphaned() {
    let desk = desk();
    let _host = desk.host();
    let mut agents: Vec<_> =
        (0..50).map(|n| if n < 25 { desk.agent() } else { desk.other_agent() }).collect();
    for agent in &agents {
        agent.call("apps", json!({})).succeeded();
    }
    assert_eq!(running(&desk, "mcp").len(), 50);
    let (closed, orphaned) = agents.split_at_mut(25);
    closed.iter().for_each(Agent::close_input);
    // This kills the script above each server, while we keep the server's input open.
    orphaned.iter_mut().for_each(|agent| agent.server.kill());
    until("no server is left", || running(&desk, "mcp").is_empty());
    until("only the asking connection is left", || status(&desk)["connections"] == 1);
}

/// A number from `/proc/PID/status`, or the sum over a process's threads.
fn counter(status_files: impl IntoIterator<Item = String>, name: &str) -> u64 {
    let read = |file| {
        let status = fs::read_to_string(file).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        line.split_whitespace().next()?.parse::<u64>().ok()
    };
    status_files.into_iter().filter_map(read).sum()
}

fn entries(pid: u32, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(format!("/proc/{pid}/{folder}")).expect("a live process");
    entries.flatten().map(|entry| entry.path().display().to_string()).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn two_thousand_inspects_leave_memory_flat_and_the_processes_idle() {
    let mut stage = Stage::new(Toolkit::Gtk3);
    stage.app.run("second_window");
    let small = json!({"window": stage.cover_new_window("Second window")});
    let pids = [stage.host.pid(), stage.agent.server.pid()];
    let inspect = |times| {
        (0..times).for_each(|_| drop(stage.agent.inspect_with(&stage.app, small.clone())));
        let resident_kib = |pid| counter([format!("/proc/{pid}/status")], "RssAnon:");
        pids.map(|pid| (resident_kib(pid), entries(pid, "fd").len(), entries(pid, "task").len()))
    };
    for (early, late) in inspect(500).into_iter().zip(inspect(1500)) {
        let is_flat =
            late.0 < early.0 + 12 * 1024 && late.1 <= early.1 + 2 && late.2 <= early.2 + 4;
        assert!(is_flat, "KiB, descriptors and threads went from {early:?} to {late:?}");
    }
    let wakings = || {
        let threads = pids.iter().flat_map(|pid| entries(*pid, "task"));
        counter(threads.map(|thread| thread + "/status"), "voluntary_ctxt_switches:")
    };
    until("neither process wakes for three seconds", || {
        let before = wakings();
        // An app that it has looked at goes on changing its window's properties.
        for step in 0..30 {
            stage.app.command("title", json!({"title": format!("Step {step}")}));
            std::thread::sleep(Duration::from_millis(100));
        }
        wakings() == before
    });
}
