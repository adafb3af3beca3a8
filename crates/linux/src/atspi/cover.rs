//! Whether a click at a point would reach a given control.

use std::time::Duration;

use atspi_common::{Role as AtspiRole, State};
use platform::{NodeId, Point, Rect, Result, Role};

use super::control::{Control, Handle};
use super::object::Object;
use super::reader::Reader;
use super::roles::{is_field, role_of};
use super::walk::WalkOptions;

/// How long to wait between two hit tests, where the first answer is a guess.
const HIT_TEST_LAG: Duration = Duration::from_millis(30);
const DEEPEST: usize = 64;
/// How many levels below a card its link and its words may lie.
const CARD_DEPTH: usize = 3;
const TALLEST_STRIP: i32 = 64;

impl Reader<'_> {
    /// The role of what lies over the control at that point, if anything does.
    pub fn covering(&self, id: &NodeId, point: Point) -> Result<Option<Role>> {
        let path = self.path_to(id)?;
        match path.last() {
            Some(control) if control.inherited.in_page => self.covering_in_page(&path, point),
            // A browser's window has empty layers over all of it, and so may any page's own.
            _ => self.drawn_later(id, point),
        }
    }

    /// Whether the control lies in a strip that a row of tabs follows.
    pub fn is_beside_tabs(&self, id: &NodeId) -> Result<bool> {
        let path = self.path_to(id)?;
        let strip = path.iter().rfind(|it| it.role == Role::ScrollArea).and_then(|it| it.bounds);
        let Some(strip) = strip.filter(|it| it.height <= TALLEST_STRIP) else { return Ok(false) };
        let only_at = Some(Rect::new(strip.right() + 1, strip.center().y, 1, 1));
        let walked = self.walk(self.root()?, &WalkOptions { only_at, ..WalkOptions::IN_VIEW })?;
        Ok(walked.controls.iter().any(|(_, it)| it.role == Role::TabGroup))
    }

    /// Whether a page's control has no size, and lies in a card that is in view and not covered. A
    /// page can stretch such a link over its card.
    pub fn is_sizeless_in_view(&self, id: &NodeId) -> Result<bool> {
        let path = self.path_to(id)?;
        let [.., card, control] = &path[..] else { return Ok(false) };
        let is_sizeless = card.inherited.in_page && control.bounds.is_none();
        let Some(area) = card.visible.filter(|_| is_sizeless) else { return Ok(false) };
        Ok(self.hit_in_page(&path, area.center())?.contains(&card.handle.object))
    }

    /// What the page shows at the point, with its ancestors from the window down.
    fn hit_in_page(&self, path: &[Control], point: Point) -> Result<Vec<Object>> {
        let Some(page) = path.iter().find(|control| control.role == Role::WebArea) else {
            return Ok(Vec::new());
        };
        let point = page.inherited.zoom.map_or(point, |zoom| zoom.apply(point));
        let mut hit = page.handle.object.clone();
        if self.toolkit.tree.hit_test_lags {
            self.child_at(&hit, point)?;
            self.client.stop.pause(HIT_TEST_LAG)?;
        }
        for _ in 0..DEEPEST {
            match self.child_at(&hit, point)?.filter(|inner| *inner != hit) {
                Some(inner) => hit = inner,
                None => break,
            }
        }
        Ok(self.ancestry(&hit)?.unwrap_or_default())
    }

    fn covering_in_page(&self, path: &[Control], point: Point) -> Result<Option<Role>> {
        let ancestry = self.hit_in_page(path, point)?;
        let ([.., parent, target], Some(hit)) = (path, ancestry.last()) else { return Ok(None) };
        let is_on = |object: &Object| ancestry.contains(object);
        if is_on(&target.handle.object) {
            return Ok(None);
        }
        let shared = path.iter().take_while(|it| is_on(&it.handle.object)).count();
        let own = Vec::from_iter(ancestry.iter().skip(shared));
        let mut roles = self.facts(&own)?.into_iter().map(|it| it.as_ref().map(role_of));
        if let Some(other) = roles.position(|it| matches!(it, Some(Role::Link | Role::Button))) {
            // A card's link is stretched over its words, beyond the link's own place.
            let is_elsewhere = |it: Control| !it.bounds.is_some_and(|area| area.contains(point));
            let control = self.control(&Handle::from(own[other].clone()).id)?;
            let (role, is_passive) = (control.role, !target.facts.has(State::Focusable));
            let is_stretched = path.len() - shared <= CARD_DEPTH && is_elsewhere(control);
            return Ok((!(is_passive && is_stretched)).then_some(role));
        }
        // Text is hit as its element, and a label passes a click on to its control.
        let stands_in = target.role == Role::StaticText || parent.facts.kind == AtspiRole::Label;
        if (stands_in && is_on(&parent.handle.object))
            || self.labeller(&target.handle.object)?.as_ref().is_some_and(is_on)
        {
            return Ok(None);
        }
        Ok(Some(self.facts_of(hit)?.as_ref().map(role_of).unwrap_or_default()))
    }

    /// The role of a later control that takes clicks at the point. Toolkits draw later siblings on
    /// top, whatever their own hit test says.
    fn drawn_later(&self, id: &NodeId, point: Point) -> Result<Option<Role>> {
        let only_at = Some(Rect::new(point.x, point.y, 1, 1));
        let walked = self.walk(self.root()?, &WalkOptions { only_at, ..WalkOptions::IN_VIEW })?;
        let mut rest = walked.controls.iter().skip_while(|(_, it)| it.handle.id != *id);
        let Some((depth, _)) = rest.next() else { return Ok(None) };
        let takes_clicks = |it: &&Control| {
            let is_there = it.visible.is_some_and(|area| area.contains(point));
            is_there && (it.role.is_pressable() || is_field(it.role) || it.role == Role::Dialog)
        };
        let later = rest.skip_while(|(inner, _)| inner > depth).map(|(_, control)| control);
        Ok(later.filter(takes_clicks).map(|control| control.role).next())
    }
}
