//! Gestures that set one control, each in the way that its toolkit allows.

use std::ops::Range;

use platform::{
    Accessibility, Button, Chord, Code, Error, Key, Modifier, NamedKey, Node, Role, SendError,
    Target,
};

use super::FOCUS_POLL;
use super::gestures::{ANSWERED, Sending, Sent};
use super::text::FOCUS_LIMIT;
use crate::action::{Action, Kind};
use crate::atspi::Reader;
use crate::toolkit::Toolkit;

pub fn named(key: NamedKey) -> Chord {
    Chord { key: Key::Named(key), modifiers: Vec::new() }
}

pub fn control(letter: char) -> Chord {
    Chord { key: Key::Character(letter), modifiers: vec![Modifier::Control] }
}

impl<'a> Sending<'a> {
    pub fn ensure_keys_reach(self) -> Result<(), SendError> {
        if !self.reaches(Kind::Keys)? {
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

    pub fn click_on(self, control: &Node) -> Sent {
        self.click(&Target::Control(Box::new(control.clone())), Button::Left, 1, &[])
    }

    /// For after input.
    pub fn comes_true(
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
}
