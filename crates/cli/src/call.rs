//! `call`: one tool call from a shell.

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::process::ExitCode;

use protocol::{Error, Outcome, Rendering, Reply, TOOLS, Tool, wire};
use serde_json::Value;

use crate::{print, system};

const USAGE: u8 = 2;

pub fn help() -> String {
    let names: Vec<_> = TOOLS.iter().map(Tool::short_name).collect();
    let codes = "0 completed or read, 1 error, 2 usage, 3 refused, 4 unknown";
    format!("Tools: {}\n\nExit codes: {codes}", names.join(", "))
}

pub fn run(tool: &str, json: Option<OsString>) -> ExitCode {
    let (tool, arguments) = match Tool::find(tool).and_then(|tool| Ok((tool, arguments(json)?))) {
        Ok(request) => request,
        Err(error) => {
            print(Reply::failed(error).data);
            return USAGE.into();
        }
    };
    let reply = match system::connect_for_call() {
        Ok(client) => client.call(tool, arguments, Rendering::Json),
        Err(error) => tool.effect(&arguments).rejection(error),
    };
    print(reply.json());
    ExitCode::from(match reply.outcome {
        Some(Outcome::Refused) => 3,
        Some(Outcome::Unknown) => 4,
        Some(Outcome::Completed) | None => u8::from(reply.is_error()),
    })
}

pub fn arguments(given: Option<OsString>) -> Result<Value, Error> {
    let mut json = given.unwrap_or_default().into_vec();
    if json == b"-" {
        json.clear();
        let mut input = std::io::stdin().take(wire::MAX_FRAME as u64 + 1);
        input
            .read_to_end(&mut json)
            .map_err(|cause| Error::invalid(format!("Standard input cannot be read: {cause}.")))?;
    }
    if json.len() > wire::MAX_FRAME {
        return Err(wire::too_large());
    }
    if json.trim_ascii().is_empty() { Ok(Value::Null) } else { wire::decode(&json) }
}
