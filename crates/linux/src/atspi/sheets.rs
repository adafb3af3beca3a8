//! A spreadsheet's rows, read column by column.

use std::ops::Range;
use std::time::Instant;

use platform::timing::ATSPI_SHEET_READ_LIMIT;
use platform::{Cell, CellAddress, MOST_COLUMNS, Result, Table, TableRow};

use super::bus::{Pending, pipelined};
use super::control::Address;
use super::object::Object;
use super::reader::Reader;

/// A sheet has no last column, so it is read until this many in a row are empty.
const EMPTY_COLUMNS: usize = 8;

impl Reader<'_> {
    pub fn sheet_rows(
        &self,
        sheet: &Object,
        wanted: Range<usize>,
        row_count: usize,
        in_full: bool,
    ) -> Result<Table> {
        let row = |index| TableRow { index, ..TableRow::default() };
        let (mut rows, mut used, started) =
            (wanted.map(row).collect::<Vec<_>>(), 0, Instant::now());
        let mut column = 0;
        while column < MOST_COLUMNS
            && (in_full || column < used + EMPTY_COLUMNS)
            && started.elapsed() < ATSPI_SHEET_READ_LIMIT
        {
            let objects = pipelined(
                &rows,
                |row| self.cell(sheet, row.index as i32, column as i32),
                Pending::object,
            )?;
            let ask = |cell: &Option<Object>| {
                cell.as_ref().map(|it| self.client.call::<String>(it, "Text.GetText", &(0, -1)))
            };
            let texts = pipelined(&objects, ask, |text| {
                text.map_or(Ok(String::new()), Pending::or_default)
            })?;
            for ((row, text), object) in rows.iter_mut().zip(texts).zip(objects) {
                used = if text.is_empty() { used } else { column + 1 };
                let filled = Vec::from_iter(object.filter(|_| in_full && !text.is_empty()));
                let contents = self.contents(&filled)?.pop().unwrap_or_default();
                let address = CellAddress { row: row.index as u32, column: column as u32 };
                row.cells.push(Cell {
                    id: Address::of_cell(sheet, address).id(),
                    text,
                    ..contents
                });
            }
            column += 1;
        }
        let width = if in_full { column } else { used };
        rows.iter_mut().for_each(|row| row.cells.truncate(width));
        let columns = Some((0..width as u32).map(CellAddress::column_name).collect());
        let has_more_columns = column < used + EMPTY_COLUMNS;
        Ok(Table { row_count, columns, rows, has_more_columns, columns_searched: Some(column) })
    }
}
