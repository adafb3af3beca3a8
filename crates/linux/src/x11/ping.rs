//! Receipts: sending an app a request that it answers only after the events before it.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use platform::{Code, StopToken};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, SelectionRequestEvent, Window,
};

use super::script::Script;
use super::server::{Fault, Result, Server, fault};
use super::{X11, xid};
use crate::toolkit::{Ping, Toolkit};
use crate::{apps, trace};

const EDITRES_VERSION: u32 = 5;
const XDND_VERSION: u32 = 5;
/// A point as a drag gives it, with x in the upper half.
const BEYOND_ANY_WINDOW: u32 = 0x7fff_7fff;

/// The request with which one window is asked for a receipt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PingMethod {
    /// `_NET_WM_PING`, which the app sends back to the root window.
    Ping,
    /// Two pings, for an app that answers one as it reads its events, and acts on them only
    /// afterwards.
    TwoPings,
    /// xterm has no ping. Told that an Editres command waits in a selection, it asks for that
    /// selection, and we answer that there is none.
    Editres,
    /// Java has no ping. It declines a drag that offers nothing, once its event thread gets to that.
    EmptyDrag,
}

impl PingMethod {
    /// Its name in the diagnostic log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ping => "net_wm_ping",
            Self::TwoPings => "net_wm_ping_twice",
            Self::Editres => "editres",
            Self::EmptyDrag => "empty_drag",
        }
    }
}

#[derive(Clone, Copy)]
enum PingReply {
    Pong,
    SelectionRequest(SelectionRequestEvent),
    Closed,
}

/// A window for one drag to come from.
struct DragSource<'a> {
    server: &'a Server,
    window: Window,
}

impl<'a> DragSource<'a> {
    fn new(server: &'a Server) -> Result<Self> {
        let source = Self { server, window: server.create_hidden_window(EventMask::NO_EVENT)? };
        server.sync().map(|()| source)
    }
}

impl Drop for DragSource<'_> {
    fn drop(&mut self) {
        let _ = self.server.conn.destroy_window(self.window).map(|it| it.ignore_error());
    }
}

impl X11 {
    /// Waits until the app has handled its events so far. It returns at once for an app that cannot
    /// be asked.
    pub fn ping(&self, window: &platform::Window, stop: &StopToken) -> Result<()> {
        let pid = window.app.process.pid;
        if apps::is_stopped(pid) {
            return Err(fault(Code::AppNotResponding, "The app's process is stopped."));
        }
        let Some(ping_method) = self.ping_method(xid(window), self.toolkit(window)?)? else {
            return Ok(());
        };
        let asked = Instant::now();
        self.ask(xid(window), ping_method, stop).inspect_err(|Fault(error)| {
            let (ping, elapsed_ms) = (ping_method.name(), trace::elapsed_ms(asked));
            // Outside a call a frozen app is asked for as long as it hangs, which would fill the log.
            if !tracing::Span::current().is_none() {
                tracing::info!(ping, failure = ?error.code, elapsed_ms, "ping not answered");
            }
        })
    }

    /// The toolkit of this one window. Fails if the window has closed.
    pub fn toolkit(&self, window: &platform::Window) -> Result<Toolkit> {
        let selected =
            self.server.conn.get_window_attributes(xid(window))?.reply()?.all_event_masks;
        let core_buttons = selected.contains(EventMask::BUTTON_PRESS);
        Ok(Toolkit::of(window.app.process).for_window(core_buttons))
    }

    /// How to ask the window for a receipt, if it can be asked.
    pub(super) fn ping_method(
        &self,
        window: Window,
        toolkit: Toolkit,
    ) -> Result<Option<PingMethod>> {
        let atoms = &self.server.atoms;
        let protocols = self.server.property(window, atoms.WM_PROTOCOLS)?.words()?;
        Ok(match (protocols.contains(&atoms._NET_WM_PING), toolkit.x11.ping) {
            (true, Ping::TwiceIfListed) => Some(PingMethod::TwoPings),
            (true, _) | (false, Ping::Unlisted) => Some(PingMethod::Ping),
            (false, Ping::EmptyDrag) => Some(PingMethod::EmptyDrag),
            (false, Ping::Editres) => Some(PingMethod::Editres),
            (false, Ping::IfListed | Ping::TwiceIfListed) => None,
        })
    }

    /// Pings the window and waits for its reply. Fails with `WINDOW_NOT_FOUND` if the window closes
    /// without answering.
    pub(super) fn ask(
        &self,
        window: Window,
        ping_method: PingMethod,
        stop: &StopToken,
    ) -> Result<()> {
        let (atoms, hidden_window) = (self.server.atoms, self.hidden_window);
        // The answer to a drag names nothing but the window that it comes from.
        let source = (ping_method == PingMethod::EmptyDrag).then(|| DragSource::new(&self.server));
        let source = source.transpose()?;
        let token = source.as_ref().map_or_else(|| self.new_token(), |source| source.window);
        let answer = self.events.first(stop.notifier(), move |event| match event {
            Event::ClientMessage(pong) if pong.type_ == atoms.WM_PROTOCOLS => {
                (pong.data.as_data32()[..2] == [atoms._NET_WM_PING, token])
                    .then_some(PingReply::Pong)
            }
            Event::ClientMessage(status) if status.type_ == atoms.XdndStatus => {
                (status.window == token).then_some(PingReply::Pong)
            }
            Event::SelectionRequest(request)
                if request.owner == hidden_window && request.time == token =>
            {
                Some(PingReply::SelectionRequest(*request))
            }
            Event::DestroyNotify(closed) if closed.window == window => Some(PingReply::Closed),
            _ => None,
        });
        let messages = match ping_method {
            PingMethod::TwoPings => {
                self.ask(window, PingMethod::Ping, stop)?;
                return match self.ask(window, PingMethod::Ping, stop) {
                    // The first answer has shown that the events arrived.
                    Err(Fault(error)) if error.code == Code::WindowNotFound => Ok(()),
                    second => second,
                };
            }
            PingMethod::Ping => {
                vec![(atoms.WM_PROTOCOLS, [atoms._NET_WM_PING, token, window, 0, 0])]
            }
            PingMethod::Editres => {
                vec![(atoms.Editres, [token, self.own_selection()?, 0, EDITRES_VERSION, 0])]
            }
            PingMethod::EmptyDrag => vec![
                (atoms.XdndEnter, [token, XDND_VERSION << 24, 0, 0, 0]),
                (atoms.XdndPosition, [token, 0, BEYOND_ANY_WINDOW, 0, 0]),
                (atoms.XdndLeave, [token, 0, 0, 0, 0]),
            ],
        };
        self.follow(window)?;
        let mut script = Script::default();
        for (kind, data) in &messages {
            let message = ClientMessageEvent::new(32, window, *kind, *data);
            script.push_event(&self.server, window, message)?;
        }
        match messages.len() {
            1 => script.run(&self.server),
            // An app ignores a drag that begins within another.
            _ => self.exclusively(|server| script.run(server)),
        }?;
        match stop.wait_for(|| answer.get()).map_err(timeout_as_not_responding)? {
            PingReply::Pong => Ok(()),
            PingReply::SelectionRequest(request) => self.decline(request),
            PingReply::Closed => Err(fault(Code::WindowNotFound, "The window closed.")),
        }
    }

    /// A number that identifies one ping. It differs from those of other hosts, whose answers we
    /// see too, and is never `CurrentTime`.
    fn new_token(&self) -> u32 {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let setup = self.server.conn.setup();
        setup.resource_id_base | (COUNT.fetch_add(1, Ordering::Relaxed) & setup.resource_id_mask)
    }

    fn own_selection(&self) -> Result<u32> {
        let conn = &self.server.conn;
        let name = format!("_DESKTOP_TOOLS_PING_{:x}", self.server.creator(self.hidden_window));
        let selection = self.server.atom(&name)?;
        conn.set_selection_owner(self.hidden_window, selection, x11rb::CURRENT_TIME)?;
        Ok(selection)
    }

    fn decline(&self, request: SelectionRequestEvent) -> Result<()> {
        let refusal = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor: request.requestor,
            selection: request.selection,
            target: request.target,
            property: AtomEnum::NONE.into(),
        };
        let conn = &self.server.conn;
        conn.send_event(false, request.requestor, EventMask::NO_EVENT, refusal)?.ignore_error();
        Ok(conn.flush()?)
    }
}

fn timeout_as_not_responding(error: platform::Error) -> Fault {
    Fault(if error.code == Code::Timeout { Code::AppNotResponding.into() } else { error })
}
