//! Open menus as the app alone describes them, where the display server places none.

use std::collections::HashMap;

use atspi_common::{Role as AtspiRole, State};
use platform::{Code, Node, NodeId, Result, Role, StopToken, Window};

use super::Atspi;
use super::control::{Address, Control};
use super::menus::ANYWHERE;
use super::object::{Facts, Object};
use super::reader::Reader;
use super::roles::role_of;

impl Atspi {
    /// The items of each menu that the window's app has open, outermost first. `has_popup` is what
    /// the display server knows.
    pub fn shown_menus(
        &self,
        window: &Window,
        has_popup: Option<bool>,
        stop: &StopToken,
    ) -> Result<Vec<Vec<Node>>> {
        match self.reader(window, stop) {
            Err(error) if error.code == Code::NoAccessibilityTree => Ok(Vec::new()),
            reader => reader?.shown_menus(has_popup),
        }
    }
}

impl Reader<'_> {
    fn shown_menus(&self, has_popup: Option<bool>) -> Result<Vec<Vec<Node>>> {
        let mut holders = self.recently_shown()?;
        holders.reverse();
        for popup in self.other_top_levels()? {
            let is_bare = self
                .facts_of(&popup)?
                .is_some_and(|it| it.kind == AtspiRole::Window && it.has(State::Showing));
            holders.extend(if is_bare { self.children_of(&popup)? } else { vec![popup] });
        }
        if self.toolkit.menus.hang_in_window {
            holders.extend(self.holders_in_window()?);
        }
        let mut menus: Vec<Vec<Node>> = Vec::new();
        for holder in &holders {
            let items = match self.facts_of(holder)?.filter(|facts| self.could_be_open(facts)) {
                Some(facts) if role_of(&facts) == Role::Menu => {
                    let in_view = self.items_if_shown(holder)?;
                    match !in_view.is_empty() && self.is_list_of_options(holder, &facts)? {
                        true => self.options_in(holder, in_view)?,
                        false => in_view,
                    }
                }
                // Qt 5 goes on calling a closed list shown.
                Some(facts)
                    if has_popup != Some(false) && self.is_list_of_options(holder, &facts)? =>
                {
                    self.options_in(holder, Vec::new())?
                }
                _ => continue,
            };
            let is_new = |first: &Node| menus.iter().flatten().all(|it| it.id != first.id);
            if items.first().is_some_and(is_new) {
                menus.push(items);
            }
        }
        let depth = |items: &Vec<Node>| self.menus_above(&items[0].id).unwrap_or_default();
        menus.sort_by_cached_key(depth);
        Ok(menus)
    }

    fn could_be_open(&self, facts: &Facts) -> bool {
        let shown =
            if self.toolkit.tree.lacks_showing_state { State::Visible } else { State::Showing };
        matches!(facts.kind, AtspiRole::Menu | AtspiRole::PopupMenu | AtspiRole::List)
            && facts.child_count > 0
            && facts.has(shown)
    }

    /// The items of an open menu. None for a menu that a page draws itself, unlike the list of an
    /// open select box.
    fn items_if_shown(&self, holder: &Object) -> Result<Vec<Node>> {
        if self.toolkit.is_browser
            && self.ancestors(holder)?.iter().any(|it| it.kind == AtspiRole::DocumentWeb)
            && !self.is_list_of_open_select_box(holder)?
        {
            return Ok(Vec::new());
        }
        self.items_of(holder, ANYWHERE)
    }

    fn is_list_of_open_select_box(&self, list: &Object) -> Result<bool> {
        let Some(parent) = self.client.parent(list).object()? else { return Ok(false) };
        let attributes: HashMap<String, String> =
            self.client.call(&parent, "Accessible.GetAttributes", &()).or_default()?;
        Ok(attributes.get("tag").is_some_and(|tag| tag == "select")
            && self.facts_of(&parent)?.is_some_and(|it| it.has(State::Expanded)))
    }

    fn menus_above(&self, id: &NodeId) -> Result<usize> {
        let Some(Address::Object(item)) = Address::of(id) else { return Ok(0) };
        Ok(self.ancestors(&item)?.iter().filter(|it| role_of(it) == Role::Menu).count())
    }

    fn ancestors(&self, object: &Object) -> Result<Vec<Facts>> {
        const DEEPEST: usize = 64;
        let (mut all, mut object) = (Vec::new(), object.clone());
        while let Some(parent) =
            self.client.parent(&object).object()?.filter(|_| all.len() < DEEPEST)
        {
            let Some(facts) = self.facts_of(&parent)? else { break };
            all.push(facts);
            object = parent;
        }
        Ok(all)
    }

    /// The item that Enter would pick.
    pub fn highlighted(&self, items: &[Node]) -> Result<Option<NodeId>> {
        let object = |item: &Node| match Address::of(&item.id)? {
            Address::Object(object) => Some((item.id.clone(), object)),
            Address::Cell { .. } => None,
        };
        let (ids, objects): (Vec<_>, Vec<_>) = items.iter().filter_map(object).unzip();
        let states = self.states(&objects.iter().collect::<Vec<_>>())?;
        let with = |state| {
            let mut marked =
                ids.iter().zip(&states).filter(|it| it.1.is_some_and(|it| it.has(state)));
            marked.next().filter(|_| marked.next().is_none()).map(|it| it.0.clone())
        };
        Ok([State::Focused, State::Active, State::Selected].into_iter().find_map(with))
    }

    pub fn opens_a_popup(&self, control: &Control) -> bool {
        matches!(control.role, Role::Menu | Role::MenuItem | Role::PopUpButton)
            || control.facts.has(State::HasPopup)
    }

    pub fn is_covered(&self, control: &Control) -> Result<bool> {
        let Some(visible) = control.visible else { return Ok(false) };
        Ok(self.covering(&control.handle.id, visible.center())?.is_some())
    }
}
