//! One gesture's circumstances, and the way that each kind of gesture takes.

use std::time::Duration;

use crate::unported::SendError;
use platform::{
    Code, Error, Gesture, Mode, Point, Receipt, Rect, Restoration, Result, Stop, Window,
};

use super::Loan;
use super::events::Address;
use super::stream::Stream;
use super::surfaces::Surfaces;
use crate::Mac;
use crate::ax::{AxError, Element, Reader};
use crate::permissions::Permission;

/// How long after an action an app that takes the focus does so because of it.
const AFTERMATH: Duration = Duration::from_secs(5);
/// A press that opens a menu or a modal dialog is answered only when that closes.
const ANSWER: Duration = Duration::from_secs(1);
const MENU_ANSWER: Duration = Duration::from_millis(200);
const OPENING: Duration = Duration::from_secs(1);

pub(crate) type Sent = Result<Receipt, SendError>;

pub(crate) fn refusal<E: Into<Error>>(error: E) -> SendError {
    SendError::NotSent(error.into())
}

pub(super) fn receipt(acknowledged: bool) -> Receipt {
    Receipt { acknowledged }
}

#[derive(Clone, Copy)]
pub(crate) struct Sending<'a> {
    pub mac: &'a Mac,
    pub window: &'a Window,
    pub stop: &'a Stop,
    /// Set while the window is in front, and events go through the person's devices.
    pub loan: Option<&'a Loan>,
}

impl Mac {
    /// Performs an action, and waits for the app's answer or for what keeps it from answering.
    pub(crate) fn perform(
        &self,
        pid: u32,
        (element, action): (&Element, &str),
        opens_a_menu: bool,
        stop: &Stop,
    ) -> Result<(), SendError> {
        let before = Surfaces::of(self, pid);
        stop.check().map_err(refusal)?;
        match element.within(if opens_a_menu { MENU_ANSWER } else { ANSWER }).perform(action) {
            Err(error @ (AxError::TimedOut | AxError::CannotComplete | AxError::Failure)) => {
                let has_reacted = || Ok(before.have_changed(self));
                let reacted = crate::comes_true(stop, OPENING, has_reacted);
                if reacted == Ok(true) { Ok(()) } else { Err(error.into()) }
            }
            answer => Ok(answer?),
        }
    }

    /// For input that may make the app come forward. Says whether the focus had to be given back.
    pub(crate) fn keeping_focus<T>(&self, pid: u32, work: impl FnOnce() -> T) -> (T, bool) {
        self.keeper.during(pid, AFTERMATH, work)
    }
}

impl<'a> Sending<'a> {
    pub(crate) fn send(self, gesture: &Gesture, mode: Mode) -> Sent {
        use Gesture::*;
        self.mac.require(Permission::Accessibility).map_err(refusal)?;
        self.mac.arm_hotkeys().map_err(refusal)?;
        // The window list does not wait for a slow app, and may lack its new sheet.
        if !matches!(gesture, Arrange(_) | PickMenuItem(_) | CloseMenus) {
            self.refuse_under_sheet().map_err(refusal)?;
        }
        let needs_no_devices = matches!(
            gesture,
            SetNumber { .. }
                | SetDate { .. }
                | SelectText { .. }
                | ScrollIntoView(_)
                | SetCell { .. }
        );
        match gesture {
            Arrange(platform::Arrangement::Focus) | Hover(_) => self.gesture(gesture),
            PickMenuItem(_) | CloseMenus if mode == Mode::Foreground => self.gesture(gesture),
            _ if mode == Mode::Foreground && !needs_no_devices => {
                self.mac.require(Permission::EventSynthesizing).map_err(refusal)?;
                let onto = if let Drag { onto, .. } = gesture { onto.as_deref() } else { None };
                self.in_front(onto, |sending| sending.gesture(gesture))
            }
            _ => {
                let (sent, restored) = self.mac.keeping_focus(self.pid(), || self.gesture(gesture));
                let _ = (restored, Restoration::Restored);
                sent
            }
        }
    }

    fn gesture(self, gesture: &Gesture) -> Sent {
        match gesture {
            Gesture::Click { target, button, count, modifiers } => {
                self.click(target, *button, *count, modifiers)
            }
            Gesture::Scroll { target, direction, steps } => self.scroll(target, *direction, *steps),
            Gesture::Drag { path, onto, button, modifiers, duration } => {
                self.drag(path, onto.as_deref(), *button, modifiers, *duration)
            }
            Gesture::Hold { target, button, duration } => self.hold(target, *button, *duration),
            Gesture::Hover(target) => self.hover(target),
            Gesture::Keys(chords) => self.keys(chords),
            Gesture::InsertText { text, field } => self.insert(text, field.as_deref()),
            Gesture::ReplaceText { text, field } => self.replace(text, field),
            Gesture::Paste(_) => self.paste(),
            Gesture::KeyOn { control, chord } => self.key_on(control, chord),
            Gesture::SelectText { control, range } => self.select(control, range),
            Gesture::SetNumber { control, number } => self.set_number(control, *number),
            Gesture::SetDate { control, year, month, day } => {
                self.set_date(control, *year, *month, *day)
            }
            Gesture::SetCell { cell, text } => self.set_cell(cell, text),
            Gesture::ChooseFile(path) => self.choose_file(path),
            Gesture::ScrollIntoView(control) => {
                self.bring_into_view(control).map(|_| receipt(true))
            }
            Gesture::Arrange(change) => self.arrange(*change).map(|()| receipt(false)),
            Gesture::PickMenuItem(item) => self.pick(item),
            Gesture::RunMenuCommand(_) => Err(SendError::NotSent(Code::Unsupported.into())),
            Gesture::CloseMenus => self.close_menus(),
        }
    }

    pub(super) fn pid(self) -> u32 {
        self.window.app.process.pid
    }

    pub(super) fn reader(self) -> Result<Reader<'a>> {
        self.mac.reader(self.window, self.stop)
    }

    /// None for a window that describes nothing.
    pub(super) fn reader_if_any(self) -> Result<Option<Reader<'a>>> {
        match self.reader() {
            Err(error) if error.code == Code::NoAccessibilityTree => Ok(None),
            reader => reader.map(Some),
        }
    }

    pub(super) fn refuse_under_sheet(self) -> Result<()> {
        let has_sheet = self.reader_if_any()?.map_or(Ok(false), |reader| reader.has_sheet())?;
        if has_sheet { Err(Code::BlockedByDialog.into()) } else { Ok(()) }
    }

    pub(super) fn surface(self) -> (u32, Rect) {
        (self.window.id as u32, self.window.bounds)
    }

    pub(super) fn stream(self, (id, bounds): (u32, Rect)) -> Stream<'a> {
        let address = match self.loan {
            Some(_) => Address::Devices,
            None => Address::Window {
                pid: self.pid(),
                id,
                origin: Point { x: bounds.x, y: bounds.y },
                needs_skylight: self.mac.traits(self.window.app.process).needs_skylight(),
                gesture: self.mac.gestures.fetch_add(1, std::sync::atomic::Ordering::Relaxed) + 1,
            },
        };
        Stream::new(self.mac, self.stop, address, self.loan)
    }

    pub(super) fn refuse_without_routing(self) -> Result<()> {
        self.mac.require(Permission::EventSynthesizing)?;
        match self.mac.system.missing_for_routing().filter(|_| self.loan.is_none()) {
            Some(name) => Err(Error::new(
                Code::ForegroundRequired,
                format!("This macOS lacks {name}, which events in the background need."),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn perform(self, element: &Element, action: &str, opens_a_menu: bool) -> Sent {
        self.mac
            .perform(self.pid(), (element, action), opens_a_menu, self.stop)
            .map(|()| receipt(true))
    }

    /// A write that raised no error proves nothing, so it gives no receipt.
    pub(super) fn write(
        self,
        element: &Element,
        name: &str,
        value: impl Into<crate::value::Value>,
    ) -> Result<(), SendError> {
        self.stop.check().map_err(refusal)?;
        Ok(element.set(name, value)?)
    }
}
