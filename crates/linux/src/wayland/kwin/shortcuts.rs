//! Plasma's global shortcuts, which know a chord by Qt's number for it.

use platform::{Chord, Key, Modifier, NamedKey};

use crate::wayland::bus::{RemoteObject, SessionBus};

pub const SHORTCUTS: RemoteObject =
    ("org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel");
const FIRST_NAMED: u32 = 0x0100_0000;

/// Whether the chord is a global shortcut. None where the service does not tell.
pub fn is_shortcut(bus: &SessionBus, chord: &Chord) -> Option<bool> {
    let bit = |modifier: &Modifier| match modifier {
        Modifier::Shift => 0x0200_0000,
        Modifier::Command | Modifier::Control => 0x0400_0000,
        Modifier::Option => 0x0800_0000,
        Modifier::Super => 0x1000_0000,
    };
    let number = chord.modifiers.iter().map(bit).fold(number_of(chord.key)?, |all, bit| all | bit);
    let action: Vec<String> = bus.call(SHORTCUTS, "action", &number.cast_signed()).ok()?;
    Some(!action.is_empty())
}

fn number_of(key: Key) -> Option<u32> {
    use NamedKey::*;
    let place = match key {
        Key::Named(Escape) => 0,
        Key::Named(Tab) | Key::Character('\t') => 1,
        Key::Named(Backspace) => 3,
        Key::Named(Enter) | Key::Character('\n') => 4,
        Key::Named(Insert) => 6,
        Key::Named(Delete) => 7,
        Key::Named(Home) => 0x10,
        Key::Named(End) => 0x11,
        Key::Named(Left) => 0x12,
        Key::Named(Up) => 0x13,
        Key::Named(Right) => 0x14,
        Key::Named(Down) => 0x15,
        Key::Named(PageUp) => 0x16,
        Key::Named(PageDown) => 0x17,
        Key::Function(number) => 0x2f + u32::from(number),
        Key::Named(Menu) => 0x55,
        Key::Named(Help) => 0x58,
        Key::Character(character) => return character.to_uppercase().next().map(u32::from),
        Key::Named(_) | Key::KeypadDigit(_) => return None,
    };
    Some(FIRST_NAMED + place)
}
