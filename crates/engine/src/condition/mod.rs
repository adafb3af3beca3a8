//! Conditions, for `desktop_wait` and `expect`.

mod content;
mod desktop;
mod named;
mod parse;

use std::time::Duration;

use platform::{Code, Result};
use protocol::args::{self, Until};
use protocol::results::{ConditionFacts, WaitStatus, Waited};

use self::named::Binding;
use self::parse::{AppName, Condition};
pub use self::parse::{Place, Subject};
use crate::inventory::find_window;
use crate::polling::poll;
use crate::rules::{self, Rule, Scope};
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
    /// The condition as written, while its `on` has fitted no window.
    unbound: Option<args::Condition>,
    first_text: Option<String>,
}

impl Watcher {
    /// `about` is the window of a condition that names none.
    pub fn new(call: &Call, written: &args::Condition, about: Option<Subject>) -> Result<Self> {
        let unbound = written.on.is_some().then(|| written.clone());
        let about = if unbound.is_some() { Some(Subject::UNBOUND) } else { about };
        let condition = Condition::parse(call, written, about)?;
        Ok(Self { until: written.until, condition, unbound, first_text: None })
    }

    /// Fails if the condition's fields do not go together.
    pub fn validate(call: &Call, written: &args::Condition, has_window: bool) -> Result<()> {
        Self::new(call, written, has_window.then_some(Subject::UNBOUND)).map(drop)
    }

    pub fn place(&self) -> Option<&Place> {
        self.condition.place().filter(|_| self.unbound.is_none())
    }

    /// Whether its `on` has fitted no window so far.
    pub fn lacks_its_window(&self) -> bool {
        self.unbound.is_some()
    }

    /// Resolves `on`, or gives the reading for a name that fits nothing.
    fn bind(&mut self, call: &Call) -> Result<Option<Reading>> {
        let Some((written, name)) =
            self.unbound.as_ref().and_then(|it| Some((it, it.on.as_ref()?)))
        else {
            return Ok(None);
        };
        match named::bind(call, self.until, name)? {
            Binding::Absent(reading) => return Ok(Some(*reading)),
            Binding::To(subject) => {
                self.condition = Condition::parse(call, written, Some(subject))?
            }
        }
        self.unbound = None;
        Ok(None)
    }

    pub fn read(&mut self, call: &Call) -> Result<Reading> {
        guard::may_look(call)?;
        rules::recheck(call)?;
        if let Some(absent) = self.bind(call)? {
            return Ok(absent);
        }
        rules::admit(call, &self.scopes(call)?, Rule::Observe)?;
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

    /// The scopes of the apps that the condition names. A withheld app must not pass for one that
    /// has gone.
    fn scopes(&self, call: &Call) -> Result<Vec<Scope>> {
        let app = match &self.condition {
            Condition::WindowGone { pid, window } => {
                return rules::with_pid(call, *pid, Some(*window));
            }
            Condition::Dialog { pid, window, .. } => return rules::with_pid(call, *pid, *window),
            Condition::Element { place, .. } | Condition::Text { place, .. } => {
                return rules::with_pid(call, place.pid, Some(place.window));
            }
            Condition::WindowAppears { app, .. }
            | Condition::AppRunning(app)
            | Condition::AppFrontmost(app)
            | Condition::AppQuit(app) => app,
        };
        match app {
            AppName::Pid(pid) => rules::with_pid(call, *pid, None),
            AppName::BundleId(_) if call.caller.rules()?.is_some() => {
                let named = call.desktop.apps()?.into_iter().filter(|it| app.names(it));
                Ok(named.map(Scope::App).collect())
            }
            AppName::BundleId(_) | AppName::Any => Ok(Vec::new()),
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
        // A fault shows again in the first reading.
        let _ = guard::may_look(call).and_then(|()| self.bind(call));
        let window = self.place().and_then(|place| find_window(call, place.pid, place.window).ok());
        let mut waited = self.result(WaitStatus::TimedOut);
        let matched = poll(call, window.as_ref(), timeout, || {
            waited.polls += 1;
            match self.read(call) {
                Ok(Reading { holds: true, facts }) => return Some(Ok(facts)),
                Ok(reading) => {
                    (waited.last_observation, waited.last_error) = (Some(reading.facts), None)
                }
                Err(error)
                    if matches!(
                        error.code,
                        Code::CallerNotApproved
                            | Code::AppNotAllowed
                            | Code::TargetAmbiguous
                            | Code::ElementAmbiguous
                    ) =>
                {
                    return Some(Err(error));
                }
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
