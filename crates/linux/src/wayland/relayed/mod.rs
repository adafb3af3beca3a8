//! Apps that run behind a relay, and so take real input in the background. docs/internals/relay.md
//! explains the routes.

mod action;
mod clipboard;
mod input;
mod join;
mod keys;
mod link;
mod picture;

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use platform::{Result, StopToken, WindowId};
use relay::control::{self, Answer, Request, WindowRequest};
use relay::paths;

use self::action::Actions;
use self::clipboard::AppClipboards;
use self::link::Link;
use super::Wayland;
use super::scene::Scene;

/// This host's links to the desktop's relays.
pub struct Relays {
    wayland: Weak<Wayland>,
    compositor: PathBuf,
    /// Where `desktop-tools` is installed. It is resolved at once, since a link in /proc leads
    /// nowhere after an upgrade.
    desktop_tools: PathBuf,
    /// By the relay's pid. None for a relay that is not ours to command.
    links: Mutex<HashMap<u32, Option<Arc<Link>>>>,
    actions: Actions,
    clipboards: AppClipboards,
}

/// A window as its relay has it.
#[derive(Clone, Debug)]
pub struct Relayed {
    link: Arc<Link>,
    pub window: control::Window,
    /// The compositor's id for it. None while it is held back.
    pub listed_as: Option<WindowId>,
}

impl Relayed {
    fn request(&self, request: WindowRequest) -> Request {
        Request::Window(self.window.number, request)
    }

    /// Whether input goes through the relay. Nothing else reaches a held window.
    pub fn takes_input(&self) -> bool {
        self.window.has_devices || self.window.is_held
    }

    /// Whether the app has a popup open now.
    pub fn has_popup(&self) -> bool {
        self.link.windows().iter().any(|it| it.pid == self.window.pid && it.has_popup)
    }

    pub fn ask(&self, request: WindowRequest, stop: &StopToken) -> Result<Answer> {
        self.link.call(self.request(request), None, stop)?.answer()
    }
}

impl Relays {
    pub fn new(
        wayland: Weak<Wayland>,
        compositor: PathBuf,
        desktop_tools: &std::path::Path,
    ) -> Self {
        Self {
            wayland,
            compositor,
            desktop_tools: desktop_tools.canonicalize().unwrap_or_else(|_| desktop_tools.into()),
            links: Mutex::default(),
            actions: Actions::default(),
            clipboards: AppClipboards::default(),
        }
    }

    /// Gives the scene's relayed windows their apps' pids, and adds those that are held back.
    pub fn complete(&self, scene: &mut Scene) {
        for link in self.links() {
            let windows = link.windows();
            join::complete(scene, &link, windows);
        }
    }

    fn links(&self) -> Vec<Arc<Link>> {
        let (pids, mut links) = (paths::relays(&self.compositor), self.links.lock());
        links.retain(|pid, link| pids.contains(pid) && link.as_ref().is_none_or(|it| it.is_open()));
        for pid in pids {
            if links.contains_key(&pid) {
                continue;
            }
            match Link::open(
                &paths::control(&self.compositor, pid),
                &paths::program(&self.desktop_tools),
                self.wayland.clone(),
            ) {
                Ok(link) => drop(links.insert(pid, Some(link))),
                Err(error) if error.kind() == ErrorKind::ConnectionRefused => {
                    paths::remove(&self.compositor, pid)
                }
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    drop(links.insert(pid, None))
                }
                Err(error) => tracing::debug!(%error, pid, "a relay cannot be reached"),
            }
        }
        links.values().flatten().cloned().collect()
    }

    pub fn close(&self) {
        self.links.lock().drain().filter_map(|it| it.1).for_each(|link| link.close());
    }

    /// Whether the relay's program is installed.
    pub fn can_start(&self) -> bool {
        paths::program(&self.desktop_tools).is_file()
    }
}

impl Wayland {
    /// The `WAYLAND_DISPLAY` for an app that is about to start, behind a new relay if that is wanted
    /// and possible.
    pub(super) fn display_for_app(&self, wants_relay: bool) -> OsString {
        let start = || relay::start(&self.relays.desktop_tools, &self.socket.path);
        let started = wants_relay.then(start).and_then(|started| {
            started.inspect_err(|error| tracing::warn!(%error, "the app gets no relay")).ok()
        });
        started.unwrap_or_else(|| paths::display_variable(&self.socket.path))
    }
}
