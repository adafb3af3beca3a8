//! What a wait or an `expect` found.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{AppRow, AppTarget, Element, Observation, ReadResult, WindowRow};
use crate::Error;
use crate::args::Until;

/// How a wait for a condition ended.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Waited {
    /// The kind of condition.
    pub until: Until,
    /// Whether it came true. An `expect` that held, or could not be read, before the input is `refused`.
    pub status: WaitStatus,
    /// How long the wait took.
    pub elapsed_ms: u64,
    /// How often the condition was read.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub polls: u32,
    /// What was seen when it came true.
    #[serde(rename = "match")]
    pub matched: Option<ConditionFacts>,
    /// What was seen before the input, for an `expect` that held already.
    pub before: Option<ConditionFacts>,
    /// What was last seen, if it did not come true.
    pub last_observation: Option<ConditionFacts>,
    /// Why the last reading failed.
    pub last_error: Option<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum WaitStatus {
    Matched,
    TimedOut,
    Interrupted,
    Refused,
}

/// What one reading of a condition saw. Each kind of condition has its own fields.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct ConditionFacts {
    /// For an element, the first controls that fit.
    pub matches: Option<Vec<Element>>,
    /// For an element, how many controls fit.
    pub match_count: Option<usize>,
    /// For text, the start of what was read.
    pub text: Option<String>,
    /// For `text_changes`, the start of what was read first.
    pub before: Option<String>,
    /// For `window_appears`, the windows that fit, or else the app's others.
    pub windows: Option<Vec<WindowRow>>,
    /// For `window_gone`, the window while it is there.
    pub window: Option<WindowRow>,
    /// For a dialog, the one that is open, or null.
    #[schemars(extend("x-nullable" = true))]
    pub dialog: Option<Option<WindowRow>>,
    /// For an app, those that fit.
    pub apps: Option<Vec<RunningApp>>,
    /// Why a window or an element is gone.
    pub reason: Option<GoneReason>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum RunningApp {
    Listed(AppRow),
    WithoutWindow {
        pid: u32,
        #[serde(skip_serializing_if = "super::brief::needless")]
        #[schemars(!skip_serializing_if)]
        target: AppTarget,
    },
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum GoneReason {
    AppNotRunning,
    WindowClosed,
    ScopeGone,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WaitResult {
    #[serde(flatten)]
    pub waited: Waited,
    /// After `element_appears`, a snapshot of the matches, so that one can be acted on at once.
    pub inspection: Option<MatchInspection>,
    /// Why there is no such snapshot.
    pub inspection_error: Option<Error>,
}

impl ReadResult for WaitResult {
    fn waited(&self) -> Option<&Waited> {
        Some(&self.waited)
    }
}

/// An observation of the controls that a wait found.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MatchInspection {
    #[serde(flatten)]
    pub observation: Observation,
    /// The controls that fit. A model gets the outline in their place.
    pub elements: Option<Vec<Element>>,
}
