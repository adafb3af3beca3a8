//! Asking the clipboard's owner for its contents.

use platform::StopToken;
use platform::timing::CLIPBOARD_OWNER_ANSWER_LIMIT;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ConnectionExt as _, EventMask, GetPropertyReply, Property, Timestamp, Window,
};

use super::offer::Offer;
use crate::clip::{self, MOST_BYTES};
use crate::x11::X11;
use crate::x11::events::Tracker;
use crate::x11::server::{Fault, Result};

#[derive(Clone, Copy, Default)]
struct FetchProgress {
    /// Whether the owner has given the format that was last asked for.
    granted: Option<bool>,
    has_piece: bool,
}

/// Fetches the clipboard's formats one by one, within one limit on their total size.
pub struct Fetcher<'a> {
    x11: &'a X11,
    stop: &'a StopToken,
    window: Window,
    time: Timestamp,
    progress: Tracker<FetchProgress>,
    room: usize,
}

impl<'a> Fetcher<'a> {
    pub fn new(x11: &'a X11, stop: &'a StopToken) -> Result<Self> {
        let window = x11.server.create_hidden_window(EventMask::PROPERTY_CHANGE)?;
        let progress =
            x11.events.track(stop.notifier(), FetchProgress::default(), move |progress, event| {
                match event {
                    Event::SelectionNotify(reply) if reply.requestor == window => {
                        *progress = FetchProgress {
                            granted: Some(reply.property != x11rb::NONE),
                            has_piece: false,
                        };
                    }
                    Event::PropertyNotify(change) if change.window == window => {
                        progress.has_piece |= change.state == Property::NEW_VALUE;
                    }
                    _ => return false,
                }
                true
            });
        Ok(Self { x11, stop, window, time: x11.now()?, progress, room: MOST_BYTES })
    }

    /// The formats on offer, by name and atom. Empty when the clipboard is.
    pub fn targets(&mut self) -> Result<Vec<(String, Atom)>> {
        let list =
            self.fetch(self.x11.server.atoms.TARGETS)?.map(|offer| offer.bytes).unwrap_or_default();
        let atoms = list.as_chunks().0.iter().copied().map(Atom::from_ne_bytes);
        atoms.map(|atom| Ok((self.x11.server.atom_name(atom)?, atom))).collect()
    }

    /// The contents in one format. None when the owner declines.
    pub fn fetch(&mut self, target: Atom) -> Result<Option<Offer>> {
        let (conn, atoms) = (&self.x11.server.conn, &self.x11.server.atoms);
        *self.progress.state() = FetchProgress::default();
        conn.convert_selection(self.window, atoms.CLIPBOARD, target, atoms.CLIPBOARD, self.time)?;
        conn.flush()?;
        if !self.wait(|progress| progress.granted)? {
            return Ok(None);
        }
        let mut whole = self.take()?;
        if whole.type_ == atoms.INCR {
            whole.value.clear();
            // Each piece comes once the last was taken, and an empty one ends them.
            loop {
                self.wait(|progress| std::mem::take(&mut progress.has_piece).then_some(()))?;
                let piece = self.take()?;
                (whole.type_, whole.format) = (piece.type_, piece.format);
                if piece.value.is_empty() {
                    break;
                }
                whole.value.extend(piece.value);
            }
        }
        let offer = Offer { target, kind: whole.type_, format: whole.format, bytes: whole.value };
        Ok(Some(offer).filter(|offer| offer.format != 0))
    }

    fn take(&mut self) -> Result<GetPropertyReply> {
        let (conn, name) = (&self.x11.server.conn, self.x11.server.atoms.CLIPBOARD);
        let reply = conn
            .get_property(true, self.window, name, AtomEnum::ANY, 0, self.room as u32 / 4)?
            .reply()?;
        if reply.bytes_after > 0 {
            return Err(clip::too_large().into());
        }
        self.room -= reply.value.len();
        Ok(reply)
    }

    fn wait<T>(&self, found: impl Fn(&mut FetchProgress) -> Option<T>) -> Result<T> {
        self.stop
            .within(CLIPBOARD_OWNER_ANSWER_LIMIT)
            .wait_for(|| found(&mut self.progress.state()))
            .map_err(|_| Fault(self.stop.check().err().unwrap_or_else(clip::silent)))
    }
}

impl Drop for Fetcher<'_> {
    fn drop(&mut self) {
        // It fails only without a server.
        let _ = self.x11.server.conn.destroy_window(self.window);
        let _ = self.x11.server.conn.flush();
    }
}
