//! sway: its IPC for windows and workspaces, and the protocols of wlroots for the rest.

mod focus_hold;
mod ipc;
mod rearranging;
mod tree;

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use platform::{
    Arrangement, Chord, Code, Error, InputSourceKind, Layout, Notifier, PersonInput, Picture,
    Point, Result, Subscription, UndoEntry, WindowId,
};
use serde_json::Value;

use self::focus_hold::KnownWindows;
use self::ipc::{Ipc, Message};
use self::rearranging::Rearranging;
use self::tree::SwayNode;
use super::compositor::{Compositor, SendEvents, lacks};
use super::input::{InputDevices, SeatEvent, UndoStep, VirtualDevices};
use super::scene::{Scene, Screen, Surface};
use super::{Socket, lost, screencopy, spawn};
use crate::keysyms::shortcut_text;

const STOP_COMMAND: &str = "nop desktop-tools-stop";
const TRIAL_COMMAND: &str = "nop desktop-tools-trial";
/// A mouse's eighth button, which bars and notifications ignore.
const TRIAL_BUTTON: (&str, u32) = ("BTN_TASK", 0x117);

pub struct Sway {
    socket: PathBuf,
    ipc: PathBuf,
    devices: VirtualDevices,
    rearranging: Rearranging,
    known_windows: KnownWindows,
}

impl Sway {
    /// Finds sway's IPC socket, if this compositor is sway. `SWAYSOCK` counts only if it leads to
    /// the same compositor.
    pub fn find(socket: &Socket) -> Option<Self> {
        let usual = socket.folder().join(format!(
            "sway-ipc.{}.{}.sock",
            rustix::process::getuid().as_raw(),
            socket.pid
        ));
        let mut places =
            [Some(usual), std::env::var_os("SWAYSOCK").map(PathBuf::from)].into_iter().flatten();
        let ipc = places.find(|path| Socket::at(path).is_ok_and(|it| it.pid == socket.pid))?;
        Some(Self {
            socket: socket.path.clone(),
            ipc,
            devices: VirtualDevices::new(&socket.path),
            rearranging: Rearranging::default(),
            known_windows: KnownWindows::default(),
        })
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, message: Message) -> Result<T> {
        Ipc::open(&self.ipc)?.ask(message, "")
    }

    fn run(&self, command: &str) -> Result<()> {
        Ipc::open(&self.ipc)?.run(command)
    }

    /// The first binding that runs during `work`, or null.
    fn binding_during(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<Value> {
        let mut events = Ipc::open(&self.ipc)?;
        events.ask::<Value>(Message::Subscribe, r#"["binding"]"#)?;
        work()?;
        // Any event comes before the answer.
        Ok(events.ask::<Value>(Message::Version, "")?["binding"].take())
    }

    /// Hands the events of those kinds to `on_event` on a thread, until the result is dropped.
    fn listen(
        &self,
        kinds: &str,
        on_event: impl Fn(Value) + Send + 'static,
    ) -> Result<Subscription> {
        let mut events = Ipc::open(&self.ipc)?;
        events.ask::<Value>(Message::Subscribe, kinds)?;
        let ending =
            events.0.set_read_timeout(None).and_then(|()| events.0.try_clone()).map_err(lost)?;
        spawn("sway-events", move || {
            while let Ok(event) = events.next() {
                on_event(event);
            }
        })?;
        Ok(Box::new(ShutdownOnDrop(ending)))
    }

    /// The person's keyboard, and not a virtual one if there is any other.
    fn keyboard(&self) -> Result<Value> {
        let mut inputs: Vec<Value> = self.ask(Message::Inputs)?;
        inputs.retain(|input| input["xkb_layout_names"].is_array());
        let is_virtual =
            |input: &Value| input["identifier"].as_str().is_some_and(|it| it.contains("virtual"));
        inputs.into_iter().min_by_key(is_virtual).ok_or_else(|| lacks("keyboard"))
    }
}

impl Compositor for Sway {
    fn socket(&self) -> &Path {
        &self.socket
    }

    fn name(&self) -> String {
        let version: Value = self.ask(Message::Version).unwrap_or_default();
        format!("sway {}", version["human_readable"].as_str().unwrap_or_default())
    }

    fn scene(&self) -> Result<Scene> {
        let scene = self.ask::<SwayNode>(Message::Tree)?.scene();
        self.rearranging.note(&scene);
        Ok(scene)
    }

    fn capture_display(&self, display: &Screen, _: &Scene) -> Result<Picture> {
        std::thread::sleep(self.rearranging.time_left());
        screencopy::capture(&self.socket, display.bounds)
    }

    fn arrange(&self, surface: &Surface, change: Arrangement) -> Result<()> {
        let Surface { id, bounds, frame, .. } = *surface;
        let command = match change {
            Arrangement::Minimize | Arrangement::Maximize => {
                return Err(lacks("minimised or maximised state"));
            }
            Arrangement::Restore => {
                return Err(Error::new(
                    Code::Unsupported,
                    "A window leaves the scratchpad only with the focus.",
                )
                .with_hint("Call desktop_focus, which the person will see."));
            }
            Arrangement::Move(_) | Arrangement::Resize { .. }
                if surface.is_tiled || surface.is_fullscreen =>
            {
                return Err(Error::new(
                    Code::Unsupported,
                    "sway places this window itself, since it does not float.",
                ));
            }
            Arrangement::Focus if surface.is_minimized => "scratchpad show".to_owned(),
            // The first step closes the last window's menu, whose grab would keep the keyboard.
            Arrangement::Focus if !surface.is_focused => "focus parent, focus".to_owned(),
            Arrangement::Focus => "focus".to_owned(),
            Arrangement::Fullscreen(wanted) => {
                format!("fullscreen {}", if wanted { "enable" } else { "disable" })
            }
            Arrangement::Move(to) => {
                format!(
                    "move absolute position {} {}",
                    to.x + frame.x - bounds.x,
                    to.y + frame.y - bounds.y
                )
            }
            // It keeps the middle in place, and we the corner.
            Arrangement::Resize { width, height } => format!(
                "resize set {} px {} px, move absolute position {} {}",
                width + frame.width - bounds.width,
                height + frame.height - bounds.height,
                frame.x,
                frame.y
            ),
            Arrangement::Close => "kill".to_owned(),
        };
        self.run(&format!("[con_id={id}] {command}"))
    }

    fn show_space(&self, id: u32) -> Result<()> {
        let tree: SwayNode = self.ask(Message::Tree)?;
        // sway has no way to quote these.
        let name = tree.workspace_name(id).filter(|name| !name.contains(['"', '\\', '$', '\n']));
        let name = name.ok_or_else(|| lacks("way to name that workspace"))?;
        self.run(&format!("workspace --no-auto-back-and-forth \"{name}\""))
    }

    /// Tests the point with a click of a button that nothing uses. The tree has no bars and
    /// notifications, but a button's binding runs only where none is on top.
    fn intercepts_on_trial(&self, point: Point, send: &mut SendEvents) -> Result<bool> {
        let (name, code) = TRIAL_BUTTON;
        let for_both = |verb: &str, tail: &str| {
            let command = |edge| format!("{verb} --whole-window {edge} {name} {tail}");
            self.run(&["", "--release"].map(command).join(";"))
        };
        let [press, release] = [true, false].map(|down| SeatEvent::Button { code, down });
        let binding = self.binding_during(&mut || {
            for_both("bindsym --no-warn", TRIAL_COMMAND)?;
            let sent = send(&[SeatEvent::Move(point), press, release]);
            for_both("unbindsym", "").and(sent)
        })?;
        Ok(binding["command"] != TRIAL_COMMAND)
    }

    fn strands_x11_focus(&self) -> bool {
        true
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>> {
        self.devices.open()
    }

    fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput> {
        self.devices.person_input(is_seat_borrowed)
    }

    fn delay_keys(&self, undo: UndoEntry<UndoStep>) -> Result<Option<Subscription>> {
        self.devices.delay_keys(undo)
    }

    fn watch_windows(&self, notifier: &Notifier) -> Result<Subscription> {
        let notifier = notifier.clone();
        self.listen(r#"["window", "workspace"]"#, move |event| {
            if event["change"] != "title" {
                notifier.notify();
            }
        })
    }

    fn hold_focus(&self, is_on: bool) -> Result<()> {
        self.known_windows.reset(is_on.then(|| self.scene()).transpose()?.as_ref());
        self.run(if is_on { focus_hold::BEGIN } else { focus_hold::END })
    }

    fn take_held_windows(&self) -> Result<Vec<WindowId>> {
        let spaces: Vec<Value> = self.ask(Message::Workspaces)?;
        let current =
            spaces.iter().find(|it| it["focused"] == true).and_then(|it| it["id"].as_u64());
        Ok(self.known_windows.take_held(&self.scene()?, current.unwrap_or_default() as u32))
    }

    /// Always says no, since sway lists no bindings. One that runs is noticed afterwards.
    fn is_shortcut(&self, _chord: &Chord, _events: &[SeatEvent]) -> Option<bool> {
        Some(false)
    }

    fn runs_shortcut_during(&self, send: &mut dyn FnMut() -> Result<()>) -> Result<bool> {
        Ok(!self.binding_during(send)?.is_null())
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        let keyboard = self.keyboard()?;
        let names = keyboard["xkb_layout_names"].as_array().into_iter().flatten();
        let layout = |(index, name): (usize, &Value)| {
            let name = name.as_str().unwrap_or_default().to_owned();
            let is_current = keyboard["xkb_active_layout_index"] == index;
            Layout { id: name.clone(), name, kind: InputSourceKind::KeyboardLayout, is_current }
        };
        Ok(names.enumerate().map(layout).collect())
    }

    fn select_layout(&self, index: usize) -> Result<()> {
        self.run(&format!("input type:keyboard xkb_switch_layout {index}"))
    }

    /// Binds the stop key. The binding stays until sway reads its settings again, since another
    /// host may rely on it.
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        let keys = shortcut_text(chord, ["Control+", "Mod1+", "Shift+", "Mod4+"]);
        let command = format!("{STOP_COMMAND} {keys}");
        let (ipc, binding) =
            (self.ipc.clone(), format!("bindsym --no-warn --inhibited {keys} {command}"));
        let bind = move || Ipc::open(&ipc)?.run(&binding);
        let bind_again = bind.clone();
        let listening = self.listen(r#"["binding", "workspace"]"#, move |event| {
            if event["binding"]["command"] == *command {
                then();
            } else if event["change"] == "reload" {
                let _ = bind_again();
            }
        })?;
        bind().map(|()| listening)
    }
}

struct ShutdownOnDrop(UnixStream);

impl Drop for ShutdownOnDrop {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}
