//! The clipboard. A compositor keeps no contents: their owner hands them out on request.

pub mod data_control;
mod holder;

use std::io;
use std::os::fd::OwnedFd;

use platform::timing::CLIPBOARD_OWNER_ANSWER_LIMIT;
use platform::{
    Clip, ClipFormat, ClipId, Clipboard, Code, Error, Permit, Process, Result, StopToken,
};

pub use self::holder::holder_main;
use self::holder::{HolderRequest, MimeData, write_all};
use super::Wayland;
use super::bus::read_pipe;
use crate::clip::{self, MOST_BYTES};

/// What is on the clipboard.
#[derive(Clone, Default)]
pub struct Contents {
    /// Rises whenever something is copied.
    pub copies: u64,
    pub formats: Vec<String>,
}

/// What the owner of the clipboard is told.
pub enum OwnerEvent {
    /// A reader wants this format written to the pipe. The last part must be dropped afterwards.
    Send(String, OwnedFd, Box<dyn Send>),
    /// Something else was copied, or the compositor has gone.
    Cancel,
}

/// A way to the clipboard that needs no focus.
pub trait ClipboardAccess: Send {
    fn contents(&mut self) -> Result<Contents>;

    /// A pipe from the owner of the contents as they were last asked for.
    fn receive(&mut self, format: &str) -> Result<OwnedFd>;

    /// Takes the clipboard, and returns once these formats are on offer. `on_event` is called on
    /// another thread.
    fn own(
        self: Box<Self>,
        formats: Vec<String>,
        on_event: Box<dyn Fn(OwnerEvent) + Send>,
    ) -> Result<()>;
}

impl Wayland {
    fn with_clipboard<T>(
        &self,
        work: impl FnOnce(&mut dyn ClipboardAccess, Contents) -> Result<T>,
    ) -> Result<T> {
        let mut slot = self.clipboard_access.lock();
        let kept = slot.take().and_then(|mut clipboard_access| {
            Some((clipboard_access.contents().ok()?, clipboard_access))
        });
        let open = || {
            self.compositor.clipboard_access().and_then(|mut clipboard_access| {
                Ok((clipboard_access.contents()?, clipboard_access))
            })
        };
        let (contents, clipboard_access) = kept.map_or_else(open, Ok)?;
        work(&mut **slot.insert(clipboard_access), contents)
    }

    pub(super) fn clipboard_contents(&self) -> Result<Contents> {
        self.with_clipboard(|_, contents| Ok(contents))
    }

    /// One format of the clipboard. None unless its contents are the `wanted` ones.
    pub(super) fn read_format(
        &self,
        format: &str,
        wanted: impl Fn(&Contents) -> bool,
    ) -> Result<Option<Vec<u8>>> {
        let pipe = self.with_clipboard(|access, contents| {
            wanted(&contents).then(|| access.receive(format)).transpose()
        })?;
        pipe.map(|pipe| fetch(pipe, MOST_BYTES)).transpose()
    }

    /// Has a holder serve the clipboard as it is, in place of the app that it was copied in.
    pub(super) fn hand_clipboard_to_holder(&self, permit: &Permit) -> Result<ClipId> {
        let offers = self.every_format(permit.stop())?;
        let contents = move |input: &mut _| write_all(input, &offers);
        clip::hand_to_holder(self.helper.command("clipboard-holder"), contents, permit)
    }

    fn every_format(&self, stop: &StopToken) -> Result<Vec<MimeData>> {
        self.with_clipboard(|clipboard_access, contents| {
            let (mut offers, mut room) = (Vec::new(), MOST_BYTES);
            for format in contents.formats.into_iter().filter(|it| clip::is_contents(it)) {
                stop.check()?;
                let bytes = fetch(clipboard_access.receive(&format)?, room)?;
                room -= bytes.len();
                offers.push((format, bytes));
            }
            match clipboard_access.contents()?.copies == contents.copies {
                true => Ok(offers),
                false => Err(Error::new(Code::PersonActive, "Something was copied just now.")),
            }
        })
    }
}

fn fetch(pipe: OwnedFd, room: usize) -> Result<Vec<u8>> {
    let bytes = read_pipe(pipe, room, CLIPBOARD_OWNER_ANSWER_LIMIT)?.ok_or_else(clip::silent)?;
    if bytes.len() > room { Err(clip::too_large()) } else { Ok(bytes) }
}

impl Clipboard for Wayland {
    fn read_clipboard(&self, format: ClipFormat, _stop: &StopToken) -> Result<Option<Clip>> {
        self.with_clipboard(|clipboard_access, contents| {
            let copy = self.private_copy(&contents);
            let formats = copy.as_ref().map_or(contents.formats, |copy| copy.formats.clone());
            let offered: Vec<_> = formats.into_iter().map(|it| (it.clone(), it)).collect();
            let Some((name, as_offered)) = clip::choose(format, &offered)? else { return Ok(None) };
            let pipe = match copy {
                Some(copy) => copy.receive(as_offered),
                None => clipboard_access.receive(as_offered),
            };
            Ok(clip::decode(format, name, fetch(pipe?, MOST_BYTES)?))
        })
    }

    fn clipboard_changes(&self) -> u64 {
        self.with_clipboard(|_, contents| Ok(contents.copies)).unwrap_or_default()
    }

    fn clipboard_owners(&self) -> Vec<Process> {
        self.relayed_clipboard_owners().into_iter().filter_map(crate::apps::process).collect()
    }

    fn write_clipboard(&self, clip: &Clip, keep_earlier: bool, permit: &Permit) -> Result<ClipId> {
        self.with_clipboard(|_, _| Ok(()))?;
        let mut offers: Vec<MimeData> =
            clip::formats_of(clip).into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
        if let Clip::Text(text) = clip {
            offers.push(("text/plain".into(), text.clone().into_bytes()));
        }
        let earlier = keep_earlier.then(|| self.every_format(permit.stop())).transpose()?;
        let contents = move |input: &mut _| -> io::Result<()> {
            [Some(offers), earlier].iter().flatten().try_for_each(|offers| write_all(input, offers))
        };
        clip::hand_to_holder(self.helper.command("clipboard-holder"), contents, permit)
    }

    fn clipboard_reads(&self, clip: ClipId, _pid: u32) -> Result<Option<usize>> {
        Ok(HolderRequest::IsThere.ask(&self.socket, clip).then_some(0))
    }

    fn counts_clipboard_reads(&self) -> bool {
        false
    }

    fn restore_clipboard(&self, clip: ClipId) -> Result<bool> {
        Ok(HolderRequest::Restore.ask(&self.socket, clip))
    }
}
