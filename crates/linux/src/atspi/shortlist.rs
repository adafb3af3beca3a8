//! Narrowing a page down before it is walked: to what is in view, or to what may hold some text.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use atspi_common::State;
use platform::timing::ATSPI_SEARCH_LIMIT;
use platform::{Reach, Rect, Result};

use super::bus::{Pending, pipelined};
use super::control::{Control, Extents};
use super::object::{Object, States};
use super::reader::Reader;
use super::styled_away::may_be_styled_away;
use super::walk::WalkOptions;

/// More children than this are quicker left to the browser's own search.
const FEW: usize = 64;
/// Of more children than this, only those near the view are looked at, if they lie in order.
const MANY: usize = 1000;
const SAMPLES: usize = 24;
/// How many of those are looked at all the same: at each end, and on each side of the view.
const MARGIN: usize = 8;

/// The parts of a page that a walk should visit.
pub struct Shortlist {
    /// For the page and each object that is worth a look, those of its children that are too.
    pub children: HashMap<Object, Vec<Object>>,
    pub unread: usize,
    /// See [`platform::Tree::is_skimmed`].
    pub is_skimmed: bool,
}

/// An object on the way down to what is in view.
struct Child {
    object: Object,
    is_showing: bool,
    /// How many children it has.
    count: usize,
}

/// Groups objects by parent. Each member comes with its parent, and after its earlier siblings. One
/// whose parent is no member, as a fixed banner's may not be, counts as a child of the page, after
/// the others.
pub fn families(page: &Object, members: Vec<(Object, Object)>) -> HashMap<Object, Vec<Object>> {
    let objects = members.iter().map(|(object, _)| object).chain([page]);
    let mut children: HashMap<_, _> = objects.map(|it| (it.clone(), Vec::new())).collect();
    let mut orphans = Vec::new();
    for (object, parent) in members {
        children.get_mut(&parent).unwrap_or(&mut orphans).push(object);
    }
    children.entry(page.clone()).or_default().extend(orphans);
    children
}

impl Reader<'_> {
    /// Narrows a page down for a walk. None when all of the page may matter.
    pub fn shortlist(
        &self,
        page: &Control,
        walk_options: &WalkOptions,
    ) -> Result<Option<Shortlist>> {
        match walk_options.reach {
            Reach::Visible if page.facts.offers("Collection") => self.in_view(page).map(Some),
            Reach::Matching(text) => {
                self.matching(page, text, walk_options.max_nodes / 4).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The parts of a page that are in view. The browser's search takes time for all that lies
    /// below its start. So it starts only where the way down through what is in view has met no
    /// long list.
    fn in_view(&self, page: &Control) -> Result<Shortlist> {
        let page_count = page.facts.child_count;
        let (view, page) = (page.visible.unwrap_or_default(), &page.handle.object);
        let (mut members, mut to_search, mut is_skimmed) = (Vec::new(), Vec::new(), false);
        let deadline = Instant::now() + ATSPI_SEARCH_LIMIT;
        let mut level = vec![Child { object: page.clone(), is_showing: true, count: page_count }];
        while !level.is_empty() && Instant::now() < deadline {
            let (mut opened, mut children) = (Vec::new(), Vec::new());
            for Child { object, is_showing, count } in level {
                match count {
                    0 => {}
                    ..=FEW if is_showing => opened.push(object),
                    count
                        if count > MANY
                            && let Some(near) = self.near(view, &object, count)? =>
                    {
                        children.extend(near.into_iter().map(|child| (child, object.clone())));
                        is_skimmed = true;
                    }
                    _ => to_search.push(object),
                }
            }
            let lists = pipelined(&opened, |it| self.client.children(it), Pending::objects)?;
            for (parent, list) in opened.iter().zip(lists) {
                children.extend(list.into_iter().map(|child| (child, parent.clone())));
            }
            level = self.examine(&children.iter().map(|it| &it.0).collect::<Vec<_>>())?;
            let showing = children.into_iter().zip(&level).filter(|(_, child)| child.is_showing);
            members.extend(showing.map(|(member, _)| member));
        }
        let found =
            pipelined(&to_search, |it| self.client.showing_below(it), Pending::objects)?.concat();
        let parents = pipelined(&found, |one| self.client.parent(one), Pending::object)?;
        members
            .extend(found.into_iter().zip(parents).filter_map(|(it, parent)| Some((it, parent?))));
        Ok(Shortlist { children: families(page, members), unread: level.len(), is_skimmed })
    }

    /// Of those that are showing it learns all the facts, since the walk needs them next.
    fn examine(&self, objects: &[&Object]) -> Result<Vec<Child>> {
        let states = self.states(objects)?.into_iter();
        let may_show = |it: &States| it.has(State::Showing) || may_be_styled_away(*it);
        let all: Vec<_> = objects.iter().zip(states.map(|it| it.filter(may_show))).collect();
        let showing = all.iter().filter(|it| it.1.is_some()).map(|(it, states)| (**it, *states));
        let mut facts = self.facts_beyond(showing)?.into_iter();
        let ask = |(object, states): &(&&Object, Option<_>)| {
            let count = || self.client.property::<i32>(object, "Accessible.ChildCount");
            (Object::clone(object), states.is_none().then(count))
        };
        pipelined(&all, ask, |(object, asked)| {
            let is_showing = asked.is_none();
            let count = match asked {
                Some(count) => count.or_default()?.try_into().unwrap_or(0),
                None => facts.next().flatten().map_or(0, |it| it.child_count),
            };
            Ok(Child { object, is_showing, count })
        })
    }

    /// The children that may be in view, or None unless samples show them one below the other.
    fn near(&self, view: Rect, list: &Object, count: usize) -> Result<Option<Vec<Object>>> {
        // The ends are looked at anyway, and a banner there is often out of order.
        let (mut first, mut last) = (MARGIN, count - 1 - MARGIN);
        loop {
            let indices =
                BTreeSet::from_iter((0..=SAMPLES).map(|it| first + (last - first) * it / SAMPLES));
            let samples = self.children_at(list, &indices)?;
            let extents = self.extents(&samples.iter().map(|it| &it.1).collect::<Vec<_>>())?;
            let placed =
                samples.iter().zip(extents).filter_map(|((index, _), extents)| match extents {
                    Extents::At(area) if !area.is_empty() => Some((*index, area)),
                    _ => None,
                });
            let placed: Vec<_> = placed.collect();
            if !placed.array_windows().all(|[(_, upper), (_, lower)]| lower.bottom() > upper.y) {
                return Ok(None);
            }
            let above = placed.iter().rfind(|(_, area)| area.bottom() <= view.y);
            let below = placed.iter().find(|(_, area)| area.y >= view.bottom());
            let narrower = (above.map_or(first, |it| it.0), below.map_or(last, |it| it.0));
            if narrower.0 > narrower.1 {
                return Ok(None);
            }
            let is_final = narrower == (first, last) || narrower.1 - narrower.0 <= 2 * SAMPLES;
            (first, last) = narrower;
            if is_final {
                break;
            }
        }
        if last - first > MANY {
            return Ok(None);
        }
        let around = first.saturating_sub(MARGIN)..count.min(last + MARGIN);
        let indices = (0..MARGIN).chain(around).chain(count - MARGIN..count).collect();
        Ok(Some(self.children_at(list, &indices)?.into_iter().map(|it| it.1).collect()))
    }

    fn children_at(
        &self,
        list: &Object,
        indices: &BTreeSet<usize>,
    ) -> Result<Vec<(usize, Object)>> {
        let children =
            pipelined(indices, |index| self.client.child(list, *index), Pending::object)?;
        Ok(indices
            .iter()
            .zip(children)
            .filter_map(|(index, child)| Some((*index, child?)))
            .collect())
    }
}
