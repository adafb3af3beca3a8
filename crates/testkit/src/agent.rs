//! A small MCP client, which shares no code with the server that it tests.

use std::cell::Cell;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use crate::lines::Lines;
use crate::reply::merged;
use crate::{App, Process, Reply};

thread_local! {
    /// Whether a call has asked for the foreground on Wayland, since the last assertion about the
    /// person.
    pub(crate) static HAS_TAKEN_THE_FOREGROUND: Cell<bool> = const { Cell::new(false) };
    /// Whether a result has reported borrowing the focus, since the last assertion about the
    /// person.
    pub(crate) static HAS_BORROWED_THE_FOCUS: Cell<bool> = const { Cell::new(false) };
}

/// Identifies a request that is under way.
#[derive(Clone, Copy, Debug)]
pub struct CallId(u64);

/// A client of one MCP server, through which a test calls tools.
pub struct Agent {
    /// The MCP server.
    pub server: Process,
    lines: Lines,
    next_id: AtomicU64,
}

impl Agent {
    /// Starts an MCP server and completes the handshake.
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let agent = Self::without_handshake(command);
        let client = json!({"name": "testkit", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        let answer = agent.response(agent.request("initialize", hello));
        assert!(answer["result"].is_object(), "the handshake failed: {answer}");
        agent.notify("notifications/initialized", json!({}));
        agent
    }

    #[track_caller]
    pub fn without_handshake(command: &mut Command) -> Self {
        let (server, lines) = Lines::start(command, "it");
        Self { server, lines, next_id: AtomicU64::new(1) }
    }

    /// Calls `desktop_TOOL`.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        let call = json!({"name": format!("desktop_{tool}"), "arguments": arguments});
        Reply { call, ..self.finish(self.begin(tool, arguments)) }
    }

    /// Inspects the app's window, which must succeed.
    #[track_caller]
    pub fn inspect(&self, app: &App) -> Reply {
        self.inspect_with(app, json!({}))
    }

    #[track_caller]
    pub fn inspect_with(&self, app: &App, options: Value) -> Reply {
        self.call("inspect", app.target(options)).succeeded()
    }

    /// Calls an action on the snapshot that `seen` holds.
    #[track_caller]
    pub fn act(&self, tool: &str, seen: &Reply, arguments: Value) -> Reply {
        self.call(tool, merged(json!({"snapshot": seen.snapshot()}), arguments))
    }

    #[track_caller]
    pub fn begin_act(&self, tool: &str, seen: &Reply, arguments: Value) -> CallId {
        self.begin(tool, merged(json!({"snapshot": seen.snapshot()}), arguments))
    }

    /// Starts a call without waiting for its result.
    #[track_caller]
    pub fn begin(&self, tool: &str, arguments: Value) -> CallId {
        if crate::compositor().is_some() && arguments["foreground"] == true {
            HAS_TAKEN_THE_FOREGROUND.set(true);
        }
        self.request(
            "tools/call",
            json!({"name": format!("desktop_{tool}"), "arguments": arguments}),
        )
    }

    #[track_caller]
    pub fn finish(&self, call: CallId) -> Reply {
        let reply = Reply::from_response(&self.response(call));
        if reply["action"]["focus_restoration"] == "restored" {
            HAS_BORROWED_THE_FOCUS.set(true);
        }
        reply
    }

    /// A call's result, if it has come.
    pub fn result_so_far(&self, call: CallId) -> Option<Reply> {
        self.lines
            .with(|lines| lines.iter().find(|line| line["id"] == call.0).map(Reply::from_response))
    }

    #[track_caller]
    pub fn cancel(&self, call: CallId) {
        self.notify("notifications/cancelled", json!({"requestId": call.0}));
    }

    pub fn close_input(&self) {
        self.lines.close_input();
    }

    #[track_caller]
    pub fn request(&self, method: &str, params: Value) -> CallId {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        self.send_line(
            &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
        );
        CallId(id)
    }

    #[track_caller]
    pub fn notify(&self, method: &str, params: Value) {
        self.send_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    #[track_caller]
    pub fn send_line(&self, line: &str) {
        self.lines.send(line);
    }

    /// Waits for the whole JSON-RPC response to a request.
    #[track_caller]
    pub fn response(&self, call: CallId) -> Value {
        self.message(|line| line["id"] == call.0)
    }

    /// Takes the first message from the server that is `wanted`.
    #[track_caller]
    pub fn message(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        match self.lines.take(wanted) {
            Ok(message) => message,
            Err(why) => panic!("the MCP server did not answer: {why:.2000}"),
        }
    }
}
