//! What `desktop_element_action` can do with a control.

use platform::{Node, Role};
use protocol::args::Operation;

pub fn operations(node: &Node) -> Vec<Operation> {
    use Role::*;
    let is_row = matches!(node.role, ListItem | TreeItem | Row | Cell);
    let is_entry = matches!(node.role, TextField | ComboBox | Stepper) && node.editable;
    let has_steps = matches!(node.role, Slider | Stepper | ScrollBar);
    let is_frame = matches!(node.role, Window | Dialog);
    let offers = [
        (Operation::ShowMenu, node.focusable || node.role.is_pressable() || is_row),
        (Operation::Increment, has_steps),
        (Operation::Decrement, has_steps),
        (Operation::Confirm, is_entry),
        (Operation::Cancel, is_entry || node.role == Dialog),
        (Operation::Pick, is_row || matches!(node.role, MenuItem | Tab)),
        (Operation::Raise, is_frame),
        (Operation::ScrollToVisible, node.visible != node.bounds || node.visible.is_none()),
    ];
    offers.into_iter().filter(|(_, applies)| *applies && !node.disabled).map(|it| it.0).collect()
}
