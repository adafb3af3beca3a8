//! The process that owns what we put on the clipboard, until something else is copied.
//!
//! Its window has a property with the time at which it took over, and then the pid of each app that
//! fetched the contents. Deleting that property has it offer the earlier contents again.

use std::io::{self, Write};
use std::process::ExitCode;

use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, EventMask, PropMode, Property, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, Timestamp, Window,
};
use x11rb::wrapper::ConnectionExt as _;

use super::offer::{Offer, read_all};
use crate::x11::server::{Result, Server};
use crate::x11::windows::OwnerQuery;

/// Within the length of any server's requests, and a whole number of units.
const PIECE: usize = 200_000;
const MOST_READS: usize = 1000;

/// The body of the `clipboard-holder` subcommand. Standard input has the contents, then any earlier
/// ones. Standard output gets the id, once they are on the clipboard.
pub fn holder_main() -> ExitCode {
    let mut input = io::stdin().lock();
    let Ok(offers) = read_all(&mut input) else { return ExitCode::FAILURE };
    match Holder::take(offers, read_all(&mut input).ok()).and_then(Holder::serve) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

struct Holder {
    server: Server,
    window: Window,
    since: Timestamp,
    offers: Vec<Offer>,
    earlier: Option<Vec<Offer>>,
    reads: usize,
}

impl Holder {
    fn take(offers: Vec<Offer>, earlier: Option<Vec<Offer>>) -> Result<Self> {
        let server = Server::connect()?;
        let window = server.create_hidden_window(EventMask::PROPERTY_CHANGE)?;
        let mut holder = Self { server, window, since: 0, offers, earlier, reads: 0 };
        holder.note(&[])?;
        holder.server.conn.flush()?;
        holder.since = loop {
            if let Event::PropertyNotify(tick) = holder.server.conn.wait_for_event()? {
                break tick.time;
            }
        };
        holder.note(&[holder.since])?;
        Ok(holder)
    }

    fn note(&self, words: &[u32]) -> Result<()> {
        let (name, kind) = (self.server.atoms._DESKTOP_TOOLS_CLIP, AtomEnum::CARDINAL);
        self.server.conn.change_property32(PropMode::APPEND, self.window, name, kind, words)?;
        Ok(())
    }

    /// Takes the clipboard. False if something was copied after `since`, which the server then
    /// keeps.
    fn own(&self) -> Result<bool> {
        let (conn, clipboard) = (&self.server.conn, self.server.atoms.CLIPBOARD);
        conn.set_selection_owner(self.window, clipboard, self.since)?;
        Ok(conn.get_selection_owner(clipboard)?.reply()?.owner == self.window)
    }

    fn serve(mut self) -> Result<()> {
        let mut is_owner = self.own()?;
        if is_owner {
            let _ = writeln!(io::stdout(), "{}", super::clip_id(self.window, self.since));
        }
        while is_owner {
            match self.server.conn.wait_for_event()? {
                Event::SelectionClear(_) => is_owner = false,
                Event::SelectionRequest(request) => self.answer(&request)?,
                Event::PropertyNotify(change) if change.state == Property::DELETE => {
                    let Some(earlier) = self.earlier.take() else { continue };
                    (self.offers, self.since) = (earlier, change.time);
                    // Taking it anew tells apps to forget the formats that they knew.
                    is_owner = !self.offers.is_empty() && self.own()?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn answer(&mut self, request: &SelectionRequestEvent) -> Result<()> {
        let &SelectionRequestEvent { requestor, selection, target, time, .. } = request;
        let (conn, atoms) = (&self.server.conn, &self.server.atoms);
        let mut property = if request.property == NONE { target } else { request.property };
        if target == atoms.TARGETS {
            let all: Vec<_> = self
                .offers
                .iter()
                .map(|it| it.target)
                .chain([atoms.TARGETS, atoms.TIMESTAMP])
                .collect();
            conn.change_property32(PropMode::REPLACE, requestor, property, AtomEnum::ATOM, &all)?;
        } else if target == atoms.TIMESTAMP {
            conn.change_property32(
                PropMode::REPLACE,
                requestor,
                property,
                AtomEnum::INTEGER,
                &[self.since],
            )?;
        } else if let Some(Offer { kind, format, bytes, .. }) =
            self.offers.iter().find(|it| it.target == target)
        {
            let reader = OwnerQuery::ask(&self.server, requestor)?.pid()?;
            conn.change_property(PropMode::REPLACE, requestor, property, *kind, *format, 0, &[])?;
            for piece in bytes.chunks(PIECE) {
                let units = (piece.len() * 8 / usize::from(*format)) as u32;
                conn.change_property(
                    PropMode::APPEND,
                    requestor,
                    property,
                    *kind,
                    *format,
                    units,
                    piece,
                )?;
            }
            self.reads += 1;
            self.note(reader.filter(|_| self.reads <= MOST_READS).as_slice())?;
        } else {
            property = NONE;
        }
        let response_type = SELECTION_NOTIFY_EVENT;
        let reply = SelectionNotifyEvent {
            response_type,
            sequence: 0,
            time,
            requestor,
            selection,
            target,
            property,
        };
        conn.send_event(false, requestor, EventMask::NO_EVENT, reply)?;
        Ok(conn.flush()?)
    }
}
