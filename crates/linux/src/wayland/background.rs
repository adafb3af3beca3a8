//! Which way background input takes to a window, and the synthetic focus on each.

use platform::{Code, InputSession, Mode, Result, StopToken, Window};

use super::Wayland;
use super::relayed::Relayed;
use super::x11_windows::X11Window;
use crate::display_server::{FocusSynthesis, SyntheticFocusGuard};

pub enum BackgroundRoute {
    Relay(Relayed),
    Xwayland(X11Window),
}

impl Wayland {
    /// None for a window that takes only the person's own devices.
    pub(super) fn background_route(&self, window: &Window) -> Option<BackgroundRoute> {
        let relayed = self.last_scene.relayed(window.id).filter(Relayed::takes_input);
        let relayed = relayed.map(BackgroundRoute::Relay);
        relayed.or_else(|| self.x11_window(window).map(BackgroundRoute::Xwayland))
    }

    /// The route for input in that mode. None if it takes the person's own devices. Those cannot
    /// reach a window that is held back, so even foreground input goes through its relay.
    pub(super) fn route(&self, window: &Window, mode: Mode) -> Option<BackgroundRoute> {
        let is_held = self.last_scene.relayed(window.id).is_some_and(|it| it.window.is_held);
        (mode == Mode::Background || is_held).then(|| self.background_route(window)).flatten()
    }
}

impl FocusSynthesis for Wayland {
    fn passes_for_real(&self, window: &Window) -> bool {
        self.last_scene.relayed(window.id).is_some_and(|it| it.takes_input())
    }

    fn synthesize_focus(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>> {
        match self.background_route(window) {
            Some(BackgroundRoute::Relay(_)) => self.focus_for_read(window, stop),
            Some(BackgroundRoute::Xwayland(it)) => it.server.synthesize_focus(&it.window, stop),
            None => Ok(None),
        }
    }

    fn would_disturb_person(&self, window: &Window) -> Result<bool> {
        match self.background_route(window) {
            Some(BackgroundRoute::Relay(relayed)) => {
                Ok(self.focus_would_disturb(&self.find(window)?.1, &relayed))
            }
            Some(BackgroundRoute::Xwayland(it)) => it.server.would_disturb_person(&it.window),
            None => Ok(false),
        }
    }

    fn synthesize_focus_for_input(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<()> {
        match self.background_route(window) {
            Some(BackgroundRoute::Relay(relayed)) => {
                self.begin_relayed_action(window, session, stop)?;
                relayed.receipt(&stop.within(platform::timing::RECEIPT_LIMIT))
            }
            Some(BackgroundRoute::Xwayland(it)) => {
                it.server.synthesize_focus_for_input(&it.window, session, stop)
            }
            None => Ok(()),
        }
    }

    fn flash_focus(&self, _window: &Window, _stop: &StopToken) -> Result<()> {
        Err(Code::ForegroundRequired.into())
    }
}
