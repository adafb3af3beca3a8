//! A window's controls, as its accessibility tree describes them.

use std::ops::Range;
use std::sync::Arc;

use crate::{CellRange, Code, Error, Rect, Result, Role, Sheet, StopToken, Window};

/// The back end's name for a control. It stays the same for the control's life, and is enough to
/// find the control again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub Arc<str>);

/// One control, as it was when it was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: NodeId,
    /// The depth in the tree, which is 0 for the root of a read.
    pub depth: usize,
    pub role: Role,
    /// The control's name, else that of its label. For static text, the text. Never a field's
    /// contents.
    pub label: String,
    /// A field's text (empty too), a slider's number, a combo box's choice. Never set when `secure`.
    pub value: Option<String>,
    /// How many characters at the end of the value were left out.
    pub value_omitted: usize,
    /// The caret or selection within the value, in characters. Only [`Accessibility::probe`] must set it.
    pub selection: Option<Range<usize>>,
    pub description: String,
    pub placeholder: String,
    pub identifier: String,
    pub bounds: Option<Rect>,
    /// The part of `bounds` that scrolling ancestors and the window leave in view. None when off
    /// screen.
    pub visible: Option<Rect>,
    pub disabled: bool,
    /// `checked`, `selected` and `expanded` are each set only where the control has such a state.
    pub checked: Option<bool>,
    pub selected: Option<bool>,
    pub expanded: Option<bool>,
    /// Neither checked nor unchecked.
    pub mixed: bool,
    pub focusable: bool,
    /// The control's text can be changed.
    pub editable: bool,
    /// A password field.
    pub secure: bool,
    /// An item of an open menu, of which the app does not tell whether it leads to a submenu.
    /// Picked with the role of a menu, it runs no command.
    pub may_be_menu: bool,
    /// An item of a closed menu, which the app may enable as the menu opens.
    pub may_be_enabled: bool,
    /// The button that Enter presses.
    pub is_default: bool,
    /// The key combination, such as `Control+S`. Only items of [`Accessibility::menu_bar`] have
    /// one.
    pub shortcut: String,
}

/// A control's own text, with characters exactly as the control counts them. A password has one dot
/// for each character.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub characters: String,
    pub selection: Option<Range<usize>>,
}

/// The value, range and step of a slider or the like.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub now: f64,
    pub least: f64,
    pub most: f64,
    pub step: f64,
}

/// Which rows of a table to read.
#[derive(Clone, Debug)]
pub enum Rows {
    /// The rows with these indices.
    At(Range<usize>),
    /// The one row that is or holds this control.
    Holding(NodeId),
}

/// Some rows of a table, a tree or a list.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// How many rows there are in all.
    pub row_count: usize,
    /// The titles of the columns that were read, if they have any.
    pub columns: Option<Vec<String>>,
    /// The rows that were read. They are fewer than asked for when time ran out.
    pub rows: Vec<TableRow>,
    /// Columns were left out, which may hold something.
    pub has_more_columns: bool,
    /// How far a spreadsheet was searched for columns that hold something.
    pub columns_searched: Option<usize>,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, Default)]
pub struct TableRow {
    pub index: usize,
    /// The row's id, where a row is a control of its own.
    pub id: Option<NodeId>,
    pub cells: Vec<Cell>,
}

/// One cell of a [`TableRow`].
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub id: NodeId,
    /// All that the cell shows. For a lone checkbox, `true` or `false`.
    pub text: String,
    /// A spreadsheet cell's formula, with its `=`.
    pub formula: Option<String>,
    /// The app gave `formula` only up to a colon or a semicolon.
    pub is_formula_cut: bool,
    /// A spreadsheet cell's number, which its text may round. It is 0 for a cell of words.
    pub number: Option<f64>,
    pub selected: bool,
    pub expanded: Option<bool>,
}

/// The most columns that are read of any table.
pub const MOST_COLUMNS: usize = 64;

/// Which controls a read covers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    /// What is in view. The cost follows that, not what exists.
    Visible,
    /// Also what is scrolled away, but not what is hidden, such as closed menus and other tabs.
    Everything,
    /// As `Everything`, but nodes whose label, value, description and placeholder all lack this
    /// lower-case text (compared in lower case) may be left out, and do not count as read.
    Matching(String),
}

/// The scope and the limits of [`Accessibility::read`].
#[derive(Clone, Debug)]
pub struct ReadOptions {
    /// Where to start, if not at the window.
    pub root: Option<NodeId>,
    pub reach: Reach,
    pub max_nodes: usize,
    pub max_value_chars: usize,
    /// Ask a browser that describes no page to start doing so.
    pub web: bool,
    /// Whether [`Tree::focus`] is wanted. Finding it can cost the app some work.
    pub focus: bool,
}

/// The controls that one read found, and what it left out.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The controls, depth first from the root. Layout containers may be among them.
    pub nodes: Vec<Node>,
    /// What [`Accessibility::focus`] would give.
    pub focus: Option<NodeId>,
    /// The window would name its focused control only if the person were disturbed.
    pub hides_focus: bool,
    /// Children left out because they are scrolled away.
    pub offscreen: usize,
    /// How many nodes are known to be left out for a limit or a failed read. Unless it is 0, the
    /// tree cannot prove that a control is absent.
    pub unread: usize,
    /// How many of `offscreen`, or beyond [`Reach::Visible`] of `unread`, are a sheet's cells.
    pub sheet_cells_away: usize,
    /// The children of a very long list were taken to be out of view by their order. One that
    /// floats into view from far away is then missing.
    pub is_skimmed: bool,
    /// Whether a browser describes its page. None for any other app, or if that was not asked for.
    pub web: Option<crate::PageAccess>,
    /// A page among the controls is still loading.
    pub is_loading: bool,
}

/// Reads a window's controls.
///
/// A read fails with `APP_NOT_RESPONDING` after about two seconds without an answer. It fails with
/// `NO_ACCESSIBILITY_TREE` and the reason when the window has no tree, and with `ELEMENT_NOT_FOUND`
/// when the control that it names is gone or hidden.
pub trait Accessibility {
    /// Reads the window's tree, or the part that `options` asks for.
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree>;

    /// Lets the window's app stop describing its pages, if we had switched that on.
    fn release_pages(&self, _window: &Window) {}

    /// Whether a read may move what the window shows, so that a picture has to come after it.
    fn reading_changes_layout(&self) -> bool {
        false
    }

    /// One control as it is now, from the app and not from a cache, with its whole value. Role and
    /// label are worked out exactly as in `read`.
    fn probe(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Node>;

    /// Like `probe` for each node, but without `selection`. Controls that lie close together can
    /// share work.
    fn probe_all(&self, window: &Window, nodes: &[NodeId], stop: &StopToken) -> Result<Vec<Node>> {
        nodes.iter().map(|node| self.probe(window, node, stop)).collect()
    }

    /// The control that keys sent to this window would reach, also while the window is inactive.
    fn focus(&self, window: &Window, stop: &StopToken) -> Result<Option<NodeId>>;

    /// The menus that the window has open, outermost first, each as its items. The call is cheap
    /// when none is open.
    ///
    /// A menu is a popup that takes the pointer or keyboard until it is dismissed, such as a
    /// context menu or a combo box's list. A menu that describes nothing has no items. An item that
    /// opens a submenu has the role `Menu`.
    fn open_menus(&self, window: &Window, stop: &StopToken) -> Result<Vec<Vec<Node>>>;

    /// The menu bar's menus and their items, depth first from depth 0, without opening any. A menu
    /// that is filled only as it opens has no items, and counts as unread. Empty without a menu bar.
    fn menu_bar(&self, window: &Window, stop: &StopToken) -> Result<Tree>;

    /// Some rows of a table, tree or list, in view or not.
    fn table(
        &self,
        window: &Window,
        table: &NodeId,
        rows: &Rows,
        stop: &StopToken,
    ) -> Result<Table>;

    /// The spreadsheet that the window shows. `NO_TABLE` if it shows none.
    fn sheet(&self, _window: &Window, _stop: &StopToken) -> Result<Sheet> {
        Err(Error::new(Code::Unsupported, "Ranges of cells are not supported on this desktop.")
            .with_hint("Call desktop_read with `table`, and desktop_set_cell."))
    }

    /// Each cell of a range of that sheet, row by row, in view or not.
    fn cells(
        &self,
        _window: &Window,
        _sheet: &NodeId,
        _range: CellRange,
        _stop: &StopToken,
    ) -> Result<Vec<Cell>> {
        Err(Code::Unsupported.into())
    }

    /// Whether the cells of the range are selected in that sheet, and no others.
    fn is_selection(
        &self,
        _window: &Window,
        _sheet: &NodeId,
        _range: CellRange,
        _stop: &StopToken,
    ) -> Result<bool> {
        Err(Code::Unsupported.into())
    }

    /// The control's text and selection. None for a control without text of its own.
    fn text(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Text>>;

    /// The value and range of a slider or the like. None for a control without a number.
    fn scale(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Scale>>;

    /// The moment that a date field holds, in seconds since 1970. None for one that holds only a day.
    /// [`crate::Gesture::SetNumber`] sets it.
    fn date_time(&self, _: &Window, _: &NodeId, _: &StopToken) -> Result<Option<i64>> {
        Ok(None)
    }

    /// The options of a drop-down, without opening it. Empty where they can be read only while it
    /// is open.
    fn options(&self, _window: &Window, _node: &NodeId, _stop: &StopToken) -> Result<Vec<Node>> {
        Ok(Vec::new())
    }

    /// False for a window that is known never to describe controls.
    fn may_describe(&self, _window: &Window) -> bool {
        true
    }

    /// The URL of the innermost page that holds the control.
    fn page_address(
        &self,
        window: &Window,
        node: &NodeId,
        stop: &StopToken,
    ) -> Result<Option<String>>;

    /// The name or path that is entered in a file dialog, or an empty string if the dialog does not
    /// say. None for any other window.
    fn chosen_file(&self, window: &Window, stop: &StopToken) -> Result<Option<String>>;
}
