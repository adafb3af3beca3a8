//! What a window holds: its text, tables, menus and dialogs.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::{AppExit, AppTarget, Completeness, ReadResult, ScopeFacts, WindowTarget};
use crate::{Error, Rect, Role};

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WindowContent {
    #[serde(flatten)]
    pub content: TextOrTable,
    /// The name of the window's app.
    pub application_name: String,
    /// The window's title.
    pub window_title: String,
    /// The control that was read.
    pub scope: Option<ScopeFacts>,
    /// Whether a limit left something out.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub truncated: bool,
    /// How to reach what is left out.
    pub note: Option<&'static str>,
    /// The limits that were reached.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub truncation: Vec<Truncation>,
    /// How many controls were visited.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub traversed_element_count: usize,
}

impl ReadResult for WindowContent {}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum TextOrTable {
    Text {
        /// The labels and values in reading order, each on a new line.
        text: String,
        /// The length of `text`.
        text_bytes: usize,
        /// How many labels and values are left out.
        omitted_text_pieces: usize,
    },
    Table {
        /// With `table`, the one that was read.
        table: TableName,
        /// How many tables, trees and lists there are to choose from.
        tables_in_scope: usize,
        /// The titles of its columns, or null.
        #[serialize_always]
        columns: Option<Vec<String>>,
        /// The rows that were asked for.
        rows: Vec<RowCells>,
        /// How many rows it has.
        row_count: usize,
        /// The index of the first of `rows`.
        row_offset: usize,
        /// For a sheet, how many columns were searched for content.
        columns_searched: Option<usize>,
    },
    Cells {
        /// With `range`, the name of the sheet's table.
        sheet: String,
        /// The cells that are given. They are fewer than asked for after `output_limit`.
        range: String,
        /// The text of each cell, row by row. Blank cells at the end of a row, and blank rows at the
        /// end, are left out.
        cells: Vec<Vec<String>>,
        /// The formulas among them. One that ends in `…` is known only that far.
        formulas: Vec<CellFormula>,
    },
    Output {
        /// With `output`, the end of what the program has printed to its two streams.
        output: String,
        /// How many bytes came before that.
        omitted_output_bytes: u64,
        /// How the program has ended, if it has.
        exit: Option<AppExit>,
    },
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct CellFormula {
    pub cell: String,
    pub formula: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Truncation {
    #[serde(rename = "ax_truncated_count")]
    ControlLimit,
    FieldTextLimit,
    TextLimit,
    OutputLimit,
    CellTextLimit,
    RowLimit,
    ColumnLimit,
    FormulaLimit,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct TableName {
    pub role: Role,
    pub label: String,
    pub element: Option<String>,
}

/// A row of a table.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RowCells {
    /// Its place in the table, from 0.
    pub index: usize,
    /// Its id in the snapshot of `scope`, or null if that has none.
    #[serialize_always]
    pub element: Option<String>,
    /// The text of each cell.
    pub cells: Vec<String>,
    /// One of its cells is selected.
    pub selected: Option<bool>,
    /// For a row of a tree.
    pub expanded: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MenuList {
    /// The window, or on macOS the app, that has the menu bar.
    #[serde(flatten, serialize_with = "super::brief::menu_owner")]
    #[schemars(!flatten)]
    pub target: MenuOwner,
    /// The name of the app.
    pub application_name: String,
    /// Its bundle identifier, or on Linux the id of its desktop entry.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub bundle_id: Option<String>,
    /// Each menu, followed by what it holds. A model gets an outline in their place.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub menus: Vec<MenuRow>,
    /// How many entries the whole menu bar has.
    #[serde(skip_serializing_if = "super::brief::needless")]
    #[schemars(!skip_serializing_if)]
    pub native_row_count: usize,
    /// `partial` if some entries are not listed.
    #[serde(skip_serializing_if = "super::brief::usual")]
    #[schemars(!skip_serializing_if)]
    pub native_completeness: Completeness,
    /// The `path` that was asked for.
    #[serde(skip_serializing_if = "super::brief::needless_or_none")]
    pub filter: Option<MenuFilter>,
    /// Why the list is partial.
    pub warnings: Option<Vec<String>>,
    /// Why entries may be listed as disabled.
    pub note: Option<&'static str>,
}

impl ReadResult for MenuList {}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum MenuOwner {
    Window(WindowTarget),
    App(AppTarget),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct MenuFilter {
    pub path: Vec<String>,
}

/// An entry of a menu bar.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MenuRow {
    /// What `desktop_menu` takes as `path`.
    pub path: Vec<String>,
    /// Only an `item` can be chosen.
    pub kind: MenuRowKind,
    /// Its keys, as the app writes them.
    pub shortcut: Option<String>,
    /// Absent for a separator.
    pub enabled: Option<bool>,
    /// For an entry with a check mark.
    pub checked: Option<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum MenuRowKind {
    Menu,
    Item,
    Separator,
}

/// A dialog. Beside an outline, usual states and facts that stand twice are left out.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DialogContent {
    /// Names the dialog's window to other tools.
    #[serde(flatten, serialize_with = "super::brief::window_target")]
    #[schemars(!flatten)]
    pub target: WindowTarget,
    /// The name of its app.
    pub application_name: String,
    /// Its title.
    pub window_title: String,
    /// Whether it is a file dialog, which takes a `path`.
    pub dialog: DialogFacts,
    /// The buttons that have a title.
    pub buttons: Vec<DialogButton>,
    /// The fields that take text.
    pub text_fields: Vec<DialogField>,
    /// Its labels and headings.
    pub static_texts: Vec<String>,
    /// Its other named controls. A model gets the outline in their place.
    pub other_elements: Option<Vec<DialogElement>>,
    /// Why there are no controls.
    pub accessibility_error: Option<Error>,
    /// How to reach what is left out.
    pub note: Option<&'static str>,
}

impl ReadResult for DialogContent {}

#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct DialogFacts {
    pub title: Option<String>,
    pub role: Option<Role>,
    pub is_file_dialog: bool,
    pub bounds: Option<Rect>,
}

/// A button of a dialog.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DialogButton {
    /// What `desktop_dialog_answer` takes as `button`.
    pub title: String,
    /// Whether it can be pressed.
    pub is_enabled: Option<bool>,
    /// Whether Enter presses it.
    pub is_default: Option<bool>,
}

/// A text field of a dialog.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DialogField {
    /// What `desktop_dialog_answer` takes as `field`.
    pub index: usize,
    /// Its label, which may be empty.
    pub title: String,
    /// Its text. Null for a password field.
    #[schemars(extend("x-required" = true, "x-nullable" = true))]
    pub value: Option<Option<String>>,
    /// What it shows while it is empty.
    #[schemars(extend("x-nullable" = true))]
    pub placeholder: Option<Option<String>>,
    /// Whether it takes input.
    pub is_enabled: Option<bool>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct DialogElement {
    pub role: Role,
    pub title: String,
    pub value: Option<ControlValue>,
}

/// The state of a toggle, a number, or a text such as a date.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum ControlValue {
    Toggle(bool),
    Number(#[serde(serialize_with = "whole_without_point")] f64),
    Text(String),
}

fn whole_without_point<S: serde::Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    match number.to_string().parse() {
        Ok(whole) => to.serialize_i64(whole),
        Err(_) => to.serialize_f64(*number),
    }
}
