//! Limits on looks and actions that hold on every desktop.

use std::time::Duration;

/// How long an app may take over one answer before it counts as frozen.
pub const APP_ANSWER_LIMIT: Duration = Duration::from_secs(2);

/// How long one pass over a window's controls may take, and on macOS one over a menu or a table.
/// What it has not reached by then counts as unread.
pub const TREE_READ_LIMIT: Duration = Duration::from_secs(6);

/// How long a snapshot can be used after it was taken.
pub const SNAPSHOT_LIFETIME: Duration = Duration::from_secs(600);

/// How long the element ids of a window that is no longer listed are kept after their last use. A
/// window can leave the list for a while and come back.
pub const ELEMENT_ID_LIFETIME: Duration = Duration::from_secs(600);

/// How long an action waits for the lane of an app, the desktop or the clipboard.
pub const LANE_WAIT: Duration = Duration::from_secs(10);

/// How much of [`LANE_WAIT`] passes before an action asks whether the app is frozen.
pub const LANE_WAIT_BEFORE_PING: Duration = Duration::from_millis(500);

/// How long a look waits for input that is on its way, which would spend its snapshot.
pub const LANE_WAIT_FOR_LOOK: Duration = Duration::from_secs(1);

/// How old an action's checks may be when its first event is due. Older ones are run again.
pub const CHECKS_LIFETIME: Duration = Duration::from_millis(100);

/// How soon a number must change again to count as a counter and not as a name.
pub const TICKING_NUMBER_TIME: Duration = Duration::from_millis(1300);

/// How long to wait for the focus to move after a Tab key. A browser tells where it has gone some
/// time after it has answered.
pub const TAB_FOCUS_WAIT: Duration = Duration::from_millis(1500);

/// How long a reply waits for an app whose receipt is already overdue.
pub const OVERDUE_RECEIPT_WAIT: Duration = Duration::from_millis(500);

/// How long a reply waits to hear of the open menus of an app whose receipt is overdue.
pub const OVERDUE_APP_MENU_WAIT: Duration = Duration::from_millis(200);

/// How long one ping stays open to an app that has yet to take in its input.
pub const PENDING_INPUT_PING_LIMIT: Duration = Duration::from_secs(5);

/// How long an action's effect has to show when it is read back. Browsers describe an edit some
/// time after they have made it.
pub const READ_BACK_LIMIT: Duration = Duration::from_secs(2);

/// How long one check may take of whether an app has taken a paste.
pub const PASTE_CHECK_LIMIT: Duration = Duration::from_secs(1);

/// How long a menu has to open when there is an item to pick in it.
pub const MENU_OPEN_LIMIT: Duration = Duration::from_secs(3);

/// How long to wait for a menu that may not open at all, or that may close by itself.
pub const POSSIBLE_MENU_WAIT: Duration = Duration::from_millis(500);

/// How long closing the menus that an action opened may take.
pub const MENU_CLOSE_LIMIT: Duration = Duration::from_secs(3);

/// How long a menu command whose title promises a dialog has to open it.
pub const DIALOG_OPEN_LIMIT: Duration = Duration::from_secs(3);

/// How long a dialog's disabled button has to become enabled.
pub const DIALOG_BUTTON_ENABLE_LIMIT: Duration = Duration::from_secs(1);

/// How many milliseconds a dialog has to close once it is answered.
pub const DIALOG_CLOSE_LIMIT_MS: u64 = 750;

/// How long to wait for a window's bounds to stop changing.
pub const WINDOW_ANIMATION_LIMIT: Duration = Duration::from_secs(1);

/// How long an app or a window that was asked to close has to go, or to ask a question.
pub const APP_CLOSE_LIMIT: Duration = Duration::from_secs(5);

/// How long to wait for the window of what was launched or opened. It holds for a program that has
/// ended too, which may have asked a service to start the app.
pub const FIRST_WINDOW_LIMIT: Duration = Duration::from_secs(20);

/// How long a running app has to open a new window, before an unchanged one may stand for it.
pub const NEW_WINDOW_WAIT: Duration = Duration::from_secs(3);

/// How long to wait for the window of a program with arguments, variables or a folder of its own,
/// which may build the app first. It is under the usual deadline of a call.
pub const COMMAND_WINDOW_LIMIT: Duration = Duration::from_secs(40);

/// The most milliseconds that a launch can be told to wait, which is a day.
pub const LONGEST_LAUNCH_MS: u64 = 86_400_000;

/// How long an app whose last window has closed gets to end, so that the same call can report it.
pub const APP_END_WAIT: Duration = Duration::from_millis(500);

/// How long a wrapper gets to end after its app has, since only the wrapper's status is known.
pub const WRAPPER_END_WAIT: Duration = Duration::from_secs(2);

/// How much longer than [`FIRST_WINDOW_LIMIT`] an app gets once it has shown a splash screen.
pub const SPLASH_SCREEN_LIMIT: Duration = Duration::from_secs(20);

/// How long an app that has opened its window has to name the document. Some never do.
pub const DOCUMENT_WAIT: Duration = Duration::from_secs(2);

/// How long an app that has opened its window has to close its splash screen and name the document.
pub const DOCUMENT_AFTER_SPLASH_WAIT: Duration = Duration::from_secs(5);

/// How long a new window has to be shown, before it counts as minimised.
pub const WINDOW_SHOW_LIMIT: Duration = Duration::from_secs(2);

/// How long after a window has appeared a look waits for its controls and its picture.
pub const WINDOW_READY_LIMIT: Duration = Duration::from_secs(4);

/// How long all looks together wait for one page, since some never finish loading.
pub const PAGE_LOAD_LIMIT: Duration = Duration::from_secs(5);

/// How long a read of the controls after an action may take, before its picture is taken anew.
pub const SLOW_READ_TIME: Duration = Duration::from_millis(120);
