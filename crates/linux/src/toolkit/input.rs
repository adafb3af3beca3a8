//! The parts of a profile that say how a toolkit takes input and the focus.

use std::time::Duration;

use super::Profile;
use crate::action::ActionKind;

/// How a toolkit behaves on an X server.
#[derive(Clone, Copy)]
pub struct X11Quirks {
    /// The routes of background input. `Toolkit::routes` gives them as they apply to a window.
    pub(super) routes: Routes,
    /// What applies to a window that selects core button events.
    pub(super) with_core_buttons: WindowVariant,
    /// What applies to a window that does not, because it reads XInput 2 events.
    pub(super) without_core_buttons: WindowVariant,
    /// How to get a receipt.
    pub ping: Ping,
    /// Whether a receipt proves that background input was taken in. Without it the routes are a
    /// guess, and the app may have dropped the events and still answer.
    pub receipt_is_proof: bool,
    /// Whether its modal dialogs lack the modal state. It drops input to its other windows while
    /// one is open, so no receipt is proof while the app has any dialog.
    pub has_unmarked_modal_dialogs: bool,
    /// Whether it paints all of its window. Otherwise it leaves blank areas to the window's
    /// background, and a capture must not wait for those to be painted.
    pub paints_every_pixel: bool,
    /// Whether its apps may look once a frame at which keys and buttons are down, so that each must
    /// stay down for a frame.
    pub polls_devices: bool,
    /// Whether its apps ask the server where the pointer is as they handle an event, so that a
    /// borrowed pointer must stay until the receipt.
    pub asks_for_pointer: bool,
    /// Whether it takes the real focus at any press, as of the time of that press.
    pub takes_focus_at_press: bool,
    /// Whether its menus take the X server's real focus.
    pub menus_take_real_focus: bool,
    /// Whether it takes both the press and the release of a wheel's button for a notch.
    pub counts_wheel_twice: bool,
    /// Whether it keeps only 16 bits of a key's character, so that a higher one cannot be typed.
    pub truncates_key_characters: bool,
}

/// How one window differs from the rest of its process.
#[derive(Clone, Copy)]
pub enum WindowVariant {
    Same,
    /// It is the same toolkit, and needs other routes.
    Routes(Routes),
    /// Another toolkit draws this window.
    Profile(&'static Profile),
}

/// The way that events take to an X11 window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Core events sent to the top-level window.
    Sent,
    /// Core events sent to the innermost window at the point.
    SentToChild,
    /// The person's pointer or focus, borrowed for an instant.
    Real,
}

/// The route for each kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Routes {
    pub(super) buttons: Route,
    pub(super) drag: Route,
    pub(super) wheel: Route,
    pub(super) keys: Route,
}

impl Routes {
    pub(super) const fn all(route: Route) -> Self {
        Self { buttons: route, drag: route, wheel: route, keys: route }
    }

    pub fn of(self, kind: ActionKind) -> Route {
        match kind {
            ActionKind::Buttons => self.buttons,
            ActionKind::Drag => self.drag,
            ActionKind::Wheel => self.wheel,
            ActionKind::Keys => self.keys,
        }
    }
}

/// Which request an app answers only after it has handled the events before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ping {
    /// `_NET_WM_PING`, if the window lists it in `WM_PROTOCOLS`.
    IfListed,
    /// Two of those. It answers a ping as it reads its events, and acts on them only afterwards.
    TwiceIfListed,
    /// `_NET_WM_PING`, which it answers without listing it.
    Unlisted,
    /// An Editres command, unless the window lists `_NET_WM_PING`.
    Editres,
    /// A drag of nothing over no part of the window, which it declines.
    EmptyDrag,
}

/// How a toolkit takes input on any display server, as events or through accessibility.
#[derive(Clone, Copy)]
pub struct InputQuirks {
    /// Whether a control's accessibility action can stand in for a click.
    pub press: Press,
    /// How long a button shows itself pressed through accessibility before it acts.
    pub press_lag: Duration,
    /// Whether the buttons beside a row of tabs act only while the real pointer's button is down.
    pub tab_buttons_need_real_press: bool,
    /// Whether background scrolling sets a scroll bar's value, which spares the person's pointer.
    /// The bars are found by the way that Qt numbers its objects.
    pub scrolls_by_scroll_bar: bool,
    /// Whether some controls ignore a wheel that reports a distance and no notches, as KWin's does.
    pub needs_wheel_notches: bool,
    /// Whether it holds each key until the AT-SPI registry has answered for it. It answers a ping
    /// meanwhile, so a receipt for keys also takes a round trip through the registry.
    pub holds_keys_for_registry: bool,
    /// Whether its answer to a relay's ping proves that it took in the events before it.
    pub relayed_receipt_is_proof: bool,
    /// Whether it may answer any number of a relay's pings before it acts on the events that it has
    /// read. A receipt then also takes an answer over AT-SPI.
    pub answers_relay_early: bool,
    /// Whether it has no key that pastes the clipboard, so that a paste must be refused.
    pub lacks_paste_key: bool,
    /// Whether a character that the keyboard layout lacks can be typed by its number.
    pub code_points: CodePoints,
    /// Whether it keeps only 16 bits of a key's character on Wayland, so that any higher character
    /// must be typed by its number.
    pub truncates_key_characters: bool,
    /// Which fields may be edited through accessibility in the background, instead of by keys.
    pub direct_edits: DirectEdits,
    /// Whether a page does not notice a number that is set in its field, so that it must be typed.
    pub sets_numbers_unnoticed: bool,
    /// Whether typing in a field raises a list of completions. A new value is then set through
    /// accessibility, and only its last character is typed.
    pub typing_raises_completions: bool,
    /// Whether its file dialog cuts the path of an existing file to its name, unless the field has
    /// the focus.
    pub shortens_unfocused_path: bool,
    /// How a cell of a table is edited. A spreadsheet's cells need no editor.
    pub cell_editor: CellEditor,
    /// Whether a cell with a checkbox has no role of its own, and is set by a click.
    pub has_toggle_cells: bool,
}

/// What a press through accessibility does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    /// It is not known to do what a click would, so it is never used.
    Untrusted,
    /// It does what a click would, and the call returns at once.
    Safe,
    /// The button's handler runs within the call. One that opens a modal dialog leaves the app
    /// unable to answer any other call on that connection, so each press gets its own.
    Blocking,
}

/// Whether Control+Shift+U, followed by a code point's digits, enters any character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodePoints {
    Unsupported,
    /// Only on a layout whose digits need no Shift, since letting go of Shift ends the number.
    UnshiftedDigits,
    AnyDigits,
}

/// The fields in which an app notices an edit that is made through accessibility.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectEdits {
    Never,
    MultiLineFields,
    AllFields,
}

/// How to open the editor of a table's cell once the cell is selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellEditor {
    /// No way is known, so cells are not edited.
    Unsupported,
    /// F2 opens it. The editor is announced as focused, and takes text through accessibility.
    F2,
    /// A second click opens it. The editor is not described, but the table gives up the focus to
    /// it.
    SecondClick,
}

/// How a toolkit keeps track of the keyboard focus.
#[derive(Clone, Copy)]
pub struct FocusQuirks {
    /// Whether a sent `FocusIn` makes a window act as if it had the focus.
    pub accepts_synthetic: bool,
    /// Whether it takes focus events only on a hidden child of its window, and answers a `FocusIn`
    /// by giving that child the real focus.
    pub takes_focus_through_proxy: bool,
    /// Whether it names its focused control only after the window has had the real focus, because
    /// it believes no sent event.
    pub needs_real_focus: bool,
    /// How long the window must keep the real focus for that, if an instant is too short.
    pub real_focus_lag: Option<Duration>,
    /// Whether keys go to the window that they were sent to. Otherwise they go to the window that
    /// the app believes focused, which may be the person's.
    pub routes_keys_by_window: bool,
    /// Whether it drops keys for a window that it believes unfocused, so that each batch of keys
    /// needs a `FocusIn` before it.
    pub drops_keys_when_unfocused: bool,
    /// Whether the app learns of a `FocusIn` only if its toolkit believed the window unfocused, so
    /// that a `FocusOut` must come first.
    pub needs_focus_out_first: bool,
    /// Whether it answers any focus event for a window that a modal dialog blocks by really
    /// activating that dialog.
    pub activates_blocking_dialog: bool,
    /// Whether it marks its focused control only once it is idle, after painting itself as active.
    pub marks_late: bool,
    /// Whether the control that had the focus when the window was last active stays marked until then.
    pub marks_former_until_idle: bool,
    /// Whether a list's current item stays marked as focused after its window has lost the focus.
    pub keeps_stale_mark: bool,
    /// Whether `GrabFocus` moves the focus within a window without activating that window.
    /// Otherwise the control is clicked.
    pub grabs_without_activating: bool,
}
