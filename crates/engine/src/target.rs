//! The app or window that a `target` names, if it still is as it was listed.

use platform::{App, Code, Error, Presence, Process, Result, Window};
use protocol::args::{Act, AnyTarget, AppTarget, Observe, Region, WindowTarget};

use crate::context::WindowContext;
use crate::guard::Access;
use crate::inventory::{find_process, find_window};
use crate::observe::{self, Seen, View};
use crate::{Call, guard, rules};

/// The process, unless another has its pid by now.
pub fn process(call: &Call, target: &AppTarget) -> Result<Process> {
    let process = find_process(call.desktop, target.pid)?;
    if target.process_start_identity_decimal.trim().parse() != Ok(process.started) {
        return Err(Error::new(Code::TargetStale, "Another process has that pid now."));
    }
    Ok(process)
}

/// The app with its windows, front first. Only on a desktop with [`platform::AppControl`] can it have none.
pub fn app(call: &Call, target: &AppTarget) -> Result<(App, Vec<Window>)> {
    let process = process(call, target)?;
    let mut windows = call.desktop.windows()?;
    windows.retain(|window| window.app.process == process);
    let app = match windows.first() {
        Some(first) => Some(first.app.clone()),
        None => call.desktop.apps()?.into_iter().find(|app| app.process == process),
    };
    let app = app.ok_or(Error::new(Code::AppNotFound, "The process has no window."))?;
    guard::authorize_app(call, &app, Access::Look)?;
    // Some may be dialogs that it shows for other apps.
    windows.retain(|window| window.parent.is_none() || rules::may_see(call, window));
    Ok((app, windows))
}

/// The window, unless it has moved or been minimised or restored since.
pub fn window(call: &Call, target: &WindowTarget) -> Result<Window> {
    let WindowTarget { app, window_id, bounds, is_minimized } = target;
    checked_window(call, app, *window_id, Some(*bounds), Some(*is_minimized))
}

/// The one window that is named, or else all of the app's.
pub fn windows(call: &Call, target: &AnyTarget) -> Result<Vec<Window>> {
    let AnyTarget { app: owner, window_id, bounds, is_minimized } = target;
    match window_id {
        Some(id) => Ok(vec![checked_window(call, owner, *id, *bounds, *is_minimized)?]),
        None if bounds.is_some() || is_minimized.is_some() => {
            Err(Error::invalid("`target.window_id` is required with a window's other fields."))
        }
        None => Ok(app(call, owner)?.1),
    }
}

fn checked_window(
    call: &Call,
    owner: &AppTarget,
    id: u64,
    bounds: Option<Region>,
    is_minimized: Option<bool>,
) -> Result<Window> {
    let window = find_window(call, process(call, owner)?.pid, id)?;
    let now = window.bounds;
    let now = [now.x, now.y, now.width, now.height].map(f64::from);
    // A window manager moves a window about while it minimises it.
    let bounds = bounds.filter(|_| window.presence != Presence::Minimized);
    if bounds.is_some_and(|was| [was.x, was.y, was.width, was.height] != now) {
        return Err(Error::new(Code::TargetStale, "The window has moved or changed its size."));
    }
    if is_minimized.is_some_and(|was| was != (window.presence == Presence::Minimized)) {
        return Err(Error::new(Code::TargetStale, "The window was minimised or restored."));
    }
    Ok(window)
}

/// The window's visible controls, for a tool that takes its own snapshot to act on. It fails unless
/// the window shows the document or the question that this agent was last told of.
pub fn look(call: &Call, window: &Window) -> Result<Seen> {
    look_for(call, window, call.engine.told.about(call, window))
}

/// As [`look`], with the context that the agent expects, if it can expect any.
pub fn look_for(call: &Call, window: &Window, expected: Option<WindowContext>) -> Result<Seen> {
    let view = View { is_untold: true, ..View::default() };
    let seen = observe::inspect(call, window.app.process.pid, window.id, &view)?;
    // It comes after the look, so that a change before or after that fails one of the two checks.
    if let Some(expected) = expected {
        let _the_action_checks_again = expected.check(call, &seen.snapshot.window)?;
        seen.snapshot.context.adopt_counters(&expected);
    }
    Ok(seen)
}

/// An action on such a snapshot, which reports no observation.
pub fn act_on(seen: &Seen, foreground: bool) -> Act {
    let (snapshot, observe) = (seen.snapshot.id.clone(), Some(Observe::None));
    Act { snapshot, foreground, expect: None, observe, screenshot: Some(false) }
}
