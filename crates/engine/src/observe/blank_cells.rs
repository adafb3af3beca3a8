//! A sheet's blank cells. A snapshot holds all that are in view, and its readers get fewer.

use std::borrow::Cow;

use platform::{CellAddress, CellRange, Role};
use protocol::results::{Element, Observation};

use crate::row::Row;

/// A model is told of so many selected blank cells one by one, and of more as a range.
const MOST_SELECTED: usize = 4;

/// What a look at a sheet counts as left out, and a model need not hear of.
#[derive(Clone, Copy, Default)]
pub struct UncountedCells {
    /// The cells out of view.
    pub away: usize,
    /// The blank cells past the limit of rows, which an outline counts by itself.
    pub blank: usize,
}

impl UncountedCells {
    pub fn take_from(self, facts: &mut Observation, is_whole_view: bool) {
        let (offscreen, omitted) = match is_whole_view {
            true => (self.away, self.blank),
            false => (0, self.away + self.blank),
        };
        let less = |count: usize, by| Some(count.saturating_sub(by)).filter(|left| *left > 0);
        facts.offscreen_omitted = facts.offscreen_omitted.and_then(|it| less(it, offscreen));
        facts.omitted = facts.omitted.and_then(|it| less(it, omitted));
        if omitted > 0 && facts.omitted.is_none() {
            let note = "Only the cells in view were read. desktop_read takes a `range` of any.";
            (facts.truncated, facts.note) = (None, (!is_whole_view).then(|| note.to_owned()));
        }
    }
}

pub fn is_blank(element: &Element) -> bool {
    element.role == Role::Cell && element.value.as_deref() == Some("") && element.focused.is_none()
}

/// How many blank cells do not fit among `most` rows.
pub fn excess(rows: &[Row], most: usize) -> usize {
    rows.iter().filter(|row| is_blank(&row.element)).count().min(rows.len().saturating_sub(most))
}

/// The rows without the last blank cells, so that an empty sheet does not crowd out the controls
/// after it.
pub fn within(rows: &[Row], most: usize) -> Cow<'_, [Row]> {
    let mut to_drop = excess(rows, most);
    if to_drop == 0 {
        return rows.into();
    }
    let mut drops = |row: &Row| {
        is_blank(&row.element) && to_drop.checked_sub(1).map(|left| to_drop = left).is_some()
    };
    let mut kept: Vec<_> = rows.iter().rev().filter(|row| !drops(row)).cloned().collect();
    kept.reverse();
    kept.into()
}

/// Nested rows without the blank cells. Each sheet has as its value what is in view and left out.
pub fn summarized(rows: &[Row]) -> Cow<'_, [Row]> {
    if !rows.iter().any(|row| address(row).is_some()) {
        return rows.into();
    }
    let (mut kept, mut rest) = (Vec::new(), rows);
    while let [row, after @ ..] = rest {
        let is_inside = |it: &&Row| row.node.role == Role::Table && it.node.depth > row.node.depth;
        let (inside, after) = after.split_at(after.iter().take_while(is_inside).count());
        let is_selected = |it: &&Row| it.element.selected == Some(true);
        let selected = inside.iter().filter(is_selected);
        let has_few = selected.clone().filter(|it| is_blank(&it.element)).count() <= MOST_SELECTED;
        let stays = |it: &&Row| {
            !is_blank(&it.element) || address(it).is_none() || (has_few && is_selected(it))
        };
        let mut holder = row.clone();
        if let Some(view) = CellRange::around(inside.iter().filter_map(address)) {
            let blank = inside.len() - inside.iter().filter(stays).count();
            let selection = CellRange::around(selected.filter_map(address)).filter(|_| !has_few);
            let selection = selection.map(|it| format!(", selection in {it}")).unwrap_or_default();
            holder.element.value =
                Some(format!("{view} in view, {blank} blank cells unlisted{selection}"));
        }
        kept.push(holder);
        kept.extend(inside.iter().filter(stays).cloned());
        rest = after;
    }
    kept.into()
}

/// The place of a sheet's cell, which is named after it.
fn address(Row { element, .. }: &Row) -> Option<CellAddress> {
    let is_in_sheet = element.role == Role::Cell && element.value.is_some();
    is_in_sheet.then(|| CellAddress::parse(&element.label)).flatten()
}
