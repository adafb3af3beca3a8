//! Dispatches each kind of gesture to its route.

use std::sync::atomic::Ordering;

use platform::timing::{
    MACOS_ACTION_ANSWER_LIMIT, MACOS_MENU_ACTION_ANSWER_LIMIT, MACOS_UNANSWERED_ACTION_WAIT,
};
use platform::{
    Code, Gesture, Mode, Pause, Permit, Point, Receipt, Rect, Result, Role, StopToken, Window,
    WriteError,
};

use super::KeyWindow;
use super::events::EventTarget;
use super::stream::EventStream;
use super::surfaces::SurfaceSnapshot;
use crate::Mac;
use crate::ax::{AxElement, AxError, Reader};
use crate::permissions::Permission;
use crate::value::Value;

pub(super) type SendResult = Result<Receipt>;

pub(super) fn receipt(acknowledged: bool) -> Receipt {
    Receipt { acknowledged }
}

/// The context in which one gesture is sent.
#[derive(Clone, Copy)]
pub(crate) struct GestureSender<'a> {
    pub(super) mac: &'a Mac,
    pub(super) window: &'a Window,
    pub(super) permit: &'a Permit<'a>,
    pub(super) stop: &'a StopToken,
    /// Events go through the person's devices, and are not addressed to the window.
    pub(super) uses_devices: bool,
}

/// Makes one accessibility request that changes something, and returns the app's answer.
fn request(
    permit: &Permit,
    request: impl FnOnce() -> Result<(), AxError>,
) -> Result<Result<(), AxError>> {
    permit.write(|| match request() {
        Err(error) if error.means_rejected() => Err(WriteError::Rejected(error.into())),
        answer => Ok(answer),
    })
}

/// Records the answer, and says whether it was a success.
fn record(permit: &Permit, answer: Result<(), AxError>) -> bool {
    permit.receipt(answer.map_err(|error| match error {
        AxError::TimedOut => error.into(),
        _ => Code::DesktopActionUnverified.into(),
    }))
}

impl Mac {
    /// Performs an action, and waits for the app's answer or for what keeps it from answering.
    /// Says whether either came.
    pub(crate) fn perform(
        &self,
        pid: u32,
        (element, action): (&AxElement, &str),
        opens_a_menu: bool,
        permit: &Permit,
    ) -> Result<bool> {
        if opens_a_menu {
            // An open menu takes the person's keyboard and pointer.
            permit.await_pause(Pause::Everything)?;
        }
        let before = SurfaceSnapshot::of(self, pid);
        let element = element.within(if opens_a_menu {
            MACOS_MENU_ACTION_ANSWER_LIMIT
        } else {
            MACOS_ACTION_ANSWER_LIMIT
        });
        let answer = request(permit, || element.perform(action))?;
        let may_be_busy =
            matches!(answer, Err(AxError::TimedOut | AxError::CannotComplete | AxError::Failure));
        let has_reacted =
            || permit.wait_until(MACOS_UNANSWERED_ACTION_WAIT, || Ok(before.have_changed(self)));
        Ok((may_be_busy && has_reacted() == Ok(true)) || record(permit, answer))
    }

    /// Closes the menus, innermost first. A failure is ignored, since a menu may have closed with
    /// the one before it.
    pub(crate) fn cancel_menus(&self, menus: &[AxElement], permit: &Permit) -> Result<()> {
        for menu in menus.iter().rev() {
            let _answer = permit
                .write(|| Ok(menu.within(MACOS_ACTION_ANSWER_LIMIT / 2).perform("AXCancel")))?;
        }
        Ok(())
    }

    pub(super) fn address_in(&self, window: &Window, (id, bounds): (u32, Rect)) -> EventTarget {
        EventTarget::Window {
            pid: window.app.process.pid,
            id,
            origin: Point { x: bounds.x, y: bounds.y },
            needs_skylight: self.traits(window.app.process).needs_skylight(),
            gesture: self.gestures.fetch_add(1, Ordering::Relaxed) + 1,
        }
    }
}

impl<'a> GestureSender<'a> {
    pub(crate) fn new(mac: &'a Mac, window: &'a Window, permit: &'a Permit<'a>) -> Self {
        Self { mac, window, permit, stop: permit.stop(), uses_devices: false }
    }

    pub(crate) fn send(self, gesture: &Gesture) -> SendResult {
        use Gesture::*;
        let Self { mac, window, permit, .. } = self;
        mac.require(Permission::Accessibility)?;
        // An open menu holds the person's keyboard, so nothing may keep it from closing.
        if *gesture != CloseMenus {
            mac.ensure_stop_key_is_heard()?;
        }
        mac.traits(window.app.process).log_toolkit();
        if matches!(gesture, Arrange(_) | PickMenuItem(_) | CloseMenus) {
            return self.gesture(gesture);
        }
        // The window list does not wait for a slow app, and may lack its new sheet.
        self.key_window().refuse_under_sheet()?;
        if matches!(gesture, Click { .. } | Hold { .. } | Keys(_) | HoldKey { .. } | KeyOn { .. }) {
            permit.session().watch_for_menu(window, self.stop);
        }
        if permit.mode() == Mode::Background || matches!(gesture, Hover(_) | RunMenuCommand(_)) {
            return self.gesture(gesture);
        }
        if let SetNumber { .. }
        | SetDate { .. }
        | SelectText { .. }
        | ScrollIntoView(_)
        | SetCell { .. } = gesture
        {
            // These need no devices, so the window stays where it is.
            permit.session().guard_against_app(window.app.process, Some(window.id))?;
            return self.gesture(gesture);
        }
        mac.require(Permission::EventSynthesizing)?;
        permit.bring_forward(window)?;
        if let Drag { onto: Some(onto), .. } = gesture {
            // A drop goes to whatever is on top at its place, so that window comes just behind.
            permit.check()?;
            [&**onto, window].into_iter().try_for_each(|it| mac.show(it, self.stop))?;
        }
        Self { uses_devices: true, ..self }.gesture(gesture)
    }

    fn gesture(self, gesture: &Gesture) -> SendResult {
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
            Gesture::HoldKey { chord, duration } => self.hold_key(chord, *duration),
            Gesture::InsertText { text, field } => self.insert(text, field.as_deref()),
            Gesture::ReplaceText { text, field, .. } => self.replace(text, field),
            Gesture::Paste(_) => self.paste(),
            Gesture::KeyOn { control, chord } => self.key_on(control, chord),
            Gesture::SelectText { control, range } => self.select(control, range),
            Gesture::SetNumber { control, number } if control.role == Role::DateField => {
                self.set_date_time(control, *number)
            }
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
            Gesture::RunMenuCommand(_)
            | Gesture::ChooseOption { .. }
            | Gesture::SelectCells { .. }
            | Gesture::FillCells { .. } => Err(Code::Unsupported.into()),
            Gesture::CloseMenus => self.close_menus(),
        }
    }

    pub(super) fn pid(self) -> u32 {
        self.window.app.process.pid
    }

    pub(super) fn reader(self) -> Result<Reader<'a>> {
        self.mac.reader(self.window, self.stop)
    }

    pub(super) fn reader_if_any(self) -> Result<Option<Reader<'a>>> {
        self.mac.reader_if_any(self.window, self.stop)
    }

    pub(super) fn key_window(self) -> KeyWindow<'a> {
        KeyWindow { mac: self.mac, window: self.window, stop: self.stop }
    }

    /// Makes the window key in the background. A window that is in front for the action is key
    /// already.
    pub(super) fn make_key(self) -> Result<()> {
        if self.uses_devices { Ok(()) } else { self.key_window().make_key(self.permit) }
    }

    pub(super) fn surface(self) -> (u32, Rect) {
        (self.window.id as u32, self.window.bounds)
    }

    /// Records that the gesture goes as events, and how those are addressed.
    pub(super) fn log_event_route(self) {
        crate::log_route(if self.uses_devices { "device_events" } else { "routed_events" });
    }

    pub(super) fn stream(self, surface: (u32, Rect)) -> EventStream<'a> {
        if !self.uses_devices {
            return EventStream::new(
                self.mac,
                self.permit,
                self.mac.address_in(self.window, surface),
            );
        }
        let mut stream = EventStream::new(self.mac, self.permit, EventTarget::Devices);
        stream.front = self.permit.session().is_in_front(self.window).then(|| self.pid());
        stream
    }

    pub(super) fn perform(
        self,
        element: &AxElement,
        action: &str,
        opens_a_menu: bool,
    ) -> SendResult {
        self.mac.perform(self.pid(), (element, action), opens_a_menu, self.permit).map(receipt)
    }

    /// Sets an attribute. A write that raised no error proves nothing, so this gives no receipt.
    pub(super) fn write(
        self,
        element: &AxElement,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<()> {
        record(self.permit, request(self.permit, || element.set(name, value))?);
        Ok(())
    }
}
