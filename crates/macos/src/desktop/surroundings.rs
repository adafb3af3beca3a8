//! The appearance, the state of the session, and which bars hide themselves.

use platform::{Appearance, AppearanceMode, SessionState, Surroundings};

use super::Mac;
use crate::value::Value;

/// The domain of the preferences that hold for all apps.
const GLOBAL: &str = "kCFPreferencesAnyApplication";
/// The accent colours, from the number -1 on.
const ACCENTS: [&str; 8] =
    ["graphite", "red", "orange", "yellow", "green", "blue", "purple", "pink"];

impl Mac {
    pub(super) fn read_surroundings(&self) -> Surroundings {
        let (system, flag) = (&*self.system, |is_set: bool| is_set.then_some(true));
        let global = |key| system.preference(GLOBAL, key);
        let is_dark = global("AppleInterfaceStyle").text() == Some("Dark");
        let accent = match global("AppleAccentColor") {
            Value::Absent => Some("multicolor"),
            number => {
                (-1..).zip(ACCENTS).find(|it| Some(it.0) == number.integer::<i32>()).map(|it| it.1)
            }
        };
        let session = system.session();
        Surroundings {
            appearance: Some(Appearance {
                mode: if is_dark { AppearanceMode::Dark } else { AppearanceMode::Light },
                accent_color: accent.map(str::to_owned),
            }),
            session: Some(SessionState {
                locked: flag(session.get("CGSSessionScreenIsLocked").is_true()),
                on_console: flag(session.get("kCGSSessionOnConsoleKey").is_true()),
                displays_asleep: flag(system.are_displays_asleep()),
                secure_keyboard_entry: flag(system.is_input_secured() == Ok(true)),
            }),
            menu_bar_autohides: flag(global("_HIHideMenuBar").is_true()),
            dock_autohides: flag(system.preference(crate::apps::DOCK, "autohide").is_true()),
        }
    }
}
