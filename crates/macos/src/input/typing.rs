//! Keys and text. A key is addressed to a process, so where it would go is checked as we go.

use std::time::Duration;

use crate::unported::SendError;
use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Node, Result};

use super::fields::{FOCUS_LIMIT, whole};
use super::keys::{self, Stroke};
use super::sending::{Sending, Sent, receipt, refusal};
use super::witness::Scene;
use crate::ax::Element;

/// How many characters of a text go out between two checks.
const BATCH: usize = 16;
/// A key that may move the focus gets this long to do so, before the next is aimed.
const REACTION: Duration = Duration::from_millis(30);

pub(super) fn command(letter: char) -> Chord {
    Chord { key: Key::Character(letter), modifiers: vec![Modifier::Command] }
}

pub(super) fn named(key: NamedKey) -> Chord {
    Chord { key: Key::Named(key), modifiers: Vec::new() }
}

/// What must have the focus for each key.
#[derive(Clone, Copy)]
pub(super) enum Receiver<'a> {
    /// Any control of the window. Text goes to no password field.
    Window,
    Field(&'a Element),
}

impl Sending<'_> {
    /// One key's effect says nothing about another's, so each must show its own.
    pub(super) fn keys(self, chords: &[Chord]) -> Sent {
        let keyboard = self.mac.keyboard().map_err(refusal)?;
        let strokes = chords.iter().map(|it| keyboard.stroke(it)).collect::<Result<Vec<_>>>();
        let strokes = strokes.map_err(refusal)?;
        self.ready_for_keys(strokes.iter().any(is_text)).map_err(refusal)?;
        let mut acknowledged = true;
        for (sent, (chord, stroke)) in chords.iter().zip(strokes).enumerate() {
            let strike = || self.strike(&[stroke], Receiver::Window);
            let substitute = (*chord == command('a')).then(|| self.select_all().transpose());
            let result = match substitute.flatten() {
                Some(selected) => selected.unwrap_or_else(|error| Err(refusal(error))),
                None if acknowledged => self.witnessed(Scene::Focus, strike),
                None => strike().map(|()| {
                    // The next key's check reports a call that has ended.
                    let _ = self.stop.pause(REACTION);
                    receipt(false)
                }),
            };
            let (error, keys_sent) = match result {
                Ok(receipt) => {
                    acknowledged &= receipt.acknowledged;
                    continue;
                }
                Err(SendError::NotSent(error)) if sent == 0 => return Err(refusal(error)),
                Err(SendError::NotSent(error)) => (error, sent),
                Err(SendError::MaybeSent { error, .. }) => (error, sent + 1),
            };
            return Err(SendError::MaybeSent { error, keys_sent: Some(keys_sent) });
        }
        Ok(receipt(acknowledged))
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
        self.check_receiver(Receiver::Window, false)?;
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
        let strike = || self.strike(&[stroke], Receiver::Field(&element));
        self.with_focus_on(&element, || self.witnessed(Scene::Focus, strike))
    }

    /// With `soft_breaks`, a line break is Shift-Return, which does not send a chat's message.
    pub(super) fn type_text(
        self,
        first: &[Chord],
        text: &str,
        soft_breaks: bool,
        receiver: Receiver,
    ) -> Sent {
        let keyboard = self.mac.keyboard().map_err(refusal)?;
        let typing = |character| match character {
            '\n' if soft_breaks => Ok(Stroke::Key { code: keys::RETURN, flags: keys::SHIFT }),
            _ => Ok(keyboard.typing(character)),
        };
        let strokes = first.iter().map(|it| keyboard.stroke(it)).chain(text.chars().map(typing));
        let strokes = strokes.collect::<Result<Vec<_>>>().map_err(refusal)?;
        self.ready_for_keys(strokes.iter().any(is_text)).map_err(refusal)?;
        self.witnessed(Scene::Focus, || self.strike(&strokes, receiver))
    }

    fn strike(self, strokes: &[Stroke], receiver: Receiver) -> Result<(), SendError> {
        let paste = self.mac.keyboard().and_then(|it| it.stroke(&command('v'))).ok();
        let enters_text = |stroke: &Stroke| match *stroke {
            Stroke::Key { code, flags } if flags & (keys::COMMAND | keys::CONTROL) == 0 => {
                keys::name_of(code).is_none()
            }
            other => is_text(&other) || Some(other) == paste,
        };
        self.stream(self.surface()).run(|stream| {
            let mut unchecked = BATCH;
            for (index, stroke) in strokes.iter().enumerate() {
                if unchecked >= BATCH {
                    stream.checkpoint()?;
                    self.check_receiver(receiver, enters_text(stroke))?;
                    unchecked = 0;
                }
                stream.strike(*stroke)?;
                unchecked += 1;
                if !is_text(stroke) && index + 1 < strokes.len() {
                    stream.pause(REACTION)?;
                    unchecked = BATCH;
                }
            }
            Ok(())
        })
    }

    pub(super) fn ready_for_keys(self, types: bool) -> Result<()> {
        self.refuse_without_keys()?;
        if types {
            self.mac.refuse_secure_input(Some(self.pid()))?;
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
        if !self.is_key_window()? {
            return moved("The app's keys go to another of its windows now.");
        }
        self.refuse_under_sheet()?;
        let Some(reader) = self.reader_if_any()? else { return Ok(()) };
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
}

fn is_text(stroke: &Stroke) -> bool {
    matches!(stroke, Stroke::Text { .. })
}
