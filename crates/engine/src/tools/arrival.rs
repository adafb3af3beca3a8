//! Finding the window that shows what was launched or opened.

use std::cell::{Cell, OnceCell};
use std::ffi::OsStr;
use std::time::{Duration, Instant};

use platform::{Document, Exit, Launched, Result, Role, Task, Window, WindowKind};
use protocol::timing::{
    DOCUMENT_AFTER_SPLASH_WAIT, DOCUMENT_WAIT, FIRST_WINDOW_LIMIT, NEW_WINDOW_WAIT,
    SPLASH_SCREEN_LIMIT,
};

use crate::context::{has_other_words, read_view};
use crate::inventory::same_window;
use crate::polling::poll;
use crate::{Call, rules};

pub struct Arrival<'a> {
    launched: &'a dyn Launched,
    task: Task<'a>,
    /// The desktop's windows before the start.
    earlier: &'a [Window],
    handed_over: OnceCell<Instant>,
}

impl<'a> Arrival<'a> {
    pub fn new(launched: &'a dyn Launched, task: Task<'a>, earlier: &'a [Window]) -> Self {
        Self { launched, task, earlier, handed_over: OnceCell::new() }
    }

    /// Waits for a new window past any splash screen. Gives the earlier window that shows it
    /// instead, if one does. `patience` holds while the program runs.
    pub fn wait(&self, call: &Call, patience: Duration) -> Result<Option<Window>> {
        let had_splash = Cell::new(false);
        let has_failed = || {
            self.launched.exit().is_some_and(|it| !matches!(it, Exit::Status(it) if it.success()))
        };
        let arrived = || {
            let windows = rules::windows(call).ok()?;
            let shows_splash = self.shows_splash(&windows);
            had_splash.update(|had| had || shows_splash);
            if windows.iter().any(|it| self.is_new(it)) || has_failed() {
                return Some(None);
            }
            self.reused(call, &windows).filter(|_| !shows_splash).cloned().map(Some)
        };
        let building = || arrived().map(Some).or(self.launched.exit().map(|_| None));
        let mut found =
            poll(call, None, patience.saturating_sub(FIRST_WINDOW_LIMIT), building)?.flatten();
        if found.is_none() {
            found = poll(call, None, patience.min(FIRST_WINDOW_LIMIT), arrived)?;
        }
        if found.is_none() && had_splash.get() {
            found = poll(call, None, SPLASH_SCREEN_LIMIT, arrived)?;
        }
        if found == Some(None) {
            let is_ready = || rules::windows(call).is_ok_and(|all| self.has_loaded(&all));
            let limit = if had_splash.get() { DOCUMENT_AFTER_SPLASH_WAIT } else { DOCUMENT_WAIT };
            poll(call, None, limit, || (has_failed() || is_ready()).then_some(()))?;
        }
        Ok(found.flatten())
    }

    /// Whether it is a new window of that program, other than its splash screen.
    pub fn is_new(&self, window: &Window) -> bool {
        window.kind != WindowKind::Splash && self.has_opened(window)
    }

    /// The new windows, front first, but one that names the document before all.
    pub fn new_windows<'w>(&self, windows: &'w [Window]) -> Vec<&'w Window> {
        let mut new = Vec::from_iter(windows.iter().filter(|it| self.is_new(it)));
        new.sort_by_key(|it| !self.names_the_file(&it.title));
        new
    }

    pub fn shows_splash(&self, windows: &[Window]) -> bool {
        windows.iter().any(|it| it.kind == WindowKind::Splash && self.has_opened(it))
    }

    /// Whether the app asks something, or is past its splash screen and names any file it was given.
    fn has_loaded(&self, windows: &[Window]) -> bool {
        let has_file = matches!(self.task, Task::Open(Document::Path(_)));
        let is_it = |window: &Window| {
            window.kind == WindowKind::Dialog
                || (!self.shows_splash(windows)
                    && (!has_file || self.names_the_file(&window.title)))
        };
        windows.iter().any(|it| self.is_new(it) && is_it(it))
    }

    fn has_opened(&self, window: &Window) -> bool {
        self.before(window).is_none() && self.launched.owns(window)
    }

    /// The window that was there before, and in which a running app now shows it.
    fn reused<'w>(&self, call: &Call, windows: &'w [Window]) -> Option<&'w Window> {
        let mut known = windows.iter().filter_map(|now| Some((self.before(now)?, now)));
        // A script may pass the document on to any app.
        let has_gained_it = |(was, now): &(&Window, &Window)| {
            self.names_the_file(&now.title) && !self.names_the_file(&was.title)
        };
        if let Some((_, window)) = known.clone().find(has_gained_it) {
            return Some(window);
        }
        let process = self.launched.app().process;
        let was_running = self.earlier.iter().any(|it| it.app.process == process);
        if self.launched.exit().is_none() && !was_running {
            return None;
        }
        let time = call.stop.now();
        let is_overdue = time - *self.handed_over.get_or_init(|| time) >= NEW_WINDOW_WAIT;
        let has_a_tab_for_it = |window: &Window| {
            read_view(call, window).is_ok_and(|view| {
                view.items().iter().any(|it| it.role == Role::Tab && self.names_the_file(&it.text))
            })
        };
        let shows_it = |(was, now): &(&Window, &Window)| match self.task {
            // It was open already, has a title of its own, or opens behind the current tab.
            Task::Open(Document::Path(_)) => {
                is_overdue
                    && (self.names_the_file(&now.title)
                        || has_other_words(&was.title, &now.title)
                        || has_a_tab_for_it(now))
            }
            Task::Open(Document::Url(_)) => has_other_words(&was.title, &now.title),
            Task::Run(_) | Task::Command(_) => is_overdue,
        };
        known.find(|pair| self.launched.owns(pair.1) && shows_it(pair)).map(|(_, now)| now)
    }

    fn before(&self, window: &Window) -> Option<&'a Window> {
        self.earlier.iter().find(|known| same_window(known, window))
    }

    /// By its whole name, with or without its extension.
    fn names_the_file(&self, text: &str) -> bool {
        let Task::Open(Document::Path(path)) = self.task else { return false };
        let is_in_text = |name: &str| {
            text.match_indices(name).any(|(at, _)| {
                let joins = |it: char| it.is_alphanumeric() || "._-".contains(it);
                !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins)
            })
        };
        let names = [path.file_name(), path.file_stem()].into_iter().flatten();
        names.filter_map(OsStr::to_str).any(is_in_text)
    }
}
