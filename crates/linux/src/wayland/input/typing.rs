//! Chords and text as keys. A character that no key can give is refused before any is sent.

use std::collections::BTreeSet;

use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Result};

use super::SeatEvent;
use super::delivery::SeatSender;
use super::layout::{KeyLayout, REMAPPABLE};
use crate::apps::kinds;
use crate::toolkit::Toolkit;
use crate::trace;

/// A compositor ends an app that leaves too many events unread, so a receipt follows this many keys.
const KEYS_IN_BATCH: usize = 24;
const _: () = assert!(KEYS_IN_BATCH <= REMAPPABLE.len());
const PASTE: &str = "Call desktop_insert with `route: \"paste\"`.";

/// Refuses chords that desktops usually take, since keys go through their shortcuts first.
pub fn ensure_no_shortcut(chords: &[Chord]) -> Result<()> {
    use NamedKey::*;
    let is_taken = |chord: &Chord| {
        let switches = matches!(
            chord.key,
            Key::Function(_) | Key::Character(' ' | '`') | Key::Named(Tab | Escape)
        );
        let is_media = matches!(
            chord.key,
            Key::Named(PlayPause | NextTrack | PreviousTrack | VolumeUp | VolumeDown | Mute)
                | Key::Named(
                    BrightnessUp | BrightnessDown | KeyboardBrightnessUp | KeyboardBrightnessDown
                )
        );
        let holds = |modifier| chord.modifiers.contains(&modifier);
        is_media
            || holds(Modifier::Super)
            || (holds(Modifier::Option) && (has_control(chord) || switches))
    };
    if chords.iter().any(is_taken) { Err(taken()) } else { Ok(()) }
}

fn taken() -> Error {
    Error::new(Code::Unsupported, "The desktop would take that chord for itself.")
        .with_hint("Use the app's menu, or desktop_system_key if the desktop is meant.")
}

fn has_control(chord: &Chord) -> bool {
    chord.modifiers.iter().any(|it| matches!(it, Modifier::Control | Modifier::Command))
}

/// Whether a chord could be a shortcut, for a compositor that tells nothing of its own.
fn may_be_a_shortcut(chord: &Chord) -> bool {
    matches!(chord.key, Key::Function(_)) || chord.modifiers.iter().any(|it| *it != Modifier::Shift)
}

/// Whether the chord is Control+Space while fcitx runs. That switches it on and off, unless the
/// person has chosen another key.
fn may_go_to_fcitx(chord: &Chord) -> bool {
    chord.key == Key::Character(' ') && has_control(chord) && kinds::fcitx_runs()
}

impl SeatSender<'_> {
    pub fn ensure_on_layout(&self, chords: &[Chord]) -> Result<()> {
        let lacks = |chord: &Chord| self.borrowed.layout().chord(chord).is_none();
        if !self.borrowed.devices.can_set_keymap() && chords.iter().any(lacks) {
            let error = Error::new(Code::Unsupported, "The keyboard layout has no such key.");
            return Err(error.with_hint("Call desktop_insert for text."));
        }
        Ok(())
    }

    /// Fails for a shortcut of the desktop's. False if it may be one, and nothing would show that.
    pub fn ensure_not_taken(&self, chord: &Chord) -> Result<bool> {
        let events = self.borrowed.layout().chord(chord).unwrap_or_default();
        match self.wayland.compositor.is_shortcut(chord, &events) {
            Some(true) => Err(taken()),
            Some(false) => Ok(!may_go_to_fcitx(chord)),
            None => Ok(!may_be_a_shortcut(chord)),
        }
    }

    pub fn chord(&mut self, chord: &Chord) -> Result<()> {
        self.ensure_on_layout(std::slice::from_ref(chord))?;
        self.is_certain &= self.ensure_not_taken(chord)?;
        self.is_certain &= !(chord.types_text() && self.wayland.compositor.may_compose_keys());
        self.press(&[chord.key], |layout, _| layout.chord(chord))?;
        self.receipt();
        Ok(())
    }

    pub fn text(&mut self, text: &str, soft_breaks: bool) -> Result<()> {
        let code_points = Toolkit::of(self.window.app.process).input.code_points;
        let characters: Vec<_> = text.chars().map(|it| (it, self.needs_code_point(it))).collect();
        let has_code_points = characters.iter().any(|it| it.1);
        trace::route(if has_code_points { "code_points" } else { "virtual_devices" });
        self.is_certain &= !self.wayland.compositor.may_compose_keys();
        let mut is_first = true;
        for run in characters.chunk_by(|one, other| one.1 == other.1) {
            let is_code_point = run[0].1;
            let events = |layout: &KeyLayout, key| match key {
                Key::Character('\n') if soft_breaks => {
                    layout.chord(&Chord { key, modifiers: vec![Modifier::Shift] })
                }
                Key::Character(character) if is_code_point => {
                    layout.code_point(character, code_points)
                }
                Key::Character(character) => layout.character(character),
                _ => None,
            };
            // Only the field can show what the app made of a code point, which takes up to twelve keys.
            self.is_certain &= !is_code_point;
            for batch in run.chunks(if is_code_point { KEYS_IN_BATCH / 12 } else { KEYS_IN_BATCH })
            {
                if !std::mem::take(&mut is_first) {
                    self.permit.between_batches()?;
                }
                self.press(&Vec::from_iter(batch.iter().map(|it| Key::Character(it.0))), events)?;
                self.receipt();
            }
        }
        Ok(())
    }

    /// Whether a character must be typed by its number, because no key would deliver it whole.
    fn needs_code_point(&self, character: char) -> bool {
        let is_cut = character > '\u{ffff}'
            && Toolkit::of(self.window.app.process).input.truncates_key_characters;
        is_cut
            || (!self.borrowed.devices.can_set_keymap() && !self.borrowed.layout().has(character))
    }

    /// Presses keys on the person's layout if it has all of them, and else on one that is made for
    /// them.
    fn press(
        &mut self,
        keys: &[Key],
        events: impl Fn(&KeyLayout, Key) -> Option<Vec<SeatEvent>>,
    ) -> Result<()> {
        let all = |layout: &KeyLayout| {
            keys.iter().map(|key| events(layout, *key)).collect::<Option<Vec<_>>>()
        };
        let (strokes, keymap) = match all(self.borrowed.layout()) {
            Some(strokes) => (strokes, None),
            None => {
                let (layout, keymap) = KeyLayout::temporary(keys);
                (all(&layout).ok_or(Code::Unsupported)?, Some(keymap))
            }
        };
        let has_case = |key: &Key| matches!(key, Key::Character(it) if it.is_alphabetic());
        self.is_certain &= !(self.borrowed.keyboard.hides_locks && keys.iter().any(has_case));
        self.borrowed.devices.use_keymap(keymap.as_deref())?;
        let wayland = self.wayland;
        let send = &mut || strokes.iter().try_for_each(|events| self.step(events));
        if wayland.compositor.runs_shortcut_during(send)? {
            let message = "A shortcut of the desktop ran, and may have taken a key.";
            return Err(Error::new(Code::DesktopActionUnverified, message));
        }
        Ok(())
    }

    /// Fails if part of the text could not be typed, or not safely.
    pub fn ensure_enterable(&self, text: &str) -> Result<()> {
        let refusal = |message: &str| Err(Error::new(Code::Unsupported, message).with_hint(PASTE));
        let (wayland, window, layout) = (self.wayland, self.window, self.borrowed.layout());
        let signs = BTreeSet::from_iter(text.chars().filter(|it| !it.is_alphanumeric()));
        let is_taken = |sign| {
            let chord = Chord { key: Key::Character(sign), modifiers: Vec::new() };
            self.ensure_not_taken(&chord).is_err()
        };
        if signs.into_iter().any(is_taken) {
            return refusal("The desktop would take a character of the text for itself.");
        }
        let is_blind = self.backlog.is_none() && !wayland.find(window)?.1.is_x11;
        if is_blind
            && text.chars().count() > 2 * KEYS_IN_BATCH
            && !wayland.await_answer(window, self.stop)?
        {
            return refusal(
                "The app gives no sign that it keeps up, and so much text could end it.",
            );
        }
        let Some(lacking) = text.chars().find(|it| self.needs_code_point(*it)) else {
            return Ok(());
        };
        if layout.has_input_method {
            return refusal("An input method is active, and would change the text.");
        }
        let in_a_field = || {
            let focus =
                wayland.atspi.reader(window, self.stop).and_then(|app| app.focus(None)).ok()??;
            wayland.atspi.probe(window, &focus, self.stop).ok().filter(|control| control.editable)
        };
        let code_points = Toolkit::of(window.app.process).input.code_points;
        if layout.code_point(lacking, code_points).is_none() || in_a_field().is_none() {
            return refusal(
                "The keyboard layout lacks a character of the text, and the app has no other way to take it as keys.",
            );
        }
        Ok(())
    }
}
