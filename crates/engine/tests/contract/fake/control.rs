//! The controls of a fake window, and the functions that build them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use platform::{Node, NodeId, Role, Scale};

use super::World;

/// What a control does when it is pressed.
pub type Handler = Arc<dyn Fn(&mut World) + Send + Sync>;

#[derive(Default)]
pub struct Control {
    /// What a test finds it by. It starts as the label, and stays when that changes.
    pub name: String,
    /// Its role, label and states. The depth, place, value and selection are filled in on reading.
    pub node: Node,
    pub children: Vec<Control>,
    /// The items of the menu that it opens.
    pub items: Vec<Control>,
    /// A field's text, also that of a password field.
    pub text: Option<String>,
    /// In characters.
    pub selection: Range<usize>,
    /// A field drops the characters past this many.
    pub max_length: Option<usize>,
    pub scale: Option<Scale>,
    /// It takes input, and changes nothing.
    pub is_stuck: bool,
    pub handler: Option<Handler>,
}

impl Control {
    pub fn new(role: Role, label: &str) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let id = NodeId(COUNT.fetch_add(1, Ordering::Relaxed).to_string().into());
        let node = Node { id, role, label: label.to_owned(), ..Node::default() };
        Self { name: label.to_owned(), node, ..Self::default() }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// Sets states, as in `.with(|it| it.disabled = true)`.
    pub fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.node);
        self
    }

    pub fn holding(self, children: impl IntoIterator<Item = Self>) -> Self {
        Self { children: children.into_iter().collect(), ..self }
    }

    /// Gives it a menu. A menu or a pop-up button opens it on a left click, others on a right one.
    pub fn offering(self, items: impl IntoIterator<Item = Self>) -> Self {
        Self { items: items.into_iter().collect(), ..self }
    }

    pub fn on_press(self, handler: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self { handler: Some(Arc::new(handler)), ..self }
    }

    pub fn relabel(&mut self, label: &str) {
        label.clone_into(&mut self.node.label);
    }

    /// Replaces a field's text, and puts the caret at its end.
    pub fn set_text(&mut self, text: &str) {
        let end = text.chars().count();
        (self.text, self.selection) = (Some(text.to_owned()), end..end);
    }

    /// Replaces the selection of a field. Any other control ignores the text.
    pub(super) fn insert(&mut self, typed: &str) {
        let Some(text) = self.text.as_mut().filter(|_| !self.is_stuck) else { return };
        let mut characters: Vec<_> = text.chars().collect();
        characters.splice(self.selection.clone(), typed.chars());
        characters.truncate(self.max_length.unwrap_or(usize::MAX));
        let caret = characters.len().min(self.selection.start + typed.chars().count());
        (*text, self.selection) = (characters.into_iter().collect(), caret..caret);
    }

    /// Its node, without a place.
    pub(super) fn describe(&self, depth: usize) -> Node {
        let text = self.text.clone().filter(|_| !self.node.secure);
        let value = text.or(self.scale.map(|scale| scale.now.to_string()));
        let selection = self.text.as_ref().map(|_| self.selection.clone());
        Node { depth, value, selection, ..self.node.clone() }
    }

    /// The controls from this one down to the first that fits, menu items included.
    pub(super) fn path_to(&self, fits: &dyn Fn(&Self) -> bool) -> Option<Vec<&Self>> {
        let mut inside = self.children.iter().chain(&self.items);
        let rest = if fits(self) { Vec::new() } else { inside.find_map(|it| it.path_to(fits))? };
        Some([vec![self], rest].concat())
    }

    /// The first control that fits, depth first, menu items included.
    pub(super) fn find(&mut self, fits: &dyn Fn(&Self) -> bool) -> Option<&mut Self> {
        if fits(self) {
            return Some(self);
        }
        self.children.iter_mut().chain(&mut self.items).find_map(|it| it.find(fits))
    }

    /// All that it shows, as a table's cell.
    pub(super) fn cell_text(&self) -> String {
        match (self.children.first(), self.node.checked) {
            (Some(inner), _) => inner.cell_text(),
            (None, Some(checked)) => checked.to_string(),
            (None, None) => self.text.clone().unwrap_or_else(|| self.node.label.clone()),
        }
    }
}

pub fn label(text: &str) -> Control {
    Control::new(Role::StaticText, text)
}

pub fn button(label: &str) -> Control {
    Control::new(Role::Button, label).with(|it| it.focusable = true)
}

pub fn checkbox(label: &str, checked: bool) -> Control {
    Control::new(Role::Checkbox, label)
        .with(|it| (it.focusable, it.checked) = (true, Some(checked)))
}

pub fn field(label: &str, text: &str) -> Control {
    let mut field = Control::new(Role::TextField, label);
    field.set_text(text);
    field.with(|it| (it.focusable, it.editable) = (true, true))
}

pub fn text_area(label: &str, text: &str) -> Control {
    field(label, text).with(|it| it.role = Role::TextArea)
}

pub fn password_field(label: &str) -> Control {
    field(label, "").with(|it| it.secure = true)
}

/// A slider from 0 to `most` that stands at 0, and rounds to whole numbers.
pub fn slider(label: &str, most: f64) -> Control {
    let scale = Some(Scale { now: 0.0, least: 0.0, most, step: 1.0 });
    Control { scale, ..Control::new(Role::Slider, label) }
}

pub fn menu_bar(menus: impl IntoIterator<Item = Control>) -> Control {
    Control::new(Role::MenuBar, "").holding(menus)
}

pub fn menu(title: &str, items: impl IntoIterator<Item = Control>) -> Control {
    Control::new(Role::Menu, title).offering(items)
}

pub fn item(title: &str) -> Control {
    Control::new(Role::MenuItem, title)
}

/// A list whose rows each hold these controls side by side.
pub fn list(label: &str, rows: impl IntoIterator<Item = Vec<Control>>) -> Control {
    let row = |controls| Control::new(Role::ListItem, "").holding(controls);
    Control::new(Role::List, label).holding(rows.into_iter().map(row))
}

pub fn table(
    label: &str,
    titles: &[&str],
    rows: impl IntoIterator<Item = Vec<Control>>,
) -> Control {
    let headers = titles.iter().map(|title| Control::new(Role::ColumnHeader, title)).collect();
    let row = |cells| Control::new(Role::Row, "").holding(cells);
    Control::new(Role::Table, label).holding(std::iter::once(headers).chain(rows).map(row))
}

pub fn cell(text: &str) -> Control {
    Control::new(Role::Cell, text)
}
