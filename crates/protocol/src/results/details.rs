//! The fields that single tools add to the result of an action.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{ControlValue, ImageSource, NotificationRow, Observation, StatusItemRow};
use crate::Role;
use crate::args::Operation;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct HoverDetails {
    /// The pointer was seen to be there.
    pub pointer_moved: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PasteDetails {
    /// For a paste, what became of the person's earlier clipboard contents.
    pub clipboard_cleanup: ClipboardCleanup,
    /// For a paste, whether the app was seen to take it.
    pub consumption: Consumption,
    /// True for a paste.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub clipboard_changed: bool,
    /// For a paste, `reserved` while no other may use the clipboard, since the app may still fetch it.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub clipboard_ownership: ClipboardOwnership,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ClipboardCleanup {
    Restored,
    LeftReplaced,
    PreservedNewerContents,
    RetainedUnverified,
    Failed,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Consumption {
    Observed,
    Unverified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ClipboardOwnership {
    Released,
    Reserved,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SelectDetails {
    /// What was asked for.
    pub selection: Selected,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Selected {
    Text,
    CursorBefore,
    CursorAfter,
    Cells,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RangeDetails {
    /// The range around the cells that were given a value.
    pub range: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ValueChange {
    /// The control's value afterwards, or null if it could not be read.
    pub value: Option<ControlValue>,
    /// Its value before.
    pub previous_value: ControlValue,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ElementActionDetails {
    #[serde(flatten)]
    pub step: Option<ValueChange>,
    /// What was asked for.
    pub element_action: Operation,
}

/// An observation, and what became of a cell.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CellObservation {
    #[serde(flatten)]
    pub observation: Option<Observation>,
    /// The cell before and after.
    pub cell: Option<CellChange>,
}

/// What became of a table's cell.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CellChange {
    /// The index of its row.
    pub row: usize,
    /// The index of its column.
    pub column: usize,
    /// The title of its column.
    pub column_title: Option<String>,
    /// The start of its text before.
    pub before: String,
    /// The control that was edited, and how.
    pub control: CellControl,
    /// The start of its text afterwards, or null if it could not be read.
    pub after: Option<String>,
    /// How its row read afterwards. `row_changed` means that another of its cells differs.
    pub readback: CellReadBack,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct CellControl {
    pub role: Role,
    pub route: CellRoute,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum CellRoute {
    Text,
    Value,
    Editor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum CellReadBack {
    Matched,
    Differs,
    RowChanged,
    Unreadable,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DialogAnswerDetails {
    /// The button that was asked for.
    pub button: Option<String>,
    /// The field that was asked for.
    pub field: Option<usize>,
    /// The indices of the `fields` that were asked for.
    pub fields: Option<Vec<usize>>,
    /// The path that was asked for.
    pub path: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct QuitDetails {
    /// Whether the process has ended.
    pub terminated: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SwitchSpaceDetails {
    /// The workspace that is showing afterwards.
    pub space_after: Option<u32>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClipboardWriteDetails {
    /// The clipboard is known to hold it.
    pub clipboard_changed: Option<bool>,
    /// For files, how many.
    pub file_count: Option<usize>,
    /// For an image, its format and size.
    pub source: Option<ImageSource>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StatusItemDetails {
    /// The item that was asked for.
    pub item: StatusItemRow,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NotificationDetails {
    /// Whether it was seen to go.
    pub notification_gone: bool,
    /// Those that are showing afterwards, newest first.
    pub notifications: Vec<NotificationRow>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SystemKeyDetails {
    /// The app that has the focus afterwards.
    pub frontmost: FrontmostApp,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct FrontmostApp {
    pub pid: u32,
    pub name: String,
    pub bundle_id: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct InputSourceDetails {
    /// What `select` was.
    pub requested: String,
    /// Whether another is in use than before.
    pub changed: bool,
    /// The id of the one that was in use.
    pub before: Option<String>,
    /// The id of the one in use now.
    pub current: Option<String>,
}
