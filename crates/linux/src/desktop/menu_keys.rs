//! Menus whose place the display server does not tell, and items that are out of view. They
//! are worked with the keyboard.

use std::time::Instant;

use platform::timing::{MENU_PAGE_LIMIT, MENU_REACTION_LIMIT, SUGGESTION_GUARD_TIME};
use platform::{Code, Error, NamedKey, Node, NodeId, Role};

use super::FOCUS_POLL;
use super::controls::named;
use super::gestures::{ANSWERED, SendResult, Sending};
use super::menus::stayed_open;
use crate::toolkit::DrawnMenus;

/// From this many items on, a page key is tried.
const FAR: usize = 16;

impl Sending<'_> {
    /// Moves the highlight key by key, and presses Enter only once the app reports it there.
    pub fn pick_by_keys(self, item: &Node) -> SendResult {
        self.ensure_keys_reach()?;
        let began = Instant::now();
        let menus = self.desktop.menus(self.window, self.stop)?;
        let place = |items: &[Node], id: &NodeId| items.iter().position(|it| it.id == *id);
        let found = menus.last().and_then(|items| Some((items, place(items, &item.id)?)));
        let (items, goal) = found.ok_or(Code::ElementNotFound)?;
        let highlight = || {
            let app = self.desktop.atspi.reader(self.window, self.stop)?;
            Ok::<_, Error>(app.highlighted(items)?.and_then(|id| place(items, &id)))
        };
        let (mut at, mut far) = (highlight()?, FAR);
        for _ in 0..=items.len() {
            if at == Some(goal) {
                if self.toolkit()?.menus.drawn == DrawnMenus::Suggestions {
                    self.stop.pause(SUGGESTION_GUARD_TIME.saturating_sub(began.elapsed()))?;
                }
                let key = if item.role == Role::Menu { NamedKey::Right } else { NamedKey::Enter };
                return self.press(&named(key));
            }
            let pages = at.is_some_and(|at| at.abs_diff(goal) > far);
            let key = match (at > Some(goal), pages) {
                (true, true) => NamedKey::PageUp,
                (true, false) => NamedKey::Up,
                (false, true) => NamedKey::PageDown,
                (false, false) => NamedKey::Down,
            };
            self.press(&named(key))?;
            let limit = if pages { MENU_PAGE_LIMIT } else { MENU_REACTION_LIMIT };
            let (before, patience) = (at, self.stop.within(limit));
            loop {
                at = highlight()?;
                if at != before || patience.pause(FOCUS_POLL).is_err() {
                    break;
                }
            }
            if pages {
                // Another page pays only if it ends nearer than it began.
                let page = at.zip(before).map_or(0, |(now, was)| now.abs_diff(was));
                far = if page == 0 { usize::MAX } else { far.max(page / 2) };
            } else if at == before {
                break;
            }
        }
        let message = "the menu did not move its highlight to that item, so none was picked.";
        Err(Error::new(Code::MenuItemNotFound, message))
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
