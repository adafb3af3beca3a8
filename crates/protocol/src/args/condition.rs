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

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Condition {
    pub until: Until,
    /// A window's id or title, or an app's name.
    #[schemars(length(min = 1, max = 1024))]
    pub on: Option<String>,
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
    /// A name, as for desktop_click.
    pub element: Option<ElementPattern>,
    #[schemars(length(min = 1, max = 1024))]
    pub within: Option<String>,
    #[schemars(range(min = 1))]
    pub nth: Option<usize>,
    /// Look only inside an element of an earlier snapshot.
    pub scope: Option<Scope>,
    #[schemars(length(max = 65_536))]
    pub text: Option<String>,
    pub web_accessibility: Option<bool>,
}

impl Condition {
    /// With no other field.
    pub fn only(until: Until) -> Self {
        Self { until, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Until {
    #[default]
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
#[schemars(extend("x-string-is" = "name"))]
pub struct ElementPattern {
    /// What a bare string stands for. It takes the place of the other fields, which match exactly.
    #[schemars(length(min = 1, max = 1024))]
    pub name: Option<String>,
    #[schemars(length(min = 1, max = 64))]
    pub role: Option<String>,
    #[schemars(length(max = 4096))]
    pub label: Option<String>,
    /// The same as `label`.
    #[schemars(length(max = 4096))]
    pub title: Option<String>,
    #[schemars(length(max = 65_536))]
    pub value: Option<String>,
    #[schemars(length(max = 4096))]
    pub identifier: Option<String>,
}
