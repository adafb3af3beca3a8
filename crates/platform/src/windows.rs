//! What is on the desktop, and news of its changes.

use crate::{App, Notifier, Point, Process, Rect, Result, StopToken};

pub type WindowId = u64;

#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub id: WindowId,
    pub app: App,
    pub title: String,
    /// What the app draws, without shadows or a window manager's frame.
    pub bounds: Rect,
    pub kind: WindowKind,
    pub presence: Presence,
    /// Has the person's keyboard focus.
    pub focused: bool,
    pub maximized: bool,
    pub fullscreen: bool,
    /// For a dialog, the window that it belongs to.
    pub parent: Option<WindowId>,
    /// The modal dialog that keeps input from this window.
    pub blocked_by: Option<WindowId>,
    /// The id of its workspace. None when it is on all of them.
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowKind {
    Normal,
    Dialog,
    /// Part of the desktop itself: a panel, a dock, the wallpaper.
    Shell,
}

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
    /// Shows it if need be, on whatever workspace, and gives it the person's focus.
    Focus,
    Minimize,
    Restore,
    Maximize,
    Fullscreen(bool),
    /// Either of these ends a maximised state. Both are about [`Window::bounds`].
    Move(Point),
    Resize {
        width: i32,
        height: i32,
    },
    /// Asks the app, which may decline. It never ends the app by force.
    Close,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Display {
    pub name: String,
    pub bounds: Rect,
    /// Without panels.
    pub visible_bounds: Rect,
    /// Pixels for each point.
    pub scale: f64,
    /// Degrees.
    pub rotation: u16,
}

/// The person's own devices.
#[derive(Clone, Debug, Default)]
pub struct Devices {
    pub pointer: Option<Point>,
    pub keyboard_layout: Option<String>,
}

pub trait Inventory {
    /// The apps that have a window or otherwise take part in the desktop.
    fn apps(&self) -> Result<Vec<App>>;

    /// The live process with this pid, if any. A zombie is not live.
    fn process(&self, pid: u32) -> Option<Process>;

    /// Every top-level window as it is now, front first. Menus and tooltips are not windows.
    fn windows(&self) -> Result<Vec<Window>>;

    /// False where the last list had only the windows that their own apps describe.
    fn lists_every_window(&self) -> bool {
        true
    }

    /// False where the last list depends on this app's answer, and that did not come in time.
    fn lists_windows_of(&self, _pid: u32) -> bool {
        true
    }

    /// The main display first.
    fn displays(&self) -> Result<Vec<Display>>;

    fn devices(&self) -> Result<Devices>;
}

/// Ends a [`Changes::watch`] when dropped.
pub type Subscription = Box<dyn Send>;

pub trait Changes {
    /// Rings `notifier` when a window opens, closes, moves, or changes its title or focus, and when the
    /// content of `window` may have changed. Spare rings do no harm.
    fn watch(&self, window: Option<&Window>, notifier: Notifier) -> Result<Subscription>;

    /// Returns when the window's tree and pixels show the effect of the input just sent, judged by
    /// evidence and within a short bound.
    fn settle(&self, window: &Window, stop: &StopToken);
}
