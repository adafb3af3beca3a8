//! Tables, outlines and lists, a page of rows at a time.

use std::time::Instant;

use platform::timing::TREE_READ_LIMIT;
use platform::{Cell, MOST_COLUMNS, NodeId, Result, Role, Rows, Table, TableRow};

use super::reader::{Control, Reader};
use super::{AxElement, describe, roles};

const CELL_DEPTH: usize = 6;

impl Reader<'_> {
    pub fn table(&self, table: &NodeId, wanted: &Rows) -> Result<Table> {
        let table = self.control(table)?;
        let element = &table.element;
        let (list, count) = match element.count("AXRows")? {
            0 if table.attrs.role == Role::List => ("AXChildren", element.count("AXChildren")?),
            count => ("AXRows", count),
        };
        let headers = self.headers(&table)?;
        // A page lists its header among the rows.
        let is_header = |row: &AxElement| {
            self.children(row).is_ok_and(|cells| cells.iter().any(|cell| headers.contains(cell)))
        };
        let skipped = match table.inherited.in_web {
            true => element.slice(list, 0..count.min(1))?.iter().filter(|it| is_header(it)).count(),
            false => 0,
        };
        let rows: Vec<_> = match wanted {
            Rows::At(range) => {
                let place = |index: usize| index.saturating_add(skipped).min(count);
                (range.start..)
                    .zip(element.slice(list, place(range.start)..place(range.end))?)
                    .collect()
            }
            Rows::Holding(id) => self
                .row_holding(&table, list, count, &self.control(id)?)?
                .and_then(|(index, row)| Some((index.checked_sub(skipped)?, row)))
                .into_iter()
                .collect(),
        };
        let titles = headers.iter().take(MOST_COLUMNS).map(|it| self.shown_text(it, CELL_DEPTH));
        let titles = titles.collect::<Result<Vec<_>>>()?;
        let mut read = Table {
            row_count: count - skipped,
            columns: titles.iter().any(|title| !title.is_empty()).then_some(titles),
            ..Table::default()
        };
        let end = Instant::now() + TREE_READ_LIMIT;
        for (index, row) in rows.into_iter().take_while(|_| Instant::now() < end) {
            let attrs = self.attrs(&row)?;
            let mut parts =
                if list == "AXRows" { self.children(&row)?.to_vec() } else { Vec::new() };
            read.has_more_columns |= parts.len() > MOST_COLUMNS;
            parts.truncate(MOST_COLUMNS);
            parts.extend(parts.is_empty().then(|| row.clone()));
            let cell = |(column, part): (usize, &AxElement)| {
                Ok(Cell {
                    id: self.name(part),
                    text: self.shown_text(part, CELL_DEPTH)?,
                    selected: attrs.selected == Some(true),
                    expanded: attrs
                        .expanded
                        .filter(|_| column == 0 && attrs.role == Role::TreeItem),
                    ..Cell::default()
                })
            };
            let cells = parts.iter().enumerate().map(cell).collect::<Result<_>>()?;
            read.rows.push(TableRow { index, id: Some(self.name(&row)), cells });
        }
        Ok(read)
    }

    fn headers(&self, table: &Control) -> Result<Vec<AxElement>> {
        let [header, of_page, columns] =
            table.element.values(["AXHeader", "AXColumnHeaderUIElements", "AXColumns"])?;
        if table.inherited.in_web {
            return Ok(of_page.elements());
        }
        let buttons = header.element().map(|it| it.children()).transpose()?;
        Ok(buttons.filter(|it| !it.is_empty()).unwrap_or_else(|| columns.elements()))
    }

    fn row_holding(
        &self,
        table: &Control,
        list: &str,
        count: usize,
        part: &Control,
    ) -> Result<Option<(usize, AxElement)>> {
        let lineage: Vec<_> = part.lineage().collect();
        let Some(end) = lineage.iter().position(|(it, _)| **it == table.element) else {
            return Ok(None);
        };
        let inside = &lineage[..end];
        let row = inside.iter().rfind(|(_, attrs)| roles::is_row(attrs.role)).or(inside.last());
        let Some(&(row, _)) = row else { return Ok(None) };
        if let Some(index) =
            row.optional_value("AXIndex")?.integer::<usize>().filter(|it| *it < count)
            && table.element.slice(list, index..index + 1)?.contains(row)
        {
            return Ok(Some((index, row.clone())));
        }
        let all = table.element.slice(list, 0..count)?;
        Ok(all.into_iter().enumerate().find(|(_, it)| it == row))
    }

    fn shown_text(&self, element: &AxElement, depth: usize) -> Result<String> {
        let Some(attrs) = self.attrs_if_present(element)? else { return Ok(String::new()) };
        match attrs.role {
            _ if attrs.is_secure || attrs.ax_role == "AXDisclosureTriangle" => {
                return Ok(String::new());
            }
            Role::Image => return Ok(String::new()),
            Role::Checkbox | Role::Switch => return Ok(attrs.value.is_true().to_string()),
            Role::StaticText => return Ok(attrs.own_text().trim().to_owned()),
            _ => {}
        }
        if let Some(value) = describe::value(&attrs, attrs.role) {
            return Ok(value.trim().to_owned());
        }
        let mut pieces = Vec::new();
        // A column's children are its cells.
        if depth > 0 && attrs.ax_role != "AXColumn" {
            for child in self.children(element)?.iter() {
                pieces.push(self.shown_text(child, depth - 1)?);
            }
        }
        pieces.retain(|piece| !piece.is_empty());
        Ok(if pieces.is_empty() { attrs.own_text().trim().to_owned() } else { pieces.join(" ") })
    }
}
