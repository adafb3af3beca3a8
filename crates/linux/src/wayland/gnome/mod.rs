//! GNOME Shell: our extension for windows and pictures, and Mutter's remote desktop for input.

mod clipboard;
mod overlay;
mod person;
mod remote;

use std::path::{Path, PathBuf};

use platform::{
    Arrangement, Chord, Code, Error, InputSourceKind, Layout, Notifier, PersonInput, Picture,
    Point, Result, Subscription, UndoEntry, WindowId,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::bus::{CloseOnDrop, KeptBus, RemoteObject, SessionBus};
use super::capture::from_png;
use super::clipboard::ClipboardAccess;
use super::compositor::{Compositor, key_is_taken};
use super::input::{InputDevices, SeatEvent, UndoStep};
use super::scene::{Scene, Screen, Surface};
use super::{Socket, failed, spawn};
use crate::keysyms::shortcut_text;

/// The Shell's own name, which no other program can have while it runs.
pub const EXTENSION: RemoteObject =
    ("org.gnome.Shell", "/org/desktoptools/Shell", "org.desktoptools.Shell1");

pub struct Gnome {
    socket: PathBuf,
    bus: KeptBus,
}

fn call<T: DeserializeOwned + zbus::zvariant::Type>(
    bus: &SessionBus,
    method: &str,
    request: &Value,
) -> Result<T> {
    bus.call(EXTENSION, method, &request.to_string()).map_err(|error| match error.code {
        Code::Unsupported => Error::new(
            Code::Unsupported,
            "The Desktop Tools extension is not running in GNOME Shell.",
        )
        .with_hint("Run `desktop-tools setup gnome`, then log out and in again."),
        Code::PermissionDenied => {
            let program = std::env::current_exe().unwrap_or_default();
            Error::new(
                Code::PermissionDenied,
                "The GNOME Shell extension does not admit this program.",
            )
            .with_hint(format!("Run `desktop-tools setup gnome --program {}`.", program.display()))
        }
        _ => error,
    })
}

fn ask<T: DeserializeOwned>(bus: &SessionBus, request: &Value) -> Result<T> {
    serde_json::from_str(&call::<String>(bus, "Ask", request)?).map_err(failed)
}

impl Gnome {
    pub fn new(socket: &Socket) -> Self {
        Self { socket: socket.path.clone(), bus: KeptBus::default() }
    }

    fn ask<T: DeserializeOwned>(&self, request: &Value) -> Result<T> {
        ask(&self.bus.get()?, request)
    }

    fn capture(&self, request: &Value) -> Result<Picture> {
        let png: Vec<u8> = call(&self.bus.get()?, "Capture", request)?;
        from_png(&png)
    }
}

impl Compositor for Gnome {
    fn socket(&self) -> &Path {
        &self.socket
    }

    fn name(&self) -> String {
        let version: String = self.ask(&json!({"do": "version"})).unwrap_or_default();
        format!("GNOME Shell {version}").trim().to_owned()
    }

    fn scene(&self) -> Result<Scene> {
        self.ask(&json!({"do": "scene"}))
    }

    fn arrange(&self, surface: &Surface, change: Arrangement) -> Result<()> {
        self.ask(&surface.request(change))
    }

    fn show_space(&self, id: u32) -> Result<()> {
        self.ask(&json!({"do": "showSpace", "to": id}))
    }

    fn captures_windows(&self) -> bool {
        true
    }

    fn capture_window(&self, surface: &Surface) -> Result<Picture> {
        self.capture(&json!({"id": surface.id, "area": surface.bounds}))
    }

    fn capture_display(&self, display: &Screen, scene: &Scene) -> Result<Picture> {
        match scene.is_unplaced {
            true => super::portal::capture(display, scene),
            false => self.capture(&json!({"area": display.bounds})),
        }
    }

    fn canvas(&self) -> Box<dyn platform::Canvas> {
        Box::<overlay::ShellCanvas>::default()
    }

    fn keep_drawing(&self, surface: &Surface) -> Result<bool> {
        self.ask(&json!({"do": "keepDrawing", "id": surface.id}))
    }

    fn intercepts(&self, surface: &Surface, point: Point) -> Result<bool> {
        self.ask(&json!({"do": "intercepts", "id": surface.id, "to": point}))
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>> {
        Ok(Box::new(remote::Remote::open(&self.socket, self.bus.get()?)?))
    }

    fn person_input(&self, _is_seat_borrowed: bool) -> Result<PersonInput> {
        person::person_input(&self.bus.get()?)
    }

    fn delay_keys(&self, _undo: UndoEntry<UndoStep>) -> Result<Option<Subscription>> {
        person::guard_keys(self.bus.get()?)
    }

    fn watch_windows(&self, notifier: &Notifier) -> Result<Subscription> {
        person::watch_windows(notifier)
    }

    fn hold_focus(&self, is_on: bool) -> Result<()> {
        self.ask(&json!({"do": "holdFocus", "to": is_on}))
    }

    fn take_held_windows(&self) -> Result<Vec<WindowId>> {
        self.ask(&json!({"do": "takeHeld"}))
    }

    fn admit(&self, id: WindowId) -> Result<()> {
        self.ask(&json!({"do": "admit", "id": id}))
    }

    fn is_shortcut(&self, _chord: &Chord, events: &[SeatEvent]) -> Option<bool> {
        let mut held = 0;
        for event in events {
            match *event {
                SeatEvent::Key { code, mask: 0, down: true } => {
                    let request = json!({"do": "isShortcut", "to": {"code": code, "mask": held}});
                    return self.ask(&request).ok();
                }
                SeatEvent::Key { mask, down: true, .. } => held |= mask,
                _ => {}
            }
        }
        None
    }

    /// Says no, since the extension keeps our keys from the Shell's input method. The seat tells of
    /// one that an app may ask by itself.
    fn may_compose_keys(&self) -> bool {
        false
    }

    fn clipboard_access(&self) -> Result<Box<dyn ClipboardAccess>> {
        Ok(Box::new(clipboard::Selection::open()?))
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        #[derive(Deserialize)]
        struct Source {
            id: String,
            name: String,
            is_layout: bool,
            is_current: bool,
        }
        let layout = |Source { id, name, is_layout, is_current }| Layout {
            id,
            name,
            kind: if is_layout {
                InputSourceKind::KeyboardLayout
            } else {
                InputSourceKind::InputMethod
            },
            is_current,
        };
        Ok(self.ask::<Vec<_>>(&json!({"do": "layouts"}))?.into_iter().map(layout).collect())
    }

    fn select_layout(&self, index: usize) -> Result<()> {
        self.ask(&json!({"do": "selectLayout", "to": index}))
    }

    /// Registers the stop key. The extension holds the key for as long as this connection lasts. It
    /// forgets it when the Shell restarts it, as may happen at each lock.
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        let bus = CloseOnDrop(SessionBus::open()?);
        let signals = bus.0.listen(&format!("type='signal',interface='{}'", EXTENSION.2))?;
        let keys = shortcut_text(chord, ["<Control>", "<Alt>", "<Shift>", "<Super>"]);
        let (own, request) = (bus.0.clone(), json!({"do": "holdKey", "to": keys}));
        let hold = move || ask::<bool>(&own, &request);
        if !hold()? {
            return Err(key_is_taken());
        }
        spawn("stop-key", move || {
            for signal in signals.map_while(Result::ok) {
                let is_press = signal.header().member().is_some_and(|name| name == "Pressed");
                if is_press { then() } else { drop(hold()) }
            }
        })?;
        Ok(Box::new(bus))
    }
}
