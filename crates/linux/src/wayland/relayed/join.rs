//! Which of the compositor's windows is which of a relay's. The compositor knows only the relay's
//! pid, so nothing links the two but title and size.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use platform::{Rect, WindowId};
use relay::control::{Window, WindowNumber};

use super::Relayed;
use super::link::Link;
use crate::wayland::scene::{Scene, Surface, SurfaceKind};

/// Marks the id of a window that the compositor did not list first. JSON holds it exactly.
const OWN_ID: WindowId = 1 << 52;

/// A test of whether a listed window may be one of the relay's.
type Fit<'a> = &'a dyn Fn(&Surface, &Window) -> bool;

/// What is known of each window of one relay.
#[derive(Default)]
pub struct Joins(Mutex<HashMap<WindowNumber, Join>>);

#[derive(Clone, Copy)]
struct Join {
    /// The id that agents know. It stays when a held window is shown.
    id: WindowId,
    listed_as: Option<WindowId>,
}

pub fn complete(scene: &mut Scene, link: &Arc<Link>, windows: Vec<Window>) {
    let mut joins = link.joins.0.lock();
    // Where apps list their own windows, those have the apps' pids.
    let is_its = |it: &Surface| {
        let has_its_pid = it.pid == link.pid
            || (scene.is_unplaced && windows.iter().any(|window| window.pid == it.pid));
        has_its_pid && it.is_window() && !it.is_x11 && it.relayed.is_none()
    };
    let listed: Vec<_> = scene.surfaces.iter().filter(|it| is_its(it)).collect();
    let known = |window: &Window| joins.get(&window.number)?.listed_as;
    let pairs = pair(&listed, &windows, known, scene.is_unplaced);
    // Another call's list may be the newer one, so a window is forgotten only well after its end.
    let newest = windows.iter().map(|it| it.number).max().unwrap_or_default();
    joins.retain(|number, _| {
        *number + 1000 > newest || windows.iter().any(|it| it.number == *number)
    });
    for window in &windows {
        let listed_as = pairs.get(&window.number).copied();
        let own =
            OWN_ID | WindowId::from(link.pid) << 28 | WindowId::from(window.number % (1 << 28));
        if let Some(id) = listed_as.or(window.is_held.then_some(own)) {
            let join = joins.entry(window.number).or_insert(Join { id, listed_as });
            join.listed_as = listed_as.or(join.listed_as);
        }
    }
    let id_of = |number| joins.get(&number).map(|it: &Join| it.id);
    let renamed: HashMap<_, _> =
        pairs.iter().filter_map(|(number, id)| Some((*id, id_of(*number)?))).collect();
    for surface in &mut scene.surfaces {
        surface.parent = surface.parent.map(|id| renamed.get(&id).copied().unwrap_or(id));
    }
    for window in windows.iter().filter(|it| it.is_held || pairs.contains_key(&it.number)) {
        let (listed_as, parent) =
            (pairs.get(&window.number).copied(), window.parent.and_then(id_of));
        let is_listed = |it: &Surface| Some(it.id) == listed_as && it.relayed.is_none();
        let index = scene.surfaces.iter().position(is_listed);
        let Some(index) = index.or_else(|| add_held(scene, link.pid, window, parent)) else {
            continue;
        };
        let surface = &mut scene.surfaces[index];
        (surface.id, surface.pid) = (id_of(window.number).unwrap_or(surface.id), window.pid);
        (surface.parent, surface.is_modal) =
            (parent.or(surface.parent), surface.is_modal || window.is_modal);
        if scene.is_unplaced {
            surface.bounds = Rect::new(0, 0, window.geometry.width, window.geometry.height);
        }
        surface.buffer = surface.buffer.or(buffer_of(window, surface.bounds));
        surface.relayed =
            Some(Relayed { link: Arc::clone(link), window: window.clone(), listed_as });
    }
    // Its menus, and windows that cannot be told apart, are at least those of one process.
    let mut pids = windows.iter().map(|it| it.pid);
    let only = pids.next().filter(|first| pids.all(|pid| pid == *first));
    let active = windows.iter().find(|it| it.has_person).map(|it| it.pid);
    scene.surfaces.retain_mut(|surface| {
        if surface.pid == link.pid {
            let is_closed_or_new = surface.is_window()
                && windows.iter().all(|it| it.is_held || pairs.contains_key(&it.number));
            let Some(pid) = only.or(active.filter(|_| !surface.is_window())) else { return true };
            surface.pid = pid;
            return !is_closed_or_new || surface.kind == SurfaceKind::Panel;
        }
        true
    });
}

/// The compositor's id for each window that can be told from the others.
fn pair(
    listed: &[&Surface],
    windows: &[Window],
    known: impl Fn(&Window) -> Option<WindowId>,
    lists_held: bool,
) -> HashMap<WindowNumber, WindowId> {
    // KWin tidies a title's white space.
    let has_title = |it: &Surface, window: &Window| {
        it.title.split_whitespace().eq(window.title.split_whitespace())
    };
    let has_size = |it: &Surface, window: &Window| {
        (it.bounds.width, it.bounds.height) == (window.geometry.width, window.geometry.height)
    };
    let is_known = |it: &Surface, window: &Window| known(window) == Some(it.id);
    // A window whose title has just changed, or that the compositor has cut.
    let is_left = |it: &Surface, window: &Window| known(window).is_none() && has_size(it, window);
    let tests: [Fit; 4] = [
        &is_known,
        &|it, window| has_title(it, window) && has_size(it, window),
        &has_title,
        &is_left,
    ];
    let mut pairs = HashMap::new();
    for fits in tests {
        let free: Vec<_> =
            listed.iter().filter(|it| !pairs.values().any(|id| *id == it.id)).collect();
        let open = windows
            .iter()
            .filter(|it| (lists_held || !it.is_held) && !pairs.contains_key(&it.number));
        let open: Vec<_> = open.collect();
        for window in &open {
            let mut fitting = free.iter().filter(|it| fits(it, window));
            if let (Some(only), None) = (fitting.next(), fitting.next())
                && open.iter().filter(|other| fits(only, other)).count() == 1
            {
                pairs.insert(window.number, only.id);
            }
        }
    }
    pairs
}

/// Lists a held window where a compositor would show it: over the middle of its parent, or of
/// another window of its app. Gives its index.
fn add_held(
    scene: &mut Scene,
    relay: u32,
    window: &Window,
    parent: Option<WindowId>,
) -> Option<usize> {
    let of_app = |it: &Surface| it.is_window() && (it.pid == window.pid || it.pid == relay);
    let front = scene.surfaces.iter().position(of_app)?;
    let oldest = scene.surfaces.iter().filter(|it| of_app(it)).min_by_key(|it| it.id)?;
    let below = parent.and_then(|id| scene.surface(id)).unwrap_or(oldest);
    let (middle, width, height) =
        (below.bounds.center(), window.geometry.width, window.geometry.height);
    let bounds = Rect::new(
        middle.x.saturating_sub(width / 2),
        middle.y.saturating_sub(height / 2),
        width,
        height,
    );
    let held = Surface {
        title: window.title.clone(),
        class: Some(window.app_id.clone())
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| below.class.clone()),
        bounds,
        frame: bounds,
        space: below.space,
        is_minimized: below.is_minimized,
        is_elsewhere: below.is_elsewhere,
        ..Surface::default()
    };
    scene.surfaces.insert(front, held);
    Some(front)
}

/// The window's area with its shadows, if the compositor shows it at its own size.
fn buffer_of(Window { geometry, size, .. }: &Window, bounds: Rect) -> Option<Rect> {
    let (x, y) = (bounds.x.saturating_sub(geometry.x), bounds.y.saturating_sub(geometry.y));
    ((bounds.width, bounds.height) == (geometry.width, geometry.height))
        .then(|| Rect::new(x, y, size.0, size.1))
}

#[cfg(test)]
mod tests {
    use relay::control::Area;

    use super::*;

    fn paired(
        listed: &[(WindowId, &str, i32)],
        own: &[(&str, i32)],
        known: &[(u32, WindowId)],
    ) -> Vec<(u32, WindowId)> {
        let surface = |&(id, title, width): &(WindowId, &str, i32)| Surface {
            id,
            title: title.into(),
            bounds: Rect::new(9, 9, width, 50),
            ..Surface::default()
        };
        let window = |(&(title, width), number): (&(&str, i32), u32)| Window {
            number,
            title: title.into(),
            geometry: Area { x: 0, y: 0, width, height: 50 },
            ..Window::default()
        };
        let (surfaces, windows) = (
            Vec::from_iter(listed.iter().map(surface)),
            Vec::from_iter(own.iter().zip(1..).map(window)),
        );
        let known = |it: &Window| known.iter().find(|pair| pair.0 == it.number).map(|pair| pair.1);
        let mut pairs = Vec::from_iter(pair(&Vec::from_iter(&surfaces), &windows, known, false));
        pairs.sort();
        pairs
    }

    #[test]
    fn twins_are_paired_only_by_what_was_known_before() {
        let (listed, own) = ([(70, "Note", 80), (60, "Note", 80)], [("Note", 80); 2]);
        assert_eq!(paired(&listed, &own, &[]), []);
        assert_eq!(paired(&listed, &own, &[(1, 60)]), [(1, 60), (2, 70)]);
    }

    #[test]
    fn a_size_tells_apart_windows_of_one_title_and_finds_one_whose_title_has_moved_on() {
        let listed = [(70, "Note", 90), (60, "Note", 80), (50, "12:00", 30)];
        assert_eq!(
            paired(&listed, &[("Note", 80), ("Note", 90), ("12:01", 30)], &[]),
            [(1, 60), (2, 70), (3, 50)]
        );
    }
}
