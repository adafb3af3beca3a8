//! Controls inside other controls, which must not get a click that is meant for the outer one.
//!
//! WebKit gives the press of a button, a tab, a menu item or a list item to the first native control
//! inside it. It gives that of any other control to whatever lies at its middle, and so does Firefox.

use platform::{Code, Error, Result, Role};

use crate::ax::attrs::ControlAttrs;
use crate::ax::{AxElement, Control, Reader};

/// A control with more descendants than this is taken to hold another.
const MOST_SEARCHED: usize = 200;
const LONGEST_LABEL: usize = 60;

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

/// Where the browser would send a press that is meant for a control.
pub(super) enum PressGoal {
    /// To the control, if this element is pressed.
    Reached(AxElement),
    /// Perhaps to another control. The refusal is for when events cannot be sent either.
    Missed(Error),
}

pub(super) fn press_goal(reader: &Reader, control: &Control) -> Result<PressGoal> {
    let itself = PressGoal::Reached(control.element.clone());
    if !control.is_in_page() || reader.app.is_chromium {
        return Ok(itself);
    }
    let (role, is_webkit) = (control.attrs.role, reader.app.uses_webkit());
    // A list item is described as a plain group, and often hides its button until it is hovered.
    if is_webkit && role == Role::Group {
        let text = pressable_text(reader, control)?;
        return Ok(text.map_or_else(|| missed(None), PressGoal::Reached));
    }
    let middle = control.attrs.bounds.map(|it| reader.hit(it.center())).transpose()?.flatten();
    if let Some(inner) = middle.as_ref().and_then(|hit| inner_control(hit, control)) {
        return Ok(missed(Some(inner)));
    }
    let is_searched =
        matches!(role, Role::Button | Role::PopUpButton | Role::ToggleButton | Role::MenuItem);
    // The middle of a control that is out of view cannot be hit-tested.
    let is_out_of_view = control.inherited.visible_part(&control.attrs).is_none();
    // A menu item may hide a button too, which no search would find.
    if is_webkit
        && role == Role::MenuItem
        && !is_out_of_view
        && let Some(text) = pressable_text(reader, control)?
    {
        return Ok(PressGoal::Reached(text));
    }
    if (is_searched && is_webkit) || is_out_of_view {
        return Ok(missed_by_search(reader, control)?.unwrap_or(itself));
    }
    Ok(itself)
}

fn missed_by_search(reader: &Reader, control: &Control) -> Result<Option<PressGoal>> {
    let mut waiting = reader.children(&control.element)?.to_vec();
    for _ in 0..MOST_SEARCHED {
        let Some(element) = waiting.pop() else { return Ok(None) };
        match reader.attrs_if_present(&element)? {
            // The options of a drop-down.
            Some(attrs) if attrs.ax_role == "AXMenu" && control.attrs.role == Role::PopUpButton => {
            }
            Some(attrs) if takes_clicks(&attrs) => return Ok(Some(missed(Some(&attrs)))),
            Some(_) => waiting.extend_from_slice(&reader.children(&element)?),
            None => {}
        }
    }
    Ok(Some(missed(None)))
}

/// A text of `outer` that belongs to no control inside it. WebKit gives the press of a text to the
/// nearest element around it that listens for clicks, without any search.
fn pressable_text(reader: &Reader, outer: &Control) -> Result<Option<AxElement>> {
    let mut waiting = vec![outer.element.clone()];
    for _ in 0..MOST_SEARCHED {
        let Some(element) = waiting.pop() else { break };
        let Some(attrs) = reader.attrs_if_present(&element)? else { continue };
        let listens = element.offers("AXPress")?;
        if attrs.role == Role::StaticText && listens {
            return Ok(Some(element));
        }
        if element == outer.element || !(listens || takes_clicks(&attrs)) {
            waiting.extend(reader.children(&element)?.iter().rev().cloned());
        }
    }
    Ok(None)
}

fn missed(inner: Option<&ControlAttrs>) -> PressGoal {
    let inner = inner.map_or("another control".to_owned(), name_of);
    let message = format!("A press in the background could go to {inner} inside it.");
    PressGoal::Missed(Error::new(Code::ForegroundRequired, message))
}

fn name_of(control: &ControlAttrs) -> String {
    let label: String = control.own_text().chars().take(LONGEST_LABEL).collect();
    format!("the {} {label:?}", control.role)
}

/// The refusal for a control whose every point belongs to `inner`.
pub(super) fn filled_by(inner: &ControlAttrs) -> Error {
    let message = format!("A click would go to {} inside it.", name_of(inner));
    Error::new(Code::TargetOccluded, message)
        .with_hint("Click that control if you mean it, or else a point beside it.")
}
