//! `desktop_dock`: the desktop's own, or else pinned launchers and then the other running apps.

use platform::{
    App, AppCommand, AppControl, Code, DockItem, Error, Installed, Mode, Result, Task, WindowKind,
};
use protocol::args::{AppTarget, Dock};
use protocol::results::{DockList, DockRow, ListOrAction};
use protocol::timing::FIRST_WINDOW_LIMIT;

use super::{apps, launch};
use crate::action::{ActionLocks, send_app_command, visit_shown_menu};
use crate::guard::Access;
use crate::inventory::has_bundle_id;
use crate::rules::{self, Rule, Scope};
use crate::text::{excerpt, listed, quoted, titled};
use crate::{Call, guard};

type DockResult = ListOrAction<DockList, apps::AppResult>;

/// A launcher or a running app, on a desktop without a dock of its own.
struct Launcher {
    title: String,
    installed: Option<Installed>,
    /// Its frontmost process.
    running: Option<App>,
}

pub fn dock(call: &Call, Dock { title, menu_item }: &Dock) -> Result<DockResult> {
    if title.is_none() && menu_item.is_some() {
        return Err(Error::invalid("`menu_item` needs `title`."));
    }
    if let Some(apps) = call.desktop.app_control() {
        return own_dock(call, apps, title.as_deref(), menu_item.as_slice());
    }
    let items = items(call)?;
    let Some(title) = title else {
        return Ok(ListOrAction::List(DockList {
            items: items.iter().enumerate().map(describe).collect(),
        }));
    };
    let item = only(&items, title, |item| &item.title)?;
    let result = match (item, menu_item) {
        (Launcher { installed: Some(app), .. }, Some(command)) => {
            let command = only(&app.commands, command, |command| command)?;
            launch::start(call, &app.program, Task::Command(command), true, FIRST_WINDOW_LIMIT)
        }
        (Launcher { running: Some(App { process, .. }), .. }, None) => {
            let target = AppTarget {
                pid: process.pid,
                process_start_identity_decimal: process.started.to_string(),
            };
            apps::activate(call, &target)
        }
        (Launcher { installed: Some(app), .. }, None) => launch::start(
            call,
            &app.program,
            Task::Run(&platform::Invocation::default()),
            true,
            FIRST_WINDOW_LIMIT,
        ),
        _ => Err(Error::new(Code::ItemNotFound, "The item has no menu.")),
    };
    result.map(ListOrAction::Action)
}

fn own_dock(
    call: &Call,
    apps: &dyn AppControl,
    title: Option<&str>,
    path: &[String],
) -> Result<DockResult> {
    let mut items = apps.dock(call.stop)?;
    // The dock does not say whose a minimised window is, and an app's menu there lists its windows.
    if rules::withholds_any(call)? {
        let told = rules::apps(call)?;
        items.retain(|item| {
            item.kind != platform::DockItemKind::MinimizedWindow
                && item
                    .running
                    .as_ref()
                    .is_none_or(|app| told.iter().any(|it| it.process == app.process))
        });
    }
    let Some(title) = title else {
        let row = |(index, item): (usize, &DockItem)| DockRow {
            index,
            title: excerpt(&item.title, 200),
            kind: item.kind,
            is_running: item.running.is_some(),
            bundle_id: item.bundle_id.clone(),
            menu_items: None,
            bounds: item.bounds,
        };
        return Ok(ListOrAction::List(DockList {
            items: items.iter().enumerate().map(row).collect(),
        }));
    };
    let item = only(&items, title, |item| &item.title)?;
    call.caller.concerns(&item.title);
    let mut windows = Vec::new();
    if let Some(app) = &item.running {
        guard::authorize_app(call, app, Access::Input)?;
        windows = rules::windows(call)?;
        windows.retain(|window| window.app.process == app.process);
    } else {
        let scope = match item.bundle_id.clone().map(platform::Program::BundleId) {
            Some(program) => Scope::Launch { program, opens_document: false },
            // A file or a folder opens in an app that is not known here.
            None => Scope::Command(item.title.clone()),
        };
        rules::admit(call, &[scope], Rule::Allow)?;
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
    Ok(ListOrAction::Action(action.into()))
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

fn items(call: &Call) -> Result<Vec<Launcher>> {
    let pin =
        |app: Installed| Launcher { title: app.name.clone(), installed: Some(app), running: None };
    let mut items: Vec<_> = call.desktop.pinned().into_iter().map(pin).collect();
    for window in
        rules::windows(call)?.into_iter().filter(|window| window.kind != WindowKind::Shell)
    {
        let app = window.app;
        let is_its = |item: &&mut Launcher| match (&item.installed, &item.running) {
            (Some(installed), _) => has_bundle_id(&app, &installed.bundle_id),
            (None, running) => running.as_ref().is_some_and(|it| it.name == app.name),
        };
        match items.iter_mut().find(is_its) {
            Some(item) => drop(item.running.get_or_insert(app)),
            None => {
                let installed = app.bundle_id.as_deref().and_then(|id| call.desktop.installed(id));
                items.push(Launcher { title: app.name.clone(), installed, running: Some(app) });
            }
        }
    }
    Ok(items)
}

fn describe((index, Launcher { title, installed, running }): (usize, &Launcher)) -> DockRow {
    let of_running = running.as_ref().and_then(|app| app.bundle_id.as_ref());
    DockRow {
        index,
        title: title.clone(),
        kind: platform::DockItemKind::Application,
        is_running: running.is_some(),
        bundle_id: installed.as_ref().map(|app| &app.bundle_id).or(of_running).cloned(),
        menu_items: Some(installed.as_ref().map(|app| app.commands.clone()).unwrap_or_default()),
        bounds: None,
    }
}
