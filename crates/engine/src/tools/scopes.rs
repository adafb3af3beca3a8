//! What a request needs of the person's rules, apart from the window that it names.

use platform::{Program, Result, Task};
use protocol::Request;

use super::launch;
use crate::Call;
use crate::rules::{self, Rule, Scope};

/// Lets a request that concerns no app at the desktop itself.
pub fn admit_to_desktop(call: &Call, request: &Request) -> Result<()> {
    needed_of_desktop(request).map_or(Ok(()), |rule| rules::admit(call, &[Scope::Desktop], rule))
}

fn needed_of_desktop(request: &Request) -> Option<Rule> {
    match request {
        Request::ClipboardRead(_) => Some(Rule::Observe),
        Request::ClipboardWrite(_) | Request::SwitchSpace(_) | Request::SystemKey(_) => {
            Some(Rule::Allow)
        }
        Request::InputSource(source) => source.select.as_ref().map(|_| Rule::Allow),
        _ => None,
    }
}

pub fn of_start(program: &Program, task: Task) -> Vec<Scope> {
    let Some(invocation) = task.command() else {
        let opens_document = matches!(task, Task::Open(_));
        return vec![Scope::Launch { program: program.clone(), opens_document }];
    };
    let name = match program {
        Program::Path(path) => path.display().to_string(),
        Program::BundleId(id) => id.clone(),
    };
    let variables = invocation.variables.iter().map(|(name, value)| format!("{name}={value}"));
    let words = variables.chain([name]).chain(invocation.arguments.iter().cloned());
    vec![Scope::Program(program.clone()), Scope::Command(Vec::from_iter(words).join(" "))]
}

/// The scopes that a step will need, as far as they are known before the run.
pub fn foreseen(call: &Call, request: &Request) -> Result<Vec<Scope>> {
    Ok(match request {
        Request::Launch(arguments) => {
            let (program, invocation) = launch::command(call, arguments)?;
            of_start(&program, Task::Run(&invocation))
        }
        Request::Open(arguments) => {
            let (program, document) = launch::opener(call, arguments)?;
            of_start(&program, Task::Open(&document))
        }
        other => Vec::from_iter(needed_of_desktop(other).map(|_| Scope::Desktop)),
    })
}
