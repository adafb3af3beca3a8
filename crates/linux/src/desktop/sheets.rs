//! Selecting and filling blocks of a spreadsheet.
//!
//! The cursor is moved through accessibility. The Name Box would take the person's focus.

use platform::{
    Button, CellAddress, CellRange, Chord, Code, Error, Key, Modifier, NamedKey, Node, NodeId,
    Result, Target, TypedText,
};

use super::controls::named;
use super::gestures::{ANSWERED, SendResult, Sending};
use crate::atspi::{Address, CellEdit, Object, Pane, Reader};

/// Up to so many cells are selected one by one, which needs no events and takes 5 ms each.
const MOST_SELECTED_SINGLY: usize = 64;

/// One gesture on a sheet.
struct SheetInput<'a> {
    sending: Sending<'a>,
    app: Reader<'a>,
    panes: Vec<Pane>,
    /// The table of the pane with the focus, or else of any.
    table: Object,
    has_focus: bool,
}

impl<'a> Sending<'a> {
    pub fn select_cells(self, sheet: &Node, range: CellRange) -> SendResult {
        let input = self.sheet_input(&sheet.id)?;
        let SheetInput { app, table, .. } = &input;
        let indices = match range.cell_count() {
            // The cursor shows as such only while the sheet has the focus.
            1 if input.has_focus => Some(Vec::new()),
            ..=MOST_SELECTED_SINGLY => app.child_indices(table, range)?,
            _ => None,
        };
        let Some(indices) = indices else { return input.select_by_corners(range) };
        app.clear_selection(table, self.permit)?;
        app.move_cursor(table, range.first, self.permit)?;
        if input.ensure_keys_reach().is_ok() {
            input.show_cursor(range.first)?;
        }
        indices.into_iter().try_for_each(|index| app.select_child(table, index, self.permit))?;
        Ok(ANSWERED)
    }

    pub fn fill_cells(self, sheet: &Node, entries: &[(CellAddress, TypedText)]) -> SendResult {
        self.ensure_keys_reach()?;
        let input = self.sheet_input(&sheet.id)?;
        input.ensure_keys_reach()?;
        let cells: Vec<_> = entries.iter().map(|(cell, _)| *cell).collect();
        if let Some(cell) = input.app.locked_cell(&input.table, &cells)? {
            let message = format!("{cell} is protected, or the document is read-only.");
            return Err(Error::new(Code::CellNotEditable, message)
                .with_hint("Leave it out with null, or lift the protection first."));
        }
        input.app.clear_selection(&input.table, self.permit)?;
        for (index, (cell, text)) in entries.iter().enumerate() {
            let goes_right = cells.get(index + 1).is_some_and(|next| next.row == cell.row);
            let commit = named(if goes_right { NamedKey::Tab } else { NamedKey::Enter });
            let stopped = |error: Error| {
                let message = format!("Stopped at {cell}, after {index} cells. {}", error.message);
                Error { message, ..error }
            };
            input.fill(*cell, text, &commit).map_err(stopped)?;
        }
        Ok(ANSWERED)
    }

    fn sheet_input(self, sheet: &NodeId) -> Result<SheetInput<'a>> {
        let Self { desktop, window, stop, .. } = self;
        self.permit.waiting(|session| desktop.make_focus_known(window, session, stop))?;
        let app = desktop.atspi.reader(window, stop)?;
        let panes = app.panes()?;
        let (table, has_focus) = app.active_pane(&panes, sheet)?;
        if let Some(CellEdit { cell, .. }) = app.cell_edit(&panes)? {
            return Err(Error::new(Code::CellNotEditable, format!("{cell} is being edited."))
                .with_hint("End that with desktop_key first: enter keeps it, escape drops it."));
        }
        Ok(SheetInput { sending: self, app, panes, table, has_focus })
    }
}

impl SheetInput<'_> {
    fn ensure_keys_reach(&self) -> Result<()> {
        self.sending.ensure_keys_reach()?;
        let elsewhere = || {
            Error::new(Code::FocusChanged, "The focus is not on the sheet's cells.")
                .with_hint("Call desktop_click on a cell first.")
        };
        self.has_focus.then_some(()).ok_or_else(elsewhere)
    }

    /// Puts the cursor on one corner, and clicks the other with Shift.
    fn select_by_corners(&self, CellRange { first, last }: CellRange) -> SendResult {
        let Self { sending, app, table, .. } = self;
        self.ensure_keys_reach()?;
        app.clear_selection(table, sending.permit)?;
        app.move_cursor(table, last, sending.permit)?;
        let corner = self.show_cursor(last)?.ok_or_else(|| {
            Error::new(Code::ElementOffScreen, format!("{last} is hidden, and cannot be clicked."))
        })?;
        app.move_cursor(table, first, sending.permit)?;
        sending.click(&Target::Control(Box::new(corner)), Button::Left, 1, &[Modifier::Shift])
    }

    /// Scrolls to the cell with the cursor if need be, and gives it. None if it is hidden.
    fn show_cursor(&self, cell: CellAddress) -> Result<Option<Node>> {
        if let Some(shown) = self.shown(cell)? {
            return Ok(Some(shown));
        }
        let modifiers = vec![Modifier::Control];
        self.sending.press(&Chord { key: Key::Named(NamedKey::Backspace), modifiers })?;
        self.shown(cell)
    }

    /// The cell, in the first pane that has it in view.
    fn shown(&self, cell: CellAddress) -> Result<Option<Node>> {
        let Sending { desktop, window, stop, .. } = self.sending;
        for pane in &self.panes {
            match desktop.atspi.probe(window, &Address::of_cell(&pane.table, cell).id(), stop) {
                Ok(node) if node.visible.is_some() => return Ok(Some(node)),
                Err(error) if error.code != Code::ElementNotFound => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    fn fill(&self, cell: CellAddress, text: &str, commit: &Chord) -> Result<()> {
        let held = || {
            let objects = self.app.cell_objects(&self.table, [cell])?;
            let held = self.app.contents(&Vec::from_iter(objects.into_iter().flatten()))?.pop();
            held.ok_or(Error::from(Code::ElementNotFound))
        };
        if text.is_empty() && held().is_ok_and(|it| it.text.is_empty() && it.formula.is_none()) {
            return Ok(());
        }
        self.enter(cell, (text, ""), commit)?;
        // A text takes the letter case of an equal one in its column, unless its end was typed.
        let now = held()?;
        let is_recased = now.text != text && now.text.to_lowercase() == text.to_lowercase();
        let is_truth_value = text.to_lowercase().parse::<bool>().is_ok();
        match text.char_indices().last().filter(|_| is_recased && !is_truth_value) {
            Some((last, _)) => self.enter(cell, text.split_at(last), commit),
            None => Ok(()),
        }
    }

    /// Edits one cell. The first part of its text is set through accessibility, which is quick and
    /// which nothing corrects or completes. The second is typed.
    fn enter(&self, cell: CellAddress, text: (&str, &str), commit: &Chord) -> Result<()> {
        let Self { sending, app, table, .. } = self;
        app.move_cursor(table, cell, sending.permit)?;
        // A character opens an editor without the old contents, and makes the edit count as one.
        sending.type_text(&[], " ", false)?;
        let edit = self
            .await_edit(|edit| edit.is_some())?
            .ok_or_else(|| Error::new(Code::CellNotEditable, "The cell opened no editor."))?;
        if let Err(error) = self.write(&edit, cell, text) {
            // The next key would else store the character in the cell. The first fault is the one to report.
            let _ = sending.press(&named(NamedKey::Escape));
            return Err(error);
        }
        sending.press(commit)?;
        sending.permit.between_batches()?;
        let is_open = |now: &Option<CellEdit>| now.as_ref() == Some(&edit);
        if is_open(&self.await_edit(|now| !is_open(now))?) {
            return Err(Error::new(Code::CellNotEditable, "The cell's editor stayed open."));
        }
        Ok(())
    }

    fn write(&self, edit: &CellEdit, cell: CellAddress, (set, typed): (&str, &str)) -> Result<()> {
        let (Self { sending, app, .. }, paragraph) = (self, &edit.paragraph);
        if edit.cell != cell {
            let message = format!("The editor opened in {}.", edit.cell);
            return Err(Error::new(Code::CellNotEditable, message));
        }
        app.replace_text(paragraph, set, sending.permit)?;
        if !typed.is_empty() {
            sending.type_text(&[], typed, false)?;
            // This takes away what was completed unasked.
            sending.press(&named(NamedKey::Delete))?;
        }
        let (whole, line) = ([set, typed].concat(), app.whole_text(paragraph)?);
        if whole.split('\n').next() != Some(&line) {
            return Err(Error::new(Code::CellUnverified, "The cell's editor changed the text."));
        }
        // Without a selection, the last word is corrected as the edit ends.
        match line.chars().count() {
            0 => Ok(()),
            count => app.select(paragraph, &(0..count), sending.permit),
        }
    }

    /// The open editor, once it is as wanted or the wait is over. A dialog ends the wait.
    fn await_edit(&self, wanted: impl Fn(&Option<CellEdit>) -> bool) -> Result<Option<CellEdit>> {
        let edit = self.app.cell_edit(&self.panes)?;
        if wanted(&edit) {
            return Ok(edit);
        }
        self.sending.wait_until(|app| {
            self.sending.permit.between_batches()?;
            Ok(wanted(&app.cell_edit(&self.panes)?))
        })?;
        self.app.cell_edit(&self.panes)
    }
}
