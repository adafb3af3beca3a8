//! Labels for controls that have none, from their wrapper or the text beside or above them.

use std::collections::HashMap;

use platform::{Node, NodeId, Rect, Role};

use super::Control;
use crate::row::Row;

/// How far from a field, in the tree's order, its label is sought.
const NEARBY: usize = 40;
/// The widest gaps between a label and its field, in pixels.
const GAP_BESIDE: i32 = 300;
const GAP_ABOVE: i32 = 16;
/// A longer text is a sentence.
const LONGEST_LABEL: usize = 60;
/// A taller text area is a document, and what stands above it is no label.
const TALLEST_FIELD: i32 = 200;

#[derive(Default)]
pub struct NeighbourLabels(HashMap<NodeId, String>);

impl NeighbourLabels {
    /// `nodes` is a tree, depth first, with nothing left out between a field and its label.
    pub fn of(nodes: &[Node]) -> Self {
        let labelled = |(index, field): (usize, &Node)| {
            let area = field.bounds.filter(|area| lacks_label(field, *area));
            let neighbour = area.and_then(|area| label_for(nodes, index, area));
            let label = neighbour
                .map(|it| &*it.label)
                .or_else(|| wrappers_label(nodes, index))
                .or_else(|| drop_downs_label(nodes, index))?;
            Some((field.id.clone(), label.trim().to_owned()))
        };
        Self(nodes.iter().enumerate().filter_map(labelled).collect())
    }

    pub fn control<'a>(&'a self, node: &'a Node) -> Control<'a> {
        let value = node.value.as_deref().filter(|_| !node.secure);
        Control { node, label: self.0.get(&node.id).unwrap_or(&node.label), value }
    }

    /// Puts them in the rows' elements. A row's node keeps the label that the app gives.
    pub fn apply(mut self, rows: &mut [Row]) {
        for row in rows {
            if let Some(label) = self.0.remove(&row.node.id) {
                row.element.label = label;
            }
        }
    }
}

fn lacks_label(node: &Node, area: Rect) -> bool {
    use Role::*;
    match node.role {
        // Qt names a drop-down after its choice.
        ComboBox => node.label.trim().is_empty() || node.value.as_ref() == Some(&node.label),
        TextField | TextArea | Stepper | Slider | DateField | Switch => {
            node.label.trim().is_empty() && area.height <= TALLEST_FIELD
        }
        _ => false,
    }
}

/// For a bare button, the start of the tooltip of a wrapper that holds nothing else.
fn wrappers_label(nodes: &[Node], index: usize) -> Option<&str> {
    let (button, wrapper) = (&nodes[index], &nodes[index.checked_sub(1)?]);
    let is_bare = matches!(button.role, Role::Button | Role::ToggleButton | Role::RadioButton)
        && button.label.is_empty()
        && button.description.is_empty();
    if !is_bare || wrapper.role != Role::Group || wrapper.depth >= button.depth {
        return None;
    }
    let next = nodes[index + 1..].iter().find(|it| it.depth <= button.depth);
    let words = if wrapper.label.is_empty() { &wrapper.description } else { &wrapper.label };
    let start =
        [": ", " (", "\n"].iter().fold(&**words, |it, end| it.split(end).next().unwrap_or(it));
    (next.is_none_or(|it| it.depth <= wrapper.depth) && !start.is_empty()).then_some(start)
}

/// For the field or the arrow of a drop-down that is only a group of the two, that group's label.
fn drop_downs_label(nodes: &[Node], index: usize) -> Option<&str> {
    let start = index.checked_sub(usize::from(nodes[index].role != Role::TextField))?;
    let [field, arrow, rest @ ..] = &nodes[start..] else { return None };
    let is_bare = |it: &Node, role| it.role == role && it.label.is_empty();
    if !(is_bare(field, Role::TextField) && is_bare(arrow, Role::ToggleButton)) {
        return None;
    }
    let mut wrappers = nodes[..start].iter().rev().take_while(|it| it.role == Role::Group);
    let group = wrappers.find(|it| !it.label.is_empty())?;
    let mut inside = rest.iter().take_while(|it| it.depth > group.depth);
    let holds_only_them = group.depth < field.depth.min(arrow.depth)
        && inside.all(|it| matches!(it.role, Role::Group | Role::Image));
    holds_only_them.then_some(&group.label)
}

fn label_for(nodes: &[Node], index: usize, field: Rect) -> Option<&Node> {
    let nearby = index.saturating_sub(NEARBY)..nodes.len().min(index + NEARBY);
    let holds_others =
        |at: usize| nodes.get(at + 1).is_some_and(|next| next.depth > nodes[at].depth);
    let is_a_control = |at: &usize| {
        let role = nodes[*at].role;
        *at != index && role != Role::Group && (role.is_pressable() || !holds_others(*at))
    };
    let controls =
        nearby.clone().filter(is_a_control).filter_map(|at| Some((at, nodes[at].bounds?)));
    let is_beside = |(_, area): &(usize, Rect)| {
        (field.y..field.bottom()).contains(&area.center().y)
            && (-2..=GAP_BESIDE).contains(&(field.x - area.right()))
    };
    let is_above = |(_, area): &(usize, Rect)| {
        (-2..=GAP_ABOVE).contains(&(field.y - area.bottom()))
            && (area.x - field.x).abs() <= GAP_ABOVE
    };
    let is_label = |at: &usize| {
        let (node, before) = (&nodes[*at], &nodes[nearby.start..*at]);
        let parent = before.iter().rfind(|it| it.depth < node.depth);
        let has_words =
            node.label.contains(char::is_alphabetic) && node.label.chars().count() <= LONGEST_LABEL;
        let labels_another = |it: &Node| {
            it.role != Role::StaticText
                && it.role != Role::Group
                && it.id != nodes[index].id
                && it.label == node.label
        };
        node.role == Role::StaticText
            && has_words
            && !parent.is_some_and(|it| it.role.is_pressable())
            && !nodes[nearby.clone()].iter().any(labels_another)
    };
    let beside = controls.clone().filter(is_beside).max_by_key(|(_, area)| area.right());
    let above = controls.filter(is_above).max_by_key(|(_, area)| area.bottom());
    [beside, above].into_iter().flatten().map(|(at, _)| at).find(is_label).map(|at| &nodes[at])
}
