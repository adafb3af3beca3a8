//! KWin: a script for windows, ScreenShot2 for pictures and its own protocol for input.

mod pids;
mod screenshot;
mod script;
mod shortcuts;

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::timing::KWIN_SHORTCUT_GRANT_LIMIT;
use platform::{
    Arrangement, Chord, Code, Error, InputSourceKind, Layout, Notifier, PersonInput, Picture,
    Result, StopToken, Subscription, WindowId,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::pids::Pids;
use self::script::{KwinScript, OnKey};
use self::shortcuts::SHORTCUTS;
use super::Socket;
use super::activity::Activity;
use super::bus::{KeptBus, RemoteObject};
use super::compositor::{Compositor, key_is_taken};
use super::input::{FakeInput, InputDevices, SeatEvent, keymap};
use super::link::Link;
use super::notifiers::Notifiers;
use super::scene::{Scene, Screen, Surface};
use crate::keysyms::shortcut_text;

pub const LAYOUTS: RemoteObject = ("org.kde.keyboard", "/Layouts", "org.kde.KeyboardLayouts");

pub struct Kwin {
    socket: Socket,
    bus: KeptBus,
    script: Mutex<Option<KwinScript>>,
    on_key: OnKey,
    watchers: Notifiers,
    activity: Arc<Activity>,
    pids: Pids,
    /// The displays as Wayland describes them, since KWin 5 tells a script no more of one than its
    /// place.
    outputs: Mutex<Vec<Screen>>,
}

/// The error for a program that KWin does not know. It keeps input and pictures for programs whose
/// desktop entry asks for them.
fn unregistered(what: &str) -> Error {
    let program = std::env::current_exe().unwrap_or_default();
    Error::new(Code::PermissionDenied, format!("KWin does not let this program {what}."))
        .with_hint(format!("Run `desktop-tools setup kde --program {}`.", program.display()))
}

impl Kwin {
    pub fn new(socket: &Socket) -> Self {
        Self {
            socket: socket.clone(),
            bus: KeptBus::default(),
            script: Mutex::default(),
            on_key: OnKey::default(),
            watchers: Notifiers::default(),
            activity: Arc::new(Activity::new(&socket.path)),
            pids: Pids::default(),
            outputs: Mutex::default(),
        }
    }

    fn ask<T: DeserializeOwned>(&self, request: &Value) -> Result<T> {
        let mut slot = self.script.lock();
        let script = slot.take().map_or_else(|| self.load_script(), Ok)?;
        let answer = script.ask(request)?;
        *slot = Some(script);
        answer
    }

    fn load_script(&self) -> Result<KwinScript> {
        let script =
            KwinScript::load(&self.socket, Arc::clone(&self.on_key), self.watchers.clone())?;
        if let Some(keys) = self.on_key.lock().as_ref().map(|(keys, _)| keys.clone()) {
            script.ask::<()>(&json!({"do": "holdKey", "to": keys}))??;
        }
        Ok(script)
    }

    /// Fails if the shortcut did not get its keys. A shortcut whose keys another has is registered
    /// all the same, without any.
    fn ensure_granted(&self, keys: &str) -> Result<()> {
        let (bus, patience) = (self.bus.get()?, StopToken::after(KWIN_SHORTCUT_GRANT_LIMIT));
        let action = (vec![
            "kwin".to_owned(),
            format!("Desktop Tools {keys}"),
            String::new(),
            String::new(),
        ],);
        let lacks_keys = |all: Vec<i32>| all.iter().all(|key| *key == 0);
        while bus.call(SHORTCUTS, "shortcut", &action).is_ok_and(lacks_keys) {
            patience.pause(KWIN_SHORTCUT_GRANT_LIMIT / 20).map_err(|_| key_is_taken())?;
        }
        Ok(())
    }

    fn described(&self, displays: &[Screen]) -> Result<Vec<Screen>> {
        let mut known = self.outputs.lock();
        if !displays.iter().all(|it| known.iter().any(|output| output.bounds == it.bounds)) {
            *known = Link::open(&self.socket.path)?
                .outputs()?
                .iter()
                .map(|output| output.screen())
                .collect();
        }
        let described = |it: &Screen| match known.iter().find(|output| output.bounds == it.bounds) {
            Some(output) => Screen { visible_bounds: it.visible_bounds, ..output.clone() },
            None => Screen { scale: 1.0, ..it.clone() },
        };
        Ok(displays.iter().map(described).collect())
    }
}

impl Compositor for Kwin {
    fn socket(&self) -> &Path {
        &self.socket.path
    }

    fn name(&self) -> String {
        let about = self.bus.get().and_then(|bus| {
            bus.call(("org.kde.KWin", "/KWin", "org.kde.KWin"), "supportInformation", &())
        });
        let about: String = about.unwrap_or_default();
        let version = about.lines().find_map(|line| line.strip_prefix("KWin version:"));
        format!("KWin{}", version.unwrap_or_default())
    }

    fn scene(&self) -> Result<Scene> {
        let mut scene: Scene = self.ask(&json!({"do": "scene"}))?;
        self.pids.fill_in(&mut scene);
        Ok(Scene { displays: self.described(&scene.displays)?, ..scene })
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
        screenshot::window(&self.bus.get()?, surface)
    }

    fn capture_display(&self, display: &Screen, _scene: &Scene) -> Result<Picture> {
        screenshot::area(&self.bus.get()?, display.bounds)
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>> {
        match FakeInput::open(&self.socket.path, self.bus.get()?, Arc::clone(&self.activity)) {
            Err(error) if error.code == Code::Unsupported => Err(unregistered("send input")),
            opened => Ok(Box::new(opened?)),
        }
    }

    fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput> {
        self.activity.events(is_seat_borrowed).map(PersonInput::from)
    }

    fn watch_windows(&self, notifier: &Notifier) -> Result<Subscription> {
        Ok(self.watchers.add(notifier))
    }

    fn hold_focus(&self, is_on: bool) -> Result<()> {
        self.ask(&json!({"do": "holdFocus", "to": is_on}))
    }

    fn take_held_windows(&self) -> Result<Vec<WindowId>> {
        self.ask(&json!({"do": "takeHeld"}))
    }

    fn is_shortcut(&self, chord: &Chord, _events: &[SeatEvent]) -> Option<bool> {
        shortcuts::is_shortcut(&self.bus.get().ok()?, chord)
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        let bus = self.bus.get()?;
        let all: Vec<(String, String, String)> = match bus.call(LAYOUTS, "getLayoutsList", &()) {
            Ok(all) => all,
            // KWin offers the list only while it has several layouts.
            Err(error) => return Ok(vec![keymap(self.socket())?.only_layout().ok_or(error)?]),
        };
        let current: u32 = bus.call(LAYOUTS, "getLayout", &())?;
        let layout = |(index, (id, _, name))| Layout {
            id,
            name,
            kind: InputSourceKind::KeyboardLayout,
            is_current: index == current,
        };
        Ok((0..).zip(all).map(layout).collect())
    }

    fn select_layout(&self, index: usize) -> Result<()> {
        self.bus.get()?.call::<bool>(LAYOUTS, "setLayout", &(index as u32)).map(drop)
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        let keys = shortcut_text(chord, ["Ctrl+", "Alt+", "Shift+", "Meta+"]);
        self.ask::<()>(&json!({"do": "holdKey", "to": keys}))?;
        self.ensure_granted(&keys)?;
        *self.on_key.lock() = Some((keys.clone(), then));
        Ok(Box::new(HeldKey(Arc::clone(&self.on_key), keys)))
    }
}

struct HeldKey(OnKey, String);

impl Drop for HeldKey {
    fn drop(&mut self) {
        self.0.lock().take_if(|(keys, _)| *keys == self.1);
    }
}
