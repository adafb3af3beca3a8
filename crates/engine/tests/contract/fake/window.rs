//! A fake window, and the layout of its controls.

use platform::{Node, NodeId, Point, Rect, Role, WindowId, WindowKind};

use super::Control;

/// The size of a control without children.
const WIDTH: i32 = 80;
const HEIGHT: i32 = 30;

pub struct FakeWindow {
    pub id: WindowId,
    pub pid: u32,
    pub title: String,
    /// Controls that do not fit are scrolled away.
    pub bounds: Rect,
    pub kind: WindowKind,
    pub parent: Option<WindowId>,
    /// It keeps input from its parent, or without one from all other windows of its app.
    pub is_modal: bool,
    pub has_tree: bool,
    /// What the window is about. The log names it with each input.
    pub document: Option<String>,
    /// The entry of a file dialog.
    pub chosen_file: Option<String>,
    pub(super) root: Control,
    pub(super) focus: Option<NodeId>,
    /// The controls whose menus are open, outermost first.
    pub(super) open_menus: Vec<NodeId>,
}

impl FakeWindow {
    /// Makes a window whose first focusable control has the focus.
    pub fn new(
        pid: u32,
        id: WindowId,
        title: &str,
        controls: impl IntoIterator<Item = Control>,
    ) -> Self {
        let mut root = Control::new(Role::Window, "").holding(controls);
        Self {
            id,
            pid,
            title: title.to_owned(),
            bounds: Rect::new(0, 0, 3 * WIDTH, 16 * HEIGHT),
            kind: WindowKind::Normal,
            parent: None,
            is_modal: false,
            has_tree: true,
            document: None,
            chosen_file: None,
            focus: root.find(&|it| it.node.focusable).map(|it| it.node.id.clone()),
            root,
            open_menus: Vec::new(),
        }
    }

    /// Makes it a dialog that blocks nothing.
    pub fn dialog(mut self) -> Self {
        (self.kind, self.root.node.role) = (WindowKind::Dialog, Role::Dialog);
        self
    }

    /// Makes it a dialog that blocks `parent`.
    pub fn modal_over(mut self, parent: WindowId) -> Self {
        (self.parent, self.is_modal) = (Some(parent), true);
        self.dialog()
    }

    /// Sets other fields, as in `.with(|it| it.has_tree = false)`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    #[track_caller]
    pub fn control(&mut self, name: &str) -> &mut Control {
        let found = self.root.find(&|it| it.name == name);
        found.unwrap_or_else(|| panic!("the window has no control named {name:?}"))
    }

    /// The window's outermost controls.
    pub fn controls(&mut self) -> &mut Vec<Control> {
        &mut self.root.children
    }

    pub fn remove(&mut self, name: &str) {
        let is_parent = |it: &Control| it.children.iter().any(|child| child.name == name);
        self.root.find(&is_parent).unwrap().children.retain(|child| child.name != name);
    }

    #[track_caller]
    pub fn focus_on(&mut self, name: &str) {
        self.focus = Some(self.control(name).node.id.clone());
    }

    /// The name of the control that has the focus.
    pub fn focused(&mut self) -> Option<&str> {
        let focus = self.focus.clone()?;
        Some(&self.by_id(&focus)?.name)
    }

    /// Opens a control's menu, as the person would.
    pub fn open_menu(&mut self, name: &str) {
        self.open_menus = vec![self.control(name).node.id.clone()];
    }

    pub fn has_open_menu(&self) -> bool {
        !self.open_menus.is_empty()
    }

    pub(super) fn by_id(&mut self, id: &NodeId) -> Option<&mut Control> {
        self.root.find(&|it| it.node.id == *id)
    }

    /// The innermost control at a place.
    pub(super) fn at(&self, place: Point) -> Option<NodeId> {
        let holds = |node: &Node| node.visible.is_some_and(|area| area.contains(place));
        self.nodes().into_iter().rfind(holds).map(|node| node.id)
    }

    /// All controls but menu items, depth first, each in its place.
    pub(super) fn nodes(&self) -> Vec<Node> {
        let mut nodes = Vec::new();
        lay_out(&self.root, 0, Point { x: self.bounds.x, y: self.bounds.y }, &mut nodes);
        nodes[0].bounds = Some(self.bounds);
        for node in &mut nodes {
            node.visible = node.bounds.and_then(|area| area.intersection(self.bounds));
        }
        nodes
    }
}

/// Adds the control and all inside it to `nodes`, and returns its area. The children of a row or a
/// bar stand side by side, and all others one below the other.
fn lay_out(control: &Control, depth: usize, corner: Point, nodes: &mut Vec<Node>) -> Rect {
    use Role::{ListItem, MenuBar, Row, TabGroup};
    let is_row = matches!(control.node.role, ListItem | MenuBar | Row | TabGroup);
    let (index, mut next) = (nodes.len(), corner);
    let mut area = Rect::new(corner.x, corner.y, WIDTH, HEIGHT);
    nodes.push(control.describe(depth));
    for child in &control.children {
        let inner = lay_out(child, depth + 1, next, nodes);
        let (right, bottom) = (inner.x + inner.width, inner.bottom());
        area.width = area.width.max(right - area.x);
        area.height = area.height.max(bottom - area.y);
        next = if is_row { Point { x: right, ..next } } else { Point { y: bottom, ..next } };
    }
    nodes[index].bounds = Some(area);
    area
}
