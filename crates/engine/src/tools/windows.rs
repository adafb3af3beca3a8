//! The tools that arrange or close one window.

use std::time::Duration;

use platform::{Arrangement, Code, Error, Mode, Point, Presence, Result, Window};
use protocol::args::{Fullscreen, Move, OnWindow, Resize};
use protocol::results::{Action, ActionResult, NoFields, WindowAfter};
use protocol::timing::WINDOW_ANIMATION_LIMIT;

use super::apps::{AppResult, app_result, await_closing};
use crate::action::{ActionLocks, Verification, refuse_blocked, refuse_frozen, verify};
use crate::guard::Access;
use crate::inventory::{Survey, refreshed, same_window};
use crate::observe::unavailable;
use crate::{Call, guard, target};

type WindowResult = ActionResult<NoFields, WindowAfter>;

const REST: Duration = Duration::from_millis(80);

pub fn fullscreen(call: &Call, arguments: &Fullscreen) -> Result<WindowResult> {
    arrange(call, &arguments.on, Arrangement::Fullscreen(arguments.enabled))
}

pub fn move_to(call: &Call, Move { on, position }: &Move) -> Result<WindowResult> {
    let to = Point { x: position.x.round() as i32, y: position.y.round() as i32 };
    arrange(call, on, Arrangement::Move(to))
}

pub fn resize(call: &Call, Resize { on, size }: &Resize) -> Result<WindowResult> {
    let (width, height) = (size.width.round() as i32, size.height.round() as i32);
    arrange(call, on, Arrangement::Resize { width, height })
}

pub fn arrange(call: &Call, on: &OnWindow, change: Arrangement) -> Result<WindowResult> {
    let mode = if change == Arrangement::Focus { Mode::Foreground } else { Mode::Background };
    let (mut locks, window) = take_locks(call, on, mode)?;
    let needs_showing =
        !matches!(change, Arrangement::Minimize | Arrangement::Restore | Arrangement::Focus);
    if needs_showing && window.presence == Presence::Minimized {
        return Err(unavailable(&window));
    }
    if window.fullscreen && matches!(change, Arrangement::Move(_) | Arrangement::Resize { .. }) {
        return Err(Error::new(Code::WindowUnavailable, "The window is in full screen.")
            .with_hint("Call desktop_fullscreen with `enabled: false` first."));
    }
    let action = bring_about(call, &mut locks, &window, change)?.unwrap_or_else(Action::already_so);
    let described = Survey::take(call).map(|survey| {
        let now = survey.windows.iter().find(|one| same_window(one, &window));
        call.engine.told.listed(call, now);
        WindowAfter {
            window: now.map(|now| survey.window_row(now)),
            application: now.map(|now| survey.app_row(&now.app)),
        }
    });
    Ok(ActionResult::new(action, None, described.ok()))
}

pub fn close(call: &Call, on: &OnWindow) -> Result<AppResult> {
    let (mut locks, mut window) = take_locks(call, on, Mode::Background)?;
    if let Some(told) = call.engine.told.about(call, &window) {
        while told.check_title(call, &window)?.0 {
            window = target::window(call, &on.target)?;
        }
    }
    // A frozen app would close the window long after the call.
    refuse_frozen(call, &window)?;
    let earlier = call.desktop.windows()?;
    refuse_blocked(call, &window, &earlier)?;
    let mut action = locks.arrange(call, &window, Arrangement::Close)?;
    let is_gone = || refreshed(call.desktop, &window).is_ok_and(|now| now.is_none());
    await_closing(call, &window.app, &earlier, &mut action, is_gone);
    Ok(app_result(call, &window.app, action, None))
}

/// The target is checked again with the lane held.
fn take_locks(call: &Call, on: &OnWindow, mode: Mode) -> Result<(ActionLocks, Window)> {
    call.caller.may_send(mode)?;
    let window = target::window(call, &on.target)?;
    guard::authorize(call, &window, Access::Unchecked)?;
    let locks = ActionLocks::take(call, &[&window], mode)?;
    Ok((locks, target::window(call, &on.target)?))
}

/// Asks for the change and reads it back. None, with nothing sent, if the window is like that already.
pub fn bring_about(
    call: &Call,
    locks: &mut ActionLocks,
    window: &Window,
    change: Arrangement,
) -> Result<Option<Action>> {
    let has_come = || call.desktop.windows().is_ok_and(|all| is_so(&all, window, change));
    let mut is_already_so = has_come();
    if is_already_so && change == Arrangement::Focus {
        // The guard of an earlier action may be taking that focus away just now.
        locks.session().end_guards();
        is_already_so = has_come();
    }
    if is_already_so {
        return Ok(None);
    }
    let mut action = locks.arrange(call, window, change)?;
    let declined =
        Verification::new("The window manager or the app did not make exactly that change.");
    verify(call, None, &mut action, declined, has_come);
    await_rest(call, window);
    Ok(Some(action))
}

/// The state changes before the bounds do, which may be animated, and the reply's target must hold.
fn await_rest(call: &Call, window: &Window) {
    let (patience, mut before) = (call.stop.within(WINDOW_ANIMATION_LIMIT), None);
    while let Ok(Some(now)) = refreshed(call.desktop, window) {
        if before.replace(now.bounds) == Some(now.bounds) || patience.pause(REST).is_err() {
            break;
        }
    }
}

fn is_so(all: &[Window], earlier: &Window, change: Arrangement) -> bool {
    let Some(now) = all.iter().find(|one| same_window(one, earlier)) else { return false };
    let has_focus = |id| all.iter().any(|one| one.id == id && one.focused);
    match change {
        // The focus goes to the modal dialog of a window that has one.
        Arrangement::Focus => {
            now.presence == Presence::Shown
                && (now.focused || now.blocked_by.is_some_and(has_focus))
        }
        Arrangement::Minimize => now.presence == Presence::Minimized,
        Arrangement::Restore => now.presence != Presence::Minimized,
        Arrangement::Maximize => now.maximized,
        Arrangement::Fullscreen(wanted) => now.fullscreen == wanted,
        Arrangement::Move(to) => {
            now.bounds.x.abs_diff(to.x) <= 1 && now.bounds.y.abs_diff(to.y) <= 1
        }
        Arrangement::Resize { width, height } => {
            now.bounds.width.abs_diff(width) <= 1 && now.bounds.height.abs_diff(height) <= 1
        }
        Arrangement::Close => false,
    }
}
