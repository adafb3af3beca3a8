//! Menus that an action opens. They lie above the person's window, so none outlives its call.

use std::time::Duration;

use platform::{Code, Error, Gesture, Node, Receipt, Result, Role, SendError, Stop};
use protocol::results::{ContextMenu, MenuItem, flag};

use super::turn::Permit;
use crate::Call;
use crate::condition::poll;
use crate::text::{excerpt, quoted, titled};

/// How long a menu has to open when there is an item to pick in it, and when there may be none.
const OPENING: Duration = Duration::from_secs(3);
const GLANCE: Duration = Duration::from_millis(500);
const CLOSING: Duration = Duration::from_secs(3);
const MAX_ITEMS: usize = 200;

/// What an action means to do about a menu.
#[derive(Default)]
pub struct MenuPlan {
    /// Whether the gesture is one that usually opens a menu.
    pub likely: bool,
    pub path: Vec<String>,
}

#[derive(Default)]
pub struct MenuVisit {
    /// The innermost menu that was open, unless an item of it was picked.
    pub listed: Option<ContextMenu>,
    /// Why the path was not followed to its end.
    pub failure: Option<Error>,
}

/// Follows the path through the menu that the gesture opened, if any, and closes what stays open.
pub fn visit(call: &Call, permit: &Permit, plan: &MenuPlan) -> MenuVisit {
    let mut visit = MenuVisit::default();
    visit.failure = follow(call, permit, plan, &mut visit.listed).err();
    close(permit);
    visit
}

/// Also after a cancel, so it has a deadline of its own.
pub fn close(permit: &Permit) {
    let stop = Stop::after(CLOSING);
    if permit.desktop().open_menus(permit.window(), &stop).is_ok_and(|menus| !menus.is_empty()) {
        permit.close_menus(&stop);
        permit.desktop().settle(permit.window(), &stop);
    }
}

fn follow(
    call: &Call,
    permit: &Permit,
    plan: &MenuPlan,
    listed: &mut Option<ContextMenu>,
) -> Result<()> {
    let window = permit.window();
    let open = || call.desktop.open_menus(window, call.stop).unwrap_or_default();
    // A submenu opens beside its parent, or slides in to take its place.
    let items_after = |parent: &[Node], timeout| {
        let is_new = |items: &Vec<Node>| {
            items.first().is_some_and(|first| parent.iter().all(|item| item.id != first.id))
        };
        let described = || open().pop().filter(is_new);
        poll(call, Some(window), timeout, described).map(Option::unwrap_or_default)
    };
    let timeout = match (plan.path.is_empty(), plan.likely) {
        (false, _) => OPENING,
        (true, true) => GLANCE,
        (true, false) => Duration::ZERO,
    };
    let mut items = match items_after(&[], timeout) {
        Err(_) if plan.path.is_empty() => return Ok(()),
        items => items?,
    };
    *listed = describe(&items);
    for (level, title) in plan.path.iter().enumerate() {
        let item = find(&items, title)?;
        let (has_submenu, is_last) = (item.role == Role::Menu, level + 1 == plan.path.len());
        if !has_submenu && !is_last {
            return Err(not_found(title, "has no submenu"));
        }
        match permit.send(&Gesture::PickMenuItem(Box::new(item.clone())), call.stop) {
            Ok(Receipt { acknowledged: true, .. }) => {}
            Ok(_) => return Err(Code::DesktopActionUnverified.into()),
            Err(SendError::NotSent(error) | SendError::MaybeSent { error, .. }) => {
                return Err(error);
            }
        }
        if has_submenu {
            items = items_after(&items, OPENING)?;
            *listed = describe(&items);
        } else {
            *listed = None;
            // Dismissing a menu that is closing by itself could hit what the item has opened.
            let _ = poll(call, Some(window), GLANCE, || open().is_empty().then_some(()));
            call.desktop.settle(window, call.stop);
        }
    }
    Ok(())
}

fn find<'a>(items: &'a [Node], title: &str) -> Result<&'a Node> {
    match titled(items, title, |item| &item.label)[..] {
        [item] if item.disabled => Err(not_found(title, "is disabled")),
        [item] => Ok(item),
        [] if items.is_empty() => {
            Err(not_found(title, "was not found, as no readable menu opened"))
        }
        [] => Err(not_found(title, "is not in the menu")),
        _ => Err(not_found(title, "is in the menu more than once")),
    }
}

fn not_found(title: &str, why: &str) -> Error {
    let message = format!("The click was sent, but {} {why}.", quoted(&excerpt(title, 100)));
    Error::new(Code::MenuItemNotFound, message)
}

pub fn describe<'a>(items: impl IntoIterator<Item = &'a Node>) -> Option<ContextMenu> {
    let described = |item: &Node| MenuItem {
        title: excerpt(&item.label, 500),
        enabled: item.disabled.then_some(false),
        checked: item.checked,
        submenu: flag(item.role == Role::Menu),
    };
    let mut titled = items.into_iter().filter(|item| item.role != Role::Separator);
    let items: Vec<_> = titled.by_ref().take(MAX_ITEMS).map(described).collect();
    let omitted = Some(titled.count()).filter(|count| *count > 0);
    (!items.is_empty()).then_some(ContextMenu { items, omitted })
}
