//! What each compositor does in its own way. By default that is the standard protocols, or nothing.

use std::path::Path;

use platform::{
    Arrangement, Chord, Code, Error, Layout, Notifier, PersonInput, Picture, Point, Result,
    Subscription, UndoEntry, WindowId,
};

use super::clipboard::{ClipboardAccess, data_control};
use super::gnome::Gnome;
use super::input::{InputDevices, SeatEvent, UndoStep, VirtualDevices};
use super::kwin::Kwin;
use super::link::Link;
use super::scene::{Scene, Screen, Surface};
use super::sway::Sway;
use super::{Socket, portal, screencopy};

/// Sends events through the open devices.
pub type SendEvents<'a> = dyn FnMut(&[SeatEvent]) -> Result<()> + 'a;

/// What one kind of compositor offers.
pub trait Compositor: Send + Sync {
    fn socket(&self) -> &Path;

    fn name(&self) -> String;

    /// The windows, displays and workspaces. `UNSUPPORTED` where it lists no windows, with the fix
    /// as the hint.
    fn scene(&self) -> Result<Scene> {
        Err(lacks("list of its windows with their places")
            .with_hint("Use GNOME, KDE Plasma or sway."))
    }

    /// Asks for a change to a window. `UNSUPPORTED` means that nothing was asked.
    fn arrange(&self, _surface: &Surface, _change: Arrangement) -> Result<()> {
        Err(lacks("way to manage its windows"))
    }

    fn show_space(&self, _id: u32) -> Result<()> {
        Err(lacks("way to switch workspaces"))
    }

    /// Whether it can capture a single window. Otherwise only the screen can be captured.
    fn captures_windows(&self) -> bool {
        false
    }

    fn capture_window(&self, _surface: &Surface) -> Result<Picture> {
        Err(lacks("picture of one window"))
    }

    fn capture_display(&self, display: &Screen, _scene: &Scene) -> Result<Picture> {
        screencopy::capture(self.socket(), display.bounds)
    }

    fn canvas(&self) -> Box<dyn platform::Canvas> {
        Box::new(super::overlay::LayerCanvas::new(self.socket()))
    }

    /// Has a covered window go on drawing for a few seconds. True if it may have stopped before.
    fn keep_drawing(&self, _surface: &Surface) -> Result<bool> {
        Ok(false)
    }

    /// Whether a click there would miss the window, for a reason that no scene shows.
    fn intercepts(&self, _surface: &Surface, _point: Point) -> Result<bool> {
        Ok(false)
    }

    /// As [`Self::intercepts`], where only a trial can tell. It may move the pointer there with
    /// `send`.
    fn intercepts_on_trial(&self, _point: Point, _send: &mut SendEvents) -> Result<bool> {
        Ok(false)
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>>;

    fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput>;

    /// Until the result is dropped, the person's keys reach only the window that has the focus now.
    fn delay_keys(&self, _undo: UndoEntry<UndoStep>) -> Result<Option<Subscription>> {
        Ok(None)
    }

    /// Wakes `notifier` when a window comes, or the focus or the order of windows changes.
    fn watch_windows(&self, _notifier: &Notifier) -> Result<Subscription> {
        Err(lacks("news of its windows"))
    }

    /// While this is on, a new window gets none of the person's keys until it is admitted.
    fn hold_focus(&self, _is_on: bool) -> Result<()> {
        Err(lacks("way to keep the focus from new windows"))
    }

    /// The new windows that the hold has kept from the focus. Each is given once.
    fn take_held_windows(&self) -> Result<Vec<WindowId>> {
        Ok(Vec::new())
    }

    /// Gives a held window the focus that it would have had.
    fn admit(&self, id: WindowId) -> Result<()> {
        self.arrange(&Surface { id, ..Surface::default() }, Arrangement::Focus)
    }

    /// Whether the desktop would take the chord, which `events` press. None where neither this nor
    /// [`Self::runs_shortcut_during`] can tell.
    fn is_shortcut(&self, _chord: &Chord, _events: &[SeatEvent]) -> Option<bool> {
        None
    }

    /// Runs `send`, and says whether a shortcut of the desktop ran meanwhile. It is for a
    /// compositor that tells of one only afterwards.
    fn runs_shortcut_during(&self, send: &mut dyn FnMut() -> Result<()>) -> Result<bool> {
        send().map(|()| false)
    }

    fn clipboard_access(&self) -> Result<Box<dyn ClipboardAccess>> {
        data_control::open(self.socket())
    }

    fn layouts(&self) -> Result<Vec<Layout>> {
        Err(lacks("list of keyboard layouts"))
    }

    fn select_layout(&self, _index: usize) -> Result<()> {
        Err(lacks("way to choose a keyboard layout"))
    }

    fn on_hotkey(&self, _chord: &Chord, _then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        Err(lacks("global shortcuts")
            .with_hint("Bind a key to `desktop-tools pause` in its settings."))
    }
}

/// The error for something that this compositor does not offer.
pub fn lacks(what: &str) -> Error {
    Error::new(Code::Unsupported, format!("This compositor offers no {what}."))
}

/// Recognises the compositor by what it offers, since a client may be given no variable that names
/// it.
pub fn identify(socket: &Socket) -> Result<Box<dyn Compositor>> {
    let link = Link::open(&socket.path)?;
    let program = std::fs::read_to_string(format!("/proc/{}/comm", socket.pid)).unwrap_or_default();
    // From Plasma 6.7 on, a registry hands out the output devices.
    let of_kwin = ["kde_output_device_v2", "kde_output_device_registry_v2"];
    Ok(if of_kwin.into_iter().any(|global| link.offers(global)) {
        Box::new(Kwin::new(socket))
    } else if link.offers("gtk_shell1") && program.contains("gnome-shell") {
        Box::new(Gnome::new(socket))
    } else if let Some(sway) = Sway::find(socket) {
        Box::new(sway)
    } else {
        let name = program.trim().to_owned();
        Box::new(Other { socket: socket.clone(), name, devices: VirtualDevices::new(&socket.path) })
    })
}

struct Other {
    socket: Socket,
    name: String,
    devices: VirtualDevices,
}

impl Compositor for Other {
    fn socket(&self) -> &Path {
        &self.socket.path
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn capture_display(&self, display: &Screen, scene: &Scene) -> Result<Picture> {
        match screencopy::capture(self.socket(), display.bounds) {
            Err(error) if error.code == Code::Unsupported => portal::capture(display, scene),
            taken => taken,
        }
    }

    fn devices(&self) -> Result<Box<dyn InputDevices>> {
        self.devices.open()
    }

    fn person_input(&self, is_seat_borrowed: bool) -> Result<PersonInput> {
        self.devices.person_input(is_seat_borrowed)
    }
}

pub fn key_is_taken() -> Error {
    Error::new(Code::Unsupported, "Another shortcut has that key.")
        .with_hint("Choose another with `desktop-tools stop-key`.")
}
