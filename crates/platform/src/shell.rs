//! The desktop around the apps: workspaces, the tray, notifications, layouts and the keyring.

use crate::{Chord, Node, Permit, Process, Rect, Result};

#[derive(Clone, Debug)]
pub struct Space {
    /// As in [`crate::Window::space`].
    pub id: u32,
    /// Its place among its display's, from 1.
    pub index: u32,
    pub name: String,
    pub is_current: bool,
    /// It holds an app in full screen.
    pub is_fullscreen: bool,
    /// An index of [`crate::Inventory::displays`]. None when it spans them all.
    pub display: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct StatusItem {
    /// The back end's name for it.
    pub address: String,
    pub owner: crate::App,
    pub title: String,
    pub identifier: String,
    /// The name of the mechanism that lists it.
    pub source: &'static str,
    pub bounds: Option<Rect>,
    pub is_visible: bool,
    /// It has no action of its own.
    pub is_menu: bool,
    /// It belongs to a Desktop Tools host.
    pub is_ours: bool,
}

#[derive(Clone, Debug)]
pub struct Notification {
    /// Changes with its words.
    pub id: String,
    pub app: String,
    pub title: String,
    pub body: String,
    /// A click on it does something.
    pub opens: bool,
    pub buttons: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Response {
    Open,
    Close,
    Button(String),
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub id: String,
    pub name: String,
    /// `keyboard_layout`, `input_mode` or `input_method`.
    pub kind: &'static str,
    pub is_current: bool,
}

/// Something done to the desktop, and not to one window.
#[derive(Clone, Debug)]
pub enum ShellCommand<'a> {
    SwitchSpace(u32),
    /// By its index in [`Shell::layouts`].
    SelectLayout(usize),
    /// On the person's keyboard, so that the desktop's shortcuts see it.
    SystemKey(&'a Chord),
    /// `Unsupported`, with nothing sent, for an item that has only a menu.
    ActivateItem(&'a StatusItem),
    PickFromItem(&'a StatusItem, &'a Node),
    Respond(&'a Notification, Response),
    Kill(Process),
}

/// Which stored password is wanted.
#[derive(Clone, Copy, Debug)]
pub enum Realm<'a> {
    Service(&'a str),
    Server(&'a str),
}

#[derive(Clone, Debug)]
pub struct StoredPassword {
    pub address: String,
    pub label: String,
}

/// A list fails with `UNSUPPORTED` where the desktop has no such part.
pub trait Shell {
    fn spaces(&self) -> Result<Vec<Space>>;

    fn layouts(&self) -> Result<Vec<Layout>>;

    /// Those of the oldest app first.
    fn status_items(&self) -> Result<Vec<StatusItem>>;

    /// Depth first, as [`crate::Accessibility::menu_bar`] gives it.
    fn status_menu(&self, item: &StatusItem) -> Result<Vec<Node>>;

    /// Oldest first.
    fn notifications(&self) -> Result<Vec<Notification>>;

    /// Never asks the person to unlock anything.
    fn find_passwords(&self, realm: Realm, account: Option<&str>) -> Result<Vec<StoredPassword>>;

    fn reveal_password(&self, password: &StoredPassword) -> Result<String>;

    /// Returns once whoever was asked has taken the request, which shows nothing of its effect.
    fn run_shell_command(&self, command: &ShellCommand, permit: &Permit) -> Result<()>;
}
