//! The outline of what changed between two listings.

use std::collections::{HashMap, HashSet};

use platform::Role;
use protocol::results::Element;

use super::hierarchy::Hierarchy;
use super::render::{indent, joined, line, name};
use super::wrappers;
use crate::row::Row;
use crate::text::{excerpt, quoted};

/// How far back a twin's landmark is sought when its row has none.
const NEIGHBOURS: usize = 3;

/// Each listing comes with the title that its window had.
pub fn outline_of_changes(
    (before, old_title): (&[Row], &str),
    (now, title): (&[Row], &str),
) -> String {
    let was_hidden = wrappers::hidden(&Hierarchy::of(before), old_title);
    let earlier = || before.iter().map(|row| &row.element).zip(was_hidden.iter().copied());
    let known: HashMap<_, _> = earlier().map(|it| (it.0.id.as_str(), it)).collect();
    let tree = Hierarchy::of(now);
    let landmarks = Landmarks::of(&tree, title);

    let (mut lines, mut left_out, mut heading) = (Vec::new(), 0, None);
    // The indent of each row that has a line.
    let mut depths: HashMap<usize, usize> = HashMap::new();
    for (index, is_hidden) in landmarks.hidden.iter().copied().enumerate() {
        let element = tree.element(index);
        let was = known.get(element.id.as_str());
        let differs = was.is_none_or(|(earlier, _)| line(earlier) != line(element));
        let was_shown = was.is_some_and(|(_, was_hidden)| !was_hidden);
        if !differs && (was_shown || is_hidden) {
            continue;
        } else if is_hidden && !was_shown {
            left_out += 1;
            continue;
        }
        let parent = tree.ancestors(index).find(|it| !landmarks.hidden[*it]);
        let depth = match parent.and_then(|parent| depths.get(&parent)) {
            Some(depth) => depth + 1,
            None => {
                // A new container is told by its contents, which follow.
                let needs_none = was.is_none() && !tree.is_leaf(index);
                let wanted = if needs_none { None } else { landmarks.heading(index) };
                lines.extend(wanted.clone().filter(|_| wanted != heading));
                heading = wanted;
                usize::from(heading.is_some())
            }
        };
        depths.insert(index, depth);
        let mark = if was_shown { '~' } else { '+' };
        lines.push(format!("{}{mark} {}", indent(depth), line(element)));
    }

    let present: HashSet<_> = now.iter().map(|row| &row.element.id).collect();
    let (unseen, gone): (Vec<_>, Vec<_>) =
        earlier().filter(|(it, _)| !present.contains(&it.id)).partition(|(_, hidden)| *hidden);
    let gone: Vec<_> = gone.iter().map(|(it, _)| it.id.as_str()).collect();
    lines.extend((!gone.is_empty()).then(|| format!("- {}", gone.join(" "))));
    lines.extend(wrappers::count(left_out + unseen.len()));
    joined(lines, "No control changed.")
}

/// Finds what tells a control from its twins, which have the same role and name.
struct Landmarks<'a> {
    tree: &'a Hierarchy<'a>,
    hidden: Vec<bool>,
    /// How many shown rows have each role and name.
    counts: HashMap<(Role, &'a str), usize>,
}

fn key(element: &Element) -> (Role, &str) {
    (element.role, name(element))
}

impl<'a> Landmarks<'a> {
    fn of(tree: &'a Hierarchy<'a>, title: &str) -> Self {
        let (hidden, mut counts) = (wrappers::hidden(tree, title), HashMap::new());
        for (row, _) in tree.rows.iter().zip(&hidden).filter(|(_, hidden)| !**hidden) {
            *counts.entry(key(&row.element)).or_default() += 1;
        }
        Self { tree, hidden, counts }
    }

    /// The line that goes before that of a twin, or of a container without a name.
    fn heading(&self, index: usize) -> Option<String> {
        let own = self.tree.element(index);
        let content = self.tree.descendants(index).find(|it| self.is_landmark(*it));
        let (relation, landmark) = match content.filter(|_| name(own).is_empty()) {
            Some(content) => ("around", content),
            None if matches!(own.role, Role::StaticText | Role::ScrollBar) => return None,
            None if self.is_unique(own) => return None,
            None => (self.in_container(index))
                .or_else(|| Some(("beside", self.level_with(index)?)))
                .or_else(|| Some(("after", self.just_before(index)?)))?,
        };
        let it = self.tree.element(landmark);
        Some(format!("{relation} {} {} {}:", it.id, it.role, quoted(&excerpt(name(it), 60))))
    }

    fn is_unique(&self, element: &Element) -> bool {
        self.counts.get(&key(element)).is_none_or(|count| *count == 1)
    }

    fn is_landmark(&self, index: usize) -> bool {
        let element = self.tree.element(index);
        !self.hidden[index] && !name(element).is_empty() && self.is_unique(element)
    }

    /// The nearest container that holds no twin, or else the first text in it.
    fn in_container(&self, index: usize) -> Option<(&'static str, usize)> {
        let tree = self.tree;
        let is_twin = |it: usize| {
            it != index && !self.hidden[it] && key(tree.element(it)) == key(tree.element(index))
        };
        let mut containers =
            tree.ancestors(index).take_while(|it| !tree.descendants(*it).any(is_twin));
        containers.find_map(|container| match self.is_landmark(container) {
            true => Some(("in", container)),
            false => {
                Some(("beside", tree.descendants(container).find(|it| self.is_landmark(*it))?))
            }
        })
    }

    /// The leftmost text at its height, for a table or a form whose rows are no controls.
    fn level_with(&self, index: usize) -> Option<usize> {
        let tree = self.tree;
        let own = tree.rows[index].node.bounds?;
        let holder = tree.ancestors(index).find(|it| tree.element(*it).role != Role::Cell);
        let near = holder.map_or(0..tree.rows.len(), |holder| tree.descendants(holder));
        let level = near.filter(|it| self.is_landmark(*it)).filter_map(|it| {
            let area = tree.rows[it].node.bounds?;
            let is_level = (area.y..area.bottom()).contains(&own.center().y)
                && (own.y..own.bottom()).contains(&area.center().y);
            is_level.then_some((area.x, it))
        });
        level.min().map(|(_, it)| it)
    }

    fn just_before(&self, index: usize) -> Option<usize> {
        let is_no_twin = |it: &usize| key(self.tree.element(*it)) != key(self.tree.element(index));
        (0..index).rev().take(NEIGHBOURS).take_while(is_no_twin).find(|it| self.is_landmark(*it))
    }
}

#[cfg(test)]
mod tests {
    use platform::Rect;

    use super::super::outline::tests::rows;
    use super::*;

    fn outline_of_changes(before: &[Row], now: &[Row]) -> String {
        super::outline_of_changes((before, ""), (now, ""))
    }

    fn with_last_checked(before: &[Row]) -> String {
        let mut now = before.to_vec();
        now.last_mut().unwrap().element.checked = Some(true);
        outline_of_changes(before, &now)
    }

    #[test]
    fn a_twin_follows_its_container_its_rows_first_text_or_its_neighbour() {
        for (listing, heading) in [
            ("group Home\n checkbox On\ngroup Work\n checkbox On", r#"in elem_3 group "Work""#),
            (
                "row\n cell Al\n checkbox On\nrow\n cell Bo\n checkbox On",
                r#"beside elem_5 cell "Bo""#,
            ),
            ("heading Al\ncheckbox On\nheading Bo\ncheckbox On", r#"after elem_3 heading "Bo""#),
        ] {
            let rows = rows(listing);
            let wanted = format!("{heading}:\n ~ elem_{} checkbox \"On\" checked", rows.len());
            assert_eq!(with_last_checked(&rows), wanted);
        }
        let single = with_last_checked(&rows("group Home\n checkbox On\n checkbox Off"));
        assert_eq!(single, r#"~ elem_3 checkbox "Off" checked"#);
    }

    #[test]
    fn without_rows_a_twin_follows_the_text_at_its_height() {
        let mut rows = rows("cell Bo\ncell Al\ncheckbox On\ncheckbox On");
        for (row, (x, y)) in rows.iter_mut().zip([(0, 20), (0, 0), (50, 0), (50, 20)]) {
            row.node.bounds = Some(Rect::new(x, y, 50, 20));
        }
        assert!(with_last_checked(&rows).starts_with(r#"beside elem_1 cell "Bo":"#));
    }

    #[test]
    fn new_controls_keep_their_nesting_and_wrappers_are_only_counted() {
        let (before, now) = (rows("button Go"), rows("button Go\nalert Done\n group\n  button OK"));
        let count = "(1 wrappers or repeats left out)";
        let added = format!("+ elem_2 alert \"Done\"\n + elem_4 button \"OK\"\n{count}");
        assert_eq!(outline_of_changes(&before, &now), added);
        assert_eq!(outline_of_changes(&now, &before), format!("- elem_2 elem_4\n{count}"));
    }

    #[test]
    fn a_wrapper_is_listed_as_it_gains_a_state_and_as_it_loses_it() {
        let plain = rows("listItem\n button Go");
        let mut selected = plain.clone();
        selected[0].element.selected = Some(true);
        let heading = "around elem_2 button \"Go\":";
        assert_eq!(
            outline_of_changes(&plain, &selected),
            format!("{heading}\n + elem_1 listItem selected")
        );
        assert_eq!(outline_of_changes(&selected, &plain), format!("{heading}\n ~ elem_1 listItem"));
    }
}
