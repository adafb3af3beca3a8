//! The `CLIPBOARD` selection. X keeps no contents: their owner hands them out on request.

mod fetch;
mod holder;
mod offer;

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use platform::{Bell, Clip, ClipFormat, ClipId, Code, Error, SendError, Stop};
use rustix::process::{Pid, Signal};
use x11rb::protocol::Event;
use x11rb::protocol::xfixes::{self, SelectionEventMask};
use x11rb::protocol::xproto::{ConnectionExt as _, Timestamp, Window};

use self::fetch::Fetcher;
pub use self::holder::holder_main;
use self::offer::{Offer, TEXTS, URI_LIST, files_in, offers_of, write_all};
use super::X11;
use super::events::{Events, Tracker};
use super::server::{Result, Server, fault};

const HOLDER_LIMIT: Duration = Duration::from_secs(10);
/// Password managers offer this beside a password.
const SECRET_HINT: &str = "x-kde-passwordManagerHint";
const IMAGES: [&str; 3] = ["image/png", "image/jpeg", "image/tiff"];
/// They are no contents, or name things of their owner's, or asking for them changes something.
const NOT_CONTENTS: &str = "TARGETS TIMESTAMP MULTIPLE SAVE_TARGETS DELETE INSERT_SELECTION INSERT_PROPERTY PIXMAP BITMAP DRAWABLE COLORMAP";

pub fn count_copies(server: &Server, events: &Arc<Events>) -> Result<Tracker<u64>> {
    let mask = SelectionEventMask::SET_SELECTION_OWNER;
    xfixes::select_selection_input(&server.conn, server.root, server.atoms.CLIPBOARD, mask)?;
    Ok(events.track(&Bell::default(), 0, |count, event| {
        *count += u64::from(matches!(event, Event::XfixesSelectionNotify(_)));
        false
    }))
}

/// The server gives window ids out again, so the time is part of it.
fn clip_id(holder: Window, since: Timestamp) -> ClipId {
    u64::from(since) << 32 | u64::from(holder)
}

impl X11 {
    pub fn copies(&self) -> u64 {
        self.copies.get()
    }

    pub fn read_clipboard(&self, format: ClipFormat, stop: &Stop) -> Result<Option<Clip>> {
        let mut fetcher = Fetcher::new(self, stop)?;
        let targets = fetcher.targets()?;
        let atom = |wanted: &str| {
            targets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|it| it.1)
        };
        if atom(SECRET_HINT).is_some() {
            return Err(fault(
                Code::ClipboardUnreadable,
                "A password manager has marked the contents as secret.",
            ));
        }
        let names: &[&'static str] = match format {
            ClipFormat::Text => &[TEXTS[0], TEXTS[1], "text/plain", "STRING"],
            ClipFormat::Image => &IMAGES,
            ClipFormat::Files => &[URI_LIST],
        };
        let Some((name, target)) = names.iter().find_map(|name| Some((*name, atom(name)?))) else {
            return Ok(None);
        };
        let Some(Offer { bytes, .. }) = fetcher.fetch(target)? else { return Ok(None) };
        Ok(match format {
            ClipFormat::Text if name == "STRING" => {
                Some(Clip::Text(bytes.into_iter().map(char::from).collect()))
            }
            ClipFormat::Text => Some(Clip::Text(String::from_utf8_lossy(&bytes).into_owned())),
            ClipFormat::Image => Some(Clip::Image(vec![(name, bytes)])),
            ClipFormat::Files => {
                Some(files_in(&bytes)).filter(|files| !files.is_empty()).map(Clip::Files)
            }
        })
    }

    pub fn write_clipboard(
        &self,
        clip: &Clip,
        keep_earlier: bool,
        stop: &Stop,
    ) -> std::result::Result<ClipId, SendError> {
        let mut lists = vec![offers_of(&self.server, clip)?];
        if keep_earlier {
            lists.push(self.every_format(stop)?);
        }
        stop.check_before_input().map_err(SendError::NotSent)?;
        let failed = |cause: io::Error| {
            Error::new(
                Code::ClipboardWriteFailed,
                format!("The clipboard could not be set: {cause}."),
            )
        };
        let (holder, answer) = start_holder(self.helper("clipboard-holder"), lists)
            .map_err(|cause| SendError::NotSent(failed(cause)))?;
        match answer.recv_timeout(HOLDER_LIMIT) {
            Ok(id) => id.map_err(|cause| SendError::NotSent(failed(cause))),
            Err(_) => {
                let _ = rustix::process::kill_process(holder, Signal::KILL);
                Err(SendError::maybe_sent(failed(io::ErrorKind::TimedOut.into())))
            }
        }
    }

    fn every_format(&self, stop: &Stop) -> Result<Vec<Offer>> {
        let (mut fetcher, mut offers) = (Fetcher::new(self, stop)?, Vec::new());
        let copies = self.copies();
        for (name, target) in fetcher.targets()? {
            if !NOT_CONTENTS.split(' ').any(|other| other == name) {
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

fn start_holder(
    mut command: Command,
    lists: Vec<Vec<Offer>>,
) -> io::Result<(Pid, Receiver<io::Result<ClipId>>)> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let (pid, (sender, answer)) = (Pid::from_child(&child), mpsc::channel());
    std::thread::Builder::new().name("clipboard".to_owned()).spawn(move || {
        let _ = sender.send(hand_over(&mut child, lists));
        child.wait()
    })?;
    Ok((pid, answer))
}

fn hand_over(holder: &mut Child, lists: Vec<Vec<Offer>>) -> io::Result<ClipId> {
    let (mut input, output) =
        holder.stdin.take().zip(holder.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    lists.into_iter().try_for_each(|offers| write_all(&mut input, &offers))?;
    drop(input);
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    line.trim().parse().map_err(|_| io::Error::other("its holder did not get it"))
}
