//! Which key and modifiers make a symbol, on the person's layout or on a temporary one.

use std::collections::HashMap;
use std::fmt::Write;

use kbvm::lookup::LookupTable;
use kbvm::xkb::Context;
use kbvm::xkb::diagnostic::Diagnostic;
use kbvm::{GroupIndex, Keycode, ModifierMask};
use platform::{Chord, InputSourceKind, Key, Layout, Modifier};
use xkeysym::{RawKeysym, key};

use super::{Keyboard, SeatEvent};
use crate::keysyms::{layout_symbol_of, modifier_symbols, symbol_of};
use crate::toolkit::CodePoints;

const SHIFT: u32 = 1;
const CAPS_LOCK: u32 = 1 << 1;
const LEVEL_THREE: u32 = 1 << 7;
/// The modifier that each key sets in every stock layout, and its key on a PC's keyboard.
const MODIFIERS: [(RawKeysym, u32, u32); 5] = [
    (key::Shift_L, SHIFT, 42),
    (key::Control_L, 1 << 2, 29),
    (key::Alt_L, 1 << 3, 56),
    (key::Super_L, 1 << 6, 125),
    (key::ISO_Level3_Shift, LEVEL_THREE, 84),
];
/// The keys that a temporary layout may remap, with their XKB names. They are letter keys, since
/// Chromium drops a key that no real keyboard has.
pub const REMAPPABLE: [(u32, &str); 24] = [
    (16, "AD01"),
    (17, "AD02"),
    (18, "AD03"),
    (19, "AD04"),
    (20, "AD05"),
    (21, "AD06"),
    (22, "AD07"),
    (23, "AD08"),
    (24, "AD09"),
    (25, "AD10"),
    (30, "AC01"),
    (31, "AC02"),
    (32, "AC03"),
    (33, "AC04"),
    (34, "AC05"),
    (35, "AC06"),
    (36, "AC07"),
    (37, "AC08"),
    (38, "AC09"),
    (44, "AB01"),
    (45, "AB02"),
    (46, "AB03"),
    (47, "AB04"),
    (48, "AB05"),
];
/// Keys that keep their place in a temporary layout, because pages also know them by their number.
const FIXED: [(RawKeysym, u32); 3] = [(key::Return, 28), (key::Tab, 15), (key::space, 57)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct LayoutKey {
    code: u32,
    /// The modifiers that choose its level.
    mask: u32,
}

type LayoutKeys = HashMap<RawKeysym, LayoutKey>;

/// A keyboard layout, indexed by symbol.
#[derive(Default)]
pub struct KeyLayout {
    /// The keys for text, with Caps Lock as it is.
    for_text: LayoutKeys,
    /// The keys for shortcuts. Apps match one without Caps Lock, and in whichever group has its
    /// letter.
    for_shortcuts: LayoutKeys,
    /// What `for_text` would be without Caps Lock, while that is on.
    unlocked: Option<LayoutKeys>,
    pub has_input_method: bool,
}

/// A keymap of the US layout, but for these keys.
pub fn keymap_with(keys: &str) -> String {
    format!(
        "xkb_keymap {{ xkb_keycodes {{ include \"evdev\" }}; xkb_types {{ include \"complete\" }}; \
         xkb_compat {{ include \"complete\" }}; xkb_symbols {{ include \"pc+us\" {keys} }}; }};\0"
    )
}

impl Keyboard {
    /// The layout that the keymap names, unless it has several.
    pub fn only_layout(&self) -> Option<Layout> {
        let text = String::from_utf8_lossy(&self.keymap);
        // Such a line reads `name[Group1]="English (US)";`.
        let mut lines = text.lines().filter(|line| line.trim_start().starts_with("name["));
        let name = lines.next().filter(|_| lines.next().is_none())?.split('"').nth(1)?;
        let kind = InputSourceKind::KeyboardLayout;
        Some(Layout { id: name.into(), name: name.into(), kind, is_current: true })
    }
}

impl KeyLayout {
    /// The layout of the person's keyboard. It is empty for a keymap that cannot be read.
    pub fn of(keyboard: &Keyboard) -> Self {
        let text = keyboard.keymap.split(|byte| *byte == 0).next().unwrap_or_default();
        let parsed =
            Context::default().keymap_from_bytes(&mut Vec::<Diagnostic>::new(), None, text);
        let Ok(table) = parsed.map(|keymap| keymap.to_builder().build_lookup_table()) else {
            return Self::default();
        };
        let mut for_shortcuts = LayoutKeys::new();
        for group in (0..4).rev().chain([keyboard.group]) {
            for_shortcuts.extend(strokes(&table, group, keyboard.locks & !CAPS_LOCK));
        }
        let has_input_method = keyboard.has_input_method;
        let mut for_text = strokes(&table, keyboard.group, keyboard.locks);
        for_text.retain(|symbol, _| {
            !has_input_method || xkeysym::Keysym::new(*symbol).key_char().is_none()
        });
        let is_locked = keyboard.locks & CAPS_LOCK != 0;
        let unlocked =
            is_locked.then(|| strokes(&table, keyboard.group, keyboard.locks & !CAPS_LOCK));
        Self { for_text, for_shortcuts, unlocked, has_input_method }
    }

    /// A temporary layout that has these keys, at most as many as [`REMAPPABLE`], with its keymap.
    pub fn temporary(keys: &[Key]) -> (Self, String) {
        let plain = |(symbol, code)| (symbol, LayoutKey { code, mask: 0 });
        let modifiers = MODIFIERS.map(|(symbol, _, code)| (symbol, code));
        let mut strokes: LayoutKeys = FIXED.into_iter().chain(modifiers).map(plain).collect();
        let (mut free, mut lines) = (REMAPPABLE.iter(), String::new());
        for key in keys {
            if !strokes.contains_key(&layout_symbol_of(*key))
                && let Some((code, name)) = free.next()
            {
                strokes.extend([plain((layout_symbol_of(*key), *code))]);
                let _ = write!(
                    lines,
                    "replace key <{name}> {{ type = \"ONE_LEVEL\", [ {:#010x} ] }}; ",
                    symbol_of(*key)
                );
            }
        }
        (
            Self { for_text: strokes.clone(), for_shortcuts: strokes, ..Self::default() },
            keymap_with(&lines),
        )
    }

    pub fn has(&self, character: char) -> bool {
        self.character(character).is_some()
    }

    pub fn character(&self, character: char) -> Option<Vec<SeatEvent>> {
        self.tap(*self.for_text.get(&layout_symbol_of(Key::Character(character)))?, 0)
    }

    pub fn chord(&self, chord: &Chord) -> Option<Vec<SeatEvent>> {
        let strokes = if chord.types_text() { &self.for_text } else { &self.for_shortcuts };
        self.tap(*strokes.get(&layout_symbol_of(chord.key))?, mask_of(&chord.modifiers))
    }

    /// Control+Shift+U, the character's number in hexadecimal, and a space, with Caps Lock off.
    pub fn code_point(&self, character: char, support: CodePoints) -> Option<Vec<SeatEvent>> {
        let strokes = self.unlocked.as_ref().unwrap_or(&self.for_text);
        let is_usable = |it: &&LayoutKey| it.mask == 0 || support == CodePoints::AnyDigits;
        let stroke = |it: char| strokes.get(&it.into()).filter(is_usable).copied();
        if support == CodePoints::Unsupported
            || !"0123456789abcdef".chars().all(|it| stroke(it).is_some())
        {
            return None;
        }
        let toggle = match self.unlocked {
            Some(_) => self.tap(*strokes.get(&key::Caps_Lock)?, 0)?,
            None => Vec::new(),
        };
        let start = self.tap(stroke('u')?, mask_of(&[Modifier::Control, Modifier::Shift]))?;
        let number = format!("{:04x} ", u32::from(character));
        let digits =
            number.chars().map(|it| self.tap(stroke(it)?, 0)).collect::<Option<Vec<_>>>()?;
        Some([&toggle[..], &start, &digits.concat(), &toggle].concat())
    }

    /// The events that press the modifiers, and those that release them.
    pub fn holding(&self, modifiers: &[Modifier]) -> Option<(Vec<SeatEvent>, Vec<SeatEvent>)> {
        self.around(mask_of(modifiers))
    }

    /// A key's press and release at once, within its modifiers, so that nothing repeats or sticks.
    fn tap(&self, stroke: LayoutKey, held: u32) -> Option<Vec<SeatEvent>> {
        let (hold, let_go) = self.around(stroke.mask | held)?;
        let tap = [true, false].map(|down| SeatEvent::Key { code: stroke.code, mask: 0, down });
        Some([&hold[..], &tap, &let_go].concat())
    }

    fn around(&self, held: u32) -> Option<(Vec<SeatEvent>, Vec<SeatEvent>)> {
        // Shift comes last, since it gives some of the others another meaning.
        let wanted = MODIFIERS.iter().rev().filter(|(_, mask, _)| held & mask != 0);
        let keys =
            wanted.map(|(symbol, mask, _)| Some((self.for_shortcuts.get(symbol)?.code, *mask)));
        let keys: Vec<_> = keys.collect::<Option<_>>()?;
        let event = |down| move |&(code, mask): &(u32, u32)| SeatEvent::Key { code, mask, down };
        Some((
            keys.iter().map(event(true)).collect(),
            keys.iter().rev().map(event(false)).collect(),
        ))
    }
}

fn mask_of(modifiers: &[Modifier]) -> u32 {
    let is_held = |symbol| modifiers.iter().any(|it| modifier_symbols(*it)[0] == symbol);
    MODIFIERS.iter().filter(|(symbol, ..)| is_held(*symbol)).map(|(_, mask, _)| mask).sum()
}

fn strokes(table: &LookupTable, group: u32, locks: u32) -> LayoutKeys {
    let mut strokes = LayoutKeys::new();
    // Toolkits know the keys of an ordinary keyboard best, and those come first.
    for codes in [1..128, 128..248] {
        for mask in [0, SHIFT, LEVEL_THREE, SHIFT | LEVEL_THREE] {
            for code in codes.clone() {
                let found = table.lookup(
                    GroupIndex(group),
                    ModifierMask(mask | locks),
                    Keycode::from_evdev(code),
                );
                if let [only] = &Vec::from_iter(found)[..] {
                    strokes.entry(only.keysym().0).or_insert(LayoutKey { code, mask });
                }
            }
        }
    }
    strokes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(symbols: &str, group: u32, locks: u32) -> KeyLayout {
        let keymap = keymap_with("").replace("pc+us", symbols).into_bytes();
        KeyLayout::of(&Keyboard { keymap, group, locks, ..Keyboard::default() })
    }

    fn pressed(events: Option<Vec<SeatEvent>>) -> Vec<u32> {
        let down = |event| {
            if let SeatEvent::Key { code, down: true, .. } = event { Some(code) } else { None }
        };
        events.unwrap_or_default().into_iter().filter_map(down).collect()
    }

    #[test]
    fn text_follows_the_group_and_caps_lock_and_a_shortcut_does_not() {
        let select_all = Chord { key: Key::Character('a'), modifiers: vec![Modifier::Command] };
        let (locked, russian) = (layout("pc+de", 0, CAPS_LOCK), layout("pc+us+ru:2", 1, 0));
        assert_eq!(pressed(locked.character('z')), [42, 21]);
        assert_eq!(pressed(locked.chord(&select_all)), [29, 30]);
        assert!(russian.has('ф') && !russian.has('a'));
        assert_eq!(pressed(russian.chord(&select_all)), [29, 30]);
    }

    #[test]
    fn a_dead_key_is_no_character() {
        assert_eq!(['ä', '@', '`'].map(|it| layout("pc+de", 0, 0).has(it)), [true, true, false]);
    }

    #[test]
    fn digits_that_need_shift_go_only_to_a_toolkit_that_takes_them() {
        let french = layout("pc+fr", 0, 0);
        assert_eq!(french.code_point('世', CodePoints::UnshiftedDigits), None);
        assert!(french.code_point('世', CodePoints::AnyDigits).is_some());
        assert_eq!(
            pressed(layout("pc+us", 0, 0).code_point('é', CodePoints::UnshiftedDigits)),
            [29, 42, 22, 11, 11, 18, 10, 57]
        );
    }
}
