//! Open menus: an X server knows their windows, and accessibility their items.

use std::time::Duration;

use platform::{Chord, Code, Error, Key, NamedKey, Node, Result, Role, SendError, Stop, Window};

use super::LinuxDesktop;
use super::gestures::{ANSWERED, Sending, Sent};
use crate::action::{Action, Aim};

/// How long a menu may take to open or close.
pub const MENU_LIMIT: Duration = Duration::from_millis(1500);

impl LinuxDesktop {
    pub(super) fn menus(&self, window: &Window, stop: &Stop) -> Result<Vec<Vec<Node>>> {
        let Some(aiming) = self.server.aiming() else {
            return self.atspi.shown_menus(window, stop);
        };
        let popups = aiming.popups(window.app.process.pid)?;
        let places: Vec<_> = popups.iter().map(|popup| popup.bounds).collect();
        if places.is_empty() {
            return Ok(Vec::new());
        }
        match self.atspi.reader(window, stop).and_then(|mut reader| reader.menu_items(&places)) {
            Err(error) if error.code == Code::NoAccessibilityTree => {
                Ok(vec![Vec::new(); places.len()])
            }
            menus => menus,
        }
    }
}

impl Sending<'_> {
    pub fn pick(self, item: &Node) -> Sent {
        let Some(server) = self.desktop.server.aiming() else { return self.pick_by_keys(item) };
        let pid = self.window.app.process.pid;
        let refusal = |code: Code| SendError::NotSent(code.into());
        let point = item.visible.ok_or_else(|| refusal(Code::ElementOffScreen))?.center();
        let popups = server.popups(pid).map_err(SendError::NotSent)?;
        let level = popups.iter().rposition(|popup| popup.bounds.contains(point));
        let level = level.ok_or_else(|| refusal(Code::ElementNotFound))?;
        let aim = Aim { point, popup: Some(popups[level]), counts_each_click: true };
        let receipt = self.events(&Action::Click { aim, button: 1, count: 1, modifiers: &[] })?;
        // Some items leave their menu open, which whoever asks next will see.
        let has_reacted = |open| if item.role == Role::Menu { open > level + 1 } else { open == 0 };
        server.await_popups(pid, &has_reacted, &self.stop.within(MENU_LIMIT));
        Ok(receipt)
    }

    /// One Escape at a time, since one too many would reach the window and could close it.
    pub fn close_menus(self) -> Sent {
        let Some(server) = self.desktop.server.aiming() else { return self.close_shown_menus() };
        let pid = self.window.app.process.pid;
        let escape = [Chord { key: Key::Named(NamedKey::Escape), modifiers: Vec::new() }];
        let mut receipt = None;
        loop {
            let after =
                |error| if receipt.is_some() { SendError::after_input(error) } else { error };
            let open = server.popups(pid).map_err(|error| after(SendError::NotSent(error)))?.len();
            if open == 0 {
                return Ok(receipt.unwrap_or(ANSWERED));
            }
            receipt = Some(self.events(&Action::Chords(&escape)).map_err(after)?);
            if !server.await_popups(pid, &|now| now < open, &self.stop.within(MENU_LIMIT)) {
                return Err(stayed_open());
            }
        }
    }
}

pub fn stayed_open() -> SendError {
    SendError::maybe_sent(Error::new(Code::DesktopActionUnverified, "A menu stayed open."))
}
