//! `agents`: the person's answers, listed and changed.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::ValueEnum;
use host::{Agent, Answer, Grant, Grants, Stored};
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
    /// Refuse all its calls
    Deny,
    /// Ask again at its next call
    Forget,
}

pub fn list(as_json: bool) -> Result<ExitCode, Error> {
    let grants = Grants::read(&wire::state_folder()?)?;
    let width = grants.listed().map(|grant| grant.agent.name.chars().count()).max();
    if as_json || !std::io::stdout().is_terminal() {
        grants.listed().for_each(|grant| print(json!(grant)));
    } else if let Some(width) = width {
        for Grant { agent, answer } in grants.listed() {
            print(format_args!("{:width$}  {:7}  {}", agent.name, answer.to_string(), agent.path));
        }
    } else {
        note("No agent has asked yet.");
    }
    Ok(ExitCode::SUCCESS)
}

pub fn decide(decision: Decision, name: &str) -> Result<ExitCode, Error> {
    let state = wire::state_folder()?;
    let grants = Grants::read(&state)?;
    let agent = grants.find(name)?;
    let Agent { name, path, key } = &agent;
    let (answer, result) = match decision {
        Decision::Allow => {
            confirm(&state, &format!("Allow {name} ({path}) to control this computer?"))?;
            (Some(Answer::Allow), "may look and act")
        }
        Decision::Observe => {
            if grants.answer(key) != Some(Answer::Allow) {
                confirm(&state, &format!("Allow {name} ({path}) to see this computer's windows?"))?;
            }
            (Some(Answer::Observe), "may look, and not act")
        }
        Decision::Deny => (Some(Answer::Deny), "is denied"),
        Decision::Forget => {
            let by_itself = Agent::all_above_us().any(|above| above.key == *key);
            (by_itself.then_some(Answer::Forgotten), "is forgotten")
        }
    };
    Grants::change(&state, |grants| grants.decide(&agent, answer))?;
    note(format_args!("{name} {result}."));
    Ok(ExitCode::SUCCESS)
}
