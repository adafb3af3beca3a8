//! Starts a host, and waits for its end.

use std::sync::Arc;
use std::thread::JoinHandle;

use platform::Notifier;
use protocol::{Code, Error};

use crate::admission::Admission;
use crate::backend::{Backend, DesktopBackend};
use crate::config::Config;
use crate::controls::Controls;
use crate::diagnostics;
use crate::lease::Lease;
use crate::server::Server;
use crate::settings_watcher::SettingsWatcher;
use crate::stopper::Stopper;

/// A running host. Dropping it stops it.
pub struct Host {
    controls: Controls,
    thread: Option<JoinHandle<()>>,
}

impl Host {
    /// Starts a host, and returns once the socket accepts connections.
    pub fn start(config: Config) -> Result<Self, Error> {
        Self::start_with(config.clone(), |stopper, changes| {
            #[cfg(target_os = "linux")]
            crate::accessibility::switch_on_at_start(&config);
            let ends_with_desktop = config.ends_with_desktop;
            let backend =
                DesktopBackend::new(config, changes, ends_with_desktop.then_some(stopper));
            match backend.desktop().inspect_err(|error| tracing::warn!(%error, "no desktop")) {
                Err(error) if ends_with_desktop => Err(error),
                _ => Ok(Box::new(backend)),
            }
        })
    }

    /// Starts a host on the back end that `backend` makes.
    pub(crate) fn start_with(
        config: Config,
        backend: impl FnOnce(Stopper, Notifier) -> Result<Box<dyn Backend>, Error>,
    ) -> Result<Self, Error> {
        let admission = Admission::of(&config)?;
        #[cfg(target_os = "macos")]
        crate::process::make_room_for_descriptors();
        let (lease, listener) = Lease::take(&config)?;
        // Only the host that owns the state folder writes there.
        if config.keeps_diagnostic_log {
            diagnostics::install(&config.state);
        }
        let (stopper, stop_asked) = Stopper::new().map_err(cannot_start)?;
        let changes = Notifier::default();
        let backend = backend(stopper.clone(), changes.clone())?;
        let server = Arc::new(Server::new(config, admission, lease, backend, stopper));
        let watcher =
            SettingsWatcher::start(server.clone(), changes.clone()).map_err(cannot_start)?;
        let controls = Controls(server.clone());
        let serve = move || {
            server.run(listener, &stop_asked);
            changes.notify();
            // It may still hold the desktop, whose folder is removed only when the last holder lets go.
            let _ = watcher.recv_timeout(protocol::timing::WATCHER_END_LIMIT);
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

pub fn cannot_start(cause: std::io::Error) -> Error {
    Error::new(Code::HostNotRunning, format!("The host cannot start: {cause}."))
}
