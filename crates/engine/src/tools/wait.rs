//! `desktop_wait`.

use std::time::Duration;

use platform::Result;
use protocol::args::{Until, Wait};
use protocol::results::WaitStatus;
use protocol::{Rendering, Reply};
use serde_json::json;

use crate::Call;
use crate::condition::{Place, Watcher};
use crate::observe::{self, View};

pub fn wait(call: &Call, arguments: &Wait) -> Result<Reply> {
    let mut watcher = Watcher::new(call, &arguments.condition, None)?;
    let waited = watcher.wait(call, Duration::from_millis(arguments.timeout_ms));
    if let (WaitStatus::Interrupted, Some(error)) = (waited.status, &waited.last_error) {
        return Err(error.clone());
    }
    let mut reply = Reply::read(json!(waited));
    if let (Until::ElementAppears, WaitStatus::Matched, Some(place)) =
        (waited.until, waited.status, watcher.place())
        && let Err(error) = add_inspection(call, place, &mut reply)
    {
        reply.data["inspection_error"] = json!(error);
    }
    Ok(reply)
}

/// So that the element can be acted on at once.
fn add_inspection(call: &Call, place: &Place, reply: &mut Reply) -> Result<()> {
    let view = View {
        filter: place.filter.clone(),
        scope: place.scope.clone(),
        web: place.web,
        screenshot: true,
        ..View::default()
    };
    let seen = observe::inspect(call, place.pid, place.window, &view)?;
    let mut inspection = json!(seen.facts);
    match call.rendering {
        Rendering::Outline => reply.outline = Some(seen.outline()),
        Rendering::Json => inspection["elements"] = json!(observe::elements(&seen.snapshot.rows)),
    }
    reply.data["inspection"] = inspection;
    reply.image = seen.image;
    Ok(())
}
