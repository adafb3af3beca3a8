//! `desktop_wait`.

use std::time::Duration;

use platform::Result;
use protocol::Rendering;
use protocol::args::{Until, Wait};
use protocol::results::{MatchInspection, Output, WaitResult, WaitStatus};

use crate::Call;
use crate::condition::{Place, Subject, Watcher};
use crate::observe::{self, View};

/// `about` is the window of a condition that names none.
pub fn wait(call: &Call, arguments: &Wait, about: Option<Subject>) -> Result<Output<WaitResult>> {
    let mut watcher = Watcher::new(call, &arguments.condition, about)?;
    let waited = watcher.wait(call, Duration::from_millis(arguments.timeout_ms));
    if let (WaitStatus::Interrupted, Some(error)) = (waited.status, &waited.last_error) {
        return Err(error.clone());
    }
    let has_appeared =
        (waited.until, waited.status) == (Until::ElementAppears, WaitStatus::Matched);
    let place = watcher.place().filter(|_| has_appeared && !call.is_step);
    let result = WaitResult { waited, inspection: None, inspection_error: None };
    Ok(match place.map(|place| inspect_matches(call, place)) {
        None => result.into(),
        Some(Err(error)) => WaitResult { inspection_error: Some(error), ..result }.into(),
        Some(Ok(seen)) => seen.map(|it| WaitResult { inspection: Some(it), ..result }),
    })
}

/// Takes a snapshot of the matches, so that one can be acted on at once.
fn inspect_matches(call: &Call, place: &Place) -> Result<Output<MatchInspection>> {
    let view = View {
        filter: place.filter.clone(),
        scope: place.scope.clone(),
        web: place.web,
        screenshot: true,
        ..View::default()
    };
    let seen = observe::inspect(call, place.pid, place.window, &view)?;
    let (outline, elements) = match call.rendering {
        Rendering::Outline => (Some(seen.outline()), None),
        Rendering::Json => (None, Some(observe::elements(&seen.rows(Rendering::Json)))),
    };
    let result = MatchInspection { observation: seen.facts, elements };
    Ok(Output { result, outline, image: seen.image })
}
