//! The screen lock, protected windows and the stop key.

use platform::{App, Chord, Protection, Result, Sentry, Subscription};

use super::X11Desktop;
use crate::apps::kinds;

impl Sentry for X11Desktop {
    fn screen_is_locked(&self) -> Result<bool> {
        Ok(self.x11.curtains()?.into_iter().any(kinds::is_locker)
            || self.x11.xscreensaver_is_locked()?
            || self.services.screen_saver_is_active())
    }

    fn protection(&self, app: &App) -> Result<Option<Protection>> {
        Ok(if kinds::is_our_prompt(app.process.pid) {
            Some(Protection::Own)
        } else if kinds::asks_for_passwords(app) {
            Some(Protection::Authentication)
        } else {
            self.x11.has_panel(app.process)?.then_some(Protection::Panel)
        })
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        Ok(self.x11.on_hotkey(chord, then)?)
    }
}
