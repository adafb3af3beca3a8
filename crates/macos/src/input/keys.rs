//! From keys and characters to key codes, which name places on the keyboard.

use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Result};

/// Values of `CGEventFlags`.
pub const SHIFT: u64 = 0x02_0000;
pub const CONTROL: u64 = 0x04_0000;
pub const OPTION: u64 = 0x08_0000;
pub const COMMAND: u64 = 0x10_0000;
pub const KEYPAD: u64 = 0x20_0000;
pub const FUNCTION: u64 = 0x80_0000;
pub const MODIFIERS: u64 = SHIFT | CONTROL | OPTION | COMMAND;

pub const RETURN: u16 = 0x24;
pub const TAB: u16 = 0x30;
pub const CAPS_LOCK: u16 = 0x39;
pub const LEFT: u16 = 0x7b;
pub const RIGHT: u16 = 0x7c;

/// Each modifier's flag, with its left key.
pub const MODIFIER_KEYS: [(u64, u16); 4] =
    [(CONTROL, 0x3b), (OPTION, 0x3a), (SHIFT, 0x38), (COMMAND, 0x37)];

/// The levels at which a layout is asked what its keys type, simplest first.
pub const LEVELS: [u64; 6] = [0, SHIFT, OPTION, SHIFT | OPTION, COMMAND, COMMAND | SHIFT];

const FUNCTION_KEYS: [u16; 20] = [
    0x7a, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6d, 0x67, 0x6f, 0x69, 0x6b, 0x71, 0x6a,
    0x40, 0x4f, 0x50, 0x5a,
];
const KEYPAD_DIGITS: [u16; 10] = [0x52, 0x53, 0x54, 0x55, 0x56, 0x57, 0x58, 0x59, 0x5b, 0x5c];

/// The named keys, with their codes and the flags that a real keyboard adds for them.
const NAMED: [(NamedKey, u16, u64); 24] = {
    use NamedKey::*;
    [
        (Enter, RETURN, 0),
        (Tab, TAB, 0),
        (Escape, 0x35, 0),
        (Backspace, 0x33, 0),
        (Delete, 0x75, FUNCTION),
        (Help, 0x72, FUNCTION),
        // A PC keyboard's Insert is in the place of Help.
        (Insert, 0x72, FUNCTION),
        (Up, 0x7e, FUNCTION | KEYPAD),
        (Down, 0x7d, FUNCTION | KEYPAD),
        (Left, LEFT, FUNCTION | KEYPAD),
        (Right, RIGHT, FUNCTION | KEYPAD),
        (Home, 0x73, FUNCTION),
        (End, 0x77, FUNCTION),
        (PageUp, 0x74, FUNCTION),
        (PageDown, 0x79, FUNCTION),
        (Menu, 0x6e, 0),
        (KeypadDecimal, 0x41, KEYPAD),
        (KeypadMultiply, 0x43, KEYPAD),
        (KeypadPlus, 0x45, KEYPAD),
        (KeypadMinus, 0x4e, KEYPAD),
        (KeypadDivide, 0x4b, KEYPAD),
        (KeypadEquals, 0x51, KEYPAD),
        (KeypadEnter, 0x4c, KEYPAD),
        (KeypadClear, 0x47, FUNCTION),
    ]
};

/// The media keys, with their `NX_KEYTYPE` numbers.
const MEDIA: [(NamedKey, u8); 10] = {
    use NamedKey::*;
    [
        (VolumeUp, 0),
        (VolumeDown, 1),
        (BrightnessUp, 2),
        (BrightnessDown, 3),
        (Mute, 7),
        (PlayPause, 16),
        (NextTrack, 17),
        (PreviousTrack, 18),
        (KeyboardBrightnessUp, 21),
        (KeyboardBrightnessDown, 22),
    ]
};

/// What a key types at one level. A dead key types nothing.
#[derive(Clone, Copy, Debug)]
pub struct KeyCap {
    pub code: u16,
    pub flags: u64,
    pub character: char,
}

/// One press and release of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    Key {
        code: u16,
        flags: u64,
    },
    /// A key whose event carries the character. The code is that of the right key where the layout
    /// has one.
    Text {
        code: u16,
        flags: u64,
        character: char,
    },
    Media(u8),
}

/// The current keyboard layout, which maps chords and characters to strokes.
pub struct Keyboard(Vec<KeyCap>);

impl Keyboard {
    pub fn new(mut caps: Vec<KeyCap>) -> Self {
        let is_keypad = |code| KEYPAD_DIGITS.contains(&code) || NAMED.iter().any(|it| it.1 == code);
        // The Japanese keypad's comma is 0x5f.
        caps.retain(|cap| !is_keypad(cap.code) && cap.code != 0x5f && !cap.character.is_control());
        Self(caps)
    }

    pub fn stroke(&self, chord: &Chord) -> Result<Stroke> {
        let held = flags(&chord.modifiers);
        let missing = || Error::new(Code::Unsupported, "The keyboard has no such key.");
        let (code, own) = match chord.key {
            Key::Character(character) if held == 0 => return Ok(self.typing(character)),
            Key::Character(character) => self.for_shortcut(character, held).ok_or_else(|| {
                let message = format!("No key of the current layout types {character:?}.");
                Error::new(Code::Unsupported, message)
                    .with_hint("Use desktop_menu for the command.")
            })?,
            Key::Function(number) => {
                let index = usize::from(number).wrapping_sub(1);
                (*FUNCTION_KEYS.get(index).ok_or_else(missing)?, FUNCTION)
            }
            Key::KeypadDigit(digit) => {
                (*KEYPAD_DIGITS.get(usize::from(digit)).ok_or_else(missing)?, KEYPAD)
            }
            Key::Named(name) => match MEDIA.iter().find(|(key, _)| *key == name) {
                Some((_, number)) if held == 0 => return Ok(Stroke::Media(*number)),
                Some(_) => return Err(Error::invalid("A media key takes no modifiers.")),
                None => NAMED
                    .iter()
                    .find(|it| it.0 == name)
                    .map(|it| (it.1, it.2))
                    .ok_or_else(missing)?,
            },
        };
        Ok(Stroke::Key { code, flags: held | own })
    }

    /// The stroke that types a character. It never uses Option, which a terminal takes for Meta.
    pub fn typing(&self, character: char) -> Stroke {
        match character {
            '\n' => Stroke::Key { code: RETURN, flags: 0 },
            '\t' => Stroke::Key { code: TAB, flags: 0 },
            _ => {
                let (code, flags) = self.find(character, &[0, SHIFT]).unwrap_or_default();
                Stroke::Text { code, flags, character }
            }
        }
    }

    /// The key code and flags for a shortcut's character. Some layouts move their letters while
    /// Command is held, and those of other scripts have Latin ones only then.
    fn for_shortcut(&self, character: char, held: u64) -> Option<(u16, u64)> {
        let (plain, with_command) = LEVELS.split_at(4);
        let order = if held & COMMAND == 0 { [plain, with_command] } else { [with_command, plain] };
        self.find(character, &order.concat()).map(|(code, level)| (code, level & !COMMAND))
    }

    fn find(&self, character: char, levels: &[u64]) -> Option<(u16, u64)> {
        let at =
            |level: &u64| self.0.iter().find(|it| (it.character, it.flags) == (character, *level));
        levels.iter().find_map(at).map(|cap| (cap.code, cap.flags))
    }
}

pub fn flags(modifiers: &[Modifier]) -> u64 {
    let flag = |modifier: &Modifier| match modifier {
        Modifier::Command | Modifier::Super => COMMAND,
        Modifier::Control => CONTROL,
        Modifier::Option => OPTION,
        Modifier::Shift => SHIFT,
    };
    modifiers.iter().map(flag).fold(0, |all, flag| all | flag)
}

/// The form of those flags that `UCKeyTranslate` takes: Carbon's, shifted down by a byte.
pub fn carbon_state(flags: u64) -> u32 {
    let bits = [(COMMAND, 1), (SHIFT, 2), (OPTION, 8), (CONTROL, 16)];
    bits.into_iter().filter(|(flag, _)| flags & flag != 0).map(|(_, bit)| bit).sum()
}

/// The name of a key that types no character.
pub fn name_of(code: u16) -> Option<String> {
    let function = FUNCTION_KEYS.iter().position(|it| *it == code).map(|it| format!("F{}", it + 1));
    let named = || NAMED.iter().find(|it| it.1 == code).map(|it| format!("{:?}", it.0));
    function.or_else(named).or((code == 0x31).then(|| "Space".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keyboard(caps: &[(u16, u64, char)]) -> Keyboard {
        Keyboard::new(
            caps.iter()
                .map(|&(code, flags, character)| KeyCap { code, flags, character })
                .collect(),
        )
    }

    fn stroke(keyboard: &Keyboard, written: &str) -> Option<Stroke> {
        keyboard.stroke(&Chord::parse(written, &[]).unwrap()).ok()
    }

    fn key(code: u16, flags: u64) -> Option<Stroke> {
        Some(Stroke::Key { code, flags })
    }

    #[test]
    fn a_shortcut_follows_the_layout_as_it_is_with_command_held() {
        let dvorak = keyboard(&[(0x09, 0, 'k'), (0x2f, 0, 'v'), (0x09, COMMAND, 'v')]);
        assert_eq!(stroke(&dvorak, "cmd+v"), key(0x09, COMMAND));
        assert_eq!(stroke(&dvorak, "ctrl+v"), key(0x2f, CONTROL));
        let russian = keyboard(&[(0x08, 0, 'с'), (0x08, COMMAND, 'c')]);
        assert_eq!(stroke(&russian, "ctrl+c"), key(0x08, CONTROL));
        assert_eq!(stroke(&russian, "super+c"), key(0x08, COMMAND));
        assert_eq!(stroke(&russian, "cmd+é"), None);
    }

    #[test]
    fn a_character_takes_its_shift_and_never_the_keypad() {
        let french =
            keyboard(&[(0x53, 0, '1'), (0x45, 0, '+'), (0x12, SHIFT, '1'), (0x21, OPTION, '{')]);
        assert_eq!(stroke(&french, "cmd+1"), key(0x12, COMMAND | SHIFT));
        let text = |code, flags, character| Stroke::Text { code, flags, character };
        assert_eq!(french.typing('1'), text(0x12, SHIFT, '1'));
        for character in ['+', '{', '😀'] {
            assert_eq!(french.typing(character), text(0, 0, character));
        }
    }

    #[test]
    fn every_key_of_the_tools_has_a_code_of_its_own() {
        let named = "enter tab escape backspace delete up down left right home end pageup pagedown help \
            menu keypaddecimal keypadmultiply keypadplus keypadminus keypaddivide keypadequals keypadenter \
            keypadclear play_pause next_track previous_track volume_up volume_down mute brightness_up \
            brightness_down keyboard_brightness_up keyboard_brightness_down";
        let numbered =
            (1..=20).map(|it| format!("f{it}")).chain((0..=9).map(|it| format!("keypad{it}")));
        let (none, mut seen) = (keyboard(&[]), Vec::new());
        for name in named.split_whitespace().map(str::to_owned).chain(numbered) {
            let place = match stroke(&none, &name).expect(&name) {
                Stroke::Key { code, .. } => Stroke::Key { code, flags: 0 },
                other => other,
            };
            assert!(!seen.contains(&place), "{name}");
            seen.push(place);
        }
        assert_eq!(stroke(&none, "ctrl+left"), key(123, CONTROL | FUNCTION | KEYPAD));
        assert_eq!(stroke(&none, "shift+mute"), None);
    }

    #[test]
    fn carbon_has_other_bits() {
        assert_eq!(LEVELS.map(carbon_state), [0, 2, 8, 10, 1, 3]);
    }
}
