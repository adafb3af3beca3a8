//! Sending the person's keys on to their own window, when another has taken the focus.
//!
//! A passive grab on a window stops the keyboard when a key is about to enter it. The focus is then
//! put right, and the key replayed.

use std::collections::BTreeSet;
use std::sync::{Arc, mpsc};

use platform::timing::X11_WINDOW_LISTING_WAIT;
use platform::{KeyRoute, Notifier, StopToken, WindowId};
use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Allow, ConnectionExt as _, Grab, GrabMode, InputFocus, ModMask, Window,
};

use super::X11;
use super::events::Tracker;
use super::server::{Result, Server, ServerGrab};
use super::stack::frame_of;

/// How often the focus may move while one key is stopped.
const MOST_ATTEMPTS: usize = 8;

/// Passive key grabs on the windows that might take the focus. Dropping it ends them.
pub struct PassiveGrabs {
    x11: Arc<X11>,
    grabbed: Tracker<Option<BTreeSet<Window>>>,
}

impl X11 {
    pub fn filter_keys(self: &Arc<Self>, route: KeyRoute) -> Option<PassiveGrabs> {
        let (sender, stopped_at) = mpsc::channel();
        let x11 = Arc::clone(self);
        let pass_on = move || {
            for window in stopped_at {
                let mut attempts = (0..MOST_ATTEMPTS).map(|_| x11.pass_key_on(window, &route));
                if !matches!(attempts.find(|it| !matches!(it, Ok(false))), Some(Ok(_))) {
                    // Whatever else fails, the keyboard must go on.
                    tracing::warn!("a key of the person's goes on without a check");
                    replay(&x11.server);
                }
            }
        };
        std::thread::Builder::new().name("key-filter".to_owned()).spawn(pass_on).ok()?;
        let x11 = Arc::clone(self);
        let on_event = move |grabbed: &mut Option<BTreeSet<Window>>, event: &Event| {
            match (grabbed, event) {
                (Some(grabbed), Event::CreateNotify(new)) if !new.override_redirect => {
                    grabbed.insert(new.window);
                    grab(&x11.server, new.window);
                }
                (_, Event::KeyPress(key)) => drop(sender.send(key.event)),
                _ => {}
            }
            false
        };
        let grabbed = self.events.track(&Notifier::default(), Some(BTreeSet::new()), on_event);
        Some(PassiveGrabs { x11: Arc::clone(self), grabbed })
    }

    /// Puts the focus where a stopped key should go, and replays the key. False if the focus has
    /// moved meanwhile, and the key is still stopped. `stopped_at` has the grab. It may be a frame,
    /// so the focus tells which window is meant.
    fn pass_key_on(&self, stopped_at: Window, route: &KeyRoute) -> Result<bool> {
        let server = &self.server;
        let is_listed = |window| {
            let listed = server.property(server.root, server.atoms._NET_CLIENT_LIST_STACKING);
            listed.and_then(|it| it.words()).is_ok_and(|all| all.contains(&window))
        };
        if !server.focused_client()?.is_some_and(is_listed) {
            self.await_manager(&StopToken::after(X11_WINDOW_LISTING_WAIT))?;
        }
        // The window manager has yet to list the window, or is moving the focus.
        let Some(entered) = server.focused_client()? else { return Ok(false) };
        let (theirs, frame) = (route(entered.into()), frame_of(server, entered)?);
        // A replayed key passes our grabs, so the app must not take the focus anew just before it.
        let _focus_stays = ServerGrab::new(server)?;
        if let Some(theirs) = theirs {
            let given =
                server.conn.set_input_focus(InputFocus::PARENT, theirs as Window, CURRENT_TIME);
            given?.ignore_error();
        } else if server.focused_client()? != Some(entered) {
            return Ok(false);
        } else if [entered, frame].contains(&stopped_at) {
            // They have turned to this window. If the focus has just gone back instead, it may be taken again.
            tracing::info!("the person has turned to a guarded window");
            server.conn.ungrab_key(Grab::ANY, stopped_at, ModMask::ANY)?.ignore_error();
        }
        replay(server);
        Ok(true)
    }
}

/// Grabs every key on a window. It fails silently for one that has closed, or whose keys another
/// client has.
fn grab(server: &Server, window: Window) {
    let (pointer, keyboard) = (GrabMode::ASYNC, GrabMode::SYNC);
    let asked = server.conn.grab_key(false, window, ModMask::ANY, Grab::ANY, pointer, keyboard);
    let _ = asked.map(|cookie| cookie.ignore_error()).and_then(|()| server.conn.flush());
}

fn replay(server: &Server) {
    let _ = server.conn.allow_events(Allow::REPLAY_KEYBOARD, CURRENT_TIME);
    let _ = server.conn.flush();
}

impl platform::KeyFilter for PassiveGrabs {
    fn include(&self, window: WindowId) {
        if let Some(grabbed) = &mut *self.grabbed.state() {
            grabbed.insert(window as Window);
            grab(&self.x11.server, window as Window);
        }
    }
}

impl Drop for PassiveGrabs {
    fn drop(&mut self) {
        let conn = &self.x11.server.conn;
        for window in self.grabbed.state().take().into_iter().flatten() {
            let _ = conn.ungrab_key(Grab::ANY, window, ModMask::ANY).map(|it| it.ignore_error());
        }
        // A key may have been stopped just now, and no handler is left to replay it.
        replay(&self.x11.server);
    }
}
