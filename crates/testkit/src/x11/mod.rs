//! The X11 session: Xvfb and a window manager, with the person's input sent through XTEST.

pub(crate) mod manager;
mod state;

use std::process::{Command, Stdio};

use rustix::process::Signal;
use x11rb::connection::{Connection, RequestConnection as _};
use x11rb::protocol::Event;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xinput::{self, ConnectionExt as _, Device};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{self, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::desk::Home;
use crate::{Bounds, Button, Key, PrivateSession, Process, Session, Surroundings, WindowId, until};

const ANSWERS: &str = "the X server answers";
/// Marks a request to the window manager as the person's own.
const FROM_PAGER: u32 = 2;

/// Sends a request and waits for its reply.
macro_rules! ask {
    ($request:expr) => {
        $request.expect(ANSWERS).reply().expect(ANSWERS)
    };
}
use ask;

pub(crate) struct X11 {
    connection: RustConnection,
    root: u32,
    display: String,
    settings: std::path::PathBuf,
    manager: Process,
    server: Server,
}

struct Server(Process);

impl Drop for Server {
    /// Asks the server to end, so that it removes its socket.
    fn drop(&mut self) {
        crate::process::signal(self.0.pid(), Signal::TERM);
        let _ = self.0.child.wait();
    }
}

impl X11 {
    /// Starts the server and the window manager. `before_manager` starts the session bus, which
    /// needs the display and which managers need.
    pub fn start(
        home: &mut Home,
        (width, height): (u16, u16),
        has_opengl: bool,
        before_manager: impl FnOnce(&mut Home),
    ) -> Self {
        let screen = format!("{width}x{height}x24");
        let mut xvfb = home.command("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-dpi", "96", "-r"]);
        // Loading GLX takes long, and only mutter and a few apps need it.
        if !has_opengl && manager::name() != "mutter" {
            xvfb.args(["-extension", "GLX"]);
        }
        xvfb.args(["-screen", "0", &screen]).stdout(Stdio::piped());
        let mut server = Server(Process::start(&mut xvfb, "xvfb"));
        let display = format!(":{}", server.0.first_line());
        let (connection, _) = x11rb::connect(Some(&display)).expect(ANSWERS);
        ask!(connection.xkb_use_extension(1, 0));
        ask!(connection.xinput_xi_query_version(2, 2));
        let root = connection.setup().roots[0].root;
        home.variables.extend([("DISPLAY", display.clone()), ("XDG_SESSION_TYPE", "x11".into())]);
        before_manager(home);
        let session = Self {
            connection,
            root,
            display,
            settings: home.path().join("home/.config"),
            manager: manager::start(home),
            server,
        };
        until("the window manager has started", || {
            !session.numbers(root, "_NET_CURRENT_DESKTOP").is_empty()
        });
        session.sync_with_manager();
        session
    }

    fn atom(&self, name: &str) -> u32 {
        ask!(self.connection.intern_atom(false, name.as_bytes())).atom
    }

    /// A window's property. Empty if the window is gone.
    fn property(&self, window: u32, name: &str) -> Vec<u8> {
        let request =
            self.connection.get_property(false, window, self.atom(name), AtomEnum::ANY, 0, 4096);
        request.expect(ANSWERS).reply().map(|reply| reply.value).unwrap_or_default()
    }

    fn numbers(&self, window: u32, name: &str) -> Vec<u32> {
        self.property(window, name).as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
    }

    fn tell_manager(&self, window: u32, message: &str, data: [u32; 5]) {
        let event = ClientMessageEvent::new(32, window, self.atom(message), data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, mask, event).expect(ANSWERS);
    }

    /// Returns once the window manager has handled everything sent to it before.
    fn sync_with_manager(&self) {
        let (probe, class) =
            (self.connection.generate_id().expect(ANSWERS), xproto::WindowClass::INPUT_OUTPUT);
        let plain = xproto::CreateWindowAux::new();
        self.connection
            .create_window(0, probe, self.root, 0, 0, 1, 1, 0, class, 0, &plain)
            .expect(ANSWERS);
        until("the window manager answers", || {
            // The server passes the request to the manager, which grants it in its turn.
            self.connection
                .configure_window(probe, &xproto::ConfigureWindowAux::new().width(2))
                .expect(ANSWERS);
            ask!(self.connection.get_geometry(probe)).width == 2
        });
        self.connection.destroy_window(probe).expect(ANSWERS);
    }

    /// The server's clock, which an event for a changed property carries.
    fn server_time(&self) -> u32 {
        let (connection, _) = x11rb::connect(Some(&self.display)).expect(ANSWERS);
        let watching =
            xproto::ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        connection.change_window_attributes(self.root, &watching).expect(ANSWERS);
        let (mode, clock) = (xproto::PropMode::REPLACE, self.atom("_TEST_CLOCK"));
        connection.change_property8(mode, self.root, clock, AtomEnum::STRING, &[]).expect(ANSWERS);
        connection.flush().expect(ANSWERS);
        match connection.wait_for_event().expect(ANSWERS) {
            Event::PropertyNotify(change) => change.time,
            other => panic!("the server sent {other:?}"),
        }
    }

    fn manage(&self, window: WindowId, message: &str, data: [u32; 5]) {
        self.tell_manager(window as u32, message, data);
        self.sync_with_manager();
    }

    fn wait_until_hidden(&self, window: WindowId) {
        until("the window is hidden", || !self.is_viewable(window as u32));
    }

    fn fake(&self, kind: u8, detail: u8, (x, y): (i32, i32)) {
        self.connection
            .xtest_fake_input(kind, detail, 0, self.root, x as i16, y as i16, 0)
            .expect(ANSWERS);
        self.connection.sync().expect(ANSWERS);
    }
}

/// XKB's number for a key, which is 8 more than the kernel's.
pub(crate) fn key_code(key: Key) -> u8 {
    match key {
        Key::K => 45,
        Key::A => 38,
        Key::C => 54,
        Key::V => 55,
        Key::Y => 29,
        Key::F9 => 75,
        Key::Escape => 9,
        Key::Return => 36,
        Key::Alt => 64,
        Key::Control => 37,
        Key::Shift => 50,
        Key::CapsLock => 66,
    }
}

impl Session for X11 {
    fn window(&self, title: &str) -> Option<WindowId> {
        let has_title = |&window: &u32| {
            let names = ["_NET_WM_NAME", "WM_NAME"].map(|name| self.property(window, name));
            names.iter().any(|name| String::from_utf8_lossy(name).contains(title))
        };
        self.numbers(self.root, "_NET_CLIENT_LIST").into_iter().rfind(has_title).map(u64::from)
    }

    fn bounds(&self, window: WindowId) -> Bounds {
        let size = ask!(self.connection.get_geometry(window as u32));
        let origin = ask!(self.connection.translate_coordinates(window as u32, self.root, 0, 0));
        state::bounds(origin.dst_x, origin.dst_y, size.width, size.height)
    }

    fn is_shown(&self, window: WindowId) -> bool {
        self.sync_with_manager();
        self.is_viewable(window as u32)
    }

    fn move_by(&self, window: WindowId, x: i32, y: i32) {
        const STATIC_GRAVITY_AND_POSITION: u32 = 10 | 0b11 << 8 | FROM_PAGER << 12;
        let old = self.bounds(window);
        let (x, y) = ((old.x + x).cast_unsigned(), (old.y + y).cast_unsigned());
        self.manage(window, "_NET_MOVERESIZE_WINDOW", [STATIC_GRAVITY_AND_POSITION, x, y, 0, 0]);
        until("the window has moved", || self.bounds(window) != old);
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) {
        const SIZE: u32 = 0b11 << 10 | FROM_PAGER << 12;
        let old = self.bounds(window);
        self.manage(window, "_NET_MOVERESIZE_WINDOW", [SIZE, 0, 0, width, height]);
        until("the window has its new size", || self.bounds(window) != old);
    }

    fn activate(&self, window: WindowId) {
        self.manage(window, "_NET_ACTIVE_WINDOW", [FROM_PAGER, 0, 0, 0, 0]);
        until("the window is active", || {
            self.numbers(self.root, "_NET_ACTIVE_WINDOW").first() == Some(&(window as u32))
        });
    }

    fn minimize(&self, window: WindowId) {
        const ICONIC: u32 = 3;
        self.manage(window, "WM_CHANGE_STATE", [ICONIC, 0, 0, 0, 0]);
        self.wait_until_hidden(window);
    }

    fn resting_place(&self) -> (i32, i32) {
        (1270, 10)
    }

    fn move_pointer(&self, x: i32, y: i32) {
        self.fake(xproto::MOTION_NOTIFY_EVENT, 0, (x, y));
    }

    fn set_key(&self, key: Key, down: bool) {
        let code = key_code(key);
        // Not on the XTEST keyboard, which a real person does not use.
        let devices = ask!(self.connection.xinput_xi_query_device(Device::ALL)).infos;
        let keyboard = devices.iter().find(|it| it.name == b"Xvfb keyboard").expect("a keyboard");
        let input = self.connection.extension_information(xinput::X11_EXTENSION_NAME);
        let kind = input.expect(ANSWERS).expect("XInput").first_event
            + if down { xinput::DEVICE_KEY_PRESS_EVENT } else { xinput::DEVICE_KEY_RELEASE_EVENT };
        let device = keyboard.deviceid as u8;
        self.connection.xtest_fake_input(kind, code, 0, self.root, 0, 0, device).expect(ANSWERS);
        self.connection.sync().expect(ANSWERS);
    }

    fn set_button(&self, button: Button, down: bool) {
        let kind = if down { xproto::BUTTON_PRESS_EVENT } else { xproto::BUTTON_RELEASE_EVENT };
        self.fake(kind, if button == Button::Left { 1 } else { 3 }, (0, 0));
        // The manager grabs each press, and the app gets it only once the manager lets it through.
        self.sync_with_manager();
    }

    fn surroundings(&self) -> Surroundings {
        self.sync_with_manager();
        self.read_surroundings()
    }

    fn held(&self) -> Vec<String> {
        self.read_held()
    }
}

impl PrivateSession for X11 {
    fn is_healthy(&self) -> bool {
        let running = self.server.0.is_running() && self.manager.is_running();
        if running {
            self.sync_with_manager();
        }
        running
    }

    fn let_focus_follow_pointer(&self) {
        const RECONFIGURE: u32 = 1;
        manager::let_focus_follow_pointer(&self.settings);
        self.tell_manager(self.root, "_OB_CONTROL", [RECONFIGURE, 0, 0, 0, 0]);
        self.sync_with_manager();
    }

    fn activate_late(&self, window: WindowId, meanwhile: &dyn Fn()) {
        self.sync_with_manager();
        crate::process::signal(self.manager.pid(), Signal::STOP);
        let chosen_at = self.server_time();
        self.tell_manager(window as u32, "_NET_ACTIVE_WINDOW", [FROM_PAGER, chosen_at, 0, 0, 0]);
        self.connection.sync().expect(ANSWERS);
        meanwhile();
        crate::process::signal(self.manager.pid(), Signal::CONT);
        self.sync_with_manager();
    }

    fn input_devices(&self) -> Vec<String> {
        let devices = ask!(self.connection.xinput_xi_query_device(Device::ALL)).infos;
        devices
            .iter()
            .map(|it| format!("{} on {}", String::from_utf8_lossy(&it.name), it.attachment))
            .collect()
    }

    fn server_pid(&self) -> u32 {
        self.server.0.pid()
    }

    fn send_to_other_workspace(&self, window: WindowId) {
        self.manage(window, "_NET_WM_DESKTOP", [1, FROM_PAGER, 0, 0, 0]);
        self.wait_until_hidden(window);
    }

    /// GTK draws shadows once it believes in a compositor, and in a manager that knows their
    /// extents.
    fn allow_shadows(&self) {
        let owner = self.numbers(self.root, "_NET_SUPPORTING_WM_CHECK")[0];
        self.connection
            .set_selection_owner(owner, self.atom("_NET_WM_CM_S0"), 0u32)
            .expect(ANSWERS);
        let (list, hint) = (self.atom("_NET_SUPPORTED"), self.atom("_GTK_FRAME_EXTENTS"));
        self.connection
            .change_property32(xproto::PropMode::APPEND, self.root, list, AtomEnum::ATOM, &[hint])
            .expect(ANSWERS);
        self.connection.sync().expect(ANSWERS);
    }

    fn split_into_two_monitors(&self) {
        let outputs = ask!(self.connection.randr_get_screen_resources(self.root)).outputs;
        let screen = ask!(self.connection.get_geometry(self.root));
        let (width, height) = (screen.width / 2, screen.height);
        for (name, x, outputs) in [("left", 0, outputs), ("right", width.cast_signed(), vec![])] {
            let monitor = MonitorInfo {
                name: self.atom(name),
                primary: x == 0,
                automatic: false,
                x,
                y: 0,
                width,
                height,
                width_in_millimeters: 170,
                height_in_millimeters: 212,
                outputs,
            };
            self.connection
                .randr_set_monitor(self.root, monitor)
                .expect(ANSWERS)
                .check()
                .expect(ANSWERS);
        }
        self.sync_with_manager();
    }

    fn set_layout(&self, layout: &str) {
        let mut command = Command::new("setxkbmap");
        command.args(["-display", &self.display, "-layout", layout]);
        assert!(
            Process::start(&mut command, "x11-xkb-utils").wait().success(),
            "no layout {layout}"
        );
    }

    fn keymap_changes(&self) -> usize {
        let (none, symbols) = (xkb::EventType::default(), xkb::MapPart::KEY_SYMS);
        let (map, details) = (xkb::EventType::MAP_NOTIFY, Default::default());
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        let listen =
            self.connection.xkb_select_events(keyboard, none, map, symbols, symbols, &details);
        listen.expect(ANSWERS).check().expect(ANSWERS);
        let events = std::iter::from_fn(|| self.connection.poll_for_event().expect(ANSWERS));
        events.filter(|event| matches!(event, Event::XkbMapNotify(it) if it.device_id == 3)).count()
    }
}
