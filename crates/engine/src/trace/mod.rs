//! Traces: what each call saw and did, for the clients that have asked.
//!
//! A call only hands over what it has at hand. Naming, encoding and sending happen on a thread for
//! each client, so that they add little to the call's time.

mod call;
mod changes;
mod naming;
mod recorder;
mod replay;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use parking_lot::Mutex;
use platform::{Code, Error, Result};
use protocol::trace::Event;

pub use self::call::TracedCall;
use self::recorder::{Message, Recorder};
use crate::launches::Launches;
use crate::rules::CurrentRules;

/// How many messages may wait for a recorder before calls do. Each may hold a picture.
const QUEUE_LENGTH: usize = 64;

/// Whose calls a trace holds.
#[derive(Clone, PartialEq, Eq)]
pub enum TraceScope {
    Connection { number: u64, agent: String },
    Everyone,
}

#[derive(Default)]
pub struct Tracer {
    subscribers: Mutex<Vec<Weak<Subscriber>>>,
    last_call: AtomicU64,
}

struct Subscriber {
    scope: TraceScope,
    queue: SyncSender<Message>,
}

/// Keeps a trace going. Dropping it waits for the trace's last event.
pub struct TraceSubscription {
    subscriber: Arc<Subscriber>,
    thread: Option<JoinHandle<()>>,
}

impl Tracer {
    pub fn subscribe(
        &self,
        scope: TraceScope,
        launches: Arc<Launches>,
        rules: Box<dyn Fn() -> CurrentRules + Send>,
        sink: Box<dyn FnMut(Event) + Send>,
    ) -> Result<TraceSubscription> {
        let (queue, messages) = sync_channel(QUEUE_LENGTH);
        let recorder = Recorder::new(&scope, launches, rules, sink);
        let thread = std::thread::Builder::new().name("trace".into());
        let thread = thread.spawn(move || recorder.run(&messages)).map_err(|cause| {
            Error::new(Code::HostBusy, format!("The host cannot start a thread: {cause}."))
        })?;
        let subscriber = Arc::new(Subscriber { scope, queue });
        self.subscribers.lock().push(Arc::downgrade(&subscriber));
        Ok(TraceSubscription { subscriber, thread: Some(thread) })
    }

    /// Tells every trace a password that it must not hold, whoever has entered it.
    pub fn conceal(&self, password: &str) {
        self.tell_all(&Message::Secret(password.to_owned()));
    }

    pub fn note_takeover(&self) {
        self.tell_all(&Message::Takeover);
    }

    fn tell_all(&self, message: &Message) {
        for subscriber in self.current() {
            let _ = subscriber.queue.send(message.clone());
        }
    }

    fn current(&self) -> Vec<Arc<Subscriber>> {
        let mut all = self.subscribers.lock();
        all.retain(|it| it.strong_count() > 0);
        all.iter().filter_map(Weak::upgrade).collect()
    }

    fn next_call(&self) -> u64 {
        self.last_call.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Drop for TraceSubscription {
    fn drop(&mut self) {
        let _ = self.subscriber.queue.send(Message::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
