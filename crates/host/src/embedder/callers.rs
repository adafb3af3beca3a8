//! Consent, where the app asks the person and keeps their answers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use protocol::{Error, wire};
use serde::Deserialize;
use serde_json::json;

use super::Embedder;
use crate::agent::Agent;
use crate::grant::Answer;

/// The app's callback for consent, which gets a new caller as JSON.
pub type CallerHandler = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
pub(super) struct Callers {
    handler: Option<CallerHandler>,
    /// Whether each caller that the app has listed is allowed, by the caller's key.
    allowed: HashMap<String, bool>,
    waiting: HashSet<String>,
}

impl Callers {
    pub fn are_checked(&self) -> bool {
        self.handler.is_some()
    }

    pub fn any_waits(&self) -> bool {
        !self.waiting.is_empty()
    }
}

#[derive(Deserialize)]
struct CallerDecision {
    caller: ListedCaller,
    allowed: bool,
}

#[derive(Deserialize)]
struct ListedCaller {
    key: String,
}

impl Embedder {
    /// Sets the callback that asks the person about a new caller. Without a handler, everyone is
    /// served.
    pub fn set_caller_handler(&self, handler: Option<CallerHandler>) -> Result<(), Error> {
        let mut state = self.state.lock();
        state.callers.handler = handler;
        state.callers.waiting.clear();
        state.raise_flags()
    }

    /// Replaces all answers with the app's list. A list that cannot be read allows nobody, since it
    /// may have been meant to revoke.
    pub fn set_callers(&self, json: &[u8]) -> Result<(), Error> {
        let decisions = wire::decode::<Vec<CallerDecision>>(json);
        let mut state = self.state.lock();
        let Callers { allowed, waiting, .. } = &mut state.callers;
        allowed.clear();
        for decision in decisions.iter().flatten() {
            *allowed.entry(decision.caller.key.clone()).or_insert(true) &= decision.allowed;
            waiting.remove(&decision.caller.key);
        }
        state.raise_flags().and(decisions.map(drop))
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn serves_everyone(&self) -> bool {
        !self.state.lock().callers.are_checked()
    }

    pub(crate) fn answer_for(&self, agent: &Agent) -> Option<Answer> {
        let callers = &self.state.lock().callers;
        match callers.allowed.get(&agent.key) {
            _ if !callers.are_checked() => Some(Answer::Allow),
            Some(true) => Some(Answer::Allow),
            Some(false) => Some(Answer::Deny),
            None => None,
        }
    }

    /// Has the app ask the person about an agent. It does so once, until the app lists that agent.
    pub(crate) fn ask_about(&self, agent: &Agent) {
        let mut state = self.state.lock();
        let Callers { handler, allowed, waiting } = &mut state.callers;
        let Some(handler) = handler.clone() else { return };
        if allowed.contains_key(&agent.key) || !waiting.insert(agent.key.clone()) {
            return;
        }
        // The refusal does not wait for a handler that shows its dialog there and then.
        let caller = json!(agent).to_string();
        let ask =
            || std::thread::Builder::new().name("consent".into()).spawn(move || handler(&caller));
        if state.raise_flags().is_err() || ask().is_err() {
            state.callers.waiting.remove(&agent.key);
        }
    }
}
