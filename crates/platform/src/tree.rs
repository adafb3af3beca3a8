//! A window's controls.

use std::ops::Range;
use std::sync::Arc;

use crate::{Rect, Result, Role, Stop, Window};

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
}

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
    /// Children left out because they are scrolled away.
    pub offscreen: usize,
    /// Nodes known to be left out for a limit or a failed read. Any at all means that the tree
    /// proves no absence.
    pub unread: usize,
    /// For browsers: `enabled`, `already_on` or `unsupported`.
    pub web: Option<&'static str>,
}

/// Reads fail with `APP_NOT_RESPONDING` after about two seconds without an answer, with
/// `NO_ACCESSIBILITY_TREE` and the reason when the window has none, and with `ELEMENT_NOT_FOUND`
/// when the control that they name is gone or hidden.
pub trait Accessibility {
    fn read(&self, window: &Window, options: &ReadOptions, stop: &Stop) -> Result<Tree>;

    /// One control as it is now, from the app and not from a cache, with its whole value. Role and
    /// label are worked out exactly as in `read`.
    fn probe(&self, window: &Window, node: &NodeId, stop: &Stop) -> Result<Node>;

    /// The control that keys sent to this window would reach, also while the window is inactive.
    fn focus(&self, window: &Window, stop: &Stop) -> Result<Option<NodeId>>;

    /// The menus that the window has open, outermost first, each as its items. A menu is a popup
    /// that takes the pointer or keyboard until it is dismissed, such as a context menu or a combo
    /// box's list. One that describes nothing has no items. An item that opens a submenu has the
    /// role `Menu`. Cheap when none is open.
    fn open_menus(&self, window: &Window, stop: &Stop) -> Result<Vec<Vec<Node>>>;
}
