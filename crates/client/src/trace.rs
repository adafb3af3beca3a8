//! Receives a trace from the host.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use protocol::timing::HOST_ANSWER_LIMIT;
use protocol::trace::Event;
use protocol::wire::{ToClient, ToHost};
use protocol::{Code, Error};

use crate::channel::Channel;
use crate::{Client, no_answer};

/// A trace that is being received. Dropping it waits for the last event.
pub struct Tracing {
    channel: Arc<Channel>,
    id: u64,
    /// Closes when the last event has been passed on.
    ended: parking_lot::Mutex<Receiver<()>>,
}

impl Client {
    /// Has `sink` get the events of this connection's calls, or of everyone's on a private desktop.
    /// It gets a gap if the host goes away.
    pub fn trace(
        &self,
        everyone: bool,
        mut sink: impl FnMut(Event) + Send + 'static,
    ) -> Result<Tracing, Error> {
        let id = self.channel.next_id();
        let answers = self.channel.ask(id, &ToHost::Trace { id, everyone })?;
        // Another agent's event may come before the answer.
        match answers.recv_timeout(HOST_ANSWER_LIMIT).map_err(no_answer)? {
            ToClient::Tracing { .. } => {}
            ToClient::Trace { event, .. } => sink(event),
            ToClient::Error { error, .. } if error.code != Code::MalformedRequest => {
                return Err(error);
            }
            _ => {
                return Err(Error::new(
                    Code::ProtocolMismatch,
                    "The running host is too old to trace.",
                ));
            }
        }
        let (running, ended) = mpsc::channel();
        std::thread::spawn(move || {
            let _running = running;
            for answer in answers {
                match answer {
                    ToClient::Trace { event, .. } => sink(event),
                    ToClient::Done { .. } => return,
                    _ => {}
                }
            }
            sink(Event::Gap { reason: "The host went away.".into() });
        });
        Ok(Tracing { channel: self.channel.clone(), id, ended: ended.into() })
    }
}

impl Drop for Tracing {
    fn drop(&mut self) {
        let _ = self.channel.send(&ToHost::EndTrace { id: self.id });
        let _ = self.ended.get_mut().recv_timeout(HOST_ANSWER_LIMIT);
    }
}
