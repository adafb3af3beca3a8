//! Keeping the person's keys for a moment, with the keyboard grab of an input method.
//!
//! The grab gets the keys of every keyboard but a virtual one on its own connection, and ends with
//! that connection. The desktop's shortcuts come before it.

use std::time::Instant;

use platform::{PersonInput, Result, UndoEntry};
use serde::{Deserialize, Serialize};
use wayland_client::WEnum;
use wayland_client::protocol::wl_keyboard::KeyState;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_input_method_v2::client::zwp_input_method_keyboard_grab_v2::{
    Event as GrabEvent, ZwpInputMethodKeyboardGrabV2,
};
use wayland_protocols_misc::zwp_input_method_v2::client::zwp_input_method_manager_v2::ZwpInputMethodManagerV2;
use wayland_protocols_misc::zwp_input_method_v2::client::zwp_input_method_v2::{
    self, ZwpInputMethodV2,
};

use super::UndoStep;
use super::seat_probe::read_keymap;
use crate::wayland::activity::InputCount;
use crate::wayland::link::{Inbox, Link};

/// Control, Alt and Super, in every usual keymap.
const SHORTCUT_MODIFIERS: u32 = 0x4c;

/// One thing that the person's keyboard did.
#[derive(Clone, Serialize, Deserialize)]
pub enum GrabbedInput {
    Keymap(String),
    /// The modifiers that are held, latched and locked, and the layout.
    Modifiers([u32; 4]),
    Key {
        code: u32,
        down: bool,
    },
}

/// An input method's keyboard grab, with the person's keys that it has kept.
pub struct KeyGrab {
    method: ZwpInputMethodV2,
    grab: ZwpInputMethodKeyboardGrabV2,
    inbox: Inbox<ZwpInputMethodKeyboardGrabV2>,
    /// Those that have not been delivered.
    strokes: Vec<GrabbedInput>,
    undo: UndoEntry<UndoStep>,
    before: InputCount,
    key_events: u64,
    last_key: Option<Instant>,
    has_begun_shortcut: bool,
}

impl KeyGrab {
    /// Starts the grab. None if the seat has an input method. The seat must have a keyboard, or
    /// sway 1.7 crashes.
    pub fn start(
        link: &mut Link,
        seat: &WlSeat,
        before: InputCount,
        undo: UndoEntry<UndoStep>,
    ) -> Result<Option<Self>> {
        let (manager, answers): (ZwpInputMethodManagerV2, _) = (link.bind(1)?, Inbox::new());
        let method = manager.get_input_method(seat, &link.handle, answers.clone());
        manager.destroy();
        link.sync()?;
        if answers.take().iter().any(|it| matches!(it, zwp_input_method_v2::Event::Unavailable)) {
            method.destroy();
            return Ok(None);
        }
        let inbox = Inbox::new();
        let grab = method.grab_keyboard(&link.handle, inbox.clone());
        link.sync()?;
        Ok(Some(Self {
            method,
            grab,
            inbox,
            strokes: Vec::new(),
            undo,
            before,
            key_events: 0,
            last_key: None,
            has_begun_shortcut: false,
        }))
    }

    fn collect(&mut self, link: &mut Link) -> Result<()> {
        link.sync()?;
        for event in self.inbox.take() {
            self.strokes.push(match event {
                GrabEvent::Keymap { fd, size, .. } => GrabbedInput::Keymap(
                    String::from_utf8_lossy(&read_keymap(fd, size)?).into_owned(),
                ),
                GrabEvent::Modifiers {
                    mods_depressed, mods_latched, mods_locked, group, ..
                } => {
                    self.has_begun_shortcut |= mods_depressed & SHORTCUT_MODIFIERS != 0;
                    GrabbedInput::Modifiers([mods_depressed, mods_latched, mods_locked, group])
                }
                GrabEvent::Key { key, state, .. } => {
                    (self.key_events, self.last_key) = (self.key_events + 1, Some(Instant::now()));
                    GrabbedInput::Key { code: key, down: state == WEnum::Value(KeyState::Pressed) }
                }
                _ => continue,
            });
        }
        Ok(())
    }

    /// Tells their keys from the rest of `events`. A shortcut is not delayed and may move the
    /// focus, so from its first modifier on it counts as the pointer does.
    pub fn person_input(&mut self, link: &mut Link, events: InputCount) -> Result<PersonInput> {
        let key_events = self.key_events;
        self.collect(link)?;
        if self.key_events > key_events {
            self.undo.set(&UndoStep::Keys(self.strokes.clone()))?;
        }
        let has_more = events.count > self.before.count + self.key_events;
        let shortcut = self.last_key.filter(|_| self.has_begun_shortcut);
        Ok(PersonInput {
            last_key: self.last_key.or(Some(self.before.last)),
            last_pointer: shortcut.max(Some(if has_more { events } else { self.before }.last)),
            ..PersonInput::default()
        })
    }

    /// What has come since this was last asked, if a key is part of it.
    pub fn take_strokes(&mut self, link: &mut Link) -> Result<Option<Vec<GrabbedInput>>> {
        self.collect(link)?;
        self.undo.withdraw();
        let has_key = self.strokes.iter().any(|it| matches!(it, GrabbedInput::Key { .. }));
        Ok(has_key.then(|| std::mem::take(&mut self.strokes)))
    }

    /// Lets later keys pass. Those that are on their way to us can still be taken.
    pub fn end(&self) {
        self.method.destroy();
    }
}

impl Drop for KeyGrab {
    fn drop(&mut self) {
        self.grab.release();
    }
}
