//! Asking the desktop's screen saver service whether it has the screen.

use super::{DAEMON, Object, Services};

/// Each is also the name of its interface and, with slashes, of its object.
const SERVICES: [&str; 5] = [
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
];

impl Services {
    /// False also where no service answers.
    pub fn screen_saver_is_active(&self) -> bool {
        // Only those that run are asked, since a call would start one.
        let names: Vec<String> = self.call(DAEMON, "ListNames", &()).unwrap_or_default();
        let says_active = |service: &str| {
            let path = &format!("/{}", service.replace('.', "/"));
            self.call(Object { service, path, interface: service }, "GetActive", &())
                .unwrap_or(false)
        };
        SERVICES.into_iter().filter(|it| names.iter().any(|name| name == it)).any(says_active)
    }
}
