//! The screen lock, apps that are off limits to agents, and the person's stop key.

use crate::{App, Chord, Result, Subscription};

/// An environment variable that is set for every program that shows one of our prompts.
pub const PROMPT_MARK: &str = "DESKTOP_TOOLS_PROMPT";

/// Why an app is protected from agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    /// It is the prompt or the app of any host.
    Own,
    /// It asks for a password, for the system or a key store, or it grants permissions.
    Authentication,
    /// Its program draws tray items and their menus.
    Panel,
}

/// Tells what agents must not touch, and listens for the person's stop key.
pub trait SecurityState {
    /// Whether the person's screen is locked.
    fn screen_is_locked(&self) -> Result<bool>;

    /// Why the app is protected. None for an ordinary app.
    fn protection(&self, app: &App) -> Result<Option<Protection>>;

    /// The app that has probably turned on secure keyboard entry, which only macOS has.
    fn secure_input_holder(&self) -> Option<App> {
        None
    }

    /// Calls `then` whenever the person presses the chord, and never for keys that any host sends.
    fn on_hotkey(&self, chord: &Chord, then: Box<dyn Fn() + Send>) -> Result<Subscription>;
}
