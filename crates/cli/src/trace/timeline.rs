//! Puts a trace's events together: each call with its outcome, and the looks before and after it.

use std::collections::{BTreeMap, HashMap};

use protocol::trace::{Aim, CallEnd, CallStart, Event, Look};
use serde::Serialize;
use serde_json::Value;

#[derive(Default)]
pub struct Timeline {
    pub entries: Vec<Entry>,
    pub looks: Vec<Look>,
    /// Events that belong to no call, each with the number of entries before it.
    pub notes: Vec<(usize, Event)>,
    /// The entry of each call's id.
    by_call: HashMap<u64, usize>,
    /// The runs that have begun no step. A run is an entry of its own only if it ends so.
    empty_runs: HashMap<u64, CallStart>,
    /// The latest look at each window.
    by_window: HashMap<u64, usize>,
    /// The entries that have ended without a look, and take the next.
    unseen: Vec<usize>,
    latest_input: Option<usize>,
}

/// A call or a step. Looks are named by their index.
#[derive(Serialize)]
pub struct Entry {
    pub start: CallStart,
    /// None while it runs, and if the host was killed meanwhile.
    pub end: Option<Box<CallEnd>>,
    pub aim: Option<Aim>,
    before: Option<usize>,
    after: Option<usize>,
    /// What held in each window's last look before the next input.
    #[serde(skip)]
    pub checks: BTreeMap<u64, Vec<Value>>,
}

/// A part of a timeline, as the page takes it in.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Update<'a> {
    Entry { index: usize, entry: &'a Entry },
    Look { index: usize, look: &'a Look },
    Note { entries: usize, note: &'a Event },
    Picture { name: &'a str, data: String },
}

impl Timeline {
    /// Gives what the event has changed.
    pub fn add(&mut self, event: Event) -> Vec<Update<'_>> {
        let (looks, notes) = (self.looks.len(), self.notes.len());
        let changed = match event {
            Event::Call(start) if start.tool == "steps" => {
                self.by_call.remove(&start.call);
                self.empty_runs.insert(start.call, start);
                Vec::new()
            }
            Event::Call(start) => vec![self.start(start)],
            Event::Look(look) => self.look(look),
            Event::Aim(aim) => Vec::from_iter(self.aim(aim)),
            Event::End(end) => Vec::from_iter(self.end(end)),
            note => {
                self.notes.push((self.entries.len(), note));
                Vec::new()
            }
        };
        self.updates(changed, looks, notes)
    }

    pub fn whole(&self) -> Vec<Update<'_>> {
        self.updates((0..self.entries.len()).collect(), 0, 0)
    }

    fn updates(
        &self,
        entries: Vec<usize>,
        first_look: usize,
        first_note: usize,
    ) -> Vec<Update<'_>> {
        let looks = self.looks.iter().enumerate().skip(first_look);
        let notes = self.notes.iter().skip(first_note);
        (looks.map(|(index, look)| Update::Look { index, look }))
            .chain(
                entries
                    .into_iter()
                    .map(|index| Update::Entry { index, entry: &self.entries[index] }),
            )
            .chain(notes.map(|(entries, note)| Update::Note { entries: *entries, note }))
            .collect()
    }

    fn start(&mut self, start: CallStart) -> usize {
        start.parent.map(|run| self.empty_runs.remove(&run));
        let index = self.entries.len();
        self.by_call.insert(start.call, index);
        let (end, aim, before, after, checks) = Default::default();
        self.entries.push(Entry { start, end, aim, before, after, checks });
        index
    }

    fn look(&mut self, mut look: Look) -> Vec<usize> {
        let index = self.looks.len();
        if let Some((checks, action)) = look.checks.take().zip(self.latest_input) {
            let all = &mut self.entries[action].checks;
            all.retain(|window, _| look.open.contains(window));
            all.insert(look.window, checks);
        }
        let mut changed = std::mem::take(&mut self.unseen);
        changed.extend(self.by_call.get(&look.call));
        changed.iter().for_each(|entry| self.entries[*entry].after = Some(index));
        self.by_window.insert(look.window, index);
        self.looks.push(look);
        changed
    }

    fn aim(&mut self, aim: Aim) -> Option<usize> {
        let index = *self.by_call.get(&aim.call)?;
        let entry = &mut self.entries[index];
        entry.before = aim.window.and_then(|id| self.by_window.get(&id).copied());
        if aim.sends_input {
            (entry.after, self.latest_input) = (None, Some(index));
            self.unseen.clear();
        }
        entry.aim = Some(aim);
        Some(index)
    }

    fn end(&mut self, end: Box<CallEnd>) -> Option<usize> {
        let run = self.empty_runs.remove(&end.call).map(|run| self.start(run));
        let index = run.or(self.by_call.get(&end.call).copied())?;
        let entry = &mut self.entries[index];
        if entry.after.is_none() && (entry.aim.is_some() || entry.start.tool == "wait") {
            self.unseen.push(index);
        }
        entry.end = Some(end);
        Some(index)
    }
}
