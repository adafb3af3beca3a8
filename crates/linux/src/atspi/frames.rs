//! Which accessible object is a given window. Nothing links the two but process, place and title.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use atspi_common::State;
use parking_lot::Mutex;
use platform::timing::{ATSPI_JOIN_TIME, ATSPI_TREE_WAIT};
use platform::{Process, Rect, Result, Window, WindowId};

use super::bus::{BusClient, pipelined};
use super::no_tree::{is_ruled_out, no_tree_error, refuse_harmful};
use super::object::{IN_WINDOW, ON_SCREEN, Object, States};
use super::space::CoordinateSpace;
use super::{SurfaceGeometry, WindowSource};
use crate::toolkit::Toolkit;
use crate::{apps, trace};

pub const REGISTRY: &str = "org.a11y.atspi.Registry";
pub const ROOT: &str = "/org/a11y/atspi/accessible/root";
const POLL: Duration = Duration::from_millis(40);

/// The accessible object that was found for each window, by process.
#[derive(Default)]
pub struct Frames(Mutex<HashMap<Process, Matches>>);

/// One app's windows and their objects. None for a window that was waited for in vain.
type Matches = HashMap<WindowId, Option<Object>>;

/// A window's accessible object, and the coordinates in which its controls are placed.
pub struct Frame {
    pub object: Object,
    pub space: CoordinateSpace,
}

struct Candidate {
    object: Object,
    space: CoordinateSpace,
    name: String,
}

/// The AT-SPI coordinate type in which to ask this toolkit for places.
pub fn coordinates(toolkit: Toolkit) -> u32 {
    if toolkit.geometry.is_window_relative { IN_WINDOW } else { ON_SCREEN }
}

impl Frames {
    pub fn was_sought(&self, window: &Window) -> bool {
        self.0.lock().get(&window.app.process).is_some_and(|all| all.contains_key(&window.id))
    }

    /// The window's object as it was last found.
    pub fn latest(&self, window: &Window) -> Option<Object> {
        self.0.lock().get(&window.app.process)?.get(&window.id)?.clone()
    }

    /// Finds the window's object, waiting a moment for a new window. Fails with
    /// `NO_ACCESSIBILITY_TREE` and the reason.
    pub fn find(
        &self,
        client: &BusClient,
        window: &Window,
        window_source: &dyn WindowSource,
    ) -> Result<Frame> {
        let surface_geometry = window_source.surface_geometry(window);
        let process = window.app.process;
        let earlier = self.0.lock().get(&process).cloned().unwrap_or_default();
        let kept = earlier.get(&window.id).into_iter().flatten().cloned();
        if let Some(Candidate { object, space, .. }) =
            candidates(client, &kept.collect::<Vec<_>>(), window, surface_geometry)?.pop()
        {
            return Ok(Frame { object, space });
        }
        let may_arrive = earlier.get(&window.id) != Some(&None) && !is_ruled_out(process);
        let patience =
            client.stop.within(if may_arrive { ATSPI_TREE_WAIT } else { Duration::ZERO });
        let started = Instant::now();
        let found = loop {
            let roots = roots_of(client, process.pid)?;
            if let Some(root) = roots.objects.first().filter(|_| Toolkit::is_concealed(process)) {
                let ask = |name| client.property::<String>(root, name).or_default();
                let words = [ask("Application.ToolkitName")?, ask("Application.Version")?];
                Toolkit::declare(process, &words.join(" "));
            }
            let all = roots.top_levels(client)?;
            let mut fitting = candidates(client, &all, window, surface_geometry)?;
            fitting.retain(|one| !roots.are_behind_a_proxy || one.name == window.title);
            match choose(fitting, window, &earlier, window_source) {
                Ok(Candidate { object, space, .. }) => {
                    break refuse_harmful(client, process, &object)
                        .map(|()| Frame { object, space });
                }
                // An app that joins the bus at all does so as it starts.
                Err(_)
                    if (!roots.objects.is_empty() || apps::age(process) < ATSPI_JOIN_TIME)
                        && patience.pause(POLL).is_ok() => {}
                Err(fitting) => {
                    let elapsed_ms = trace::elapsed_ms(started);
                    tracing::info!(
                        top_levels = all.len(),
                        fitting,
                        elapsed_ms,
                        "no tree for the window"
                    );
                    break Err(no_tree_error(process, all.len(), fitting));
                }
            }
        };
        client.stop.check()?;
        let mut apps = self.0.lock();
        if !apps.contains_key(&process) {
            apps.retain(|known, _| apps::process(known.pid) == Some(*known));
        }
        let object = found.as_ref().ok().map(|frame| frame.object.clone());
        apps.entry(process).or_default().insert(window.id, object);
        found
    }
}

/// The root of each app on the bus, with the process that the bus sees behind it.
pub fn roots(client: &BusClient) -> Result<Vec<(Object, u32)>> {
    let roots = client.children(&registry()).objects()?;
    let pids = pipelined(&roots, |root| client.pid_of(root), |pid| pid.get())?;
    Ok(roots.into_iter().zip(pids).filter_map(|(root, pid)| Some((root, pid?))).collect())
}

/// The roots of one app. It may have several, as when it embeds a second toolkit.
struct AppRoots {
    objects: Vec<Object>,
    /// They are those of its whole sandbox, so some may be another process's.
    are_behind_a_proxy: bool,
}

impl AppRoots {
    /// The app's windows, and some popups.
    fn top_levels(&self, client: &BusClient) -> Result<Vec<Object>> {
        let ask = |root| client.children(root);
        Ok(pipelined(&self.objects, ask, |children| children.objects())?.concat())
    }
}

fn roots_of(client: &BusClient, pid: u32) -> Result<AppRoots> {
    let all = roots(client)?;
    let are_behind_a_proxy = all.iter().all(|(_, owner)| *owner != pid);
    let own = if are_behind_a_proxy { apps::bus_proxy(pid) } else { Some(pid) };
    let own = all.into_iter().filter(|(_, owner)| Some(*owner) == own);
    Ok(AppRoots { objects: own.map(|(root, _)| root).collect(), are_behind_a_proxy })
}

pub fn top_levels(client: &BusClient, pid: u32) -> Result<Vec<Object>> {
    roots_of(client, pid)?.top_levels(client)
}

pub fn registry() -> Object {
    Object::new(REGISTRY, ROOT)
}

fn candidates(
    client: &BusClient,
    all: &[Object],
    window: &Window,
    surface_geometry: Option<SurfaceGeometry>,
) -> Result<Vec<Candidate>> {
    let toolkit = Toolkit::of(window.app.process);
    let ask = |object| {
        let name = client.property::<String>(object, "Accessible.Name");
        let states = client.states(object);
        (object, name, states, client.extents(object, coordinates(toolkit)))
    };
    let fitting = pipelined(all, ask, |(object, name, states, extents)| {
        let (name, states) = (name.or_default()?, States::from(&states.or_default()?));
        let extents = match toolkit.geometry.frame_lacks_extents {
            true => first_childs_extents(client, object)?,
            false => extents.rect()?,
        };
        let extents = extents.filter(|_| states.has(State::Visible));
        let space = match (extents, surface_geometry) {
            (None, _) => None,
            (Some(frame), None) => {
                CoordinateSpace::fitting(toolkit.geometry.frame, frame, window.bounds)
            }
            (Some(frame), Some(surface_geometry)) => {
                surface_geometry.space(client, (object, frame), window, &name)?
            }
        };
        Ok(space.map(|space| Candidate { object: Object::clone(object), space, name }))
    })?;
    Ok(fitting.into_iter().flatten().collect())
}

fn first_childs_extents(client: &BusClient, frame: &Object) -> Result<Option<Rect>> {
    let first = client.children(frame).objects()?.into_iter().next();
    first.map_or(Ok(None), |child| client.extents(&child, ON_SCREEN).rect())
}

/// Picks the window's object among those that fit its place. Fails with the number of candidates
/// that could not be told apart.
fn choose(
    mut fitting: Vec<Candidate>,
    window: &Window,
    earlier: &Matches,
    window_source: &dyn WindowSource,
) -> Result<Candidate, usize> {
    let frame_of = |id: &WindowId| earlier.get(id)?.as_ref();
    if let Some(index) = fitting.iter().position(|one| Some(&one.object) == frame_of(&window.id)) {
        return Ok(fitting.swap_remove(index));
    }
    let mut siblings = window_source.neighbours();
    siblings.retain(|one| one.app.process == window.app.process && one.id != window.id);
    fitting.retain(|one| siblings.iter().all(|other| frame_of(&other.id) != Some(&one.object)));
    let has_place = window_source.surface_geometry(window).is_none();
    if fitting.iter().any(|one| one.name == window.title) {
        fitting.retain(|one| one.name == window.title);
    } else if !has_place {
        fitting.retain(|one| siblings.iter().all(|other| other.title != one.name));
    }
    // Windows of one title and size can be told apart only by the order of their creation.
    let size = |window: &Window| (window.bounds.width, window.bounds.height);
    siblings.retain(|one| {
        (&one.title, size(one)) == (&window.title, size(window)) && frame_of(&one.id).is_none()
    });
    let is_ordered = has_place && Toolkit::of(window.app.process).tree.lists_windows_in_order;
    match fitting.len() {
        count if is_ordered && count == siblings.len() + 1 => {
            Ok(fitting.swap_remove(siblings.iter().filter(|one| one.id < window.id).count()))
        }
        1 if !is_ordered && (has_place || siblings.is_empty()) => Ok(fitting.swap_remove(0)),
        count => Err(count),
    }
}
