//! Linux: a private display and session bus for each test, Python fixtures, and `/proc`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use crate::desk::{Home, MARK};
use crate::wayland::Wayland;
use crate::x11::{X11, manager};
use crate::{Desk, PrivateSession, Process, Toolkit};

pub(crate) type AnySession = dyn PrivateSession;

pub(crate) const USUAL_TOOLKIT: Toolkit = Toolkit::Gtk3;
pub(crate) const APPS_GIVE_RECEIPTS: bool = true;
const USUAL_SCREEN: (u16, u16) = (1280, 800);
const GTK3: &str = "python3-gi-cairo and gir1.2-gtk-3.0";
const FROM_PYPI: &str = "the packages that scripts/test installs from PyPI";
const SERVICES: [&str; 3] =
    ["org.a11y.Bus", "org.xfce.Xfconf", "org.xfce.xfce4-notifyd.Notifications"];

pub(crate) fn desk(binary: PathBuf) -> Desk {
    Desk::start(binary, USUAL_SCREEN, false)
}

impl Desk {
    pub fn with_screen(binary: impl Into<PathBuf>, width: u16, height: u16) -> Self {
        Self::start(binary.into(), (width, height), false)
    }

    /// A desktop on which apps can draw with OpenGL.
    pub fn with_opengl(binary: impl Into<PathBuf>) -> Self {
        Self::start(binary.into(), USUAL_SCREEN, true)
    }

    fn start(binary: PathBuf, size: (u16, u16), has_opengl: bool) -> Self {
        let service = Path::new("/usr/share/dbus-1/services/org.a11y.Bus.service");
        assert!(service.exists(), "there is no accessibility bus. Install at-spi2-core.");
        let (mut home, mut services) = (Home::new(), Vec::new());
        if let Some(name) = crate::compositor() {
            services.push(start_bus(&mut home));
            let session = Wayland::start(&name, &mut home, &binary, size);
            return Self::of(binary, home, Arc::new(session), services);
        }
        let session =
            X11::start(&mut home, size, has_opengl, |home| services.push(start_bus(home)));
        Self::of(binary, home, Arc::new(session), services)
    }
}

/// Starts the session bus. It starts only [`SERVICES`] on demand, so that what else is installed
/// changes no test.
fn start_bus(home: &mut Home) -> Process {
    let services = home.path().join("share/dbus-1/services");
    fs::create_dir_all(&services).expect("a folder");
    for name in SERVICES.map(|name| format!("{name}.service")) {
        symlink(Path::new("/usr/share/dbus-1/services").join(&name), services.join(name))
            .expect("a link");
    }
    let usual =
        fs::read_to_string("/usr/share/dbus-1/session.conf").expect("dbus-daemon's settings");
    let own = format!("<servicedir>{}</servicedir>", services.display());
    let settings = home.path().join("session.conf");
    fs::write(&settings, usual.replace("<standard_session_servicedirs />", &own))
        .expect("settings");
    let address = format!("--address=unix:path={}/run/bus", home.path().display());
    let mut daemon = home.command("dbus-daemon");
    daemon.arg("--config-file").arg(settings).args(["--nofork", "--print-address", &address]);
    let mut bus = Process::start(daemon.stdout(Stdio::piped()), "dbus");
    home.variables.push(("DBUS_SESSION_BUS_ADDRESS", bus.first_line()));
    bus
}

impl Process {
    /// Reads the first line of the process's standard output, where servers announce their address.
    #[track_caller]
    pub(crate) fn first_line(&mut self) -> String {
        let mut line = String::new();
        let output = self.child.stdout.as_mut().expect("piped output");
        BufReader::new(output).read_line(&mut line).expect("a line of output");
        assert!(!line.is_empty(), "a server ended before it announced its address");
        line.trim().to_owned()
    }
}

/// Whether the golden files were recorded on this kind of desktop. Workspaces and the like have
/// other names under another window manager.
pub(crate) fn is_the_recorded_desktop() -> bool {
    manager::name() == "openbox" && crate::compositor().is_none()
}

/// The command that starts a fixture, and the packages that it needs.
pub(crate) fn fixture(desk: &Desk, toolkit: Toolkit) -> (Command, &'static str) {
    let (script, argument, packages) = match toolkit {
        Toolkit::Gtk3 => ("gtk3.py", None, GTK3),
        Toolkit::Gtk4 => ("gtk4.py", None, "python3-gi-cairo and gir1.2-gtk-4.0"),
        Toolkit::Qt5 => ("qt.py", Some("5"), "python3-pyqt5"),
        Toolkit::Qt6 => ("qt.py", Some("6"), "python3-pyqt6 and qt6-qpa-plugins"),
        Toolkit::Chromium => ("web.py", Some("chromium"), "chromium"),
        Toolkit::Firefox => ("web.py", Some("firefox"), "firefox-esr"),
        Toolkit::LibreOffice => {
            ("calc.py", None, "libreoffice-calc, libreoffice-gtk3 and python3-uno")
        }
        Toolkit::Xterm => ("terminal.py", None, "xterm"),
        Toolkit::Tk => ("tk.py", None, "python3-tk"),
        Toolkit::Gtk2 => ("gtk2.py", None, "gir1.2-gtk-2.0, libgail-common and libatk-adaptor"),
        Toolkit::Adwaita => ("adwaita.py", None, "gir1.2-adw-1"),
        Toolkit::WebKit => ("web.py", Some("webkit"), "gir1.2-webkit2-4.1"),
        Toolkit::Flutter => ("flutter.py", None, FROM_PYPI),
        Toolkit::Wx => ("wxwidgets.py", None, "python3-wxgtk4.0"),
        Toolkit::QtQuick => ("quick.py", None, "python3-pyqt6.qtqml and the QML modules"),
        Toolkit::Swing => ("swing.py", None, "default-jdk and libatk-wrapper-java"),
        Toolkit::Slint => ("winit.py", None, FROM_PYPI),
        Toolkit::Sdl => ("sdl.py", None, "python3-pygame"),
        Toolkit::Glfw => ("opengl.py", None, "python3-pyglfw and libgl1-mesa-dri"),
        Toolkit::AppKit => panic!("the AppKit fixture runs only on macOS"),
    };
    let mut command = desk.python(script);
    command.args(argument);
    if packages == FROM_PYPI {
        command
            .env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/tools/fixtures"));
    }
    (command, packages)
}

pub(crate) fn cover(desk: &Desk) -> (Command, &'static str) {
    (desk.python("cover.py"), GTK3)
}

/// A field of a process's `stat`, counted from the one after its name.
fn stat_field<T: std::str::FromStr>(pid: u32, index: usize) -> Option<T> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.split(' ').nth(index)?.parse().ok()
}

/// A process's state, as the letter that `ps` shows.
pub(crate) fn state(pid: u32) -> Option<char> {
    stat_field(pid, 0)
}

/// Whether the process's command line begins with these words. A child that has yet to start its
/// own program shows its parent's, and does not count.
pub fn runs(pid: u32, words: &[&str]) -> bool {
    const PF_FORKNOEXEC: u32 = 0x40;
    let start = words.join("\0") + "\0";
    stat_field(pid, 6).is_some_and(|flags: u32| flags & PF_FORKNOEXEC == 0)
        && fs::read(format!("/proc/{pid}/cmdline"))
            .is_ok_and(|line| line.starts_with(start.as_bytes()))
}

/// The live processes whose environment holds `entry`, such as `NAME=value`.
pub(crate) fn marked_with(entry: &str) -> Vec<u32> {
    let is_marked = |pid: &u32| {
        let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
        // Chromium overwrites its environment, and is known by the folder that it started in.
        let works_in = |folder| {
            fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|it| it.starts_with(folder))
        };
        environment.split(|&byte| byte == 0).any(|found| found == entry.as_bytes())
            || entry.strip_prefix(MARK).and_then(|it| it.strip_prefix('=')).is_some_and(works_in)
    };
    let folders = fs::read_dir("/proc").into_iter().flatten().flatten();
    folders
        .filter_map(|folder| folder.file_name().to_str()?.parse().ok())
        .filter(is_marked)
        .collect()
}
