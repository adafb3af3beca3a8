//! The status and the recent activity, as JSON for the app to show.

use serde_json::{Value, json};

use super::permissions;
use super::supervisor::EmbeddedHost;
use crate::activity::Entry;

const MOST_ROWS: usize = 20;

impl EmbeddedHost {
    pub fn status(&self) -> Value {
        // No lock is held for this, since it may wait for the main thread.
        let granted = permissions::read();
        let (state, error) = self.supervisor.state();
        let mut status = json!({
            "state": state,
            "accessibility": granted.accessibility,
            "screenRecording": granted.screen_recording,
            "eventSynthesizing": granted.event_synthesizing,
            "clipboardRead": {
                "policy": granted.clipboard_policy,
                "readAdmitted": granted.clipboard_read,
                "policyAvailable": granted.clipboard_policy != permissions::NO_POLICY,
            },
            "cursor": self.app.shows_cursor(),
            "highlight": self.app.shows_highlight(),
            "paused": self.app.is_paused(),
            "notApplicable": permissions::NOT_APPLICABLE,
        });
        if let Some(error) = error {
            (status["code"], status["error"]) = (json!(error.code), json!(error.message));
        }
        let failures = self.app.failures();
        if !failures.is_empty() {
            status["failed"] = json!(failures);
        }
        status
    }

    /// The latest calls, newest first. Like calls that follow one another are one row, with a
    /// count.
    pub fn recent_activity(&self) -> Value {
        fn group_key(entry: &Entry) -> impl PartialEq {
            (&entry.agent, entry.pid, &entry.tool, &entry.app, outcome(entry))
        }
        let row = |like: &[Entry]| {
            let Entry { time, agent, pid, tool, app, .. } = &like[0];
            let mut row = json!({
                "time": time.as_second(), "agent": agent, "pid": pid,
                "operation": tool.trim_start_matches("desktop_"),
                "outcome": outcome(&like[0]), "count": like.len(),
            });
            app.iter().for_each(|app| row["app"] = json!(app));
            row
        };
        let entries = self.app.activity.recent();
        entries.chunk_by(|a, b| group_key(a) == group_key(b)).take(MOST_ROWS).map(row).collect()
    }
}

fn outcome(entry: &Entry) -> &str {
    match (entry.outcome.as_str(), entry.code.as_deref()) {
        ("refused", Some("PAUSED")) => "paused",
        ("read", _) => "completed",
        ("failed", _) => "refused",
        (outcome, _) => outcome,
    }
}
