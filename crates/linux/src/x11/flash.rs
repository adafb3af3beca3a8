//! Giving a window the real focus for an instant, for a toolkit that believes no sent event and
//! names its focused control only then.

use std::sync::Arc;
use std::time::Duration;

use platform::timing::{APP_ANSWER_LIMIT, DRAG_STEP_RECEIPT_LIMIT, X11_OTHER_DRAG_WAIT};
use platform::{Code, StopToken};
use x11rb::protocol::xproto::{ConnectionExt as _, InputFocus};

use super::focus_lock::FocusLock;
use super::input::Writer;
use super::server::Result;
use super::watchdog::Undo;
use super::{X11, xid};

const POLL: Duration = Duration::from_millis(10);

impl X11 {
    /// Returns once the app has seen the focus come and go.
    pub fn flash_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<()> {
        let patience = stop.within(X11_OTHER_DRAG_WAIT);
        while !self.try_flash_focus(window, stop)? {
            patience.pause(POLL).or_else(|_| stop.check().and(Err(Code::SeatBusy.into())))?;
        }
        self.ping(window, &stop.within(APP_ANSWER_LIMIT))
    }

    /// Returns false, and does nothing, while the focus is locked.
    fn try_flash_focus(
        self: &Arc<Self>,
        window: &platform::Window,
        stop: &StopToken,
    ) -> Result<bool> {
        let lag = self.toolkit(window)?.focus.real_focus_lag;
        let _their_keys = self.delay_keys()?;
        let mut give_back = Undo::new(self);
        let has_focus = self.exclusively(|server| {
            if FocusLock::is_taken(server)? {
                return Ok(false);
            }
            let (mut there, mut back) = (Writer::new(server), Writer::new(server));
            let theirs = server.conn.get_input_focus()?.reply()?;
            there.focus(xid(window), InputFocus::PARENT)?;
            back.focus(theirs.focus, theirs.revert_to)?;
            match lag {
                Some(_) => give_back.set(back.script)?,
                None => there.script.append(&back.script),
            }
            there.script.run(server).map(|()| true)
        })?;
        if let Some(lag) = lag.filter(|_| has_focus) {
            let _ = self.ping(window, &stop.within(DRAG_STEP_RECEIPT_LIMIT));
            let _ = stop.pause(lag);
            // The person may have clicked another window.
            if self.server.focused_client()? != Some(xid(window)) {
                give_back.withdraw();
            }
        }
        Ok(has_focus)
    }
}
