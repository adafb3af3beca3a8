//! `client`: the host's tools for a program that runs this one, as the Node package does.

mod lines;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use client::Client;
use protocol::{Code, Error, Rendering, Tool, wire};
use serde_json::json;

use crate::lazy_client::{self, HostLocation, LazyClient};
use crate::{call, mcp, print};

#[derive(clap::Args)]
#[command(
    override_usage = "desktop-tools-client SOCKET desktop_TOOL    (arguments on standard input)
       desktop-tools-client SOCKET --serve
       desktop-tools-client [SOCKET] status|repair"
)]
pub struct ClientArguments {
    /// The host's socket
    socket: PathBuf,
    /// A tool's whole name, `status` or `repair`
    request: Option<String>,
    /// Take one request a line, and answer each with a line
    #[arg(long, conflicts_with = "request")]
    serve: bool,
    /// What the tray and the log call the agent
    #[arg(long)]
    name: Option<String>,
    /// Has no effect, since results are always whole
    #[arg(long)]
    verbose: bool,
}

impl ClientArguments {
    /// Without one, the first word is the request.
    pub fn has_socket(&self) -> bool {
        self.serve || self.request.is_some()
    }
}

pub fn run(ClientArguments { socket, request, serve, name, .. }: ClientArguments) -> ExitCode {
    let connection = LazyClient::new(HostLocation::At(socket.clone()), name);
    let done = match (request.as_deref(), socket.to_str()) {
        _ if serve => lines::serve(&connection),
        (Some(tool), _) if tool.starts_with("desktop_") => call_once(&connection, tool),
        (Some(word), _) => return report(Some(&socket), word),
        (None, Some(word @ ("status" | "repair"))) => return report(None, word),
        (None, _) => {
            Err(Error::invalid("After the socket, give a tool, --serve, status or repair."))
        }
    };
    done.map_or_else(|error| fail(&json!({ "error": error })), |()| ExitCode::SUCCESS)
}

fn call_once(connection: &LazyClient, tool: &str) -> Result<(), Error> {
    let (tool, arguments) = (Tool::find(tool)?, call::arguments(Some("-".into()))?);
    let reply = connection.client(None)?.call(tool, arguments, Rendering::Json);
    print(json!({ "result": mcp::result(reply) }));
    Ok(())
}

fn report(socket: Option<&Path>, word: &str) -> ExitCode {
    let data = || {
        let state = wire::state_folder();
        let usual = state.clone().and_then(|state| wire::socket_path(&state));
        let socket = socket.map_or(usual.clone(), |socket| Ok(socket.to_owned()))?;
        let reached = match (word, Client::connect_to(&socket)) {
            ("status", reached) => reached,
            ("repair", Err(error))
                if error.code == Code::HostNotRunning && usual.as_ref() == Ok(&socket) =>
            {
                Ok(lazy_client::reach_or_start(&state?)?)
            }
            ("repair", reached) => Ok(reached?),
            _ => return Err(outdated(word)),
        };
        Ok(match reached.and_then(|client| client.status()) {
            Ok(host) => json!({ "reach": "serving", "socket": host.socket, "host": host }),
            Err(error) => {
                let reach = if error.code == Code::HostNotRunning { "missing" } else { "refused" };
                json!({ "reach": reach, "socket": socket.to_string_lossy(), "error": error })
            }
        })
    };
    match data() {
        Ok(data) => print(json!({ "success": true, "data": data })),
        Err(error) => return fail(&json!({ "success": false, "error": error })),
    }
    ExitCode::SUCCESS
}

/// The error for a tool's name without `desktop_`. Callers that leave the prefix out expect results
/// of another shape.
fn outdated(word: &str) -> Error {
    let message = format!(
        "{word:.60?} is no request of this client. Name a tool in full, such as desktop_apps, or \
         register desktop-tools-mcp as the MCP server."
    );
    Error::new(Code::ClientOutdated, message)
}

fn fail(answer: &serde_json::Value) -> ExitCode {
    print(answer);
    ExitCode::FAILURE
}
