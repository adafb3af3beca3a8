//! The desktop around the apps: workspaces, the tray, notifications, layouts and the keyring.

use crate::{Chord, Node, Permit, Process, Rect, Result};

/// A workspace, which macOS calls a Space.
#[derive(Clone, Debug)]
pub struct Space {
    /// The id that [`crate::Window::space`] refers to.
    pub id: u32,
    /// The position among its display's workspaces, from 1.
    pub index: u32,
    pub name: String,
    pub is_current: bool,
    /// It holds an app in full screen.
    pub is_fullscreen: bool,
    /// An index into [`crate::Inventory::displays`]. None when the workspace spans all displays.
    pub display: Option<usize>,
}

/// An icon in the tray, or among the menu bar's status items.
#[derive(Clone, Debug)]
pub struct StatusItem {
    /// The back end's name for the item.
    pub address: String,
    pub owner: crate::App,
    pub title: String,
    pub identifier: String,
    /// The name of the mechanism that lists the item.
    pub source: crate::StatusItemSource,
    pub bounds: Option<Rect>,
    pub is_visible: bool,
    /// The item only opens a menu, and has no action of its own.
    pub is_menu: bool,
    /// It may make a menu as it is pressed, which [`crate::AppControl::shown_menu`] then gives.
    pub makes_menu_on_press: bool,
    /// The item belongs to a Desktop Tools host.
    pub is_ours: bool,
}

/// A desktop notification.
#[derive(Clone, Debug, Default)]
pub struct Notification {
    /// An id that changes when the notification's text does.
    pub id: String,
    pub app: String,
    pub title: String,
    pub subtitle: Option<String>,
    pub body: String,
    /// When it came, in the desktop's own words.
    pub time: Option<String>,
    /// A click on the notification does something.
    pub opens: bool,
    pub buttons: Vec<String>,
}

/// What to do with a [`Notification`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Response {
    Open,
    Close,
    /// Presses the button with this title.
    Button(String),
}

/// A keyboard layout or an input method.
#[derive(Clone, Debug)]
pub struct Layout {
    pub id: String,
    pub name: String,
    pub kind: crate::InputSourceKind,
    pub is_current: bool,
}

/// A request to the desktop, and not to one window.
#[derive(Clone, Debug)]
pub enum ShellCommand<'a> {
    /// Switches to the workspace with this [`Space::id`].
    SwitchSpace(u32),
    /// Selects a layout by its index in [`Shell::layouts`].
    SelectLayout(usize),
    /// Presses a chord on the person's keyboard, so that the desktop's shortcuts see it.
    SystemKey(&'a Chord),
    /// Runs a status item's own action. Fails with `UNSUPPORTED`, with nothing sent, for an item
    /// that has only a menu.
    ActivateItem(&'a StatusItem),
    /// Picks an entry of [`Shell::status_menu`].
    PickFromItem(&'a StatusItem, &'a Node),
    Respond(&'a Notification, Response),
    /// Ends the process by force.
    Kill(Process),
}

/// The service or the server that a stored password is for.
#[derive(Clone, Copy, Debug)]
pub enum Realm<'a> {
    Service(&'a str),
    Server(&'a str),
}

/// An entry of the keyring, without its secret.
#[derive(Clone, Debug)]
pub struct StoredPassword {
    /// The back end's name for the entry.
    pub address: String,
    pub label: String,
}

/// The desktop around the apps. A method that lists something fails with `UNSUPPORTED` where the
/// desktop has no such part.
pub trait Shell {
    /// The workspaces of all displays.
    fn spaces(&self) -> Result<Vec<Space>>;

    /// The keyboard layouts and input methods that the person can choose from.
    fn layouts(&self) -> Result<Vec<Layout>>;

    /// The status items, those of the oldest app first.
    fn status_items(&self) -> Result<Vec<StatusItem>>;

    /// The item's menu, depth first, as [`crate::Accessibility::menu_bar`] gives a menu bar.
    fn status_menu(&self, item: &StatusItem) -> Result<Vec<Node>>;

    /// The current notifications, oldest first.
    fn notifications(&self) -> Result<Vec<Notification>>;

    /// The windows in which the system itself asks or tells the person something.
    fn system_alerts(&self) -> Vec<crate::WindowId> {
        Vec::new()
    }

    /// The process that posted the notification, if that is known and it still runs.
    fn notification_sender(&self, _notification: &Notification) -> Option<Process> {
        None
    }

    /// The keyring's matching entries. It never asks the person to unlock anything.
    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>>;

    /// Reads the secret of an entry.
    fn reveal_password(&self, password: &StoredPassword) -> Result<String>;

    /// Sends the command. It returns once the request is accepted, which shows nothing of its
    /// effect.
    fn run_shell_command(&self, command: &ShellCommand, permit: &Permit) -> Result<()>;
}
