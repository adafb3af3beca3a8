//! The socket that serves the engine to approved agents.
//!
//! One thread accepts, one reads each connection, and one runs each call. All of them block, so an
//! idle host never wakes. It handles no signal and never exits: that is for the program around it.

mod agent;
mod backend;
mod calls;
mod config;
mod connection;
mod folders;
mod lease;
pub mod process;
mod server;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::thread::JoinHandle;

pub use backend::{diagnose, watchdog_main};
pub use config::Config;
pub use platform::Diagnosis;
use protocol::{Code, Error};
pub use server::Stopper;

use backend::{Backend, DesktopBackend};
use lease::Lease;
use server::Server;

/// A running host. Dropping it stops it.
pub struct Host {
    stopper: Stopper,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    /// Returns once the socket accepts connections.
    pub fn start(config: Config) -> Result<Self, Error> {
        let ends_with_desktop = config.ends_with_desktop;
        Self::start_with(config, |stopper| {
            let backend = DesktopBackend::new(ends_with_desktop.then_some(stopper));
            match backend.desktop() {
                Err(error) if ends_with_desktop => Err(error),
                _ => Ok(Box::new(backend)),
            }
        })
    }

    fn start_with(
        config: Config,
        backend: impl FnOnce(Stopper) -> Result<Box<dyn Backend>, Error>,
    ) -> Result<Self, Error> {
        let (lease, listener) = Lease::take(&config.state)?;
        let (stopper, stop_asked) = Stopper::new().map_err(cannot_start)?;
        let backend = backend(stopper.clone())?;
        let server = Arc::new(Server::new(config, lease.socket(), backend, stopper.clone()));
        let thread = std::thread::Builder::new()
            .name("accept".into())
            .spawn(move || server.run(listener, &stop_asked, lease))
            .map_err(cannot_start)?;
        Ok(Self { stopper, thread: Some(thread) })
    }

    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Waits until the host was told to stop, by a client or a [`Stopper`], and has drained.
    pub fn wait(mut self) {
        self.join();
    }

    fn join(&mut self) {
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.stopper.stop();
        self.join();
    }
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(Code::HostNotRunning, format!("The host cannot start: {cause}."))
}
