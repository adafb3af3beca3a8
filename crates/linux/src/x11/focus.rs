//! Giving the person their focus back when an app takes it because of us.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Mode, Restoration, Stop};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt as _, Window};

use super::chores::Topic;
use super::events::Tracker;
use super::server::Result;
use super::{X11, xid};
use crate::display_server::{AFTER_ACTION, AFTER_LAUNCH, Suspect};

/// Marks an activation as the person's wish, which window managers do not second-guess.
pub const FROM_PAGER: u32 = 2;
/// Marks an activation that no guard may take for the person's, in a field that the request leaves unused.
pub const NOT_THEIR_CHOICE: u32 = u32::from_be_bytes(*b"dtls");
const ACTIVATION_LIMIT: Duration = Duration::from_millis(1500);
/// An app that keeps taking the focus wins in the end: a fight would be worse.
const MOST_RESTORES: usize = 8;
/// A window that comes forward this soon after a click or Alt+Tab is one that the person chose.
const REACTION_TIME: Duration = Duration::from_millis(700);

/// Watches for a suspect's window coming before the one that the person uses.
struct Guard {
    x11: Arc<X11>,
    theirs: Window,
    suspect: Suspect,
    /// Windows that may stay in front of theirs.
    in_front: Vec<Window>,
    /// The windows at the last look. The person cannot have chosen a newer one.
    known: Vec<Window>,
    news: Tracker<News>,
    restores: usize,
    outcome: Restoration,
}

#[derive(Clone, Copy, Default)]
struct News {
    /// The focus or the order of windows has changed since the last look.
    stirred: bool,
    /// When the person last clicked or switched windows.
    chose: Option<Instant>,
}

/// A guard that runs during an action, or nothing when there is no focus to guard.
pub struct Guarding(Option<(Arc<Mutex<Guard>>, u32)>);

/// The desktop as it was before a launch.
pub struct Arrival {
    x11: Arc<X11>,
    activate: bool,
    guard: Option<Guard>,
}

impl X11 {
    /// Guards against the window's app. Foreground input gives the focus back by itself.
    pub fn guard_against(
        self: &Arc<Self>,
        window: &platform::Window,
        mode: Mode,
    ) -> Result<Guarding> {
        let process = window.app.process;
        let guard = match mode {
            Mode::Background => Guard::new(self, Box::new(move |one| one.app.process == process))?,
            Mode::Foreground => {
                // A guard that an earlier action left would undo this one.
                self.chores.set(Topic::FocusGuard(process.pid), || None);
                None
            }
        };
        let guard = guard.filter(|guard| guard.theirs != xid(window));
        let guard = guard.map(|guard| (Arc::new(Mutex::new(guard)), process.pid));
        if let Some((guard, pid)) = &guard {
            keep(guard, *pid, AFTER_LAUNCH);
        }
        Ok(Guarding(guard))
    }

    /// Guards against any window, for a request to the process `pid` that another app may act on.
    pub fn guard_against_all(self: &Arc<Self>, pid: u32) -> Result<Guarding> {
        let guard = Guard::new(self, Box::new(|_| true))?;
        Ok(Guarding(guard.map(|guard| (Arc::new(Mutex::new(guard)), pid))))
    }

    /// To be called before the program starts.
    pub fn expect_app(self: &Arc<Self>, activate: bool) -> Result<Arrival> {
        let guard = if activate { None } else { Guard::new(self, Box::new(|_| false))? };
        Ok(Arrival { x11: Arc::clone(self), activate, guard })
    }

    fn stacking(&self) -> Result<Vec<Window>> {
        let server = &self.server;
        server.property(server.root, server.atoms._NET_CLIENT_LIST_STACKING)?.words()
    }

    fn track_news(&self) -> Result<Tracker<News>> {
        let (atoms, switchers) = (self.server.atoms, self.window_switching_keys()?);
        let watched = [atoms._NET_ACTIVE_WINDOW, atoms._NET_CLIENT_LIST_STACKING];
        Ok(self.events.track(&self.chores.bell, News::default(), move |news, event| {
            let chose = match event {
                Event::XinputRawButtonPress(press) => press.detail <= 3,
                Event::XinputRawKeyRelease(key) => switchers.contains(&(key.detail as u8)),
                Event::XinputRawKeyPress(key) => switchers.contains(&(key.detail as u8)),
                Event::ClientMessage(request) if request.type_ == atoms._NET_ACTIVE_WINDOW => {
                    matches!(request.data.as_data32(), [FROM_PAGER, .., mark] if mark != NOT_THEIR_CHOICE)
                }
                _ => false,
            };
            if chose {
                news.chose = Some(Instant::now());
            }
            let stirs = matches!(event, Event::PropertyNotify(one) if watched.contains(&one.atom));
            news.stirred |= stirs;
            stirs
        }))
    }

    /// The keys of Alt and Super.
    fn window_switching_keys(&self) -> Result<Vec<u8>> {
        let map = self.server.conn.get_modifier_mapping()?.reply()?;
        let rows = map.keycodes.chunks(usize::from(map.keycodes_per_modifier()).max(1));
        let (mod1, mod4) = (3, 6);
        let rows = rows.enumerate().filter(|(row, _)| [mod1, mod4].contains(row));
        Ok(rows.flat_map(|(_, keys)| keys).copied().collect())
    }

    /// Asks the window manager to raise and focus a window.
    pub(super) fn request_activation(&self, window: Window, mark: u32) -> Result<()> {
        let data = [FROM_PAGER, self.now()?, 0, 0, mark];
        self.server.ask_manager(window, self.server.atoms._NET_ACTIVE_WINDOW, data)
    }

    /// Whether the window became the active one in time. Every guard takes it as the person's choice.
    pub(super) fn activate(&self, window: Window, stop: &Stop) -> Result<bool> {
        let _news = self.watch_windows(stop.bell());
        self.request_activation(window, 0)?;
        let active = || self.server.active_window().ok()?.filter(|active| *active == window);
        Ok(stop.within(ACTIVATION_LIMIT).wait_for(active).is_ok())
    }
}

impl Guard {
    fn new(x11: &Arc<X11>, suspect: Suspect) -> Result<Option<Self>> {
        let news = x11.track_news()?;
        let Some(theirs) = x11.server.active_window()? else { return Ok(None) };
        let known = x11.stacking()?;
        Ok(Some(Self {
            x11: Arc::clone(x11),
            theirs,
            suspect,
            in_front: known.iter().copied().skip_while(|id| *id != theirs).collect(),
            known,
            news,
            restores: 0,
            outcome: Restoration::NotNeeded,
        }))
    }

    /// Gives the focus back if it is due, and says whether there is still something to guard.
    fn look(&mut self) -> Result<bool> {
        if self.outcome == Restoration::PreservedNewerState || self.restores == MOST_RESTORES {
            return Ok(false);
        }
        if !std::mem::take(&mut self.news.state().stirred) {
            return Ok(true);
        }
        let windows = self.x11.windows()?;
        let known = std::mem::replace(&mut self.known, windows.iter().map(xid).collect());
        let active = windows.iter().find(|one| one.focused && xid(one) != self.theirs);
        if let Some(newer) = active.filter(|one| !(self.suspect)(one)) {
            self.theirs = xid(newer);
            self.in_front.clear();
        }
        let Some(depth) = windows.iter().position(|one| xid(one) == self.theirs) else {
            return Ok(false);
        };
        let usurper = active.map(xid).filter(|active| *active != self.theirs);
        let just_chose = self.news.get().chose.is_some_and(|at| at.elapsed() < REACTION_TIME);
        let is_intruder =
            |one: &&platform::Window| !self.in_front.contains(&xid(one)) && (self.suspect)(one);
        let intruders: Vec<_> = windows[..depth].iter().filter(is_intruder).map(xid).collect();
        // Some window managers raise a window before they call it active.
        let is_wanted =
            just_chose && usurper.iter().chain(&intruders).any(|one| known.contains(one));
        if is_wanted || windows[depth].presence != platform::Presence::Shown {
            self.outcome = Restoration::PreservedNewerState;
            return Ok(false);
        }
        // The person needs a dialog that blocks their own window.
        if (usurper.is_some() || !intruders.is_empty()) && windows[depth].blocked_by.is_none() {
            self.in_front.extend(intruders);
            self.x11.request_activation(self.theirs, NOT_THEIR_CHOICE)?;
            self.restores += 1;
            self.outcome = Restoration::Restored;
        }
        Ok(true)
    }
}

/// Keeps watch for `length` from now, in place of any earlier guard against that process.
fn keep(guard: &Arc<Mutex<Guard>>, pid: u32, length: Duration) {
    let (x11, guard) = (Arc::clone(&guard.lock().x11), Arc::clone(guard));
    let until = Instant::now() + length;
    x11.chores.set(Topic::FocusGuard(pid), move || {
        (guard.lock().look().unwrap_or(false) && Instant::now() < until).then_some(until)
    });
}

impl Guarding {
    /// What has become of the focus so far. The guard stays a little longer.
    pub fn finish(self) -> Restoration {
        let Some((guard, pid)) = &self.0 else { return Restoration::NotNeeded };
        keep(guard, *pid, AFTER_ACTION);
        let mut guard = guard.lock();
        // A failure leaves the outcome as it was.
        let _ = guard.look();
        guard.outcome
    }
}

impl Arrival {
    /// Brings the program's first window forward, or keeps all of them behind the person's.
    pub fn receive(self, pid: u32, owns: Suspect) {
        let Self { x11, activate, guard } = self;
        if let Some(guard) = guard {
            keep(&Arc::new(Mutex::new(Guard { suspect: owns, ..guard })), pid, AFTER_LAUNCH);
        } else if activate {
            let (news, until) =
                (x11.watch_windows(&x11.chores.bell), Instant::now() + AFTER_LAUNCH);
            Arc::clone(&x11).chores.set(Topic::FocusGuard(pid), move || {
                let _keeps_ringing = &news;
                let Some(first) = x11.windows().ok()?.into_iter().find(|one| owns(one)) else {
                    return Some(until).filter(|until| Instant::now() < *until);
                };
                x11.request_activation(xid(&first), 0).ok().and(None)
            });
        }
    }
}
