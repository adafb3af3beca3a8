//! The app's keyboard: what the compositor has said of it, and what the relay says instead.

use std::collections::BTreeMap;

use super::{Connection, Mode, Named, Verdict, timestamp};
use crate::control::WindowNumber;
use crate::keymap::{self, Keymap};
use crate::objects::Id;
use crate::wire::Argument::{self, Bytes, Object, Word};

#[derive(Default)]
pub struct Keyboard {
    /// Each `wl_keyboard` with the person's key map, once the compositor has sent that.
    devices: BTreeMap<Id, Option<Keymap>>,
    real_focus: Option<Id>,
    real_modifiers: [u32; 4],
    /// None while the app is told what the compositor says.
    ours: Option<Ours>,
}

/// What the relay has told the app.
#[derive(Default)]
struct Ours {
    focus: Option<Id>,
    /// The keys of our key map, once that is in use.
    keys: Option<Vec<(u32, [u32; 2])>>,
    down: Vec<u32>,
}

impl Connection {
    pub fn has_real_focus(&self) -> bool {
        self.keyboard.real_focus.is_some()
    }

    pub fn has_real_focus_in(&self, window: WindowNumber) -> bool {
        self.windows.numbered(window).is_some_and(|it| Some(it.surface) == self.keyboard.real_focus)
    }

    pub(super) fn has_keyboard(&self) -> bool {
        self.keyboard.devices.values().any(Option::is_some)
    }

    pub(super) fn holds_key(&self) -> bool {
        self.keyboard.ours.as_ref().is_some_and(|ours| !ours.down.is_empty())
    }

    pub(super) fn on_keyboard_request(&mut self, request: &Named, _: Mode) -> Verdict {
        match request.names() {
            ("wl_seat", "get_keyboard") if self.is_agents_seat(request.object) => {
                self.keyboard.devices.insert(request.word(0), None);
            }
            ("wl_keyboard", "release") => drop(self.keyboard.devices.remove(&request.object)),
            ("wl_surface", "destroy") => {
                let (keyboard, is_it) = (&mut self.keyboard, |it: &mut Id| *it == request.object);
                keyboard.real_focus.take_if(is_it);
                keyboard.ours.as_mut().map(|ours| ours.focus.take_if(is_it));
            }
            _ => {}
        }
        Verdict::Pass
    }

    pub(super) fn on_keyboard_event(&mut self, event: &Named, _: Mode) -> Verdict {
        let keyboard = &mut self.keyboard;
        let Some(keymap) = keyboard.devices.get_mut(&event.object) else { return Verdict::Pass };
        match event.description.name {
            "keymap" => {
                let (format, size, is_first) = (event.word(0), event.word(2), keymap.is_none());
                *keymap = event.file(1).map(|file| Keymap { format, file, size });
                if is_first {
                    // Ours is sent anew with the next keys, so that this device gets it too.
                    self.restore_keymap();
                }
                return Verdict::keep_if(
                    self.keyboard.ours.as_ref().is_some_and(|it| it.keys.is_some()),
                );
            }
            "enter" => {
                keyboard.real_focus =
                    Some(event.word(1)).filter(|it| self.surfaces.all.contains_key(it));
            }
            "leave" => keyboard.real_focus = None,
            "modifiers" => keyboard.real_modifiers = [1, 2, 3, 4].map(|index| event.word(index)),
            "key" => {}
            _ => return Verdict::Pass,
        }
        self.serial = event.word(0);
        Verdict::keep_if(keyboard.ours.is_some())
    }

    fn emit_to_keyboards(&mut self, name: &str, arguments: impl Fn(Argument) -> Vec<Argument>) {
        let ready = self.keyboard.devices.iter().filter(|it| it.1.is_some()).map(|it| *it.0);
        for device in Vec::from_iter(ready) {
            self.emit(device, name, arguments(Word(self.serial)));
        }
    }

    fn emit_modifiers(&mut self, masks: [u32; 4]) {
        self.emit_to_keyboards("modifiers", |serial| {
            [serial].into_iter().chain(masks.map(Word)).collect()
        });
    }

    fn emit_focus(&mut self, from: Option<Id>, to: Option<Id>) {
        if let Some(surface) = from.filter(|_| from != to) {
            self.emit_to_keyboards("leave", |serial| vec![serial, Object(surface)]);
        }
        if let Some(surface) = to.filter(|_| from != to) {
            self.emit_to_keyboards("enter", |serial| {
                vec![serial, Object(surface), Bytes(Vec::new())]
            });
        }
    }

    /// Gives the window our keyboard, or takes that from this connection if the window is
    /// another's. Says whether the window has not had it before.
    pub fn focus(&mut self, window: WindowNumber) -> bool {
        let (wanted, real) =
            (self.windows.numbered(window).map(|it| it.surface), self.keyboard.real_focus);
        let is_first = self.keyboard.ours.is_none();
        let focus = self.keyboard.ours.get_or_insert(Ours { focus: real, ..Ours::default() }).focus;
        if focus == wanted && !is_first {
            return false;
        }
        self.release_keys();
        self.keyboard.ours.iter_mut().for_each(|ours| ours.focus = wanted);
        self.emit_focus(focus, wanted);
        if wanted.is_some() {
            self.emit_modifiers([0; 4]);
            self.present_selection();
        }
        wanted.is_some() && focus != wanted
    }

    /// Takes our keyboard out of that surface, if it is there.
    pub(super) fn unfocus(&mut self, surface: Id) {
        if self.keyboard.ours.as_ref().is_some_and(|ours| ours.focus == Some(surface)) {
            self.release_keys();
            self.emit_focus(Some(surface), None);
            self.keyboard.ours.iter_mut().for_each(|ours| ours.focus = None);
        }
    }

    pub(super) fn use_keymap(&mut self, keys: &[(u32, [u32; 2])]) {
        if self.keyboard.ours.as_ref().is_none_or(|ours| ours.keys.as_deref() == Some(keys)) {
            return;
        }
        self.release_keys();
        let Ok(keymap) = Keymap::of(keys) else { return self.restore_keymap() };
        self.keyboard.ours.iter_mut().for_each(|ours| ours.keys = Some(keys.to_vec()));
        self.emit_keymaps(Some(&keymap));
        self.emit_modifiers([0; 4]);
    }

    /// Sends each device that key map, or else its own.
    fn emit_keymaps(&mut self, ours: Option<&Keymap>) {
        let event = |(device, real): (&Id, &Option<Keymap>)| {
            let keymap = real.as_ref().map(|real| ours.unwrap_or(real))?;
            let file = Argument::File(keymap.file.try_clone().ok()?);
            Some((*device, vec![Word(keymap.format), file, Word(keymap.size)]))
        };
        for (device, arguments) in Vec::from_iter(self.keyboard.devices.iter().filter_map(event)) {
            self.emit(device, "keymap", arguments);
        }
    }

    fn restore_keymap(&mut self) {
        self.release_keys();
        if self.keyboard.ours.as_mut().and_then(|ours| ours.keys.take()).is_some() {
            self.emit_keymaps(None);
        }
    }

    /// Presses or releases a key of our key map. It does nothing that a real keyboard could not.
    pub(super) fn set_key(&mut self, code: u32, down: bool) {
        let ready =
            self.keyboard.ours.as_mut().filter(|it| it.focus.is_some() && it.keys.is_some());
        let Some(ours) =
            ready.filter(|it| keymap::CODES.contains(&code) && it.down.contains(&code) != down)
        else {
            return;
        };
        ours.down.retain(|it| *it != code);
        ours.down.extend(down.then_some(code));
        let held = ours.down.iter().map(|it| keymap::mask_of(*it)).sum();
        self.emit_to_keyboards("key", |serial| {
            vec![serial, timestamp(), Word(code), Word(down.into())]
        });
        if keymap::mask_of(code) != 0 {
            self.emit_modifiers([held, 0, 0, 0]);
        }
    }

    pub(super) fn release_keys(&mut self) {
        let down = self.keyboard.ours.as_ref().map(|ours| ours.down.clone()).unwrap_or_default();
        down.into_iter().rev().for_each(|code| self.set_key(code, false));
    }

    /// Tells the app all that the compositor has said of the keyboard.
    pub(super) fn restore_keyboard(&mut self) {
        self.restore_keymap();
        if let Some(ours) = self.keyboard.ours.take() {
            self.emit_focus(ours.focus, self.keyboard.real_focus);
            self.emit_modifiers(self.keyboard.real_modifiers);
        }
    }
}
