//! Menus, lists and dialogs that an app draws inside its window.

use atspi_common::Role as AtspiRole;
use platform::{Node, Point, Result, Role};

use super::control::Control;
use super::reader::Reader;
use super::walk::WalkOptions;
use crate::toolkit::DrawnMenus;

impl Reader<'_> {
    /// The items of each menu or drop-down's list that is drawn in the window, outermost first.
    pub fn drawn_menus(&self) -> Result<Vec<Vec<Node>>> {
        let mut popups = self.drawn_popups()?;
        if self.toolkit.menus.drawn == DrawnMenus::Grabbing {
            popups.reverse();
        }
        let mut menus = Vec::new();
        for popup in popups {
            let is_menu = popup.facts.kind == AtspiRole::PopupMenu;
            if is_menu || self.is_drop_downs_list(&popup)? {
                let mut items = self.items_of(&popup.handle.object, self.window.bounds)?;
                let hides_submenus = is_menu && self.toolkit.menus.drawn == DrawnMenus::Overlays;
                items.iter_mut().for_each(|item| item.may_be_menu = hides_submenus);
                menus.push(items);
            }
        }
        Ok(menus)
    }

    /// Whether a drawn dialog may keep the pointer from this point. A popup without a name is no
    /// dialog.
    pub fn is_behind_dialog(&self, point: Point) -> Result<bool> {
        if self.toolkit.menus.drawn != DrawnMenus::Overlays {
            return Ok(false);
        }
        let popups = self.drawn_popups()?;
        let is_dialog = |it: &Control| it.role == Role::Dialog && !it.facts.name.is_empty();
        let Some(top) = popups.iter().rposition(is_dialog) else { return Ok(false) };
        let holds_point = |it: &Control| it.bounds.is_some_and(|area| area.contains(point));
        Ok(!popups[top..].iter().any(holds_point))
    }

    fn drawn_popups(&self) -> Result<Vec<Control>> {
        let is_popup = |kind| matches!(kind, AtspiRole::PopupMenu | AtspiRole::Dialog);
        if self.toolkit.menus.drawn == DrawnMenus::Grabbing {
            let all = self.walk(self.root()?, &WalkOptions::IN_VIEW)?.controls.into_iter();
            return Ok(all.skip(1).map(|it| it.1).filter(|it| is_popup(it.facts.kind)).collect());
        }
        let children = self.children_of(&self.frame.object)?;
        let facts = self.facts(&children.iter().collect::<Vec<_>>())?;
        let mut popups = Vec::new();
        for (child, _) in children
            .iter()
            .zip(facts)
            .filter(|it| it.1.as_ref().is_some_and(|it| is_popup(it.kind)))
        {
            popups.extend(self.place_within(child, self.window.bounds)?);
        }
        Ok(popups)
    }

    /// Such a list has no name, and is as wide as its drop-down.
    fn is_drop_downs_list(&self, popup: &Control) -> Result<bool> {
        let Some(area) = popup.bounds.filter(|_| popup.facts.name.is_empty()) else {
            return Ok(false);
        };
        let is_its = |(_, it): &(usize, Control)| {
            it.role == Role::ComboBox
                && it.bounds.is_some_and(|own| (own.x, own.width) == (area.x, area.width))
        };
        Ok(self.walk(self.root()?, &WalkOptions::IN_VIEW)?.controls.iter().any(is_its))
    }
}
