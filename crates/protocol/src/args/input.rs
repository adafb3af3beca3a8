//! Arguments of the actions that use a snapshot.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::milliseconds;
use super::{Content, Expect};
use crate::Modifier;

/// What every snapshot action takes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Act {
    /// The window's latest snapshot_id.
    #[schemars(length(min = 1, max = 256))]
    pub snapshot: String,
    /// Use the person's pointer and focus.
    #[serde(default)]
    pub foreground: bool,
    /// A desktop_wait condition that should result.
    pub expect: Option<Expect>,
    /// What to report afterwards.
    pub observe: Option<Observe>,
    /// Attach a picture. By default a model gets one only if needed.
    pub screenshot: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Observe {
    Changes,
    Full,
    None,
}

/// Exactly one of an element and a point.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Aim {
    /// An id such as elem_7, or a name such as Save or button "Save". Give this or point.
    #[schemars(length(min = 1, max = 1024))]
    pub element: Option<String>,
    /// Fractions of the picture (0 to 1), or its pixels with `unit`.
    pub point: Option<PicturePoint>,
    /// Skip the check that the pixels there are unchanged.
    #[serde(default)]
    pub animated: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct PicturePoint {
    pub x: f64,
    pub y: f64,
    #[serde(default)]
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    #[default]
    Fraction,
    #[serde(alias = "pixels", alias = "px")]
    Pixel,
    ZoomFraction,
    #[serde(alias = "zoompixels", alias = "zoompx")]
    ZoomPixel,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Click {
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub aim: Aim,
    #[serde(default)]
    pub kind: ClickKind,
    /// Keys to hold; command is Control on Linux.
    #[serde(default)]
    #[schemars(length(max = 5))]
    pub modifiers: Vec<Modifier>,
    /// Titles to pick, level by level, in the menu that the click opens.
    #[serde(default)]
    #[schemars(length(max = 8), inner(length(min = 1, max = 512)))]
    pub menu_path: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClickKind {
    #[default]
    #[serde(alias = "left")]
    Single,
    Double,
    Right,
    Middle,
    Triple,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Scroll {
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub aim: Aim,
    pub direction: Direction,
    /// Wheel steps, 1 to 20.
    #[schemars(range(min = 1, max = 20))]
    pub amount: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Drag {
    #[serde(flatten)]
    pub act: Act,
    /// Fractions of the picture (0 to 1), or its pixels with `unit`.
    pub from: PicturePoint,
    pub to: PicturePoint,
    /// A snapshot of another window that `to` lies in. Implies foreground.
    #[schemars(length(min = 1, max = 256))]
    pub to_snapshot: Option<String>,
    /// Up to 16 points to pass through.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub path: Vec<PicturePoint>,
    #[serde(default)]
    #[schemars(length(max = 5))]
    pub modifiers: Vec<Modifier>,
    #[serde(default)]
    pub button: DragButton,
    #[serde(default = "milliseconds::<500>")]
    #[schemars(range(min = 1, max = 10_000))]
    pub duration_ms: u64,
    /// Skip the check that the pixels at both ends are unchanged.
    #[serde(default)]
    pub animated: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DragButton {
    #[default]
    Left,
    Right,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Type {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(length(min = 1, max = 1024))]
    pub element: String,
    /// Up to 65,536 characters; empty clears the field.
    #[schemars(length(max = 65_536))]
    pub text: String,
    /// Then press Enter in it.
    #[serde(default)]
    pub submit: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Insert {
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub content: Content,
    /// For text: `type` sends keys even where a direct edit is possible, and `paste` borrows the
    /// clipboard.
    pub route: Option<InsertRoute>,
    /// After a paste: bring back what the clipboard held, or leave the new contents.
    #[serde(default)]
    pub clipboard: Afterwards,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Afterwards {
    #[default]
    Restore,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum InsertRoute {
    Paste,
    Type,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Key {
    #[serde(flatten)]
    pub act: Act,
    /// A character, or a name such as enter, tab, escape, up, pagedown, f5.
    #[schemars(length(min = 1, max = 64))]
    pub key: Option<String>,
    /// Keys to hold; command is Control on Linux.
    #[serde(default)]
    #[schemars(length(max = 5))]
    pub modifiers: Vec<Modifier>,
    /// Times to press `key`, up to 32.
    #[schemars(range(min = 1, max = 32))]
    pub repeat: Option<u8>,
    /// Hold `key` down this long.
    #[schemars(range(min = 1, max = 10_000))]
    pub duration_ms: Option<u64>,
    /// In place of `key`: up to 16 in order.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub keys: Vec<KeyStep>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct KeyStep {
    #[schemars(length(min = 1, max = 64))]
    pub key: String,
    #[serde(default)]
    #[schemars(length(max = 5))]
    pub modifiers: Vec<Modifier>,
}
