//! Keeping text out of password fields, which only `desktop_fill_password` may fill.

use platform::{Chord, Code, Error, Key, Modifier, NamedKey, Node, Point, Result, Role, Window};

use super::Checked;
use crate::Call;

/// What "Paste" is called in the languages that most desktops run in.
const PASTE_TITLES: &[&str] = &[
    "paste",
    "einfügen",
    "coller",
    "pegar",
    "incolla",
    "colar",
    "plakken",
    "wklej",
    "вставить",
    "yapıştır",
    "粘贴",
    "貼上",
    "貼り付け",
    "붙여넣기",
];

/// Fails if the control is a password field.
pub fn refuse_secure(control: &Node) -> Result<()> {
    if control.secure { Err(Code::SecureFieldRequiresFill.into()) } else { Ok(()) }
}

/// Whether the chord types, pastes, or starts a character that later keys spell.
pub fn enters_text(chord: &Chord) -> bool {
    let holds = |modifier| chord.modifiers.contains(&modifier);
    let has_control = holds(Modifier::Command) || holds(Modifier::Control);
    chord.types_text()
        || match chord.key {
            Key::Character('v' | 'y') => has_control,
            Key::Character('u') => has_control && holds(Modifier::Shift),
            Key::Named(NamedKey::Insert) => holds(Modifier::Shift),
            _ => false,
        }
}

/// While a password field has the focus, Enter in an open menu may paste into it.
pub fn refuse_key_in_password_field(
    call: &Call,
    window: &Window,
    focused: &Node,
    chord: &Chord,
) -> Result<()> {
    let picks = || {
        chord.key == Key::Named(NamedKey::Enter)
            && call.desktop.open_menus(window, call.stop).is_ok_and(|open| !open.is_empty())
    };
    if focused.secure && (enters_text(chord) || picks()) { refuse_secure(focused) } else { Ok(()) }
}

/// Whether a menu's command may paste. Its title is in the person's language, so only a shortcut of
/// another meaning, or a state, shows that it does not.
pub fn may_paste(item: &Node) -> bool {
    let pastes =
        ["+v", "+insert", "+ins"].iter().any(|it| item.shortcut.to_lowercase().ends_with(it));
    pastes || (item.shortcut.is_empty() && item.checked.is_none())
}

/// Whether a button says that it pastes, as one in a toolbar does without taking the focus.
pub fn is_paste_button(control: &Node) -> bool {
    let names = [&control.label, &control.identifier].map(|name| name.to_lowercase());
    control.role.is_pressable()
        && PASTE_TITLES.iter().any(|title| names.iter().any(|name| name.contains(title)))
}

/// Fails if a password field has the focus. Call it before a command that may paste.
pub fn refuse_command_for_password_field(checked: &Checked) -> Result<()> {
    let snapshot = checked.snapshot;
    // Asking for the focus can mean a wait for the person.
    let is_plain = |role| role == Role::TextArea || role == Role::Terminal;
    let could_be = snapshot.is_renewed
        || snapshot.rows.is_empty()
        || snapshot.rows.iter().any(|row| row.node.secure)
        || snapshot.focus.id().is_some_and(|id| {
            let probed = || checked.call.desktop.probe(&checked.window, id, checked.call.stop);
            !snapshot.rows.iter().any(|row| row.node.id == *id && is_plain(row.node.role))
                && probed().is_ok_and(|control| control.secure)
        });
    if could_be && checked.focused()?.is_some_and(|control| control.secure) {
        return Err(paste_refusal());
    }
    Ok(())
}

/// The error for a command that may paste into a password field.
pub fn paste_refusal() -> Error {
    let message = "A password field has the focus, and that command may paste into it.";
    Error::new(Code::SecureFieldRequiresFill, message)
        .with_hint("Move the focus first, or call desktop_fill_password.")
}

/// The password field that the snapshot has at a place.
pub fn password_field_at<'a>(checked: &'a Checked, place: Point) -> Option<&'a Node> {
    let mut nodes = checked.snapshot.rows.iter().map(|row| &row.node);
    nodes.find(|node| node.secure && node.visible.is_some_and(|area| area.contains(place)))
}
