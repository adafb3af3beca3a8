//! A menu bar's closed menus.

use atspi_common::{Role as AtspiRole, State};
use platform::{Node, Result, Role, Tree};

use super::bus::{Pending, pipelined};
use super::control::Handle;
use super::describe::checked;
use super::object::{Facts, Object};
use super::reader::Reader;
use super::roles::role_of;
use super::walk::WalkOptions;
use crate::toolkit::SubmenuSign;

const DEEPEST: usize = 8;
const MOST_ITEMS: usize = 3000;

impl Reader<'_> {
    /// The window's menu bar, with the items of its closed menus where the app describes them.
    pub fn menu_bar(&self) -> Result<Tree> {
        let in_view = self.walk(self.root()?, &WalkOptions::IN_VIEW)?.controls;
        let mut tree = Tree::default();
        if let Some((_, bar)) =
            in_view.iter().find(|(_, it)| it.role == Role::MenuBar && !it.inherited.in_page)
        {
            self.add_items(&bar.handle.object, 0, &mut tree)?;
        }
        Ok(tree)
    }

    fn add_items(&self, menu: &Object, depth: usize, tree: &mut Tree) -> Result<()> {
        let menus = self.toolkit.menus;
        let children = self.client.children(menu).objects()?;
        let all = self.facts(&children.iter().collect::<Vec<_>>())?;
        let ask = |item| self.client.call::<String>(item, "Action.GetKeyBinding", &0);
        let bindings = pipelined(&children, ask, Pending::or_default)?;
        for ((object, facts), binding) in children.into_iter().zip(all).zip(bindings) {
            let is_there =
                |it: &Facts| it.has(State::Visible) || (menus.hides_closed_items && depth > 0);
            let Some(facts) = facts.filter(is_there) else { continue };
            // Qt has a popup between an item and its submenu's items.
            if facts.kind == AtspiRole::PopupMenu {
                return self.add_items(&object, depth, tree);
            }
            let role = match role_of(&facts) {
                Role::MenuItem
                    if menus.submenu_sign == SubmenuSign::Children && facts.child_count > 0 =>
                {
                    Role::Menu
                }
                Role::MenuItem if menus.omits_closed_items && depth == 0 => Role::Menu,
                role @ (Role::Menu | Role::MenuItem | Role::Separator) => role,
                _ => continue,
            };
            let count = tree.nodes.len() + 1;
            tree.nodes.push(Node {
                id: Handle::from(object.clone()).id,
                depth,
                role,
                label: self.words_in(&object, 0)?,
                disabled: !facts.has(State::Enabled) && !facts.has(State::Sensitive),
                may_be_enabled: menus.enables_items_on_opening,
                checked: checked(&facts, role),
                shortcut: if role == Role::MenuItem { shortcut(&binding) } else { String::new() },
                ..Node::default()
            });
            if role == Role::Menu
                && depth + 1 < DEEPEST
                && count < MOST_ITEMS
                && !menus.omits_closed_items
            {
                self.add_items(&object, depth + 1, tree)?;
            }
            tree.unread += usize::from(role == Role::Menu && tree.nodes.len() == count);
        }
        Ok(())
    }
}

/// An item's shortcut, from its key binding. GTK gives the access key, the keys through the menus,
/// and the shortcut. Qt gives the last alone.
fn shortcut(binding: &str) -> String {
    let keys = binding.splitn(3, ';').nth(2).unwrap_or(
        if binding.starts_with("Ctrl") || !binding.contains(';') { binding } else { "" },
    );
    let keys = keys
        .replace("<Primary>", "Ctrl+")
        .replace("<Control>", "Ctrl+")
        .replace('<', "")
        .replace('>', "+");
    let last = keys.trim_end_matches('+').rfind('+').map_or(0, |at| at + 1);
    let (modifiers, key) = keys.split_at(last);
    if key.len() == 1 { format!("{modifiers}{}", key.to_uppercase()) } else { keys }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_toolkits_shortcut_is_written_as_desktop_key_takes_it() {
        let bindings =
            ["s;<Alt>f:s;<Primary><Shift>s", "s;<Alt>f:s;", ";;F5", "Ctrl+S", "Ctrl++", ""];
        assert_eq!(
            bindings.map(super::shortcut),
            ["Ctrl+Shift+S", "", "F5", "Ctrl+S", "Ctrl++", ""]
        );
    }
}
