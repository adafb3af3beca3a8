//! Keys, buttons and the wheel through a session of Mutter's remote desktop.

use std::path::{Path, PathBuf};
use std::time::Duration;

use platform::timing::MUTTER_INPUT_LIMIT;
use platform::{Point, Result, StopToken, WindowId};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use zbus::zvariant::{DynamicType, OwnedObjectPath, Type};

use super::ask;
use crate::wayland::bus::SessionBus;
use crate::wayland::failed;
use crate::wayland::input::{self, InputDevices, Keyboard, SeatEvent, holding};
use crate::wayland::scene::Scene;

const SERVICE: &str = "org.gnome.Mutter.RemoteDesktop";
pub const SESSION: &str = "org.gnome.Mutter.RemoteDesktop.Session";
const POLL: Duration = Duration::from_millis(1);
// As in an X event's state.
const BUTTONS: u32 = 0x1f00;
const LOCKS: u32 = 0x12;
const HELD_KEYS: u32 = 0xff & !LOCKS;

/// A remote desktop session. It ends with its connection at the latest, and Mutter then releases
/// whatever it holds.
pub struct RemoteSession {
    pub bus: SessionBus,
    pub path: OwnedObjectPath,
}

impl RemoteSession {
    pub fn create(bus: SessionBus) -> Result<Self> {
        let path =
            bus.call((SERVICE, "/org/gnome/Mutter/RemoteDesktop", SERVICE), "CreateSession", &())?;
        Ok(Self { bus, path })
    }

    pub fn call<T: DeserializeOwned + Type>(
        &self,
        method: &str,
        arguments: &(impl serde::Serialize + DynamicType),
    ) -> Result<T> {
        self.bus.call((SERVICE, &self.path, SESSION), method, arguments)
    }

    /// Makes a call whose answer comes after all that the session has signalled so far.
    pub fn ping(&self) -> Result<zbus::Message> {
        let properties = Some("org.freedesktop.DBus.Properties");
        self.bus
            .0
            .call_method(Some(SERVICE), &self.path, properties, "Get", &(SESSION, "SessionId"))
            .map_err(failed)
    }
}

/// Input devices through a started remote desktop session.
pub struct Remote {
    socket: PathBuf,
    session: RemoteSession,
}

#[derive(Deserialize)]
struct Seat {
    pointer: Point,
    state: u32,
    group: u32,
    has_input_method: bool,
    /// Now, and when a window last got a press, in milliseconds that wrap around.
    time: u32,
    last_press: u32,
    /// Milliseconds since any event.
    idle: u64,
    has_menu: bool,
}

impl Seat {
    /// Whether a press has arrived since `earlier` was read. Newer Mutter records no press while a
    /// menu is open, so then any event counts.
    fn has_had_press_since(&self, earlier: &Self) -> bool {
        let passed = self.time.wrapping_sub(earlier.time);
        self.last_press.wrapping_sub(earlier.time).cast_signed() >= 0
            || (earlier.has_menu && self.idle <= passed.into())
    }
}

impl Remote {
    pub fn open(socket: &Path, bus: SessionBus) -> Result<Self> {
        let remote = Self { socket: socket.to_owned(), session: RemoteSession::create(bus)? };
        // The extension takes the devices that come from now on for ours.
        ask::<()>(&remote.session.bus, &json!({"do": "takeSeat"}))?;
        remote.session.call::<()>("Start", &()).map(|()| remote)
    }

    fn seat(&self) -> Result<Seat> {
        ask(&self.session.bus, &json!({"do": "seat"}))
    }

    fn await_seat(&self, holds: impl Fn(&Seat) -> bool) -> Result<()> {
        let patience = StopToken::after(MUTTER_INPUT_LIMIT);
        while !holds(&self.seat()?) {
            patience.pause(POLL).map_err(|_| failed("it did not pass the input on"))?;
        }
        Ok(())
    }

    fn notify(&self, event: SeatEvent) -> Result<()> {
        match event {
            // The session moves the pointer to a place only within a screen cast.
            SeatEvent::Move(to) => {
                ask::<()>(&self.session.bus, &json!({"do": "movePointer", "to": to}))?;
                self.await_seat(|seat| seat.pointer == to)?;
                // Apps are told of no move but a device's.
                self.session.call("NotifyPointerMotionRelative", &(0.0, 0.0))
            }
            SeatEvent::Button { code, down } => {
                self.session.call("NotifyPointerButton", &(code.cast_signed(), down))
            }
            SeatEvent::Wheel { is_upright, is_back } => self.session.call(
                "NotifyPointerAxisDiscrete",
                &(u32::from(!is_upright), if is_back { -1 } else { 1 }),
            ),
            SeatEvent::Key { code, down, .. } => {
                self.session.call("NotifyKeyboardKeycode", &(code, down))
            }
        }
    }
}

impl InputDevices for Remote {
    fn pointer(&mut self, _scene: &Scene) -> Result<Option<Point>> {
        let seat = self.seat()?;
        if seat.state & BUTTONS == 0 { Ok(Some(seat.pointer)) } else { Err(holding("button")) }
    }

    fn keyboard(&mut self, _gently: bool) -> Result<Keyboard> {
        let Seat { state, group, has_input_method, .. } = self.seat()?;
        if state & HELD_KEYS != 0 {
            return Err(holding("key"));
        }
        Ok(Keyboard {
            group,
            locks: state & LOCKS,
            has_input_method,
            ..input::keymap(&self.socket)?
        })
    }

    fn group(&mut self) -> Option<u32> {
        self.seat().ok().map(|seat| seat.group)
    }

    fn aim_at(&mut self, window: WindowId) -> Result<()> {
        ask(&self.session.bus, &json!({"do": "aim", "id": window}))
    }

    fn send(&mut self, events: &[SeatEvent]) -> Result<()> {
        let is_press = |it: &SeatEvent| {
            matches!(it, SeatEvent::Button { down: true, .. } | SeatEvent::Key { down: true, .. })
        };
        let (last_press, mut since) = (events.iter().rposition(is_press), None);
        for (index, event) in events.iter().enumerate() {
            if Some(index) == last_press {
                since = Some(self.seat()?);
            }
            self.notify(*event)?;
        }
        since.map_or(Ok(()), |since| self.await_seat(|seat| seat.has_had_press_since(&since)))
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        let _ = self.session.call::<()>("Stop", &());
        let _ = ask::<()>(&self.session.bus, &json!({"do": "leaveSeat"}));
    }
}
