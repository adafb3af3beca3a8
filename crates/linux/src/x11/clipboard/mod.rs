//! The `CLIPBOARD` selection. X keeps no contents: their owner hands them out on request.

mod fetch;
mod holder;
mod offer;

use std::sync::Arc;

use platform::{Clip, ClipFormat, ClipId, Code, Notifier, Permit, StopToken};
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{self, SelectionEventMask};
use x11rb::protocol::xproto::{ConnectionExt as _, Timestamp, Window};

use self::fetch::Fetcher;
pub use self::holder::holder_main;
use self::offer::{Offer, offers_of, write_all};
use super::X11;
use super::events::{EventDispatcher, Tracker};
use super::server::{Result, Server, fault};
use crate::clip;

/// Counts the changes of the clipboard's owner.
pub fn count_copies(server: &Server, events: &Arc<EventDispatcher>) -> Result<Tracker<u64>> {
    let mask = SelectionEventMask::SET_SELECTION_OWNER;
    xfixes::select_selection_input(&server.conn, server.root, server.atoms.CLIPBOARD, mask)?;
    Ok(events.track(&Notifier::default(), 0, |count, event| {
        *count += u64::from(matches!(event, Event::XfixesSelectionNotify(_)));
        false
    }))
}

/// The id of one holder's contents. The server gives window ids out again, so the time is part of
/// it.
fn clip_id(holder: Window, since: Timestamp) -> ClipId {
    u64::from(since) << 32 | u64::from(holder)
}

impl X11 {
    pub fn copies(&self) -> u64 {
        self.copies.get()
    }

    /// The pid of the selection's owner.
    pub fn clipboard_owner(&self) -> Result<Option<u32>> {
        let server = &self.server;
        match server.conn.get_selection_owner(server.atoms.CLIPBOARD)?.reply()?.owner {
            x11rb::NONE => Ok(None),
            owner => super::windows::OwnerQuery::ask(server, owner)?.pid(),
        }
    }

    pub fn read_clipboard(&self, format: ClipFormat, stop: &StopToken) -> Result<Option<Clip>> {
        let mut fetcher = Fetcher::new(self, stop)?;
        let targets = fetcher.targets()?;
        let Some((name, target)) = clip::choose(format, &targets)? else { return Ok(None) };
        Ok(fetcher.fetch(*target)?.and_then(|offer| clip::decode(format, name, offer.bytes)))
    }

    pub fn write_clipboard(
        &self,
        clip: &Clip,
        keep_earlier: bool,
        permit: &Permit,
    ) -> platform::Result<ClipId> {
        let mut lists = vec![offers_of(&self.server, clip)?];
        if keep_earlier {
            lists.push(self.every_format(permit.stop())?);
        }
        let contents = move |input: &mut _| lists.iter().try_for_each(|it| write_all(input, it));
        clip::hand_to_holder(self.helper.command("clipboard-holder"), contents, permit)
    }

    fn every_format(&self, stop: &StopToken) -> Result<Vec<Offer>> {
        let (mut fetcher, mut offers) = (Fetcher::new(self, stop)?, Vec::new());
        let copies = self.copies();
        for (name, target) in fetcher.targets()? {
            if clip::is_contents(&name) {
                offers.extend(fetcher.fetch(target)?);
            }
        }
        self.now()?;
        if self.copies() != copies {
            return Err(fault(Code::PersonActive, "Something was copied just now."));
        }
        Ok(offers)
    }

    pub fn clipboard_reads(&self, clip: ClipId, pid: u32) -> Result<Option<usize>> {
        Ok(readers(&self.server, clip)?
            .map(|readers| readers.iter().filter(|it| **it == pid).count()))
    }

    pub fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        self.exclusively(|server| {
            let is_there = readers(server, clip)?.is_some();
            if is_there {
                server
                    .conn
                    .delete_property(clip as Window, server.atoms._DESKTOP_TOOLS_CLIP)?
                    .check()?;
            }
            Ok(is_there)
        })
    }
}

/// The pid behind each fetch of those contents. None once they are off the clipboard.
fn readers(server: &Server, clip: ClipId) -> Result<Option<Vec<u32>>> {
    let owner = server.conn.get_selection_owner(server.atoms.CLIPBOARD)?.reply()?.owner;
    let words = server.property(owner, server.atoms._DESKTOP_TOOLS_CLIP)?.words()?;
    Ok(words
        .split_first()
        .filter(|(since, _)| clip_id(owner, **since) == clip)
        .map(|it| it.1.to_vec()))
}
