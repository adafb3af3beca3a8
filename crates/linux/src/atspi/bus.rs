//! The kept connection to the accessibility bus. Calls are sent ahead and their answers collected
//! later, so that many are in flight at once.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use platform::{Bell, Code, Error, Result, Stop};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::Message;
use zbus::blocking::connection::Builder;
use zbus::blocking::{Connection, MessageIterator};
use zbus::message::{Flags, Type as Kind};
use zbus::zvariant::{DynamicType, OwnedValue, Type, Value};

use super::news::{self, News};
use super::object::Object;

/// An app that takes longer over one answer counts as frozen.
const ANSWER_LIMIT: Duration = Duration::from_secs(2);
/// The session bus may have to start the accessibility bus first.
const CONNECT_LIMIT: Duration = Duration::from_secs(5);
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

type Slot = Arc<OnceLock<Message>>;

pub struct Bus {
    connection: Connection,
    waiting: Mutex<HashMap<NonZeroU32, (Slot, Bell)>>,
    closed: AtomicBool,
    pub news: News,
}

impl Bus {
    pub fn connect() -> Result<Arc<Self>> {
        Self::open().map_err(|cause| {
            let message = format!("The accessibility bus cannot be reached: {cause}.");
            Error::new(Code::NoAccessibilityTree, message).with_hint(
                "Install at-spi2-core, and start the host with the desktop's DBUS_SESSION_BUS_ADDRESS. Meanwhile aim at points in the picture.",
            )
        })
    }

    fn open() -> zbus::Result<Arc<Self>> {
        let connection = Builder::address(&*address()?)?.method_timeout(CONNECT_LIMIT).build()?;
        let (messages, closed) = (MessageIterator::from(&connection), AtomicBool::new(false));
        let bus =
            Arc::new(Self { connection, waiting: Mutex::default(), closed, news: News::default() });
        let reader = Arc::clone(&bus);
        std::thread::Builder::new()
            .name("atspi".into())
            .spawn(move || reader.dispatch(messages))?;
        news::subscribe(&bus.connection).inspect_err(|_| drop(bus.connection.clone().close()))?;
        Ok(bus)
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    fn dispatch(&self, messages: MessageIterator) {
        for message in messages.map_while(Result::ok) {
            let serial = message.header().reply_serial();
            let waiter = serial.and_then(|serial| self.waiting.lock().remove(&serial));
            match waiter {
                Some((slot, bell)) => {
                    slot.get_or_init(|| message);
                    bell.ring();
                }
                None if message.message_type() == Kind::Signal => self.news.hear(&message),
                None => {}
            }
        }
        self.closed.store(true, Ordering::SeqCst);
    }
}

/// Also asks apps to describe themselves. `ScreenReaderEnabled` would start a screen reader.
fn address() -> zbus::Result<String> {
    let from_session = || {
        let session = Builder::session()?.method_timeout(CONNECT_LIMIT).build()?;
        let (name, path) = (Some("org.a11y.Bus"), "/org/a11y/bus");
        let enable = ("org.a11y.Status", "IsEnabled", Value::from(true));
        session.call_method(name, path, Some(PROPERTIES), "Set", &enable)?;
        session.call_method(name, path, name, "GetAddress", &())?.body().deserialize()
    };
    let usual = from_session();
    std::env::var("AT_SPI_BUS_ADDRESS").ok().filter(|own| !own.is_empty()).map_or(usual, Ok)
}

/// The bus, for the length of one call.
#[derive(Clone)]
pub struct Line<'a> {
    pub bus: Arc<Bus>,
    pub stop: &'a Stop,
}

impl Line<'_> {
    /// `method` is written `Interface.Member`, without the `org.a11y.atspi.` before it.
    pub fn call<T: DeserializeOwned + Type>(
        &self,
        object: &Object,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Pending<'_, T> {
        let (interface, member) = in_full(method);
        self.send(object, &interface, member, arguments, |reply| reply.body().deserialize().ok())
    }

    /// One at a time, because `GetAll` crashes Qt apps.
    pub fn property<T: TryFrom<OwnedValue>>(&self, object: &Object, name: &str) -> Pending<'_, T> {
        self.send(object, PROPERTIES, "Get", &in_full(name), |reply| {
            reply.body().deserialize::<OwnedValue>().ok()?.try_into().ok()
        })
    }

    pub fn set_property(&self, object: &Object, name: &str, value: Value) -> Pending<'_, ()> {
        let (interface, name) = in_full(name);
        self.send(object, PROPERTIES, "Set", &(interface, name, value), |_| Some(()))
    }

    pub fn pid_of(&self, object: &Object) -> Pending<'_, u32> {
        let (name, member) = ("org.freedesktop.DBus", "GetConnectionUnixProcessID");
        let daemon = Object::new(name, "/org/freedesktop/DBus");
        self.send(&daemon, name, member, &&*object.app, |reply| reply.body().deserialize().ok())
    }

    fn send<T>(
        &self,
        object: &Object,
        interface: &str,
        member: &str,
        arguments: &(impl Serialize + DynamicType),
        decode: fn(&Message) -> Option<T>,
    ) -> Pending<'_, T> {
        let slot = Slot::default();
        let send = || {
            let message = Message::method_call(&*object.path, member)?
                .destination(&*object.app)?
                .interface(interface)?
                .with_flags(Flags::NoAutoStart)?
                .build(arguments)?;
            let serial = message.primary_header().serial_num();
            self.bus.waiting.lock().insert(serial, (Arc::clone(&slot), self.stop.bell().clone()));
            self.bus.connection.send(&message).map(|()| serial)
        };
        Pending { line: self, serial: send().ok(), slot, decode }
    }
}

fn in_full(name: &str) -> (String, &str) {
    let (interface, member) = name.split_once('.').unwrap_or_default();
    (format!("org.a11y.atspi.{interface}"), member)
}

/// A call whose answer has not been read yet.
pub struct Pending<'a, T> {
    line: &'a Line<'a>,
    /// None when the call could not be sent, as for a reference that an app made up.
    serial: Option<NonZeroU32>,
    slot: Slot,
    decode: fn(&Message) -> Option<T>,
}

/// Why an answer has no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declined {
    /// The object is gone, or has no such method. The app did nothing.
    Untouched,
    /// The app ended, or failed while at it.
    Failed,
}

impl<T> Pending<'_, T> {
    /// None when the object is gone or lacks that part.
    pub fn get(self) -> Result<Option<T>> {
        Ok(self.outcome()?.ok())
    }

    pub fn outcome(self) -> Result<Result<T, Declined>> {
        let stop = self.line.stop;
        if self.serial.is_none() {
            return Ok(Err(Declined::Untouched));
        }
        let Ok(reply) = stop.within(ANSWER_LIMIT).wait_for(|| self.slot.get()) else {
            return Err(stop.check().err().unwrap_or_else(|| Code::AppNotResponding.into()));
        };
        let header = reply.header();
        Ok(match header.error_name() {
            None => (self.decode)(reply).ok_or(Declined::Failed),
            Some(name) if name.contains("Unknown") || name.ends_with("NotSupported") => {
                Err(Declined::Untouched)
            }
            Some(_) => Err(Declined::Failed),
        })
    }
}

impl<T: Default> Pending<'_, T> {
    pub fn or_default(self) -> Result<T> {
        Ok(self.get()?.unwrap_or_default())
    }
}

impl<T> Drop for Pending<'_, T> {
    fn drop(&mut self) {
        if let Some(serial) = self.serial.filter(|_| self.slot.get().is_none()) {
            self.line.bus.waiting.lock().remove(&serial);
        }
    }
}

/// Asks about several items before it reads any answer. Few enough that the app stays responsive.
pub fn pipelined<Item, Asked, Answer>(
    items: impl IntoIterator<Item = Item>,
    mut ask: impl FnMut(Item) -> Asked,
    mut read: impl FnMut(Asked) -> Result<Answer>,
) -> Result<Vec<Answer>> {
    const IN_FLIGHT: usize = 32;
    let (mut asked, mut answers) = (std::collections::VecDeque::new(), Vec::new());
    for item in items {
        asked.push_back(ask(item));
        if asked.len() == IN_FLIGHT {
            answers.extend(asked.pop_front().map(&mut read).transpose()?);
        }
    }
    for rest in asked {
        answers.push(read(rest)?);
    }
    Ok(answers)
}
