//! The XKB symbol of each key.

use platform::{Chord, Key, Modifier, NamedKey};
use xkeysym::{RawKeysym as Keysym, key};

/// The symbols of a modifier's left and right keys.
pub fn modifier_symbols(modifier: Modifier) -> [Keysym; 2] {
    match modifier {
        Modifier::Command | Modifier::Control => [key::Control_L, key::Control_R],
        Modifier::Option => [key::Alt_L, key::Alt_R],
        Modifier::Shift => [key::Shift_L, key::Shift_R],
        Modifier::Super => [key::Super_L, key::Super_R],
    }
}

/// The symbol that every toolkit reads as this key.
pub fn symbol_of(key: Key) -> Keysym {
    match key {
        Key::Character('\n') => key::Return,
        Key::Character('\t') => key::Tab,
        // The older symbols for other characters are not read alike by every toolkit.
        Key::Character(latin @ ..='ÿ') => latin.into(),
        Key::Character(other) => 0x0100_0000 | u32::from(other),
        Key::Function(number) => key::F1 + u32::from(number.saturating_sub(1)),
        Key::KeypadDigit(digit) => key::KP_0 + u32::from(digit),
        Key::Named(name) => symbol_of_named(name),
    }
}

/// A symbol for a printable ASCII character that no layout has, so that input methods let it pass.
/// None for any other key.
pub fn uncomposed_symbol_of(key: Key) -> Option<Keysym> {
    match key {
        Key::Character(ascii @ ' '..='~') => Some(0x0100_0000 | u32::from(ascii)),
        _ => None,
    }
}

/// The symbol by which a layout may know the same key.
pub fn layout_symbol_of(key: Key) -> Keysym {
    match key {
        Key::Character(other @ 'Ā'..) => {
            let symbol = xkeysym::Keysym::from_char(other);
            if symbol.key_char() == Some(other) { symbol.raw() } else { symbol_of(key) }
        }
        _ => symbol_of(key),
    }
}

fn symbol_of_named(name: NamedKey) -> Keysym {
    match name {
        NamedKey::Enter => key::Return,
        NamedKey::Tab => key::Tab,
        NamedKey::Escape => key::Escape,
        NamedKey::Backspace => key::BackSpace,
        NamedKey::Delete => key::Delete,
        NamedKey::Insert => key::Insert,
        NamedKey::Up => key::Up,
        NamedKey::Down => key::Down,
        NamedKey::Left => key::Left,
        NamedKey::Right => key::Right,
        NamedKey::Home => key::Home,
        NamedKey::End => key::End,
        NamedKey::PageUp => key::Page_Up,
        NamedKey::PageDown => key::Page_Down,
        NamedKey::Help => key::Help,
        NamedKey::Menu => key::Menu,
        NamedKey::KeypadDecimal => key::KP_Decimal,
        NamedKey::KeypadMultiply => key::KP_Multiply,
        NamedKey::KeypadPlus => key::KP_Add,
        NamedKey::KeypadMinus => key::KP_Subtract,
        NamedKey::KeypadDivide => key::KP_Divide,
        NamedKey::KeypadEquals => key::KP_Equal,
        NamedKey::KeypadEnter => key::KP_Enter,
        NamedKey::KeypadClear => key::Clear,
        NamedKey::PlayPause => key::XF86_AudioPlay,
        NamedKey::NextTrack => key::XF86_AudioNext,
        NamedKey::PreviousTrack => key::XF86_AudioPrev,
        NamedKey::VolumeUp => key::XF86_AudioRaiseVolume,
        NamedKey::VolumeDown => key::XF86_AudioLowerVolume,
        NamedKey::Mute => key::XF86_AudioMute,
        NamedKey::BrightnessUp => key::XF86_MonBrightnessUp,
        NamedKey::BrightnessDown => key::XF86_MonBrightnessDown,
        NamedKey::KeyboardBrightnessUp => key::XF86_KbdBrightnessUp,
        NamedKey::KeyboardBrightnessDown => key::XF86_KbdBrightnessDown,
    }
}

/// The chord as a desktop's settings write it, given its names for Control, Alt, Shift and Super.
pub fn shortcut_text(chord: &Chord, names: [&str; 4]) -> String {
    let name = |modifier: &Modifier| match modifier {
        Modifier::Command | Modifier::Control => names[0],
        Modifier::Option => names[1],
        Modifier::Shift => names[2],
        Modifier::Super => names[3],
    };
    let symbol = layout_symbol_of(chord.key);
    let key = kbvm::Keysym(symbol).name().map_or_else(|| format!("{symbol:#x}"), str::to_owned);
    chord.modifiers.iter().map(name).chain([key.as_str()]).collect()
}
