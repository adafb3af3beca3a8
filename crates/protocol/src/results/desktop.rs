//! The desktop around the apps: workspaces, the tray, the dock, notifications, layouts and the clipboard.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{AppTarget, ReadResult, Size, WindowRow};
use crate::Rect;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SpaceList {
    /// Whether all displays show the same workspace.
    pub spans_displays: bool,
    /// The workspaces of each display.
    pub displays: Vec<DisplaySpaces>,
    /// Where the person's pointer and focus are. Each is null if the desktop does not tell.
    pub focus: SpaceFocus,
}

impl ReadResult for SpaceList {}

/// The workspaces of one display.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DisplaySpaces {
    /// As in `desktop_screen`.
    pub display_index: usize,
    /// The one that it shows.
    pub current_space_id: Option<u32>,
    /// In their order.
    pub spaces: Vec<SpaceRow>,
}

/// A workspace.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Space")]
pub struct SpaceRow {
    /// What `desktop_switch_space` takes.
    pub space_id: u32,
    /// Its place among its display's, from 1.
    pub index: u32,
    /// Its name, which may be empty.
    pub name: String,
    /// Whether it holds an app in full screen.
    pub kind: SpaceKind,
    /// Whether it is showing.
    pub is_current: bool,
    /// Its windows on that display, front first.
    pub windows: Vec<SpaceWindow>,
    /// Whether some windows are left out.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub windows_truncated: bool,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum SpaceKind {
    Desktop,
    Fullscreen,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct SpaceWindow {
    pub pid: u32,
    pub window_id: u64,
    pub app_name: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct SpaceFocus {
    pub pointer_display_index: Option<usize>,
    pub frontmost_pid: Option<u32>,
    pub key_window_id: Option<u64>,
    pub key_window_display_index: Option<usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StatusItemList {
    /// The items in the tray or the menu bar.
    pub items: Vec<StatusItemRow>,
    /// The order of `items`.
    pub order: StatusItemOrder,
}

impl ReadResult for StatusItemList {}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum StatusItemOrder {
    OldestAppFirst,
}

/// An item in the tray or the menu bar.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "StatusItem")]
pub struct StatusItemRow {
    /// Its place in the list.
    pub index: usize,
    /// Its title or tooltip.
    pub title: String,
    /// The name that the app's developers gave it.
    pub identifier: String,
    /// The name of its app.
    pub owner_name: String,
    /// That app's bundle identifier, or on Linux the id of its desktop entry.
    #[serialize_always]
    pub bundle_id: Option<String>,
    /// That app's process.
    pub pid: u32,
    /// Only a visible one can be clicked.
    pub is_visible: bool,
    /// The mechanism that lists it.
    pub source: StatusItemSource,
    /// What `desktop_menubar_click` takes.
    pub target: ItemTarget,
    /// On macOS, its place on the desktop.
    pub bounds: Option<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum StatusItemSource {
    StatusNotifier,
    Accessibility,
}

/// Names a status item. Pass it to a tool as it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ItemTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    /// Its place in the list.
    pub index: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DockList {
    /// The dock's items, or on Linux the pinned launchers and then the other running apps.
    pub items: Vec<DockRow>,
}

impl ReadResult for DockList {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum DockItemKind {
    Application,
    Folder,
    File,
    Url,
    MinimizedWindow,
    Trash,
    Unknown,
}

/// An item of the dock.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "DockItem")]
pub struct DockRow {
    /// Its place in the list.
    pub index: usize,
    /// What `desktop_dock` takes as `title`.
    pub title: String,
    /// What it stands for.
    pub kind: DockItemKind,
    /// Whether its app runs.
    pub is_running: bool,
    /// That app's bundle identifier, or on Linux the id of its desktop entry.
    #[serialize_always]
    pub bundle_id: Option<String>,
    /// On Linux, what `menu_item` can be.
    pub menu_items: Option<Vec<String>>,
    /// On macOS, its place on the desktop.
    pub bounds: Option<Rect>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NotificationList {
    /// Newest first.
    pub notifications: Vec<NotificationRow>,
    /// How many older ones are left out.
    pub omitted: usize,
    /// On macOS, the system's own open alerts, which only the person may answer.
    pub system_alerts: Option<Vec<WindowRow>>,
}

impl ReadResult for NotificationList {}

/// A notification that is showing.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Notification")]
pub struct NotificationRow {
    /// What `desktop_notification_action` takes. It changes with the notification's words.
    pub id: String,
    /// The name that its sender gave.
    pub app: String,
    /// Its first line.
    pub title: String,
    /// On macOS, its second line.
    pub subtitle: Option<String>,
    /// Its other text.
    pub body: String,
    /// On macOS, when it came, as the banner shows that.
    pub time: Option<String>,
    /// What `action` can be.
    pub actions: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InputSourceList {
    /// The layouts and input methods that the person has set up.
    pub sources: Vec<InputSourceRow>,
    /// The id of the one in use.
    pub current: Option<String>,
    /// The same as `current`.
    pub keyboard_layout: Option<String>,
}

impl ReadResult for InputSourceList {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum InputSourceKind {
    KeyboardLayout,
    InputMode,
    InputMethod,
}

/// A keyboard layout or an input method.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "InputSource")]
pub struct InputSourceRow {
    /// What `select` takes.
    pub id: String,
    /// Its name as the person sees it, which `select` takes too.
    pub name: String,
    /// What it is.
    pub kind: InputSourceKind,
    /// Whether it is in use.
    pub selected: bool,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ClipboardContent {
    /// Whether the clipboard holds anything of that format.
    pub present: bool,
    /// Rises with each copy.
    pub change_count: u64,
    /// For the format `text`.
    pub text: Option<String>,
    /// For the format `files`.
    pub files: Option<Vec<CopiedFile>>,
    /// For the format `image`, the image as it was copied.
    pub source: Option<ImageSource>,
    /// The size of the attached picture in pixels.
    pub preview: Option<Size>,
    /// With `save_path`, the file that was written.
    pub saved: Option<SavedImage>,
}

impl ReadResult for ClipboardContent {}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct CopiedFile {
    pub url: String,
    pub path: String,
}

/// An image on the clipboard.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ImageSource {
    /// The name that macOS has for its format.
    pub uti: Option<&'static str>,
    /// Its format.
    #[serde(rename = "mimeType")]
    pub mime_type: &'static str,
    /// Its length.
    pub bytes: usize,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct SavedImage {
    pub path: String,
    pub uti: Option<&'static str>,
    pub mime_type: &'static str,
    pub bytes: usize,
    #[serde(flatten)]
    pub size: Size,
}
