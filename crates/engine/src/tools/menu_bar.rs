//! `desktop_menus` and `desktop_menu`.

use std::time::Duration;

use platform::{
    AppCommand, AppControl, Code, Error, Gesture, Mode, Node, Presence, Result, Role, Tree, Window,
};
use protocol::args::{AnyTarget, Menu, Menus};
use protocol::results::{
    ActionResult, Completeness, CreatedWindows, MenuFilter, MenuList, MenuOwner, MenuRow,
    MenuRowKind, Output,
};
use protocol::timing::DIALOG_OPEN_LIMIT;
use protocol::{Outcome, Rendering};

use super::pointer::click_on;
use super::system_keyboard::refuse_password_field;
use crate::action::menu_path::{command, descend, leaf};
use crate::action::secrets::{may_paste, refuse_command_for_password_field};
use crate::action::{
    ActionLocks, MenuPlan, Plan, perform, refuse_blocked, send_app_command, visit_shown_menu,
};
use crate::guard::Access;
use crate::inventory::{Survey, app_target, window_target};
use crate::observe::unavailable;
use crate::polling::poll;
use crate::text::excerpt;
use crate::{Call, guard, target};

const MOST_ROWS: usize = 500;

pub fn menus(call: &Call, arguments: &Menus) -> Result<Output<MenuList>> {
    let (app, target, bar, unfilled_warning) = match call.desktop.app_control() {
        Some(apps) => {
            let (app, _) = target::app(call, &arguments.target.app)?;
            let bar = apps.app_menu(&app, call.stop)?;
            let warning = "Some menus are empty, or are filled only as they open.";
            (app.clone(), MenuOwner::App(app_target(app.process)), bar, warning)
        }
        None => {
            let (window, bar) = find_bar(call, &arguments.target)?;
            let warning = "Some menus are filled only as they open; desktop_click lists one.";
            (window.app.clone(), MenuOwner::Window(window_target(&window)), bar, warning)
        }
    };
    let (trail, below) = descend(&bar.nodes, &arguments.path)?;
    let mut path: Vec<_> = trail.iter().map(|node| node.label.as_str()).collect();
    let shown = trail.last().copied().into_iter().chain(below);
    let mut rows = Vec::new();
    for node in shown {
        path.truncate(node.depth);
        path.push(&node.label);
        rows.push(describe(node, &path));
    }
    let count = rows.len();
    rows.truncate(MOST_ROWS);
    let warning = if count > MOST_ROWS {
        Some(format!("{} rows are left out; reach them with `path`.", count - MOST_ROWS))
    } else {
        (bar.unread > 0).then(|| unfilled_warning.to_owned())
    };
    let is_inactive = |apps: &dyn AppControl| apps.app_states().active != Some(app.process);
    let outline =
        (call.rendering == Rendering::Outline).then(|| super::menu_outline::outline(&rows));
    let result = MenuList {
        target,
        menus: rows,
        native_row_count: bar.nodes.len(),
        native_completeness: Completeness::of(warning.is_none()),
        filter: (!arguments.path.is_empty()).then(|| MenuFilter { path: arguments.path.clone() }),
        warnings: warning.map(|warning| vec![warning]),
        note: (call.desktop.app_control().is_some_and(is_inactive)).then_some(
            "An app in the background may list as disabled what desktop_menu can choose.",
        ),
        application_name: app.name,
        bundle_id: app.bundle_id,
    };
    Ok(Output { result, outline, image: None })
}

fn describe(node: &Node, path: &[&str]) -> MenuRow {
    MenuRow {
        path: path.iter().map(|title| excerpt(title, 512)).collect(),
        kind: match node.role {
            Role::Menu => MenuRowKind::Menu,
            Role::Separator => MenuRowKind::Separator,
            _ => MenuRowKind::Item,
        },
        shortcut: Some(node.shortcut.clone()).filter(|keys| !keys.is_empty()),
        enabled: (node.role != Role::Separator).then_some(!node.disabled),
        checked: node.checked,
    }
}

pub fn menu(call: &Call, arguments: &Menu) -> Result<ActionResult> {
    for window in target::windows(call, &arguments.target)? {
        guard::authorize(call, &window, Access::Unchecked)?;
    }
    match call.desktop.app_control() {
        Some(apps) => pick_for_app(call, apps, arguments),
        None => pick_in_window(call, arguments),
    }
}

fn pick_for_app(call: &Call, apps: &dyn AppControl, arguments: &Menu) -> Result<ActionResult> {
    let mode = if arguments.foreground { Mode::Foreground } else { Mode::Background };
    call.caller.may_send(mode)?;
    let (app, windows) = target::app(call, &arguments.target.app)?;
    guard::authorize_app(call, &app, Access::Input)?;
    let mut locks = ActionLocks::take(call, &Vec::from_iter(windows.first()), mode)?;
    let (named, earlier) = (target::windows(call, &arguments.target)?, call.desktop.windows()?);
    let is_meant = |window: &&Window| {
        arguments.target.window_id.is_some()
            || (window.presence == Presence::Shown && window.parent.is_none())
    };
    let main = apps.main_window(app.process);
    let window = named.iter().filter(is_meant).min_by_key(|window| Some(window.id) != main);
    if let Some(window) = window {
        if window.presence != Presence::Shown {
            return Err(unavailable(window));
        }
        refuse_blocked(call, window, &earlier)?;
        if let Some(told) = call.engine.told.about(call, window) {
            // Nothing has been read yet that a wait in this check could outdate.
            let _waited = told.check(call, window)?;
        }
    }
    let bar = apps.app_menu(&app, call.stop)?;
    let (trail, below) = descend(&bar.nodes, &arguments.path)?;
    let rest = &arguments.path[trail.len()..];
    let pastes = trail.last().is_some_and(|item| may_paste(item));
    if let Some(window) = window.filter(|_| pastes) {
        refuse_password_field(call, window)?;
    }
    let unfilled = window.zip(trail.last()).filter(|_| !rest.is_empty());
    let command = match unfilled {
        Some(_) if mode == Mode::Background => {
            let message = "That menu is empty, or is filled only as it opens on screen.";
            return Err(Error::new(Code::ForegroundRequired, message));
        }
        Some((window, _)) => AppCommand::OpenFromBar { window, trail: &trail },
        None => {
            let item = leaf(&trail, below, &arguments.path)?;
            AppCommand::PickFromBar { app: &app, window, item, mode }
        }
    };
    let mut action =
        locks.spending(call, &windows, |session| send_app_command(call, session, &command))?;
    if let Some((_, menu)) = unfilled {
        visit_shown_menu(call, &locks, &menu.id.0, rest, &mut action);
    }
    window.iter().for_each(|window| call.desktop.settle(window, call.stop));
    if let (Some(window), Ok(open)) = (window, call.desktop.windows()) {
        call.engine.told.acted(call, window, &open);
    }
    drop(locks);
    let is_its = |one: &Window| one.app.process == app.process;
    let promised = action.outcome() == Outcome::Completed && promises_a_dialog(&trail);
    let patience = if promised { DIALOG_OPEN_LIMIT } else { Duration::ZERO };
    action.details.created_windows = opened(call, &earlier, patience, is_its);
    Ok(action.into())
}

fn pick_in_window(call: &Call, arguments: &Menu) -> Result<ActionResult> {
    let (window, bar) = find_bar(call, &arguments.target)?;
    let earlier = call.desktop.windows()?;
    refuse_blocked(call, &window, &earlier)?;
    let trail = command(&bar.nodes, &arguments.path)?;
    let seen = target::look(call, &window)?;
    let hidden = || {
        Error::new(
            Code::ElementNotFound,
            "The menu bar is hidden, or too narrow to show that menu.",
        )
        .with_hint("Press the command's shortcut with desktop_key, or desktop_maximize the window.")
    };
    let mode = if arguments.foreground { Mode::Foreground } else { Mode::Background };
    // An open menu would take the person's keyboard, so it stays closed wherever that is safe.
    let unopened = (trail.last().filter(|_| trail.len() == arguments.path.len()))
        .filter(|_| trail.iter().all(|item| !item.disabled))
        .map(|item| Gesture::RunMenuCommand(Box::new((*item).clone())))
        .filter(|command| call.desktop.check_route(&window, command, mode).is_ok());

    let mut performed = perform(call, &target::act_on(&seen, arguments.foreground), |checked| {
        if trail.last().is_some_and(|item| may_paste(item)) {
            refuse_command_for_password_field(checked)?;
        }
        if let Some(command) = &unopened {
            return Ok(Plan::new(command.clone()));
        }
        let top = seen.snapshot.element_id(&trail[0].id).ok_or_else(hidden)?;
        let menu =
            MenuPlan { likely: trail[0].role == Role::Menu, path: arguments.path[1..].to_vec() };
        Ok(Plan { menu, ..Plan::new(click_on(checked.element(top)?)) })
    })?;
    if performed.action.outcome() == Outcome::Completed && promises_a_dialog(&trail) {
        let is_its =
            |one: &Window| one.app.process == window.app.process || one.parent == Some(window.id);
        if let Some(created) = opened(call, &earlier, DIALOG_OPEN_LIMIT, is_its) {
            performed.action.details.created_windows = Some(created);
        }
    }
    Ok(performed.into_result(None))
}

fn promises_a_dialog(trail: &[&Node]) -> bool {
    trail.iter().any(|item| item.label.ends_with(['…', '.']))
}

fn opened(
    call: &Call,
    earlier: &[Window],
    patience: Duration,
    is_its: impl Fn(&Window) -> bool,
) -> Option<CreatedWindows> {
    let created = poll(call, None, patience, || {
        Some(Survey::once_shown(call, earlier, &is_its).ok()?.created(earlier, &is_its))
            .filter(|it| !it.windows.is_empty())
    });
    created.ok().flatten()
}

fn find_bar(call: &Call, target: &AnyTarget) -> Result<(Window, Tree)> {
    let (mut found, mut failure) = (Vec::new(), None);
    for window in target::windows(call, target)? {
        match call.desktop.menu_bar(&window, call.stop) {
            Ok(bar) if bar.nodes.is_empty() => {}
            Ok(bar) => found.push((window, bar)),
            Err(error) if error.code == Code::NoAccessibilityTree => failure = Some(error),
            Err(error) => return Err(error),
        }
    }
    if found.len() > 1 {
        return Err(Error::new(
            Code::TargetAmbiguous,
            "Several of the app's windows have a menu bar.",
        ));
    }
    let none = || {
        Error::new(Code::MenuItemNotFound, "There is no menu bar.")
            .with_hint("Call desktop_inspect, and desktop_click a menu button with `menu_path`.")
    };
    found.pop().ok_or_else(|| failure.unwrap_or_else(none))
}
