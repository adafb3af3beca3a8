//! Finding the window that shows what was launched or opened.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::time::Instant;

use platform::{Document, Launched, Role, Task, Window};
use protocol::timing::NEW_WINDOW_WAIT;

use crate::Call;
use crate::context::{has_other_words, read_view};
use crate::inventory::same_window;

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

    /// Whether it is a new window of that program.
    pub fn is_new(&self, window: &Window) -> bool {
        self.before(window).is_none() && self.launched.owns(window)
    }

    /// The window that was there before, and in which a running app now shows it.
    pub fn reused<'w>(&self, call: &Call, windows: &'w [Window]) -> Option<&'w Window> {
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
            Task::Open(_) if has_other_words(&was.title, &now.title) => true,
            // It was open already, or opens behind the current tab.
            Task::Open(Document::Path(_)) => {
                is_overdue && (self.names_the_file(&now.title) || has_a_tab_for_it(now))
            }
            Task::Open(Document::Url(_)) => false,
            Task::Run | Task::Command(_) => is_overdue,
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
