//! Writes requests, and hands each answer to whoever waits for its id.

use std::collections::HashMap;
use std::io::{BufReader, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use parking_lot::Mutex;
use protocol::wire::{self, Frames, ToClient, ToHost};
use protocol::{Code, Error};

pub struct Channel {
    stream: UnixStream,
    writing: Mutex<()>,
    /// Who waits for the answer to each id. `None` once the connection is closed.
    waiting: Mutex<Option<HashMap<u64, Sender<ToClient>>>>,
    last_id: AtomicU64,
}

impl Channel {
    pub fn start(stream: UnixStream) -> Result<Arc<Self>, Error> {
        let channel = Arc::new(Self {
            stream,
            writing: Mutex::default(),
            waiting: Mutex::new(Some(HashMap::new())),
            last_id: AtomicU64::default(),
        });
        let reader = channel.clone();
        let thread = std::thread::Builder::new().name("answers".into());
        thread.spawn(move || reader.deliver()).map_err(not_sent)?;
        Ok(channel)
    }

    pub fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    /// Whether the host still takes requests. The reader may not have seen the end yet, and an
    /// empty write shows it at once.
    pub fn is_open(&self) -> bool {
        self.waiting.lock().is_some() && (&self.stream).write(&[]).is_ok()
    }

    /// Sends a request, and returns where its answer will arrive. An error means that the host did
    /// not get the request.
    pub fn ask(&self, id: u64, request: &ToHost) -> Result<Receiver<ToClient>, Error> {
        let frame = wire::encode(request)?;
        let (sender, answer) = channel();
        self.waiting.lock().as_mut().ok_or_else(|| not_sent("it is closed"))?.insert(id, sender);
        self.write(&frame).map(|()| answer)
    }

    pub fn send(&self, message: &ToHost) -> Result<(), Error> {
        self.write(&wire::encode(message)?)
    }

    fn write(&self, frame: &[u8]) -> Result<(), Error> {
        let _turn = self.writing.lock();
        (&self.stream).write_all(frame).map_err(|cause| {
            // Nothing may follow part of a frame, or the host could read it as the rest.
            let _ = self.stream.shutdown(Shutdown::Write);
            not_sent(cause)
        })
    }

    pub fn close(&self) {
        self.waiting.lock().take();
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    fn deliver(&self) {
        let mut frames = Frames::new(BufReader::new(&self.stream));
        while let Ok(Ok(json)) = frames.read()
            && let Ok(answer) = wire::decode(&json)
        {
            let (id, is_last) = match answer {
                ToClient::Reply { id, .. }
                | ToClient::Status { id, .. }
                | ToClient::Done { id, .. }
                | ToClient::Error { id: Some(id), .. } => (id, true),
                ToClient::Step { id, .. }
                | ToClient::Tracing { id }
                | ToClient::Trace { id, .. } => (id, false),
                ToClient::Hello { .. } | ToClient::Error { id: None, .. } => break,
            };
            let find = |all: &mut HashMap<_, Sender<_>>| match is_last {
                true => all.remove(&id),
                false => all.get(&id).cloned(),
            };
            if let Some(waiter) = self.waiting.lock().as_mut().and_then(find) {
                let _ = waiter.send(answer);
            }
        }
        self.close();
    }
}

fn not_sent(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::HostNotServing, format!("The connection to the host took nothing: {cause}."))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_host_that_takes_no_more_requests_is_seen_before_its_connection_ends() {
        let (ours, hosts) = UnixStream::pair().unwrap();
        let channel = Channel::start(ours).unwrap();
        assert!(channel.is_open());
        hosts.shutdown(Shutdown::Read).unwrap();
        assert!(!channel.is_open());
    }
}
