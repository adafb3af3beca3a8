//! The consent dialogs that a host has shown.

use std::collections::HashMap;
use std::time::Instant;

use parking_lot::Mutex;

#[derive(Default)]
pub struct Prompts {
    /// By key, the waiting agents that this host has asked about.
    pub asked: Mutex<HashMap<String, PromptState>>,
    /// By key, when the person last left a question about an app unanswered for that agent.
    pub put_off: Mutex<HashMap<String, Instant>>,
    /// Held while a dialog is open, so that one shows at a time.
    pub turn: Mutex<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PromptState {
    Open,
    Unanswered(Instant),
}
