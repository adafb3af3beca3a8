//! Arguments of `desktop_steps`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Observe;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Steps {
    /// The window to start in.
    #[schemars(length(min = 1, max = 1024))]
    pub on: Option<String>,
    /// Up to 64, such as {"tool": "click", "element": "Save"}.
    #[schemars(length(min = 1, max = 64))]
    pub steps: Vec<Step>,
    /// Use the person's pointer and focus in every step.
    #[serde(default)]
    pub foreground: bool,
    /// What to report at the end.
    pub observe: Option<Observe>,
    /// Attach a picture at the end.
    pub screenshot: Option<bool>,
}

/// A tool's name beside its own arguments.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Step {
    /// Any other tool. Put its arguments beside it, without `snapshot`.
    #[schemars(length(min = 1, max = 64))]
    pub tool: String,
    /// The window of this step and those after it.
    #[schemars(length(min = 1, max = 1024))]
    pub on: Option<String>,
    /// Skip it if its window or control does not come.
    #[serde(default)]
    pub optional: bool,
    #[serde(flatten)]
    pub arguments: Map<String, Value>,
}
