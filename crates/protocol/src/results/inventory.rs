//! Apps, windows and displays in results.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{PictureFacts, ReadResult};
use crate::{Rect, Role};

/// Names one run of an app. Pass it to a tool as it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AppTarget {
    /// The process's id.
    pub pid: u32,
    /// The process's start time in microseconds, which tells it from a later one with the same pid.
    pub process_start_identity_decimal: String,
}

/// Names a window as it was when it was listed. Pass it to a tool as it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    /// What `desktop_inspect` takes as `window`.
    pub window_id: u64,
    /// Its place on the desktop.
    pub bounds: Rect,
    /// Whether it is minimised.
    pub is_minimized: bool,
}

/// A running app.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "App")]
pub struct AppRow {
    /// Its name as the person sees it.
    pub name: String,
    /// Its bundle identifier, or on Linux the id of its desktop entry.
    pub bundle_id: Option<String>,
    /// The process's id.
    pub pid: u32,
    /// Names it to other tools.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub target: AppTarget,
    /// It has the person's focus.
    pub active: Option<bool>,
    /// It is hidden, or on Linux all its windows are minimised.
    pub hidden: Option<bool>,
}

/// A window.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Window")]
pub struct WindowRow {
    /// Names it to other tools.
    #[serde(flatten, serialize_with = "super::brief::window_target")]
    #[schemars(!flatten)]
    pub target: WindowTarget,
    /// Absent if it is empty, or the screen is locked.
    pub title: Option<String>,
    /// The name of its app.
    pub app_name: String,
    /// Whether it can be looked at and acted on.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub availability: Availability,
    /// It has the keyboard focus.
    pub key: Option<bool>,
    /// Its workspace. Absent if it is on all of them.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub space_ids: Option<Vec<u32>>,
    /// The display that shows most of it, unless that is the first.
    pub display_index: Option<usize>,
    /// For a dialog, the window that it belongs to.
    pub sheet_of_window_id: Option<u64>,
}

/// Whether a window can be looked at and acted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Availability {
    /// `available` only for a window that is shown, covered or not.
    state: AvailabilityState,
    /// Why.
    reason: Visibility,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum AvailabilityState {
    Available,
    Unavailable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Visibility {
    Visible,
    Minimized,
    AppHidden,
    OtherSpace,
    OffScreen,
    WindowGone,
    SessionLocked,
    DisplayAsleep,
}

impl std::fmt::Display for Visibility {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl From<Visibility> for Availability {
    fn from(reason: Visibility) -> Self {
        let state = match reason {
            Visibility::Visible => AvailabilityState::Available,
            _ => AvailabilityState::Unavailable,
        };
        Self { state, reason }
    }
}

/// The windows that an app opened during an action.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CreatedWindows {
    /// Front first.
    pub windows: Vec<WindowRow>,
    /// Whether there is one such window, several or none.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    attribution: Attribution,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Attribution {
    Exclusive,
    Ambiguous,
    None,
}

impl FromIterator<WindowRow> for CreatedWindows {
    fn from_iter<I: IntoIterator<Item = WindowRow>>(windows: I) -> Self {
        let windows = Vec::from_iter(windows);
        let attribution = match windows.len() {
            0 => Attribution::None,
            1 => Attribution::Exclusive,
            _ => Attribution::Ambiguous,
        };
        Self { windows, attribution }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Completeness {
    Complete,
    Partial,
}

impl Completeness {
    pub fn of(is_complete: bool) -> Self {
        if is_complete { Self::Complete } else { Self::Partial }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AppList {
    /// In the order of their pids.
    pub apps: Vec<AppRow>,
    /// With `installed`, what can be launched, in the order of the names.
    pub installed: Option<Vec<InstalledApp>>,
    /// `partial` on a desktop that does not tell of every app.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub inventory_completeness: Completeness,
    /// Given with `query`.
    pub filter: Option<AppFilter>,
    /// Where the person's focus and pointer are.
    pub system: SystemState,
}

impl ReadResult for AppList {}

/// An app that can be launched.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InstalledApp {
    /// What `application.name` takes.
    pub name: String,
    /// What `application.bundle_id` takes. A model gets it only where two apps have one name.
    #[schemars(extend("x-required" = true))]
    pub bundle_id: Option<String>,
}

/// How a `query` narrowed the list of apps.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AppFilter {
    /// As it was given.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    query: String,
    /// The fields that were searched.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    fields: [&'static str; 2],
    /// Always `running_apps`.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    scope: &'static str,
    /// How many apps run.
    total: usize,
    /// How many of them fit.
    matched: usize,
}

impl AppFilter {
    pub fn new(query: String, total: usize, matched: usize) -> Self {
        Self { query, fields: ["name", "bundle_id"], scope: "running_apps", total, matched }
    }
}

/// The person's devices and focus.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SystemState {
    /// Their keyboard layout and pointer, as far as the desktop tells.
    pub input: DeviceState,
    /// The window that has their focus. On macOS, `element` is its focused control.
    pub focus: Option<FocusedWindow>,
    #[serde(flatten)]
    pub surroundings: Surroundings,
}

/// What only macOS tells about the desktop. A flag is given only when it is true.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Surroundings {
    /// On macOS, light or dark, and the accent colour.
    pub appearance: Option<Appearance>,
    /// On macOS, what is true of the login.
    pub session: Option<SessionState>,
    /// On macOS, the menu bar hides itself.
    pub menu_bar_autohides: Option<bool>,
    /// On macOS, the Dock hides itself.
    pub dock_autohides: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Appearance {
    pub mode: AppearanceMode,
    pub accent_color: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum AppearanceMode {
    Light,
    Dark,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct SessionState {
    pub locked: Option<bool>,
    pub on_console: Option<bool>,
    pub displays_asleep: Option<bool>,
    pub secure_keyboard_entry: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct DeviceState {
    pub keyboard_layout: Option<LayoutName>,
    pub pointer: Option<PointerPlace>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct LayoutName {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct PointerPlace {
    pub x: i32,
    pub y: i32,
    pub display_index: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct FocusedWindow {
    pub pid: u32,
    pub bundle_id: Option<String>,
    pub app_name: String,
    pub window_id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<FocusedControl>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct FocusedControl {
    pub role: Role,
    pub title: Option<String>,
    pub identifier: Option<String>,
    pub bounds: Option<Rect>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowList {
    /// Front first.
    #[serde(serialize_with = "super::brief::placed")]
    pub windows: Vec<WindowRow>,
    /// How many panels and leftover windows `all` would add.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub hidden_windows: usize,
    /// `partial` on a desktop that does not tell of every window.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub inventory_completeness: Completeness,
    /// The screen is locked, so no window has its title or is available.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub session_locked: bool,
    /// The `pid` that was asked for.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub pid: Option<u32>,
    /// With `pid`, whether that app is hidden.
    #[serde(skip_serializing_if = "super::brief::usual_or_none")]
    pub app_hidden: Option<bool>,
}

impl ReadResult for WindowList {}

/// A display.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Display")]
pub struct DisplayRow {
    /// What `desktop_screen` takes as `display`.
    pub index: usize,
    /// The system's name for it.
    pub name: String,
    /// True for the first.
    pub is_main: bool,
    /// Its place on the desktop.
    pub bounds: Rect,
    /// The part that panels leave free.
    pub visible_bounds: Rect,
    /// How many pixels lie along one point.
    pub scale: f64,
    /// Its width in pixels.
    pub pixel_width: u32,
    /// Its height in pixels.
    pub pixel_height: u32,
    /// In degrees.
    pub rotation: u16,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScreenView {
    #[serde(flatten)]
    pub picture: PictureFacts,
    /// The one in the picture.
    pub display: DisplayRow,
    /// All of them.
    pub displays: Vec<DisplayRow>,
    /// The windows that are shown on it.
    #[serde(serialize_with = "super::brief::placed")]
    pub windows: Vec<ScreenWindow>,
    /// The order of `windows`.
    pub window_order: WindowOrder,
    /// Given when the picture shows only the windows that the person lets this agent see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
}

impl ReadResult for ScreenView {}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum WindowOrder {
    FrontToBack,
}

/// A window in a picture of a display.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScreenWindow {
    /// Names it to other tools.
    #[serde(flatten, serialize_with = "super::brief::window_target")]
    #[schemars(!flatten)]
    pub target: WindowTarget,
    /// The name of its app.
    pub app_name: String,
    /// Its title, which may be empty.
    pub title: String,
    /// 1 for a panel or another part of the desktop, and 0 for an app's window.
    pub layer: u8,
}

/// An app and its windows after an action.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AppAfter {
    /// Null once it has ended.
    pub application: Option<AppRow>,
    /// Its windows, with their new targets.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub windows: Vec<WindowRow>,
    /// `partial` on a desktop that does not tell of every app.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub application_inventory_completeness: Completeness,
    /// `partial` on a desktop that does not tell of every window.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub window_inventory_completeness: Completeness,
}

/// A window after an action.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowAfter {
    /// With its new target. Null once it has closed.
    #[serde(serialize_with = "super::brief::placed")]
    pub window: Option<WindowRow>,
    /// Its app.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub application: Option<AppRow>,
}
