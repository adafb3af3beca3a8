//! Keys and text. A key is addressed to a process, so the window and control that would get it are
//! checked as the keys go out.

use std::time::Duration;

use platform::timing::MACOS_FIELD_REACTION_LIMIT;
use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Node, Result};

use super::effect_check::EffectScope;
use super::fields::full_range;
use super::keys::{self, Stroke};
use super::sending::{GestureSender, SendResult, receipt};
use crate::ax::AxElement;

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
pub(super) enum KeyTarget<'a> {
    /// Any control of the window. Text goes to no password field.
    Window,
    Field(&'a AxElement),
}

impl GestureSender<'_> {
    pub(super) fn keys(self, chords: &[Chord]) -> SendResult {
        let keyboard = self.mac.keyboard()?;
        let strokes = chords.iter().map(|it| keyboard.stroke(it)).collect::<Result<Vec<_>>>()?;
        self.ready_for_keys(strokes.iter().any(is_text))?;
        self.focus_main_list(chords.first())?;
        self.press_chords(chords)
    }

    /// One key's effect says nothing about another's, so each must show its own.
    fn press_chords(self, chords: &[Chord]) -> SendResult {
        let keyboard = self.mac.keyboard()?;
        self.log_event_route();
        let mut all_seen = true;
        let press = |chord: &Chord| {
            if *chord == command('a')
                && let Some(is_selected) = self.select_all()?
            {
                return Ok(is_selected);
            }
            self.send_and_check(&[keyboard.stroke(chord)?], KeyTarget::Window, &mut all_seen)
        };
        self.permit.press_each(chords, press).map(receipt)
    }

    pub(super) fn hold_key(self, chord: &Chord, duration: Duration) -> SendResult {
        let stroke = self.mac.keyboard()?.stroke(chord)?;
        self.ready_for_keys(is_text(&stroke))?;
        self.focus_main_list(Some(chord))?;
        self.log_event_route();
        self.with_effect_check(EffectScope::Focus, || {
            self.stream(self.surface()).run(|stream| {
                self.check_key_target(KeyTarget::Window, is_text(&stroke))?;
                stream.hold_stroke(stroke)?;
                self.permit.hold_key(duration, || stream.checkpoint())
            })
        })
    }

    /// Sends the strokes, and says whether all so far had an effect. Once a key has shown none,
    /// nothing is gained by waiting for that of later ones.
    fn send_and_check(
        self,
        strokes: &[Stroke],
        target: KeyTarget,
        all_seen: &mut bool,
    ) -> Result<bool> {
        let send_strokes = || self.send_strokes(strokes, target);
        if *all_seen {
            *all_seen = self.with_effect_check(EffectScope::Focus, send_strokes)?.acknowledged;
        } else {
            send_strokes()?;
            self.permit.receipt(self.permit.pause(REACTION));
        }
        Ok(*all_seen)
    }

    pub(super) fn paste(self) -> SendResult {
        self.ready_for_keys(false)?;
        self.press_chords(&[command('v')])
    }

    /// Selects all of the focused field through Accessibility, since AppKit and Chrome ignore the
    /// shortcut in the background. None where the shortcut must be sent anyway.
    fn select_all(self) -> Result<Option<bool>> {
        let Some(reader) = self.reader_if_any()?.filter(|_| !self.uses_devices) else {
            return Ok(None);
        };
        let Some(field) = reader.focused()?.filter(|it| it.attrs.value.text().is_some()) else {
            return Ok(None);
        };
        self.check_key_target(KeyTarget::Window, false)?;
        let (element, all) = (&field.element, full_range(&field.attrs.value));
        let is_selected = || Ok(element.value("AXSelectedTextRange")? == all);
        let select = || {
            crate::log_route("ax_select_text");
            self.write(element, "AXSelectedTextRange", all.clone())?;
            Ok(self.permit.wait_until(MACOS_FIELD_REACTION_LIMIT, is_selected) == Ok(true))
        };
        element.is_settable("AXSelectedTextRange")?.then(select).transpose()
    }

    pub(super) fn key_on(self, control: &Node, chord: &Chord) -> SendResult {
        let element = self.reader().and_then(|it| it.control(&control.id))?.element;
        self.ready_for_keys(false)?;
        self.move_focus_to(&element)?;
        self.log_event_route();
        self.with_effect_check(EffectScope::Focus, || self.press_on(&element, chord))
    }

    /// Presses a key while the control has the focus.
    pub(super) fn press_on(self, control: &AxElement, chord: &Chord) -> Result<()> {
        let stroke = self.mac.keyboard()?.stroke(chord)?;
        self.permit.between_batches()?;
        self.send_strokes(&[stroke], KeyTarget::Field(control))
    }

    /// Presses the chords of `first`, and types `text`. With `soft_breaks`, a line break is
    /// Shift-Return, which does not send a chat's message.
    pub(super) fn type_text(
        self,
        first: &[Chord],
        text: &str,
        soft_breaks: bool,
        target: KeyTarget,
    ) -> SendResult {
        let keyboard = self.mac.keyboard()?;
        let typing = |character| match character {
            '\n' if soft_breaks => Stroke::Key { code: keys::RETURN, flags: keys::SHIFT },
            _ => keyboard.typing(character),
        };
        let mut strokes = first.iter().map(|it| keyboard.stroke(it)).collect::<Result<Vec<_>>>()?;
        self.ready_for_keys(text.chars().any(|it| is_text(&typing(it))))?;
        self.log_event_route();
        let mut all_seen = true;
        let mut type_part = |part: &str| {
            strokes.extend(part.chars().map(typing));
            self.send_and_check(&std::mem::take(&mut strokes), target, &mut all_seen)
        };
        if text.is_empty() { type_part("") } else { self.permit.type_in_parts(text, type_part) }
            .map(receipt)
    }

    fn send_strokes(self, strokes: &[Stroke], target: KeyTarget) -> Result<()> {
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
                    if index > 0 {
                        self.permit.between_batches()?;
                    }
                    self.check_key_target(target, enters_text(stroke))?;
                    unchecked = 0;
                }
                stream.send_stroke(*stroke)?;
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
        if !self.uses_devices {
            self.key_window().refuse_without_keys()?;
        }
        if types {
            self.mac.refuse_secure_input(Some(self.pid()))?;
        }
        // The click on the title bar would close the menu.
        if self.mac.menus_of(self.pid()).is_ok_and(|open| !open.is_empty()) {
            return Ok(());
        }
        self.make_key()
    }

    fn check_key_target(self, target: KeyTarget, enters_text: bool) -> Result<()> {
        let moved = |message| Err(Error::new(Code::FocusChanged, message));
        if self.uses_devices {
            self.mac.refuse_under_prompt()?;
        }
        if !self.key_window().is_key()? {
            return moved("The app's keys go to another of its windows now.");
        }
        self.key_window().refuse_under_sheet()?;
        let Some(reader) = self.reader_if_any()? else { return Ok(()) };
        match (target, reader.focused()?) {
            (KeyTarget::Field(field), focused)
                if !focused.as_ref().is_some_and(|it| it.is_within(field)) =>
            {
                moved("The field no longer has the focus.")
            }
            // A window names its focused control only once it is key, after the caller has looked.
            (KeyTarget::Window, Some(focused)) if enters_text && focused.attrs.is_secure => {
                Err(Code::SecureFieldRequiresFill.into())
            }
            _ => Ok(()),
        }
    }
}

fn is_text(stroke: &Stroke) -> bool {
    matches!(stroke, Stroke::Text { .. })
}
