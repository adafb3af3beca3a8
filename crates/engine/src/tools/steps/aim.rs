//! The snapshot that a step acts on.

use std::sync::Arc;

use platform::{Code, Error, Result, Window};
use protocol::Arguments;

use super::check::{Aim, Step};
use crate::inventory::same_window;
use crate::names::Selector;
use crate::observe::{self, Filter, Seen, View};
use crate::picture::Pixels;
use crate::snapshot::Snapshot;
use crate::tools::resolve;
use crate::{Call, target};

/// What the agent saw before the run, of the windows that have had no input since.
pub struct Sights(Vec<(Arc<Snapshot>, Option<Arc<Pixels>>)>);

impl Sights {
    pub fn take(call: &Call, open: &[Window]) -> Self {
        let latest = |window: &Window| {
            let all = call.engine.snapshots.of_window(call.caller.key(), window);
            // A shell has a new connection for each call.
            let own = all.iter().find(|it| it.connection == call.caller.connection());
            let seen = own.or(all.first())?;
            let is_unspent = call.engine.lanes.is_current(window, seen.stamp);
            is_unspent.then(|| (Arc::clone(seen), seen.captured()))
        };
        Self(open.iter().filter_map(latest).collect())
    }

    fn of(&self, window: &Window) -> Option<&(Arc<Snapshot>, Option<Arc<Pixels>>)> {
        self.0.iter().find(|(seen, _)| same_window(&seen.window, window))
    }
}

/// A step's arguments with a snapshot and ids.
pub struct Aimed {
    pub arguments: Arguments,
    pub snapshot: Arc<Snapshot>,
    /// A control that it names is disabled, and may be about to be enabled.
    pub is_disabled: bool,
}

/// Why a step has no control to act on.
pub struct Miss {
    pub error: Error,
    /// The look that lists the controls which the error names.
    pub filter: Box<Filter>,
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        Self { error, filter: Box::default() }
    }
}

/// Looks at the window, and finds the step's controls there.
pub fn take(call: &Call, step: &Step, window: &Window, sights: &Sights) -> Result<Aimed, Miss> {
    let mut arguments = step.arguments.clone();
    let snapshot = match step.aim {
        // A script's points were chosen in an earlier run, and no agent has a picture to compare.
        Aim::Point if call.caller.progress().is_some() => {
            let view = View { is_untold: true, screenshot: true, ..View::default() };
            observe::inspect(call, window.app.process.pid, window.id, &view)?.snapshot
        }
        Aim::Id | Aim::Point => {
            let snapshot = as_seen(call, step, window, sights)?;
            resolve::controls(&snapshot, &mut arguments)?;
            snapshot
        }
        Aim::Focus | Aim::Name => look(call, window, &mut arguments)?,
    };
    if step.aim == Aim::Focus
        && let Some((seen, _)) = sights.of(window).filter(|(seen, _)| seen.stamp == snapshot.stamp)
        && seen.focus.id().zip(snapshot.focus.id()).is_some_and(|(was, now)| was != now)
    {
        return Err(Error::from(Code::FocusChanged).into());
    }
    arguments.set_snapshot(&snapshot.id);
    let is_disabled = |id: &str| snapshot.row(id).is_ok_and(|row| row.node.disabled);
    let is_disabled = arguments.controls().iter().any(|name| is_disabled(&name.written));
    Ok(Aimed { arguments, snapshot, is_disabled })
}

/// A name is sought in view, as in a single call, and then among what is scrolled away or was cut.
fn look(call: &Call, window: &Window, arguments: &mut Arguments) -> Result<Arc<Snapshot>, Miss> {
    let seen = target::look(call, window)?;
    let mut resolved = arguments.clone();
    let names = arguments.controls();
    if let Some(error) = seen.facts.accessibility_error.clone().filter(|_| !names.is_empty()) {
        return Err(error.into());
    }
    let in_view = resolve::controls(&seen.snapshot, &mut resolved);
    let may_be_elsewhere = seen.facts.offscreen_omitted.is_some() || seen.facts.note.is_some();
    let needs_search = match (&in_view, &names[..]) {
        (Ok(()), [name]) => seen.is_cut() && name.nth.is_none() && name.within.is_none(),
        (Err(error), [_]) => error.code == Code::ElementNotFound && may_be_elsewhere,
        _ => false,
    };
    if let Some(name) = names.first().filter(|_| needs_search) {
        let selector = resolve::selector(arguments, name);
        let (Seen { snapshot: found, facts, .. }, filter) = search(call, window, &selector)?;
        let in_sight = found.rows.iter().filter(|row| row.node.visible.is_some()).count();
        let is_decisive = if in_view.is_ok() { in_sight > 1 } else { !found.rows.is_empty() };
        if in_view.is_err() && found.rows.len() < 2 && facts.truncated.is_some() {
            let message = "The control is not in view, and the rest of the window is too large to search for it.";
            let hint = "Scroll to it, or find it with desktop_inspect's `query`.";
            return Err(Error::new(Code::ReadIncomplete, message).with_hint(hint).into());
        }
        if is_decisive {
            let row = found
                .find(&selector.after_search())
                .map_err(|error| Miss { error, filter: Box::new(filter) })?;
            // The first look was compared with what the agent was told, and this one follows it.
            let _the_action_checks_again = seen.snapshot.context.check(call, &found.window)?;
            arguments.set_control(name, &row.element.id);
            return Ok(found);
        }
    }
    in_view?;
    *arguments = resolved;
    Ok(seen.snapshot)
}

/// A look that lists only what the selector fits, in all of the window.
fn search(call: &Call, window: &Window, selector: &Selector) -> Result<(Seen, Filter)> {
    let look = |selector: Selector| {
        let filter = Filter::Named(selector);
        let view = View { filter: filter.clone(), web: true, is_untold: true, ..View::default() };
        observe::inspect(call, window.app.process.pid, window.id, &view).map(|seen| (seen, filter))
    };
    let quick = look(selector.by_own_label())?;
    if selector.is_settled_by(&quick.0.snapshot.rows) { Ok(quick) } else { look(selector.clone()) }
}

/// The agent's own last look, made good for one more action. All its checks compare with what the agent saw.
fn as_seen(call: &Call, step: &Step, window: &Window, sights: &Sights) -> Result<Arc<Snapshot>> {
    let aim = step.aim;
    let (seen, pixels) = match sights.of(window) {
        Some(sight) if aim == Aim::Id || sight.1.is_some() => sight,
        _ if aim == Aim::Id => {
            let message =
                "An id needs a look at this window from before the run, with no input since.";
            return Err(
                Error::new(Code::SnapshotUnknown, message).with_hint("Name the control instead.")
            );
        }
        _ => {
            let message =
                "A point needs a picture of this window from before the run, with no input since.";
            return Err(Error::new(Code::NoPicture, message)
                .with_hint("Call desktop_inspect first, and aim in its picture."));
        }
    };
    let stamp = call.engine.lanes.stamp_for_look(window, call.stop)?;
    if stamp != seen.stamp && step.arguments.is_set("animated") {
        let message =
            "With `animated` nothing is compared, so the point cannot follow other input.";
        return Err(Error::new(Code::NoPicture, message));
    }
    Ok(call.engine.snapshots.keep(seen.renewed(stamp, pixels.clone())?))
}
