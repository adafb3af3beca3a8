//! A sheet's cells by their addresses, in view or not: what they hold, the cursor and the selection.

use std::collections::HashMap;

use atspi_common::State;
use platform::{Cell, CellAddress, CellRange, Code, NodeId, Permit, Result};

use super::actions::perform;
use super::bus::{Pending, pipelined};
use super::control::Address;
use super::object::Object;
use super::reader::Reader;

/// A selection of up to so many cells is read back cell by cell, and a larger one by its corners.
const MOST_COMPARED: usize = 256;
const CELLS_AT_ONCE: usize = 256;

impl Reader<'_> {
    pub fn cell_objects(
        &self,
        table: &Object,
        cells: impl IntoIterator<Item = CellAddress>,
    ) -> Result<Vec<Option<Object>>> {
        let ask = |CellAddress { row, column }| self.cell(table, row as i32, column as i32);
        pipelined(cells, ask, Pending::object)
    }

    fn cell_object(&self, table: &Object, cell: CellAddress) -> Result<Object> {
        Ok(self.cell_objects(table, [cell])?.pop().flatten().ok_or(Code::ElementNotFound)?)
    }

    fn active_table(&self, sheet: &NodeId) -> Result<Object> {
        Ok(self.active_pane(&self.panes()?, sheet)?.0)
    }

    /// What the cells hold, row by row.
    pub fn cell_contents(&self, sheet: &NodeId, range: CellRange) -> Result<Vec<Cell>> {
        let table = &self.active_table(sheet)?;
        let (addresses, mut all) = (range.cells().collect::<Vec<_>>(), Vec::new());
        // The app keeps a cell's object only for a while.
        for part in addresses.chunks(CELLS_AT_ONCE) {
            let objects = self.cell_objects(table, part.iter().copied())?;
            let objects: Vec<_> =
                objects.into_iter().collect::<Option<_>>().ok_or(Code::ElementNotFound)?;
            for ((address, object), mut cell) in
                part.iter().zip(&objects).zip(self.contents(&objects)?)
            {
                if cell.is_formula_cut && self.has_state(object, State::Focused)? {
                    self.complete_formula(table, &mut cell)?;
                }
                all.push(Cell { id: Address::of_cell(table, *address).id(), ..cell });
            }
        }
        Ok(all)
    }

    /// The text, number and formula of each cell.
    pub fn contents(&self, cells: &[Object]) -> Result<Vec<Cell>> {
        let ask = |cell| {
            (
                self.client.call::<String>(cell, "Text.GetText", &(0, -1)),
                self.client.property::<f64>(cell, "Value.CurrentValue"),
                self.client.call::<HashMap<String, String>>(cell, "Accessible.GetAttributes", &()),
            )
        };
        pipelined(cells, ask, |(text, number, attributes)| {
            let text = text.get()?.ok_or(Code::ElementNotFound)?;
            let formula = attributes.or_default()?.remove("Formula").filter(|it| !it.is_empty());
            let (formula, is_cut) = formula.as_deref().map(unescaped).unzip();
            let is_formula_cut = is_cut == Some(true);
            Ok(Cell { text, number: number.get()?, formula, is_formula_cut, ..Cell::default() })
        })
    }

    /// Takes the formula of the cell with the cursor from the input line, which has all of it.
    fn complete_formula(&self, table: &Object, cell: &mut Cell) -> Result<()> {
        // While a cell is edited, the line shows the edit.
        if self.cell_edit(&self.panes()?)?.is_none()
            && let Some((line, start)) = self.input_line(table)?.zip(cell.formula.as_ref())
            && line.starts_with(start)
        {
            (cell.formula, cell.is_formula_cut) = (Some(line), false);
        }
        Ok(())
    }

    /// The first of the cells that cannot be edited.
    pub fn locked_cell(
        &self,
        table: &Object,
        cells: &[CellAddress],
    ) -> Result<Option<CellAddress>> {
        let objects = self.cell_objects(table, cells.iter().copied())?;
        let ask = |cell: &Option<Object>| cell.as_ref().map(|cell| self.client.states(cell));
        let states = pipelined(&objects, ask, |it| it.map_or(Ok(None), Pending::states))?;
        let locked = states.iter().position(|it| !it.is_some_and(|it| it.has(State::Editable)));
        Ok(locked.map(|index| cells[index]))
    }

    /// Whether just these cells are selected. One alone may have only the cursor.
    pub fn is_selection(&self, sheet: &NodeId, range: CellRange) -> Result<bool> {
        let table = &self.active_table(sheet)?;
        let (CellRange { first, last }, count) = (range, self.selected_count(table)?);
        if first == last && count == 0 {
            return self.has_state(&self.cell_object(table, first)?, State::Focused);
        }
        let cells = match range.cell_count() {
            ..=MOST_COMPARED => range.cells().collect(),
            _ => vec![first, last],
        };
        let ask = |CellAddress { row, column }| {
            self.client.call::<bool>(table, "Table.IsSelected", &(row as i32, column as i32))
        };
        // The app's count wraps around.
        Ok(count == range.cell_count() as i32
            && !pipelined(cells, ask, Pending::or_default)?.contains(&false))
    }

    fn selected_count(&self, table: &Object) -> Result<i32> {
        let count = self.client.property(table, "Selection.NSelectedChildren").get()?;
        Ok(count.ok_or(Code::ElementNotFound)?)
    }

    pub fn clear_selection(&self, table: &Object, permit: &Permit) -> Result<()> {
        perform(permit, || self.client.call(table, "Selection.ClearSelection", &()))
    }

    /// Moves the cursor. The view does not follow it.
    pub fn move_cursor(&self, table: &Object, to: CellAddress, permit: &Permit) -> Result<()> {
        self.grab_focus(&self.cell_object(table, to)?, permit)
    }

    /// The cells' numbers among the table's children. None if one is too large for AT-SPI.
    pub fn child_indices(&self, table: &Object, range: CellRange) -> Result<Option<Vec<i32>>> {
        let width = self.client.property::<i32>(table, "Table.NColumns").or_default()?;
        let index = |CellAddress { row, column }| {
            (row as i32).checked_mul(width)?.checked_add(column as i32).filter(|it| *it < i32::MAX)
        };
        Ok(range.cells().map(index).collect())
    }

    pub fn select_child(&self, table: &Object, index: i32, permit: &Permit) -> Result<()> {
        perform(permit, || self.client.call(table, "Selection.SelectChild", &index))
    }
}

/// The formula in a cell's attribute, and whether it is cut. LibreOffice escapes a colon or a
/// semicolon with a backslash, and then ends the attribute there all the same.
fn unescaped(attribute: &str) -> (String, bool) {
    let (mut formula, mut is_escaped) = (String::from("="), false);
    for character in attribute.chars() {
        is_escaped = character == '\\' && !is_escaped;
        formula.extend((!is_escaped).then_some(character));
    }
    (formula, is_escaped)
}

#[cfg(test)]
mod tests {
    use super::unescaped;

    #[test]
    fn a_formula_that_ends_in_an_escape_is_cut() {
        assert_eq!(unescaped(r#"IF(A1\=1\,"a\\b")"#), (r#"=IF(A1=1,"a\b")"#.to_owned(), false));
        assert_eq!(unescaped(r"SUM(A1\"), ("=SUM(A1".to_owned(), true));
    }
}
