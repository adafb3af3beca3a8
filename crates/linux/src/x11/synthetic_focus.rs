//! Letting a window believe that it has the focus, while the person keeps the real one.
//!
//! Without it Qt and Chromium activate themselves on a click, Chromium and Tk drop keys, and most
//! toolkits name no focused control. Most also send all keys to the window that they believe
//! focused. So the app that the person is in gets no synthetic focus for a read, and one for input
//! only while they pause.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::timing::{RECEIPT_LIMIT, X11_REAL_FOCUS_RECEIPT_LIMIT, X11_SYNTHETIC_FOCUS_LIFETIME};
use platform::{Borrowed, Code, Error, InputSession, Pause, StopToken};
use x11rb::protocol::xproto::{
    FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, NotifyDetail, NotifyMode, Window,
};

use super::focus_table::SyntheticFocusEntry;
use super::script::Script;
use super::server::Result;
use super::tasks::TaskKind;
use super::watchdog::Undo;
use super::{X11, xid};
use crate::toolkit::Toolkit;

const POLL: Duration = Duration::from_millis(3);

/// This host's synthetic focuses, by window.
#[derive(Default)]
pub struct SyntheticFocuses(Mutex<HashMap<Window, SyntheticFocusState>>);

impl SyntheticFocuses {
    pub fn forget(&self) {
        self.0.lock().clear();
    }

    fn is_held(&self, window: Window) -> bool {
        self.0.lock().get(&window).is_some_and(|state| state.holders > 0)
    }

    fn is_held_for_input(&self, window: Window) -> bool {
        self.0.lock().get(&window).is_some_and(|state| state.input_holders > 0)
    }
}

/// What a hold is for. Only one for input comes with a delay of the person's keys.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    Input,
}

struct SyntheticFocusState {
    window: platform::Window,
    holders: usize,
    /// How many of those are for input.
    input_holders: usize,
    since: Instant,
    until: Instant,
    /// Whether a `FocusIn` was sent. False while the window has had the real focus throughout.
    is_synthetic: bool,
    focus_out: Undo,
}

/// A call's hold on a window's synthetic focus. The window is told that it has lost the focus when
/// the person comes to its app, or a while after the last hold is dropped.
pub struct SyntheticFocus {
    x11: Arc<X11>,
    window: platform::Window,
    used_for: Use,
    /// How long the window had had its synthetic focus when this was taken.
    pub age: Duration,
}

impl Borrowed for SyntheticFocus {}

impl X11 {
    /// Whether the person is in another window of the app, and no action holds a synthetic focus
    /// for this one.
    pub fn would_disturb_person(&self, window: &platform::Window) -> Result<bool> {
        Ok(self.their_other_window(window)?.is_some()
            && !self.synthetic_focuses.is_held_for_input(xid(window)))
    }

    /// Whether the person's keys would follow a synthetic focus into this window.
    pub fn would_divert_keys(&self, window: &platform::Window) -> Result<bool> {
        Ok(self.accepts_synthetic_focus(window)?
            && !Toolkit::of(window.app.process).focus.routes_keys_by_window
            && self.their_other_window(window)?.is_some())
    }

    /// The focus events that must come right before each batch of sent keys. A real change of focus
    /// since the synthetic one began, such as another action's borrowing, would have the app drop
    /// the keys or give them to the person's window.
    pub fn renewal_for_keys(&self, window: &platform::Window) -> Result<Script> {
        let (id, toolkit) = (xid(window), self.toolkit(window)?);
        let is_shared =
            !toolkit.focus.routes_keys_by_window && self.their_other_window(window)?.is_some();
        // Losing the focus would close a menu.
        if is_shared && self.popups(window.app.process.pid)?.is_empty() {
            self.refocus(window, id)
        } else if is_shared || toolkit.focus.drops_keys_when_unfocused {
            self.focus_event(id, FOCUS_IN_EVENT)
        } else {
            Ok(Script::default())
        }
    }

    /// The active window, if it is another one of the same app.
    fn their_other_window(&self, window: &platform::Window) -> Result<Option<Window>> {
        let holder = self.focus_holder()?.filter(|holder| holder.process == window.app.process);
        Ok(holder
            .and_then(|holder| holder.window)
            .filter(|id| *id != window.id)
            .map(|id| id as Window))
    }

    /// Gives the window a synthetic focus for a read. None if its toolkit accepts none, or the
    /// person is in the app.
    pub fn synthesize_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocus>> {
        let is_theirs = self.focus_holder()?.is_some_and(|it| it.process == window.app.process);
        if !is_theirs {
            return self.acquire_synthetic_focus(window, Use::Read, stop);
        }
        // A read may share an action's focus, but sends nothing and does not prolong it.
        let mut all = self.synthetic_focuses.0.lock();
        Ok(all.get_mut(&xid(window)).filter(|state| state.input_holders > 0).map(|state| {
            state.holders += 1;
            let (x11, window) = (Arc::clone(self), window.clone());
            SyntheticFocus { x11, window, used_for: Use::Read, age: state.since.elapsed() }
        }))
    }

    /// Gives the window a synthetic focus until the action ends.
    pub fn synthesize_focus_for_input(
        self: &Arc<Self>,
        window: &platform::Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        if self.would_divert_keys(window)? {
            session.await_pause(Pause::Keyboard, stop)?;
        }
        let focus =
            self.acquire_synthetic_focus(window, Use::Input, &stop.within(RECEIPT_LIMIT))?;
        focus.into_iter().for_each(|focus| session.keep(Box::new(focus)));
        Ok(())
    }

    fn accepts_synthetic_focus(&self, window: &platform::Window) -> Result<bool> {
        // For a blocked window, Qt would answer by really activating the dialog.
        Ok(self.toolkit(window)?.focus.accepts_synthetic && window.blocked_by.is_none())
    }

    /// Takes a hold on the window's synthetic focus, and sends the events that begin it. It waits
    /// while a call holds one for another window of the app, and then fails with `LANE_BUSY`.
    fn acquire_synthetic_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        used_for: Use,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocus>> {
        if !self.accepts_synthetic_focus(window)? {
            return Ok(None);
        }
        let id = xid(window);
        // Another host's action may have ended the focus that a read of ours still holds.
        let was_held = self.synthetic_focuses.is_held_for_input(id)
            || (self.synthetic_focuses.is_held(id) && self.their_other_window(window)?.is_none());
        let (focus, displaced) = loop {
            if let Some(taken) = self.try_acquire_synthetic_focus(window, used_for)? {
                break taken;
            }
            stop.pause(POLL).map_err(|ended| match ended.code {
                Code::Timeout => {
                    Error::new(Code::LaneBusy, "A call is using another window of the app.")
                }
                _ => ended,
            })?;
        };
        if was_held
            && !displaced
            && self.synthetic_focuses.0.lock().get(&id).is_some_and(|it| it.is_synthetic)
        {
            return Ok(Some(focus));
        }
        let is_active = self.server.active_window()? == Some(id);
        // A window that gets a `FocusIn` with each batch of keys needs the final `FocusOut` even if
        // it is active now.
        if is_active && !displaced && !self.toolkit(window)?.focus.drops_keys_when_unfocused {
            return Ok(Some(focus));
        }
        let mut focus_in = self.focus_event(id, FOCUS_IN_EVENT)?;
        let mut correction = self.focus_event(id, FOCUS_OUT_EVENT)?;
        if let Some(theirs) = self.their_other_window(window)? {
            // The person has come to the app just now.
            if used_for == Use::Read {
                return Ok(None);
            }
            correction.append(&self.refocus(window, theirs)?);
            focus_in = self.refocus(window, id)?;
        }
        if let Some(state) = self.synthetic_focuses.0.lock().get_mut(&id) {
            if !is_active {
                state.focus_out.set(correction)?;
            }
            state.is_synthetic = true;
        }
        focus_in.run(&self.server)?;
        self.ping(window, stop)?;
        Ok(Some(focus))
    }

    /// Takes a hold, unless another window of the app has one. Also says whether a lingering
    /// synthetic focus of another window was ended for it.
    fn try_acquire_synthetic_focus(
        self: &Arc<Self>,
        target: &platform::Window,
        used_for: Use,
    ) -> Result<Option<(SyntheticFocus, bool)>> {
        let (pid, window) = (target.app.process.pid, xid(target));
        let is_other_window =
            |entry: &SyntheticFocusEntry| entry.pid == pid && entry.window != window;
        let mut synthetic_focuses = self.synthetic_focuses.0.lock();
        let displaced = self.with_focus_table((pid, window), |server, ours, others| {
            if others.iter().any(|entry| is_other_window(entry) && entry.is_held) {
                return Ok(None);
            }
            let displaced: Vec<_> = others.extract_if(.., |entry| is_other_window(entry)).collect();
            for entry in &displaced {
                // It fails for a window that is gone.
                let _ = self.focus_event(entry.window, FOCUS_OUT_EVENT)?.run(server);
            }
            let was_listed = ours.replace(true).is_some();
            Ok(Some((!displaced.is_empty(), was_listed)))
        })?;
        Ok(displaced.map(|(displaced, was_listed)| {
            let (until, focus_out, window) = (Instant::now(), Undo::new(self), target.clone());
            let fresh = SyntheticFocusState {
                window,
                holders: 0,
                input_holders: 0,
                since: until,
                until,
                is_synthetic: false,
                focus_out,
            };
            let state = synthetic_focuses.entry(xid(target)).or_insert(fresh);
            // The id was another app's, whose last calls may still have their holds.
            if state.window.app.process != target.app.process {
                state.focus_out.withdraw();
                (state.window, state.is_synthetic) = (target.clone(), false);
            }
            if displaced || !was_listed || !state.is_synthetic {
                state.since = until;
            }
            state.holders += 1;
            state.input_holders += usize::from(used_for == Use::Input);
            (
                SyntheticFocus {
                    x11: Arc::clone(self),
                    window: target.clone(),
                    used_for,
                    age: until - state.since,
                },
                displaced,
            )
        }))
    }

    fn focus_event(&self, window: Window, response_type: u8) -> Result<Script> {
        let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
        let event = FocusInEvent { response_type, detail, sequence: 0, event: window, mode };
        let mut script = Script::default();
        script.push_event(&self.server, window, event)?;
        Ok(script)
    }

    /// The events that tell a window of that app that it has the focus.
    fn refocus(&self, of_app: &platform::Window, window: Window) -> Result<Script> {
        let mut script = Script::default();
        if Toolkit::of(of_app.app.process).focus.needs_focus_out_first {
            script = self.focus_event(window, FOCUS_OUT_EVENT)?;
        }
        script.append(&self.focus_event(window, FOCUS_IN_EVENT)?);
        Ok(script)
    }

    /// Ends the synthetic focuses that are due, and says when the next one is.
    fn expire_synthetic_focuses(&self) -> Option<Instant> {
        let mut synthetic_focuses = self.synthetic_focuses.0.lock();
        let person_is_in = self.focus_holder().ok().flatten().map(|holder| holder.process);
        synthetic_focuses.retain(|_, state| {
            let app = state.window.app.process;
            if state.holders > 0 || (Instant::now() < state.until && person_is_in != Some(app)) {
                return true;
            }
            if self.end_synthetic_focus(state).is_ok() {
                state.focus_out.withdraw();
            }
            false
        });
        synthetic_focuses.values().filter(|state| state.holders == 0).map(|state| state.until).min()
    }

    /// Removes this host's entry from the table. The last host to do so tells the app where the
    /// focus really is.
    fn end_synthetic_focus(&self, state: &SyntheticFocusState) -> Result<()> {
        let (pid, window) = (state.window.app.process.pid, xid(&state.window));
        let correction = if state.is_synthetic {
            self.correction_for(&state.window)
        } else {
            Ok(Script::default())
        };
        self.with_focus_table((pid, window), |server, ours, others| {
            let is_last = ours.take().is_some() && others.iter().all(|it| it.window != window);
            if is_last && server.active_window()? != Some(window) {
                correction?.run(server)
            } else {
                Ok(())
            }
        })
    }

    /// Tells the app that the person is in where the focus really is, whatever reads are under way
    /// and whichever other hosts list the window.
    fn hand_back(&self, window: &platform::Window) -> Result<()> {
        let correction = self.correction_for(window)?;
        let mut all = self.synthetic_focuses.0.lock();
        if let Some(state) = all.get_mut(&xid(window)).filter(|state| state.input_holders == 0) {
            correction.run(&self.server)?;
            state.is_synthetic = false;
            state.focus_out.withdraw();
        }
        Ok(())
    }

    /// The events that tell an app where the focus really is.
    fn correction_for(&self, target: &platform::Window) -> Result<Script> {
        let mut windows = self.windows()?;
        windows.retain(|one| one.app.process == target.app.process);
        let active = windows.iter().find(|one| one.focused).map(xid);
        let listed = windows.iter().find(|one| one.id == target.id);
        let dialog =
            listed.filter(|one| Toolkit::of(one.app.process).focus.activates_blocking_dialog);
        let window = dialog.and_then(|one| one.blocked_by).unwrap_or(target.id) as Window;
        let mut script = Script::default();
        if active != Some(window) {
            // The id of a window that has gone may be another app's by now.
            if listed.is_some() {
                script = self.focus_event(window, FOCUS_OUT_EVENT)?;
            }
            if let Some(active) = active {
                script.append(&self.refocus(target, active)?);
            }
        }
        Ok(script)
    }
}

impl Drop for SyntheticFocus {
    fn drop(&mut self) {
        let (x11, id) = (Arc::clone(&self.x11), xid(&self.window));
        let mut ends_input = false;
        if let Some(state) = x11.synthetic_focuses.0.lock().get_mut(&id) {
            state.holders -= 1;
            state.input_holders -= usize::from(self.used_for == Use::Input);
            state.until = Instant::now() + X11_SYNTHETIC_FOCUS_LIFETIME;
            ends_input = self.used_for == Use::Input && state.input_holders == 0;
            if state.holders == 0 {
                let _ = x11.with_focus_table((self.window.app.process.pid, id), |_, ours, _| {
                    *ours = Some(false);
                    Ok(())
                });
            } else if !ends_input {
                return;
            }
        }
        // The person's delayed keys follow, so the app must first have learned where the focus
        // really is.
        if matches!(x11.their_other_window(&self.window), Ok(Some(_))) {
            if ends_input {
                let _ = x11.hand_back(&self.window);
            }
            x11.expire_synthetic_focuses();
            let _ = x11.ping(&self.window, &StopToken::after(X11_REAL_FOCUS_RECEIPT_LIMIT));
        }
        let changes = x11.watch_focus(&x11.tasks.notifier);
        self.x11.tasks.set(TaskKind::SyntheticFocuses, move || {
            let _keeps_notifying = &changes;
            x11.expire_synthetic_focuses()
        });
    }
}
