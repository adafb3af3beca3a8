//! The seam between the engine and a desktop: small traits over plain data.
//!
//! A back end lists, reads, captures and sends. It knows no tool, snapshot or consent. Whatever it
//! sends goes through the sending layer, which starts at [`Sender`]. "The person" is the human who
//! uses the desktop while an agent works on it.
//!
//! Every method blocks, and is called from many threads at once. A method that takes a
//! [`StopToken`] returns soon after the token is cancelled or reaches its deadline. No method lets
//! a frozen app delay a call about another app. All coordinates are global desktop points.

mod aiming;
mod app_control;
mod apps;
mod capture;
mod clipboard;
mod clock;
mod input;
mod overlay;
mod person;
mod security;
mod sending;
mod sheet;
mod shell;
mod stop;
mod tree;
mod typed_text;
mod windows;

use std::sync::Arc;
use std::time::Duration;

pub use aiming::*;
pub use app_control::*;
pub use apps::*;
pub use capture::*;
pub use clipboard::*;
pub use clock::*;
pub use input::*;
pub use overlay::*;
pub use person::*;
pub use protocol::args::Direction;
pub use protocol::results::{
    Appearance, AppearanceMode, DockItemKind, InputSourceKind, KeyWindowState, PageAccess,
    Restoration, SessionState, StatusItemSource, Surroundings,
};
pub use protocol::{Chord, Code, Error, Key, Modifier, NamedKey, Point, Rect, Role, timing};
pub use security::*;
pub use sending::*;
pub use sheet::*;
pub use shell::*;
pub use stop::*;
pub use tree::*;
pub use typed_text::*;
pub use windows::*;

/// A result whose error is the protocol's coded [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One running desktop: everything that a back end implements.
pub trait Desktop:
    Inventory
    + Changes
    + Accessibility
    + Camera
    + Input
    + Person
    + Launcher
    + Clipboard
    + Shell
    + SecurityState
    + Send
    + Sync
{
    /// A name for this desktop that is usable as a file name. All hosts on the desktop agree on it.
    /// It differs for any other desktop, even a later one with the same display number.
    fn identity(&self) -> String;

    /// Calls `then` once, on any thread, when the display server goes away, or now if it has.
    fn when_lost(&self, then: Box<dyn FnOnce() + Send>);

    /// Whether a display server that has gone may come back within the same login, as a compositor does.
    fn may_return(&self) -> bool {
        false
    }

    /// Tries each capability, without sending input to any app.
    fn diagnose(&self) -> Vec<Diagnosis>;

    /// The desktop's control of apps, if it has any. Without it, the engine treats an app as the
    /// sum of its windows.
    fn app_control(&self) -> Option<&dyn AppControl> {
        None
    }

    /// Where the engine draws for the person, if it can. No picture from [`Camera`] shows it.
    fn overlay(&self) -> Option<&Overlay> {
        None
    }

    /// The areas that lie in front of a shown window: other windows with their frames, and menus.
    /// Where that is not known, it is the whole window.
    fn covers(&self, window: &Window) -> Result<Vec<Rect>> {
        Ok(vec![window.bounds])
    }

    /// The clock of this desktop's waits, and of the times in [`PersonInput`]. The token of every
    /// call on this desktop must use it too.
    fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(SystemClock)
    }

    /// Makes a token on this desktop's clock, for work that no call's deadline or cancel may end.
    fn stop_after(&self, limit: Duration) -> StopToken {
        StopToken::on(self.clock(), limit)
    }
}

/// The result of trying one capability, from [`Desktop::diagnose`].
#[derive(Clone, Debug)]
pub struct Diagnosis {
    pub capability: &'static str,
    /// Whether the main loop fails without this capability.
    pub essential: bool,
    /// What was found, or the fault with its fix as the hint.
    pub finding: Result<String>,
}
