//! One step after another: wait for its target, then run it as a single call would be.

use std::sync::Arc;
use std::time::Duration;

use platform::{Code, Error, Mode, Presence, Result, Window};
use protocol::Outcome;
use protocol::args::Until;
use protocol::timing::BETTER_WINDOW_WAIT;
use protocol::wire::StepEnd;
use protocol::{Addressing, Arguments};

use super::aim::{self, Aimed, Miss, Sights};
use super::check::Step;
use super::place::Place;
use crate::condition::Subject;
use crate::context::{Layout, WindowContext};
use crate::inventory::window_target;
use crate::observe::Filter;
use crate::polling::poll;
use crate::snapshot::Snapshot;
use crate::tools::{self, Ran, resolve};
use crate::{Call, guard, names, rules};

pub struct Run {
    pub place: Place,
    sights: Sights,
    /// The look that would show what the last step's refusal names.
    pub filter: Filter,
    /// The window of the last step was optional, and did not come.
    is_skipping: bool,
}

/// What came of a step.
pub enum Ending {
    Ran(Box<Ran>),
    Skipped,
}

impl Ending {
    pub fn report(&self, index: usize, duration: Duration) -> StepEnd {
        let ran = if let Self::Ran(ran) = self { Some(&**ran) } else { None };
        StepEnd {
            index,
            ending: tools::ran::ending(ran),
            error: ran.and_then(Ran::failure),
            duration_ms: duration.as_millis() as u64,
            reply: ran.map(|it| it.reply.clone()),
        }
    }
}

/// A step whose target has come.
struct Ready {
    window: Window,
    arguments: Arguments,
    snapshot: Option<Arc<Snapshot>>,
}

impl Run {
    pub fn begin(call: &Call, on: Option<String>) -> Result<Self> {
        let open = rules::windows(call)?;
        let sights = Sights::take(call, &open);
        Ok(Self { place: Place::new(open, on), sights, filter: Filter::None, is_skipping: false })
    }

    /// Runs the first of these steps, which are all that remain. The host checks and logs it as a call of its own.
    pub fn step(&mut self, call: &Call, step: &Step, remaining: &[Step]) -> Ending {
        // It was meant for the window that did not come.
        if self.is_skipping && step.optional && step.on.is_none() {
            return Ending::Skipped;
        }
        self.is_skipping = false;
        let (tool, written) = (step.arguments.tool, step.arguments.to_json());
        let effect = tool.effect(&written);
        let mut ending = Ending::Skipped;
        let reply = Arc::clone(call.caller).run_step(tool, &written, &mut |caller| {
            let call = &Call { caller, is_step: true, ..*call };
            let ran = tools::ran::recorded(call, tool, &written, |call| {
                if !effect.only_reads() {
                    caller.may_send(Mode::Background)?;
                }
                self.attempt(call, step, remaining)
            })?;
            let reply = ran.reply.clone();
            ending = Ending::Ran(Box::new(ran));
            Some(reply)
        });
        if let (Ending::Ran(ran), Some(reply)) = (&mut ending, reply) {
            ran.reply = reply;
        }
        ending
    }

    /// None if it is optional and its target did not come. An error means that nothing was sent.
    fn attempt(&mut self, call: &Call, step: &Step, remaining: &[Step]) -> Result<Option<Ran>> {
        call.stop.check()?;
        guard::may_look(call)?;
        if step.arguments.reads_output() {
            return tools::output::read(call, &step.arguments).map(Some);
        }
        let has_own_app = step.on.is_none() && step.arguments.address().0.is_some();
        match step.arguments.tool.addressing() {
            Addressing::Condition => return self.wait(call, step),
            Addressing::None => return self.without_window(call, step, remaining).map(Some),
            Addressing::AppTarget if step.on.is_some() => {
                let resolve = || resolve::window(call, &mut step.arguments.clone());
                let has_come = || (!resolve().is_err_and(|it| has_not_come(&it))).then_some(());
                if poll(call, None, step.patience(), has_come)?.is_none() && step.optional {
                    self.is_skipping = true;
                    return Ok(None);
                }
                return self.without_window(call, step, remaining).map(Some);
            }
            _ if has_own_app => return self.without_window(call, step, remaining).map(Some),
            _ => {}
        }
        self.in_window(call, step, remaining, true)
    }

    fn in_window(
        &mut self,
        call: &Call,
        step: &Step,
        remaining: &[Step],
        may_look_again: bool,
    ) -> Result<Option<Ran>> {
        let Ready { window, arguments, snapshot } = match self.await_target(call, step, remaining) {
            Ok(ready) => ready,
            Err(Miss { error, .. }) if step.optional && has_not_come(&error) => {
                self.is_skipping = error.code != Code::ElementNotFound;
                return Ok(None);
            }
            Err(Miss { error, filter }) => {
                self.filter = *filter;
                return Err(error);
            }
        };
        call.trace.inspect(|it| it.aims(call, (&step.arguments, &arguments), snapshot.as_ref()));
        let ran = tools::dispatch(call, arguments.into_request()?, None)?;
        let Some(action) = &ran.action else { return Ok(Some(ran)) };
        // The title may follow the page that the step before has led to only now. Nothing was sent.
        let is_refused_for_context = action.outcome() == Outcome::Refused
            && action.error().is_some_and(|it| it.code == Code::ContextChanged);
        if is_refused_for_context
            && may_look_again
            && self.place.may_have_changed(&window)
            && crate::observe::is_retitled(call, &window)
        {
            return self.in_window(call, step, remaining, false);
        }
        self.place.acted(&window, step.only_edits);
        // An edit leads to no other tab or question, so the next step compares with this one's look.
        if let Some(snapshot) = snapshot.filter(|_| step.only_edits) {
            call.engine.told.edited(call, &window, &snapshot.context);
        }
        Ok(Some(ran))
    }

    fn without_window(&mut self, call: &Call, step: &Step, remaining: &[Step]) -> Result<Ran> {
        if step.arguments.tool.is_action {
            self.place.refuse_unnamed_dialog(&rules::windows(call)?, None, remaining)?;
        }
        let mut arguments = step.arguments.clone();
        resolve::window(call, &mut arguments)?;
        call.trace.inspect(|it| it.aims(call, (&step.arguments, &arguments), None));
        let ran = tools::dispatch(call, arguments.into_request()?, None)?;
        step.on.iter().for_each(|name| self.place.carry(name));
        if let Some(app) = ran.action.as_ref().and_then(|it| it.details.application.as_ref()) {
            self.place.launched(app.target.pid, &rules::windows(call).unwrap_or_default());
        }
        Ok(ran)
    }

    /// A condition that names no window or app is about the run's.
    fn wait(&mut self, call: &Call, step: &Step) -> Result<Option<Ran>> {
        let protocol::Request::Wait(mut wait) = step.arguments.clone().into_request()? else {
            return Err(Code::InvalidArguments.into());
        };
        let condition = &mut wait.condition;
        let has_title = condition.title.is_some() || condition.title_contains.is_some();
        let names_its_own = condition.on.is_some()
            || condition.pid.is_some()
            || condition.bundle_id.is_some()
            || has_title;
        let all = rules::windows(call)?;
        let window = if step.awaits_an_end() {
            self.place.last()
        } else {
            self.place.current(&all).ok().or(self.place.last())
        };
        let subject =
            window.map(Subject::of).filter(|_| !names_its_own && self.place.pending().is_none());
        if !names_its_own {
            condition.on = self.place.pending().map(str::to_owned);
        }
        let can_be_skipped = matches!(
            condition.until,
            Until::WindowAppears | Until::DialogAppears | Until::ElementAppears
        );
        if let Some(trace) = call.trace {
            let mut placed = step.arguments.clone();
            let id = subject.as_ref().and_then(|it| it.window).map(|id| id.to_string());
            condition.on.iter().chain(&id).for_each(|name| placed.set_on(name));
            trace.aims(call, (&placed, &placed), None);
        }
        let ran = Ran::of(call, tools::wait::wait(call, &wait, subject)?);
        if ran.reply.is_unmet && step.optional && can_be_skipped {
            self.is_skipping = step.on.is_some();
            return Ok(None);
        }
        if let Some(name) = step.on.as_ref().filter(|_| !step.awaits_an_end()) {
            self.place.carry(name);
        }
        Ok(Some(ran))
    }

    /// Looks until the step's window and control have come.
    fn await_target(
        &mut self,
        call: &Call,
        step: &Step,
        remaining: &[Step],
    ) -> Result<Ready, Miss> {
        let began = call.stop.now();
        let (mut last, mut window) = (Err(Miss::from(Error::from(Code::Timeout))), None);
        poll(call, self.place.last(), step.patience(), || {
            let found = self
                .refuse_denied(call, step)
                .and_then(|()| self.place.find(&rules::windows(call)?, remaining));
            let found = found.and_then(|found| match found.is_far_fetched {
                // An optional step must not settle for it, since its own window may well not come.
                true if step.optional || call.stop.now() - began < BETTER_WINDOW_WAIT => {
                    Err(Code::WindowNotFound.into())
                }
                _ => Ok(found),
            });
            window = found.as_ref().ok().map(|it| it.window.clone());
            let new = window.iter().filter(|it| !self.place.is_known(it));
            call.engine.readiness.appeared(new, call.stop.now());
            let prepared =
                found.map_err(Miss::from).and_then(|it| self.prepare(call, step, it.window));
            let may_improve = match &prepared {
                Ok((_, is_settled)) => !is_settled,
                Err(miss) => {
                    let is_moving_on =
                        window.as_ref().is_some_and(|it| self.place.may_have_changed(it));
                    has_not_come(&miss.error) || may_pass(&miss.error, is_moving_on)
                }
            };
            last = prepared.map(|(ready, _)| ready);
            (!may_improve).then_some(())
        })?;
        window.iter().for_each(|it| self.place.enter(it, step));
        last
    }

    /// A denied app's windows are in no list, and must not pass for closed or yet to come.
    fn refuse_denied(&self, call: &Call, step: &Step) -> Result<()> {
        match (step.on.as_deref().or(self.place.pending()), self.place.last()) {
            (Some(name), _) => names::refuse_denied_name(call, name),
            (None, Some(Window { app, id, .. })) => rules::ensure(
                call,
                &rules::with_pid(call, app.process.pid, Some(*id))?,
                rules::Rule::Ask,
            ),
            (None, None) => Ok(()),
        }
    }

    /// The step's arguments for that window, and whether nothing stands in the way that time could mend.
    fn prepare(&self, call: &Call, step: &Step, window: Window) -> Result<(Ready, bool), Miss> {
        let has_moved_on = self.place.may_have_changed(&window);
        if has_moved_on {
            call.engine.told.left(call, &window, WindowContext::of(&window, &Layout::default()));
        }
        // A dialog that was just answered blocks for a moment longer, and a new window is listed before it is shown.
        let takes_input = matches!(
            step.arguments.tool.addressing(),
            Addressing::Snapshot | Addressing::AnyTarget
        ) && step.arguments.tool.is_action;
        let is_free = !(has_moved_on && takes_input)
            || (window.blocked_by.is_none() && window.presence == Presence::Shown);
        if step.arguments.tool.addressing() != Addressing::Snapshot {
            let mut arguments = step.arguments.clone();
            arguments.set_window(&window_target(&window));
            return Ok((Ready { window, arguments, snapshot: None }, is_free));
        }
        let Aimed { arguments, snapshot, is_disabled } =
            aim::take(call, step, &window, &self.sights)?;
        Ok((Ready { window, arguments, snapshot: Some(snapshot) }, is_free && !is_disabled))
    }
}

fn has_not_come(error: &Error) -> bool {
    matches!(error.code, Code::WindowNotFound | Code::DialogNotFound | Code::ElementNotFound)
}

/// A dialog may only show progress, and an app may be busy with the step before, or on its way to
/// the page that that step asked for.
fn may_pass(error: &Error, is_moving_on: bool) -> bool {
    matches!(error.code, Code::BlockedByDialog | Code::AppNotResponding | Code::ReadIncomplete)
        || (is_moving_on && error.code == Code::ContextChanged)
}
