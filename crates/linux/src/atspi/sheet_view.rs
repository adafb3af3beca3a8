//! The cells that a sheet has in view. Most are blank, and little need be asked about those.

use atspi_common::State;
use platform::{CellAddress, CellRange, Point, Rect, Result};

use super::bus::{Pending, pipelined};
use super::control::{Address, Control, Handle};
use super::frames::coordinates;
use super::object::{Object, States};
use super::reader::Reader;
use super::tables::MOST_CELLS;

impl Reader<'_> {
    /// The cells between the corners of `view`. None if the corners do not tell which those are, or
    /// if too many hidden ones lie between them.
    pub fn sheet_view(&self, sheet: &Control, view: Rect) -> Result<Option<Vec<Handle>>> {
        let table = &sheet.handle.object;
        let Some(range) = self.range_in(table, view)? else { return Ok(None) };
        let objects = self.cell_objects(table, range.cells())?;
        let Some(objects) = objects.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let Some(model) = self.facts_of(&objects[0])? else { return Ok(None) };
        let ask = |cell| self.client.property::<i32>(cell, "Text.CharacterCount");
        let lengths = pipelined(&objects, ask, Pending::get)?;
        let states = self.cell_states(sheet, &objects, model.states)?;
        let rows = self.line_areas(objects.iter().step_by(range.width()))?;
        let columns = self.line_areas(objects.iter().take(range.width()))?;

        let mut handles = Vec::new();
        for (index, (address, object)) in range.cells().zip(objects).enumerate() {
            let Some(states) = states[index] else { continue };
            self.learn(&object, model.with_own(states, address.to_string()));
            if lengths[index] == Some(0) {
                let lines = rows[index / range.width()].zip(columns[index % range.width()]);
                let area =
                    lines.map(|(row, column)| Rect { y: row.y, height: row.height, ..column });
                self.blank_cells.borrow_mut().insert(object.clone(), area);
            }
            handles.push(Handle { object, id: Address::of_cell(table, address).id() });
        }
        Ok(Some(handles))
    }

    fn range_in(&self, table: &Object, view: Rect) -> Result<Option<CellRange>> {
        let (right, bottom) = (view.right() - 1, view.bottom() - 1);
        let corners = [(view.x, view.y), (right, view.y), (view.x, bottom), (right, bottom)];
        let ask = |(x, y)| {
            let point = self.frame.space.to_app(Point { x, y });
            self.client.child_at(table, point, coordinates(self.toolkit))
        };
        let cells = pipelined(corners, ask, Pending::object)?;
        let ask = |cell| self.client.property::<String>(cell, "Accessible.Name");
        let names = pipelined(cells.iter().flatten(), ask, Pending::or_default)?;
        let found: Vec<_> = names.iter().filter_map(|name| CellAddress::parse(name)).collect();
        let is_whole = found.len() == corners.len();
        Ok(CellRange::around(found).filter(|range| is_whole && range.cell_count() <= MOST_CELLS))
    }

    /// The states of each cell. While none is selected, only the one with the cursor differs.
    fn cell_states(
        &self,
        sheet: &Control,
        cells: &[Object],
        usual: States,
    ) -> Result<Vec<Option<States>>> {
        // That cell keeps its object, so it has a lower number than those that were just made.
        let oldest = cells.iter().min_by_key(|cell| (cell.path.len(), &cell.path));
        let selected =
            self.client.property::<i32>(&sheet.handle.object, "Selection.NSelectedChildren");
        let own = oldest.map(|cell| self.client.states(cell).states()).transpose()?.flatten();
        let has_cursor = own.is_some_and(|states| states.has(State::Focused));
        if selected.get()? != Some(0)
            || sheet.facts.has(State::Selected)
            || !usual.has(State::Showing)
            || (sheet.facts.has(State::Focused) && !has_cursor)
        {
            return pipelined(cells, |cell| self.client.states(cell), Pending::states);
        }
        let usual = Some(usual.without(State::Focused));
        Ok(cells.iter().map(|cell| if Some(cell) == oldest { own } else { usual }).collect())
    }

    /// The area of each cell of one row or column, as the app reports it. None for one that is
    /// hidden or merged, and so says nothing about the cells in line with it.
    fn line_areas<'o>(&self, cells: impl Iterator<Item = &'o Object>) -> Result<Vec<Option<Rect>>> {
        let ask = |cell| self.client.extents(cell, coordinates(self.toolkit));
        let areas = pipelined(cells, ask, Pending::rect)?;
        let alone = |(index, area): (usize, &Option<Rect>)| {
            let area = area.filter(|area| !area.is_empty())?;
            let mut others = areas.iter().enumerate().filter(|(other, _)| *other != index);
            others.all(|(_, it)| it.and_then(|it| it.intersection(area)).is_none()).then_some(area)
        };
        Ok(areas.iter().enumerate().map(alone).collect())
    }
}
