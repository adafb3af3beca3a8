//! Arguments that state a condition, for `desktop_wait` and `expect`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scope;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Wait {
    #[serde(flatten)]
    pub condition: Condition,
    /// Running out is a result, not an error.
    #[serde(default = "milliseconds::<10_000>")]
    #[schemars(range(min = 100, max = 45_000))]
    pub timeout_ms: u64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(extend("x-opaque" = true))]
pub struct Expect {
    #[serde(flatten)]
    pub condition: Condition,
    #[serde(default = "milliseconds::<3_000>")]
    #[schemars(range(min = 100, max = 10_000))]
    pub timeout_ms: u64,
}

pub(super) fn milliseconds<const COUNT: u64>() -> u64 {
    COUNT
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Condition {
    pub until: Until,
    #[schemars(length(min = 1, max = 256))]
    pub bundle_id: Option<String>,
    #[schemars(range(min = 1))]
    pub pid: Option<u32>,
    #[schemars(range(min = 1))]
    pub window: Option<u64>,
    #[schemars(length(max = 4096))]
    pub title: Option<String>,
    #[schemars(length(min = 1, max = 4096))]
    pub title_contains: Option<String>,
    /// Matched exactly; title is the label.
    pub element: Option<ElementPattern>,
    /// Look only inside an element of an earlier snapshot.
    pub scope: Option<Scope>,
    #[schemars(length(max = 65_536))]
    pub text: Option<String>,
    pub web_accessibility: Option<bool>,
}

impl Condition {
    /// With no other field.
    pub fn only(until: Until) -> Self {
        let (
            bundle_id,
            pid,
            window,
            title,
            title_contains,
            element,
            scope,
            text,
            web_accessibility,
        ) = Default::default();
        Self {
            until,
            bundle_id,
            pid,
            window,
            title,
            title_contains,
            element,
            scope,
            text,
            web_accessibility,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Until {
    WindowAppears,
    WindowGone,
    DialogAppears,
    DialogGone,
    ElementAppears,
    ElementGone,
    TextChanges,
    TextEquals,
    TextContains,
    AppRunning,
    AppFrontmost,
    AppQuit,
}

impl std::fmt::Display for Until {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ElementPattern {
    #[schemars(length(min = 1, max = 64))]
    pub role: String,
    #[schemars(length(max = 4096))]
    pub title: Option<String>,
    #[schemars(length(max = 65_536))]
    pub value: Option<String>,
    #[schemars(length(max = 4096))]
    pub identifier: Option<String>,
}
