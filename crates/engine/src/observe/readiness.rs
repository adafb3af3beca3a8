//! Looking again at a window that has only just appeared, or whose page is loading.
//!
//! The first look is the ordinary one, so a settled window costs nothing more.

use std::collections::VecDeque;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{Code, Error, Process, Result, Window, WindowId};
use protocol::timing::{PAGE_LOAD_LIMIT, WINDOW_READY_LIMIT};

use super::{Seen, View, observe};
use crate::Call;
use crate::context::has_other_words;
use crate::inventory::{find_window, refreshed};
use crate::polling::poll;

/// Past this many, the oldest is forgotten.
const MOST_RECORDS: usize = 256;

/// When the wait for each new window and each loading page began.
#[derive(Default)]
pub struct Readiness(Mutex<VecDeque<(Awaited, Instant)>>);

#[derive(PartialEq, Eq)]
enum Awaited {
    Window(Process, WindowId),
    /// The window's title tells one page from the next.
    Page(Process, WindowId, String),
}

impl Awaited {
    fn window(window: &Window) -> Self {
        Self::Window(window.app.process, window.id)
    }
}

impl Readiness {
    /// Records windows that were just seen to open.
    pub fn appeared<'a>(&self, windows: impl IntoIterator<Item = &'a Window>, now: Instant) {
        for window in windows {
            self.begin(Awaited::window(window), now);
        }
    }

    /// When the wait began, which is now unless it had begun already.
    fn begin(&self, awaited: Awaited, now: Instant) -> Instant {
        let mut records = self.0.lock();
        if let Some((_, since)) = records.iter().find(|it| it.0 == awaited) {
            return *since;
        }
        if records.len() == MOST_RECORDS {
            records.pop_front();
        }
        records.push_back((awaited, now));
        now
    }

    fn is_new(&self, window: &Window, now: Instant) -> bool {
        let awaited = Awaited::window(window);
        self.0.lock().iter().any(|it| it.0 == awaited && now - it.1 < WINDOW_READY_LIMIT)
    }

    /// Whether the page is loading, and has not been waited for long enough.
    fn awaits_page(&self, seen: &Seen, now: Instant) -> bool {
        let Window { app, id, title, .. } = &seen.snapshot.window;
        if seen.facts.page_loading.is_some() {
            return now - self.begin(Awaited::Page(app.process, *id, title.clone()), now)
                < PAGE_LOAD_LIMIT;
        }
        let is_its = |it: &Awaited| matches!(it, Awaited::Page(process, window, _) if (*process, window) == (app.process, id));
        self.0.lock().retain(|it| !is_its(&it.0));
        false
    }
}

/// Looks at the window, and again for as long as it is not ready and may still become so.
pub fn look_once_ready(call: &Call, window: Window, view: &View) -> Result<Seen> {
    let look = |window: Window, view: &View| {
        let stamp = call.engine.lanes.stamp_for_look(&window, call.stop)?;
        observe(call, window, stamp, view)
    };
    let is_new = call.engine.readiness.is_new(&window, call.stop.now());
    let mut latest = look(window.clone(), view);
    if !(is_early(call, &window, view, &latest) || is_new && has_old_title(call, &latest)) {
        return latest;
    }
    let mut view = view.clone();
    // What is left of the call must suffice for one more look.
    let left = call.stop.deadline().saturating_duration_since(call.stop.now());
    poll(call, Some(&window), WINDOW_READY_LIMIT.max(PAGE_LOAD_LIMIT).min(left / 2), || {
        // A file that is there by now is this call's own.
        view.picture.overwrite |= latest.as_ref().is_ok_and(|it| it.facts.picture.saved.is_some());
        latest =
            find_window(call, window.app.process.pid, window.id).and_then(|it| look(it, &view));
        (!is_early(call, &window, &view, &latest) && !has_old_title(call, &latest)).then_some(())
    })?;
    latest.map(|mut seen| {
        if is_blank(&seen) {
            seen.facts.note.get_or_insert_with(|| "The window has drawn nothing so far.".into());
        }
        seen
    })
}

fn is_early(call: &Call, window: &Window, view: &View, look: &Result<Seen>) -> bool {
    let (readiness, now) = (&call.engine.readiness, call.stop.now());
    let may_pass = |error: &Error| match error.code {
        Code::NoAccessibilityTree => call.desktop.may_describe(window),
        code => matches!(code, Code::AppNotResponding | Code::NoPicture | Code::WindowUnavailable),
    };
    let seen = match look {
        Ok(seen) => seen,
        Err(error) => return readiness.is_new(window, now) && may_pass(error),
    };
    let is_unfinished = || {
        let mut errors = seen.facts.accessibility_error.iter().chain(&seen.facts.image_error);
        is_blank(seen)
            || errors.any(may_pass)
            || (seen.snapshot.whole && seen.snapshot.rows.is_empty())
    };
    (view.web && readiness.awaits_page(seen, now))
        || (readiness.is_new(window, now) && is_unfinished())
}

fn has_old_title(call: &Call, look: &Result<Seen>) -> bool {
    look.as_ref().is_ok_and(|it| is_retitled(call, &it.snapshot.window))
}

/// Whether the window has taken another document's name since it was seen, which refuses an action.
pub fn is_retitled(call: &Call, seen: &Window) -> bool {
    matches!(refreshed(call.desktop, seen), Ok(Some(now)) if has_other_words(&seen.title, &now.title))
}

fn is_blank(seen: &Seen) -> bool {
    seen.snapshot.captured().is_some_and(|pixels| pixels.is_blank())
}
