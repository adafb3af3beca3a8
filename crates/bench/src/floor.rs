//! The least that an inspect could take, measured without the product: the role, name, states and
//! place of each object in view, and the window's pixels. Finding those objects is not counted.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;

use atspi_common::State;
use serde::Serialize;
use serde::de::DeserializeOwned;
use testkit::Desk;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat};
use zbus::Message;
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type};

use crate::samples::{Samples, timed};
use crate::scenes::Scene;

const ROUNDS: usize = 20;
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const COMPONENT: &str = "org.a11y.atspi.Component";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const DAEMON: &str = "org.freedesktop.DBus";
const ROOT: &str = "/org/a11y/atspi/accessible/root";
const IN_WINDOW: u32 = 1;
/// Only a sheet has this many children.
const ENDLESS: i32 = 1_000_000;
/// An app's whole cache is the slower way past this many objects.
const LARGEST_CACHE: usize = 4 << 20;

type Object = (String, OwnedObjectPath);
type Area = (i32, i32, i32, i32);

/// Medians, in milliseconds.
pub struct Floor {
    pub objects: usize,
    pub bus: f64,
    pub capture: f64,
}

impl Floor {
    pub fn of(desk: &Desk, scene: &Scene) -> Self {
        let session = Bus::at(desk.variable("DBUS_SESSION_BUS_ADDRESS"));
        let launcher = object("org.a11y.Bus", "/org/a11y/bus");
        let address: String =
            session.ask(&launcher, "org.a11y.Bus", "GetAddress", &()).expect("a bus");
        let bus = Bus::at(&address);
        let root = bus.root_of(scene.pid);
        let own = bus.ask(&root, "org.a11y.atspi.Application", "GetApplicationBusAddress", &());
        let mut socket = match own.filter(|own: &String| own.starts_with("unix:path=")) {
            Some(own) => Socket::at(&own),
            None => Socket::at(&address).greeted(),
        };
        let objects = bus.in_view(bus.children(&root));

        let places = || objects.iter().map(|it| call(it, COMPONENT, "GetExtents", &IN_WINDOW));
        let facts = objects.iter().flat_map(|it| {
            let name = call(it, PROPERTIES, "Get", &(ACCESSIBLE, "Name"));
            [name, call(it, ACCESSIBLE, "GetRole", &()), call(it, ACCESSIBLE, "GetState", &())]
        });
        let one_by_one: Vec<_> = facts.chain(places()).collect();
        let mut time = Samples::of(ROUNDS, || timed(|| _ = socket.exchange(&one_by_one))).median();

        let cache = object(&root.0, "/org/a11y/atspi/cache");
        let items = call(&cache, "org.a11y.atspi.Cache", "GetItems", &());
        // An entry is longer than this, so a shorter answer cannot hold them all.
        let useful = objects.len() * 200..LARGEST_CACHE;
        let is_sheet = scene.name.contains("Calc");
        if !is_sheet && useful.contains(&socket.exchange(std::slice::from_ref(&items))) {
            let in_bulk: Vec<_> = places().chain([items]).collect();
            time =
                time.min(Samples::of(ROUNDS, || timed(|| _ = socket.exchange(&in_bulk))).median());
        }
        Self { objects: objects.len(), bus: time, capture: capture(desk, scene).median() }
    }
}

fn capture(desk: &Desk, scene: &Scene) -> Samples {
    let (server, _) = x11rb::connect(Some(desk.variable("DISPLAY"))).expect("the display");
    let size = desk.session.bounds(scene.window);
    let (window, width, height) = (scene.window as u32, size.width as u16, size.height as u16);
    Samples::of(ROUNDS, || {
        timed(|| {
            let asked = server.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0);
            asked.expect("the display").reply().expect("pixels");
        })
    })
}

fn object(app: &str, path: &str) -> Object {
    (app.to_owned(), path.try_into().expect("a path"))
}

fn call(
    of: &Object,
    interface: &str,
    member: &str,
    body: &(impl Serialize + DynamicType),
) -> Message {
    let build = || {
        Message::method_call(&of.1, member)?.destination(&*of.0)?.interface(interface)?.build(body)
    };
    build().expect("a message")
}

/// For the questions that are not timed.
struct Bus(Connection);

impl Bus {
    fn at(address: &str) -> Self {
        Self(Builder::address(address).and_then(Builder::build).expect("a bus"))
    }

    fn ask<T: DeserializeOwned + Type>(
        &self,
        (app, path): &Object,
        interface: &str,
        member: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<T> {
        let reply = self.0.call_method(Some(&**app), path, Some(interface), member, body).ok()?;
        reply.body().deserialize().ok()
    }

    fn root_of(&self, pid: u32) -> Object {
        let daemon = object(DAEMON, "/org/freedesktop/DBus");
        let is_it = |root: &Object| {
            self.ask(&daemon, DAEMON, "GetConnectionUnixProcessID", &root.0) == Some(pid)
                && !self.children(root).is_empty()
        };
        let roots = self.children(&object("org.a11y.atspi.Registry", ROOT));
        roots.into_iter().find(is_it).expect("the app's root")
    }

    fn children(&self, parent: &Object) -> Vec<Object> {
        self.ask(parent, ACCESSIBLE, "GetChildren", &()).unwrap_or_default()
    }

    fn area(&self, of: &Object) -> Area {
        self.ask(of, COMPONENT, "GetExtents", &IN_WINDOW).unwrap_or_default()
    }

    fn in_view(&self, mut open: Vec<Object>) -> Vec<Object> {
        let states = |it: &Object| self.ask::<Vec<u32>>(it, ACCESSIBLE, "GetState", &());
        let has = |it: &Object, state: State| {
            states(it).is_some_and(|words| u64::from(words[0]) & state as u64 != 0)
        };
        // GTK 4 calls no control showing, and gives those on other pages no size.
        let is_gtk4 =
            !open.iter().flat_map(|it| self.children(it)).any(|it| has(&it, State::Showing));
        let shown = if is_gtk4 { State::Visible } else { State::Showing };
        let mut found = Vec::new();
        while let Some(next) = open.pop() {
            if !has(&next, shown) || (is_gtk4 && self.area(&next).2 <= 0) {
                continue;
            }
            let count =
                self.ask::<OwnedValue>(&next, PROPERTIES, "Get", &(ACCESSIBLE, "ChildCount"));
            match count.and_then(|count| i32::try_from(count).ok()) {
                Some(ENDLESS..) => found.extend(self.cells_in_view(&next)),
                _ => open.extend(self.children(&next)),
            }
            found.push(next);
        }
        found
    }

    fn cells_in_view(&self, sheet: &Object) -> Vec<Object> {
        let cell = |row: i32, column: i32| -> Object {
            self.ask(sheet, "org.a11y.atspi.Table", "GetAccessibleAt", &(row, column))
                .expect("a cell")
        };
        let (x, y, width, height) = self.area(sheet);
        let is_in = |(left, top, wide, high): Area| {
            wide > 0 && high > 0 && (x..x + width).contains(&left) && (y..y + height).contains(&top)
        };
        let rows = (0..500).take_while(|row| is_in(self.area(&cell(*row, 0)))).count() as i32;
        let columns =
            (0..500).take_while(|column| is_in(self.area(&cell(0, *column)))).count() as i32;
        (0..rows).flat_map(|row| (0..columns).map(move |column| cell(row, column))).collect()
    }
}

/// Writes ready-made messages, and skips over their answers.
struct Socket(BufReader<UnixStream>);

impl Socket {
    fn at(address: &str) -> Self {
        let path = address.trim_start_matches("unix:path=").split(',').next().expect("a path");
        let mut stream =
            BufReader::with_capacity(1 << 16, UnixStream::connect(path).expect("a socket"));
        let user = rustix::process::geteuid().as_raw().to_string();
        let user: String = user.bytes().map(|digit| format!("{digit:x}")).collect();
        write!(stream.get_mut(), "\0AUTH EXTERNAL {user}\r\n").expect("a socket");
        stream.read_line(&mut String::new()).expect("a socket");
        write!(stream.get_mut(), "BEGIN\r\n").expect("a socket");
        Self(stream)
    }

    fn greeted(mut self) -> Self {
        self.exchange(&[call(&object(DAEMON, "/org/freedesktop/DBus"), DAEMON, "Hello", &())]);
        self
    }

    /// Gives the size of all the answers.
    fn exchange(&mut self, calls: &[Message]) -> usize {
        const SIGNAL: u8 = 4;
        let bytes: Vec<u8> = calls.iter().flat_map(|call| call.data().bytes()).copied().collect();
        let mut output = self.0.get_ref().try_clone().expect("a socket");
        std::thread::scope(|threads| {
            threads.spawn(move || output.write_all(&bytes).expect("a socket"));
            let (mut left, mut size) = (calls.len(), 0);
            while left > 0 {
                let mut head = [0; 16];
                self.0.read_exact(&mut head).expect("an answer");
                let word = |index: usize| u32::from_ne_bytes(head.as_chunks().0[index]) as usize;
                let mut rest = vec![0; word(3).next_multiple_of(8) + word(1)];
                self.0.read_exact(&mut rest).expect("an answer");
                (left, size) = (left - usize::from(head[1] != SIGNAL), size + rest.len());
            }
            size
        })
    }
}
