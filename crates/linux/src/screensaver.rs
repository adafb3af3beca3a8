//! Asking the desktop's screen saver service whether it has the screen.

use std::time::Duration;

use parking_lot::Mutex;
use zbus::blocking::Connection;
use zbus::blocking::connection::Builder;

/// Each is also the name of its interface and, with slashes, of its object.
const SERVICES: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
];
const ANSWER_LIMIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct ScreenSaver(Mutex<Option<Connection>>);

impl ScreenSaver {
    /// False also where no service answers.
    pub fn is_active(&self) -> bool {
        self.ask().unwrap_or_else(|_| {
            *self.0.lock() = None;
            false
        })
    }

    fn ask(&self) -> zbus::Result<bool> {
        let connect = || Builder::session()?.method_timeout(ANSWER_LIMIT).build();
        let kept = self.0.lock().clone();
        let bus =
            kept.map_or_else(|| connect().inspect(|it| *self.0.lock() = Some(it.clone())), Ok)?;
        // Only those that run are asked, since a call would start one.
        let daemon = Some("org.freedesktop.DBus");
        let names = bus.call_method(daemon, "/org/freedesktop/DBus", daemon, "ListNames", &())?;
        let names: Vec<String> = names.body().deserialize()?;
        let says_active = |service: &str| {
            let path = format!("/{}", service.replace('.', "/"));
            let answer = bus.call_method(Some(service), path, Some(service), "GetActive", &());
            answer.and_then(|answer| answer.body().deserialize()).unwrap_or(false)
        };
        Ok(SERVICES.into_iter().filter(|it| names.iter().any(|name| name == it)).any(says_active))
    }
}
