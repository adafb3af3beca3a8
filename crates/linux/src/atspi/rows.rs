//! A table's rows by their numbers, in view or not.

use std::ops::Range;
use std::time::Instant;

use atspi_common::{Role as AtspiRole, State};
use platform::timing::ATSPI_TABLE_READ_LIMIT;
use platform::{Cell, Code, MOST_COLUMNS, NodeId, Result, Role, Rows, Table, TableRow};

use super::bus::{Pending, pipelined};
use super::control::{Address, Control, Handle};
use super::describe::checked;
use super::object::{Object, Reference};
use super::reader::Reader;
use super::roles::{is_field, role_of};
use super::text::{EMBEDDED, plain};

const DEEPEST: usize = 5;
const MOST_PARTS: usize = 16;

impl Reader<'_> {
    pub fn rows(&self, table: &Control, rows: &Rows) -> Result<Table> {
        let object = &table.handle.object;
        let count = |name| {
            self.client.property::<i32>(object, name).or_default().map(|it| it.max(0) as usize)
        };
        if !table.facts.offers("Table") {
            return self.list_rows(object, rows);
        }
        let (height, width) = (count("Table.NRows")?, count("Table.NColumns")?);
        // A page counts its row of headers as a row.
        let first = self
            .cell(object, 0, width as i32 - 1)
            .object()?
            .map(|cell| self.facts_of(&cell))
            .transpose()?;
        let skipped = usize::from(
            table.inherited.in_page
                && first.flatten().is_some_and(|it| role_of(&it) == Role::ColumnHeader),
        );
        let wanted = match rows {
            Rows::At(range) => range.start + skipped..height.min(range.end + skipped),
            Rows::Holding(id) => self
                .row_of(object, id)?
                .filter(|row| *row >= skipped)
                .map_or(0..0, |row| row..row + 1),
        };
        if table.inherited.in_sheet {
            return self.sheet_rows(object, wanted, height, matches!(rows, Rows::Holding(_)));
        }
        let (columns, started) = (0..width.min(MOST_COLUMNS) as i32, Instant::now());
        let mut read = Table {
            row_count: height - skipped,
            columns: self.titles(object, columns.clone())?,
            has_more_columns: width > MOST_COLUMNS,
            ..Table::default()
        };
        for row in wanted.take_while(|_| started.elapsed() < ATSPI_TABLE_READ_LIMIT) {
            let cells = pipelined(
                columns.clone(),
                |column| self.cell(object, row as i32, column),
                Pending::object,
            )?;
            let parent = cells
                .iter()
                .flatten()
                .next()
                .map(|cell| self.client.parent(cell).object())
                .transpose()?;
            let id =
                parent.flatten().filter(|parent| parent != object).map(|row| Handle::from(row).id);
            read.rows.push(TableRow { index: row - skipped, id, cells: self.cells(cells)? });
        }
        Ok(read)
    }

    fn titles(&self, table: &Object, columns: Range<i32>) -> Result<Option<Vec<String>>> {
        let ask = |column| self.client.call::<Reference>(table, "Table.GetColumnHeader", &column);
        let headers = pipelined(columns, ask, Pending::object)?;
        let titles: Vec<_> = self.cells(headers)?.into_iter().map(|header| header.text).collect();
        Ok(Some(titles).filter(|titles| titles.iter().any(|title| !title.is_empty())))
    }

    /// The number of the row that is or holds the control.
    fn row_of(&self, table: &Object, id: &NodeId) -> Result<Option<usize>> {
        let ancestry = match Address::of(id).ok_or(Code::ElementNotFound)? {
            Address::Cell { table: own, row, .. } => {
                return Ok((own == *table).then_some(row as usize));
            }
            Address::Object(object) => self.ancestry(&object)?.unwrap_or_default(),
        };
        for part in ancestry.iter().skip_while(|it| *it != table).skip(1) {
            let row = match self.facts_of(part)?.map(|facts| facts.kind) {
                Some(AtspiRole::TableRow) => match self.client.children(part).objects()?.first() {
                    Some(cell) => self
                        .client
                        .property::<(i32, i32)>(cell, "TableCell.Position")
                        .get()?
                        .map(|it| it.0),
                    None => None,
                },
                Some(AtspiRole::TableCell | AtspiRole::ListItem | AtspiRole::TreeItem) => {
                    let index = self
                        .client
                        .call::<i32>(part, "Accessible.GetIndexInParent", &())
                        .or_default()?;
                    self.client.call::<i32>(table, "Table.GetRowAtIndex", &index).get()?
                }
                _ => continue,
            };
            return Ok(row.and_then(|row| row.try_into().ok()));
        }
        Ok(None)
    }

    /// For a list without the table interface, whose children are its rows.
    fn list_rows(&self, list: &Object, rows: &Rows) -> Result<Table> {
        let (all, started) = (self.client.children(list).objects()?, Instant::now());
        let wanted = match rows {
            Rows::At(range) => range.clone(),
            Rows::Holding(id) => {
                let path = self.path_to(id)?;
                all.iter()
                    .position(|row| path.iter().any(|it| it.handle.object == *row))
                    .map_or(0..0, |row| row..row + 1)
            }
        };
        let mut read = Table { row_count: all.len(), ..Table::default() };
        let numbered = all.into_iter().enumerate().filter(|(index, _)| wanted.contains(index));
        for (index, row) in numbered.take_while(|_| started.elapsed() < ATSPI_TABLE_READ_LIMIT) {
            let has_cells =
                self.facts_of(&row)?.is_some_and(|facts| facts.kind == AtspiRole::TableRow);
            let cells =
                if has_cells { self.client.children(&row).objects()? } else { vec![row.clone()] };
            read.has_more_columns |= cells.len() > MOST_COLUMNS;
            let cells = self.cells(cells.into_iter().take(MOST_COLUMNS).map(Some).collect())?;
            read.rows.push(TableRow { index, id: Some(Handle::from(row).id), cells });
        }
        Ok(read)
    }

    fn cells(&self, objects: Vec<Option<Object>>) -> Result<Vec<Cell>> {
        self.facts(&objects.iter().flatten().collect::<Vec<_>>())?;
        let cell = |object: Option<Object>| {
            let Some((facts, object)) =
                object.as_ref().map(|it| self.facts_of(it)).transpose()?.flatten().zip(object)
            else {
                return Ok(Cell::default());
            };
            Ok(Cell {
                text: self.shown_in(&object, 0)?,
                id: Handle::from(object).id,
                selected: facts.has(State::Selected),
                expanded: facts.has(State::Expandable).then(|| facts.has(State::Expanded)),
                ..Cell::default()
            })
        };
        objects.into_iter().map(cell).collect()
    }

    /// All the words in and below an object, but never a password's.
    fn shown_in(&self, object: &Object, depth: usize) -> Result<String> {
        let Some(facts) = self.facts_of(object)? else { return Ok(String::new()) };
        let (role, name) = (role_of(&facts), self.name_of(object, &facts)?);
        if is_field(role) || matches!(role, Role::Slider | Role::DateField) {
            let inherited = super::control::InheritedState::within(self.window.bounds);
            let control = Control {
                handle: object.clone().into(),
                facts,
                role,
                inherited,
                bounds: None,
                visible: None,
                away: false,
                disabled: false,
            };
            return Ok(self.describe(&[&control], 8192)?.remove(0).value.unwrap_or_default());
        }
        let is_bare = role == Role::Cell
            && name.is_empty()
            && facts.child_count == 0
            && !facts.offers("Text");
        if matches!(role, Role::Checkbox | Role::RadioButton)
            || (is_bare && self.is_toggle(object)?)
        {
            return Ok(checked(&facts, role).unwrap_or(false).to_string());
        }
        let text = if facts.offers("Text") { self.whole_text(object)? } else { String::new() };
        let has_parts =
            text.contains(EMBEDDED) || (text.trim().is_empty() && facts.child_count > 0);
        if !has_parts || depth == DEEPEST {
            return Ok(Some(plain(&text)).filter(|text| !text.is_empty()).unwrap_or(name));
        }
        let mut parts = self.client.children(object).objects()?;
        // Chromium has children for the plain text too.
        if !text.is_empty() {
            let is_text = |part: &Object| {
                self.facts_of(part)
                    .ok()
                    .flatten()
                    .is_some_and(|it| it.kind == AtspiRole::Static && it.child_count == 0)
            };
            let has_more = parts.len() > text.matches(EMBEDDED).count();
            parts.retain(|part| !(has_more && is_text(part)));
        }
        let (mut around, mut words) = (text.split(EMBEDDED).map(plain), Vec::new());
        for part in parts.iter().take(MOST_PARTS) {
            words.extend(around.next());
            words.push(self.shown_in(part, depth + 1)?);
        }
        words.extend(around);
        words.retain(|word| !word.is_empty());
        Ok(words.join(" "))
    }

    /// Whether a cell is a checkbox, to which GTK 3 gives no role of its own.
    pub fn is_toggle(&self, cell: &Object) -> Result<bool> {
        Ok(self.action_index(cell, &["toggle"])? == Some(0))
    }
}
