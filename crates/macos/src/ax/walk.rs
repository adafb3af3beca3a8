//! Reading a window's controls, at a cost that follows what is in view.

use std::collections::HashSet;
use std::time::Instant;

use platform::timing::TREE_READ_LIMIT;
use platform::{Code, Node, Reach, ReadOptions, Rect, Result, Role, Tree};

use super::attrs::ControlAttrs;
use super::reader::{Control, DEEPEST, InheritedState, Reader};
use super::{AxElement, roles};
use crate::value::Value;

/// In a list of more children than this, those in view are found by a binary search.
const LONG_LIST: usize = 256;
/// How many children on each side of the view are looked at all the same.
const MARGIN: usize = 32;
const MOST_SEARCHED: usize = 1000;

struct Walk<'a> {
    reader: &'a Reader<'a>,
    options: &'a ReadOptions,
    tree: Tree,
    visited: HashSet<AxElement>,
    end: Instant,
}

impl Reader<'_> {
    /// Reads the window's tree, and leaves [`Tree::focus`] unset.
    pub fn read(&self, options: &ReadOptions) -> Result<Tree> {
        let root = match &options.root {
            Some(id) => self.control(id)?,
            None => self.locate(&self.root)?.ok_or(Code::WindowNotFound)?,
        };
        let mut walk = Walk {
            reader: self,
            options,
            tree: Tree::default(),
            visited: HashSet::new(),
            end: Instant::now() + TREE_READ_LIMIT,
        };
        walk.visited.insert(root.element.clone());
        walk.visit(&root.element, None, root.inherited, 0)?;
        Ok(walk.tree)
    }

    /// The controls in view, as far as a quick search reaches.
    pub fn in_view(&self) -> Result<Vec<Node>> {
        Ok(self.read(&search_options())?.nodes)
    }

    /// The innermost control in view that fits, on the first branch that has one.
    pub fn find(&self, fits: impl Fn(&ControlAttrs) -> bool) -> Result<Option<Control>> {
        let mut found: Option<(AxElement, usize)> = None;
        for node in self.in_view()?.iter().skip(1) {
            if found.as_ref().is_some_and(|(_, depth)| node.depth <= *depth) {
                break;
            }
            if let Some(element) = self.registry.element(&node.id)
                && fits(&*self.attrs(&element)?)
            {
                found = Some((element, node.depth));
            }
        }
        found.map(|(element, _)| self.control(&self.name(&element))).transpose()
    }
}

/// The options for a quick search of what is in view.
pub(super) fn search_options() -> ReadOptions {
    ReadOptions {
        root: None,
        reach: Reach::Visible,
        max_nodes: MOST_SEARCHED,
        max_value_chars: 0,
        web: false,
        focus: false,
    }
}

impl Walk<'_> {
    fn only_visible(&self) -> bool {
        self.options.reach == Reach::Visible
    }

    fn is_over_budget(&self) -> bool {
        self.tree.nodes.len() >= self.options.max_nodes || Instant::now() >= self.end
    }

    fn visit(
        &mut self,
        element: &AxElement,
        parent: Option<&AxElement>,
        inherited: InheritedState,
        depth: usize,
    ) -> Result<()> {
        let (reader, is_root) = (self.reader, parent.is_none());
        let attrs = reader.attrs(element)?;
        if !is_root && roles::is_listed_elsewhere(&attrs.ax_role) {
            return Ok(());
        }
        if !is_root && self.only_visible() && is_out_of_view(&attrs, inherited) {
            self.tree.offscreen += 1;
            return Ok(());
        }
        let node = reader.describe(element, &attrs, inherited, self.options.max_value_chars)?;
        // Also for one that is left out, since its children are found again through it.
        let id = reader.registry.name(element, parent);
        let is_wanted = match &self.options.reach {
            Reach::Visible => node.visible.is_some() || node.bounds.is_none(),
            Reach::Everything => true,
            Reach::Matching(text) => mentions(&node, text),
        };
        // A search keeps the ancestors of what it finds, which show the row that a find is in. A cell
        // adds nothing to its row.
        let may_hold_a_find = !is_wanted
            && !self.only_visible()
            && !roles::is_leaf(attrs.role)
            && attrs.role != Role::Cell;
        if is_root || is_wanted || may_hold_a_find {
            self.tree.nodes.push(Node { id, depth, ..node });
        }
        let length = self.tree.nodes.len();
        if attrs.role == Role::WebArea {
            let has_loaded = element.value("AXLoaded").ok().and_then(|it| it.truth());
            self.tree.is_loading |= has_loaded == Some(false);
        }
        if roles::is_leaf(attrs.role) {
            return Ok(());
        }
        let visited = self.visit_children(element, &attrs, inherited.inside(&attrs), depth);
        if may_hold_a_find && !is_root && self.tree.nodes.len() == length {
            self.tree.nodes.pop();
        }
        visited
    }

    fn visit_children(
        &mut self,
        element: &AxElement,
        attrs: &ControlAttrs,
        inner: InheritedState,
        depth: usize,
    ) -> Result<()> {
        let children = self.children(element, attrs, inner)?;
        for (index, child) in children.iter().enumerate() {
            if self.is_over_budget() || depth >= DEEPEST {
                self.tree.unread += children.len() - index;
                break;
            }
            if !self.visited.insert(child.clone()) {
                continue;
            }
            match self.visit(child, Some(element), inner, depth + 1) {
                Err(error) if is_local(error.code) => self.tree.unread += 1,
                visited => visited?,
            }
        }
        Ok(())
    }

    fn children(
        &mut self,
        element: &AxElement,
        attrs: &ControlAttrs,
        inner: InheritedState,
    ) -> Result<Vec<AxElement>> {
        if !inner.in_web && matches!(attrs.role, Role::Table | Role::Tree) {
            let count = element.count("AXRows")?;
            if count > 0 {
                return self.rows(element, count);
            }
        }
        let all = self.reader.children(element)?;
        match inner.clip {
            Some(view) if self.only_visible() && all.len() > LONG_LIST => self.skim(&all, view),
            _ => Ok(all.to_vec()),
        }
    }

    /// A table's header, then its rows. AppKit makes a view for each row that is asked about.
    fn rows(&mut self, table: &AxElement, count: usize) -> Result<Vec<AxElement>> {
        let [header, visible] = table.values(["AXHeader", "AXVisibleRows"])?;
        let rows = if self.only_visible() && matches!(visible, Value::List(_)) {
            let rows = visible.elements();
            self.tree.offscreen += count.saturating_sub(rows.len());
            rows
        } else {
            let most = match self.options.reach {
                Reach::Matching(_) => 10 * self.options.max_nodes,
                _ => self.options.max_nodes,
            };
            let rows = table.slice("AXRows", 0..count.min(most))?;
            self.tree.unread += count.saturating_sub(rows.len());
            rows
        };
        Ok(header.element().into_iter().chain(rows).collect())
    }

    fn skim(&mut self, all: &[AxElement], view: Rect) -> Result<Vec<AxElement>> {
        let bounds =
            |child: &AxElement| self.reader.attrs(child).ok().and_then(|attrs| attrs.bounds);
        let first =
            all.partition_point(|it| bounds(it).is_some_and(|it| it.bottom() <= view.y + 1));
        let is_below = |it: &AxElement| bounds(it).is_some_and(|it| it.y >= view.bottom() - 1);
        let last = first + all[first..].partition_point(|it| !is_below(it));
        self.reader.stop.check()?;
        let near = &all[first.saturating_sub(MARGIN)..all.len().min(last + MARGIN)];
        self.tree.offscreen += all.len() - near.len();
        self.tree.is_skimmed |= near.len() < all.len();
        Ok(near.to_vec())
    }
}

/// Whether a control and all that it holds are out of view. A container without a size can still
/// hold what is in view.
fn is_out_of_view(attrs: &ControlAttrs, inherited: InheritedState) -> bool {
    match attrs.bounds {
        Some(bounds) if bounds.width <= 0 && bounds.height <= 0 => false,
        Some(bounds) if bounds.is_empty() => inherited.is_clipped_flat(attrs),
        Some(_) => inherited.visible_part(attrs).is_none(),
        None => false,
    }
}

fn mentions(node: &Node, text: &str) -> bool {
    let texts = [&node.label, &node.description, &node.placeholder];
    texts.into_iter().chain(&node.value).any(|it| it.to_lowercase().contains(text))
}

/// Whether the fault is one control's, so that the others can be read.
fn is_local(code: Code) -> bool {
    use Code::*;
    matches!(code, ElementNotFound | DesktopRequestFailed | NoAccessibilityTree | Unsupported)
}
