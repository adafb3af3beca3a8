//! Gestures that set one control, each in the way that its toolkit allows.

use std::ops::Range;

use platform::timing::LINUX_FIELD_FOCUS_LIMIT;
use platform::{
    Accessibility, Button, Chord, Code, Error, Key, Mode, Modifier, NamedKey, Node, Receipt,
    Result, Role, Target, Window,
};

use super::gestures::{ANSWERED, SendResult, Sending};
use super::{FOCUS_POLL, LinuxDesktop};
use crate::atspi::Reader;

/// A named key without modifiers.
pub fn named(key: NamedKey) -> Chord {
    Chord { key: Key::Named(key), modifiers: Vec::new() }
}

/// Control and a letter.
pub fn control(letter: char) -> Chord {
    Chord { key: Key::Character(letter), modifiers: vec![Modifier::Control] }
}

impl LinuxDesktop {
    pub(super) fn ensure_events_reach(&self, window: &Window, mode: Mode) -> Result<()> {
        let reaches = mode == Mode::Foreground || self.server.reaches_in_background(window);
        if !reaches {
            tracing::info!("events have no route to a background window");
            return Err(Code::ForegroundRequired.into());
        }
        Ok(())
    }

    pub(super) fn ensure_pastes(&self, window: &Window, mode: Mode) -> Result<()> {
        if self.server.toolkit(window)?.input.lacks_paste_key {
            let error =
                Error::new(Code::Unsupported, "xterm has no key that pastes the clipboard.");
            return Err(error.with_hint("Insert text without `route`."));
        }
        self.ensure_events_reach(window, mode)
    }
}

impl<'a> Sending<'a> {
    pub fn ensure_keys_reach(self) -> Result<()> {
        self.desktop.ensure_events_reach(self.window, self.mode)
    }

    pub fn paste(self, focused: Option<&Node>) -> SendResult {
        self.desktop.ensure_pastes(self.window, self.mode)?;
        let mut chord = control('v');
        chord
            .modifiers
            .extend(focused.filter(|it| it.role == Role::Terminal).map(|_| Modifier::Shift));
        self.press(&chord)
    }

    pub fn key_on(self, control: &Node, chord: &Chord) -> SendResult {
        self.ensure_keys_reach()?;
        self.with_focus_on(control, || {
            self.permit.between_batches()?;
            self.press(chord)
        })
    }

    /// Selects a range of text. A field gets the focus too, so that the next keys work on the
    /// selection.
    pub fn select(self, control: &Node, range: &Range<usize>) -> SendResult {
        let Self { desktop, window, .. } = self;
        let select = || {
            desktop
                .atspi
                .operate(window, &control.id, self.permit, |app, it, permit| {
                    app.select(it, range, permit)
                })
                .map(|()| ANSWERED)
        };
        if control.editable && !control.disabled {
            self.with_focus_on(control, select)
        } else {
            select()
        }
    }

    /// Types the year, month and day in `numbers` into the parts of a date field.
    pub fn set_date(self, field: &Node, numbers: [u16; 3]) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        self.ensure_keys_reach()?;
        let parts =
            desktop.atspi.ask(window, &field.id, stop, |app, it| app.date_parts(&it.handle.object));
        let unknown = || {
            Error::new(Code::ValueNotSettable, "The field holds more or less than a date.")
                .with_hint("Click each part, and insert its digits.")
        };
        let parts = parts.and_then(|parts| parts.ok_or_else(unknown))?;
        let mut receipt = Receipt::default();
        for (((id, _), number), digits) in parts.into_iter().zip(numbers).zip([4, 2, 2]) {
            let (part, text) = (desktop.probe(window, &id, stop)?, &format!("{number:0digits$}"));
            receipt = self.with_focus_on(&part, || self.type_text(&[], text, false))?;
            // The page moves the focus on by itself, and must be through with that.
            platform::Changes::settle(desktop, window, stop);
        }
        Ok(receipt)
    }

    pub fn click_on(self, control: &Node) -> SendResult {
        self.click(&Target::Control(Box::new(control.clone())), Button::Left, 1, &[])
    }

    /// Polls the app after input until `holds` is true. False if that takes longer than
    /// `LINUX_FIELD_FOCUS_LIMIT`.
    pub fn wait_until(self, holds: impl Fn(&Reader<'a>) -> Result<bool, Error>) -> Result<bool> {
        let Self { desktop, window, stop, .. } = self;
        let patience = stop.within(LINUX_FIELD_FOCUS_LIMIT);
        while !desktop.atspi.reader(window, stop).and_then(|app| holds(&app))? {
            if patience.pause(FOCUS_POLL).is_err() {
                return stop.check().map(|()| false);
            }
        }
        Ok(true)
    }
}
