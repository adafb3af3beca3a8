//! Going through a tree level by level, so that each level's questions are in flight together.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use platform::timing::TREE_READ_LIMIT;
use platform::{Reach, Rect, Result, Role};

use super::bus::{Pending, pipelined};
use super::control::{Control, Handle, is_plug};
use super::object::{Object, Reference};
use super::reader::Reader;
use super::roles::is_leaf;
use super::tables::LARGE;

/// How many controls are placed between two looks at the limits.
const BATCH: usize = 256;
/// How many objects may be examined for each node that may be kept.
const LOOKS_PER_NODE: usize = 5;

/// How much of a tree a walk covers.
pub struct WalkOptions<'a> {
    pub reach: &'a Reach,
    pub max_nodes: usize,
    /// If set, controls that lie wholly outside this area are left out.
    pub only_at: Option<Rect>,
}

impl WalkOptions<'_> {
    pub const IN_VIEW: Self = Self { reach: &Reach::Visible, max_nodes: 4000, only_at: None };
}

/// The result of a walk.
#[derive(Default)]
pub struct Walked {
    /// The controls with their depths, in depth-first order.
    pub controls: Vec<(usize, Control)>,
    pub offscreen: usize,
    pub unread: usize,
    pub sheet_cells_away: usize,
    pub is_skimmed: bool,
}

struct Walk<'a> {
    reader: &'a Reader<'a>,
    walk_options: &'a WalkOptions<'a>,
    deadline: Instant,
    /// Each control with the indices of its children.
    found: Vec<(Control, Vec<usize>)>,
    seen: HashSet<Object>,
    /// For the objects of the pages so far, the children that are worth a look.
    shortlist: HashMap<Object, Vec<Object>>,
    walked: Walked,
}

enum ChildList<'a> {
    Known(Vec<Object>),
    Asked(Pending<'a, Vec<Reference>>),
    Only(Pending<'a, Reference>),
    TooLong,
}

impl Reader<'_> {
    pub fn walk(&self, root: Control, walk_options: &WalkOptions) -> Result<Walked> {
        let mut walk = Walk {
            reader: self,
            walk_options,
            deadline: Instant::now() + TREE_READ_LIMIT,
            seen: HashSet::from([root.handle.object.clone()]),
            found: vec![(root, Vec::new())],
            shortlist: HashMap::new(),
            walked: Walked::default(),
        };
        let mut done = 0;
        while done < walk.found.len() {
            let level = done..walk.found.len();
            done = level.end;
            let children = walk.children(level)?;
            children.chunks(BATCH).try_for_each(|batch| walk.admit(batch))?;
        }
        Ok(walk.finish())
    }
}

impl Walk<'_> {
    fn is_in_view_only(&self) -> bool {
        *self.walk_options.reach == Reach::Visible
    }

    fn is_over_budget(&self) -> bool {
        self.found.len() >= self.walk_options.max_nodes
            || self.seen.len() >= self.walk_options.max_nodes * LOOKS_PER_NODE
            || Instant::now() >= self.deadline
    }

    /// Each child with the index of its parent.
    fn children(&mut self, level: std::ops::Range<usize>) -> Result<Vec<(usize, Handle)>> {
        let control = |index: usize| &self.found[index].0;
        let opens =
            |index: &usize| control(*index).facts.child_count > 0 && !is_leaf(control(*index).role);
        let parents: Vec<_> = level.filter(opens).collect();
        if self.is_over_budget() {
            self.walked.unread += parents.len();
            return Ok(Vec::new());
        }
        for index in &parents {
            self.narrow_down(*index)?;
        }
        let lists = pipelined(
            &parents,
            |index| self.child_list(&self.found[*index].0),
            |child_list| match child_list {
                ChildList::Known(list) => Ok(Some(list)),
                ChildList::Asked(list) => list.objects().map(Some),
                ChildList::Only(child) => Ok(Some(Vec::from_iter(child.object()?))),
                ChildList::TooLong => Ok(None),
            },
        )?;
        let mut all = Vec::new();
        for (index, list) in parents.into_iter().zip(lists) {
            let handles = match list {
                Some(list) => list.into_iter().map(Handle::from).collect(),
                None => self.part_of_table(index)?,
            };
            all.extend(handles.into_iter().map(|handle| (index, handle)));
        }
        Ok(all)
    }

    fn child_list(&self, Control { handle, facts, inherited, .. }: &Control) -> ChildList<'_> {
        if facts.child_count > LARGE && facts.offers("Table") && !inherited.in_page {
            return ChildList::TooLong;
        }
        // A socket lists no children, and gives its plug only by index.
        if is_plug(self.reader.toolkit, facts.states) {
            return ChildList::Only(self.reader.client.child(&handle.object, 0));
        }
        match self.shortlist.get(&handle.object).map(Vec::as_slice).or(facts.children.as_deref()) {
            Some(list) => ChildList::Known(list.to_vec()),
            None => ChildList::Asked(self.reader.client.children(&handle.object)),
        }
    }

    /// Draws up the shortlist of a page, and counts what any shortlist leaves out of view.
    fn narrow_down(&mut self, index: usize) -> Result<()> {
        let parent = &self.found[index].0;
        let is_page = parent.role == Role::WebArea || (index == 0 && parent.inherited.in_page);
        let asked = Instant::now();
        if is_page
            && self.walk_options.only_at.is_none()
            && !self.shortlist.contains_key(&parent.handle.object)
            && let Some(shortlist) = self.reader.shortlist(parent, self.walk_options)?
        {
            // The search has its own bound, and what it found must still be read.
            if !self.is_in_view_only() {
                self.deadline += asked.elapsed();
            }
            self.shortlist.extend(shortlist.children);
            self.walked.unread += shortlist.unread;
            self.walked.is_skimmed |= shortlist.is_skimmed;
        }
        if let Some(kept) =
            self.shortlist.get(&parent.handle.object).filter(|_| self.is_in_view_only())
        {
            self.walked.offscreen += parent.facts.child_count.saturating_sub(kept.len());
        }
        Ok(())
    }

    fn part_of_table(&mut self, index: usize) -> Result<Vec<Handle>> {
        let table = &self.found[index].0;
        let room = if self.is_in_view_only() { 0 } else { self.walk_options.max_nodes / 2 };
        let part = self.reader.part_of_table(table, room, self.walk_options.only_at)?;
        let rest = table.facts.child_count.saturating_sub(part.len());
        self.walked.sheet_cells_away += if table.inherited.in_sheet { rest } else { 0 };
        let count = if room == 0 { &mut self.walked.offscreen } else { &mut self.walked.unread };
        *count = count.saturating_add(rest);
        Ok(part)
    }

    fn admit(&mut self, batch: &[(usize, Handle)]) -> Result<()> {
        if self.is_over_budget() {
            self.walked.unread += batch.len();
            return Ok(());
        }
        let new: Vec<_> =
            batch.iter().filter(|(_, child)| self.seen.insert(child.object.clone())).collect();
        let (reader, toolkit) = (self.reader, self.reader.toolkit);
        let states = reader.states(&new.iter().map(|it| &it.1.object).collect::<Vec<_>>())?;
        let (mut parents, mut children) = (Vec::new(), Vec::new());
        for ((parent, child), states) in new.into_iter().zip(states) {
            let inherited = self.found[*parent].0.inside(toolkit);
            let Some(states) = states.filter(|it| inherited.may_show(toolkit, *it)) else {
                continue;
            };
            if self.is_in_view_only()
                && inherited.is_scrolled_away(toolkit, states, reader.known_role(&child.object))
            {
                self.walked.offscreen += 1;
            } else {
                parents.push(parent);
                children.push((child.clone(), inherited, states));
            }
        }
        for (parent, control) in parents.into_iter().zip(reader.place(&children)?) {
            let Some(control) = control else { continue };
            let misses = |(area, bounds): (Rect, Rect)| area.intersection(bounds).is_none();
            if control.away && self.is_in_view_only() {
                self.walked.offscreen += 1;
            } else if !self.walk_options.only_at.zip(control.bounds).is_some_and(misses) {
                let index = self.found.len();
                self.found.push((control, Vec::new()));
                self.found[*parent].1.push(index);
            }
        }
        Ok(())
    }

    fn finish(self) -> Walked {
        let mut found: Vec<_> = self.found.into_iter().map(Some).collect();
        let (mut walked, mut stack) = (self.walked, vec![(0, 0)]);
        while let Some((depth, index)) = stack.pop() {
            let Some((control, children)) = found[index].take() else { continue };
            stack.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
            walked.controls.push((depth, control));
        }
        walked
    }
}
