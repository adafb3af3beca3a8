//! `expect`: a condition that is false before the input, and may prove it afterwards.

use std::time::Duration;

use platform::{Code, Error, Result, Window};
use protocol::args::Expect;
use protocol::results::{Action, WaitStatus, Waited};
use protocol::{Evidence, Outcome};
use tracing::info_span;

use crate::Call;
use crate::condition::{Subject, Watcher};

pub struct Expectation {
    watcher: Watcher,
    timeout: Duration,
}

impl Expectation {
    pub fn new(
        call: &Call,
        expect: Option<&Expect>,
        acted_on: Option<&Window>,
    ) -> Result<Option<Self>> {
        let Some(expect) = expect else { return Ok(None) };
        let watcher = Watcher::new(call, &expect.condition, acted_on.map(Subject::of))?;
        Ok(Some(Self { watcher, timeout: Duration::from_millis(expect.timeout_ms) }))
    }

    /// A condition that holds already, or cannot be read, would prove nothing.
    pub fn refuse_if_met(&mut self, call: &Call, told: &mut Option<Waited>) -> Result<()> {
        let (error, before) = match self.watcher.read(call) {
            Ok(reading) if !reading.holds => return Ok(()),
            Ok(reading) => (Code::ExpectationAlreadyMet.into(), Some(reading.facts)),
            Err(error) => {
                let message =
                    format!("`expect` cannot be read before the input. {}", error.message);
                (Error { message, ..error }, None)
            }
        };
        *told = Some(Waited { before, ..self.watcher.result(WaitStatus::Refused) });
        Err(error)
    }

    /// Waits for the condition. If it comes true, an `unknown` action that was sent whole is `completed`.
    pub fn judge(mut self, call: &Call, action: &mut Action) -> Waited {
        let waited = info_span!("expect").in_scope(|| self.watcher.wait(call, self.timeout));
        if waited.status == WaitStatus::Matched && action.outcome() == Outcome::Unknown {
            action.complete(Evidence::Expectation);
        }
        waited
    }
}
