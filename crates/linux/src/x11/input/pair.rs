//! A pointer and its keyboard: the person's, or one of the two pairs that we add.
//!
//! Two things crash desktops, and nothing here does them. An added pair is never removed. Its
//! events name the master device itself, never its XTEST slave, so that no cursor is drawn for it.

use platform::{Code, Point};
use x11rb::connection::RequestConnection;
use x11rb::errors::ConnectionError;
use x11rb::protocol::xinput::{
    self, GrabOwner, HierarchyChange, HierarchyChangeData, HierarchyChangeDataAddMaster,
    XIGrabDeviceReply,
};
use x11rb::protocol::xproto::{GrabMode, GrabStatus, Keycode, Window};
use x11rb::protocol::{xkb, xtest};
use x11rb::{CURRENT_TIME, NONE};

use crate::x11::script::Script;
use crate::x11::server::{CORE_KEYBOARD, CORE_POINTER, Cookie, Result, Server, fault, short};

const POINTER_ROOT: Window = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub pointer: u16,
    pub keyboard: u16,
}

impl Pair {
    pub const PERSON: Self = Self { pointer: CORE_POINTER, keyboard: CORE_KEYBOARD };

    /// Finds one of our pairs, or adds it. To be called within a server grab.
    pub fn ours(server: &Server, send_core: bool) -> Result<Self> {
        let name = if send_core { "Desktop Tools core" } else { "Desktop Tools" };
        if let Some(pair) = Self::find(server, name)? {
            return Ok(pair);
        }
        let master = HierarchyChangeDataAddMaster { send_core, enable: true, name: name.into() };
        let change = HierarchyChange {
            len: 2 + name.len().div_ceil(4) as u16,
            data: HierarchyChangeData::AddMaster(master),
        };
        xinput::xi_change_hierarchy(&server.conn, &[change])?.check()?;
        let missing = || fault(Code::DesktopRequestFailed, "The X server added no second pointer.");
        Self::find(server, name)?.ok_or_else(missing)
    }

    fn find(server: &Server, name: &str) -> Result<Option<Self>> {
        let masters = xinput::xi_query_device(&server.conn, xinput::Device::ALL_MASTER)?.reply()?;
        let name = format!("{name} pointer");
        let pointer = masters.infos.iter().find(|device| device.name == name.as_bytes());
        Ok(pointer.map(|device| Self { pointer: device.deviceid, keyboard: device.attachment }))
    }

    /// Whether some client has grabbed either device. Asking for a grab on an `unmapped` window
    /// changes nothing, and fails in one way or another.
    pub fn is_grabbed(self, server: &Server, unmapped: Window) -> Result<bool> {
        let ask = |device| grab(server, unmapped, device);
        let (pointer, keyboard) = (ask(self.pointer)?, ask(self.keyboard)?);
        Ok([pointer.reply()?.status, keyboard.reply()?.status]
            .contains(&GrabStatus::ALREADY_GRABBED))
    }

    /// Gives a window this keyboard's focus and takes it back. Window managers disregard focus that
    /// comes from a grab. To be called within a server grab.
    pub fn visit(self, server: &Server, window: Window) -> Result<()> {
        self.focus_on_pointer(server)?;
        grab(server, window, self.keyboard)?.reply()?;
        Ok(xinput::xi_ungrab_device(&server.conn, CURRENT_TIME, self.keyboard)?.check()?)
    }

    pub fn held_buttons(self, server: &Server) -> Result<Vec<u8>> {
        let reply = xinput::xi_query_pointer(&server.conn, server.root, self.pointer)?.reply()?;
        let bits = reply.buttons.first().copied().unwrap_or(0);
        Ok((1..32).filter(|button| bits & (1 << button) != 0).collect())
    }

    /// Has keys follow this pair's pointer. A real window as its focus would make the window
    /// manager activate that window.
    pub fn focus_on_pointer(self, server: &Server) -> Result<()> {
        if xinput::xi_get_focus(&server.conn, self.keyboard)?.reply()?.focus != POINTER_ROOT {
            xinput::xi_set_focus(&server.conn, POINTER_ROOT, CURRENT_TIME, self.keyboard)?;
        }
        Ok(())
    }
}

fn grab(server: &Server, window: Window, device: u16) -> Result<Cookie<'_, XIGrabDeviceReply>> {
    let (conn, mode, owner) = (&server.conn, GrabMode::ASYNC, GrabOwner::NO_OWNER);
    Ok(xinput::xi_grab_device(conn, window, CURRENT_TIME, NONE, device, mode, mode, owner, &[])?)
}

/// Writes a pair's events into a script.
pub struct Writer<'a> {
    pub server: &'a Server,
    pub pair: Pair,
    pub script: Script,
}

impl<'a> Writer<'a> {
    pub fn new(server: &'a Server, pair: Pair) -> Self {
        Self { server, pair, script: Script::default() }
    }

    pub fn move_to(&mut self, to: Point) -> Result<()> {
        let fixed = |value| i32::from(short(value)) << 16;
        let warp = xinput::XIWarpPointerRequest {
            dst_win: self.server.root,
            dst_x: fixed(to.x),
            dst_y: fixed(to.y),
            deviceid: self.pair.pointer,
            ..Default::default()
        };
        self.script.push(self.server, warp)
    }

    pub fn button(&mut self, button: u8, down: bool) -> Result<()> {
        self.fake(if down { 2 } else { 3 }, button, self.pair.pointer)
    }

    /// A press that no window manager's click-to-focus grab sees. We catch it with a grab of our own
    /// and have it replayed, which passes over all grabs on `window` and its ancestors.
    pub fn press_past_grabs(&mut self, button: u8, window: Window) -> Result<()> {
        let deviceid = self.pair.pointer;
        let catch = xinput::XIGrabDeviceRequest {
            window,
            deviceid,
            mode: GrabMode::SYNC,
            paired_device_mode: GrabMode::ASYNC,
            mask: vec![xinput::XIEventMask::BUTTON_PRESS.into()].into(),
            ..Default::default()
        };
        let allow = |event_mode| xinput::XIAllowEventsRequest {
            deviceid,
            event_mode,
            ..Default::default()
        };
        self.script.push(self.server, catch)?;
        self.script.push(self.server, allow(xinput::EventMode::SYNC_DEVICE))?;
        self.button(button, true)?;
        self.script.push(self.server, allow(xinput::EventMode::REPLAY_DEVICE))?;
        let let_go = xinput::XIUngrabDeviceRequest { time: CURRENT_TIME, deviceid };
        self.script.push(self.server, let_go)
    }

    pub fn key(&mut self, code: Keycode, down: bool) -> Result<()> {
        self.fake(if down { 0 } else { 1 }, code, self.pair.keyboard)
    }

    /// `offset` counts from a key press, in the order that core and XInput events share.
    fn fake(&mut self, offset: u8, detail: u8, device: u16) -> Result<()> {
        let key_press = if self.pair == Pair::PERSON {
            x11rb::protocol::xproto::KEY_PRESS_EVENT
        } else {
            let extension = self.server.conn.extension_information(xinput::X11_EXTENSION_NAME)?;
            let first = extension.ok_or(ConnectionError::UnsupportedExtension)?.first_event;
            first + xinput::DEVICE_KEY_PRESS_EVENT
        };
        let (type_, deviceid) = (key_press + offset, device as u8);
        self.script.push(
            self.server,
            xtest::FakeInputRequest { type_, detail, deviceid, ..Default::default() },
        )
    }

    /// Sets the modifiers and layout group that events carry, without pressing any key.
    pub fn lock(&mut self, modifiers: u16, group: xkb::Group) -> Result<()> {
        let request = xkb::LatchLockStateRequest {
            device_spec: self.pair.keyboard,
            affect_mod_locks: 0xff_u16.into(),
            mod_locks: modifiers.into(),
            lock_group: true,
            group_lock: group,
            ..Default::default()
        };
        self.script.push(self.server, request)
    }
}
