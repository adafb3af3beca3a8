//! Learning which control has the focus in a window that the person is not in.

use std::time::Duration;

use platform::{InputSession, Mode, NodeId, Pause, Presence, Result, StopToken, Window};

use super::{ANSWER_LIMIT, FOCUS_POLL, LinuxDesktop};
use crate::display_server::SyntheticFocusGuard;
use crate::toolkit::Toolkit;
use crate::trace;

const FOCUS_LAG: Duration = Duration::from_millis(600);

impl LinuxDesktop {
    /// Whether only what the app announced earlier tells of its focus, unless the person is disturbed.
    pub(super) fn hides_focus(&self, window: &Window) -> Result<bool> {
        let Some(synthesis) = self.server.focus_synthesis() else { return Ok(false) };
        Ok(self.needs_real_focus(window)? || synthesis.would_disturb_person(window)?)
    }

    /// GTK 4 believes no sent event, and so takes no loan.
    fn needs_real_focus(&self, window: &Window) -> Result<bool> {
        Ok(Toolkit::of(window.app.process).focus.needs_real
            && window.presence == Presence::Shown
            && self.server.person().focus_holder()? != Some(window.into()))
    }

    pub(super) fn make_focus_known(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        if session.mode() == Mode::Foreground {
            if session.bring_forward(window, stop)? {
                self.await_focus_mark(window, stop);
            }
            return Ok(());
        }
        let Some(synthesis) = self.server.focus_synthesis() else { return Ok(()) };
        // An app announces where its focus goes only once it has been read.
        let Ok(app) = self.atspi.reader(window, stop) else { return Ok(()) };
        if !self.needs_real_focus(window)? {
            return synthesis.synthesize_focus_for_input(window, session, stop);
        }
        let flash = || {
            session.await_gap(Pause::Keyboard, stop)?;
            trace::route("borrowed_focus");
            session.note_borrowed_focus();
            synthesis.flash_focus(window, &stop.within(ANSWER_LIMIT))
        };
        app.focus_announced_during(flash).map(drop)
    }

    /// Most toolkits name no focused control in a window that they believe inactive.
    pub(super) fn synthesize_focus(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>> {
        let Some(synthesis) = self.server.focus_synthesis() else { return Ok(None) };
        if !self.atspi.knows(window) {
            // So that the app announces where the loan puts its focus. The read names any fault.
            let _ = self.atspi.reader(window, stop);
        }
        synthesis.synthesize_focus(window, &stop.within(ANSWER_LIMIT))
    }

    /// GTK 3 marks its focused control only once it is idle, and painting as active comes first.
    fn late_focus(
        &self,
        window: &Window,
        synthetic_focus: Option<&SyntheticFocusGuard>,
        stop: &StopToken,
    ) -> Result<Option<NodeId>> {
        let lags = |_: &&SyntheticFocusGuard| Toolkit::of(window.app.process).focus.marks_late;
        let Some(synthetic_focus) = synthetic_focus.filter(lags) else { return Ok(None) };
        let patience = stop.within(FOCUS_LAG.saturating_sub(synthetic_focus.age));
        while patience.pause(FOCUS_POLL).is_ok() {
            if let Some(focus) = self.atspi.reader(window, stop)?.focus(None)? {
                return Ok(Some(focus));
            }
        }
        Ok(None)
    }

    /// An app that has just got the focus marks its focused control a moment later, if it has one.
    fn await_focus_mark(&self, window: &Window, stop: &StopToken) {
        let patience = stop.within(FOCUS_LAG);
        let marked = || self.atspi.reader(window, stop).and_then(|app| app.focus(None));
        while marked() == Ok(None) && patience.pause(FOCUS_POLL).is_ok() {}
    }

    /// For a window in which the app marks no control as focused.
    pub(super) fn unmarked_focus(
        &self,
        window: &Window,
        synthetic_focus: Option<&SyntheticFocusGuard>,
        stop: &StopToken,
    ) -> Result<Option<NodeId>> {
        if self.server.focus_synthesis().is_some() {
            return self.late_focus(window, synthetic_focus, stop);
        }
        let is_active = self.server.windows()?.iter().any(|now| now.id == window.id && now.focused);
        if is_active { Ok(None) } else { self.atspi.reader(window, stop)?.last_focus() }
    }
}
