//! Uses of the person's focus and pointer that last longer than one write.

use std::borrow::Cow;
use std::sync::Arc;

use platform::timing::{LINUX_ACTIVATION_LIMIT, RECEIPT_LIMIT};
use platform::{
    Borrowed, Chord, Code, Error, Modifier, Pause, Permit, Point, Restoration, StopToken,
};
use x11rb::protocol::xproto::{ClientMessageEvent, EventMask, SendEventRequest};

use super::holes::Holes;
use super::writer::Writer;
use crate::keysyms::layout_symbol_of;
use crate::trace;
use crate::x11::displays::pointer;
use crate::x11::keymap::Keymap;
use crate::x11::person::{FROM_PAGER, marked_as_ours};
use crate::x11::script::Script;
use crate::x11::server::{Fault, Result, Server, fault};
use crate::x11::watchdog::Undo;
use crate::x11::{X11, xid};

/// The person's pointer, from the start of a foreground action to its end.
pub struct BorrowedPointer {
    x11: Arc<X11>,
    their_pointer: Point,
    /// Gives back their pointer and focus if the host is killed.
    if_killed: Undo,
}

impl X11 {
    /// Activates the window for a foreground action, and records how to give the focus and pointer
    /// back.
    pub fn bring_forward(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<BorrowedPointer> {
        let (server, id) = (&self.server, xid(window));
        if super::is_grabbed(server, self.hidden_window)?
            && !self.has_menu(Some(window.app.process.pid))?
        {
            return Err(Fault(Code::SeatBusy.into()));
        }
        let (their_pointer, active) = (pointer(server)?, server.active_window()?);
        let mut give_back = jump(server, their_pointer)?;
        if let Some(theirs) = active.filter(|theirs| *theirs != id) {
            let kind = server.atoms._NET_ACTIVE_WINDOW;
            let request = SendEventRequest {
                propagate: false,
                destination: server.root,
                event_mask: EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY,
                event: Cow::Owned(
                    ClientMessageEvent::new(32, theirs, kind, [FROM_PAGER, 0, 0, 0, 0]).into(),
                ),
            };
            give_back.push(server, request)?;
        }
        let mut if_killed = Undo::new(self);
        if_killed.set(give_back)?;
        *self.foreground_pointer.lock() = None;
        let foreground = BorrowedPointer { x11: Arc::clone(self), their_pointer, if_killed };
        // The guards of other hosts take it for the person's choice, and so leave it alone.
        if active != Some(id) && !self.activate(id, 0, &stop.within(LINUX_ACTIVATION_LIMIT))? {
            stop.check()?;
            return Err(Fault(Code::FocusDenied.into()));
        }
        self.ping(window, &stop.within(RECEIPT_LIMIT))?;
        Ok(foreground)
    }

    pub(super) fn note_foreground_pointer(&self, at: Point) {
        *self.foreground_pointer.lock() = Some(at);
    }

    /// Moves the person's pointer and leaves it there. Says whether it arrived.
    pub fn hover(&self, window: &platform::Window, point: Point, permit: &Permit) -> Result<bool> {
        trace::route("real_pointer");
        self.ensure_on_screen(&[point])?;
        permit.await_gap(Pause::Everything)?;
        self.await_devices(Some(window.app.process.pid), permit)?;
        let arrived = permit.write(|| {
            let moved = self.exclusively(|server| {
                if !Holes::plan(server, xid(window), &[point])?.open.is_empty() {
                    let error =
                        Error::new(Code::TargetOccluded, "Another window covers that place.");
                    return Err(error
                        .with_hint("Call desktop_focus first, which the person will see.")
                        .into());
                }
                let mut writer = Writer::new(server);
                writer.jump_to(point, &Script::default())?;
                writer.move_to(point)?;
                Ok(marked_as_ours(server, &writer.script)?
                    .run(server)
                    .and_then(|()| pointer(server)))
            });
            Ok(moved.map_err(Fault::rejected)??)
        })?;
        let answer = self.ping(window, &permit.stop().within(RECEIPT_LIMIT));
        Ok(permit.receipt(answer.map_err(Error::from)) && arrived == point)
    }

    /// Presses a chord as the person would, so that the desktop's shortcuts see it.
    pub fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()> {
        self.await_devices(None, permit)?;
        let (server, keymap) = (&self.server, Keymap::read(&self.server)?);
        let missing = || fault(Code::Unsupported, "The keyboard layout has no such key.");
        let stroke = keymap.stroke(layout_symbol_of(chord.key)).ok_or_else(missing)?;
        let shift = keymap.modifier(Modifier::Shift).filter(|key| key.mask == stroke.level_mods);
        if stroke.level_mods != 0 && shift.is_none() {
            return Err(missing());
        }
        let mut codes = Vec::new();
        for key in chord.modifiers.iter().map(|it| keymap.modifier(*it)).chain(shift.map(Some)) {
            let code = key.ok_or_else(missing)?.code;
            codes.extend(Some(code).filter(|code| !codes.contains(code)));
        }
        codes.push(stroke.code);
        let mut writer = Writer::new(server);
        codes.iter().try_for_each(|code| writer.key(*code, true))?;
        codes.iter().rev().try_for_each(|code| writer.key(*code, false))?;
        Ok(permit.write(|| Ok(self.exclusively(|server| writer.script.run(server))?))?)
    }
}

fn jump(server: &Server, to: Point) -> Result<Script> {
    let mut writer = Writer::new(server);
    writer.jump_to(to, &Script::default())?;
    marked_as_ours(server, &writer.script)
}

impl Borrowed for BorrowedPointer {
    fn return_pointer(&mut self) -> platform::Result<Option<Restoration>> {
        let ours = self.x11.foreground_pointer.lock().take();
        let Some(ours) = ours.filter(|ours| *ours != self.their_pointer) else {
            return Ok(Some(Restoration::NotNeeded));
        };
        Ok(Some(self.x11.exclusively(|server| {
            if pointer(server)? != ours {
                return Ok(Restoration::PreservedNewerState);
            }
            jump(server, self.their_pointer)?.run(server).map(|()| Restoration::Restored)
        })?))
    }
}

impl Drop for BorrowedPointer {
    fn drop(&mut self) {
        self.if_killed.withdraw();
    }
}
