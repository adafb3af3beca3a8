//! Limits of the Linux back end that hold on both X11 and Wayland.

use std::time::Duration;

/// How long an app may take over a receipt.
pub const RECEIPT_LIMIT: Duration = Duration::from_secs(3);

/// How long a drag waits for the app to keep up. It is short because the drag may hold the person's
/// pointer meanwhile.
pub const DRAG_STEP_RECEIPT_LIMIT: Duration = Duration::from_millis(300);

/// How long a window manager or compositor has to bring a window forward, and on Wayland to
/// close a popup.
pub const LINUX_ACTIVATION_LIMIT: Duration = Duration::from_millis(1500);

/// How long to wait for a window to settle, since an animation never does.
pub const LINUX_SETTLE_LIMIT: Duration = Duration::from_millis(400);

/// How long to wait for a browser's first paint after input. It answers a ping before its page has
/// seen the input.
pub const BROWSER_FIRST_PAINT_WAIT: Duration = Duration::from_millis(150);

/// How long the host listens to the pointer's moves, and on Wayland to any device, after it was
/// last asked about them. Each event wakes it.
pub const PERSON_WATCH_LIFETIME: Duration = Duration::from_secs(120);

/// How long an app may take to move its focus to a field. A browser does that in another process,
/// some time after it has answered.
pub const LINUX_FIELD_FOCUS_LIMIT: Duration = Duration::from_secs(3);

/// How long an app has to report its focused control once its window believes that it has the
/// focus.
pub const FOCUS_REPORT_WAIT: Duration = Duration::from_millis(600);

/// How long a menu may take to open, close or move its highlight after a key or a pick.
pub const MENU_REACTION_LIMIT: Duration = Duration::from_millis(1500);

/// How long a menu's highlight may take to follow input that may well be ignored, such as a page key.
pub const MENU_HIGHLIGHT_LIMIT: Duration = Duration::from_millis(400);

/// How long an app may go without answering and still keep the person's keyboard for its menu.
pub const OPEN_MENU_ANSWER_LIMIT: Duration = Duration::from_millis(700);

/// How long an answer may take to an accessibility call whose work grows with the app, or that may
/// start a service.
pub const ATSPI_SLOW_ANSWER_LIMIT: Duration = Duration::from_secs(10);

/// How long a listing of windows through accessibility waits for an app that may be frozen.
pub const ATSPI_WINDOW_LIST_LIMIT: Duration = Duration::from_millis(400);

/// How long to wait for a window's tree. An app joins the bus, and lists a new window, a moment
/// after it shows that window.
pub const ATSPI_TREE_WAIT: Duration = Duration::from_millis(1200);

/// How long after its start an app may still join the accessibility bus.
pub const ATSPI_JOIN_TIME: Duration = Duration::from_secs(20);

/// How long a browser is given to describe its first page.
pub const ATSPI_FIRST_PAGE_WAIT: Duration = Duration::from_secs(3);

/// How long a search of a page may take. What it has not reached by then counts as unread.
pub const ATSPI_SEARCH_LIMIT: Duration = Duration::from_secs(30);

/// How long a table's rows are read. Those that are not read by then are left for the next page.
pub const ATSPI_TABLE_READ_LIMIT: Duration = Duration::from_secs(10);

/// How long a spreadsheet is read. The columns that are not read by then are left out, and the
/// result says so.
pub const ATSPI_SHEET_READ_LIMIT: Duration = Duration::from_secs(20);

/// How long one of the desktop's services, or logind, may take over an answer.
pub const DBUS_ANSWER_LIMIT: Duration = Duration::from_secs(1);

/// How long a call may take for which the session bus may first have to start a service, such as
/// the accessibility bus.
pub const DBUS_SERVICE_START_LIMIT: Duration = Duration::from_secs(5);

/// How long the clipboard's owner may take to answer.
pub const CLIPBOARD_OWNER_ANSWER_LIMIT: Duration = Duration::from_secs(3);

/// How long our helper process may take to start holding the clipboard's contents.
pub const CLIPBOARD_HOLDER_START_LIMIT: Duration = Duration::from_secs(10);

/// How long the list of installed apps is cached. Listing windows asks once for each window, and
/// installing an app takes longer than this.
pub const INSTALLED_APPS_LIFETIME: Duration = Duration::from_secs(2);

/// How long the finding of an input method is cached. It reads every process of the user.
pub const INPUT_METHOD_LIFETIME: Duration = Duration::from_secs(2);

/// How long keys may take on their way through an input method and back to the app. Nothing reports
/// their return.
pub const INPUT_METHOD_LAG: Duration = Duration::from_millis(60);

/// How long tesseract may take over the blank picture that `doctor` tries it with.
pub const OCR_DIAGNOSIS_LIMIT: Duration = Duration::from_secs(10);

/// How long after Chromium has shown its suggestions it ignores a choice among them, with a margin.
pub const SUGGESTION_GUARD_TIME: Duration = Duration::from_millis(600);
