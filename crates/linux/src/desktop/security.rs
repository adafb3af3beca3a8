//! The screen lock, protected windows and the stop key.

use platform::{App, Chord, Protection, Result, SecurityState, Subscription};

use super::LinuxDesktop;
use crate::apps::kinds;

impl SecurityState for LinuxDesktop {
    fn screen_is_locked(&self) -> Result<bool> {
        Ok(self.server.is_locked()? || self.services.says_locked()?)
    }

    fn protection(&self, app: &App) -> Result<Option<Protection>> {
        Ok(if kinds::is_our_prompt(app.process.pid) {
            Some(Protection::Own)
        } else if kinds::asks_for_passwords(app) {
            Some(Protection::Authentication)
        } else if self.services.notification_service().is_ok_and(|pid| pid == app.process.pid) {
            // Some compositors list its notifications as windows.
            Some(Protection::Panel)
        } else {
            self.server.has_panel(app.process)?.then_some(Protection::Panel)
        })
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        self.server.on_hotkey(chord, then)
    }
}
