//! Whether a click at a point would reach a given control.

use std::time::Duration;

use atspi_common::Role as AtspiRole;
use platform::{NodeId, Point, Rect, Result, Role};

use super::control::Control;
use super::object::Object;
use super::reader::Reader;
use super::roles::{is_field, role_of};
use super::walk::WalkOptions;

/// How long to wait between two hit tests, where the first answer is a guess.
const HIT_TEST_LAG: Duration = Duration::from_millis(30);
const DEEPEST: usize = 64;

impl Reader<'_> {
    /// The role of what lies over the control at that point, if anything does.
    pub fn covering(&self, id: &NodeId, point: Point) -> Result<Option<Role>> {
        let path = self.path_to(id)?;
        match path.iter().find(|control| control.role == Role::WebArea) {
            Some(page) if path.last().is_some_and(|it| it.inherited.in_page) => {
                let point = page.inherited.zoom.map_or(point, |zoom| zoom.apply(point));
                self.covering_in_page(&page.handle.object, &path, point)
            }
            // A browser's window has empty layers over all of it, and so may any page's own.
            _ => self.drawn_later(id, point),
        }
    }

    /// Whether the control's last sibling is a row of tabs.
    pub fn is_beside_tabs(&self, id: &NodeId) -> Result<bool> {
        let [.., parent, _] = &self.path_to(id)?[..] else { return Ok(false) };
        let last = self.children_of(&parent.handle.object)?.pop();
        let facts = last.map(|it| self.facts_of(&it)).transpose()?.flatten();
        Ok(facts.is_some_and(|it| role_of(&it) == Role::TabGroup))
    }

    fn covering_in_page(
        &self,
        page: &Object,
        path: &[Control],
        point: Point,
    ) -> Result<Option<Role>> {
        if self.toolkit.tree.hit_test_lags {
            self.child_at(page, point)?;
            self.client.stop.pause(HIT_TEST_LAG)?;
        }
        let mut hit = page.clone();
        for _ in 0..DEEPEST {
            match self.child_at(&hit, point)?.filter(|inner| *inner != hit) {
                Some(inner) => hit = inner,
                None => break,
            }
        }
        let ([.., parent, target], Some(ancestry)) = (path, self.ancestry(&hit)?) else {
            return Ok(None);
        };
        // Text is hit as its element, and a label passes a click on to its control.
        let stands_in = target.role == Role::StaticText || parent.facts.kind == AtspiRole::Label;
        let is_on = |object: &Object| ancestry.contains(object);
        if is_on(&target.handle.object)
            || (stands_in && is_on(&parent.handle.object))
            || self.labeller(&target.handle.object)?.as_ref().is_some_and(is_on)
        {
            return Ok(None);
        }
        Ok(Some(self.facts_of(&hit)?.as_ref().map(role_of).unwrap_or_default()))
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
