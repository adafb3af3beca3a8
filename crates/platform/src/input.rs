//! Sending input, and what is known about it afterwards.

use std::ops::Range;
use std::time::Duration;

use crate::{
    Arrangement, Borrowed, Chord, Direction, InputSession, Modifier, Node, Permit, Point, Result,
    StopToken, Window,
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
    /// Runs a command that [`crate::Accessibility::menu_bar`] gave, and opens no menu.
    /// `UNSUPPORTED`, with nothing sent, where that is not safe.
    RunMenuCommand(Box<Node>),
    /// Dismisses the window's open menus, choosing nothing.
    CloseMenus,
}

impl Gesture {
    /// The control that it is aimed at.
    pub fn control(&self) -> Option<&Node> {
        match self {
            Self::Click { target, .. }
            | Self::Scroll { target, .. }
            | Self::Hold { target, .. }
            | Self::Hover(target) => match target {
                Target::Control(control) => Some(control),
                Target::Point(_) => None,
            },
            Self::InsertText { field, .. } | Self::Paste(field) => field.as_deref(),
            Self::ReplaceText { field: control, .. }
            | Self::KeyOn { control, .. }
            | Self::SelectText { control, .. }
            | Self::SetNumber { control, .. }
            | Self::SetDate { control, .. }
            | Self::SetCell { cell: control, .. }
            | Self::ScrollIntoView(control)
            | Self::PickMenuItem(control)
            | Self::RunMenuCommand(control) => Some(control),
            Self::Drag { .. }
            | Self::Keys(_)
            | Self::ChooseFile(_)
            | Self::Arrange(_)
            | Self::CloseMenus => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The route is known to reach this app, and the app showed that it took in every event. False
    /// when all was sent but the app offers no receipt. A write that raised no error proves nothing.
    pub acknowledged: bool,
}

pub trait Input {
    /// Returns once the app has worked through what was sent to it so far, or fails with
    /// `APP_NOT_RESPONDING` when `stop` reaches its deadline first. An app that cannot be asked
    /// counts as answering unless its process is stopped.
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()>;

    /// Returns once every window that the app has asked to show is listed. For after a receipt.
    fn await_new_windows(&self, _window: &Window, _stop: &StopToken) {}

    /// Fails if the gesture is sure to be refused for want of a route.
    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()>;

    /// Raises and focuses the window. Only [`InputSession`] calls it, and gives the focus back.
    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>>;

    /// Has [`crate::Accessibility::focus`] tell the truth about the window until the session ends,
    /// with whatever that takes in the session's mode. For before keys, and never for a look.
    fn reveal_focus(
        &self,
        _window: &Window,
        _session: &InputSession,
        _stop: &StopToken,
    ) -> Result<()> {
        Ok(())
    }

    /// Sends the gesture once, to this window alone. However it ends, no key or button stays down.
    /// With no background route it fails with `FOREGROUND_REQUIRED`, before any write.
    fn send(&self, window: &Window, gesture: &Gesture, permit: &Permit) -> Result<Receipt>;
}
