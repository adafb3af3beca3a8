//! One action's hold on its lanes, and the only way in which input leaves the engine.

use std::sync::Arc;
use std::time::Duration;

use platform::{
    Arrangement, Code, Desktop, Error, Gesture, Mode, Receipt, Restored, Result, SendError, Stop,
    Window,
};
use protocol::results::Action;

use super::checks::{Checked, PATIENCE};
use crate::Call;
use crate::guard::{self, Caller};
use crate::inventory::refreshed;
use crate::lanes::{InFlight, Lane};

/// How long an action waits for a lane before it asks whether the app is frozen, and in all.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LANE_WAIT: Duration = Duration::from_secs(10);
/// How long one question to an app that has yet to take in its input stays open.
const LONG_PING: Duration = Duration::from_secs(30);
const PING_GAP: Duration = Duration::from_millis(100);

pub struct Turn {
    // Declared first, so that snapshots are spent before the lanes pass to the next action.
    in_flight: Vec<InFlight>,
    devices: Option<PersonsDevices>,
    _app_lanes: Vec<Lane>,
    mode: Mode,
}

/// However an action ends, they go back before the desktop's lane does.
struct PersonsDevices {
    desktop: Arc<dyn Desktop>,
    _lane: Lane,
}

impl Drop for PersonsDevices {
    fn drop(&mut self) {
        self.desktop.return_devices();
    }
}

/// The right to send to one window. Only a checked snapshot yields it, at the price of all of that
/// window's snapshots.
pub struct Permit {
    desktop: Arc<dyn Desktop>,
    caller: Arc<dyn Caller>,
    window: Window,
    mode: Mode,
}

impl Turn {
    pub fn take(call: &Call, windows: &[&Window], mode: Mode) -> Result<Self> {
        // One order for all, so that two actions cannot wait for each other.
        let mut apps = windows.to_vec();
        apps.sort_by_key(|window| window.app.process);
        apps.dedup_by_key(|window| window.app.process);
        let app_lanes = apps.iter().map(|window| app_lane(call, window)).collect::<Result<_>>()?;
        let mut turn = Self { in_flight: Vec::new(), devices: None, _app_lanes: app_lanes, mode };
        if mode == Mode::Foreground {
            for window in apps {
                refuse_frozen(call, window)?;
            }
            let (_lane, desktop) = (desktop_lane(call)?, Arc::clone(&call.engine.desktop));
            turn.devices = Some(PersonsDevices { desktop, _lane });
        }
        Ok(turn)
    }

    /// Sends the action's gesture. An error means that nothing left, and nothing is spent.
    pub fn send(
        &mut self,
        call: &Call,
        checked: &Checked,
        onto: Option<&Checked>,
        gesture: &Gesture,
    ) -> Result<(Permit, Result<Receipt, SendError>)> {
        let other = onto.map(|onto| &onto.window).filter(|onto| onto.id != checked.window.id);
        self.dispatch(call, &checked.window, other, gesture)
    }

    /// Has the window manager change a window, which needs no snapshot and spends the window's.
    pub fn arrange(&mut self, call: &Call, window: &Window, change: Arrangement) -> Result<Action> {
        let (_, delivery) = self.dispatch(call, window, None, &Gesture::Arrange(change))?;
        self.landed();
        super::sent(delivery.map(drop))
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
        send: impl FnOnce() -> Result<Action>,
    ) -> Result<Action> {
        let spent = windows.iter().try_for_each(|window| self.spend(call, window));
        spent.and_then(|()| send()).inspect_err(|_| self.withdraw())
    }

    /// Nothing was sent after all.
    pub fn withdraw(&mut self) {
        self.in_flight.drain(..).for_each(InFlight::withdraw);
    }

    fn dispatch(
        &mut self,
        call: &Call,
        window: &Window,
        other: Option<&Window>,
        gesture: &Gesture,
    ) -> Result<(Permit, Result<Receipt, SendError>)> {
        let announced = std::iter::once(window).chain(other).try_for_each(|window| {
            self.spend(call, window)?;
            call.stop.check()
        });
        let desktop = Arc::clone(&call.engine.desktop);
        let caller = Arc::clone(call.caller);
        let permit = Permit { desktop, caller, window: window.clone(), mode: self.mode };
        match announced.map_err(SendError::NotSent).and_then(|()| permit.send(gesture, call.stop)) {
            Err(SendError::NotSent(error)) => {
                self.withdraw();
                Err(error)
            }
            delivery => Ok((permit, delivery)),
        }
    }

    /// No more input follows, so other apps may have the person's devices.
    pub fn release_desktop(&mut self) -> Option<Restored> {
        self.devices.take()?.desktop.return_devices()
    }

    /// The app has taken in the input, so a look from now on is good for another action.
    pub fn landed(&mut self) {
        self.in_flight.clear();
    }

    /// Keeps the lanes, past the end of the call, until the app has taken in the input or its
    /// window has closed. Then `tidy` runs.
    pub fn linger(mut self, permit: Permit, tidy: impl FnOnce(&Permit) + Send + 'static) {
        self.release_desktop();
        let watch = move || {
            while let Ok(Some(window)) = refreshed(&*permit.desktop, &permit.window) {
                if permit.desktop.ping(&window, &Stop::after(LONG_PING)).is_ok() {
                    tidy(&permit);
                    break;
                }
                let _ = Stop::after(LONG_PING).pause(PING_GAP);
            }
            drop(self);
        };
        // Without a thread the lanes are free at once; the next action still finds the app frozen.
        let _ = std::thread::Builder::new().name("unsettled-action".to_owned()).spawn(watch);
    }
}

impl Permit {
    pub fn send(&self, gesture: &Gesture, stop: &Stop) -> Result<Receipt, SendError> {
        let (_sending, stop) = guard::begin_input(&self.caller, &self.desktop, self.mode, stop)
            .map_err(SendError::NotSent)?;
        self.desktop.send(&self.window, gesture, self.mode, &stop)
    }

    /// Needs no permission, like the release of a key: an open menu would keep the person's keyboard.
    pub fn close_menus(&self, stop: &Stop) {
        let _ = self.desktop.send(&self.window, &Gesture::CloseMenus, self.mode, stop);
    }

    pub fn desktop(&self) -> &dyn Desktop {
        &*self.desktop
    }

    pub fn window(&self) -> &Window {
        &self.window
    }
}

pub fn desktop_lane(call: &Call) -> Result<Lane> {
    call.engine.lanes.desktop(&call.stop.within(LANE_WAIT)).map_err(|error| {
        busy(call, error, "Another action is using the person's pointer and keyboard.")
    })
}

fn app_lane(call: &Call, window: &Window) -> Result<Lane> {
    let wait = |length| call.engine.lanes.app(window.app.process, &call.stop.within(length));
    wait(FIRST_WAIT).or_else(|_| {
        refuse_frozen(call, window)?;
        wait(LANE_WAIT - FIRST_WAIT).map_err(|error| busy(call, error, Code::LaneBusy.meaning()))
    })
}

pub fn refuse_frozen(call: &Call, window: &Window) -> Result<()> {
    let answer = call.desktop.ping(window, &call.stop.within(PATIENCE));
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
