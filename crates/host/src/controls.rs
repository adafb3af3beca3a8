//! A running host as the person sees and steers it, for a tray.

use std::sync::Arc;

use platform::Notifier;
use protocol::{Code, Error};

use crate::activity::{Entry, RECENT};
use crate::agent::Agent;
use crate::app::AppIdentity;
use crate::grant::Answer;
use crate::grants::Grants;
use crate::server::Server;
use crate::settings::Settings;
use crate::shared_flags::{Flag, FlagGuard, SharedFlags};
use crate::stored::Stored;

/// A handle by which a tray reads and steers a running host.
#[derive(Clone)]
pub struct Controls(pub(crate) Arc<Server>);

/// What a tray shows of a host at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct HostView {
    pub paused: bool,
    /// The agents that have a call running, or had one a moment ago.
    pub active: Vec<String>,
    pub allow_all: bool,
    pub grants: Result<Grants, Error>,
    /// The apps that have a window, once some agent has asked.
    pub open_apps: Vec<AppIdentity>,
    /// The latest entries of this host, newest first.
    pub recent: Vec<Entry>,
    pub stop_key: Option<String>,
    pub overlay: bool,
}

impl Controls {
    pub fn view(&self) -> HostView {
        let server = &self.0;
        let grants = Grants::read(&server.config.state);
        let has_agents = !server.config.allow_all
            && grants.as_ref().is_ok_and(|it| it.listed().next().is_some());
        let attached = server.backend.attached().filter(|_| has_agents);
        let open_apps =
            attached.map(|it| server.open_apps.latest(&it.desktop, &server.view_changes));
        HostView {
            paused: server.is_paused(),
            active: server.calls.active_agents(),
            allow_all: server.config.allow_all,
            grants,
            open_apps: open_apps.unwrap_or_default(),
            recent: server.activity.recent().into_iter().take(RECENT).collect(),
            stop_key: server.stop_key.lock().clone(),
            overlay: Settings::read(&server.config.state).unwrap_or_default().overlay,
        }
    }

    /// Notified when the view may have changed, except for an agent that stops being active.
    pub fn view_changes(&self) -> &Notifier {
        &self.0.view_changes
    }

    pub fn set_paused(&self, paused: bool) -> Result<(), Error> {
        self.flags()?.set_paused(paused).inspect(|()| self.view_changes().notify())
    }

    pub fn set_overlay(&self, is_on: bool) -> Result<(), Error> {
        let change = |settings: &mut Settings| settings.overlay = is_on;
        Settings::change(&self.0.config.state, change).inspect(|()| self.view_changes().notify())
    }

    /// Sets the answer for an agent. Without an answer, the agent is forgotten.
    pub fn decide(&self, agent: &Agent, answer: Option<Answer>) -> Result<(), Error> {
        let decide = |grants: &mut Grants| grants.decide(agent, answer);
        Grants::change(&self.0.config.state, decide).inspect(|()| self.view_changes().notify())
    }

    /// Sets the rule for an agent and an app. Without an answer, the rule is removed.
    pub fn decide_for(
        &self,
        agent: &Agent,
        app: &AppIdentity,
        answer: Option<Answer>,
    ) -> Result<(), Error> {
        let decide = |grants: &mut Grants| grants.decide_for(agent, app, answer);
        Grants::change(&self.0.config.state, decide).inspect(|()| self.view_changes().notify())
    }

    /// Keeps the agents of all hosts away from the tray item, until the result is dropped.
    pub fn protect_tray(&self) -> Result<FlagGuard, Error> {
        self.flags()?.raise(Flag::Tray)
    }

    /// Protects a menu that this process draws, which takes the person's keys and clicks while it
    /// is open. No host sends foreground input until the result is dropped.
    pub fn protect_menu(&self) -> Result<FlagGuard, Error> {
        self.flags()?.raise(Flag::Prompt)
    }

    pub fn log_file(&self) -> std::path::PathBuf {
        crate::activity::path(&self.0.config.state)
    }

    pub fn quit(&self) {
        self.0.stopper.stop();
    }

    fn flags(&self) -> Result<SharedFlags, Error> {
        Ok(self.0.backend.attached().ok_or(Code::NoDisplay)?.flags.clone())
    }
}
