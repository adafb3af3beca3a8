//! What the person has said about one agent: their answer, and their rules by app.

use std::fmt;

use engine::Rule;
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::app::AppIdentity;

/// What the person has said about an agent, or about an agent and an app.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    Observe,
    /// The person is asked for each call that concerns an app.
    Ask,
    Deny,
    /// It has called, and the person has not answered.
    Waiting,
    /// The agent ran `agents forget` on itself. It stays known, so that it cannot pass for the
    /// person.
    Forgotten,
}

impl Answer {
    pub fn rule(self) -> Rule {
        match self {
            Self::Allow => Rule::Allow,
            Self::Observe => Rule::Observe,
            Self::Ask => Rule::Ask,
            Self::Deny | Self::Waiting | Self::Forgotten => Rule::Deny,
        }
    }

    /// Whether it lets an agent do anything that `earlier` did not.
    pub fn gives_more_than(self, earlier: Self) -> bool {
        self.rule() != Rule::Deny && earlier != Self::Allow && self != earlier
    }

    fn is_given(self) -> bool {
        !matches!(self, Self::Waiting | Self::Forgotten)
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// The person's answer for one agent and one app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppRule {
    #[serde(flatten)]
    pub app: AppIdentity,
    pub answer: Answer,
}

/// An agent with the person's answer, which holds for every app that has no rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grant {
    #[serde(flatten)]
    pub agent: Agent,
    pub answer: Answer,
    /// A password manager without a rule is asked about. False for an answer from format version 1.
    #[serde(default)]
    pub asks_for_password_managers: bool,
    #[serde(default)]
    pub apps: Vec<AppRule>,
}

impl Grant {
    pub fn new(agent: &Agent, answer: Answer) -> Self {
        Self { agent: agent.clone(), answer, asks_for_password_managers: false, apps: Vec::new() }
    }

    /// Sets the agent's answer. One that takes a right away takes it in every app.
    pub fn set(&mut self, answer: Answer) {
        self.asks_for_password_managers |= answer != self.answer;
        self.answer = answer;
        match answer {
            Answer::Observe => {
                let allowed = self.apps.iter_mut().filter(|rule| rule.answer == Answer::Allow);
                allowed.for_each(|rule| rule.answer = Answer::Observe);
                self.apps.retain(|rule| rule.app != AppIdentity::commands());
            }
            Answer::Deny => {
                self.apps.retain(|rule| rule.answer != Answer::Allow);
                self.apps.iter_mut().for_each(|rule| rule.answer = Answer::Deny);
            }
            Answer::Forgotten => self.apps.retain(|rule| rule.answer != Answer::Allow),
            Answer::Allow | Answer::Ask | Answer::Waiting => {}
        }
    }

    /// Sets the rule for an app, or without an answer removes it. An agent that gets something
    /// before it has an answer is asked about for each other app.
    pub fn set_for(&mut self, app: &AppIdentity, answer: Option<Answer>) {
        self.apps.retain(|rule| !rule.app.is(app));
        self.apps.extend(answer.map(|answer| AppRule { app: app.clone(), answer }));
        if !self.answer.is_given() && answer.is_some_and(|it| it != Answer::Deny) {
            self.set(Answer::Ask);
        }
    }

    /// The answer of the rule that names the app.
    pub fn rule_for(&self, app: &AppIdentity) -> Option<Answer> {
        let fitting = self.apps.iter().filter(|rule| rule.app.is(app));
        fitting.map(|rule| rule.answer).min_by_key(|answer| answer.rule())
    }

    /// What holds for the app in particular: its rule, or the question for a password manager.
    pub fn exception_for(&self, app: &AppIdentity) -> Option<Answer> {
        if app.is_unidentified() {
            let is_at_stake =
                |it: Answer| it.rule() < self.answer.rule() || it.rule() < Rule::Observe;
            return self.choices().any(is_at_stake).then_some(Answer::Deny);
        }
        let asks = self.asks_for_password_managers && app.is_password_manager();
        self.rule_for(app).or(asks.then(|| self.at_most_ask()))
    }

    /// What holds for the app.
    pub fn answer_for(&self, app: &AppIdentity) -> Answer {
        match self.exception_for(app) {
            _ if !self.answer.is_given() => Answer::Deny,
            // A command can reach any app.
            _ if *app == AppIdentity::commands() && self.is_limited() => Answer::Deny,
            Some(answer) => answer,
            None if *app == AppIdentity::commands() && !self.is_unrestricted() => Answer::Ask,
            // A portal's dialog that names no parent may be a withheld app's.
            None if app.is_portal() && self.withholds() => self.at_most_ask(),
            None => self.answer,
        }
    }

    /// The most that the agent can get in any app.
    pub fn most(&self) -> Answer {
        let rules = self.apps.iter().map(|rule| rule.answer).filter(|_| self.answer.is_given());
        let all = Vec::from_iter(rules.chain([self.answer]));
        let among = |wanted: &Answer| all.contains(wanted);
        [Answer::Allow, Answer::Ask, Answer::Observe].into_iter().find(among).unwrap_or(self.answer)
    }

    pub fn is_unrestricted(&self) -> bool {
        let allows_all = self.apps.iter().all(|rule| rule.answer == Answer::Allow);
        self.answer == Answer::Allow && allows_all && !self.asks_for_password_managers
    }

    /// Whether the person has themselves chosen less than Allow for any app.
    pub fn is_limited(&self) -> bool {
        self.choices().any(|answer| answer != Answer::Allow)
    }

    /// Whether the person has themselves chosen to keep any app out of the agent's sight.
    pub fn withholds(&self) -> bool {
        self.choices().any(|answer| answer.rule() < Rule::Observe)
    }

    /// Whether it is limited in some app, and may act in another.
    pub fn has_limits_to_get_around(&self) -> bool {
        self.is_limited() && matches!(self.most(), Answer::Allow | Answer::Ask)
    }

    fn at_most_ask(&self) -> Answer {
        if self.answer.rule() == Rule::Deny { Answer::Deny } else { Answer::Ask }
    }

    fn choices(&self) -> impl Iterator<Item = Answer> {
        let of_apps = self.apps.iter().filter(|rule| rule.app != AppIdentity::commands());
        of_apps.map(|rule| rule.answer).chain([self.answer])
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::Answer::*;
    use super::*;

    fn app(name: &str) -> AppIdentity {
        let path = format!("/usr/bin/{name}");
        AppIdentity { key: path.clone(), name: name.to_owned(), path }
    }

    fn approved(answer: Answer) -> Grant {
        let mut grant = Grant::new(&Agent::at(Path::new("/opt/pi")), Waiting);
        grant.set(answer);
        grant
    }

    fn answers(grant: &Grant) -> [Answer; 4] {
        [app("pad"), app("mail"), app("keepassxc"), AppIdentity::commands()]
            .map(|app| grant.answer_for(&app))
    }

    #[test]
    fn a_rule_wins_over_the_answer_and_any_limit_ends_commands() {
        let mut grant = approved(Allow);
        assert_eq!(answers(&grant), [Allow, Allow, Ask, Ask]);
        grant.set_for(&AppIdentity::commands(), Some(Allow));
        grant.set_for(&app("keepassxc"), Some(Allow));
        assert_eq!(answers(&grant), [Allow; 4]);
        grant.set_for(&app("mail"), Some(Observe));
        assert_eq!(answers(&grant), [Allow, Observe, Allow, Deny]);
        let mut only_pad = approved(Deny);
        only_pad.set_for(&app("pad"), Some(Allow));
        assert_eq!((answers(&only_pad), only_pad.most()), ([Allow, Deny, Deny, Deny], Allow));
    }

    #[test]
    fn a_window_that_is_known_only_by_its_relay_may_be_any_limited_apps() {
        let (mut grant, relay) = (approved(Allow), app("desktop-tools-relay"));
        assert_eq!(grant.answer_for(&relay), Allow);
        grant.set_for(&app("mail"), Some(Observe));
        assert_eq!(grant.answer_for(&relay), Deny);
        assert_eq!(approved(Observe).answer_for(&relay), Observe);
    }

    #[test]
    fn observe_and_deny_take_rights_away_in_every_app() {
        let mut grant = approved(Ask);
        grant.set_for(&app("pad"), Some(Allow));
        grant.set(Observe);
        assert_eq!((answers(&grant), grant.most()), ([Observe, Observe, Ask, Deny], Observe));
        grant.set_for(&app("mail"), Some(Ask));
        grant.set(Deny);
        assert_eq!((answers(&grant), grant.most()), ([Deny; 4], Deny));
    }

    #[test]
    fn an_agent_sheds_no_limit_by_having_itself_forgotten() {
        let mut grant = approved(Allow);
        grant.set_for(&app("mail"), Some(Deny));
        grant.set_for(&app("pad"), Some(Observe));
        grant.set(Forgotten);
        assert_eq!((answers(&grant), grant.most()), ([Deny; 4], Forgotten));
        grant.set(Allow);
        assert_eq!(answers(&grant), [Observe, Deny, Ask, Deny]);
    }
}
