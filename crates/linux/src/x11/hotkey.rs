//! Detecting a chord on the person's keyboard.
//!
//! Raw events need no grab, so every host gets them, whoever has grabbed the keyboard.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use platform::{Chord, Code, Error, Notifier, Subscription};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::Keycode;

use super::X11;
use super::keymap::Keymap;
use super::person::is_real;
use super::server::{Result, fault};
use crate::keysyms::layout_symbol_of;

impl X11 {
    pub fn on_hotkey(
        self: &Arc<Self>,
        chord: &Chord,
        then: Box<dyn Fn() + Send>,
    ) -> Result<Subscription> {
        let symbol = layout_symbol_of(chord.key);
        if Keymap::read(&self.server)?.stroke(symbol).is_none() {
            let error = Error::new(Code::Unsupported, "The keyboard layout has no such key.");
            return Err(error.with_hint("Choose another with `desktop-tools stop-key`.").into());
        }
        let (sender, presses) = mpsc::channel::<(Keycode, BTreeSet<Keycode>)>();
        let (x11, modifiers) = (Arc::clone(self), chord.modifiers.clone());
        // The layout may have changed, and the event thread cannot ask.
        let judge = move || {
            for (pressed, held) in presses {
                let Ok(keymap) = Keymap::read(&x11.server) else { continue };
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

        let enough = chord.modifiers.len();
        let on_event = move |held: &mut BTreeSet<Keycode>, event: &Event| {
            match event {
                Event::XinputRawKeyPress(key) if is_real(key) => {
                    held.insert(key.detail as Keycode);
                    if held.len() >= enough {
                        let _ = sender.send((key.detail as Keycode, held.clone()));
                    }
                }
                Event::XinputRawKeyRelease(key) if is_real(key) => {
                    held.remove(&(key.detail as Keycode));
                }
                _ => {}
            }
            false
        };
        Ok(Box::new(self.events.track(&Notifier::default(), BTreeSet::new(), on_event)))
    }
}
