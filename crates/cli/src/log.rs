//! `log`: what agents have done.

use std::io::IsTerminal;
use std::process::ExitCode;

use host::activity::{self, Entry};
use jiff::tz::TimeZone;
use protocol::{Error, wire};
use serde_json::json;

use crate::print;

pub fn run(last: Option<usize>, as_json: bool) -> Result<ExitCode, Error> {
    let entries = activity::read(&wire::state_folder()?)?;
    let as_json = as_json || !std::io::stdout().is_terminal();
    for entry in &entries[last.map_or(0, |last| entries.len().saturating_sub(last))..] {
        if as_json {
            print(json!(entry))
        } else {
            print(format_args!("{}  {}", local_time(entry, "%F %T"), entry.summary_with_failure()))
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The entry's time in the person's time zone, in the form that `strftime` makes of `format`.
pub fn local_time(entry: &Entry, format: &str) -> String {
    entry.time.to_zoned(TimeZone::system()).strftime(format).to_string()
}
