//! Keys and text. A key is addressed to a process, so where it would go is checked as we go.

use std::time::Duration;

use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Node, Result, Role, SendError};

use super::keys::{self, Stroke};
use super::sending::{Sending, Sent, receipt, refusal};
use super::witness::Scene;
use crate::ax::Element;
use crate::value::Value;

/// How many characters of a text go out between two checks.
const BATCH: usize = 16;
/// A key that may move the focus gets this long to do so, before the next is aimed.
const REACTION: Duration = Duration::from_millis(30);
/// A browser moves the focus in another process, some time after it has answered.
const FOCUS_LIMIT: Duration = Duration::from_secs(2);

pub(super) fn command(letter: char) -> Chord {
    Chord { key: Key::Character(letter), modifiers: vec![Modifier::Command] }
}

pub(super) fn named(key: NamedKey) -> Chord {
    Chord { key: Key::Named(key), modifiers: Vec::new() }
}

/// What must have the focus for each key.
#[derive(Clone, Copy)]
enum Receiver<'a> {
    /// Any control of the window. Text goes to no password field.
    Window,
    Field(&'a Element),
}

impl Sending<'_> {
    pub(super) fn keys(self, chords: &[Chord]) -> Sent {
        if chords == [command('a')]
            && let Some(sent) = self.select_all().map_err(refusal)?
        {
            return sent;
        }
        let keyboard = self.mac.keyboard().map_err(refusal)?;
        let strokes = chords.iter().map(|it| keyboard.stroke(it)).collect::<Result<Vec<_>>>();
        self.strike(&strokes.map_err(refusal)?, Receiver::Window, 1)
    }

    pub(super) fn paste(self) -> Sent {
        self.keys(&[command('v')])
    }

    /// In the background, AppKit and Chrome ignore the shortcut.
    fn select_all(self) -> Result<Option<Sent>> {
        let Some(reader) = self.reader_if_any()?.filter(|_| self.loan.is_none()) else {
            return Ok(None);
        };
        let Some(field) = reader.focused()?.filter(|it| it.facts.value.text().is_some()) else {
            return Ok(None);
        };
        let (element, all) = (&field.element, whole(&field.facts.value));
        let is_selected = || Ok(element.value("AXSelectedTextRange")? == all);
        let select = || {
            self.write(element, "AXSelectedTextRange", all.clone())?;
            Ok(receipt(crate::comes_true(self.stop, FOCUS_LIMIT, is_selected) == Ok(true)))
        };
        Ok(element.is_settable("AXSelectedTextRange")?.then(select))
    }

    pub(super) fn key_on(self, control: &Node, chord: &Chord) -> Sent {
        let element =
            self.reader().and_then(|it| it.control(&control.id)).map_err(refusal)?.element;
        let stroke = self.mac.keyboard().and_then(|it| it.stroke(chord)).map_err(refusal)?;
        self.ready_for_keys(false).map_err(refusal)?;
        self.with_focus_on(&element, || self.strike(&[stroke], Receiver::Field(&element), 1))
    }

    pub(super) fn insert(self, text: &str, field: Option<&Node>) -> Sent {
        let Some(field) = field else { return self.type_text(&[], text, false, Receiver::Window) };
        let control = self.reader().and_then(|it| it.control(&field.id)).map_err(refusal)?;
        let element = &control.element;
        // A page hears nothing of a write.
        let edits_directly = self.loan.is_none()
            && !control.setting.in_web
            && element.is_settable("AXSelectedText").map_err(refusal)?;
        if edits_directly {
            return self.write(element, "AXSelectedText", text).map(|()| receipt(false));
        }
        let soft_breaks = control.setting.in_web && field.role == Role::TextArea;
        self.type_text(&[], text, soft_breaks, Receiver::Field(element))
    }

    pub(super) fn replace(self, text: &str, field: &Node) -> Sent {
        let control = self.reader().and_then(|it| it.control(&field.id)).map_err(refusal)?;
        let element = &control.element;
        if self.loan.is_some() || control.setting.in_web {
            platform::ensure_typeable(text, field).map_err(refusal)?;
            self.ready_for_keys(true).map_err(refusal)?;
            return self
                .with_focus_on(element, || self.type_over(element, text, control.setting.in_web));
        }
        let can_focus = element.is_settable("AXFocused").map_err(refusal)?
            && (control.facts.is_focused || !self.shares_app_with_person().map_err(refusal)?);
        match (can_focus, control.setting.in_row) {
            (true, in_row) => self.with_focus_on(element, || self.edit(element, text, in_row)),
            (false, false) => self.write(element, "AXValue", text).map(|()| receipt(true)),
            // The row would show the text, and the app would not have it, as with a name in Finder.
            (false, true) => Err(refusal(
                Error::new(Code::ValueNotSettable, "The row's field is not being edited.")
                    .with_hint("Start the edit with the app's own command, such as Rename."),
            )),
        }
    }

    /// Through the selection, an edit reaches the field's delegate as the person's would.
    fn edit(self, field: &Element, text: &str, in_row: bool) -> Sent {
        let selects = ["AXSelectedText", "AXSelectedTextRange"].map(|it| field.is_settable(it));
        if selects == [Ok(true), Ok(true)] {
            self.write(
                field,
                "AXSelectedTextRange",
                whole(&field.value("AXValue").map_err(refusal)?),
            )?;
            self.write(field, "AXSelectedText", text).map_err(SendError::after_input)?;
        } else {
            self.write(field, "AXValue", text)?;
        }
        // A table takes the text only as the edit ends.
        if in_row {
            let ended =
                field.offers("AXConfirm").map_err(refusal).and_then(|offered| match offered {
                    true => self.perform(field, "AXConfirm", false),
                    false => Err(refusal(Code::DesktopActionUnverified)),
                });
            ended.map_err(SendError::after_input)?;
        }
        Ok(receipt(true))
    }

    fn type_over(self, field: &Element, text: &str, in_web: bool) -> Sent {
        let all = whole(&field.value("AXValue").map_err(refusal)?);
        let (mut first, was_empty) = (Vec::new(), all == Value::Range(0..0));
        if self.loan.is_some() {
            first.push(command('a'));
        } else if !was_empty {
            self.write(field, "AXSelectedTextRange", all.clone())?;
            let is_selected = || Ok(field.value("AXSelectedTextRange")? == all);
            if !crate::comes_true(self.stop, FOCUS_LIMIT, is_selected)
                .map_err(SendError::maybe_sent)?
            {
                let message = "The field's text could not be selected, so nothing was typed.";
                return Err(SendError::maybe_sent(Error::new(Code::TypingUnverified, message)));
            }
        }
        first.extend(text.is_empty().then(|| named(NamedKey::Backspace)));
        let typed = self.type_text(&first, text, in_web, Receiver::Field(field));
        if was_empty || self.loan.is_some() { typed } else { typed.map_err(SendError::after_input) }
    }

    /// With `soft_breaks`, a line break is Shift-Return, which does not send a chat's message.
    fn type_text(self, first: &[Chord], text: &str, soft_breaks: bool, receiver: Receiver) -> Sent {
        let keyboard = self.mac.keyboard().map_err(refusal)?;
        let typing = |character| match character {
            '\n' if soft_breaks => Ok(Stroke::Key { code: keys::RETURN, flags: keys::SHIFT }),
            _ => Ok(keyboard.typing(character)),
        };
        let strokes = first.iter().map(|it| keyboard.stroke(it)).chain(text.chars().map(typing));
        self.strike(&strokes.collect::<Result<Vec<_>>>().map_err(refusal)?, receiver, BATCH)
    }

    fn strike(self, strokes: &[Stroke], receiver: Receiver, batch: usize) -> Sent {
        let paste = self.mac.keyboard().and_then(|it| it.stroke(&command('v'))).ok();
        let enters_text = |stroke: &Stroke| match *stroke {
            Stroke::Key { code, flags } if flags & (keys::COMMAND | keys::CONTROL) == 0 => {
                keys::name_of(code).is_none()
            }
            other => matches!(other, Stroke::Text { .. }) || Some(other) == paste,
        };
        let types = strokes.iter().any(|it| matches!(it, Stroke::Text { .. }));
        self.ready_for_keys(types).map_err(refusal)?;
        let mut sent = 0;
        let strike_all = || {
            self.stream(self.surface()).run(|stream| {
                let mut unchecked = batch;
                for stroke in strokes {
                    if unchecked >= batch {
                        stream.checkpoint()?;
                        self.check_receiver(receiver, enters_text(stroke))?;
                        unchecked = 0;
                    }
                    stream.strike(*stroke)?;
                    (sent, unchecked) = (sent + 1, unchecked + 1);
                    if matches!(stroke, Stroke::Key { .. }) && sent < strokes.len() {
                        stream.pause(REACTION)?;
                        unchecked = batch;
                    }
                }
                Ok(())
            })
        };
        self.witnessed(Scene::Focus, strike_all).map_err(|error| match error {
            SendError::MaybeSent { error, .. } => {
                SendError::MaybeSent { error, keys_sent: Some(sent) }
            }
            refused => refused,
        })
    }

    fn ready_for_keys(self, types: bool) -> Result<()> {
        self.refuse_without_routing()?;
        if types {
            self.mac.refuse_secure_input(self.pid())?;
        }
        // The click on the title bar would close it.
        if self.mac.menus_of(self.pid()).is_ok_and(|open| !open.is_empty()) {
            return Ok(());
        }
        self.make_key()
    }

    fn check_receiver(self, receiver: Receiver, enters_text: bool) -> Result<()> {
        let moved = |message| Err(Error::new(Code::FocusChanged, message));
        if self.loan.is_some() {
            self.mac.refuse_under_prompt()?;
        }
        if !self.is_key_window()? && self.mac.menus_of(self.pid())?.is_empty() {
            return moved("The app's keys go to another of its windows now.");
        }
        let Some(reader) = self.reader_if_any()? else { return Ok(()) };
        if reader.has_sheet()? {
            return Err(Code::BlockedByDialog.into());
        }
        match (receiver, reader.focused()?) {
            (Receiver::Field(field), focused)
                if !focused.as_ref().is_some_and(|it| it.is_within(field)) =>
            {
                moved("The field no longer has the focus.")
            }
            // A window names its focused control only once it is key, after the caller has looked.
            (Receiver::Window, Some(focused)) if enters_text && focused.facts.is_secure => {
                Err(Code::SecureFieldRequiresFill.into())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn with_focus_on(self, control: &Element, work: impl FnOnce() -> Sent) -> Sent {
        if self.move_focus_to(control)? { work().map_err(SendError::after_input) } else { work() }
    }

    /// False when the control had the focus already.
    pub(super) fn move_focus_to(self, control: &Element) -> Result<bool, SendError> {
        let has_focus = || {
            let focused = self.reader()?.focused()?;
            Ok(focused.is_some_and(|it| it.is_within(control))
                || control.value("AXFocused")?.is_true())
        };
        if has_focus().map_err(refusal::<Error>)? {
            return Ok(false);
        }
        if !control.is_settable("AXFocused").map_err(refusal)? {
            return Err(refusal(Error::new(
                Code::Unsupported,
                "The control does not take the focus.",
            )));
        }
        // A window that is not key does not show where its focus is.
        if !self.is_key_window().map_err(refusal)? {
            self.make_key().map_err(refusal)?;
        }
        self.write(control, "AXFocused", true)?;
        if crate::comes_true(self.stop, FOCUS_LIMIT, has_focus).map_err(SendError::maybe_sent)? {
            return Ok(true);
        }
        Err(SendError::maybe_sent(Error::new(
            Code::FocusChanged,
            "The control did not take the focus.",
        )))
    }
}

fn whole(text: &Value) -> Value {
    Value::Range(0..text.text().unwrap_or_default().encode_utf16().count())
}
