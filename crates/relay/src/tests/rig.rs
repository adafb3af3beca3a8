//! A relay with one app, which has one window, a keyboard, a pointer and a data device.

use std::collections::BTreeMap;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use wayland_client::Proxy;
use wayland_client::backend::protocol::{Interface, MessageDesc};
use wayland_client::protocol::wl_display::WlDisplay;

use crate::channel::Channel;
use crate::connection::Side;
use crate::control::{self, Answer, Call, Event, Refusal, Request, VERSION, WindowRequest};
use crate::objects::FIRST_EVENT_ID;
use crate::relay::Relay;
use crate::wire::Argument::{self, File, NewId, Object, Word};
use crate::wire::Message;
use crate::{interfaces, packet};

const COMPOSITOR: u32 = 3;
const BASE: u32 = 4;
pub const APP_KEYBOARD: u32 = 8;
pub const POOL: u32 = 11;
pub const BUFFER: u32 = 12;
pub const SURFACE: u32 = 13;
pub const SHELL: u32 = 14;
pub const TOPLEVEL: u32 = 15;
/// The size of the person's key map.
pub const THEIR_KEYMAP: u32 = 7;

pub type Heard = Vec<(&'static str, Message)>;

/// An app or a compositor. It panics at whatever would make libwayland end the connection.
pub struct Peer {
    pub channel: Channel,
    pub objects: BTreeMap<u32, &'static Interface>,
    side: Side,
}

pub struct Rig {
    pub relay: Relay,
    pub app: Peer,
    pub compositor: Peer,
    pub host: (u64, OwnedFd),
    pub window: u32,
    connection: u64,
    now: Instant,
}

pub fn file() -> OwnedFd {
    rustix::fs::memfd_create("test", rustix::fs::MemfdFlags::CLOEXEC).unwrap()
}

pub fn words<const COUNT: usize>(all: [u32; COUNT]) -> [Argument; COUNT] {
    all.map(Word)
}

pub fn names(heard: &Heard) -> Vec<&'static str> {
    heard.iter().map(|it| it.0).collect()
}

impl Peer {
    fn new(side: Side) -> (Self, OwnedFd) {
        let (own, other) = UnixStream::pair().unwrap();
        [&own, &other].into_iter().for_each(|it| it.set_nonblocking(true).unwrap());
        let objects = BTreeMap::from([(1, WlDisplay::interface())]);
        (Self { channel: Channel::new(own.into()), objects, side }, other.into())
    }

    /// The messages that this side can send for an interface.
    pub fn vocabulary(&self, interface: &Interface) -> &'static [MessageDesc] {
        if self.side == Side::App { interface.requests } else { interface.events }
    }

    /// The next id for an object of this side's making.
    pub fn next_id(&self) -> u32 {
        self.next_of(self.side)
    }

    fn next_of(&self, maker: Side) -> u32 {
        let first = if maker == Side::App { 1 } else { FIRST_EVENT_ID };
        (first..).find(|id| !self.objects.contains_key(id)).unwrap()
    }

    pub fn say(&mut self, object: u32, name: &str, arguments: Vec<Argument>) {
        let all = self.vocabulary(self.objects[&object]);
        let opcode = all.iter().position(|it| it.name == name).unwrap();
        let message = Message { object, opcode: opcode as u16, arguments };
        self.note(&message, &all[opcode]);
        self.channel.queue(message);
        self.channel.flush();
    }

    fn note(&mut self, message: &Message, description: &MessageDesc) {
        let bound = || interfaces::global(&message.text(1)).map(|it| it.0);
        let child = interfaces::child(self.objects[&message.object], description).or_else(bound);
        for argument in &message.arguments {
            if let (NewId(id), Some(child)) = (argument, child) {
                self.objects.insert(*id, child);
            }
        }
    }

    pub fn hear(&mut self) -> Heard {
        self.channel.read().expect("the connection has ended");
        let (mut heard, is_app) = (Heard::new(), self.side == Side::App);
        loop {
            let describe = |id, opcode: u16| {
                let interface = self.objects.get(&id)?;
                (if is_app { interface.events } else { interface.requests })
                    .get(usize::from(opcode))
            };
            let Some((message, description)) = self.channel.unparsed.take(describe).unwrap() else {
                return heard;
            };
            for argument in &message.arguments {
                match argument {
                    Object(id @ 1..) => assert!(self.objects.contains_key(id), "{message:?}"),
                    NewId(id) => assert_eq!(
                        *id,
                        self.next_of(if is_app { Side::Compositor } else { Side::App })
                    ),
                    Argument::Bytes(bytes) => assert!(bytes.len() < 4000),
                    _ => {}
                }
            }
            self.note(&message, description);
            heard.push((description.name, message));
        }
    }
}

impl Rig {
    pub fn new() -> Self {
        let ((app, to_app), (compositor, to_compositor)) =
            (Peer::new(Side::App), Peer::new(Side::Compositor));
        let mut relay = Relay::default();
        let (connection, host) =
            (relay.add_connection(77, to_app, to_compositor), connect(&mut relay));
        let mut rig =
            Self { relay, app, compositor, host, window: 0, connection, now: Instant::now() };
        rig.app.say(1, "get_registry", vec![NewId(2)]);
        let globals =
            ["wl_compositor", "xdg_wm_base", "wl_shm", "wl_seat", "wl_data_device_manager"];
        let [_, _, shm, seat, manager] = globals.map(|name| rig.bind(name));
        rig.app.say(seat, "get_keyboard", vec![NewId(APP_KEYBOARD)]);
        rig.app.say(seat, "get_pointer", vec![NewId(9)]);
        rig.app.say(manager, "get_data_device", vec![NewId(10), Object(seat)]);
        rig.app.say(shm, "create_pool", vec![NewId(POOL), File(file()), Word(32_000)]);
        rig.app.say(
            POOL,
            "create_buffer",
            [NewId(BUFFER)].into_iter().chain(words([0, 100, 80, 400, 0])).collect(),
        );
        assert_eq!(rig.add_window(), SURFACE);
        rig.draw(SURFACE, BUFFER);
        rig.requests();
        rig.compositor.say(APP_KEYBOARD, "keymap", vec![Word(1), File(file()), Word(THEIR_KEYMAP)]);
        rig.events();
        let Some(Ok(Answer::Windows(windows))) = rig.call(Request::List) else { panic!("no list") };
        rig.window = windows[0].number;
        rig
    }

    pub fn reconnect(&mut self) {
        self.relay.drop_host(self.host.0);
        self.host = connect(&mut self.relay);
    }

    pub fn bind(&mut self, name: &str) -> u32 {
        let (id, version) = (self.app.next_id(), interfaces::global(name).unwrap().1);
        self.app.say(2, "bind", vec![Word(1), Argument::text(name), Word(version), NewId(id)]);
        self.requests();
        id
    }

    /// Makes a window that is not drawn yet, and gives its surface.
    pub fn add_window(&mut self) -> u32 {
        let surface = self.app.next_id();
        self.app.say(COMPOSITOR, "create_surface", vec![NewId(surface)]);
        self.app.say(BASE, "get_xdg_surface", vec![NewId(surface + 1), Object(surface)]);
        self.app.say(surface + 1, "get_toplevel", vec![NewId(surface + 2)]);
        self.app.say(surface, "commit", Vec::new());
        surface
    }

    pub fn draw(&mut self, surface: u32, buffer: u32) {
        self.app.say(surface, "attach", vec![Object(buffer), Word(0), Word(0)]);
        self.app.say(surface, "commit", Vec::new());
    }

    /// Runs one round of the relay's loop.
    pub fn turn(&mut self) {
        self.relay.read_connection(self.connection, Side::Compositor);
        // A read ends at each message that has a file.
        (0..3).for_each(|_| self.relay.read_connection(self.connection, Side::App));
        self.relay.read_host(self.host.0, self.now);
        self.relay.finish_round(self.now);
    }

    pub fn pass(&mut self, time: Duration) {
        self.now += time;
        self.turn();
    }

    pub fn events(&mut self) -> Heard {
        self.turn();
        drain(&mut self.app)
    }

    pub fn requests(&mut self) -> Heard {
        self.turn();
        drain(&mut self.compositor)
    }

    /// Sends a packet as the host, and gives the reply if one comes at once.
    pub fn send(&mut self, bytes: &[u8]) -> Option<Result<Answer, Refusal>> {
        let _ = packet::send(&self.host.1, bytes, &[] as &[OwnedFd]);
        self.turn();
        let mut room = vec![0; packet::LARGEST];
        loop {
            let (bytes, _) = packet::receive(&self.host.1, &mut room).ok()?;
            if let control::Message::Reply(_, reply) = serde_json::from_slice(bytes).unwrap() {
                return Some(reply);
            }
        }
    }

    pub fn call(&mut self, request: Request) -> Option<Result<Answer, Refusal>> {
        self.send(&serde_json::to_vec(&Call { version: VERSION, id: 1, request }).unwrap())
    }

    pub fn ask(&mut self, request: WindowRequest) -> Result<Answer, Refusal> {
        self.call(Request::Window(self.window, request)).unwrap()
    }

    pub fn input(&mut self, events: Vec<Event>) -> Result<Answer, Refusal> {
        self.ask(WindowRequest::Input { turn: 0, events })
    }
}

fn drain(peer: &mut Peer) -> Heard {
    let mut all = Heard::new();
    while rustix::io::ioctl_fionread(&peer.channel.socket).unwrap() > 0 {
        all.extend(peer.hear());
    }
    all.extend(peer.hear());
    all
}

fn connect(relay: &mut Relay) -> (u64, OwnedFd) {
    let (own, other) =
        socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::NONBLOCK, None)
            .unwrap();
    (relay.add_host(other), own)
}
