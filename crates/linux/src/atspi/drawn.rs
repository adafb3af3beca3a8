//! Menus, lists and dialogs that an app draws inside its window.

use atspi_common::{Role as AtspiRole, State};
use platform::{Node, Point, Result, Role};

use super::control::Control;
use super::menus::ANYWHERE;
use super::object::Facts;
use super::reader::Reader;
use super::walk::WalkOptions;
use crate::toolkit::DrawnMenus;

impl Reader<'_> {
    /// The items of each menu or drop-down's list that is drawn in the window, outermost first.
    pub fn drawn_menus(&self) -> Result<Vec<Vec<Node>>> {
        if self.toolkit.menus.drawn == DrawnMenus::Suggestions {
            return self.suggestions();
        }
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

    /// Whether a drawn dialog or a modal popover may keep the pointer from this point. Any other
    /// popup without a name is no dialog.
    pub fn is_behind_dialog(&self, point: Point) -> Result<bool> {
        let popups = self.drawn_popups()?;
        let is_dialog = |it: &Control| {
            it.facts.has(State::Modal) || (it.role == Role::Dialog && !it.facts.name.is_empty())
        };
        let Some(top) = popups.iter().rposition(is_dialog) else { return Ok(false) };
        let holds_point = |it: &Control| it.bounds.is_some_and(|area| area.contains(point));
        Ok(!popups[top..].iter().any(holds_point))
    }

    /// The browser's list for the focused field of a page, without places. The address bar's list
    /// does not count, since Escape would undo the typing there.
    fn suggestions(&self) -> Result<Vec<Vec<Node>>> {
        let all = self.walk(self.root()?, &WalkOptions::IN_VIEW)?.controls;
        if !all.iter().any(|(_, it)| it.inherited.in_page && it.facts.has(State::Focused)) {
            return Ok(Vec::new());
        }
        for popup in self.other_top_levels()? {
            let Some(list) = self.children_of(&popup)?.pop() else { continue };
            let is_open = |it: Facts| it.kind == AtspiRole::ListBox && it.has(State::Showing);
            if self.facts_of(&list)?.is_some_and(is_open)
                && let Some(list) = self.place_within(&list, ANYWHERE)?
            {
                // A row's inner part is the one that shows the highlight.
                let is_row = |it: &&Control| it.role == Role::ListItem && it.facts.child_count == 0;
                let parts = self.walk(list, &WalkOptions::IN_VIEW)?.controls;
                let rows = Vec::from_iter(parts.iter().map(|it| &it.1).filter(is_row));
                let items = self.describe(&rows, 0)?.into_iter();
                return Ok(vec![items.map(|item| Node { visible: None, ..item }).collect()]);
            }
        }
        Ok(Vec::new())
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
        let is_popover = |it: &Facts| it.has(State::Modal) && it.has(State::Showing);
        let is_wanted = |it: &Facts| match self.toolkit.menus.has_popovers {
            true => is_popover(it),
            false => is_popup(it.kind),
        };
        for (child, _) in
            children.iter().zip(facts).filter(|it| it.1.as_ref().is_some_and(is_wanted))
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
