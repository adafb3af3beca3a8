//! The app that most tests use: a form behind the person's own window.

use platform::WindowId;

use crate::agent::Agent;
use crate::fake::*;

pub const PID: u32 = 1;
pub const FORM: WindowId = 1;
pub const DIALOG: WindowId = 2;
pub const THEIR_PID: u32 = 9;
pub const THEIRS: WindowId = 9;

/// What the log says about a click on Count.
pub const COUNTED: &str = "click > button Count";

/// Starts an agent on a desktop with the form, whose Name field has the focus.
pub fn agent() -> Agent {
    agent_with(controls())
}

/// Starts an agent on a desktop whose form has these controls.
pub fn agent_with(controls: impl IntoIterator<Item = Control>) -> Agent {
    Agent::new(|world| {
        world.open(FakeWindow::new(PID, FORM, "Form", controls));
        world.open(FakeWindow::new(THEIR_PID, THEIRS, "Diary", []));
        world.front = Some(THEIRS);
    })
}

pub fn controls() -> [Control; 8] {
    [
        field("Name", ""),
        text_area("Notes", ""),
        password_field("Password"),
        button("Count").on_press(count),
        button("Other"),
        button("Ask").on_press(ask),
        checkbox("Express", false),
        label("Count: 0").named("total"),
    ]
}

fn count(world: &mut World) {
    let total = world.control("total");
    let so_far: u32 = total.node.label.trim_start_matches("Count: ").parse().unwrap();
    total.relabel(&format!("Count: {}", so_far + 1));
}

/// Opens a modal dialog that asks for a name. Its OK button puts the name into the form's title.
pub fn ask(world: &mut World) {
    let accept = |world: &mut World| {
        world.window(FORM).title = world.text("New name");
        world.close(DIALOG);
    };
    let controls = [
        label("New name?"),
        field("New name", "old"),
        button("Cancel").on_press(|world| world.close(DIALOG)),
        button("OK").with(|it| it.is_default = true).on_press(accept),
    ];
    world.open(FakeWindow::new(PID, DIALOG, "Rename", controls).modal_over(FORM));
}
