//! Keeping the person's keys from every app for a moment, and delivering them afterwards.
//!
//! A grab on a keyboard device takes it off the master, so its keys pass no app's grab or focus.
//! The server ends the grab if the host dies.

use std::sync::Arc;

use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, Device, DeviceType, GrabOwner, KeyEventFlags, XIEventMask};
use x11rb::protocol::xproto::{GrabMode, GrabStatus, Keycode};
use x11rb::{CURRENT_TIME, NONE};

use super::X11;
use super::input::Writer;
use super::server::{CORE_KEYBOARD, Result, Server, ServerGrab};

#[derive(Default)]
pub struct KeyDelays(Mutex<State>);

#[derive(Default)]
struct State {
    /// The keys wait unread in a connection of their own.
    server: Option<Server>,
    keyboards: Vec<u16>,
    holders: usize,
}

/// The keys are delivered when the last of these is dropped.
pub struct KeyDelay(Arc<X11>);

impl X11 {
    /// None if another client has grabbed a keyboard.
    pub fn delay_keys(self: &Arc<Self>) -> Result<Option<KeyDelay>> {
        let mut state = self.key_delays.0.lock();
        if state.holders == 0 {
            let has_all = state.grab();
            if !matches!(has_all, Ok(true)) {
                state.release()?;
                return has_all.map(|_| None);
            }
        }
        state.holders += 1;
        Ok(Some(KeyDelay(Arc::clone(self))))
    }
}

impl State {
    fn grab(&mut self) -> Result<bool> {
        let server = match &mut self.server {
            Some(server) => server,
            None => self.server.insert(Server::connect()?),
        };
        let (conn, mode, owner) = (&server.conn, GrabMode::ASYNC, GrabOwner::NO_OWNER);
        let keys = [(XIEventMask::KEY_PRESS | XIEventMask::KEY_RELEASE).into()];
        let mut answers = Vec::new();
        for device in xinput::xi_query_device(conn, Device::ALL)?.reply()?.infos {
            if device.type_ == DeviceType::SLAVE_KEYBOARD && device.attachment == CORE_KEYBOARD {
                let (root, id) = (server.root, device.deviceid);
                self.keyboards.push(id);
                answers.push(xinput::xi_grab_device(
                    conn,
                    root,
                    CURRENT_TIME,
                    NONE,
                    id,
                    mode,
                    mode,
                    owner,
                    &keys,
                )?);
            }
        }
        answers
            .into_iter()
            .try_fold(true, |all, answer| Ok(all & (answer.reply()?.status == GrabStatus::SUCCESS)))
    }

    fn release(&mut self) -> Result<()> {
        let Some(server) = &self.server else { return Ok(()) };
        let _grab = ServerGrab::new(server)?;
        server.sync()?;
        let delivered = deliver(server);
        for keyboard in self.keyboards.drain(..) {
            xinput::xi_ungrab_device(&server.conn, CURRENT_TIME, keyboard)?.ignore_error();
        }
        server.sync()?;
        // A real key can come even within a server grab.
        delivered.and(deliver(server))
    }
}

/// Has the master keyboard repeat the key events that have arrived.
fn deliver(server: &Server) -> Result<()> {
    let mut writer = Writer::new(server);
    while let Some(event) = server.conn.poll_for_event()? {
        match event {
            Event::XinputKeyPress(key) if !key.flags.contains(KeyEventFlags::KEY_REPEAT) => {
                writer.key(key.detail as Keycode, true)?;
            }
            Event::XinputKeyRelease(key) => writer.key(key.detail as Keycode, false)?,
            _ => {}
        }
    }
    if writer.script.is_empty() { Ok(()) } else { writer.script.run(server) }
}

impl Drop for KeyDelay {
    fn drop(&mut self) {
        let mut state = self.0.key_delays.0.lock();
        state.holders -= 1;
        // Closing the connection ends its grabs, whatever has gone wrong.
        if state.holders == 0 && state.release().is_err() {
            *state = State::default();
        }
    }
}
