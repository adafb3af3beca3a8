//! A menu bar as a model reads it.

use protocol::results::{MenuRow, MenuRowKind};

use crate::text::quoted;

/// One line for each entry, indented below its menu. A menu ends in `>`.
pub fn outline(rows: &[MenuRow]) -> String {
    let top = rows.first().map_or(0, |row| row.path.len());
    let entries = rows.iter().filter(|row| !matches!(row.kind, MenuRowKind::Separator));
    let mut lines: Vec<_> =
        entries.map(|row| " ".repeat(row.path.len().saturating_sub(top)) + &line(row)).collect();
    let separators = rows.len() - lines.len();
    lines.extend((separators > 0).then(|| format!("({separators} separators left out)")));
    if lines.is_empty() { "No entries.".to_owned() } else { lines.join("\n") }
}

fn line(row: &MenuRow) -> String {
    let is_plain = |keys: &str| keys.chars().all(|it| it.is_ascii_graphic() && it != '"');
    let shortcut =
        row.shortcut.as_deref().map(|keys| if is_plain(keys) { keys.into() } else { quoted(keys) });
    let parts = [
        row.path.last().map(|title| quoted(title)),
        shortcut,
        row.checked.map(|on| if on { "checked" } else { "unchecked" }.to_owned()),
        (row.enabled == Some(false)).then(|| "disabled".to_owned()),
        matches!(row.kind, MenuRowKind::Menu).then(|| ">".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
