//! Gestures that set one control, each in the way that its toolkit allows.

use std::ops::Range;

use platform::{
    Accessibility, Button, Chord, Code, Error, Key, Mode, Modifier, NamedKey, Node, NodeId, Role,
    SendError, Target,
};

use super::FOCUS_POLL;
use super::gestures::{ANSWERED, Sending, Sent};
use super::text::FOCUS_LIMIT;
use crate::atspi::Reader;
use crate::toolkit::Toolkit;
use crate::x11::{Action, Kind};

fn named(key: NamedKey) -> Chord {
    Chord { key: Key::Named(key), modifiers: Vec::new() }
}

fn control(letter: char) -> Chord {
    Chord { key: Key::Character(letter), modifiers: vec![Modifier::Control] }
}

impl<'a> Sending<'a> {
    pub fn ensure_keys_reach(self) -> Result<(), SendError> {
        if self.mode == Mode::Background && !self.desktop.x11.reaches(self.window, Kind::Keys)? {
            return Err(SendError::NotSent(Code::ForegroundRequired.into()));
        }
        Ok(())
    }

    pub fn ensure_pastes(self) -> Result<(), SendError> {
        if self.toolkit()? == Toolkit::Xterm {
            let error =
                Error::new(Code::Unsupported, "xterm has no key that pastes the clipboard.");
            return Err(SendError::NotSent(error.with_hint("Insert text without `route`.")));
        }
        self.ensure_keys_reach()
    }

    pub fn paste(self, focused: Option<&Node>) -> Sent {
        self.ensure_pastes()?;
        let mut chord = control('v');
        chord
            .modifiers
            .extend(focused.filter(|it| it.role == Role::Terminal).map(|_| Modifier::Shift));
        self.events(&Action::Chords(&[chord]))
    }

    pub fn key_on(self, control: &Node, chord: &Chord) -> Sent {
        self.ensure_keys_reach()?;
        self.with_focus_on(control, || self.events(&Action::Chords(std::slice::from_ref(chord))))
    }

    /// A field gets the focus too, so that the next keys work on the selection.
    pub fn select(self, control: &Node, range: &Range<usize>) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        let select = || {
            desktop
                .atspi
                .operate(window, &control.id, stop, |app, it| app.select(it, range))
                .map(|()| ANSWERED)
        };
        if control.editable && !control.disabled {
            self.with_focus_on(control, select)
        } else {
            select()
        }
    }

    /// `numbers` are the year, month and day.
    pub fn set_date(self, field: &Node, numbers: [u16; 3]) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        self.ensure_keys_reach()?;
        let parts =
            desktop.atspi.ask(window, &field.id, stop, |app, it| app.date_parts(&it.handle.object));
        let unknown = || {
            Error::new(Code::ValueNotSettable, "The field holds more or less than a date.")
                .with_hint("Click each part, and insert its digits.")
        };
        let parts =
            parts.and_then(|parts| parts.ok_or_else(unknown)).map_err(SendError::NotSent)?;
        let mut receipt = None;
        for (((id, _), number), digits) in parts.into_iter().zip(numbers).zip([4, 2, 2]) {
            let text = &format!("{number:0digits$}");
            let typed =
                desktop.probe(window, &id, stop).map_err(SendError::NotSent).and_then(|part| {
                    self.with_focus_on(&part, || {
                        self.events(&Action::Text { first: &[], text, soft_breaks: false })
                    })
                });
            receipt = Some(if receipt.is_some() {
                typed.map_err(SendError::after_input)
            } else {
                typed
            }?);
            // The page moves the focus on by itself, and must be through with that.
            platform::Changes::settle(desktop, window, stop);
        }
        Ok(receipt.unwrap_or_default())
    }

    pub fn set_cell(self, cell: &Node, text: &str) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        let toolkit = self.toolkit()?;
        let refusal = |code: Code| Err(SendError::NotSent(code.into()));
        let facts = desktop.atspi.ask(window, &cell.id, stop, |app, it| {
            Ok((it.setting.in_sheet, app.is_toggle(&it.handle.object)?))
        });
        let (in_sheet, is_toggle) = facts.map_err(SendError::NotSent)?;
        if is_toggle && toolkit == Toolkit::Gtk3 {
            return if matches!(text, "true" | "false") {
                self.click_on(cell)
            } else {
                refusal(Code::CellNotEditable)
            };
        }
        if !in_sheet && !matches!(toolkit, Toolkit::Gtk3 | Toolkit::Qt) {
            return refusal(Code::CellNotEditable);
        }
        self.ensure_keys_reach()?;
        let _loan = desktop.lend_focus(window, stop).map_err(SendError::NotSent)?;
        let focus = desktop.focus(window, stop).map_err(SendError::NotSent)?;
        let field = focus.filter(|id| desktop.probe(window, id, stop).is_ok_and(|it| it.editable));
        self.click_on(cell)?;
        self.fill_cell(cell, text, in_sheet, field).map_err(SendError::after_input)
    }

    pub fn click_on(self, control: &Node) -> Sent {
        self.click(&Target::Control(Box::new(control.clone())), Button::Left, 1, &[])
    }

    /// `field` had the focus before the click, and must not get the text.
    fn fill_cell(self, cell: &Node, text: &str, in_sheet: bool, field: Option<NodeId>) -> Sent {
        if field.is_some() && !self.comes_true(|app| Ok(app.focus(None)? != field))? {
            let message = "The cell was clicked, and did not take the focus.";
            return Err(SendError::maybe_sent(Error::new(Code::CellNotEditable, message)));
        }
        // Without an editor the text would search the table, and Enter would open a row.
        if !in_sheet && !self.open_editor(cell)? {
            let message = "The cell was selected, and opened no editor.";
            return Err(SendError::maybe_sent(Error::new(Code::CellNotEditable, message)));
        }
        let first = Some(control('a')).filter(|_| !in_sheet);
        self.events(&Action::Text { first: first.as_slice(), text, soft_breaks: false })?;
        // Delete takes away what was completed unasked, or all of it for an empty text.
        self.events(&Action::Chords(&[named(NamedKey::Delete), named(NamedKey::Enter)]))
    }

    /// For a cell that was just clicked.
    fn open_editor(self, cell: &Node) -> Result<bool, SendError> {
        if self.toolkit()? == Toolkit::Qt {
            self.events(&Action::Chords(&[Chord {
                key: Key::Function(2),
                modifiers: Vec::new(),
            }]))?;
            return self.comes_true(Reader::has_focused_editor);
        }
        // GTK 3 describes no editor, but its table gives up the focus to one. The click may do that.
        if !self.comes_true(|app| Ok(!app.table_lacks_focus(&cell.id)?))? {
            return Ok(true);
        }
        // A second click, which is kept apart from the first. Its "edit" action takes the person's focus.
        self.click_on(cell)?;
        self.comes_true(|app| app.table_lacks_focus(&cell.id))
    }

    /// For after input.
    fn comes_true(
        self,
        holds: impl Fn(&Reader<'a>) -> Result<bool, Error>,
    ) -> Result<bool, SendError> {
        let Self { desktop, window, stop, .. } = self;
        let patience = stop.within(FOCUS_LIMIT);
        while !desktop
            .atspi
            .reader(window, stop)
            .and_then(|app| holds(&app))
            .map_err(SendError::maybe_sent)?
        {
            if patience.pause(FOCUS_POLL).is_err() {
                return stop.check().map(|()| false).map_err(SendError::maybe_sent);
            }
        }
        Ok(true)
    }

    pub fn choose_file(self, path: &str) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        let field = |app: &Reader| Ok(app.chooser()?.and_then(|it| it.field));
        let find = || desktop.atspi.reader(window, stop).and_then(|app| field(&app));
        // Keys would raise a list of completions, which takes the next click.
        let set = |field: Node| {
            desktop
                .atspi
                .operate(window, &field.id, stop, |app, it| app.replace_text(it, path))
                .map(|()| ANSWERED)
        };
        match find() {
            Ok(Some(field)) => return set(field),
            Ok(None) => {}
            Err(error) if error.code == Code::NoAccessibilityTree => return self.type_path(path),
            Err(error) => return Err(SendError::NotSent(error)),
        }
        self.events(&Action::Chords(&[control('l')]))?;
        self.comes_true(|app| Ok(field(app)?.is_some()))?;
        let none = Error::new(Code::Unsupported, "The dialog shows no field for a path.");
        set(find().and_then(|field| field.ok_or(none)).map_err(SendError::maybe_sent)?)
            .map_err(SendError::after_input)
    }

    /// In GTK's dialog a slash shows the field, where Control+L would hide it if it is shown.
    fn type_path(self, path: &str) -> Sent {
        let first = &[Chord { key: Key::Character('/'), modifiers: Vec::new() }, control('a')];
        self.events(&Action::Text { first, text: path, soft_breaks: false })
    }
}
