//! Reading back text with tabs and line breaks that was typed into a spreadsheet.
//!
//! Two tabs in a row are meant to skip a cell. If the app drops one of them, every later value of
//! that line lands a column early. This compares the cells before and after, to notice that.

use platform::{Code, Error, Node, NodeId, Result, Role, Rows, Table, Window};

use crate::Call;
use crate::action::{Checked, Proof, Verification, verify};

/// Only so many lines of the text are read back.
const MOST_LINES: usize = 200;

/// One cell of the text, by its line and its column on that line.
#[derive(Debug, PartialEq)]
struct Entry {
    line: usize,
    column: usize,
    is_blank: bool,
}

/// The check to run once the text is typed. None unless the focus is on a sheet's cell and the text
/// skips some cells.
pub fn proof(checked: &Checked, focused: Option<&Node>, text: &str) -> Result<Option<Proof>> {
    let (call, entries) = (checked.call, entries(text));
    let cell = focused.filter(|it| it.role == Role::Cell && it.value.is_some());
    let cell = cell.filter(|_| entries.iter().any(|it| it.is_blank));
    let table = cell.and_then(|it| checked.snapshot.layouts.table_of(&it.id));
    let (Some(cell), Some(table)) = (cell, table.cloned()) else { return Ok(None) };
    let holding = Rows::Holding(cell.id.clone());
    let first = call.desktop.table(&checked.window, &table, &holding, call.stop)?.rows.pop();
    let start =
        first.and_then(|row| Some((row.index, row.cells.iter().position(|it| it.id == cell.id)?)));
    let Some((top, left)) = start else { return Ok(None) };

    let rows = Rows::At(top..top + entries.last().map_or(0, |it| it.line) + 1);
    let read = move |call: &Call, window: &Window, table: &NodeId| {
        call.desktop.table(window, table, &rows, call.stop)
    };
    let before = read(call, &checked.window, &table)?;
    Ok(Some(Box::new(move |call, window, action| {
        let message = "A blank cell of the text did not keep its place in the sheet.";
        let unverified = Verification::failing_with(Error::new(Code::InsertionUnverified, message));
        verify(call, Some(window), action, unverified, || {
            let now = read(call, window, &table);
            now.is_ok_and(|now| entries.iter().all(|entry| is_in_place(entry, left, &before, &now)))
        });
        // No `expect` may overrule this.
        if let Some(error) =
            action.error().cloned().filter(|it| it.code == Code::InsertionUnverified)
        {
            action.cut_short(error);
        }
    })))
}

/// The cells that a tab or a line break ends. What follows the last is still being edited.
fn entries(text: &str) -> Vec<Entry> {
    let (mut line, mut column, mut all) = (0, 0, Vec::new());
    for field in text.split_inclusive(['\t', '\n']).filter(|it| it.ends_with(['\t', '\n'])) {
        all.push(Entry { line, column, is_blank: field.len() == 1 });
        (line, column) = if field.ends_with('\n') { (line + 1, 0) } else { (line, column + 1) };
    }
    all.retain(|entry| entry.line < MOST_LINES);
    all
}

/// Whether a skipped cell is unchanged, or another one has content. A sheet corrects and formats what
/// is typed, so the content is not compared. `left` is the column where the text began.
fn is_in_place(entry: &Entry, left: usize, before: &Table, now: &Table) -> bool {
    let column = left + entry.column;
    let shown = |table: &Table| {
        let cell = table.rows.get(entry.line).and_then(|row| row.cells.get(column));
        cell.map(|it| it.text.clone()).unwrap_or_default()
    };
    let is_unread = |table: &Table| table.columns_searched.is_some_and(|count| column >= count);
    match entry.is_blank {
        true => shown(now) == shown(before),
        false => !shown(now).is_empty() || is_unread(now),
    }
}

#[cfg(test)]
mod tests {
    use platform::{Cell, TableRow};

    use super::*;

    #[test]
    fn a_cell_that_came_one_column_early_is_noticed() {
        let sheet = |cells: &[&str]| {
            let cells = cells.iter().map(|it| Cell { text: (*it).into(), ..Cell::default() });
            let rows = vec![TableRow { cells: cells.collect(), ..TableRow::default() }];
            Table { rows, columns_searched: Some(8), ..Table::default() }
        };
        let holds = |before: &[&str], now: &[&str]| {
            entries("a\t\tc\nd").iter().all(|it| is_in_place(it, 1, &sheet(before), &sheet(now)))
        };
        assert!(holds(&[], &["", "A", "", "c"]) && holds(&["", "", "x"], &["", "a", "x", "c"]));
        assert!(!holds(&[], &["", "a", "c"]) && !holds(&["", "", "x", "y"], &["", "a", "c", "y"]));
    }
}
