//! One action's hold on its lanes, and its session with the sending layer.

use std::sync::Arc;
use std::time::Duration;

use platform::{
    Arrangement, Checks, Code, Delivery, Desktop, Ending, Error, Gesture, InputSession, Mode,
    Pause, Receipt, Result, Window,
};
use protocol::results::Action;
use protocol::timing::{
    APP_ANSWER_LIMIT, LANE_WAIT, LANE_WAIT_BEFORE_PING, PENDING_INPUT_PING_LIMIT,
};
use tracing::info_span;

use crate::inventory::refreshed;
use crate::lanes::{InFlight, Lane};
use crate::{Call, guard, marks};

/// The time between two such questions, which doubles.
const PING_GAPS: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(800)];

/// The lanes that one action holds, and the snapshots that it is about to spend.
pub struct ActionLocks {
    // Declared first, so that snapshots are spent and devices given back before the lanes pass on.
    in_flight: Vec<InFlight>,
    session: Arc<InputSession>,
    desktop_lane: Option<Lane>,
    _app_lanes: Vec<Lane>,
}

impl ActionLocks {
    pub fn take(call: &Call, windows: &[&Window], mode: Mode) -> Result<Self> {
        let _phase = info_span!("lanes").entered();
        // One order for all, so that two actions cannot wait for each other.
        let mut apps = windows.to_vec();
        apps.sort_by_key(|window| window.app.process);
        apps.dedup_by_key(|window| window.app.process);
        let _app_lanes = apps.iter().map(|window| app_lane(call, window)).collect::<Result<_>>()?;
        let mut lane = None;
        if mode == Mode::Foreground {
            for window in apps {
                refuse_frozen(call, window)?;
            }
            lane = Some(desktop_lane(call)?);
            // It is drawn while the checks run, and so before any input.
            marks::notice(call);
        }
        let session = Arc::new(call.engine.sender.begin(mode));
        Ok(Self { in_flight: Vec::new(), session, desktop_lane: lane, _app_lanes })
    }

    pub fn session(&self) -> &Arc<InputSession> {
        &self.session
    }

    /// Sends the action's first gesture, which spends the snapshots of the window and of `onto`.
    /// An error means that nothing left, and nothing is spent.
    pub fn dispatch(
        &mut self,
        call: &Call,
        (window, onto): (&Window, Option<&Window>),
        gesture: &Gesture,
        checks: &dyn Checks,
    ) -> Result<Delivery<Receipt>> {
        let mut spent = std::iter::once(window).chain(onto.filter(|onto| onto.id != window.id));
        let delivery = match spent.try_for_each(|window| self.spend(call, window)) {
            Ok(()) => self.send(call, window, gesture, checks),
            Err(error) => Delivery::NotSent(error),
        };
        match delivery {
            Delivery::NotSent(error) => {
                self.withdraw();
                Err(error)
            }
            delivery => Ok(delivery),
        }
    }

    /// Sends a gesture to a window whose snapshots are spent already.
    pub fn send(
        &self,
        call: &Call,
        window: &Window,
        gesture: &Gesture,
        checks: &dyn Checks,
    ) -> Delivery<Receipt> {
        guard::send(call, &self.session, checks, |permit| {
            // Some window managers focus a window as they restore it.
            let moves_focus = *gesture == Gesture::Arrange(Arrangement::Focus)
                || (*gesture == Gesture::Arrange(Arrangement::Restore)
                    && permit.mode() == Mode::Foreground);
            if moves_focus {
                permit.await_pause(Pause::Keyboard)?;
                self.session.end_guards();
            } else if window.focused {
                // It would move their caret, or mix with what they type.
                permit.await_pause(Pause::Keyboard)?;
            } else if permit.mode() == Mode::Background {
                self.session.guard_against_app(window.app.process, Some(window.id))?;
            }
            let _mark = marks::gesture(call, window, gesture);
            call.desktop.send(window, gesture, permit)
        })
    }

    /// Has the window manager change a window, which needs no snapshot and spends the window's.
    pub fn arrange(&mut self, call: &Call, window: &Window, change: Arrangement) -> Result<Action> {
        let checks = guard::Permission::new(call, self.session.mode());
        let delivery = self.dispatch(call, (window, None), &Gesture::Arrange(change), &checks);
        self.session.end();
        self.landed();
        super::sent(delivery?)
    }

    /// For input that the desktop may pass on to the window.
    pub fn spend(&mut self, call: &Call, window: &Window) -> Result<()> {
        self.in_flight.push(call.engine.lanes.announce(window)?);
        Ok(())
    }

    /// Sends something that the app may pass on to any of these windows. An error spends nothing.
    pub fn spending(
        &mut self,
        call: &Call,
        windows: &[Window],
        send: impl FnOnce(&InputSession) -> Result<Action>,
    ) -> Result<Action> {
        let spent = windows.iter().try_for_each(|window| self.spend(call, window));
        spent.and_then(|()| send(&self.session)).inspect_err(|_| self.withdraw())
    }

    /// Nothing was sent after all.
    fn withdraw(&mut self) {
        self.in_flight.drain(..).for_each(InFlight::withdraw);
    }

    /// No more input follows, so the person gets their devices back, and other apps may have them.
    pub fn release_desktop(&mut self) -> Ending {
        let ending = self.session.end();
        self.desktop_lane = None;
        ending
    }

    /// The app has taken in the input, so a look from now on is good for another action.
    pub fn landed(&mut self) {
        self.in_flight.clear();
    }

    /// Keeps the lanes, past the end of the call, until the app has taken in the input, its window
    /// has closed or the host has ended. In the first case `tidy` runs.
    pub fn linger(
        self,
        call: &Call,
        window: Window,
        tidy: impl FnOnce(&dyn Desktop, &InputSession, &Window) + Send + 'static,
    ) {
        let (desktop, host) = (Arc::clone(&call.engine.desktop), Arc::downgrade(&call.engine.life));
        let watch = move || {
            let [mut gap, longest_gap] = PING_GAPS;
            while host.strong_count() > 0
                && let Ok(Some(window)) = refreshed(&*desktop, &window)
            {
                if desktop.ping(&window, &desktop.stop_after(PENDING_INPUT_PING_LIMIT)).is_ok() {
                    tidy(&*desktop, &self.session, &window);
                    break;
                }
                let _ = desktop.stop_after(PENDING_INPUT_PING_LIMIT).pause(gap);
                gap = (2 * gap).min(longest_gap);
            }
            drop(self);
        };
        // Without a thread the lanes are free at once; the next action still finds the app frozen.
        let _ = call.desktop.clock().spawn("unsettled-action", Box::new(watch));
    }
}

/// Takes the lock on the person's pointer and keyboard, waiting up to [`LANE_WAIT`] for it.
pub fn desktop_lane(call: &Call) -> Result<Lane> {
    call.engine.lanes.desktop(&call.stop.within(LANE_WAIT)).map_err(|error| {
        busy(call, error, "Another action is using the person's pointer and keyboard.")
    })
}

fn app_lane(call: &Call, window: &Window) -> Result<Lane> {
    let wait = |length| call.engine.lanes.app(window.app.process, &call.stop.within(length));
    wait(LANE_WAIT_BEFORE_PING).or_else(|_| {
        refuse_frozen(call, window)?;
        wait(LANE_WAIT - LANE_WAIT_BEFORE_PING)
            .map_err(|error| busy(call, error, Code::LaneBusy.meaning()))
    })
}

/// Fails if the window is still open and its app does not answer a ping.
pub fn refuse_frozen(call: &Call, window: &Window) -> Result<()> {
    let answer = call.desktop.ping(window, &call.stop.within(APP_ANSWER_LIMIT));
    call.stop.check()?;
    // Any other failure has its own check, with a better message.
    let is_open = || refreshed(call.desktop, window).is_ok_and(|window| window.is_some());
    answer.or_else(|error| {
        if error.code == Code::AppNotResponding && is_open() { Err(error) } else { Ok(()) }
    })
}

fn busy(call: &Call, error: Error, message: &str) -> Error {
    let ran_out = error.code == Code::Timeout && call.stop.check().is_ok();
    if ran_out { Error::new(Code::LaneBusy, message) } else { error }
}
