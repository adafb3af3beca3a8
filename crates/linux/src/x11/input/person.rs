//! Uses of the person's own devices that borrow no window's focus, and give nothing back.

use platform::{Chord, Code, Error, Modifier, Point, Receipt, SendError, Stop};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::holes::Holes;
use super::pair::{Pair, Writer};
use super::{CORE_XTEST_KEYBOARD, Sending};
use crate::keysyms::layout_symbol_of;
use crate::x11::displays::pointer;
use crate::x11::hotkey::marked_as_ours;
use crate::x11::keymap::Keymap;
use crate::x11::ping::RECEIPT_LIMIT;
use crate::x11::script::Script;
use crate::x11::server::{Fault, Result, fault};
use crate::x11::{X11, xid};

impl X11 {
    /// A menu that the process `target` has open does not count.
    pub fn refuse_if_person_is_busy(&self, target: Option<u32>) -> Result<()> {
        let server = &self.server;
        let keys = server.conn.query_keymap()?.reply()?.keys;
        if keys != [0; 32] || !Pair::PERSON.held_buttons(server)?.is_empty() {
            return Err(fault(Code::PersonActive, "The person is holding a key or button."));
        }
        if Pair::PERSON.is_grabbed(server, self.mailbox)?
            && target.map(|pid| self.popups(pid)).transpose()?.is_none_or(|menus| menus.is_empty())
        {
            return Err(Error::from(Code::SeatBusy).into());
        }
        Ok(())
    }

    pub fn hover(&self, window: &platform::Window, point: Point, stop: &Stop) -> Sending<Receipt> {
        self.ensure_on_screen(&[point])?;
        self.refuse_if_person_is_busy(Some(window.app.process.pid))?;
        stop.check_before_input().map_err(SendError::NotSent)?;
        let arrived = self.exclusively(|server| {
            if Holes::plan(server, xid(window), &[point])?.open != Script::default() {
                let error = Error::new(Code::TargetOccluded, "Another window covers that place.");
                return Err(error
                    .with_hint("Call desktop_focus first, which the person will see.")
                    .into());
            }
            let mut writer = Writer::new(server, Pair::PERSON);
            writer.move_to(point)?;
            Ok(writer.script.run(server).and_then(|()| pointer(server)))
        })?;
        let receipt = arrived.and_then(|at| {
            self.ping(window, &stop.within(RECEIPT_LIMIT))?;
            Ok(Receipt { acknowledged: at == point, ..Receipt::default() })
        });
        receipt.map_err(|Fault(error)| SendError::maybe_sent(error))
    }

    /// With no shield, so that the desktop's shortcuts match.
    pub fn press_for_desktop(&self, chord: &Chord) -> Sending<()> {
        self.refuse_if_person_is_busy(None)?;
        let (server, keymap) = (&self.server, Keymap::read(&self.server, CORE_XTEST_KEYBOARD)?);
        let missing = || fault(Code::Unsupported, "The keyboard layout has no such key.");
        let stroke = keymap.stroke(layout_symbol_of(chord.key)).ok_or_else(missing)?;
        let shift = keymap.modifier(Modifier::Shift).filter(|key| key.mask == stroke.level_mods);
        if stroke.level_mods != 0 && shift.is_none() {
            return Err(missing().into());
        }
        let mut codes = Vec::new();
        for key in chord.modifiers.iter().map(|it| keymap.modifier(*it)).chain(shift.map(Some)) {
            let code = key.ok_or_else(missing)?.code;
            codes.extend(Some(code).filter(|code| !codes.contains(code)));
        }
        codes.push(stroke.code);
        let mut writer = Writer::new(server, Pair::PERSON);
        codes.iter().try_for_each(|code| writer.key(*code, true))?;
        codes.iter().rev().try_for_each(|code| writer.key(*code, false))?;
        let script = marked_as_ours(server, &writer.script)?;
        self.exclusively(|server| Ok(script.run(server)))?
            .map_err(|Fault(error)| SendError::maybe_sent(error))
    }
}
