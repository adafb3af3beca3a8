//! Borrowing the person's pointer, keyboard and focus, and yielding when they want them.

use std::cell::Cell;
use std::time::Duration;

use crate::unported::SendError;
use platform::{Code, Error, Inventory, Point, Rect, Restoration, Result, Stop, Window};

use super::events::{Address, kind};
use super::keys::{CAPS_LOCK, Stroke};
use super::sending::{Sending, Sent, refusal};
use super::stream::Stream;
use crate::Mac;
use crate::ax::Element;
use crate::geometry::for_appkit;
use crate::permissions::Permission;
use crate::system::{AppRequest, System};

const ACTIVATION: Duration = Duration::from_secs(2);
/// For a request to an app that may be frozen, where an answer is not needed.
const BRIEFLY: Duration = Duration::from_millis(300);

/// The person's devices, while we use them.
#[derive(Debug)]
pub(crate) struct Loan {
    /// The session's count of events at the start, and ours since.
    baseline: u32,
    own: Cell<u32>,
    /// The app that must stay in front.
    front: Option<u32>,
}

impl Loan {
    pub(crate) fn take(system: &dyn System, front: Option<u32>) -> Result<Self> {
        let is_key_down = (0..128).any(|code| code != CAPS_LOCK && system.is_key_down(code));
        if is_key_down || (0..5).any(|button| system.is_button_down(button)) {
            return Err(Error::new(Code::PersonActive, "The person holds a key or a button."));
        }
        Ok(Self { baseline: events(system), own: Cell::new(0), front })
    }

    pub(super) fn count_own(&self) {
        self.own.set(self.own.get() + 1);
    }

    /// The count lags behind our own events, so only a surplus is the person's.
    fn is_taken_back(&self, system: &dyn System) -> bool {
        events(system).wrapping_sub(self.baseline) > self.own.get()
    }

    pub(super) fn check(&self, system: &dyn System) -> Result<()> {
        if self.is_taken_back(system) {
            return Err(Error::new(Code::PersonActive, "The person has taken over."));
        }
        if self.front.is_some_and(|pid| system.front_pid() != Some(pid)) {
            return Err(Error::new(Code::FocusDenied, "Another app has come to the front."));
        }
        Ok(())
    }
}

fn events(system: &dyn System) -> u32 {
    kind::ALL.iter().fold(0, |sum, kind| sum.wrapping_add(system.event_count(*kind)))
}

/// Where the person's focus is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Front {
    pub pid: u32,
    pub window: Option<Element>,
}

impl Front {
    pub fn now(system: &dyn System) -> Option<Self> {
        let pid = system.front_pid()?;
        let window = system.app_element(pid).within(BRIEFLY).element("AXFocusedWindow");
        Some(Self { pid, window: window.ok().flatten() })
    }

    /// Each step only asks, and asking twice does no harm. An app in the background may be denied
    /// the activation, which Accessibility then forces.
    pub fn bring_forward(&self, system: &dyn System) {
        if let Some(window) = self.window.as_ref().map(|window| window.within(BRIEFLY)) {
            let _ = window.set("AXMain", true);
            let _ = window.perform("AXRaise");
        }
        if system.front_pid() != Some(self.pid) {
            system.request(self.pid, AppRequest::Activate);
            let _ = system.app_element(self.pid).within(BRIEFLY).set("AXFrontmost", true);
        }
    }

    /// Also after a cancel, so it has a deadline of its own.
    pub fn give_back(&self, system: &dyn System) -> Option<Restoration> {
        if Self::now(system).as_ref() == Some(self) {
            return Some(Restoration::NotNeeded);
        }
        self.bring_forward(system);
        let is_back = || Ok(system.front_pid() == Some(self.pid));
        let came = crate::comes_true(&Stop::after(2 * ACTIVATION), ACTIVATION, is_back);
        (came == Ok(true)).then_some(Restoration::Restored)
    }
}

impl Mac {
    /// For the desktop's shortcuts, in whatever app is in front.
    pub(crate) fn press_for_desktop(&self, stroke: Stroke, stop: &Stop) -> Result<(), SendError> {
        self.require(Permission::EventSynthesizing).map_err(refusal)?;
        let loan = Loan::take(&*self.system, None).map_err(refusal)?;
        self.refuse_under_prompt().map_err(refusal)?;
        self.keeper.stand_down();
        Stream::new(self, stop, Address::Devices, Some(&loan)).run(|it| it.strike(stroke))
    }

    /// Gives back the focus that an open menu was left with.
    pub(crate) fn repay_focus(&self, pid: u32) {
        let owed = self.focus_owed.lock().take_if(|(debtor, _)| *debtor == pid);
        if let Some((_, earlier)) = owed.filter(|_| self.system.front_pid() == Some(pid)) {
            earlier.give_back(&*self.system);
        }
    }
}

impl Sending<'_> {
    /// Runs `work` with the window in front. `also` is shown just behind it.
    pub(crate) fn in_front(
        self,
        also: Option<&Window>,
        work: impl FnOnce(Sending) -> Sent,
    ) -> Sent {
        let (system, pid) = (&*self.mac.system, self.pid());
        let before = Loan::take(system, None).map_err(refusal)?;
        self.stop.check().map_err(refusal)?;
        self.mac.keeper.stand_down();
        let (earlier, pointer) = (Front::now(system), system.pointer());
        let shown = also.into_iter().chain([self.window]).try_for_each(|it| self.show(it));
        let loan = Loan { front: Some(pid), ..before };
        let sent =
            shown.map_err(refusal).and_then(|()| work(Sending { loan: Some(&loan), ..self }));

        let (mut focus, mut moved) =
            (Restoration::PreservedNewerState.into(), Restoration::PreservedNewerState);
        if !loan.is_taken_back(system) {
            moved = Restoration::NotNeeded;
            if let Some(pointer) = pointer.filter(|was| system.pointer() != Some(*was)) {
                system.warp_pointer(pointer);
                moved = Restoration::Restored;
            }
            focus = match earlier {
                // It would close, and the caller has yet to read it.
                Some(earlier)
                    if sent.is_ok() && self.mac.menus_of(pid).is_ok_and(|it| !it.is_empty()) =>
                {
                    *self.mac.focus_owed.lock() = Some((pid, earlier));
                    None
                }
                earlier => earlier.and_then(|earlier| earlier.give_back(system)),
            };
        }
        let _ = (focus, moved);
        sent
    }

    fn show(self, window: &Window) -> Result<()> {
        let (system, pid) = (&*self.mac.system, window.app.process.pid);
        Front { pid, window: self.mac.element_of(window).ok() }.bring_forward(system);
        let is_in_front =
            || Ok(system.front_pid() == Some(pid) && Sending { window, ..self }.is_key_window()?);
        let came = crate::comes_true(self.stop, ACTIVATION, is_in_front)?;
        if came { Ok(()) } else { Err(Code::FocusDenied.into()) }
    }

    /// Fails unless the real pointer, at that point, is over the surface with these bounds.
    pub(super) fn refuse_covered(self, point: Point, (id, bounds): (u32, Rect)) -> Result<()> {
        let displays = self.mac.displays()?;
        let main = displays.first().filter(|_| displays.iter().any(|it| it.bounds.contains(point)));
        let (x, y) = for_appkit(point, main.ok_or(Code::PointOutsideWindow)?.bounds.height);
        let top = self.mac.system.window_at(x, y)?;
        // A sandboxed app's Open or Save panel is drawn by a service, in the same place.
        let is_its_content = || {
            let rows = self.mac.rows_on_screen();
            let row = rows.iter().find(|row| row.id == top && row.bounds == bounds);
            let owner = row.and_then(|row| self.mac.system.running_app(row.pid)?.bundle_id);
            owner.is_some_and(|id| id == "com.apple.appkit.xpc.openAndSavePanelService")
        };
        if top == id || is_its_content() {
            return Ok(());
        }
        Err(Error::new(Code::TargetOccluded, "Another window covers that place."))
    }
}
