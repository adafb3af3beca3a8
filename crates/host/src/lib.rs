//! The socket that serves the engine to approved agents.
//!
//! One thread accepts, one reads each connection, and one runs each call. All of them block, so an
//! idle host never wakes. It handles no signal and never exits: that is for the program around it.

#[cfg(target_os = "linux")]
pub mod accessibility;
pub mod activity;
mod admin;
mod admission;
mod agent;
mod backend;
mod calls;
mod config;
mod connection;
mod consent;
mod controls;
mod dialog;
pub mod embedding;
mod folders;
mod grants;
mod lease;
mod oversight;
pub mod process;
mod server;
mod settings;
mod signs;
mod steward;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::thread::JoinHandle;

pub use admin::run_admin_request;
pub use agent::Agent;
#[cfg(target_os = "linux")]
pub use backend::system::{compositor_setup, session};
pub use backend::{holder_main, watchdog_main};
pub use config::Config;
pub use controls::{Controls, View};
pub use grants::{Answer, Grant, Grants};
pub use platform::Notifier;
use protocol::{Code, Error};
pub use settings::Settings;
pub use signs::{Held, Sign, Signs};
pub use stored::Stored;

use admission::Admission;
use backend::{Backend, DesktopBackend};
use lease::Lease;
use server::{Server, Stopper};
use steward::Steward;

/// A running host. Dropping it stops it.
pub struct Host {
    controls: Controls,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    /// Returns once the socket accepts connections.
    pub fn start(config: Config) -> Result<Self, Error> {
        Self::start_with(config.clone(), |stopper, changes| {
            #[cfg(target_os = "linux")]
            accessibility::switch_on_at_start(&config);
            let ends_with_desktop = config.ends_with_desktop;
            let backend =
                DesktopBackend::new(config, changes, ends_with_desktop.then_some(stopper));
            match backend.desktop() {
                Err(error) if ends_with_desktop => Err(error),
                _ => Ok(Box::new(backend)),
            }
        })
    }

    fn start_with(
        config: Config,
        backend: impl FnOnce(Stopper, Notifier) -> Result<Box<dyn Backend>, Error>,
    ) -> Result<Self, Error> {
        let admission = Admission::of(&config)?;
        #[cfg(target_os = "macos")]
        process::make_room_for_descriptors();
        let (lease, listener) = Lease::take(&config)?;
        let (stopper, stop_asked) = Stopper::new().map_err(cannot_start)?;
        let changes = Notifier::default();
        let backend = backend(stopper.clone(), changes.clone())?;
        let server = Arc::new(Server::new(config, admission, lease, backend, stopper));
        Steward::start(server.clone(), changes.clone()).map_err(cannot_start)?;
        let controls = Controls(server.clone());
        let serve = move || {
            server.run(listener, &stop_asked);
            changes.notify();
        };
        let thread = std::thread::Builder::new().name("accept".into()).spawn(serve);
        Ok(Self { controls, thread: Some(thread.map_err(cannot_start)?) })
    }

    pub fn controls(&self) -> Controls {
        self.controls.clone()
    }

    /// Waits until the host was told to stop, by a client or its [`Controls`], and has drained.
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
        self.controls.quit();
        self.join();
    }
}

fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(Code::HostNotRunning, format!("The host cannot start: {cause}."))
}
