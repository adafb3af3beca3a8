//! Registering with an agent. See `docs/guides/agents.md`.

#[cfg(target_os = "linux")]
mod environment;
mod files;
mod own_commands;
#[cfg(target_os = "linux")]
mod pages;
#[cfg(target_os = "linux")]
mod real_clients;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::BINARY;
use crate::shell::{Ran, feed};
use crate::system::{VSCODE_SETTINGS, read_toml};

const CLIENTS: [&str; 5] = ["claude", "codex", "cursor", "gemini", "vscode"];

/// Where a client looks, below the home folder.
fn place(client: &str) -> &'static str {
    match client {
        "claude" => ".claude.json",
        "codex" => ".codex/config.toml",
        "cursor" => ".cursor/mcp.json",
        "gemini" => ".gemini/settings.json",
        _ => VSCODE_SETTINGS,
    }
}

fn section(client: &str) -> &'static str {
    match client {
        "codex" => "mcp_servers",
        "vscode" => "servers",
        _ => "mcpServers",
    }
}

/// Settings that a person has worked on, with a server named `notes`.
fn sample(client: &str) -> String {
    match client {
        "claude" => include_str!("samples/claude.json").into(),
        "codex" => include_str!("samples/codex.toml").into(),
        "gemini" => include_str!("samples/gemini.jsonc").into(),
        _ => include_str!("samples/editor.jsonc").replace("SECTION", section(client)),
    }
}

/// The servers in a client's settings.
fn servers_in(client: &str, text: &str) -> Value {
    let text = text.trim_start_matches('\u{feff}');
    let settings: Value = if client == "codex" {
        read_toml(text)
    } else {
        let root = jsonc_parser::cst::CstRootNode::parse(text, &Default::default()).expect(text);
        root.to_serde_value().expect(text)
    };
    settings[section(client)].clone()
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// A home folder, with a PATH on which no client is installed.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        // Beside the binary, so that it can be linked into it.
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn with(client: &str, settings: impl AsRef<[u8]>) -> Self {
        let home = Self::new();
        write(&home.file(client), settings);
        home
    }

    fn join(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn file(&self, client: &str) -> PathBuf {
        self.join(place(client))
    }

    fn text(&self, client: &str) -> String {
        fs::read_to_string(self.file(client)).unwrap()
    }

    fn entry(&self, client: &str) -> Value {
        servers_in(client, &self.text(client))["desktop-tools"].clone()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("HOME", self.0.path()).env("PATH", self.join("bin"));
        command.current_dir(self.0.path());
        command
    }

    fn setup(&self, arguments: &[&str]) -> Ran {
        feed(self.command(BINARY).arg("setup").args(arguments), b"")
    }

    #[track_caller]
    fn assert_registered(&self, client: &str) {
        let entry = self.entry(client);
        assert_eq!(
            [&entry["command"], &entry["args"]],
            [&json!(BINARY), &json!(["mcp"])],
            "{client}"
        );
    }
}
