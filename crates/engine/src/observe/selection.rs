//! Which of a window's controls are worth listing, and which a caller asked for.

use platform::{Error, Node, Reach, Result, Role, Tree};
use protocol::args::ElementPattern;

use crate::context::Layout;
use crate::names::{NeighbourLabels, Selector};
use crate::text::{excerpt, with_plain_line_ends};

#[derive(Clone, Debug, Default)]
pub enum Filter {
    #[default]
    None,
    /// Lower case.
    Containing(String),
    Like(Pattern),
    Named(Selector),
}

impl Filter {
    pub fn containing(query: &str) -> Self {
        Self::Containing(with_plain_line_ends(query).to_lowercase())
    }

    /// How far a read must go to find all that it accepts.
    pub fn reach(&self) -> Reach {
        let text = match self {
            Self::None => None,
            Self::Named(selector) => return selector.reach(),
            Self::Containing(query) => Some(query),
            Self::Like(pattern) => pattern.title.as_ref().or(pattern.value.as_ref()),
        };
        let text = text.filter(|text| !text.is_empty());
        text.map_or(Reach::Everything, |text| Reach::Matching(text.to_lowercase()))
    }

    fn accepts(&self, node: &Node) -> bool {
        match self {
            Self::None | Self::Named(_) => true,
            Self::Containing(query) => {
                let texts = [&node.label, &node.description, &node.placeholder];
                texts.into_iter().chain(&node.value).any(|text| text.to_lowercase().contains(query))
            }
            Self::Like(pattern) => pattern.fits(node),
        }
    }
}

/// An exact description of a control.
#[derive(Clone, Debug)]
pub struct Pattern {
    roles: Vec<Role>,
    title: Option<String>,
    value: Option<String>,
    identifier: Option<String>,
}

impl Pattern {
    pub fn new(written: &ElementPattern) -> Result<Self> {
        let title = written.label.as_ref().or(written.title.as_ref());
        if [written.role.as_ref(), title, written.value.as_ref(), written.identifier.as_ref()]
            == [None; 4]
        {
            return Err(Error::invalid("`element` is empty."));
        }
        let roles = written.role.as_deref().map_or(Role::ALL.to_vec(), Role::named);
        if roles.is_empty() {
            let known: Vec<_> = Role::ALL.iter().map(Role::to_string).collect();
            return Err(Error::invalid(format!(
                "{:?} is not a role.",
                excerpt(written.role.as_deref().unwrap_or_default(), 60)
            ))
            .with_hint(format!("The roles are {}.", known.join(", "))));
        }
        Ok(Self {
            roles,
            title: title.map(|title| with_plain_line_ends(title.trim())),
            value: written.value.as_deref().map(with_plain_line_ends),
            identifier: written.identifier.clone(),
        })
    }

    fn fits(&self, node: &Node) -> bool {
        // To callers who know macOS, the words of a static text are its value.
        let words = Some(&node.label).filter(|_| node.role == Role::StaticText);
        let value = node.value.as_ref().or(words);
        self.roles.contains(&node.role)
            && self.title.as_ref().is_none_or(|title| title == node.label.trim())
            && self.value.as_ref().is_none_or(|wanted| Some(wanted) == value)
            && self.identifier.as_ref().is_none_or(|wanted| *wanted == node.identifier)
    }
}

/// The controls that say something and pass the filter, with depths that count only such
/// ancestors. The root is among them only when it is a scope, and not the window.
pub fn select(tree: Tree, filter: &Filter, scoped: bool) -> Vec<Node> {
    if let Filter::Named(selector) = filter {
        return named(&tree.nodes, selector);
    }
    let mut ancestors: Vec<(usize, String)> = Vec::new();
    let mut selected = Vec::new();
    for mut node in tree.nodes.into_iter().skip(usize::from(!scoped)) {
        while ancestors.pop_if(|(depth, _)| *depth >= node.depth).is_some() {}
        let parent_label = ancestors.last().map(|(_, label)| label.as_str());
        let is_notable = (scoped && node.depth == 0)
            || tree.focus.as_ref() == Some(&node.id)
            || says_something(&node, parent_label);
        let depth = ancestors.len() + usize::from(!scoped);
        if is_notable {
            ancestors.push((node.depth, node.label.clone()));
        }
        // A pattern may name what a listing would leave out, such as the text inside a button.
        if (is_notable || matches!(filter, Filter::Like(_))) && filter.accepts(&node) {
            node.depth = depth;
            selected.push(node);
        }
    }
    selected
}

fn named(nodes: &[Node], selector: &Selector) -> Vec<Node> {
    let labels = match selector.reach() {
        Reach::Everything => NeighbourLabels::of(nodes),
        _ => NeighbourLabels::default(),
    };
    let controls: Vec<_> = nodes.iter().skip(1).map(|node| labels.control(node)).collect();
    let fits = selector.fits(&controls, &[&Layout::of(nodes)]);
    fits.into_iter().map(|index| Node { depth: 1, ..controls[index].node.clone() }).collect()
}

fn says_something(node: &Node, parent_label: Option<&str>) -> bool {
    let label = node.label.trim();
    let has_words = (!label.is_empty() && Some(label) != parent_label.map(str::trim))
        || !node.description.trim().is_empty()
        || node.value.as_ref().is_some_and(|value| !value.is_empty());
    let has_state = node.checked.or(node.selected).or(node.expanded).is_some() || node.editable;
    match node.role {
        Role::Group => has_words || has_state || node.focusable,
        Role::StaticText | Role::Image | Role::Separator => has_words,
        _ => true,
    }
}
