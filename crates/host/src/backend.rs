//! Picks this system's back end, and keeps the engine on it.

use std::path::Path;
use std::sync::Arc;

use engine::Engine;
#[cfg(target_os = "linux")]
use linux::connect;
#[cfg(target_os = "linux")]
pub use linux::watchdog_main;
use parking_lot::Mutex;
use platform::{Desktop, Diagnosis, Stop};
use protocol::{Code, Error, Rendering, Reply, Tool};
use serde_json::Value;

use crate::Stopper;
use crate::folders::{DesktopFolder, prepare_state, shared_root};

pub struct Call {
    pub tool: &'static Tool,
    pub arguments: Value,
    pub rendering: Rendering,
}

/// What the socket serves.
pub trait Backend: Send + Sync {
    fn call(&self, agent: &str, call: Call, stop: &Stop) -> Reply;

    /// The identity of the desktop, or why there is none.
    fn desktop(&self) -> Result<String, Error>;

    /// Lets go of the desktop for good.
    fn close(&self);
}

struct Attached {
    engine: Engine,
    desktop: Arc<dyn Desktop>,
    _folder: DesktopFolder,
}

enum State {
    /// Each call tries to connect, since the desktop may start after the host.
    Waiting,
    Attached(Arc<Attached>),
    /// Final: a later desktop with the same display number is not the one that was offered.
    Ended(Error),
}

pub struct DesktopBackend {
    state: Arc<Mutex<State>>,
    stop_when_lost: Option<Stopper>,
}

impl DesktopBackend {
    pub fn new(stop_when_lost: Option<Stopper>) -> Self {
        Self { state: Arc::new(Mutex::new(State::Waiting)), stop_when_lost }
    }

    fn attached(&self) -> Result<Arc<Attached>, Error> {
        let mut state = self.state.lock();
        match &*state {
            State::Attached(attached) => return Ok(attached.clone()),
            State::Ended(error) => return Err(error.clone()),
            State::Waiting => {}
        }
        let desktop = connect()?;
        let folder = DesktopFolder::join(&shared_root(), &desktop.identity())?;
        let engine = Engine::new(desktop.clone(), folder.path().to_owned());
        let attached = Arc::new(Attached { engine, desktop, _folder: folder });
        *state = State::Attached(attached.clone());
        drop(state);
        attached.desktop.when_lost(self.on_loss());
        Ok(attached)
    }

    fn on_loss(&self) -> Box<dyn FnOnce() + Send> {
        let (state, stopper) = (Arc::downgrade(&self.state), self.stop_when_lost.clone());
        Box::new(move || {
            let error = Error::new(Code::NoDisplay, "The host's display server has gone away.")
                .with_hint("Run `desktop-tools stop`, then start a host in the new session.");
            // The back end calls this on a thread that dropping the back end may wait for.
            std::thread::spawn(move || {
                state.upgrade().inspect(|state| end(state, error));
                stopper.inspect(Stopper::stop);
            });
        })
    }
}

fn end(state: &Mutex<State>, reason: Error) {
    *state.lock() = State::Ended(reason);
}

impl Backend for DesktopBackend {
    fn call(&self, agent: &str, call: Call, stop: &Stop) -> Reply {
        let Call { tool, arguments, rendering } = call;
        match self.attached() {
            Ok(attached) => attached.engine.call(agent, tool, arguments, rendering, stop),
            Err(error) => tool.rejection(tool.parse(arguments).err().unwrap_or(error)),
        }
    }

    fn desktop(&self) -> Result<String, Error> {
        self.attached().map(|attached| attached.desktop.identity())
    }

    fn close(&self) {
        end(&self.state, Code::HostNotServing.into());
    }
}

/// Tries everything that a host started from this process would need.
pub fn diagnose(state: &Path) -> Vec<Diagnosis> {
    let essential = |capability, finding| Diagnosis { capability, essential: true, finding };
    let usable = protocol::wire::socket_path(state).and_then(|_| prepare_state(state));
    let mut found = vec![essential("state folder", usable.map(|()| state.display().to_string()))];
    match connect() {
        Ok(desktop) => {
            let folder = DesktopFolder::join(&shared_root(), &desktop.identity());
            let place = folder.map(|folder| folder.path().display().to_string());
            found.push(essential("lanes folder", place));
            found.extend(desktop.diagnose());
        }
        Err(error) => found.push(essential("display", Err(error))),
    }
    found
}

#[cfg(not(target_os = "linux"))]
fn connect() -> Result<Arc<dyn Desktop>, Error> {
    Err(Error::new(Code::Unsupported, "There is no back end for this operating system."))
}

#[cfg(not(target_os = "linux"))]
pub fn watchdog_main() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
