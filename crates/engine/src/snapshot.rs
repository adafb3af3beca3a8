//! What an agent has seen of a window, kept for the one action that it allows.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use platform::{Clock, Code, Error, NodeId, Result, Role, Window};
use protocol::results::{PageAccess, Size};
use protocol::timing::SNAPSHOT_LIFETIME;

use crate::context::{Layouts, WindowContext};
use crate::inventory::same_window;
use crate::lanes::Stamp;
use crate::names::Selector;
use crate::picture::Pixels;
use crate::row::Row;
use crate::text::excerpt;

/// Past this many of one agent, its oldest ends early.
const MOST_OF_ONE_AGENT: usize = 1000;
/// Past this many bytes for all agents together, the oldest of the agent with the most ends early.
const BUDGET: usize = 128 << 20;
/// Past this many bytes, a snapshot ends early once its agent has `SUPERSEDING` newer ones of the
/// same window. An agent that watches a changing window would otherwise fill the whole budget.
const EASY_BUDGET: usize = 8 << 20;
const SUPERSEDING: usize = 8;
/// How many earlier snapshots of a window a new one may share its picture or rows with.
const SHARING_DEPTH: usize = 8;

/// One look at a window, as the checks before an action need it.
pub struct Snapshot {
    pub id: String,
    pub agent: String,
    /// The connection on which the agent asked for it.
    pub connection: u64,
    pub window: Window,
    pub stamp: Stamp,
    /// The controls that the agent was told about.
    pub rows: Arc<[Row]>,
    /// What those controls mean beyond their labels.
    pub context: WindowContext,
    pub layouts: Arc<Layouts>,
    /// A tool took it for its own use, and the agent has not seen it.
    pub is_untold: bool,
    /// Whether the rows are the window's visible controls, and not a selection.
    pub whole: bool,
    pub focus: Focus,
    pub pixels: Mutex<Option<Arc<Pixels>>>,
    /// How it was taken, which the observation after its action repeats.
    pub image_size: Option<u32>,
    pub web: bool,
    pub steady_facts: SteadyFacts,
}

/// The facts that a model is told after an action only if they have changed, besides the window's names.
#[derive(Clone, Default)]
pub struct SteadyFacts {
    pub offscreen_omitted: Option<usize>,
    pub web_accessibility: Option<PageAccess>,
    pub image: Option<Size>,
    pub note: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Focus {
    /// The window does not say.
    Unknown,
    Known(Option<NodeId>),
}

impl Focus {
    pub fn id(&self) -> Option<&NodeId> {
        match self {
            Self::Known(id) => id.as_ref(),
            Self::Unknown => None,
        }
    }
}

impl Snapshot {
    pub fn new_id() -> Result<String> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| {
            Error::new(Code::StateUnavailable, format!("The system gives no random id: {error}."))
        })?;
        Ok(format!("ps1_{:032x}", u128::from_ne_bytes(random)))
    }

    pub fn row(&self, id: &str) -> Result<&Row> {
        self.rows.iter().find(|row| row.element.id == id).ok_or_else(|| {
            let message = format!("The snapshot lists no element {:?}.", excerpt(id, 60));
            let error = Error::new(Code::ElementNotFound, message);
            match self.whole {
                true => error,
                false => error.with_hint(
                    "That look listed only a part of the window. Take an id from a look without `query` or `scope`.",
                ),
            }
        })
    }

    /// The one row that a name fits.
    pub fn find(&self, selector: &Selector) -> Result<&Row> {
        selector.one(&self.rows, &self.layouts.both(), !self.is_untold)
    }

    /// The same look for one more action, after input that the agent itself has sent.
    pub fn renewed(&self, stamp: Stamp, pixels: Option<Arc<Pixels>>) -> Result<Self> {
        Ok(Self {
            id: Self::new_id()?,
            agent: self.agent.clone(),
            window: self.window.clone(),
            stamp,
            rows: Arc::clone(&self.rows),
            context: self.context.clone(),
            layouts: Arc::clone(&self.layouts),
            is_untold: true,
            focus: self.focus.clone(),
            pixels: Mutex::new(pixels),
            steady_facts: self.steady_facts.clone(),
            ..*self
        })
    }

    /// Whether `inner` is what the agent would take a focus on `outer` to mean: a part of that cell,
    /// or a cell or row of that table, which must be the selected one if it saw any selected.
    pub fn stands_for(&self, outer: &NodeId, inner: &NodeId) -> bool {
        let mut rest = self.rows.iter().map(|row| &row.node).skip_while(|node| node.id != *outer);
        let Some(outer) = rest.next().filter(|_| self.whole) else { return false };
        let mut inside = rest.take_while(|node| node.depth > outer.depth);
        let has_selection = inside.clone().any(|node| node.selected == Some(true));
        inside.find(|node| node.id == *inner).is_some_and(|inner| match outer.role {
            Role::Cell => true,
            Role::Table | Role::Tree | Role::List => inner.selected == Some(true) || !has_selection,
            _ => false,
        })
    }

    pub fn element_id(&self, node: &NodeId) -> Option<&str> {
        Some(&self.rows.iter().find(|row| row.node.id == *node)?.element.id)
    }

    /// The picture that the agent aims in, which may be that of an earlier look.
    pub fn pixels(&self) -> Option<Arc<Pixels>> {
        self.captured().map(|pixels| pixels.seen())
    }

    /// The picture that this look took, whether or not the agent got it.
    pub fn captured(&self) -> Option<Arc<Pixels>> {
        self.pixels.lock().clone()
    }
}

pub struct Snapshots {
    /// Oldest first.
    entries: Mutex<VecDeque<Entry>>,
    clock: Arc<dyn Clock>,
}

struct Entry {
    snapshot: Arc<Snapshot>,
    taken: Instant,
    /// Bytes that it does not share with an earlier entry.
    row_bytes: usize,
    pixel_bytes: usize,
}

impl Snapshots {
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { entries: Mutex::default(), clock }
    }

    pub fn keep(&self, mut snapshot: Snapshot) -> Arc<Snapshot> {
        let mut entries = self.entries.lock();
        let mut row_bytes: usize = snapshot.rows.iter().map(Row::bytes).sum();
        row_bytes += snapshot.layouts.bytes();
        let mut pixels = snapshot.captured();
        let mut pixel_bytes = pixels.as_ref().map_or(0, |pixels| pixels.bytes());

        let of_window = |entry: &&mut Entry| same_window(&entry.snapshot.window, &snapshot.window);
        // Each agent's latest picture stays, to compare the next with.
        let mut pictured = HashSet::<_>::from_iter(pixels.as_ref().map(|_| snapshot.agent.clone()));
        for (age, entry) in entries.iter_mut().rev().filter(of_window).enumerate() {
            let earlier = &entry.snapshot;
            let is_latest = earlier.captured().is_some() && pictured.insert(earlier.agent.clone());
            if earlier.stamp < snapshot.stamp && !is_latest {
                // A spent snapshot still serves as a scope, which needs no picture.
                (*earlier.pixels.lock(), entry.pixel_bytes) = (None, 0);
            }
            if age < SHARING_DEPTH
                && row_bytes > 0
                && (&earlier.rows, &earlier.layouts) == (&snapshot.rows, &snapshot.layouts)
            {
                snapshot.layouts = Arc::clone(&earlier.layouts);
                (snapshot.rows, row_bytes) = (Arc::clone(&earlier.rows), 0);
            }
            if age < SHARING_DEPTH && pixel_bytes > 0 && earlier.captured() == pixels {
                (pixels, pixel_bytes) = (earlier.captured(), 0);
            }
        }
        *snapshot.pixels.get_mut() = pixels;

        let snapshot = Arc::new(snapshot);
        let taken = self.clock.now();
        entries.push_back(Entry { snapshot: Arc::clone(&snapshot), taken, row_bytes, pixel_bytes });
        expire(&mut entries, taken);
        make_room(&mut entries, &snapshot.agent);
        snapshot
    }

    /// The snapshots of a window that the agent was given, newest first.
    pub fn of_window(&self, agent: &str, window: &Window) -> Vec<Arc<Snapshot>> {
        let is_wanted = |it: &&Arc<Snapshot>| {
            it.agent == agent && !it.is_untold && same_window(&it.window, window)
        };
        let mut entries = self.entries.lock();
        expire(&mut entries, self.clock.now());
        entries.iter().rev().map(|entry| &entry.snapshot).filter(is_wanted).cloned().collect()
    }

    /// If a `query` or a `scope` left the element out of `partial`, the agent's latest snapshot that
    /// lists it, with no input between the two.
    pub fn listing(&self, partial: &Snapshot, element: &str) -> Option<Arc<Snapshot>> {
        if partial.whole || partial.row(element).is_ok() {
            return None;
        }
        let mut others = self.of_window(&partial.agent, &partial.window).into_iter();
        others.find(|it| it.stamp == partial.stamp && it.row(element).is_ok())
    }

    /// The agent's own snapshot, spent or not.
    pub fn get(&self, agent: &str, id: &str) -> Result<Arc<Snapshot>> {
        let mut entries = self.entries.lock();
        expire(&mut entries, self.clock.now());
        let is_it = |snapshot: &&Arc<Snapshot>| {
            snapshot.id.eq_ignore_ascii_case(id.trim()) && snapshot.agent == agent
        };
        let found = entries.iter().rev().map(|entry| &entry.snapshot).find(is_it);
        found.cloned().ok_or_else(|| {
            let (meaning, seconds) = (Code::SnapshotUnknown.meaning(), SNAPSHOT_LIFETIME.as_secs());
            let message = format!(
                "{meaning} An agent keeps its latest {MOST_OF_ONE_AGENT} for {seconds} s, and only {SUPERSEDING} of a window when they are large."
            );
            Error::new(Code::SnapshotUnknown, message)
        })
    }
}

fn expire(entries: &mut VecDeque<Entry>, now: Instant) {
    while entries.pop_front_if(|oldest| now - oldest.taken >= SNAPSHOT_LIFETIME).is_some() {}
}

/// An agent that looks without end must not push out the snapshots of the others.
fn make_room(entries: &mut VecDeque<Entry>, newest_agent: &str) {
    let oldest_of = |entries: &VecDeque<Entry>, agent: &str| {
        entries.iter().position(|entry| entry.snapshot.agent == agent)
    };
    if entries.iter().filter(|it| it.snapshot.agent == newest_agent).count() > MOST_OF_ONE_AGENT {
        oldest_of(entries, newest_agent).map(|index| entries.remove(index));
    }
    let cost = |entry: &Entry| size_of::<Snapshot>() + entry.row_bytes + entry.pixel_bytes;
    let mut total: usize = entries.iter().map(cost).sum();
    if total > EASY_BUDGET {
        let key =
            |it: &Snapshot| (it.agent.clone(), it.is_untold, it.window.app.process, it.window.id);
        let mut counts: HashMap<_, usize> = HashMap::new();
        entries.iter().for_each(|entry| *counts.entry(key(&entry.snapshot)).or_default() += 1);
        entries.retain(|entry| {
            let left = counts.entry(key(&entry.snapshot)).or_default();
            *left -= 1;
            let ends = total > EASY_BUDGET && *left >= SUPERSEDING;
            total -= if ends { cost(entry) } else { 0 };
            !ends
        });
    }
    while entries.iter().map(cost).sum::<usize>() > BUDGET {
        let mut shares: HashMap<&str, usize> = HashMap::new();
        for entry in entries.range(..entries.len() - 1) {
            *shares.entry(&entry.snapshot.agent).or_default() += cost(entry);
        }
        let heaviest = shares.into_iter().max_by_key(|(_, share)| *share);
        let Some(index) = heaviest.and_then(|(agent, _)| oldest_of(entries, agent)) else { return };
        entries.remove(index);
    }
}

#[cfg(test)]
mod tests {
    use platform::{App, Presence, Process, Rect, WindowKind};

    use super::*;

    fn entry(agent: &str, window: u64, pixel_bytes: usize) -> Entry {
        let process = Process { pid: 1, started: 1 };
        let window = Window {
            id: window,
            app: App { process, name: String::new(), bundle_id: None },
            title: String::new(),
            bounds: Rect::default(),
            kind: WindowKind::Normal,
            presence: Presence::Shown,
            focused: false,
            maximized: false,
            fullscreen: false,
            parent: None,
            blocked_by: None,
            space: None,
        };
        let (id, stamp, rows, whole, pixels, image_size, web, steady_facts) = Default::default();
        let (context, layouts, is_untold) = Default::default();
        let (agent, focus) = (agent.to_owned(), Focus::Unknown);
        let snapshot = Snapshot {
            id,
            agent,
            connection: 0,
            window,
            stamp,
            rows,
            context,
            layouts,
            is_untold,
            whole,
            focus,
            pixels,
            image_size,
            web,
            steady_facts,
        };
        Entry { snapshot: Arc::new(snapshot), taken: Instant::now(), row_bytes: 0, pixel_bytes }
    }

    #[test]
    fn watching_a_changing_window_ends_only_the_older_snapshots_of_that_window() {
        let mut entries =
            VecDeque::from([entry("other", 1, 1 << 20), entry("watcher", 2, 1 << 20)]);
        for _ in 0..100 {
            entries.push_back(entry("watcher", 1, 1 << 20));
            make_room(&mut entries, "watcher");
        }
        let kept: Vec<_> =
            entries.iter().map(|it| (&*it.snapshot.agent, it.snapshot.window.id)).collect();
        assert_eq!(
            kept,
            [&[("other", 1), ("watcher", 2)][..], &[("watcher", 1); SUPERSEDING]].concat()
        );
    }
}
