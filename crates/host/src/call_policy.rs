//! The policy for one call: what the person allows at each step, and the call's lines in the logs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use engine::{Appearance, Caller, CurrentRules, Progress, Scope};
use parking_lot::Mutex;
use platform::{Mode, StopToken};
use protocol::timing::DIALOG_CONFIRMATION_LIMIT;
use protocol::wire::StepEnd;
use protocol::{Code, Effect, Error, Reply, Tool};
use serde_json::Value;

use crate::activity::Entry;
use crate::agent::Agent;
use crate::app_consent::AllowedOnce;
use crate::backend::AttachedDesktop;
use crate::diagnostics::{CallTrace, FailureDetails};
use crate::dialog::Question;
use crate::grant::Answer;
use crate::server::Server;
use crate::settings::Settings;
use crate::shared_flags::{Flag, SharedFlags};
use crate::stored::Stored;
use crate::text::printable;

/// Tools that the activity log records only when they fail. They show nothing of a window's
/// content, and would crowd out the rest.
const UNLOGGED: [&str; 2] = ["desktop_apps", "desktop_windows"];

/// What the engine asks before each look and each input of one call.
pub struct CallPolicy {
    pub effect: Effect,
    pub trace: CallTrace,
    server: Arc<Server>,
    agent: Arc<Agent>,
    origin: Origin,
    /// The agent's name, with what it calls itself.
    shown_name: String,
    entry: Mutex<Entry>,
    intent_is_logged: AtomicBool,
    /// A run shares this with its steps.
    allowed_once: Arc<AllowedOnce>,
}

/// Tells the client of a stepwise run about a step.
pub type StepSink = Arc<dyn Fn(StepEnd) + Send + Sync>;

/// Where a call came from.
#[derive(Clone)]
pub struct Origin {
    /// The process from which the agent was sought.
    pub pid: i32,
    pub connection: u64,
    /// What the agent calls itself.
    pub label: Option<String>,
    pub steps: Option<StepSink>,
}

impl CallPolicy {
    pub fn new(
        server: &Arc<Server>,
        agent: &Arc<Agent>,
        origin: Origin,
        tool: &'static Tool,
        arguments: &Value,
    ) -> Self {
        let label = origin.label.as_ref().map(|label| printable(&format!("{:.40}", label.trim())));
        let label = label.filter(|label| !label.is_empty() && *label != agent.name);
        let name = &agent.name;
        Self {
            effect: tool.effect(arguments),
            trace: CallTrace::start(tool, arguments, name),
            shown_name: label.as_ref().map_or(name.clone(), |label| format!("{name} ({label})")),
            entry: Mutex::new(Entry::intent(agent, origin.pid, label, tool.name)),
            origin,
            server: server.clone(),
            agent: agent.clone(),
            intent_is_logged: AtomicBool::new(false),
            allowed_once: Arc::default(),
        }
    }

    pub fn shown_name(&self) -> &str {
        &self.shown_name
    }

    /// Records how the call ended in both logs, and gives a failed call's reply its id.
    pub fn conclude(&self, reply: &mut Reply) {
        if let Err(error) = self.refuse_takeover() {
            reply.withhold(error);
        }
        reply.identify_failure(self.trace.id());
        let mut entry = self.entry.lock();
        entry.conclude(reply);
        if self.effect == Effect::Save {
            entry.conclude_saving(reply, self.intent_is_logged.load(Ordering::Relaxed));
        }
        entry.failure = match reply.is_error() {
            true => self.trace.details(Some(reply)),
            false => FailureDetails::default(),
        };
        self.trace.finish(reply, &entry.outcome, entry.app.as_deref());
        if !UNLOGGED.contains(&entry.tool.as_str()) || entry.code.is_some() {
            // Where input was sent, its intent stands, and reads as unknown.
            let _ = self.server.activity.record(&entry);
        }
        self.server.view_changes.notify();
    }

    pub fn refuse_takeover(&self) -> Result<(), Error> {
        if !self.server.is_taken_over() {
            return Ok(());
        }
        Err(Error::new(Code::Paused, "The person has taken over this desktop.")
            .with_hint("Nothing can be seen or sent until they hand it back. Call again then."))
    }

    fn flags(&self) -> Result<SharedFlags, Error> {
        Ok(self.server.backend.attached().ok_or(Code::NoDisplay)?.flags.clone())
    }
}

impl Caller for CallPolicy {
    fn key(&self) -> &str {
        &self.agent.key
    }

    fn connection(&self) -> u64 {
        self.origin.connection
    }

    fn run_step(
        self: Arc<Self>,
        tool: &'static Tool,
        arguments: &Value,
        work: &mut dyn FnMut(&Arc<dyn Caller>) -> Option<Reply>,
    ) -> Option<Reply> {
        let step = Self::new(&self.server, &self.agent, self.origin.clone(), tool, arguments);
        let step = Arc::new(Self { allowed_once: self.allowed_once.clone(), ..step });
        tracing::info!(step = step.trace.id(), "begins a step");
        let mut reply = step.trace.in_scope(|| work(&(step.clone() as Arc<dyn Caller>)))?;
        step.conclude(&mut reply);
        Some(reply)
    }

    fn concerns(&self, app: &str) {
        self.entry.lock().app = Some(format!("{app:.100}"));
    }

    fn may_look(&self) -> Result<(), Error> {
        self.server.check_rights(&self.agent, false)?;
        self.refuse_takeover()
    }

    fn may_send(&self, mode: Mode) -> Result<(), Error> {
        self.server.check_rights(&self.agent, true)?;
        self.refuse_takeover()?;
        let flags = self.flags()?;
        if flags.is_paused()? {
            return Err(Code::Paused.into());
        }
        let message = if flags.is_raised(Flag::TerminalQuestion)? {
            "No input is sent while Desktop Tools asks the person a question on a terminal."
        } else if mode == Mode::Foreground && flags.is_raised(Flag::Prompt)? {
            "No foreground input is sent while Desktop Tools' own prompt or menu is open."
        } else {
            return Ok(());
        };
        Err(Error::new(Code::SelfTargetRefused, message)
            .with_hint("Call again once the person has answered."))
    }

    fn rules(&self) -> CurrentRules {
        Ok(self.server.app_rules(&self.agent, &self.allowed_once)?.map(|it| Box::new(it) as _))
    }

    fn ask_about(&self, scopes: &[Scope], stop: &StopToken) -> Result<(), Error> {
        // Once input has left, the outcome must not wait for the person.
        if self.intent_is_logged.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.server.ask_about_apps(&self.agent, scopes, &self.allowed_once, stop)
    }

    fn begin_input(&self) -> Result<Box<dyn Send>, Error> {
        if !self.intent_is_logged.swap(true, Ordering::Relaxed) {
            // If the host crashes, this entry is the last word, and must lead to the call's lines.
            let mut entry = self.entry.lock();
            entry.failure = self.trace.details(None);
            self.server.activity.record(&entry)?;
        }
        Ok(Box::new(self.flags()?.sending()?))
    }

    /// Asks the person, also with `--allow-all`, which is about who may act and not about secrets.
    fn confirm(&self, action: &str, stop: &StopToken) -> Result<(), Error> {
        let refusal = |message: &str| Error::new(Code::FillRefused, message);
        let attached = self.server.backend.attached().ok_or(Code::NoDisplay)?;
        let AttachedDesktop { desktop, flags, .. } = &*attached;
        let _flag = flags.raise(Flag::Prompt)?;
        let answer_limit = stop.within(DIALOG_CONFIRMATION_LIMIT);
        let question = Question::once(&self.agent, action, answer_limit.deadline());
        let answer = match self.server.embedder().and_then(|app| app.confirmations.app_prompt()) {
            Some(app_prompt) => {
                let _guard = flags.raise(Flag::EmbedderPrompt)?;
                app_prompt.ask(&question, &answer_limit)
            }
            None => self
                .server
                .dialog()
                .ok_or_else(|| {
                    refusal("Neither zenity nor kdialog is there to ask the person with.")
                })?
                .ask(&**desktop, &question, stop.notifier(), &|| answer_limit.check().is_ok()),
        };
        match answer {
            Some(Answer::Allow) => Ok(()),
            Some(_) => Err(refusal("The person said no.")),
            None => stop.check().and(Err(refusal("The person did not answer."))),
        }
    }

    fn may_supply_passwords(&self) -> bool {
        !self.has_person() || self.server.embedder().is_some_and(|app| app.autofills_passwords())
    }

    fn asks_for_a_host(&self, pid: u32) -> bool {
        self.flags().and_then(|flags| flags.is_raised_by(Flag::EmbedderPrompt, pid)).unwrap_or(true)
    }

    fn has_person(&self) -> bool {
        !self.server.config.private_desktop
    }

    fn appearance(&self) -> Option<Appearance> {
        let (has_cursor, has_outline) = match self.server.embedder() {
            Some(app) => (app.shows_cursor(), app.shows_highlight()),
            None => {
                let is_on = Settings::read(&self.server.config.state).unwrap_or_default().overlay;
                (is_on, is_on)
            }
        };
        (self.has_person() && (has_cursor || has_outline)).then(|| Appearance {
            name: self.agent.name.clone(),
            has_cursor,
            has_outline,
            stop_key: self.server.stop_key.lock().clone(),
        })
    }

    fn tray_is_shown(&self) -> bool {
        self.flags().and_then(|flags| flags.is_raised(Flag::Tray)).unwrap_or(true)
    }

    fn progress(&self) -> Option<&dyn Progress> {
        self.origin.steps.as_ref().map(|_| self as &dyn Progress)
    }
}

impl Progress for CallPolicy {
    fn step_limit(&self) -> Duration {
        self.server.config.deadline
    }

    fn step_ended(&self, step: StepEnd) {
        self.origin.steps.iter().for_each(|tell| tell(step.clone()));
    }
}
