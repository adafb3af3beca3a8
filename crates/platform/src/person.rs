//! What the person does with their own keyboard and pointer, and where their focus is.

use std::time::Instant;

use crate::{Notifier, Process, Restoration, Result, StopToken, Subscription, Window, WindowId};

/// The recent state of the person's own keyboard and pointer. It excludes all that any host sends.
#[derive(Clone, Copy, Debug, Default)]
pub struct PersonInput {
    /// When the person last used the keyboard. A desktop that cannot tell keys from the pointer
    /// gives the same time here and in `last_pointer`.
    pub last_key: Option<Instant>,
    pub last_pointer: Option<Instant>,
    pub last_choice: Choice,
    /// The window that they have asked for, as in a task bar, until just after it has come forward.
    pub requested_window: Option<WindowId>,
    /// It is known by other means that they chose the app that has the focus.
    pub has_chosen_focus: bool,
    /// Whether any key is down, modifiers included.
    pub holds_key: bool,
    pub holds_modifier: bool,
    pub holds_button: bool,
}

/// The person's last input that may have picked a window: a click, or a shortcut such as Alt+Tab.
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

/// The app and the window that have the person's keyboard focus.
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

/// Decides where a key of the person's goes. It is given the window that the key is about to enter,
/// and returns another window if the key should go there instead.
pub type KeyRoute = Box<dyn Fn(WindowId) -> Option<WindowId> + Send + Sync>;

/// Intercepts each of the person's keys before it enters a new window, and asks a [`KeyRoute`]
/// where it should go.
pub trait KeyFilter: Send {
    /// Also intercepts the keys for a window that exists already.
    fn include(&self, window: WindowId);
}

/// Something that an action has borrowed from the person, such as the pointer. Dropping it gives
/// back everything but the focus.
pub trait Borrowed: Send {
    /// Puts the pointer back, unless the person has moved it. None if the pointer was not borrowed.
    fn return_pointer(&mut self) -> Result<Option<Restoration>> {
        Ok(None)
    }
}

/// Observes the person's input and focus. These are the primitives under [`crate::InputSession`],
/// and they hold no policy.
pub trait Person {
    /// The person's input as of now, including all that the desktop has already taken in.
    fn person_input(&self) -> Result<PersonInput>;

    /// What has the keyboard focus now, if anything.
    fn focus_holder(&self) -> Result<Option<FocusHolder>>;

    /// Raises and focuses `holder`, and says whether that happened before `stop` ended. Returns
    /// false, with nothing done, while an overview or the like has the keyboard.
    fn give_focus(&self, holder: FocusHolder, stop: &StopToken) -> Result<bool>;

    /// Notifies `notifier` when the focus or the order of windows changes. None where the desktop
    /// does not report that.
    fn watch_focus(&self, _notifier: &Notifier) -> Option<Subscription> {
        None
    }

    /// Holds the person's keys back from every app until the subscription is dropped, and then
    /// delivers them in order. None where that cannot be done, and an error while another host does
    /// it.
    fn delay_keys(&self) -> Result<Option<Subscription>> {
        Ok(None)
    }

    /// Passes the person's keys through `route` until the filter is dropped. None where that cannot
    /// be done.
    fn filter_keys(&self, _route: KeyRoute) -> Option<Box<dyn KeyFilter>> {
        None
    }
}
