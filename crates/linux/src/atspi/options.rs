//! The options of a drop-down, in view or not.

use atspi_common::{Role as AtspiRole, State};
use platform::{Code, Node, Permit, Result, Role};

use super::actions::perform;
use super::control::{Control, Handle};
use super::object::{Facts, Object};
use super::reader::Reader;
use super::roles::role_of;
use super::walk::WalkOptions;
use crate::toolkit::ClosedOptions;

/// How far below its drop-down an open list may hang.
const DEEPEST_LIST: usize = 8;
/// A longer list is not read whole.
const MOST_OPTIONS: usize = 4000;

impl Reader<'_> {
    /// The options of a closed drop-down. Empty where it describes none.
    pub fn options(&self, drop_down: &Object) -> Result<Vec<Node>> {
        let options = self.closed_options(drop_down)?;
        Ok(options.into_iter().map(|(_, node)| node).collect())
    }

    /// Chooses an option of a closed drop-down, if that is still as it was read.
    pub fn choose_option(&self, drop_down: &Object, option: &Node, permit: &Permit) -> Result<()> {
        let options = self.closed_options(drop_down)?;
        let index =
            options.iter().position(|(_, it)| (&it.id, &it.label) == (&option.id, &option.label));
        let index = index.ok_or(Code::ElementChanged)?;
        match self.toolkit.menus.closed_options {
            ClosedOptions::Selection => {
                let index = index as i32;
                perform(permit, || self.client.call(drop_down, "Selection.SelectChild", &index))
            }
            ClosedOptions::Action => self.press(&options[index].0, permit),
            ClosedOptions::Unsupported => Err(Code::Unsupported.into()),
        }
    }

    /// Whether it is a drop-down's list that must be opened to choose from it. Only its rows in view
    /// have a place.
    pub fn is_list_of_options(&self, list: &Object, facts: &Facts) -> Result<bool> {
        let role = if self.toolkit.is_browser { Role::Menu } else { Role::List };
        if role_of(facts) != role || self.toolkit.menus.closed_options != ClosedOptions::Unsupported
        {
            return Ok(false);
        }
        let mut above = Some(list.clone());
        for _ in 0..DEEPEST_LIST {
            let Some(object) = above else { break };
            above = self.client.parent(&object).object()?;
            let facts = above.as_ref().map(|it| self.facts_of(it)).transpose()?.flatten();
            if facts.is_some_and(|it| role_of(&it) == Role::ComboBox) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every option of such a list. `placed` are those whose place is known.
    pub fn options_in(&self, list: &Object, placed: Vec<Node>) -> Result<Vec<Node>> {
        let all = self.rows_of(list)?;
        if all.is_empty() {
            return Ok(placed);
        }
        let with_place = |(_, node): (Object, Node)| {
            placed.iter().find(|it| it.id == node.id).cloned().unwrap_or(node)
        };
        Ok(all.into_iter().map(with_place).collect())
    }

    /// The words that a drop-down draws, for one that tells its choice in no other way.
    pub fn drawn_choice(&self, drop_down: &Control) -> Result<Option<String>> {
        let drawn = self.walk(drop_down.clone(), &WalkOptions::IN_VIEW)?.controls;
        // A row has its title first, and its choice in a list of one.
        let list = drawn.iter().position(|(_, it)| it.role == Role::List).unwrap_or(0);
        let label = drawn[list..].iter().find(|(_, it)| it.role == Role::StaticText);
        label.map(|(_, it)| self.words_in(&it.handle.object, 0)).transpose()
    }

    fn closed_options(&self, drop_down: &Object) -> Result<Vec<(Object, Node)>> {
        for part in self.children_of(drop_down)? {
            let role = self.facts_of(&part)?.map(|it| role_of(&it));
            if matches!(role, Some(Role::List | Role::Menu)) {
                return self.rows_of(&self.list_within(part)?);
            }
        }
        Ok(Vec::new())
    }

    /// The list that a popup holds in a scroll area, or else the popup itself.
    fn list_within(&self, popup: Object) -> Result<Object> {
        let mut inner = popup.clone();
        for _ in 0..DEEPEST_LIST {
            let Some(first) = self.children_of(&inner)?.into_iter().next() else { break };
            match self.facts_of(&first)?.map(|it| it.kind) {
                Some(AtspiRole::List) => return Ok(first),
                Some(AtspiRole::ScrollPane | AtspiRole::Viewport) => inner = first,
                _ => break,
            }
        }
        Ok(popup)
    }

    /// A list's rows in order, without places. A group of options stands for those in it.
    fn rows_of(&self, list: &Object) -> Result<Vec<(Object, Node)>> {
        let mut rows = Vec::new();
        for (object, facts) in self.children_with_facts(list)? {
            let is_group = self.toolkit.is_browser && role_of(&facts) == Role::Group;
            let members =
                if is_group { self.children_with_facts(&object)? } else { vec![(object, facts)] };
            for (object, facts) in members {
                let role = role_of(&facts);
                if is_group && role == Role::StaticText {
                    continue;
                }
                let node = Node {
                    id: Handle::from(object.clone()).id,
                    role: if role == Role::Separator { role } else { Role::MenuItem },
                    label: self.words_in(&object, 0)?,
                    disabled: !(facts.has(State::Enabled) || facts.has(State::Sensitive)),
                    ..Node::default()
                };
                rows.push((object, node));
            }
        }
        Ok(rows)
    }

    fn children_with_facts(&self, parent: &Object) -> Result<Vec<(Object, Facts)>> {
        if self.facts_of(parent)?.is_none_or(|it| it.child_count > MOST_OPTIONS) {
            return Ok(Vec::new());
        }
        let children = self.children_of(parent)?;
        let facts = self.facts(&children.iter().collect::<Vec<_>>())?;
        // Rows are chosen by their index, so a list that lacks one is of no use.
        let known = children.into_iter().zip(facts).map(|(child, facts)| Some((child, facts?)));
        Ok(known.collect::<Option<_>>().unwrap_or_default())
    }
}
