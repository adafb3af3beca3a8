//! Windows, pixels and input on an X server. docs/internals/x11.md explains the routes.

mod arrange;
mod capture;
mod changes;
mod clipboard;
mod diagnosis;
mod displays;
mod events;
mod flash;
mod focus_events;
mod focus_lock;
mod focus_table;
mod focus_time;
mod following;
mod hotkey;
mod input;
mod key_delay;
mod key_filter;
mod keymap;
mod layouts;
mod overlay;
mod person;
mod ping;
mod primitives;
mod redirect;
pub mod remote;
mod script;
mod security;
mod self_focus;
mod server;
mod settling;
mod stack;
mod synthetic_focus;
mod tasks;
mod watchdog;
mod windows;
mod xwayland;

use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use platform::timing::X11_CLOCK_LIMIT;
use platform::{Code, StopToken};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConnectionExt as _, EventMask, PropMode, Timestamp, Window,
};
use x11rb::wrapper::ConnectionExt as _;

pub use self::clipboard::holder_main;
pub use self::primitives::OnX11;
use self::server::{Result, Server, ServerGrab, fault};
pub use self::watchdog::watchdog_main;
pub use self::xwayland::{windows_without_pid, xwayland_owner};
use crate::helper::Helper;

/// One desktop's X server, with all that the host keeps about it.
pub struct X11 {
    /// The main connection: for queries, events and whatever needs no server grab across a round
    /// trip.
    server: Server,
    /// A second connection: for looking and acting within one server grab, which stalls `server`
    /// meanwhile, and for pixels.
    exclusive: Mutex<Server>,
    /// An unmapped window of `server`, for selections, timestamps and probing grabs.
    hidden_window: Window,
    identity: String,
    is_xwayland: bool,
    helper: Helper,
    events: Arc<events::EventDispatcher>,
    tasks: tasks::BackgroundTasks,
    watchdog: watchdog::X11Watchdog,
    redirects: redirect::Redirects,
    synthetic_focuses: synthetic_focus::SyntheticFocuses,
    following: following::Following,
    person: person::InputListener,
    key_delays: key_delay::KeyDelays,
    /// Where foreground input has put the person's pointer.
    foreground_pointer: Mutex<Option<platform::Point>>,
    /// The timestamp of our latest borrowing of the focus.
    borrowed_at: Mutex<Option<Timestamp>>,
    copies: events::Tracker<u64>,
    overlay: platform::Overlay,
}

impl X11 {
    pub fn connect(helper: Helper) -> Result<Arc<Self>> {
        let (server, exclusive) = (Server::connect()?, Server::connect()?);
        select_desktop_events(&server)?;
        let events = Arc::default();
        // Its own helpers work on the X server, also under a compositor.
        let (is_xwayland, helper) =
            (helper.wayland_socket.is_some(), Helper { wayland_socket: None, ..helper });
        let x11 = Arc::new(Self {
            copies: clipboard::count_copies(&server, &events)?,
            person: person::InputListener::start(&server, &events)?,
            hidden_window: server.create_hidden_window(EventMask::PROPERTY_CHANGE)?,
            identity: identity(&server)?,
            is_xwayland,
            borrowed_at: Mutex::default(),
            watchdog: helper.watchdog(),
            helper,
            server,
            exclusive: Mutex::new(exclusive),
            events,
            tasks: Default::default(),
            redirects: Default::default(),
            synthetic_focuses: Default::default(),
            following: Default::default(),
            key_delays: Default::default(),
            foreground_pointer: Default::default(),
            overlay: platform::Overlay::new(Box::<overlay::X11Canvas>::default()),
        });
        x11.spawn("x11-events", |x11| x11.events.dispatch(&x11.server))?;
        x11.spawn("x11-tasks", |x11| x11.tasks.work(|| x11.expire_property_watches()))?;
        Ok(x11)
    }

    /// Does what the end of the process would, for an app that embeds the host and goes on.
    pub fn close(&self) {
        self.watchdog.dismiss();
        let _ = rustix::net::shutdown(self.server.conn.stream(), rustix::net::Shutdown::Both);
        // Each of these holds on to `self`.
        self.tasks.end();
        self.synthetic_focuses.forget();
        self.redirects.forget();
    }

    pub fn identity(&self) -> String {
        self.identity.clone()
    }

    pub fn when_lost(&self, then: Box<dyn FnOnce() + Send>) {
        self.events.at_end(then);
    }

    fn spawn(self: &Arc<Self>, name: &str, work: fn(&Self)) -> Result<()> {
        let x11 = Arc::clone(self);
        match std::thread::Builder::new().name(name.to_owned()).spawn(move || work(&x11)) {
            Ok(_) => Ok(()),
            Err(error) => Err(fault(Code::NoDisplay, format!("No thread could start: {error}."))),
        }
    }

    /// Runs `work` while no other client is served, so that what it reads still holds when it acts.
    /// It must use only the connection that it is given.
    fn exclusively<T>(&self, work: impl FnOnce(&Server) -> Result<T>) -> Result<T> {
        let server = self.exclusive.lock();
        self.key_delays.collect(&server)?;
        let _grab = ServerGrab::new(&server)?;
        work(&server)
    }

    /// The server's clock. All earlier events have been dispatched when this returns.
    fn now(&self) -> Result<Timestamp> {
        let (conn, hidden_window) = (&self.server.conn, self.hidden_window);
        let stop = StopToken::after(X11_CLOCK_LIMIT);
        let ticks = self.events.track(stop.notifier(), None, move |latest, event| match event {
            Event::PropertyNotify(tick) if tick.window == hidden_window => {
                *latest = Some((tick.sequence, tick.time));
                true
            }
            _ => false,
        });
        let clock = self.server.atoms._DESKTOP_TOOLS_CLOCK;
        let asked =
            conn.change_property8(PropMode::APPEND, hidden_window, clock, AtomEnum::STRING, &[])?;
        let asked = asked.sequence_number() as u16;
        conn.flush()?;
        let is_ours = |sequence: u16| sequence.wrapping_sub(asked) < u16::MAX / 2;
        let tick = stop.wait_for(|| ticks.get().filter(|tick| is_ours(tick.0)))?;
        Ok(tick.1)
    }
}

fn select_desktop_events(server: &Server) -> Result<()> {
    // Qt answers a ping to the root's StructureNotify listeners, the others to SubstructureNotify.
    let mask =
        EventMask::SUBSTRUCTURE_NOTIFY | EventMask::STRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
    let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
    Ok(server.conn.change_window_attributes(server.root, &attributes)?.check()?)
}

/// As [`X11::identity`], without becoming a host.
pub fn desktop_identity() -> Result<String> {
    identity(&Server::connect()?)
}

/// The desktop's identity. The first host leaves it on the root window, where it lasts as long as
/// the desktop does.
fn identity(server: &Server) -> Result<String> {
    let name = server.atoms._DESKTOP_TOOLS_DESKTOP;
    let _grab = ServerGrab::new(server)?;
    let mut words = server.property(server.root, name)?.words()?;
    if words.len() != 3 {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        words = vec![now.as_secs() as u32, now.subsec_nanos(), std::process::id()];
        let (replace, kind) = (PropMode::REPLACE, AtomEnum::CARDINAL);
        server.conn.change_property32(replace, server.root, name, kind, &words)?.check()?;
    }
    Ok(format!("x11-{:08x}{:08x}{:08x}", words[0], words[1], words[2]))
}

/// The X id of a window that [`X11::windows`] listed.
fn xid(window: &platform::Window) -> Window {
    window.id as Window
}
