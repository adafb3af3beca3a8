//! Codex's settings.

use std::ops::Range;

use serde_json::{Value, json};
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, TableLike};

use super::{Format, NAME, Object, Result};

const SECTION: &str = "mcp_servers";
/// A longer list gets a line for each item.
const SHORT_LIST: usize = 4;

pub struct Toml;

impl Format for Toml {
    fn servers(&self, text: &str) -> Result<Object> {
        let document = parse(text)?;
        let Some(servers) = document.get(SECTION) else { return Ok(Object::new()) };
        servers.as_table_like().map(read_table).ok_or(format!("{SECTION} is not a table"))
    }

    /// Looks for a `#`. One in a string counts too, which only means that we edit the file
    /// ourselves.
    fn has_comments(&self, text: &str) -> bool {
        text.contains('#')
    }

    fn set(&self, text: &str, fields: &Object) -> Result<String> {
        // The library would put a new table above the comments that end the file, which belong to
        // the table before it. Appending fails if the entry is there, or the servers are inline.
        let gap = if text.is_empty() {
            ""
        } else if text.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        let appended = format!("{text}{gap}[{SECTION}.{NAME}]\n");
        let mut document = editable(&appended).or_else(|_| editable(text))?;
        let entry = servers(&mut document)?.entry(NAME).or_insert(InlineTable::new().into());
        let entry = entry.as_table_like_mut().ok_or(format!("{NAME} is not a table"))?;
        for (name, value) in fields {
            set_field(entry.entry(name).or_insert(Item::None), value);
        }
        Ok(document.to_string())
    }

    /// Removes our entry line by line, because the library would take the comments above the entry
    /// along.
    fn remove(&self, text: &str) -> Result<String> {
        let document = parse(text)?;
        let Some(section) = document.get(SECTION).and_then(Item::as_table) else {
            let mut document = editable(text)?;
            servers(&mut document)?.remove(NAME);
            return Ok(document.to_string());
        };
        let ours = section.get(NAME).map(spans).unwrap_or_default();
        let (mut kept, mut start) = (Vec::new(), 0);
        for line in text.split_inclusive('\n') {
            let end = start + line.len();
            if !ours.iter().any(|span| span.start < end && start < span.end) {
                kept.push(line);
            } else if line.starts_with('[') {
                kept.pop_if(|before| before.trim().is_empty());
            }
            start = end;
        }
        Ok(kept.concat())
    }
}

fn parse(text: &str) -> Result<Document<&str>> {
    // The library's own message quotes the line, which may hold a key.
    Document::parse(text).map_err(|cause| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("{} on line {}", cause.message(), before.matches('\n').count() + 1)
    })
}

fn editable(text: &str) -> Result<DocumentMut> {
    parse(text).map(Document::into_mut)
}

fn servers(document: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    let servers = document.get_mut(SECTION).and_then(Item::as_table_like_mut);
    servers.ok_or(format!("{SECTION} is not a table"))
}

/// Where the headers and values of an item are written.
fn spans(item: &Item) -> Vec<Range<usize>> {
    let Some(table) = item.as_table() else { return item.span().into_iter().collect() };
    let header = table.span().filter(|_| !table.is_implicit() && !table.is_dotted());
    let header = header.map(|span| span.start..span.start + 1);
    header.into_iter().chain(table.iter().flat_map(|(_, inner)| spans(inner))).collect()
}

/// Sets one field of our entry. Our fields are strings, or lists that gain strings. What is there
/// keeps its comments.
fn set_field(field: &mut Item, value: &Value) {
    let Some(wanted) = value.as_array() else {
        let decor = field.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        let mut new = toml_edit::Value::from(value.as_str().unwrap_or_default());
        *new.decor_mut() = decor;
        *field = new.into();
        return;
    };
    let is_start = |list: &&Array| wanted.starts_with(&list.iter().map(read).collect::<Vec<_>>());
    let mut list = field.as_array().filter(is_start).cloned().unwrap_or_default();
    let is_tall = list.is_empty() && wanted.len() > SHORT_LIST;
    list.extend(wanted.iter().skip(list.len()).filter_map(Value::as_str));
    if is_tall {
        list.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    *field = list.into();
}

fn read_table(table: &dyn TableLike) -> Object {
    let read_item = |item: &Item| match item.as_table_like() {
        Some(inner) => read_table(inner).into(),
        None => item.as_value().map_or(Value::Null, read),
    };
    table.iter().map(|(name, item)| (name.to_owned(), read_item(item))).collect()
}

/// A TOML value as JSON. Only strings and lists are looked into. Anything else is kept as its text,
/// to compare.
fn read(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Array(items) => items.iter().map(read).collect(),
        other => json!({"toml": other.to_string().trim()}),
    }
}
