//! Sending input, and what is known about it afterwards.

use std::ops::Range;
use std::time::Duration;

use crate::{
    Arrangement, Chord, Direction, Error, Modifier, Node, Point, Restoration, Result, Stop, Window,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The person's pointer, focus, window order and keyboard state stay as they are.
    Background,
    /// Through the person's own devices, which are given back afterwards.
    Foreground,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Point(Point),
    /// A control as it was just probed. Events aimed at it must reach it and nothing else: where
    /// another control lies over it, refuse with `TARGET_OCCLUDED`. One that is out of view is
    /// pressed through accessibility or scrolled into view; failing that, `ELEMENT_OFF_SCREEN`.
    Control(Box<Node>),
}

/// What to send. The back end picks one route for it, and never a second after the first may have landed.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    Click {
        target: Target,
        button: Button,
        count: u8,
        modifiers: Vec<Modifier>,
    },
    Scroll {
        target: Target,
        direction: Direction,
        steps: u8,
    },
    /// Through all of `path`, which has two points or more. With `onto`, the last lies in that window.
    Drag {
        path: Vec<Point>,
        onto: Option<Box<Window>>,
        button: Button,
        modifiers: Vec<Modifier>,
        duration: Duration,
    },
    Keys(Vec<Chord>),
    /// Text at the caret. Its only control characters are `\n` and `\t`. With `field`, the focused
    /// control, it may be edited directly; without, it goes as keys.
    InsertText {
        text: String,
        field: Option<Box<Node>>,
    },
    /// The field's whole text, set so that the app notices as it would a person's edit. Nothing is
    /// submitted, and nothing reaches another control.
    ReplaceText {
        text: String,
        field: Box<Node>,
    },
    /// Keeps the button down in one place.
    Hold {
        target: Target,
        button: Button,
        duration: Duration,
    },
    /// Moves the person's pointer there and leaves it. `TARGET_OCCLUDED` where the window is covered.
    Hover(Target),
    /// The app's shortcut for pasting the clipboard into its focused control, if that is known.
    Paste(Option<Box<Node>>),
    /// Gives the control the focus, and presses the key.
    KeyOn {
        control: Box<Node>,
        chord: Chord,
    },
    /// Characters of what [`crate::Accessibility::text`] gives. An empty range is the caret.
    SelectText {
        control: Box<Node>,
        range: Range<usize>,
    },
    SetNumber {
        control: Box<Node>,
        number: f64,
    },
    SetDate {
        control: Box<Node>,
        year: u16,
        month: u8,
        day: u8,
    },
    /// Edits a cell that holds no control of its own, as a person would, and commits the edit.
    SetCell {
        cell: Box<Node>,
        text: String,
    },
    /// Enters the path in a file dialog, and does not submit it.
    ChooseFile(String),
    ScrollIntoView(Box<Node>),
    /// The receipt shows nothing of the effect.
    Arrange(Arrangement),
    /// Picks an item that `open_menus` gave, or opens its submenu.
    PickMenuItem(Box<Node>),
    /// Dismisses the window's open menus, choosing nothing.
    CloseMenus,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The route is known to reach this app, and the app showed that it took in every event. False
    /// when all was sent but the app offers no receipt. A write that raised no error proves nothing.
    pub acknowledged: bool,
    pub focus: Option<Restoration>,
    pub pointer: Option<Restoration>,
}

/// What became of the person's devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restored {
    pub focus: Restoration,
    pub pointer: Restoration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendError {
    /// The app got no input, and none can arrive later.
    NotSent(Error),
    /// Anything else: cut short, or the receipt that was due did not come within a few seconds.
    MaybeSent {
        error: Error,
        /// How many chords went out, for [`Gesture::Keys`].
        keys_sent: Option<usize>,
    },
}

impl SendError {
    pub fn maybe_sent(error: Error) -> Self {
        Self::MaybeSent { error, keys_sent: None }
    }

    /// Once an earlier step has reached the app, a failure is no longer a refusal.
    #[must_use]
    pub fn after_input(self) -> Self {
        match self {
            Self::NotSent(error) => Self::maybe_sent(error),
            maybe_sent => maybe_sent,
        }
    }
}

pub trait Input {
    /// Returns once the app has worked through what was sent to it so far, or fails with
    /// `APP_NOT_RESPONDING` when `stop` reaches its deadline first. An app that cannot be asked
    /// counts as answering unless its process is stopped.
    fn ping(&self, window: &Window, stop: &Stop) -> Result<()>;

    /// Fails if the gesture is sure to be `NotSent` for want of a route.
    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()>;

    /// For a desktop where only the active window tells its focused control and can keep a menu
    /// open. Brings the window forward, as the first foreground gesture also does, until
    /// [`Self::return_devices`]. False if that was so already, or is not needed.
    fn borrow_devices(&self, _window: &Window, _stop: &Stop) -> Result<bool> {
        Ok(false)
    }

    /// Ends a foreground action. None if nothing is borrowed.
    fn return_devices(&self) -> Option<Restored> {
        None
    }

    /// Sends the gesture once, to this window alone. However it ends, no key or button stays down.
    /// With no background route it is `NotSent` with `FOREGROUND_REQUIRED`.
    fn send(
        &self,
        window: &Window,
        gesture: &Gesture,
        mode: Mode,
        stop: &Stop,
    ) -> Result<Receipt, SendError>;
}
