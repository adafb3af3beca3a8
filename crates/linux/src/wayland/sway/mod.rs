//! sway: its IPC for windows and workspaces, and the protocols of wlroots for the rest.

mod ipc;
mod rearranging;
mod tree;

use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use platform::{Arrangement, Chord, Code, Error, Layout, Picture, Point, Result, Subscription};
use serde_json::Value;

use self::ipc::{Ipc, Message};
use self::rearranging::Rearranging;
use self::tree::Node;
use super::compositor::{Compositor, Sender, lacks};
use super::input::{Devices, Event, VirtualDevices};
use super::scene::{Scene, Screen, Surface};
use super::{Socket, lost, screencopy, spawn};
use crate::apps::kinds;
use crate::keysyms::spelt;

const STOP_COMMAND: &str = "nop desktop-tools-stop";
const TRIAL_COMMAND: &str = "nop desktop-tools-trial";
/// A mouse's eighth button, which bars and notifications ignore.
const TRIAL_BUTTON: (&str, u32) = ("BTN_TASK", 0x117);

pub struct Sway {
    socket: PathBuf,
    ipc: PathBuf,
    devices: VirtualDevices,
    rearranging: Rearranging,
}

impl Sway {
    /// `SWAYSOCK` counts only if it leads to the same compositor.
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
        })
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, message: Message) -> Result<T> {
        Ipc::open(&self.ipc)?.ask(message, "")
    }

    fn run(&self, command: &str) -> Result<()> {
        Ipc::open(&self.ipc)?.run(command)
    }

    /// The person's, and not a virtual one if there is any other.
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
        let scene = self.ask::<Node>(Message::Tree)?.scene();
        self.rearranging.note(&scene);
        // A workspace keeps the focus under a lock, and only a window loses it.
        Ok(Scene { is_locked: scene.focused().is_none() && kinds::locker_runs(), ..scene })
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
        let tree: Node = self.ask(Message::Tree)?;
        // sway has no way to quote these.
        let name = tree.workspace_name(id).filter(|name| !name.contains(['"', '\\', '$', '\n']));
        let name = name.ok_or_else(|| lacks("way to name that workspace"))?;
        self.run(&format!("workspace --no-auto-back-and-forth \"{name}\""))
    }

    /// The tree has no bars and notifications, but a button's binding runs only where none is on top.
    fn intercepts_on_trial(&self, point: Point, send: &mut Sender) -> Result<bool> {
        let (name, code) = TRIAL_BUTTON;
        let for_both = |verb: &str, tail: &str| {
            let command = |edge| format!("{verb} --whole-window {edge} {name} {tail}");
            self.run(&["", "--release"].map(command).join(";"))
        };
        let mut news = Ipc::open(&self.ipc)?;
        news.ask::<Value>(Message::Subscribe, r#"["binding"]"#)?;
        for_both("bindsym --no-warn", TRIAL_COMMAND)?;
        let [press, release] = [true, false].map(|down| Event::Button { code, down });
        let sent = send(&[Event::Move(point), press, release]);
        for_both("unbindsym", "").and(sent)?;
        // Any event comes before the answer.
        let first: Value = news.ask(Message::Version, "")?;
        Ok(first["binding"]["command"] != TRIAL_COMMAND)
    }

    fn devices(&self) -> Result<Box<dyn Devices>> {
        self.devices.open()
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        let keyboard = self.keyboard()?;
        let names = keyboard["xkb_layout_names"].as_array().into_iter().flatten();
        let layout = |(index, name): (usize, &Value)| {
            let name = name.as_str().unwrap_or_default().to_owned();
            let is_current = keyboard["xkb_active_layout_index"] == index;
            Layout { id: name.clone(), name, kind: "keyboard_layout", is_current }
        };
        Ok(names.enumerate().map(layout).collect())
    }

    fn select_layout(&self, index: usize) -> Result<()> {
        self.run(&format!("input type:keyboard xkb_switch_layout {index}"))
    }

    /// The binding stays until sway reads its settings again, since another host may rely on it.
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        let keys = spelt(chord, ["Control+", "Mod1+", "Shift+", "Mod4+"]);
        let command = format!("{STOP_COMMAND} {keys}");
        let (ipc, binding) =
            (self.ipc.clone(), format!("bindsym --no-warn --inhibited {keys} {command}"));
        let mut news = Ipc::open(&ipc)?;
        news.ask::<Value>(Message::Subscribe, r#"["binding", "workspace"]"#)?;
        self.run(&binding)?;
        let ending =
            news.0.set_read_timeout(None).and_then(|()| news.0.try_clone()).map_err(lost)?;
        spawn("stop-key", move || {
            while let Ok(event) = news.next::<Value>() {
                if event["binding"]["command"] == *command {
                    then();
                } else if event["change"] == "reload" {
                    let _ = Ipc::open(&ipc).and_then(|mut ipc| ipc.run(&binding));
                }
            }
        })?;
        Ok(Box::new(Ending(ending)))
    }
}

struct Ending(UnixStream);

impl Drop for Ending {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}
