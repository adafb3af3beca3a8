//! Reads what the person would notice.

use std::hash::{DefaultHasher, Hash, Hasher};

use x11rb::connection::Connection;
use x11rb::protocol::shape::{ConnectionExt as _, SK};
use x11rb::protocol::xinput::{ConnectionExt as _, Device, InputStateData};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _, MapState, WindowClass};

use super::{ANSWERS, X11, ask};
use crate::{Bounds, Surroundings};

pub(super) fn bounds(x: i16, y: i16, width: u16, height: u16) -> Bounds {
    Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

impl X11 {
    pub(super) fn read_surroundings(&self) -> Surroundings {
        let pointer = ask!(self.connection.query_pointer(self.root));
        let keyboard = ask!(self.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into()));
        let order = self.numbers(self.root, "_NET_CLIENT_LIST_STACKING");
        let focused = self.ancestry(ask!(self.connection.get_input_focus()).focus);
        let clipboard = ask!(self.connection.get_selection_owner(self.atom("CLIPBOARD")));
        Surroundings {
            pointer: (pointer.root_x.into(), pointer.root_y.into()),
            focus: focused
                .iter()
                .find(|window| order.contains(window))
                .map(|&window| window.into()),
            order: order.into_iter().map(u64::from).collect(),
            popups: self.popups(),
            keymap: self.keymap_digest(),
            locks: format!("{:?} {:?}", keyboard.locked_mods, keyboard.locked_group),
            workspace: self.numbers(self.root, "_NET_CURRENT_DESKTOP")[0],
            clipboard_owner: clipboard.owner.into(),
            input_region: focused.last().map(|&frame| self.input_region(frame)).unwrap_or_default(),
        }
    }

    pub(super) fn read_held(&self) -> Vec<String> {
        let mut held = Vec::new();
        for device in ask!(self.connection.xinput_xi_query_device(Device::ALL)).infos {
            let name = String::from_utf8_lossy(&device.name);
            for class in
                ask!(self.connection.xinput_query_device_state(device.deviceid as u8)).classes
            {
                let (kind, bits) = match class.data {
                    InputStateData::Key(state) => ("key", state.keys),
                    InputStateData::Button(state) => ("button", state.buttons),
                    _ => continue,
                };
                let down = (0..256).filter(|code| bits[code / 8] & 1 << (code % 8) != 0);
                held.extend(down.map(|code| format!("{kind} {code} of {name}")));
            }
        }
        held
    }

    pub(super) fn is_viewable(&self, window: u32) -> bool {
        // Mutter keeps a hidden window mapped, and calls it iconic.
        const ICONIC: u32 = 3;
        ask!(self.connection.get_window_attributes(window)).map_state == MapState::VIEWABLE
            && self.numbers(window, "WM_STATE").first() != Some(&ICONIC)
    }

    /// The window and its parents, without the root.
    fn ancestry(&self, mut window: u32) -> Vec<u32> {
        let mut chain = Vec::new();
        while window != self.root
            && let Ok(tree) = self.connection.query_tree(window).expect(ANSWERS).reply()
        {
            chain.push(window);
            window = tree.parent;
        }
        chain
    }

    fn popups(&self) -> Vec<Bounds> {
        // i3's frames are unmanaged windows too.
        let clients = self.numbers(self.root, "_NET_CLIENT_LIST");
        let frames: Vec<_> = clients.into_iter().flat_map(|client| self.ancestry(client)).collect();
        let popup = |window| {
            let attributes = self.connection.get_window_attributes(window).ok()?.reply().ok()?;
            let place = self.connection.get_geometry(window).ok()?.reply().ok()?;
            let drawn = attributes.map_state == MapState::VIEWABLE
                && attributes.class == WindowClass::INPUT_OUTPUT;
            let place = bounds(place.x, place.y, place.width, place.height);
            let on_screen = place.width > 1 && place.x + place.width.cast_signed() > 0;
            let is_popup =
                attributes.override_redirect && drawn && on_screen && !frames.contains(&window);
            // The host's overlay has its own tests.
            let class = self.connection.get_property(
                false,
                window,
                AtomEnum::WM_CLASS,
                AtomEnum::STRING,
                0,
                16,
            );
            (is_popup && class.ok()?.reply().ok()?.value != b"overlay\0desktop-tools\0")
                .then_some(place)
        };
        ask!(self.connection.query_tree(self.root)).children.into_iter().filter_map(popup).collect()
    }

    fn keymap_digest(&self) -> u64 {
        let (first, last) =
            (self.connection.setup().min_keycode, self.connection.setup().max_keycode);
        let mut digest = DefaultHasher::new();
        ask!(self.connection.get_keyboard_mapping(first, last - first + 1))
            .keysyms
            .hash(&mut digest);
        ask!(self.connection.get_modifier_mapping()).keycodes.hash(&mut digest);
        digest.finish()
    }

    fn input_region(&self, window: u32) -> Vec<Bounds> {
        let parts = ask!(self.connection.shape_get_rectangles(window, SK::INPUT)).rectangles;
        parts.iter().map(|part| bounds(part.x, part.y, part.width, part.height)).collect()
    }
}
