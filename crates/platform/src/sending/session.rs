//! One action's use of the desktop: its wait for the person, what it borrows, and giving that back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::focus_guard::{Guarding, Suspension};
use super::menu_watch::MenuWatch;
use super::pause::LONGEST_WAIT;
use super::{Checks, Delivery, Pause, Permit, Sender, Suspect};
use crate::{
    Borrowed, Choice, Code, Error, FocusHolder, Launched, Mode, Presence, Process, Restoration,
    Result, StopToken, Subscription, Window, WindowId,
};

/// How long after an action, or a launch, a window that comes forward is blamed on it.
const AFTER_ACTION: Duration = Duration::from_secs(5);
const AFTER_LAUNCH: Duration = Duration::from_secs(60);
/// How long the person's keys may be delayed so that an action under way can finish.
const LONGEST_DELAY: Duration = Duration::from_millis(600);
const FOCUS_LIMIT: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

/// One action's use of the desktop. It waits for a pause in the person's input, makes the
/// [`Permit`]s, and gives back what was borrowed when it ends or is dropped.
pub struct InputSession {
    sender: Sender,
    mode: Mode,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waits: usize,
    has_begun_sending: bool,
    paused: Option<Paused>,
    menu_watch: Option<MenuWatch>,
    /// Since when a menu may have received the person's keys.
    menu_took_keys: Option<Instant>,
    foreground: Option<Foreground>,
    borrowed: Vec<Box<dyn Borrowed>>,
    guarding: Option<Guarding>,
    /// Other apps that the action's input goes to.
    receivers: Vec<Process>,
    ending: Ending,
}

/// A pause in the person's input that the action relies on.
struct Paused {
    kind: Pause,
    since: Instant,
    delayed_keys: Option<Subscription>,
    first_key: Option<Instant>,
}

/// The window that the action brought forward, and the focus that the person had before.
struct Foreground {
    window: Window,
    theirs: Option<FocusHolder>,
    since: Instant,
    _guard_off: Suspension,
}

/// What became of the person's focus and pointer. Each is None if the action left it alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ending {
    pub focus: Option<Restoration>,
    pub pointer: Option<Restoration>,
    /// One of the person's keys may have entered the agent's window.
    pub took_keys: bool,
}

impl InputSession {
    pub(super) fn new(sender: Sender, mode: Mode) -> Self {
        Self { sender, mode, state: Mutex::default() }
    }

    /// Whether the action runs in the background or the foreground.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Runs `send` with a new permit, and reports what was delivered. The caller must just have
    /// passed the checks.
    pub fn send<T>(
        &self,
        checks: &dyn Checks,
        stop: &StopToken,
        send: impl FnOnce(&Permit) -> Result<T>,
    ) -> Delivery<T> {
        self.state.lock().has_begun_sending = true;
        let permit = Permit::new(self, Some(checks), stop);
        let result = checks.permission().and_then(|()| send(&permit));
        permit.conclude(result)
    }

    /// Like [`Self::send`], for input that only releases something, such as an open menu that would
    /// keep the person's keyboard. It needs no permission, and waits for nobody.
    pub fn let_go<T>(
        &self,
        stop: &StopToken,
        send: impl FnOnce(&Permit) -> Result<T>,
    ) -> Delivery<T> {
        let permit = Permit::new(self, None, stop);
        let result = send(&permit);
        permit.conclude(result)
    }

    /// Whether [`Self::send`] has been called.
    pub fn has_begun_sending(&self) -> bool {
        self.state.lock().has_begun_sending
    }

    /// A counter that rises with each wait. Checks that began at a lower count are out of date.
    pub fn waits(&self) -> usize {
        self.state.lock().waits
    }

    /// Records a wait, which puts earlier checks out of date.
    pub fn note_wait(&self) {
        self.state.lock().waits += 1;
    }

    /// Waits for a pause of this kind in the person's input, or fails with `PERSON_ACTIVE`. It is
    /// for a route that is over in an instant.
    pub fn await_gap(&self, kind: Pause, stop: &StopToken) -> Result<()> {
        self.wait(kind, stop, || Ok(true))
    }

    /// Like [`Self::await_gap`], for a route that takes time. Until the action ends, the person's
    /// keys are delayed where that can be done, and the action yields to the person.
    pub fn await_pause(&self, kind: Pause, stop: &StopToken) -> Result<()> {
        let desktop = &self.sender.desktop;
        self.wait(kind, stop, || {
            let (since, Ok(delayed_keys)) = (stop.now(), desktop.delay_keys()) else {
                return Ok(false);
            };
            // A key that went down just now would never come up for its app.
            let is_still_paused = kind.obstacle(&desktop.person_input()?, stop.now()).is_none();
            if is_still_paused {
                let paused = Paused { kind, since, delayed_keys, first_key: None };
                let _earlier = self.state.lock().paused.replace(paused);
            }
            Ok(is_still_paused)
        })
    }

    /// Waits until there is a pause of this kind, and `take` has made use of it.
    fn wait(&self, kind: Pause, stop: &StopToken, take: impl Fn() -> Result<bool>) -> Result<()> {
        let relied_on = self.state.lock().paused.as_ref().map(|paused| paused.kind);
        if relied_on.is_some_and(|relied_on| relied_on >= kind.max(Pause::Keyboard)) {
            return Ok(());
        }
        // A new pause would hide a key that has ended the earlier one.
        self.yield_to_person()?;
        let _phase = tracing::info_span!("person", pause = ?kind).entered();
        let patience = stop.within(LONGEST_WAIT);
        loop {
            let busy = kind.obstacle(&self.sender.desktop.person_input()?, stop.now());
            if busy.is_none() && take()? {
                return Ok(());
            }
            // The person's keys must not stay delayed while we wait for a pause.
            self.yield_to_person()?;
            if let Some(busy) = busy.clone().filter(|_| !self.end_menu_watch()) {
                return Err(busy);
            }
            if patience.pause(POLL).is_err() {
                return stop.check().and(Err(busy.unwrap_or(Code::PersonActive.into())));
            }
            self.note_wait();
        }
    }

    /// Whether the action relies on a pause, or delays the person's keys.
    pub fn may_hold_keys(&self) -> bool {
        let state = self.state.lock();
        state.paused.is_some() || state.menu_watch.as_ref().is_some_and(MenuWatch::delays_keys)
    }

    /// Fails once the person has ended the pause that the action relies on.
    pub fn yield_to_person(&self) -> Result<()> {
        if !self.may_hold_keys() {
            return Ok(());
        }
        let input = self.sender.desktop.person_input()?;
        let mut state = self.state.lock();
        let is_kept_waiting = |watch: &MenuWatch| {
            watch.is_overdue(LONGEST_DELAY) && input.last_key > Some(watch.since)
        };
        if state.menu_watch.as_ref().is_some_and(is_kept_waiting) {
            return Err(Error::new(
                Code::PersonActive,
                "The person is typing, and a menu is open.",
            ));
        }
        let Some(paused) = &mut state.paused else { return Ok(()) };
        paused.first_key = paused.first_key.or(input.last_key.filter(|at| *at > paused.since));
        let now = self.sender.desktop.clock().now();
        let is_due = |at: Instant| paused.delayed_keys.is_none() || now - at > LONGEST_DELAY;
        let what = if paused.first_key.is_some_and(is_due) {
            "The person began to type."
        } else if paused.kind == Pause::Everything && input.last_pointer > Some(paused.since) {
            "The person used the pointer."
        } else {
            return Ok(());
        };
        Err(Error::new(Code::PersonActive, what))
    }

    /// Waits for a pause, and gives the window the person's focus until the action ends. Returns
    /// false if the action has brought this window forward already.
    pub fn bring_forward(&self, window: &Window, stop: &StopToken) -> Result<bool> {
        if self.is_in_front(window) {
            return Ok(false);
        }
        self.await_pause(Pause::Everything, stop)?;
        self.borrow_foreground(window, stop).map(|()| true)
    }

    /// Whether the action has brought that window forward.
    pub fn is_in_front(&self, window: &Window) -> bool {
        self.state.lock().foreground.as_ref().is_some_and(|it| it.window.id == window.id)
    }

    pub(super) fn borrow_foreground(&self, window: &Window, stop: &StopToken) -> Result<()> {
        let Sender { desktop, guard, .. } = &self.sender;
        if self.mode == Mode::Background {
            return Err(Code::ForegroundRequired.into());
        }
        let _guard_off = guard.suspend();
        // The focus is owed to whoever had it before the action's first window came forward.
        let owed = self.state.lock().foreground.as_ref().and_then(|earlier| earlier.theirs);
        let theirs = owed.or(desktop.focus_holder()?.filter(|theirs| *theirs != window.into()));
        let borrowed = desktop.bring_forward(window, stop);
        let mut state = self.state.lock();
        // Also after a failure, since the window may have come forward all the same.
        state.foreground =
            Some(Foreground { window: window.clone(), theirs, since: stop.now(), _guard_off });
        state.borrowed.push(borrowed?);
        Ok(())
    }

    /// Starts to watch for a menu, which would take the person's keyboard. Call it just before
    /// events that may open one.
    pub fn watch_for_menu(&self, window: &Window, stop: &StopToken) {
        if !self.may_hold_keys() {
            // A menu that an earlier event opened may have had the person's keys until now.
            self.end_menu_watch();
            let watch = self.sender.menu_watches.begin(&self.sender.desktop, window, stop);
            let _earlier = self.state.lock().menu_watch.replace(watch);
        }
    }

    /// Ends the watch for a menu. Returns false, and keeps the watch, if a menu is open that would
    /// take the person's keys.
    fn end_menu_watch(&self) -> bool {
        let Some(watch) = self.state.lock().menu_watch.take() else { return true };
        if !watch.has_menu(&*self.sender.desktop) {
            return true;
        }
        self.state.lock().menu_watch = Some(watch);
        self.note_menu();
        false
    }

    /// Records that the action has opened a menu, which has the person's keyboard until it is
    /// closed.
    pub fn note_menu(&self) {
        let mut state = self.state.lock();
        state.ending.focus = Some(Restoration::Restored);
        let unshielded = state.menu_watch.as_ref().filter(|watch| !watch.delays_keys());
        state.menu_took_keys = state.menu_took_keys.or(unshielded.map(|watch| watch.since));
    }

    /// Keeps `borrowed` until the action ends.
    pub fn keep(&self, borrowed: Box<dyn Borrowed>) {
        self.state.lock().borrowed.push(borrowed);
    }

    /// Records that a route took the person's focus for an instant, and gave it back.
    pub fn note_borrowed_focus(&self) {
        self.state.lock().ending.focus = Some(Restoration::Restored);
    }

    /// Records that a route took the person's pointer for an instant, and gave it back.
    pub fn note_borrowed_pointer(&self) {
        self.state.lock().ending.pointer = Some(Restoration::Restored);
    }

    /// Records that another app gets input too, so that its coming forward does not count as the
    /// person's doing.
    pub fn also_reaches(&self, process: Process) {
        self.state.lock().receivers.push(process);
    }

    /// Keeps the app from taking the person's focus, from now until a little after the action.
    pub fn guard_against_app(&self, process: Process, window: Option<WindowId>) -> Result<()> {
        self.guard(process.pid, windows_of(process, window))
    }

    /// Like [`Self::guard_against_app`] for every app, when the process `pid` may pass the request
    /// on.
    pub fn guard_against_all(&self, pid: u32) -> Result<()> {
        self.guard(pid, Arc::new(|_| true))
    }

    fn guard(&self, pid: u32, suspect: Suspect) -> Result<()> {
        if self.state.lock().guarding.is_none() {
            let guarding = self.sender.guard.watch(pid, suspect)?;
            self.state.lock().guarding = Some(guarding);
        }
        Ok(())
    }

    /// Ends all guards of the focus, for a lasting change of focus that the agent asked for.
    pub fn end_guards(&self) {
        self.sender.guard.clear();
    }

    /// Has `launch` start a program, whose windows then stay behind the person's. In the
    /// foreground, the program's first window gets the focus once the person pauses.
    pub fn guard_launch(
        &self,
        launch: impl FnOnce() -> Result<Arc<dyn Launched>>,
    ) -> Result<Arc<dyn Launched>> {
        let guarding = self.sender.guard.watch_launch()?;
        let launched = launch()?;
        let program = Arc::clone(&launched);
        let owns: Suspect = Arc::new(move |window| program.owns(window));
        guarding.adopt(launched.app().process.pid, owns, self.mode == Mode::Foreground);
        guarding.finish(AFTER_LAUNCH);
        Ok(launched)
    }

    /// Gives back all that was borrowed. Delayed keys are delivered last, once the person has the
    /// focus again.
    pub fn end(&self) -> Ending {
        let State {
            paused,
            foreground,
            mut borrowed,
            guarding,
            receivers,
            mut ending,
            menu_watch: _delayed_until_the_end,
            menu_took_keys,
            has_begun_sending,
            ..
        } = std::mem::take(&mut *self.state.lock());
        let delays_keys = paused.as_ref().is_some_and(|paused| paused.delayed_keys.is_some());
        let mut return_pointer = || {
            borrowed.iter_mut().rev().try_fold(None, |so_far, one| {
                one.return_pointer().map(|outcome| so_far.or(outcome))
            })
        };
        // The pointer goes back first, since the focus may follow it.
        let mut pointer = return_pointer();
        if let Some(foreground) = &foreground {
            let outcome = self.return_focus(foreground, &receivers, delays_keys);
            ending.focus = Some(outcome.unwrap_or(Restoration::PreservedNewerState));
            // An open menu may hide the pointer's place until it has lost the focus.
            pointer = pointer.or_else(|_| return_pointer());
        }
        let pointer = pointer.unwrap_or(Some(Restoration::PreservedNewerState));
        ending.pointer = pointer.or(ending.pointer);
        borrowed.into_iter().rev().for_each(drop);

        // Delayed keys go wherever the focus now is.
        let keeps_focus = foreground.as_ref().is_some_and(|it| {
            let holder = self.sender.desktop.focus_holder().ok().flatten();
            it.theirs.is_some() && holder == Some((&it.window).into())
        });
        let could_take_keys = foreground.is_some() || has_begun_sending;
        if let Some(Foreground { window, _guard_off: guard_off, .. }) = foreground {
            drop(guard_off);
            // A dialog can come after the person has their focus back.
            let suspect = windows_of(window.app.process, Some(window.id));
            if let Ok(guarding) = self.sender.guard.watch(window.app.process.pid, suspect) {
                guarding.finish(AFTER_ACTION);
            }
        }
        if let Some(outcome) = guarding.map(|guarding| guarding.finish(AFTER_ACTION)) {
            ending.focus =
                Some(outcome).filter(|it| *it != Restoration::NotNeeded).or(ending.focus);
        }
        let undelayed = paused
            .as_ref()
            .filter(|it| (it.delayed_keys.is_none() && could_take_keys) || keeps_focus);
        if let Some(since) = undelayed.map(|paused| paused.since).or(menu_took_keys) {
            let last_key = self.sender.desktop.person_input().map(|input| input.last_key);
            ending.took_keys = last_key.map_or(true, |last| last > Some(since));
        }
        ending
    }

    fn return_focus(
        &self,
        foreground: &Foreground,
        receivers: &[Process],
        delays_keys: bool,
    ) -> Result<Restoration> {
        let (desktop, Foreground { window, since, .. }) = (&self.sender.desktop, foreground);
        let Some(theirs) = foreground.theirs else { return Ok(Restoration::NotNeeded) };
        let (now, windows) = (desktop.focus_holder()?, desktop.windows()?);
        let find = |holder: FocusHolder| windows.iter().find(|one| Some(one.id) == holder.window);
        let is_ours = |now: FocusHolder| {
            now.process == window.app.process
                || receivers.contains(&now.process)
                || find(now).is_some_and(|active| active.parent == Some(window.id))
        };
        let input = desktop.person_input()?;
        // A shortcut that is still delayed has chosen nothing.
        let has_chosen = matches!(input.last_choice, Choice::At(at) if at > *since)
            && (!delays_keys || input.last_pointer > Some(*since));
        let has_moved_on = now.is_some_and(|now| now != theirs && (has_chosen || !is_ours(now)));
        // The person may have closed their window, or gone to an empty workspace.
        let is_there = theirs.window.is_none()
            || find(theirs).is_some_and(|their| their.presence == Presence::Shown);
        let is_back = !has_moved_on
            && is_there
            && desktop.give_focus(theirs, &StopToken::after(FOCUS_LIMIT))?;
        Ok(if is_back { Restoration::Restored } else { Restoration::PreservedNewerState })
    }
}

impl Drop for InputSession {
    fn drop(&mut self) {
        self.end();
    }
}

/// Suspects an app's own windows, and any dialog that another app, such as a portal, shows for
/// `window`.
fn windows_of(process: Process, window: Option<WindowId>) -> Suspect {
    Arc::new(move |one| one.app.process == process || (window.is_some() && one.parent == window))
}
