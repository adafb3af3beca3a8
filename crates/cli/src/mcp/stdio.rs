//! MCP's lines on standard input and output.
//!
//! The SDK's own transport drops a line that it cannot parse, which leaves the caller waiting. This
//! one answers it with the cause, under the request's id wherever that can be found.

use std::io::{self, BufRead, Read, Write};

use protocol::{Code, Error, wire};
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::sync::oneshot;

/// How much of a line that is too long is kept, to find an id that comes at its end.
const SEARCHED_FOR_ID: usize = 4 * wire::MAX_FRAME;

pub struct StdioTransport(Receiver<ClientJsonRpcMessage>);

impl StdioTransport {
    /// Starts reading standard input. Also returns a receiver that resolves when the input has
    /// ended.
    pub fn open() -> (Self, oneshot::Receiver<()>) {
        let (sender, messages) = channel(16);
        let (at_end, ended) = oneshot::channel();
        std::thread::spawn(move || {
            let _broken = read_lines(sender);
            at_end.send(())
        });
        (Self(messages), ended)
    }
}

impl Transport<RoleServer> for StdioTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = tokio::task::spawn_blocking(move || write_line(&message));
        async { written.await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_line(message: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

fn read_lines(messages: Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(SEARCHED_FOR_ID as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        match parse(line.trim_ascii()) {
            Ok(Some(message)) => messages.blocking_send(message).map_err(io::Error::other)?,
            Ok(None) => {}
            Err(error) => {
                let mut answer = json!({ "jsonrpc": "2.0", "error": error });
                // MCP has no null id, unlike JSON-RPC.
                if let Some(id) = wire::id_of::<RequestId>(&line) {
                    answer["id"] = json!(id);
                }
                write_line(&answer)?;
            }
        }
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
    }
}

/// Parses one line. Returns None for a line that needs neither handling nor an answer.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
    if line.is_empty() {
        return Ok(None);
    }
    if line.len() > wire::MAX_FRAME {
        return Err(fault(ErrorCode::INVALID_REQUEST, wire::too_large()));
    }
    let mut message: Value =
        wire::decode(line).map_err(|error| fault(ErrorCode::PARSE_ERROR, error))?;
    let has = |field| message.get(field).is_some();
    // We ask nothing, so an answer is an echo, and answering that could go on for ever.
    if !has("method") && (has("result") || has("error")) {
        return Ok(None);
    }
    let is_notification = has("method") && !has("id");
    if message["method"] == "tools/call" && !is_notification {
        check_call(&mut message).map_err(|error| fault(ErrorCode::INVALID_PARAMS, error))?;
    }
    match serde_json::from_value(message) {
        Ok(request @ ClientJsonRpcMessage::Request(_)) => Ok(Some(request)),
        parsed if is_notification => Ok(parsed.ok()),
        _ => {
            let shape = "A request is one object with `jsonrpc` \"2.0\", a string or integer `id`, \
                         a string `method` and an object as `params`.";
            Err(fault(ErrorCode::INVALID_REQUEST, Error::new(Code::MalformedRequest, shape)))
        }
    }
}

/// Checks the shape of a `tools/call`, and turns its arguments into an object. The SDK reports a
/// call of the wrong shape as an unknown method, which does not name the cause.
fn check_call(message: &mut Value) -> Result<(), Error> {
    if !message["params"]["name"].is_string() {
        return Err(Error::invalid("`params.name` must be the name of a tool."));
    }
    let arguments = &mut message["params"]["arguments"];
    if let Some(quoted) = arguments.as_str() {
        *arguments = wire::decode(quoted.as_bytes()).unwrap_or(Value::Bool(false));
    }
    match arguments {
        Value::Null => *arguments = json!({}),
        Value::Object(_) => {}
        _ => return Err(Error::invalid("`params.arguments` must be a JSON object.")),
    }
    Ok(())
}

fn fault(code: ErrorCode, error: Error) -> ErrorData {
    ErrorData::new(code, error.to_string(), Some(json!(error)))
}
