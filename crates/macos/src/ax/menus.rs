//! Menus, which can be read and used while closed.

use std::time::Instant;

use platform::timing::TREE_READ_LIMIT;
use platform::{Code, Error, Node, Point, Result, Role, StopToken, Tree};

use super::{AxElement, AxError, Registry};
use crate::geometry::Area;
use crate::input::keys;
use crate::value::Value;

const MOST_ITEMS: usize = 4000;
pub const ALL_LEVELS: usize = 8;

/// The items of a menu or a menu bar, depth first, down to that many levels.
pub fn read(
    registry: &Registry,
    menu: &AxElement,
    levels: usize,
    stop: &StopToken,
) -> Result<Tree> {
    let (mut tree, end) = (Tree::default(), Instant::now() + TREE_READ_LIMIT);
    let mut waiting: Vec<_> = menu.children()?.into_iter().rev().map(|item| (item, 0)).collect();
    while let Some((element, depth)) = waiting.pop() {
        stop.check()?;
        // The rest of the bar stays reachable, however long an earlier menu was.
        let is_over_budget = tree.nodes.len() >= MOST_ITEMS || Instant::now() >= end;
        let found =
            if is_over_budget && depth > 0 { Err(AxError::Failure) } else { item(&element) };
        let (node, submenu) = match found {
            Ok(found) => found,
            Err(AxError::InvalidElement | AxError::Failure) => {
                tree.unread += 1;
                continue;
            }
            Err(error) => return Err(error.into()),
        };
        // Every bar begins with the system's own menu, which would restart the Mac or log out.
        if tree.nodes.is_empty() && node.role == Role::Menu && node.label == "Apple" {
            continue;
        }
        tree.nodes.push(Node { id: registry.name(&element, None), depth, ..node });
        if let Some(submenu) = submenu.filter(|_| depth + 1 < levels) {
            let items = match submenu.children() {
                Err(AxError::InvalidElement | AxError::Failure) => Vec::new(),
                items => items?,
            };
            tree.unread += usize::from(items.is_empty());
            waiting.extend(items.into_iter().rev().map(|item| (item, depth + 1)));
        }
    }
    Ok(tree)
}

/// Reads one menu item, and returns it with its submenu.
fn item(element: &AxElement) -> Result<(Node, Option<AxElement>), AxError> {
    let [title, description, enabled, mark, character, key, modifiers, children, position, size] =
        element.values([
            "AXTitle",
            "AXDescription",
            "AXEnabled",
            "AXMenuItemMarkChar",
            "AXMenuItemCmdChar",
            "AXMenuItemCmdVirtualKey",
            "AXMenuItemCmdModifiers",
            "AXChildren",
            "AXPosition",
            "AXSize",
        ])?;
    let mut submenu = None;
    // An item may hold a view of its own instead.
    for child in children.elements() {
        if child.role()? == "AXMenu" {
            submenu = Some(child);
        }
    }
    let label = Some(title.text_or_empty())
        .filter(|it| !it.is_empty())
        .unwrap_or(description.text_or_empty());
    let (disabled, mark) = (enabled.truth() == Some(false), mark.text_or_empty());
    let bounds = Area::of(&position, &size).map(Area::rounded).filter(|it| !it.is_empty());
    let node = Node {
        role: match &submenu {
            Some(_) => Role::Menu,
            None if label.is_empty() && disabled => Role::Separator,
            None => Role::MenuItem,
        },
        checked: (!mark.is_empty()).then_some(mark != "-"),
        mixed: mark == "-",
        shortcut: shortcut(&character, &key, &modifiers),
        visible: bounds,
        label,
        disabled,
        bounds,
        ..Node::default()
    };
    Ok((node, submenu))
}

/// An item's shortcut, written as `desktop_key` takes it.
fn shortcut(character: &Value, key: &Value, modifiers: &Value) -> String {
    // AppKit has characters of its own for the keys that type none.
    let is_typed = |it: &char| !it.is_control() && !('\u{f700}'..='\u{f8ff}').contains(it);
    let character = character.text().and_then(|it| it.chars().next()).filter(is_typed);
    let named = key.integer().and_then(keys::name_of);
    let Some(key) = named.or(character.map(String::from)) else { return String::new() };
    let bits: u8 = modifiers.integer().unwrap_or(0);
    // The Globe key, which no tool presses.
    if bits & 16 != 0 {
        return String::new();
    }
    let held = [
        (bits & 8 == 0, "Command+"),
        (bits & 4 != 0, "Control+"),
        (bits & 2 != 0, "Option+"),
        (bits & 1 != 0, "Shift+"),
    ];
    held.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name).chain([&*key]).collect()
}

/// Reads a menu item again, and fails if its title has changed. A menu reuses its objects.
pub fn find_again(registry: &Registry, seen: &Node) -> Result<(AxElement, Node)> {
    let changed = || {
        Error::new(Code::MenuItemNotFound, "The menu has changed since it was read.")
            .with_hint("List it again.")
    };
    let element = registry.element(&seen.id).ok_or_else(changed)?;
    match item(&element) {
        Ok((now, _)) if is_same_command(&seen.label, &now.label) => Ok((element, now)),
        Ok(_) | Err(AxError::InvalidElement) => Err(changed()),
        Err(error) => Err(error.into()),
    }
}

/// Whether two titles name the same command. As an app becomes active, it drops the dots of Save…
/// and adds to Undo and Redo what they affect.
fn is_same_command(seen: &str, now: &str) -> bool {
    let [seen, now] = [seen, now].map(|title| title.trim_end_matches(['…', '.']));
    seen == now || (matches!(seen, "Undo" | "Redo") && now.split(' ').next() == Some(seen))
}

/// The open menu that an app shows at a point.
pub fn at(app: &AxElement, point: Point) -> Result<Option<AxElement>> {
    let mut next = app.at(point)?;
    for _ in 0..ALL_LEVELS {
        let Some(element) = next else { break };
        let Ok([role, parent]) = element.values(["AXRole", "AXParent"]) else { break };
        if role.text() == Some("AXMenu") {
            return Ok(Some(element));
        }
        next = parent.element();
    }
    Ok(None)
}

/// The menu that belongs to a status item or a dock item, open or not.
pub fn below(element: &AxElement) -> Result<Option<AxElement>> {
    Ok(item(element)?.1)
}

#[cfg(test)]
mod tests {
    use platform::Chord;

    use super::*;

    #[test]
    fn a_shortcut_is_written_as_the_key_tool_reads_it() {
        let absent = Value::Absent;
        for (character, key, bits, written) in [
            ("S", &absent, 0, "Command+S"),
            ("Z", &absent, 1, "Command+Shift+Z"),
            ("F", &absent, 8 | 4 | 2, "Control+Option+F"),
            ("\u{f700}", &126.into(), 0, "Command+Up"),
            ("\u{8}", &51.into(), 0, "Command+Backspace"),
            ("", &96.into(), 8, "F5"),
        ] {
            assert_eq!(shortcut(&character.into(), key, &bits.into()), written);
            assert!(Chord::parse(written, &[]).is_ok());
        }
        assert_eq!(shortcut(&"F".into(), &absent, &(8 | 16).into()), "");
        assert_eq!(shortcut(&absent, &absent, &0.into()), "");
    }
}
