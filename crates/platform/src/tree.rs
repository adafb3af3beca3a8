//! A window's controls.

use std::ops::Range;
use std::sync::Arc;

use crate::{Rect, Result, Role, StopToken, Window};

/// The back end's name for a control: the same for the control's life, and enough to find it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub Arc<str>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: NodeId,
    /// 0 for the root of a read.
    pub depth: usize,
    pub role: Role,
    /// Its name, else that of its label. For static text, the text. Never a field's contents.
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
    /// The part of `bounds` that scrolling ancestors and the window leave in view. None when off screen.
    pub visible: Option<Rect>,
    pub disabled: bool,
    /// Each of these three is set only where the control has such a state.
    pub checked: Option<bool>,
    pub selected: Option<bool>,
    pub expanded: Option<bool>,
    /// Neither checked nor unchecked.
    pub mixed: bool,
    pub focusable: bool,
    /// Its text can be changed.
    pub editable: bool,
    /// A password field.
    pub secure: bool,
    /// The button that Enter presses.
    pub is_default: bool,
    /// Only for the items of [`Accessibility::menu_bar`], such as `Control+S`.
    pub shortcut: String,
}

/// A control's own text, exactly as it counts it. A password's is one dot for each character.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub characters: String,
    pub selection: Option<Range<usize>>,
}

/// What a slider or the like is set to, and can be.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub now: f64,
    pub least: f64,
    pub most: f64,
    pub step: f64,
}

#[derive(Clone, Debug)]
pub enum Rows {
    At(Range<usize>),
    /// The one row that is or holds this control.
    Holding(NodeId),
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub row_count: usize,
    /// The titles of the columns that were read, if they have any.
    pub columns: Option<Vec<String>>,
    /// Fewer than asked for when time ran out.
    pub rows: Vec<TableRow>,
    /// Columns were left out, which may hold something.
    pub has_more_columns: bool,
    /// How far a sheet was searched for columns that hold something.
    pub columns_searched: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct TableRow {
    pub index: usize,
    /// Where a row is a control of its own.
    pub id: Option<NodeId>,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub id: NodeId,
    /// All that it shows. For a lone checkbox, `true` or `false`.
    pub text: String,
    /// What a sheet works the text out from, with its `=`.
    pub formula: Option<String>,
    /// What a sheet's cell holds, which its text may round. 0 for words.
    pub number: Option<f64>,
    pub selected: bool,
    pub expanded: Option<bool>,
}

/// No table is read further than this.
pub const MOST_COLUMNS: usize = 64;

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

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Depth first, the root first. Layout containers may be among them.
    pub nodes: Vec<Node>,
    /// What [`Accessibility::focus`] would give.
    pub focus: Option<NodeId>,
    /// The window would tell its focused control only if the person were disturbed.
    pub hides_focus: bool,
    /// Children left out because they are scrolled away.
    pub offscreen: usize,
    /// Nodes known to be left out for a limit or a failed read. Any at all means that the tree
    /// proves no absence.
    pub unread: usize,
    /// The children of a very long list were taken to be out of view by their order. One that
    /// floats into view from far away is then missing.
    pub is_skimmed: bool,
    /// For browsers: `enabled`, `already_on`, `unsupported`, or `unknown` if no page came in time.
    pub web: Option<&'static str>,
}

/// Reads fail with `APP_NOT_RESPONDING` after about two seconds without an answer, with
/// `NO_ACCESSIBILITY_TREE` and the reason when the window has none, and with `ELEMENT_NOT_FOUND`
/// when the control that they name is gone or hidden.
pub trait Accessibility {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &StopToken) -> Result<Tree>;

    /// One control as it is now, from the app and not from a cache, with its whole value. Role and
    /// label are worked out exactly as in `read`.
    fn probe(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Node>;

    /// As `probe` for each, but without `selection`. Controls that lie close together can share work.
    fn probe_all(&self, window: &Window, nodes: &[NodeId], stop: &StopToken) -> Result<Vec<Node>> {
        nodes.iter().map(|node| self.probe(window, node, stop)).collect()
    }

    /// The control that keys sent to this window would reach, also while the window is inactive.
    fn focus(&self, window: &Window, stop: &StopToken) -> Result<Option<NodeId>>;

    /// The menus that the window has open, outermost first, each as its items. A menu is a popup
    /// that takes the pointer or keyboard until it is dismissed, such as a context menu or a combo
    /// box's list. One that describes nothing has no items. An item that opens a submenu has the
    /// role `Menu`. Cheap when none is open.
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

    /// None for a control without text of its own.
    fn text(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Text>>;

    fn scale(&self, window: &Window, node: &NodeId, stop: &StopToken) -> Result<Option<Scale>>;

    /// The URL of the innermost page that holds the control.
    fn page_address(
        &self,
        window: &Window,
        node: &NodeId,
        stop: &StopToken,
    ) -> Result<Option<String>>;

    /// What is entered in a file dialog as its name or path, or empty if it does not say. None for any other window.
    fn chosen_file(&self, window: &Window, stop: &StopToken) -> Result<Option<String>>;
}
