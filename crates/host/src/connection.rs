//! One client: its handshake, its requests, and a thread for each of its calls.

use std::any::Any;
use std::collections::HashMap;
use std::io::{self, BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use engine::{Caller, TraceScope, TraceSubscription};
use parking_lot::Mutex;
use peer::Peer;
use platform::StopToken;
use protocol::timing::{HANDSHAKE_LIMIT, STEPWISE_RUN_LIMIT, TRACE_WRITE_LIMIT};
use protocol::wire::{self, Frames, ToClient, ToHost};
use protocol::{Code, Effect, Error, Outcome, Reply, Tool};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::backend::ToolCall;
use crate::call_policy::{CallPolicy, Origin, StepSink};
use crate::calls::RequestKey;
use crate::diagnostics::CallTrace;
use crate::process;
use crate::server::Server;

struct Connection {
    server: Arc<Server>,
    number: u64,
    agent: Arc<Agent>,
    /// The process from which the agent was sought.
    caller: i32,
    output: Arc<Output>,
    traces: Mutex<HashMap<u64, TraceSubscription>>,
}

/// The socket's writing side. A client that does not read blocks only its own threads here, and
/// they hold no lane by then.
struct Output(Mutex<Arc<UnixStream>>);

impl Output {
    fn send(&self, message: &ToClient) {
        self.write(&wire::encode(message).unwrap_or_default());
    }

    /// Writes a frame. Nothing may follow a part of one, so a failure ends the connection.
    fn write(&self, frame: &[u8]) {
        let stream = self.0.lock();
        if stream.as_ref().write_all(frame).is_err() {
            // One by one, since macOS shuts neither side for `Both` once reading is shut.
            let _ = [Shutdown::Read, Shutdown::Write].map(|side| stream.shutdown(side));
        }
    }
}

/// Serves one client, and returns when it has gone.
pub fn serve(server: &Arc<Server>, number: u64, stream: &Arc<UnixStream>, peer: &Peer) {
    // An app gives its client any name, which must not be taken for the agent's.
    let caller = server.embedder().and_then(|_| process::parent(peer.pid)).unwrap_or(peer.pid);
    let (agent, output) =
        (Arc::new(Agent::behind(caller)), Arc::new(Output(Mutex::new(stream.clone()))));
    if peer.is_running() {
        let (server, traces) = (server.clone(), Mutex::default());
        let connection = Arc::new(Connection { server, number, agent, caller, output, traces });
        let _broken = connection.read_requests(stream);
        let _ = connection.server.set_takeover(number, false);
        connection.traces.lock().clear();
    }
}

impl Connection {
    fn read_requests(self: &Arc<Self>, stream: &UnixStream) -> io::Result<()> {
        let mut frames = Frames::new(BufReader::new(stream));
        stream.set_read_timeout(Some(HANDSHAKE_LIMIT))?;
        if let Err(error) = frames.read()?.and_then(|json| self.handshake(&json)) {
            self.send(&ToClient::Error { id: None, error });
            return Ok(());
        }
        stream.set_read_timeout(None)?;
        loop {
            let frame = frames.read()?;
            let request = frame.as_deref().map_err(Error::clone).and_then(wire::decode);
            // Under a running call's id, an error would say of that call that nothing was done.
            let id = frame.ok().and_then(|json| wire::id_of(&json)).filter(|id| !self.runs(*id));
            if let Err(error) = request.and_then(|request| self.handle(request)) {
                self.send(&ToClient::Error { id, error });
            }
        }
    }

    fn handshake(&self, json: &[u8]) -> Result<(), Error> {
        let Ok(ToHost::Hello { capabilities }) = serde_json::from_value(wire::decode(json)?) else {
            let message = format!("The first message must be a hello with {}.", wire::CAPABILITY);
            return Err(Error::new(Code::ProtocolMismatch, message));
        };
        if wire::is_older(&capabilities) {
            let program = self.server.admission.client.as_ref().map(|path| path.display());
            let program = program.map_or("desktop-tools".to_owned(), |path| path.to_string());
            let socket = self.server.config.embedding.as_ref().map(|it| it.socket.display());
            let option = socket.map(|socket| format!(" --socket {socket}")).unwrap_or_default();
            let hint = format!(
                "Register `{program} mcp{option}` as the MCP server, and restart the agent."
            );
            return Err(Error::from(Code::ClientOutdated).with_hint(hint));
        }
        wire::agree(&capabilities)?;
        self.send(&ToClient::Hello {
            capabilities: vec![wire::CAPABILITY.to_owned()],
            deadline_ms: self.server.config.deadline.as_millis().try_into().unwrap_or(u64::MAX),
        });
        Ok(())
    }

    fn handle(self: &Arc<Self>, request: ToHost) -> Result<(), Error> {
        let server = &self.server;
        match request {
            ToHost::Call { id, .. } if self.runs(id) => {
                let message = format!("The call with the id {id} is still running.");
                return Err(Error::new(Code::MalformedRequest, message));
            }
            ToHost::Call { id, tool, arguments, rendering, label, stepwise } => {
                let call = ToolCall { tool: Tool::find(&tool)?, arguments, rendering };
                let output = self.output.clone();
                let tell: StepSink =
                    Arc::new(move |step| output.send(&ToClient::Step { id, step }));
                let steps = (stepwise && call.tool.takes("steps")).then_some(tell);
                let origin = Origin { pid: self.caller, connection: self.number, label, steps };
                let policy = Arc::new(CallPolicy::new(
                    server,
                    &self.agent,
                    origin,
                    call.tool,
                    &call.arguments,
                ));
                if let Err(error) = self.start(id, call, &policy) {
                    let mut reply = policy.effect.rejection(error);
                    policy.conclude(&mut reply);
                    self.reply(id, reply, &policy.trace);
                }
            }
            ToHost::Cancel { id } => {
                server.calls.cancel(|call| call == self.request_key(id));
                // That withdraws the call's question to the person.
                server.view_changes.notify();
            }
            ToHost::Trace { id, everyone } => self.start_trace(id, everyone)?,
            ToHost::EndTrace { id } => {
                drop(self.traces.lock().remove(&id));
                self.send(&ToClient::Done { id, result: Value::Null });
            }
            ToHost::Takeover { id, held } => {
                server.set_takeover(self.number, held)?;
                self.send(&ToClient::Done { id, result: Value::Null });
            }
            ToHost::Status { id } => {
                self.send(&ToClient::Status { id, status: server.status(&self.agent) });
            }
            ToHost::AdminRequest { id, request } => {
                self.send(&ToClient::Done { id, result: server.run_admin_request(&request)? });
            }
            ToHost::Stop if server.embedder().is_some() => {
                return Err(Error::new(
                    Code::Unsupported,
                    "Only the app that embeds this host stops it.",
                ));
            }
            ToHost::Stop => server.stopper.stop(),
            ToHost::Hello { .. } => {
                return Err(Error::new(Code::MalformedRequest, "The handshake is over."));
            }
        }
        Ok(())
    }

    fn request_key(&self, id: u64) -> RequestKey {
        RequestKey { connection: self.number, id }
    }

    fn runs(&self, id: u64) -> bool {
        self.server.calls.is_running(self.request_key(id))
    }

    fn start(
        self: &Arc<Self>,
        id: u64,
        call: ToolCall,
        policy: &Arc<CallPolicy>,
    ) -> Result<(), Error> {
        let Server { calls, config, .. } = &*self.server;
        let only_reads = policy.effect.only_reads();
        self.server.approve(&self.agent, !only_reads)?;
        #[cfg(target_os = "linux")]
        self.server.accessibility.keep_on(config, &*self.server.backend);
        policy.refuse_takeover()?;
        let stop = StopToken::after(match policy.progress() {
            Some(_) => STEPWISE_RUN_LIMIT,
            None => config.deadline + call.tool.extra_time(&call.arguments),
        });
        calls.admit(self.request_key(id), stop.clone(), only_reads, policy.shown_name())?;
        self.server.view_changes.notify();
        let (connection, policy) = (self.clone(), policy.clone());
        let thread = std::thread::Builder::new().name(call.tool.short_name().into());
        thread.spawn(move || connection.run(id, call, &policy, &stop)).map(drop).map_err(|cause| {
            calls.settled(self.request_key(id));
            calls.answered(self.request_key(id));
            Error::new(Code::HostBusy, format!("The host cannot start a thread: {cause}."))
        })
    }

    fn run(&self, id: u64, call: ToolCall, policy: &Arc<CallPolicy>, stop: &StopToken) {
        let Server { calls, backend, .. } = &*self.server;
        let work = || policy.trace.in_scope(|| backend.call(policy.clone(), call, stop));
        let mut reply = catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|panic| after_panic(policy.effect, &*panic));
        policy.conclude(&mut reply);
        calls.settled(self.request_key(id));
        self.reply(id, reply, &policy.trace);
        calls.answered(self.request_key(id));
    }

    fn reply(&self, id: u64, reply: Reply, trace: &CallTrace) {
        let (outcome, action) = (reply.outcome, reply.data["action"].clone());
        match wire::encode(&ToClient::Reply { id, reply }) {
            Ok(frame) => self.output.write(&frame),
            Err(_) => {
                trace.in_scope(|| tracing::warn!("the result is too large to send"));
                let mut reply = too_large(outcome, &action);
                reply.identify_failure(trace.id());
                self.send(&ToClient::Reply { id, reply });
            }
        }
    }

    fn start_trace(&self, id: u64, everyone: bool) -> Result<(), Error> {
        let Server { config, backend, .. } = &*self.server;
        if everyone && !config.private_desktop {
            let message = "Only a private desktop shows the calls of other agents.";
            return Err(Error::new(Code::Unsupported, message).with_hint(
                "Start one with `desktop-tools headless start NAME`, and pass `--desktop NAME`.",
            ));
        }
        let scope = match everyone {
            true => TraceScope::Everyone,
            false => TraceScope::Connection { number: self.number, agent: self.agent.key.clone() },
        };
        let attached =
            backend.desktop().and_then(|_| Ok(backend.attached().ok_or(Code::NoDisplay)?))?;
        // Calls wait for a trace that is not read, so its reader must not be waited for without end.
        let _ = self.output.0.lock().set_write_timeout(Some(TRACE_WRITE_LIMIT));
        let mut traces = self.traces.lock();
        if !traces.is_empty() {
            return Err(Error::new(Code::MalformedRequest, "This connection has a trace already."));
        }
        let output = self.output.clone();
        let sink = move |event| output.send(&ToClient::Trace { id, event });
        let (server, agent) = (self.server.clone(), self.agent.clone());
        let rules =
            move || Ok(server.app_rules(&agent, &Mutex::default())?.map(|it| Box::new(it) as _));
        traces.insert(id, attached.engine.trace(scope, Box::new(rules), Box::new(sink))?);
        self.send(&ToClient::Tracing { id });
        Ok(())
    }

    fn send(&self, message: &ToClient) {
        self.output.send(message);
    }
}

fn after_panic(effect: Effect, panic: &(dyn Any + Send)) -> Reply {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
    let error = Error::new(Code::HostFault, format!("The call panicked: {cause:.300}."));
    if effect.has_outcome() { Reply::unknown(error) } else { Reply::failed(error) }
}

/// What is left of a reply that fits no frame. An action's outcome must survive.
fn too_large(outcome: Option<Outcome>, action: &Value) -> Reply {
    let error = Error::from(Code::ResultTooLarge);
    if outcome.is_none() {
        return Reply::failed(error);
    }
    let data = json!({ "action": action, "observation_error": error });
    Reply { outcome, data, outline: None, image: None, is_unmet: false }
}
