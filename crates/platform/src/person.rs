//! What the person does with their own keyboard and pointer, and where their focus is.

use std::time::Instant;

use crate::{Notifier, Process, Restoration, Result, StopToken, Subscription, Window, WindowId};

/// The person's own input. Nothing that any host sends is in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct PersonInput {
    /// A desktop that cannot tell keys from the pointer gives the same time for both.
    pub last_key: Option<Instant>,
    pub last_pointer: Option<Instant>,
    pub last_choice: Choice,
    /// Any key, a modifier too.
    pub holds_key: bool,
    pub holds_modifier: bool,
    pub holds_button: bool,
}

/// The last input that may have picked a window: a click, or a shortcut such as Alt+Tab.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// The desktop does not tell.
    #[default]
    Unknown,
    Never,
    At(Instant),
    /// A key or a swipe, on a desktop where that may pick a window too, as in Spotlight.
    Perhaps(Instant),
}

/// What has the person's keyboard focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FocusHolder {
    pub process: Process,
    /// None where an app can be active without a window.
    pub window: Option<WindowId>,
}

impl From<&Window> for FocusHolder {
    fn from(window: &Window) -> Self {
        Self { process: window.app.process, window: Some(window.id) }
    }
}

/// Names the window that should get a key which is about to enter the given one, if another should.
pub type KeyRoute = Box<dyn Fn(WindowId) -> Option<WindowId> + Send + Sync>;

/// Stops each of the person's keys before it enters a new window, and asks a [`KeyRoute`].
pub trait KeyFilter: Send {
    /// Does the same for a window that exists already.
    fn include(&self, window: WindowId);
}

/// Something of the person's that an action has. Dropping it gives back all but their focus.
pub trait Borrowed: Send {
    /// Puts their pointer back, unless they have moved it. None if it is no part of this.
    fn return_pointer(&mut self) -> Result<Option<Restoration>> {
        Ok(None)
    }
}

/// The primitives under [`crate::InputSession`]. They decide nothing.
pub trait Person {
    /// As of now: input that the desktop has already taken in is part of it.
    fn person_input(&self) -> Result<PersonInput>;

    fn focus_holder(&self) -> Result<Option<FocusHolder>>;

    /// Raises and focuses it, and says whether that happened before `stop` ended. False, with
    /// nothing done, while an overview or the like has the keyboard.
    fn give_focus(&self, holder: FocusHolder, stop: &StopToken) -> Result<bool>;

    /// Rings `notifier` when the focus or the order of windows changes. None where nothing tells of that.
    fn watch_focus(&self, _notifier: &Notifier) -> Option<Subscription> {
        None
    }

    /// Keeps the person's keys from every app until the result is dropped, and then delivers them
    /// in order. None where that cannot be done, and an error while another host does it.
    fn delay_keys(&self) -> Result<Option<Subscription>> {
        Ok(None)
    }

    /// None where that cannot be done.
    fn filter_keys(&self, _route: KeyRoute) -> Option<Box<dyn KeyFilter>> {
        None
    }
}
