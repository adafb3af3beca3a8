//! A relay's apps and hosts, and what passes between them.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::OwnedFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

use crate::app::App;
use crate::connection::{Connection, Side};
use crate::control::{Answer, Call, Message, Refusal, Request, VERSION};
use crate::packet;

/// A message for hosts.
pub struct Notice {
    /// None for all of them.
    pub host: Option<u64>,
    pub message: Message,
    pub files: Vec<Rc<OwnedFd>>,
}

/// A host's call, by the host's number and the call's id.
#[derive(Clone, Copy)]
pub struct Caller {
    pub host: u64,
    pub id: u64,
}

impl Caller {
    pub fn reply(self, answer: Result<Answer, Refusal>) -> Notice {
        Notice {
            host: Some(self.host),
            message: Message::Reply(self.id, answer),
            files: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct Relay {
    /// By pid. A terminal and what it starts are several.
    apps: BTreeMap<u32, App>,
    hosts: BTreeMap<u64, OwnedFd>,
    notices: Vec<Notice>,
    /// The number of the latest host or connection.
    last_number: u64,
}

impl Relay {
    pub fn has_apps(&self) -> bool {
        !self.apps.is_empty()
    }

    pub fn connections(&self) -> impl Iterator<Item = &Connection> {
        self.apps.values().flat_map(|app| &app.connections)
    }

    pub fn hosts(&self) -> impl Iterator<Item = (u64, &OwnedFd)> {
        self.hosts.iter().map(|(number, socket)| (*number, socket))
    }

    pub fn add_connection(&mut self, pid: u32, app: OwnedFd, compositor: OwnedFd) -> u64 {
        self.last_number += 1;
        let connection = Connection::new(self.last_number, app, compositor);
        self.apps.entry(pid).or_default().connections.push(connection);
        self.last_number
    }

    pub fn add_host(&mut self, socket: OwnedFd) -> u64 {
        self.last_number += 1;
        self.hosts.insert(self.last_number, socket);
        self.last_number
    }

    pub fn read_connection(&mut self, number: u64, side: Side) {
        self.apps.values_mut().for_each(|app| app.read(number, side));
    }

    pub fn read_host(&mut self, host: u64, now: Instant) {
        let Some(socket) = self.hosts.get(&host) else { return };
        let mut room = vec![0; packet::LARGEST];
        let (bytes, mut files) = match packet::receive(socket, &mut room) {
            Ok(packet) => packet,
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
            Err(_) => return self.drop_host(host),
        };
        let Ok(value) = serde_json::from_slice::<serde_json::Value>(bytes) else {
            return self.drop_host(host);
        };
        let caller = Caller { host, id: value.get("id").and_then(|it| it.as_u64()).unwrap_or(0) };
        match serde_json::from_value::<Call>(value).ok().filter(|call| call.version == VERSION) {
            None => self.notices.push(caller.reply(Err(Refusal::Invalid))),
            Some(call) => {
                let serve = || self.serve(caller, call.request, files.pop(), now);
                // A fault of ours may cost a host its connection, but never an app.
                match catch_unwind(AssertUnwindSafe(serve)) {
                    Ok(reply) => self.notices.extend(reply),
                    Err(_) => self.drop_host(host),
                }
            }
        }
    }

    /// Carries out a request. None if its reply comes later.
    pub fn serve(
        &mut self,
        caller: Caller,
        request: Request,
        file: Option<OwnedFd>,
        now: Instant,
    ) -> Option<Notice> {
        let answer = match request {
            Request::List => Ok(Answer::Windows(
                self.apps.iter().flat_map(|(pid, app)| app.windows(*pid)).collect(),
            )),
            Request::End { pid } => {
                self.apps.get_mut(&pid).into_iter().for_each(|app| app.end_action(caller.host));
                Ok(Answer::Done)
            }
            Request::ReadCopy { token, format } => {
                let mut connections = self.apps.values_mut().flat_map(|app| &mut app.connections);
                let owner = connections.find(|it| it.has_copy(token)).zip(file);
                owner.ok_or(Refusal::Gone).and_then(|(it, pipe)| it.read_copy(&format, pipe))
            }
            Request::Window(number, request) => {
                match self.apps.values_mut().find(|app| app.has_window(number)) {
                    Some(app) => return app.serve(caller, number, request, now),
                    None => Err(Refusal::Gone),
                }
            }
        };
        Some(caller.reply(answer))
    }

    /// Does what is due, and writes all that waits. Apps come first, so that a reply shows that
    /// its events are on their way.
    pub fn finish_round(&mut self, now: Instant) {
        let mut notices = Vec::new();
        for app in self.apps.values_mut() {
            notices.extend(app.finish_round(now));
        }
        self.apps.retain(|_, app| !app.connections.is_empty());
        notices.append(&mut self.notices);
        for Notice { host, message, files } in notices {
            let bytes = serde_json::to_vec(&message).unwrap_or_default();
            let meant = self.hosts().filter(|it| host.is_none_or(|host| host == it.0));
            // A host that takes nothing more has frozen or gone.
            let failed = meant.filter(|it| packet::send(it.1, &bytes, &files).is_err());
            for host in Vec::from_iter(failed.map(|it| it.0)) {
                self.drop_host(host);
            }
        }
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.apps.values().filter_map(App::next_due).min()
    }

    pub fn drop_host(&mut self, host: u64) {
        self.hosts.remove(&host);
        self.apps.values_mut().for_each(|app| app.lose_host(host));
    }
}
