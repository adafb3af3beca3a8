//! `do`: one call with flags, and what it shares with `run`.

mod flags;
pub mod paths;
pub mod pictures;

use std::ffi::OsString;
use std::process::ExitCode;

use protocol::timing::LONGEST_LAUNCH_MS;
use protocol::{Addressing, Code, Error, Rendering, TOOLS, Tool};
use serde_json::{Map, Value, json};

use self::flags::Given;
use crate::headless::Name;
use crate::lazy_client::{HostLocation, LazyClient};
use crate::{exit_code, note, print};

pub const GUIDE: &str = include_str!("guide.md");

pub fn help() -> String {
    let first_sentence = |text: &'static str| text.split_once(". ").map_or(text, |it| it.0);
    let line = |tool: &Tool| {
        let summary = first_sentence(tool.description).trim_end_matches('.');
        format!("  {:<20} {summary}\n", tool.short_name())
    };
    let tools = String::from_iter(TOOLS.iter().map(line));
    format!(
        "Tools:\n{tools}\n`desktop-tools do TOOL --help` lists a tool's flags.\n\n{}",
        exit_code::HELP
    )
}

/// `words` are the tool's name and its flags.
pub fn run(words: &[OsString], desktop: Option<Name>) -> Result<ExitCode, Error> {
    let name = words.first().map(|it| it.to_string_lossy()).unwrap_or_default();
    let request = Tool::find(&name).and_then(|tool| {
        let Given { mut arguments, desktop, is_json } = flags::parse(tool, words)?;
        let here = std::env::current_dir().unwrap_or_default();
        complete(tool, &mut arguments, &here);
        Ok((as_call(tool, arguments)?, desktop, is_json))
    });
    let ((tool, arguments), own_desktop, is_json) = match request {
        Ok(request) => request,
        Err(error) => {
            note(error);
            return Ok(exit_code::USAGE.into());
        }
    };
    let location = HostLocation::of(own_desktop.or(desktop))?;
    let rendering = if is_json { Rendering::Json } else { Rendering::Outline };
    let reply = LazyClient::new(location, None).client(None)?.call(tool, arguments, rendering);
    let picture =
        reply.image.as_ref().and_then(|it| pictures::save(it).inspect_err(|it| note(it)).ok());
    if is_json {
        print(reply.json());
        picture.inspect(|path| note(format_args!("The picture is {}", path.display())));
    } else {
        reply.text_blocks().iter().for_each(print);
        picture.inspect(|path| print(format_args!("Picture: {}", path.display())));
    }
    let is_misuse = reply.error().is_some_and(|it| it.code == Code::InvalidArguments);
    Ok(if is_misuse { exit_code::USAGE } else { exit_code::of(&reply) }.into())
}

/// Adds what a shell implies: paths start from `folder`, and a build may take any time.
pub fn complete(tool: &Tool, arguments: &mut Map<String, Value>, folder: &std::path::Path) {
    paths::make_absolute(tool, arguments, folder);
    if tool.short_name() == "launch"
        && ["args", "env", "cwd"].iter().any(|it| arguments.contains_key(*it))
    {
        arguments.entry("timeout_ms").or_insert(LONGEST_LAUNCH_MS.into());
    }
    for step in arguments.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        let tool = step["tool"].as_str().and_then(|name| Tool::find(name).ok());
        if let Some((tool, fields)) = tool.zip(step.as_object_mut()) {
            complete(tool, fields, folder);
        }
    }
}

/// An action in a named window becomes a run of one step, which waits for it and looks for itself.
fn as_call(
    tool: &'static Tool,
    mut arguments: Map<String, Value>,
) -> Result<(&'static Tool, Value), Error> {
    let needs_look =
        tool.addressing() == Addressing::Snapshot && !arguments.contains_key("snapshot");
    if !(needs_look || (tool.is_action && arguments.contains_key("on"))) || tool.takes("steps") {
        return Ok((tool, arguments.into()));
    }
    if !arguments.contains_key("on") && !arguments.contains_key("window") {
        return Err(Error::invalid("It needs a window.").with_hint("Give --on, or --snapshot."));
    }
    let of_run = ["observe", "screenshot"].into_iter();
    let mut run = Value::from_iter(of_run.filter_map(|name| arguments.remove_entry(name)));
    arguments.insert("tool".into(), tool.short_name().into());
    run["steps"] = json!([arguments]);
    Ok((Tool::find("steps")?, run))
}
