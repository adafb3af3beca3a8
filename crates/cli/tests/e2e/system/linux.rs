//! Linux's toolkits, keys and apps.

use std::process::Command;

use serde_json::{Value, json};
use testkit::{App, Desk, Toolkit};

use crate::shell::feed;

/// The toolkit that offers an agent least.
pub const PLAIN: Toolkit = Toolkit::Tk;
/// A second toolkit with an accessibility tree.
pub const OTHER: Toolkit = Toolkit::Qt6;
pub const USUAL_TITLE: &str = "GTK 3 fixture";
/// What an app logs for the modifier `command`.
pub const COMMAND: &str = "control";
pub const NEW_SHORTCUT: &str = "Ctrl+N";
pub const INSTALLED_APP: &str = "org.xfce.mousepad";
/// The `bundle_id` of [`another_app`].
pub const ANOTHER_APP: &str = "Tk-fixture";
pub const VSCODE_SETTINGS: &str = ".config/Code/User/mcp.json";
/// The first of those that `setup` has a client pass on.
pub const FIRST_DESKTOP_VARIABLE: &str = "DISPLAY";

pub fn another_app(desk: &Desk) -> App {
    desk.app(Toolkit::Tk)
}

/// A place in the fixture's layout, as a tool's argument.
pub fn point_at(app: &App, (x, y): (u32, u32)) -> Value {
    json!({"x": x, "y": f64::from(y) + app.title_bar, "unit": "pixel"})
}

/// Python reads it, as a second opinion.
pub fn read_toml(text: &str) -> Value {
    let script = "import json, sys, tomllib; print(json.dumps(tomllib.load(sys.stdin.buffer)))";
    feed(Command::new("/usr/bin/python3").args(["-c", script]), text.as_bytes()).exited(0).json()
}
