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
use x11rb::protocol::xproto::Window;

use super::focus_events::{RealFocus, correction, focus_in, focus_out, refocus};
use super::focus_table::SyntheticFocusEntry;
use super::script::Script;
use super::self_focus::{disable_focus_proxy, outdate_focus_requests};
use super::server::{Result, Server};
use super::tasks::TaskKind;
use super::watchdog::Undo;
use super::{X11, xid};
use crate::input_method;
use crate::toolkit::Toolkit;

const POLL: Duration = Duration::from_millis(3);

/// This host's synthetic focuses, by window.
#[derive(Default)]
pub struct SyntheticFocuses(Mutex<HashMap<Window, SyntheticFocusState>>);

impl SyntheticFocuses {
    pub fn forget(&self) {
        self.0.lock().clear();
    }

    fn is_synthetic(&self, window: Window) -> bool {
        self.0.lock().get(&window).is_some_and(|state| state.is_synthetic)
    }

    fn is_held_for_input(&self, window: Window) -> bool {
        self.0.lock().get(&window).is_some_and(|state| state.input_holders > 0)
    }
}

/// What a hold is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Read,
    Input,
}

/// A batch of sent events that the app acts on only if it believes the window focused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Batch {
    Keys,
    Press,
}

struct SyntheticFocusState {
    window: platform::Window,
    holders: usize,
    /// How many of those are for input.
    input_holders: usize,
    since: Instant,
    until: Instant,
    /// Whether a `FocusIn` was sent that has not been corrected.
    is_synthetic: bool,
    correction: Undo,
}

impl SyntheticFocusState {
    /// Call this before sending the window a `FocusIn`.
    fn note_focus_in(&mut self, server: &Server, real: RealFocus) -> Result<()> {
        let id = Some(xid(&self.window));
        self.correction.set(correction(server, &self.window, id, real)?)?;
        self.is_synthetic = true;
        Ok(())
    }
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
    /// Whether a new synthetic focus would disturb the person, and the window has none that a read
    /// may use.
    pub fn would_disturb_person(&self, window: &platform::Window) -> Result<bool> {
        let (id, focuses) = (xid(window), &self.synthetic_focuses);
        Ok(match RealFocus::of(&self.server, window)? {
            RealFocus::InWindow => false,
            RealFocus::InSibling(_) => !focuses.is_held_for_input(id),
            RealFocus::Elsewhere => self.would_end_composition(window)?,
        })
    }

    /// Whether the app would claim the input method, which would end what the person is composing.
    fn would_end_composition(&self, window: &platform::Window) -> Result<bool> {
        Ok(input_method::may_compose()
            && self.accepts_synthetic_focus(window)?
            && !self.synthetic_focuses.is_synthetic(xid(window)))
    }

    /// Whether the person's keys would follow a synthetic focus into this window, if they were in
    /// another window of the app.
    fn diverts_keys(&self, window: &platform::Window) -> Result<bool> {
        Ok(self.accepts_synthetic_focus(window)?
            && !self.toolkit(window)?.focus.routes_keys_by_window)
    }

    /// Sends `events` right behind the focus events that they need. A real change of focus since
    /// the synthetic one began, such as another action's borrowing, would have the app drop keys,
    /// give them to the person's window, or answer a press by really activating this one.
    ///
    /// The inner result is that of sending. None means that nothing was sent, because the person is
    /// in another window of the app, and `has_pause` is false.
    pub fn send_focused(
        &self,
        window: &platform::Window,
        (batch, events): (Batch, &Script),
        has_pause: bool,
    ) -> Result<Option<Result<()>>> {
        if !self.diverts_keys(window)? {
            return Ok(Some(events.run(&self.server)));
        }
        let (id, toolkit) = (xid(window), self.toolkit(window)?);
        let quirks = toolkit.focus;
        // Losing the focus would close a menu.
        let may_lose_focus = has_pause
            && batch == Batch::Keys
            && quirks.needs_focus_out_first
            && self.popups(window.app.process.pid)?.is_empty();
        let mut all = self.synthetic_focuses.0.lock();
        self.exclusively(|server| {
            let real = RealFocus::of(server, window)?;
            let mut script = match real {
                RealFocus::InSibling(_) if !has_pause => return Ok(None),
                RealFocus::InSibling(_) if may_lose_focus => refocus(server, window, id)?,
                RealFocus::InSibling(_) => focus_in(server, window, id)?,
                _ if batch == Batch::Keys && quirks.drops_keys_when_unfocused => {
                    focus_in(server, window, id)?
                }
                _ => Script::default(),
            };
            if let Some(state) = all.get_mut(&id).filter(|_| !script.is_empty()) {
                state.note_focus_in(server, real)?;
            }
            if batch == Batch::Press && toolkit.x11.takes_focus_at_press {
                script.append(&outdate_focus_requests(server)?);
            }
            script.append(events);
            Ok(Some(script.run(server)))
        })
    }

    /// Gives the window a synthetic focus for a read. None if its toolkit accepts none, or the
    /// person is in the app.
    pub fn synthesize_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocus>> {
        let is_theirs = self.focus_holder()?.is_some_and(|it| it.process == window.app.process);
        if !is_theirs && self.would_end_composition(window)? {
            return Ok(None);
        } else if !is_theirs {
            let Some((focus, displaced)) = self.hold_focus(window, Use::Read, stop)? else {
                return Ok(None);
            };
            return Ok(self.begin_focus(window, displaced, false, stop)?.then_some(focus));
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
        let mut may_share = !self.diverts_keys(window)?;
        let mut must_pause = !may_share && RealFocus::of(&self.server, window)?.is_in_sibling();
        must_pause |= self.would_end_composition(window)?;
        // The second round is for a person who comes to the app during the first.
        loop {
            if must_pause {
                session.await_pause(Pause::Keyboard, stop)?;
                may_share = true;
            }
            let stop = stop.within(RECEIPT_LIMIT);
            let Some((focus, displaced)) = self.hold_focus(window, Use::Input, &stop)? else {
                return Ok(());
            };
            if self.begin_focus(window, displaced, may_share, &stop)? {
                session.keep(Box::new(focus));
                return Ok(());
            }
            must_pause = true;
        }
    }

    fn accepts_synthetic_focus(&self, window: &platform::Window) -> Result<bool> {
        // For a blocked window, Qt would answer by really activating the dialog.
        Ok(self.toolkit(window)?.focus.accepts_synthetic && window.blocked_by.is_none())
    }

    /// Takes a hold as [`Self::try_hold_focus`] does. It waits while a call holds another window of
    /// the app, and then fails with `LANE_BUSY`. None if the window accepts no synthetic focus.
    fn hold_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        used_for: Use,
        stop: &StopToken,
    ) -> Result<Option<(SyntheticFocus, bool)>> {
        if !self.accepts_synthetic_focus(window)? {
            return Ok(None);
        }
        loop {
            if let Some(taken) = self.try_hold_focus(window, used_for)? {
                return Ok(Some(taken));
            }
            stop.pause(POLL).map_err(|ended| match ended.code {
                Code::Timeout => {
                    Error::new(Code::LaneBusy, "A call is using another window of the app.")
                }
                _ => ended,
            })?;
        }
    }

    /// Tells a held window that it has the focus, unless it believes so already. Returns false, and
    /// sends nothing, if the person is in another window of the app and `may_share` is false.
    fn begin_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        displaced: bool,
        may_share: bool,
        stop: &StopToken,
    ) -> Result<bool> {
        let id = xid(window);
        let quirks = self.toolkit(window)?.focus;
        let drops_keys = quirks.drops_keys_when_unfocused;
        let disable_proxy = || {
            // A busy app would ask for the focus only after its proxy is back.
            self.ping(window, stop)?;
            disable_focus_proxy(self, id)
        };
        let _proxy = quirks.takes_focus_through_proxy.then(disable_proxy).transpose()?;
        let mut all = self.synthetic_focuses.0.lock();
        let Some(state) = all.get_mut(&id) else { return Ok(false) };
        let has_sent = self.exclusively(|server| {
            let real = RealFocus::of(server, window)?;
            let (is_believed, script) = match real {
                RealFocus::InSibling(_) if !may_share => return Ok(None),
                // Any real change of focus in the app has ended an earlier synthetic one.
                RealFocus::InSibling(_) => (false, refocus(server, window, id)?),
                RealFocus::InWindow if !drops_keys => (true, focus_in(server, window, id)?),
                _ => (state.is_synthetic && state.holders > 1, focus_in(server, window, id)?),
            };
            if is_believed && !displaced {
                return Ok(Some(false));
            }
            state.note_focus_in(server, real)?;
            script.run(server).map(|()| Some(true))
        })?;
        drop(all);
        if has_sent == Some(true) {
            self.ping(window, stop)?;
        }
        Ok(has_sent.is_some())
    }

    /// Takes a hold, unless another window of the app has one. Also says whether a lingering
    /// synthetic focus of another window was ended for it.
    fn try_hold_focus(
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
                let _ = focus_out(server, target, entry.window)?.run(server);
            }
            let was_listed = ours.replace(true).is_some();
            Ok(Some((!displaced.is_empty(), was_listed)))
        })?;
        Ok(displaced.map(|(displaced, was_listed)| {
            let (until, correction, window) = (Instant::now(), Undo::new(self), target.clone());
            let fresh = SyntheticFocusState {
                window,
                holders: 0,
                input_holders: 0,
                since: until,
                until,
                is_synthetic: false,
                correction,
            };
            let state = synthetic_focuses.entry(xid(target)).or_insert(fresh);
            // The id was another app's, whose last calls may still have their holds.
            if state.window.app.process != target.app.process {
                state.correction.withdraw();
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

    /// Ends the synthetic focuses that are due, and says when the next one is.
    fn expire_synthetic_focuses(&self) -> Option<Instant> {
        let mut synthetic_focuses = self.synthetic_focuses.0.lock();
        let person_is_in = self.focus_holder().ok().flatten().map(|holder| holder.process);
        synthetic_focuses.retain(|_, state| {
            let app = state.window.app.process;
            if state.holders > 0 || (Instant::now() < state.until && person_is_in != Some(app)) {
                return true;
            }
            // After a failure, dropping the state sends the correction that was planned.
            let _ = self.end_synthetic_focus(state, false);
            false
        });
        synthetic_focuses.values().filter(|state| state.holders == 0).map(|state| state.until).min()
    }

    /// Removes this host's entry from the table, and tells the app where the focus really is. That
    /// is left to another host that lists the window, unless it ends input in the person's app.
    fn end_synthetic_focus(&self, state: &mut SyntheticFocusState, ends_input: bool) -> Result<()> {
        let (target, id) = (&state.window, xid(&state.window));
        let believed = state.is_synthetic.then(|| self.believed_focused(target)).transpose()?;
        self.with_focus_table((target.app.process.pid, id), |server, ours, others| {
            let is_last = ours.take().is_some() && others.iter().all(|it| it.window != id);
            match believed.filter(|_| is_last || ends_input) {
                Some(from) => {
                    correction(server, target, from, RealFocus::of(server, target)?)?.run(server)
                }
                None => Ok(()),
            }
        })?;
        state.is_synthetic = false;
        state.correction.withdraw();
        Ok(())
    }

    /// The window that a synthetic focus for `target` is to be taken from. None if `target` has
    /// closed, since its id may be another app's by now.
    fn believed_focused(&self, target: &platform::Window) -> Result<Option<Window>> {
        let is_target =
            |one: &platform::Window| one.id == target.id && one.app.process == target.app.process;
        let passes_it_on = Toolkit::of(target.app.process).focus.activates_blocking_dialog;
        let listed = self.windows()?.into_iter().find(is_target);
        Ok(listed.map(|one| one.blocked_by.filter(|_| passes_it_on).unwrap_or(one.id) as Window))
    }
}

impl Drop for SyntheticFocus {
    fn drop(&mut self) {
        let (x11, id) = (Arc::clone(&self.x11), xid(&self.window));
        let is_shared =
            RealFocus::of(&x11.server, &self.window).is_ok_and(RealFocus::is_in_sibling);
        if let Some(state) = x11.synthetic_focuses.0.lock().get_mut(&id) {
            state.holders -= 1;
            state.input_holders -= usize::from(self.used_for == Use::Input);
            state.until = Instant::now() + X11_SYNTHETIC_FOCUS_LIFETIME;
            if is_shared && self.used_for == Use::Input && state.input_holders == 0 {
                // Reads that are still under way must not keep the person's keys from their window.
                let _ = x11.end_synthetic_focus(state, true);
            } else if state.holders > 0 {
                return;
            } else {
                let _ = x11.with_focus_table((self.window.app.process.pid, id), |_, ours, _| {
                    *ours = ours.map(|_| false);
                    Ok(())
                });
            }
        }
        // The person's delayed keys follow, so the app must first have learned where the focus
        // really is.
        if is_shared {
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
