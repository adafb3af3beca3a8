//! Shows the person where agents act: a cursor, an outline with a name, and a notice before
//! foreground input.
//!
//! An action only leaves a note here. A thread draws, and runs only while there is something to show.

mod layout;
mod shapes;

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use platform::{Desktop, Gesture, Notifier, Point, Result, Sprite, Target, Window};
use protocol::timing::{MARK_TIME, NOTICE_TIME};

use self::shapes::{Colour, Colours};
use crate::Call;

/// How often the marks are brought in line with the windows.
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

/// How an agent is shown.
#[derive(Clone, Debug)]
pub struct Appearance {
    pub name: String,
    pub has_cursor: bool,
    pub has_outline: bool,
    pub stop_key: Option<String>,
}

/// The marks of all agents.
#[derive(Default)]
pub struct Marks {
    state: Arc<Mutex<State>>,
    changes: Notifier,
}

#[derive(Default)]
struct State {
    marks: Vec<Mark>,
    colours: Colours,
    is_drawing: bool,
}

#[derive(Clone)]
struct Mark {
    agent: String,
    appearance: Appearance,
    colour: Colour,
    /// None for the notice.
    place: Option<Place>,
    /// It lives while the action does.
    action: Weak<()>,
    last_active: Instant,
}

#[derive(Clone)]
struct Place {
    window: Window,
    /// The cursor's way, in the desktop's points while the window has these bounds.
    path: Vec<Point>,
    began: Instant,
    duration: Duration,
}

/// Keeps a mark from running out until it is dropped.
pub type Shown = Arc<()>;

/// Marks the window and the point that the gesture is for.
pub fn gesture(call: &Call, window: &Window, gesture: &Gesture) -> Shown {
    let (path, duration) = match gesture {
        Gesture::Drag { path, duration, .. } => (path.clone(), *duration),
        other => (Vec::from_iter(aim_of(other)), Duration::ZERO),
    };
    add(call, Some(Place { window: window.clone(), path, began: Instant::now(), duration }))
}

/// Tells the person that the agent takes their pointer and keyboard.
pub fn notice(call: &Call) -> Shown {
    add(call, None)
}

fn aim_of(gesture: &Gesture) -> Option<Point> {
    match gesture {
        Gesture::Click { target: Target::Point(point), .. }
        | Gesture::Scroll { target: Target::Point(point), .. }
        | Gesture::Hold { target: Target::Point(point), .. }
        | Gesture::Hover(Target::Point(point)) => Some(*point),
        other => Some(other.control()?.visible?.center()),
    }
}

fn add(call: &Call, mut place: Option<Place>) -> Shown {
    let (shown, Marks { state: shared, changes }) = (Shown::default(), &call.engine.marks);
    let Some(appearance) = call.desktop.overlay().and_then(|_| call.caller.appearance()) else {
        return shown;
    };
    let (agent, mut state) = (call.caller.key().to_owned(), shared.lock());
    let is_replaced =
        |mark: &mut Mark| mark.agent == agent && mark.place.is_some() == place.is_some();
    let earlier = state.marks.extract_if(.., is_replaced).last().and_then(|mark| mark.place);
    // Keys aim at no point, so the cursor stays where it was.
    if let (Some(place), Some(earlier)) = (&mut place, earlier)
        && place.path.is_empty()
        && (place.window.id, place.window.bounds) == (earlier.window.id, earlier.window.bounds)
    {
        place.path.extend(earlier.path.last());
    }
    let (colour, action) = (state.colours.of(&agent, &appearance.name), Arc::downgrade(&shown));
    state.marks.push(Mark {
        agent,
        appearance,
        colour,
        place,
        action,
        last_active: Instant::now(),
    });
    if !state.is_drawing {
        let (desktop, shared, changes) =
            (Arc::downgrade(&call.engine.desktop), shared.clone(), changes.clone());
        let draw = move || keep_drawing(&desktop, &shared, &changes);
        state.is_drawing = std::thread::Builder::new().name("overlay".into()).spawn(draw).is_ok();
    }
    changes.notify();
    shown
}

fn keep_drawing(desktop: &Weak<dyn Desktop>, state: &Mutex<State>, changes: &Notifier) {
    while let Some(desktop) = desktop.upgrade() {
        let seen_version = changes.version();
        let marks = state.lock().current();
        // Where the windows cannot be listed, nothing is known to be visible.
        let sprites = sprites(&*desktop, &marks).unwrap_or_default();
        if let Some(Err(error)) = desktop.overlay().map(|overlay| overlay.show(sprites)) {
            tracing::debug!(code = %error.code, "the overlay cannot be drawn");
        }
        let mut state = state.lock();
        if marks.is_empty() && state.marks.is_empty() {
            state.is_drawing = false;
            return;
        }
        drop((state, desktop));
        changes.wait(seen_version, Instant::now() + REFRESH_INTERVAL);
    }
}

impl State {
    /// Drops the marks that have run out, and gives the others.
    fn current(&mut self) -> Vec<Mark> {
        self.marks.retain_mut(|mark| {
            if mark.action.strong_count() > 0 {
                mark.last_active = Instant::now();
            }
            mark.last_active.elapsed() < if mark.place.is_some() { MARK_TIME } else { NOTICE_TIME }
        });
        self.marks.clone()
    }
}

fn sprites(desktop: &dyn Desktop, marks: &[Mark]) -> Result<Vec<Sprite>> {
    if marks.is_empty() {
        return Ok(Vec::new());
    }
    let (displays, windows) = (desktop.displays()?, desktop.windows()?);
    let (mut sprites, mut notices) = (Vec::new(), Vec::new());
    for Mark { appearance, colour, place, .. } in marks {
        let Some(Place { window: then, path, began, duration }) = place else {
            // The foreground is one agent's at a time.
            notices =
                displays.iter().flat_map(|it| layout::notice(it, appearance, *colour)).collect();
            continue;
        };
        let is_it = |it: &&Window| (it.id, it.app.process) == (then.id, then.app.process);
        let Some(now) =
            windows.iter().find(is_it).filter(|it| it.presence == platform::Presence::Shown)
        else {
            continue;
        };
        let share = began.elapsed().div_duration_f64(*duration);
        let point = layout::along(path, share).map(|point| Point {
            x: point.x.saturating_add(now.bounds.x.saturating_sub(then.bounds.x)),
            y: point.y.saturating_add(now.bounds.y.saturating_sub(then.bounds.y)),
        });
        let covers = desktop.covers(now)?;
        for display in &displays {
            sprites.extend(layout::on_window(
                display,
                (now.bounds, &covers),
                point,
                appearance,
                *colour,
            ));
        }
    }
    sprites.extend(notices);
    // On X11 the overlay would lie above a screen locker.
    Ok(if sprites.is_empty() || desktop.screen_is_locked()? { Vec::new() } else { sprites })
}
