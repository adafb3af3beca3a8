//! `desktop_set_cell`.

use platform::{
    Cell, Code, Error, Gesture, Node, NodeId, Reach, ReadOptions, Result, Role, Rows, Table,
    TableRow, Window,
};
use protocol::args::SetCell;
use protocol::results::{
    ActionResult, CellChange, CellControl, CellObservation, CellReadBack, CellRoute, NoFields,
    Output,
};

use super::cell_value;
use super::controls::{setting, truth};
use super::keyboard::{is_field, plain_text, replacement};
use super::read::is_table;
use crate::Call;
use crate::action::{Findings, Plan, Verification, perform, verify};
use crate::text::{excerpt, listed, quoted, titled};

const MOST_PARTS: usize = 32;

pub fn set_cell(
    call: &Call,
    arguments: &SetCell,
) -> Result<Output<ActionResult<NoFields, CellObservation>>> {
    let text = plain_text(&arguments.value)?;
    if text.contains(['\n', '\t']) {
        return Err(Error::invalid(
            "`value` has a line break or a tab, which would leave the cell.",
        ));
    }
    let change = Findings::default();
    let performed = perform(call, &arguments.act, |checked| {
        let window = &checked.window;
        if (window.app.process.pid, window.id) != (arguments.pid, arguments.window) {
            return Err(Error::invalid("`snapshot` is a snapshot of another window."));
        }
        let table = checked.element(&arguments.table)?;
        if !is_table(table.role) {
            return Err(Error::new(Code::NoTable, format!("`table` is a {}.", table.role)));
        }
        let holding = Rows::Holding(checked.element(&arguments.row)?.id);
        let mut read = call.desktop.table(window, &table.id, &holding, call.stop)?;
        let row = read
            .rows
            .pop()
            .ok_or(Error::new(Code::CellNotInSnapshot, "`row` is not in that table."))?;
        let column = column_index(&read, &row, &arguments.column)?;
        let before = &row.cells[column];
        let is_toggle = matches!(before.text.as_str(), "true" | "false");
        let text = truth(&text).filter(|_| is_toggle).map_or(text.clone(), |on| on.to_string());

        let (mut plan, control, route) = editing(call, window, before, &text)?;
        // A sheet shows a number or a formula in its own way, which says little of what it holds.
        let (role, in_sheet) =
            (control.role, control.role == Role::Cell && control.value.is_some());
        plan.is_needless = !in_sheet && before.text == text;
        let title = read.columns.and_then(|titles| titles.into_iter().nth(column));
        let shown = excerpt(&before.text, 256);
        change.set(CellChange {
            row: row.index,
            column,
            column_title: title,
            control: CellControl { role, route },
            after: plan.is_needless.then(|| shown.clone()),
            before: shown,
            readback: if plan.is_needless {
                CellReadBack::Matched
            } else {
                CellReadBack::Unreadable
            },
        });
        let change = change.clone();
        plan.proof = Some(Box::new(move |call, window, action| {
            let unverified = Verification::failing_with(Code::CellUnverified.into());
            verify(call, Some(window), action, unverified, || {
                let holds = |cell: &Cell| {
                    if in_sheet { cell_value::holds(cell, &text) } else { cell.text == text.trim() }
                };
                let (verdict, after) = read_back(call, window, &table.id, &row, column, holds);
                change.update(|cell| (cell.readback, cell.after) = (verdict, after));
                verdict == CellReadBack::Matched
            });
        }));
        Ok(plan)
    })?;
    let cell = performed.unless_refused(change.take());
    let rest = |observation| Some(CellObservation { observation, cell });
    Ok(performed.render_with(call.rendering, None, rest))
}

fn column_index(table: &Table, row: &TableRow, written: &str) -> Result<usize> {
    let titles: Vec<_> = table.columns.iter().flatten().enumerate().collect();
    let by_title = titled(&titles, written, |(_, title)| title);
    let by_index = written.trim().parse().ok().filter(|index| *index < row.cells.len());
    let mut found: Vec<_> = by_title.iter().map(|(index, _)| *index).chain(by_index).collect();
    found.dedup();
    let (code, why) = match found[..] {
        [index] if index < row.cells.len() => return Ok(index),
        [] | [_] => (Code::CellNotInSnapshot, "names no column"),
        _ => (Code::TargetAmbiguous, "could mean several columns"),
    };
    let titles = listed(titles.iter().map(|(_, title)| title.as_str()));
    Err(Error::new(code, format!("{} {why}.", quoted(written)))
        .with_hint(format!("Give an index below {}, or a title: {titles}.", row.cells.len())))
}

/// The plan, with the control that it acts on and its route.
fn editing(
    call: &Call,
    window: &Window,
    cell: &Cell,
    text: &str,
) -> Result<(Plan, Node, CellRoute)> {
    let options = ReadOptions {
        root: Some(cell.id.clone()),
        reach: Reach::Everything,
        max_nodes: MOST_PARTS,
        max_value_chars: 256,
        web: false,
        focus: false,
    };
    let parts = call.desktop.read(window, &options, call.stop)?.nodes;
    let is_input = |part: &&Node| {
        is_field(part) || matches!(part.role, Role::Checkbox | Role::Switch | Role::Slider)
    };
    let control = parts.iter().find(is_input).map_or(&cell.id, |part| &part.id);
    let control = call.desktop.probe(window, control, call.stop)?;
    if control.disabled {
        return Err(Error::new(Code::ElementDisabled, "The cell is disabled."));
    }
    let acted_on = control.clone();
    Ok(if is_field(&control) {
        (replacement(control, text.to_owned())?, acted_on, CellRoute::Text)
    } else if is_input(&&control) {
        (setting(call, window, control, text, &Findings::default())?, acted_on, CellRoute::Value)
    } else {
        (
            Plan::new(Gesture::SetCell { cell: Box::new(control), text: text.to_owned().into() }),
            acted_on,
            CellRoute::Editor,
        )
    })
}

fn read_back(
    call: &Call,
    window: &Window,
    table: &NodeId,
    before: &TableRow,
    column: usize,
    holds: impl Fn(&Cell) -> bool,
) -> (CellReadBack, Option<String>) {
    let holding = Rows::Holding(before.cells[column].id.clone());
    let now = call
        .desktop
        .table(window, table, &holding, call.stop)
        .ok()
        .and_then(|mut read| read.rows.pop());
    let Some(now) = now.filter(|now| now.cells.len() > column) else {
        return (CellReadBack::Unreadable, None);
    };
    let differs = |(index, (was, is)): (usize, (&Cell, &Cell))| {
        index != column && was.formula.is_none() && was.text != is.text
    };
    let verdict = if before.cells.iter().zip(&now.cells).enumerate().any(differs) {
        CellReadBack::RowChanged
    } else if holds(&now.cells[column]) {
        CellReadBack::Matched
    } else {
        CellReadBack::Differs
    };
    (verdict, Some(excerpt(&now.cells[column].text, 256)))
}
