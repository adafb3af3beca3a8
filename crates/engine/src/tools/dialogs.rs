//! `desktop_dialog`, and finding a dialog with its buttons and fields.

use platform::{Code, Error, Result, Role, Window, WindowKind};
use protocol::results::ControlValue::{Text, Toggle};
use protocol::results::{
    DialogButton, DialogContent, DialogElement, DialogFacts, DialogField, Output,
};
use protocol::{Rendering, args};

use super::keyboard::is_field;
use crate::inventory::{is_over, window_target};
use crate::observe::{self, Seen, View, description};
use crate::row::Row;
use crate::{Call, target};

const MOST_OTHERS: usize = 60;

pub fn dialog(call: &Call, arguments: &args::Dialog) -> Result<Output<DialogContent>> {
    let window = find(call, &target::windows(call, &arguments.target)?)?;
    let seen = observe::inspect(call, window.app.process.pid, window.id, &View::default())?;
    let is_file_dialog = call.desktop.chosen_file(&window, call.stop)?.is_some();
    // A model is spared usual states, and facts that stand twice.
    let is_full = call.rendering == Rendering::Json;
    let state = |state: bool, usual: bool| (is_full || state != usual).then_some(state);
    let text = |text: &Option<String>| (is_full || text.is_some()).then(|| text.clone());
    let button = |Row { node, element }: &Row| DialogButton {
        title: element.label.clone(),
        is_enabled: state(!node.disabled, true),
        is_default: state(node.is_default, false),
    };
    let field = |(index, Row { node, element }): (usize, &Row)| DialogField {
        index,
        title: element.label.clone(),
        value: text(&element.value),
        placeholder: text(&element.placeholder),
        is_enabled: state(!node.disabled, true),
    };
    let other = |Row { element, .. }: &Row| DialogElement {
        role: element.role,
        title: element.label.clone(),
        value: element.checked.map(Toggle).or(element.value.clone().map(Text)),
    };
    let named = seen.snapshot.rows.iter().filter(|row| !row.element.label.is_empty());
    let (texts, mut others): (Vec<_>, Vec<_>) = named
        .filter(|row| !is_button(row) && !is_field(&row.node) && row.node.role != Role::Group)
        .partition(|row| matches!(row.node.role, Role::StaticText | Role::Heading));
    // GTK's cells hold a cell with the same text.
    others.dedup_by(|Row { element: inner, .. }, Row { element: outer, .. }| {
        (inner.role, &inner.label) == (outer.role, &outer.label) && inner.depth > outer.depth
    });
    let listed = || others.iter().copied().take(MOST_OTHERS);
    let lines: Vec<_> = listed().map(|row| description(&row.element)).collect();
    let accessibility_error = seen.facts.accessibility_error.clone();
    let is_cut = others.len() > MOST_OTHERS || seen.facts.truncated.is_some();
    let result = DialogContent {
        target: window_target(&window),
        application_name: window.app.name.clone(),
        window_title: window.title.clone(),
        dialog: DialogFacts {
            title: is_full.then(|| window.title.clone()),
            role: is_full.then_some(Role::Dialog),
            is_file_dialog,
            bounds: is_full.then_some(window.bounds),
        },
        buttons: buttons(&seen).map(button).collect(),
        text_fields: fields(&seen).enumerate().map(field).collect(),
        static_texts: texts.iter().map(|row| row.element.label.clone()).collect(),
        other_elements: is_full.then(|| listed().map(other).collect()),
        note: (is_cut && accessibility_error.is_none())
            .then_some("Some elements are left out; desktop_inspect reaches them."),
        accessibility_error,
    };
    let outline = (!is_full && !lines.is_empty()).then(|| lines.join("\n"));
    Ok(Output { result, outline, image: None })
}

fn is_button(row: &Row) -> bool {
    row.node.role == Role::Button && !row.node.label.is_empty()
}

pub fn buttons(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_button(row))
}

pub fn fields(seen: &Seen) -> impl Iterator<Item = &Row> {
    seen.snapshot.rows.iter().filter(|row| is_field(&row.node))
}

pub fn find(call: &Call, named: &[Window]) -> Result<Window> {
    innermost(&call.desktop.windows()?, named)
}

/// The innermost dialog. A portal's belongs to another process than the window that it serves.
pub fn innermost(all: &[Window], named: &[Window]) -> Result<Window> {
    let belongs = |dialog: &&Window| {
        let is_named =
            |window: &Window| window.id == dialog.id && dialog.kind == WindowKind::Dialog;
        named.iter().any(|window| is_named(window) || is_over(dialog, window))
    };
    let found: Vec<_> = all.iter().filter(belongs).collect();
    let innermost = found.iter().filter(|dialog| !found.iter().any(|other| is_over(other, dialog)));
    match innermost.collect::<Vec<_>>()[..] {
        [only] => Ok((*only).clone()),
        [] => Err(Code::DialogNotFound.into()),
        _ => Err(Error::new(Code::TargetAmbiguous, "Several dialogs are open.")),
    }
}
