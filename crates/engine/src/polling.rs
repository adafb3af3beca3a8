//! Asking again whenever the desktop reports a change.

use std::time::Duration;

use platform::{Result, Window};

use crate::Call;

/// Not every change is announced, so the question is also repeated: soon at first, then less often.
const FIRST_GAP: Duration = Duration::from_millis(40);
const LONGEST_GAP: Duration = Duration::from_millis(500);
const SHORTEST_REST: Duration = Duration::from_millis(10);

/// Asks at least once, and once more when `timeout` has passed. Fails only when the call ends.
pub fn poll<T>(
    call: &Call,
    window: Option<&Window>,
    timeout: Duration,
    mut ask: impl FnMut() -> Option<T>,
) -> Result<Option<T>> {
    let end = call.stop.now() + timeout;
    let notifier = call.stop.notifier();
    let (mut subscription, mut gap) = (None, FIRST_GAP);
    loop {
        let asked = call.stop.now();
        if let Some(answer) = ask() {
            return Ok(Some(answer));
        }
        call.stop.check()?;
        let now = call.stop.now();
        if now >= end {
            return Ok(None);
        }
        // Most questions are answered the first time, and need no subscription. Our own bell is
        // also rung by the back end while it answers, so news is counted on one of its own.
        let (news, seen_version, _) = subscription.get_or_insert_with(|| {
            let news = notifier.branch();
            let watch = call.desktop.watch(window, news.clone());
            news.notify();
            (news, 0, watch)
        });
        // A window that animates must not be kept busy with questions.
        call.stop.pause((now - asked).max(SHORTEST_REST).min(end - now))?;
        let patience = call.stop.within(gap.min(end.saturating_duration_since(call.stop.now())));
        let _quiet = patience.wait_for(|| (news.version() != *seen_version).then_some(()));
        *seen_version = news.version();
        gap = (gap * 3 / 2).min(LONGEST_GAP);
    }
}
