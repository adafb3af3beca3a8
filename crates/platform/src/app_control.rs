//! A desktop on which an app is more than its windows: it can be active, hidden or without any,
//! and has one menu bar and a place in a dock.

use crate::{App, Mode, Node, Permit, Process, Rect, Result, StopToken, Tree, Window, WindowId};

#[derive(Clone, Debug, Default)]
pub struct AppStates {
    pub active: Option<Process>,
    pub hidden: Vec<Process>,
}

#[derive(Clone, Debug)]
pub struct DockItem {
    /// The back end's name for it.
    pub address: String,
    pub title: String,
    /// `application`, `folder`, `file`, `url`, `minimized_window`, `trash` or `unknown`.
    pub kind: &'static str,
    pub bundle_id: Option<String>,
    pub running: Option<App>,
    pub bounds: Option<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppChange {
    /// Shows it if it is hidden, and gives it the person's focus.
    Activate,
    Hide,
    /// Asks the app, which may decline.
    Quit,
}

#[derive(Clone, Debug)]
pub enum AppCommand<'a> {
    Change(Process, AppChange),
    /// The command is for `window`, if there is one. An inactive app may describe it as disabled,
    /// so the back end has the last word on that.
    PickFromBar {
        app: &'a App,
        window: Option<&'a Window>,
        item: &'a Node,
        mode: Mode,
    },
    /// Opens these menus, each within the one before, with the window in front until they close.
    OpenFromBar {
        window: &'a Window,
        trail: &'a [&'a Node],
    },
    PressInDock(&'a DockItem),
    ShowDockMenu(&'a DockItem),
    /// An item of [`AppControl::shown_menu`].
    PickShown(&'a Node),
}

pub trait AppControl {
    fn app_states(&self) -> AppStates;

    /// As [`crate::Accessibility::menu_bar`] gives a window's.
    fn app_menu(&self, app: &App, stop: &StopToken) -> Result<Tree>;

    /// The one that its commands are for, which a floating panel never is.
    fn main_window(&self, app: Process) -> Option<WindowId>;

    fn dock(&self, stop: &StopToken) -> Result<Vec<DockItem>>;

    /// The menu that the item at `address` has open on screen, depth first. A menu's address is its id.
    fn shown_menu(&self, address: &str, stop: &StopToken) -> Result<Option<Vec<Node>>>;

    /// Closes that menu, choosing nothing.
    fn dismiss_menu(&self, address: &str, permit: &Permit) -> Result<()>;

    /// `Ok` says that whoever was asked has taken the request.
    fn run_app_command(&self, command: &AppCommand, permit: &Permit) -> Result<()>;
}
