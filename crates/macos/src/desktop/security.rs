//! The screen lock, protected apps, secure keyboard entry and the stop key.

use platform::{
    App, Chord, Code, Error, PROMPT_MARK, Protection, Result, SecurityState, Subscription,
};

use super::Mac;

impl Mac {
    /// Fails while a protected prompt is on screen. A panel that floats above the windows can have
    /// the keyboard without its app being in front.
    pub(crate) fn refuse_under_prompt(&self) -> Result<()> {
        for surface in self.surfaces_on_screen().iter().filter(|it| it.may_be_a_prompt()) {
            let Some(process) = self.system.process(surface.pid) else { continue };
            let message = "A prompt is open that the person's keyboard could answer.";
            match self.protection(&App { process, name: String::new(), bundle_id: None })? {
                Some(Protection::Own) => return Err(Error::new(Code::SelfTargetRefused, message)),
                Some(_) => return Err(Error::new(Code::SystemUiRefused, message)),
                None => {}
            }
        }
        Ok(())
    }

    /// Fails while an app other than `target` has secure keyboard entry on. The target's own is no
    /// obstacle, since a password field turns it on while it has the focus.
    pub(crate) fn refuse_secure_input(&self, target: Option<u32>) -> Result<()> {
        let is_the_targets = target.is_some() && self.secure_input_pid() == target;
        if self.system.is_input_secured()? && !is_the_targets {
            return Err(Error::new(Code::SecureInputActive, "Secure keyboard entry is on."));
        }
        Ok(())
    }

    /// The session names the app that was in front when secure keyboard entry was turned on.
    fn secure_input_pid(&self) -> Option<u32> {
        self.system.session().get("kCGSSessionSecureInputPID").integer()
    }
}

impl SecurityState for Mac {
    /// Also true off the console: with fast user switching, another person may be at the screen.
    fn screen_is_locked(&self) -> Result<bool> {
        let session = self.system.session();
        Ok(session.get("CGSSessionScreenIsLocked").is_true()
            || !session.get("kCGSSessionOnConsoleKey").is_true())
    }

    fn protection(&self, app: &App) -> Result<Option<Protection>> {
        if self.system.has_variable(app.process.pid, PROMPT_MARK) {
            return Ok(Some(Protection::Own));
        }
        Ok(self.traits(app.process).protection)
    }

    fn secure_input_holder(&self) -> Option<App> {
        self.app(&self.system.running_app(self.secure_input_pid()?)?)
    }

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        self.add_hotkey(chord, then)
    }
}
