//! Limits of the overlay, which shows the person where agents act.

use std::time::Duration;

/// How long an agent's cursor and outline stay after its action.
pub const MARK_TIME: Duration = Duration::from_secs(4);

/// How long the notice of foreground input stays after that input.
pub const NOTICE_TIME: Duration = Duration::from_secs(2);

/// How long after a picture of the screen the overlay stays away, in case another follows.
pub const OVERLAY_PICTURE_GAP: Duration = Duration::from_millis(200);

/// How long after a part of the overlay has gone the screen may still show it.
pub const OVERLAY_VACATED_TIME: Duration = Duration::from_secs(1);

/// How long a picture of the screen waits for apps to paint where the overlay was.
pub const X11_OVERLAY_REPAINT_LIMIT: Duration = Duration::from_secs(2);

/// How long it waits for that part of the screen to stop changing, as under a compositor's fade.
pub const X11_OVERLAY_FADE_LIMIT: Duration = Duration::from_millis(500);

/// How long that part must be unchanged to count as at rest.
pub const X11_OVERLAY_QUIET_TIME: Duration = Duration::from_millis(40);
