//! `desktop_menus` and `desktop_menu`.

use std::time::Duration;

use platform::{Code, Error, Node, Presence, Result, Role, Tree, Window};
use protocol::args::{AnyTarget, Menu, Menus};
use protocol::{Outcome, Reply};
use serde_json::{Value, json};

use super::keyboard::refuse_secure;
use super::pointer::click_on;
use crate::action::{MenuPlan, Plan, act, refuse_blocked};
use crate::condition::poll;
use crate::inventory::{Survey, window_target};
use crate::text::{excerpt, listed, quoted, titled};
use crate::{Call, guard, target};

const MOST_ROWS: usize = 500;
/// How long a command whose title promises a dialog has to open it.
const DIALOG_WAIT: Duration = Duration::from_secs(3);

pub fn menus(call: &Call, arguments: &Menus) -> Result<Reply> {
    let (window, bar) = find_bar(call, &arguments.target)?;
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
    let mut data = json!({
        "target": window_target(&window),
        "application_name": window.app.name,
        "bundle_id": window.app.bundle_id,
        "menus": rows,
        "native_row_count": bar.nodes.len(),
        "native_completeness": if bar.unread == 0 && count <= MOST_ROWS { "complete" } else { "partial" },
    });
    if !arguments.path.is_empty() {
        data["filter"] = json!({ "path": arguments.path });
    }
    if count > MOST_ROWS {
        data["warnings"] =
            json!([format!("{} rows are left out; reach them with `path`.", count - MOST_ROWS)]);
    } else if bar.unread > 0 {
        data["warnings"] =
            json!(["Some menus are filled only as they open; desktop_click lists one."]);
    }
    Ok(Reply::read(data))
}

fn describe(node: &Node, path: &[&str]) -> Value {
    let kind = match node.role {
        Role::Menu => "menu",
        Role::Separator => "separator",
        _ => "item",
    };
    let path: Vec<_> = path.iter().map(|title| excerpt(title, 512)).collect();
    let mut row = json!({ "path": path, "kind": kind });
    if !node.shortcut.is_empty() {
        row["shortcut"] = json!(node.shortcut);
    }
    if node.role != Role::Separator {
        row["enabled"] = json!(!node.disabled);
    }
    if let Some(checked) = node.checked {
        row["checked"] = json!(checked);
    }
    row
}

pub fn menu(call: &Call, arguments: &Menu) -> Result<Reply> {
    for window in target::windows(call, &arguments.target)? {
        guard::refuse_protected_or_tray(call, &window)?;
    }
    let (window, bar) = find_bar(call, &arguments.target)?;
    let earlier = call.desktop.windows()?;
    refuse_blocked(&window, &earlier)?;
    let trail = command(&bar.nodes, &arguments.path)?;
    let seen = target::look(call, &window)?;
    let hidden = || {
        Error::new(
            Code::ElementNotFound,
            "The menu bar is hidden, or too narrow to show that menu.",
        )
    };
    let top = seen.snapshot.element_id(&trail[0].id).ok_or_else(hidden)?;
    let last = arguments.path.last().map_or("", String::as_str);

    let mut reply = act(call, &target::act_on(&seen, arguments.foreground), |checked| {
        if last.to_lowercase().contains("paste") {
            checked.focused()?.as_ref().map_or(Ok(()), refuse_secure)?;
        }
        let menu =
            MenuPlan { likely: trail[0].role == Role::Menu, path: arguments.path[1..].to_vec() };
        Ok(Plan { menu, ..Plan::new(click_on(checked.element(top)?)) })
    })?;
    let promises_a_dialog = trail.iter().any(|item| item.label.ends_with(['…', '.']));
    if reply.outcome == Some(Outcome::Completed) && promises_a_dialog {
        // A window is listed a moment before it is shown.
        let is_its = |one: &Window| {
            one.presence == Presence::Shown
                && (one.app.process == window.app.process || one.parent == Some(window.id))
        };
        let created = poll(call, None, DIALOG_WAIT, || {
            Some(Survey::take(call.desktop).ok()?.created(&earlier, is_its))
                .filter(|it| !it.windows.is_empty())
        });
        if let Ok(Some(created)) = created {
            reply.data["action"]["created_windows"] = json!(created);
        }
    }
    Ok(reply)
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

/// The items along the path to an enabled command, as far as the closed menus describe it.
pub fn command<'a>(all: &'a [Node], path: &[String]) -> Result<Vec<&'a Node>> {
    let (trail, below) = descend(all, path)?;
    if let Some(item) = trail.iter().find(|item| item.disabled) {
        return Err(not_found(&item.label, "is disabled").with_hint("Do what enables it first. If the app updates a menu only as it opens, use desktop_click with `menu_path`."));
    }
    match trail.last() {
        Some(last) if last.role == Role::Menu && trail.len() == path.len() => {
            Err(not_found(&last.label, "is a menu, and no command")
                .with_hint(choices(below, trail.len())))
        }
        _ => Ok(trail),
    }
}

/// The items along the path, and all that is below the last. It ends early at a menu without items.
pub fn descend<'a>(all: &'a [Node], path: &[String]) -> Result<(Vec<&'a Node>, &'a [Node])> {
    let (mut trail, mut rest): (Vec<&Node>, _) = (Vec::new(), all);
    for (depth, title) in path.iter().enumerate() {
        match trail.last() {
            Some(item) if item.role != Role::Menu => {
                return Err(not_found(&item.label, "has no submenu"));
            }
            Some(_) if rest.is_empty() => break,
            _ => {}
        }
        let level: Vec<_> =
            rest.iter().enumerate().filter(|(_, node)| node.depth == depth).collect();
        let (index, item) = match titled(&level, title, |(_, node)| &node.label)[..] {
            [only] => *only,
            [] => {
                return Err(not_found(title, "is not in the menu").with_hint(choices(rest, depth)));
            }
            _ => return Err(not_found(title, "is in the menu more than once")),
        };
        trail.push(item);
        rest = &rest[index + 1..];
        rest = &rest[..rest.iter().take_while(|node| node.depth > depth).count()];
    }
    Ok((trail, rest))
}

fn choices(nodes: &[Node], depth: usize) -> String {
    let level = nodes.iter().filter(|node| node.depth == depth);
    format!("The titles there are {}.", listed(level.map(|node| node.label.as_str())))
}

fn not_found(title: &str, why: &str) -> Error {
    Error::new(Code::MenuItemNotFound, format!("{} {why}.", quoted(&excerpt(title, 100))))
}
