//! The attributes of a control that one round trip reads.

use std::ops::Range;

use platform::{Rect, Role};

use super::{AxElement, AxError, roles};
use crate::geometry::Area;
use crate::value::Value;

/// A control's common attributes at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ControlAttrs {
    pub role: Role,
    pub ax_role: String,
    pub subrole: String,
    pub parent: Option<AxElement>,
    pub bounds: Option<Rect>,
    pub title: String,
    pub description: String,
    pub help: String,
    pub placeholder: String,
    pub identifier: String,
    pub role_description: String,
    /// The static text that names the control.
    pub titled_by: Option<AxElement>,
    /// The value. For a password field, one dot for each character.
    pub value: Value,
    /// The selected text, in UTF-16 units.
    pub selection: Option<Range<usize>>,
    pub is_disabled: bool,
    pub is_focused: bool,
    pub is_secure: bool,
    /// It is the hidden field that takes the keys of xterm.js, and never holds what was typed.
    pub is_web_terminal: bool,
    pub selected: Option<bool>,
    pub expanded: Option<bool>,
}

impl ControlAttrs {
    pub fn of(element: &AxElement) -> Result<Self, AxError> {
        let [
            role,
            subrole,
            parent,
            position,
            size,
            title,
            description,
            label,
            help,
            placeholder,
            identifier,
            page_identifier,
            role_description,
            titled_by,
            value,
            selection,
            enabled,
            focused,
            selected,
            expanded,
            disclosing,
            classes,
        ] = element.values([
            "AXRole",
            "AXSubrole",
            "AXParent",
            "AXPosition",
            "AXSize",
            "AXTitle",
            "AXDescription",
            "AXLabel",
            "AXHelp",
            "AXPlaceholderValue",
            "AXIdentifier",
            "AXDOMIdentifier",
            "AXRoleDescription",
            "AXTitleUIElement",
            "AXValue",
            "AXSelectedTextRange",
            "AXEnabled",
            "AXFocused",
            "AXSelected",
            "AXExpanded",
            "AXDisclosing",
            "AXDOMClassList",
        ])?;
        if let Value::Failed(error) = role {
            return Err(if error.means_absent() { AxError::InvalidElement } else { error });
        }
        let (ax_role, subrole) = (role.text_or_empty(), subrole.text_or_empty());
        let is_secure = [&ax_role, &subrole].iter().any(|name| *name == "AXSecureTextField");
        let either = |first: Value, second: Value| {
            Some(first.text_or_empty())
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| second.text_or_empty())
        };
        Ok(Self {
            role: roles::role(&ax_role, &subrole),
            parent: parent.element(),
            bounds: Area::of(&position, &size).map(Area::rounded),
            title: title.text_or_empty(),
            description: either(description, label),
            help: help.text_or_empty(),
            placeholder: placeholder.text_or_empty(),
            // AppKit numbers the views of a nib, which says nothing and changes between builds.
            identifier: Some(either(identifier, page_identifier))
                .filter(|it| !it.starts_with("_NS:"))
                .unwrap_or_default(),
            role_description: role_description.text_or_empty(),
            titled_by: titled_by.element(),
            value: match value.text() {
                Some(secret) if is_secure => Value::Text(secret.chars().map(|_| '•').collect()),
                _ => value,
            },
            selection: selection.range(),
            is_disabled: enabled.truth() == Some(false),
            is_focused: focused.is_true(),
            is_web_terminal: classes.list().contains(&"xterm-helper-textarea".into()),
            selected: selected.truth(),
            expanded: disclosing.truth().or(expanded.truth()),
            ax_role,
            subrole,
            is_secure,
        })
    }

    /// The text that the control itself shows, without that of its children.
    pub fn own_text(&self) -> &str {
        let shows_value = self.role == Role::StaticText
            || (!self.is_secure
                && (roles::holds_text(self.role) || self.role == Role::PopUpButton));
        let value = self.value.text().filter(|_| shows_value).unwrap_or_default();
        let texts = [value, &self.title, &self.description];
        texts.into_iter().find(|text| !text.trim().is_empty()).unwrap_or_default()
    }
}
