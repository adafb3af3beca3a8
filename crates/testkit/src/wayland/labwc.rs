//! labwc, which has no interface of its own. It is steered through the foreign-toplevel protocol of
//! wlroots, so its windows have no places, and other ids than the product's.

use std::fs::File;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use serde_json::{Value, json};
use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::{
    Event, State, ZwlrForeignToplevelHandleV1 as Handle,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::{
    self as manager, ZwlrForeignToplevelManagerV1 as Manager,
};

use super::devices::Virtual;
use super::{Change, Compositor, Input, SOCKET};
use crate::desk::Home;
use crate::{Process, WindowId, until_some};

const ANSWERS: &str = "labwc answers";
/// The size of a headless display of wlroots.
const SIZE: (u16, u16) = (1280, 720);

struct Window {
    handle: Handle,
    title: String,
    states: Vec<u32>,
}

/// Every window so far. A window's place in the list is its id, and None stands for a closed one.
#[derive(Default)]
struct Windows(Vec<Option<Window>>);

pub struct Labwc {
    devices: Virtual,
    queue: EventQueue<Windows>,
    seat: WlSeat,
    windows: Windows,
    process: Process,
}

impl Labwc {
    pub fn start(home: &mut Home) -> Self {
        let mut command = home.command("labwc");
        command.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        // It takes the first name whose lock is free.
        let lock = File::create(home.path().join("run/wayland-0.lock")).expect("a file");
        lock.lock().expect("a lock");
        let process = Process::start(command.stdout(Stdio::null()), "labwc");
        let socket = home.path().join("run").join(SOCKET);
        let stream = until_some("labwc listens", || {
            assert!(process.is_running(), "labwc ended");
            UnixStream::connect(&socket).ok()
        });
        let connection = Connection::from_socket(stream).expect(ANSWERS);
        let (globals, queue) = registry_queue_init(&connection).expect(ANSWERS);
        let _: Manager = globals.bind(&queue.handle(), 2..=2, ()).expect("its list of windows");
        let seat = globals.bind(&queue.handle(), 1..=1, ()).expect("a seat");
        home.variables.push(("XDG_CURRENT_DESKTOP", "labwc".into()));
        let devices = Virtual::plug_in(&socket, SIZE);
        Self { devices, queue, seat, windows: Windows::default(), process }
    }
}

impl Compositor for Labwc {
    fn process(&self) -> &Process {
        &self.process
    }

    fn view(&mut self) -> Value {
        self.queue.roundtrip(&mut self.windows).expect(ANSWERS);
        let describe = |(id, window): (usize, &Option<Window>)| {
            let Window { title, states, .. } = window.as_ref()?;
            let is = |state: State| states.contains(&state.into());
            Some(json!({
                "id": id, "title": title, "bounds": {"x": 0, "y": 0, "width": 0, "height": 0},
                "is_shown": !is(State::Minimized), "is_focused": is(State::Activated),
            }))
        };
        let mut windows = Vec::from_iter(self.windows.0.iter().enumerate().filter_map(describe));
        // labwc raises the window that it activates.
        windows.sort_by_key(|it| it["is_focused"] == true);
        json!({"windows": windows, "workspace": 0})
    }

    fn change(&mut self, window: WindowId, change: Change) {
        let handle = &self.windows.0[window as usize].as_ref().expect("the window").handle;
        match change {
            Change::Activate => handle.activate(&self.seat),
            Change::Minimize => handle.set_minimized(),
            _ => unimplemented!("labwc lets no client place a window"),
        }
        self.queue.roundtrip(&mut self.windows).expect(ANSWERS);
    }

    fn input(&mut self, input: Input) {
        self.devices.send(input);
    }

    fn set_layout(&mut self, layout: &str) {
        self.devices.set_layout(layout);
    }

    fn set_scale(&mut self, _scale: f64) {
        unimplemented!("no test scales labwc");
    }
}

impl Dispatch<Manager, ()> for Windows {
    fn event(
        windows: &mut Self,
        _: &Manager,
        event: manager::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let manager::Event::Toplevel { toplevel } = event {
            let window = Window { handle: toplevel, title: String::new(), states: Vec::new() };
            windows.0.push(Some(window));
        }
    }

    wayland_client::event_created_child!(Windows, Manager, [
        manager::EVT_TOPLEVEL_OPCODE => (Handle, ()),
    ]);
}

impl Dispatch<Handle, ()> for Windows {
    fn event(
        windows: &mut Self,
        handle: &Handle,
        event: Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let is_its = |it: &&mut Option<Window>| it.as_ref().is_some_and(|it| it.handle == *handle);
        let Some(slot) = windows.0.iter_mut().find(is_its) else { return };
        match (event, slot.as_mut()) {
            (Event::Title { title }, Some(window)) => window.title = title,
            (Event::State { state }, Some(window)) => {
                let numbers = state.as_chunks().0.iter();
                window.states = numbers.map(|it| u32::from_ne_bytes(*it)).collect();
            }
            (Event::Closed, _) => *slot = None,
            _ => {}
        }
    }
}

wayland_client::delegate_noop!(Windows: ignore WlSeat);

impl Dispatch<WlRegistry, GlobalListContents> for Windows {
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
