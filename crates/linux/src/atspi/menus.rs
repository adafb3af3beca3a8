//! The items of the popups that an app has open.

use atspi_common::{Role as AtspiRole, State};
use platform::{Node, Rect, Result, Role};

use super::control::{Control, Extents, InheritedState};
use super::frames::top_levels;
use super::object::Object;
use super::reader::Reader;
use super::roles::is_menu;
use super::walk::WalkOptions;
use crate::toolkit::SubmenuSign;

/// An area that clips nothing.
pub const ANYWHERE: Rect = Rect::new(-(1 << 20), -(1 << 20), 1 << 21, 1 << 21);
/// How much larger than its contents a popup's window may be, for a shadow or an arrow.
const WIDEST_MARGIN: u32 = 96;

impl Reader<'_> {
    /// The items of each of `popups`. A list is empty where the app describes none.
    pub fn menu_items(&mut self, popups: &[Rect]) -> Result<Vec<Vec<Node>>> {
        let mut holders = self.recently_shown()?;
        holders.extend(self.other_top_levels()?);
        let (space, mut menus, mut has_walked) = (self.frame.space, Vec::new(), false);
        for popup in popups {
            let mut items = self.items_in(&holders, *popup)?;
            if items.is_empty() && !std::mem::replace(&mut has_walked, true) {
                self.frame.space = space;
                holders = [self.holders_in_window()?, holders].concat();
                items = self.items_in(&holders, *popup)?;
            }
            self.frame.space = space;
            menus.push(items);
        }
        Ok(menus)
    }

    /// Objects that the app has just announced, any of which may be an open menu. Qt's context
    /// menus, and some of GTK 3's, hang in no tree. A long menu's items crowd it out of the event
    /// cache, so their parents count too.
    pub fn recently_shown(&self) -> Result<Vec<Object>> {
        let mut holders = Vec::new();
        let events = self.client.announced(&self.frame.object)?;
        // At its first showing, a menu of GTK 3's announces only its focus.
        for object in events.focused.into_iter().chain(events.shown) {
            let parent = self.client.parent(&object).object()?;
            for holder in [Some(object), parent].into_iter().flatten() {
                if !holders.contains(&holder) {
                    holders.push(holder);
                }
            }
        }
        Ok(holders)
    }

    pub fn other_top_levels(&self) -> Result<Vec<Object>> {
        let all = top_levels(&self.client, self.window.app.process.pid)?;
        Ok(all.into_iter().filter(|other| *other != self.frame.object).collect())
    }

    /// The menus and lists in the window's own tree, any of which may be what a popup shows.
    pub fn holders_in_window(&self) -> Result<Vec<Object>> {
        let root = Control { inherited: InheritedState::within(ANYWHERE), ..self.root()? };
        let controls = self.walk(root, &WalkOptions::IN_VIEW)?.controls.into_iter();
        let may_hold = |it: &Control| matches!(it.role, Role::Menu | Role::List);
        Ok(controls.filter(|(_, it)| may_hold(it)).map(|(_, it)| it.handle.object).collect())
    }

    fn items_in(&mut self, holders: &[Object], popup: Rect) -> Result<Vec<Node>> {
        for holder in holders {
            let Some(facts) = self.facts_of(holder)?.filter(|it| it.child_count > 0) else {
                continue;
            };
            let Some(Extents::At(area)) = self.extents(&[holder])?.pop() else { continue };
            let is_near = |one: i32, other: i32| one.abs_diff(other) <= WIDEST_MARGIN;
            let has_size = is_near(area.width, popup.width) && is_near(area.height, popup.height);
            let has_options = has_size && self.is_list_of_options(holder, &facts)?;
            let is_there = match self.toolkit.geometry.is_window_relative {
                true => has_options || (has_size && facts.kind == AtspiRole::Menu),
                // In GTK 3 the children of a submenu's item are the submenu's items.
                false => {
                    (has_size && popup.contains(area.center())) || facts.kind == AtspiRole::Menu
                }
            };
            if !is_there || !(facts.has(State::Showing) || facts.has(State::Visible)) {
                continue;
            }
            if self.toolkit.geometry.is_window_relative {
                if has_options {
                    // Where the list lies within its popup is not known well enough for a click.
                    return self.options_in(holder, Vec::new());
                }
                self.frame.space = self.frame.space.shifted(area, popup);
            }
            let items = self.items_of(holder, popup)?;
            if !items.is_empty() {
                return if has_options { self.options_in(holder, items) } else { Ok(items) };
            }
        }
        Ok(Vec::new())
    }

    /// The items below `holder`, or none if they do not lie in `popup`.
    pub fn items_of(&self, holder: &Object, popup: Rect) -> Result<Vec<Node>> {
        let Some(root) = self.place_within(holder, ANYWHERE)? else { return Ok(Vec::new()) };
        let walked = self.walk(root, &WalkOptions::IN_VIEW)?;
        let (mut items, mut item_depth) = (Vec::new(), None);
        for (depth, control) in walked.controls.iter().skip(1) {
            item_depth = item_depth.filter(|outer| depth > outer);
            let is_item = control.role.is_pressable()
                || matches!(control.role, Role::ListItem | Role::Cell | Role::TreeItem)
                || (control.role == Role::StaticText && control.facts.has(State::Selectable));
            // A menu that fills the popup is no item of it.
            let is_holder = control.role == Role::Menu
                && control.facts.child_count > 1
                && control.bounds.is_some_and(|area| area.height * 4 > popup.height * 3);
            if is_item && !is_holder && item_depth.is_none() {
                item_depth = Some(*depth);
                items.push(control);
            }
        }
        // If the items lie elsewhere, this popup belongs to another menu.
        let is_inside = |it: &&Control| {
            it.visible.is_some_and(|area| popup.contains(area.center()) && area.x >= popup.x)
        };
        let misplaces = self.toolkit.menus.misplaces_items;
        let has_places = !(misplaces && items.iter().any(|item| is_menu(item.role)));
        if has_places && !items.first().is_some_and(is_inside) {
            return Ok(Vec::new());
        }
        let mut nodes = self.describe(&items, 0)?;
        for (node, item) in nodes.iter_mut().zip(items) {
            if item.role == Role::MenuItem && self.leads_to_submenu(item)? {
                node.role = Role::Menu;
            }
            node.visible =
                node.visible.filter(|_| has_places).and_then(|area| area.intersection(popup));
        }
        Ok(nodes)
    }

    fn leads_to_submenu(&self, item: &Control) -> Result<bool> {
        Ok(match self.toolkit.menus.submenu_sign {
            SubmenuSign::Children => item.facts.child_count > 0,
            SubmenuSign::Arrow(name) => {
                match self.client.children(&item.handle.object).objects()?.last() {
                    Some(last) => self.facts_of(last)?.is_some_and(|it| it.name == name),
                    None => false,
                }
            }
            SubmenuSign::Role => false,
        })
    }
}
