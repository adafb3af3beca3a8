//! Which rows add nothing to those around them, and so get no line in an outline.

use std::collections::HashSet;

use platform::Role;
use protocol::results::Element;

use super::hierarchy::Hierarchy;
use super::render::{description, name};
use crate::names::is_a_field;

/// For each row, whether it is left out. `title` is the window's.
pub fn hidden(tree: &Hierarchy, title: &str) -> Vec<bool> {
    let fields = (0..tree.rows.len()).filter(|index| is_a_field(tree.element(*index).role));
    let fields = fields.map(|index| (tree.parent(index), &*tree.element(index).label)).collect();
    let is_hidden = |index| {
        tree.element(index).focused.is_none()
            && (is_wrapper(tree, index, title) || is_repeat(tree, index, &fields))
    };
    (0..tree.rows.len()).map(is_hidden).collect()
}

/// The line that counts them.
pub fn count(hidden: usize) -> Option<String> {
    (hidden > 0).then(|| format!("({hidden} wrappers or repeats left out)"))
}

fn is_wrapper(tree: &Hierarchy, index: usize, title: &str) -> bool {
    let own = tree.element(index);
    let has_state = own.checked.or(own.expanded).or(own.settable).is_some()
        || own.selected == Some(true)
        || own.value.as_ref().is_some_and(|value| !value.is_empty());
    if has_state {
        return false;
    }
    let children: Vec<_> = tree.children(index).map(|child| tree.element(child)).collect();
    let is_bare = name(own).is_empty();
    let is_said_by = |child: &&Element| name(child) == name(own);
    // That a wrapper is disabled may not show on what it holds.
    if own.enabled.is_some() && children.iter().any(|child| child.enabled.is_none()) {
        return false;
    }
    match (own.role, &children[..]) {
        (Role::Splitter | Role::Separator, []) => is_bare,
        (Role::Group, [_, ..]) if !title.is_empty() && own.label == title => true,
        (Role::ScrollArea, [_]) => is_bare,
        (Role::ListItem, [only]) => {
            let is_control = only.role.is_pressable() || only.role == Role::Canvas;
            is_control && (is_bare || is_said_by(only))
        }
        (Role::Group, [only]) if own.label.is_empty() => {
            let parent = tree.parent(index).map_or("", |parent| name(tree.element(parent)));
            // A button's tooltip only enlarges on its label.
            let is_tooltip = (only.role.is_pressable() && !only.label.is_empty())
                || (!parent.is_empty() && name(own).starts_with(parent));
            is_bare || is_tooltip || is_said_by(only)
        }
        (Role::Group, [only]) => is_said_by(only),
        (Role::Group, _) => !is_bare && own.label.is_empty() && children.iter().any(is_said_by),
        _ => false,
    }
}

/// A cell inside a cell that adds nothing to it, as in GTK, or a caption that a field has as its label.
/// `fields` has the parent and the label of each field.
fn is_repeat(tree: &Hierarchy, index: usize, fields: &HashSet<(Option<usize>, &str)>) -> bool {
    let (own, parent) = (tree.element(index), tree.parent(index));
    let adds_nothing = |outer: &Element| {
        let is_blank = name(own).is_empty() && own.value.is_none() && own.checked.is_none();
        outer.role == Role::Cell && (is_blank || description(outer) == description(own))
    };
    tree.is_leaf(index)
        && match own.role {
            Role::Cell => parent.is_some_and(|it| adds_nothing(tree.element(it))),
            Role::StaticText if !own.label.is_empty() && own.value.is_none() => {
                fields.contains(&(parent, &own.label))
            }
            _ => false,
        }
}
