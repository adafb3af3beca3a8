//! What the person has put off limits, and their key for stopping everything.

use crate::{App, Chord, Result, Subscription};

/// Set in the environment of every program that shows a question of ours.
pub const PROMPT_MARK: &str = "DESKTOP_TOOLS_PROMPT";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    /// The prompt or the app of any host.
    Own,
    /// It asks for a password, for the system or a key store, or it grants permissions.
    Authentication,
    /// Its program draws tray items and their menus.
    Panel,
}

pub trait SecurityState {
    fn screen_is_locked(&self) -> Result<bool>;

    fn protection(&self, app: &App) -> Result<Option<Protection>>;

    /// Calls `then` whenever the person presses the chord, and never for keys that any host sends.
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription>;
}
