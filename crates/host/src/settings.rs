//! What the person has chosen, apart from their answers for agents.

use protocol::{Chord, Error, Key, Modifier, NamedKey};
use serde::{Deserialize, Serialize};

use crate::stored::Stored;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub stop_key: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self { stop_key: "Ctrl+Alt+Shift+Escape".to_owned() }
    }
}

impl Stored for Settings {
    const FILE: &str = "settings.json";
    const VERSION: u64 = 1;
}

impl Settings {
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
