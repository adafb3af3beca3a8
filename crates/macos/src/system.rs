//! The calls into macOS, as traits over plain data. They hold no policy.
//!
//! `native` makes them on a Mac, and the tests answer them with a simulated one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use platform::{
    Document, Journal, Layout, Notifier, Picture, Point, Process, Realm, Rect, Result, StopToken,
    Subscription, WriteError,
};

use crate::ax::AxElement;
use crate::geometry::Area;
use crate::input::events::{ActivationRecord, Event};
use crate::input::keys::KeyCap;
use crate::permissions::{ClipboardPolicy, Permission};
use crate::value::Value;

/// All the calls that the back end makes into macOS.
pub trait System:
    Workspace + WindowServer + Hardware + Pasteboards + Keychain + Send + Sync
{
}

impl<T: Workspace + WindowServer + Hardware + Pasteboards + Keychain + Send + Sync> System for T {}

/// An `NSRunningApplication`, as plain data.
#[derive(Clone, Debug, Default)]
pub struct RunningApp {
    pub pid: u32,
    pub name: String,
    pub bundle_id: Option<String>,
    pub bundle: Option<PathBuf>,
    pub is_hidden: bool,
    pub presence: AppPresence,
}

/// An app's activation policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AppPresence {
    #[default]
    InDock,
    /// The app is not in the Dock, but may have windows or a status item.
    Accessory,
    Faceless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppRequest {
    Activate,
    Hide,
    Unhide,
    Terminate,
    Kill,
}

/// A program to start, with all that it gets.
pub struct Spawn<'a> {
    pub program: &'a Path,
    pub arguments: &'a [String],
    pub variables: BTreeMap<OsString, OsString>,
    pub folder: &'a Path,
    /// Takes both of its streams.
    pub output: &'a File,
}

/// Waits for a process to end, and gives its status if that is known.
pub type EndOfProcess = Box<dyn FnOnce() -> Option<ExitStatus> + Send>;

/// Apps, processes and permissions.
pub trait Workspace {
    fn is_granted(&self, permission: Permission) -> bool;

    fn running_apps(&self) -> Vec<RunningApp>;

    fn running_app(&self, pid: u32) -> Option<RunningApp>;

    /// The app that has the person's keyboard.
    fn front_pid(&self) -> Option<u32>;

    fn process(&self, pid: u32) -> Option<Process>;

    fn is_stopped(&self, pid: u32) -> bool;

    fn has_variable(&self, pid: u32, name: &str) -> bool;

    fn app_element(&self, pid: u32) -> AxElement;

    /// Sends an app the request, and says whether it went out.
    fn request(&self, pid: u32, request: AppRequest) -> bool;

    /// A bundle's Info.plist.
    fn bundle_info(&self, bundle: &Path) -> Value;

    fn app_with_id(&self, bundle_id: &str) -> Option<PathBuf>;

    fn app_for(&self, document: &Document) -> Option<PathBuf>;

    /// Opens an app, and returns its pid. This goes through LaunchServices, so that the app does
    /// not share our permissions. The app is asked to stay in the background.
    fn open(
        &self,
        app: &Path,
        document: Option<&Document>,
        invocation: &platform::Invocation,
    ) -> Result<u32, WriteError>;

    /// Starts a program in a session of its own, and without our permissions. Returns its pid.
    fn spawn(&self, command: &Spawn) -> Result<(u32, EndOfProcess), WriteError>;

    /// Starts to watch a process that is no child of ours. None if the system does not allow that.
    fn watch_end(&self, pid: u32) -> Option<EndOfProcess>;

    /// The pid of the process that began this one's session.
    fn session_leader(&self, pid: u32) -> Option<u32>;

    /// Frees the storage of a file's first `length` bytes, and keeps its size.
    fn free_start(&self, file: &File, length: u64);

    /// The path of a file URL, also of one that names the file by its number.
    fn file_path(&self, url: &str) -> Option<PathBuf>;

    /// A file's name as Finder shows it.
    fn display_name(&self, path: &Path) -> String;

    fn preference(&self, domain: &str, key: &str) -> Value;

    /// Notifies when any app starts, ends, hides or becomes active, and for the accessibility
    /// notifications of the app `pid`.
    fn observe(&self, pid: Option<u32>, notifier: Notifier) -> Subscription;
}

/// A display in AppKit's coordinates.
#[derive(Clone, Debug, Default)]
pub struct ScreenInfo {
    pub id: u32,
    pub uuid: Option<String>,
    pub name: String,
    pub frame: Area,
    pub visible_frame: Area,
    pub scale: f64,
    pub rotation: f64,
}

/// What to capture, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureTarget {
    Window(u32),
    Display(u32),
}

/// How to capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureRoute {
    /// ScreenCaptureKit, in this process.
    Framework,
    /// The system's `screencapture` command, which is slower.
    Command,
}

/// A line of text that Vision found.
#[derive(Clone, Debug)]
pub struct VisionLine {
    pub text: String,
    pub confidence: f64,
    /// The line's place in fractions of the picture, from the bottom left.
    pub area: Area,
}

/// The session, its displays, Spaces and windows, and their pixels.
pub trait WindowServer {
    /// The session's dictionary, which is absent outside a graphical session.
    fn session(&self) -> Value;

    fn boot_id(&self) -> String;

    /// The window server's surfaces. Those on screen come front first, and the full list has no
    /// order.
    fn window_list(&self, only_on_screen: bool) -> Value;

    /// The window that a click would reach, at a point in AppKit's coordinates.
    fn window_at(&self, x: f64, y: f64) -> Result<u32>;

    /// The displays, the main one first.
    fn screens(&self) -> Result<Vec<ScreenInfo>>;

    fn managed_spaces(&self) -> Result<Value>;

    fn spaces_of(&self, window: u32) -> Value;

    fn are_displays_asleep(&self) -> bool;

    /// Captures the target, which has those bounds, asking for one pixel for each point. The fourth
    /// byte of a pixel is its opacity.
    fn capture(
        &self,
        route: CaptureRoute,
        target: CaptureTarget,
        bounds: Rect,
        stop: &StopToken,
    ) -> Result<Picture>;

    fn recognize(&self, picture: &Picture, stop: &StopToken) -> Result<Vec<VisionLine>>;
}

#[derive(Clone, Copy, Debug)]
pub struct KeyPress {
    pub code: u16,
    pub flags: u64,
    /// The event's user data.
    pub mark: i64,
}

/// The keyboard and the pointer: posting events, and reading their state.
pub trait Hardware {
    /// The first private function that routed events need and this system lacks.
    fn missing_for_routing(&self) -> Option<&'static str>;

    /// Posts one event. An error means that it was not sent.
    fn post(&self, event: &Event) -> Result<()>;

    /// Returns once the window server has had time for what was posted. It drops the events of a
    /// process that has ended before it gets to them.
    fn flush_events(&self);

    fn post_record(&self, pid: u32, record: &ActivationRecord) -> Result<()>;

    fn pointer(&self) -> Option<Point>;

    /// Moves the pointer without an event.
    fn warp_pointer(&self, to: Point);

    /// How many events of that type the session has had, ours included.
    fn event_count(&self, kind: u32) -> u32;

    /// How long ago such an event came through the person's devices, ours included.
    fn time_since(&self, kind: u32) -> Duration;

    fn is_key_down(&self, code: u16) -> bool;

    fn is_button_down(&self, button: u32) -> bool;

    /// Whether any app has turned on secure keyboard entry.
    fn is_input_secured(&self) -> Result<bool>;

    /// What each key of the current layout types, with each of these sets of modifier flags.
    fn key_caps(&self, levels: &'static [u64]) -> Result<Vec<KeyCap>>;

    /// The input sources that the person can choose from.
    fn input_sources(&self) -> Result<Vec<Layout>>;

    fn select_input_source(&self, id: &str) -> Result<()>;

    /// Calls `callback` for keys pressed in any app. The Accessibility permission must be granted
    /// before this call.
    fn watch_keys(&self, callback: Box<dyn Fn(KeyPress) + Send + Sync>) -> Result<Subscription>;

    /// Returns once the main thread, which hears those keys, is free. Fails if that takes long.
    fn await_main_thread(&self) -> Result<()>;

    /// Starts a watchdog process, and returns its standard input.
    fn start_watchdog(&self) -> io::Result<Journal>;
}

/// Names a pasteboard.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PasteboardId {
    General,
    /// A private pasteboard, which lasts until it is discarded or the person logs out.
    Named(String),
}

/// Each of an item's types, with its data if that was asked for and given.
pub type PasteItem = Vec<(String, Option<Vec<u8>>)>;

/// The general pasteboard and private ones.
pub trait Pasteboards {
    fn clipboard_policy(&self) -> ClipboardPolicy;

    fn change_count(&self) -> Result<u64>;

    /// A pasteboard's items, with the data of the types in `only`, or of all types.
    fn items(
        &self,
        pasteboard: &PasteboardId,
        only: Option<&'static [&'static str]>,
    ) -> Result<Vec<PasteItem>>;

    /// Replaces a pasteboard's items, and returns the new change count. None, with nothing changed,
    /// if the count was not `expected`.
    fn replace_items(
        &self,
        pasteboard: &PasteboardId,
        items: Vec<PasteItem>,
        expected: Option<u64>,
    ) -> Result<Option<u64>, WriteError>;

    fn discard(&self, name: &str);
}

/// The passwords in the Keychain.
pub trait Keychain {
    /// The attributes of each item, which come without a prompt.
    fn find_secrets(&self, realm: Realm, account: Option<&str>) -> Result<Value, KeychainError>;

    /// An item's secret. It blocks while macOS asks the person.
    fn secret(&self, realm: Realm, account: Option<&str>) -> Result<Vec<u8>, KeychainError>;
}

/// An `OSStatus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeychainError(pub i32);
