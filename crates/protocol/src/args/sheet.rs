//! Arguments of the action on a block of a sheet.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Act;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SetCells {
    #[serde(flatten)]
    pub act: Act,
    /// The top left cell, such as A1.
    #[schemars(length(min = 1, max = 64))]
    pub at: String,
    /// Up to 200 values: text, numbers or =formulas. "" clears a cell, null leaves it.
    pub rows: Vec<Vec<Option<String>>>,
}
