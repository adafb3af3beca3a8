//! What one call or step tells the traces that hold it.

use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{Picture, Window};
use protocol::results::{Action, AppExit};
use protocol::trace::Ending;
use protocol::{Arguments, Error, Tool};
use serde_json::Value;

use super::TraceScope;
use super::recorder::{Begun, Ended, Message, Sight, Target};
use crate::observe::{self, View};
use crate::snapshot::Snapshot;
use crate::{Call, rules};

pub struct TracedCall {
    id: u64,
    queues: Vec<SyncSender<Message>>,
    began: Instant,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The latest look. A call that waits takes many, of which only the last is of interest.
    sight: Option<Sight>,
    /// The action's target, until it is told.
    target: Option<Target>,
    /// The window that has had input, if no look has followed.
    unseen: Option<Window>,
}

impl TracedCall {
    /// None if no trace holds this call. `call` has the trace of the run, for a step.
    pub fn begin(call: &Call, tool: &'static Tool, arguments: &Value) -> Option<Self> {
        let is_held = |scope: &TraceScope| match scope {
            TraceScope::Connection { number, .. } => *number == call.caller.connection(),
            TraceScope::Everyone => true,
        };
        let subscribers = call.engine.tracer.current().into_iter().filter(|it| is_held(&it.scope));
        let queues = Vec::from_iter(subscribers.map(|it| it.queue.clone()));
        if queues.is_empty() {
            return None;
        }
        let id = call.engine.tracer.next_call();
        let traced = Self { id, queues, began: call.stop.now(), state: Mutex::default() };
        traced.tell(Message::Begun(Begun {
            call: id,
            parent: call.trace.map(|run| run.id),
            time_ms: jiff::Timestamp::now().as_millisecond(),
            tool,
            arguments: arguments.clone(),
        }));
        Some(traced)
    }

    /// Takes a look into the trace. `picture` is for a snapshot that has none of its own.
    pub fn saw(&self, snapshot: &Arc<Snapshot>, picture: Option<Picture>, windows: Vec<Window>) {
        let sight = Sight::new(self.id, snapshot, picture, windows);
        let mut state = self.state.lock();
        state.unseen = None;
        match state.sight.take() {
            Some(earlier) if earlier.snapshot.window.id != snapshot.window.id => {
                self.tell(Message::Sight(earlier));
            }
            Some(earlier) if earlier.snapshot.whole && !snapshot.whole => {
                return state.sight = Some(earlier);
            }
            _ => {}
        }
        state.sight = Some(sight);
    }

    /// Notes what the call is about. `resolved` has ids where `written` may have names.
    pub fn aims(
        &self,
        call: &Call,
        (written, resolved): (&Arguments, &Arguments),
        snapshot: Option<&Arc<Snapshot>>,
    ) {
        if written.tool.takes("steps") {
            return;
        }
        let windows = match snapshot {
            Some(_) => Vec::new(),
            None => rules::windows(call).unwrap_or_default(),
        };
        let mut state = self.state.lock();
        self.tell_sight(&mut state);
        state.target = Some(Target {
            call: self.id,
            written: written.clone(),
            resolved: resolved.clone(),
            pixels: snapshot.and_then(|it| it.pixels()),
            snapshot: snapshot.cloned(),
            windows,
            sends_input: false,
        });
    }

    /// Comes just before any input.
    pub fn sends(&self) {
        let mut state = self.state.lock();
        let Some(mut target) = state.target.take() else { return };
        // A tool without a snapshot has just looked for itself, as at the dialog of a window.
        if let Some(sight) = state.sight.as_ref().filter(|_| target.snapshot.is_none()) {
            target.snapshot = Some(Arc::clone(&sight.snapshot));
        }
        self.tell_sight(&mut state);
        state.unseen = target.window().cloned();
        self.tell(Message::Target(Box::new(Target { sends_input: true, ..target })));
    }

    /// `call` has the trace of the run, for a step.
    pub fn end(
        self,
        call: &Call,
        ending: Ending,
        (action, error): (Option<&Action>, Option<&Error>),
        app_exit: Option<AppExit>,
    ) {
        let duration = call.stop.now() - self.began;
        let (unseen, has_seen) = {
            let mut state = self.state.lock();
            if let Some(target) = state.target.take() {
                self.tell(Message::Target(Box::new(target)));
            }
            (state.unseen.take(), state.sight.is_some())
        };
        match (call.trace, unseen) {
            // The next step's look, or the run's last, shows what this step has done.
            (Some(run), unseen) if unseen.is_some() || has_seen => run.state.lock().unseen = unseen,
            (None, Some(Window { app, id, .. })) => {
                let view = View { is_untold: true, follows_input: true, ..View::default() };
                let call = &Call { trace: Some(&self), ..*call };
                let _closed = observe::inspect(call, app.process.pid, id, &view);
            }
            _ => {}
        }
        self.tell_sight(&mut self.state.lock());
        self.tell(Message::Ended(Box::new(Ended {
            call: self.id,
            ending,
            action: action.cloned(),
            error: error.cloned(),
            duration,
            app_exit,
        })));
    }

    fn tell_sight(&self, state: &mut State) {
        if let Some(sight) = state.sight.take() {
            self.tell(Message::Sight(sight));
        }
    }

    fn tell(&self, message: Message) {
        for queue in &self.queues {
            let _ended = queue.send(message.clone());
        }
    }
}
