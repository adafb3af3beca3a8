//! How a fake window logs input, and what the input does there.

use platform::{Button, NodeId, Point, Role, Window, WindowId};

use super::{Control, World};

/// Which control an input goes to.
pub enum Aim {
    Place(Point),
    Focus,
    Control(NodeId),
    Window,
}

/// What an input does to the control that it reaches.
pub enum Effect {
    None,
    Click(Button),
    /// Runs a menu's command, or opens a submenu.
    Pick,
    /// A tab among the characters moves the focus, and a line break presses Enter.
    Type(String),
    Paste,
    CloseMenus,
    Edit(Box<dyn FnOnce(&mut Control)>),
    ChooseFile(String),
}

impl World {
    /// Logs one input, and carries it out. A closed or blocked window logs it as reaching
    /// `something unseen`.
    pub(super) fn receive(&mut self, window: &Window, input: &str, aim: Aim, effect: Effect) {
        let is_blocked = self.blocker_of(window.id).is_some();
        let reached = self.find(window).filter(|_| !is_blocked).and_then(|window| {
            let id = match aim {
                Aim::Place(place) => window.at(place)?,
                Aim::Focus => window.focus.clone().unwrap_or(window.root.node.id.clone()),
                Aim::Control(id) => id,
                Aim::Window => window.root.node.id.clone(),
            };
            let words = in_words(&window.root.path_to(&|it| it.node.id == id)?);
            let document = window.document.as_ref().map(|name| format!(" in {name}"));
            Some((id, words + &document.unwrap_or_default()))
        });
        let words = reached.as_ref().map_or("something unseen", |(_, words)| words);
        self.log.push((window.id, format!("{input} > {words}")));
        if let Some((control, _)) = reached {
            self.carry_out(window.id, &control, effect);
        }
    }

    /// The window's app fetches the clipboard, and inserts its text at the focus.
    pub fn paste(&mut self, id: WindowId) {
        let pid = self.window(id).pid;
        let (text, window) = (self.clipboard.fetch(pid), self.window(id));
        if let Some(field) = window.focus.clone().and_then(|focus| window.by_id(&focus)) {
            field.insert(&text);
        }
    }

    fn carry_out(&mut self, id: WindowId, target: &NodeId, effect: Effect) {
        let window = self.window(id);
        let (pid, control) = (window.pid, window.by_id(target).unwrap());
        let (role, has_menu) = (control.node.role, !control.items.is_empty());
        let opener = match role {
            Role::Menu | Role::PopUpButton | Role::ComboBox => Button::Left,
            _ => Button::Right,
        };
        match effect {
            _ if control.node.disabled => {}
            Effect::Click(button) if has_menu && button == opener => {
                window.open_menus = vec![target.clone()];
            }
            Effect::Click(Button::Left) => {
                if control.node.focusable {
                    window.focus = Some(target.clone());
                }
                self.press(id, target);
            }
            Effect::Pick if has_menu => window.open_menus.push(target.clone()),
            Effect::Pick => {
                window.open_menus.clear();
                self.press(id, target);
            }
            Effect::Type(text) if role == Role::TextArea => control.insert(&text),
            Effect::Type(text) => {
                let typed = text.trim_end_matches(['\t', '\n']);
                if text.is_empty() || !typed.is_empty() {
                    control.insert(typed);
                }
                if text.ends_with('\t') {
                    self.move_focus(id, target);
                } else if role.is_pressable() && text.ends_with(['\n', ' ']) {
                    self.press(id, target);
                } else if text.ends_with('\n') {
                    let default = window.root.find(&|it| it.node.is_default);
                    default.map(|it| it.node.id.clone()).inspect(|button| self.press(id, button));
                }
            }
            Effect::Paste => {
                if !self.app(pid).defers_pastes {
                    self.paste(id);
                }
            }
            Effect::CloseMenus => window.open_menus.clear(),
            Effect::Edit(edit) if !control.is_stuck => edit(control),
            Effect::ChooseFile(path) => window.chosen_file = Some(path),
            Effect::None | Effect::Click(_) | Effect::Edit(_) => {}
        }
    }

    fn press(&mut self, id: WindowId, target: &NodeId) {
        let control = self.window(id).by_id(target).unwrap();
        if control.is_stuck {
            return;
        }
        control.node.checked = control.node.checked.map(|checked| !checked);
        if let Some(handler) = control.handler.clone() {
            handler(self);
        }
    }

    fn move_focus(&mut self, id: WindowId, from: &NodeId) {
        let window = self.window(id);
        let nodes = window.nodes();
        let later = nodes.iter().skip_while(|node| node.id != *from).skip(1);
        let next = later.chain(&nodes).find(|node| node.focusable && !node.disabled);
        window.focus = next.map(|node| node.id.clone());
    }
}

/// Names the last control of a path, and its row by the row's first text.
fn in_words(path: &[&Control]) -> String {
    let node = &path.last().unwrap().node;
    let row = path.iter().rfind(|it| matches!(it.node.role, Role::ListItem | Role::Row));
    let row = row.map(|row| format!(" of {}", row.cell_text())).unwrap_or_default();
    format!("{} {}", node.role, node.label).trim_end().to_owned() + &row
}
