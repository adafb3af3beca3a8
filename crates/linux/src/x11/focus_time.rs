//! The timestamp for borrowing the real focus.
//!
//! The server ignores a request for the focus that names a time before the last change. A window
//! manager names the time of the person's click. If a borrowing named the present time just before
//! that request came, the window that they clicked would stay without the focus.

use platform::StopToken;
use platform::timing::X11_WINDOW_MANAGER_STEP_LIMIT;
use x11rb::CURRENT_TIME;
use x11rb::protocol::xproto::{ConnectionExt as _, GetInputFocusReply, InputFocus, Timestamp};

use super::X11;
use super::server::{Result, Server};

/// How many milliseconds into the past a borrowing is dated, where the server allows it.
const LONGEST_AGE: Timestamp = 8192;

impl X11 {
    /// Lets the window manager focus a window that the person has just picked. Returns a time
    /// that lies before any choice of theirs that it has yet to handle.
    pub(super) fn await_chosen_focus(&self) -> Result<Timestamp> {
        let now = self.now()?;
        if self.person.has_just_chosen() {
            self.await_manager(&StopToken::after(X11_WINDOW_MANAGER_STEP_LIMIT))?;
        }
        Ok(now)
    }

    /// An early time that the server accepts for a change of focus. It is that of our latest
    /// borrowing, if no other change has followed. Otherwise it lies at least halfway back to the
    /// last change, or [`LONGEST_AGE`] ago. Call this within the server grab that read `held`.
    ///
    /// No request reads the time of the last change. So this tries ever later times on the window
    /// that has the focus, which no app notices. A changed `revert_to` shows that one was accepted.
    pub(super) fn early_focus_time(
        &self,
        server: &Server,
        held: GetInputFocusReply,
        now: Timestamp,
    ) -> Result<Timestamp> {
        let (conn, mut borrowed_at) = (&server.conn, self.borrowed_at.lock());
        let other = match held.revert_to {
            InputFocus::PARENT => InputFocus::POINTER_ROOT,
            _ => InputFocus::PARENT,
        };
        let ages = std::iter::successors(Some(LONGEST_AGE), |age| (*age > 0).then_some(age / 2));
        for time in borrowed_at.take().into_iter().chain(ages.map(|age| now.wrapping_sub(age))) {
            conn.set_input_focus(other, held.focus, time)?.ignore_error();
            let tried = conn.get_input_focus()?;
            conn.set_input_focus(held.revert_to, held.focus, time)?.ignore_error();
            if tried.reply()?.revert_to == other {
                return Ok(*borrowed_at.insert(time));
            }
        }
        Ok(CURRENT_TIME)
    }
}
