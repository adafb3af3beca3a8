//! Whether an agent is served, and asking the person once when they have not said.

use std::sync::Arc;
use std::time::Instant;

use protocol::timing::CONSENT_RETRY_TIME;
use protocol::{Code, Error};

use crate::agent::Agent;
use crate::backend::AttachedDesktop;
use crate::dialog::{Dialog, Question};
use crate::grant::Answer;
use crate::grants::{Grants, nobody_is_approved};
use crate::prompts::PromptState;
use crate::server::Server;
use crate::shared_flags::Flag;
use crate::stored::Stored;

impl Server {
    pub fn check_rights(&self, agent: &Agent, acts: bool) -> Result<(), Error> {
        self.check_answer(agent, self.answer(agent)?, acts)
    }

    pub fn check_answer(
        &self,
        agent: &Agent,
        answer: Option<Answer>,
        acts: bool,
    ) -> Result<(), Error> {
        match answer {
            Some(Answer::Observe) if acts => Err(Code::ObserveOnly.into()),
            Some(Answer::Allow | Answer::Observe | Answer::Ask) => Ok(()),
            Some(Answer::Deny) => {
                let message = format!("The person has denied the agent {}.", agent.name);
                let hint =
                    format!("Only they can change that, with {}.", self.how_to_approve(agent));
                Err(Error::new(Code::CallerNotApproved, message).with_hint(hint))
            }
            _ => Err(Code::CallerNotApproved.into()),
        }
    }

    /// Checks an agent's rights at the start of a call. One without an answer is refused at once,
    /// and the person is asked meanwhile.
    pub fn approve(self: &Arc<Self>, agent: &Agent, acts: bool) -> Result<(), Error> {
        let answer = self.answer(agent)?;
        if answer.is_some_and(|answer| answer != Answer::Waiting) {
            return self.check_rights(agent, acts);
        }
        if let Some(app) = self.embedder() {
            app.ask_about(agent);
            let message = format!("The person has yet to allow the agent {}.", agent.name);
            let hint =
                format!("Ask them to do so, with {}. Then call again.", self.how_to_approve(agent));
            return Err(Error::new(Code::CallerNotApproved, message).with_hint(hint));
        }
        if answer.is_none() {
            let enter = |grants: &mut Grants| {
                grants.set(agent, grants.answer(&agent.key).unwrap_or(Answer::Waiting));
            };
            Grants::change(&self.config.state, enter).map_err(nobody_is_approved)?;
            self.prompts
                .asked
                .lock()
                .retain(|key, it| *key != agent.key || *it == PromptState::Open);
        }
        let (name, how_to_approve) = (&agent.name, self.how_to_approve(agent));
        let (message, hint) = match self.ask(agent) {
            Ok(()) => (
                format!("The person is being asked whether to allow the agent {name}."),
                format!(
                    "Ask them to answer the dialog, or to run {how_to_approve}. Then call again."
                ),
            ),
            Err(why) => (
                format!(
                    "The person has not approved the agent {name}, and {why}. They can run {how_to_approve}."
                ),
                format!("Ask the person to run {how_to_approve}. Then call again."),
            ),
        };
        Err(Error::new(Code::CallerNotApproved, message).with_hint(hint))
    }

    fn how_to_approve(&self, agent: &Agent) -> String {
        if self.embedder().is_some() {
            return "the app that provides these tools".to_owned();
        }
        let grants = Grants::read(&self.config.state).unwrap_or_default();
        let handle = grants.quoted_handle(agent);
        format!("`desktop-tools agents allow {handle}` in a terminal of their own")
    }

    pub fn dialog(&self) -> Option<Dialog> {
        Dialog::installed(self.config.embedding.as_ref().map(|it| it.helper.as_path()))
    }

    /// Opens the consent dialog on a thread, or fails with the reason why none is open.
    fn ask(self: &Arc<Self>, agent: &Agent) -> Result<(), &'static str> {
        let dialog = self.dialog().ok_or("neither zenity nor kdialog is there to ask with")?;
        let attached = self.backend.desktop().ok().and_then(|_| self.backend.attached());
        let attached = attached.ok_or("there is no desktop to ask on")?;
        let mut asked = self.prompts.asked.lock();
        match asked.get(&agent.key) {
            Some(PromptState::Open) => return Ok(()),
            Some(PromptState::Unanswered(since)) if since.elapsed() < CONSENT_RETRY_TIME => {
                return Err("the dialog ended without an answer");
            }
            _ => {}
        }
        let (server, unapproved) = (self.clone(), agent.clone());
        let thread = std::thread::Builder::new().name("prompt".into());
        let prompt = move || server.prompt(&unapproved, &dialog, &attached);
        thread.spawn(prompt).map_err(|_| "the dialog cannot be started")?;
        asked.insert(agent.key.clone(), PromptState::Open);
        Ok(())
    }

    fn prompt(&self, agent: &Agent, dialog: &Dialog, attached: &AttachedDesktop) {
        let AttachedDesktop { desktop, flags, .. } = attached;
        let _turn = self.prompts.turn.lock();
        let waits = || self.answer(agent) == Ok(Some(Answer::Waiting));
        let is_wanted = || waits() && !self.calls.is_draining();
        let answer =
            is_wanted().then(|| flags.raise(Flag::Prompt).ok()).flatten().and_then(|_flag| {
                dialog.ask(&**desktop, &Question::consent(agent), &self.view_changes, &is_wanted)
            });
        if let Some(answer) = answer {
            // If this fails the agent stays refused, and its next call names the file.
            let _ = Grants::change(&self.config.state, |grants| grants.set(agent, answer));
        }
        let mut asked = self.prompts.asked.lock();
        if waits() {
            asked.insert(agent.key.clone(), PromptState::Unanswered(Instant::now()));
        } else {
            asked.remove(&agent.key);
        }
    }
}
