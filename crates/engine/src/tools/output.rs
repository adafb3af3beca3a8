//! `desktop_read` with `output`.

use std::sync::Arc;

use platform::{Code, Error, Result};
use protocol::results::{Output, TextOrTable, Truncation, WindowContent};
use protocol::{Arguments, Rendering, Request};

use super::Ran;
use super::read::{MOST_BYTES, USUAL_ROWS};
use crate::launches::Launch;
use crate::rules::{self, Rule};
use crate::text::{last_lines, listed};
use crate::{Call, guard};

pub fn read(call: &Call, arguments: &Arguments) -> Result<Ran> {
    let Request::Read(read) = arguments.trial()? else { return Err(Code::InvalidArguments.into()) };
    super::read::range_to_read(&read)?;
    guard::may_look(call)?;
    let launch = find(call, arguments)?;
    launch.apps().iter().rev().for_each(|app| guard::note_concern(call, app));
    rules::admit(call, &launch.scopes(), Rule::Observe)?;
    let printed = launch.output(0).ok_or_else(|| {
        Error::new(Code::Unsupported, "The system has not kept what this program prints.")
    })?;
    let text = String::from_utf8_lossy(&printed.bytes);
    let output = match call.rendering {
        Rendering::Outline => last_lines(&text, read.max_rows.unwrap_or(USUAL_ROWS), MOST_BYTES),
        Rendering::Json => last_lines(&text, read.max_rows.unwrap_or(usize::MAX), usize::MAX),
    };
    let omitted = printed.start + (text.len() - output.len()) as u64;
    let content = WindowContent {
        content: TextOrTable::Output {
            output: output.to_owned(),
            omitted_output_bytes: omitted,
            exit: launch.exit(call),
        },
        application_name: launch.name(),
        window_title: launch.windows().first().map(|it| it.title.clone()).unwrap_or_default(),
        scope: None,
        truncated: omitted > 0,
        note: None,
        truncation: Vec::from_iter((omitted > 0).then_some(Truncation::OutputLimit)),
        traversed_element_count: 0,
    };
    Ok(Ran::of(call, Output::from(content)))
}

/// The latest launch that fits. Its windows count even if they have closed.
fn find(call: &Call, arguments: &Arguments) -> Result<Arc<Launch>> {
    let (on, (pid, _)) = (arguments.on(), arguments.address());
    // Where there is no person, all that runs is there to be checked.
    let all = call.engine.launches.of(call.caller.has_person().then(|| call.caller.key()));
    let open = rules::windows(call)?;
    let fits = |launch: &&Arc<Launch>| {
        launch.follow(&open);
        let apps = launch.apps();
        on.is_none_or(|name| launch.is_named(name))
            && pid.is_none_or(|pid| apps.iter().any(|it| it.process.pid == pid))
    };
    all.iter().find(fits).cloned().ok_or_else(|| {
        let names = Vec::from_iter(all.iter().map(|it| it.name()));
        let hint = match names.is_empty() {
            true => "Start it with desktop_launch.".to_owned(),
            false => format!("These were launched: {}.", listed(names.iter().map(String::as_str))),
        };
        let message = "Only a program that you have launched has output to read, and none fits.";
        Error::new(Code::AppNotFound, message).with_hint(hint)
    })
}
