//! Text: edited through accessibility where the app allows it, and typed elsewhere.

use std::time::Duration;

use platform::{Chord, Code, Error, Key, Mode, Modifier, NamedKey, Node, Role, SendError};

use super::gestures::{ANSWERED, Sending, Sent, after_input, is_unavailable};
use crate::x11::{Action, Kind};

/// A browser moves the focus in another process, some time after it has answered.
const FOCUS_LIMIT: Duration = Duration::from_secs(3);

impl Sending<'_> {
    pub fn insert(self, text: &str, field: Option<&Node>) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        if let Some(field) = field
            && self.edits_directly()?
        {
            match desktop.atspi.insert_text(window, &field.id, text, stop) {
                Err(error) if is_unavailable(&error) => {}
                result => return result.map(|()| ANSWERED),
            }
        }
        let soft_breaks =
            field.is_some_and(|field| field.role == Role::TextArea) && self.toolkit()?.is_browser();
        self.events(&Action::Text { first: &[], text, soft_breaks })
    }

    pub fn replace(self, text: &str, field: &Node) -> Sent {
        let Self { desktop, window, stop, .. } = self;
        if self.edits_directly()? {
            match desktop.atspi.replace_text(window, &field.id, text, stop) {
                Err(error) if is_unavailable(&error) => {}
                result => return result.map(|()| ANSWERED),
            }
        }
        self.retype(text, field)
    }

    /// Pages that keep their own copy of a field's text notice keys alone.
    fn edits_directly(self) -> Result<bool, SendError> {
        Ok(self.mode == Mode::Background && !self.toolkit()?.is_browser())
    }

    fn retype(self, text: &str, field: &Node) -> Sent {
        let Self { desktop, window, mode, stop } = self;
        ensure_typeable(text, field).map_err(SendError::NotSent)?;
        if mode == Mode::Background && !desktop.x11.reaches(window, Kind::Keys)? {
            return Err(SendError::NotSent(Code::ForegroundRequired.into()));
        }
        let _loan = desktop.lend_focus(window, stop).map_err(SendError::NotSent)?;
        let moved = self.move_focus_to(field)?;
        let select_all = Chord { key: Key::Character('a'), modifiers: vec![Modifier::Control] };
        let erase = Chord { key: Key::Named(NamedKey::Backspace), modifiers: Vec::new() };
        let chords = [select_all, erase];
        let first = &chords[..if text.is_empty() { 2 } else { 1 }];
        let soft_breaks = self.toolkit()?.is_browser();
        let typed = self.events(&Action::Text { first, text, soft_breaks });
        if moved { typed.map_err(after_input) } else { typed }
    }

    /// False when the field had the focus already.
    fn move_focus_to(self, field: &Node) -> Result<bool, SendError> {
        let Self { desktop: super::X11Desktop { atspi, .. }, window, stop, .. } = self;
        let has_focus = || Ok(atspi.focus(window, stop)?.as_ref() == Some(&field.id));
        if has_focus().map_err(SendError::NotSent)? {
            return Ok(false);
        }
        let _news = atspi.watch(window, stop.bell().clone());
        atspi.grab_focus(window, &field.id, stop)?;
        let arrived = || has_focus().ok().filter(|has_focus| *has_focus);
        stop.within(FOCUS_LIMIT).wait_for(arrived).map_err(|_| {
            let message = "The field did not take the focus, so nothing was typed.";
            SendError::maybe_sent(Error::new(Code::FocusChanged, message))
        })
    }
}

/// As keys, a tab would leave the field, and a line break would submit a field of one line.
fn ensure_typeable(text: &str, field: &Node) -> Result<(), Error> {
    let what = if text.contains('\t') {
        "a tab"
    } else if text.contains('\n') && field.role != Role::TextArea {
        "a line break"
    } else {
        return Ok(());
    };
    let message = format!("This field is set by keys, and {what} would leave or submit it.");
    Err(Error::new(Code::Unsupported, message).with_hint("Leave it out of the text."))
}
