//! The outline of a listing, which a model reads in place of `ui_elements`.

use platform::Role;
use protocol::results::Element;

use super::hierarchy::Hierarchy;
use super::render::{facts, indent, joined, line};
use super::wrappers;
use crate::row::Row;

/// So many like controls in a row share one line.
const SHORTEST_RUN: usize = 4;

struct Entry {
    element: Element,
    depth: usize,
    /// It may share a line with its like neighbours.
    is_minor: bool,
    /// For a table's cell, its top edge. The cells of one row share a line, however few they are.
    top: Option<i32>,
}

/// Rows that are not `nested` were asked for one by one, and each gets its line.
pub fn outline(rows: &[Row], nested: bool, title: &str) -> String {
    let lines = match nested {
        true => nested_lines(&Hierarchy::of(rows), title),
        false => rows.iter().map(|row| line(&row.element)).collect(),
    };
    joined(lines, "No controls.")
}

fn nested_lines(tree: &Hierarchy, title: &str) -> Vec<String> {
    let hidden = wrappers::hidden(tree, title);
    let entry = |index: usize| {
        let mut element = tree.element(index).clone();
        // That these are off goes without saying, until it changes.
        let is_off_unless_said = matches!(element.role, Role::ToggleButton | Role::RadioButton);
        element.checked.take_if(|on| is_off_unless_said && !*on);
        let ancestors = || tree.ancestors(index).filter(|it| !hidden[*it]);
        let is_bar = |it| matches!(tree.element(it).role, Role::Toolbar | Role::MenuBar);
        let is_minor = tree.is_leaf(index)
            && (ancestors().next().is_some_and(is_bar)
                || matches!(element.role, Role::Canvas | Role::Image | Role::RadioButton));
        // A sheet's cells have values, and their names tell their rows.
        let is_of_table = element.role == Role::Cell
            && element.value.is_none()
            && tree.descendants(index).all(|it| hidden[it]);
        let top = element.bounds.filter(|_| is_of_table).map(|[_, y, ..]| y);
        Entry { element, depth: ancestors().count(), is_minor: is_minor || top.is_some(), top }
    };
    let entries: Vec<_> = (0..hidden.len()).filter(|it| !hidden[*it]).map(entry).collect();
    let are_alike = |one: &Entry, next: &Entry| {
        one.is_minor
            && next.is_minor
            && (one.depth, one.element.role, one.top) == (next.depth, next.element.role, next.top)
    };
    let mut lines = Vec::new();
    for run in entries.chunk_by(are_alike) {
        let margin = indent(run[0].depth);
        if run.len() < if run[0].top.is_some() { 2 } else { SHORTEST_RUN } {
            lines.extend(run.iter().map(|it| format!("{margin}{}", line(&it.element))));
        } else {
            let items: Vec<_> =
                run.iter().map(|it| format!("{}{}", it.element.id, facts(&it.element))).collect();
            lines.push(format!("{margin}{}: {}", run[0].element.role, items.join(", ")));
        }
    }
    lines.extend(wrappers::count(hidden.len() - entries.len()));
    lines
}

#[cfg(test)]
pub(super) mod tests {
    use platform::Node;

    use super::*;

    fn outline(rows: &[Row], nested: bool) -> String {
        super::outline(rows, nested, "Notes")
    }

    /// Rows from lines of an indent, a role and a label. A label after `?` is a description.
    pub fn rows(listing: &str) -> Vec<Row> {
        let row = |(index, line): (usize, &str)| {
            let (role, words) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            let description = words.strip_prefix('?').map(str::to_owned);
            let element = Element {
                id: format!("elem_{}", index + 1),
                role: *Role::ALL.iter().find(|it| it.to_string() == role).unwrap(),
                label: if description.is_some() { String::new() } else { words.to_owned() },
                description,
                depth: line.len() - line.trim_start().len(),
                ..Element::default()
            };
            Row { element, node: Node::default() }
        };
        listing.lines().enumerate().map(row).collect()
    }

    #[test]
    fn wrappers_are_counted_and_their_controls_take_their_place() {
        let rows = rows(
            "scrollArea\n list\n  listItem\n   link Home\n  listItem\n   staticText Apple\n\
             group ?Save document\n button Save\ngroup ?Fill\n staticText N/A\ngroup",
        );
        let wanted = r#"elem_2 list
 elem_4 link "Home"
 elem_5 listItem
  elem_6 staticText "Apple"
elem_8 button "Save"
elem_9 group "Fill"
 elem_10 staticText "N/A"
elem_11 group
(3 wrappers or repeats left out)"#;
        assert_eq!(outline(&rows, true), wanted);
        assert_eq!(outline(&rows, false).lines().count(), rows.len());
    }

    #[test]
    fn a_group_named_as_the_window_and_a_cell_named_as_its_cell_are_repeats() {
        let rows = rows("group Notes\n cell A\n  cell A\n  cell B\n button Go");
        let wanted = "elem_2 cell \"A\"\n elem_4 cell \"B\"\nelem_5 button \"Go\"\n(2 ";
        assert!(outline(&rows, true).starts_with(wanted));
    }

    #[test]
    fn the_cells_of_a_row_share_a_line_without_their_icons() {
        let mut rows = rows("table\n cell a.txt\n  cell\n cell 3 bytes\n cell b.txt\n cell");
        for (row, y) in rows.iter_mut().zip([0, 0, 0, 0, 20, 20]) {
            row.element.bounds = Some([0, y, 50, 20]);
        }
        let wanted = r#"elem_1 table
 cell: elem_2 "a.txt", elem_4 "3 bytes"
 cell: elem_5 "b.txt", elem_6
(1 wrappers or repeats left out)"#;
        assert_eq!(outline(&rows, true), wanted);
    }

    #[test]
    fn a_caption_is_a_repeat_only_beside_the_field_that_has_it_as_its_label() {
        let rows = rows("staticText Name\ntextField Name\nstaticText Go\nbutton Go");
        let wanted = "elem_2 textField \"Name\" readonly\nelem_3 staticText \"Go\"\nelem_4 ";
        assert!(outline(&rows, true).starts_with(wanted));
    }

    #[test]
    fn a_wrapper_that_is_focused_selected_or_alone_disabled_stays() {
        let states: [fn(&mut Element); 3] = [
            |it| it.focused = Some(true),
            |it| it.selected = Some(true),
            |it| it.enabled = Some(false),
        ];
        for state in states {
            let mut rows = rows("listItem\n button Go");
            state(&mut rows[0].element);
            assert!(outline(&rows, true).starts_with("elem_1 listItem "));
        }
    }

    #[test]
    fn the_buttons_of_a_toolbar_share_a_line_and_those_of_a_form_do_not() {
        let buttons = "\n button A\n button B\n button C\n button D";
        let wanted =
            "elem_1 toolbar\n button: elem_2 \"A\", elem_3 \"B\", elem_4 \"C\", elem_5 \"D\"";
        assert_eq!(outline(&rows(&format!("toolbar{buttons}")), true), wanted);
        assert_eq!(outline(&rows(&format!("group Form{buttons}")), true).lines().count(), 5);
    }
}
