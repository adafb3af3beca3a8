//! Letting a window believe that it has the focus, while the person keeps the real one.
//!
//! Without it Qt and Chromium activate themselves on a click, Chromium and Tk drop keys, and most
//! toolkits name no focused control.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Code, Error, Stop};
use x11rb::protocol::xproto::{
    FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, NotifyDetail, NotifyMode, Window,
};

use super::chores::Topic;
use super::ledger::Entry;
use super::script::Script;
use super::server::Result;
use super::watchdog::Undo;
use super::{X11, xid};
use crate::toolkit::Toolkit;

/// Losing the focus closes menus, which browsers open well after their receipt.
const LINGER: Duration = Duration::from_millis(1000);
const POLL: Duration = Duration::from_millis(3);

#[derive(Default)]
pub struct Loans(Mutex<HashMap<Window, Lent>>);

impl Loans {
    pub fn forget(&self) {
        self.0.lock().clear();
    }
}

struct Lent {
    pid: u32,
    holders: usize,
    since: Instant,
    until: Instant,
    /// False while the window has had the real focus throughout.
    is_pretence: bool,
    focus_out: Undo,
}

/// The window is told the truth shortly after its last loan is dropped.
pub struct Loan {
    x11: Arc<X11>,
    window: Window,
    linger: Duration,
    /// How long the window had been lent the focus when this was taken.
    pub age: Duration,
}

impl X11 {
    /// Waits while another window of the app has it, and then fails with `LANE_BUSY`. None when the
    /// toolkit has no use for the pretence.
    pub fn lend_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &Stop,
    ) -> Result<Option<Loan>> {
        let (id, toolkit) = (xid(window), self.toolkit(window)?);
        let useless = matches!(toolkit, Toolkit::Gtk4 | Toolkit::Xterm | Toolkit::Unknown);
        // Qt would answer by really activating the dialog.
        if useless || window.blocked_by.is_some() {
            return Ok(None);
        }
        let pid = window.app.process.pid;
        let (mut loan, displaced) = loop {
            if let Some(taken) = self.try_loan(pid, id)? {
                break taken;
            }
            stop.pause(POLL).map_err(|ended| match ended.code {
                Code::Timeout => {
                    Error::new(Code::LaneBusy, "A call is using another window of the app.")
                }
                _ => ended,
            })?;
        };
        let is_active = self.server.active_window()? == Some(id);
        // One that is told again with each batch of keys is owed the truth in any case.
        if is_active && !displaced && !toolkit.drops_keys_without_focus() {
            return Ok(Some(loan));
        }
        // The person's own window of that app must not be kept from the focus for longer than needed.
        if !self.windows()?.iter().any(|one| one.focused && one.app.process.pid == pid) {
            loan.linger = LINGER;
        }
        if let Some(lent) = self.loans.0.lock().get_mut(&id) {
            if !is_active {
                lent.focus_out.set(self.focus_event(id, FOCUS_OUT_EVENT)?)?;
            }
            lent.is_pretence = true;
        }
        self.focus_event(id, FOCUS_IN_EVENT)?.run(&self.server)?;
        self.ping(window, stop)?;
        Ok(Some(loan))
    }

    /// Also says whether a lingering loan to another window of the app was ended for it.
    fn try_loan(self: &Arc<Self>, pid: u32, window: Window) -> Result<Option<(Loan, bool)>> {
        let is_rival = |entry: &Entry| entry.pid == pid && entry.window != window;
        let mut loans = self.loans.0.lock();
        let displaced = self.with_ledger((pid, window), |server, ours, others| {
            if others.iter().any(|entry| is_rival(entry) && entry.is_held) {
                return Ok(None);
            }
            let rivals: Vec<_> = others.extract_if(.., |entry| is_rival(entry)).collect();
            for rival in &rivals {
                // It fails for a window that is gone.
                let _ = self.focus_event(rival.window, FOCUS_OUT_EVENT)?.run(server);
            }
            *ours = Some(true);
            Ok(Some(!rivals.is_empty()))
        })?;
        Ok(displaced.map(|displaced| {
            let (until, focus_out) = (Instant::now(), Undo::new(self));
            let fresh =
                Lent { pid, holders: 0, since: until, until, is_pretence: false, focus_out };
            // The id was another app's, whose last calls may still hold their loans.
            if let Some(lent) = loans.get_mut(&window).filter(|lent| lent.pid != pid) {
                lent.focus_out.withdraw();
                (lent.pid, lent.since, lent.is_pretence) = (pid, until, false);
            }
            let lent = loans.entry(window).or_insert(fresh);
            lent.holders += 1;
            let age = if displaced { Duration::ZERO } else { until - lent.since };
            (Loan { x11: Arc::clone(self), window, linger: Duration::ZERO, age }, displaced)
        }))
    }

    pub(super) fn focus_event(&self, window: Window, response_type: u8) -> Result<Script> {
        let (detail, mode) = (NotifyDetail::NONLINEAR, NotifyMode::NORMAL);
        let event = FocusInEvent { response_type, detail, sequence: 0, event: window, mode };
        let mut script = Script::default();
        script.push_event(&self.server, window, event)?;
        Ok(script)
    }

    /// Ends the loans that are due, and says when the next one is.
    fn call_in_loans(&self) -> Option<Instant> {
        let mut loans = self.loans.0.lock();
        loans.retain(|window, lent| {
            if lent.holders > 0 || Instant::now() < lent.until {
                return true;
            }
            if self.popups(lent.pid).is_ok_and(|popups| !popups.is_empty()) {
                lent.until = Instant::now() + LINGER;
                return true;
            }
            if self.end_loan(*window, lent).is_ok() {
                lent.focus_out.withdraw();
            }
            false
        });
        loans.values().filter(|lent| lent.holders == 0).map(|lent| lent.until).min()
    }

    /// The last lender tells the app the truth.
    fn end_loan(&self, window: Window, lent: &Lent) -> Result<()> {
        let truth =
            if lent.is_pretence { self.truth_for(window, lent.pid) } else { Ok(Script::default()) };
        self.with_ledger((lent.pid, window), |server, ours, others| {
            let is_last = ours.take().is_some() && others.iter().all(|it| it.window != window);
            if is_last && server.active_window()? != Some(window) {
                truth?.run(server)
            } else {
                Ok(())
            }
        })
    }

    /// The events that tell an app where the focus really is.
    fn truth_for(&self, window: Window, pid: u32) -> Result<Script> {
        let mut windows = self.windows()?;
        windows.retain(|one| one.app.process.pid == pid);
        let active = windows.iter().find(|one| one.focused).map(xid);
        // Qt answers any news for a blocked window by really activating the dialog.
        let lent = windows.iter().find(|one| xid(one) == window);
        let dialog = lent.filter(|one| Toolkit::of(one.app.process) == Toolkit::Qt);
        let window = dialog.and_then(|one| one.blocked_by).map_or(window, |id| id as Window);
        let mut script = Script::default();
        if active != Some(window) {
            // The id of a window that has gone may be another app's by now.
            if lent.is_some() {
                script = self.focus_event(window, FOCUS_OUT_EVENT)?;
            }
            if let Some(active) = active {
                script.append(&self.focus_event(active, FOCUS_IN_EVENT)?);
            }
        }
        Ok(script)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(lent) = self.x11.loans.0.lock().get_mut(&self.window) {
            lent.holders -= 1;
            lent.until = Instant::now() + self.linger;
            if lent.holders == 0 {
                let _ = self.x11.with_ledger((lent.pid, self.window), |_, ours, _| {
                    *ours = Some(false);
                    Ok(())
                });
            }
        }
        let x11 = Arc::clone(&self.x11);
        self.x11.chores.set(Topic::Loans, move || x11.call_in_loans());
    }
}
