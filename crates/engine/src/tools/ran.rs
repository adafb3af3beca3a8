//! What came of a call or a step, and what is recorded of each.

use platform::{Code, Error, Result};
use protocol::results::{Action, AppExit, Output, ToolResult};
use protocol::trace::Ending;
use protocol::{Effect, Outcome, Reply, Tool};
use serde_json::Value;

use crate::rules::{self, Admitted};
use crate::trace::TracedCall;
use crate::{Call, launches};

/// A tool's reply, with what a run of steps must know of it.
pub struct Ran {
    pub reply: Reply,
    /// None for a read.
    pub action: Option<Action>,
    /// Why a read failed, or an action is not `completed`.
    pub error: Option<Error>,
    pub app_exit: Option<AppExit>,
}

impl Ran {
    pub fn of<T: ToolResult>(call: &Call, output: Output<T>) -> Self {
        let action = output.result.action().cloned();
        let error = action.as_ref().and_then(Action::error).cloned();
        Self { reply: output.into_reply(call.rendering), action, error, app_exit: None }
    }

    fn rejected(effect: Effect, error: Error) -> Self {
        let action = effect.has_outcome().then(|| Action::refused(error.clone()));
        Self { reply: effect.rejection(error.clone()), action, error: Some(error), app_exit: None }
    }

    /// Takes out all but the outcome, since the person has withheld the app meanwhile.
    fn withhold(&mut self, reason: Error) {
        self.reply.withhold(reason.clone());
        if self.reply.outcome.is_none_or(|outcome| outcome == Outcome::Refused) {
            self.error = Some(reason);
        }
    }

    /// Its error, or that its condition was not met.
    pub fn failure(&self) -> Option<Error> {
        self.error.clone().or(self.reply.is_unmet.then(|| Code::ConditionNotMet.into()))
    }
}

/// None stands for a step that was skipped.
pub fn ending(ran: Option<&Ran>) -> Ending {
    let Some(ran) = ran else { return Ending::Skipped };
    match ran.action.as_ref().map(Action::outcome) {
        _ if ran.reply.is_unmet => Ending::Unmet,
        Some(Outcome::Refused) => Ending::Refused,
        Some(Outcome::Unknown) => Ending::Unknown,
        None if ran.error.is_some() => Ending::Failed,
        Some(Outcome::Completed) | None => Ending::Completed,
    }
}

/// Runs a call or a step into the trace, and adds the end of any app that it has met. An error from
/// `work` means that nothing was sent, and None that the step was skipped.
pub fn recorded(
    call: &Call,
    tool: &'static Tool,
    arguments: &Value,
    work: impl FnOnce(&Call) -> Result<Option<Ran>>,
) -> Option<Ran> {
    let trace = TracedCall::begin(call, tool, arguments);
    let call = &Call { admitted: &Admitted::default(), ..*call };
    let worked = work(&Call { trace: trace.as_ref(), ..*call });
    let mut ran = worked.unwrap_or_else(|it| Some(Ran::rejected(tool.effect(arguments), it)));
    if let Some(ran) = &mut ran {
        if let Err(error) = rules::recheck(call) {
            ran.withhold(error);
        }
        // An `expect` that held before the input is a refusal. `dialog_answer` waits of its own accord.
        let is_refused = ran.reply.outcome == Some(Outcome::Refused) && !tool.takes("steps");
        ran.reply.is_unmet &= !is_refused && tool.short_name() != "dialog_answer";
        let misses_target = ran.failure().is_some_and(|it| {
            use Code::*;
            matches!(it.code, WindowNotFound | AppNotFound | ConditionNotMet | DialogNotFound)
        });
        // A crash must not pass for the end of what a `wait` waits for, or go unnoticed in a script.
        let is_about_any =
            misses_target || tool.short_name() == "wait" || call.caller.progress().is_some();
        ran.app_exit = ran.app_exit.take().or_else(|| launches::exit_met(call, is_about_any));
        ran.app_exit.iter().for_each(|exit| ran.reply.report_exit(exit));
    }
    if let Some(trace) = trace {
        let (action, error) =
            (ran.as_ref().and_then(|it| it.action.as_ref()), ran.as_ref().and_then(Ran::failure));
        let exit = ran.as_ref().and_then(|it| it.app_exit.clone());
        trace.end(call, ending(ran.as_ref()), (action, error.as_ref()), exit);
    }
    ran
}
