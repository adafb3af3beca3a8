//! Learning which control has the focus in a window that the person is not in.

use platform::timing::{APP_ANSWER_LIMIT, FOCUS_REPORT_WAIT};
use platform::{InputSession, Mode, NodeId, Pause, Presence, Result, StopToken, Window};

use super::{FOCUS_POLL, LinuxDesktop};
use crate::apps::Stat;
use crate::display_server::SyntheticFocusGuard;
use crate::toolkit::Toolkit;
use crate::trace;

impl LinuxDesktop {
    /// Whether the window's focus cannot be read without disturbing the person, so that only the
    /// app's earlier events tell where it is.
    pub(super) fn hides_focus(&self, window: &Window) -> Result<bool> {
        let Some(synthesis) = self.server.focus_synthesis(window) else { return Ok(false) };
        Ok(self.needs_real_focus(window)? || synthesis.would_disturb_person(window)?)
    }

    /// Whether the window lacks the real focus, and its toolkit names no focused control without
    /// it.
    fn needs_real_focus(&self, window: &Window) -> Result<bool> {
        Ok(Toolkit::of(window.app.process).focus.needs_real_focus
            && window.presence == Presence::Shown
            && !self.server.focus_synthesis(window).is_some_and(|it| it.passes_for_real(window))
            && self.server.person().focus_holder()? != Some(window.into()))
    }

    /// Gets the app to name the window's focused control before input, by the least disturbing
    /// means that works.
    pub(super) fn make_focus_known(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        if session.mode() == Mode::Foreground
            && !self.server.keeps_from_person(window, Mode::Foreground)
        {
            if session.bring_forward(window, stop)? {
                self.await_focus_mark(window, stop);
            }
            return Ok(());
        }
        let Some(synthesis) = self.server.focus_synthesis(window) else { return Ok(()) };
        // An app announces where its focus goes only once it has been read.
        let Ok(app) = self.atspi.reader(window, stop) else { return Ok(()) };
        if !self.needs_real_focus(window)? {
            return synthesis.synthesize_focus_for_input(window, session, stop);
        }
        let flash = || {
            session.await_gap(Pause::Keyboard, stop)?;
            trace::route("borrowed_focus");
            session.note_borrowed_focus();
            synthesis.flash_focus(window, stop)
        };
        app.focus_announced_during(flash).map(drop)
    }

    /// Gives the window a synthetic focus for a read, where that is possible. Most toolkits name no
    /// focused control in a window that they believe inactive.
    pub(super) fn synthesize_focus(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>> {
        let Some(synthesis) = self.server.focus_synthesis(window) else { return Ok(None) };
        if !self.atspi.knows(window) {
            // This registers for the app's events, so that it announces where its focus goes. The
            // read that follows reports any error.
            let _ = self.atspi.reader(window, stop);
        }
        let focus = synthesis.synthesize_focus(window, &stop.within(APP_ANSWER_LIMIT))?;
        let is_new = focus.as_ref().is_some_and(|it| it.age < FOCUS_REPORT_WAIT);
        if is_new && Toolkit::of(window.app.process).focus.marks_former_until_idle {
            self.await_idle(window, stop);
        }
        Ok(focus)
    }

    /// Waits until the app has painted and has nothing left to do. It answers a read sooner than that.
    fn await_idle(&self, window: &Window, stop: &StopToken) {
        platform::Changes::settle(self, window, stop);
        let patience = stop.within(FOCUS_REPORT_WAIT);
        let is_busy = || Stat::of(window.app.process.pid).is_some_and(|it| it.is_busy());
        while is_busy() && patience.pause(FOCUS_POLL).is_ok() {}
    }

    /// Waits for the focused control, in a toolkit that marks it only some time after a synthetic
    /// focus began.
    fn late_focus(
        &self,
        window: &Window,
        synthetic_focus: Option<&SyntheticFocusGuard>,
        stop: &StopToken,
    ) -> Result<Option<NodeId>> {
        let lags = |_: &&SyntheticFocusGuard| Toolkit::of(window.app.process).focus.marks_late;
        let Some(synthetic_focus) = synthetic_focus.filter(lags) else { return Ok(None) };
        let patience = stop.within(FOCUS_REPORT_WAIT.saturating_sub(synthetic_focus.age));
        while patience.pause(FOCUS_POLL).is_ok() {
            if let Some(focus) = self.atspi.reader(window, stop)?.focus(None)? {
                return Ok(Some(focus));
            }
        }
        Ok(None)
    }

    /// Waits for the app to mark a focused control. An app that has just got the focus marks its
    /// focused control a moment later, if it has one.
    fn await_focus_mark(&self, window: &Window, stop: &StopToken) {
        let patience = stop.within(FOCUS_REPORT_WAIT);
        let marked = || self.atspi.reader(window, stop).and_then(|app| app.focus(None));
        while marked() == Ok(None) && patience.pause(FOCUS_POLL).is_ok() {}
    }

    /// The focus of a window in which the app has marked no control: one that it marks late, or the
    /// one that it last announced.
    pub(super) fn unmarked_focus(
        &self,
        window: &Window,
        synthetic_focus: Option<&SyntheticFocusGuard>,
        stop: &StopToken,
    ) -> Result<Option<NodeId>> {
        if self.server.focus_synthesis(window).is_some() {
            // It lost the real focus during the read. KWin gives it for a moment after a borrowed one.
            return match self.needs_real_focus(window)? {
                true => self.atspi.reader(window, stop)?.last_focus(),
                false => self.late_focus(window, synthetic_focus, stop),
            };
        }
        let is_active = self.server.windows()?.iter().any(|now| now.id == window.id && now.focused);
        if is_active { Ok(None) } else { self.atspi.reader(window, stop)?.last_focus() }
    }
}
