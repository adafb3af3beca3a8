//! Giving a window the real focus for a moment, for a toolkit that believes no sent event.

use std::sync::Arc;
use std::time::Duration;

use platform::timing::{APP_ANSWER_LIMIT, DRAG_STEP_RECEIPT_LIMIT, X11_OTHER_DRAG_WAIT};
use platform::{Code, StopToken};
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{ConnectionExt as _, GetInputFocusReply, InputFocus};

use super::focus_lock::FocusLock;
use super::input::Writer;
use super::key_delay::KeyDelay;
use super::server::Result;
use super::watchdog::Undo;
use super::{X11, xid};

const POLL: Duration = Duration::from_millis(10);

/// A window's loan of the real focus. The person's keys are delayed until it is dropped.
pub struct LentFocus<'a> {
    x11: &'a X11,
    window: &'a platform::Window,
    /// The focus to go back to, while the window has it.
    theirs: Option<GetInputFocusReply>,
    /// The same way back without a timestamp, for when that fails or the host dies.
    give_back: Undo,
    _their_keys: Option<KeyDelay>,
}

impl LentFocus<'_> {
    /// Waits for the app to handle its events, and `lag` longer for what it does only afterwards.
    pub fn dwell(&self, lag: Duration, stop: &StopToken) {
        let _ = self.x11.ping(self.window, &stop.within(DRAG_STEP_RECEIPT_LIMIT));
        let _ = stop.pause(lag);
        let _ = self.x11.ping(self.window, &stop.within(DRAG_STEP_RECEIPT_LIMIT));
    }

    fn return_focus(&self, theirs: GetInputFocusReply) -> Result<()> {
        let now = self.x11.await_chosen_focus()?;
        self.x11.exclusively(|server| {
            // The person may have clicked another window.
            if server.focused_client()?.is_some_and(|it| it != xid(self.window)) {
                return Ok(());
            }
            let ours = server.conn.get_input_focus()?.reply()?;
            let time = self.x11.early_focus_time(server, ours, now)?;
            Ok(server.conn.set_input_focus(theirs.revert_to, theirs.focus, time)?.check()?)
        })
    }
}

impl Drop for LentFocus<'_> {
    fn drop(&mut self) {
        if self.theirs.is_some_and(|theirs| self.return_focus(theirs).is_ok()) {
            self.give_back.withdraw();
        }
    }
}

impl X11 {
    /// Returns once the app has seen the focus come and go, and so has named its focused control.
    pub fn flash_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<()> {
        let patience = stop.within(X11_OTHER_DRAG_WAIT);
        let lag = self.toolkit(window)?.focus.real_focus_lag;
        while self.lend_focus(window, lag, stop)?.is_none() {
            patience.pause(POLL).or_else(|_| stop.check().and(Err(Code::SeatBusy.into())))?;
        }
        self.ping(window, &stop.within(APP_ANSWER_LIMIT))
    }

    /// Gives the window the focus, and `lag` to notice. Without `lag`, the same write takes the focus
    /// back. None, and nothing done, while the focus is locked.
    pub fn lend_focus<'a>(
        self: &'a Arc<Self>,
        window: &'a platform::Window,
        lag: Option<Duration>,
        stop: &StopToken,
    ) -> Result<Option<LentFocus<'a>>> {
        let (now, _their_keys, give_back) =
            (self.await_chosen_focus()?, self.delay_keys()?, Undo::new(self));
        let mut lent = LentFocus { x11: self, window, theirs: None, give_back, _their_keys };
        let has_focus = self.exclusively(|server| {
            if FocusLock::is_taken(server)? {
                return Ok(false);
            }
            let (mut there, mut back) = (Writer::new(server), Writer::new(server));
            let theirs = server.conn.get_input_focus()?.reply()?;
            let time = self.early_focus_time(server, theirs, now)?;
            there.focus(xid(window), InputFocus::PARENT, time)?;
            if lag.is_some() {
                back.focus(theirs.focus, theirs.revert_to, CURRENT_TIME)?;
                lent.give_back.set(back.script)?;
                lent.theirs = Some(theirs);
            } else {
                there.focus(theirs.focus, theirs.revert_to, time)?;
            }
            there.script.run(server).map(|()| true)
        })?;
        if let Some(lag) = lag.filter(|_| has_focus) {
            lent.dwell(lag, stop);
        }
        Ok(has_focus.then_some(lent))
    }
}
