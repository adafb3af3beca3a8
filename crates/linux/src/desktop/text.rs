//! Text: edited through accessibility where the app allows it, and typed elsewhere.

use std::time::Duration;

use platform::{
    Accessibility, Chord, Code, Error, Input, Key, Mode, Modifier, NamedKey, Node, Role, SendError,
};

use super::FOCUS_POLL;
use super::controls::named;
use super::gestures::{ANSWERED, Sending, Sent, is_unavailable};
use crate::action::Action;
use crate::atspi::{Object, Reader};
use crate::toolkit::Toolkit;

/// A browser moves the focus in another process, some time after it has answered.
pub const FOCUS_LIMIT: Duration = Duration::from_secs(3);

impl Sending<'_> {
    pub fn insert(self, text: &str, field: Option<&Node>) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        if let Some(field) = field
            && self.edits_directly(field)?
        {
            match desktop
                .atspi
                .operate(window, &field.id, stop, |app, it| app.insert_text(it, text))
            {
                Err(error) if is_unavailable(&error) => {}
                result => return result.map(|()| ANSWERED),
            }
        }
        if let Some(field) = field
            && self.lacks_keys_for(text)?
        {
            return self.edit_and_erase(field, |app, it| app.insert_text(it, &format!("{text} ")));
        }
        let soft_breaks =
            field.is_some_and(|field| field.role == Role::TextArea) && self.toolkit()?.is_browser();
        self.events(&Action::Text { first: &[], text, soft_breaks })
    }

    pub fn replace(self, text: &str, field: &Node) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        if self.edits_directly(field)? {
            match desktop
                .atspi
                .operate(window, &field.id, stop, |app, it| app.replace_text(it, text))
            {
                Err(error) if is_unavailable(&error) => {}
                result => return result.map(|()| ANSWERED),
            }
        }
        self.retype(text, field)
    }

    /// Pages that keep their own copy of a field's text notice keys alone. So do Qt apps that wait
    /// for a line's `textEdited`.
    fn edits_directly(self, field: &Node) -> Result<bool, SendError> {
        let toolkit = self.toolkit()?;
        let is_qt_line = toolkit == Toolkit::Qt && field.role != Role::TextArea;
        Ok(self.mode == Mode::Background && !toolkit.is_browser() && !is_qt_line)
    }

    fn retype(self, text: &str, field: &Node) -> Sent {
        platform::ensure_typeable(text, field).map_err(SendError::NotSent)?;
        self.ensure_keys_reach()?;
        self.with_focus_on(field, || self.type_over(text, field))
    }

    fn type_over(self, text: &str, field: &Node) -> Sent {
        let Self { desktop, window, mode, stop } = self;
        let select_all = Chord { key: Key::Character('a'), modifiers: vec![Modifier::Control] };
        let erase = Chord { key: Key::Named(NamedKey::Backspace), modifiers: Vec::new() };
        let chords = [select_all, erase];
        let first = &chords[..if text.is_empty() { 2 } else { 1 }];
        let soft_breaks = self.toolkit()?.is_browser();
        let last = text.char_indices().last().map_or(0, |(index, _)| index);
        if self.lacks_keys_for(text)? {
            return self.edit_and_erase(field, |app, it| app.replace_text(it, &format!("{text} ")));
        }
        // Only the last character need be a key. More would raise the field's list of completions.
        if self.toolkit()? == Toolkit::Qt && mode == Mode::Background && last > 0 {
            let (head, text) = text.split_at(last);
            let set = desktop
                .atspi
                .operate(window, &field.id, stop, |app, it| app.replace_text(it, head));
            let key = Action::Text { first: &[], text, soft_breaks };
            set.and_then(|()| self.events(&key).map_err(SendError::after_input))
        } else {
            self.events(&Action::Text { first, text, soft_breaks })
        }
    }

    /// Only a browser must have keys for a character that the keyboard layout lacks.
    pub fn lacks_keys_for(self, text: &str) -> Result<bool, SendError> {
        let has_keys = || self.desktop.server.has_keys_for(self.window, text, self.stop);
        Ok(self.mode == Mode::Foreground
            && !self.toolkit()?.is_browser()
            && !has_keys().map_err(SendError::NotSent)?)
    }

    /// `edit` leaves one space too many, so that the app notices the key that takes it away.
    fn edit_and_erase(
        self,
        field: &Node,
        edit: impl FnOnce(&Reader, &Object) -> Result<(), SendError>,
    ) -> Sent {
        self.desktop.atspi.operate(self.window, &field.id, self.stop, edit)?;
        self.events(&Action::Chords(&[named(NamedKey::Backspace)])).map_err(SendError::after_input)
    }

    pub fn with_focus_on(self, control: &Node, work: impl FnOnce() -> Sent) -> Sent {
        if self.mode == Mode::Foreground {
            self.desktop.borrow_devices(self.window, self.stop).map_err(SendError::NotSent)?;
        }
        let _loan = self.desktop.lend_focus(self.window, self.stop).map_err(SendError::NotSent)?;
        if self.move_focus_to(control)? { work().map_err(SendError::after_input) } else { work() }
    }

    /// False when the field had the focus already.
    fn move_focus_to(self, field: &Node) -> Result<bool, SendError> {
        let Self { desktop, window, mode, stop } = self;
        let has_focus = || Ok(desktop.focus(window, stop)?.as_ref() == Some(&field.id));
        if has_focus().map_err(SendError::NotSent)? {
            return Ok(false);
        }
        // Where no focus is lent, only the active window shows where its own has gone.
        if desktop.server.aiming().is_none() && mode == Mode::Background {
            return Err(SendError::NotSent(Code::ForegroundRequired.into()));
        }
        // Asked through accessibility, GTK 3 also activates the window.
        let asked = match self.toolkit()? {
            Toolkit::Gtk3 | Toolkit::LibreOffice => {
                Err(SendError::NotSent(Code::Unsupported.into()))
            }
            _ => desktop.atspi.operate(window, &field.id, stop, Reader::grab_focus),
        };
        match asked {
            Err(error) if is_unavailable(&error) => {
                self.click_on(field)?;
            }
            result => result?,
        }
        let patience = stop.within(FOCUS_LIMIT);
        while !has_focus().map_err(SendError::maybe_sent)? {
            let message = "The field did not take the focus, so nothing was typed.";
            let gave_up = |_| SendError::maybe_sent(Error::new(Code::FocusChanged, message));
            patience.pause(FOCUS_POLL).map_err(gave_up)?;
        }
        Ok(true)
    }
}
