//! The state of a running host.

use std::collections::{HashMap, HashSet};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::Notifier;
use protocol::Error;
use protocol::wire::Status;

use crate::activity::Activity;
use crate::admission::Admission;
use crate::agent::Agent;
use crate::backend::{AttachedDesktop, Backend};
use crate::calls::Calls;
use crate::config::Config;
use crate::embedder::Embedder;
use crate::grant::Answer;
use crate::grants::{Grants, nobody_is_approved};
use crate::lease::Lease;
use crate::open_apps::OpenApps;
use crate::prompts::Prompts;
use crate::stopper::Stopper;
use crate::stored::Stored;

/// What all the threads of a running host share.
pub struct Server {
    pub config: Config,
    pub backend: Box<dyn Backend>,
    pub calls: Calls,
    pub stopper: Stopper,
    pub activity: Arc<Activity>,
    pub prompts: Prompts,
    pub open_apps: OpenApps,
    #[cfg(target_os = "linux")]
    pub accessibility: crate::accessibility::Accessibility,
    /// The name of the stop key that is in force.
    pub stop_key: Mutex<Option<String>>,
    /// Notified when something that the person sees may have changed.
    pub view_changes: Notifier,
    pub admission: Admission,
    pub socket: PathBuf,
    /// The right to the socket. None once the host has given it up.
    pub lease: Mutex<Option<Lease>>,
    /// The listener of a socket that was made anew, until the thread that accepts has taken it.
    pub next_listener: Mutex<Option<UnixListener>>,
    pub connections: Mutex<HashMap<u64, Arc<UnixStream>>>,
    /// The connections on which a person has taken over this private desktop.
    takeovers: Mutex<HashSet<u64>>,
}

impl Server {
    pub fn new(
        config: Config,
        admission: Admission,
        lease: Lease,
        backend: Box<dyn Backend>,
        stopper: Stopper,
    ) -> Self {
        let activity = match &config.embedding {
            Some(embedding) => embedding.app.activity.clone(),
            None => Arc::new(Activity::new(&config.state)),
        };
        Self {
            config,
            backend,
            calls: Calls::default(),
            stopper,
            activity,
            prompts: Prompts::default(),
            open_apps: OpenApps::default(),
            #[cfg(target_os = "linux")]
            accessibility: Default::default(),
            stop_key: Mutex::default(),
            view_changes: Notifier::default(),
            admission,
            socket: lease.socket().into(),
            lease: Mutex::new(Some(lease)),
            next_listener: Mutex::default(),
            connections: Mutex::default(),
            takeovers: Mutex::default(),
        }
    }

    /// Makes anew what has been deleted of the socket and the desktop's folder. A host that cannot
    /// get its socket back stops, since nobody could reach it.
    pub fn restore_files(&self) {
        let mut lease = self.lease.lock();
        let Some(lease) = lease.as_mut() else { return };
        match lease.restore(&self.config) {
            Ok(Some(listener)) => {
                *self.next_listener.lock() = Some(listener);
                self.stopper.wake();
            }
            Ok(None) => {}
            Err(error) => {
                tracing::warn!(%error, "the socket was lost");
                return self.stopper.stop();
            }
        }
        // The next call tries again, and names any fault.
        if let Some(AttachedDesktop { flags, .. }) = self.backend.attached().as_deref() {
            let _ = flags.restore();
            let _ = self.embedder().is_none().then(|| flags.record_desktop_in(&self.config.state));
        }
    }

    /// The app that this host runs in, if it is not ours.
    pub fn embedder(&self) -> Option<&Embedder> {
        self.config.embedding.as_ref().map(|embedding| &*embedding.app)
    }

    /// The most that the person gives an agent in any app. It is read anew each time, so that a
    /// change holds at once for open connections and running calls.
    pub fn answer(&self, agent: &Agent) -> Result<Option<Answer>, Error> {
        if let Some(app) = self.embedder() {
            return Ok(app.answer_for(agent));
        }
        if self.config.allow_all {
            return Ok(Some(Answer::Allow));
        }
        let grants = Grants::read(&self.config.state).map_err(nobody_is_approved)?;
        Ok(grants.most(&agent.key))
    }

    pub fn is_taken_over(&self) -> bool {
        !self.takeovers.lock().is_empty()
    }

    /// Begins or ends that connection's takeover. It returns once no agent's input is on its way.
    pub fn set_takeover(&self, connection: u64, is_held: bool) -> Result<(), Error> {
        let attached = self.backend.attached().filter(|_| self.config.private_desktop);
        let attached = attached.ok_or(protocol::Code::Unsupported)?;
        let mut all = self.takeovers.lock();
        if if is_held { all.insert(connection) } else { all.remove(&connection) } {
            attached.engine.set_taken_over(!all.is_empty());
        }
        drop(all);
        if is_held { attached.flags.wait_for_input_to_end() } else { Ok(()) }
    }

    pub fn is_paused(&self) -> bool {
        self.backend.attached().is_some_and(|attached| attached.flags.is_paused() != Ok(false))
    }

    pub fn status(&self, agent: &Agent) -> Status {
        let desktop = self.backend.desktop();
        Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            pid: std::process::id(),
            socket: self.socket.display().to_string(),
            allow_all: self.config.allow_all,
            agent: agent.key.clone(),
            approval: self
                .answer(agent)
                .map_or(Answer::Deny, |it| it.unwrap_or(Answer::Waiting))
                .to_string(),
            paused: self.is_paused(),
            stop_key: self.stop_key.lock().clone(),
            error: desktop.clone().err(),
            desktop: desktop.ok(),
            connections: self.connections.lock().len(),
            calls: self.calls.count(),
            permissions: self.backend.permissions(),
        }
    }
}
