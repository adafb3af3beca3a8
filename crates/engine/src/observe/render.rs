//! Rows for the reader: `ui_elements` for a program, and the lines of an outline for a model.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use platform::Role;
use protocol::results::{Element, Subrole};

use crate::row::Row;
use crate::text::quoted;

/// Deeper controls are indented no further.
const MAX_INDENT: usize = 12;

pub fn elements(rows: &[Row]) -> Vec<Element> {
    rows.iter().map(|row| row.element.clone()).collect()
}

pub fn changed_elements(before: &[Row], now: &[Row]) -> Vec<Element> {
    let known = by_id(before);
    let is_news = |element: &&Element| known.get(element.id.as_str()) != Some(element);
    now.iter().map(|row| &row.element).filter(is_news).cloned().collect()
}

pub fn removed_ids(before: &[Row], now: &[Row]) -> Vec<String> {
    let present: HashSet<_> = now.iter().map(|row| &row.element.id).collect();
    before.iter().map(|row| &row.element.id).filter(|id| !present.contains(id)).cloned().collect()
}

fn by_id(rows: &[Row]) -> HashMap<&str, &Element> {
    rows.iter().map(|row| (row.element.id.as_str(), &row.element)).collect()
}

pub fn indent(depth: usize) -> String {
    " ".repeat(depth.min(MAX_INDENT))
}

pub fn joined(lines: Vec<String>, otherwise: &str) -> String {
    if lines.is_empty() { otherwise.to_owned() } else { lines.join("\n") }
}

pub fn line(element: &Element) -> String {
    format!("{} {}", element.id, description(element))
}

/// A control's line, without its id.
pub fn description(element: &Element) -> String {
    format!("{}{}", element.role, facts(element))
}

/// What a control is called in its line: its label, or else its description.
pub fn name(element: &Element) -> &str {
    if element.label.is_empty() {
        element.description.as_deref().unwrap_or("")
    } else {
        &element.label
    }
}

/// What follows the role in a control's line, each part after a space.
pub fn facts(element: &Element) -> String {
    let mut line = String::new();
    let mut add = |prefix: &str, text: Option<&String>, omitted: Option<usize>| {
        if let Some(text) = text {
            let _ = write!(line, " {prefix}{}", quoted(text));
        }
        if let Some(count) = omitted {
            let _ = write!(line, " (+{count} characters)");
        }
    };
    let label = Some(&element.label).filter(|label| !label.is_empty());
    add("", label.or(element.description.as_ref()), element.label_omitted);
    // Most of a sheet's cells are blank.
    let value = element.value.as_ref().filter(|it| !(it.is_empty() && element.role == Role::Cell));
    add("= ", value, element.value_omitted);
    if element.value.as_deref().is_none_or(str::is_empty) {
        add("placeholder=", element.placeholder.as_ref(), None);
    }
    if label.is_none() {
        add("identifier=", element.identifier.as_ref(), None);
    }

    let is_field = matches!(element.role, Role::TextField | Role::TextArea);
    let (is_secure, is_disabled) =
        (element.subrole == Some(Subrole::Password), element.enabled.is_some());
    let states = [
        (is_secure, "password"),
        (element.mixed.is_some(), "mixed"),
        (element.checked == Some(true), "checked"),
        (element.checked == Some(false) && element.mixed.is_none(), "unchecked"),
        (element.selected == Some(true), "selected"),
        (element.expanded == Some(true), "expanded"),
        (element.expanded == Some(false), "collapsed"),
        (is_disabled, "disabled"),
        (is_field && element.settable.is_none() && !is_secure && !is_disabled, "readonly"),
        (element.focused.is_some(), "focused"),
        (element.offscreen.is_some(), "offscreen"),
    ];
    for (_, state) in states.into_iter().filter(|(holds, _)| *holds) {
        line = line + " " + state;
    }
    line
}
