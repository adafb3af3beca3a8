//! The person's login session, apart from whichever program started this process.

pub mod accessibility;
mod systemd;
mod variables;

use std::io::PipeReader;
use std::process::Command;

use platform::timing::DBUS_SERVICE_START_LIMIT;
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;
use zbus::zvariant::OwnedValue;

pub use self::variables::Variables;

const DAEMON: &str = "org.freedesktop.DBus";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

/// The person's login session, for starting programs as if they had.
pub struct Session {
    /// What a program that the person starts would get. It holds no secret of this process.
    pub variables: Variables,
    /// The bus, if the user's systemd is on it and can start programs for this desktop.
    systemd: Option<Connection>,
}

impl Session {
    /// Takes the variables from the user's systemd, or else from the session bus's own process.
    pub fn find() -> Self {
        let (bus, own) = (connect().ok(), std::env::vars_os().collect());
        let of_systemd = bus.as_ref().and_then(systemd::variables);
        let has_systemd = of_systemd.is_some();
        let found = of_systemd.or_else(|| variables_of_daemon(bus.as_ref()?));
        let found = found.filter(|found| !variables::lead_elsewhere(found, &own));
        let systemd = bus.filter(|_| has_systemd && found.is_some());
        Self { variables: variables::merged(found.unwrap_or_default(), own), systemd }
    }

    /// Has systemd run the command, outside this process's sandbox and control group. Gives the
    /// command's standard output. `name` is what the program sees itself called.
    pub fn start_service(&self, name: &str, command: &Command) -> Option<PipeReader> {
        systemd::start(self.systemd.as_ref()?, name, command).ok()
    }
}

/// Those of this process's variables that are known to hold no secret, to begin a new session with.
pub fn plain_variables() -> Variables {
    variables::merged(Variables::new(), std::env::vars_os().collect())
}

fn connect() -> zbus::Result<Connection> {
    Builder::session()?.method_timeout(DBUS_SERVICE_START_LIMIT).build()
}

fn property<T: TryFrom<OwnedValue>>(
    bus: &Connection,
    (service, path): (&str, &str),
    interface_and_name: (&str, &str),
) -> Option<T> {
    let reply = bus.call_method(Some(service), path, Some(PROPERTIES), "Get", &interface_and_name);
    reply.ok()?.body().deserialize::<OwnedValue>().ok()?.try_into().ok()
}

/// A file in `/proc` of the process that has this name on the bus. It starts no service.
fn process_file(bus: &Connection, service: &str, file: &str) -> Option<Vec<u8>> {
    let method = "GetConnectionUnixProcessID";
    let reply =
        bus.call_method(Some(DAEMON), "/org/freedesktop/DBus", Some(DAEMON), method, &service);
    let pid: u32 = reply.ok()?.body().deserialize().ok()?;
    std::fs::read(format!("/proc/{pid}/{file}")).ok()
}

fn variables_of_daemon(bus: &Connection) -> Option<Variables> {
    // In a container, the daemon's pid may be that of another process.
    process_file(bus, DAEMON, "comm").filter(|name| name.starts_with(b"dbus-"))?;
    Some(variables::parse(process_file(bus, DAEMON, "environ")?.split(|byte| *byte == 0)))
}
