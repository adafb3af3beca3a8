//! What relayed apps paste. A compositor shows its clipboard only to the app with the real focus,
//! so the host serves it. An app's private copy takes its place until something else is copied.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::timing::RELAY_ANSWER_LIMIT;
use platform::{Code, Notifier, Permit, Result, StopToken, Window};
use relay::control::{Request, WindowRequest};

use super::Relayed;
use super::link::Link;
use crate::wayland::clipboard::Contents;
use crate::wayland::{Wayland, failed, spawn};

const TEXT_FORMATS: [&str; 3] = ["text/plain;charset=utf-8", "text/plain", "UTF8_STRING"];

#[derive(Default)]
pub struct AppClipboards {
    /// Makes tokens that differ from another host's.
    tokens: RandomState,
    /// The desktop's count of copies at the latest action.
    desktop_copies: AtomicU64,
    copy: Mutex<Option<PrivateCopy>>,
    texts: Mutex<Vec<Weak<OfferedText>>>,
}

/// What an app has copied during an action.
#[derive(Clone)]
pub struct PrivateCopy {
    link: Arc<Link>,
    token: u64,
    pub formats: Vec<String>,
    /// The desktop's count of copies at that time.
    desktop_copies: u64,
}

/// Text that one app can paste for as long as this is kept.
pub struct OfferedText {
    token: u64,
    text: String,
    is_fetched: AtomicBool,
    notifier: Notifier,
}

impl OfferedText {
    pub fn await_fetch(&self, stop: &StopToken) -> bool {
        stop.wait_for(|| self.is_fetched.load(Ordering::SeqCst).then_some(())).is_ok()
    }
}

impl PrivateCopy {
    /// A pipe from the app.
    pub fn receive(&self, format: &str) -> Result<OwnedFd> {
        let (reader, writer) = io::pipe().map_err(failed)?;
        self.send_to(format, writer.into()).map(|()| reader.into())
    }

    fn send_to(&self, format: &str, pipe: OwnedFd) -> Result<()> {
        let request = Request::ReadCopy { token: self.token, format: format.to_owned() };
        self.link
            .call(request, Some(pipe), &StopToken::after(RELAY_ANSWER_LIMIT))?
            .answer()
            .map(drop)
    }
}

impl AppClipboards {
    pub fn note_copy(&self, link: &Arc<Link>, token: u64, formats: Vec<String>) {
        let (mut copy, desktop_copies) =
            (self.copy.lock(), self.desktop_copies.load(Ordering::SeqCst));
        match formats.is_empty() {
            true => drop(copy.take_if(|it| it.token == token)),
            false => {
                *copy = Some(PrivateCopy { link: Arc::clone(link), token, formats, desktop_copies })
            }
        }
    }
}

impl Wayland {
    /// An app's private copy, if that is newer than what the desktop's clipboard holds.
    pub(in crate::wayland) fn private_copy(&self, desktop: &Contents) -> Option<PrivateCopy> {
        let copy = self.relays.clipboards.copy.lock().clone();
        copy.filter(|it| it.desktop_copies == desktop.copies && it.link.is_open())
    }

    /// The pids of the relayed apps of which one has made the latest copy. No compositor tells
    /// that of other apps.
    pub(in crate::wayland) fn relayed_clipboard_owners(&self) -> Vec<u32> {
        if let Some(copy) = self.private_copy(&self.clipboard_contents().unwrap_or_default()) {
            return copy.link.windows().iter().map(|it| it.pid).collect();
        }
        let windows = self.relays.links().into_iter().flat_map(|link| link.windows());
        windows.filter(|it| it.serves_clipboard).map(|it| it.pid).collect()
    }

    /// Begins an action in the window, and gives its app the latest copy to paste.
    pub(in crate::wayland) fn prepare_relayed(
        &self,
        window: &Window,
        permit: &Permit,
    ) -> Result<()> {
        let stop = permit.stop();
        permit.waiting(|session| self.begin_relayed_action(window, session, stop))?;
        let (_, relayed) = self.find_relayed(window)?;
        if relayed.window.serves_clipboard {
            // The app drops what the person copied there as soon as it copies anything else.
            permit.session().let_go(stop, |permit| self.hand_clipboard_to_holder(permit));
        }
        let (clipboards, desktop) =
            (&self.relays.clipboards, self.clipboard_contents().unwrap_or_default());
        clipboards.desktop_copies.store(desktop.copies, Ordering::SeqCst);
        let (token, formats) = match self.private_copy(&desktop) {
            Some(copy) => (copy.token, copy.formats),
            None => {
                (clipboards.tokens.hash_one((desktop.copies, &desktop.formats)), desktop.formats)
            }
        };
        relayed.ask(WindowRequest::Offer { token, formats }, stop).map(drop)
    }

    pub(super) fn offer_text(
        &self,
        relayed: &Relayed,
        text: &str,
        stop: &StopToken,
    ) -> Result<Arc<OfferedText>> {
        let (token, notifier) = (RandomState::new().hash_one(text), stop.notifier().clone());
        let offered = Arc::new(OfferedText {
            token,
            text: text.to_owned(),
            is_fetched: AtomicBool::new(false),
            notifier,
        });
        let mut texts = self.relays.clipboards.texts.lock();
        texts.retain(|it| it.strong_count() > 0);
        texts.push(Arc::downgrade(&offered));
        drop(texts);
        relayed.ask(
            WindowRequest::Offer { token, formats: TEXT_FORMATS.map(str::to_owned).into() },
            stop,
        )?;
        Ok(offered)
    }

    /// Writes what an app was offered to its pipe, on a thread of its own.
    pub(super) fn serve_app(self: &Arc<Self>, token: u64, format: String, pipe: OwnedFd) {
        let wayland = Arc::clone(self);
        // After a failure the pipe closes, and the app pastes nothing.
        let _ = spawn("transfer", move || drop(wayland.transfer(token, &format, pipe)));
    }

    fn transfer(&self, token: u64, format: &str, pipe: OwnedFd) -> Result<()> {
        let clipboards = &self.relays.clipboards;
        let copy = clipboards.copy.lock().clone().filter(|it| it.token == token);
        if let Some(copy) = copy {
            return copy.send_to(format, pipe);
        }
        rustix::io::ioctl_fionbio(&pipe, false).map_err(failed)?;
        let text =
            clipboards.texts.lock().iter().filter_map(Weak::upgrade).find(|it| it.token == token);
        if let Some(offered) = text {
            File::from(pipe).write_all(offered.text.as_bytes()).map_err(failed)?;
            offered.is_fetched.store(true, Ordering::SeqCst);
            offered.notifier.notify();
            return Ok(());
        }
        // What the person has copied since the offer is not the agent's to paste.
        let is_offered =
            |it: &Contents| clipboards.tokens.hash_one((it.copies, &it.formats)) == token;
        let bytes = self.read_format(format, is_offered)?.ok_or(Code::ClipboardUnreadable)?;
        File::from(pipe).write_all(&bytes).map_err(failed)
    }
}
