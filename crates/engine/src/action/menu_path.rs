//! Following titles through a menu that is described depth first.

use platform::{Code, Error, Node, Result, Role};

use crate::names::without_shortcut;
use crate::text::{excerpt, how_to_number, listed, quoted, titled_or_numbered};

/// The items along the path to an enabled command, as far as the closed menus describe it.
pub fn command<'a>(all: &'a [Node], path: &[String]) -> Result<Vec<&'a Node>> {
    let (trail, below) = descend(all, path)?;
    refuse_disabled(&trail)?;
    refuse_menu(&trail, below, path).map(|()| trail)
}

/// Fails if any of the menu items along a path is known to be disabled.
pub fn refuse_disabled(trail: &[&Node]) -> Result<()> {
    let disabled = trail.iter().find(|item| item.disabled && !item.may_be_enabled);
    let refusal =
        |item: &&Node| not_found(&item.label, "is disabled").with_hint("Do what enables it first.");
    disabled.map(refusal).map_or(Ok(()), Err)
}

/// The enabled command at the path's end.
pub fn picked<'a>(all: &'a [Node], path: &[String]) -> Result<&'a Node> {
    leaf(&command(all, path)?, &[], path)
}

/// The command at the path's end, enabled or not.
pub fn leaf<'a>(trail: &[&'a Node], below: &[Node], path: &[String]) -> Result<&'a Node> {
    refuse_menu(trail, below, path)?;
    match trail.last() {
        Some(last) if trail.len() == path.len() => Ok(last),
        Some(last) => Err(not_found(&last.label, "lists no items")
            .with_hint("It is empty, or is filled only as it opens on screen.")),
        None => Err(Code::MenuItemNotFound.into()),
    }
}

/// Fails if the path ends at a submenu instead of a command. The hint lists the items `below` it.
pub fn refuse_menu(trail: &[&Node], below: &[Node], path: &[String]) -> Result<()> {
    match trail.last() {
        Some(last) if last.role == Role::Menu && trail.len() == path.len() => {
            Err(not_found(&last.label, "is a menu, and no command")
                .with_hint(choices(below, trail.len())))
        }
        _ => Ok(()),
    }
}

/// The items along the path, and all that is below the last. It ends early at a menu without items.
pub fn descend<'a>(all: &'a [Node], path: &[String]) -> Result<(Vec<&'a Node>, &'a [Node])> {
    let (mut trail, mut rest): (Vec<&Node>, _) = (Vec::new(), all);
    for (depth, title) in path.iter().enumerate() {
        match trail.last() {
            Some(item) if item.role != Role::Menu => {
                return Err(
                    not_found(&item.label, "has no submenu").with_hint("End the path there.")
                );
            }
            Some(_) if rest.is_empty() => break,
            _ => {}
        }
        let level: Vec<_> =
            rest.iter().enumerate().filter(|(_, node)| node.depth == depth).collect();
        let mut fitting = titled_or_numbered(&level, title, |(_, node)| &node.label);
        if fitting.is_empty() {
            // Chromium's titles end in their shortcuts.
            fitting = titled_or_numbered(&level, title, |(_, node)| without_shortcut(&node.label));
        }
        let (index, item) = match fitting[..] {
            [only] => *only,
            [] => {
                return Err(not_found(title, "is not in the menu").with_hint(choices(rest, depth)));
            }
            ref equals => {
                let how = how_to_number(title, equals.len());
                return Err(not_found(title, &format!("is in the menu more than once; {how}")));
            }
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
