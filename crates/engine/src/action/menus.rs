//! Menus that an action opens. They lie above the person's window, so none outlives its call.

use std::time::Duration;

use platform::{
    AppCommand, Code, Delivery, Desktop, Error, Gesture, InputSession, Mode, Node, Pause, Receipt,
    Result, Role, Window,
};
use protocol::results::{Action, ContextMenu, MenuItem, flag};
use protocol::timing::{MENU_CLOSE_LIMIT, MENU_OPEN_LIMIT, POSSIBLE_MENU_WAIT};

use super::command::send_app_command;
use super::locks::{ActionLocks, desktop_lane};
use super::menu_path::{descend, refuse_disabled, refuse_menu};
use crate::Call;
use crate::guard::Permission;
use crate::polling::poll;
use crate::text::excerpt;

const MAX_ITEMS: usize = 200;

/// What an action means to do about a menu.
#[derive(Default)]
pub struct MenuPlan {
    /// Whether the gesture is one that usually opens a menu.
    pub likely: bool,
    pub path: Vec<String>,
}

impl MenuPlan {
    pub fn is_expected(&self) -> bool {
        self.likely || !self.path.is_empty()
    }
}

/// Menus that are open on screen.
trait OpenMenus {
    fn session(&self) -> &InputSession;
    /// The innermost one, depth first as far as it describes its submenus.
    fn innermost(&self) -> Option<Vec<Node>>;
    /// Picks a command, or opens a submenu. Once that has left, it gives any doubt about its receipt.
    fn pick(&self, item: &Node) -> Result<Option<Error>>;
}

/// Follows the path through the menu that the gesture opened, if any, and closes what stays open.
/// Fails if it cannot close that.
pub fn visit(
    call: &Call,
    locks: &ActionLocks,
    window: &Window,
    plan: &MenuPlan,
    action: &mut Action,
) -> Result<()> {
    follow(call, Some(window), &WindowMenus { call, locks, window }, plan, action);
    match close(call.desktop, locks.session(), window, MENU_CLOSE_LIMIT) {
        // Only the person's own keyboard can reach it.
        Err(error) if error.code == Code::ForegroundRequired => {
            let _lane = desktop_lane(call)?;
            close(
                call.desktop,
                &call.engine.sender.begin(Mode::Foreground),
                window,
                MENU_CLOSE_LIMIT,
            )
        }
        closed => closed,
    }
}

/// As [`visit`], for the menu of a status item, a dock item or a menu bar at that address.
pub fn visit_shown(
    call: &Call,
    locks: &ActionLocks,
    address: &str,
    path: &[String],
    action: &mut Action,
) {
    let Some(apps) = call.desktop.app_control() else { return };
    let (session, plan) = (locks.session(), MenuPlan { likely: true, path: path.to_vec() });
    follow(call, None, &ShownMenus { call, session, address }, &plan, action);
    session.let_go(&call.desktop.stop_after(MENU_CLOSE_LIMIT), |permit| {
        apps.dismiss_menu(address, permit)
    });
}

/// Closes the window's menus, also after a cancel. An app has `patience` to say whether it has any.
pub fn close(
    desktop: &dyn Desktop,
    session: &InputSession,
    window: &Window,
    patience: Duration,
) -> Result<()> {
    match desktop.open_menus(window, &desktop.stop_after(patience)) {
        Ok(menus) if !menus.is_empty() => note_menu(desktop, session, window),
        // The back end may still free the person's keyboard from a frozen app's menu.
        Err(error) if matches!(error.code, Code::AppNotResponding | Code::Timeout) => {}
        _ => return Ok(()),
    }
    let stop = desktop.stop_after(MENU_CLOSE_LIMIT.min(4 * patience));
    match session.let_go(&stop, |permit| desktop.send(window, &Gesture::CloseMenus, permit)) {
        Delivery::Sent(_) => {
            desktop.settle(window, &stop);
            Ok(())
        }
        Delivery::NotSent(error)
        | Delivery::Unanswered(error)
        | Delivery::CutShort { error, .. } => Err(error),
    }
}

fn note_menu(desktop: &dyn Desktop, session: &InputSession, window: &Window) {
    if desktop.menus_take_devices(window, session.mode()) {
        session.note_menu();
    }
}

/// A path that is not followed to its end leaves the action cut short, with the last menu listed.
fn follow(
    call: &Call,
    window: Option<&Window>,
    menus: &dyn OpenMenus,
    plan: &MenuPlan,
    action: &mut Action,
) {
    // A submenu opens beside its parent, or slides in to take its place.
    let after = |parent: &[Node], timeout| {
        let is_new = |items: &Vec<Node>| {
            items.first().is_some_and(|first| parent.iter().all(|item| item.id != first.id))
        };
        let described = || match menus.innermost().filter(is_new) {
            None => menus.session().yield_to_person().err().map(Err),
            items => items.map(Ok),
        };
        poll(call, window, timeout, described)?.unwrap_or(Ok(Vec::new()))
    };
    let top = |items: &[Node]| describe(items.iter().filter(|item| item.depth == 0));
    if plan.path.is_empty() {
        let items = after(&[], if plan.likely { POSSIBLE_MENU_WAIT } else { Duration::ZERO });
        let listed = &mut action.details.context_menu;
        let both = listed.take().into_iter().chain(top(&items.unwrap_or_default()));
        *listed = both.max_by_key(|menu| menu.items.len());
        return;
    }
    let mut walk = || {
        let (mut items, mut rest) = (after(&[], MENU_OPEN_LIMIT)?, &plan.path[..]);
        loop {
            action.details.context_menu = top(&items);
            if rest.is_empty() {
                return Ok(None);
            } else if items.is_empty() {
                return Err(Error::new(Code::MenuItemNotFound, "no readable menu opened.")
                    .with_hint("Do not repeat it. Look at the window: desktop_click a choice that it now lists, or pick with desktop_key (down, then enter)."));
            }
            let is_last = rest.len() == 1;
            for item in items.iter_mut().filter(|item| item.may_be_menu && !is_last) {
                item.role = Role::Menu;
            }
            let (trail, below) = descend(&items, rest)?;
            refuse_disabled(&trail)?;
            if !below.is_empty() {
                refuse_menu(&trail, below, rest)?;
            }
            let item = trail.last().ok_or(Code::MenuItemNotFound)?;
            let doubt = menus.pick(item)?;
            if item.role != Role::Menu && item.may_be_menu {
                let opened = after(&items, Duration::ZERO)?;
                if !opened.is_empty() {
                    action.details.context_menu = top(&opened);
                    return Ok(doubt);
                }
            }
            if item.role != Role::Menu {
                action.details.context_menu = None;
                return Ok(doubt);
            }
            doubt.map_or(Ok(()), Err)?;
            rest = &rest[trail.len()..];
            items = after(&items, MENU_OPEN_LIMIT)?;
        }
    };
    match walk() {
        Ok(doubt) => doubt.into_iter().for_each(|error| action.mark_unknown(error)),
        Err(error) if error.code == Code::MenuItemNotFound => {
            let message = format!("The click was sent, but {}", error.message);
            action.cut_short(Error { message, ..error });
        }
        Err(error) => action.cut_short(error),
    }
}

struct WindowMenus<'a> {
    call: &'a Call<'a>,
    locks: &'a ActionLocks,
    window: &'a Window,
}

impl OpenMenus for WindowMenus<'_> {
    fn session(&self) -> &InputSession {
        self.locks.session()
    }

    fn innermost(&self) -> Option<Vec<Node>> {
        let items = self.call.desktop.open_menus(self.window, self.call.stop).ok()?.pop()?;
        note_menu(self.call.desktop, self.locks.session(), self.window);
        Some(items.into_iter().map(|item| Node { depth: 0, ..item }).collect())
    }

    fn pick(&self, item: &Node) -> Result<Option<Error>> {
        let Self { call, locks, window } = *self;
        if call.desktop.menus_take_devices(window, locks.session().mode()) {
            locks.session().await_pause(Pause::Everything, call.stop)?;
        }
        let checks = Permission::new(call, locks.session().mode());
        match locks.send(call, window, &Gesture::PickMenuItem(Box::new(item.clone())), &checks) {
            Delivery::Sent(Receipt { acknowledged: true }) => {}
            Delivery::Sent(_) => return Ok(Some(Code::DesktopActionUnverified.into())),
            Delivery::Unanswered(error) => return Ok(Some(error)),
            Delivery::NotSent(error) | Delivery::CutShort { error, .. } => return Err(error),
        }
        if item.role != Role::Menu {
            // Dismissing a menu that is closing by itself could hit what the item has opened.
            let _ = poll(call, Some(window), POSSIBLE_MENU_WAIT, || {
                self.innermost().is_none().then_some(())
            });
            call.desktop.settle(window, call.stop);
        }
        Ok(None)
    }
}

struct ShownMenus<'a> {
    call: &'a Call<'a>,
    session: &'a InputSession,
    address: &'a str,
}

impl OpenMenus for ShownMenus<'_> {
    fn session(&self) -> &InputSession {
        self.session
    }

    fn innermost(&self) -> Option<Vec<Node>> {
        self.call.desktop.app_control()?.shown_menu(self.address, self.call.stop).ok()?
    }

    fn pick(&self, item: &Node) -> Result<Option<Error>> {
        Ok(send_app_command(self.call, self.session, &AppCommand::PickShown(item))?
            .error()
            .cloned())
    }
}

/// A menu's items as a result lists them, without separators. None if there are no items.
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
