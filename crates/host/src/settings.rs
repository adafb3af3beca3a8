//! What the person has chosen, apart from their answers for agents.

use platform::{Desktop, Subscription};
use protocol::{Chord, Error, Key, Modifier, NamedKey};
use serde::{Deserialize, Serialize};

use crate::stored::Stored;

const USUAL_STOP_KEY: &str = "Ctrl+Alt+Shift+Escape";
/// The stop key where the usual one is taken, as GNOME has it for itself.
const SECOND_STOP_KEY: &str = "Ctrl+Alt+Shift+Y";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub stop_key: String,
    /// Whether the screen shows where agents act.
    pub overlay: bool,
    /// Whether `launch` and `open` start Wayland apps behind a relay.
    pub relay: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { stop_key: USUAL_STOP_KEY.to_owned(), overlay: true, relay: true }
    }
}

impl Stored for Settings {
    const FILE: &str = "settings.json";
    const VERSION: u64 = 1;
}

impl Settings {
    /// Holds the stop key, and gives its name.
    pub fn hold_stop_key(
        &self,
        desktop: &dyn Desktop,
        then: impl Fn() + Clone + Send + 'static,
    ) -> Result<(String, Subscription), Error> {
        let hold = |settings: &Self| {
            let held = desktop.on_hotkey(&settings.stop_chord()?, Box::new(then.clone()))?;
            Ok((settings.stop_key.clone(), held))
        };
        hold(self).or_else(|error: Error| match self.stop_key == USUAL_STOP_KEY {
            true => {
                hold(&Self { stop_key: SECOND_STOP_KEY.to_owned(), ..*self }).map_err(|_| error)
            }
            false => Err(error),
        })
    }

    pub fn stop_chord(&self) -> Result<Chord, Error> {
        let hint = "Give a chord such as Ctrl+Alt+P, or a key from F1 to F20.";
        let chord = Chord::parse(&self.stop_key, &[]).map_err(|error| error.with_hint(hint))?;
        let is_bare = chord.modifiers.iter().all(|held| *held == Modifier::Shift);
        if is_bare && !matches!(chord.key, Key::Function(_) | Key::Named(NamedKey::Insert)) {
            let message =
                "That key is part of ordinary typing, and would pause input all the time.";
            return Err(Error::invalid(message).with_hint(hint));
        }
        Ok(chord)
    }
}
