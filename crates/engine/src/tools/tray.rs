//! `desktop_menubar_items` and `desktop_menubar_click`.

use platform::{Code, Errand, Error, Mode, Result, StatusItem};
use protocol::args::MenubarClick;
use protocol::results::Action;
use protocol::{Evidence, Outcome, Reply};
use serde_json::{Value, json};

use super::menu_bar::command;
use crate::action::{Turn, describe_menu, errand, reply};
use crate::inventory::app_target;
use crate::text::excerpt;
use crate::{Call, target};

pub fn items(call: &Call) -> Result<Reply> {
    let items: Value = call.desktop.status_items()?.iter().enumerate().map(describe).collect();
    Ok(Reply::read(json!({ "items": items, "order": "oldest_app_first" })))
}

fn describe((index, item): (usize, &StatusItem)) -> Value {
    let mut target = json!(app_target(item.owner.process));
    target["index"] = json!(index);
    json!({
        "index": index, "title": excerpt(&item.title, 200), "identifier": excerpt(&item.identifier, 200),
        "owner_name": item.owner.name, "bundle_id": item.owner.bundle_id, "pid": item.owner.process.pid,
        "is_visible": item.is_visible, "source": "status_notifier", "target": target,
    })
}

pub fn click(call: &Call, MenubarClick { target, menu_path }: &MenubarClick) -> Result<Reply> {
    let (process, items) = (target::process(call, &target.app)?, call.desktop.status_items()?);
    let item =
        items.get(target.index).filter(|item| item.owner.process == process && item.is_visible);
    let item = item.ok_or_else(|| {
        Error::new(Code::TargetStale, "That app shows no status item at that index.")
            .with_hint("Call desktop_menubar_items.")
    })?;
    call.caller.concerns(&item.owner.name);
    if item.is_ours {
        return Err(Error::new(Code::SelfTargetRefused, "The item is Desktop Tools' own."));
    }
    let mut windows = call.desktop.windows()?;
    windows.retain(|window| window.app.process == process);
    let mut turn = Turn::take(call, &Vec::from_iter(&windows), Mode::Background)?;
    let menu = call.desktop.status_menu(item);
    let mut send = |what: &Errand| {
        let spent = windows.iter().try_for_each(|window| turn.spend(call, window));
        spent.and_then(|()| errand(call, Mode::Background, what)).inspect_err(|_| turn.withdraw())
    };
    let sent = if !menu_path.is_empty() {
        let trail = command(menu.as_ref().map_err(Error::clone)?, menu_path)?;
        let picked = trail.get(menu_path.len() - 1).ok_or(Code::MenuItemNotFound)?;
        send(&Errand::PickFromItem(item, picked))
    } else if item.is_menu {
        Err(Code::Unsupported.into())
    } else {
        send(&Errand::ActivateItem(item))
    };
    let mut action = match sent {
        Ok(action) => action,
        Err(error) if error.code == Code::Unsupported => {
            let error = Error::new(Code::Unsupported, "The item has only a menu.")
                .with_hint("Call again with `menu_path`, from the titles in `context_menu.items`.");
            Action::new(Outcome::Refused, Evidence::None, Some(error))
        }
        Err(error) => return Err(error),
    };
    if menu_path.is_empty() {
        action.details.context_menu =
            describe_menu(menu.iter().flatten().filter(|node| node.depth == 0));
    }
    action.details.set("item", describe((target.index, item)));
    Ok(reply(action, Value::Null))
}
