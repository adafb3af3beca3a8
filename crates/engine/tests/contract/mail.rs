//! A mail app for the fake desktop, and the changes that can meet an action on it.

use platform::{Role, WindowId};

use crate::fake::*;

const PID: u32 = 1;
pub const MAIN: WindowId = 1;
/// It asks a question, and is not modal.
pub const QUESTION: WindowId = 2;
/// Another window of the app, for an action that keeps the app's lane.
pub const PALETTE: WindowId = 3;
const ALERT: WindowId = 4;
/// The window of the person's own app.
pub const DIARY: WindowId = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    None,
    /// A clock, a counter and a progress bar go on, and the title gets a modified mark.
    Tick,
    /// Every button stands for something else.
    Relabel,
    /// The rows keep their controls, and show other people.
    Resort,
    OpenDialog,
    /// The same controls show another document, or ask another question.
    SwitchDocument,
    Close,
}

/// Opens the app's windows behind the person's. The list has a row for each of `people`.
pub fn open(world: &mut World, people: &[&str]) {
    let tab = |name| Control::new(Role::Tab, name).with(|it| it.selected = Some(name == "Draft"));
    let row = |(index, name): (usize, &&str)| {
        vec![label(name), button("Delete").named(&format!("delete{index}"))]
    };
    let status = || Control::new(Role::StatusBar, "").holding([label("Idle")]);
    let question = |text| [label(text), button("No"), button("Yes"), status()];
    let main = [
        Control::new(Role::TabGroup, "").holding([tab("Draft"), tab("Thesis")]),
        field("To", ""),
        field("Subject", ""),
        list("People", people.iter().enumerate().map(row)),
        button("Send"),
        password_field("Password"),
        label("10:42"),
        label("2 new"),
        slider("", 100.0).named("progress").with(|it| it.role = Role::ProgressBar),
        status(),
    ];
    world.open(FakeWindow::new(PID, MAIN, "Draft - Mail", main));
    world.open(FakeWindow::new(PID, QUESTION, "Question", question("Save the draft?")).dialog());
    world.open(FakeWindow::new(PID, PALETTE, "Palette", question("Elsewhere")));
    world.open(FakeWindow::new(PID + 1, DIARY, "Diary", []));
    world.window(MAIN).document = Some("Draft".into());
    world.window(QUESTION).document = Some("Save the draft?".into());
    (world.front, world.batch) = (Some(DIARY), 2);
}

/// Has the status bars say `Touched`.
pub fn show_touched(world: &mut World) {
    for id in [MAIN, QUESTION] {
        if world.is_open(id) {
            world.window(id).control("Idle").relabel("Touched");
        }
    }
}

impl Change {
    pub fn apply(self, world: &mut World) {
        match self {
            Self::None => {}
            Self::Tick => {
                world.control("10:42").relabel("10:43");
                world.control("2 new").relabel("3 new");
                world.control("progress").scale.as_mut().unwrap().now += 10.0;
                world.window(MAIN).title.insert_str(0, "(3) *");
            }
            Self::Relabel => {
                for (name, other) in [("Send", "Discard"), ("No", "Always"), ("Yes", "Never")] {
                    world.control(name).relabel(other);
                }
                let rows = &mut world.control("People").children;
                rows.iter_mut().for_each(|row| row.children[1].relabel("Block"));
            }
            Self::Resort => {
                let rows = &mut world.control("People").children;
                let mut names =
                    Vec::from_iter(rows.iter().map(|it| it.children[0].node.label.clone()));
                names.rotate_left(1);
                rows.iter_mut().zip(names).for_each(|(row, name)| row.children[0].relabel(&name));
            }
            Self::OpenDialog => {
                let alert = FakeWindow::new(PID, ALERT, "Warning", [button("OK")]).dialog();
                world.open(alert.with(|it| it.is_modal = true));
            }
            Self::SwitchDocument => {
                world.control("Draft").node.selected = Some(false);
                world.control("Thesis").node.selected = Some(true);
                world.control("Save the draft?").relabel("Erase the disk?");
                world.window(MAIN).title = "Thesis - Mail".into();
                world.window(MAIN).document = Some("Thesis".into());
                world.window(QUESTION).document = Some("Erase the disk?".into());
            }
            Self::Close => [MAIN, QUESTION].into_iter().for_each(|id| world.close(id)),
        }
    }
}
