//! Limits of the macOS back end.

use std::time::Duration;

/// How long to wait for work that is handed to the main thread.
pub const MACOS_MAIN_THREAD_LIMIT: Duration = Duration::from_secs(3);

/// How long a listing waits for an app to describe its windows.
pub const MACOS_WINDOW_LIST_LIMIT: Duration = Duration::from_millis(250);

/// How long an app may take to accept a subscription to one notification. A frozen app is asked for
/// one only.
pub const MACOS_SUBSCRIPTION_LIMIT: Duration = Duration::from_millis(250);

/// How long a request waits for an app that may be frozen, where an answer is not needed.
pub const MACOS_OPTIONAL_ANSWER_LIMIT: Duration = Duration::from_millis(300);

/// How long to wait for the answer to an accessibility action. A press that opens a menu or a modal
/// dialog is answered only when that closes.
pub const MACOS_ACTION_ANSWER_LIMIT: Duration = Duration::from_secs(1);

/// How long to wait for the answer to an accessibility action that is known to open a menu.
pub const MACOS_MENU_ACTION_ANSWER_LIMIT: Duration = Duration::from_millis(200);

/// How long an accessibility action that got no answer has to show a menu or a window.
pub const MACOS_UNANSWERED_ACTION_WAIT: Duration = Duration::from_secs(1);

/// How long posted events have to show an effect.
pub const MACOS_EVENT_EFFECT_LIMIT: Duration = Duration::from_millis(400);

/// How long a control has to react to being stepped. Menus get twice as long to close.
pub const MACOS_CONTROL_REACTION_LIMIT: Duration = Duration::from_millis(500);

/// How long a view has to move after its scroll bar was set.
pub const MACOS_SCROLL_REACTION_LIMIT: Duration = Duration::from_millis(500);

/// How long the pointer has to arrive, or a clicked row to become selected.
pub const MACOS_POINTER_EFFECT_LIMIT: Duration = Duration::from_millis(500);

/// How long a field has to take the focus, a selection or a value. A browser does that in another
/// process, some time after it has answered.
pub const MACOS_FIELD_REACTION_LIMIT: Duration = Duration::from_secs(2);

/// How long a window has to come forward.
pub const MACOS_ACTIVATION_LIMIT: Duration = Duration::from_secs(2);

/// How long a window in the background has to become the one that its app sends keys to.
pub const MACOS_KEY_WINDOW_LIMIT: Duration = Duration::from_millis(500);

/// How long a window has to arrive at its new place, before it is resized.
pub const MACOS_WINDOW_MOVE_LIMIT: Duration = Duration::from_secs(1);

/// How long a file panel's Go to Folder sheet has for each of opening, taking a path and closing.
pub const MACOS_GO_TO_FOLDER_LIMIT: Duration = Duration::from_secs(3);

/// How long to wait for a menu command to be enabled. AppKit enables a command some time after its
/// window has become key.
pub const MACOS_COMMAND_ENABLE_LIMIT: Duration = Duration::from_millis(1200);

/// How long a menu has to close by itself after a pick, before it is cancelled.
pub const MACOS_MENU_CLOSE_WAIT: Duration = Duration::from_millis(500);

/// How long nothing about a window must have changed for it to have settled.
pub const MACOS_SETTLE_QUIET_TIME: Duration = Duration::from_millis(50);

/// How long to wait for a window to settle.
pub const MACOS_SETTLE_LIMIT: Duration = Duration::from_millis(700);

/// How long a browser is given to describe a window's first page.
pub const MACOS_FIRST_PAGE_WAIT: Duration = Duration::from_millis(2500);

/// How long switching an app's accessibility off again may take.
pub const MACOS_ACCESSIBILITY_OFF_LIMIT: Duration = Duration::from_millis(200);

/// How long each app gets to list its status items. Every app is asked, and a frozen one is left
/// out.
pub const MACOS_STATUS_ITEM_LIST_LIMIT: Duration = Duration::from_millis(500);

/// How long reading a status item's menu may take.
pub const MACOS_STATUS_MENU_READ_LIMIT: Duration = Duration::from_secs(8);

/// How long the switch to a neighbouring Space may take.
pub const MACOS_SPACE_SWITCH_LIMIT: Duration = Duration::from_secs(2);

/// How long taking a picture may take.
pub const MACOS_CAPTURE_LIMIT: Duration = Duration::from_secs(5);

/// How long a launch may take. An app's first start includes Gatekeeper's check.
pub const MACOS_LAUNCH_LIMIT: Duration = Duration::from_secs(30);

/// How long reading or writing the pasteboard's contents may take. The app that copied may make its
/// data only when it is read.
pub const MACOS_PASTEBOARD_LIMIT: Duration = Duration::from_secs(10);

/// How long the person has to answer the Keychain's own question.
pub const MACOS_KEYCHAIN_PROMPT_LIMIT: Duration = Duration::from_secs(60);

/// How long an event of ours may take to show in the system's figures of input. Only later input
/// counts as the person's.
pub const MACOS_OWN_EVENT_LAG: Duration = Duration::from_millis(250);

/// How long the person's click or modifier outranks the keys that follow it, as their choice of a
/// window.
pub const MACOS_CHOICE_PRIORITY_TIME: Duration = Duration::from_secs(1);

/// How long trying the desktop's capabilities for `doctor` may take.
pub const MACOS_DIAGNOSIS_LIMIT: Duration = Duration::from_secs(30);

/// How long the first listing waits for an app to describe its windows.
pub const MACOS_FIRST_WINDOW_LIST_LIMIT: Duration = Duration::from_secs(2);

/// How long ScreenCaptureKit is not asked again after it has given no answer.
pub const MACOS_CAPTURE_SILENCE_TIME: Duration = Duration::from_secs(300);

/// How long a browser goes on describing its pages after the last call about it.
pub const MACOS_PAGE_IDLE_TIME: Duration = Duration::from_secs(600);

/// How long to wait for the status of a process that is known to have ended.
pub const MACOS_EXIT_STATUS_WAIT: Duration = Duration::from_millis(500);

/// How long `check-apps` waits for an app's own state to show an effect.
pub const MACOS_APP_CHECK_WAIT: Duration = Duration::from_secs(5);
