//! An action's hold on a relayed app, and the synthetic focus for a read.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use platform::timing::RELAY_ANSWER_LIMIT;
use platform::{Borrowed, Code, InputSession, Pause, Result, StopToken, Window};
use relay::control::{Answer, Event, Request, WindowRequest};

use super::Relayed;
use super::link::Link;
use crate::display_server::SyntheticFocusGuard;
use crate::wayland::Wayland;
use crate::wayland::scene::Surface;
use crate::{apps, input_method};

/// The actions under way, by the app's pid. An app's lane lets it have one at a time.
#[derive(Default)]
pub struct Actions(Mutex<HashMap<u32, Weak<Action>>>);

/// One action in a relayed app. It ends when dropped.
pub struct Action {
    link: Arc<Link>,
    pid: u32,
    /// The app's turn as the action began. Once the person has used the app, the relay refuses it.
    turn: u64,
}

struct Kept(#[expect(dead_code, reason = "it is kept only to be dropped")] Arc<Action>);

impl Borrowed for Kept {}

impl Action {
    pub fn input(&self, events: Vec<Event>) -> WindowRequest {
        WindowRequest::Input { turn: self.turn, events }
    }
}

impl Drop for Action {
    fn drop(&mut self) {
        // A relay that does not get this ends the action by itself.
        let _ = self.link.begin(
            Request::End { pid: self.pid },
            None,
            &StopToken::after(RELAY_ANSWER_LIMIT),
        );
    }
}

impl Actions {
    fn of(&self, pid: u32) -> Option<Arc<Action>> {
        self.0.lock().get(&pid)?.upgrade()
    }
}

/// Whether the app talks to a composing input method by itself, and not through the compositor. It
/// would then take that from the person as it gets the focus.
pub fn shares_input_method(pid: u32) -> bool {
    let is_chosen = |name| {
        apps::variable(pid, name).is_some_and(|it| it.contains("ibus") || it.contains("fcitx"))
    };
    input_method::may_compose() && ["GTK_IM_MODULE", "QT_IM_MODULE"].into_iter().any(is_chosen)
}

impl Wayland {
    /// The window as its relay has it now.
    pub(super) fn find_relayed(&self, window: &Window) -> Result<(Surface, Relayed)> {
        let (_, surface) = self.find(window)?;
        let relayed = surface.relayed.clone().ok_or(Code::ForegroundRequired)?;
        Ok((surface, relayed))
    }

    /// Gives the window the relay's keyboard until the session ends. While the person is in the
    /// app, that waits for a pause in their typing.
    pub(in crate::wayland) fn begin_relayed_action(
        &self,
        window: &Window,
        session: &InputSession,
        stop: &StopToken,
    ) -> Result<Arc<Action>> {
        let pid = window.app.process.pid;
        let (_, mut relayed) = self.find_relayed(window)?;
        let action = match self.relays.actions.of(pid) {
            Some(action) => action,
            None => {
                if relayed.window.has_person || shares_input_method(pid) {
                    session.await_gap(Pause::Keyboard, stop)?;
                    relayed = self.find_relayed(window)?.1;
                }
                let action = Arc::new(Action {
                    link: Arc::clone(&relayed.link),
                    pid,
                    turn: relayed.window.turn,
                });
                let mut all = self.relays.actions.0.lock();
                all.retain(|_, it| it.strong_count() > 0);
                all.insert(pid, Arc::downgrade(&action));
                session.keep(Box::new(Kept(Arc::clone(&action))));
                action
            }
        };
        relayed.ask(action.input(Vec::new()), stop)?;
        Ok(action)
    }

    /// Whether a read must leave the window without a synthetic focus, for the person's sake.
    pub(in crate::wayland) fn focus_would_disturb(
        &self,
        surface: &Surface,
        relayed: &Relayed,
    ) -> bool {
        (relayed.window.has_person || shares_input_method(surface.pid))
            && !surface.is_focused
            && self.relays.actions.of(surface.pid).is_none()
    }

    pub(in crate::wayland) fn focus_for_read(
        &self,
        window: &Window,
        stop: &StopToken,
    ) -> Result<Option<SyntheticFocusGuard>> {
        let (surface, relayed) = self.find_relayed(window)?;
        if window.blocked_by.is_some() || self.focus_would_disturb(&surface, &relayed) {
            return Ok(None);
        }
        match relayed.ask(WindowRequest::Focus, stop) {
            Ok(Answer::Since(age)) => {
                if age == Duration::ZERO {
                    relayed.receipt(stop)?;
                }
                Ok(Some(SyntheticFocusGuard { age, _kept: Box::new(()) }))
            }
            Err(error) if error.code != Code::PersonActive => Err(error),
            _ => Ok(None),
        }
    }
}

impl Relayed {
    /// Returns once the app has handled all that it was sent. Toolkits answer a ping as they read
    /// their events and act on those afterwards, so it takes two.
    pub fn receipt(&self, stop: &StopToken) -> Result<()> {
        self.link.begin(self.request(WindowRequest::Ping), None, stop)?.wait()?.answer()?;
        self.second_ping(stop)
    }

    pub(super) fn second_ping(&self, stop: &StopToken) -> Result<()> {
        match self
            .link
            .begin(self.request(WindowRequest::Ping), None, stop)
            .and_then(|it| it.wait()?.answer())
        {
            // What the app had read may have closed the window, or ended the app.
            Err(error)
                if matches!(error.code, Code::WindowNotFound | Code::DesktopRequestFailed) =>
            {
                Ok(())
            }
            answer => answer.map(drop),
        }
    }
}
