//! The events of one gesture. However it ends, what it pressed is released.

use std::time::Duration;

use platform::{Code, Error, Permit, Result, StopToken, UndoEntry, WriteError};

use super::events::{Event, EventTarget, Route};
use super::keys::{MODIFIER_KEYS, MODIFIERS, Stroke};
use super::watchdog::Undo;
use crate::Mac;

/// The pause between keys. Without it the window server merges or drops events of a long text.
const KEY_GAP: Duration = Duration::from_millis(1);

/// Posts the events of one gesture, and releases what is still held when dropped.
pub(super) struct EventStream<'a> {
    mac: &'a Mac,
    stop: &'a StopToken,
    /// None only for the click that makes a window key, which no control gets.
    permit: Option<&'a Permit<'a>>,
    pub address: EventTarget,
    /// The app that must stay in front, since the person's devices reach whichever is.
    pub front: Option<u32>,
    /// The events that release what is held, in the order of the presses.
    releases: Vec<Event>,
    if_killed: UndoEntry<Undo>,
}

impl<'a> EventStream<'a> {
    pub fn new(mac: &'a Mac, permit: &'a Permit<'a>, address: EventTarget) -> Self {
        let mut stream = Self::for_title_bar(mac, permit.stop(), address);
        stream.permit = Some(permit);
        stream
    }

    pub fn for_title_bar(mac: &'a Mac, stop: &'a StopToken, address: EventTarget) -> Self {
        let if_killed = mac.watchdog.entry();
        Self { mac, stop, permit: None, address, front: None, releases: Vec::new(), if_killed }
    }

    pub fn run(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        work(&mut self).and_then(|()| self.release_to(0))
    }

    /// Runs the checks for a step that posts nothing, as while a button is held.
    pub fn checkpoint(&self) -> Result<()> {
        self.permit.map_or_else(|| self.stop.check(), Permit::check)?;
        self.ensure_in_front()
    }

    fn ensure_in_front(&self) -> Result<()> {
        if self.front.is_some_and(|pid| self.mac.system.front_pid() != Some(pid)) {
            return Err(Error::new(Code::FocusDenied, "Another app has come to the front."));
        }
        Ok(())
    }

    pub fn pause(&self, length: Duration) -> Result<()> {
        self.permit.map_or_else(|| self.stop.pause(length), |permit| permit.pause(length))
    }

    pub fn post(&self, event: &Event) -> Result<()> {
        let post = || self.ensure_in_front().and_then(|()| self.post_unchecked(event));
        match self.permit {
            Some(permit) => permit.write(|| post().map_err(WriteError::Rejected)),
            None => self.stop.check().and_then(|()| post()),
        }
    }

    /// Posts without the checks. A release belongs to the write that pressed, and nothing may hold
    /// it up.
    fn post_unchecked(&self, event: &Event) -> Result<()> {
        if event.route == Route::Devices {
            self.mac.activity.note_own(event);
        }
        self.mac.system.post(event)
    }

    /// Posts `press`, after telling the watchdog of the `release` that undoes it.
    pub fn hold(&mut self, press: &Event, release: Event) -> Result<()> {
        self.releases.push(release);
        let pressed = self.tell_watchdog().and_then(|()| self.post(press));
        if pressed.is_err() {
            self.releases.pop();
            // A watchdog that cannot be told has ended, and will post nothing.
            let _ = self.tell_watchdog();
        }
        pressed
    }

    /// Replaces the latest pending release, since the place where a button would come up moves with
    /// a drag.
    pub fn release_instead(&mut self, release: Event) -> Result<()> {
        if let Some(last) = self.releases.last_mut() {
            *last = release;
        }
        self.tell_watchdog()
    }

    pub fn held(&self) -> usize {
        self.releases.len()
    }

    /// Releases the latest presses until only `held` remain.
    pub fn release_to(&mut self, held: usize) -> Result<()> {
        let mut released = Ok(());
        if self.releases.len() > held {
            for release in self.releases.split_off(held).iter().rev() {
                released = released.and(self.post_unchecked(release));
            }
            // A watchdog that cannot be told has ended, and will post nothing.
            let _ = self.tell_watchdog();
        }
        released
    }

    /// Presses the modifier keys of `flags`. Apps look at the flags of an event, or at the keys
    /// that came before it.
    pub fn hold_modifiers(&mut self, flags: u64) -> Result<()> {
        let mut held = 0;
        for (flag, code) in MODIFIER_KEYS.into_iter().filter(|(flag, _)| flags & flag != 0) {
            let release = self.address.key(code, false, None, held);
            held |= flag;
            self.hold(&self.address.key(code, true, None, held), release)?;
        }
        Ok(())
    }

    /// Presses and releases a key. The release bears only the flags of keys that are still down, since
    /// the system keeps the flags of the latest event.
    pub fn send_stroke(&mut self, stroke: Stroke) -> Result<()> {
        let (address, before) = (self.address, self.held());
        match (stroke, address) {
            (Stroke::Key { code, flags }, _) => {
                self.hold_modifiers(flags)?;
                let release = address.key(code, false, None, flags & MODIFIERS);
                self.hold(&address.key(code, true, None, flags), release)?;
            }
            // The character may be part of a password, so the watchdog is not told.
            (Stroke::Text { code, flags, character }, _) => {
                self.post(&address.key(code, true, Some(character), flags))?;
                self.post_unchecked(&address.key(code, false, Some(character), 0))?;
            }
            (Stroke::Media(key), EventTarget::Devices) => {
                self.hold(&address.media(key, true), address.media(key, false))?;
            }
            (Stroke::Media(_), EventTarget::Window { .. }) => {
                let error = Error::new(Code::Unsupported, "A media key goes to no window.");
                return Err(error.with_hint("Call desktop_system_key."));
            }
        }
        self.release_to(before)?;
        std::thread::sleep(KEY_GAP);
        Ok(())
    }

    /// Presses a key, which stays down until the stream ends.
    pub fn hold_stroke(&mut self, stroke: Stroke) -> Result<()> {
        let (code, flags, character) = match stroke {
            Stroke::Key { code, flags } => {
                self.hold_modifiers(flags)?;
                (code, flags, None)
            }
            Stroke::Text { code, flags, character } => (code, flags, Some(character)),
            Stroke::Media(_) => {
                return Err(Error::new(Code::Unsupported, "A media key cannot be held."));
            }
        };
        let still_down = if character.is_some() { 0 } else { flags & MODIFIERS };
        let release = self.address.key(code, false, None, still_down);
        self.hold(&self.address.key(code, true, character, flags), release)
    }

    fn tell_watchdog(&self) -> Result<()> {
        if self.releases.is_empty() {
            self.if_killed.withdraw();
            return Ok(());
        }
        self.if_killed.set(&Undo::Release(self.releases.clone()))
    }
}

impl Drop for EventStream<'_> {
    fn drop(&mut self) {
        let _ = self.release_to(0);
    }
}
