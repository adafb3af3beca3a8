//! Deciding whether a window came forward because of an action, or because the person chose it.

use std::sync::Arc;
use std::time::Instant;

use protocol::timing::{FOCUS_CHOICE_TIME, POSSIBLE_FOCUS_CHOICE_TIME};

use super::Pause;
use crate::{Choice, FocusHolder, PersonInput, Presence, Restoration, Window, WindowId};

/// How often one watch gives the focus back. An app that keeps taking it wins in the end, since a
/// fight would be worse.
const MOST_RESTORES: usize = 8;
/// After input that only may have picked a window, the window is sent back this often before it
/// counts as the person's choice.
const MOST_DOUBTS: usize = 2;

/// Recognises the windows that an action may have brought forward. Their app is "the suspect".
pub type Suspect = Arc<dyn Fn(&Window) -> bool + Send + Sync>;

/// The desktop at one moment.
pub struct DesktopState {
    /// All windows, front first.
    pub windows: Vec<Window>,
    pub holder: Option<FocusHolder>,
    pub input: PersonInput,
}

impl DesktopState {
    fn window(&self, id: Option<WindowId>) -> Option<&Window> {
        self.windows.iter().find(|window| Some(window.id) == id)
    }
}

/// What a [`FocusWatch`] wants done.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Wait,
    GiveFocus(FocusHolder),
    /// Gives the focus to a launched program's first window, and ends the watch.
    HandOver(FocusHolder),
    End,
}

/// Watches for a suspect's window coming in front of the one that the person uses.
pub struct FocusWatch {
    /// The suspect's process. None while a program that is being started has yet to be named.
    pub pid: Option<u32>,
    pub suspect: Suspect,
    /// When the watch ends. None while the action runs.
    pub until: Option<Instant>,
    /// The suspect's first window is to have the focus, once the person pauses.
    pub hands_over: bool,
    pub outcome: Restoration,
    /// The focus that the person last chose.
    theirs: Option<FocusHolder>,
    /// Windows that may stay in front of the person's.
    in_front: Vec<WindowId>,
    /// The windows that have had their chance to take the focus. The person cannot have chosen another.
    known: Vec<WindowId>,
    /// The window that the focus is being taken back from.
    usurper: Option<WindowId>,
    restores: usize,
    since: Instant,
}

impl FocusWatch {
    pub fn new(pid: Option<u32>, suspect: Suspect, now: &DesktopState) -> Self {
        let mut watch = Self {
            pid,
            suspect,
            until: None,
            hands_over: false,
            outcome: Restoration::NotNeeded,
            theirs: None,
            in_front: Vec::new(),
            known: Vec::new(),
            usurper: None,
            restores: 0,
            since: Instant::now(),
        };
        watch.accept(now);
        watch
    }

    /// Accepts the desktop's present state as what the person wants.
    pub fn accept(&mut self, now: &DesktopState) {
        let ids = now.windows.iter().map(|window| window.id);
        let theirs = now.holder.and_then(|holder| holder.window);
        self.in_front = ids.clone().take_while(|id| Some(*id) != theirs).collect();
        (self.known, self.theirs) = (ids.collect(), now.holder);
    }

    /// Whether the watch waits for a pause in the person's input, which no event reports.
    pub fn awaits_pause(&self, now: &DesktopState) -> bool {
        self.hands_over && self.first_window(now).is_some()
    }

    fn first_window<'a>(&self, now: &'a DesktopState) -> Option<&'a Window> {
        now.windows.iter().find(|one| one.presence == Presence::Shown && (self.suspect)(one))
    }

    /// Compares the desktop's state with what the person chose, and says what to do.
    pub fn judge(&mut self, now: &DesktopState) -> Verdict {
        let is_over = self.until.is_some_and(|until| until <= Instant::now())
            || self.outcome == Restoration::PreservedNewerState
            || self.restores == MOST_RESTORES;
        if is_over {
            return Verdict::End;
        }
        if self.pid.is_none() {
            // What has come forward may be that program, and must not pass for the person's choice.
            return Verdict::Wait;
        }
        if let Some(first) = self.first_window(now).filter(|_| self.hands_over)
            && Pause::Keyboard.obstacle(&now.input, Instant::now()).is_none()
        {
            return Verdict::HandOver(first.into());
        }
        let newer = now.holder.filter(|holder| Some(*holder) != self.theirs);
        let usurper = newer.filter(|holder| self.is_suspect(*holder, now));
        // A window has the focus a moment before it is listed.
        let is_listed = |it: &FocusHolder| it.window.is_none() || now.window(it.window).is_some();
        if let Some(chosen) = newer.filter(|it| usurper.is_none() && is_listed(it)) {
            self.theirs = Some(chosen);
            self.in_front.clear();
        }
        let Some(theirs) = self.theirs else { return Verdict::Wait };
        let intruders: Vec<_> = (now.windows.iter())
            .take_while(|one| theirs.window.is_some_and(|theirs| one.id != theirs))
            .filter(|one| !self.in_front.contains(&one.id) && (self.suspect)(one))
            .map(|one| one.id)
            .collect();
        let usurping = usurper.and_then(|holder| holder.window);
        let is_same_theft = usurping.is_some() && usurping == self.usurper;
        // Some window managers raise a window before they call it active.
        let raised = intruders.iter().filter(|_| now.input.last_choice != Choice::Unknown);
        let is_wanted = !is_same_theft
            && usurping.iter().chain(raised).any(|one| self.is_their_choice(*one, now));
        let is_wanted = is_wanted
            || (usurper.is_some() && now.input.has_chosen_focus)
            || (usurper.is_some_and(|app| app.window.is_none()) && self.has_just_chosen(now));
        let their_window = now.window(theirs.window);
        let is_gone = theirs.window.is_some()
            && their_window.is_none_or(|window| window.presence != Presence::Shown);
        if is_wanted || is_gone {
            self.outcome = Restoration::PreservedNewerState;
            return Verdict::End;
        }
        self.known.extend(usurping.iter().chain(&intruders));
        self.usurper = usurping;
        // The person needs a dialog that blocks their own window.
        let is_blocked = their_window.is_some_and(|window| window.blocked_by.is_some());
        if is_blocked || (usurper.is_none() && intruders.is_empty()) {
            return Verdict::Wait;
        }
        self.in_front.extend(intruders);
        (self.outcome, self.restores) = (Restoration::Restored, self.restores + 1);
        Verdict::GiveFocus(theirs)
    }

    /// The person's window, if a key that is about to enter `entered` was meant for it instead.
    pub fn route_key(&self, entered: WindowId, now: &DesktopState) -> Option<WindowId> {
        let theirs = now.window(self.theirs?.window)?;
        let is_stray = theirs.id != entered
            && theirs.presence == Presence::Shown
            && theirs.blocked_by.is_none()
            && !now.input.has_chosen_focus
            && now.window(Some(entered)).is_some_and(|window| (self.suspect)(window))
            && (self.usurper == Some(entered) || !self.is_their_choice(entered, now));
        is_stray.then_some(theirs.id)
    }

    fn is_suspect(&self, holder: FocusHolder, now: &DesktopState) -> bool {
        let is_its = |one: &&Window| match holder.window {
            Some(id) => one.id == id,
            None => one.app.process == holder.process,
        };
        (holder.window.is_none() && Some(holder.process.pid) == self.pid)
            || now.windows.iter().filter(is_its).any(|one| (self.suspect)(one))
    }

    /// Whether the person chose the window `id`. In the app that the person is using, a click or a
    /// shortcut can also open a new window.
    fn is_their_choice(&self, id: WindowId, now: &DesktopState) -> bool {
        let process = now.window(Some(id)).map(|window| window.app.process);
        // Where the desktop reports no choices, only getting the focus shows one.
        let is_in_question = now.input.last_choice != Choice::Unknown
            || now.holder.is_some_and(|holder| holder.window == Some(id));
        let could_choose = (self.known.contains(&id) && is_in_question)
            || process == self.theirs.map(|theirs| theirs.process);
        now.input.requested_window == Some(id) || (could_choose && self.has_just_chosen(now))
    }

    fn has_just_chosen(&self, now: &DesktopState) -> bool {
        match now.input.last_choice {
            // An earlier choice is where the focus was when the watch began.
            Choice::At(at) => at >= self.since && at.elapsed() < FOCUS_CHOICE_TIME,
            Choice::Perhaps(at) => {
                at.elapsed() < POSSIBLE_FOCUS_CHOICE_TIME && self.restores >= MOST_DOUBTS
            }
            Choice::Never => false,
            Choice::Unknown => self.until.is_some(),
        }
    }
}

#[cfg(test)]
mod tests;
