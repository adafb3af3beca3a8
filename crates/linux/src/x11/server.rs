//! One connection to the X server, and its errors in our terms.

use platform::{Code, Error, Point, Rect, WriteError};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask,
    GetPropertyReply, InputFocus, Rectangle, Window, WindowClass,
};
use x11rb::protocol::{composite, damage, randr, res, shape, xfixes, xinput, xkb, xtest};
use x11rb::rust_connection::RustConnection;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        CLIPBOARD,
        Editres,
        INCR,
        LOCK,
        TARGETS,
        TIMESTAMP,
        WM_CHANGE_STATE,
        WM_DELETE_WINDOW,
        WM_PROTOCOLS,
        WM_STATE,
        WM_WINDOW_ROLE,
        XdndEnter,
        XdndLeave,
        XdndPosition,
        XdndStatus,
        _DESKTOP_TOOLS_CLIP,
        _DESKTOP_TOOLS_CLOCK,
        _DESKTOP_TOOLS_DESKTOP,
        _DESKTOP_TOOLS_DRAG,
        _DESKTOP_TOOLS_FOCUS_LOCK,
        _DESKTOP_TOOLS_LOANS,
        _DESKTOP_TOOLS_POINTER,
        _GTK_FRAME_EXTENTS,
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST,
        _NET_CLIENT_LIST_STACKING,
        _NET_CURRENT_DESKTOP,
        _NET_DESKTOP_NAMES,
        _NET_MOVERESIZE_WINDOW,
        _NET_NUMBER_OF_DESKTOPS,
        _NET_SUPPORTING_WM_CHECK,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PING,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ,
        _NET_WM_STATE_MAXIMIZED_VERT,
        _NET_WM_STATE_MODAL,
        _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_COMBO,
        _NET_WM_WINDOW_TYPE_DESKTOP,
        _NET_WM_WINDOW_TYPE_DIALOG,
        _NET_WM_WINDOW_TYPE_DND,
        _NET_WM_WINDOW_TYPE_DOCK,
        _NET_WM_WINDOW_TYPE_DROPDOWN_MENU,
        _NET_WM_WINDOW_TYPE_MENU,
        _NET_WM_WINDOW_TYPE_NOTIFICATION,
        _NET_WM_WINDOW_TYPE_POPUP_MENU,
        _NET_WM_WINDOW_TYPE_SPLASH,
        _NET_WM_WINDOW_TYPE_TOOLTIP,
        _NET_WORKAREA,
        _SCREENSAVER_STATUS,
        _XKB_RULES_NAMES,
    }
}

/// The person's own master devices, which the server always creates first.
pub const CORE_POINTER: u16 = 2;
pub const CORE_KEYBOARD: u16 = 3;

/// Properties are cut at this many 32-bit words.
const PROPERTY_LIMIT: u32 = 4096;

const EXTENSIONS: [&str; 9] = [
    composite::X11_EXTENSION_NAME,
    damage::X11_EXTENSION_NAME,
    randr::X11_EXTENSION_NAME,
    res::X11_EXTENSION_NAME,
    shape::X11_EXTENSION_NAME,
    xfixes::X11_EXTENSION_NAME,
    xinput::X11_EXTENSION_NAME,
    xkb::X11_EXTENSION_NAME,
    xtest::X11_EXTENSION_NAME,
];

/// An [`Error`] that the errors of x11rb convert into.
#[derive(Debug)]
pub struct Fault(pub Error);

pub type Result<T> = std::result::Result<T, Fault>;

pub fn fault(code: Code, message: impl Into<String>) -> Fault {
    Fault(Error::new(code, message))
}

impl Fault {
    /// The error of a write that failed before anything was sent. A plain `?` gives
    /// [`WriteError::Failed`], which counts as having been sent.
    pub fn rejected(self) -> WriteError {
        WriteError::Rejected(self.0)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.0
    }
}

impl From<Fault> for WriteError {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault.0)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ConnectionError> for Fault {
    fn from(error: ConnectionError) -> Self {
        fault(Code::NoDisplay, format!("The connection to the X server failed: {error}."))
    }
}

impl From<ReplyError> for Fault {
    fn from(error: ReplyError) -> Self {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for Fault {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::X11Error(error) => match error.error_kind {
                ErrorKind::Window | ErrorKind::Drawable => {
                    fault(Code::WindowNotFound, "The window has closed.")
                }
                kind => {
                    let request = error.request_name.unwrap_or("a request");
                    let message = format!("The X server rejected {request}: {kind:?}.");
                    fault(Code::DesktopRequestFailed, message)
                }
            },
            ReplyOrIdError::IdsExhausted => {
                fault(Code::DesktopRequestFailed, "The X server has no resource ids left.")
            }
        }
    }
}

/// The reply to a question about a window that may have closed meanwhile.
pub fn unless_gone<T>(reply: std::result::Result<T, ReplyError>) -> Result<Option<T>> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(ReplyError::X11Error(_)) => Ok(None),
        Err(ReplyError::ConnectionError(error)) => Err(error.into()),
    }
}

pub type Cookie<'a, Reply> = x11rb::cookie::Cookie<'a, RustConnection, Reply>;

/// A property that has been asked for. One of a closed window reads as empty.
pub struct Property<'a>(Cookie<'a, GetPropertyReply>);

impl Property<'_> {
    pub fn reply(self) -> Result<GetPropertyReply> {
        Ok(unless_gone(self.0.reply())?.unwrap_or_default())
    }

    pub fn words(self) -> Result<Vec<u32>> {
        Ok(self.reply()?.value32().into_iter().flatten().collect())
    }

    pub fn word(self) -> Result<Option<u32>> {
        Ok(self.words()?.first().copied())
    }

    pub fn text(self) -> Result<String> {
        let reply = self.reply()?;
        Ok(if reply.type_ == Atom::from(AtomEnum::STRING) {
            reply.value.into_iter().map(char::from).collect()
        } else {
            String::from_utf8_lossy(&reply.value).into_owned()
        })
    }
}

/// A connection, with its root window and atoms.
pub struct Server {
    pub conn: RustConnection,
    pub root: Window,
    pub atoms: Atoms,
}

impl Server {
    pub fn connect() -> Result<Self> {
        let (conn, screen) = x11rb::connect(None).map_err(|error| {
            let message = match std::env::var("DISPLAY") {
                Ok(name) if !name.is_empty() => {
                    format!("The X server at DISPLAY={name} cannot be reached: {error}.")
                }
                _ => "DISPLAY is not set.".to_owned(),
            };
            fault(Code::NoDisplay, message)
        })?;
        let root = conn.setup().roots[screen].root;
        let atoms = Atoms::new(&conn)?.reply()?;
        let server = Self { conn, root, atoms };
        server.negotiate()?;
        Ok(server)
    }

    fn negotiate(&self) -> Result<()> {
        let conn = &self.conn;
        for name in EXTENSIONS {
            if conn.extension_information(name)?.is_none() {
                let message = format!("The X server lacks the {name} extension.");
                return Err(fault(Code::NoDisplay, message));
            }
        }
        composite::query_version(conn, 0, 4)?;
        damage::query_version(conn, 1, 1)?;
        randr::query_version(conn, 1, 5)?;
        xfixes::query_version(conn, 5, 0)?;
        xinput::xi_query_version(conn, 2, 2)?;
        xkb::use_extension(conn, 1, 0)?.reply()?;
        Ok(())
    }

    /// Returns once the server has carried out everything sent so far.
    pub fn sync(&self) -> Result<()> {
        self.conn.get_input_focus()?.reply()?;
        Ok(())
    }

    pub fn property(&self, window: Window, name: impl Into<Atom>) -> Result<Property<'_>> {
        let any = AtomEnum::ANY;
        Ok(Property(self.conn.get_property(false, window, name, any, 0, PROPERTY_LIMIT)?))
    }

    pub fn atom(&self, name: &str) -> Result<Atom> {
        Ok(self.conn.intern_atom(false, name.as_bytes())?.reply()?.atom)
    }

    pub fn atom_name(&self, atom: Atom) -> Result<String> {
        let reply = unless_gone(self.conn.get_atom_name(atom)?.reply())?;
        Ok(String::from_utf8_lossy(&reply.unwrap_or_default().name).into_owned())
    }

    /// The window that has the focus. The window manager hears of a borrowed focus only once it is
    /// back, and then calls that window active for a moment. So the server's own focus counts
    /// first.
    pub fn active_window(&self) -> Result<Option<Window>> {
        self.focused_client()?.map_or_else(|| self.managers_active_window(), |it| Ok(Some(it)))
    }

    pub fn managers_active_window(&self) -> Result<Option<Window>> {
        let active = self.property(self.root, self.atoms._NET_ACTIVE_WINDOW)?.word()?;
        Ok(active.filter(|window| *window != x11rb::NONE))
    }

    /// The listed window that has the server's focus, or holds the one that has it.
    pub fn focused_client(&self) -> Result<Option<Window>> {
        let listed = self.property(self.root, self.atoms._NET_CLIENT_LIST)?;
        let (mut window, listed) = (self.conn.get_input_focus()?.reply()?.focus, listed.words()?);
        while window > u32::from(InputFocus::POINTER_ROOT) && !listed.contains(&window) {
            window = unless_gone(self.conn.query_tree(window)?.reply())?
                .map_or(x11rb::NONE, |it| it.parent);
        }
        Ok(Some(window).filter(|window| listed.contains(window)))
    }

    /// Sends a request to the window manager.
    pub fn ask_manager(&self, window: Window, request: Atom, data: [u32; 5]) -> Result<()> {
        let audience = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let message = ClientMessageEvent::new(32, window, request, data);
        self.conn.send_event(false, self.root, audience, message)?;
        Ok(self.conn.flush()?)
    }

    /// An invisible, unmapped window of one pixel, outside the screen.
    pub fn create_hidden_window(&self, events: EventMask) -> Result<Window> {
        let id = self.conn.generate_id()?;
        let aux = CreateWindowAux::new().override_redirect(1).event_mask(events);
        self.conn.create_window(
            0,
            id,
            self.root,
            -1,
            -1,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &aux,
        )?;
        Ok(id)
    }

    /// Stands for the client that created a resource.
    pub fn creator(&self, resource: u32) -> u32 {
        resource & !self.conn.setup().resource_id_mask
    }
}

/// Keeps every other client waiting, our other connections too, until it is dropped.
pub struct ServerGrab<'a>(&'a Server);

impl<'a> ServerGrab<'a> {
    pub fn new(server: &'a Server) -> Result<Self> {
        server.conn.grab_server()?;
        Ok(Self(server))
    }
}

impl Drop for ServerGrab<'_> {
    fn drop(&mut self) {
        // A connection that fails here has lost its grab anyway.
        let _ = self.0.conn.ungrab_server();
        let _ = self.0.conn.flush();
    }
}

/// A coordinate in the protocol's range.
pub fn short(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

pub fn to_rect(area: Rectangle) -> Rect {
    Rect::new(area.x.into(), area.y.into(), area.width.into(), area.height.into())
}

pub fn to_rectangle(area: Rect) -> Rectangle {
    let length = |value: i32| value.clamp(0, u16::MAX.into()) as u16;
    let (width, height) = (length(area.width), length(area.height));
    Rectangle { x: short(area.x), y: short(area.y), width, height }
}

pub fn relative(point: Point, origin: Point) -> Point {
    Point { x: point.x.saturating_sub(origin.x), y: point.y.saturating_sub(origin.y) }
}
