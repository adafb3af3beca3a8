//! One control of a snapshot.

use platform::Node;
use protocol::results::Element;

/// How many controls one read may visit, containers included.
pub const MAX_NODES: usize = 4000;

/// A control as the agent was told of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub element: Element,
    /// As the back end described it, but without its value, which no check compares.
    pub node: Node,
}

impl Row {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.node.id.0.len() + self.node.label.len() + self.text_bytes()
    }

    /// The length of the app's text in it.
    pub fn text_bytes(&self) -> usize {
        let Element { label, value, description, placeholder, identifier, .. } = &self.element;
        let others = [value, description, placeholder, identifier];
        label.len() + others.into_iter().flatten().map(String::len).sum::<usize>()
    }
}
