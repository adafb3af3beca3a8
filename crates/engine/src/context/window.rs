//! The context that all of a window's controls share: its title, selected tabs and question.

use std::cell::Cell;

use platform::{NodeId, Reach, Result, Role, Window, WindowKind};

use super::difference::{self, Kind};
use super::layout::{Item, Layout};
use super::{Comparison, Counters, Subject, Waited, probe, read, read_view, rules, texts};
use crate::Call;
use crate::inventory::refreshed;

/// A dialog with no more controls than this is read again whole, which also finds added text.
const SMALL_DIALOG: usize = 60;

/// What a window was about when it was seen: its title, its selected tabs and a dialog's question.
#[derive(Clone, Default)]
pub struct WindowContext {
    title: String,
    tabs: Vec<Item>,
    question: Option<Question>,
    pub(super) counters: Counters,
}

impl WindowContext {
    /// `view` is empty where the controls were not read.
    pub fn of(window: &Window, view: &Layout) -> Self {
        let is_dialog = |root: &Item| {
            window.kind == WindowKind::Dialog || matches!(root.role, Role::Dialog | Role::Alert)
        };
        let root = view.items().first().filter(|root| is_dialog(root));
        let question = root.and_then(|_| Question::of(view, 0));
        Self { title: window.title.clone(), tabs: view.tabs(), question, ..Self::default() }
    }

    pub fn has_question(&self) -> bool {
        self.question.is_some()
    }

    pub fn shows_progress(&self) -> bool {
        self.question.as_ref().is_some_and(|it| it.shows_progress)
    }

    /// Whether it takes the window's controls to tell it.
    pub fn needs_controls(&self) -> bool {
        self.has_question() || !self.tabs.is_empty()
    }

    /// For an agent that was told only the title. The rest is dropped if that names another document.
    pub fn retitle(&mut self, window: &Window) {
        let change = difference::greatest(&self.title, &window.title);
        if change >= Some(Kind::Number) {
            self.tabs.clear();
        }
        if change >= Some(Kind::Words) {
            self.question = None;
        }
        (self.title, self.counters) = (window.title.clone(), Counters::default());
    }

    /// So that a number which was seen to tick is not watched again.
    pub fn adopt_counters(&self, earlier: &Self) {
        let known = earlier.counters.0.lock().clone();
        self.counters.0.lock().extend(known);
    }

    pub fn check(&self, call: &Call, window: &Window) -> Result<Waited> {
        let question = self.question.as_ref().map(|it| it.check(call, window, &self.counters));
        Ok(question.transpose()?.unwrap_or_default()
            | self.check_title(call, window)?
            | self.check_tabs(call, window)?)
    }

    pub fn check_title(&self, call: &Call, window: &Window) -> Result<Waited> {
        let (seen, counters) = (std::slice::from_ref(&self.title), &self.counters);
        let listed = Cell::new(Some(window.title.clone()));
        let read = || match listed.take() {
            Some(title) => Ok(vec![title]),
            None => Ok(Vec::from_iter(refreshed(call.desktop, window)?.map(|now| now.title))),
        };
        let comparison = Comparison { subject: Subject::Title, seen, counters };
        comparison.run(call, read, |_, it| rules::of_document(it))
    }

    fn check_tabs(&self, call: &Call, window: &Window) -> Result<Waited> {
        if self.tabs.is_empty() {
            return Ok(Waited(false));
        }
        let (seen, counters) = (&texts(&self.tabs), &self.counters);
        let comparison = Comparison { subject: Subject::Tabs, seen, counters };
        let read = || {
            let is_current = |it: &Item| it.selected || it.role != Role::Tab;
            match probe(call, window, &self.tabs)? {
                Some(now) if now.iter().all(is_current) => Ok(texts(&now)),
                // Another tab is selected, and it is no matter that it may have the same name.
                Some(_) => Err(comparison.refusal(&texts(&read_view(call, window)?.tabs()))),
                None => Ok(texts(&read_view(call, window)?.tabs())),
            }
        };
        comparison.run(call, read, |_, it| rules::of_document(it))
    }
}

/// What a dialog says.
#[derive(Clone)]
pub struct Question {
    /// None for a dialog that is a window.
    dialog: Option<NodeId>,
    items: Vec<Item>,
    is_small: bool,
    shows_progress: bool,
}

impl Question {
    /// None for a dialog that says nothing.
    pub fn of(layout: &Layout, dialog: usize) -> Option<Self> {
        let (items, inside) = (layout.question(dialog), layout.subtree(dialog));
        (!items.is_empty()).then(|| Self {
            dialog: (dialog > 0).then(|| layout.items()[dialog].id.clone()),
            items,
            is_small: inside.len() <= SMALL_DIALOG,
            shows_progress: layout.shows_progress(inside),
        })
    }

    pub(super) fn check(
        &self,
        call: &Call,
        window: &Window,
        counters: &Counters,
    ) -> Result<Waited> {
        let (subject, seen) = (Subject::Question(self.dialog.clone()), &texts(&self.items));
        let read = || self.read(call, window);
        let rule = |_: &[_], it| rules::of_question(seen, self.shows_progress, it);
        Comparison { subject, seen, counters }.run(call, read, rule)
    }

    fn read(&self, call: &Call, window: &Window) -> Result<Vec<String>> {
        if !self.is_small
            && let Some(now) = probe(call, window, &self.items)?
        {
            return Ok(texts(&now));
        }
        let mut nodes = read(call, window, self.dialog.as_ref(), Reach::Visible)?;
        // The name of a dialog within the window is part of what it says, and a window's is its title.
        nodes.iter_mut().for_each(|node| node.depth += usize::from(self.dialog.is_some()));
        Ok(if nodes.is_empty() { Vec::new() } else { texts(&Layout::of(&nodes).question(0)) })
    }
}
