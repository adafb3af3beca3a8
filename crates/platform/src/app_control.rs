//! Control of apps, on a desktop where an app is more than its windows. Such an app can be active,
//! hidden or without a window, and has one menu bar and a place in a dock.

use crate::{App, Mode, Node, Permit, Process, Rect, Result, StopToken, Tree, Window, WindowId};

/// Which app is active, and which apps are hidden.
#[derive(Clone, Debug, Default)]
pub struct AppStates {
    pub active: Option<Process>,
    pub hidden: Vec<Process>,
}

/// An icon in the dock.
#[derive(Clone, Debug)]
pub struct DockItem {
    /// The back end's name for the item.
    pub address: String,
    pub title: String,
    pub kind: crate::DockItemKind,
    pub bundle_id: Option<String>,
    /// The item's app, if that is running.
    pub running: Option<App>,
    pub bounds: Option<Rect>,
}

/// A change to an app and all of its windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppChange {
    /// Shows the app if it is hidden, and gives it the person's focus.
    Activate,
    Hide,
    /// Asks the app to quit, which it may decline.
    Quit,
}

/// A request to an app or the dock, for [`AppControl::run_app_command`].
#[derive(Clone, Debug)]
pub enum AppCommand<'a> {
    Change(Process, AppChange),
    /// Picks an item of the app's menu bar, for `window` if one is given. An inactive app may
    /// describe the item as disabled, so the back end decides whether it is.
    PickFromBar {
        app: &'a App,
        window: Option<&'a Window>,
        item: &'a Node,
        mode: Mode,
    },
    /// Opens the menus of `trail`, each within the one before. The window stays in front until they
    /// close.
    OpenFromBar {
        window: &'a Window,
        trail: &'a [&'a Node],
    },
    PressInDock(&'a DockItem),
    ShowDockMenu(&'a DockItem),
    /// Picks an item that [`AppControl::shown_menu`] gave.
    PickShown(&'a Node),
}

/// Reads and controls apps, their menu bars and the dock. See [`crate::Desktop::app_control`].
pub trait AppControl {
    /// Which apps are active and hidden now.
    fn app_states(&self) -> AppStates;

    /// The app's menu bar, in the form of [`crate::Accessibility::menu_bar`].
    fn app_menu(&self, app: &App, stop: &StopToken) -> Result<Tree>;

    /// The window that the app's menu commands act on. It is never a floating panel.
    fn main_window(&self, app: Process) -> Option<WindowId>;

    /// The items in the dock.
    fn dock(&self, stop: &StopToken) -> Result<Vec<DockItem>>;

    /// The items, depth first, of the menu that the item at `address` has open on screen. The
    /// address of a menu's node is its id.
    fn shown_menu(&self, address: &str, stop: &StopToken) -> Result<Option<Vec<Node>>>;

    /// Closes the menu that the item at `address` has open, choosing nothing.
    fn dismiss_menu(&self, address: &str, permit: &Permit) -> Result<()>;

    /// Sends the command. `Ok` means only that the app or the dock has accepted the request.
    fn run_app_command(&self, command: &AppCommand, permit: &Permit) -> Result<()>;
}
