//! The right to send one gesture, and the record of what was sent under it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use protocol::timing::CHECKS_LIFETIME;

use super::{InputSession, Pause};
use crate::{Chord, Code, Error, Key, Mode, NamedKey, Node, Result, StopToken, Window};

/// The engine's checks, which a [`Permit`] runs. A check that fails ends the gesture.
pub trait Checks {
    /// Checks that the person still allows the action. Runs before each write.
    fn permission(&self) -> Result<()>;

    /// Checks that the target is what the agent saw. Runs before the first write, if time has
    /// passed.
    fn target(&self, _extent: Recheck) -> Result<()> {
        Ok(())
    }

    /// Checks that the control is still in the row that the agent saw. Runs after our own
    /// scrolling.
    fn same_row(&self, _control: &Node) -> Result<()> {
        Ok(())
    }

    /// Checks that keys still go to the window, and to no dialog or password field. Runs between
    /// batches of text.
    fn between_batches(&self) -> Result<()> {
        Ok(())
    }

    /// Checks that `next` may go where keys now go. Runs once the app has taken in `previous`.
    fn between_keys(&self, _previous: &Chord, _next: &Chord) -> Result<()> {
        Ok(())
    }
}

/// How much of the target [`Checks::target`] compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recheck {
    Everything,
    /// Skips the pixels, for a window that may have been redrawn as active since the checks.
    WithoutPixels,
}

/// Why a write failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WriteError {
    /// The write is known to have had no effect, and none can come later.
    Rejected(Error),
    /// The write may have had an effect.
    Failed(Error),
}

impl From<Error> for WriteError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What is known about a gesture afterwards.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery<T> {
    /// The app got no input, and none can arrive later.
    NotSent(Error),
    /// Part of the gesture may have been sent, and the rest was not.
    CutShort { error: Error, keys_sent: usize },
    /// All of the gesture was sent, and the receipt that was due did not come.
    Unanswered(Error),
    /// All of the gesture was sent, and this is the back end's result.
    Sent(T),
}

/// The right to send one gesture. It runs the engine's [`Checks`] and counts the writes, which are
/// the steps that may change something in an app.
///
/// Only an [`InputSession`] makes one. A back end puts each write inside [`Self::write`], and each
/// wait through [`Self::pause`] or [`Self::await_pause`].
pub struct Permit<'a> {
    session: &'a InputSession,
    /// None under [`InputSession::let_go`], which nothing may hold up.
    checks: Option<&'a dyn Checks>,
    stop: &'a StopToken,
    checked_at: Cell<Instant>,
    writes: Cell<usize>,
    keys_sent: Cell<usize>,
    missing_receipt: RefCell<Option<Error>>,
}

impl<'a> Permit<'a> {
    pub(super) fn new(
        session: &'a InputSession,
        checks: Option<&'a dyn Checks>,
        stop: &'a StopToken,
    ) -> Self {
        Self {
            session,
            checks,
            stop,
            checked_at: Cell::new(stop.now()),
            writes: Cell::new(0),
            keys_sent: Cell::new(0),
            missing_receipt: RefCell::new(None),
        }
    }

    pub(super) fn conclude<T>(self, result: Result<T>) -> Delivery<T> {
        match (result, self.missing_receipt.take()) {
            (Ok(value), None) => Delivery::Sent(value),
            (Ok(_), Some(silence)) => Delivery::Unanswered(silence),
            (Err(error), None) if self.writes.get() == 0 => Delivery::NotSent(error),
            (Err(error), _) => Delivery::CutShort { error, keys_sent: self.keys_sent.get() },
        }
    }

    /// The call's deadline and cancellation.
    pub fn stop(&self) -> &'a StopToken {
        self.stop
    }

    /// Whether the action runs in the background or the foreground.
    pub fn mode(&self) -> Mode {
        self.session.mode()
    }

    /// The session that made this permit.
    pub fn session(&self) -> &'a InputSession {
        self.session
    }

    /// How many writes may have been sent.
    pub fn writes(&self) -> usize {
        self.writes.get()
    }

    /// Runs the checks that are due, and then `write`. The write counts as sent unless it returns
    /// [`WriteError::Rejected`]. The checks read the desktop, so the caller must hold no lock that
    /// a read takes.
    pub fn write<T>(&self, write: impl FnOnce() -> Result<T, WriteError>) -> Result<T> {
        self.check()?;
        self.writes.update(|writes| writes + 1);
        write().map_err(|failure| match failure {
            WriteError::Rejected(error) => {
                self.writes.update(|writes| writes - 1);
                error
            }
            WriteError::Failed(error) => error,
        })
    }

    /// Runs the checks of [`Self::write`] alone, for a step that the person notices and no app acts
    /// on.
    pub fn check(&self) -> Result<()> {
        self.ensure_taken_in()?;
        self.stop.check()?;
        let Some(checks) = self.checks else { return Ok(()) };
        checks.permission()?;
        if self.stop.now() - self.checked_at.get() > CHECKS_LIFETIME {
            self.recheck(Recheck::WithoutPixels)?;
        }
        self.session.yield_to_person()
    }

    /// Records the app's answer to what was written, and says whether there was one. After a
    /// missing answer nothing more can be written.
    pub fn receipt(&self, answer: Result<()>) -> bool {
        answer.map_err(|silence| self.missing_receipt.replace(Some(silence))).is_ok()
    }

    /// Tries a route. Returns None if the app lacks that route, and so got nothing. Only then may
    /// another route be tried.
    pub fn if_supported<T>(&self, route: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let before = self.writes.get();
        let is_lack = |code| matches!(code, Code::Unsupported | Code::NoAccessibilityTree);
        match route() {
            Err(error) if is_lack(error.code) && self.writes.get() == before => Ok(None),
            result => result.map(Some),
        }
    }

    /// Lets time pass. Before the first write, the target is then checked again.
    pub fn pause(&self, length: Duration) -> Result<()> {
        if length.is_zero() {
            return Ok(());
        }
        self.stop.pause(length)?;
        // Between events a pause only sets their pace, and a press may well have closed the window.
        if self.writes.get() == 0 { self.recheck(Recheck::Everything) } else { Ok(()) }
    }

    /// Polls until `is_free` holds, and says whether it did within `limit`. It is for conditions
    /// that no event reports.
    pub fn wait_until(
        &self,
        limit: Duration,
        mut is_free: impl FnMut() -> Result<bool>,
    ) -> Result<bool> {
        const POLL: Duration = Duration::from_millis(10);
        let (patience, mut has_waited) = (self.stop.within(limit), false);
        while !is_free()? {
            if patience.pause(POLL).is_err() {
                return self.stop.check().map(|()| false);
            }
            has_waited = true;
        }
        if has_waited {
            self.recheck(Recheck::Everything)?;
        }
        Ok(true)
    }

    /// Waits as [`InputSession::await_gap`] does, and checks the target again after a wait.
    pub fn await_gap(&self, pause: Pause) -> Result<()> {
        self.checks.map_or(Ok(()), |_| self.waiting(|session| session.await_gap(pause, self.stop)))
    }

    /// Waits as [`InputSession::await_pause`] does, and checks the target again after a wait.
    pub fn await_pause(&self, pause: Pause) -> Result<()> {
        self.checks
            .map_or(Ok(()), |_| self.waiting(|session| session.await_pause(pause, self.stop)))
    }

    /// Runs `work`, and then checks the target again if it had to wait for the person.
    pub fn waiting<T>(&self, work: impl FnOnce(&InputSession) -> Result<T>) -> Result<T> {
        let waits = self.session.waits();
        let result = work(self.session)?;
        if self.session.waits() != waits {
            self.recheck(Recheck::Everything)?;
        }
        Ok(result)
    }

    /// Brings the window forward as [`InputSession::bring_forward`] does, after running the checks.
    pub fn bring_forward(&self, window: &Window) -> Result<()> {
        if !self.session.is_in_front(window) {
            self.await_pause(Pause::Everything)?;
            self.check()?;
            self.session.borrow_foreground(window, self.stop)?;
        }
        Ok(())
    }

    /// Has `press` send the chords one by one, with the checks between them. `press` must return
    /// once the app has taken its chord in, and say whether the app showed that. The result is true
    /// if it did for every chord.
    pub fn press_each(
        &self,
        chords: &[Chord],
        mut press: impl FnMut(&Chord) -> Result<bool>,
    ) -> Result<bool> {
        let mut all_answered = true;
        for (index, chord) in chords.iter().enumerate() {
            if let Some(previous) = index.checked_sub(1) {
                self.between_keys(&chords[previous], chord)?;
            }
            let before = self.writes.get();
            let answered = press(chord);
            self.keys_sent.set(index + usize::from(answered.is_ok() || self.writes.get() > before));
            all_answered &= answered?;
        }
        Ok(all_answered)
    }

    /// Lets time pass while a key is down, and runs the checks and `is_in_place` meanwhile. The
    /// caller releases the key whatever this returns.
    pub fn hold_key(
        &self,
        duration: Duration,
        mut is_in_place: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        const STEP: Duration = Duration::from_millis(50);
        let end = self.stop.now() + duration;
        self.keys_sent.set(1);
        loop {
            let left = end.saturating_duration_since(self.stop.now());
            // A check so near the end would only make the key come up late.
            if left <= 2 * STEP {
                return self.stop.pause(left);
            }
            self.stop.pause(STEP)?;
            self.check()?;
            is_in_place()?;
            self.between_batches()?;
        }
    }

    /// Like [`Self::press_each`], for text. Each part ends after a line break or a tab.
    pub fn type_in_parts(
        &self,
        text: &str,
        mut type_part: impl FnMut(&str) -> Result<bool>,
    ) -> Result<bool> {
        let (mut all_answered, mut previous) = (true, None);
        for part in text.split_inclusive(['\n', '\t']) {
            if let Some((previous, next)) = previous.zip(part.chars().next()) {
                self.between_keys(&chord_of(previous), &chord_of(next))?;
            }
            all_answered &= type_part(part)?;
            previous = part.chars().last();
        }
        Ok(all_answered)
    }

    /// Checks that a control which was scrolled into view is still in the same row. Lists reuse
    /// their rows as they scroll.
    pub fn ensure_same_row(&self, control: &Node) -> Result<()> {
        self.checks.map_or(Ok(()), |checks| checks.same_row(control))
    }

    /// Runs [`Checks::between_batches`], for a back end that sends a long part in several batches.
    pub fn between_batches(&self) -> Result<()> {
        self.ensure_taken_in()?;
        self.checks.map_or(Ok(()), Checks::between_batches)
    }

    fn between_keys(&self, previous: &Chord, next: &Chord) -> Result<()> {
        self.ensure_taken_in()?;
        self.checks.map_or(Ok(()), |checks| checks.between_keys(previous, next))
    }

    fn ensure_taken_in(&self) -> Result<()> {
        self.missing_receipt.borrow().clone().map_or(Ok(()), Err)
    }

    /// Checks the target again. Our own input changes the target, so once some was sent, this
    /// checks only where keys now go.
    fn recheck(&self, extent: Recheck) -> Result<()> {
        match self.checks {
            Some(checks) if self.writes.get() == 0 => checks.target(extent)?,
            Some(checks) if extent == Recheck::Everything => checks.between_batches()?,
            _ => {}
        }
        self.checked_at.set(self.stop.now());
        Ok(())
    }
}

fn chord_of(character: char) -> Chord {
    let key = match character {
        '\n' => Key::Named(NamedKey::Enter),
        '\t' => Key::Named(NamedKey::Tab),
        other => Key::Character(other),
    };
    Chord { key, modifiers: Vec::new() }
}
