//! Arguments of the tools that list, look and launch.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::yes;
use crate::timing::LONGEST_LAUNCH_MS;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Apps {
    /// Part of a name or bundle id, in any case.
    #[schemars(length(min = 1, max = 256))]
    pub query: Option<String>,
    /// Also list what can be launched.
    #[serde(default)]
    pub installed: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Windows {
    /// Only this app's windows.
    #[schemars(range(min = 1))]
    pub pid: Option<u32>,
    /// Include panels and untitled windows that are not shown.
    #[serde(default)]
    pub all: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Screen {
    /// Index in `displays`; 0 is the main one.
    #[serde(default)]
    #[schemars(range(max = 63))]
    pub display: usize,
    #[serde(flatten)]
    pub picture: PictureOptions,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Inspect {
    #[schemars(range(min = 1))]
    pub pid: u32,
    /// With `pid`, in place of `on`.
    #[schemars(range(min = 1))]
    pub window: u64,
    /// `pixels` leaves out the controls.
    #[serde(default)]
    pub mode: InspectMode,
    /// List only controls whose label or value contains this, off-screen ones too.
    #[schemars(length(min = 1, max = 256))]
    pub query: Option<String>,
    /// List only what is inside an element of an earlier snapshot, off-screen parts too.
    pub scope: Option<Scope>,
    /// Ask a browser to describe its page.
    #[serde(default = "yes")]
    pub web_accessibility: bool,
    /// Attach the picture, which points need.
    #[serde(default = "yes")]
    pub screenshot: bool,
    /// Picture only this part, at full resolution. In fractions of the whole picture, or its pixels with `unit`.
    pub zoom: Option<Zoom>,
    #[serde(flatten)]
    pub picture: PictureOptions,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Zoom {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    #[serde(default)]
    pub unit: ZoomUnit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ZoomUnit {
    #[default]
    Fraction,
    #[serde(alias = "pixels", alias = "px")]
    Pixel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InspectMode {
    #[default]
    Accessibility,
    Pixels,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Read {
    #[schemars(range(min = 1))]
    pub pid: u32,
    /// With `pid`, in place of `on`.
    #[schemars(range(min = 1))]
    pub window: u64,
    /// Read only inside an element of an earlier snapshot.
    pub scope: Option<Scope>,
    /// Ask a browser to describe its page.
    #[serde(default = "yes")]
    pub web_accessibility: bool,
    /// Give the first table or list in scope as rows.
    #[serde(default)]
    pub table: bool,
    /// The first row to give, from 0.
    #[schemars(range(max = 100_000))]
    pub row_offset: Option<usize>,
    /// By default 100. With `output`, the number of lines.
    #[schemars(range(min = 1, max = 500))]
    pub max_rows: Option<usize>,
    /// Give up to 5000 cells of a sheet, such as A1:C9, with their formulas.
    #[schemars(length(min = 1, max = 64))]
    pub range: Option<String>,
    /// Give what a launched program has printed. Without `on` or `pid`, the latest.
    #[serde(default)]
    pub output: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Scope {
    #[schemars(length(min = 1, max = 256))]
    pub snapshot: String,
    #[schemars(length(min = 1, max = 256))]
    pub element: String,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct PictureOptions {
    /// The picture's longest side in pixels; by default it fits 1366x768.
    #[schemars(range(min = 64, max = 4096))]
    pub image_size: Option<u32>,
    /// Also recognise the text in the picture.
    #[serde(default)]
    pub ocr: bool,
    /// Also write the full-size picture to this absolute .png path.
    #[schemars(length(min = 2, max = 1024))]
    pub save_path: Option<String>,
    /// Let save_path replace a file.
    #[serde(default)]
    pub overwrite: bool,
    /// Crop the saved file to this part of the desktop.
    pub region: Option<Region>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Launch {
    /// One of name, path and bundle_id.
    pub application: Application,
    /// Bring it to the front.
    #[serde(default)]
    pub activate: bool,
    /// No shell reads them.
    #[serde(default)]
    #[schemars(length(max = 1000), inner(length(max = 65_536)))]
    pub args: Vec<String>,
    /// Variables to add, by name.
    pub env: Option<BTreeMap<String, String>>,
    /// The absolute path of its folder.
    #[schemars(length(min = 1, max = 4096))]
    pub cwd: Option<String>,
    /// How long to wait for its window.
    #[schemars(range(min = 100, max = LONGEST_LAUNCH_MS))]
    pub timeout_ms: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Open {
    /// One of path and url.
    pub item: Item,
    /// By default the one that the desktop has for such items.
    pub application: Option<Application>,
    /// Bring it to the front.
    #[serde(default)]
    pub activate: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Item {
    /// Absolute path of a file or folder.
    #[schemars(length(min = 1, max = 4096))]
    pub path: Option<String>,
    #[schemars(length(min = 1, max = 4096))]
    pub url: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Application {
    /// As the person knows it, such as Mousepad.
    #[schemars(length(min = 1, max = 256))]
    pub name: Option<String>,
    /// Absolute path of an executable, .desktop file or .app.
    #[schemars(length(min = 1, max = 4096))]
    pub path: Option<String>,
    /// On Linux a desktop entry id, such as org.xfce.mousepad.
    #[schemars(length(min = 1, max = 256))]
    pub bundle_id: Option<String>,
}
