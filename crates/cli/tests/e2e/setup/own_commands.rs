//! When `setup` leaves the change to the client. `real_clients.rs` runs the commands themselves.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{Home, sample, write};
use crate::BINARY;

/// Puts a program of that name on PATH, which notes its arguments and then runs `~/then`.
fn install(home: &Home, program: &str, then: &str) {
    write(&home.join("then"), then);
    fs::create_dir_all(home.join("bin")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/setup/samples/client.sh");
    symlink(script, home.join("bin").join(program)).unwrap();
}

/// The arguments since the last look, with those in JSON parsed.
fn arguments(home: &Home) -> Value {
    let noted = fs::read_to_string(home.join("arguments")).unwrap_or_default();
    write(&home.join("arguments"), "");
    noted.lines().map(|word| serde_json::from_str(word).unwrap_or(json!(word))).collect()
}

#[test]
fn an_installed_client_is_asked_once_and_what_it_leaves_out_is_added() {
    let name = "desktop-tools";
    let entry = json!({"command": BINARY, "args": ["mcp"], "type": "stdio"});
    let named = testkit::merged(entry.clone(), json!({"name": name}));
    let (user, plain) =
        (json!(["mcp", "remove", "--scope", "user", name]), json!(["mcp", "remove", name]));
    for (client, program, adding, removing) in [
        ("claude", "claude", json!(["mcp", "add-json", "--scope", "user", name, entry]), &user),
        ("codex", "codex", json!(["mcp", "add", name, "--", BINARY, "mcp"]), &plain),
        ("gemini", "gemini", json!(["mcp", "add", "--scope", "user", name, BINARY, "mcp"]), &user),
        ("vscode", "code", json!(["--add-mcp", named]), &json!([])),
    ] {
        let home = Home::new();
        install(&home, program, "");
        home.setup(&[client, "--print"]).exited(0);
        home.setup(&[client]).exited(0);
        home.setup(&[client]).exited(0).said("already");
        assert_eq!(arguments(&home), adding);
        home.assert_registered(client);
        home.setup(&[client, "--remove"]).exited(0);
        assert_eq!(arguments(&home), *removing);
        assert_eq!(home.entry(client), Value::Null);
    }
}

#[test]
fn a_client_is_not_asked_where_it_would_lose_something() {
    for (client, program, settings, code) in [
        ("claude", "claude", "{ damaged", 1),
        ("codex", "codex", "# a comment", 0),
        ("codex", "codex", "[mcp_servers.notes]\ncommand = 'n'", 0),
        ("gemini", "gemini", r#"{"mcpServers": {"notes": {"command": "$NOTES"}}}"#, 0),
        ("vscode", "code", &sample("vscode"), 0),
    ] {
        let home = Home::with(client, settings);
        install(&home, program, "");
        home.setup(&[client]).exited(code);
        home.setup(&[client, "--remove"]).exited(code);
        assert_eq!(arguments(&home), json!([]), "{settings}");
    }
}

#[test]
fn a_client_that_refuses_is_quoted_and_not_overruled() {
    let home = Home::with("claude", sample("claude"));
    install(&home, "claude", "echo 'Not allowed by policy' >&2; exit 3");
    home.setup(&["claude"]).exited(1).said("`claude mcp add-json` failed").said("by policy");
    assert_eq!(home.text("claude"), sample("claude"));
}
