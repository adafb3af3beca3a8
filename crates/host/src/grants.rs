//! The person's answers for all agents, as they are stored.

use std::path::Path;

use protocol::{Code, Error};
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::app::AppIdentity;
use crate::grant::{Answer, Grant};
use crate::stored::Stored;
use crate::text::printable;

/// How many agents may wait for an answer. Past that, the one that has waited longest is dropped.
const MOST_WAITING: usize = 16;

/// The content of `grants.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grants {
    agents: Vec<Grant>,
}

impl Stored for Grants {
    const FILE: &str = "grants.json";
    const VERSION: u64 = 2;
    /// Version 1 has no rules by app. A host that reads only that would ignore them.
    const OLDEST_VERSION: u64 = 1;
}

impl Grants {
    pub fn listed(&self) -> impl Iterator<Item = &Grant> {
        self.agents.iter().filter(|grant| grant.answer != Answer::Forgotten)
    }

    pub fn of(&self, key: &str) -> Option<&Grant> {
        self.listed().find(|grant| grant.agent.key == key)
    }

    pub fn answer(&self, key: &str) -> Option<Answer> {
        self.of(key).map(|grant| grant.answer)
    }

    /// The most that the agent can get in any app.
    pub fn most(&self, key: &str) -> Option<Answer> {
        self.of(key).map(Grant::most)
    }

    pub fn set(&mut self, agent: &Agent, answer: Answer) {
        self.edit(agent, |grant| grant.set(answer));
    }

    /// Sets the rule for an agent and an app. Without an answer, the rule is removed.
    pub fn decide_for(&mut self, agent: &Agent, app: &AppIdentity, answer: Option<Answer>) {
        self.edit(agent, |grant| grant.set_for(app, answer));
    }

    fn edit(&mut self, agent: &Agent, edit: impl FnOnce(&mut Grant)) {
        if self.agents.iter().all(|known| known.agent.key != agent.key) {
            self.agents.push(Grant::new(agent, Answer::Waiting));
        }
        if let Some(grant) = self.agents.iter_mut().find(|known| known.agent.key == agent.key) {
            grant.agent = agent.clone();
            edit(grant);
        }
        let waits = |grant: &Grant| grant.answer == Answer::Waiting && grant.apps.is_empty();
        if self.agents.iter().filter(|grant| waits(grant)).count() > MOST_WAITING {
            self.agents.iter().position(waits).map(|oldest| self.agents.remove(oldest));
        }
    }

    /// Sets the answer for an agent. Without an answer, the agent is forgotten.
    pub fn decide(&mut self, agent: &Agent, answer: Option<Answer>) {
        match answer {
            Some(answer) => self.set(agent, answer),
            None => self.agents.retain(|grant| grant.agent.key != agent.key),
        }
    }

    /// The known agent in whose process tree this process runs.
    pub fn agent_above_us(&self) -> Option<Agent> {
        let is_known = |above: &Agent| self.agents.iter().any(|known| known.agent.key == above.key);
        Agent::all_above_us().find(is_known)
    }

    /// What to call the agent in a command.
    pub fn handle<'a>(&self, agent: &'a Agent) -> &'a str {
        let is_clear = !agent.name.starts_with('-') && self.find(&agent.name).as_ref() == Ok(agent);
        if is_clear { &agent.name } else { &agent.key }
    }

    /// As [`Self::handle`], quoted for a shell.
    pub fn quoted_handle(&self, agent: &Agent) -> String {
        shlex::try_quote(self.handle(agent)).unwrap_or_default().into_owned()
    }

    /// Finds an agent by its name in any letter case, its key, or the path of a program that need
    /// not be known yet.
    pub fn find(&self, written: &str) -> Result<Agent, Error> {
        let written = written.trim();
        let file = Path::new(written).canonicalize().ok().filter(|path| path.is_file());
        let file = file.map(|path| Agent::at(&path));
        let tests: [&dyn Fn(&Agent) -> bool; 3] = [
            &|agent| agent.key == written || agent.path == written,
            &|agent| agent.name == written,
            &|agent| agent.name.to_lowercase() == written.to_lowercase(),
        ];
        for fits in tests {
            let found: Vec<_> = self.listed().map(|it| &it.agent).filter(|it| fits(it)).collect();
            match found[..] {
                [] => {}
                [agent] => return Ok(agent.clone()),
                _ => {
                    let keys: Vec<_> = found.iter().map(|agent| agent.key.as_str()).collect();
                    let message = format!("Several agents have that name: {}.", keys.join(", "));
                    return Err(Error::new(Code::AgentNotFound, message));
                }
            }
        }
        file.filter(|_| written.contains('/')).ok_or_else(|| {
            let message = format!("No known agent is called \"{:.200}\".", printable(written));
            Error::new(Code::AgentNotFound, message)
        })
    }
}

/// The refusal that every agent gets while the grants cannot be read or written.
pub fn nobody_is_approved(cause: Error) -> Error {
    let message = format!("No agent is approved. {}", cause.message);
    Error { code: Code::CallerNotApproved, message, ..cause }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn agent(path: &str) -> Agent {
        Agent::at(Path::new(path))
    }

    #[test]
    fn format_version_1_is_read() {
        let state = tempfile::tempdir().unwrap();
        let json = r#"{"version": 1, "agents": [
            {"key": "/opt/a", "name": "a", "path": "/opt/1.0/a", "answer": "observe"},
            {"key": "/opt/b", "name": "b", "path": "/opt/b", "answer": "forgotten"}]}"#;
        fs::write(state.path().join("grants.json"), json).unwrap();
        let grants = Grants::read(state.path()).unwrap();
        assert_eq!(
            [grants.answer("/opt/a"), grants.answer("/opt/b")],
            [Some(Answer::Observe), None]
        );
    }

    #[test]
    fn writers_at_once_lose_no_answer() {
        let state = tempfile::tempdir().unwrap();
        std::thread::scope(|threads| {
            for name in 'a'..='p' {
                let allow =
                    move |all: &mut Grants| all.set(&agent(&format!("/{name}")), Answer::Allow);
                let state = state.path();
                threads.spawn(move || Grants::change(state, allow).unwrap());
            }
        });
        assert_eq!(Grants::read(state.path()).unwrap().listed().count(), 16);
    }

    #[test]
    fn a_name_that_two_agents_have_needs_the_key() {
        let mut grants = Grants::default();
        let [first, second, other] = ["/x/run.py", "/y/x/main.js", "/z/Aider"].map(agent);
        [&first, &second, &other].into_iter().for_each(|it| grants.set(it, Answer::Waiting));
        assert!(grants.find("x").unwrap_err().message.contains("/x/run.py, /y/x/main.js"));
        assert_eq!([grants.handle(&first), grants.handle(&other)], ["/x/run.py", "Aider"]);
        assert_eq!(grants.find(" aider\r\n"), Ok(other));
    }

    #[test]
    fn strangers_push_out_no_answer() {
        let mut grants = Grants::default();
        grants.set(&agent("/denied"), Answer::Deny);
        (0..40).for_each(|n| grants.set(&agent(&format!("/agent{n}")), Answer::Waiting));
        assert_eq!(grants.listed().count(), 1 + MOST_WAITING);
        assert_eq!(grants.answer("/denied"), Some(Answer::Deny));
    }
}
