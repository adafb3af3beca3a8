//! Proving a click on a checkbox, a switch or the like by its state.

use platform::{Button, Code, Gesture, Node, Role};
use protocol::timing::READ_BACK_LIMIT;
use protocol::{Evidence, Outcome};

use crate::action::{Plan, Proof};
use crate::polling::poll;

/// None unless the plan is one plain click that should change the control's state.
pub fn proof(plan: &Plan, control: Option<&Node>) -> Option<Proof> {
    let before = control.filter(|it| it.role.is_pressable() && it.checked.is_some())?.clone();
    let is_plain = matches!(
        &plan.gesture,
        Gesture::Click { button: Button::Left, count: 1, modifiers, .. } if modifiers.is_empty()
    );
    let stays_on = matches!(before.role, Role::RadioButton | Role::Tab | Role::Link)
        && before.checked == Some(true);
    if !is_plain || stays_on || !plan.menu.path.is_empty() {
        return None;
    }
    Some(Box::new(move |call, window, action| {
        let has_opened_a_menu =
            || call.desktop.open_menus(window, call.stop).is_ok_and(|open| !open.is_empty());
        // True for a new state. False where the click had another effect, which hides the state.
        let read = || match call.desktop.probe(window, &before.id, call.stop) {
            Ok(now) if (now.checked, now.mixed) != (before.checked, before.mixed) => Some(true),
            Ok(now) => (now.label != before.label || has_opened_a_menu()).then_some(false),
            Err(error) => {
                let is_unanswered =
                    error.code == Code::AppNotResponding || call.stop.check().is_err();
                (!is_unanswered).then_some(false)
            }
        };
        match poll(call, Some(window), READ_BACK_LIMIT, read) {
            Ok(Some(true)) if action.outcome() != Outcome::Completed => {
                action.complete(Evidence::ReadBack);
            }
            Ok(Some(_)) => {}
            // No `expect` may overrule this.
            Ok(None) => action.cut_short(Code::ToggleUnchanged.into()),
            Err(error) => action.mark_unknown(error),
        }
    }))
}
