//! Giving symbols to key codes of the person's keyboard.

use std::borrow::Cow;

use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::{self, DeviceType};
use x11rb::protocol::xkb::{self, GetMapReply, KeySymMap, MapPart};
use x11rb::protocol::xproto::{ChangeKeyboardMappingRequest, Keycode, Keysym};
use x11rb::x11_utils::Serialize;

use crate::x11::keymap::borrowed_levels;
use crate::x11::script::Script;
use crate::x11::server::{CORE_KEYBOARD, Result, Server};

/// The second of the key types that XKB gives every keyboard.
const TWO_LEVEL: u8 = 1;

/// Maps keys with one request for each. It touches no other key, so it is right whenever it is
/// sent.
pub fn one_by_one(server: &Server, keys: &[(Keysym, Keycode)]) -> Result<Script> {
    let mut script = Script::default();
    for &(symbol, first_keycode) in keys {
        let levels = borrowed_levels(symbol);
        let request = ChangeKeyboardMappingRequest {
            keycode_count: 1,
            first_keycode,
            keysyms_per_keycode: levels.len() as u8,
            keysyms: Cow::Borrowed(&levels),
        };
        script.push(server, request)?;
    }
    Ok(script)
}

/// Maps keys with as few requests as possible, since every app reads the whole map anew after each.
/// The server must be grabbed until they are sent.
pub fn at_once(server: &Server, keys: &[(Keysym, Keycode)]) -> Result<Script> {
    let Some(map) = shared_map(server)? else { return one_by_one(server, keys) };
    let mut all = map.map.syms_rtrn.unwrap_or_default();
    for (code, key) in (map.first_key_sym..=Keycode::MAX).zip(&mut all) {
        match keys.iter().find(|(_, spare)| *spare == code) {
            None => {}
            Some((x11rb::NO_SYMBOL, _)) => *key = KeySymMap::default(),
            Some((symbol, _)) => {
                let syms = borrowed_levels(*symbol).to_vec();
                *key = KeySymMap { kt_index: [TWO_LEVEL, 0, 0, 0], group_info: 1, width: 2, syms };
            }
        }
    }
    let request = xkb::SetMapRequest {
        device_spec: CORE_KEYBOARD,
        flags: 0u16.into(),
        min_key_code: map.min_key_code,
        max_key_code: map.max_key_code,
        first_key_sym: map.first_key_sym,
        n_key_syms: map.n_key_syms,
        total_syms: all.iter().map(|key| key.syms.len() as u16).sum(),
        values: Cow::Owned(xkb::SetMapAux::new().syms(all)),
        first_type: 0,
        n_types: 0,
        first_key_action: 0,
        n_key_actions: 0,
        total_actions: 0,
        first_key_behavior: 0,
        n_key_behaviors: 0,
        total_key_behaviors: 0,
        first_key_explicit: 0,
        n_key_explicit: 0,
        total_key_explicit: 0,
        first_mod_map_key: 0,
        n_mod_map_keys: 0,
        total_mod_map_keys: 0,
        first_v_mod_map_key: 0,
        n_v_mod_map_keys: 0,
        total_v_mod_map_keys: 0,
        virtual_mods: 0u16.into(),
    };
    let mut script = Script::default();
    script.push(server, request)?;
    Ok(script)
}

/// The key map that all of the person's keyboards share. None when they differ, since the server
/// would copy a whole map to all of them.
fn shared_map(server: &Server) -> Result<Option<GetMapReply>> {
    let ask = |device_spec| {
        let full = MapPart::KEY_TYPES | MapPart::KEY_SYMS;
        let request = xkb::GetMapRequest { device_spec, full, ..Default::default() };
        server.conn.send_trait_request_with_reply(request)
    };
    let content = |reply: &GetMapReply| {
        let (types, keys) = (reply.map.types_rtrn.as_deref(), reply.map.syms_rtrn.as_deref());
        (reply.first_key_sym, types.map(Serialize::serialize), keys.map(Serialize::serialize))
    };
    let shared = ask(CORE_KEYBOARD)?.reply()?;
    for device in xinput::xi_query_device(&server.conn, xinput::Device::ALL)?.reply()?.infos {
        if device.type_ == DeviceType::SLAVE_KEYBOARD
            && device.attachment == CORE_KEYBOARD
            && content(&ask(device.deviceid)?.reply()?) != content(&shared)
        {
            return Ok(None);
        }
    }
    // The server gives out keys that are wider than their type, but does not take them back.
    let types = shared.map.types_rtrn.as_deref().unwrap_or_default();
    let fits = |key: &KeySymMap| {
        let groups = key.kt_index.iter().take(usize::from(key.group_info & 0x0f));
        let levels = groups.filter_map(|kind| Some(types.get(usize::from(*kind))?.num_levels));
        levels.max().is_none_or(|levels| levels == key.width)
    };
    Ok(shared.map.syms_rtrn.iter().flatten().all(fits).then_some(shared))
}
