//! Looking at one window: its controls, its picture, and the snapshot that records both.

mod blank_cells;
mod changes;
mod hierarchy;
mod likeness;
mod news;
mod numbering;
mod operations;
mod outline;
mod readiness;
mod render;
mod rows;
mod screenshot;
mod seen;
mod selection;
mod wrappers;

use std::sync::Arc;

use parking_lot::Mutex;
use platform::{
    Code, Error, Mode, Node, NodeId, Presence, Reach, ReadOptions, Result, Role, Window,
};
use protocol::args::{self, PictureOptions};
use protocol::results::{InspectionMode, Observation, ScopeFacts, flag};
use protocol::timing::SLOW_READ_TIME;
use tracing::{info, info_span};

use self::blank_cells::UncountedCells;
pub use self::news::IfNeeded;
pub use self::numbering::Numbering;
pub use self::operations::operations;
pub use self::readiness::{Readiness, is_retitled};
pub use self::render::{description, elements};
pub use self::rows::{Limits, list};
use self::screenshot::Screenshot;
pub use self::seen::Seen;
pub use self::selection::{Filter, Pattern, select};
use crate::context::{Layout, Layouts, WindowContext};
use crate::inventory::visibility;
use crate::lanes::Stamp;
use crate::names::{NeighbourLabels, Purpose, Selector};
use crate::row::{MAX_NODES, Row};
use crate::snapshot::{Focus, Snapshot, SteadyFacts};
use crate::{Call, guard, rules};

/// How much of a value a search reads.
pub const SEARCHED_CHARACTERS: usize = 1 << 20;

/// What to look at.
#[derive(Clone, Default)]
pub struct View {
    pub without_controls: bool,
    pub filter: Filter,
    pub scope: Option<Scope>,
    pub web: bool,
    pub screenshot: bool,
    /// In place of `screenshot`.
    pub if_needed: Option<IfNeeded>,
    pub picture: PictureOptions,
    pub zoom: Option<args::Zoom>,
    /// The look is a tool's own, and the agent will not see it.
    pub is_untold: bool,
    /// The window may still be showing the effect of an action.
    pub follows_input: bool,
}

impl View {
    fn limits(&self) -> Limits {
        match (&self.filter, &self.scope) {
            (Filter::Like(_) | Filter::Named(_), _) => Limits::MATCHES,
            (_, Some(_)) => Limits::SCOPE,
            (_, None) => Limits::WINDOW,
        }
    }
}

/// A control of an earlier snapshot, to look inside of.
#[derive(Clone)]
pub struct Scope {
    pub root: NodeId,
    pub facts: ScopeFacts,
}

impl Scope {
    pub fn resolve(call: &Call, written: &args::Scope, pid: u32, window: u64) -> Result<Self> {
        let snapshot = call.engine.snapshots.get(call.caller.key(), &written.snapshot)?;
        if (snapshot.window.app.process.pid, snapshot.window.id) != (pid, window) {
            return Err(Error::invalid("`scope.snapshot` is a snapshot of another window."));
        }
        let selector = Selector::new(&written.element, None, None, Purpose::Any);
        let listing = selector.id().and_then(|id| call.engine.snapshots.listing(&snapshot, &id));
        let snapshot = listing.unwrap_or(snapshot);
        let Row { element, node } = snapshot.find(&selector)?;
        let facts = ScopeFacts {
            from_snapshot: snapshot.id.clone(),
            from_element: element.id.clone(),
            element: element.id.clone(),
            role: element.role,
            label: element.label.clone(),
        };
        Ok(Self { root: node.id.clone(), facts })
    }
}

/// Looks at a window that is named by one who does not hold its lane.
pub fn inspect(call: &Call, pid: u32, id: u64, view: &View) -> Result<Seen> {
    let window = crate::inventory::find_window(call, pid, id)?;
    readiness::look_once_ready(call, window, view)
}

/// Reads and pictures a window, and keeps the snapshot.
///
/// `stamp` was read before this call, so that input during the look spends the snapshot.
pub fn observe(call: &Call, window: Window, stamp: Stamp, view: &View) -> Result<Seen> {
    let phase = info_span!("observe").entered();
    guard::may_look(call)?;
    rules::ensure(call, &rules::of_window(call, &window)?, rules::Rule::Observe)?;
    let mut facts = Observation {
        snapshot_id: Snapshot::new_id()?,
        application_name: Some(window.app.name.clone()),
        window_title: Some(window.title.clone()),
        inspection_mode: view.without_controls.then_some(InspectionMode::Pixels),
        scope: view.scope.as_ref().map(|scope| scope.facts.clone()),
        blocked_by_window_id: window.blocked_by,
        ..Observation::default()
    };
    let mut uncounted = UncountedCells::default();
    let wants_picture = view.screenshot || view.picture.ocr || view.picture.save_path.is_some();
    let has_baseline = view.if_needed.as_ref().is_some_and(|it| it.baseline.is_some());
    let mut read = || {
        info_span!("controls")
            .in_scope(|| read_controls(call, &window, view, &mut facts, &mut uncounted))
    };
    let read_first = call.desktop.reading_changes_layout().then(&mut read);
    let began = call.stop.now();
    let (controls, mut screenshot, mut captured, traced) = std::thread::scope(|threads| {
        let screenshot = wants_picture.then(|| {
            let picturing = info_span!(parent: phase.id(), "picture");
            let window = &window;
            threads.spawn(move || picturing.in_scope(|| screenshot::take(call, window, view)))
        });
        let captured = has_baseline.then(|| {
            let (picturing, window) = (info_span!(parent: phase.id(), "picture"), &window);
            threads.spawn(move || picturing.in_scope(|| screenshot::capture(call, window)))
        });
        let traced = call.trace.map(|_| {
            let picture = || screenshot::capture(call, &window).ok();
            threads.spawn(move || {
                let picture = (!wants_picture && !has_baseline).then(picture).flatten();
                (picture, rules::windows(call).unwrap_or_default())
            })
        });
        let controls = read_first.unwrap_or_else(read);
        (controls, screenshot.map(result_of), captured.map(result_of), traced.map(result_of))
    });
    call.stop.check()?;
    // A picture from the start of a slow read may be older than the controls.
    let is_plain = !view.picture.ocr && view.picture.save_path.is_none();
    if view.follows_input && is_plain && call.stop.now() - began > SLOW_READ_TIME {
        screenshot = screenshot.map(|_| screenshot::take(call, &window, view));
        captured = captured.map(|_| screenshot::capture(call, &window));
    }

    let (rows, focus, layouts) = match controls {
        Ok(read) => read,
        Err(error) if view.scope.is_some() => return Err(error),
        Err(error) => {
            info!(code = %error.code, "no controls");
            facts.accessibility_error = Some(error);
            (None, Focus::Unknown, Layouts::default())
        }
    };
    let screenshot = screenshot
        .or_else(|| screenshot::take_if_needed(call, &window, view, rows.as_deref(), captured));
    let (mut pixels, mut image) = (None, None);
    match screenshot.transpose()? {
        Some(Screenshot::Taken(prepared, packed)) => {
            (facts.picture, image) = (prepared.facts, prepared.image);
            pixels = Some(Arc::new(packed));
        }
        Some(Screenshot::Withheld(packed)) => pixels = Some(Arc::new(packed)),
        // With nothing seen there is nothing to act on.
        Some(Screenshot::Missing(error)) if rows.is_none() => return Err(error),
        Some(Screenshot::Missing(error)) => facts.image_error = Some(error),
        None => {
            let failure = facts.accessibility_error.clone();
            failure.filter(|error| error.code != Code::NoAccessibilityTree).map_or(Ok(()), Err)?;
        }
    }

    let (has_controls, nested) = (rows.is_some(), matches!(view.filter, Filter::None));
    let context = WindowContext::of(&window, &layouts.view);
    if !view.is_untold {
        call.engine.told.shown(call, &window, context.clone());
    }
    let snapshot = call.engine.snapshots.keep(Snapshot {
        id: facts.snapshot_id.clone(),
        agent: call.caller.key().to_owned(),
        connection: call.caller.connection(),
        window,
        stamp,
        rows: rows.unwrap_or_default().into(),
        context,
        layouts: Arc::new(layouts),
        is_untold: view.is_untold,
        is_renewed: false,
        whole: has_controls && nested && view.scope.is_none(),
        focus,
        pixels: Mutex::new(pixels),
        image_size: view.picture.image_size,
        web: view.web,
        steady_facts: SteadyFacts {
            offscreen_omitted: facts.offscreen_omitted,
            web_accessibility: facts.web_accessibility,
            image: facts.picture.image,
            note: facts.note.clone(),
        },
    });
    if let Some((trace, (picture, windows))) = call.trace.zip(traced) {
        trace.saw(&snapshot, picture, windows);
    }
    Ok(Seen {
        snapshot,
        facts,
        image,
        has_controls,
        nested,
        most_rows: view.limits().rows,
        uncounted,
    })
}

/// The outline of rows that no reader is told of.
pub fn outline_of(rows: &[Row], is_whole: bool, title: &str) -> String {
    outline::outline(&blank_cells::summarized(rows), is_whole, title)
}

fn result_of<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn read_controls(
    call: &Call,
    window: &Window,
    view: &View,
    facts: &mut Observation,
    uncounted: &mut UncountedCells,
) -> Result<(Option<Vec<Row>>, Focus, Layouts)> {
    // With nobody to disturb, a look may borrow the focus to learn which control has it.
    let session = (!call.caller.has_person()).then(|| call.engine.sender.begin(Mode::Background));
    if let Some(session) = &session {
        // The read that follows names any fault.
        let _ = call.desktop.reveal_focus(window, session, call.stop);
    }
    if view.without_controls {
        let focus = call.desktop.focus(window, call.stop).ok().flatten();
        let focus = focus.map_or(Focus::Unknown, |id| Focus::Known(Some(id)));
        return Ok((None, focus, Layouts::default()));
    }
    let limits = view.limits();
    let (scoped, searching) = (view.scope.is_some(), !matches!(view.filter, Filter::None));
    let options = ReadOptions {
        root: view.scope.as_ref().map(|scope| scope.root.clone()),
        reach: if scoped || searching { view.filter.reach() } else { Reach::Visible },
        max_nodes: MAX_NODES,
        max_value_chars: if searching { SEARCHED_CHARACTERS } else { limits.characters },
        web: view.web,
        focus: true,
    };
    let tree = call.desktop.read(window, &options, call.stop)?;
    info!(controls = tree.nodes.len(), offscreen = tree.offscreen, unread = tree.unread, "read");
    let (focus, hides_focus, unread) = (tree.focus.clone(), tree.hides_focus, tree.unread);
    facts.offscreen_omitted = Some(tree.offscreen).filter(|count| *count > 0);
    facts.traversed_element_count = scoped.then_some(tree.nodes.len());
    facts.web_accessibility = tree.web;
    facts.page_loading = flag(tree.is_loading);
    facts.note = tree.is_skimmed.then(|| {
        "A long list was read only near the view; `query` finds what the picture shows beyond these.".into()
    });

    let is_bare =
        |node: &Node| node.depth == 0 || (node.role == Role::Group && node.label.is_empty());
    if !scoped && !searching && !tree.is_loading && unread == 0 && tree.nodes.iter().all(is_bare) {
        let note =
            "The app describes the window, and no control in it. Aim at points in its picture.";
        facts.note = Some(note.into());
    }

    let layout = Layout::of(&tree.nodes);
    let has_gaps = matches!(options.reach, Reach::Matching(_));
    let labels =
        if has_gaps { NeighbourLabels::default() } else { NeighbourLabels::of(&tree.nodes) };
    uncounted.away = tree.sheet_cells_away;
    let nodes = select(tree, &view.filter, scoped);
    if !scoped && !searching {
        call.engine.numbering.follow_remade(call.desktop, window, &nodes);
    }
    let mut listing = list(call, window, nodes, focus.as_ref(), limits);
    labels.apply(&mut listing.rows);
    let blank = blank_cells::excess(&listing.rows, limits.rows);
    uncounted.blank = if searching { 0 } else { blank };
    let omitted = (listing.omitted + blank).saturating_add(unread);
    facts.truncated = flag(omitted > 0);
    if omitted > 0 {
        facts.omitted = Some(omitted);
        let note = match scoped || searching {
            true => "A narrower `query` or `scope` reaches the omitted controls.",
            false => "A look with `query` or `scope` reaches the omitted controls.",
        };
        facts.note = Some(note.into());
    }
    let layouts = match scoped || searching {
        true => Layouts::around(call, window, layout, (&listing.rows, scoped))?,
        false => Layouts::of_view(layout),
    };
    let focus = if hides_focus { Focus::Unknown } else { Focus::Known(focus) };
    Ok((Some(listing.rows), focus, layouts))
}

/// The refusal for a window that is not shown, with the tool that would show it.
pub fn unavailable(window: &Window) -> Error {
    let message = format!("The window is not shown: {}.", visibility(window));
    let error = Error::new(Code::WindowUnavailable, message);
    match window.presence {
        Presence::Minimized => error.with_hint("Call desktop_restore first."),
        Presence::AppHidden => {
            error.with_hint("Call desktop_unhide first, which takes the person's focus.")
        }
        Presence::OtherSpace => {
            let space =
                window.space.map(|id| format!(" with `space_id: {id}`")).unwrap_or_default();
            error.with_hint(format!(
                "Call desktop_switch_space{space} first, which the person will see."
            ))
        }
        Presence::OffScreen | Presence::Shown => error.with_hint("Call desktop_move first."),
    }
}
