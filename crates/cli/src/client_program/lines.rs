//! `client --serve`: requests and answers as lines of JSON, over one kept connection.
//!
//! An answer with `error` always means that nothing was sent.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};
use std::sync::mpsc;

use client::Canceller;
use parking_lot::Mutex;
use protocol::{Code, Error, Rendering, Reply, Tool, wire};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::lazy_client::LazyClient;
use crate::{mcp, print};

/// How much of a line that is too long is kept, to find an id that comes at its end.
const SEARCHED_FOR_ID: u64 = 4 * wire::MAX_FRAME as u64;

#[derive(Deserialize)]
struct InputLine {
    id: Option<Value>,
    tool: Option<String>,
    #[serde(default)]
    arguments: Value,
    rendering: Option<Rendering>,
    cancel: Option<Value>,
}

struct ToolRequest {
    id: Value,
    tool: &'static Tool,
    arguments: Value,
    rendering: Rendering,
}

enum RequestState {
    Queued,
    Cancelled,
    Sent(Canceller),
}

impl RequestState {
    fn cancel(&mut self) {
        match self {
            Self::Sent(call) => call.cancel(),
            _ => *self = Self::Cancelled,
        }
    }
}

struct LineServer<'a> {
    connection: &'a LazyClient,
    open: Mutex<HashMap<Value, RequestState>>,
}

/// Answers the requests on standard input. Returns when the input has ended and every request has
/// its answer.
pub fn serve(connection: &LazyClient) -> Result<(), Error> {
    connection.client(None)?;
    let server = &LineServer { connection, open: Mutex::default() };
    std::thread::scope(|threads| {
        let (actions, queue) = mpsc::channel();
        threads.spawn(|| queue.into_iter().for_each(|request| server.answer(request)));
        for line in std::iter::from_fn(next_line) {
            // Under a running call's id, an error would say of that call that nothing was sent.
            let id = wire::id_of::<Value>(&line).filter(|id| !server.open.lock().contains_key(id));
            match server.take(line.trim_ascii()) {
                Ok(Some(read)) if read.tool.effect(&read.arguments).only_reads() => {
                    drop(threads.spawn(|| server.answer(read)))
                }
                Ok(Some(action)) => drop(actions.send(action)),
                Ok(None) => {}
                // Null tells it from the error of a client that never connected, which has no id.
                Err(error) => print(json!({ "id": id, "error": error })),
            }
        }
        // The caller may have crashed, and what it had queued must not happen without it.
        server.open.lock().values_mut().for_each(RequestState::cancel);
    });
    Ok(())
}

fn next_line() -> Option<Vec<u8>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    input.by_ref().take(SEARCHED_FOR_ID).read_until(b'\n', &mut line).ok().filter(|it| *it > 0)?;
    if !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(line)
}

impl LineServer<'_> {
    fn take(&self, line: &[u8]) -> Result<Option<ToolRequest>, Error> {
        if line.len() > wire::MAX_FRAME {
            return Err(wire::too_large());
        }
        if line.is_empty() {
            return Ok(None);
        }
        let malformed = |message: &str| Err(Error::new(Code::MalformedRequest, message));
        let mut open = self.open.lock();
        match wire::decode(line)? {
            InputLine { cancel: Some(id), .. } => {
                open.get_mut(&id).into_iter().for_each(RequestState::cancel);
                Ok(None)
            }
            InputLine { id: Some(id), .. } if open.contains_key(&id) => {
                malformed(&format!("The call with the id {:.60} is still running.", id.to_string()))
            }
            InputLine { id: Some(id), tool: Some(tool), arguments, rendering, .. } => {
                let (tool, rendering) = (Tool::find(&tool)?, rendering.unwrap_or_default());
                open.insert(id.clone(), RequestState::Queued);
                Ok(Some(ToolRequest { id, tool, arguments, rendering }))
            }
            _ => malformed("A line has `id` and `tool`, or `cancel`."),
        }
    }

    fn answer(&self, request: ToolRequest) {
        let id = request.id.clone();
        let reply = self.call(request);
        self.open.lock().remove(&id);
        print(match reply {
            Ok(reply) => json!({ "id": id, "result": mcp::result(reply) }),
            Err(error) => json!({ "id": id, "error": error }),
        });
    }

    fn call(
        &self,
        ToolRequest { id, tool, arguments, rendering }: ToolRequest,
    ) -> Result<Reply, Error> {
        let client = self.connection.client(None)?;
        let mut open = self.open.lock();
        if let Some(RequestState::Cancelled) = open.get(&id) {
            return Ok(tool.effect(&arguments).rejection(Code::Cancelled.into()));
        }
        let call = client.send(tool, arguments, rendering);
        open.insert(id, RequestState::Sent(call.canceller()));
        drop(open);
        Ok(call.wait())
    }
}
