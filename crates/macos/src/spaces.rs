//! Spaces, and the shortcuts that step through them. No public call switches to one.

use platform::Space;

use crate::input::keys::{self, Stroke};
use crate::system::ScreenInfo;
use crate::value::Value;

const FULLSCREEN: u32 = 4;

pub fn parse(managed: &Value, screens: &[ScreenInfo]) -> Vec<Space> {
    let mut all = Vec::new();
    for entry in managed.list() {
        let identifier = entry.get("Display Identifier").text_or_empty();
        let is_it = |it: &ScreenInfo| {
            it.uuid.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&identifier))
        };
        let display = match screens.iter().position(is_it) {
            _ if identifier == "Main" => None,
            Some(index) => Some(index),
            None if screens.len() == 1 && managed.list().len() == 1 => Some(0),
            None => continue,
        };
        let id_of = |space: &Value| space.get("ManagedSpaceID").integer::<u32>();
        let current = id_of(entry.get("Current Space"));
        for (index, space) in (1..).zip(entry.get("Spaces").list()) {
            all.extend(id_of(space).map(|id| Space {
                id,
                index,
                name: String::new(),
                is_current: current == Some(id),
                is_fullscreen: space.get("type").integer() == Some(FULLSCREEN),
                display,
            }));
        }
    }
    all
}

/// The person's shortcut for one Space to the right or left. None if it is turned off.
pub fn step_shortcut(hotkeys: &Value, rightwards: bool) -> Option<Stroke> {
    let (number, arrow) = if rightwards { ("81", keys::RIGHT) } else { ("79", keys::LEFT) };
    let entry = hotkeys.get(number);
    if entry.get("enabled").truth() == Some(false) {
        return None;
    }
    match entry.get("value").get("parameters").list() {
        [_character, code, flags] => Some(Stroke::Key {
            code: code.integer().filter(|code| *code < 128)?,
            flags: flags.integer()?,
        }),
        _ => Some(Stroke::Key { code: arrow, flags: keys::CONTROL | keys::FUNCTION }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn display(identifier: &str, current: u32, spaces: &[(u32, u32)]) -> Value {
        let space = |&(id, kind): &(u32, u32)| {
            Value::map([("ManagedSpaceID", id.into()), ("type", kind.into())])
        };
        Value::map([
            ("Display Identifier", identifier.into()),
            ("Current Space", space(&(current, 0))),
            ("Spaces", Value::List(spaces.iter().map(space).collect())),
        ])
    }

    #[test]
    fn each_display_has_its_own_spaces_unless_they_span_all() {
        let screens =
            ["AA", "BB"].map(|it| ScreenInfo { uuid: Some(it.into()), ..ScreenInfo::default() });
        let parsed = |displays| {
            let all = parse(&Value::List(displays), &screens);
            Vec::from_iter(
                all.iter().map(|it| (it.id, it.index, it.display, it.is_current, it.is_fullscreen)),
            )
        };
        assert_eq!(
            parsed(vec![
                display("bb", 9, &[(9, 0)]),
                display("AA", 70, &[(3, 0), (70, 4)]),
                display("CC", 1, &[(1, 0)])
            ]),
            [
                (9, 1, Some(1), true, false),
                (3, 1, Some(0), false, false),
                (70, 2, Some(0), true, true)
            ]
        );
        assert_eq!(parsed(vec![display("Main", 3, &[(3, 0)])]), [(3, 1, None, true, false)]);
    }

    #[test]
    fn the_persons_own_shortcut_is_used_and_none_that_is_off() {
        let parameters = Value::List(vec![97.into(), 0.into(), 0x18_0000.into()]);
        let hotkeys = Value::map([
            (
                "79",
                Value::map([
                    ("enabled", 1.into()),
                    ("value", Value::map([("parameters", parameters)])),
                ]),
            ),
            ("81", Value::map([("enabled", false.into())])),
        ]);
        let own = Stroke::Key { code: 0, flags: keys::COMMAND | keys::OPTION };
        assert_eq!(
            (step_shortcut(&hotkeys, false), step_shortcut(&hotkeys, true)),
            (Some(own), None)
        );
        assert_eq!(
            step_shortcut(&Value::Absent, true),
            Some(Stroke::Key { code: 124, flags: 0x84_0000 })
        );
    }
}
