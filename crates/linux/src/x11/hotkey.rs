//! Hearing a chord on the person's keyboard.
//!
//! Raw events need no grab, so every host hears them, whoever has grabbed the keyboard. Background
//! keys come from other devices. Foreground keys come between two marks on the root window.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use platform::{Bell, Chord, Code, Error, Subscription};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangePropertyRequest, DeletePropertyRequest, Keycode, PropMode, Property, Timestamp,
};

use super::X11;
use super::keymap::Keymap;
use super::script::Script;
use super::server::{CORE_KEYBOARD, Result, Server, fault};
use crate::keysyms::layout_symbol_of;

/// A mark whose host was killed before the second one lapses after so many milliseconds.
const LONGEST_MARK: Timestamp = 1000;

/// Wraps requests that press the person's own keys.
pub fn marked_as_ours(server: &Server, keys: &Script) -> Result<Script> {
    let (window, property) = (server.root, server.atoms._DESKTOP_TOOLS_KEYS);
    let (mode, type_, data) = (PropMode::REPLACE, AtomEnum::STRING.into(), Cow::default());
    let mut script = Script::default();
    let mark =
        ChangePropertyRequest { mode, window, property, type_, format: 8, data_len: 0, data };
    script.push(server, mark)?;
    script.append(keys);
    script.push(server, DeletePropertyRequest { window, property })?;
    Ok(script)
}

#[derive(Default)]
struct Keyboard {
    held: BTreeSet<Keycode>,
    marked_at: Option<Timestamp>,
}

impl Keyboard {
    fn is_persons(&self, time: Timestamp) -> bool {
        self.marked_at.is_none_or(|marked| time.wrapping_sub(marked) > LONGEST_MARK)
    }
}

impl X11 {
    pub fn on_hotkey(
        self: &Arc<Self>,
        chord: &Chord,
        then: Box<dyn Fn() + Send>,
    ) -> Result<Subscription> {
        let symbol = layout_symbol_of(chord.key);
        if Keymap::read(&self.server, CORE_KEYBOARD)?.stroke(symbol).is_none() {
            let error = Error::new(Code::Unsupported, "The keyboard layout has no such key.");
            return Err(error.with_hint("Choose another with `desktop-tools stop-key`.").into());
        }
        let (sender, presses) = mpsc::channel::<(Keycode, BTreeSet<Keycode>)>();
        let (x11, modifiers) = (Arc::clone(self), chord.modifiers.clone());
        // The layout may have changed, and the event thread cannot ask.
        let judge = move || {
            for (pressed, held) in presses {
                let Ok(keymap) = Keymap::read(&x11.server, CORE_KEYBOARD) else { continue };
                let mask = held.iter().fold(0, |mask, code| mask | keymap.mask_of(*code));
                let is_held = |it| keymap.modifier(it).is_some_and(|key| mask & key.mask != 0);
                if keymap.stroke(symbol).is_some_and(|stroke| stroke.code == pressed)
                    && modifiers.iter().copied().all(is_held)
                {
                    then();
                }
            }
        };
        std::thread::Builder::new().name("hotkey".into()).spawn(judge).map_err(|cause| {
            fault(Code::HostBusy, format!("The host cannot start a thread: {cause}."))
        })?;

        let (mark, enough) = (self.server.atoms._DESKTOP_TOOLS_KEYS, chord.modifiers.len());
        let hear = move |keyboard: &mut Keyboard, event: &Event| {
            match event {
                Event::PropertyNotify(change) if change.atom == mark => {
                    keyboard.marked_at =
                        (change.state == Property::NEW_VALUE).then_some(change.time);
                }
                Event::XinputRawKeyPress(key) if keyboard.is_persons(key.time) => {
                    keyboard.held.insert(key.detail as Keycode);
                    if keyboard.held.len() >= enough {
                        let _ = sender.send((key.detail as Keycode, keyboard.held.clone()));
                    }
                }
                Event::XinputRawKeyRelease(key) if keyboard.is_persons(key.time) => {
                    keyboard.held.remove(&(key.detail as Keycode));
                }
                _ => {}
            }
            false
        };
        Ok(Box::new(self.events.track(&Bell::default(), Keyboard::default(), hear)))
    }
}
