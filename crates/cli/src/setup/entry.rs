//! Builds the entry for our server in an MCP client's settings, from any entry that is there.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{McpClient, NAME, Object, Result};

/// The entry to write. Whatever the person has added to the `present` entry stays: options,
/// variables and fields.
pub fn wanted(client: McpClient, present: Option<&Value>) -> Result<Object> {
    let mut entry = present.cloned().unwrap_or(json!({}));
    let is_remote = ["url", "httpUrl"].iter().any(|field| entry.get(field).is_some());
    let (command, options) = (program(client, entry["command"].as_str())?, options(&entry));
    let Some(fields) = entry.as_object_mut().filter(|_| !is_remote) else {
        return Err(format!(
            "{client} has an entry named {NAME} that starts no program. Take it out with --remove."
        ));
    };
    fields.insert("command".into(), command.into());
    fields.insert("args".into(), [json!("mcp")].into_iter().chain(options).collect());
    merge(&mut entry, client.further_fields());
    Ok(entry.as_object().cloned().unwrap_or_default())
}

/// Merges `needed` into `present`. Objects and arrays gain what they lack, and a string that is
/// already there is kept.
fn merge(present: &mut Value, needed: Value) {
    match (present, needed) {
        (Value::Object(present), Value::Object(needed)) => {
            for (name, value) in needed {
                merge(present.entry(name).or_insert(Value::Null), value);
            }
        }
        (Value::Array(present), Value::Array(mut needed)) => {
            needed.retain(|value| !present.contains(value));
            present.extend(needed);
        }
        (Value::String(_), Value::String(_)) => {}
        (present, needed) => *present = needed,
    }
}

/// The entry's options, which follow `mcp` or `desktop-tools-mcp`. Losing a `--headless` would move
/// the agent to the person's own desktop.
fn options(entry: &Value) -> Vec<Value> {
    let starts_server = |word: &Value| {
        word.as_str().is_some_and(|word| word == "mcp" || word.ends_with("desktop-tools-mcp"))
    };
    let arguments = entry["args"].as_array().into_iter().flatten();
    let words = [&entry["command"]].into_iter().chain(arguments);
    words.skip_while(|word| !starts_server(word)).skip(1).cloned().collect()
}

/// This program's absolute path, since an agent may have another PATH. A link to it on PATH is
/// preferred, because that outlasts an upgrade which moves the file.
fn program(client: McpClient, present: Option<&str>) -> Result<String> {
    let own = std::env::current_exe().and_then(|path| path.canonicalize());
    let own = own.map_err(|cause| format!("This program cannot find its own file: {cause}."))?;
    let leads_here = |path: &PathBuf| {
        path.is_absolute() && path.ends_with(NAME) && path.canonicalize().is_ok_and(|it| it == own)
    };
    let mut known = present.map(PathBuf::from).into_iter().chain(super::own_command::on_path(NAME));
    let path = known.find(leads_here).unwrap_or_else(|| own.clone());
    path_as_text(client, &path)
}

/// The path as text for the client's settings. Fails if the client could misread it.
fn path_as_text(client: McpClient, path: &Path) -> Result<String> {
    let fault = match path.to_str() {
        None => "is not UTF-8".to_owned(),
        Some(text) if text.contains('$') && client != McpClient::Codex => {
            format!("has a $, which {client} may take for a variable")
        }
        Some(text) => return Ok(text.to_owned()),
    };
    Err(format!("The path {} {fault}. Install this program in another folder.", path.display()))
}
