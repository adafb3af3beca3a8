//! The tools that use the pointer.

use std::collections::HashMap;
use std::time::Duration;

use platform::{Button, Code, Error, Gesture, Mode, Modifier, Node, Rect, Result, Role, Target};
use protocol::args::{Act, Aim, Click, ClickKind, Drag, DragButton, Hover, Press, Scroll};
use protocol::results::{HoverDetails, Pressed};
use protocol::{Evidence, Outcome};

use super::drop_down;
use crate::Call;
use crate::action::secrets::{
    is_paste_button, password_field_at, refuse_command_for_password_field, refuse_secure,
};
use crate::action::{
    Acted, Checked, MenuPlan, Plan, Proof, act, describe_menu, perform, perform_between,
};
use crate::picture::{Pixels, differs};
use crate::row::Row;
use crate::snapshot::Snapshot;
use crate::text::excerpt;

/// The least width of a split button's arrow, in pixels.
const ARROW_WIDTH: i32 = 10;

pub fn click(call: &Call, arguments: &Click) -> Result<Acted> {
    let (button, count) = match arguments.kind {
        ClickKind::Single => (Button::Left, 1),
        ClickKind::Double => (Button::Left, 2),
        ClickKind::Triple => (Button::Left, 3),
        ClickKind::Right => (Button::Right, 1),
        ClickKind::Middle => (Button::Middle, 1),
    };
    act(call, &aimed(&arguments.act, &arguments.aim), |checked| {
        let target = checked.target(&arguments.aim)?;
        let control = match &target {
            Target::Control(control) => Some((**control).clone()),
            Target::Point(_) if arguments.aim.animated => None,
            Target::Point(place) => checked.pressable_at(*place)?,
        };
        let picks = !arguments.menu_path.is_empty();
        refuse_pasting_click(checked, &target, control.as_ref(), button == Button::Middle, picks)?;
        let has_menu = |role| matches!(role, Role::Menu | Role::ComboBox | Role::PopUpButton);
        let likely =
            button == Button::Right || control.as_ref().is_some_and(|it| has_menu(it.role));
        let modifiers = distinct(&arguments.modifiers);
        let is_plain = (button, count) == (Button::Left, 1) && modifiers.is_empty();
        let drop_down = control.as_ref().filter(|it| is_plain && drop_down::is_drop_down(it));
        let options = drop_down.map(|it| call.desktop.options(&checked.window, &it.id, call.stop));
        let options = options.transpose()?.unwrap_or_default();
        let path = &arguments.menu_path;
        let closed = drop_down.and_then(|it| drop_down::picking(checked, it, &options, path));
        let target = if picks && is_plain { at_arrow(target) } else { target };
        let mut plan = Plan::new(Gesture::Click { target, button, count, modifiers });
        plan.menu = MenuPlan { likely, path: arguments.menu_path.clone() };
        plan.proof = super::toggle::proof(&plan, control.as_ref());
        // An open list may describe only the options that are in view.
        plan.details.context_menu = describe_menu(&options);
        let mut plan = closed.unwrap_or(plan);
        plan.details.pressed = control
            .map(|control| Pressed { role: control.role, label: excerpt(&control.label, 200) });
        Ok(plan)
    })
}

/// Narrows a button to its right end. A split button opens its menu only there, and runs a command
/// anywhere else.
fn at_arrow(mut target: Target) -> Target {
    if let Target::Control(control) = &mut target
        && matches!(control.role, Role::Button | Role::PopUpButton | Role::ToggleButton)
        && let Some(whole) = control.bounds
    {
        let end = Rect::new(whole.right() - ARROW_WIDTH, whole.y, ARROW_WIDTH, whole.height);
        control.visible = control.visible.map(|part| part.intersection(end).unwrap_or(part));
    }
    target
}

/// An agent that aims in the picture gets the next one, unless it declines.
fn pictured(act: &Act) -> Act {
    Act { screenshot: act.screenshot.or(Some(true)), ..act.clone() }
}

fn aimed(act: &Act, aim: &Aim) -> Act {
    if aim.point.is_some() { pictured(act) } else { act.clone() }
}

/// The middle button pastes into the field under it, and so can an item of a menu or a button.
fn refuse_pasting_click(
    checked: &Checked,
    target: &Target,
    pressed: Option<&Node>,
    is_middle: bool,
    picks: bool,
) -> Result<()> {
    let field = match target {
        Target::Control(control) => Some(&**control),
        Target::Point(place) => password_field_at(checked, *place),
    };
    field.filter(|_| is_middle || picks).map_or(Ok(()), refuse_secure)?;
    let is_in_a_bar = |it: &Node| picks && matches!(it.role, Role::Menu | Role::MenuItem);
    if pressed.is_some_and(|it| is_in_a_bar(it) || is_paste_button(it)) {
        refuse_command_for_password_field(checked)?;
    }
    Ok(())
}

pub fn hover(call: &Call, arguments: &Hover) -> Result<Acted<HoverDetails>> {
    let draw_up = |checked: &Checked| {
        let (target, window) = (checked.target(&arguments.aim)?, &checked.window);
        if checked.session.mode() == Mode::Background {
            return match call.desktop.hovers_in_background(window, &target, call.stop)? {
                true => Ok(Plan::new(Gesture::Hover(target))),
                false => Err(Code::ForegroundRequired.into()),
            };
        }
        // The receipt is the pointer's place, which holds for an app that answers no question too.
        let proof: Proof = Box::new(|_, _, action| {
            if action.outcome() == Outcome::Completed {
                action.complete(Evidence::ReadBack);
            }
        });
        Ok(Plan { proof: Some(proof), ..Plan::new(Gesture::Hover(target)) })
    };
    let act = aimed(&arguments.act, &arguments.aim);
    let mut performed = perform(call, &act, draw_up)?;
    if performed.needs_foreground() && !act.foreground {
        performed = perform(call, &Act { foreground: true, ..act }, draw_up)?;
    }
    let has_moved = performed.action.evidence() == Some(Evidence::ReadBack);
    Ok(performed.render(call.rendering, has_moved.then_some(HoverDetails { pointer_moved: true })))
}

pub fn press(call: &Call, arguments: &Press) -> Result<Acted> {
    act(call, &aimed(&arguments.act, &arguments.aim), |checked| {
        let (target, button) = (checked.target(&arguments.aim)?, held(arguments.button));
        if let (Target::Point(place), false) = (&target, arguments.aim.animated) {
            checked.pressable_at(*place)?;
        }
        let duration = Duration::from_millis(arguments.duration_ms);
        let mut plan = Plan::new(Gesture::Hold { target, button, duration });
        plan.menu.likely = button == Button::Right;
        Ok(plan)
    })
}

fn held(button: DragButton) -> Button {
    match button {
        DragButton::Left => Button::Left,
        DragButton::Right => Button::Right,
    }
}

pub fn scroll(call: &Call, arguments: &Scroll) -> Result<Acted> {
    act(call, &aimed(&arguments.act, &arguments.aim), |checked| {
        let target = checked.target(&arguments.aim)?;
        let (direction, steps) = (arguments.direction, arguments.amount);
        let mut plan = Plan::new(Gesture::Scroll { target, direction, steps });
        let (rows, pixels) = (checked.snapshot.rows.clone(), checked.snapshot.captured());
        plan.review = Some(Box::new(move |after, details| {
            details.content_moved = content_moved(&rows, pixels.as_deref(), after);
        }));
        Ok(plan)
    })
}

/// Controls that moved show that it did, and an unchanged picture that it did not.
fn content_moved(rows: &[Row], pixels: Option<&Pixels>, after: &Snapshot) -> Option<bool> {
    let earlier: HashMap<_, _> = rows.iter().map(|row| (&row.node.id, &row.element)).collect();
    let moved = |row: &Row| {
        earlier.get(&row.node.id).is_some_and(|earlier| match row.node.role {
            Role::ScrollBar => earlier.value != row.element.value,
            _ => earlier.bounds.map(|[x, y, ..]| (x, y)) != row.node.bounds.map(|at| (at.x, at.y)),
        })
    };
    let is_new = |row: &Row| !earlier.contains_key(&row.node.id);
    let stayed = after.rows.iter().filter(|row| !is_new(row)).count();
    let are_replaced = stayed > 0 && stayed < rows.len() && stayed < after.rows.len();
    if after.rows.iter().any(moved) {
        return Some(true);
    }
    let (seen, now) = (pixels?.unpack().ok()?, after.captured()?.unpack().ok()?);
    if differs(&seen, &now) { are_replaced.then_some(true) } else { Some(false) }
}

pub fn drag(call: &Call, arguments: &Drag) -> Result<Acted> {
    if arguments.to_snapshot.is_some() && !arguments.path.is_empty() {
        return Err(Error::invalid("`path` cannot be combined with `to_snapshot`."));
    }
    let onto = arguments.to_snapshot.as_deref();
    let performed = perform_between(call, &pictured(&arguments.act), onto, &|checked, onto| {
        let mut path = vec![checked.point(arguments.from, arguments.animated)?];
        for point in &arguments.path {
            path.push(checked.place(*point)?);
        }
        path.push(onto.unwrap_or(checked).point(arguments.to, arguments.animated)?);
        // Text can be dropped into a password field from anywhere but the field itself.
        let start = password_field_at(checked, path[0]).map(|field| &field.id);
        let end = password_field_at(onto.unwrap_or(checked), path[path.len() - 1]);
        end.filter(|field| Some(&field.id) != start).map_or(Ok(()), refuse_secure)?;
        let other = onto.map(|onto| &onto.window).filter(|window| window.id != checked.window.id);
        Ok(Plan::new(Gesture::Drag {
            path,
            onto: other.cloned().map(Box::new),
            button: held(arguments.button),
            modifiers: distinct(&arguments.modifiers),
            duration: Duration::from_millis(arguments.duration_ms),
        }))
    })?;
    Ok(performed.render(call.rendering, None))
}

/// A plain left click.
pub fn click_on(control: Node) -> Gesture {
    let target = Target::Control(Box::new(control));
    Gesture::Click { target, button: Button::Left, count: 1, modifiers: Vec::new() }
}

fn distinct(modifiers: &[Modifier]) -> Vec<Modifier> {
    std::collections::BTreeSet::from_iter(modifiers.iter().copied()).into_iter().collect()
}
