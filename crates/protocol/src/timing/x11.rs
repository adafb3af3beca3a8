//! Limits of the Linux back end on X11.

use std::time::Duration;

/// How long the X server may take to tell its time.
pub const X11_CLOCK_LIMIT: Duration = Duration::from_secs(5);

/// How long a window manager has for a step that the next one builds on.
pub const X11_WINDOW_MANAGER_STEP_LIMIT: Duration = Duration::from_millis(500);

/// How long the keyboard may stand still for a window manager that has yet to list a window.
pub const X11_WINDOW_LISTING_WAIT: Duration = Duration::from_millis(300);

/// How long a window must not have changed, with its app idle, to have settled: one frame.
pub const X11_SETTLE_QUIET_TIME: Duration = Duration::from_millis(20);

/// How long a browser's window must not have changed to have settled. It paints in other processes,
/// which no ping reaches, so it gets two frames.
pub const X11_BROWSER_SETTLE_QUIET_TIME: Duration = Duration::from_millis(35);

/// How long an app has to repaint a window's covered parts for a picture.
pub const X11_REPAINT_LIMIT: Duration = Duration::from_secs(3);

/// How long a picture waits for an app to confirm that it has finished painting.
pub const X11_REPAINT_CONFIRMATION_LIMIT: Duration = Duration::from_millis(500);

/// How long an app must have painted nothing before what is left counts as its background.
pub const X11_REPAINT_QUIET_TIME: Duration = Duration::from_millis(60);

/// How long real input waits for another action's drag, or its press in the person's app, to end.
pub const X11_OTHER_DRAG_WAIT: Duration = Duration::from_secs(12);

/// How long real input waits for an app's grab, which may be just ending.
pub const X11_GRAB_WAIT: Duration = Duration::from_millis(700);

/// How long typing waits for a free key code, to which it maps a symbol that the layout lacks.
pub const X11_SPARE_KEYS_WAIT: Duration = Duration::from_secs(5);

/// How long an app with a synthetic focus has to learn where the focus really is, before the
/// person's delayed keys follow.
pub const X11_REAL_FOCUS_RECEIPT_LIMIT: Duration = Duration::from_millis(500);

/// How long a synthetic focus lasts after its last use. Losing the focus closes lists of
/// suggestions, so it outlasts a model's turn.
pub const X11_SYNTHETIC_FOCUS_LIFETIME: Duration = Duration::from_secs(30);

/// How long a hover lasts in a covered window, unless other pointer input ends it. It outlasts a
/// model's turn.
pub const X11_SENT_HOVER_LIFETIME: Duration = Duration::from_secs(30);

/// How long a window stays redirected off screen after its last use. That costs memory, and a copy
/// of all that the window paints.
pub const X11_REDIRECTION_LIFETIME: Duration = Duration::from_secs(120);

/// How long a window's properties are watched. GTK 4 sets some at every frame of an animation,
/// which must not wake an idle host. All that waits for a property looks at its window far more
/// often than this.
pub const X11_PROPERTY_WATCH_LIFETIME: Duration = Duration::from_secs(5);

/// The time between two real keys that must pass through an input method one by one.
pub const INPUT_METHOD_KEY_GAP: Duration = Duration::from_millis(8);

/// How much longer the person's keys stay delayed while an app that got our input grabs the
/// keyboard. GTK 2 does so for 250 ms when a button is activated.
pub const X11_BRIEF_GRAB_LIMIT: Duration = Duration::from_millis(400);
