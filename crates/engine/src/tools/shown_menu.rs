//! A menu that a status item, a dock item or a menu bar opens on screen. None outlives its call.

use std::time::Duration;

use platform::{AppErrand, Code, Error, Mode, Stop};
use protocol::results::Action;

use super::menu_path::picked;
use crate::Call;
use crate::action::{app_errand, describe_menu};
use crate::condition::poll;

/// How long a menu has to open when there is an item to pick in it, and when there may be none.
const OPENING: Duration = Duration::from_secs(2);
const GLANCE: Duration = Duration::from_millis(500);

/// Follows `path` through the menu that `action` may have opened, or lists and closes it.
pub fn visit(call: &Call, address: &str, path: &[String], action: &mut Action) {
    let Some(apps) = call.desktop.whole_apps() else { return };
    let patience = if path.is_empty() { GLANCE } else { OPENING };
    let shown = poll(call, None, patience, || apps.shown_menu(address, call.stop).ok()?);
    let menu = shown.ok().flatten();
    let listed = describe_menu(menu.iter().flatten().filter(|node| node.depth == 0));
    if path.is_empty() {
        action.details.context_menu = listed.or(action.details.context_menu.take());
    } else {
        let none =
            || Error::new(Code::MenuItemNotFound, "The item was pressed, and opened no menu.");
        let pick = menu.as_deref().ok_or_else(none).and_then(|menu| {
            app_errand(call, Mode::Background, &AppErrand::PickShown(picked(menu, path)?))
        });
        match pick {
            Ok(pick) => *action = pick,
            Err(error) => {
                action.details.context_menu = listed;
                action.doubt(error);
            }
        }
    }
    // Also after a cancel, so it has a deadline of its own.
    apps.dismiss_menu(address, &Stop::after(OPENING));
}
