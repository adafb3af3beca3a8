//! `call`: one tool call from a shell.

use std::ffi::OsString;
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::process::ExitCode;

use protocol::{Error, Rendering, Reply, TOOLS, Tool, wire};
use serde_json::Value;

use crate::headless::Name;
use crate::lazy_client::{self, HostLocation};
use crate::{exit_code, print, system};

pub fn help() -> String {
    let names: Vec<_> = TOOLS.iter().map(Tool::short_name).collect();
    format!("Tools: {}\n\n{}", names.join(", "), exit_code::HELP)
}

pub fn run(tool: &str, json: Option<OsString>, desktop: Option<Name>) -> ExitCode {
    let (tool, arguments) = match Tool::find(tool).and_then(|tool| Ok((tool, arguments(json)?))) {
        Ok(request) => request,
        Err(error) => {
            print(Reply::failed(error).data);
            return exit_code::USAGE.into();
        }
    };
    let connected = match HostLocation::of(desktop) {
        Ok(HostLocation::Named(name)) => lazy_client::reach_named(&name),
        other => other.and_then(|_| system::connect_for_call()),
    };
    let reply = match connected {
        Ok(client) => client.call(tool, arguments, Rendering::Json),
        Err(error) => tool.effect(&arguments).rejection(error),
    };
    print(reply.json());
    exit_code::of(&reply).into()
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
