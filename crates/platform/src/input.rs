//! Sending input, and what is known about it afterwards.

use std::ops::Range;
use std::time::Duration;

use crate::{
    Arrangement, Borrowed, CellAddress, CellRange, Chord, Direction, InputSession, Modifier, Node,
    Permit, Point, Result, StopToken, TypedText, Window,
};

/// Whether an action may use the person's focus and devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The person's pointer, focus, window order and keyboard state stay as they are.
    Background,
    /// Input goes through the person's own devices, which are given back afterwards.
    Foreground,
}

/// A pointer button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

/// What a pointer gesture is aimed at.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Point(Point),
    /// A control as it was just probed.
    ///
    /// Events aimed at the control must reach it and nothing else. Where another control lies over
    /// it, refuse with `TARGET_OCCLUDED`. A control that is out of view is pressed through
    /// accessibility or scrolled into view; failing that, refuse with `ELEMENT_OFF_SCREEN`.
    Control(Box<Node>),
}

/// The input to send to a window. The back end picks one route for it, and never tries a second
/// after the first may have landed.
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
    /// Drags through all of `path`, which has two points or more. With `onto`, the last point lies
    /// in that window.
    Drag {
        path: Vec<Point>,
        onto: Option<Box<Window>>,
        button: Button,
        modifiers: Vec<Modifier>,
        duration: Duration,
    },
    /// Presses the chords one after another.
    Keys(Vec<Chord>),
    /// Keeps the chord's keys down, waiting through [`Permit::hold_key`].
    HoldKey {
        chord: Chord,
        duration: Duration,
    },
    /// Inserts text at the caret. The only control characters in `text` are `\n` and `\t`. `field`
    /// is the focused control, which may be edited directly. Without it, the text goes as keys.
    InsertText {
        text: TypedText,
        field: Option<Box<Node>>,
    },
    /// Replaces the field's whole text, so that the app notices as it would a person's edit.
    /// Nothing is submitted, and nothing reaches another control.
    ReplaceText {
        text: TypedText,
        field: Box<Node>,
        /// Enter follows, so the field is to have the focus first. An app may reset one that lacks it.
        before_enter: bool,
    },
    /// Keeps the button down in one place.
    Hold {
        target: Target,
        button: Button,
        duration: Duration,
    },
    /// Moves the person's pointer to the target and leaves it there. Fails with `TARGET_OCCLUDED`
    /// where the window is covered.
    Hover(Target),
    /// Presses the app's shortcut for Paste. The node is the focused control, if that is known.
    Paste(Option<Box<Node>>),
    /// Gives the control the focus, runs [`Permit::between_batches`], and presses the key.
    KeyOn {
        control: Box<Node>,
        chord: Chord,
    },
    /// Selects a range of the characters that [`crate::Accessibility::text`] gives. An empty range
    /// places the caret.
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
    /// Chooses one of [`crate::Accessibility::options`], and opens no list. Fails with
    /// `UNSUPPORTED`, with nothing sent, where the app would not notice.
    ChooseOption {
        control: Box<Node>,
        option: Box<Node>,
    },
    /// Edits a cell that holds no control of its own, as a person would, and commits the edit.
    SetCell {
        cell: Box<Node>,
        text: TypedText,
    },
    /// Selects a range of the sheet that [`crate::Accessibility::sheet`] gave, and nothing else.
    SelectCells {
        sheet: Box<Node>,
        range: CellRange,
    },
    /// Enters each text in its cell of that sheet, in place of what the cell held. The back end
    /// sees to it that keys go to that cell, and stops at the first cell that does not take them.
    FillCells {
        sheet: Box<Node>,
        entries: Vec<(CellAddress, TypedText)>,
    },
    /// Enters the path in a file dialog, and does not submit it.
    ChooseFile(TypedText),
    ScrollIntoView(Box<Node>),
    /// Moves, resizes or otherwise arranges the window. The receipt shows nothing of the effect.
    Arrange(Arrangement),
    /// Picks an item that `open_menus` gave, or opens its submenu.
    PickMenuItem(Box<Node>),
    /// Runs a command that [`crate::Accessibility::menu_bar`] gave, and opens no menu. Fails with
    /// `UNSUPPORTED`, with nothing sent, where that is not safe.
    RunMenuCommand(Box<Node>),
    /// Dismisses the window's open menus, choosing nothing.
    CloseMenus,
}

impl Gesture {
    /// The control that the gesture is aimed at, if any.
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
            | Self::ChooseOption { control, .. }
            | Self::SetCell { cell: control, .. }
            | Self::SelectCells { sheet: control, .. }
            | Self::FillCells { sheet: control, .. }
            | Self::ScrollIntoView(control)
            | Self::PickMenuItem(control)
            | Self::RunMenuCommand(control) => Some(control),
            Self::Drag { .. }
            | Self::Keys(_)
            | Self::HoldKey { .. }
            | Self::ChooseFile(_)
            | Self::Arrange(_)
            | Self::CloseMenus => None,
        }
    }
}

/// What the back end knows about a gesture that it sent in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// The route is known to reach this app, and the app showed that it took in every event. False
    /// when all was sent but the app offers no receipt. A write that raised no error proves nothing.
    pub acknowledged: bool,
}

/// Sends input to windows.
pub trait Input {
    /// Returns once the app has worked through what was sent to it so far, or fails with
    /// `APP_NOT_RESPONDING` when `stop` reaches its deadline first. An app that cannot be asked
    /// counts as answering unless its process is stopped.
    fn ping(&self, window: &Window, stop: &StopToken) -> Result<()>;

    /// Returns once every window that the app has asked to show is listed. Call it after a receipt.
    fn await_new_windows(&self, _window: &Window, _stop: &StopToken) {}

    /// Fails if the gesture is sure to be refused for want of a route.
    fn check_route(&self, window: &Window, gesture: &Gesture, mode: Mode) -> Result<()>;

    /// Whether a menu that input in this mode opens takes the person's keyboard and pointer.
    fn menus_take_devices(&self, _window: &Window, _mode: Mode) -> bool {
        true
    }

    /// Whether a hover there must go to the window in the background, because it is covered.
    fn hovers_in_background(&self, _: &Window, _: &Target, _: &StopToken) -> Result<bool> {
        Ok(false)
    }

    /// Raises and focuses the window. Only [`InputSession`] calls this, and it gives the focus back
    /// afterwards.
    fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<Box<dyn Borrowed>>;

    /// Makes [`crate::Accessibility::focus`] accurate for the window until the session ends, by
    /// whatever means the session's mode allows. Call it before sending keys, and never for a read.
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
