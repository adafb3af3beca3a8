//! An action that has run, and its rendering as a tool's result.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use protocol::results::{Action, ActionResult, NoFields, Observation, Output, Waited};
use protocol::{Outcome, Rendering};

use crate::observe::Seen;
use crate::snapshot::Snapshot;

/// The result of an action on a snapshot, with its outline and picture.
pub type Acted<D = NoFields> = Output<ActionResult<D, Observation>>;

/// All that came of an action on a snapshot.
pub struct Performed {
    pub action: Action,
    pub expectation: Option<Waited>,
    /// The fresh look at the window.
    pub seen: Option<Seen>,
    /// The snapshot that the reader wants only the changes from.
    pub changes_since: Option<Arc<Snapshot>>,
}

impl Performed {
    pub fn needs_foreground(&self) -> bool {
        self.is_refused()
            && self.action.error().is_some_and(|it| it.code == platform::Code::ForegroundRequired)
    }

    pub fn is_refused(&self) -> bool {
        self.action.outcome() == Outcome::Refused
    }

    /// A tool's own fields, which a refusal does not have.
    pub fn unless_refused<D>(&self, details: Option<D>) -> Option<D> {
        details.filter(|_| !self.is_refused())
    }

    /// The result with the tool's own fields in `action`, and the observation after it.
    pub fn render<D>(self, rendering: Rendering, details: Option<D>) -> Acted<D> {
        self.render_with(rendering, details, |observation| observation)
    }

    /// As [`Self::render`], with what `rest` makes of the observation.
    pub fn render_with<D, R>(
        self,
        rendering: Rendering,
        details: Option<D>,
        rest: impl FnOnce(Option<Observation>) -> Option<R>,
    ) -> Output<ActionResult<D, R>> {
        let Self { action, expectation, seen, changes_since } = self;
        let observed = seen.map(|seen| seen.render(rendering, changes_since.as_deref()).map(Some));
        observed.unwrap_or(Output::from(None)).map(|observation| {
            ActionResult::new(action, details, rest(observation)).with_expectation(expectation)
        })
    }

    /// The result of a tool that took its own snapshot, and so reports no observation.
    pub fn into_result<D>(self, details: Option<D>) -> ActionResult<D> {
        ActionResult::new(self.action, details, None).with_expectation(self.expectation)
    }
}

/// Where a plan and its proof leave the fields that only their tool reports. Clones share them.
pub struct Findings<T>(Rc<RefCell<Option<T>>>);

impl<T> Findings<T> {
    pub fn set(&self, findings: T) {
        self.0.replace(Some(findings));
    }

    pub fn update(&self, change: impl FnOnce(&mut T)) {
        if let Some(findings) = &mut *self.0.borrow_mut() {
            change(findings);
        }
    }

    pub fn take(&self) -> Option<T> {
        self.0.take()
    }
}

impl<T> Default for Findings<T> {
    fn default() -> Self {
        Self(Rc::default())
    }
}

impl<T> Clone for Findings<T> {
    fn clone(&self) -> Self {
        Self(Rc::clone(&self.0))
    }
}
