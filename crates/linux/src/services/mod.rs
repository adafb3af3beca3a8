//! The desktop's services on the session bus, and logind on the system bus.

mod gnome_notifications;
mod keyring;
mod notifications;
mod screensaver;
mod tray;

use parking_lot::Mutex;
use platform::timing::DBUS_ANSWER_LIMIT;
use platform::{Code, Error, WriteError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::{DynamicType, OwnedValue, Type};

pub use self::notifications::Notifications;

const DAEMON: ServiceObject = ServiceObject {
    service: "org.freedesktop.DBus",
    path: "/org/freedesktop/DBus",
    interface: "org.freedesktop.DBus",
};
const LOGIND: &str = "org.freedesktop.login1";

/// The session bus and the system bus. Each connection is made when it is first needed, and kept.
#[derive(Default)]
pub struct Services {
    session_bus: Mutex<Option<Connection>>,
    system_bus: Mutex<Option<Connection>>,
}

#[derive(Clone, Copy)]
struct ServiceObject<'a> {
    service: &'a str,
    path: &'a str,
    interface: &'a str,
}

impl Services {
    fn call<T: DeserializeOwned + Type>(
        &self,
        object: ServiceObject,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<T> {
        self.send(object, method, arguments)?.body().deserialize()
    }

    fn send(
        &self,
        object: ServiceObject,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<zbus::Message> {
        let is_system = object.service == LOGIND;
        let slot = if is_system { &self.system_bus } else { &self.session_bus };
        let connect = || {
            let builder = if is_system { Builder::system() } else { Builder::session() };
            builder?.method_timeout(DBUS_ANSWER_LIMIT).build()
        };
        let kept = slot.lock().clone().filter(|bus| !bus.inner().is_closed());
        let bus =
            kept.map_or_else(|| connect().inspect(|it| *slot.lock() = Some(it.clone())), Ok)?;
        bus.call_method(
            Some(object.service),
            object.path,
            Some(object.interface),
            method,
            arguments,
        )
    }

    fn property<T: TryFrom<OwnedValue>>(
        &self,
        object: ServiceObject,
        name: &str,
    ) -> zbus::Result<T> {
        let properties = ServiceObject { interface: "org.freedesktop.DBus.Properties", ..object };
        let value: OwnedValue = self.call(properties, "Get", &(object.interface, name))?;
        value.try_into().map_err(|_| zbus::Error::InvalidReply)
    }

    /// The pid behind a bus name. Fails for a service that does not run, and does not start it.
    fn pid_of(&self, service: &str) -> zbus::Result<u32> {
        self.call(DAEMON, "GetConnectionUnixProcessID", &service)
    }
}

fn missing(what: &str, cause: &zbus::Error) -> Error {
    Error::new(Code::Unsupported, format!("No {what} answers on the session bus: {cause}."))
}

/// The error of a call that changes something. Only an unknown method or object proves that it did
/// nothing.
fn failed(cause: zbus::Error) -> WriteError {
    match &cause {
        zbus::Error::MethodError(name, ..) if name.contains("Unknown") => WriteError::Rejected(
            Error::new(Code::Unsupported, format!("The app has no such command: {cause}.")),
        ),
        _ => WriteError::Failed(Error::new(
            Code::DesktopActionUnverified,
            format!("The app gave no receipt: {cause}."),
        )),
    }
}
