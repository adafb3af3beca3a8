//! Knowing a control again whose object its toolkit has made anew, as in Qt's tables and
//! LibreOffice's sidebar.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use platform::{CellAddress, Node, NodeId, Role};

/// A hash of all that tells a control from any other: its words and place, those of its ancestors,
/// the texts of its row, and the document that the window's title and tabs name.
pub type Likeness = u64;

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Window,
    Toolbar,
    /// With the index of the table, and the height at which the row starts.
    Table(usize, Option<i32>),
    /// A page, a list or a message, whose equal controls may stand for different things.
    Content,
}

/// The controls of tables and toolbars, among all that a window has in view, by their likeness.
/// Those that share one are left out.
pub fn likenesses(title: &str, nodes: &[Node]) -> HashMap<Likeness, NodeId> {
    let tabs = nodes.iter().filter(|it| it.role == Role::Tab && it.selected == Some(true));
    let tabs: Vec<_> = tabs.map(|tab| &tab.label).collect();
    let document = hash((title.replace(|it: char| !it.is_alphanumeric(), ""), tabs));
    let mut ancestors: Vec<(usize, Within, u64)> = Vec::new();
    let (mut rows, mut candidates) = (HashMap::<_, u64>::new(), Vec::new());
    for (index, node) in nodes.iter().enumerate() {
        while ancestors.pop_if(|(depth, ..)| *depth >= node.depth).is_some() {}
        let (outer, above) = ancestors.last().map_or((Within::Window, document), |it| (it.1, it.2));
        let within = within(outer, index, node);
        // A sheet's cell is named after its place, whatever it holds and however it is scrolled.
        let is_in_sheet = node.value.is_some() && CellAddress::parse(&node.label).is_some();
        let place = node.bounds.filter(|_| !is_in_sheet);
        let own = hash((above, node.role, &node.label, &node.description, &node.identifier, place));
        ancestors.push((node.depth, within, own));
        match within {
            Within::Table(table, y @ Some(_)) if !is_in_sheet => {
                let row = rows.entry((table, y)).or_default();
                *row = hash((*row, &node.label, &node.value));
                candidates.push((own, Some((table, y)), node));
            }
            Within::Table(..) | Within::Toolbar => candidates.push((own, None, node)),
            Within::Window | Within::Content => {}
        }
    }
    let mut all = HashMap::new();
    for (own, row, node) in candidates {
        let likeness = hash((own, row.and_then(|row| rows.get(&row))));
        all.entry(likeness).and_modify(|only| *only = None).or_insert(Some(&node.id));
    }
    all.into_iter().filter_map(|(likeness, only)| Some((likeness, only?.clone()))).collect()
}

fn within(outer: Within, index: usize, node: &Node) -> Within {
    use Role::*;
    match (outer, node.role) {
        (Within::Content, _) | (_, WebArea | List | Dialog | Alert) => Within::Content,
        (Within::Table(table, None), _) => {
            node.bounds.map_or(Within::Content, |area| Within::Table(table, Some(area.y)))
        }
        (Within::Table(..), _) => outer,
        (_, Table | Tree) => Within::Table(index, None),
        (_, Toolbar) => Within::Toolbar,
        _ => outer,
    }
}

fn hash(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use platform::Rect;

    use super::*;

    /// The likeness of the button in a row with that name.
    fn of_button(title: &str, holder: Role, name: &str) -> Option<Likeness> {
        let node = |depth, role, label: &str| Node {
            id: NodeId(label.into()),
            depth,
            role,
            label: label.to_owned(),
            bounds: Some(Rect::new(0, 0, 100, 20)),
            ..Node::default()
        };
        let nodes =
            [node(1, holder, ""), node(2, Role::Cell, name), node(2, Role::Button, "Delete")];
        likenesses(title, &nodes).into_iter().find(|(_, id)| &*id.0 == "Delete").map(|it| it.0)
    }

    #[test]
    fn a_control_of_another_row_or_document_is_another() {
        let seen = of_button("Inbox", Role::Table, "Ada");
        assert!(seen.is_some() && seen == of_button("*Inbox", Role::Table, "Ada"));
        assert_ne!(seen, of_button("Inbox", Role::Table, "Bob"));
        assert_ne!(seen, of_button("Sent", Role::Table, "Ada"));
        assert_eq!(of_button("Inbox", Role::WebArea, "Ada"), None);
    }
}
