//! Limits on a run of steps.

use std::time::Duration;

/// How long a step waits for its window and its control.
pub const STEP_TARGET_LIMIT: Duration = Duration::from_secs(3);

/// How long an optional step waits for them before it is skipped.
pub const OPTIONAL_STEP_TARGET_LIMIT: Duration = Duration::from_millis(1500);

/// How long a step waits for a better fit, when its `on` fits only a part of another app's title.
pub const BETTER_WINDOW_WAIT: Duration = Duration::from_secs(1);

/// How much of the call's time must be left for a step to begin. With a short deadline it is a
/// quarter of that.
pub const STEP_RESERVE: Duration = Duration::from_secs(8);

/// The deadline of a whole run in which each step has its own. It only keeps the clock's sums in range.
pub const STEPWISE_RUN_LIMIT: Duration = Duration::from_secs(365 * 86_400);
