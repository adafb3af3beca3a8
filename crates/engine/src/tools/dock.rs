//! `desktop_dock`: the desktop's own, or else pinned launchers and then the other running apps.

use platform::{
    App, AppCommand, AppControl, Code, DockItem, Error, Installed, Mode, Result, Task, WindowKind,
};
use protocol::Reply;
use protocol::args::{AppTarget, Dock};
use serde_json::{Value, json};

use super::{apps, launch};
use crate::action::{ActionLocks, reply, send_app_command, visit_shown_menu};
use crate::inventory::has_bundle_id;
use crate::text::{excerpt, listed, quoted, titled};
use crate::{Call, guard};

struct Item {
    title: String,
    installed: Option<Installed>,
    /// Its frontmost process.
    running: Option<App>,
}

pub fn dock(call: &Call, Dock { title, menu_item }: &Dock) -> Result<Reply> {
    if title.is_none() && menu_item.is_some() {
        return Err(Error::invalid("`menu_item` needs `title`."));
    }
    if let Some(apps) = call.desktop.app_control() {
        return own_dock(call, apps, title.as_deref(), menu_item.as_slice());
    }
    let items = items(call)?;
    let Some(title) = title else {
        return Ok(Reply::read(
            json!({ "items": items.iter().enumerate().map(describe).collect::<Value>() }),
        ));
    };
    let item = only(&items, title, |item| &item.title)?;
    match (item, menu_item) {
        (Item { installed: Some(app), .. }, Some(command)) => {
            let command = only(&app.commands, command, |command| command)?;
            launch::start(call, &app.program, Task::Command(command), true)
        }
        (Item { running: Some(App { process, .. }), .. }, None) => {
            let target = AppTarget {
                pid: process.pid,
                process_start_identity_decimal: process.started.to_string(),
            };
            apps::activate(call, &target)
        }
        (Item { installed: Some(app), .. }, None) => {
            launch::start(call, &app.program, Task::Run, true)
        }
        _ => Err(Error::new(Code::ItemNotFound, "The item has no menu.")),
    }
}

fn own_dock(
    call: &Call,
    apps: &dyn AppControl,
    title: Option<&str>,
    path: &[String],
) -> Result<Reply> {
    let items = apps.dock(call.stop)?;
    let Some(title) = title else {
        let row = |(index, item): (usize, &DockItem)| {
            json!({
                "index": index, "title": excerpt(&item.title, 200), "kind": item.kind,
                "is_running": item.running.is_some(), "bundle_id": item.bundle_id, "bounds": item.bounds,
            })
        };
        let rows: Value = items.iter().enumerate().map(row).collect();
        return Ok(Reply::read(json!({ "items": rows })));
    };
    let item = only(&items, title, |item| &item.title)?;
    call.caller.concerns(&item.title);
    let mut windows = Vec::new();
    if let Some(app) = &item.running {
        guard::refuse_protected(call, app)?;
        windows = call.desktop.windows()?;
        windows.retain(|window| window.app.process == app.process);
    }
    let mut locks = ActionLocks::take(call, &Vec::from_iter(windows.first()), Mode::Foreground)?;
    let command = if path.is_empty() {
        AppCommand::PressInDock(item)
    } else {
        AppCommand::ShowDockMenu(item)
    };
    let mut action =
        locks.spending(call, &windows, |session| send_app_command(call, session, &command))?;
    visit_shown_menu(call, &locks, &item.address, path, &mut action);
    Ok(reply(action, Value::Null))
}

fn only<'a, T>(items: &'a [T], title: &str, title_of: impl Fn(&T) -> &str) -> Result<&'a T> {
    let (code, why) = match titled(items, title, &title_of)[..] {
        [only] => return Ok(only),
        [] => (Code::ItemNotFound, "No item has"),
        _ => (Code::TargetAmbiguous, "Several items have"),
    };
    let hint = format!("The titles are {}.", listed(items.iter().map(title_of)));
    Err(Error::new(code, format!("{why} the title {}.", quoted(title))).with_hint(hint))
}

fn items(call: &Call) -> Result<Vec<Item>> {
    let pin =
        |app: Installed| Item { title: app.name.clone(), installed: Some(app), running: None };
    let mut items: Vec<_> = call.desktop.pinned().into_iter().map(pin).collect();
    for window in
        call.desktop.windows()?.into_iter().filter(|window| window.kind != WindowKind::Shell)
    {
        let app = window.app;
        let is_its = |item: &&mut Item| match (&item.installed, &item.running) {
            (Some(installed), _) => has_bundle_id(&app, &installed.bundle_id),
            (None, running) => running.as_ref().is_some_and(|it| it.name == app.name),
        };
        match items.iter_mut().find(is_its) {
            Some(item) => drop(item.running.get_or_insert(app)),
            None => {
                let installed = app.bundle_id.as_deref().and_then(|id| call.desktop.installed(id));
                items.push(Item { title: app.name.clone(), installed, running: Some(app) });
            }
        }
    }
    Ok(items)
}

fn describe((index, Item { title, installed, running }): (usize, &Item)) -> Value {
    let of_running = running.as_ref().and_then(|app| app.bundle_id.as_ref());
    json!({
        "index": index, "title": title, "kind": "application", "is_running": running.is_some(),
        "bundle_id": installed.as_ref().map(|app| &app.bundle_id).or(of_running),
        "menu_items": installed.as_ref().map_or(&[][..], |app| &app.commands),
    })
}
