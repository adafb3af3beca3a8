//! The events of one gesture. However it ends, what it pressed is released.

use std::time::Duration;

use crate::unported::SendError;
use platform::{Code, Error, Result, Stop};

use super::events::{Address, Event};
use super::foreground::Loan;
use super::keys::{MODIFIER_KEYS, Stroke};
use crate::Mac;

/// Between keys. Without it the window server merges or drops events of a long text.
const KEY_GAP: Duration = Duration::from_millis(1);

pub(super) struct Stream<'a> {
    mac: &'a Mac,
    stop: &'a Stop,
    loan: Option<&'a Loan>,
    pub address: Address,
    if_killed: platform::UndoEntry<Vec<Event>>,
    /// In the order of their presses.
    releases: Vec<Event>,
    has_posted: bool,
}

impl<'a> Stream<'a> {
    pub fn new(mac: &'a Mac, stop: &'a Stop, address: Address, loan: Option<&'a Loan>) -> Self {
        let if_killed = mac.watchdog.entry();
        Self { mac, stop, loan, address, if_killed, releases: Vec::new(), has_posted: false }
    }

    /// A failure is a refusal as long as no event has left.
    pub fn run(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<(), SendError> {
        let worked = self.checkpoint().and_then(|()| work(&mut self));
        worked.and_then(|()| self.release_to(0)).map_err(|error| match self.has_posted {
            true => SendError::maybe_sent(error),
            false => SendError::NotSent(error),
        })
    }

    /// Comes before each batch of events but a release.
    pub fn checkpoint(&self) -> Result<()> {
        self.stop.check().and_then(|()| self.check_loan())
    }

    fn check_loan(&self) -> Result<()> {
        self.loan.map_or(Ok(()), |loan| loan.check(&*self.mac.system))
    }

    pub fn pause(&self, length: Duration) -> Result<()> {
        self.stop.pause(length)
    }

    pub fn post(&mut self, event: &Event) -> Result<()> {
        if let Some(loan) = self.loan {
            loan.count_own();
            self.mac.keeper.note_own_input();
        }
        self.mac.system.post(event)?;
        self.has_posted = true;
        Ok(())
    }

    pub fn hold(&mut self, press: &Event, release: Event) -> Result<()> {
        self.releases.push(release);
        let pressed = self.tell_watchdog().and_then(|()| self.post(press));
        if pressed.is_err() {
            self.releases.pop();
            let _ = self.tell_watchdog();
        }
        pressed
    }

    /// As a drag goes on, so does the place where its button would come up.
    pub fn release_instead(&mut self, release: Event) -> Result<()> {
        if let Some(last) = self.releases.last_mut() {
            *last = release;
        }
        self.tell_watchdog()
    }

    pub fn held(&self) -> usize {
        self.releases.len()
    }

    /// Until only that many are held.
    pub fn release_to(&mut self, held: usize) -> Result<()> {
        let mut released = Ok(());
        if self.releases.len() > held {
            for release in self.releases.split_off(held).iter().rev() {
                released = released.and(self.post(release));
            }
            // A watchdog that cannot be told has ended, and will post nothing.
            let _ = self.tell_watchdog();
        }
        released
    }

    /// Apps look at the flags of an event, or at the keys that came before it.
    pub fn hold_modifiers(&mut self, flags: u64) -> Result<()> {
        let mut held = 0;
        for (flag, code) in MODIFIER_KEYS.into_iter().filter(|(flag, _)| flags & flag != 0) {
            let release = self.address.key(code, false, None, held);
            held |= flag;
            self.hold(&self.address.key(code, true, None, held), release)?;
        }
        Ok(())
    }

    pub fn strike(&mut self, stroke: Stroke) -> Result<()> {
        // Through the person's keyboard, a key goes to whatever is in front.
        self.check_loan()?;
        let (address, before) = (self.address, self.held());
        match (stroke, address) {
            (Stroke::Key { code, flags }, _) => {
                self.hold_modifiers(flags)?;
                let [press, release] = [true, false].map(|it| address.key(code, it, None, flags));
                self.hold(&press, release)?;
            }
            // It may be a password's, so the watchdog is not told.
            (Stroke::Text { code, flags, character }, _) => {
                for is_down in [true, false] {
                    self.post(&address.key(code, is_down, Some(character), flags))?;
                }
            }
            (Stroke::Media(key), Address::Devices) => {
                self.hold(&address.media(key, true), address.media(key, false))?;
            }
            (Stroke::Media(_), Address::Window { .. }) => {
                let error = Error::new(Code::Unsupported, "A media key goes to no window.");
                return Err(error.with_hint("Call desktop_system_key."));
            }
        }
        self.release_to(before)?;
        std::thread::sleep(KEY_GAP);
        Ok(())
    }

    fn tell_watchdog(&self) -> Result<()> {
        self.if_killed.set(&self.releases)
    }
}

impl Drop for Stream<'_> {
    fn drop(&mut self) {
        let _ = self.release_to(0);
    }
}
