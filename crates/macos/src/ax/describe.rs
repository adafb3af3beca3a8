//! Turns a control's attributes into a [`Node`].

use jiff::Timestamp;
use jiff::tz::TimeZone;
use platform::{Node, Result, Role};

use super::attrs::ControlAttrs;
use super::reader::{InheritedState, Reader};
use super::{AxElement, roles, text};
use crate::value::Value;

/// How deep a row or a link is searched for the words that name it.
const NAMING_DEPTH: usize = 3;
const NAMING_WIDTH: usize = 4;

impl Reader<'_> {
    /// Describes a control as a node, with all but its id and depth.
    pub(super) fn describe(
        &self,
        element: &AxElement,
        attrs: &ControlAttrs,
        inherited: InheritedState,
        most_characters: usize,
    ) -> Result<Node> {
        let is_terminal =
            attrs.is_web_terminal || (attrs.role == Role::TextArea && self.app.is_terminal);
        let role = if is_terminal { Role::Terminal } else { attrs.role };
        let editable = (roles::holds_text(role) || role == Role::Stepper)
            && !is_terminal
            && matches!(attrs.value, Value::Text(_) | Value::Absent | Value::Failed(_))
            && (element.is_settable("AXValue")? || element.is_settable("AXSelectedText")?);
        let mut value = value(attrs, role).filter(|_| !attrs.is_secure && !attrs.is_web_terminal);
        let selection = value.as_deref().zip(attrs.selection.as_ref());
        let selection = selection.map(|(value, units)| text::in_characters(value, units));
        let value_omitted = value.as_mut().map_or(0, |value| shorten(value, most_characters));
        let label = self.label(element, attrs)?;
        let state = attrs.value.number();
        let is_disclosure = attrs.ax_role == "AXDisclosureTriangle";
        let is_toggle = !is_disclosure
            && matches!(
                role,
                Role::Checkbox | Role::Switch | Role::RadioButton | Role::ToggleButton
            );
        let adds = |text: &&String| !text.is_empty() && **text != label;
        Ok(Node {
            role,
            description: [&attrs.description, &attrs.help]
                .into_iter()
                .find(adds)
                .cloned()
                .unwrap_or_default(),
            placeholder: attrs.placeholder.clone(),
            identifier: attrs.identifier.clone(),
            bounds: attrs.bounds,
            visible: inherited.visible_part(attrs),
            // AppKit calls containers and labels disabled that have no such state.
            disabled: attrs.is_disabled && takes_input(role),
            checked: is_toggle.then_some(state == Some(1.0)),
            mixed: is_toggle && state == Some(2.0),
            selected: match role {
                Role::Tab => Some(state == Some(1.0) || attrs.selected == Some(true)),
                _ if roles::is_row(role) => attrs.selected,
                _ => attrs.selected.filter(|selected| *selected),
            },
            expanded: match role {
                _ if is_disclosure => Some(state == Some(1.0) || attrs.expanded == Some(true)),
                Role::TreeItem | Role::ComboBox => attrs.expanded,
                _ => attrs.expanded.filter(|expanded| *expanded),
            },
            focusable: attrs.is_focused || roles::holds_text(role),
            secure: attrs.is_secure,
            is_default: role == Role::Button && self.default_button()? == Some(element),
            label,
            value,
            value_omitted,
            selection,
            editable,
            ..Node::default()
        })
    }

    fn label(&self, element: &AxElement, attrs: &ControlAttrs) -> Result<String> {
        let own = match attrs.role {
            Role::StaticText => attrs.own_text(),
            // A pop-up button's title is its choice, which is reported as its value.
            Role::PopUpButton if attrs.value.text() == Some(&attrs.title) => &attrs.description,
            _ if attrs.title.trim().is_empty() => &attrs.description,
            _ => &attrs.title,
        };
        if !own.trim().is_empty() {
            return Ok(own.to_owned());
        }
        if let Some(title) = &attrs.titled_by
            && let Some(title) = self.attrs_if_present(title)?
        {
            return Ok(title.own_text().to_owned());
        }
        if attrs.role == Role::Button && attrs.subrole.ends_with("Button") {
            return Ok(attrs.role_description.clone());
        }
        // A table reuses its rows, so only their words tell that one has become another.
        let is_named_by_content = roles::is_row(attrs.role)
            || matches!(attrs.role, Role::Link | Role::Button | Role::Heading | Role::Tab);
        if is_named_by_content {
            self.first_words(element, NAMING_DEPTH)
        } else {
            Ok(String::new())
        }
    }

    fn first_words(&self, element: &AxElement, depth: usize) -> Result<String> {
        for child in self.children(element)?.iter().take(NAMING_WIDTH) {
            let Some(attrs) = self.attrs_if_present(child)? else { continue };
            let words = match attrs.own_text() {
                _ if matches!(attrs.role, Role::Image | Role::ToggleButton) => continue,
                "" if depth > 1 && !roles::is_leaf(attrs.role) => {
                    self.first_words(child, depth - 1)?
                }
                words => words.to_owned(),
            };
            if !words.is_empty() {
                return Ok(words);
            }
        }
        Ok(String::new())
    }
}

fn takes_input(role: Role) -> bool {
    use Role::*;
    role.is_pressable()
        || roles::holds_text(role)
        || matches!(role, Slider | Stepper | DateField | ScrollBar)
}

pub(super) fn value(attrs: &ControlAttrs, role: Role) -> Option<String> {
    use Role::*;
    match (&attrs.value, role) {
        (value, _) if roles::holds_text(role) => Some(value.text_or_empty()),
        (Value::Date(seconds), _) => local_time(*seconds).map(|time| time.date().to_string()),
        (Value::Text(text), PopUpButton | DateField | Slider | Stepper | ProgressBar) => {
            Some(text.clone())
        }
        (Value::Text(text), Cell) if !text.is_empty() => Some(text.clone()),
        (Value::Number(number), Slider | Stepper | ProgressBar | ScrollBar) => {
            Some(((number * 1e6).round() / 1e6).to_string())
        }
        _ => None,
    }
}

pub(super) fn local_time(seconds: f64) -> Option<jiff::Zoned> {
    Some(Timestamp::from_second(seconds.floor() as i64).ok()?.to_zoned(TimeZone::system()))
}

/// Cuts `text` to `most` characters, and returns how many it took off.
fn shorten(text: &mut String, most: usize) -> usize {
    text.char_indices().nth(most).map(|(end, _)| end).map_or(0, |end| text.drain(end..).count())
}
