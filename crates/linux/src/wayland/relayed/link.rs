//! The host's connection to one relay.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::timing::RELAY_ANSWER_LIMIT;
use platform::{Code, Error, Notifier, Result, StopToken};
use relay::control::{self, Answer, Call, Message, Refusal, Request, VERSION};
use relay::packet;

use super::join::Joins;
use crate::apps;
use crate::wayland::Wayland;

pub struct Link {
    /// The relay's process.
    pub pid: u32,
    socket: OwnedFd,
    is_open: AtomicBool,
    last_id: AtomicU64,
    waiting: Mutex<HashMap<u64, (Notifier, Option<Reply>)>>,
    last_windows: Mutex<Vec<control::Window>>,
    pub joins: Joins,
}

pub struct Reply {
    pub outcome: Result<Answer, Refusal>,
    pub files: Vec<OwnedFd>,
}

/// A call whose reply is still to come.
pub struct Pending<'a> {
    link: &'a Link,
    id: u64,
    stop: &'a StopToken,
}

impl std::fmt::Debug for Link {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "relay {}", self.pid)
    }
}

impl Link {
    /// Connects to a relay. `PermissionDenied` if another program than ours listens there, since a
    /// relay is believed about whose windows it has.
    pub fn open(path: &Path, program: &Path, wayland: Weak<Wayland>) -> io::Result<Arc<Self>> {
        let socket = packet::connect(path)?;
        let is_ours = |pid: &u32| packet::program_of(*pid).is_some_and(|it| it == program);
        let pid = packet::peer(&socket).filter(is_ours).ok_or(io::ErrorKind::PermissionDenied)?;
        let link = Arc::new(Self {
            pid,
            socket,
            is_open: AtomicBool::new(true),
            last_id: AtomicU64::new(0),
            waiting: Mutex::default(),
            last_windows: Mutex::default(),
            joins: Joins::default(),
        });
        let reader = Arc::clone(&link);
        std::thread::Builder::new().name("relay".into()).spawn(move || reader.read(&wayland))?;
        Ok(link)
    }

    fn read(self: Arc<Self>, wayland: &Weak<Wayland>) {
        let mut room = vec![0; packet::LARGEST];
        while let Ok((bytes, mut files)) = packet::receive(&self.socket, &mut room) {
            match (serde_json::from_slice(bytes), wayland.upgrade()) {
                (Ok(Message::Reply(id, outcome)), _) => {
                    if let Some((notifier, reply)) = self.waiting.lock().get_mut(&id) {
                        *reply = Some(Reply { outcome, files });
                        notifier.notify();
                    }
                }
                (Ok(Message::Fetch { token, format }), Some(wayland)) => {
                    files
                        .pop()
                        .into_iter()
                        .for_each(|pipe| wayland.serve_app(token, format.clone(), pipe));
                }
                (Ok(Message::Copied { token, formats }), Some(wayland)) => {
                    wayland.relays.clipboards.note_copy(&self, token, formats);
                }
                _ => {}
            }
        }
        self.close();
    }

    pub fn is_open(&self) -> bool {
        self.is_open.load(Ordering::SeqCst)
    }

    pub fn close(&self) {
        self.is_open.store(false, Ordering::SeqCst);
        let _ = rustix::net::shutdown(&self.socket, rustix::net::Shutdown::Both);
        self.waiting.lock().values().for_each(|(notifier, _)| notifier.notify());
    }

    /// Sends a request. After an error it has not left.
    pub fn begin<'a>(
        &'a self,
        request: Request,
        file: Option<OwnedFd>,
        stop: &'a StopToken,
    ) -> Result<Pending<'a>> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        self.waiting.lock().insert(id, (stop.notifier().clone(), None));
        let pending = Pending { link: self, id, stop };
        let bytes =
            serde_json::to_vec(&Call { version: VERSION, id, request }).map_err(|_| lost())?;
        packet::send(&self.socket, &bytes, file.as_slice()).map(|_| pending).map_err(|_| lost())
    }

    pub fn call(&self, request: Request, file: Option<OwnedFd>, stop: &StopToken) -> Result<Reply> {
        self.begin(request, file, &stop.within(RELAY_ANSWER_LIMIT))?.wait()
    }

    /// The relay's windows, or its last list if it does not answer.
    pub fn windows(&self) -> Vec<control::Window> {
        let list =
            || self.call(Request::List, None, &StopToken::after(RELAY_ANSWER_LIMIT))?.answer();
        let answer = (!apps::is_stopped(self.pid)).then(list);
        let mut last = self.last_windows.lock();
        if let Some(Ok(Answer::Windows(windows))) = answer {
            *last = windows;
        }
        last.clone()
    }
}

impl Pending<'_> {
    /// Fails with `APP_NOT_RESPONDING` at the deadline.
    pub fn wait(self) -> Result<Reply> {
        let reply = || {
            let reply = self.link.waiting.lock().get_mut(&self.id)?.1.take();
            reply.map(Ok).or_else(|| (!self.link.is_open()).then(|| Err(lost())))
        };
        self.stop.wait_for(reply).map_err(|error| match error.code {
            Code::Timeout => Code::AppNotResponding.into(),
            _ => error,
        })?
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        self.link.waiting.lock().remove(&self.id);
    }
}

impl Reply {
    pub fn answer(self) -> Result<Answer> {
        self.outcome.map_err(|refusal| match refusal {
            Refusal::Gone => Error::new(Code::WindowNotFound, "The window closed."),
            Refusal::PersonActive => {
                Error::new(Code::PersonActive, "The person turned to the app.")
            }
            Refusal::Busy => {
                Error::new(Code::LaneBusy, "A call is using another window of the app.")
            }
            Refusal::Behind => Code::AppNotResponding.into(),
            Refusal::Unsupported => Code::ForegroundRequired.into(),
            Refusal::Invalid => Error::new(
                Code::DesktopRequestFailed,
                "The app's relay does not know that request.",
            ),
        })
    }
}

fn lost() -> Error {
    Error::new(Code::DesktopRequestFailed, "The connection to the app's relay has ended.")
}
