//! The apps, windows and displays of the desktop, and notification of their changes.

use crate::{App, Notifier, Point, Process, Rect, Result, StopToken};

/// The back end's number for a window.
pub type WindowId = u64;

/// A top-level window, as it was when it was listed.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub id: WindowId,
    pub app: App,
    pub title: String,
    /// The area that the app draws, without shadows or a window manager's frame.
    pub bounds: Rect,
    pub kind: WindowKind,
    pub presence: Presence,
    /// The window has the person's keyboard focus.
    pub focused: bool,
    pub maximized: bool,
    pub fullscreen: bool,
    /// For a dialog, the window that it belongs to.
    pub parent: Option<WindowId>,
    /// The modal dialog that keeps input from this window.
    pub blocked_by: Option<WindowId>,
    /// The id of the window's workspace. None when it is on all workspaces.
    pub space: Option<u32>,
}

/// What a window is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowKind {
    Normal,
    Dialog,
    /// What an app shows while it starts.
    Splash,
    /// Part of the desktop itself: a panel, a dock, the wallpaper.
    Shell,
}

/// Whether a window is shown, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// On the current workspace, covered or not.
    Shown,
    Minimized,
    AppHidden,
    OtherSpace,
    /// Wholly outside every display.
    OffScreen,
}

/// A change that the window manager is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// Shows the window if need be, on whatever workspace, and gives it the person's focus.
    Focus,
    Minimize,
    Restore,
    Maximize,
    Fullscreen(bool),
    /// Moves the corner of [`Window::bounds`], and ends a maximised state.
    Move(Point),
    /// Sets the size of [`Window::bounds`], and ends a maximised state.
    Resize {
        width: i32,
        height: i32,
    },
    /// Asks the app to close the window, which it may decline. The app is never ended by force.
    Close,
}

/// A monitor.
#[derive(Clone, Debug, PartialEq)]
pub struct Display {
    pub name: String,
    pub bounds: Rect,
    /// The bounds without the desktop's panels.
    pub visible_bounds: Rect,
    /// Pixels for each point.
    pub scale: f64,
    /// The rotation in degrees.
    pub rotation: u16,
}

/// The state of the person's own pointer and keyboard.
#[derive(Clone, Debug, Default)]
pub struct Devices {
    pub pointer: Option<Point>,
    pub keyboard_layout: Option<String>,
}

/// Lists what is on the desktop.
pub trait Inventory {
    /// The apps that have a window or otherwise take part in the desktop.
    fn apps(&self) -> Result<Vec<App>>;

    /// The live process with this pid, if any. A zombie is not live.
    fn process(&self, pid: u32) -> Option<Process>;

    /// Every top-level window as it is now, front first. Menus and tooltips are not windows.
    fn windows(&self) -> Result<Vec<Window>>;

    /// Whether the last result of [`Self::windows`] was complete. False where it had only the
    /// windows that their own apps describe.
    fn lists_every_window(&self) -> bool {
        true
    }

    /// Whether the last result of [`Self::windows`] covers this app. False where that depends on
    /// the app's answer, and the answer did not come in time.
    fn lists_windows_of(&self, _pid: u32) -> bool {
        true
    }

    /// All displays, the main one first.
    fn displays(&self) -> Result<Vec<Display>>;

    /// Where the pointer is, and which keyboard layout is active.
    fn devices(&self) -> Result<Devices>;

    /// Whether the displays are off, so that no window has a picture.
    fn are_displays_asleep(&self) -> bool {
        false
    }

    /// The control that has the focus in an app, without its value. None unless the app tells that
    /// at once, and without having its controls read.
    fn focused_control(&self, _app: &App) -> Option<crate::Node> {
        None
    }

    /// The appearance and the like, as far as the desktop tells.
    fn surroundings(&self) -> crate::Surroundings {
        crate::Surroundings::default()
    }
}

/// Keeps a watch or the like alive, such as [`Changes::watch`]. Dropping it ends the watch.
pub type Subscription = Box<dyn Send>;

/// Reports changes on the desktop, so that callers need not poll.
pub trait Changes {
    /// Notifies `notifier` when a window opens, closes, moves, or changes its title or focus, and
    /// when the content of `window` may have changed. Extra notifications do no harm.
    fn watch(&self, window: Option<&Window>, notifier: Notifier) -> Result<Subscription>;

    /// Returns when the window's tree and pixels show the effect of the input just sent, judged by
    /// evidence and within a short bound.
    fn settle(&self, window: &Window, stop: &StopToken);
}
