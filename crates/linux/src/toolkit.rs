//! Which toolkit an app runs on, told from the files that its process has mapped.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::Mutex;
use platform::Process;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Toolkit {
    Gtk3,
    Gtk4,
    /// With its GTK interface.
    LibreOffice,
    Qt,
    Chromium,
    Firefox,
    /// Firefox when it reads XInput 2 events, as with `MOZ_USE_XINPUT2`.
    FirefoxXInput,
    Tk,
    Xterm,
    Unknown,
}

/// The starts of file names. The first match wins, since many apps load GTK just for its theme.
const SIGNS: &[(&str, Toolkit)] = &[
    ("libxul.so", Toolkit::Firefox),
    ("chrome_100_percent.pak", Toolkit::Chromium),
    ("libvclplug_gtk", Toolkit::LibreOffice),
    ("libqxcb.so", Toolkit::Qt),
    ("libQt5WaylandClient.so", Toolkit::Qt),
    ("libQt6WaylandClient.so", Toolkit::Qt),
    ("libawt_xawt.so", Toolkit::Unknown),
    ("libtk8.", Toolkit::Tk),
    ("libtcl9tk9.", Toolkit::Tk),
    ("libgtk-4.so", Toolkit::Gtk4),
    ("libgtk-3.so", Toolkit::Gtk3),
];

const MOST_REMEMBERED: usize = 256;

impl Toolkit {
    /// For a process that has shown a window.
    pub fn of(process: Process) -> Self {
        static KNOWN: LazyLock<Mutex<HashMap<Process, Toolkit>>> = LazyLock::new(Mutex::default);
        if let Some(toolkit) = KNOWN.lock().get(&process) {
            return *toolkit;
        }
        let read =
            |file| std::fs::read(format!("/proc/{}/{file}", process.pid)).unwrap_or_default();
        // Where xterm is set-gid, its maps cannot be read.
        let toolkit = match read("comm").as_slice() {
            b"xterm\n" => Self::Xterm,
            _ => Self::from_maps(&String::from_utf8_lossy(&read("maps"))),
        };
        let mut known = KNOWN.lock();
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(process, toolkit);
        toolkit
    }

    fn from_maps(maps: &str) -> Self {
        let files: Vec<_> =
            maps.lines().filter_map(|line| Some(line.rsplit_once('/')?.1)).collect();
        let found = SIGNS.iter().find(|(sign, _)| files.iter().any(|file| file.starts_with(sign)));
        found.map_or(Self::Unknown, |(_, toolkit)| *toolkit)
    }

    /// Corrects the guess by whether a window listens for core button events. One that GTK reads
    /// through XInput 2 does not.
    pub fn for_window(self, core_buttons: bool) -> Self {
        match (self, core_buttons) {
            (Self::Gtk3 | Self::Gtk4 | Self::LibreOffice, true) => Self::Unknown,
            // Its file dialogs are GTK's own.
            (Self::Chromium, false) => Self::Gtk3,
            (Self::Firefox, false) => Self::FirefoxXInput,
            _ => self,
        }
    }

    pub fn is_browser(self) -> bool {
        matches!(self, Self::Chromium | Self::Firefox | Self::FirefoxXInput)
    }

    pub fn drops_keys_without_focus(self) -> bool {
        matches!(self, Self::Tk | Self::Chromium)
    }

    /// Whether keys go to the window that the app believes focused, whichever window they were for.
    pub fn has_one_focus(self) -> bool {
        self != Self::Gtk3
    }

    /// GTK 3 runs a button's handler within the accessibility call, so that one which opens a modal
    /// dialog leaves the app unable to answer any other on that connection.
    pub fn presses_within_the_call(self) -> bool {
        matches!(self, Self::Gtk3 | Self::LibreOffice)
    }

    /// How long a button shows itself pressed through accessibility before it acts.
    pub fn press_lag(self) -> Duration {
        Duration::from_millis(match self {
            Self::Gtk4 => 260,
            Self::Qt => 110,
            _ => 0,
        })
    }

    /// Control+Shift+U, then a code point's digits, enters any character.
    pub fn takes_code_points(self) -> bool {
        self.is_browser() || matches!(self, Self::Gtk3 | Self::Gtk4 | Self::LibreOffice)
    }

    /// The others leave blank areas to the window's background.
    pub fn paints_every_pixel(self) -> bool {
        !matches!(self, Self::Tk | Self::Xterm | Self::Unknown)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn toolkit(files: &[&str]) -> Toolkit {
        let line = |file| format!("7f00-7f10 r--p 00000000 08:01 42   /usr/lib/{file}\n");
        Toolkit::from_maps(&files.iter().map(line).collect::<String>())
    }

    #[test]
    fn gtk_counts_only_when_nothing_else_draws_the_windows() {
        assert_eq!(toolkit(&["libgtk-3.so.0.2406.32"]), Toolkit::Gtk3);
        assert_eq!(toolkit(&["libgtk-3.so.0", "qt5/libqxcb.so"]), Toolkit::Qt);
        assert_eq!(toolkit(&["libgtk-3.so.0", "libxul.so (deleted)"]), Toolkit::Firefox);
        assert_eq!(toolkit(&["libgtk-3.so.0", "libawt_xawt.so"]), Toolkit::Unknown);
        assert_eq!(toolkit(&["libgtk-3.so.d/libc.so.6"]), Toolkit::Unknown);
    }
}
