//! What the desktop's primitives need from X11 or from a Wayland compositor.

use std::time::Duration;

use platform::{
    Arrangement, Bell, Chord, Clipboard, Devices, Diagnosis, Display, Layout, Mode, Picture, Point,
    Process, Receipt, Rect, Restoration, Restored, Result, SendError, Space, Stop, Subscription,
    Window,
};

use crate::action::{Action, Kind, Popup};
use crate::toolkit::Toolkit;

/// How long after an action, or a launch, a window that comes forward is put down to it.
pub const AFTER_ACTION: Duration = Duration::from_secs(5);
pub const AFTER_LAUNCH: Duration = Duration::from_secs(60);

/// Tells the windows that we may have brought forward.
pub type Suspect = Box<dyn Fn(&Window) -> bool + Send>;
/// Says what has become of the person's focus so far. The guard stays a little longer.
pub type Guard = Box<dyn FnOnce() -> Restoration>;
/// Takes the pid and the windows of a program that has started.
pub type Arrival = Box<dyn FnOnce(u32, Suspect)>;

/// An inactive window believes that it has the focus until this is dropped.
pub struct Loan {
    pub age: Duration,
    pub _kept: Box<dyn std::any::Any>,
}

/// Where methods share a name with those of [`platform`]'s traits, they share the meaning.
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
    fn watch(&self, window: Option<&Window>, bell: &Bell) -> Result<Subscription>;
    fn settle(&self, window: &Window, stop: &Stop) -> Result<()>;
    fn capture_window(&self, window: &Window, stop: &Stop) -> Result<Picture>;
    fn capture_display(&self, display: &Display) -> Result<Picture>;
    fn toolkit(&self, window: &Window) -> Result<Toolkit>;
    /// For a window that describes no controls, as Chromium's do not.
    fn is_gtks_file_dialog(&self, window: &Window) -> Result<bool>;
    /// Has the app go on drawing and describing a window that is covered.
    fn uncover(&self, window: &Window, stop: &Stop) -> Result<()>;

    /// None where input cannot be aimed at one window, as on Wayland.
    fn aiming(&self) -> Option<&dyn Aiming>;
    fn ping(&self, window: &Window, stop: &Stop) -> Result<()>;
    /// Whether a dialog that nobody calls modal may be so, which accessibility would go past.
    fn may_be_blocked(&self, window: &Window) -> Result<bool>;
    /// Whether background events of that kind have a route to the window.
    fn reaches(&self, window: &Window, kind: Kind) -> Result<bool>;
    /// Whether a click can reach some part of `area`.
    fn can_point_at(&self, window: &Window, area: Rect, mode: Mode) -> Result<bool>;
    /// Whether there is a key for each character, or can be one. It may borrow the devices.
    fn has_keys_for(&self, window: &Window, text: &str, stop: &Stop) -> Result<bool>;
    fn borrow_devices(&self, window: &Window, stop: &Stop) -> Result<bool>;
    fn return_devices(&self) -> Option<Restored>;
    fn send(
        &self,
        window: &Window,
        action: &Action,
        mode: Mode,
        stop: &Stop,
    ) -> Result<Receipt, SendError>;
    fn hover(&self, window: &Window, point: Point, stop: &Stop) -> Result<Receipt, SendError>;
    fn press_for_desktop(&self, chord: &Chord) -> Result<(), SendError>;
    fn arrange(&self, window: &Window, change: Arrangement, stop: &Stop) -> Result<(), SendError>;

    /// Guards the person's focus against the window's app.
    fn guard_against(&self, window: &Window, mode: Mode) -> Result<Guard>;
    /// Guards against any window, for a request to the process `pid` that another app may act on.
    fn guard_against_all(&self, pid: u32) -> Result<Guard>;
    /// To be called before the program starts.
    fn expect_app(&self, activate: bool) -> Result<Arrival>;

    fn spaces(&self) -> Result<Vec<Space>>;
    fn show_space(&self, id: u32) -> Result<(), SendError>;
    fn layouts(&self) -> Result<Vec<Layout>>;
    fn select_layout(&self, index: usize) -> Result<(), SendError>;
    fn is_locked(&self) -> Result<bool>;
    fn has_panel(&self, process: Process) -> Result<bool>;
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription>;
}

/// What a display server allows that takes events for any one window.
pub trait Aiming {
    /// None for a window that has the focus, or takes no loan.
    fn lend_focus(&self, window: &Window, stop: &Stop) -> Result<Option<Loan>>;
    /// Has a second keyboard enter the window and leave it, and returns once the app has seen that.
    fn visit_with_keyboard(&self, window: &Window, stop: &Stop) -> Result<()>;
    /// The menus that a process has open, outermost first.
    fn popups(&self, pid: u32) -> Result<Vec<Popup>>;
    /// Whether the number of a process's open menus became a `wanted` one in time.
    fn await_popups(&self, pid: u32, wanted: &dyn Fn(usize) -> bool, stop: &Stop) -> bool;
}
