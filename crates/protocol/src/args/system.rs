//! Arguments of the tools for the clipboard and the desktop itself.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{AppTarget, Expect};
use crate::Modifier;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("properties" = {}))]
pub struct Nothing {}

pub type Spaces = Nothing;
pub type MenubarItems = Nothing;
pub type Notifications = Nothing;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClipFormat {
    #[default]
    Text,
    Image,
    Files,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ClipboardRead {
    #[serde(default)]
    pub format: ClipFormat,
    /// Also write the image to this absolute .png, .jpg or .tiff path.
    #[schemars(length(min = 2, max = 1024))]
    pub save_path: Option<String>,
    /// Let save_path replace a file.
    #[serde(default)]
    pub overwrite: bool,
}

/// Text, an image or files.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Content {
    /// Up to 65,536 characters.
    #[schemars(length(max = 65_536))]
    pub text: Option<String>,
    /// `image` takes path, and `files` takes paths.
    #[serde(default)]
    pub format: ClipFormat,
    /// An absolute path of a PNG, JPEG or TIFF file.
    #[schemars(length(min = 1, max = 4096))]
    pub path: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 32), inner(length(min = 1, max = 4096)))]
    pub paths: Vec<String>,
}

pub type ClipboardWrite = Content;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SwitchSpace {
    /// From desktop_spaces.
    #[schemars(range(min = 1))]
    pub space_id: u32,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct MenubarClick {
    /// From desktop_menubar_items.
    pub target: ItemTarget,
    /// Titles to pick, level by level, in the item's menu.
    #[serde(default)]
    #[schemars(length(max = 8), inner(length(min = 1, max = 512)))]
    pub menu_path: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ItemTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    #[schemars(range(max = 1000))]
    pub index: usize,
    pub window_id: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Dock {
    /// The item to bring forward or start.
    #[schemars(length(min = 1, max = 512))]
    pub title: Option<String>,
    /// One of its menu_items, to run instead.
    #[schemars(length(min = 1, max = 512))]
    pub menu_item: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct NotificationAction {
    /// From desktop_notifications.
    #[schemars(length(min = 3, max = 600))]
    pub id: String,
    /// One of its actions.
    #[schemars(length(min = 1, max = 64))]
    pub action: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SystemKey {
    /// As for desktop_key, or a media key such as play_pause, next_track, volume_up, mute.
    #[schemars(length(min = 1, max = 64))]
    pub key: String,
    #[serde(default)]
    #[schemars(length(max = 5))]
    pub modifiers: Vec<Modifier>,
    /// A desktop_wait condition that the key should make true.
    pub expect: Option<Expect>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct InputSource {
    /// The id or name of a source.
    #[schemars(length(min = 1, max = 256))]
    pub select: Option<String>,
}
