//! Chords as a relay's events. They use a US layout of their own, whatever the person's is, and a
//! symbol that it lacks takes the place of a letter.

use std::collections::BTreeMap;

use platform::{Chord, Key, Modifier};
use relay::control::{Event, modifier_key};
use xkeysym::{RawKeysym, key};

use crate::keysyms::{symbol_of, uncomposed_symbol_of};

/// The most chords for one key map. Each may need a key of the main block.
pub const MOST_CHORDS: usize = 32;

/// The main block's rows: the first key's code, and the characters without and with Shift.
const ROWS: [(u32, &str, &str); 4] = [
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", "ASDFGHJKL:\"~"),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
    (2, "1234567890-=", "!@#$%^&*()_+"),
];

/// The other keys, by the kernel's numbers. Pages know a key by that too.
#[rustfmt::skip]
const OTHERS: &[(u32, RawKeysym)] = &[
    (1, key::Escape), (14, key::BackSpace), (15, key::Tab), (28, key::Return), (57, key::space),
    (59, key::F1), (60, key::F2), (61, key::F3), (62, key::F4), (63, key::F5), (64, key::F6),
    (65, key::F7), (66, key::F8), (67, key::F9), (68, key::F10), (87, key::F11), (88, key::F12),
    (183, key::F13), (184, key::F14), (185, key::F15), (186, key::F16),
    (187, key::F17), (188, key::F18), (189, key::F19), (190, key::F20),
    (102, key::Home), (103, key::Up), (104, key::Page_Up), (105, key::Left), (106, key::Right),
    (107, key::End), (108, key::Down), (109, key::Page_Down), (110, key::Insert), (111, key::Delete),
    (127, key::Menu), (138, key::Help),
    (82, key::KP_0), (79, key::KP_1), (80, key::KP_2), (81, key::KP_3), (75, key::KP_4),
    (76, key::KP_5), (77, key::KP_6), (71, key::KP_7), (72, key::KP_8), (73, key::KP_9),
    (83, key::KP_Decimal), (55, key::KP_Multiply), (78, key::KP_Add), (74, key::KP_Subtract),
    (98, key::KP_Divide), (117, key::KP_Equal), (96, key::KP_Enter),
    (113, key::XF86_AudioMute), (114, key::XF86_AudioLowerVolume), (115, key::XF86_AudioRaiseVolume),
    (163, key::XF86_AudioNext), (164, key::XF86_AudioPlay), (165, key::XF86_AudioPrev),
];

type Layout = BTreeMap<u32, [RawKeysym; 2]>;

fn main_block() -> impl Iterator<Item = (u32, [RawKeysym; 2])> {
    ROWS.into_iter().flat_map(|(first, plain, shifted)| {
        (first..).zip(plain.bytes().zip(shifted.bytes()).map(|it| [it.0.into(), it.1.into()]))
    })
}

/// The key with that symbol, and whether it needs Shift.
fn find(layout: &Layout, symbol: RawKeysym) -> Option<(u32, bool)> {
    let (code, levels) = layout.iter().find(|it| it.1.contains(&symbol))?;
    Some((*code, levels[0] != symbol))
}

/// A key map, and then the events of each chord: its presses, and its releases in reverse. With
/// `passes_input_method`, text has symbols that no engine composes.
pub fn events(chords: &[Chord], passes_input_method: bool) -> Vec<Event> {
    let with_shift = |it| if it == key::Tab { key::ISO_Left_Tab } else { it };
    let mut layout: Layout =
        main_block().chain(OTHERS.iter().map(|&(code, it)| (code, [it, with_shift(it)]))).collect();
    let symbol = |chord: &Chord| {
        let uncomposed =
            uncomposed_symbol_of(chord.key).filter(|_| passes_input_method && chord.types_text());
        uncomposed.unwrap_or_else(|| symbol_of(chord.key))
    };
    let used: Vec<_> = chords.iter().filter_map(|it| Some(find(&layout, symbol(it))?.0)).collect();
    let mut spare = main_block().map(|it| it.0).filter(|code| !used.contains(code));
    for chord in chords {
        if find(&layout, symbol(chord)).is_none() {
            layout.extend(spare.next().map(|code| (code, [symbol(chord); 2])));
        }
    }
    let strokes = chords.iter().filter_map(|chord| {
        let (code, needs_shift) = find(&layout, symbol(chord))?;
        let shift = needs_shift.then_some(Modifier::Shift);
        let mut codes = modifier_keys(&[&chord.modifiers[..], shift.as_slice()].concat());
        codes.push(code);
        Some([pressing(&codes), releasing(&codes)].concat())
    });
    let strokes: Vec<_> = strokes.flatten().collect();
    [vec![Event::Keymap(layout.into_iter().collect())], strokes].concat()
}

pub fn typing(character: char) -> Chord {
    Chord { key: Key::Character(character), modifiers: Vec::new() }
}

/// The events that press the modifiers, and those that release them.
pub fn holding(modifiers: &[Modifier]) -> (Vec<Event>, Vec<Event>) {
    let codes = modifier_keys(modifiers);
    let keymap = if codes.is_empty() { Vec::new() } else { events(&[], false) };
    ([keymap, pressing(&codes)].concat(), releasing(&codes))
}

fn modifier_keys(modifiers: &[Modifier]) -> Vec<u32> {
    use modifier_key::{ALT, CONTROL, SHIFT, SUPER};
    let code = |modifier: &Modifier| match modifier {
        Modifier::Command | Modifier::Control => CONTROL,
        Modifier::Option => ALT,
        Modifier::Shift => SHIFT,
        Modifier::Super => SUPER,
    };
    [CONTROL, ALT, SUPER, SHIFT]
        .into_iter()
        .filter(|it| modifiers.iter().any(|held| code(held) == *it))
        .collect()
}

fn pressing(codes: &[u32]) -> Vec<Event> {
    codes.iter().map(|&code| Event::Key { code, down: true }).collect()
}

fn releasing(codes: &[u32]) -> Vec<Event> {
    codes.iter().rev().map(|&code| Event::Key { code, down: false }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_without_a_key_takes_one_that_the_text_does_not_use() {
        let events = events(&Vec::from_iter("qéWé".chars().map(typing)), false);
        let Event::Keymap(layout) = &events[0] else { panic!("{events:?}") };
        assert!(layout.contains(&(18, [0xe9; 2])) && layout.contains(&(16, [0x71, 0x51])));
        let pressed = events.iter().filter_map(|it| {
            if let Event::Key { code, down: true } = it { Some(*code) } else { None }
        });
        assert_eq!(Vec::from_iter(pressed), [16, 18, 42, 17, 18]);
    }

    #[test]
    fn every_character_of_a_whole_batch_gets_a_key() {
        let chords = Vec::from_iter(('一'..).take(MOST_CHORDS).map(typing));
        assert_eq!(events(&chords, true).len(), 1 + 2 * MOST_CHORDS);
    }
}
