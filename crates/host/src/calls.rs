//! The calls that are running, so that they can be limited, cancelled and drained.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use platform::StopToken;
use protocol::timing::{
    AGENT_ACTIVE_TIME, SHUTDOWN_CANCEL_LIMIT, SHUTDOWN_FINISH_LIMIT, SHUTDOWN_REPLY_LIMIT,
};
use protocol::{Code, Error};

pub const MAX_CALLS_PER_CONNECTION: usize = 64;

/// Names a running call by its connection, and the id that the client gave it there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RequestKey {
    pub connection: u64,
    pub id: u64,
}

struct RunningCall {
    stop: StopToken,
    read_only: bool,
    agent: String,
}

#[derive(Default)]
struct CallTable {
    running: HashMap<RequestKey, RunningCall>,
    /// For each connection, the calls whose replies are not written yet, running ones included.
    unanswered: HashMap<u64, usize>,
    /// When each agent's latest call ended.
    last_active: HashMap<String, Instant>,
    draining: bool,
}

#[derive(Default)]
pub struct Calls {
    state: Mutex<CallTable>,
    changed: Condvar,
}

impl Calls {
    /// Registers a call, unless the host is stopping or the connection has too many. An admitted
    /// call must be reported as [`Self::settled`], then as [`Self::answered`].
    pub fn admit(
        &self,
        call: RequestKey,
        stop: StopToken,
        read_only: bool,
        agent: &str,
    ) -> Result<(), Error> {
        let mut state = self.state.lock();
        if state.draining {
            return Err(Error::new(Code::HostNotServing, "The host is stopping."));
        }
        let unanswered = state.unanswered.entry(call.connection).or_default();
        if *unanswered == MAX_CALLS_PER_CONNECTION {
            let message = format!("This connection already has {unanswered} calls open.");
            return Err(Error::new(Code::HostBusy, message));
        }
        *unanswered += 1;
        state.running.insert(call, RunningCall { stop, read_only, agent: agent.to_owned() });
        Ok(())
    }

    pub fn is_running(&self, call: RequestKey) -> bool {
        self.state.lock().running.contains_key(&call)
    }

    pub fn settled(&self, call: RequestKey) {
        let mut state = self.state.lock();
        state.last_active.retain(|_, ended| ended.elapsed() < AGENT_ACTIVE_TIME);
        if let Some(call) = state.running.remove(&call) {
            state.last_active.insert(call.agent, Instant::now());
        }
        self.changed.notify_all();
    }

    pub fn answered(&self, call: RequestKey) {
        self.state.lock().unanswered.retain(|connection, count| {
            *count -= usize::from(*connection == call.connection);
            *count > 0
        });
        self.changed.notify_all();
    }

    pub fn count(&self) -> usize {
        self.state.lock().running.len()
    }

    pub fn active_agents(&self) -> Vec<String> {
        let state = self.state.lock();
        let lately =
            state.last_active.iter().filter(|(_, ended)| ended.elapsed() < AGENT_ACTIVE_TIME);
        let names = state.running.values().map(|call| &call.agent).chain(lately.map(|it| it.0));
        BTreeSet::from_iter(names.cloned()).into_iter().collect()
    }

    pub fn is_draining(&self) -> bool {
        self.state.lock().draining
    }

    pub fn cancel(&self, chosen: impl Fn(RequestKey) -> bool) {
        let state = self.state.lock();
        let calls = state.running.iter().filter(|(call, _)| chosen(**call));
        calls.for_each(|(_, running)| running.stop.cancel());
    }

    /// Admits no more calls, and waits for the rest to end.
    pub fn drain(&self) {
        let mut state = self.state.lock();
        state.draining = true;
        state.running.values().filter(|call| call.read_only).for_each(|call| call.stop.cancel());
        self.changed.wait_while_for(
            &mut state,
            |state| !state.running.is_empty(),
            SHUTDOWN_FINISH_LIMIT,
        );
        state.running.values().for_each(|call| call.stop.cancel());
        self.changed.wait_while_for(
            &mut state,
            |state| !state.running.is_empty(),
            SHUTDOWN_CANCEL_LIMIT,
        );
        self.changed.wait_while_for(&mut state, |s| !s.unanswered.is_empty(), SHUTDOWN_REPLY_LIMIT);
    }
}
