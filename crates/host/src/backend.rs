//! Picks this system's back end, and keeps the engine on it.

use std::sync::{Arc, Weak};

use engine::{Caller, Engine};
use parking_lot::Mutex;
use platform::{Desktop, Notifier, StopToken};
use protocol::timing::DISPLAY_SERVER_RETURN_LIMIT;
use protocol::wire::Permissions;
use protocol::{Code, Error, Rendering, Reply, Tool};
use serde_json::Value;

use crate::config::Config;
use crate::shared_flags::SharedFlags;
use crate::stopper::Stopper;
use crate::system;

/// A call as the client sent it.
pub struct ToolCall {
    pub tool: &'static Tool,
    pub arguments: Value,
    pub rendering: Rendering,
}

/// What the socket serves.
pub trait Backend: Send + Sync {
    fn call(&self, caller: Arc<dyn Caller>, call: ToolCall, stop: &StopToken) -> Reply;

    /// The desktop, if it has been found. This does not look for it.
    fn attached(&self) -> Option<Arc<AttachedDesktop>>;

    /// The identity of the desktop, or why there is none.
    fn desktop(&self) -> Result<String, Error>;

    /// Lets go of the desktop for good.
    fn close(&self);

    /// What the system lets this process do, where it withholds anything.
    fn permissions(&self) -> Option<Permissions> {
        None
    }
}

/// A desktop that the host is connected to, with its engine and its flags.
pub struct AttachedDesktop {
    pub engine: Engine,
    pub desktop: Arc<dyn Desktop>,
    pub flags: SharedFlags,
}

enum Attachment {
    /// There is no desktop yet. Each call tries to connect, since the desktop may start after the
    /// host.
    Waiting,
    Attached(Arc<AttachedDesktop>),
    /// The desktop is gone. That is final: a later desktop with the same display number is not the
    /// one that was offered.
    Ended(Error),
}

/// The real back end, which connects to the desktop when it can.
pub struct DesktopBackend {
    state: Arc<Mutex<Attachment>>,
    /// Held while connecting, which a frozen display can make last.
    connecting: Mutex<()>,
    config: Config,
    on_attaching: Notifier,
    stop_when_lost: Option<Stopper>,
}

impl DesktopBackend {
    pub fn new(config: Config, on_attaching: Notifier, stop_when_lost: Option<Stopper>) -> Self {
        let state = Arc::new(Mutex::new(Attachment::Waiting));
        Self { state, connecting: Mutex::default(), config, on_attaching, stop_when_lost }
    }

    fn attach(&self) -> Result<Arc<AttachedDesktop>, Error> {
        let _alone = self.connecting.lock();
        match &*self.state.lock() {
            Attachment::Attached(attached) => return Ok(attached.clone()),
            Attachment::Ended(error) => return Err(error.clone()),
            Attachment::Waiting => {}
        }
        let embedding = self.config.embedding.as_ref();
        let desktop = embedding.map_or_else(connect, |it| system::connect(&it.helper))?;
        let flags = SharedFlags::of(&desktop.identity())?;
        if embedding.is_none() {
            flags.record_desktop_in(&self.config.state)?;
        }
        let engine = Engine::new(desktop.clone(), flags.keep_desktop_folder());
        let attached = Arc::new(AttachedDesktop { engine, desktop, flags });
        let mut state = self.state.lock();
        // The host may have closed while this connected.
        if let Attachment::Ended(error) = &*state {
            return Err(error.clone());
        }
        embedding.map(|it| it.app.attach(Some(attached.flags.clone()))).transpose()?;
        *state = Attachment::Attached(attached.clone());
        drop(state);
        tracing::info!(desktop = attached.desktop.identity(), "connected to the desktop");
        self.on_attaching.notify();
        attached.desktop.when_lost(self.on_loss(attached.desktop.may_return()));
        system::notify_once_permitted(&self.on_attaching, &attached);
        Ok(attached)
    }

    fn on_loss(&self, may_return: bool) -> Box<dyn FnOnce() + Send> {
        let (state, stopper) = (Arc::downgrade(&self.state), self.stop_when_lost.clone());
        Box::new(move || {
            tracing::warn!(may_return, "the display server has gone away");
            let error = Error::new(Code::NoDisplay, "The host's display server has gone away.")
                .with_hint("Run `desktop-tools stop`, then start a host in the new session.");
            // The back end calls this on a thread that dropping the back end may wait for.
            std::thread::spawn(move || {
                if may_return && has_returned(&state) {
                    return;
                }
                state.upgrade().inspect(|state| end(state, error));
                stopper.inspect(Stopper::stop);
            });
        })
    }
}

/// Lets calls look for a new desktop for a while, and says whether they found one. Also true for a
/// host that has ended meanwhile.
fn has_returned(state: &Weak<Mutex<Attachment>>) -> bool {
    let let_go = |state: Arc<Mutex<Attachment>>| {
        let mut state = state.lock();
        matches!(*state, Attachment::Attached(_))
            .then(|| std::mem::replace(&mut *state, Attachment::Waiting))
    };
    if state.upgrade().and_then(let_go).is_none() {
        return true;
    }
    std::thread::sleep(DISPLAY_SERVER_RETURN_LIMIT);
    state.upgrade().is_none_or(|state| !matches!(*state.lock(), Attachment::Waiting))
}

fn end(state: &Mutex<Attachment>, reason: Error) {
    let earlier = std::mem::replace(&mut *state.lock(), Attachment::Ended(reason));
    drop(earlier);
}

impl Backend for DesktopBackend {
    fn attached(&self) -> Option<Arc<AttachedDesktop>> {
        match &*self.state.lock() {
            Attachment::Attached(attached) => Some(attached.clone()),
            _ => None,
        }
    }

    fn call(&self, caller: Arc<dyn Caller>, call: ToolCall, stop: &StopToken) -> Reply {
        let ToolCall { tool, arguments, rendering } = call;
        match self.attach().and_then(|attached| attached.flags.restore().map(|()| attached)) {
            Ok(attached) => attached.engine.call(&caller, tool, arguments, rendering, stop),
            Err(error) => {
                tool.effect(&arguments).rejection(tool.parse(arguments).err().unwrap_or(error))
            }
        }
    }

    fn desktop(&self) -> Result<String, Error> {
        self.attach().map(|attached| attached.desktop.identity())
    }

    fn close(&self) {
        end(&self.state, Code::HostNotServing.into());
        self.config.embedding.as_ref().map(|it| it.app.attach(None));
    }

    fn permissions(&self) -> Option<Permissions> {
        system::permissions()
    }
}

/// Connects to the desktop, with this program as the back end's helper.
pub fn connect() -> Result<Arc<dyn Desktop>, Error> {
    system::connect(&system::own_program())
}
