//! Blocks of a sheet: `desktop_set_cells`, and `desktop_read` and `desktop_select` with `range`.

use platform::{Cell, CellAddress, CellRange, Code, Error, Gesture, Node, Result, Window};
use protocol::args::{Act, SetCells};
use protocol::results::{
    CellFormula, RangeDetails, SelectDetails, Selected, TextOrTable, Truncation, WindowContent,
};

use super::cell_value::{entry, holds};
use super::keyboard::plain_text;
use super::read::MOST_BYTES;
use crate::Call;
use crate::action::{Acted, Plan, Verification, perform, verify};
use crate::text::{cut, excerpt, quoted};

const MOST_READ: usize = 5000;
/// Calc takes a tenth of a second to open and close each cell's editor.
const MOST_SET: usize = 200;
const LONGEST_VALUE: usize = 8192;
/// How many of the cells that read back otherwise are named.
const MOST_NAMED: usize = 8;

/// Reads a `range` argument.
pub fn parse_range(written: &str) -> Result<CellRange> {
    CellRange::parse(written).ok_or_else(|| {
        Error::invalid(format!("{} is no cell or range.", quoted(&excerpt(written, 60))))
            .with_hint("Write B2 or A1:C9, with row numbers and without the sheet's name.")
    })
}

/// Refuses a range with more cells than one call reads.
pub fn within_read_limit(range: CellRange) -> Result<CellRange> {
    match range.cell_count() {
        ..=MOST_READ => Ok(range),
        count => Err(Error::invalid(format!("{range} has {count} cells."))
            .with_hint(format!("One call covers at most {MOST_READ}. Take it in parts."))),
    }
}

/// What `desktop_set_cells` is to enter.
pub struct Block {
    range: CellRange,
    entries: Vec<(CellAddress, String)>,
}

/// Checks the arguments of `desktop_set_cells`.
pub fn parse_block(SetCells { at, rows, .. }: &SetCells) -> Result<Block> {
    let at = parse_range(at)?;
    let mut entries = Vec::new();
    for (row, values) in (at.first.row..).zip(rows) {
        for (column, value) in (at.first.column..).zip(values) {
            let (address, Some(value)) = (CellAddress { row, column }, value) else { continue };
            let fault = |what: &str| Error::invalid(format!("The value for {address} {what}."));
            let value = plain_text(value).ok().filter(|it| !it.contains('\t'));
            let value = value.ok_or_else(|| fault("has a tab or another control character"))?;
            if value.chars().count() > LONGEST_VALUE {
                return Err(fault(&format!("has more than {LONGEST_VALUE} characters")));
            }
            if at.cell_count() > 1 && (row > at.last.row || column > at.last.column) {
                return Err(fault(&format!("lies outside {at}")));
            }
            entries.push((address, entry(&value)));
        }
    }
    if entries.len() > MOST_SET {
        return Err(Error::invalid(format!("`rows` has {} values.", entries.len()))
            .with_hint(format!("One call sets at most {MOST_SET}. Take it in parts.")));
    }
    let range = CellRange::around(entries.iter().map(|(address, _)| *address));
    let range = range.ok_or_else(|| Error::invalid("`rows` has no value."))?;
    Ok(Block { range: within_read_limit(range)?, entries })
}

/// The table of the sheet that the window shows, if it has such a range.
fn sheet_with(call: &Call, window: &Window, range: CellRange) -> Result<Node> {
    let sheet = call.desktop.sheet(window, call.stop)?;
    if range.last.row > sheet.last.row || range.last.column > sheet.last.column {
        return Err(Error::invalid(format!("{range} goes past the last cell, {}.", sheet.last)));
    }
    Ok(sheet.table)
}

pub fn read(call: &Call, window: Window, range: CellRange) -> Result<WindowContent> {
    let sheet = sheet_with(call, &window, range)?;
    let all = call.desktop.cells(&window, &sheet.id, range, call.stop)?;
    call.engine.told.listed(call, [&window]);
    let (mut cells, mut formulas, mut truncation) = (Vec::new(), Vec::new(), Vec::new());
    let (mut bytes, mut given) = (0, range);
    for (row, in_row) in (range.first.row..).zip(all.chunks(range.width())) {
        let mut texts: Vec<_> =
            in_row.iter().map(|cell| excerpt(&cell.text, LONGEST_VALUE)).collect();
        while texts.pop_if(|text| text.is_empty()).is_some() {}
        let formula = |(column, cell): (u32, &Cell)| {
            Some(CellFormula {
                cell: CellAddress { row, column }.to_string(),
                formula: formula(cell)?,
            })
        };
        let found: Vec<_> = (range.first.column..).zip(in_row).filter_map(formula).collect();
        bytes += serde_json::to_string(&(&texts, &found)).map_or(0, |written| written.len());
        if bytes > MOST_BYTES && !cells.is_empty() {
            truncation.push(Truncation::OutputLimit);
            given.last.row = row - 1;
            break;
        }
        cells.push(texts);
        formulas.extend(found);
    }
    while cells.pop_if(|row| row.is_empty()).is_some() {}
    let shown = &all[..given.cell_count().min(all.len())];
    let has_cut_formula = shown.iter().any(|cell| cell.is_formula_cut);
    let has_long_text = shown.iter().any(|cell| cut(&cell.text, LONGEST_VALUE).1 > 0);
    truncation.extend(has_long_text.then_some(Truncation::CellTextLimit));
    truncation.extend(has_cut_formula.then_some(Truncation::FormulaLimit));
    Ok(WindowContent {
        content: TextOrTable::Cells {
            sheet: sheet.label,
            range: given.to_string(),
            cells,
            formulas,
        },
        application_name: window.app.name,
        window_title: window.title,
        scope: None,
        truncated: !truncation.is_empty(),
        note: has_cut_formula
            .then_some("A formula that ends in … is given whole while its cell alone is selected."),
        truncation,
        traversed_element_count: all.len(),
    })
}

fn formula(cell: &Cell) -> Option<String> {
    Some(format!("{}{}", cell.formula.as_ref()?, if cell.is_formula_cut { "…" } else { "" }))
}

pub fn select(call: &Call, act: &Act, range: CellRange) -> Result<Acted<SelectDetails>> {
    let performed = perform(call, act, |checked| {
        let sheet = sheet_with(call, &checked.window, range)?;
        let id = sheet.id.clone();
        let mut plan = Plan::new(Gesture::SelectCells { sheet: Box::new(sheet), range });
        plan.proof = Some(Box::new(move |call, window, action| {
            verify(
                call,
                Some(window),
                action,
                Verification::new("Other cells are selected."),
                || call.desktop.is_selection(window, &id, range, call.stop) == Ok(true),
            );
        }));
        Ok(plan)
    })?;
    let details = performed.unless_refused(Some(SelectDetails { selection: Selected::Cells }));
    Ok(performed.render(call.rendering, details))
}

pub fn set_cells(call: &Call, arguments: &SetCells) -> Result<Acted<RangeDetails>> {
    let Block { range, entries } = parse_block(arguments)?;
    let performed = perform(call, &arguments.act, |checked| {
        let sheet = sheet_with(call, &checked.window, range)?;
        let (id, entries) = (sheet.id.clone(), entries.clone());
        let typed = entries.iter().map(|(address, text)| (*address, text.clone().into())).collect();
        let mut plan = Plan::new(Gesture::FillCells { sheet: Box::new(sheet), entries: typed });
        plan.proof = Some(Box::new(move |call, window, action| {
            let mut others = Vec::new();
            let unverified = Verification::new("The cells could not be read back.");
            verify(call, Some(window), action, unverified, || {
                let read = call.desktop.cells(window, &id, range, call.stop);
                let Ok(cells) = read else { return false };
                others = differences(&entries, range, &cells);
                others.is_empty()
            });
            // No `expect` may overrule a cell that holds something else.
            if !others.is_empty() {
                action.cut_short(mismatch(&others));
            }
        }));
        Ok(plan)
    })?;
    let details = performed.unless_refused(Some(RangeDetails { range: range.to_string() }));
    Ok(performed.render(call.rendering, details))
}

/// What each cell reads that does not hold its entry.
fn differences(entries: &[(CellAddress, String)], range: CellRange, cells: &[Cell]) -> Vec<String> {
    let difference = |(address, entered): &(CellAddress, String)| {
        let (row, column) = (address.row - range.first.row, address.column - range.first.column);
        let Some(cell) = cells.get(row as usize * range.width() + column as usize) else {
            return Some(format!("{address} was not read"));
        };
        let text = formula(cell).unwrap_or_else(|| cell.text.clone());
        (!holds(cell, entered)).then(|| format!("{address} reads {}", quoted(&excerpt(&text, 60))))
    };
    entries.iter().filter_map(difference).collect()
}

fn mismatch(differences: &[String]) -> Error {
    let (count, named) = (differences.len(), &differences[..differences.len().min(MOST_NAMED)]);
    let message =
        format!("All were entered, and {count} read back otherwise: {}.", named.join(", "));
    Error::new(Code::CellUnverified, message).with_hint(
        "Do not repeat the others. A ' before a value keeps it from becoming a number or a date.",
    )
}
