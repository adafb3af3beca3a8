//! The key map for an agent's keys. The relay writes it, so that no host can hand an app a file
//! that would end it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;

use rustix::fs::{MemfdFlags, SealFlags};

use crate::control::modifier_key::{ALT, CONTROL, SHIFT, SUPER};

/// The codes that X11's numbering, which toolkits use, has room for.
pub const CODES: std::ops::RangeInclusive<u32> = 1..=247;
const X11_OFFSET: u32 = 8;
const LAST_SYMBOL: u32 = 0x1fff_ffff;
/// Each modifier's key, symbol, name and mask.
const MODIFIERS: [(u32, &str, &str, u32); 4] = [
    (SHIFT, "Shift_L", "Shift", 1),
    (CONTROL, "Control_L", "Control", 1 << 2),
    (ALT, "Alt_L", "Mod1", 1 << 3),
    (SUPER, "Super_L", "Mod4", 1 << 6),
];

/// A key map in a file, as `wl_keyboard.keymap` passes it.
pub struct Keymap {
    pub format: u32,
    pub file: OwnedFd,
    pub size: u32,
}

/// The modifier that a key sets, or 0.
pub fn mask_of(code: u32) -> u32 {
    MODIFIERS.iter().find(|it| it.0 == code).map_or(0, |it| it.3)
}

impl Keymap {
    pub fn of(keys: &[(u32, [u32; 2])]) -> io::Result<Self> {
        const XKB_V1: u32 = 1;
        let (text, flags) = (text(keys) + "\0", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING);
        let mut file = File::from(rustix::fs::memfd_create("keymap", flags)?);
        file.write_all(text.as_bytes())?;
        rustix::fs::fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
        Ok(Self { format: XKB_V1, file: file.into(), size: text.len() as u32 })
    }
}

/// A whole key map, which includes no file. Keys and symbols that cannot be are left out.
pub fn text(keys: &[(u32, [u32; 2])]) -> String {
    let is_valid = |(code, symbols): &&(u32, [u32; 2])| {
        CODES.contains(code) && symbols.iter().all(|it| (0x20..=LAST_SYMBOL).contains(it))
    };
    let levels = |(code, [plain, shifted]): &(u32, [u32; 2])| match plain == shifted {
        true => (*code, format!("type = \"ONE_LEVEL\", [ {plain:#010x} ]")),
        false => (*code, format!("type = \"TWO_LEVEL\", [ {plain:#010x}, {shifted:#010x} ]")),
    };
    let mut all: BTreeMap<_, _> = keys.iter().filter(is_valid).map(levels).collect();
    let (mut codes, mut symbols) = (String::new(), String::new());
    // GTK takes a lamp that the key map lacks for lit.
    for (number, lamp) in (1..).zip(["Caps Lock", "Num Lock", "Scroll Lock"]) {
        codes += &format!("indicator {number} = \"{lamp}\";\n");
    }
    for (code, symbol, name, _) in MODIFIERS {
        let action = format!("actions[Group1] = [ SetMods(modifiers = {name}) ]");
        all.insert(code, format!("type = \"ONE_LEVEL\", symbols[Group1] = [ {symbol} ], {action}"));
    }
    for (code, levels) in all {
        codes += &format!("<K{code}> = {};\n", code + X11_OFFSET);
        symbols += &format!("key <K{code}> {{ {levels} }};\n");
    }
    for (code, _, name, _) in MODIFIERS {
        symbols += &format!("modifier_map {name} {{ <K{code}> }};\n");
    }
    let modifiers = "virtual_modifiers Alt = Mod1, NumLock = Mod2, Super = Mod4;";
    format!(
        "xkb_keymap {{\nxkb_keycodes \"agent\" {{ minimum = 8; maximum = 255;\n{codes}}};\n\
         xkb_types \"agent\" {{ {modifiers}\ntype \"ONE_LEVEL\" {{ modifiers = none; }};\n\
         type \"TWO_LEVEL\" {{ modifiers = Shift; map[Shift] = Level2; }}; }};\n\
         xkb_compatibility \"agent\" {{ {modifiers} interpret Any {{ repeat = True; }}; }};\n\
         xkb_symbols \"agent\" {{\n{symbols}}};\n}};\n"
    )
}
