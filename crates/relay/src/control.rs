//! What a host and a relay say to each other, as one JSON value in each packet.
//!
//! A relay outlives upgrades, so a later host must still speak this version. Add requests and
//! optional fields, and change none.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
/// How long a takeover lasts after the host's last word. Late dialogs are held back meanwhile.
pub const LINGER: Duration = Duration::from_secs(10);
/// How long a key or a button stays down without a word from the host.
pub const HOLD_LIMIT: Duration = Duration::from_secs(2);
/// The most events in one request, and the most formats on a clipboard.
pub const MOST_ITEMS: usize = 512;

/// A relay's number for a window. None is used twice.
pub type WindowNumber = u32;

/// A request from a host.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub version: u32,
    pub id: u64,
    pub request: Request,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Gives [`Answer::Windows`].
    List,
    /// Ends the action in the app of that process. It closes menus, and lets go of what is held.
    End {
        pid: u32,
    },
    /// Has an app write its private copy to the pipe that comes with the packet.
    ReadCopy {
        token: u64,
        format: String,
    },
    Window(WindowNumber, WindowRequest),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WindowRequest {
    /// Has the app go on drawing while it is covered. Gives [`Answer::Since`].
    Draw,
    /// Tells the window that it has the keyboard, for a read. Gives [`Answer::Since`].
    Focus,
    /// Begins or continues an action. It is refused unless `turn` is the app's [`Window::turn`].
    Input { turn: u64, events: Vec<Event> },
    /// Is answered once the app has answered a ping that follows all earlier events.
    Ping,
    /// Gives [`Answer::Layers`].
    Picture,
    /// Shows the app's held windows.
    Show,
    /// Asks the app to close the window.
    Close,
    /// Gives the app a clipboard with these formats, which it reads by [`Message::Fetch`]. A token
    /// that the app has had last, or that names its own copy, changes nothing.
    Offer { token: u64, formats: Vec<String> },
}

/// One piece of input. Keys and buttons have the kernel's numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// To a point, counted from the corner of the window without its shadows.
    Move {
        x: f64,
        y: f64,
    },
    /// The pointer leaves the app.
    Leave,
    Button {
        code: u32,
        down: bool,
    },
    /// One notch, towards the right or the bottom unless it goes back.
    Wheel {
        is_upright: bool,
        is_back: bool,
    },
    /// What later keys mean: each one's code, and its symbols without and with Shift.
    Keymap(Vec<(u32, [u32; 2])>),
    Key {
        code: u32,
        down: bool,
    },
}

/// The keys that set a modifier in every key map.
pub mod modifier_key {
    pub const SHIFT: u32 = 42;
    pub const CONTROL: u32 = 29;
    pub const ALT: u32 = 56;
    pub const SUPER: u32 = 125;
}

/// What a relay tells a host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// The end of the call with that id.
    Reply(u64, Result<Answer, Refusal>),
    /// An app wants this format of an offer written to the pipe that comes with the packet.
    Fetch { token: u64, format: String },
    /// An app has copied something, which stays in the relay. Without formats, it is gone again.
    Copied { token: u64, formats: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Done,
    Windows(Vec<Window>),
    /// For how long that has been so.
    Since(Duration),
    /// A window's surfaces, back to front. Each has one of the packet's files, in order.
    Layers(Vec<Layer>),
}

/// Why a request did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    /// The window, its app or the copy is gone.
    Gone,
    /// The person has the app, or has used it since that turn.
    PersonActive,
    /// An action is using another window of the app.
    Busy,
    /// The app has left too much unread.
    Behind,
    /// The app has no such device, or its pixels are in the graphics card.
    Unsupported,
    /// The request or its version is unknown, or passes a limit.
    Invalid,
}

/// A window that an app has drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Window {
    pub number: WindowNumber,
    pub pid: u32,
    pub title: String,
    pub app_id: String,
    pub parent: Option<WindowNumber>,
    /// The window without its shadows, within its surface.
    pub geometry: Area,
    /// The width and height of its surface.
    pub size: (i32, i32),
    pub is_modal: bool,
    /// Its seat has a keyboard and a pointer, without which the app takes no such events.
    pub has_devices: bool,
    /// Its connection has a menu, a list or a tooltip open.
    pub has_popup: bool,
    /// The compositor does not show it yet.
    pub is_held: bool,
    /// A counter that rises whenever the person uses the app, or an action is cut short.
    pub turn: u64,
    /// The person's keyboard is in a window of the app.
    pub has_person: bool,
    /// They have turned to it themselves, at a time when the app could not take their focus.
    pub is_chosen: bool,
    /// What is on the desktop's clipboard was copied in this app, which serves it.
    pub serves_clipboard: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub(crate) fn contains(self, (x, y): (f64, f64)) -> bool {
        let spans = |start: i32, length: i32, at: f64| {
            (f64::from(start)..f64::from(start) + f64::from(length)).contains(&at)
        };
        spans(self.x, self.width, x) && spans(self.y, self.height, y)
    }
}

/// One surface's pixels. The numbers are the app's own, and may be nonsense.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// Where it lies, counted as the points of [`Event::Move`] are.
    pub place: Area,
    /// The pixels that fill that place.
    pub source: Area,
    /// Where in the file the first row begins.
    pub offset: i32,
    pub stride: i32,
    /// A format of `wl_shm`.
    pub format: u32,
}
