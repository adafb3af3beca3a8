//! What a run of steps reports.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use super::WindowObservation;
use crate::{Error, Outcome};

/// What became of each step, and a look at the window where the run ended.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StepsReport {
    /// The steps that were begun, in order. Those after them were not sent.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub steps: Vec<StepReport>,
    /// The index, from 0, of the step at which the run stopped early.
    pub stopped_at: Option<usize>,
    #[serde(flatten)]
    pub window: Option<WindowObservation>,
}

/// What became of one step.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StepReport {
    /// Its tool, without `desktop_`.
    pub tool: &'static str,
    /// As for a single action. A read is `completed`, or `refused` if it failed.
    pub outcome: StepOutcome,
    /// Why the run stopped here. A model gets it only if `data` or the call's refusal does not have it.
    pub error: Option<Error>,
    /// The tool's own result. A model gets that of an action only if it says more than the outcome.
    pub data: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum StepOutcome {
    Completed,
    Refused,
    Unknown,
    Skipped,
}

impl From<Outcome> for StepOutcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Completed => Self::Completed,
            Outcome::Refused => Self::Refused,
            Outcome::Unknown => Self::Unknown,
        }
    }
}
