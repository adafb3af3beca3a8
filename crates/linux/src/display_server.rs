//! What the desktop's primitives need from X11 or from a Wayland compositor.

use std::time::Duration;

use platform::{
    Arrangement, Borrowed, Chord, Clipboard, Devices, Diagnosis, Display, InputSession, Layout,
    Mode, Notifier, Overlay, Permit, Person, Picture, Point, Process, Rect, Result, Space,
    StopToken, Subscription, Window,
};

use crate::action::{Action, Popup};
use crate::toolkit::Toolkit;

/// Keeps an inactive window believing that it has the focus, until it is dropped.
pub struct SyntheticFocusGuard {
    /// How long the window had believed that when this guard was taken.
    pub age: Duration,
    pub _kept: Box<dyn std::any::Any>,
}

/// An X server or a Wayland compositor. Methods that share a name with one of [`platform`]'s traits
/// share its meaning.
pub trait DisplayServer: Send + Sync {
    fn identity(&self) -> String;
    fn when_lost(&self, then: Box<dyn FnOnce() + Send>);
    fn may_return(&self) -> bool;
    fn diagnose(&self) -> Vec<Diagnosis>;
    /// Does what the end of the process would, for an app that embeds the host and goes on.
    fn close(&self);
    fn clipboard(&self) -> &dyn Clipboard;

    fn windows(&self) -> Result<Vec<Window>>;
    fn lists_every_window(&self) -> bool {
        true
    }
    fn displays(&self) -> Result<Vec<Display>>;
    fn devices(&self) -> Result<Devices>;
    fn watch(&self, window: Option<&Window>, notifier: &Notifier) -> Result<Subscription>;
    fn settle(&self, window: &Window, stop: &StopToken) -> Result<()>;
    fn capture_window(&self, window: &Window, stop: &StopToken) -> Result<Picture>;
    fn capture_display(&self, display: &Display) -> Result<Picture>;
    fn cuts_windows_from_screen(&self) -> bool {
        false
    }
    fn capture_window_alone(&self, window: &Window, stop: &StopToken) -> Result<Picture> {
        self.capture_window(window, stop)
    }
    /// The pids of [`platform::Camera::unlisted_owners`].
    fn unlisted_owners(&self) -> Result<Vec<u32>>;
    fn overlay(&self) -> &Overlay;
    fn covers(&self, window: &Window) -> Result<Vec<Rect>>;
    /// The window's toolkit, refined by whatever the display server shows of that window.
    fn toolkit(&self, window: &Window) -> Result<Toolkit>;
    /// Whether the window's role is that of GTK's file dialog. It identifies one that describes no
    /// controls, as Chromium's do not.
    fn has_file_dialog_role(&self, window: &Window) -> Result<bool>;
    /// Has the app go on drawing and describing a window that is covered.
    fn uncover(&self, window: &Window, stop: &StopToken) -> Result<()>;

    /// None where a window cannot be made to act as focused without getting the person's focus.
    fn focus_synthesis(&self, window: &Window) -> Option<&dyn FocusSynthesis>;
    /// None where the display server does not tell where an app's open menus are.
    fn popup_windows(&self, window: &Window) -> Option<&dyn PopupWindows>;
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()>;
    /// Whether the app has a dialog that may be modal without saying so. An accessibility call
    /// would bypass it.
    fn may_be_blocked(&self, window: &Window) -> Result<bool>;
    /// Whether events have a route to the window in the background.
    fn reaches_in_background(&self, window: &Window) -> bool;
    /// Readies the app for a gesture, whether that goes as events or through accessibility.
    fn prepare(&self, _window: &Window, _permit: &Permit) -> Result<()> {
        Ok(())
    }
    /// Whether input in this mode, and the menus that it opens, stay apart from the person's devices.
    fn keeps_from_person(&self, _window: &Window, _mode: Mode) -> bool {
        false
    }
    /// Whether the window's app has a popup open, where that is known without its place.
    fn has_popup(&self, _window: &Window) -> Option<bool> {
        None
    }
    /// The `WAYLAND_DISPLAY` for an app that is about to start. None on X11.
    fn display_for_app(&self, _wants_relay: bool) -> Option<std::ffi::OsString> {
        None
    }
    /// Whether an app can show a menu only in answer to real input, and not to an accessibility call.
    fn popups_need_real_input(&self) -> bool;

    /// Whether a click can reach some part of `area`.
    fn can_point_at(&self, window: &Window, area: Rect, mode: Mode) -> Result<bool>;
    /// Whether there is a key for each character, or can be one. It may borrow the devices.
    fn has_keys_for(&self, window: &Window, text: &str, permit: &Permit) -> Result<bool>;
    /// Fails, before any key is sent, if one of the chords could not be pressed.
    fn ensure_pressable(
        &self,
        _window: &Window,
        _chords: &[Chord],
        _permit: &Permit,
    ) -> Result<()> {
        Ok(())
    }
    /// Fails, before any key is sent, if part of the text could not be typed.
    fn ensure_typeable(&self, _window: &Window, _text: &str, _permit: &Permit) -> Result<()> {
        Ok(())
    }
    fn await_new_windows(&self, stop: &StopToken);
    fn person(&self) -> &dyn Person;
    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>>;
    /// Sends the events, and says whether the app showed that it took in every one.
    fn send(&self, window: &Window, action: &Action, permit: &Permit) -> Result<bool>;
    /// Moves the person's pointer to the point and leaves it there. Says whether the app showed
    /// that it saw that.
    fn hover(&self, window: &Window, point: Point, permit: &Permit) -> Result<bool>;
    /// Whether the real pointer cannot hover at the point, and [`Action::Hover`] can.
    fn hovers_by_events(&self, _window: &Window, _point: Point) -> Result<bool> {
        Ok(false)
    }
    /// Presses a chord so that the desktop's own shortcuts see it.
    fn press_for_desktop(&self, chord: &Chord, permit: &Permit) -> Result<()>;
    fn arrange(&self, window: &Window, change: Arrangement, permit: &Permit) -> Result<()>;

    fn spaces(&self) -> Result<Vec<Space>>;
    fn show_space(&self, id: u32, permit: &Permit) -> Result<()>;
    fn layouts(&self) -> Result<Vec<Layout>>;
    fn select_layout(&self, index: usize, permit: &Permit) -> Result<()>;
    fn is_locked(&self) -> Result<bool>;
    /// Whether the process draws a panel or a dock.
    fn has_panel(&self, process: Process) -> Result<bool>;
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription>;
}

/// Making an inactive window act as if it had the keyboard focus, which the person keeps.
pub trait FocusSynthesis {
    /// Whether no toolkit can tell this window's synthetic focus from the real one.
    fn passes_for_real(&self, _window: &Window) -> bool {
        false
    }
    /// Gives the window a synthetic focus for a read. None if its toolkit accepts none, or if the
    /// person is in its app.
    fn synthesize_focus(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>>;
    /// Whether a read gets no synthetic focus because the person is in another window of the app.
    fn would_disturb_person(&self, window: &Window) -> Result<bool>;
    /// Gives the window a synthetic focus until the session ends. If the person is in the app, it
    /// may first wait for a pause in their typing.
    fn synthesize_focus_for_input(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()>;
    /// Gives the window the person's focus for an instant, and returns once the app has seen that.
    fn flash_focus(&self, window: &Window, stop: &StopToken) -> Result<()>;
}

/// An app's open menus, as windows that the display server lists and places.
pub trait PopupWindows {
    /// The menus that a process has open, outermost first.
    fn popups(&self, pid: u32) -> Result<Vec<Popup>>;
    /// Whether a process shows a popup that calls itself a notification.
    fn shows_notification(&self, pid: u32) -> Result<bool>;
    /// Whether any app holds the person's pointer or keyboard.
    fn is_grabbed(&self) -> Result<bool>;
    /// Takes the person's devices from those menus without the app's help, and lowers them.
    fn end_grabs(&self, pid: u32) -> Result<()>;
    /// Whether the number of a process's open menus became a `wanted` one in time.
    fn await_popups(&self, pid: u32, wanted: &dyn Fn(usize) -> bool, stop: &StopToken) -> bool;
}
