//! Asking the desktop's screen saver service, and logind, whether the screen is locked.

use std::io::ErrorKind;
use std::path::Path;

use platform::{Code, Error, Result};
use zbus::zvariant::OwnedObjectPath;

use super::{DAEMON, LOGIND, ServiceObject, Services};

/// The screen savers' bus names. Each is also the name of its interface and, with slashes, of its
/// object.
const SERVICES: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
];
/// How often a service that is too slow is asked.
const TRIES: usize = 3;

impl Services {
    /// Whether a screen saver or logind says that the screen is locked. Fails if a service that
    /// would know does not answer.
    pub fn says_locked(&self) -> Result<bool> {
        // Only those that run are asked, since a call would start one.
        let names: Vec<String> = answer(|| self.call(DAEMON, "ListNames", &()))?;
        for service in SERVICES.into_iter().filter(|it| names.iter().any(|name| name == it)) {
            let path = &format!("/{}", service.replace('.', "/"));
            let saver = ServiceObject { service, path, interface: service };
            if answer(|| self.call(saver, "GetActive", &()))? {
                return Ok(true);
            }
        }
        answer(|| self.has_locked_hint())
    }

    /// Whether logind calls the user's graphical session locked. A private desktop has another
    /// runtime folder, and is no part of that session.
    fn has_locked_hint(&self) -> zbus::Result<bool> {
        let path = &format!("/org/freedesktop/login1/user/_{}", rustix::process::getuid().as_raw());
        let user =
            ServiceObject { service: LOGIND, path, interface: "org.freedesktop.login1.User" };
        let folder: String = self.property(user, "RuntimePath")?;
        if std::env::var_os("XDG_RUNTIME_DIR").is_some_and(|own| Path::new(&folder) != own) {
            return Ok(false);
        }
        let (_, path): (String, OwnedObjectPath) = self.property(user, "Display")?;
        let interface = "org.freedesktop.login1.Session";
        self.property(ServiceObject { service: LOGIND, path: &path, interface }, "LockedHint")
    }
}

/// Asks a service about the lock, again if it is too slow. A bus or a service that is not there, or
/// that has no such call, knows of no lock.
fn answer<T: Default>(ask: impl Fn() -> zbus::Result<T>) -> Result<T> {
    for _ in 0..TRIES {
        match ask() {
            Err(zbus::Error::InputOutput(cause)) if cause.kind() == ErrorKind::TimedOut => {}
            answer => return Ok(answer.unwrap_or_default()),
        }
    }
    let message = "The screen may be locked: the service that would know does not answer.";
    Err(Error::new(Code::ScreenLocked, message))
}
