//! Events of the person's own pointer and keyboard, written into a script.
//!
//! No device is ever added: while a second keyboard exists, Chromium drops the person's keys.

use platform::Point;
use x11rb::connection::RequestConnection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::xinput::{self, EventMode, GrabOwner, XIEventMask};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, GrabMode, GrabStatus, InputFocus, Keycode,
    MOTION_NOTIFY_EVENT, SetInputFocusRequest, Timestamp, Window,
};
use x11rb::protocol::{xkb, xtest};
use x11rb::{CURRENT_TIME, NONE};

use crate::x11::script::Script;
use crate::x11::server::{CORE_KEYBOARD, CORE_POINTER, Result, Server, short};

/// Whether some client has grabbed the pointer or the keyboard.
pub fn is_grabbed(server: &Server, unmapped: Window) -> Result<bool> {
    Ok(has_grab(server, CORE_POINTER, unmapped)? || has_grab(server, CORE_KEYBOARD, unmapped)?)
}

/// Whether some client has grabbed the device. It asks for a grab on an `unmapped` window, which
/// changes nothing and fails with a status that tells.
pub fn has_grab(server: &Server, device: u16, unmapped: Window) -> Result<bool> {
    let (conn, mode, owner) = (&server.conn, GrabMode::ASYNC, GrabOwner::NO_OWNER);
    let asked =
        xinput::xi_grab_device(conn, unmapped, CURRENT_TIME, NONE, device, mode, mode, owner, &[])?;
    Ok(asked.reply()?.status == GrabStatus::ALREADY_GRABBED)
}

/// The buttons of the person's pointer that are down.
pub fn held_buttons(server: &Server) -> Result<Vec<u8>> {
    let reply = xinput::xi_query_pointer(&server.conn, server.root, CORE_POINTER)?.reply()?;
    let bits = reply.buttons.first().copied().unwrap_or(0);
    Ok((1..32).filter(|button| bits & (1 << button) != 0).collect())
}

/// Builds a script of real input events.
pub struct Writer<'a> {
    pub server: &'a Server,
    pub script: Script,
}

impl<'a> Writer<'a> {
    pub fn new(server: &'a Server) -> Self {
        Self { server, script: Script::default() }
    }

    pub fn move_to(&mut self, to: Point) -> Result<()> {
        let (root, root_x, root_y) = (self.server.root, short(to.x), short(to.y));
        let type_ = MOTION_NOTIFY_EVENT;
        let motion = xtest::FakeInputRequest { type_, root, root_x, root_y, ..Default::default() };
        self.script.push(self.server, motion)
    }

    /// Moves within a grab of ours, and changes the windows' shapes there too. Window managers
    /// whose focus follows the pointer disregard the crossing at a grab's end.
    pub fn jump_to(&mut self, to: Point, reshape: &Script) -> Result<()> {
        let (window, mode) = (self.server.root, GrabMode::ASYNC);
        self.grab(CORE_POINTER, window, mode, Vec::new())?;
        self.script.append(reshape);
        self.move_to(to)?;
        self.ungrab(CORE_POINTER)
    }

    /// Presses or releases a button. It uses the XTEST pointer, since Qt takes the wheel only from
    /// a slave device.
    pub fn button(&mut self, detail: u8, down: bool) -> Result<()> {
        let type_ = if down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT };
        self.script
            .push(self.server, xtest::FakeInputRequest { type_, detail, ..Default::default() })
    }

    /// Presses or releases a key. It uses the master keyboard itself, which that way keeps the key
    /// map of the person's keyboard.
    pub fn key(&mut self, detail: Keycode, down: bool) -> Result<()> {
        if down {
            // The server drops a second press that we post with no release of ours in between, as
            // after a delayed key that came up on its own keyboard. No app sees this release.
            self.key(detail, false)?;
        }
        let extension = self.server.conn.extension_information(xinput::X11_EXTENSION_NAME)?;
        let first = extension.ok_or(ConnectionError::UnsupportedExtension)?.first_event;
        let kind =
            if down { xinput::DEVICE_KEY_PRESS_EVENT } else { xinput::DEVICE_KEY_RELEASE_EVENT };
        let (type_, deviceid) = (first + kind, CORE_KEYBOARD as u8);
        let key = xtest::FakeInputRequest { type_, detail, deviceid, ..Default::default() };
        self.script.push(self.server, key)
    }

    /// A press in `window` that no window manager's click-to-focus sees.
    pub fn button_past_grabs(&mut self, button: u8, window: Window) -> Result<()> {
        self.past_grabs(CORE_POINTER, window, XIEventMask::BUTTON_PRESS, |it| {
            it.button(button, true)
        })
    }

    /// A press in `focus` that no global shortcut sees.
    pub fn key_past_grabs(&mut self, code: Keycode, focus: Window) -> Result<()> {
        self.past_grabs(CORE_KEYBOARD, focus, XIEventMask::KEY_PRESS, |it| it.key(code, true))
    }

    /// Catches the press with a grab of our own and has it replayed, which passes over all passive
    /// grabs on `window` and its ancestors. An app that has grabbed the device gets it directly.
    fn past_grabs(
        &mut self,
        deviceid: u16,
        window: Window,
        kind: XIEventMask,
        press: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let allow = |event_mode| xinput::XIAllowEventsRequest {
            deviceid,
            event_mode,
            ..Default::default()
        };
        self.grab(deviceid, window, GrabMode::SYNC, vec![kind.into()])?;
        self.script.push(self.server, allow(EventMode::SYNC_DEVICE))?;
        press(self)?;
        self.script.push(self.server, allow(EventMode::REPLAY_DEVICE))?;
        self.ungrab(deviceid)
    }

    fn grab(
        &mut self,
        deviceid: u16,
        window: Window,
        mode: GrabMode,
        mask: Vec<u32>,
    ) -> Result<()> {
        let grab = xinput::XIGrabDeviceRequest {
            window,
            deviceid,
            mode,
            paired_device_mode: GrabMode::ASYNC,
            mask: mask.into(),
            ..Default::default()
        };
        self.script.push(self.server, grab)
    }

    fn ungrab(&mut self, deviceid: u16) -> Result<()> {
        self.script
            .push(self.server, xinput::XIUngrabDeviceRequest { time: CURRENT_TIME, deviceid })
    }

    pub fn focus(&mut self, focus: Window, revert_to: InputFocus, time: Timestamp) -> Result<()> {
        self.script.push(self.server, SetInputFocusRequest { revert_to, focus, time })
    }

    /// Sets the modifiers and layout group that events carry, without pressing any key.
    pub fn lock(&mut self, modifiers: u16, group: xkb::Group) -> Result<()> {
        let request = xkb::LatchLockStateRequest {
            device_spec: CORE_KEYBOARD,
            affect_mod_locks: 0xff_u16.into(),
            mod_locks: modifiers.into(),
            lock_group: true,
            group_lock: group,
            ..Default::default()
        };
        self.script.push(self.server, request)
    }
}
