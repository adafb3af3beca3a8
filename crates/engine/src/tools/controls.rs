//! `desktop_select`, `desktop_set_value` and `desktop_element_action`.

use std::ops::Range;

use jiff::civil::Date;
use platform::{
    Arrangement, Button, CellRange, Chord, Code, Error, Gesture, Key, NamedKey, Node, Result, Role,
    Scale, Target, Window,
};
use protocol::args::{Act, ElementAction, Operation, Select, Selection, SetValue};
use protocol::results::ControlValue::{Number, Text, Toggle};
use protocol::results::{ControlValue, ElementActionDetails, SelectDetails, Selected, ValueChange};

use super::drop_down::{choosing, is_drop_down};
use super::pointer::click_on;
use super::ranges;
use crate::Call;
use crate::action::secrets::refuse_secure;
use crate::action::{Acted, Findings, Plan, Verification, perform, verify};
use crate::number::{self, Unclear};
use crate::observe::operations;
use crate::text::{excerpt, quoted, with_plain_line_ends};

/// What `desktop_select` is to select.
pub enum ToSelect<'a> {
    Text { element: &'a str, text: &'a str },
    Cells(CellRange),
}

/// Checks the arguments of `desktop_select`.
pub fn to_select(arguments: &Select) -> Result<ToSelect<'_>> {
    let Select { element, text, prefix, suffix, selection, range, .. } = arguments;
    let is_plain = prefix.is_none() && suffix.is_none() && *selection == Selection::Text;
    match (element, text, range) {
        (Some(element), Some(text), None) => Ok(ToSelect::Text { element, text }),
        (None, None, Some(range)) if is_plain => ranges::parse_range(range).map(ToSelect::Cells),
        _ => Err(Error::invalid("Give `element` and `text`, or `range` alone.")),
    }
}

pub fn select(call: &Call, arguments: &Select) -> Result<Acted<SelectDetails>> {
    let (element, piece) = match to_select(arguments)? {
        ToSelect::Text { element, text } => (element, text),
        ToSelect::Cells(range) => return ranges::select(call, &arguments.act, range),
    };
    let performed = perform(call, &arguments.act, |checked| {
        let control = checked.element_even_if_disabled(element)?;
        refuse_secure(&control)?;
        let text = call.desktop.text(&checked.window, &control.id, call.stop)?;
        let text =
            text.ok_or(Error::new(Code::Unsupported, "The control has no text to select."))?;
        let found = locate(&text.characters, piece, arguments)?;
        let range = match arguments.selection {
            Selection::Text => found,
            Selection::CursorBefore => found.start..found.start,
            Selection::CursorAfter => found.end..found.end,
        };
        let (id, wanted) = (control.id.clone(), Some(range.clone()));
        let mut plan = Plan::new(Gesture::SelectText { control: Box::new(control), range });
        plan.proof = Some(Box::new(move |call, window, action| {
            verify(
                call,
                Some(window),
                action,
                Verification::new("The selection reads otherwise."),
                || matches!(call.desktop.text(window, &id, call.stop), Ok(Some(now)) if now.selection == wanted),
            );
        }));
        Ok(plan)
    })?;
    let selection = match arguments.selection {
        Selection::Text => Selected::Text,
        Selection::CursorBefore => Selected::CursorBefore,
        Selection::CursorAfter => Selected::CursorAfter,
    };
    let details = performed.unless_refused(Some(SelectDetails { selection }));
    Ok(performed.render(call.rendering, details))
}

/// Where the text stands, in characters, if it does so only once. Occurrences that overlap count too.
fn locate(whole: &str, text: &str, Select { prefix, suffix, .. }: &Select) -> Result<Range<usize>> {
    let [prefix, text, suffix] = [prefix.as_deref(), Some(text), suffix.as_deref()]
        .map(|part| with_plain_line_ends(part.unwrap_or_default()));
    let pattern = [&*prefix, &text, &suffix].concat();
    let missing = |why: &str| {
        Error::new(Code::TextNotFound, format!("{} {why}.", quoted(&excerpt(&pattern, 100))))
    };
    let at = whole.find(&pattern).ok_or_else(|| missing("is not in the control"))?;
    if whole.rfind(&pattern) != Some(at) {
        return Err(missing("is in the control more than once"));
    }
    let start = whole[..at + prefix.len()].chars().count();
    Ok(start..start + text.chars().count())
}

pub fn set_value(call: &Call, arguments: &SetValue) -> Result<Acted<ValueChange>> {
    let change = Findings::default();
    let performed = perform(call, &arguments.act, |checked| {
        let control = checked.element(&arguments.element)?;
        match is_drop_down(&control) {
            true => choosing(checked, control, &arguments.value, &change),
            false => setting(call, &checked.window, control, &arguments.value, &change),
        }
    })?;
    let details = performed.unless_refused(change.take());
    Ok(performed.render(call.rendering, details))
}

/// The plan that gives a control a value, which is read in the way that suits the control.
pub fn setting(
    call: &Call,
    window: &Window,
    control: Node,
    written: &str,
    change: &Findings<ValueChange>,
) -> Result<Plan> {
    let (written, id) = (written.trim(), control.id.clone());
    if let Some(plan) = super::date_time::setting(call, window, &control, written, change)? {
        return Ok(plan);
    }
    let needs =
        |what: &str| Error::invalid(format!("`value` must be {what} for a {}.", control.role));
    let unsettable =
        |message: &str, hint: &str| Error::new(Code::ValueNotSettable, message).with_hint(hint);
    let is_blank = control.role == Role::Stepper && control.value.as_deref() == Some("");
    let before = if is_blank { Some(Text(String::new())) } else { state(call, window, &control)? };
    let Some(before) = before else {
        let hint = "Use desktop_type for text, and desktop_click with `menu_path` for a button with a menu.";
        return Err(unsettable(&format!("A {} has no such value.", control.role), hint));
    };
    let (wanted, gesture) = match &before {
        Toggle(_) if control.mixed => {
            return Err(unsettable(
                "The control is neither on nor off.",
                "Call desktop_click, and look.",
            ));
        }
        Toggle(_) => {
            let wanted = truth(written).ok_or_else(|| needs("true or false"))?;
            if control.role == Role::RadioButton && !wanted && before == Toggle(true) {
                return Err(unsettable(
                    "A radio button cannot be turned off.",
                    "Turn another one on.",
                ));
            }
            (Toggle(wanted), click_on(control))
        }
        Number(now) => {
            let number = number_for(&control, written, *now)?;
            let Scale { least, most, .. } = scale(call, window, &control)?;
            if least < most && !(least..=most).contains(&number) {
                return Err(needs(&format!("from {least} to {most}")));
            }
            (Number(number), Gesture::SetNumber { control: Box::new(control), number })
        }
        Text(_) if is_blank => {
            let number = number_for(&control, written, 0.0)?;
            (Number(number), Gesture::SetNumber { control: Box::new(control), number })
        }
        Text(_) => {
            let date = written.parse::<Date>().ok().filter(|date| date.year() > 0);
            let date = date.ok_or_else(|| needs("a date such as 2031-12-24"))?;
            let (year, month, day) = (date.year() as u16, date.month() as u8, date.day() as u8);
            (
                Text(date.to_string()),
                Gesture::SetDate { control: Box::new(control), year, month, day },
            )
        }
    };
    let mut plan = Plan { is_needless: before == wanted, ..Plan::new(gesture) };
    change.set(ValueChange { value: Some(before.clone()), previous_value: before });
    let change = change.clone();
    plan.proof = Some(Box::new(move |call, window, action| {
        let (mut latest, unverified) =
            (None, Verification::new("The control reads back another value."));
        verify(call, Some(window), action, unverified, || {
            let now = call.desktop.probe(window, &id, call.stop);
            latest = now.and_then(|now| state(call, window, &now)).unwrap_or_default();
            match (&latest, &wanted) {
                (Some(Number(now)), Number(wanted)) => is_same_number(*now, *wanted),
                (now, wanted) => now.as_ref() == Some(wanted),
            }
        });
        // No `expect` may overrule a toggle that reads back unchanged.
        let is_unchanged = matches!(&latest, Some(now @ Toggle(_)) if *now != wanted);
        if let Some(error) = action.error().cloned().filter(|_| is_unchanged) {
            action.cut_short(error);
        }
        change.update(|change| change.value = latest);
    }));
    Ok(plan)
}

fn number_for(control: &Node, written: &str, now: f64) -> Result<f64> {
    let shown = control.value.as_deref().unwrap_or_default();
    number::for_control(written, shown, now).map_err(|why| match why {
        Unclear::NoNumber => {
            Error::invalid(format!("`value` must be a number for a {}.", control.role))
        }
        Unclear::Either(one, other) => {
            Error::invalid(format!("`value` may mean {one} or {other}."))
                .with_hint("Leave out a mark for thousands, or add a fourth decimal.")
        }
    })
}

/// Reads a word for on or off.
pub fn truth(written: &str) -> Option<bool> {
    match written.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Some(true),
        "false" | "off" | "no" | "unchecked" | "0" => Some(false),
        _ => None,
    }
}

/// None for a control without a value that can be set.
fn state(call: &Call, window: &Window, control: &Node) -> Result<Option<ControlValue>> {
    Ok(match control.role {
        Role::Slider | Role::Stepper | Role::ScrollBar => {
            Some(scale(call, window, control)?.now).filter(|now| now.is_finite()).map(Number)
        }
        Role::DateField => Some(Text(control.value.clone().unwrap_or_default())),
        Role::Button | Role::ToggleButton => control.checked.or(control.expanded).map(Toggle),
        _ => control.checked.map(Toggle),
    })
}

/// Whether two numbers are as good as equal. Adding a step is not exact, and Chromium gives its numbers in single precision.
fn is_same_number(now: f64, wanted: f64) -> bool {
    (now - wanted).abs() <= wanted.abs() * 1e-12 || now == f64::from(wanted as f32)
}

fn scale(call: &Call, window: &Window, control: &Node) -> Result<Scale> {
    let missing = || Error::new(Code::ValueNotSettable, "The control does not give its number.");
    call.desktop.scale(window, &control.id, call.stop)?.ok_or_else(missing)
}

pub fn element_action(
    call: &Call,
    arguments: &ElementAction,
) -> Result<Acted<ElementActionDetails>> {
    let operation = arguments.action;
    let foreground = arguments.act.foreground || operation == Operation::Raise;
    let step = Findings::default();
    let performed = perform(call, &Act { foreground, ..arguments.act.clone() }, |checked| {
        let control = checked.element(&arguments.element)?;
        let offered = operations(&control);
        let is_in_view = operation == Operation::ScrollToVisible && !offered.contains(&operation);
        if !offered.contains(&operation) && !is_in_view {
            let names: Vec<_> = offered.iter().map(Operation::to_string).collect();
            return Err(Error::new(
                Code::Unsupported,
                format!("This {} has no {operation}.", control.role),
            )
            .with_hint(format!("It has [{}]; desktop_click presses it.", names.join(", "))));
        }
        let mut plan = operating(call, &checked.window, control, operation, &step)?;
        plan.is_needless |= is_in_view;
        Ok(plan)
    })?;
    let details = ElementActionDetails { step: step.take(), element_action: operation };
    let details = performed.unless_refused(Some(details));
    Ok(performed.render(call.rendering, details))
}

fn operating(
    call: &Call,
    window: &Window,
    control: Node,
    operation: Operation,
    change: &Findings<ValueChange>,
) -> Result<Plan> {
    let chord = |key| Chord { key: Key::Named(key), modifiers: Vec::new() };
    let key_on = |control, key| Gesture::KeyOn { control: Box::new(control), chord: chord(key) };
    let id = control.id.clone();
    let mut plan = Plan::new(match operation {
        Operation::Increment | Operation::Decrement => {
            let Scale { now, least, most, step } = scale(call, window, &control)?;
            let step = if step > 0.0 { step } else { 1.0 };
            let to = if operation == Operation::Increment { now + step } else { now - step };
            let to = if least < most { to.min(most).max(least) } else { to };
            return setting(call, window, control, &to.to_string(), change);
        }
        Operation::ShowMenu
            if matches!(control.role, Role::ComboBox | Role::PopUpButton | Role::Menu) =>
        {
            click_on(control)
        }
        Operation::ShowMenu => {
            let target = Target::Control(Box::new(control));
            Gesture::Click { target, button: Button::Right, count: 1, modifiers: Vec::new() }
        }
        Operation::Confirm => key_on(control, NamedKey::Enter),
        Operation::Cancel if control.role == Role::Dialog => {
            Gesture::Keys(vec![chord(NamedKey::Escape)])
        }
        Operation::Cancel => key_on(control, NamedKey::Escape),
        Operation::Pick => click_on(control),
        Operation::Raise => Gesture::Arrange(Arrangement::Focus),
        Operation::ScrollToVisible => Gesture::ScrollIntoView(Box::new(control)),
    });
    plan.menu.likely = operation == Operation::ShowMenu;
    plan.proof = match operation {
        Operation::ScrollToVisible => Some(Box::new(move |call, window, action| {
            verify(
                call,
                Some(window),
                action,
                Verification::new("The control is still out of view."),
                || {
                    call.desktop
                        .probe(window, &id, call.stop)
                        .is_ok_and(|now| now.visible.is_some())
                },
            );
        })),
        Operation::Raise => Some(Box::new(|call, window, action| {
            verify(
                call,
                None,
                action,
                Verification::new("The window did not get the focus."),
                || matches!(crate::inventory::refreshed(call.desktop, window), Ok(Some(now)) if now.focused),
            );
        })),
        _ => None,
    };
    Ok(plan)
}
