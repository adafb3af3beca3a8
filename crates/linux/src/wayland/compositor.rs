//! What each compositor does in its own way. By default that is the standard protocols, or nothing.

use std::path::Path;

use platform::{
    Arrangement, Chord, Code, Error, Layout, Notifier, PersonInput, Picture, Point, Result,
    Subscription, UndoEntry, WindowId,
};

use super::clipboard::{ClipboardAccess, data_control};
use super::gnome::Gnome;
use super::input::{InputDevices, SeatEvent, UndoStep};
use super::kwin::Kwin;
use super::link::Link;
use super::scene::{Scene, Screen, Surface};
use super::standard::Standard;
use super::sway::Sway;
use super::{Socket, screencopy};
use crate::atspi::TopLevel;
use crate::input_method;

/// Sends events through the open devices.
pub type SendEvents<'a> = dyn FnMut(&[SeatEvent]) -> Result<()> + 'a;

/// Gives the windows that the apps describe.
pub type AskApps<'a> = dyn Fn() -> Vec<TopLevel> + 'a;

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

    /// The windows without their places, for when [`Self::scene`] fails. A window that only the
    /// compositor lists has the pid 0.
    fn unplaced_scene(&self, ask_apps: &AskApps) -> Result<Scene> {
        Ok(Scene { surfaces: ask_apps().iter().map(Surface::from).collect(), ..Scene::default() })
    }

    /// Whether it tells which of those windows has the focus, and can give the focus to another.
    fn manages_unplaced_windows(&self) -> bool {
        false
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

    /// Whether the person's window stays without keys after an X11 menu has taken the focus.
    fn strands_x11_focus(&self) -> bool {
        false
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

    /// Whether an input method may turn our keys into other text without a sign.
    fn may_compose_keys(&self) -> bool {
        input_method::may_compose()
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
        Box::new(Standard::new(socket, program.trim(), &link))
    })
}

pub fn key_is_taken() -> Error {
    Error::new(Code::Unsupported, "Another shortcut has that key.")
        .with_hint("Choose another with `desktop-tools stop-key`.")
}

impl From<&TopLevel> for Surface {
    fn from(described: &TopLevel) -> Self {
        Self {
            id: described.id,
            pid: described.pid,
            title: described.title.clone(),
            bounds: described.size,
            is_focused: described.is_active,
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::os::unix::net::UnixListener;

    use super::*;

    /// Whether a compositor that offers only this global is taken for KWin.
    fn passes_for_kwin(global: &'static str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("socket");
        let listener = UnixListener::bind(&path).unwrap();
        let socket = Socket::at(&path).unwrap();
        let event = |object: u32, body: &[u8]| {
            let length = (body.len() as u32 + 8) << 16;
            [&object.to_ne_bytes(), &length.to_ne_bytes(), body].concat()
        };
        let mut name = global.as_bytes().to_vec();
        name.resize((global.len() + 1).next_multiple_of(4), 0);
        let [one, length] = [1, global.len() as u32 + 1].map(u32::to_ne_bytes);
        // The client's registry is object 2, and the callback of its first round trip object 3.
        let answer =
            [event(2, &[&one, &length, &name[..], &one].concat()), event(3, &one)].concat();
        let server = std::thread::spawn(move || {
            let mut clients = listener.incoming().flatten();
            let mut client = clients.find(|it| { it }.read_exact(&mut [0; 24]).is_ok()).unwrap();
            client.write_all(&answer).unwrap();
            client
        });
        let compositor = identify(&socket).unwrap();
        drop(server.join().unwrap());
        // Only KWin's back end counts on pictures of windows without a protocol for them.
        compositor.captures_windows()
    }

    #[test]
    fn kwin_is_recognised_before_and_after_plasma_6_7() {
        assert!(passes_for_kwin("kde_output_device_v2"));
        assert!(passes_for_kwin("kde_output_device_registry_v2"));
        assert!(!passes_for_kwin("wl_output"));
    }
}
