//! Keys and modifiers, and the many ways in which people spell them.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::Error;
use crate::loose::{excerpt, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Modifier {
    // The platform's shortcut key, which is Control on Linux.
    #[serde(alias = "cmd", alias = "⌘")]
    Command,
    #[serde(alias = "ctrl", alias = "ctl", alias = "⌃")]
    Control,
    #[serde(alias = "alt", alias = "opt", alias = "⌥")]
    Option,
    #[serde(alias = "⇧")]
    Shift,
    #[serde(alias = "win", alias = "windows", alias = "meta")]
    Super,
}

/// A key that types no character of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NamedKey {
    #[serde(alias = "return")]
    Enter,
    Tab,
    #[serde(alias = "esc")]
    Escape,
    Backspace,
    #[serde(alias = "del", alias = "forwarddelete")]
    Delete,
    #[serde(alias = "ins")]
    Insert,
    #[serde(alias = "arrowup", alias = "uparrow")]
    Up,
    #[serde(alias = "arrowdown", alias = "downarrow")]
    Down,
    #[serde(alias = "arrowleft", alias = "leftarrow")]
    Left,
    #[serde(alias = "arrowright", alias = "rightarrow")]
    Right,
    Home,
    End,
    #[serde(alias = "pgup", alias = "prior")]
    PageUp,
    #[serde(alias = "pgdn", alias = "pgdown", alias = "next")]
    PageDown,
    Help,
    #[serde(alias = "contextmenu")]
    Menu,
    KeypadDecimal,
    KeypadMultiply,
    KeypadPlus,
    KeypadMinus,
    KeypadDivide,
    KeypadEquals,
    #[serde(alias = "kpenter")]
    KeypadEnter,
    KeypadClear,
    PlayPause,
    NextTrack,
    PreviousTrack,
    VolumeUp,
    VolumeDown,
    Mute,
    BrightnessUp,
    BrightnessDown,
    KeyboardBrightnessUp,
    KeyboardBrightnessDown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// The key that types this character, with whatever shift level that takes.
    Character(char),
    Named(NamedKey),
    /// F1 to F20.
    Function(u8),
    /// The keypad's 0 to 9.
    KeypadDigit(u8),
}

/// One key, pressed while the modifiers are held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// Sorted, without repeats.
    pub modifiers: Vec<Modifier>,
}

impl Chord {
    /// Reads a key name, which may carry modifiers of its own as in `Ctrl+Shift+S`.
    pub fn parse(written: &str, modifiers: &[Modifier]) -> Result<Self, Error> {
        let mut modifiers = modifiers.to_vec();
        let mut rest = if written.chars().count() == 1 { written } else { written.trim() };
        while let Some((modifier, tail)) = leading_modifier(rest) {
            modifiers.push(modifier);
            rest = tail;
        }
        modifiers.sort_unstable();
        modifiers.dedup();
        let key = match parse_key(rest) {
            // Shortcuts are written with capitals, and mean no Shift by that.
            Some(Key::Character(letter))
                if modifiers.iter().any(|held| *held != Modifier::Shift) =>
            {
                Key::Character(letter.to_lowercase().next().unwrap_or(letter))
            }
            Some(key) => key,
            None => return Err(unknown_key(written)),
        };
        Ok(Self { key, modifiers })
    }

    /// Whether a text field would take it as text.
    pub fn types_text(&self) -> bool {
        let printable = matches!(self.key, Key::Character(_) | Key::KeypadDigit(_));
        printable && !self.is_shortcut()
    }

    /// Whether it has a modifier other than Shift.
    pub fn is_shortcut(&self) -> bool {
        self.modifiers.iter().any(|held| *held != Modifier::Shift)
    }
}

fn leading_modifier(written: &str) -> Option<(Modifier, &str)> {
    let (head, tail) = written.split_once(['+', '-'])?;
    Some((variant(&fold(head))?, tail.trim())).filter(|(_, tail)| !tail.is_empty())
}

fn parse_key(written: &str) -> Option<Key> {
    let mut characters = written.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return match only {
            '\n' | '\r' => Some(Key::Named(NamedKey::Enter)),
            '\t' => Some(Key::Named(NamedKey::Tab)),
            _ => (!only.is_control()).then_some(Key::Character(only)),
        };
    }
    let name = fold(written);
    let number = |prefix: &str| name.strip_prefix(prefix)?.parse::<u8>().ok();
    match name.as_str() {
        "space" | "spacebar" => Some(Key::Character(' ')),
        "plus" => Some(Key::Character('+')),
        "minus" => Some(Key::Character('-')),
        "comma" => Some(Key::Character(',')),
        "period" => Some(Key::Character('.')),
        "slash" => Some(Key::Character('/')),
        _ => variant(&name)
            .map(Key::Named)
            .or_else(|| number("f").filter(|n| (1..=20).contains(n)).map(Key::Function))
            .or_else(|| number("keypad").filter(|n| *n <= 9).map(Key::KeypadDigit)),
    }
}

fn variant<'a, T: Deserialize<'a>>(name: &str) -> Option<T> {
    T::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name)).ok()
}

fn unknown_key(written: &str) -> Error {
    Error::invalid(format!("{:?} is not a key.", excerpt(written))).with_hint(
        "Give one character, or enter, tab, escape, space, backspace, delete, up, down, left, right, home, end, \
         pageup, pagedown or f1 to f20. For text call desktop_insert.",
    )
}
