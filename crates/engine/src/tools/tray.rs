//! `desktop_menubar_items` and `desktop_menubar_click`.

use platform::{Code, Error, Mode, Result, ShellCommand, StatusItem};
use protocol::Outcome;
use protocol::args::MenubarClick;
use protocol::results::{
    Action, ActionResult, ItemTarget, StatusItemDetails, StatusItemList, StatusItemOrder,
    StatusItemRow,
};

use crate::action::menu_path::picked;
use crate::action::{ActionLocks, describe_menu, send_shell_command_in, visit_shown_menu};
use crate::guard::Access;
use crate::inventory::app_target;
use crate::text::excerpt;
use crate::{Call, guard, rules, target};

pub fn items(call: &Call) -> Result<StatusItemList> {
    let all = call.desktop.status_items()?;
    let is_told = |(_, item): &(usize, &StatusItem)| rules::may_see_app(call, &item.owner);
    let items = all.iter().enumerate().filter(is_told).map(describe).collect();
    Ok(StatusItemList { items, order: StatusItemOrder::OldestAppFirst })
}

fn describe((index, item): (usize, &StatusItem)) -> StatusItemRow {
    StatusItemRow {
        index,
        title: excerpt(&item.title, 200),
        identifier: excerpt(&item.identifier, 200),
        owner_name: item.owner.name.clone(),
        bundle_id: item.owner.bundle_id.clone(),
        pid: item.owner.process.pid,
        is_visible: item.is_visible,
        source: item.source,
        target: ItemTarget { app: app_target(item.owner.process), index },
        bounds: item.bounds,
    }
}

pub fn click(
    call: &Call,
    MenubarClick { target, menu_path }: &MenubarClick,
) -> Result<ActionResult<StatusItemDetails>> {
    let (process, items) = (target::process(call, &target.app)?, call.desktop.status_items()?);
    let item =
        items.get(target.index).filter(|item| item.owner.process == process && item.is_visible);
    let item = item.ok_or_else(|| {
        Error::new(Code::TargetStale, "That app shows no status item at that index.")
            .with_hint("Call desktop_menubar_items.")
    })?;
    guard::authorize_app(call, &item.owner, Access::Look)?;
    if item.is_ours {
        return Err(Error::new(Code::SelfTargetRefused, "The item is Desktop Tools' own."));
    }
    guard::authorize_app(call, &item.owner, Access::Input)?;
    let mut windows = call.desktop.windows()?;
    windows.retain(|window| window.app.process == process);
    let mut locks = ActionLocks::take(call, &Vec::from_iter(&windows), Mode::Background)?;
    let menu = call.desktop.status_menu(item);
    let mut send = |what: &ShellCommand| {
        locks.spending(call, &windows, |session| send_shell_command_in(call, session, what))
    };
    let pops_up = item.makes_menu_on_press;
    let sent = if !menu_path.is_empty() && !pops_up {
        let menu = menu.as_ref().map_err(Error::clone)?;
        send(&ShellCommand::PickFromItem(item, picked(menu, menu_path)?))
    } else if item.is_menu {
        Err(Code::Unsupported.into())
    } else {
        send(&ShellCommand::ActivateItem(item))
    };
    let mut action = match sent {
        Ok(action) => action,
        Err(error) if error.code == Code::Unsupported => {
            let error = Error::new(Code::Unsupported, "The item has only a menu.")
                .with_hint("Call again with `menu_path`, from the titles in `context_menu.items`.");
            Action::refused(error)
        }
        Err(error) => return Err(error),
    };
    if menu_path.is_empty() {
        action.details.context_menu =
            describe_menu(menu.iter().flatten().filter(|node| node.depth == 0));
    }
    if pops_up && action.outcome() != Outcome::Refused {
        visit_shown_menu(call, &locks, &item.address, menu_path, &mut action);
    }
    let details = StatusItemDetails { item: describe((target.index, item)) };
    Ok(ActionResult::new(action, Some(details), None))
}
