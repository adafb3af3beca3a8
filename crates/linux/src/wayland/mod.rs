//! Windows, pixels and input under a Wayland compositor. docs/internals/wayland.md explains the routes.

mod activity;
mod background;
mod bus;
mod capture;
mod clipboard;
mod compositor;
mod diagnosis;
mod focus_hold;
mod gnome;
mod input;
mod kwin;
mod link;
mod lock;
mod new_windows;
mod notifiers;
mod outputs;
mod overlay;
mod person;
mod pixels;
mod portal;
mod primitives;
mod relayed;
mod scene;
mod screencopy;
pub mod setup;
mod socket;
mod standard;
mod sway;
mod windows;
mod x11_windows;

use std::fmt::Display;
use std::io::Read;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Code, Error, Result, Watchdog};

pub use self::clipboard::holder_main;
use self::compositor::Compositor;
use self::focus_hold::FocusHold;
pub use self::gnome::EXTENSION as GNOME_EXTENSION;
pub use self::input::watchdog_main;
use self::new_windows::NewWindows;
use self::relayed::Relays;
pub use self::socket::Socket;
use self::windows::{DialogCache, LastScene};
use self::x11_windows::Xwayland;
use crate::atspi::Atspi;
use crate::helper::Helper;

/// One desktop's Wayland compositor, with all that the host keeps about it.
pub struct Wayland {
    compositor: Arc<dyn Compositor>,
    pub atspi: Arc<Atspi>,
    socket: Socket,
    helper: Helper,
    watchdog: Watchdog<input::UndoStep>,
    focus_hold: Arc<FocusHold>,
    new_windows: NewWindows,
    relays: Relays,
    xwayland: Xwayland,
    identity: String,
    /// A connection on which nothing is sent. It only tells when the compositor has gone.
    idle_connection: UnixStream,
    last_scene: Arc<LastScene>,
    dialog_cache: DialogCache,
    overlay: platform::Overlay,
    borrowed: Mutex<Option<input::BorrowedSeat>>,
    clipboard_access: Mutex<Option<Box<dyn clipboard::ClipboardAccess>>>,
}

impl Wayland {
    pub fn connect(socket: Socket, helper: Helper) -> Result<Arc<Self>> {
        let last_scene = Arc::new(LastScene::default());
        let (compositor, watchdog) = (compositor::identify(&socket)?, helper.watchdog());
        let (overlay, compositor) =
            (platform::Overlay::new(compositor.canvas()), Arc::from(compositor));
        let (identity, idle_connection) =
            (socket.identity()?, UnixStream::connect(&socket.path).map_err(lost)?);
        Ok(Arc::new_cyclic(|wayland| Self {
            relays: Relays::new(wayland.clone(), socket.path.clone(), &helper.program),
            xwayland: Xwayland::default(),
            focus_hold: FocusHold::new(Arc::clone(&compositor), watchdog.entry()),
            new_windows: NewWindows::default(),
            compositor,
            watchdog,
            atspi: Arc::new(Atspi::new(last_scene.clone())),
            identity,
            idle_connection,
            socket,
            helper,
            last_scene,
            dialog_cache: DialogCache::default(),
            overlay,
            borrowed: Mutex::default(),
            clipboard_access: Mutex::default(),
        }))
    }

    fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        let Ok(mut idle_connection) = self.idle_connection.try_clone() else { return };
        let _ = spawn("wayland-lifeline", move || {
            let _ = idle_connection.read_to_end(&mut Vec::new());
            then();
        });
    }

    fn close(&self) {
        self.watchdog.dismiss();
        self.relays.close();
        self.xwayland.close();
        let _ = self.idle_connection.shutdown(Shutdown::Both);
    }
}

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().name(name.to_owned()).spawn(work).map(drop).map_err(failed)
}

fn lost(cause: impl Display) -> Error {
    Error::new(Code::NoDisplay, format!("The connection to the compositor failed: {cause}."))
}

fn failed(cause: impl Display) -> Error {
    Error::new(Code::DesktopRequestFailed, format!("A request to the compositor failed: {cause}."))
}

fn silent() -> Error {
    Error::new(Code::DesktopRequestFailed, "The compositor does not answer.")
}
