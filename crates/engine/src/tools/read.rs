//! `desktop_read`.

use platform::{
    CellRange, Code, Error, Node, Reach, ReadOptions, Result, Role, Rows, TableRow, Window,
};
use protocol::args::Read;
use protocol::results::{RowCells, TableName, TextOrTable, Truncation, WindowContent, flag};

use super::ranges;
use crate::Call;
use crate::context::{Layout, WindowContext};
use crate::inventory::find_window;
use crate::observe::{Filter, Scope, select};
use crate::row::MAX_NODES;
use crate::snapshot::Snapshot;
use crate::text::cut;

pub const MOST_BYTES: usize = 96_000;
const LONGEST_CELL: usize = 256;
pub const USUAL_ROWS: usize = 100;

/// Checks the arguments, and gives their range of cells if they have one.
pub fn range_to_read(arguments: &Read) -> Result<Option<CellRange>> {
    let Read { scope, table, row_offset, max_rows, range, .. } = arguments;
    let has_paging = row_offset.is_some() || max_rows.is_some();
    if arguments.output {
        let has_others = *table || row_offset.is_some() || scope.is_some() || range.is_some();
        let fault = "`output` goes without `table`, `row_offset`, `scope` and `range`.";
        return if has_others { Err(Error::invalid(fault)) } else { Ok(None) };
    }
    match range {
        Some(_) if has_paging || scope.is_some() => {
            Err(Error::invalid("`range` goes without `scope`, `row_offset` and `max_rows`."))
        }
        Some(range) => ranges::within_read_limit(ranges::parse_range(range)?).map(Some),
        None if has_paging && !table => {
            Err(Error::invalid("`row_offset` and `max_rows` need `table: true`."))
        }
        None => Ok(None),
    }
}

pub fn read(call: &Call, arguments: &Read) -> Result<WindowContent> {
    let Read { pid, window, scope, table, .. } = arguments;
    if let Some(range) = range_to_read(arguments)? {
        return ranges::read(call, find_window(call, *pid, *window)?, range);
    }
    let scope =
        scope.as_ref().map(|scope| Scope::resolve(call, scope, *pid, *window)).transpose()?;
    let window = find_window(call, *pid, *window)?;
    if !arguments.web_accessibility {
        call.desktop.release_pages(&window);
    }
    let is_the_table = *table && scope.as_ref().is_some_and(|scope| is_table(scope.facts.role));
    let options = ReadOptions {
        root: scope.as_ref().map(|scope| scope.root.clone()),
        reach: Reach::Everything,
        max_nodes: if is_the_table { 1 } else { MAX_NODES },
        max_value_chars: MOST_BYTES,
        web: arguments.web_accessibility,
        focus: false,
    };
    let tree = call.desktop.read(&window, &options, call.stop)?;
    if scope.is_none() && tree.unread == 0 {
        call.engine.told.shown(call, &window, WindowContext::of(&window, &Layout::of(&tree.nodes)));
    } else {
        call.engine.told.listed(call, [&window]);
    }
    let (traversed, mut truncation) = (tree.nodes.len(), Vec::new());
    let content = if *table {
        rows(call, arguments, &window, &tree.nodes, &mut truncation)?
    } else {
        truncation.extend((tree.unread > 0).then_some(Truncation::ControlLimit));
        text(&select(tree, &Filter::None, scope.is_some()), &mut truncation)
    };
    Ok(WindowContent {
        content,
        application_name: window.app.name,
        window_title: window.title,
        scope: scope.map(|scope| scope.facts),
        truncated: !truncation.is_empty(),
        note: (truncation.contains(&Truncation::ControlLimit))
            .then_some("Reach the rest with `scope`, and a table's rows with `table`."),
        truncation,
        traversed_element_count: traversed,
    })
}

pub fn is_table(role: Role) -> bool {
    matches!(role, Role::Table | Role::Tree | Role::List)
}

fn text(nodes: &[Node], truncation: &mut Vec<Truncation>) -> TextOrTable {
    let mut pieces: Vec<&str> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let value = node.value.as_deref().filter(|_| node.role != Role::ScrollBar);
        // A sheet names each cell after its place, and a page names a row after all its cells.
        let is_place = node.role == Role::Cell && value.is_some();
        let inner = nodes.get(index + 1).filter(|next| next.depth > node.depth);
        let is_summary = inner
            .is_some_and(|inner| !inner.label.is_empty() && node.label.starts_with(&inner.label));
        let label = Some(node.label.as_str()).filter(|_| !is_place && !is_summary);
        // A field is named after the label before it.
        let label = label.filter(|label| value.is_none() || pieces.last() != Some(label));
        pieces.extend(label.into_iter().chain(value).filter(|piece| !piece.trim().is_empty()));
    }
    truncation.extend(
        nodes.iter().any(|node| node.value_omitted > 0).then_some(Truncation::FieldTextLimit),
    );
    let mut whole = pieces.join("\n");
    truncation.extend((whole.len() > MOST_BYTES).then_some(Truncation::TextLimit));
    whole.truncate(whole.floor_char_boundary(MOST_BYTES));
    let starts =
        pieces.iter().scan(0, |end, piece| Some(std::mem::replace(end, *end + piece.len() + 1)));
    let omitted = starts.filter(|start| *start >= whole.len()).count();
    TextOrTable::Text { text_bytes: whole.len(), text: whole, omitted_text_pieces: omitted }
}

fn rows(
    call: &Call,
    arguments: &Read,
    window: &Window,
    nodes: &[Node],
    truncation: &mut Vec<Truncation>,
) -> Result<TextOrTable> {
    let tables: Vec<_> = nodes.iter().filter(|node| is_table(node.role)).collect();
    // Pages are full of lists, which are rarely what is meant.
    let node = tables
        .iter()
        .min_by_key(|it| it.depth > 0 && it.role == Role::List)
        .ok_or(Code::NoTable)?;
    let first = arguments.row_offset.unwrap_or(0);
    let wanted = first..first + arguments.max_rows.unwrap_or(USUAL_ROWS);
    let table = call.desktop.table(window, &node.id, &Rows::At(wanted), call.stop)?;
    let snapshot = arguments
        .scope
        .as_ref()
        .map(|scope| call.engine.snapshots.get(call.caller.key(), &scope.snapshot));
    let snapshot = snapshot.transpose()?;

    let (mut rows, mut bytes) = (Vec::new(), 0);
    for row in &table.rows {
        let row = describe(row, snapshot.as_deref());
        bytes += serde_json::to_string(&row).map_or(0, |written| written.len());
        if bytes > MOST_BYTES {
            truncation.push(Truncation::OutputLimit);
            break;
        }
        rows.push(row);
    }
    let is_long = |row: &TableRow| row.cells.iter().any(|cell| cut(&cell.text, LONGEST_CELL).1 > 0);
    truncation.extend(table.rows.iter().any(is_long).then_some(Truncation::CellTextLimit));
    truncation.extend((first + rows.len() < table.row_count).then_some(Truncation::RowLimit));
    truncation.extend(table.has_more_columns.then_some(Truncation::ColumnLimit));
    let element = snapshot.as_ref().and_then(|snapshot| snapshot.element_id(&node.id));
    Ok(TextOrTable::Table {
        table: TableName {
            role: node.role,
            label: cut(&node.label, LONGEST_CELL).0.to_owned(),
            element: element.map(str::to_owned),
        },
        tables_in_scope: tables.len(),
        columns: table.columns,
        rows,
        row_count: table.row_count,
        row_offset: first,
        columns_searched: table.columns_searched,
    })
}

fn describe(row: &TableRow, snapshot: Option<&Snapshot>) -> RowCells {
    let mut ids = row.id.iter().chain(row.cells.iter().map(|cell| &cell.id));
    RowCells {
        index: row.index,
        element: ids.find_map(|id| snapshot?.element_id(id)).map(str::to_owned),
        cells: row.cells.iter().map(|cell| cut(&cell.text, LONGEST_CELL).0.to_owned()).collect(),
        selected: flag(row.cells.iter().any(|cell| cell.selected)),
        expanded: row.cells.iter().find_map(|cell| cell.expanded),
    }
}
