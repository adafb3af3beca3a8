//! `setup CLIENT --skill`: a stub that leads an agent to `desktop-tools guide`.
//!
//! The guide itself is in the program, so the stub never goes out of date.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::clients::McpClient;
use super::{NAME, Result, SetupOptions};
use crate::print;

const STUB: &str = "---\nname: desktop-tools\ndescription: Look at and operate the windows of desktop apps \
    from a shell. Use it to check the app that you are changing, to reproduce a bug in a window, or to \
    record a test of it.\n---\n\nRun `desktop-tools guide`, and follow what it prints.\n";

pub fn set_up(client: McpClient, options: &SetupOptions) -> Result<String> {
    let path = folder(client)?.join(NAME).join("SKILL.md");
    let place = path.display();
    if options.print {
        print(STUB.trim_end());
        return Ok(format!("{client} reads this from {place}."));
    }
    let failed = |cause: std::io::Error| format!("{place} cannot be changed: {cause}.");
    let is_there = match fs::read_to_string(&path) {
        Ok(text) if text == STUB => true,
        Ok(_) => return Err(format!("{place} has other text, and is left as it is.")),
        Err(cause) if cause.kind() == ErrorKind::NotFound => false,
        Err(cause) => return Err(failed(cause)),
    };
    match (options.remove, is_there) {
        (true, false) => Ok(format!("There is no {place}.")),
        (true, true) => {
            fs::remove_file(&path).map_err(failed)?;
            let _not_empty = path.parent().map(fs::remove_dir);
            Ok(format!("Removed {place}."))
        }
        (false, _) => {
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, STUB))
                .map_err(failed)?;
            Ok(format!("The skill is in {place}. Restart {client} to use it."))
        }
    }
}

/// Where the client looks for the user's own skills.
fn folder(client: McpClient) -> Result<PathBuf> {
    let (variable, usual, rest) = match client {
        McpClient::Claude => (Some("CLAUDE_CONFIG_DIR"), ".claude", "skills"),
        McpClient::Codex => (None, "", ".agents/skills"),
        McpClient::Cursor => (None, "", ".cursor/skills"),
        McpClient::Gemini => (Some("GEMINI_CLI_HOME"), "", ".gemini/skills"),
        McpClient::Vscode => (None, "", ".copilot/skills"),
    };
    Ok(super::clients::home(variable, usual)?.join(rest))
}
