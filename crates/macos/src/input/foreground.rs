//! Bringing a window forward, and input through the person's own devices.

use std::sync::Arc;
use std::time::Instant;

use platform::timing::{MACOS_ACTIVATION_LIMIT, MACOS_OPTIONAL_ANSWER_LIMIT};
use platform::{
    Borrowed, Code, Error, Inventory, Permit, Point, Rect, Restoration, Result, StopToken,
    UndoEntry, Window,
};

use super::events::EventTarget;
use super::keys::Stroke;
use super::sending::GestureSender;
use super::stream::EventStream;
use super::watchdog::Undo;
use super::{Activity, KeyWindow};
use crate::Mac;
use crate::ax::AxElement;
use crate::geometry::for_appkit;
use crate::permissions::Permission;
use crate::system::{AppRequest, System};

/// An app that is to have the focus, and which of its windows.
pub(crate) struct FocusTarget {
    pub pid: u32,
    pub window: Option<AxElement>,
}

impl FocusTarget {
    pub fn with_window_id(system: &dyn System, pid: u32, id: Option<u32>) -> Self {
        let windows =
            system.app_element(pid).within(MACOS_OPTIONAL_ANSWER_LIMIT).value("AXWindows");
        let mut windows = windows.unwrap_or_default().elements().into_iter();
        Self {
            pid,
            window: windows.find(|it| {
                id.is_some() && it.within(MACOS_OPTIONAL_ANSWER_LIMIT).window_id() == id
            }),
        }
    }

    /// Raises the window and activates its app. Each step only asks, and asking twice does no harm.
    /// An app in the background may be denied the activation, which Accessibility then forces.
    pub fn bring_forward(&self, system: &dyn System) {
        if let Some(window) =
            self.window.as_ref().map(|window| window.within(MACOS_OPTIONAL_ANSWER_LIMIT))
        {
            let _ = window.set("AXMain", true);
            let _ = window.perform("AXRaise");
        }
        if system.front_pid() != Some(self.pid) {
            system.request(self.pid, AppRequest::Activate);
            let _ = system
                .app_element(self.pid)
                .within(MACOS_OPTIONAL_ANSWER_LIMIT)
                .set("AXFrontmost", true);
        }
    }
}

/// The person's pointer and focus while a window is in front for an action.
struct BorrowedDevices {
    system: Arc<dyn System>,
    activity: Arc<Activity>,
    pointer: Option<Point>,
    since: Instant,
    _if_killed: [UndoEntry<Undo>; 2],
}

impl Borrowed for BorrowedDevices {
    fn return_pointer(&mut self) -> Result<Option<Restoration>> {
        if self.activity.person_input().last_pointer > Some(self.since) {
            return Ok(Some(Restoration::PreservedNewerState));
        }
        let moved_from = self.pointer.filter(|was| self.system.pointer() != Some(*was));
        Ok(Some(moved_from.map_or(Restoration::NotNeeded, |place| {
            self.system.warp_pointer(place);
            Restoration::Restored
        })))
    }
}

impl Mac {
    pub(crate) fn borrow_devices(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Box<dyn Borrowed>> {
        let (system, borrower) = (&*self.system, window.app.process.pid);
        let (since, pointer) = (Instant::now(), system.pointer());
        let [focus_back, pointer_back] = [self.watchdog.entry(), self.watchdog.entry()];
        if let Some(pid) = system.front_pid() {
            let focused = system
                .app_element(pid)
                .within(MACOS_OPTIONAL_ANSWER_LIMIT)
                .element("AXFocusedWindow");
            let window = focused
                .ok()
                .flatten()
                .and_then(|it| it.within(MACOS_OPTIONAL_ANSWER_LIMIT).window_id());
            focus_back.set(&Undo::Focus { borrower, pid, window })?;
        }
        pointer.map_or(Ok(()), |place| pointer_back.set(&Undo::Pointer(place)))?;
        self.show(window, stop)?;
        Ok(Box::new(BorrowedDevices {
            system: Arc::clone(&self.system),
            activity: Arc::clone(&self.activity),
            pointer,
            since,
            _if_killed: [focus_back, pointer_back],
        }))
    }

    pub(super) fn show(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let (system, pid) = (&*self.system, window.app.process.pid);
        FocusTarget { pid, window: self.element_of(window).ok() }.bring_forward(system);
        let key_window = KeyWindow { mac: self, window, stop };
        let is_in_front = || key_window.is_in_front();
        let came = crate::poll_until(stop, MACOS_ACTIVATION_LIMIT, is_in_front)?;
        if came { Ok(()) } else { Err(Code::FocusDenied.into()) }
    }

    /// Presses one of the desktop's shortcuts, in whatever app is in front.
    pub(crate) fn press_for_desktop(&self, stroke: Stroke, permit: &Permit) -> Result<()> {
        self.require(Permission::EventSynthesizing)?;
        self.refuse_under_prompt()?;
        crate::log_route("device_events");
        EventStream::new(self, permit, EventTarget::Devices).run(|it| it.send_stroke(stroke))
    }
}

impl GestureSender<'_> {
    /// Fails unless the real pointer, at that point, is over the surface.
    pub(super) fn refuse_covered(self, point: Point, (id, _): (u32, Rect)) -> Result<()> {
        let displays = self.mac.displays()?;
        let main = displays.first().filter(|_| displays.iter().any(|it| it.bounds.contains(point)));
        let (x, y) = for_appkit(point, main.ok_or(Code::PointOutsideWindow)?.bounds.height);
        let top = self.mac.system.window_at(x, y)?;
        if top == id || self.mac.panel_contents(self.window).is_some_and(|it| it.id == top) {
            return Ok(());
        }
        Err(Error::new(Code::TargetOccluded, "Another window covers that place."))
    }
}
