//! The shapes in results. An absent field is false, empty or not known.

use serde::Serialize;
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use crate::args::Until;
use crate::{Code, Error, Evidence, Outcome, Rect, Role};

/// `Some(true)` or nothing, for flags that are only written when set.
pub fn flag(set: bool) -> Option<bool> {
    set.then_some(true)
}

#[derive(Clone, Debug, Serialize)]
pub struct AppTarget {
    pub pid: u32,
    /// The process's start time in microseconds, which tells it from a later one with the same pid.
    pub process_start_identity_decimal: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct WindowTarget {
    #[serde(flatten)]
    pub app: AppTarget,
    pub window_id: u64,
    pub bounds: Rect,
    pub is_minimized: bool,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct AppRow {
    pub name: String,
    pub bundle_id: Option<String>,
    pub pid: u32,
    pub target: AppTarget,
    pub active: Option<bool>,
    pub hidden: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct WindowRow {
    pub target: WindowTarget,
    pub title: Option<String>,
    pub app_name: String,
    pub availability: Availability,
    /// Has the keyboard focus.
    pub key: Option<bool>,
    pub space_ids: Option<Vec<u32>>,
    pub display_index: Option<usize>,
    /// For a dialog, the window that it belongs to.
    pub sheet_of_window_id: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Availability {
    pub state: &'static str,
    pub reason: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct CreatedWindows {
    pub windows: Vec<WindowRow>,
    /// `exclusive`, `ambiguous` or `none`.
    pub attribution: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub struct DisplayRow {
    pub index: usize,
    pub name: String,
    pub is_main: bool,
    pub bounds: Rect,
    pub visible_bounds: Rect,
    pub scale: f64,
    pub pixel_width: u32,
    pub pixel_height: u32,
    pub rotation: u16,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Element {
    pub id: String,
    pub role: Role,
    pub subrole: Option<&'static str>,
    pub label: String,
    /// How many characters of the label are left out.
    pub label_omitted: Option<usize>,
    pub value: Option<String>,
    /// How many characters of the value are left out.
    pub value_omitted: Option<usize>,
    pub description: Option<String>,
    pub placeholder: Option<String>,
    pub identifier: Option<String>,
    /// `[x, y, width, height]`.
    pub bounds: Option<[i32; 4]>,
    pub depth: usize,
    /// Only ever false.
    pub enabled: Option<bool>,
    pub checked: Option<bool>,
    pub mixed: Option<bool>,
    pub selected: Option<bool>,
    pub expanded: Option<bool>,
    /// The reference's name for `expanded`.
    pub disclosing: Option<bool>,
    pub focused: Option<bool>,
    pub offscreen: Option<bool>,
    pub actionable: Option<bool>,
    pub settable: Option<bool>,
    /// What `desktop_element_action` can do with it, joined by commas.
    pub actions: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Saved {
    pub path: String,
    #[serde(flatten)]
    pub size: Size,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct RecognizedText {
    pub source: &'static str,
    pub lines: Vec<RecognizedLine>,
    pub truncated: Option<bool>,
    pub omitted: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RecognizedLine {
    pub text: String,
    pub confidence: f64,
    #[serde(rename = "box")]
    pub fractions: Fractions,
    pub bounds: Rect,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Fractions {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// What came of a picture besides the attached image.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub struct PictureFacts {
    pub image: Option<Size>,
    pub recognized_text: Option<RecognizedText>,
    pub saved: Option<Saved>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ScopeFacts {
    pub from_snapshot: String,
    pub from_element: String,
    pub element: String,
    pub role: Role,
    pub label: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub struct Observation {
    pub snapshot_id: String,
    pub application_name: String,
    pub window_title: String,
    pub inspection_mode: Option<&'static str>,
    pub scope: Option<ScopeFacts>,
    pub ui_elements: Option<Vec<Element>>,
    /// With `observe: changes`, the ids that are gone.
    pub removed: Option<Vec<String>>,
    pub truncated: Option<bool>,
    pub omitted: Option<usize>,
    pub offscreen_omitted: Option<usize>,
    pub traversed_element_count: Option<usize>,
    pub web_accessibility: Option<&'static str>,
    /// The modal dialog that keeps input from this window.
    pub blocked_by_window_id: Option<u64>,
    #[serde(flatten)]
    pub picture: PictureFacts,
    /// Why there are no controls.
    pub accessibility_error: Option<Error>,
    /// Why there is no picture.
    pub image_error: Option<Error>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pressed {
    pub role: Role,
    pub label: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct ContextMenu {
    pub items: Vec<MenuItem>,
    pub omitted: Option<usize>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct MenuItem {
    pub title: String,
    pub enabled: Option<bool>,
    pub checked: Option<bool>,
    pub submenu: Option<bool>,
}

/// What became of the person's focus or pointer after it was borrowed or taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Restoration {
    Restored,
    NotNeeded,
    PreservedNewerState,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct Action {
    pub outcome: Outcome,
    pub evidence: Evidence,
    pub error: Option<Error>,
    pub retry_safety: Option<&'static str>,
    /// The outcome before `expect` confirmed it.
    pub native_outcome: Option<Outcome>,
    #[serde(flatten)]
    pub details: ActionDetails,
}

impl Action {
    pub fn new(outcome: Outcome, evidence: Evidence, error: Option<Error>) -> Self {
        let retry_safety = (outcome == Outcome::Unknown).then_some("unsafe");
        Self {
            outcome,
            evidence,
            error,
            retry_safety,
            native_outcome: None,
            details: ActionDetails::default(),
        }
    }

    /// For what is as wanted without any input.
    pub fn already_so() -> Self {
        Self::new(Outcome::Completed, Evidence::ReadBack, None)
    }

    /// Makes it `completed`, unless it was cut short.
    pub fn complete(&mut self, evidence: Evidence) {
        if !self.details.is_cut_short {
            self.restate(Self::new(Outcome::Completed, evidence, None));
        }
    }

    /// Makes it `unknown` for good: part of it is known not to have happened, whatever else shows.
    pub fn cut_short(&mut self, error: Error) {
        self.mark_unknown(error);
        self.details.is_cut_short = true;
    }

    /// Makes it `unknown`. The error's usual hint may invite another try, which is not safe now.
    pub fn mark_unknown(&mut self, mut error: Error) {
        const WARNING: &str = "Do not repeat";
        let has_own_advice = matches!(error.code, Code::MenuItemNotFound | Code::LaunchFailed);
        if !error.hint.starts_with(WARNING) && !has_own_advice {
            error.hint = format!("{WARNING} it before you have looked with desktop_inspect.");
        }
        self.restate(Self::new(Outcome::Unknown, Evidence::None, Some(error)));
    }

    fn restate(&mut self, verdict: Self) {
        *self = Self { details: std::mem::take(&mut self.details), ..verdict };
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize)]
pub struct ActionDetails {
    pub pressed: Option<Pressed>,
    pub context_menu: Option<ContextMenu>,
    pub content_moved: Option<bool>,
    /// `observed_control` or `window_focus`.
    pub receiver: Option<&'static str>,
    pub read_back: Option<String>,
    pub keys_requested: Option<usize>,
    pub keys_sent: Option<usize>,
    pub focus_restoration: Option<Restoration>,
    pub cursor_restoration: Option<Restoration>,
    pub application: Option<LaunchedApp>,
    pub created_windows: Option<CreatedWindows>,
    pub target_availability: Option<Availability>,
    pub observation_error: Option<Error>,
    pub note: Option<String>,
    #[serde(skip)]
    pub is_cut_short: bool,
    /// The fields that only one tool has.
    #[serde(flatten)]
    pub own: Map<String, Value>,
}

impl ActionDetails {
    pub fn set(&mut self, field: &str, value: impl Serialize) {
        self.own.insert(field.to_owned(), serde_json::json!(value));
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct LaunchedApp {
    pub name: String,
    pub bundle_id: Option<String>,
    pub path: String,
    pub target: AppTarget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitStatus {
    Matched,
    TimedOut,
    Interrupted,
    /// An expectation that was true, or unreadable, before the input.
    Refused,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct Waited {
    pub until: Until,
    pub status: WaitStatus,
    pub elapsed_ms: u64,
    pub polls: u32,
    #[serde(rename = "match")]
    pub matched: Option<Value>,
    pub before: Option<Value>,
    pub last_observation: Option<Value>,
    pub last_error: Option<Error>,
}
