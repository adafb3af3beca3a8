//! The Rust client of the host's socket: one kept connection, and any number of calls at once.
//!
//! It never sends anything twice. An action whose request was written and whose reply is lost is
//! `unknown`; one whose request could not be written is `refused`.

mod channel;
mod handshake;
mod trace;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use protocol::timing::{HOST_ANSWER_LIMIT, HOST_STOP_LIMIT};
use protocol::wire::{self, AdminRequest, Status, StepEnd, ToClient, ToHost};
use protocol::{Code, Effect, Error, Rendering, Reply, Tool};
use serde_json::Value;

use channel::Channel;
use handshake::Trust;
pub use handshake::connect as find_peer;
pub use trace::Tracing;

/// A connection. Dropping it cancels its calls.
pub struct Client {
    channel: Arc<Channel>,
    deadline: Duration,
    label: Option<String>,
}

impl Client {
    /// Connects to the host of a state folder, such as [`wire::state_folder`].
    pub fn connect(state: &Path) -> Result<Self, Error> {
        Self::open(&wire::socket_path(state)?, Trust::ThisProgram)
    }

    /// Connects to a host in any program of this user, such as an app that embeds one.
    pub fn connect_to(socket: &Path) -> Result<Self, Error> {
        Self::open(socket, Trust::AnyProgram)
    }

    fn open(socket: &Path, trust: Trust) -> Result<Self, Error> {
        let (stream, deadline) = handshake::open(socket, trust)?;
        let label = std::env::var(wire::LABEL_VARIABLE).ok();
        Ok(Self { channel: Channel::start(stream)?, deadline, label })
    }

    /// Gives the agent a name for the tray and the log, unless the environment has. It grants nothing.
    #[must_use]
    pub fn labelled(mut self, label: Option<String>) -> Self {
        self.label = self.label.take().or(label);
        self
    }

    /// Whether the connection is open. One that is closed stays so; connect again for further
    /// calls.
    pub fn is_open(&self) -> bool {
        self.channel.is_open()
    }

    pub fn call(&self, tool: &'static Tool, arguments: Value, rendering: Rendering) -> Reply {
        self.send(tool, arguments, rendering).wait()
    }

    /// Starts a call without waiting for its reply.
    pub fn send(&self, tool: &'static Tool, arguments: Value, rendering: Rendering) -> PendingCall {
        self.begin(tool, arguments, rendering, false)
    }

    /// Starts a run of any number of steps, which [`PendingCall::follow`] reports one by one.
    pub fn send_stepwise(&self, tool: &'static Tool, arguments: Value) -> PendingCall {
        self.begin(tool, arguments, Rendering::Outline, true)
    }

    fn begin(
        &self,
        tool: &'static Tool,
        arguments: Value,
        rendering: Rendering,
        stepwise: bool,
    ) -> PendingCall {
        let id = self.channel.next_id();
        let patience = self.deadline + tool.extra_time(&arguments) + HOST_ANSWER_LIMIT;
        let (label, effect) = (self.label.clone(), tool.effect(&arguments));
        let request =
            ToHost::Call { id, tool: tool.name.to_owned(), arguments, rendering, label, stepwise };
        PendingCall {
            tool,
            effect,
            answer: self.channel.ask(id, &request),
            sent: Instant::now(),
            patience,
            canceller: Canceller { channel: self.channel.clone(), id },
        }
    }

    pub fn status(&self) -> Result<Status, Error> {
        let id = self.channel.next_id();
        match self
            .channel
            .ask(id, &ToHost::Status { id })?
            .recv_timeout(HOST_ANSWER_LIMIT)
            .map_err(no_answer)?
        {
            ToClient::Status { status, .. } => Ok(status),
            ToClient::Error { error, .. } => Err(error),
            _ => Err(Code::ProtocolMismatch.into()),
        }
    }

    /// Has the host run the request, which for a diagnosis can take as long as a call.
    pub fn run_admin_request(&self, request: AdminRequest) -> Result<Value, Error> {
        let id = self.channel.next_id();
        self.have_done(id, &ToHost::AdminRequest { id, request })
    }

    /// Shuts all agents out of a private desktop, or lets them in again.
    pub fn set_takeover(&self, held: bool) -> Result<(), Error> {
        let id = self.channel.next_id();
        self.have_done(id, &ToHost::Takeover { id, held }).map(drop)
    }

    fn have_done(&self, id: u64, request: &ToHost) -> Result<Value, Error> {
        let answer = self.channel.ask(id, request)?;
        match answer.recv_timeout(self.deadline + HOST_ANSWER_LIMIT).map_err(no_answer)? {
            ToClient::Done { result, .. } => Ok(result),
            ToClient::Error { error, .. } => Err(error),
            _ => Err(Code::ProtocolMismatch.into()),
        }
    }

    /// Stops the host, and returns when another may start.
    pub fn stop(&self) -> Result<(), Error> {
        let never_answered = self.channel.ask(self.channel.next_id(), &ToHost::Stop)?;
        match never_answered.recv_timeout(HOST_STOP_LIMIT) {
            Err(RecvTimeoutError::Disconnected) => Ok(()),
            _ => Err(no_answer(RecvTimeoutError::Timeout)),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.channel.close();
    }
}

/// A call under way.
pub struct PendingCall {
    tool: &'static Tool,
    effect: Effect,
    /// Where the answer will arrive. An error here means that the request never left.
    answer: Result<Receiver<ToClient>, Error>,
    sent: Instant,
    /// How long the host may be silent.
    patience: Duration,
    canceller: Canceller,
}

impl PendingCall {
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    pub fn wait(self) -> Reply {
        self.follow(drop)
    }

    /// Waits for the reply, and passes on each step of a stepwise run meanwhile.
    pub fn follow(self, mut each: impl FnMut(StepEnd)) -> Reply {
        let answer = match self.answer {
            Ok(answer) => answer,
            Err(error) => return self.effect.rejection(error),
        };
        let mut latest = answer.recv_timeout(self.sent + self.patience - Instant::now());
        while let Ok(ToClient::Step { step, .. }) = latest {
            each(step);
            latest = answer.recv_timeout(self.patience);
        }
        let error = match latest {
            Ok(ToClient::Reply { reply, .. }) => return reply,
            Ok(ToClient::Error { error, .. }) if error.code == Code::UnknownTool => {
                let message = format!("The running host is too old for {}.", self.tool.name);
                return self.effect.rejection(Error::new(Code::ProtocolMismatch, message));
            }
            Ok(ToClient::Error { error, .. }) => return self.effect.rejection(error),
            Ok(_) => Code::ProtocolMismatch.into(),
            Err(cause) => no_answer(cause),
        };
        // A frozen host that wakes must not start what the caller has given up on.
        self.canceller.cancel();
        if !self.effect.has_outcome() {
            return Reply::failed(error);
        }
        Reply::unknown(
            error.with_hint("Do not repeat it. Call desktop_inspect to see what landed."),
        )
    }
}

/// Cancels one call from any thread. The call still gets its reply, which says how far it came.
#[derive(Clone)]
pub struct Canceller {
    channel: Arc<Channel>,
    id: u64,
}

impl Canceller {
    pub fn cancel(&self) {
        // A connection that is broken has cancelled its calls already.
        let _ = self.channel.send(&ToHost::Cancel { id: self.id });
    }
}

fn no_answer(cause: RecvTimeoutError) -> Error {
    let message = match cause {
        RecvTimeoutError::Timeout => "The host did not answer in time.",
        RecvTimeoutError::Disconnected => "The connection to the host broke before it answered.",
    };
    Error::new(Code::HostNotServing, message)
}
