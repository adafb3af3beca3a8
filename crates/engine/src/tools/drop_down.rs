//! `desktop_set_value` on a drop-down.

use platform::{Chord, Code, Error, Gesture, Key, Modifier, NamedKey, Node, Result, Role};
use protocol::results::ControlValue::Text;
use protocol::results::ValueChange;

use super::pointer::click_on;
use crate::action::{Checked, Findings, MenuPlan, Plan, Proof, Verification, verify};
use crate::text::{excerpt, how_to_number, listed, numbered, quoted, titled, titled_or_numbered};

pub fn is_drop_down(control: &Node) -> bool {
    control.role == Role::ComboBox || (control.role == Role::PopUpButton && control.value.is_some())
}

/// The plan that chooses an option: without opening the list where the app allows that.
pub fn choosing(
    checked: &Checked,
    control: Node,
    written: &str,
    change: &Findings<ValueChange>,
) -> Result<Plan> {
    let (call, window) = (checked.call, &checked.window);
    let options = call.desktop.options(window, &control.id, call.stop)?;
    let option = (!options.is_empty()).then(|| find(&options, written)).transpose()?;
    let before = control.value.clone().unwrap_or_default();
    // A list that cannot be read closed may have the title as it is written, or several of it.
    let titles = match option {
        Some(option) => vec![option.label.clone()],
        None => {
            let unnumbered = numbered(written).map(|(title, _)| title);
            [written].into_iter().chain(unnumbered).map(str::to_owned).collect()
        }
    };
    let is_needless = match option {
        Some(option) => {
            option.label == before && options.iter().filter(|it| it.label == before).count() == 1
        }
        None => before == written.trim(),
    };
    change.set(ValueChange {
        value: Some(Text(before.clone())),
        previous_value: Text(before.clone()),
    });
    let proof = proof(&control, titles, change.clone());

    let direct = option.map(|option| Gesture::ChooseOption {
        control: Box::new(control.clone()),
        option: Box::new(option.clone()),
    });
    let has_route = |it: &Gesture| call.desktop.check_route(window, it, checked.session.mode());
    if let Some(gesture) = direct.filter(|it| has_route(it).is_ok()) {
        return Ok(Plan { is_needless, proof: Some(proof), ..Plan::new(gesture) });
    }
    if control.editable {
        return Err(Error::new(Code::ValueNotSettable, "This drop-down is a field.")
            .with_hint("Use desktop_type."));
    }
    if written.trim().is_empty() {
        return Err(Error::invalid("`value` must be an option's name."));
    }
    Ok(Plan {
        is_needless,
        menu: MenuPlan { likely: true, path: vec![written.to_owned()] },
        sequel: Some(Box::new(|call, _, window, action| proof(call, window, action))),
        ..Plan::new(click_on(control))
    })
}

/// The plan for a click with `menu_path`, where there is a surer way to that option than the click.
pub fn picking(
    checked: &Checked,
    control: &Node,
    options: &[Node],
    path: &[String],
) -> Option<Plan> {
    let [written] = path else { return None };
    if control.editable && options.is_empty() {
        return Some(suggesting(control, written));
    }
    let option = find(options, written).ok()?;
    let proof = proof(control, vec![option.label.clone()], Findings::default());
    let gesture = Gesture::ChooseOption {
        control: Box::new(control.clone()),
        option: Box::new(option.clone()),
    };
    checked.call.desktop.check_route(&checked.window, &gesture, checked.session.mode()).ok()?;
    Some(Plan { proof: Some(proof), ..Plan::new(gesture) })
}

/// The plan that picks one of a field's suggestions. A click may only place the caret there.
fn suggesting(field: &Node, written: &str) -> Plan {
    let chord = Chord { key: Key::Named(NamedKey::Down), modifiers: vec![Modifier::Option] };
    let proof = proof(field, vec![written.to_owned()], Findings::default());
    Plan {
        menu: MenuPlan { likely: true, path: vec![written.to_owned()] },
        sequel: Some(Box::new(|call, _, window, action| proof(call, window, action))),
        ..Plan::new(Gesture::KeyOn { control: Box::new(field.clone()), chord })
    }
}

fn find<'a>(options: &'a [Node], written: &str) -> Result<&'a Node> {
    let name = quoted(&excerpt(written, 100));
    match titled_or_numbered(options, written, |it| &it.label)[..] {
        [only] if only.disabled => {
            Err(Error::new(Code::ElementDisabled, format!("The option {name} is disabled.")))
        }
        [only] => Ok(only),
        [] => {
            // The list in a hint is short, so those that come near go first.
            let part = written.trim().to_lowercase();
            let mut titles = Vec::from_iter(options.iter().map(|it| it.label.as_str()));
            titles.sort_by_key(|title| !title.to_lowercase().contains(&part));
            let hint = format!("Its {} options include {}.", options.len(), listed(titles));
            let message = format!("The drop-down has no option {name}.");
            Err(Error::new(Code::ItemNotFound, message).with_hint(hint))
        }
        ref equals => {
            let how = how_to_number(written, equals.len());
            Err(Error::new(Code::TargetAmbiguous, format!("Several options read {name}."))
                .with_hint(format!("In `value`, {how}.")))
        }
    }
}

/// Reads the choice back, which must be one of `titles`.
fn proof(control: &Node, titles: Vec<String>, change: Findings<ValueChange>) -> Proof {
    let (id, before) = (control.id.clone(), control.value.clone());
    Box::new(move |call, window, action| {
        let read = || {
            let now = call.desktop.probe(window, &id, call.stop).ok().and_then(|it| it.value);
            change.update(|change| change.value = now.clone().map(Text));
            now
        };
        let is_wanted = |value: &Option<String>| {
            titles.iter().any(|title| !titled(value, title, |it| it).is_empty())
        };
        // Nothing was picked, or an equal title was chosen before and so proves nothing.
        let was_not_picked = action.details.context_menu.is_some()
            || action
                .error()
                .is_some_and(|it| matches!(it.code, Code::MenuItemNotFound | Code::PersonActive));
        if was_not_picked || (is_wanted(&before) && action.error().is_some()) {
            read();
            return;
        }
        let failure = Verification::new("The drop-down shows another option.");
        verify(call, Some(window), action, failure, || is_wanted(&read()));
    })
}
