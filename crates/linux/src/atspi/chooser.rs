//! File dialogs, and the field in which they take a path.

use std::ops::Range;

use atspi_common::Role as AtspiRole;
use platform::{Node, Result, Role};

use super::control::Control;
use super::reader::Reader;
use super::walk::WalkOptions;
use crate::toolkit::FileDialog;

/// A window that is a file dialog.
pub struct Chooser {
    /// The field for the path. GTK's dialog for opening shows it only after Control+L.
    pub field: Option<Node>,
}

impl Reader<'_> {
    /// The window as a file dialog, or None if it is not one.
    pub fn chooser(&self) -> Result<Option<Chooser>> {
        let walked = self.walk(self.root()?, &WalkOptions::IN_VIEW)?;
        let controls = walked.controls.iter().map(|(_, control)| control);
        let dialog = self.toolkit.tree.file_dialog;
        let names = if let FileDialog::RoleOrName(names) = dialog { Some(names) } else { None };
        let is_chooser = |it: &Control| {
            it.facts.kind == AtspiRole::FileChooser
                || names.is_some_and(|names| names.contains(&it.facts.name.as_str()))
        };
        // The search field is the one with an icon inside.
        let is_search = |it: &Control| names.is_none() && it.facts.child_count > 0;
        let extras = apps_extras(&walked.controls);
        let own = controls.clone().enumerate().filter(|(index, _)| !extras.contains(index));
        let inputs: Vec<_> = own
            .map(|(_, control)| control)
            .filter(|it| it.role == Role::TextField && !is_search(it))
            .collect();
        let mut fields =
            self.describe(&inputs, usize::MAX)?.into_iter().filter(|field| field.editable);
        if let FileDialog::PathField { identifier, label } = dialog {
            let is_name = |it: &Node| it.identifier.ends_with(identifier) || it.label == label;
            return Ok(fields.find(is_name).map(|field| Chooser { field: Some(field) }));
        }
        Ok(controls
            .clone()
            .any(is_chooser)
            .then(|| Chooser { field: fields.find(|field| field.label != "Search") }))
    }
}

/// Where the controls lie that an app has added to GTK's chooser: inside it, after the list of files.
fn apps_extras(controls: &[(usize, Control)]) -> Range<usize> {
    let is_chooser = |(_, it): &(usize, Control)| it.facts.kind == AtspiRole::FileChooser;
    let Some(chooser) = controls.iter().rposition(is_chooser).filter(|it| *it > 0) else {
        return 0..0;
    };
    let is_inside = |index: &usize| controls[*index].0 > controls[chooser].0;
    let end = (chooser + 1..controls.len()).find(|it| !is_inside(it)).unwrap_or(controls.len());
    (chooser..end).find(|index| controls[*index].1.role == Role::Table).unwrap_or(end)..end
}
