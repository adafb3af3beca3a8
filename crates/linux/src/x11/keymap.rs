//! Which key code and modifiers make a key symbol, on the person's layout.

use std::collections::HashMap;

use platform::Modifier;
use x11rb::protocol::xkb::{self, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::{Keycode, Keysym, ModMask};

use super::server::{CORE_KEYBOARD, Result, Server};
use crate::keysyms::modifier_symbols;

const LOCK: u16 = 1 << 1;

/// A key in the first layout group, with the modifiers that choose its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub code: Keycode,
    pub level_mods: u16,
}

/// The lowest key code that may be used as a spare. Below it lies the main block, where Backspace
/// has one symbol twice, as a borrowed key does.
const FIRST_SPARE: Keycode = 89;

/// A modifier's key code, and the bits that it sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModifierKey {
    pub code: Keycode,
    pub mask: u16,
}

/// The person's keyboard layout, indexed by symbol.
#[derive(Debug, Default)]
pub struct Keymap {
    strokes: HashMap<Keysym, Stroke>,
    masks: HashMap<Keycode, u16>,
    /// Key codes without symbols.
    pub spare: Vec<Keycode>,
    /// Key codes that an action seems to have mapped.
    pub borrowed: Vec<Keycode>,
}

impl Keymap {
    pub fn read(server: &Server) -> Result<Self> {
        let full = MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP;
        let request = xkb::GetMapRequest { device_spec: CORE_KEYBOARD, full, ..Default::default() };
        let reply = x11rb::connection::RequestConnection::send_trait_request_with_reply(
            &server.conn,
            request,
        )?
        .reply()?;
        let modifiers = reply.map.modmap_rtrn.unwrap_or_default();
        let masks = modifiers.iter().map(|key| (key.keycode, key.mods.into())).collect();
        let keys = reply.map.syms_rtrn.unwrap_or_default();
        let keys: Vec<_> = (reply.first_key_sym..=Keycode::MAX).zip(keys).collect();
        Ok(Self::new(&reply.map.types_rtrn.unwrap_or_default(), &keys, masks))
    }

    fn new(types: &[KeyType], keys: &[(Keycode, KeySymMap)], masks: HashMap<Keycode, u16>) -> Self {
        let mut keymap = Self { masks, ..Self::default() };
        for (code, key) in keys {
            let mask = keymap.masks.get(code).copied().unwrap_or(0);
            let levels = key.syms.get(..key.width.into()).unwrap_or_default();
            let can_be_spare = *code >= FIRST_SPARE;
            if key.syms.iter().all(|symbol| *symbol == 0) && mask == 0 && can_be_spare {
                keymap.spare.push(*code);
            }
            if can_be_spare && is_borrowed(levels) && levels != [0, 0] {
                keymap.borrowed.push(*code);
            } else if let Some(kind) = types.get(usize::from(key.kt_index[0])) {
                keymap.add_key(*code, kind, levels);
            }
        }
        keymap
    }

    fn add_key(&mut self, code: Keycode, kind: &KeyType, levels: &[Keysym]) {
        for (level, symbol) in levels.iter().enumerate().take(kind.num_levels.into()) {
            let Some(level_mods) = mods_for_level(kind, level) else { continue };
            let stroke = Stroke { code, level_mods };
            // Toolkits know the keys of an ordinary keyboard best, and those come first.
            let cost = |stroke: &Stroke| (stroke.code > 135, stroke.level_mods.count_ones());
            let best = self.strokes.entry(*symbol).or_insert(stroke);
            if cost(&stroke) < cost(best) {
                *best = stroke;
            }
        }
    }

    pub fn stroke(&self, symbol: Keysym) -> Option<Stroke> {
        self.strokes.get(&symbol).copied()
    }

    /// The modifiers that a key sets.
    pub fn mask_of(&self, code: Keycode) -> u16 {
        self.masks.get(&code).copied().unwrap_or(0)
    }

    pub fn modifier(&self, modifier: Modifier) -> Option<ModifierKey> {
        modifier_symbols(modifier).into_iter().find_map(|symbol| {
            let code = self.stroke(symbol)?.code;
            Some(ModifierKey { code, mask: *self.masks.get(&code)? })
        })
    }
}

/// What a borrowed key code is mapped to. The same symbol on both levels keeps its case as it is.
pub fn borrowed_levels(symbol: Keysym) -> [Keysym; 2] {
    [symbol; 2]
}

/// Whether a key is a spare that some action has mapped. That action may clear it at any moment.
fn is_borrowed(levels: &[Keysym]) -> bool {
    matches!(levels, [first, second] if first == second)
}

/// The fewest modifiers that choose a level. Caps Lock also changes case by itself, and Control and
/// Alt would make a shortcut.
fn mods_for_level(kind: &KeyType, level: usize) -> Option<u16> {
    let unusable = LOCK | u16::from(ModMask::CONTROL | ModMask::M1);
    let entries = kind.map.iter().filter(|entry| entry.active && usize::from(entry.level) == level);
    let masks = entries.map(|entry| u16::from(entry.mods_mask)).filter(|mask| mask & unusable == 0);
    if level == 0 { Some(0) } else { masks.min_by_key(|mask| mask.count_ones()) }
}

#[cfg(test)]
mod tests {
    use x11rb::protocol::xkb::KTMapEntry;
    use xkeysym::key;

    use super::*;

    /// Two levels, the second chosen by Caps Lock or by Shift.
    fn keymap(keys: &[(Keycode, &[Keysym])], masks: &[(Keycode, u16)]) -> Keymap {
        let entry =
            |mods_mask| KTMapEntry { active: true, mods_mask, level: 1, ..Default::default() };
        let map = vec![entry(ModMask::LOCK), entry(ModMask::SHIFT)];
        let kind = KeyType { num_levels: 2, map, ..Default::default() };
        let key = |syms: &[Keysym]| KeySymMap {
            width: syms.len() as u8,
            syms: syms.to_vec(),
            ..Default::default()
        };
        let keys: Vec<_> = keys.iter().map(|(code, syms)| (*code, key(syms))).collect();
        Keymap::new(&[kind], &keys, masks.iter().copied().collect())
    }

    #[test]
    fn a_capital_takes_shift_and_never_caps_lock() {
        let keymap = keymap(&[(38, &[key::a, key::A])], &[]);
        assert_eq!(keymap.stroke(key::A), Some(Stroke { code: 38, level_mods: 1 }));
    }

    #[test]
    fn a_key_that_another_action_borrowed_is_neither_used_nor_spare() {
        let keymap = keymap(&[(8, &[]), (93, &borrowed_levels(key::eacute)), (97, &[])], &[]);
        assert_eq!(keymap.stroke(key::eacute), None);
        assert_eq!((keymap.spare, keymap.borrowed), (vec![97], vec![93]));
    }
}
