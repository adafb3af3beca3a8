//! The compositor's windows as the two foreign-toplevel protocols list them.
//!
//! That of wlroots has each window's state, and can change it. That of `ext` has an identifier, by
//! which a window can be captured. Neither has a process or a place.

use std::path::Path;
use std::time::Instant;

use platform::timing::ATSPI_TREE_WAIT;
use platform::{Arrangement, Result};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, event_created_child};
use wayland_protocols::ext::foreign_toplevel_list::v1::client::ext_foreign_toplevel_handle_v1::{
    self as ext, ExtForeignToplevelHandleV1 as ExtHandle,
};
use wayland_protocols::ext::foreign_toplevel_list::v1::client::ext_foreign_toplevel_list_v1::{
    self as ext_list, ExtForeignToplevelListV1 as ExtList,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_handle_v1::{
    self as wlr, State, ZwlrForeignToplevelHandleV1 as WlrHandle,
};
use wayland_protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::{
    self as wlr_list, ZwlrForeignToplevelManagerV1 as WlrList,
};

use super::pairing::sole_matches;
use crate::wayland::compositor::lacks;
use crate::wayland::link::{Inbox, Link, NoState};

/// One window.
#[derive(Clone, Debug)]
pub struct Toplevel {
    /// Its number on this connection.
    pub key: u64,
    pub title: String,
    pub app_id: String,
    /// The compositor's name for it, which is the same on every connection. It may be empty.
    pub identifier: String,
    pub parent: Option<u64>,
    pub states: Vec<State>,
    pub first_seen: Instant,
    /// Whether it is known to have opened just before `first_seen`.
    pub was_seen_opening: bool,
}

struct Entry<Handle> {
    handle: Handle,
    window: Toplevel,
}

/// A connection that follows both lists. Its events are read only on request, and a compositor ends
/// it when too many are left unread.
pub struct Toplevels {
    pub link: Link,
    /// None where the compositor lacks the protocol of wlroots.
    seat: Option<WlSeat>,
    wlr_news: Inbox<WlrList>,
    ext_news: Inbox<ExtList>,
    /// The one that was last seen active comes first.
    wlr: Vec<Entry<WlrHandle>>,
    ext: Vec<Entry<ExtHandle>>,
    last_key: u64,
    last_read: Option<Instant>,
}

/// The inbox of a list, each of whose windows gets an inbox of its own.
struct News<List: Proxy>(Inbox<List>);

impl Toplevel {
    pub fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }
}

impl Toplevels {
    pub fn open(socket: &Path) -> Result<Self> {
        let (link, wlr_news, ext_news) = (Link::open(socket)?, Inbox::new(), Inbox::new());
        let manager: Option<WlrList> = link.bind_each(3, || News(wlr_news.clone())).next();
        let _: Option<ExtList> = link.bind_each(1, || News(ext_news.clone())).next();
        let seat = manager.and_then(|_| link.bind(1).ok());
        let (wlr, ext) = (Vec::new(), Vec::new());
        Ok(Self { link, seat, wlr_news, ext_news, wlr, ext, last_key: 0, last_read: None })
    }

    /// Whether the compositor tells the windows' states, and changes them on request.
    pub fn is_managing(&self) -> bool {
        self.seat.is_some()
    }

    /// The windows as they are now.
    pub fn read(&mut self) -> Result<Vec<Toplevel>> {
        self.link.sync()?;
        self.add_new();
        self.update_wlr();
        self.update_ext();
        self.share_identifiers();
        self.wlr.sort_by_key(|it| !it.window.is(State::Activated));
        Ok(match self.is_managing() {
            true => self.wlr.iter().map(|it| it.window.clone()).collect(),
            false => self.ext.iter().map(|it| it.window.clone()).collect(),
        })
    }

    /// The handle by which the window of that identifier can be captured.
    pub fn capture_handle(&self, identifier: &str) -> Option<ExtHandle> {
        self.ext.iter().find(|it| it.window.identifier == identifier).map(|it| it.handle.clone())
    }

    /// Asks for a change to a window. `UNSUPPORTED` means that nothing was asked.
    pub fn arrange(&mut self, key: u64, change: Arrangement) -> Result<()> {
        let seat = self.seat.as_ref().ok_or_else(|| lacks("way to manage its windows"))?;
        let Entry { handle, window } =
            self.wlr.iter().find(|it| it.window.key == key).ok_or_else(super::not_identified)?;
        match change {
            Arrangement::Focus => {
                if window.is(State::Minimized) {
                    handle.unset_minimized();
                }
                handle.activate(seat);
            }
            Arrangement::Minimize => handle.set_minimized(),
            Arrangement::Restore => handle.unset_minimized(),
            Arrangement::Maximize => handle.set_maximized(),
            Arrangement::Fullscreen(_) if handle.version() < wlr::REQ_SET_FULLSCREEN_SINCE => {
                return Err(lacks("way to put a window in full screen"));
            }
            Arrangement::Fullscreen(true) => handle.set_fullscreen(None),
            Arrangement::Fullscreen(false) => handle.unset_fullscreen(),
            Arrangement::Close => handle.close(),
            Arrangement::Move(_) | Arrangement::Resize { .. } => {
                return Err(lacks("way to move or resize a window"));
            }
        }
        self.link.sync()
    }

    fn add_new(&mut self) {
        let now = Instant::now();
        let was_seen_opening =
            self.last_read.replace(now).is_some_and(|last| now - last < ATSPI_TREE_WAIT);
        let mut blank = || {
            self.last_key += 1;
            Toplevel {
                key: self.last_key,
                title: String::new(),
                app_id: String::new(),
                identifier: String::new(),
                parent: None,
                states: Vec::new(),
                first_seen: now,
                was_seen_opening,
            }
        };
        for event in self.wlr_news.take() {
            if let wlr_list::Event::Toplevel { toplevel } = event {
                self.wlr.push(Entry { handle: toplevel, window: blank() });
            }
        }
        for event in self.ext_news.take() {
            if let ext_list::Event::Toplevel { toplevel } = event {
                self.ext.push(Entry { handle: toplevel, window: blank() });
            }
        }
    }

    fn update_wlr(&mut self) {
        let keys: Vec<_> = self.wlr.iter().map(|it| (it.handle.clone(), it.window.key)).collect();
        self.wlr.retain_mut(|Entry { handle, window }| {
            for event in events_of(handle) {
                match event {
                    wlr::Event::Title { title } => window.title = title,
                    wlr::Event::AppId { app_id } => window.app_id = app_id,
                    wlr::Event::State { state } => {
                        let numbers = state.as_chunks().0.iter().map(|it| u32::from_ne_bytes(*it));
                        window.states = numbers.filter_map(|it| it.try_into().ok()).collect();
                    }
                    wlr::Event::Parent { parent } => {
                        let found = keys.iter().find(|it| Some(&it.0) == parent.as_ref());
                        window.parent = found.map(|it| it.1);
                    }
                    wlr::Event::Closed => handle.destroy(),
                    _ => {}
                }
            }
            handle.is_alive()
        });
    }

    fn update_ext(&mut self) {
        self.ext.retain_mut(|Entry { handle, window }| {
            for event in events_of(handle) {
                match event {
                    ext::Event::Title { title } => window.title = title,
                    ext::Event::AppId { app_id } => window.app_id = app_id,
                    ext::Event::Identifier { identifier } => window.identifier = identifier,
                    ext::Event::Closed => handle.destroy(),
                    _ => {}
                }
            }
            handle.is_alive()
        });
    }

    /// Gives the windows of the first list their identifiers from the second. Only the title and
    /// the app id link the two.
    fn share_identifiers(&mut self) {
        let is_taken = |id: &String| self.wlr.iter().any(|it| it.window.identifier == *id);
        let free: Vec<_> =
            self.ext.iter().map(|it| &it.window).filter(|it| !is_taken(&it.identifier)).collect();
        let is_same = |one: &Entry<WlrHandle>, other: &&Toplevel| {
            let Toplevel { identifier, title, app_id, .. } = &one.window;
            identifier.is_empty() && (title, app_id) == (&other.title, &other.app_id)
        };
        for (one, other) in sole_matches(&self.wlr, &free, is_same) {
            self.wlr[one].window.identifier.clone_from(&free[other].identifier);
        }
    }
}

fn events_of<Handle: Proxy + 'static>(handle: &Handle) -> Vec<Handle::Event>
where
    Handle::Event: Send,
{
    handle.data::<Inbox<Handle>>().map(Inbox::take).unwrap_or_default()
}

impl Dispatch<WlrList, News<WlrList>> for NoState {
    fn event(
        _: &mut Self,
        _: &WlrList,
        event: wlr_list::Event,
        news: &News<WlrList>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        news.0.put(event);
    }

    event_created_child!(NoState, WlrList, [
        wlr_list::EVT_TOPLEVEL_OPCODE => (WlrHandle, Inbox::<WlrHandle>::new()),
    ]);
}

impl Dispatch<ExtList, News<ExtList>> for NoState {
    fn event(
        _: &mut Self,
        _: &ExtList,
        event: ext_list::Event,
        news: &News<ExtList>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        news.0.put(event);
    }

    event_created_child!(NoState, ExtList, [
        ext_list::EVT_TOPLEVEL_OPCODE => (ExtHandle, Inbox::<ExtHandle>::new()),
    ]);
}
