//! What differs between the clients: where their settings are, in what form, and their commands.

use std::fmt;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::json::Json;
use super::toml::Toml;
use super::variables::DESKTOP;
use super::{Format, NAME, Object, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum McpClient {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    Cursor,
    #[value(alias = "gemini-cli")]
    Gemini,
    #[value(aliases = ["code", "vs-code"])]
    Vscode,
}

impl McpClient {
    /// Its name on our command line.
    pub fn word(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        value.map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn settings(self) -> Result<PathBuf> {
        let editors =
            if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        let (variable, usual, file) = match self {
            Self::Claude => (Some("CLAUDE_CONFIG_DIR"), "", ".claude.json"),
            Self::Codex => (Some("CODEX_HOME"), ".codex", "config.toml"),
            Self::Cursor => (None, "", ".cursor/mcp.json"),
            Self::Gemini => (Some("GEMINI_CLI_HOME"), "", ".gemini/settings.json"),
            Self::Vscode => (
                cfg!(target_os = "linux").then_some("XDG_CONFIG_HOME"),
                editors,
                "Code/User/mcp.json",
            ),
        };
        Ok(home(variable, usual)?.join(file))
    }

    /// The format of its settings. It is no more lenient than the client, which would not read the
    /// entry in a file that it rejects.
    pub(super) fn format(self) -> &'static dyn Format {
        match self {
            Self::Claude => &Json { section: "mcpServers", comments: false, last_commas: false },
            Self::Codex => &Toml,
            Self::Cursor => &Json { section: "mcpServers", comments: true, last_commas: true },
            Self::Gemini => &Json { section: "mcpServers", comments: true, last_commas: false },
            Self::Vscode => &Json { section: "servers", comments: true, last_commas: true },
        }
    }

    /// The fields that an entry needs besides its command. Variables are passed on by name, since
    /// their values change with each login.
    pub fn further_fields(self) -> Value {
        match self {
            Self::Claude | Self::Vscode => json!({"type": "stdio"}),
            Self::Codex => json!({"env_vars": DESKTOP}),
            Self::Cursor => {
                let reference = |name| (name, format!("${{env:{name}}}"));
                json!({"type": "stdio", "env": Value::from_iter(DESKTOP.map(reference))})
            }
            // It withholds only names that sound like secrets.
            Self::Gemini if !DESKTOP.contains(&"XAUTHORITY") => json!({}),
            Self::Gemini => json!({"env": {"XAUTHORITY": "${XAUTHORITY}"}}),
        }
    }

    pub fn takes_byte_order_mark(self) -> bool {
        self != Self::Gemini
    }

    /// Whether its commands leave other servers as they were written. Gemini's put the values of
    /// variables, such as keys, in place of their names, and older Codex drops unknown fields.
    pub fn spares_other_servers(self) -> bool {
        !matches!(self, Self::Codex | Self::Gemini)
    }

    /// Its own command for a new entry. Codex's and Gemini's write only a part of it.
    pub fn adding(self, entry: &Object) -> Option<Vec<String>> {
        let program = entry.get("command")?.as_str()?;
        let mut fields = json!(entry);
        match self {
            Self::Claude => {
                words(&["claude", "mcp", "add-json", "--scope", "user", NAME, &fields.to_string()])
            }
            Self::Codex => words(&["codex", "mcp", "add", NAME, "--", program, "mcp"]),
            Self::Cursor => None,
            Self::Gemini => {
                words(&["gemini", "mcp", "add", "--scope", "user", NAME, program, "mcp"])
            }
            Self::Vscode => {
                fields["name"] = NAME.into();
                words(&["code", "--add-mcp", &fields.to_string()])
            }
        }
    }

    pub fn removing(self) -> Option<Vec<String>> {
        match self {
            Self::Claude => words(&["claude", "mcp", "remove", "--scope", "user", NAME]),
            Self::Codex => words(&["codex", "mcp", "remove", NAME]),
            Self::Gemini => words(&["gemini", "mcp", "remove", "--scope", "user", NAME]),
            Self::Cursor | Self::Vscode => None,
        }
    }
}

/// The folder that the variable names, or else `usual` in the home folder.
pub fn home(variable: Option<&str>, usual: &str) -> Result<PathBuf> {
    let chosen = variable.and_then(std::env::var_os).filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(usual)));
    folder.ok_or_else(|| "There is no home folder. Set HOME.".to_owned())
}

fn words(command: &[&str]) -> Option<Vec<String>> {
    Some(command.iter().map(|&word| word.to_owned()).collect())
}

impl fmt::Display for McpClient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::Gemini => "Gemini CLI",
            Self::Vscode => "VS Code",
        })
    }
}
