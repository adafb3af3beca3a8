//! The same for macOS, where AppKit plays every part.

use serde_json::{Value, json};
use testkit::{App, Desk, Toolkit};
use toml_edit::{DocumentMut, Item};

pub const PLAIN: Toolkit = Toolkit::AppKit;
pub const OTHER: Toolkit = Toolkit::AppKit;
pub const USUAL_TITLE: &str = "AppKit fixture";
pub const COMMAND: &str = "command";
pub const NEW_SHORTCUT: &str = "Command+N";
pub const INSTALLED_APP: &str = "com.apple.TextEdit";
pub const ANOTHER_APP: &str = "test.desktop-tools.another";
pub const VSCODE_SETTINGS: &str = "Library/Application Support/Code/User/mcp.json";
pub const FIRST_DESKTOP_VARIABLE: &str = "DESKTOP_TOOLS_STATE";

pub fn another_app(desk: &Desk) -> App {
    let bundle = testkit::macos::installed_fixture(desk, "Another");
    let mut command = desk.command(bundle.join("Contents/MacOS/appkit-fixture"));
    App::start(desk, command.args(["--title", "Another app"]), "a logged-in desktop")
}

/// In fractions, since the picture has the title bar and may have several pixels to a point.
pub fn point_at(app: &App, (x, y): (u32, u32)) -> Value {
    let (width, height) = (640.0, 440.0 + app.title_bar);
    json!({"x": f64::from(x) / width, "y": (f64::from(y) + app.title_bar) / height})
}

/// Apple's Python is too old to read it. This knows the types that the samples use.
pub fn read_toml(text: &str) -> Value {
    fn plain(item: &Item) -> Value {
        if let Some(table) = item.as_table_like() {
            return table.iter().map(|(name, item)| (name, plain(item))).collect();
        }
        match item.as_value() {
            Some(toml_edit::Value::Array(all)) => {
                all.iter().map(|it| plain(&Item::Value(it.clone()))).collect()
            }
            Some(toml_edit::Value::Integer(number)) => json!(number.value()),
            Some(toml_edit::Value::Boolean(truth)) => json!(truth.value()),
            _ => json!(item.as_str().expect("a type that the samples use")),
        }
    }
    plain(text.parse::<DocumentMut>().expect(text).as_item())
}
