//! Letting a window believe that it has the focus, while the person keeps the real one.
//!
//! Without it Qt and Chromium activate themselves on a click, Chromium and Tk drop keys, and most
//! toolkits name no focused control. Hosts list their loans on the root window, as pairs of the
//! window and the host's mailbox, so that only the last lender ends one.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::Stop;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, FOCUS_IN_EVENT, FOCUS_OUT_EVENT, FocusInEvent, NotifyDetail,
    NotifyMode, PropMode, Window,
};
use x11rb::wrapper::ConnectionExt as _;

use super::chores::Topic;
use super::script::Script;
use super::server::{Result, Server, unless_gone};
use super::watchdog::Undo;
use super::{X11, xid};
use crate::toolkit::Toolkit;

/// Losing the focus closes menus, which browsers open well after their receipt.
const LINGER: Duration = Duration::from_millis(1000);

#[derive(Default)]
pub struct Loans(Mutex<HashMap<Window, Lent>>);

struct Lent {
    pid: u32,
    holders: usize,
    until: Instant,
    focus_out: Undo,
}

/// The window is told the truth shortly after its last loan is dropped.
pub struct Loan {
    x11: Arc<X11>,
    window: Window,
    linger: Duration,
}

impl X11 {
    /// None when the window has the focus anyway, or its toolkit has no use for the pretence.
    pub fn lend_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &Stop,
    ) -> Result<Option<Loan>> {
        let (id, toolkit) = (xid(window), self.toolkit(window)?);
        let useless = matches!(toolkit, Toolkit::Gtk4 | Toolkit::Xterm | Toolkit::Unknown);
        // Qt would answer by really activating the dialog.
        if useless || window.blocked_by.is_some() || self.server.active_window()? == Some(id) {
            return Ok(None);
        }
        let pid = window.app.process.pid;
        // The person's own window of that app must not be kept from the focus for longer than needed.
        let is_shared = self.windows()?.iter().any(|one| one.focused && one.app.process.pid == pid);
        let linger = if is_shared { Duration::ZERO } else { LINGER };
        let mut loans = self.loans.0.lock();
        if !loans.contains_key(&id) {
            list_loans(&self.server, PropMode::APPEND, &[id, self.mailbox])?;
        }
        let fresh = || Lent { pid, holders: 0, until: Instant::now(), focus_out: Undo::new(self) };
        let lent = loans.entry(id).or_insert_with(fresh);
        lent.holders += 1;
        let recorded =
            self.focus_event(id, FOCUS_OUT_EVENT).and_then(|out| lent.focus_out.set(out));
        drop(loans);
        let loan = Loan { x11: Arc::clone(self), window: id, linger };
        recorded?;
        self.focus_event(id, FOCUS_IN_EVENT)?.run(&self.server)?;
        self.ping(window, stop)?;
        Ok(Some(loan))
    }

    fn focus_event(&self, window: Window, response_type: u8) -> Result<Script> {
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
            if self.end_loan(*window, lent.pid).is_ok() {
                lent.focus_out.withdraw();
            }
            false
        });
        loans.values().filter(|lent| lent.holders == 0).map(|lent| lent.until).min()
    }

    fn end_loan(&self, window: Window, pid: u32) -> Result<()> {
        let truth = self.truth_for(window, pid);
        self.exclusively(|server| {
            let listed =
                server.property(server.root, server.atoms._DESKTOP_TOOLS_LOANS)?.words()?;
            let mut others = Vec::new();
            for &[lent, lender] in listed.as_chunks().0 {
                let lives = unless_gone(server.conn.get_window_attributes(lender)?.reply())?;
                if lives.is_some() && [lent, lender] != [window, self.mailbox] {
                    others.push([lent, lender]);
                }
            }
            list_loans(server, PropMode::REPLACE, others.as_flattened())?;
            if others.iter().any(|[lent, _]| *lent == window) { Ok(()) } else { truth?.run(server) }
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
            script = self.focus_event(window, FOCUS_OUT_EVENT)?;
            if let Some(active) = active {
                script.append(&self.focus_event(active, FOCUS_IN_EVENT)?);
            }
        }
        Ok(script)
    }
}

fn list_loans(server: &Server, mode: PropMode, pairs: &[Window]) -> Result<()> {
    let name = server.atoms._DESKTOP_TOOLS_LOANS;
    server.conn.change_property32(mode, server.root, name, AtomEnum::WINDOW, pairs)?;
    Ok(())
}

impl Drop for Loan {
    fn drop(&mut self) {
        if let Some(lent) = self.x11.loans.0.lock().get_mut(&self.window) {
            lent.holders -= 1;
            lent.until = Instant::now() + self.linger;
        }
        let x11 = Arc::clone(&self.x11);
        self.x11.chores.set(Topic::Loans, move || x11.call_in_loans());
    }
}
