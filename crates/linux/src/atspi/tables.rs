//! Tables too large to list. A spreadsheet claims 2^31 children, so the cells in view are found by
//! asking what lies at points.

use platform::{Point, Rect, Result};

use super::bus::pipelined;
use super::control::{Address, Control, Extents, Handle};
use super::object::{Object, Reference};
use super::reader::Reader;

/// A table with more children than this is never asked for all of them.
pub const LARGE: usize = 300;
/// The step past a header or a gap, which is less than any row is high.
const STEP: i32 = 6;
const MOST_HEADERS: usize = 64;
pub const MOST_CELLS: usize = 3000;

/// A cell in view.
struct Hit {
    row: i32,
    column: i32,
    area: Rect,
}

impl Reader<'_> {
    /// The first `leading` children, then the other cells in view, within `only_at` if given.
    pub fn part_of_table(
        &self,
        table: &Control,
        leading: usize,
        only_at: Option<Rect>,
    ) -> Result<Vec<Handle>> {
        let (object, is_sheet) = (&table.handle.object, table.inherited.in_sheet);
        let view = table.visible.and_then(|view| view.intersection(only_at.unwrap_or(view)));
        let view = view.map(|view| Rect { y: view.y - table.inherited.y_offset, ..view });
        if let Some(view) = view.filter(|_| is_sheet)
            && let Some(cells) = self.sheet_view(table, view)?
        {
            return Ok(cells);
        }
        let (rows, columns) = view.map(|view| self.lines_in(object, view)).transpose()?.unzip();
        let (rows, columns) = (rows.unwrap_or_default(), columns.unwrap_or_default());

        let mut others = Vec::new();
        // A sheet's first children are one long row of blanks.
        if !is_sheet {
            let header =
                |column| self.client.call::<Reference>(object, "Table.GetColumnHeader", column);
            others.extend(pipelined(columns.iter().take(MOST_HEADERS), header, |it| it.object())?);
            let child = |index| self.client.child(object, index);
            others.extend(pipelined(0..leading.min(table.facts.child_count), child, |it| {
                it.object()
            })?);
        }
        let places = rows.iter().flat_map(|row| columns.iter().map(move |column| (*row, *column)));
        let ask = |(row, column)| (row, column, self.cell(object, row, column));
        let cells = pipelined(places.take(MOST_CELLS), ask, |(row, column, cell)| {
            Ok(cell.object()?.map(|cell| match is_sheet {
                true => {
                    let id = Address::Cell { table: object.clone(), row, column }.id();
                    Handle { object: cell, id }
                }
                false => cell.into(),
            }))
        })?;
        if is_sheet {
            self.learn_alike(&cells.iter().flatten().map(|cell| &cell.object).collect::<Vec<_>>())?;
        }
        let others = others.into_iter().flatten().map(Handle::from);
        Ok(others.chain(cells.into_iter().flatten()).collect())
    }

    /// The rows and the columns that `view` shows. Hidden ones have no point, so they are left out.
    fn lines_in(&self, table: &Object, view: Rect) -> Result<(Vec<i32>, Vec<i32>)> {
        // A tree indents its first column, Qt has headers there, and columns may end early.
        let (mut rows, mut columns, mut first) = (Vec::new(), Vec::new(), None);
        for x in
            [view.width / 2, view.width / 5, (view.width - 1).min(4 * STEP)].map(|it| view.x + it)
        {
            let mut y = view.y;
            while y < view.bottom() {
                let hit = self.hit(table, Point { x, y })?;
                rows.extend(hit.as_ref().map(|hit| hit.row));
                first = first.or(hit.as_ref().map(|_| y));
                y = hit.map_or(y + STEP, |hit| hit.area.bottom().max(y) + 1);
            }
            if first.is_some() {
                break;
            }
        }
        let mut x = view.x;
        while let Some(y) = first.filter(|_| x < view.right()) {
            let hit = self.hit(table, Point { x, y })?;
            columns.extend(hit.as_ref().map(|hit| hit.column));
            x = hit.map_or(x + STEP, |hit| hit.area.right().max(x) + 1);
        }
        rows.dedup();
        columns.dedup();
        Ok((rows, columns))
    }

    fn hit(&self, table: &Object, point: Point) -> Result<Option<Hit>> {
        let Some(cell) = self.child_at(table, point)?.filter(|cell| cell != table) else {
            return Ok(None);
        };
        let index = self.client.call::<i32>(&cell, "Accessible.GetIndexInParent", &());
        let (extents, index) = (self.extents(&[&cell])?.pop(), index.get()?);
        let (Some(Extents::At(area)), Some(index @ 0..)) = (extents, index) else {
            return Ok(None);
        };
        let row = self.client.call(table, "Table.GetRowAtIndex", &index);
        let column = self.client.call(table, "Table.GetColumnAtIndex", &index);
        Ok(match (row.get()?, column.get()?) {
            (Some(row @ 0..), Some(column @ 0..)) => Some(Hit { row, column, area }),
            _ => None,
        })
    }
}
