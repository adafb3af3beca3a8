//! Menus whose place the display server does not tell, and items that are out of view. They
//! are worked with the keyboard.

use std::time::Instant;

use platform::timing::{MENU_HIGHLIGHT_LIMIT, MENU_REACTION_LIMIT, SUGGESTION_GUARD_TIME};
use platform::{Code, Error, Mode, NamedKey, Node, NodeId, Point, Result, Role};

use super::FOCUS_POLL;
use super::controls::named;
use super::gestures::{ANSWERED, SendResult, Sending};
use super::highlight::Highlight;
use super::menus::stayed_open;
use crate::toolkit::DrawnMenus;

const OFF_SCREEN: Point = Point { x: -100_000, y: -100_000 };

impl Sending<'_> {
    /// Moves the highlight key by key, and presses Enter only once the app reports it there.
    pub fn pick_by_keys(self, item: &Node) -> SendResult {
        self.ensure_keys_reach()?;
        let began = Instant::now();
        let menus = self.desktop.menus(self.window, self.stop)?;
        let place = |items: &[Node], id: &NodeId| items.iter().position(|it| it.id == *id);
        let found = menus.last().and_then(|items| Some((items, place(items, &item.id)?)));
        let (items, goal) = found.ok_or(Code::ElementNotFound)?;
        let read = || {
            let app = self.desktop.atspi.reader(self.window, self.stop)?;
            Ok(app.highlighted(items)?.and_then(|id| place(items, &id)))
        };
        let press = |key| self.press(&named(key)).map(drop);
        let highlight = Highlight { read: &read, press: &press, stop: self.stop };
        let mut at = read()?;
        if at.is_none() && self.may_need_pointer()? {
            // The places are not exact, and a disabled item takes no highlight. Any other will do.
            for area in items.iter().filter_map(|it| it.visible) {
                self.hover_at(area.center())?;
                if highlight.await_move(None, MENU_HIGHLIGHT_LIMIT)?.is_some() {
                    break;
                }
            }
            // A pointer that stayed would move the highlight when a submenu slides under it.
            self.hover_at(OFF_SCREEN)?;
            at = read()?;
        }
        if !highlight.move_to(goal, items.len(), at)? {
            let message = "the menu did not move its highlight to that item, so none was picked.";
            return Err(Error::new(Code::MenuItemNotFound, message));
        }
        if self.toolkit()?.menus.drawn == DrawnMenus::Suggestions {
            self.stop.pause(SUGGESTION_GUARD_TIME.saturating_sub(began.elapsed()))?;
        }
        self.press(&named(if item.role == Role::Menu { NamedKey::Right } else { NamedKey::Enter }))
    }

    /// Whether keys alone may reach no item of an open menu, and a relay's pointer can.
    fn may_need_pointer(self) -> Result<bool> {
        let is_relayed = self.mode == Mode::Background
            && self.desktop.server.popup_windows(self.window).is_none();
        Ok(is_relayed && self.toolkit()?.menus.may_lose_keys)
    }

    /// Closes the open menus with one Escape at a time, since one too many would reach the window
    /// and could close it.
    pub fn close_shown_menus(self) -> SendResult {
        let Self { desktop, window, stop, .. } = self;
        let count = || desktop.menus(window, stop).map(|menus| menus.len());
        if count()? > 0 && !desktop.server.reaches_in_background(window) {
            self.permit.bring_forward(window)?;
        }
        let mut open = count()?;
        while open > 0 {
            self.leave_menu_bar()?;
            self.press(&named(NamedKey::Escape))?;
            let (before, patience) = (open, stop.within(MENU_REACTION_LIMIT));
            while open >= before {
                patience.pause(FOCUS_POLL).map_err(|_| stayed_open())?;
                open = count()?;
            }
        }
        Ok(ANSWERED)
    }
}
