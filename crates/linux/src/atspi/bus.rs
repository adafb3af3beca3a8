//! The kept connection to the accessibility bus. Calls are sent ahead and their answers collected
//! later, so that many are in flight at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::{APP_ANSWER_LIMIT, ATSPI_SLOW_ANSWER_LIMIT, DBUS_SERVICE_START_LIMIT};
use platform::{Code, Error, Result, StopToken};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::blocking::connection::Builder;
use zbus::zvariant::{DynamicType, OwnedValue, Type, Value};

use super::events::EventCache;
use super::frames::{REGISTRY, ROOT, registry};
use super::message::{Incoming, Outgoing};
use super::object::Object;
use super::wire::{Slot, Wire};

const PREFIX: &str = "org.a11y.atspi.";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const DAEMON: &str = "org.freedesktop.DBus";
const MOST_APPS: usize = 256;

const MOST_PARKED: usize = 16;

/// The connections to the accessibility bus and to single apps, shared by all calls.
pub struct Bus {
    shared: Arc<Wire>,
    /// Each app's own socket, which spares every call two trips through the bus. None for an app
    /// that offers none.
    direct: Mutex<HashMap<Arc<str>, Option<Arc<Wire>>>>,
    /// Connections whose one call may still be running a dialog. GTK 3 hangs at the next key if
    /// anything arrives on one meanwhile, even its end.
    parked: Mutex<Vec<Arc<Wire>>>,
    pub events: Arc<EventCache>,
}

impl Bus {
    pub fn connect() -> Result<Arc<Self>> {
        Self::open().map_err(|cause| {
tracing::info!("the accessibility bus cannot be reached");
            let message = format!("The accessibility bus cannot be reached: {cause}.");
            Error::new(Code::NoAccessibilityTree, message).with_hint(
                "Install at-spi2-core, and start the host with the desktop's DBUS_SESSION_BUS_ADDRESS. Meanwhile aim at points in the picture.",
            )
        })
    }

    fn open() -> Result<Arc<Self>, Box<dyn std::error::Error>> {
        let events = Arc::new(EventCache::default());
        let cache = Arc::clone(&events);
        let shared = Wire::open(&address()?, None, move |signal| cache.on_signal(signal))?;
        let bus =
            Arc::new(Self { shared, direct: Mutex::default(), parked: Mutex::default(), events });
        let client =
            BusClient { bus: Arc::clone(&bus), stop: &StopToken::after(DBUS_SERVICE_START_LIMIT) };
        client.ask_daemon::<String>("Hello", &()).get()?.ok_or("it turned us away")?;
        client.subscribe()?;
        // This starts the registry, so that no read has to wait for that.
        client.children(&registry()).patiently().get()?;
        Ok(bus)
    }

    pub fn is_closed(&self) -> bool {
        self.shared.is_closed()
    }

    fn wire_to(&self, app: &str) -> Arc<Wire> {
        let own = self.direct.lock().get(app).cloned().flatten();
        own.filter(|own| !own.is_closed()).unwrap_or_else(|| Arc::clone(&self.shared))
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        self.direct
            .get_mut()
            .values()
            .flatten()
            .chain(&*self.parked.get_mut())
            .chain([&self.shared])
            .for_each(|it| it.close());
    }
}

fn address() -> zbus::Result<String> {
    let from_session = || {
        let session = Builder::session()?.method_timeout(DBUS_SERVICE_START_LIMIT).build()?;
        let (name, path) = (Some("org.a11y.Bus"), "/org/a11y/bus");
        session.call_method(name, path, name, "GetAddress", &())?.body().deserialize()
    };
    std::env::var("AT_SPI_BUS_ADDRESS")
        .ok()
        .filter(|own| !own.is_empty())
        .map_or_else(from_session, Ok)
}

/// The bus together with one call's deadline and cancellation.
#[derive(Clone)]
pub struct BusClient<'a> {
    pub bus: Arc<Bus>,
    pub stop: &'a StopToken,
}

impl BusClient<'_> {
    /// Queues a method call. `method` is written `Interface.Member`, without the `org.a11y.atspi.`
    /// before it.
    pub fn call<T: DeserializeOwned + Type>(
        &self,
        object: &Object,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Pending<'_, T> {
        self.call_with(object, method, arguments, Incoming::body)
    }

    /// As `call`, for an answer that `decode` reads.
    pub fn call_with<T>(
        &self,
        object: &Object,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
        decode: fn(&Incoming) -> Option<T>,
    ) -> Pending<'_, T> {
        let (interface, member) = in_full(method);
        self.send(self.bus.wire_to(&object.app), object, (&interface, member), arguments, decode)
    }

    /// Queues the reading of one property.
    pub fn property<T: TryFrom<OwnedValue>>(&self, object: &Object, name: &str) -> Pending<'_, T> {
        let wire = self.bus.wire_to(&object.app);
        self.send(wire, object, (PROPERTIES, "Get"), &in_full(name), |reply| {
            reply.body::<OwnedValue>()?.try_into().ok()
        })
    }

    /// Queues the reading of all of an interface's properties, which crashes a Qt app.
    pub fn all_properties<T>(
        &self,
        object: &Object,
        interface: &str,
        decode: fn(&Incoming) -> Option<T>,
    ) -> Pending<'_, T> {
        let (wire, interface) = (self.bus.wire_to(&object.app), [PREFIX, interface].concat());
        self.send(wire, object, (PROPERTIES, "GetAll"), &interface, decode)
    }

    pub fn has_direct_socket(&self, object: &Object) -> bool {
        self.bus.direct.lock().get(&object.app).is_some_and(Option::is_some)
    }

    pub fn set_property(&self, object: &Object, name: &str, value: Value) -> Pending<'_, ()> {
        let (wire, (interface, name)) = (self.bus.wire_to(&object.app), in_full(name));
        self.send(wire, object, (PROPERTIES, "Set"), &(interface, name, value), |_| Some(()))
    }

    pub fn pid_of(&self, object: &Object) -> Pending<'_, u32> {
        self.ask_daemon("GetConnectionUnixProcessID", &&*object.app)
    }

    /// Queues a call to the bus daemon itself.
    pub fn ask_daemon<T: DeserializeOwned + Type>(
        &self,
        member: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Pending<'_, T> {
        let (wire, daemon) =
            (Arc::clone(&self.bus.shared), Object::new(DAEMON, "/org/freedesktop/DBus"));
        self.send(wire, &daemon, (DAEMON, member), arguments, Incoming::body)
    }

    /// Returns once every signal that the app has sent so far has been handled. This call takes the
    /// bus as signals do, since an answer on the app's own socket would overtake them.
    pub fn catch_up_with(&self, object: &Object) -> Result<()> {
        let (wire, method) =
            (Arc::clone(&self.bus.shared), ("org.a11y.atspi.Accessible", "GetRole"));
        self.send(wire, object, method, &(), |_| Some(())).get().map(drop)
    }

    /// Whether the app answers a call. False if it has ended. It waits for as long as the tool call
    /// may last.
    pub fn answers(&self, object: &Object) -> Result<bool> {
        let (wire, method) =
            (Arc::clone(&self.bus.shared), ("org.a11y.atspi.Accessible", "GetRole"));
        let mut question = self.send(wire, object, method, &(), |_| Some(()));
        question.patience = self.stop.deadline().saturating_duration_since(Instant::now());
        Ok(question.get()?.is_some())
    }

    /// Makes a call on a connection of its own, which the app may keep busy for as long as it likes.
    /// None if the app has no socket of its own.
    pub fn call_on_own_connection<T>(
        &self,
        (object, pid): (&Object, u32),
        method: &str,
        arguments: &(impl Serialize + DynamicType),
        judge: impl FnOnce(Pending<bool>) -> T,
    ) -> Result<Option<T>> {
        let Some(wire) = self.own_wire(object, pid)? else { return Ok(None) };
        let (interface, member) = in_full(method);
        let call =
            self.send(Arc::clone(&wire), object, (&interface, member), arguments, Incoming::body);
        let verdict = judge(call);
        let mut parked = self.bus.parked.lock();
        parked.retain(|earlier| !earlier.is_closed());
        if parked.len() == MOST_PARKED {
            parked.remove(0).close();
        }
        parked.push(wire);
        Ok(Some(verdict))
    }

    fn own_wire(&self, object: &Object, pid: u32) -> Result<Option<Arc<Wire>>> {
        let root = object.at(ROOT);
        let address =
            self.call::<String>(&root, "Application.GetApplicationBusAddress", &()).get()?;
        Ok(address.and_then(|address| Wire::open(&address, Some(pid), |_| ()).ok()))
    }

    /// Has later calls to the object's app take its own socket, if it has one.
    pub fn use_direct_socket(&self, object: &Object, pid: u32) -> Result<()> {
        let is_settled = |own: &Option<Arc<Wire>>| own.as_ref().is_none_or(|it| !it.is_closed());
        if self.bus.direct.lock().get(&object.app).is_some_and(is_settled) {
            return Ok(());
        }
        let own = self.own_wire(object, pid)?;
        let mut all = self.bus.direct.lock();
        let is_full = all.len() >= MOST_APPS;
        all.retain(|_, own| is_settled(own) && (own.is_some() || !is_full));
        match all.get(&object.app) {
            // Another call was quicker.
            Some(_) => own.iter().for_each(|own| own.close()),
            None => drop(all.insert(Arc::clone(&object.app), own)),
        }
        Ok(())
    }

    fn send<T>(
        &self,
        wire: Arc<Wire>,
        object: &Object,
        (interface, member): (&str, &str),
        arguments: &(impl Serialize + DynamicType),
        decode: fn(&Incoming) -> Option<T>,
    ) -> Pending<'_, T> {
        // A name that an app made up must start no service.
        let may_start = &*object.app == REGISTRY;
        let call = Outgoing::call(object, (interface, member), arguments, may_start);
        let slot = Slot::default();
        let serial = call.and_then(|call| wire.queue(&call, &slot, self.stop.notifier()));
        Pending { stop: self.stop, wire, serial, slot, decode, patience: APP_ANSWER_LIMIT }
    }
}

fn in_full(name: &str) -> (String, &str) {
    let (interface, member) = name.split_once('.').unwrap_or_default();
    ([PREFIX, interface].concat(), member)
}

/// A call whose answer has not been read yet.
pub struct Pending<'a, T> {
    stop: &'a StopToken,
    wire: Arc<Wire>,
    patience: Duration,
    /// None when the call could not be sent, as for a reference that an app made up.
    serial: Option<u32>,
    slot: Slot,
    decode: fn(&Incoming) -> Option<T>,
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
    /// Allows more time for the answer, for a call whose work grows with the app or that may start
    /// a service.
    #[must_use]
    pub fn patiently(mut self) -> Self {
        self.patience = ATSPI_SLOW_ANSWER_LIMIT;
        self
    }

    pub fn is_answered(&self) -> bool {
        self.slot.get().is_some()
    }

    /// Waits for the answer. None when the object is gone or lacks that part.
    pub fn get(self) -> Result<Option<T>> {
        Ok(self.outcome()?.ok())
    }

    /// Waits for the answer, and tells a call that did nothing from one that failed partway.
    pub fn outcome(self) -> Result<Result<T, Declined>> {
        let stop = self.stop;
        if self.serial.is_none() {
            return Ok(Err(Declined::Untouched));
        }
        if self.slot.get().is_none() {
            self.wire.flush();
        }
        let Ok(reply) = stop.within(self.patience).wait_for(|| self.slot.get()) else {
            return Err(stop.check().err().unwrap_or_else(|| Code::AppNotResponding.into()));
        };
        Ok(match &reply.error {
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
            self.wire.abandon(serial);
        }
    }
}

/// Makes calls for several items before it reads any answer. Few enough are in flight that the app
/// stays responsive.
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
            // Room for several, so that the next calls are written together.
            for oldest in asked.drain(..IN_FLIGHT / 2) {
                answers.push(read(oldest)?);
            }
        }
    }
    for rest in asked {
        answers.push(read(rest)?);
    }
    Ok(answers)
}
