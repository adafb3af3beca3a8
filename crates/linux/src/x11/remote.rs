//! The screen, pointer and keyboard of a private desktop, for a person who is not in front of it.

use std::collections::{BTreeSet, VecDeque};

pub use platform::Picture;
use platform::{Chord, Error, Modifier};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::xproto::{
    self, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, ImageFormat, Keycode, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::server::{Result, Server};
use crate::keysyms::{modifier_symbols, symbol_of};

/// A connection that is told when the screen changes.
pub struct Screen {
    server: Server,
    /// The connection for pixels. The server may write a report of damage into the middle of them.
    quiet: Server,
    damage: u32,
    /// The window to which [`Self::interrupt`] sends.
    inbox: Window,
}

impl Screen {
    pub fn connect() -> platform::Result<Self> {
        let connect = || -> Result<_> {
            let server = Server::connect()?;
            let (damage, inbox) =
                (server.conn.generate_id()?, server.create_hidden_window(EventMask::NO_EVENT)?);
            server.conn.damage_create(damage, server.root, ReportLevel::NON_EMPTY)?;
            Ok(Self { server, quiet: Server::connect()?, damage, inbox })
        };
        Ok(connect()?)
    }

    /// The screen as it is now.
    pub fn picture(&self) -> platform::Result<Picture> {
        let read = || -> Result<_> {
            let Server { conn, root, .. } = &self.server;
            conn.damage_subtract(self.damage, NONE, NONE)?;
            let size = conn.get_geometry(*root)?.reply()?;
            let image = self.quiet.conn.get_image(
                ImageFormat::Z_PIXMAP,
                *root,
                0,
                0,
                size.width,
                size.height,
                !0,
            )?;
            Ok(Picture {
                width: size.width.into(),
                height: size.height.into(),
                bgrx: image.reply()?.data,
            })
        };
        Ok(read()?)
    }

    /// Waits until the screen differs from the last picture. False after [`Self::interrupt`], or
    /// when the desktop has ended.
    pub fn await_change(&self) -> bool {
        loop {
            match self.server.conn.wait_for_event() {
                Ok(Event::DamageNotify(_)) => return true,
                Ok(Event::ClientMessage(_)) | Err(_) => return false,
                Ok(_) => {}
            }
        }
    }

    pub fn interrupt(&self) {
        let (conn, inbox) = (&self.server.conn, self.inbox);
        let event = ClientMessageEvent::new(32, inbox, AtomEnum::NONE, [0_u32; 5]);
        let _ = conn.send_event(false, inbox, EventMask::NO_EVENT, event).map(|_| conn.flush());
    }
}

/// The pointer and the keyboard. Dropping it lets go of all buttons, and restores the key map.
pub struct Devices {
    server: Server,
    held_buttons: BTreeSet<u8>,
    /// The keys that were given a symbol which the layout lacks, least recently used first.
    borrowed: VecDeque<Keycode>,
}

impl Devices {
    pub fn connect() -> platform::Result<Self> {
        let (held_buttons, borrowed) = Default::default();
        Ok(Self { server: Server::connect()?, held_buttons, borrowed })
    }

    pub fn move_to(&self, x: i16, y: i16) -> platform::Result<()> {
        Ok(self.fake(xproto::MOTION_NOTIFY_EVENT, 0, (x, y))?)
    }

    /// The wheel's steps are the buttons 4 to 7.
    pub fn set_button(
        &mut self,
        button: u8,
        is_down: bool,
        held: &[Modifier],
    ) -> platform::Result<()> {
        let kind = if is_down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
        let is_change = if is_down {
            self.held_buttons.insert(button)
        } else {
            self.held_buttons.remove(&button)
        };
        Ok(if is_change { self.holding(held, |it| it.fake(kind, button, (0, 0))) } else { Ok(()) }?)
    }

    /// Presses and releases a key, so that none is left down by a browser that goes away.
    pub fn tap(&mut self, chord: &Chord) -> platform::Result<()> {
        let (code, needs_shift) = self.key_for(symbol_of(chord.key))?;
        let mut held = chord.modifiers.clone();
        held.extend(needs_shift.then_some(Modifier::Shift));
        Ok(self.holding(&held, |it| {
            it.fake(xproto::KEY_PRESS_EVENT, code, (0, 0))?;
            it.fake(xproto::KEY_RELEASE_EVENT, code, (0, 0))
        })?)
    }

    fn holding(&mut self, held: &[Modifier], work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let key = |modifier: &Modifier| Ok(self.key_for(modifier_symbols(*modifier)[0])?.0);
        let codes = held.iter().map(key).collect::<Result<BTreeSet<_>>>()?;
        codes.iter().try_for_each(|code| self.fake(xproto::KEY_PRESS_EVENT, *code, (0, 0)))?;
        work(self)?;
        codes.iter().try_for_each(|code| self.fake(xproto::KEY_RELEASE_EVENT, *code, (0, 0)))
    }

    /// The key that gives the symbol, and whether it needs Shift.
    fn key_for(&mut self, symbol: u32) -> Result<(Keycode, bool)> {
        let conn = &self.server.conn;
        let (first, last) = (conn.setup().min_keycode, conn.setup().max_keycode);
        let map = conn.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let keys = || (first..=last).zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()));
        let on_level =
            |level: usize| keys().find(|(_, symbols)| symbols.get(level) == Some(&symbol));
        if let Some((code, level)) = [0, 1].into_iter().find_map(|it| Some((on_level(it)?.0, it))) {
            return Ok((code, level == 1));
        }
        let unused = keys().skip(1).find(|(_, symbols)| symbols.iter().all(|it| *it == 0));
        let code = unused.map(|it| it.0).or_else(|| self.borrowed.pop_front());
        let code = code.ok_or_else(|| super::server::Fault(Error::invalid("No key is free.")))?;
        conn.change_keyboard_mapping(1, code, 2, &[symbol; 2])?;
        self.borrowed.push_back(code);
        Ok((code, false))
    }

    fn fake(&self, kind: u8, detail: u8, (x, y): (i16, i16)) -> Result<()> {
        let Server { conn, root, .. } = &self.server;
        conn.xtest_fake_input(kind, detail, CURRENT_TIME, *root, x, y, 0)?;
        Ok(conn.flush()?)
    }
}

impl Drop for Devices {
    fn drop(&mut self) {
        for button in &self.held_buttons {
            let _ = self.fake(xproto::BUTTON_RELEASE_EVENT, *button, (0, 0));
        }
        for code in &self.borrowed {
            let _ = self.server.conn.change_keyboard_mapping(1, *code, 2, &[0; 2]);
        }
        let _ = self.server.sync();
    }
}
