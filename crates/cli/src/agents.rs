//! `agents`: the person's answers and rules, listed and changed.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::ValueEnum;
use host::{
    Agent, Answer, AppIdentity, AppRule, Catalogue, Grant, Grants, Stored, TERMINAL_WARNING,
};
use protocol::{Error, wire};
use serde_json::json;

use crate::confirm::confirm;
use crate::{note, print};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Decision {
    /// Let it look and act
    Allow,
    /// Let it look, and refuse its actions
    Observe,
    /// Ask before it uses an app
    Ask,
    /// Refuse its calls
    Deny,
    /// Ask again at its next call; with --app, remove that rule
    Forget,
}

impl Decision {
    fn answer(self) -> Option<Answer> {
        match self {
            Self::Allow => Some(Answer::Allow),
            Self::Observe => Some(Answer::Observe),
            Self::Ask => Some(Answer::Ask),
            Self::Deny => Some(Answer::Deny),
            Self::Forget => None,
        }
    }
}

pub fn list(as_json: bool) -> Result<ExitCode, Error> {
    let grants = Grants::read(&wire::state_folder()?)?;
    if as_json || !std::io::stdout().is_terminal() {
        grants.listed().for_each(|grant| print(json!(grant)));
        return Ok(ExitCode::SUCCESS);
    }
    let lines = Vec::from_iter(grants.listed().flat_map(lines));
    let Some(width) = lines.iter().map(|(name, ..)| name.chars().count()).max() else {
        note("No agent has asked yet.");
        return Ok(ExitCode::SUCCESS);
    };
    for (name, answer, path) in lines {
        print(format!("{name:width$}  {:7}  {path}", answer.to_string()).trim_end());
    }
    Ok(ExitCode::SUCCESS)
}

/// A name, an answer and a path for the agent, and for each of its rules.
fn lines(grant: &Grant) -> Vec<(String, Answer, &str)> {
    let mut lines = vec![(grant.agent.name.clone(), grant.answer, grant.agent.path.as_str())];
    for AppRule { app, answer } in &grant.apps {
        lines.push((format!("  {}", app.name), *answer, &app.path));
    }
    if grant.asks_for_password_managers && matches!(grant.answer, Answer::Allow | Answer::Observe) {
        lines.push(("  password managers".to_owned(), Answer::Ask, ""));
    }
    lines
}

pub fn decide(decision: Decision, name: &str) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let grants = Grants::read(&state)?;
    let agent = grants.find(name)?;
    let Agent { name, path, key } = &agent;
    let was_allowed = grants.answer(key) == Some(Answer::Allow);
    let (deed, result) = match decision {
        Decision::Allow => (Some("control this computer"), "may look and act"),
        Decision::Observe => {
            ((!was_allowed).then_some("see this computer's windows"), "may look, and not act")
        }
        Decision::Ask => (
            (!was_allowed).then_some("see which apps run, and ask you for each"),
            "must ask for each app",
        ),
        Decision::Deny => (None, "is denied"),
        Decision::Forget => (None, "is forgotten"),
    };
    if let Some(deed) = deed {
        confirm(&state, &format!("Allow {name} ({path}) to {deed}?"))?;
    }
    let is_own_wish = || Agent::all_above_us().any(|above| above.key == *key);
    let answer = decision.answer().or_else(|| is_own_wish().then_some(Answer::Forgotten));
    Grants::change(&state, |grants| grants.decide(&agent, answer))?;
    note(format_args!("{name} {result}."));
    warn_of_terminals(Grants::read(&state)?.of(key));
    Ok(ExitCode::SUCCESS)
}

pub fn decide_for_app(decision: Decision, name: &str, app: &str) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let mut grants = Grants::read(&state)?;
    let agent = grants.find(name)?;
    let Agent { name, path, key } = &agent;
    let rules = grants.of(key).into_iter().flat_map(|grant| &grant.apps);
    let app = Catalogue::current().find(app, &Vec::from_iter(rules.map(|it| it.app.clone())))?;
    let subject = app.in_words_with_path();

    let in_force = |grants: &Grants| grants.of(key).map_or(Answer::Deny, |it| it.answer_for(&app));
    let before = in_force(&grants);
    let rule = grants.of(key).and_then(|grant| grant.rule_for(&app));
    grants.decide_for(&agent, &app, decision.answer());
    let after = in_force(&grants);
    // A rule that the agent's answer outweighs now would count once that answer changes.
    let eases_rule =
        rule.is_some_and(|it| decision.answer().unwrap_or(Answer::Allow).gives_more_than(it));
    if after.gives_more_than(before) || eases_rule || decision == Decision::Allow {
        let deed = match decision.answer() {
            Some(Answer::Observe) => "see",
            Some(Answer::Ask) => "ask you for",
            _ => "use",
        };
        confirm(&state, &format!("Allow {name} ({path}) to {deed} {subject}?"))?;
    }
    Grants::change(&state, |grants| grants.decide_for(&agent, &app, decision.answer()))?;
    note(match after {
        Answer::Allow => format!("{name} may use {subject}."),
        Answer::Observe => format!("{name} may see {subject}, and not act there."),
        Answer::Ask => format!("{name} must ask before it uses {subject}."),
        _ => format!("{name} may not use {subject}."),
    });
    if app == AppIdentity::commands() && grants.of(key).is_some_and(Grant::is_limited) {
        note("Commands are refused for as long as you limit it in any app.");
    }
    warn_of_terminals(grants.of(key));
    Ok(ExitCode::SUCCESS)
}

fn warn_of_terminals(grant: Option<&Grant>) {
    if grant.is_some_and(Grant::has_limits_to_get_around) {
        note(TERMINAL_WARNING);
    }
}
