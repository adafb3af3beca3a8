//! Input through the person's own pointer and keyboard, which are borrowed and given back.

use std::sync::Arc;
use std::time::Duration;

use platform::{Bell, Code, Point, Restoration, Stop};
use x11rb::protocol::xkb::{self, Group};
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use super::channel::{Channel, Event, Failure, Hand};
use super::holes::Holes;
use super::pair::{Pair, Writer};
use crate::x11::displays::pointer;
use crate::x11::events::Tracker;
use crate::x11::hotkey::marked_as_ours;
use crate::x11::script::Script;
use crate::x11::server::{CORE_KEYBOARD, Result, Server, fault};
use crate::x11::{X11, xid};

/// A window manager holds a click back briefly while it looks at it.
const REPLAY_LIMIT: Duration = Duration::from_millis(300);
const POLL: Duration = Duration::from_millis(3);

/// The person's devices and focus, for as long as we have them.
pub struct Borrowed {
    x11: Arc<X11>,
    window: Window,
    pid: u32,
    their_window: Option<Window>,
    their_pointer: Point,
    our_pointer: Point,
    /// Presses of keys and buttons: all that the server saw, and ours among them.
    presses: Tracker<usize>,
    our_presses: usize,
}

impl Borrowed {
    /// Refuses while the person is busy, and else brings the window forward.
    pub fn take(x11: &Arc<X11>, window: &platform::Window, stop: &Stop) -> Result<Self> {
        let (server, id, pid) = (&x11.server, xid(window), window.app.process.pid);
        x11.refuse_if_person_is_busy(Some(pid))?;
        x11.now()?;
        let presses = x11.events.track(&Bell::default(), 0, |presses, event| {
            use x11rb::protocol::Event::{XinputRawButtonPress, XinputRawKeyPress};
            *presses +=
                usize::from(matches!(event, XinputRawButtonPress(_) | XinputRawKeyPress(_)));
            false
        });
        let (active, owed) = (server.active_window()?, x11.input.owed_focus.lock().take());
        let their_pointer = pointer(server)?;
        let borrowed = Self {
            x11: Arc::clone(x11),
            window: id,
            pid,
            their_window: if active == Some(id) { owed } else { active },
            their_pointer,
            our_pointer: their_pointer,
            presses,
            our_presses: 0,
        };
        if active != Some(id) && !x11.activate(id, stop)? {
            borrowed.give_back()?;
            stop.check()?;
            return Err(platform::Error::from(Code::FocusDenied).into());
        }
        Ok(borrowed)
    }

    fn person_pressed(&self) -> Result<bool> {
        self.x11.now()?;
        Ok(self.presses.get() > self.our_presses)
    }

    /// What became of their focus and of their pointer.
    pub fn give_back(self) -> Result<(Restoration, Restoration)> {
        let server = &self.x11.server;
        let pointer = if self.our_pointer == self.their_pointer {
            Restoration::NotNeeded
        } else if pointer(server)? == self.our_pointer {
            let mut writer = Writer::new(server, Pair::PERSON);
            writer.move_to(self.their_pointer)?;
            writer.script.run(server)?;
            Restoration::Restored
        } else {
            Restoration::PreservedNewerState
        };
        Ok((self.give_focus_back()?, pointer))
    }

    fn give_focus_back(&self) -> Result<Restoration> {
        let Some(theirs) = self.their_window else { return Ok(Restoration::NotNeeded) };
        let windows = self.x11.windows()?;
        let active = windows.iter().find(|window| window.focused);
        if active.is_some_and(|active| xid(active) == theirs) {
            return Ok(Restoration::Restored);
        }
        let in_another_app = active.is_some_and(|active| active.app.process.pid != self.pid);
        let still_there = windows.iter().any(|window| xid(window) == theirs);
        if self.person_pressed()? || in_another_app || !still_there {
            return Ok(Restoration::PreservedNewerState);
        }
        if !self.x11.popups(self.pid)?.is_empty() {
            // Losing the focus would close the menu; the gesture that ends it gives the focus back.
            *self.x11.input.owed_focus.lock() = Some(theirs);
            return Ok(Restoration::NotNeeded);
        }
        let restored = self.x11.activate(theirs, &Stop::after(Duration::from_secs(2)))?;
        Ok(if restored { Restoration::Restored } else { Restoration::PreservedNewerState })
    }
}

pub struct Foreground<'a> {
    devices: &'a mut Borrowed,
    /// The window or its menu.
    surface: Window,
    shield: u16,
    /// The person's locks, such as Caps Lock, and their layout group.
    locks: (u16, Group),
    /// The logical button for each physical one, swapped for the left-handed.
    buttons: Vec<u8>,
}

impl<'a> Foreground<'a> {
    pub fn open(devices: &'a mut Borrowed, surface: Window, shield: u16) -> Result<Self> {
        let conn = &devices.x11.server.conn;
        let buttons = conn.get_pointer_mapping()?.reply()?.map;
        let state = xkb::get_state(conn, CORE_KEYBOARD)?.reply()?;
        let locks = (state.locked_mods.into(), state.locked_group);
        Ok(Self { devices, surface, shield, locks, buttons })
    }

    /// The person's locks are set aside and put back within the one write.
    fn encode(&self, server: &Server, mut hand: Hand, events: &[Event]) -> Result<Script> {
        let mut writer = Writer::new(server, Pair::PERSON);
        for event in events {
            hand.apply(*event);
            match *event {
                Event::Move(to) => writer.move_to(to)?,
                Event::Modifier { key, down } => {
                    writer.lock(self.shield, Group::M1)?;
                    writer.key(key.code, down)?;
                }
                Event::Button { button, down } => {
                    if hand.modifiers != 0 {
                        writer.lock(self.shield, Group::M1)?;
                    }
                    let physical =
                        (1..).zip(&self.buttons).find(|(_, logical)| **logical == button);
                    writer.button(physical.map_or(button, |(physical, _)| physical), down)?;
                }
                Event::Tap(stroke) => {
                    writer.lock(stroke.level_mods | self.shield, Group::M1)?;
                    writer.key(stroke.code, true)?;
                    writer.key(stroke.code, false)?;
                }
            }
        }
        writer.lock(self.locks.0, self.locks.1)?;
        let is_key = |event: &Event| matches!(event, Event::Modifier { .. } | Event::Tap(_));
        match events.iter().any(is_key) {
            true => marked_as_ours(server, &writer.script),
            false => Ok(writer.script),
        }
    }

    /// The batch, unless the person has taken over. To be called within a server grab.
    fn prepare(&self, server: &Server, hand: Hand, events: &[Event]) -> Result<Script> {
        if pointer(server)? != self.devices.our_pointer {
            return Err(fault(Code::PersonActive, "The person moved the pointer."));
        }
        if hand.buttons == 0 && server.active_window()? != Some(self.devices.window) {
            return Err(fault(Code::FocusDenied, "The window lost the focus."));
        }
        let holes = match events.first() {
            Some(Event::Move(to)) if hand.buttons == 0 => {
                Holes::plan(server, self.surface, &[*to])?
            }
            _ => Holes::default(),
        };
        if holes.open != Script::default() {
            return Err(fault(Code::TargetOccluded, "Another window stays on top at that place."));
        }
        self.encode(server, hand, events)
    }

    /// Waits while the window manager holds the click, so that a receipt cannot overtake it.
    fn await_replay(&self, stop: &Stop) -> Result<()> {
        let (x11, stop) = (&self.devices.x11, stop.within(REPLAY_LIMIT));
        while Pair::PERSON.is_grabbed(&x11.server, x11.mailbox)?
            && x11.popups(self.devices.pid)?.is_empty()
            && stop.pause(POLL).is_ok()
        {}
        Ok(())
    }
}

impl Channel for Foreground<'_> {
    fn send(
        &mut self,
        hand: Hand,
        events: &[Event],
        stop: &Stop,
    ) -> std::result::Result<(), Failure> {
        if self.devices.person_pressed()? {
            return Err(fault(Code::PersonActive, "The person pressed a key or button.").into());
        }
        let x11 = Arc::clone(&self.devices.x11);
        let sent = x11.exclusively(|server| Ok(self.prepare(server, hand, events)?.run(server)))?;
        let mut after = hand;
        for event in events {
            after.apply(*event);
            match event {
                Event::Move(to) => self.devices.our_pointer = *to,
                Event::Button { down: false, .. } | Event::Modifier { down: false, .. } => {}
                _ => self.devices.our_presses += 1,
            }
        }
        sent.and_then(|()| if after.buttons == 0 { self.await_replay(stop) } else { Ok(()) })
            .map_err(Failure::During)
    }

    fn release(&self, hand: Hand, events: &[Event]) -> Result<Script> {
        self.encode(&self.devices.x11.server, hand, events)
    }
}
