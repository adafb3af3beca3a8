//! Which of the window server's surfaces are windows, and what state each is in.

use std::collections::HashMap;

use platform::{App, Display, Presence, Window, WindowId, WindowKind};

use super::Surface;
use super::ax_windows::AxWindow;
use crate::apps::is_shell;
use crate::geometry::is_near;

/// How far a maximised window may be from filling its display, in points. Terminals round their
/// size to whole lines.
const MAXIMIZED_TOLERANCE: u32 = 24;

/// An app that owns surfaces, with the windows that it describes.
pub struct SurfaceOwner {
    pub app: App,
    pub is_hidden: bool,
    pub ax_windows: Vec<AxWindow>,
}

/// All that [`join`] needs to know besides the surfaces.
pub struct JoinContext<'a> {
    pub owners: HashMap<u32, SurfaceOwner>,
    pub displays: &'a [Display],
    pub front: Option<u32>,
    pub current_spaces: Vec<u32>,
    pub spaces_of: &'a dyn Fn(u32) -> Vec<u32>,
}

/// Joins the window server's surfaces, which come front first, with the apps' descriptions.
pub fn join(surfaces: &[Surface], context: &JoinContext) -> Vec<Window> {
    let mut found: Vec<_> =
        surfaces.iter().filter_map(|surface| describe(surface, context)).collect();
    // The window server may have dropped a minimised window.
    let ax_windows =
        context.owners.iter().flat_map(|(pid, it)| it.ax_windows.iter().map(move |it| (*pid, it)));
    let mut unlisted: Vec<_> = ax_windows
        .filter(|(_, ax_window)| {
            ax_window.is_minimized && surfaces.iter().all(|surface| surface.id != ax_window.id)
        })
        .map(|(pid, ax_window)| Surface { id: ax_window.id, pid, ..Surface::default() })
        .collect();
    unlisted.sort_by_key(|surface| surface.id);
    found.extend(unlisted.iter().filter_map(|surface| describe(surface, context)));

    let blockers: Vec<_> = found.iter().map(|(window, _)| blocker(window, &found)).collect();
    let mut windows: Vec<_> = found.into_iter().map(|(window, _)| window).collect();
    windows.iter_mut().zip(blockers).for_each(|(window, blocker)| window.blocked_by = blocker);
    pass_focus_to_sheets(&mut windows);
    windows
}

/// The window that a surface is, if any, and whether it is modal for its app's other windows.
fn describe(surface: &Surface, context: &JoinContext) -> Option<(Window, bool)> {
    let owner = context.owners.get(&surface.pid)?;
    let ax_window = owner.ax_windows.iter().find(|ax_window| ax_window.id == surface.id);
    let listed = ax_window.filter(|ax_window| !ax_window.is_remembered);
    let may_be_window = surface.layer == 0 && surface.has_a_windows_size();
    if ax_window.is_none() && !may_be_window {
        return None;
    }
    let spaces = (context.spaces_of)(surface.id);
    let is_elsewhere =
        !spaces.is_empty() && !spaces.iter().any(|it| context.current_spaces.contains(it));
    let is_named = ax_window.is_some() || !surface.title.is_empty();
    let presence = match listed {
        Some(ax_window) if ax_window.is_minimized => Presence::Minimized,
        Some(_) if owner.is_hidden => Presence::AppHidden,
        // Beside described windows, a nameless surface is a popover or a list of completions.
        _ if surface.is_on_screen && (is_named || owner.ax_windows.is_empty()) => {
            on_screen(surface, listed, context)
        }
        _ if !surface.is_on_screen && is_elsewhere && is_named => Presence::OtherSpace,
        Some(_) => Presence::OffScreen,
        None => return None,
    };
    let bounds = match listed {
        Some(ax_window) if presence != Presence::Shown => ax_window.bounds,
        _ => surface.bounds,
    };
    let fullscreen = ax_window.is_some_and(|ax_window| ax_window.is_fullscreen);
    let fills = |display: &Display| is_near(display.visible_bounds, bounds, MAXIMIZED_TOLERANCE);
    let window = Window {
        id: surface.id.into(),
        app: owner.app.clone(),
        title: listed.map_or(&surface.title, |ax_window| &ax_window.title).clone(),
        kind: match ax_window {
            _ if owner.app.bundle_id.as_deref().is_some_and(is_shell) => WindowKind::Shell,
            Some(ax_window) if ax_window.is_dialog && presence != Presence::AppHidden => {
                WindowKind::Dialog
            }
            _ => WindowKind::Normal,
        },
        focused: context.front == Some(surface.pid)
            && presence == Presence::Shown
            && ax_window.map_or(owner.ax_windows.is_empty(), |ax_window| ax_window.is_key),
        maximized: !fullscreen && context.displays.iter().any(fills),
        parent: ax_window.and_then(|ax_window| ax_window.parent).map(WindowId::from),
        blocked_by: None,
        space: if let [only] = spaces[..] { Some(only) } else { None },
        bounds,
        presence,
        fullscreen,
    };
    Some((window, ax_window.is_some_and(|ax_window| ax_window.is_modal)))
}

fn on_screen(surface: &Surface, ax_window: Option<&AxWindow>, context: &JoinContext) -> Presence {
    // Stage Manager shows a small picture in the window's place.
    let is_set_aside =
        ax_window.is_some_and(|ax_window| surface.bounds.area() < ax_window.bounds.area() / 3);
    let is_on_a_display =
        context.displays.iter().any(|it| it.bounds.intersection(surface.bounds).is_some());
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
