//! File dialogs, and the field in which they take a path.

use atspi_common::Role as Kind;
use platform::{Node, Result, Role};

use super::control::Control;
use super::reader::Reader;
use super::walk::Course;
use crate::toolkit::Toolkit;

/// The widget's name in GTK 4.8. Newer versions give it none, which leaves its sidebar's first row.
const GTK4_MARKS: [&str; 2] = ["GtkFileChooserWidget", "Open your personal folder"];

pub struct Chooser {
    /// GTK's dialog for opening shows it only after Control+L.
    pub field: Option<Node>,
}

impl Reader<'_> {
    /// None for a window that is no file dialog.
    pub fn chooser(&self) -> Result<Option<Chooser>> {
        let walked = self.walk(self.root()?, &Course::IN_VIEW)?;
        let controls = walked.controls.iter().map(|(_, control)| control);
        let is_gtks = |it: &Control| {
            it.facts.kind == Kind::FileChooser
                || (self.toolkit == Toolkit::Gtk4 && GTK4_MARKS.contains(&it.facts.name.as_str()))
        };
        // In any language, GTK 3's search field is the one with an icon inside.
        let is_search = |it: &Control| self.toolkit != Toolkit::Gtk4 && it.facts.child_count > 0;
        let inputs: Vec<_> =
            controls.clone().filter(|it| it.role == Role::TextField && !is_search(it)).collect();
        let mut fields =
            self.describe(&inputs, usize::MAX)?.into_iter().filter(|field| field.editable);
        if self.toolkit == Toolkit::Qt {
            let is_name =
                |it: &Node| it.identifier.ends_with("fileNameEdit") || it.label == "File name:";
            return Ok(fields.find(is_name).map(|field| Chooser { field: Some(field) }));
        }
        Ok(controls
            .clone()
            .any(is_gtks)
            .then(|| Chooser { field: fields.find(|field| field.label != "Search") }))
    }
}
