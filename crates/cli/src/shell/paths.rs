//! Relative paths among a tool's arguments. The host has another folder, and takes only absolute ones.

use std::path::{Path, PathBuf};

use protocol::Tool;
use serde_json::{Map, Value};

pub fn make_absolute(tool: &Tool, arguments: &mut Map<String, Value>, folder: &Path) {
    change_paths(tool, arguments, |written| absolute(written, folder));
}

/// Lets the paths within `folder` start from there, so that the step holds in another checkout.
pub fn make_relative(step: &mut Value, folder: &Path) {
    let tool = step["tool"].as_str().and_then(|name| Tool::find(name).ok());
    let relative = |path: &str| {
        Some(Path::new(".").join(Path::new(path).strip_prefix(folder).ok()?).components().collect())
    };
    if let Some((tool, arguments)) = tool.zip(step.as_object_mut()) {
        change_paths(tool, arguments, relative);
    }
}

fn change_paths(
    tool: &Tool,
    arguments: &mut Map<String, Value>,
    change: impl Fn(&str) -> Option<PathBuf>,
) {
    for (name, value) in arguments {
        // A menu's `path` and a drag's are lists of titles and of points.
        let is_text = tool.complete_schema()["properties"][name]["type"] == "string";
        let paths: Vec<_> = match (name.as_str(), value) {
            ("path" | "save_path" | "cwd", path) if is_text => vec![path],
            ("paths", Value::Array(paths)) => paths.iter_mut().collect(),
            ("paths", path) => vec![path],
            ("item" | "application", holder) => holder.get_mut("path").into_iter().collect(),
            _ => Vec::new(),
        };
        for path in paths {
            if let Some(changed) = path.as_str().and_then(&change) {
                *path = changed.to_string_lossy().into();
            }
        }
    }
}

fn absolute(written: &str, folder: &Path) -> Option<PathBuf> {
    let in_home = written.strip_prefix("~/").zip(std::env::home_dir());
    let path = in_home.map_or_else(|| folder.join(written), |(rest, home)| home.join(rest));
    std::path::absolute(path).ok().filter(|_| !written.is_empty())
}

/// Gives a launch this shell's `PATH`, so that its program and that program's tools are the ones
/// that the shell would find.
pub fn pass_search_path(arguments: &mut Map<String, Value>) {
    let Ok(path) = std::env::var("PATH") else { return };
    match arguments.entry("env").or_insert(Map::new().into()) {
        Value::Object(variables) => drop(variables.entry("PATH").or_insert(path.into())),
        Value::Array(entries) => entries.insert(0, format!("PATH={path}").into()),
        _ => {}
    }
}
