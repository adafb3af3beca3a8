//! `doctor --report`: all that a bug report needs, read from files so that no host has to run.

use std::path::Path;

use host::activity::{self, Entry};
use host::diagnostics;
use protocol::Error;
use protocol::wire::Status;

use super::environment;

const MOST_FAILURES: usize = 5;
const MOST_LINES_OF_A_CALL: usize = 30;
const MOST_WARNINGS: usize = 10;
/// How much of the log's end is shown, since a call with a wrong result need not have failed.
const MOST_LATEST_LINES: usize = 80;

/// The report's lines. `checks` are those that `doctor` prints by itself.
pub fn build(state: &Path, status: &Result<Status, Error>, checks: Vec<String>) -> Vec<String> {
    let log = diagnostics::read(state).unwrap_or_else(|error| vec![error.message]);
    let warnings: Vec<_> =
        log.iter().filter(|line| diagnostics::is_warning(line)).cloned().collect();
    let sections = [
        ("Versions and desktop", versions_and_desktop(status)),
        ("Checks", checks),
        ("Latest failures, newest first", failures(state, &log)),
        ("Latest warnings and panics", last(&warnings, MOST_WARNINGS)),
        ("End of the diagnostic log", last(&log, MOST_LATEST_LINES)),
    ];
    let mut lines = vec![format!("Desktop Tools report, {:.0}", jiff::Timestamp::now())];
    for (title, content) in sections {
        lines.extend([String::new(), format!("## {title}")]);
        lines.extend(if content.is_empty() { vec!["None.".to_owned()] } else { content });
    }
    without_home_folder(lines)
}

fn versions_and_desktop(status: &Result<Status, Error>) -> Vec<String> {
    let host = match status {
        Ok(Status { version, desktop, .. }) => {
            format!("{version}, serving {}", desktop.as_deref().unwrap_or("no desktop"))
        }
        Err(error) => format!("none answers ({})", error.code),
    };
    let versions = [("program", env!("CARGO_PKG_VERSION").to_owned()), ("host", host)];
    let facts = versions.into_iter().chain(environment::facts());
    facts.map(|(name, value)| format!("{name:12}  {value}")).collect()
}

/// Each of the latest failures in the activity log, followed by its lines of the diagnostic log.
fn failures(state: &Path, log: &[String]) -> Vec<String> {
    let entries = match activity::read(state) {
        Ok(entries) => entries,
        Err(error) => return vec![error.message],
    };
    let describe = |entry: &Entry| {
        let id = entry.failure.call_id.as_deref();
        let is_own = |line: &&String| id.is_some() && diagnostics::call_id_of(line) == id;
        let own: Vec<_> = log.iter().filter(is_own).map(|line| format!("    {line}")).collect();
        let heading = format!("{:.3}  {}", entry.time, entry.summary_with_failure());
        [vec![heading], last(&own, MOST_LINES_OF_A_CALL)].concat()
    };
    entries
        .iter()
        .rev()
        .filter(|it| it.is_failure())
        .take(MOST_FAILURES)
        .flat_map(describe)
        .collect()
}

/// The last `count` lines, after a note of how many are left out.
fn last(lines: &[String], count: usize) -> Vec<String> {
    let (earlier, shown) = lines.split_at(lines.len().saturating_sub(count));
    let note = (!earlier.is_empty()).then(|| format!("({} earlier lines)", earlier.len()));
    note.into_iter().chain(shown.iter().cloned()).collect()
}

/// Writes `~` for the home folder, whose path usually holds the person's name.
fn without_home_folder(lines: Vec<String>) -> Vec<String> {
    let Some(home) = std::env::home_dir().filter(|home| home.parent().is_some()) else {
        return lines;
    };
    let home = home.join("").display().to_string();
    lines.iter().map(|line| line.replace(&home, "~/")).collect()
}
