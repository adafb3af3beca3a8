//! The parts of a spreadsheet's window: the panes that show the sheet, a cell's editor and the
//! input line. A sheet with frozen or split rows has several panes, and each holds all cells.

use atspi_common::{Role as AtspiRole, State};
use platform::{CellAddress, Code, Error, NodeId, Result, Sheet};

use super::bus::{Pending, pipelined};
use super::control::Handle;
use super::object::Object;
use super::reader::Reader;

const DEEPEST: usize = 16;
const CONTAINERS: [AtspiRole; 7] = {
    use AtspiRole::*;
    [Panel, Filler, RootPane, ScrollPane, SplitPane, Viewport, ToolBar]
};

/// One view of the sheet.
pub struct Pane {
    document: Object,
    pub table: Object,
}

/// The editor that is open in a cell.
#[derive(PartialEq)]
pub struct CellEdit {
    pub cell: CellAddress,
    /// Its first line.
    pub paragraph: Object,
}

impl Reader<'_> {
    pub fn sheet(&self) -> Result<Sheet> {
        let table = self.panes()?.swap_remove(0).table;
        let last = |name| self.client.property::<i32>(&table, name).or_default();
        let last = |name| last(name).map(|count| (count.max(1) - 1) as u32);
        let last = CellAddress { row: last("Table.NRows")?, column: last("Table.NColumns")? };
        let control = self.control(&Handle::from(table).id)?;
        Ok(Sheet { table: self.describe(&[&control], 0)?.remove(0), last })
    }

    /// At least one.
    pub fn panes(&self) -> Result<Vec<Pane>> {
        let mut panes = Vec::new();
        let window = vec![self.frame.object.clone()];
        for document in self.nearest(window, AtspiRole::DocumentSpreadsheet)? {
            let is_shown = self.has_state(&document, State::Showing)?;
            let table = self.nearest(vec![document.clone()], AtspiRole::Table)?.into_iter().next();
            panes.extend(table.filter(|_| is_shown).map(|table| Pane { document, table }));
        }
        if panes.is_empty() {
            return Err(Error::new(Code::NoTable, "The window shows no spreadsheet.").with_hint(
                "For another table, call desktop_read with `table`, or desktop_set_cell.",
            ));
        }
        Ok(panes)
    }

    /// The table of the pane with the focus, or else `sheet` itself, and whether it has the focus.
    /// Fails if the panes show another sheet.
    pub fn active_pane(&self, panes: &[Pane], sheet: &NodeId) -> Result<(Object, bool)> {
        let is_it = |pane: &&Pane| Handle::from(pane.table.clone()).id == *sheet;
        let named = panes.iter().find(is_it).ok_or(Code::ElementChanged)?;
        for Pane { table, .. } in panes {
            if self.has_state(table, State::Focused)? {
                return Ok((table.clone(), true));
            }
        }
        Ok((named.table.clone(), false))
    }

    /// A cell's editor is the last child of a pane's document, and is named after the cell. A shape
    /// may be so too, but can be selected.
    pub fn cell_edit(&self, panes: &[Pane]) -> Result<Option<CellEdit>> {
        for pane in panes {
            let last = self.client.children(&pane.document).objects()?.pop();
            let Some(editor) = last.filter(|last| *last != pane.table) else { continue };
            let name = self.client.property::<String>(&editor, "Accessible.Name");
            let paragraph = self.client.child(&editor, 0).object()?;
            let name = name.or_default()?;
            let mut words = name.split(|it: char| !it.is_ascii_alphanumeric());
            if let Some((cell, paragraph)) = words.find_map(CellAddress::parse).zip(paragraph)
                && !self.has_state(&editor, State::Selectable)?
            {
                return Ok(Some(CellEdit { cell, paragraph }));
            }
        }
        Ok(None)
    }

    /// What the input line shows of the cell with the cursor. None while the formula bar is hidden.
    pub fn input_line(&self, table: &Object) -> Result<Option<String>> {
        // The formula bar lies beside the scroll pane that holds the table's document.
        let ancestry = self.ancestry(table)?.unwrap_or_default();
        let holder = ancestry.into_iter().rev().nth(3).into_iter().collect();
        let bars = self.nearest(holder, AtspiRole::ToolBar)?;
        let lines = self.nearest(bars, AtspiRole::Paragraph)?;
        let lines = lines.iter().map(|line| self.whole_text(line)).collect::<Result<Vec<_>>>()?;
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }

    /// Asks the app, whatever is known about the object already.
    pub fn has_state(&self, object: &Object, state: State) -> Result<bool> {
        Ok(self.client.states(object).states()?.is_some_and(|states| states.has(state)))
    }

    /// The objects of a kind that the fewest containers part from `roots`.
    fn nearest(&self, mut roots: Vec<Object>, kind: AtspiRole) -> Result<Vec<Object>> {
        for _ in 0..DEEPEST {
            let level =
                pipelined(&roots, |it| self.client.children(it), Pending::objects)?.concat();
            let ask = |object| self.client.call::<u32>(object, "Accessible.GetRole", &());
            let roles = pipelined(&level, ask, Pending::get)?;
            let of = |kinds: &[AtspiRole]| {
                let fits = |role: &Option<u32>| kinds.iter().any(|it| Some(*it as u32) == *role);
                let found = level.iter().zip(&roles).filter(|(_, role)| fits(role));
                found.map(|(object, _)| object.clone()).collect::<Vec<_>>()
            };
            let found = of(&[kind]);
            roots = of(&CONTAINERS);
            if !found.is_empty() || roots.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}
