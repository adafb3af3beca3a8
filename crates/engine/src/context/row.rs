//! The context of one control: its row, and the dialog within the window that holds it.

use std::cell::OnceCell;

use platform::{NodeId, Point, Reach, Result, Role, Window, WindowKind};

use super::layout::{Item, Layout, RowShape};
use super::rules::RowAmongPeers;
use super::window::{Question, WindowContext};
use super::{
    Comparison, Counters, Subject, Waited, has_other_words, probe, read, read_view, texts,
};
use crate::Call;
use crate::row::Row;

/// Of a search's finds out of view, so many have their rows read whole.
const MOST_ROWS_READ: usize = 8;
/// How far a text may shift against its control and still be in the same row.
const SLACK: u32 = 4;

/// What input is aimed at.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    Control(&'a NodeId),
    /// The control with the focus. In a list, keys act on the selected row.
    Focus(&'a NodeId),
    Point(Point),
}

/// The controls of one look, with the containers that its listing leaves out.
#[derive(Debug, Default, PartialEq)]
pub struct Layouts {
    pub view: Layout,
    /// What a search or a scope read, which may lie out of view.
    part: Layout,
}

impl Layouts {
    pub fn of_view(view: Layout) -> Self {
        Self { view, part: Layout::default() }
    }

    /// A search or a scope leaves out what surrounds the controls that it lists, so that is read too.
    pub fn around(
        call: &Call,
        window: &Window,
        mut part: Layout,
        (listed, is_scoped): (&[Row], bool),
    ) -> Result<Self> {
        let (in_view, away): (Vec<_>, Vec<_>) =
            listed.iter().partition(|it| it.node.visible.is_some());
        let holder = |row: &&Row| {
            let shape = part.row_of(part.find(&row.node.id)?).filter(|it| !it.is_flat)?;
            Some(part.items()[shape.holder].id.clone())
        };
        let holders = away.iter().take(MOST_ROWS_READ).filter(|_| !is_scoped).filter_map(holder);
        for holder in holders.collect::<Vec<_>>() {
            part.replace(&read(call, window, Some(&holder), Reach::Everything)?);
        }
        let has_dialog = window.kind == WindowKind::Dialog
            || part.items().iter().any(|it| matches!(it.role, Role::Dialog | Role::Alert));
        if in_view.is_empty() && !is_scoped && !has_dialog {
            return Ok(Self::of_view(part));
        }
        Ok(Self { view: read_view(call, window)?, part })
    }

    pub fn both(&self) -> [&Layout; 2] {
        [&self.view, &self.part]
    }

    pub fn bytes(&self) -> usize {
        self.view.bytes() + self.part.bytes()
    }

    pub fn check(
        &self,
        call: &Call,
        window: &Window,
        of: &WindowContext,
        aim: Aim,
    ) -> Result<Waited> {
        let Some((layout, target)) = self.find(aim) else { return Ok(Waited(false)) };
        let dialog = layout.dialog_of(target).and_then(|it| self.view.find(&layout.items()[it].id));
        let question = dialog.and_then(|dialog| Question::of(&self.view, dialog));
        let waited = question.map(|it| it.check(call, window, &of.counters)).transpose()?;
        let row = layout.row_of(target).map(|shape| SeenRow {
            layout,
            shape,
            target,
            aim,
            items: layout.row(shape, target),
        });
        let more = row.map(|it| it.check(call, window, &of.counters)).transpose()?;
        Ok(waited.unwrap_or_default() | more.unwrap_or_default())
    }

    /// Whether the point is on a button or the like.
    pub fn is_pressable_at(&self, place: Point) -> bool {
        let is_pressable = |index: usize| self.view.items()[index].role.is_pressable();
        self.view.at(place).is_some_and(|index| self.view.lineage(index).any(is_pressable))
    }

    /// The table that holds a cell.
    pub fn table_of(&self, cell: &NodeId) -> Option<&NodeId> {
        let (layout, index) = self.find(Aim::Control(cell))?;
        let mut lineage = layout.lineage(index).map(|index| &layout.items()[index]);
        lineage.find(|it| it.role == Role::Table).map(|table| &table.id)
    }

    fn find(&self, aim: Aim) -> Option<(&Layout, usize)> {
        self.both().into_iter().find_map(|it| Some((it, locate(it, aim)?)))
    }
}

fn locate(layout: &Layout, aim: Aim) -> Option<usize> {
    match aim {
        Aim::Control(id) => layout.find(id),
        Aim::Point(place) => layout.at(place),
        Aim::Focus(id) => {
            let (focus, items) = (layout.find(id)?, layout.items());
            let is_list = matches!(items[focus].role, Role::List | Role::Table | Role::Tree);
            layout.subtree(focus).find(|it| is_list && items[*it].selected).or(Some(focus))
        }
    }
}

struct SeenRow<'a> {
    layout: &'a Layout,
    shape: RowShape,
    target: usize,
    aim: Aim<'a>,
    items: Vec<Item>,
}

impl SeenRow<'_> {
    fn check(&self, call: &Call, window: &Window, counters: &Counters) -> Result<Waited> {
        if self.items.is_empty() {
            return Ok(Waited(false));
        }
        let Self { layout, shape, .. } = self;
        let (seen, peers) = (&texts(&self.items), OnceCell::new());
        let subject = Subject::Row(layout.items()[self.target].id.clone());
        let rule = |now: &[String], found| {
            let peers = peers.get_or_init(|| layout.peers(*shape));
            let mut members = layout.members(*shape).into_iter();
            let shows_progress = members.any(|it| layout.shows_progress(layout.subtree(it)));
            RowAmongPeers { seen, peers, shows_progress }.rule(now, found)
        };
        let read = || self.read(call, window);
        Comparison { subject, seen, counters }.run(call, read, rule)
    }

    /// Asks the same controls if they still form the target's row, and else finds that row anew.
    fn read(&self, call: &Call, window: &Window) -> Result<Vec<String>> {
        let was = &self.layout.items()[self.target];
        let probed = probe(call, window, std::iter::once(was).chain(&self.items))?;
        if let Some([target, items @ ..]) = probed.as_deref()
            && self.is_still_formed_by(target, items)
        {
            return Ok(texts(items));
        }
        let found = match self.read_in_its_holder(call, window)? {
            None if was.visible.is_some() => self.read_in_view(call, window)?,
            found => found,
        };
        Ok(without_additions(&texts(&self.items), texts(&found.unwrap_or_default())))
    }

    fn is_aimed_at(&self, target: &Item) -> bool {
        match self.aim {
            Aim::Point(place) => target.visible.is_some_and(|area| area.contains(place)),
            Aim::Focus(id) if *id != target.id => target.selected,
            Aim::Control(_) | Aim::Focus(_) => true,
        }
    }

    fn is_still_formed_by(&self, target: &Item, items: &[Item]) -> bool {
        let was = &self.layout.items()[self.target];
        let offset = |item: &Item, from: &Item| Some(item.bounds?.y.saturating_sub(from.bounds?.y));
        let has_stayed = |(seen, now): (&Item, &Item)| {
            let offsets = offset(seen, was).zip(offset(now, target));
            offsets.is_none_or(|(seen, now)| seen.abs_diff(now) <= SLACK)
        };
        self.is_aimed_at(target) && self.items.iter().zip(items).all(has_stayed)
    }

    /// None unless the same container still holds the target.
    fn read_in_its_holder(&self, call: &Call, window: &Window) -> Result<Option<Vec<Item>>> {
        let (Self { layout, shape, target, .. }, items) = (self, self.layout.items());
        let root = layout.parent(shape.holder).filter(|_| shape.is_flat).unwrap_or(shape.holder);
        let reach =
            if items[*target].visible.is_some() { Reach::Visible } else { Reach::Everything };
        let now = Layout::of(&read(call, window, Some(&items[root].id), reach)?);
        let target = now.find(&items[*target].id).filter(|it| self.is_aimed_at(&now.items()[*it]));
        let found = now.find(&items[shape.holder].id).zip(target);
        Ok(found.map(|(holder, target)| now.row(RowShape { holder, ..*shape }, target)))
    }

    fn read_in_view(&self, call: &Call, window: &Window) -> Result<Option<Vec<Item>>> {
        let (was, view) = (&self.layout.items()[self.target], read_view(call, window)?);
        // Some toolkits name their cells anew at each read.
        let is_it = |it: &Item| (it.role, it.bounds) == (was.role, was.bounds);
        let target = locate(&view, self.aim).or_else(|| view.items().iter().position(is_it));
        Ok(target.and_then(|target| Some(view.row(view.row_of(target)?, target))))
    }
}

/// A row that still has all that the agent saw may have gained more, such as a badge.
fn without_additions(seen: &[String], now: Vec<String>) -> Vec<String> {
    let mut rest = now.iter();
    let kept = seen.iter().map(|was| rest.find(|it| !has_other_words(was, it)).cloned());
    kept.collect::<Option<_>>().filter(|_| now.len() > seen.len()).unwrap_or(now)
}
