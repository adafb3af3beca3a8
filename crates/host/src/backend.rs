//! Picks this system's back end, and keeps the engine on it.

use std::path::Path;
use std::sync::Arc;

use engine::{Caller, Engine, Reservations};
#[cfg(target_os = "linux")]
use linux::connect as connect_with;
#[cfg(target_os = "linux")]
pub use linux::{desktop_identity, holder_main, watchdog_main};
use parking_lot::Mutex;
use platform::{Bell, Desktop, Diagnosis, Stop};
use protocol::{Code, Error, Rendering, Reply, Tool};
use serde_json::Value;

use crate::dialog::Dialog;
use crate::folders::{DesktopFolder, prepare_state, shared_root};
use crate::grants::Grants;
use crate::settings::Settings;
use crate::signs::Signs;
use crate::stored::Stored;
use crate::{Config, Stopper};

pub struct Call {
    pub tool: &'static Tool,
    pub arguments: Value,
    pub rendering: Rendering,
}

/// What the socket serves.
pub trait Backend: Send + Sync {
    fn call(&self, caller: Arc<dyn Caller>, call: Call, stop: &Stop) -> Reply;

    /// The desktop, if it has been found. This does not look for it.
    fn attached(&self) -> Option<Arc<Attached>>;

    /// The identity of the desktop, or why there is none.
    fn desktop(&self) -> Result<String, Error>;

    /// Lets go of the desktop for good.
    fn close(&self);
}

pub struct Attached {
    engine: Engine,
    pub desktop: Arc<dyn Desktop>,
    pub signs: Signs,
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
    /// Held while connecting, which a frozen display can make last.
    connecting: Mutex<()>,
    config: Config,
    on_attaching: Bell,
    stop_when_lost: Option<Stopper>,
}

impl DesktopBackend {
    pub fn new(config: Config, on_attaching: Bell, stop_when_lost: Option<Stopper>) -> Self {
        let state = Arc::new(Mutex::new(State::Waiting));
        Self { state, connecting: Mutex::default(), config, on_attaching, stop_when_lost }
    }

    fn attach(&self) -> Result<Arc<Attached>, Error> {
        let _alone = self.connecting.lock();
        match &*self.state.lock() {
            State::Attached(attached) => return Ok(attached.clone()),
            State::Ended(error) => return Err(error.clone()),
            State::Waiting => {}
        }
        let embedding = self.config.embedding.as_ref();
        let desktop = embedding.map_or_else(connect, |it| connect_with(&it.helper))?;
        let signs = match embedding {
            Some(_) => Signs::of(&desktop.identity())?,
            None => Signs::for_host(&self.config.state, &desktop.identity())?,
        };
        embedding.map(|it| it.app.attach(Some(signs.clone()))).transpose()?;
        let engine = Engine::new(desktop.clone(), signs.desktop_folder().to_owned());
        let attached = Arc::new(Attached { engine, desktop, signs });
        *self.state.lock() = State::Attached(attached.clone());
        self.on_attaching.ring();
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
    let earlier = std::mem::replace(&mut *state.lock(), State::Ended(reason));
    drop(earlier);
}

impl Backend for DesktopBackend {
    fn attached(&self) -> Option<Arc<Attached>> {
        match &*self.state.lock() {
            State::Attached(attached) => Some(attached.clone()),
            _ => None,
        }
    }

    fn call(&self, caller: Arc<dyn Caller>, call: Call, stop: &Stop) -> Reply {
        let Call { tool, arguments, rendering } = call;
        match self.attach() {
            Ok(attached) => attached.engine.call(&caller, tool, arguments, rendering, stop),
            Err(error) => tool.rejection(tool.parse(arguments).err().unwrap_or(error)),
        }
    }

    fn desktop(&self) -> Result<String, Error> {
        self.attach().map(|attached| attached.desktop.identity())
    }

    fn close(&self) {
        end(&self.state, Code::HostNotServing.into());
        self.config.embedding.as_ref().map(|it| it.app.attach(None));
    }
}

/// Ends the clipboard's reservation on this process's desktop, and says whether there was one.
pub fn release_clipboard() -> Result<bool, Error> {
    let desktop = connect()?;
    let folder = DesktopFolder::join(&shared_root(), &desktop.identity())?;
    Reservations::new(desktop, folder.path().to_owned()).release()
}

/// Where this process has a desktop, its keyboard must have the key.
pub fn check_stop_key(settings: &Settings) -> Result<(), Error> {
    settings.stop_chord()?;
    connect().map_or(Ok(()), |desktop| try_stop_key(&*desktop, settings))
}

fn try_stop_key(desktop: &dyn Desktop, settings: &Settings) -> Result<(), Error> {
    desktop.on_hotkey(&settings.stop_chord()?, Box::new(|| ())).map(drop)
}

/// Tries everything that a host started from this process would need.
pub fn diagnose(state: &Path) -> Vec<Diagnosis> {
    let essential = |capability, finding| Diagnosis { capability, essential: true, finding };
    let usable = protocol::wire::socket_path(state).and_then(|_| prepare_state(state));
    let mut found = vec![essential("state folder", usable.map(|()| state.display().to_string()))];
    let optional = |capability, finding| Diagnosis { capability, essential: false, finding };
    let grants = Grants::read(state).map(|grants| format!("{} agent(s)", grants.listed().count()));
    let dialog = Dialog::installed().map(|dialog| dialog.program().to_owned()).ok_or_else(|| {
        Error::new(Code::Unsupported, "No program is installed to ask for consent with.")
            .with_hint("Install zenity or kdialog, or answer with `desktop-tools agents`.")
    });
    found.extend([essential("grants", grants), optional("consent dialog", dialog)]);
    match connect() {
        Ok(desktop) => {
            let stop_key = Settings::read(state).and_then(|settings| {
                try_stop_key(&*desktop, &settings).map(|()| settings.stop_key)
            });
            found.push(optional("stop key", stop_key));
            let folder = DesktopFolder::join(&shared_root(), &desktop.identity());
            let place = folder.map(|folder| folder.path().display().to_string());
            found.push(essential("lanes folder", place));
            found.extend(desktop.diagnose());
        }
        Err(error) => found.push(essential("display", Err(error))),
    }
    found
}

/// For our own program. This path stays good when an upgrade replaces the file.
fn connect() -> Result<Arc<dyn Desktop>, Error> {
    connect_with(Path::new("/proc/self/exe"))
}

#[cfg(not(target_os = "linux"))]
fn connect_with(_helper: &Path) -> Result<Arc<dyn Desktop>, Error> {
    Err(Error::new(Code::Unsupported, "There is no back end for this operating system."))
}

#[cfg(not(target_os = "linux"))]
pub fn desktop_identity() -> Result<String, Error> {
    connect().map(|desktop| desktop.identity())
}

#[cfg(not(target_os = "linux"))]
pub use watchdog_main as holder_main;

#[cfg(not(target_os = "linux"))]
pub fn watchdog_main() -> std::process::ExitCode {
    std::process::ExitCode::FAILURE
}
