//! `desktop_read`.

use platform::{Code, Error, Node, Reach, ReadOptions, Result, Role, Rows, TableRow, Window};
use protocol::Reply;
use protocol::args::Read;
use serde_json::{Value, json};

use crate::Call;
use crate::context::{Layout, WindowContext};
use crate::inventory::find_window;
use crate::observe::{Filter, MAX_NODES, Scope, select};
use crate::snapshot::Snapshot;
use crate::text::cut;

const MOST_BYTES: usize = 96_000;
const LONGEST_CELL: usize = 256;
const USUAL_ROWS: usize = 100;

pub fn read(call: &Call, arguments: &Read) -> Result<Reply> {
    let Read { pid, window, scope, table, row_offset, max_rows, .. } = arguments;
    if !table && (row_offset.is_some() || max_rows.is_some()) {
        return Err(Error::invalid("`row_offset` and `max_rows` need `table: true`."));
    }
    let scope =
        scope.as_ref().map(|scope| Scope::resolve(call, scope, *pid, *window)).transpose()?;
    let window = find_window(call.desktop, *pid, *window)?;
    call.caller.concerns(&window.app.name);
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
    let mut data = if *table {
        rows(call, arguments, &window, &tree.nodes, &mut truncation)?
    } else {
        truncation.extend((tree.unread > 0).then_some("ax_truncated_count"));
        text(&select(tree, &Filter::None, scope.is_some()), &mut truncation)
    };
    data["application_name"] = json!(window.app.name);
    data["window_title"] = json!(window.title);
    if let Some(scope) = scope {
        data["scope"] = json!(scope.facts);
    }
    data["truncated"] = json!(!truncation.is_empty());
    if truncation.contains(&"ax_truncated_count") {
        data["note"] = json!("Reach the rest with `scope`, and a table's rows with `table`.");
    }
    data["truncation"] = json!(truncation);
    data["traversed_element_count"] = json!(traversed);
    Ok(Reply::read(data))
}

pub fn is_table(role: Role) -> bool {
    matches!(role, Role::Table | Role::Tree | Role::List)
}

fn text(nodes: &[Node], truncation: &mut Vec<&str>) -> Value {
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
    truncation
        .extend(nodes.iter().any(|node| node.value_omitted > 0).then_some("field_text_limit"));
    let mut whole = pieces.join("\n");
    truncation.extend((whole.len() > MOST_BYTES).then_some("text_limit"));
    whole.truncate(whole.floor_char_boundary(MOST_BYTES));
    let starts =
        pieces.iter().scan(0, |end, piece| Some(std::mem::replace(end, *end + piece.len() + 1)));
    let omitted = starts.filter(|start| *start >= whole.len()).count();
    json!({ "text": whole, "text_bytes": whole.len(), "omitted_text_pieces": omitted })
}

fn rows(
    call: &Call,
    arguments: &Read,
    window: &Window,
    nodes: &[Node],
    truncation: &mut Vec<&str>,
) -> Result<Value> {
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
        bytes += row.to_string().len();
        if bytes > MOST_BYTES {
            truncation.push("output_limit");
            break;
        }
        rows.push(row);
    }
    let is_long = |row: &TableRow| row.cells.iter().any(|cell| cut(&cell.text, LONGEST_CELL).1 > 0);
    truncation.extend(table.rows.iter().any(is_long).then_some("cell_text_limit"));
    truncation.extend((first + rows.len() < table.row_count).then_some("row_limit"));
    truncation.extend(table.has_more_columns.then_some("column_limit"));
    let element = snapshot.as_ref().and_then(|snapshot| snapshot.element_id(&node.id));
    let mut data = json!({
        "table": { "role": node.role, "label": cut(&node.label, LONGEST_CELL).0, "element": element },
        "tables_in_scope": tables.len(),
        "columns": table.columns,
        "rows": rows,
        "row_count": table.row_count,
        "row_offset": first,
    });
    if let Some(count) = table.columns_searched {
        data["columns_searched"] = json!(count);
    }
    Ok(data)
}

fn describe(row: &TableRow, snapshot: Option<&Snapshot>) -> Value {
    let mut ids = row.id.iter().chain(row.cells.iter().map(|cell| &cell.id));
    let element = ids.find_map(|id| snapshot?.element_id(id));
    let cells: Vec<_> = row.cells.iter().map(|cell| cut(&cell.text, LONGEST_CELL).0).collect();
    let mut described = json!({ "index": row.index, "element": element, "cells": cells });
    if row.cells.iter().any(|cell| cell.selected) {
        described["selected"] = json!(true);
    }
    if let Some(expanded) = row.cells.iter().find_map(|cell| cell.expanded) {
        described["expanded"] = json!(expanded);
    }
    described
}
