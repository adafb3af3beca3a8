//! One look at a window: its controls and its picture.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{ReadResult, WindowTarget};
use crate::{Error, Rect, Role};

/// One look at a window. Beside an outline of changes, the facts that are unchanged are left out.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Observation {
    /// What the next action takes as `snapshot`.
    pub snapshot_id: String,
    /// The name of the window's app.
    #[schemars(extend("x-required" = true))]
    pub application_name: Option<String>,
    /// The window's title.
    #[schemars(extend("x-required" = true))]
    pub window_title: Option<String>,
    /// Given if the controls were not read.
    pub inspection_mode: Option<InspectionMode>,
    /// The control that was looked inside of.
    pub scope: Option<ScopeFacts>,
    /// The controls, each before those inside it. A model gets the outline in their place.
    pub ui_elements: Option<Vec<Element>>,
    /// With `observe: changes`, the ids that are gone.
    pub removed: Option<Vec<String>>,
    /// A limit left some controls out.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub truncated: Option<bool>,
    /// How many controls a limit left out.
    pub omitted: Option<usize>,
    /// How many controls are scrolled out of view.
    pub offscreen_omitted: Option<usize>,
    /// With `scope`, how many controls were visited.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub traversed_element_count: Option<usize>,
    /// For a browser, whether it describes its page. `unknown` means that it has not done so yet.
    #[serde(skip_serializing_if = "super::brief::usual_or_none")]
    pub web_accessibility: Option<PageAccess>,
    /// The browser is still loading its page.
    pub page_loading: Option<bool>,
    /// The modal dialog that keeps input from this window.
    pub blocked_by_window_id: Option<u64>,
    #[serde(flatten)]
    pub picture: PictureFacts,
    /// Why there are no controls.
    pub accessibility_error: Option<Error>,
    /// Why there is no picture.
    pub image_error: Option<Error>,
    /// How to reach what is left out.
    pub note: Option<String>,
}

impl ReadResult for Observation {}

/// A look at a window that the call did not name.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowObservation {
    /// The window that was looked at, as `on` takes it.
    pub window_id: u64,
    /// Names it to other tools.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub target: WindowTarget,
    #[serde(flatten)]
    pub observation: Observation,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum InspectionMode {
    Pixels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum PageAccess {
    AlreadyOn,
    Enabled,
    Unsupported,
    Unknown,
}

/// A control of a window.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Element {
    /// What actions take as `element`. It lasts as long as the control.
    pub id: String,
    /// The kind of control.
    pub role: Role,
    /// Given for a password field.
    pub subrole: Option<Subrole>,
    /// Its name, which may be empty.
    pub label: String,
    /// How many characters of the label are left out.
    pub label_omitted: Option<usize>,
    /// Its text or number. Never given for a password field.
    pub value: Option<String>,
    /// How many characters of the value are left out.
    pub value_omitted: Option<usize>,
    /// Its tooltip or the like.
    pub description: Option<String>,
    /// What an empty field shows.
    pub placeholder: Option<String>,
    /// The name that the app's developers gave it.
    pub identifier: Option<String>,
    /// Its x, y, width and height on the desktop.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub bounds: Option<[i32; 4]>,
    /// How deep it lies in the window.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub depth: usize,
    /// Only ever false.
    pub enabled: Option<bool>,
    /// For a control that can be on or off.
    pub checked: Option<bool>,
    /// It is neither on nor off.
    pub mixed: Option<bool>,
    /// For a control that can be selected.
    pub selected: Option<bool>,
    /// For a control that can be folded.
    pub expanded: Option<bool>,
    /// The same as `expanded`.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub disclosing: Option<bool>,
    /// Keys for the window go to it.
    pub focused: Option<bool>,
    /// It is scrolled out of view.
    pub offscreen: Option<bool>,
    /// It can be pressed or focused.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub actionable: Option<bool>,
    /// `desktop_type` can replace its text.
    pub settable: Option<bool>,
    /// What `desktop_element_action` can do with it, joined by commas.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub actions: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(inline)]
pub enum Subrole {
    #[serde(rename = "AXSecureTextField")]
    Password,
}

/// The control that a `scope` named.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ScopeFacts {
    /// The snapshot that it was named in.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub from_snapshot: String,
    /// Its id there.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub from_element: String,
    /// Its id now.
    pub element: String,
    /// The kind of control.
    pub role: Role,
    /// Its name.
    pub label: String,
}

/// What came of a picture besides the attached image.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct PictureFacts {
    /// The size of the attached picture in pixels.
    pub image: Option<Size>,
    /// With `zoom`, the part of the window that the picture shows.
    pub zoom: Option<Zoomed>,
    /// With `ocr`, the text in the picture.
    pub recognized_text: Option<RecognizedText>,
    /// With `save_path`, the file that was written.
    pub saved: Option<Saved>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// The part of a window that a zoomed picture shows.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Zoomed {
    /// Its place in fractions of the whole window.
    #[serde(rename = "box")]
    pub fractions: Fractions,
    /// How to aim a point with this snapshot.
    pub note: &'static str,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Saved {
    pub path: String,
    #[serde(flatten)]
    pub size: Size,
}

/// The text that was recognised in a picture.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RecognizedText {
    /// How it was obtained.
    pub source: TextSource,
    /// In reading order.
    pub lines: Vec<RecognizedLine>,
    /// A limit left some lines out.
    pub truncated: Option<bool>,
    /// How many lines are left out.
    pub omitted: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum TextSource {
    Ocr,
}

/// One line of recognised text.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RecognizedLine {
    /// What it reads.
    pub text: String,
    /// From 0 to 1.
    pub confidence: f64,
    /// Its place in fractions of the picture.
    #[serde(rename = "box")]
    pub fractions: Fractions,
    /// Its place on the desktop.
    pub bounds: Rect,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Fractions {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}
