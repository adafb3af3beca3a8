//! Editing a table's cell as a person would.

use platform::{Accessibility, Chord, Code, Error, Key, NamedKey, Node, NodeId, Result};

use super::controls::{control, named};
use super::gestures::{SendResult, Sending};
use crate::toolkit::CellEditor;

impl Sending<'_> {
    pub fn set_cell(self, cell: &Node, text: &str) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        let toolkit = self.toolkit()?;
        let (in_sheet, is_toggle) = desktop.atspi.ask(window, &cell.id, stop, |app, it| {
            Ok((it.inherited.in_sheet, app.is_toggle(&it.handle.object)?))
        })?;
        if is_toggle && toolkit.input.has_toggle_cells {
            return if matches!(text, "true" | "false") {
                self.click_on(cell)
            } else {
                Err(Code::CellNotEditable.into())
            };
        }
        if !in_sheet && toolkit.input.cell_editor == CellEditor::Unsupported {
            return Err(Code::CellNotEditable.into());
        }
        self.ensure_keys_reach()?;
        let focus = self.focus()?;
        let field = focus.filter(|id| desktop.probe(window, id, stop).is_ok_and(|it| it.editable));
        self.click_on(cell)?;
        self.fill_cell(cell, text, in_sheet, field)
    }

    /// Types into a cell that was just clicked. `field` had the focus before the click, and must
    /// not get the text.
    fn fill_cell(
        self,
        cell: &Node,
        text: &str,
        in_sheet: bool,
        field: Option<NodeId>,
    ) -> SendResult {
        if field.is_some() && !self.wait_until(|app| Ok(app.focus(None)? != field))? {
            let message = "The cell was clicked, and did not take the focus.";
            return Err(Error::new(Code::CellNotEditable, message));
        }
        // Without an editor the text would search the table, and Enter would open a row.
        if !in_sheet && !self.open_editor(cell)? {
            let message = "The cell was selected, and opened no editor.";
            return Err(Error::new(Code::CellNotEditable, message));
        }
        if self.toolkit()?.input.cell_editor == CellEditor::F2 && self.lacks_keys_for(text)? {
            self.set_editor(text)?;
            return self.press(&named(NamedKey::Enter));
        }
        let first = Some(control('a')).filter(|_| !in_sheet);
        self.type_text(first.as_slice(), text, false)?;
        // Delete takes away what was completed unasked, or all of it for an empty text.
        self.press(&named(NamedKey::Delete))?;
        self.press(&named(NamedKey::Enter))
    }

    fn set_editor(self, text: &str) -> Result<()> {
        let app = self.desktop.atspi.reader(self.window, self.stop)?;
        let editor = app.focused_editor().and_then(|it| Ok(it.ok_or(Code::CellNotEditable)?));
        app.replace_text(&editor?, text, self.permit)
    }

    /// Opens the editor of a cell that was just clicked, and says whether there is one.
    fn open_editor(self, cell: &Node) -> Result<bool> {
        if self.toolkit()?.input.cell_editor == CellEditor::F2 {
            self.press(&Chord { key: Key::Function(2), modifiers: Vec::new() })?;
            return self.wait_until(|app| Ok(app.focused_editor()?.is_some()));
        }
        // The table gives up the focus to its editor, which the first click may have opened.
        if !self.wait_until(|app| Ok(!app.table_lacks_focus(&cell.id)?))? {
            return Ok(true);
        }
        // A second click, which is kept apart from the first. The cell's "edit" action would take
        // the person's focus.
        self.click_on(cell)?;
        self.wait_until(|app| app.table_lacks_focus(&cell.id))
    }
}
