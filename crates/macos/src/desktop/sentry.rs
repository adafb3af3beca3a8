//! The screen lock, protected apps, secure keyboard entry and the stop key.

use platform::{App, Chord, Code, Error, PROMPT_MARK, Protection, Result, Sentry, Subscription};

use super::Mac;

impl Mac {
    /// A panel that floats above the windows can have the keyboard without its app being in front.
    pub(crate) fn refuse_under_prompt(&self) -> Result<()> {
        for row in self.rows_on_screen().iter().filter(|it| it.layer > 0 && it.has_a_windows_size())
        {
            let Some(process) = self.system.process(row.pid) else { continue };
            let message = "A prompt is open that the person's keyboard could answer.";
            match self.protection(&App { process, name: String::new(), bundle_id: None })? {
                Some(Protection::Own) => return Err(Error::new(Code::SelfTargetRefused, message)),
                Some(_) => return Err(Error::new(Code::SystemUiRefused, message)),
                None => {}
            }
        }
        Ok(())
    }

    /// The app's own is no obstacle: a password field turns it on while it has the focus.
    pub(crate) fn refuse_secure_input(&self, target: u32) -> Result<()> {
        let holder = self.system.session().get("kCGSSessionSecureInputPID").whole::<u32>();
        let Some(pid) = holder.filter(|pid| *pid != 0 && *pid != target) else { return Ok(()) };
        let name = self
            .system
            .running_app(pid)
            .map_or("A program".to_owned(), |it| format!("{:?}", it.name));
        let message = format!("{name} with pid {pid} has turned on secure keyboard entry.");
        Err(Error::new(Code::SecureInputActive, message))
    }
}

impl Sentry for Mac {
    /// With fast user switching, another person may be at the screen.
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

    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription> {
        self.add_hotkey(chord, then)
    }
}
