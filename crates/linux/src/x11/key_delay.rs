//! Keeping the person's keys from every app for a moment, and delivering them afterwards.
//!
//! A grab on a keyboard device takes it off the master, so its keys pass no app's grab or focus.
//! They wait in the exclusive connection. The server ends the grab if the host dies.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use platform::StopToken;
use platform::timing::X11_BRIEF_GRAB_LIMIT;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, Device, DeviceType, GrabOwner, KeyEventFlags, XIEventMask};
use x11rb::protocol::xproto::{GrabMode, Keycode};
use x11rb::{CURRENT_TIME, NONE};

use super::X11;
use super::input::{Writer, has_grab};
use super::server::{CORE_KEYBOARD, Result, Server};

const POLL: Duration = Duration::from_millis(5);

/// The grabbed keyboards and their delayed keys. Never wait for the exclusive connection while it is
/// locked.
#[derive(Default)]
pub struct KeyDelays(Mutex<DelayState>);

#[derive(Default)]
struct DelayState {
    keyboards: Vec<u16>,
    /// Each key with whether it went down.
    keys: Vec<(Keycode, bool)>,
    holders: usize,
}

/// Delays the person's keys. They are delivered when the last of these is dropped.
pub struct KeyDelay {
    x11: Arc<X11>,
    /// An app had the keyboard already, as for a menu of the person's, and so is to get the keys.
    was_grabbed: bool,
}

impl KeyDelays {
    /// Empties the connection's queue. Nobody else reads it, so errors would pile up too.
    pub(super) fn collect(&self, server: &Server) -> Result<()> {
        self.0.lock().collect(server)
    }

    /// Runs `work` with the keyboards on the master, so that a change of its map reaches them too.
    pub fn attached<T>(&self, server: &Server, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let state = self.0.lock();
        state.ungrab(server)?;
        let result = work();
        state.grab(server).and(result)
    }
}

impl X11 {
    /// Starts delaying the person's keys. None while another host delays them.
    pub fn delay_keys(self: &Arc<Self>) -> Result<Option<KeyDelay>> {
        let was_grabbed = self.has_keyboard_grab();
        self.exclusively(|server| {
            let mut state = self.key_delays.0.lock();
            if state.holders == 0 {
                let devices = xinput::xi_query_device(&server.conn, Device::ALL)?.reply()?.infos;
                let theirs = devices.iter().filter(|device| {
                    device.type_ == DeviceType::SLAVE_KEYBOARD && device.attachment == CORE_KEYBOARD
                });
                state.keyboards = theirs.map(|device| device.deviceid).collect();
                // The XTEST keyboard leaves the master only for a grab.
                if state.keyboards.is_empty() {
                    return Ok(None);
                }
                state.grab(server)?;
            }
            state.holders += 1;
            Ok(Some(KeyDelay { x11: Arc::clone(self), was_grabbed }))
        })
    }

    fn has_keyboard_grab(&self) -> bool {
        has_grab(&self.server, CORE_KEYBOARD, self.hidden_window).unwrap_or(false)
    }
}

impl DelayState {
    fn grab(&self, server: &Server) -> Result<()> {
        let (conn, mode, owner) = (&server.conn, GrabMode::ASYNC, GrabOwner::NO_OWNER);
        let keys = [(XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE).into()];
        for id in &self.keyboards {
            // It fails only for a keyboard that was unplugged.
            xinput::xi_grab_device(
                conn,
                server.root,
                CURRENT_TIME,
                NONE,
                *id,
                mode,
                mode,
                owner,
                &keys,
            )?
            .discard_reply_and_errors();
        }
        server.sync()
    }

    fn ungrab(&self, server: &Server) -> Result<()> {
        self.keyboards.iter().try_for_each(|id| {
            xinput::xi_ungrab_device(&server.conn, CURRENT_TIME, *id)?.ignore_error();
            Ok(())
        })
    }

    fn collect(&mut self, server: &Server) -> Result<()> {
        while let Some(event) = server.conn.poll_for_event()? {
            match event {
                // A grab on the master is one that a key of ours passes through.
                Event::XinputKeyPress(key) | Event::XinputKeyRelease(key)
                    if key.deviceid == CORE_KEYBOARD => {}
                Event::XinputKeyPress(key) if !key.flags.contains(KeyEventFlags::KEY_REPEAT) => {
                    self.keys.push((key.detail as Keycode, true));
                }
                Event::XinputKeyRelease(key) => self.keys.push((key.detail as Keycode, false)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Has the master keyboard repeat the key events that have come.
    fn deliver(&mut self, server: &Server) -> Result<()> {
        server.sync()?;
        self.collect(server)?;
        let mut writer = Writer::new(server);
        self.keys.drain(..).try_for_each(|(code, down)| writer.key(code, down))?;
        if writer.script.is_empty() { Ok(()) } else { writer.script.run(server) }
    }
}

impl Drop for KeyDelay {
    fn drop(&mut self) {
        // GTK 2 grabs the keyboard while it shows a button as pressed, and would get all the keys.
        let is_last = self.x11.key_delays.0.lock().holders == 1;
        let patience = StopToken::after(X11_BRIEF_GRAB_LIMIT);
        while is_last
            && !self.was_grabbed
            && self.x11.has_keyboard_grab()
            && patience.pause(POLL).is_ok()
        {}
        // It fails only without a server.
        let _ = self.x11.exclusively(|server| {
            let mut state = self.x11.key_delays.0.lock();
            state.holders -= 1;
            if state.holders > 0 {
                return Ok(());
            }
            let delivered = state.deliver(server);
            state.ungrab(server)?;
            state.keyboards.clear();
            // A real key can come even within a server grab.
            delivered.and(state.deliver(server))
        });
    }
}
