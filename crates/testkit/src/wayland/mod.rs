//! A Wayland session: a headless compositor, steered by other means than the product's.

mod devices;
mod gnome;
mod kwin;
mod labwc;
mod sway;

use std::path::Path;

use parking_lot::Mutex;
use serde_json::Value;

use crate::desk::Home;
use crate::{Bounds, Button, Key, PrivateSession, Process, Session, Surroundings, WindowId, until};

const SOCKET: &str = "wayland-1";
const PERSON: (i32, i32) = (1270, 400);

struct Seen {
    id: WindowId,
    title: String,
    bounds: Bounds,
    is_shown: bool,
    is_focused: bool,
}

/// What the compositor shows. It is read from JSON of the same shape.
struct View {
    /// The windows, back to front.
    windows: Vec<Seen>,
    popups: usize,
    /// The pointer's position, which sway does not report.
    pointer: Option<(i32, i32)>,
    workspace: u32,
    /// The mask of held modifiers and buttons, which only GNOME reports.
    held: u64,
}

#[derive(Clone, Copy)]
enum Change {
    Activate,
    Minimize,
    ToOtherWorkspace,
    MoveBy(i32, i32),
    GrowBy(i32, i32),
}

#[derive(Clone, Copy)]
enum Input {
    Move(i32, i32),
    /// A key by the kernel's number, and whether it goes down.
    Key(u32, bool),
    /// A press and its release, without a wait between them.
    Stroke(u32),
    Button(u32, bool),
}

trait Compositor: Send {
    fn process(&self) -> &Process;
    fn view(&mut self) -> Value;
    fn change(&mut self, window: WindowId, change: Change);
    /// Sends an event, and returns once the compositor has passed it on.
    fn input(&mut self, input: Input);
    fn set_layout(&mut self, layout: &str);
    fn set_scale(&mut self, scale: f64);
}

pub(crate) struct Wayland(Mutex<Box<dyn Compositor>>);

impl Wayland {
    pub fn start(name: &str, home: &mut Home, product: &Path, size: (u16, u16)) -> Self {
        assert!(
            !rustix::process::geteuid().is_root(),
            "compositors need an ordinary user. Run scripts/test-wayland."
        );
        home.variables.push(("XDG_SESSION_TYPE", "wayland".into()));
        lend_system_bus(home);
        let compositor: Box<dyn Compositor> = match name {
            "sway" => Box::new(sway::Sway::start(home, size, sway::Ipc::Usual)),
            "bare-sway" => Box::new(sway::Sway::start(home, size, sway::Ipc::Hidden)),
            "labwc" => Box::new(labwc::Labwc::start(home)),
            "gnome" => Box::new(gnome::Gnome::start(home, product, size)),
            "kwin" => Box::new(kwin::Kwin::start(home, product, size)),
            _ => panic!("TEST_COMPOSITOR must be sway, gnome, kwin, labwc or bare-sway"),
        };
        home.variables
            .extend([("WAYLAND_DISPLAY", SOCKET.into()), ("QT_QPA_PLATFORM", "wayland".into())]);
        Self(Mutex::new(compositor))
    }

    fn view(&self) -> View {
        let view = self.0.lock().view();
        let number =
            |value: &Value| value.as_f64().unwrap_or_else(|| panic!("no number in {view}")).round();
        let seen = |it: &Value| Seen {
            id: number(&it["id"]) as u64,
            title: it["title"].as_str().unwrap_or_default().to_owned(),
            bounds: Bounds {
                x: number(&it["bounds"]["x"]) as i32,
                y: number(&it["bounds"]["y"]) as i32,
                width: number(&it["bounds"]["width"]) as u32,
                height: number(&it["bounds"]["height"]) as u32,
            },
            is_shown: it["is_shown"] == true,
            is_focused: it["is_focused"] == true,
        };
        View {
            windows: view["windows"].as_array().expect("windows").iter().map(seen).collect(),
            popups: view["popups"].as_u64().unwrap_or_default() as usize,
            pointer: view["pointer"]
                .as_array()
                .map(|it| (number(&it[0]) as i32, number(&it[1]) as i32)),
            workspace: number(&view["workspace"]) as u32,
            held: view["held"].as_u64().unwrap_or_default(),
        }
    }

    fn seen(&self, window: WindowId) -> Option<Seen> {
        self.view().windows.into_iter().find(|it| it.id == window)
    }

    #[track_caller]
    fn change(&self, window: WindowId, change: Change, what: &str, is_done: impl Fn(Seen) -> bool) {
        self.0.lock().change(window, change);
        until(what, || self.seen(window).is_some_and(&is_done));
    }
}

/// Runs `desktop-tools setup`, as a new user of that desktop would.
fn set_up(home: &Home, product: &Path, arguments: &[&str]) {
    let mut command = home.command(product);
    assert!(
        Process::start(command.arg("setup").args(arguments), "it").wait().success(),
        "setup failed"
    );
}

/// Gives the desktop a system bus with nothing on it, which GNOME Shell and KWin insist on.
fn lend_system_bus(home: &mut Home) {
    let address = format!("unix:path={}/run/bus", home.path().display());
    home.variables.push(("DBUS_SYSTEM_BUS_ADDRESS", address));
}

fn session_bus(home: &Home) -> zbus::blocking::Connection {
    let address = format!("unix:path={}/run/bus", home.path().display());
    zbus::blocking::connection::Builder::address(&*address)
        .and_then(|it| it.build())
        .expect("the session bus")
}

impl Session for Wayland {
    fn window(&self, title: &str) -> Option<WindowId> {
        self.view().windows.iter().rfind(|it| it.title.contains(title)).map(|it| it.id)
    }

    fn bounds(&self, window: WindowId) -> Bounds {
        self.seen(window).expect("the window").bounds
    }

    fn is_shown(&self, window: WindowId) -> bool {
        self.seen(window).is_some_and(|it| it.is_shown)
    }

    fn move_by(&self, window: WindowId, x: i32, y: i32) {
        let old = self.bounds(window);
        self.change(window, Change::MoveBy(x, y), "the window has moved", |it| {
            it.bounds != old || (x, y) == (0, 0)
        });
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) {
        let old = self.bounds(window);
        let change =
            Change::GrowBy(width as i32 - old.width as i32, height as i32 - old.height as i32);
        self.change(window, change, "the window has its new size", |it| it.bounds != old);
    }

    fn activate(&self, window: WindowId) {
        self.change(window, Change::Activate, "the window is active", |it| it.is_focused);
    }

    fn turn_to(&self, window: WindowId) {
        self.0.lock().change(window, Change::Activate);
    }

    fn minimize(&self, window: WindowId) {
        self.change(window, Change::Minimize, "the window is hidden", |it| !it.is_shown);
    }

    fn resting_place(&self) -> (i32, i32) {
        PERSON
    }

    fn move_pointer(&self, x: i32, y: i32) {
        self.0.lock().input(Input::Move(x, y));
    }

    fn set_key(&self, key: Key, down: bool) {
        self.0.lock().input(Input::Key(u32::from(crate::x11::key_code(key)) - 8, down));
    }

    fn strike(&self, key: Key) {
        self.0.lock().input(Input::Stroke(u32::from(crate::x11::key_code(key)) - 8));
    }

    fn set_button(&self, button: Button, down: bool) {
        self.0
            .lock()
            .input(Input::Button(if button == Button::Left { 0x110 } else { 0x111 }, down));
    }

    /// Under sway a covered window has a picture only through a relay, so without one the person works beside the apps.
    fn seat_person(&self, window: WindowId) {
        if crate::is_on("sway") && !crate::has_relays() {
            self.resize(window, 160, 800);
            let Bounds { x, y, .. } = self.bounds(window);
            self.move_by(window, 1120 - x, -y);
        }
    }

    fn surroundings(&self) -> Surroundings {
        let View { windows, popups, pointer, workspace, .. } = self.view();
        let unknown = Bounds { x: 0, y: 0, width: 0, height: 0 };
        Surroundings {
            pointer: pointer.unwrap_or_default(),
            focus: windows.iter().find(|it| it.is_focused).map(|it| it.id),
            // Foreground input leaves its window just behind the person's, so only the front window
            // counts.
            order: windows.iter().rfind(|it| it.is_shown).map(|it| it.id).into_iter().collect(),
            popups: vec![unknown; popups],
            keymap: 0,
            locks: String::new(),
            workspace,
            clipboard_owner: 0,
            input_region: Vec::new(),
        }
    }

    fn held(&self) -> Vec<String> {
        Some(self.view().held)
            .filter(|mask| *mask != 0)
            .map(|mask| format!("{mask:#x}"))
            .into_iter()
            .collect()
    }
}

impl PrivateSession for Wayland {
    fn is_healthy(&self) -> bool {
        let mut compositor = self.0.lock();
        compositor.process().is_running() && compositor.view().is_object()
    }

    fn server_pid(&self) -> u32 {
        self.0.lock().process().pid()
    }

    fn send_to_other_workspace(&self, window: WindowId) {
        self.change(window, Change::ToOtherWorkspace, "the window is hidden", |it| !it.is_shown);
    }

    /// Does nothing, since a Wayland app may always draw shadows.
    fn allow_shadows(&self) {}

    fn split_into_two_monitors(&self) {
        unimplemented!("a headless compositor has the displays that it starts with");
    }

    fn set_scale(&self, scale: f64) {
        self.0.lock().set_scale(scale);
    }

    fn set_layout(&self, layout: &str) {
        self.0.lock().set_layout(layout);
    }

    fn keymap_changes(&self) -> usize {
        unimplemented!("each keyboard has a map of its own");
    }
}
