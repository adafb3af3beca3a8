//! Controls inside other controls, which must not get a click that is meant for the outer one.
//!
//! WebKit gives the press of a button, a tab, a menu item or a list item to the first native control
//! inside it. It gives that of any other control to whatever lies at its middle, and so does Firefox.

use platform::{Code, Error, Result, Role};

use crate::ax::attrs::ControlAttrs;
use crate::ax::{Control, Reader};

/// A control with more descendants than this is taken to hold another.
const MOST_SEARCHED: usize = 200;

/// Whether a click on such a control does something of its own.
fn takes_clicks(attrs: &ControlAttrs) -> bool {
    attrs.role.is_pressable()
        || matches!(attrs.role, Role::TextField | Role::TextArea | Role::DateField)
}

/// The control inside `outer` that a click would go to, where the hit test gives `hit`.
pub(super) fn inner_control<'a>(hit: &'a Control, outer: &Control) -> Option<&'a ControlAttrs> {
    let inside = hit.lineage().take_while(|(element, _)| **element != outer.element);
    // In a table, a name that can be edited is a field, and a click on it selects the row.
    let is_own = |it: &&ControlAttrs| {
        if hit.is_in_page() { takes_clicks(it) } else { it.role.is_pressable() }
    };
    inside.map(|(_, attrs)| attrs).find(is_own).filter(|_| hit.is_within(&outer.element))
}

/// Whether the browser may give a press of the control to another one inside it.
pub(super) fn passes_press_on(reader: &Reader, control: &Control) -> Result<bool> {
    if !control.is_in_page() || reader.app.is_chromium {
        return Ok(false);
    }
    let middle = control.attrs.bounds.map(|it| reader.hit(it.center())).transpose()?.flatten();
    if middle.is_some_and(|hit| inner_control(&hit, control).is_some()) {
        return Ok(true);
    }
    // A list item is described as a plain group.
    let is_searched = matches!(
        control.attrs.role,
        Role::Button | Role::PopUpButton | Role::ToggleButton | Role::MenuItem | Role::Group
    );
    // The middle of a control that is out of view cannot be hit-tested.
    let is_out_of_view = control.inherited.visible_part(&control.attrs).is_none();
    Ok(((is_searched && reader.app.uses_webkit()) || is_out_of_view) && holds_one(reader, control)?)
}

fn holds_one(reader: &Reader, control: &Control) -> Result<bool> {
    let mut waiting = reader.children(&control.element)?.to_vec();
    for _ in 0..MOST_SEARCHED {
        let Some(element) = waiting.pop() else { return Ok(false) };
        match reader.attrs_if_present(&element)? {
            // The options of a drop-down.
            Some(attrs) if attrs.ax_role == "AXMenu" && control.attrs.role == Role::PopUpButton => {
            }
            Some(attrs) if takes_clicks(&attrs) => return Ok(true),
            Some(_) => waiting.extend_from_slice(&reader.children(&element)?),
            None => {}
        }
    }
    Ok(true)
}

/// The refusal for a control that cannot be pressed, and takes no events in the background.
pub(super) fn press_would_miss() -> Error {
    let message = "The control holds another, which a press in the background could go to.";
    Error::new(Code::ForegroundRequired, message)
}

/// The refusal for a control whose every point belongs to `inner`.
pub(super) fn filled_by(inner: &ControlAttrs) -> Error {
    let message =
        format!("A click would go to the {} {:.60?} inside it.", inner.role, inner.own_text());
    Error::new(Code::TargetOccluded, message)
        .with_hint("Click that control if you mean it, or else a point beside it.")
}
