//! Arguments of the actions that set or operate one control.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::condition::milliseconds;
use super::{Act, Aim, DragButton};

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Hover {
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub aim: Aim,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Press {
    #[serde(flatten)]
    pub act: Act,
    #[serde(flatten)]
    pub aim: Aim,
    #[serde(default)]
    pub button: DragButton,
    #[serde(default = "milliseconds::<1000>")]
    #[schemars(range(min = 1, max = 10_000))]
    pub duration_ms: u64,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Select {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(length(min = 1, max = 1024))]
    pub element: Option<String>,
    /// Must occur exactly once, with its prefix and suffix.
    #[schemars(length(min = 1, max = 4096))]
    pub text: Option<String>,
    #[schemars(length(max = 2048))]
    pub prefix: Option<String>,
    #[schemars(length(max = 2048))]
    pub suffix: Option<String>,
    #[serde(default)]
    pub selection: Selection,
    /// A sheet's cells, such as A1:C9, in place of element and text.
    #[schemars(length(min = 1, max = 64))]
    pub range: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    #[default]
    Text,
    CursorBefore,
    CursorAfter,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SetValue {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(length(min = 1, max = 1024))]
    pub element: String,
    /// A number, true or false, a date such as 2031-12-24, or an option's name.
    #[schemars(length(max = 1024))]
    pub value: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SetCell {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(range(min = 1))]
    pub pid: u32,
    #[schemars(range(min = 1))]
    pub window: u64,
    /// The table's element.
    #[schemars(length(min = 1, max = 256))]
    pub table: String,
    /// The element of the row, or of any cell in it.
    #[schemars(length(min = 1, max = 256))]
    pub row: String,
    /// Its title, or its index from 0.
    #[schemars(length(min = 1, max = 256))]
    pub column: String,
    /// Text, a number, or true or false.
    #[schemars(length(max = 8192))]
    pub value: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct ElementAction {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(length(min = 1, max = 1024))]
    pub element: String,
    pub action: Operation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub enum Operation {
    #[serde(rename = "AXShowMenu", alias = "showmenu")]
    ShowMenu,
    #[serde(rename = "AXIncrement", alias = "increment")]
    Increment,
    #[serde(rename = "AXDecrement", alias = "decrement")]
    Decrement,
    #[serde(rename = "AXConfirm", alias = "confirm")]
    Confirm,
    #[serde(rename = "AXCancel", alias = "cancel")]
    Cancel,
    #[serde(rename = "AXPick", alias = "pick")]
    Pick,
    #[serde(rename = "AXRaise", alias = "raise")]
    Raise,
    #[serde(rename = "AXScrollToVisible", alias = "scrolltovisible")]
    ScrollToVisible,
}

impl std::fmt::Display for Operation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct FillPassword {
    #[serde(flatten)]
    pub act: Act,
    #[schemars(length(min = 1, max = 1024))]
    pub element: String,
    /// Find the stored password by its service. Give this, server or text.
    #[schemars(length(min = 1, max = 1024))]
    pub service: Option<String>,
    /// Find it by its site's host name.
    #[schemars(length(min = 1, max = 1024))]
    pub server: Option<String>,
    #[schemars(length(min = 1, max = 1024))]
    pub account: Option<String>,
    /// A password that you already have.
    #[schemars(length(min = 1, max = 1024))]
    pub text: Option<String>,
}
