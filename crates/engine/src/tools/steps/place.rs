//! Which window a run is in, and which it may enter.

use platform::{Code, Error, Presence, Result, Window, WindowKind};
use protocol::Addressing;

use super::check::Step;
use crate::inventory::{is_over, same_window};
use crate::names::window::{Fit, Fits, described, names_app};
use crate::tools::{dialogs, next};

pub struct Place {
    /// The windows that were open at the start, and those that a step has entered.
    known: Vec<Window>,
    /// The windows that steps have entered. The last is the current one.
    trail: Vec<Window>,
    /// A name that carries over, and that no step has needed yet.
    pending: Option<String>,
    /// The apps that the run has entered or launched.
    pids: Vec<u32>,
    /// The windows whose last action may have closed them or led to another document.
    moved_on: Vec<Window>,
}

/// A step's window.
pub struct Found {
    pub window: Window,
    /// Only a part of an older window's title in another app fits, so a better fit may be about to open.
    pub is_far_fetched: bool,
}

impl Place {
    pub fn new(open: Vec<Window>, on: Option<String>) -> Self {
        Self { known: open, trail: Vec::new(), pending: on, pids: Vec::new(), moved_on: Vec::new() }
    }

    /// The window for the first of these steps, which are all that remain.
    pub fn find(&self, all: &[Window], steps: &[Step]) -> Result<Found> {
        let step = steps.first().ok_or(Code::InvalidArguments)?;
        let found = self.named_or_current(all, step).and_then(|found| {
            match step.arguments.tool.short_name() {
                "dialog" => {
                    Ok(Found { window: dialogs::innermost(all, &[found.window])?, ..found })
                }
                "dialog_answer" => {
                    Ok(Found { window: self.dialog_to_answer(all, found.window, step)?, ..found })
                }
                _ => Ok(found),
            }
        });
        self.refuse_unnamed_dialog(all, found.as_ref().ok().map(|it| &it.window), steps)?;
        found
    }

    fn named_or_current(&self, all: &[Window], step: &Step) -> Result<Found> {
        let Some(name) = step.on.as_ref().or(self.pending.as_ref()) else {
            return self
                .current(all)
                .map(|window| Found { window: window.clone(), is_far_fetched: false });
        };
        let fits = Fits::new(all, name);
        let is_for_app = step.arguments.tool.addressing() == Addressing::AppTarget;
        let window = if is_for_app { fits.of_one_app() } else { fits.one() }?;
        let is_far_fetched = fits.by == Fit::PartOfTitle
            && !self.moved_on.is_empty()
            && self.is_known(window)
            && !next::is_related(window, all, &self.pids);
        Ok(Found { window: window.clone(), is_far_fetched })
    }

    /// The last window that was entered, or after a dialog's end the one that it served.
    pub fn current<'a>(&self, all: &'a [Window]) -> Result<&'a Window> {
        let last = self.trail.last().ok_or(Code::WindowNotFound)?;
        let open = |earlier: &Window| all.iter().find(|it| same_window(it, earlier));
        let closed = || {
            Error::new(Code::WindowNotFound, format!("The window {} has closed.", described(last)))
        };
        let served = |dialog: &&Window| match dialog.parent {
            Some(parent) => self.known.iter().find(|it| it.id == parent),
            None if dialog.kind != WindowKind::Dialog => None,
            None => self
                .trail
                .iter()
                .rfind(|it| it.kind != WindowKind::Dialog && it.app.process == dialog.app.process),
        };
        // What was meant for a dialog must not reach its parent because someone else closed it.
        let may_fall_back =
            self.moved_on.iter().any(|it| same_window(it, last) || it.parent == Some(last.id));
        let reach = if may_fall_back { self.known.len() } else { 1 };
        std::iter::successors(Some(last), served).take(reach).find_map(open).ok_or_else(closed)
    }

    fn dialog_to_answer(&self, all: &[Window], named: Window, step: &Step) -> Result<Window> {
        let dialog = dialogs::innermost(all, std::slice::from_ref(&named))?;
        // A dialog without a title of its own goes by the name of the window that it serves.
        let is_nameless = dialog.title.trim().is_empty() || names_app(&dialog.app, &dialog.title);
        let is_named = same_window(&dialog, &named) || (is_nameless && step.on.is_some());
        if is_named || self.is_known(&dialog) { Ok(dialog) } else { Err(unnamed(&dialog)) }
    }

    /// Fails if a dialog has opened in one of the run's apps, and none of these steps names it.
    pub fn refuse_unnamed_dialog(
        &self,
        all: &[Window],
        entered: Option<&Window>,
        steps: &[Step],
    ) -> Result<()> {
        let pids: Vec<_> =
            self.pids.iter().copied().chain(entered.map(|it| it.app.process.pid)).collect();
        let is_named = |dialog: &Window| {
            let mut names = steps.iter().filter_map(|step| step.on.as_ref()).chain(&self.pending);
            entered.is_some_and(|it| same_window(it, dialog) || is_over(it, dialog))
                || names.any(|name| {
                    Fits::new(all, name).windows.iter().any(|it| same_window(it, dialog))
                })
        };
        let is_unexpected = |window: &&Window| {
            window.kind == WindowKind::Dialog
                && window.presence == Presence::Shown
                && !self.is_known(window)
                && next::is_related(window, all, &pids)
                && !is_named(window)
        };
        all.iter().find(is_unexpected).map_or(Ok(()), |dialog| Err(unnamed(dialog)))
    }

    pub fn is_known(&self, window: &Window) -> bool {
        self.known.iter().any(|it| same_window(it, window))
    }

    /// Whether the run's own actions may have led the window to another document or question.
    pub fn may_have_changed(&self, window: &Window) -> bool {
        self.moved_on.iter().any(|it| {
            it.app.process == window.app.process
                || it.parent == Some(window.id)
                || window.parent == Some(it.id)
        })
    }

    /// Makes it the current window.
    pub fn enter(&mut self, window: &Window) {
        if !self.is_known(window) {
            self.known.push(window.clone());
        }
        self.trail.retain(|it| !same_window(it, window));
        self.trail.push(window.clone());
        self.pending = None;
        self.pids.push(window.app.process.pid);
    }

    /// An edit shows that its window has settled, and anything else may lead on.
    pub fn acted(&mut self, window: &Window, only_edits: bool) {
        let stays = |it: &Window| !only_edits || it.app.process != window.app.process;
        self.moved_on.retain(|it| stays(it) && !same_window(it, window));
        self.moved_on.extend((!only_edits).then(|| window.clone()));
    }

    pub fn launched(&mut self, pid: u32, all: &[Window]) {
        self.pids.push(pid);
        self.moved_on.extend(all.iter().filter(|it| it.app.process.pid == pid).cloned());
    }

    /// The name carries over to the next step that needs a window.
    pub fn carry(&mut self, name: &str) {
        self.pending = Some(name.to_owned());
    }

    pub fn pending(&self) -> Option<&str> {
        self.pending.as_deref()
    }

    /// The last window that was entered, open or not.
    pub fn last(&self) -> Option<&Window> {
        self.trail.last()
    }

    /// Where work goes on after the run.
    pub fn end<'a>(&'a self, all: &'a [Window]) -> Option<&'a Window> {
        let named = || Fits::new(all, self.pending.as_ref()?).one().ok();
        let is_open = |it: &&Window| all.iter().any(|open| same_window(open, it));
        let earlier = || {
            self.trail
                .iter()
                .chain(&self.known)
                .filter(|it| self.pids.contains(&it.app.process.pid))
                .find(is_open)
        };
        let window = next::newest(&self.known, all, &self.pids)
            .or_else(named)
            .or_else(|| self.current(all).ok())
            .or_else(earlier)?;
        Some(next::unblocked(all.iter().find(|it| same_window(it, window))?, all))
    }
}

fn unnamed(dialog: &Window) -> Error {
    let message = format!("A dialog that no step names has opened: {}.", described(dialog));
    Error::new(Code::BlockedByDialog, message)
        .with_hint("Decide from the observation. A step enters it by its title or id in `on`.")
}
