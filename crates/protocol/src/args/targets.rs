//! Arguments of the tools that name an app or a window by its `target`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Region;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct AppTarget {
    #[schemars(range(min = 1))]
    pub pid: u32,
    #[schemars(length(min = 1, max = 32))]
    pub process_start_identity_decimal: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct WindowTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    pub window_id: u64,
    pub bounds: Region,
    pub is_minimized: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct AnyTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    pub window_id: Option<u64>,
    pub bounds: Option<Region>,
    pub is_minimized: Option<bool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct OnApp {
    /// From desktop_apps.
    pub target: AppTarget,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct OnWindow {
    /// The window's latest, from desktop_windows.
    pub target: WindowTarget,
}

pub type Activate = OnApp;
pub type Hide = OnApp;
pub type Unhide = OnApp;
pub type Focus = OnWindow;
pub type Minimize = OnWindow;
pub type Restore = OnWindow;
pub type Maximize = OnWindow;
pub type Close = OnWindow;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Quit {
    #[serde(flatten)]
    pub on: OnApp,
    /// Kill it. Unsaved work is lost.
    #[serde(default)]
    pub force: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Fullscreen {
    #[serde(flatten)]
    pub on: OnWindow,
    pub enabled: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Move {
    #[serde(flatten)]
    pub on: OnWindow,
    /// Its new top left corner on the desktop.
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Position {
    #[schemars(range(min = -32_000, max = 32_000))]
    pub x: f64,
    #[schemars(range(min = -32_000, max = 32_000))]
    pub y: f64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Resize {
    #[serde(flatten)]
    pub on: OnWindow,
    pub size: Extent,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Extent {
    #[schemars(range(min = 1, max = 16_000))]
    pub width: f64,
    #[schemars(range(min = 1, max = 16_000))]
    pub height: f64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Menus {
    /// A window's or an app's.
    pub target: AnyTarget,
    /// List only what is below these titles.
    #[serde(default)]
    #[schemars(length(max = 8), inner(length(min = 1, max = 512)))]
    pub path: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Menu {
    /// A window's or an app's.
    pub target: AnyTarget,
    /// Titles from the menu bar down, such as ["File", "Save"].
    #[schemars(length(min = 1, max = 8), inner(length(min = 1, max = 512)))]
    pub path: Vec<String>,
    /// Use the person's pointer and focus.
    #[serde(default)]
    pub foreground: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Dialog {
    /// The dialog's, its window's or its app's.
    pub target: AnyTarget,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct DialogAnswer {
    #[serde(flatten)]
    pub dialog: Dialog,
    /// The title of a button to press last.
    #[schemars(length(min = 1, max = 512))]
    pub button: Option<String>,
    /// The index of a text field to set to `text`.
    #[schemars(range(max = 1000))]
    pub field: Option<usize>,
    #[schemars(length(max = 65_536))]
    pub text: Option<String>,
    /// Several fields to set, in order.
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub fields: Vec<FieldText>,
    /// An absolute path to enter in a file dialog.
    #[schemars(length(min = 1, max = 4096))]
    pub path: Option<String>,
    /// Use the person's pointer and focus.
    #[serde(default)]
    pub foreground: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct FieldText {
    /// Its label or index.
    #[schemars(length(min = 1, max = 512))]
    pub field: String,
    #[schemars(length(max = 65_536))]
    pub text: String,
}
