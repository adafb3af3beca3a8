//! Events for the diagnostic log. They hold only static names, numbers and codes, and never text,
//! keys, labels or titles.
//!
//! A gesture may send many keys or batches, which all take the same route. So the thread of a call
//! remembers what it has logged for the current gesture, and does not repeat it.

use std::cell::Cell;
use std::time::Instant;

use platform::{Code, Window};

use crate::toolkit::Toolkit;

thread_local! {
    static LAST_ROUTE: Cell<&'static str> = const { Cell::new("") };
    static HAS_RECEIPT: Cell<bool> = const { Cell::new(false) };
}

/// Logs the toolkit of the window that a read or a gesture is about to deal with.
pub fn begin(window: &Window) {
    LAST_ROUTE.set("");
    HAS_RECEIPT.set(false);
    Toolkit::of(window.app.process).trace();
}

/// Logs the route that input takes. Returns false if the gesture was on that route already.
pub fn route(name: &'static str) -> bool {
    let is_new = LAST_ROUTE.replace(name) != name;
    if is_new {
        tracing::info!(route = name, "route");
    }
    is_new
}

/// Logs a gesture's first receipt, and each one that failed. `ping` is "none" for an app that
/// cannot be asked.
pub fn receipt(ping: &'static str, asked: Instant, answered: bool, failure: Option<Code>) {
    if !HAS_RECEIPT.replace(true) || failure.is_some() {
        tracing::info!(ping, answered, ?failure, elapsed_ms = elapsed_ms(asked), "receipt");
    }
}

/// The milliseconds since `start`, as a field of an event.
pub fn elapsed_ms(start: Instant) -> u64 {
    start.elapsed().as_millis() as u64
}
