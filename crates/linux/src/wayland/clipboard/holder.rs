//! The process that owns what we put on the clipboard, until something else is copied.
//!
//! While those contents are there, it takes questions on a socket beside the compositor's.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::SystemTime;

use platform::timing::CLIPBOARD_OWNER_ANSWER_LIMIT;
use platform::{ClipId, Result};

use super::OwnerEvent;
use crate::wayland::compositor::{self, Compositor};
use crate::wayland::{Socket, failed, spawn};

/// A format and its bytes.
pub type MimeData = (String, Vec<u8>);

/// A format that is offered for a moment to empty the clipboard, since a desktop brings back text
/// whose owner has gone.
const NOTHING: &str = "application/x-desktop-tools-nothing";

/// What a host can ask of the holder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HolderRequest {
    IsThere,
    Restore,
}

enum HolderEvent {
    /// With the number of the offering that it is for.
    OwnerEvent(usize, OwnerEvent),
    HolderRequest(UnixStream),
}

impl HolderRequest {
    /// Sends the request to the holder of `clip`. False once those contents are off the clipboard.
    pub fn ask(self, socket: &Socket, clip: ClipId) -> bool {
        let ask = || -> io::Result<()> {
            let mut holder = UnixStream::connect(address(socket, clip))?;
            holder.set_read_timeout(Some(CLIPBOARD_OWNER_ANSWER_LIMIT))?;
            holder.write_all(&[self as u8])?;
            holder.read_exact(&mut [0])
        };
        ask().is_ok()
    }
}

fn address(socket: &Socket, clip: ClipId) -> PathBuf {
    socket.folder().join(format!("desktop-tools-clip-{clip:x}"))
}

/// The body of the `clipboard-holder` subcommand. Standard input has the contents, then any earlier
/// ones. Standard output gets the id, once they are on the clipboard.
pub fn holder_main(socket: &Path) -> ExitCode {
    let mut input = io::stdin().lock();
    let (Ok(offers), Ok(socket)) = (read_all(&mut input), Socket::at(socket)) else {
        return ExitCode::FAILURE;
    };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let id = u64::from(now.as_millis() as u32) << 22 | u64::from(std::process::id());
    let served = serve(&socket, id, offers, read_all(&mut input).ok());
    let _ = std::fs::remove_file(address(&socket, id));
    if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn serve(
    socket: &Socket,
    id: ClipId,
    offers: Vec<MimeData>,
    mut earlier: Option<Vec<MimeData>>,
) -> Result<()> {
    let (compositor, (sender, events)) = (compositor::identify(socket)?, mpsc::channel());
    let (listener, asker) =
        (UnixListener::bind(address(socket, id)).map_err(failed)?, sender.clone());
    spawn("questions", move || {
        drop(
            listener
                .incoming()
                .flatten()
                .try_for_each(|it| asker.send(HolderEvent::HolderRequest(it))),
        )
    })?;
    offer(&*compositor, &offers, 0, &sender)?;
    let mut offerings = vec![Arc::new(offers)];
    let _ = writeln!(io::stdout(), "{id}");
    for each in events {
        match each {
            HolderEvent::OwnerEvent(number, OwnerEvent::Cancel)
                if number + 1 == offerings.len() =>
            {
                break;
            }
            HolderEvent::OwnerEvent(_, OwnerEvent::Cancel) => {}
            HolderEvent::OwnerEvent(number, OwnerEvent::Send(format, pipe, done)) => {
                let offers = Arc::clone(&offerings[number]);
                // A reader that stalls must keep no other waiting.
                spawn("transfer", move || {
                    let bytes =
                        offers.iter().find(|(name, _)| *name == format).map_or(&[][..], |it| &it.1);
                    let _ = rustix::io::ioctl_fionbio(&pipe, false);
                    let _ = File::from(pipe).write_all(bytes);
                    drop(done);
                })?;
            }
            HolderEvent::HolderRequest(mut host) if offerings.len() == 1 => {
                let mut question = [0];
                let _ = host
                    .set_read_timeout(Some(CLIPBOARD_OWNER_ANSWER_LIMIT))
                    .and_then(|()| host.read_exact(&mut question));
                let back = earlier.take_if(|_| question == [HolderRequest::Restore as u8]);
                let is_empty = back.as_ref().is_some_and(Vec::is_empty);
                if let Some(back) = back {
                    let back = if is_empty { vec![(NOTHING.to_owned(), Vec::new())] } else { back };
                    offer(&*compositor, &back, 1, &sender)?;
                    offerings.push(Arc::new(back));
                    let _ = std::fs::remove_file(address(socket, id));
                }
                let _ = host.write_all(&[1]);
                if is_empty {
                    break;
                }
            }
            HolderEvent::HolderRequest(_) => {}
        }
    }
    Ok(())
}

fn offer(
    compositor: &dyn Compositor,
    offers: &[MimeData],
    number: usize,
    sender: &Sender<HolderEvent>,
) -> Result<()> {
    let (formats, sender) =
        (offers.iter().map(|(format, _)| format.clone()).collect(), sender.clone());
    compositor.clipboard_access()?.own(
        formats,
        Box::new(move |request| drop(sender.send(HolderEvent::OwnerEvent(number, request)))),
    )
}

/// Writes offers for the holder: the count, then each format and its bytes, every one after its
/// length.
pub fn write_all(output: &mut impl Write, offers: &[MimeData]) -> io::Result<()> {
    output.write_all(&offers.len().to_ne_bytes())?;
    for part in offers.iter().flat_map(|(format, bytes)| [format.as_bytes(), bytes]) {
        output.write_all(&part.len().to_ne_bytes())?;
        output.write_all(part)?;
    }
    Ok(())
}

fn read_all(input: &mut impl Read) -> io::Result<Vec<MimeData>> {
    fn number(input: &mut impl Read) -> io::Result<usize> {
        let mut bytes = [0; size_of::<usize>()];
        input.read_exact(&mut bytes).map(|()| usize::from_ne_bytes(bytes))
    }
    fn part(input: &mut impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; number(input)?];
        input.read_exact(&mut bytes).map(|()| bytes)
    }
    (0..number(input)?)
        .map(|_| Ok((String::from_utf8_lossy(&part(input)?).into_owned(), part(input)?)))
        .collect()
}
