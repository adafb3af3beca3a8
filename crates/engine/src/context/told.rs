//! What each agent was last told about each window. A tool without a snapshot compares with this.

use std::collections::VecDeque;

use parking_lot::Mutex;
use platform::{Process, Result, Window, WindowKind};

use super::{Layout, WindowContext};
use crate::inventory::{refreshed, same_window};
use crate::{Call, rules};

/// Past this many for all agents together, the oldest is forgotten.
const MOST_RECORDS: usize = 2048;

/// In the order of telling.
#[derive(Default)]
pub struct Told(Mutex<VecDeque<Record>>);

struct Record {
    agent: String,
    window: Window,
    context: WindowContext,
    /// The agent has pressed one of the dialog's buttons, so its next answer may be for another.
    is_answered: bool,
}

impl Record {
    fn is_of(&self, call: &Call, window: &Window) -> bool {
        self.agent == call.caller.key() && same_window(&self.window, window)
    }
}

impl Told {
    /// The agent is shown the window's controls or its picture. What a step reads does not count,
    /// since the agent wrote the later steps without it.
    pub fn shown(&self, call: &Call, window: &Window, context: WindowContext) {
        if !call.is_step {
            self.record(call, window, context);
        }
    }

    fn record(&self, call: &Call, window: &Window, context: WindowContext) {
        let mut records = self.0.lock();
        records.retain(|it| !it.is_of(call, window));
        if records.len() == MOST_RECORDS {
            records.pop_front();
        }
        let (agent, window) = (call.caller.key().to_owned(), window.clone());
        records.push_back(Record { agent, window, context, is_answered: false });
    }

    /// The agent is given these windows' titles.
    pub fn listed<'a>(&self, call: &Call, windows: impl IntoIterator<Item = &'a Window>) {
        // A withheld window is listed without its title.
        let is_told = |window: &&Window| !window.title.is_empty() || rules::may_see(call, window);
        for window in windows.into_iter().filter(|_| !call.is_step).filter(is_told) {
            let mut records = self.0.lock();
            match records.iter_mut().find(|it| it.is_of(call, window)) {
                Some(known) => known.context.retitle(window),
                None => {
                    drop(records);
                    self.shown(call, window, WindowContext::of(window, &Layout::default()));
                }
            }
        }
    }

    /// What the agent's own action does to a window, and to the one that it serves, is no surprise.
    /// `open` has all windows after the action.
    pub fn acted(&self, call: &Call, on: &Window, open: &[Window]) {
        self.forget_closed(call, on.app.process, open);
        for window in open.iter().filter(|it| same_window(it, on) || Some(it.id) == on.parent) {
            self.left(call, window, WindowContext::of(window, &Layout::default()));
        }
    }

    /// Once the agent has acted in an app, it no longer expects the dialogs that have closed.
    pub fn forget_closed(&self, call: &Call, app: Process, open: &[Window]) {
        self.0.lock().retain(|Record { agent, window, .. }| {
            let is_its = |it: &Window| it.app.process == app;
            let serves_it = || open.iter().any(|it| Some(it.id) == window.parent && is_its(it));
            agent != call.caller.key()
                || !(is_its(window) || serves_it())
                || open.iter().any(|it| same_window(it, window))
        });
    }

    /// Gives the window the context that the agent's own action has left it in.
    pub fn left(&self, call: &Call, window: &Window, context: WindowContext) {
        if let Some(record) = self.0.lock().iter_mut().find(|it| it.is_of(call, window)) {
            record.context = context;
        }
    }

    /// After an edit the window has the tabs and the question that it had, under its present title.
    pub fn edited(&self, call: &Call, window: &Window, before: &WindowContext) {
        let mut context = before.clone();
        if let Ok(Some(now)) = refreshed(call.desktop, window) {
            context.retitle(&now);
            self.record(call, &now, context);
        }
    }

    pub fn answered(&self, call: &Call, dialog: &Window) {
        if let Some(record) = self.0.lock().iter_mut().find(|it| it.is_of(call, dialog)) {
            record.is_answered = true;
        }
    }

    pub fn about(&self, call: &Call, window: &Window) -> Option<WindowContext> {
        self.0.lock().iter().find(|it| it.is_of(call, window)).map(|it| it.context.clone())
    }

    /// The dialog that the agent means, when `found` is the one that its target leads to now. That
    /// is the last one of the `named` windows that it was told of and has not answered.
    pub fn meant_dialog(
        &self,
        call: &Call,
        found: &Window,
        named: &[Window],
    ) -> Result<Option<WindowContext>> {
        let open = call.desktop.windows()?;
        let is_open = |record: &&Record| open.iter().any(|it| same_window(it, &record.window));
        let is_named_itself = matches!(named, [only] if same_window(only, found));
        let is_in_question = |record: &&Record| {
            let dialog = &record.window;
            let is_served = |id| Some(id) == found.parent || named.iter().any(|it| it.id == id);
            let is_related = match dialog.parent {
                Some(parent) => is_served(parent),
                None => dialog.app.process == found.app.process,
            };
            // A dialog that showed progress has closed by itself, and awaits no answer.
            let is_another =
                is_named_itself && (is_open(record) || record.context.shows_progress());
            record.agent == call.caller.key()
                && dialog.kind == WindowKind::Dialog
                && !record.is_answered
                && (same_window(dialog, found) || (is_related && !is_another))
        };
        let records = self.0.lock();
        let own = records.iter().find(|it| it.is_of(call, found));
        let mut latest_first = records.iter().rev().filter(is_in_question);
        let was_read = |record: &&Record| record.context.has_question();
        let latest = latest_first.clone().find(|it| was_read(it) || is_open(it));
        // A listing tells of a dialog that replaced another, but not that it asks something else.
        let replaced = latest_first.clone().find(|it| was_read(it) && !is_open(it));
        let meant = latest.filter(was_read).or(replaced).or(own).or_else(|| latest_first.next());
        Ok(meant.map(|record| record.context.clone()))
    }
}
