//! The person's pointer and keyboard, played by a Wayland client.

use std::io::Write;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_pointer::ButtonState;
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_plasma::fake_input::client::org_kde_kwin_fake_input::OrgKdeKwinFakeInput;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use super::Input;

const ANSWERS: &str = "the compositor answers";
const CAPS_LOCK: u32 = 58;

struct Deaf;

impl<I: Proxy> Dispatch<I, ()> for Deaf {
    fn event(_: &mut Self, _: &I, _: I::Event, (): &(), _: &Connection, _: &QueueHandle<Self>) {}
}

impl Dispatch<WlRegistry, GlobalListContents> for Deaf {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

struct Client(GlobalList, EventQueue<Deaf>);

impl Client {
    fn connect(socket: &Path) -> Self {
        let stream =
            crate::until_some("the compositor listens", || UnixStream::connect(socket).ok());
        let (globals, queue) =
            registry_queue_init(&Connection::from_socket(stream).expect(ANSWERS)).expect(ANSWERS);
        Self(globals, queue)
    }

    fn bind<I: Proxy + 'static>(&self, version: u32) -> I {
        self.0
            .bind(&self.1.handle(), version..=version, ())
            .unwrap_or_else(|_| panic!("no {}", I::interface().name))
    }

    /// Waits until the compositor has passed our requests on. That takes two round trips, since it
    /// writes to other clients only after it has answered.
    fn sync(&mut self) {
        for _ in 0..2 {
            self.1.roundtrip(&mut Deaf).expect(ANSWERS);
        }
    }
}

pub struct Virtual {
    client: Client,
    pointer: ZwlrVirtualPointerV1,
    keyboard: ZwpVirtualKeyboardV1,
    pub size: (u32, u32),
    held: u32,
    locked: u32,
}

impl Virtual {
    pub fn plug_in(socket: &Path, (width, height): (u16, u16)) -> Self {
        let client = Client::connect(socket);
        let (seat, handle): (WlSeat, _) = (client.bind(1), client.1.handle());
        let pointer =
            client.bind::<ZwlrVirtualPointerManagerV1>(1).create_virtual_pointer(None, &handle, ());
        let keyboard = client.bind::<ZwpVirtualKeyboardManagerV1>(1).create_virtual_keyboard(
            &seat,
            &handle,
            (),
        );
        let mut devices = Self {
            client,
            pointer,
            keyboard,
            size: (width.into(), height.into()),
            held: 0,
            locked: 0,
        };
        devices.set_layout("us");
        devices
    }

    pub fn set_layout(&mut self, layout: &str) {
        let layout = layout.replace(',', "+") + if layout.contains(',') { ":2" } else { "" };
        let parts = [
            ("keycodes", "evdev"),
            ("types", "complete"),
            ("compat", "complete"),
            ("symbols", &format!("pc+{layout}+inet(evdev)")),
        ];
        let text = format!(
            "xkb_keymap {{ {} }};\0",
            parts.map(|(part, name)| format!("xkb_{part} {{ include \"{name}\" }};")).concat()
        );
        let mut file = tempfile::tempfile().expect("a file");
        file.write_all(text.as_bytes()).expect("a keymap");
        self.keyboard.keymap(1, file.as_fd(), text.len() as u32);
        self.client.sync();
    }

    pub fn send(&mut self, input: Input) {
        match input {
            Input::Move(x, y) => self.pointer.motion_absolute(
                0,
                x as u32 * 2 + 1,
                y as u32 * 2 + 1,
                self.size.0 * 2,
                self.size.1 * 2,
            ),
            Input::Button(code, down) => self.pointer.button(
                0,
                code,
                if down { ButtonState::Pressed } else { ButtonState::Released },
            ),
            Input::Stroke(code) => [1, 0].into_iter().for_each(|it| self.keyboard.key(0, code, it)),
            Input::Key(code, down) => {
                let mask = [(42, 1), (29, 4), (56, 8)]
                    .into_iter()
                    .find(|it| it.0 == code)
                    .map_or(0, |it| it.1);
                self.held = if down { self.held | mask } else { self.held & !mask };
                self.locked ^= if code == CAPS_LOCK && down { 2 } else { 0 };
                self.keyboard.key(0, code, down.into());
                self.keyboard.modifiers(self.held, 0, self.locked, 0);
            }
        }
        self.pointer.frame();
        self.client.sync();
    }
}

pub struct Fake(Client, OrgKdeKwinFakeInput);

impl Fake {
    pub fn plug_in(socket: &Path) -> Self {
        let mut client = Client::connect(socket);
        let input: OrgKdeKwinFakeInput = client.bind(4);
        input.authenticate("tests".into(), "the person".into());
        client.sync();
        Self(client, input)
    }

    pub fn send(&mut self, input: Input) {
        match input {
            Input::Move(x, y) => self.1.pointer_motion_absolute(x.into(), y.into()),
            Input::Button(code, down) => self.1.button(code, down.into()),
            Input::Stroke(code) => [1, 0].into_iter().for_each(|it| self.1.keyboard_key(code, it)),
            Input::Key(code, down) => self.1.keyboard_key(code, down.into()),
        }
        self.0.sync();
    }
}
