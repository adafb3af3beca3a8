//! `desktop_steps`: other tools in order, until the first doubt.

mod aim;
mod check;
mod place;
mod run;

use std::time::Duration;

use platform::{Code, Error, Result};
use protocol::args::{Observe, Steps, Until};
use protocol::results::{
    Action, ActionResult, AppExit, Output, StepOutcome, StepReport, StepsReport, WindowObservation,
};
use protocol::timing::STEP_RESERVE;
use protocol::{Evidence, Image, Outcome, Rendering, returns};
use serde_json::Value;

use self::check::{Aim, Step};
use self::run::{Ending, Run};
use super::Ran;
use super::next;
use crate::{Call, guard, launches, names, rules};

/// SIGKILL and SIGTERM, with which `quit` ends an app.
const QUIT_SIGNALS: [i32; 2] = [9, 15];

pub fn steps(call: &Call, arguments: &Steps) -> Result<Ran> {
    let steps = check::all(call, arguments)?;
    obtain_apps(call, arguments, &steps)?;
    // What has ended before a script is no failure of its own.
    while call.caller.progress().is_some() && launches::exit_met(call, true).is_some() {}
    let mut run = Run::begin(call, arguments.on.clone())?;
    let time_left = || call.stop.deadline().saturating_duration_since(call.stop.now());
    let reserve = STEP_RESERVE.min(time_left() / 4);
    let (mut tally, mut slowest) = (Tally::default(), Duration::ZERO);
    for (index, step) in steps.iter().enumerate() {
        let (before, is_action) = (time_left(), step.arguments.tool.is_action);
        if index > 0 && before < reserve.max(slowest) + step.duration {
            tally.stop_for_time(index);
            break;
        }
        // A read can be cut short without harm, which leaves time for the look at the end.
        let stop =
            call.stop.within(if is_action { before } else { before - (reserve / 2).min(before) });
        let progress = call.caller.progress();
        let stop = progress.map_or(stop.clone(), |it| stop.within(it.step_limit() + step.duration));
        let ending = run.step(&Call { stop: &stop, ..*call }, step, &steps[index..]);
        progress.inspect(|it| it.step_ended(ending.report(index, before - time_left())));
        match ending {
            Ending::Skipped => tally.skip(step),
            Ending::Ran(ran) => tally.add(call.rendering, step, *ran),
        }
        if progress.is_some() {
            tally.leave_to_progress(&steps[index..]);
        }
        if tally.stop.is_some() {
            break;
        }
        if is_action {
            slowest =
                slowest.max(before.saturating_sub(time_left() + step.duration)).min(reserve * 2);
        }
    }

    let mut action = tally.verdict();
    let begun = &steps[..tally.reports.len()];
    let stop =
        call.caller.progress().map_or(call.stop.clone(), |it| call.stop.within(it.step_limit()));
    let call = &Call { stop: &stop, ..*call };
    let seen =
        last_look(call, arguments, &run, begun, tally.image.is_none()).unwrap_or_else(|error| {
            action.details.observation_error = Some(error);
            None
        });
    let Output { result: window, outline, image } =
        seen.map_or(Output::from(None), |it| it.map(Some));
    let Tally { mut reports, stop, mut outlines, image: of_a_step, is_unmet, app_exit, .. } = tally;
    let heading = if outlines.is_empty() { "" } else { "At the end:\n" };
    outlines.extend(outline.map(|it| format!("{heading}{it}")));
    let says_nothing = |it: &StepReport| it.outcome == StepOutcome::Completed && it.data.is_none();
    if call.rendering == Rendering::Outline && stop.is_none() && reports.iter().all(says_nothing) {
        reports.clear();
    }
    let report = StepsReport { steps: reports, stopped_at: stop.map(|(index, _)| index), window };
    let output: Output<returns::Steps> = Output {
        result: ActionResult::new(action, None, Some(report)),
        outline: Some(outlines.join("\n")).filter(|it| !it.is_empty()),
        image: image.or(of_a_step),
    };
    let mut ran = Ran { app_exit, ..Ran::of(call, output) };
    ran.reply.is_unmet = is_unmet;
    Ok(ran)
}

/// Asks the person once about all the apps that the run names, and refuses it whole if one is denied.
fn obtain_apps(call: &Call, arguments: &Steps, steps: &[Step]) -> Result<()> {
    if call.caller.rules()?.is_none() {
        return Ok(());
    }
    guard::may_look(call)?;
    let mut names =
        Vec::from_iter(steps.iter().filter_map(|it| it.on.as_ref()).chain(&arguments.on));
    names.sort();
    names.dedup();
    let mut scopes = Vec::new();
    for name in names {
        scopes.extend(names::scopes_named(call, name)?);
    }
    for step in steps {
        if let (Some(pid), window) = step.arguments.address() {
            scopes.extend(rules::with_pid(call, pid, window)?);
        }
        // A file that it opens may be made by an earlier step. The step itself names any fault.
        let foreseen = step.arguments.trial().and_then(|it| super::scopes::foreseen(call, &it));
        scopes.extend(foreseen.unwrap_or_default());
    }
    rules::obtain(call, &scopes, rules::Rule::Observe)
}

fn last_look(
    call: &Call,
    arguments: &Steps,
    run: &Run,
    begun: &[Step],
    has_room: bool,
) -> Result<Option<Output<WindowObservation>>> {
    if arguments.observe == Some(Observe::None) {
        return Ok(None);
    }
    call.stop.check()?;
    let all = rules::windows(call)?;
    let Some(window) = run.place.end(&all) else { return Ok(None) };
    let needs_picture = begun.iter().any(|step| step.wants_picture || step.aim == Aim::Point);
    let wish = arguments.screenshot.or(needs_picture.then_some(true));
    let screenshot = if has_room { wish } else { Some(false) };
    let may_list_changes = arguments.observe != Some(Observe::Full);
    next::look(call, window, run.filter.clone(), screenshot, may_list_changes).map(Some)
}

/// What the steps so far add up to.
#[derive(Default)]
struct Tally {
    reports: Vec<StepReport>,
    /// The step at which the run stopped, and why.
    stop: Option<(usize, Error)>,
    may_have_sent: bool,
    /// Some step was completed by a receipt or an expectation, and not read back.
    has_lesser_evidence: bool,
    outlines: Vec<String>,
    /// The picture that a read gave. It takes the place of the one at the end.
    image: Option<Image>,
    is_unmet: bool,
    app_exit: Option<AppExit>,
}

impl Tally {
    fn skip(&mut self, step: &Step) {
        let tool = step.arguments.tool.short_name();
        self.reports.push(StepReport {
            tool,
            outcome: StepOutcome::Skipped,
            error: None,
            data: None,
        });
    }

    fn add(&mut self, rendering: Rendering, step: &Step, ran: Ran) {
        let (index, tool) = (self.reports.len(), step.arguments.tool.short_name());
        let Ran { reply, action, error, app_exit } = ran;
        let is_unmet = reply.is_unmet;
        (self.is_unmet, self.app_exit) = (is_unmet, app_exit.or(self.app_exit.take()));
        let error = error.or(is_unmet.then(|| Code::ConditionNotMet.into()));
        let of_read = if error.is_some() { Outcome::Refused } else { Outcome::Completed };
        let outcome = action.as_ref().map_or(of_read, Action::outcome);
        self.may_have_sent |= action.as_ref().is_some_and(Action::may_have_sent);
        self.may_have_sent |= step.arguments.has("save_path") && error.is_none();
        self.has_lesser_evidence |=
            action.as_ref().is_some_and(|it| it.evidence() != Some(Evidence::ReadBack));
        self.outlines.extend(reply.outline.map(|it| format!("steps[{index}]:\n{it}")));
        self.image = reply.image.or(self.image.take());

        let says_more = match &action {
            Some(Action { details, .. }) => {
                let is_doubtful = is_unmet || outcome == Outcome::Unknown;
                is_doubtful || details.context_menu.is_some() || details.note.is_some()
            }
            None => is_unmet || (error.is_none() && step.condition.is_none()),
        };
        let data = match reply.data {
            Value::Object(fields) if says_more || rendering == Rendering::Json => Some(fields),
            _ => None,
        };
        self.stop = error.clone().map(|error| (index, error));
        // A model reads the error once: in the call's refusal, in the action's own result, or here.
        let is_in_data = data.is_some() && action.is_some_and(|it| it.error().is_some());
        let is_repeated = rendering == Rendering::Outline && (!self.may_have_sent || is_in_data);
        let error = error.filter(|_| !is_repeated);
        self.reports.push(StepReport { tool, outcome: outcome.into(), error, data });
    }

    /// A stepwise run has told each step's result already. It stops at an app's failure, unless the
    /// first of these steps, which has just run, or the next says that the app is to end.
    fn leave_to_progress(&mut self, steps: &[Step]) {
        (self.outlines, self.image) = (Vec::new(), None);
        self.reports.last_mut().map(|it| it.data.take());
        let awaits_quit =
            |step: &Step| step.condition.as_ref().is_some_and(|it| it.until == Until::AppQuit);
        let is_quit = self.reports.last().is_some_and(|it| it.tool == "quit");
        let is_meant = |exit: &AppExit| match exit.signal {
            Some(signal) => is_quit && QUIT_SIGNALS.contains(&signal),
            None => steps.iter().take(2).any(awaits_quit),
        };
        let failure = self.app_exit.take().filter(|it| it.is_failure() && !is_meant(it));
        if let Some(exit) = failure.filter(|_| self.stop.is_none()) {
            self.stop = Some((self.reports.len() - 1, Error::new(Code::AppNotFound, exit.message)));
        }
    }

    fn stop_for_time(&mut self, index: usize) {
        let error =
            Error::new(Code::Timeout, "The call's deadline is near, so this step was not begun.");
        self.stop = Some((
            index,
            error.with_hint(format!("Call again with the steps from steps[{index}] on.")),
        ));
    }

    fn verdict(&self) -> Action {
        let Some((index, cause)) = &self.stop else {
            return Action::completed(if self.has_lesser_evidence {
                Evidence::AppAcknowledged
            } else {
                Evidence::ReadBack
            });
        };
        let message = format!("The run stopped at steps[{index}]. {}", cause.message);
        if !self.may_have_sent {
            return Action::refused(Error { message, ..cause.clone() });
        }
        let was_sent =
            self.reports.get(*index).is_some_and(|it| it.outcome != StepOutcome::Refused);
        let hint = match was_sent {
            true => {
                format!("Do not repeat steps[{index}] or any before it. Check the observation.")
            }
            false => format!(
                "Do not repeat the steps before steps[{index}]. It was not sent, so the job can go on from there."
            ),
        };
        Action::unknown(Error::new(Code::StepsStopped, message).with_hint(hint))
    }
}
