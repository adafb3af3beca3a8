//! The activity log: who did what to which app, and how it ended. It holds no argument or result,
//! apart from a failure's message without its typed and quoted text.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::{Error, Outcome, Reply};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::agent::Agent;
use crate::diagnostics::FailureDetails;
use crate::folders::unusable;
use crate::log_file;
use crate::text::printable;

const VERSION: u64 = 1;
/// How many entries the tray shows.
pub const RECENT: usize = 10;
/// How many entries a running host keeps in memory.
const KEPT: usize = 256;

/// One line of the activity log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    version: u64,
    /// The id of the entry. An action has two lines with one id: its intent, which reads `unknown`,
    /// and its outcome.
    id: String,
    pub time: Timestamp,
    pub agent: String,
    key: String,
    /// The process that called, known only to the host that it called.
    #[serde(skip)]
    pub pid: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    pub tool: String,
    pub app: Option<String>,
    /// An action's outcome, or else `read` or `failed`.
    pub outcome: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// Empty for a call that succeeded, and in lines from before these fields were added.
    #[serde(flatten)]
    pub failure: FailureDetails,
}

impl Entry {
    pub(crate) fn intent(agent: &Agent, pid: i32, label: Option<String>, tool: &str) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (time, serial) = (Timestamp::now(), SERIAL.fetch_add(1, Ordering::Relaxed));
        Self {
            version: VERSION,
            id: format!("{:x}-{serial:x}", time.as_microsecond()),
            time,
            agent: agent.name.clone(),
            key: agent.key.clone(),
            pid,
            label,
            tool: tool.to_owned(),
            app: None,
            outcome: "unknown".to_owned(),
            code: None,
            failure: FailureDetails::default(),
        }
    }

    pub(crate) fn conclude(&mut self, reply: &Reply) {
        self.code = reply.error().map(|error| error.code.to_string());
        let outcome = match reply.outcome {
            Some(Outcome::Completed) => "completed",
            Some(Outcome::Refused) => "refused",
            Some(Outcome::Unknown) => "unknown",
            None if self.code.is_some() => "failed",
            None => "read",
        };
        self.outcome = outcome.to_owned();
    }

    /// Gives a read that was to write a file the outcome of an action.
    pub(crate) fn conclude_saving(&mut self, reply: &Reply, began_to_write: bool) {
        let outcome = match (reply.data.get("saved"), began_to_write) {
            (Some(_), _) => "completed",
            (None, true) => "unknown",
            (None, false) if self.code.is_some() => "refused",
            (None, false) => return,
        };
        self.outcome = outcome.to_owned();
    }

    /// One line for a person, without the time.
    pub fn summary(&self) -> String {
        let tool = self.tool.trim_start_matches("desktop_");
        let app = self.app.as_ref().map(|app| format!(" in {app}")).unwrap_or_default();
        let code = self.code.as_ref().map(|code| format!(" ({code})")).unwrap_or_default();
        printable(&format!("{}: {tool}{app}, {}{code}", self.agent, self.outcome))
    }

    /// The summary, and for a failed call its id, toolkit, route and message, all on one line.
    pub fn summary_with_failure(&self) -> String {
        let FailureDetails { message, call_id, toolkit, route } = &self.failure;
        let facts = [("call", call_id), ("toolkit", toolkit), ("route", route)];
        let known = |(name, value): &(_, &Option<_>)| Some(format!(", {name} {}", value.as_ref()?));
        let facts: String = facts.iter().filter_map(known).collect();
        let message = message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
        self.summary() + &printable(&(facts + &message))
    }

    /// Whether the call failed, was refused, or has an unknown outcome.
    pub fn is_failure(&self) -> bool {
        !matches!(self.outcome.as_str(), "completed" | "read")
    }
}

pub fn path(state: &Path) -> PathBuf {
    state.join("activity.log")
}

/// Reads the last entry of each call, oldest first. A line that cannot be read is passed over.
pub fn read(state: &Path) -> Result<Vec<Entry>, Error> {
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for line in log_file::read(&path(state))? {
        let Ok(entry) = serde_json::from_str::<Entry>(&line) else { continue };
        match *places.entry(entry.id.clone()).or_insert(entries.len()) {
            place if place < entries.len() => entries[place] = entry,
            _ => entries.push(entry),
        }
    }
    Ok(entries)
}

/// Checks that a host could add to the log. While it cannot, it refuses every action.
pub(crate) fn check_writable(state: &Path) -> Result<String, Error> {
    let path = path(state);
    match File::options().append(true).open(&path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(unusable(&path, cause)
                .with_hint("Move it away, and the host will start a new one."))
        }
        _ => Ok(path.display().to_string()),
    }
}

/// The writing end, which only the host that owns the state folder has.
#[derive(Default)]
pub(crate) struct Activity {
    /// The log's file. Writers take turns by this lock.
    path: Mutex<Option<PathBuf>>,
    /// The latest entries, newest first.
    recent: Mutex<VecDeque<Entry>>,
}

impl Activity {
    pub fn new(state: &Path) -> Self {
        Self { path: Mutex::new(Some(path(state))), recent: Mutex::default() }
    }

    pub fn set_file(&self, path: Option<PathBuf>) {
        *self.path.lock() = path;
    }

    pub fn record(&self, entry: &Entry) -> Result<(), Error> {
        self.write(entry)?;
        let mut recent = self.recent.lock();
        recent.retain(|earlier| earlier.id != entry.id);
        recent.push_front(entry.clone());
        recent.truncate(KEPT);
        Ok(())
    }

    /// Adds a line of the embedding app's own.
    pub fn record_app_line(&self, text: &str) -> Result<(), Error> {
        self.write(&json!({ "version": VERSION, "time": Timestamp::now(), "remark": text }))
    }

    pub fn recent(&self) -> Vec<Entry> {
        self.recent.lock().iter().cloned().collect()
    }

    fn write(&self, line: &impl Serialize) -> Result<(), Error> {
        let Some(path) = &*self.path.lock() else { return Ok(()) };
        log_file::append(path, &json!(line).to_string()).map_err(|cause| unusable(path, cause))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn format_version_1_is_read_and_an_intent_alone_is_unknown() {
        let state = tempfile::tempdir().unwrap();
        let line = |id: &str, outcome: &str| {
            let start = r#"{"version":1,"time":"2026-01-02T03:04:05Z","agent":"a","key":"/a""#;
            format!(r#"{start},"id":"{id}","tool":"desktop_key","app":"B","outcome":"{outcome}"}}"#)
        };
        let lines =
            [line("1", "unknown"), line("2", "unknown"), "{".into(), line("1", "completed")];
        fs::write(path(state.path()), lines.join("\n")).unwrap();
        let summaries: Vec<_> = read(state.path()).unwrap().iter().map(Entry::summary).collect();
        assert_eq!(summaries, ["a: key in B, completed", "a: key in B, unknown"]);
    }

    #[test]
    fn a_failure_is_read_whole_with_and_without_its_details() {
        let state = tempfile::tempdir().unwrap();
        let old = json!({
            "version": 1, "id": "1", "time": "2026-01-02T03:04:05Z", "agent": "a", "key": "/a",
            "label": "A", "tool": "desktop_key", "app": "B", "outcome": "refused", "code": "PAUSED",
        });
        let mut new = old.clone();
        let added = [("message", "No\nmore."), ("call_id", "c"), ("toolkit", "Qt"), ("route", "r")];
        added.into_iter().chain([("id", "2")]).for_each(|(name, value)| new[name] = value.into());
        fs::write(path(state.path()), format!("{old}\n{new}\n")).unwrap();
        let entries = read(state.path()).unwrap();
        assert_eq!(json!(entries), json!([old, new]));
        assert_eq!(entries[0].summary_with_failure(), "a: key in B, refused (PAUSED)");
        assert_eq!(
            entries[1].summary_with_failure(),
            r"a: key in B, refused (PAUSED), call c, toolkit Qt, route r: No\nmore."
        );
    }

    #[test]
    fn the_log_keeps_two_files_of_the_newest_lines() {
        let state = tempfile::tempdir().unwrap();
        let (log, agent) = (Activity::new(state.path()), Agent::at(Path::new("/a")));
        for number in 0..3000 {
            let mut entry = Entry::intent(&agent, 1, Some("x".repeat(1000)), "desktop_key");
            entry.id = number.to_string();
            log.record(&entry).unwrap();
        }
        let kept: Vec<u32> =
            read(state.path()).unwrap().iter().map(|it| it.id.parse().unwrap()).collect();
        assert!((900..1900).contains(&kept.len()), "{} lines", kept.len());
        assert!(kept.iter().rev().copied().eq((0..3000).rev().take(kept.len())));
        assert_eq!(fs::read_dir(state.path()).unwrap().count(), 2);
    }
}
