//! The handle by which any thread stops a host.

use std::io::{self, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

/// Tells a host to stop, from any thread, without waiting for it.
#[derive(Clone)]
pub struct Stopper(Arc<UnixStream>);

impl Stopper {
    /// Makes a stopper, and the socket that becomes readable when it is used.
    pub fn new() -> io::Result<(Self, UnixStream)> {
        UnixStream::pair().map(|(sender, receiver)| (Self(Arc::new(sender)), receiver))
    }

    pub fn stop(&self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }

    /// Wakes the thread that accepts, without stopping it.
    pub fn wake(&self) {
        let _ = (&*self.0).write_all(&[0]);
    }
}
