//! Entering a path in a file dialog.

use std::path::Path;

use platform::{Chord, Code, Error, Key, Node, Result};

use super::controls::control;
use super::gestures::{ANSWERED, SendResult, Sending};
use crate::atspi::Reader;

impl Sending<'_> {
    pub fn choose_file(self, path: &str) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        let field = |app: &Reader| Ok(app.chooser()?.and_then(|it| it.field));
        let find = || desktop.atspi.reader(window, stop).and_then(|app| field(&app));
        // Keys would raise a list of completions, which takes the next click.
        let set = |field: Node| {
            desktop
                .atspi
                .operate(window, &field.id, self.permit, |app, it, permit| {
                    app.replace_text(it, path, permit)
                })
                .map(|()| ANSWERED)
        };
        match find() {
            Ok(Some(field)) if self.would_shorten(path)? => {
                self.ensure_keys_reach()?;
                return self.with_focus_on(&field.clone(), || set(field));
            }
            Ok(Some(field)) => return set(field),
            Ok(None) => {}
            Err(error) if error.code == Code::NoAccessibilityTree => return self.type_path(path),
            Err(error) => return Err(error),
        }
        self.press(&control('l'))?;
        self.wait_until(|app| Ok(field(app)?.is_some()))?;
        let none = Error::new(Code::Unsupported, "The dialog shows no field for a path.");
        set(find().and_then(|field| field.ok_or(none))?)
    }

    /// Whether the dialog would cut the path to a file name, because its field has no focus.
    fn would_shorten(self, path: &str) -> Result<bool> {
        let stays_unfocused = self.desktop.server.focus_synthesis(self.window).is_none();
        Ok(stays_unfocused
            && self.toolkit()?.input.shortens_unfocused_path
            && Path::new(path).exists())
    }

    /// Types the path into a dialog that has no tree. In GTK's dialog a slash shows the field,
    /// where Control+L would hide it if it is shown.
    fn type_path(self, path: &str) -> SendResult {
        let first = &[Chord { key: Key::Character('/'), modifiers: Vec::new() }, control('a')];
        self.type_text(first, path, false)
    }
}
