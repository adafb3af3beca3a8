//! Conditions, for `desktop_wait` and `expect`.

mod content;
mod desktop;
mod parse;

use std::time::Duration;

use platform::{Code, Result, Window};
use protocol::args::{self, Until};
use protocol::results::{ConditionFacts, WaitStatus, Waited};

use self::parse::Condition;
pub use self::parse::Place;
use crate::inventory::find_window;
pub use crate::polling::poll;
use crate::{Call, guard};

/// Whether a condition holds, and what was seen.
pub struct Reading {
    pub holds: bool,
    pub facts: ConditionFacts,
}

/// Reads one condition, once or until it holds.
pub struct Watcher {
    until: Until,
    condition: Condition,
    first_text: Option<String>,
}

impl Watcher {
    pub fn new(call: &Call, written: &args::Condition, acted_on: Option<&Window>) -> Result<Self> {
        let condition = Condition::parse(call, written, acted_on)?;
        Ok(Self { until: written.until, condition, first_text: None })
    }

    pub fn place(&self) -> Option<&Place> {
        self.condition.place()
    }

    pub fn read(&mut self, call: &Call) -> Result<Reading> {
        guard::may_look(call)?;
        match &self.condition {
            Condition::WindowAppears { app, title } => desktop::window_appears(call, app, title),
            Condition::WindowGone { pid, window } => desktop::window_gone(call, *pid, *window),
            Condition::Dialog { present, pid, window } => {
                desktop::dialog(call, *present, *pid, *window)
            }
            Condition::Element { present, place } => content::element(call, *present, place),
            Condition::Text { test, place } => {
                content::text(call, test, place, &mut self.first_text)
            }
            Condition::AppRunning(app) => desktop::app_runs(call, app, false),
            Condition::AppFrontmost(app) => desktop::app_runs(call, app, true),
            Condition::AppQuit(app) => desktop::app_runs(call, app, false)
                .map(|running| Reading { holds: !running.holds, ..running }),
        }
    }

    /// A result with nothing seen yet.
    pub fn result(&self, status: WaitStatus) -> Waited {
        Waited {
            until: self.until,
            status,
            elapsed_ms: 0,
            polls: 0,
            matched: None,
            before: None,
            last_observation: None,
            last_error: None,
        }
    }

    pub fn wait(&mut self, call: &Call, timeout: Duration) -> Waited {
        let started = call.stop.now();
        let window = self.place().and_then(|place| find_window(call, place.pid, place.window).ok());
        let mut waited = self.result(WaitStatus::TimedOut);
        let matched = poll(call, window.as_ref(), timeout, || {
            waited.polls += 1;
            match self.read(call) {
                Ok(Reading { holds: true, facts }) => return Some(Ok(facts)),
                Ok(reading) => {
                    (waited.last_observation, waited.last_error) = (Some(reading.facts), None)
                }
                Err(error) if error.code == Code::CallerNotApproved => return Some(Err(error)),
                Err(error) => waited.last_error = Some(error),
            }
            None
        });
        match matched.and_then(Option::transpose) {
            Ok(None) => {}
            Ok(matched) => {
                waited = Waited { matched, polls: waited.polls, ..self.result(WaitStatus::Matched) }
            }
            Err(error) => {
                (waited.status, waited.last_error) = (WaitStatus::Interrupted, Some(error))
            }
        }
        Waited { elapsed_ms: (call.stop.now() - started).as_millis() as u64, ..waited }
    }
}
