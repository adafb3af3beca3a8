//! Which of the window server's surfaces are windows, and what state each is in.

use std::collections::HashMap;

use platform::{App, Display, Presence, Window, WindowId, WindowKind};

use super::Row;
use super::frames::Frame;
use crate::apps::is_shell;
use crate::geometry::is_near;

/// How far a maximised window may be from filling its display, in points. Terminals round their
/// size to whole lines.
const MAXIMIZED_SLACK: u32 = 24;

/// An app that owns surfaces, with the windows that it describes.
pub struct Owner {
    pub app: App,
    pub is_hidden: bool,
    pub frames: Vec<Frame>,
}

/// All that [`join`] needs to know besides the surfaces.
pub struct Scene<'a> {
    pub owners: HashMap<u32, Owner>,
    pub displays: &'a [Display],
    pub front: Option<u32>,
    pub current_spaces: Vec<u32>,
    pub spaces_of: &'a dyn Fn(u32) -> Vec<u32>,
}

/// Joins the window server's surfaces, which come front first, with the apps' descriptions.
pub fn join(rows: &[Row], scene: &Scene) -> Vec<Window> {
    let mut found: Vec<_> = rows.iter().filter_map(|row| describe(row, scene)).collect();
    // The window server may have dropped a minimised window.
    let frames =
        scene.owners.iter().flat_map(|(pid, it)| it.frames.iter().map(move |it| (*pid, it)));
    let mut unlisted: Vec<_> = frames
        .filter(|(_, frame)| frame.is_minimized && rows.iter().all(|row| row.id != frame.id))
        .map(|(pid, frame)| Row { id: frame.id, pid, ..Row::default() })
        .collect();
    unlisted.sort_by_key(|row| row.id);
    found.extend(unlisted.iter().filter_map(|row| describe(row, scene)));

    let blockers: Vec<_> = found.iter().map(|(window, _)| blocker(window, &found)).collect();
    let mut windows: Vec<_> = found.into_iter().map(|(window, _)| window).collect();
    windows.iter_mut().zip(blockers).for_each(|(window, blocker)| window.blocked_by = blocker);
    pass_focus_to_sheets(&mut windows);
    windows
}

/// The window that a surface is, if any, and whether it is modal for its app's other windows.
fn describe(row: &Row, scene: &Scene) -> Option<(Window, bool)> {
    let owner = scene.owners.get(&row.pid)?;
    let frame = owner.frames.iter().find(|frame| frame.id == row.id);
    let listed = frame.filter(|frame| !frame.is_remembered);
    let may_be_window = row.layer == 0 && row.has_a_windows_size();
    if frame.is_none() && !may_be_window {
        return None;
    }
    let spaces = (scene.spaces_of)(row.id);
    let is_elsewhere =
        !spaces.is_empty() && !spaces.iter().any(|it| scene.current_spaces.contains(it));
    let is_named = frame.is_some() || !row.title.is_empty();
    let presence = match listed {
        Some(frame) if frame.is_minimized => Presence::Minimized,
        Some(_) if owner.is_hidden => Presence::AppHidden,
        // Beside described windows, a nameless surface is a popover or a list of completions.
        _ if row.is_on_screen && (is_named || owner.frames.is_empty()) => {
            on_screen(row, listed, scene)
        }
        _ if !row.is_on_screen && is_elsewhere && is_named => Presence::OtherSpace,
        Some(_) => Presence::OffScreen,
        None => return None,
    };
    let bounds = match listed {
        Some(frame) if presence != Presence::Shown => frame.bounds,
        _ => row.bounds,
    };
    let fullscreen = frame.is_some_and(|frame| frame.is_fullscreen);
    let fills = |display: &Display| is_near(display.visible_bounds, bounds, MAXIMIZED_SLACK);
    let window = Window {
        id: row.id.into(),
        app: owner.app.clone(),
        title: listed.map_or(&row.title, |frame| &frame.title).clone(),
        kind: match frame {
            _ if owner.app.bundle_id.as_deref().is_some_and(is_shell) => WindowKind::Shell,
            Some(frame) if frame.is_dialog && presence != Presence::AppHidden => WindowKind::Dialog,
            _ => WindowKind::Normal,
        },
        focused: scene.front == Some(row.pid)
            && presence == Presence::Shown
            && frame.map_or(owner.frames.is_empty(), |frame| frame.is_key),
        maximized: !fullscreen && scene.displays.iter().any(fills),
        parent: frame.and_then(|frame| frame.parent).map(WindowId::from),
        blocked_by: None,
        space: if let [only] = spaces[..] { Some(only) } else { None },
        bounds,
        presence,
        fullscreen,
    };
    Some((window, frame.is_some_and(|frame| frame.is_modal)))
}

fn on_screen(row: &Row, frame: Option<&Frame>, scene: &Scene) -> Presence {
    // Stage Manager shows a small picture in the window's place.
    let is_set_aside = frame.is_some_and(|frame| row.bounds.area() < frame.bounds.area() / 3);
    let is_on_a_display =
        scene.displays.iter().any(|it| it.bounds.intersection(row.bounds).is_some());
    if is_on_a_display && !is_set_aside { Presence::Shown } else { Presence::OffScreen }
}

fn blocker(window: &Window, all: &[(Window, bool)]) -> Option<WindowId> {
    let mut own = all.iter().filter(|(other, _)| other.app.process == window.app.process);
    let sheet = own.clone().find(|(other, _)| other.parent == Some(window.id));
    let modal = own.find(|(_, is_modal)| *is_modal).filter(|(modal, _)| {
        let parent_of = |id: &WindowId| all.iter().find(|(it, _)| it.id == *id)?.0.parent;
        let mut lineage = std::iter::successors(Some(window.id), parent_of).take(all.len());
        !lineage.any(|id| id == modal.id)
    });
    sheet.or(modal).map(|(blocker, _)| blocker.id)
}

/// Moves the focus from a window to its sheet. Only one window has the focus, and a sheet holds its
/// parent's.
fn pass_focus_to_sheets(windows: &mut [Window]) {
    let first = windows.iter().find(|window| window.focused).map(|window| window.id);
    let sheet_of = |id: &WindowId| windows.iter().find(|it| it.parent == Some(*id)).map(|it| it.id);
    let focused = std::iter::successors(first, sheet_of).take(windows.len()).last();
    windows.iter_mut().for_each(|window| window.focused = Some(window.id) == focused);
}
