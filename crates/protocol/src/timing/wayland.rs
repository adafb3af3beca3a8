//! Limits of the Linux back end on Wayland.

use std::time::Duration;

/// How long a compositor may take over one answer before it counts as frozen.
pub const COMPOSITOR_ANSWER_LIMIT: Duration = Duration::from_secs(5);

/// How long a window must not have changed, with its app idle, to have settled.
pub const WAYLAND_SETTLE_QUIET_TIME: Duration = Duration::from_millis(35);

/// How long a relayed window other than a browser's must not have changed to have settled: one
/// frame. A relay has each picture before the compositor does.
pub const RELAY_SETTLE_QUIET_TIME: Duration = Duration::from_millis(20);

/// How long a window that was brought forward has to be on top at a point. It has the focus a
/// moment before it is drawn there.
pub const WAYLAND_RAISE_LIMIT: Duration = Duration::from_millis(600);

/// How long to wait for a device to enter a probe surface. One that nobody holds does so at once.
pub const WAYLAND_PROBE_ENTRY_LIMIT: Duration = Duration::from_millis(500);

/// How long a listing waits for an app to say whether its new window is a dialog.
pub const WAYLAND_DIALOG_QUERY_LIMIT: Duration = Duration::from_millis(300);

/// How long listings leave an app alone that did not say whether its window is a dialog, so that a
/// frozen app delays no other.
pub const WAYLAND_DIALOG_QUERY_RETRY_TIME: Duration = Duration::from_secs(5);

/// How long to wait for the desktop portal's screenshot. The portal may ask the person first.
pub const PORTAL_SCREENSHOT_LIMIT: Duration = Duration::from_secs(20);

/// How long to wait for our events to arrive in Mutter. It takes them in on another thread, after
/// it has answered.
pub const MUTTER_INPUT_LIMIT: Duration = Duration::from_secs(2);

/// How long KWin has to grant a shortcut its keys, before they count as taken.
pub const KWIN_SHORTCUT_GRANT_LIMIT: Duration = Duration::from_secs(1);

/// How long the screen may lag behind a new layout in sway's tree. sway gives apps 200 ms for a
/// layout, and one may wait behind another. It tells nobody when it is through.
pub const SWAY_LAYOUT_LIMIT: Duration = Duration::from_millis(420);

/// How long a relay may take over one answer before it counts as frozen.
pub const RELAY_ANSWER_LIMIT: Duration = Duration::from_secs(2);

/// How long a covered app may take to catch up, once its relay has it draw again.
pub const RELAY_CATCH_UP_TIME: Duration = Duration::from_millis(100);
