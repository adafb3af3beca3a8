//! A window's controls with their nesting, and which of them make up a row, a question or the tabs.

use std::ops::Range;

use platform::{Node, NodeId, Point, Rect, Role};

use super::difference::is_number;
use crate::text::cut;

/// How many texts stand for a row, and for a question.
const MOST_IN_A_ROW: usize = 12;
const MOST_IN_A_QUESTION: usize = 24;
/// How far apart, in the tree's order, two controls of one card can be.
const LONGEST_CARD: usize = 60;
const LONGEST_LABEL: usize = 1000;
/// Less than any read gives of a value.
pub const LONGEST_VALUE: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub id: NodeId,
    pub role: Role,
    /// What it shows: a field's or a sheet cell's value, and else its label.
    pub text: String,
    pub bounds: Option<Rect>,
    pub visible: Option<Rect>,
    pub selected: bool,
    /// Its label, where `text` is a value.
    name: Option<String>,
    editable: bool,
    is_a_choice: bool,
    depth: usize,
}

impl Item {
    pub fn of(node: &Node) -> Self {
        use Role::*;
        let shows_value =
            matches!(node.role, TextField | TextArea | ComboBox | Stepper | DateField)
                || (node.role == Cell && node.value.is_some());
        let text = match node.role {
            _ if node.secure => "",
            _ if shows_value => cut(node.value.as_deref().unwrap_or_default(), LONGEST_VALUE).0,
            ProgressBar | Slider | ScrollBar | Separator | Tooltip | Terminal => "",
            // A browser appends what a tab is doing, such as its use of memory.
            Tab => node.label.split(" - ").next().unwrap_or_default(),
            _ => &node.label,
        };
        Self {
            id: node.id.clone(),
            role: node.role,
            text: cut(text.trim(), LONGEST_LABEL).0.to_owned(),
            bounds: node.bounds,
            visible: node.visible,
            selected: node.selected == Some(true),
            name: shows_value.then(|| node.label.clone()),
            editable: node.editable,
            is_a_choice: node.selected.is_some() || node.focusable,
            depth: node.depth,
        }
    }

    fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.text)
    }
}

/// Depth first, the root first.
#[derive(Debug, Default, PartialEq)]
pub struct Layout(Vec<Item>);

/// The controls that make up one row.
#[derive(Clone, Copy)]
pub struct RowShape {
    /// The row, or one of its cells.
    pub holder: usize,
    /// The row is no control of its own, but the holder and its siblings at the same height.
    pub is_flat: bool,
}

impl Layout {
    pub fn of(nodes: &[Node]) -> Self {
        Self(nodes.iter().map(Item::of).collect())
    }

    pub fn items(&self) -> &[Item] {
        &self.0
    }

    pub fn bytes(&self) -> usize {
        let of_item = |it: &Item| it.id.0.len() + it.text.len() + it.label().len();
        self.0.iter().map(|it| size_of::<Item>() + of_item(it)).sum()
    }

    pub fn find(&self, id: &NodeId) -> Option<usize> {
        self.0.iter().position(|it| it.id == *id)
    }

    /// The smallest control there, since an app may have empty layers over all of its window.
    pub fn at(&self, place: Point) -> Option<usize> {
        let area = |index: usize| self.0[index].visible.filter(|it| it.contains(place));
        let there = (0..self.0.len()).rev().filter_map(|index| Some((index, area(index)?.area())));
        there.min_by_key(|(_, area)| *area).map(|(index, _)| index)
    }

    /// Puts a fuller read of a control in place of what the layout has of it.
    pub fn replace(&mut self, nodes: &[Node]) {
        let Some(index) = nodes.first().and_then(|root| self.find(&root.id)) else { return };
        let depth = self.0[index].depth;
        let items = nodes.iter().map(|node| Item { depth: depth + node.depth, ..Item::of(node) });
        self.0.splice(self.subtree(index), items);
    }

    /// The control and all that it holds.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        let inside = self.0[index + 1..].iter().take_while(|it| it.depth > self.0[index].depth);
        index..index + 1 + inside.count()
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.0[..index].iter().rposition(|it| it.depth < self.0[index].depth)
    }

    /// The control, then its ancestors.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |index| self.parent(*index))
    }

    /// The control is among them.
    fn siblings(&self, index: usize) -> Vec<usize> {
        let family = self.parent(index).map_or(index..index + 1, |parent| self.subtree(parent));
        family.filter(|other| self.0[*other].depth == self.0[index].depth).collect()
    }

    /// The tabs that are selected. Qt marks none, and names the bar after the current one.
    pub fn tabs(&self) -> Vec<Item> {
        let names_one = |it: &&Item| match it.role {
            Role::Tab => it.selected,
            Role::TabGroup => !it.text.is_empty(),
            _ => false,
        };
        self.0.iter().filter(|it| it.visible.is_some()).filter(names_one).cloned().collect()
    }

    /// The dialog or message within the window that holds the control.
    pub fn dialog_of(&self, index: usize) -> Option<usize> {
        self.lineage(index)
            .find(|it| *it > 0 && matches!(self.0[*it].role, Role::Dialog | Role::Alert))
    }

    /// What a dialog says, apart from its buttons, lists and fields.
    pub fn question(&self, dialog: usize) -> Vec<Item> {
        use Role::*;
        let (mut found, mut rest) = (Vec::new(), self.subtree(dialog));
        while let Some(index) = rest.next().filter(|_| found.len() < MOST_IN_A_QUESTION) {
            let item = &self.0[index];
            let is_apart = item.role.is_pressable()
                || matches!(item.role, Table | Tree | ComboBox | StatusBar | Tooltip)
                || (item.role == ListItem && item.is_a_choice);
            let says = matches!(item.role, StaticText | Heading | ListItem)
                || (matches!(item.role, TextField | TextArea) && !item.editable)
                || (matches!(item.role, Dialog | Alert) && item.depth > 0);
            if is_apart && item.role != Tab {
                rest.start = self.subtree(index).end;
            } else if says && !item.text.is_empty() && item.visible.is_some() {
                found.push(item.clone());
            }
        }
        found
    }

    pub fn shows_progress(&self, within: Range<usize>) -> bool {
        self.0[within].iter().any(|it| it.role == Role::ProgressBar)
    }

    /// The innermost row that says more than the control itself does, or else the innermost.
    pub fn row_of(&self, target: usize) -> Option<RowShape> {
        let declared = self.lineage(target).filter_map(|holder| {
            let is_in_table = || {
                let parent = self.parent(holder).map(|parent| self.0[parent].role);
                matches!(parent, Some(Role::Table | Role::Tree))
            };
            match self.0[holder].role {
                Role::Cell | Role::TreeItem if is_in_table() => {
                    Some(RowShape { holder, is_flat: true })
                }
                Role::Row | Role::ListItem | Role::TreeItem => {
                    Some(RowShape { holder, is_flat: false })
                }
                _ => None,
            }
        });
        let mut shapes: Vec<_> = declared.collect();
        shapes.extend(self.repeated_around(target));
        let own = self.subtree(target);
        let says_more =
            |shape: &&RowShape| self.texts_in(**shape).iter().any(|it| !own.contains(it));
        shapes.iter().find(says_more).or(shapes.first()).copied()
    }

    /// Where plain containers form a list, its rows show by a control that each of them repeats.
    fn repeated_around(&self, target: usize) -> Vec<RowShape> {
        use Role::*;
        let own = &self.0[target];
        let may_repeat = match own.role {
            Tab | Menu | MenuItem => false,
            TextField | ComboBox | Stepper | Slider | Image => true,
            StaticText => !own.text.is_empty(),
            role => role.is_pressable(),
        };
        let is_a_tool = || self.lineage(target).any(|it| self.0[it].role == Toolbar);
        if !may_repeat || (own.label().is_empty() && is_a_tool()) {
            return Vec::new();
        }
        let is_twin = |index: &usize| {
            let it = &self.0[*index];
            *index != target
                && (it.role, it.depth, it.label()) == (own.role, own.depth, own.label())
        };
        let twins: Vec<_> = (0..self.0.len()).filter(is_twin).collect();
        let is_alone = |index: &usize| {
            let inside = self.subtree(*index);
            !twins.iter().any(|twin| inside.contains(twin))
        };
        let Some(holder) = self.lineage(target).take_while(is_alone).last().filter(|it| *it > 0)
        else {
            return Vec::new();
        };
        let is_stacked = twins.iter().any(|twin| !self.are_level(target, *twin));
        let flat = is_stacked.then_some(RowShape { holder, is_flat: true });
        [RowShape { holder, is_flat: false }].into_iter().chain(flat).collect()
    }

    pub fn holds(&self, outer: usize, inner: usize) -> bool {
        inner > outer && self.0[outer + 1..=inner].iter().all(|it| it.depth > self.0[outer].depth)
    }

    /// Whether `anchor` is another control of the row or the card that `control` is in.
    pub fn share_a_row(&self, anchor: usize, control: usize) -> bool {
        let is_level = self.are_level(anchor, control);
        if anchor == control || (!is_level && anchor.abs_diff(control) > LONGEST_CARD) {
            return false;
        }
        let Some(shape) = self.row_of(control) else { return is_level };
        let is_member = |it: &usize| *it == anchor || self.holds(*it, anchor);
        // A row without such a control may lie in the same container as one that has it.
        let like = &self.0[anchor];
        let has_nearer = !is_level
            && self.subtree(shape.holder).any(|index| {
                let it = &self.0[index];
                (it.role, it.depth) == (like.role, like.depth)
                    && !self.holds(control, index)
                    && self.are_level(index, control)
            });
        // A control that repeats along one line has no row but that line.
        let is_alone = self.members(shape) == [control];
        (self.members(shape).iter().any(is_member) || (is_alone && is_level)) && !has_nearer
    }

    fn are_level(&self, one: usize, other: usize) -> bool {
        let spans = |outer: Rect, inner: Rect| {
            (outer.y..outer.bottom()).contains(&inner.center().y)
                && outer.height / 4 <= inner.height
        };
        let areas = self.0[one].bounds.zip(self.0[other].bounds);
        one == other || areas.is_some_and(|(one, other)| spans(one, other) || spans(other, one))
    }

    /// The holder, and in a flat row the siblings beside it.
    pub fn members(&self, RowShape { holder, is_flat }: RowShape) -> Vec<usize> {
        if !is_flat {
            return vec![holder];
        }
        // Qt numbers the rows of a table by their place, whatever they hold.
        let is_ordinal = |it: &Item| it.role == Role::RowHeader && is_number(&it.text);
        let is_beside = |it: &usize| self.are_level(holder, *it) && !is_ordinal(&self.0[*it]);
        self.siblings(holder).into_iter().filter(is_beside).collect()
    }

    /// The controls whose texts tell the row from others. What is being typed in `target` is among
    /// them only if there is nothing else.
    pub fn row(&self, shape: RowShape, target: usize) -> Vec<Item> {
        let mut texts = self.texts_in(shape);
        if self.0[target].name.is_some()
            && (texts.len() > 1 || self.0[target].role == Role::TextArea)
        {
            texts.retain(|index| *index != target);
        }
        texts.into_iter().take(MOST_IN_A_ROW).map(|index| self.0[index].clone()).collect()
    }

    /// The texts of the other rows of the same list.
    pub fn peers(&self, shape: RowShape) -> Vec<Vec<String>> {
        let own = &self.0[shape.holder];
        let column = |it: &Item| it.bounds.map(|area| area.x).filter(|_| shape.is_flat);
        let is_peer = |index: &usize| {
            let it = &self.0[*index];
            *index != shape.holder && (it.role, column(it)) == (own.role, column(own))
        };
        let texts = |holder| {
            let texts = self.texts_in(RowShape { holder, ..shape }).into_iter().take(MOST_IN_A_ROW);
            texts.map(|index| self.0[index].text.clone()).collect()
        };
        self.siblings(shape.holder).into_iter().filter(is_peer).map(texts).collect()
    }

    fn texts_in(&self, shape: RowShape) -> Vec<usize> {
        let mut found = Vec::new();
        for member in self.members(shape) {
            let mut rest = self.subtree(member);
            while let Some(index) = rest.next().filter(|_| found.len() <= MOST_IN_A_ROW) {
                let item = &self.0[index];
                // The rows below a tree's row are not part of it.
                if index != member && matches!(item.role, Role::Row | Role::TreeItem) {
                    rest.start = self.subtree(index).end;
                } else if !item.text.is_empty() && !self.only_repeats_its_contents(index) {
                    found.push(index);
                }
            }
        }
        found
    }

    /// A row, a cell or a button is often named after its first text, or after all of them.
    fn only_repeats_its_contents(&self, index: usize) -> bool {
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        let has_text = |it: &usize| !self.0[*it].text.is_empty();
        let is_innermost = |it: &usize| !self.subtree(*it).skip(1).any(|inner| has_text(&inner));
        let inner = self.subtree(index).skip(1).filter(has_text).filter(is_innermost);
        let inner: Vec<_> = inner.take(MOST_IN_A_ROW).map(|it| letters(&self.0[it].text)).collect();
        let own = letters(&self.0[index].text);
        inner.first() == Some(&own) || inner.concat() == own
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each control is its depth, role, label and line. Those of one line stand side by side.
    fn layout(controls: &[(usize, Role, &str, i32)]) -> Layout {
        let node = |(index, (depth, role, label, line)): (usize, &(usize, Role, &str, i32))| {
            let bounds = Some(Rect::new(0, line * 20, 100, 20));
            let (id, label) = (NodeId(index.to_string().into()), (*label).to_owned());
            Node {
                id,
                depth: *depth,
                role: *role,
                label,
                bounds,
                visible: bounds,
                ..Node::default()
            }
        };
        Layout::of(&controls.iter().enumerate().map(node).collect::<Vec<_>>())
    }

    fn row(layout: &Layout, target: usize) -> Option<Vec<String>> {
        let items = layout.row(layout.row_of(target)?, target);
        Some(items.into_iter().map(|it| it.text).collect())
    }

    #[test]
    fn a_row_is_found_with_or_without_a_container() {
        use Role::*;
        let (window, alice) = ((0, Window, "", 0), ["Alice", "Delete"].map(str::to_owned).to_vec());
        let boxes = layout(&[
            window,
            (1, Group, "", 0),
            (2, StaticText, "Alice", 0),
            (2, Button, "Delete", 0),
            (1, Group, "", 1),
            (2, StaticText, "Bob", 1),
            (2, Button, "Delete", 1),
            (1, Button, "Send", 2),
            (1, StaticText, "Count 3", 2),
        ]);
        assert_eq!((row(&boxes, 3), row(&boxes, 7)), (Some(alice.clone()), None));
        let grid = layout(&[
            window,
            (1, StaticText, "Alice", 0),
            (1, Button, "Delete", 0),
            (1, StaticText, "Bob", 1),
            (1, Button, "Delete", 1),
        ]);
        assert_eq!(row(&grid, 2), Some(alice.clone()));
        let table = layout(&[
            window,
            (1, Table, "", 0),
            (2, RowHeader, "1", 0),
            (2, Cell, "Alice", 0),
            (2, Cell, "Delete", 0),
            (2, Cell, "Bob", 1),
        ]);
        assert_eq!(row(&table, 4), Some(alice.clone()));
        let card = layout(&[
            window,
            (1, ListItem, "Alice Delete", 0),
            (2, Heading, "Alice", 0),
            (2, List, "", 1),
            (3, ListItem, "Delete", 1),
            (4, Link, "Delete", 1),
        ]);
        assert_eq!(row(&card, 5), Some(alice));
    }
}
