//! The tools that show, hide or end a whole app.

use platform::{
    App, AppChange, AppCommand, AppControl, AppStates, Arrangement, Code, Error, Mode, Presence,
    Result, ShellCommand, Window, WindowKind,
};
use protocol::args::{AppTarget, Quit};
use protocol::results::{Action, ActionResult, AppAfter, NoFields, QuitDetails};
use protocol::timing::APP_CLOSE_LIMIT;
use protocol::{Evidence, Outcome, Rendering};

use super::listing::completeness;
use super::windows::bring_about;
use crate::action::{
    ActionLocks, Verification, refuse_blocked, refuse_frozen, send_app_command, send_shell_command,
    verify,
};
use crate::guard::Access;
use crate::inventory::{Survey, same_window};
use crate::polling::poll;
use crate::{Call, guard, rules, target};

/// The result of an action on an app, which ends with that app and its windows.
pub type AppResult<D = NoFields> = ActionResult<D, AppAfter>;

pub fn activate(call: &Call, target: &AppTarget) -> Result<AppResult> {
    if let Some(apps) = call.desktop.app_control() {
        return change_app(call, apps, target, AppChange::Activate);
    }
    let (locks, app, windows) = take_locks(call, target, Mode::Foreground)?;
    let is_minimized = |window: &&Window| window.presence == Presence::Minimized;
    let is_hidden = windows.iter().all(|window| is_minimized(&window));
    let hidden = windows.iter().rev().filter(|_| is_hidden);
    let front = windows
        .iter()
        .min_by_key(|window| (is_minimized(window), window.presence != Presence::Shown));
    let steps =
        hidden.map(|it| (it, Arrangement::Restore)).chain(front.map(|it| (it, Arrangement::Focus)));
    one_by_one(call, locks, &app, steps)
}

pub fn unhide(call: &Call, target: &AppTarget) -> Result<AppResult> {
    if let Some(apps) = call.desktop.app_control() {
        return change_app(call, apps, target, AppChange::Activate);
    }
    let (locks, app, windows) = take_locks(call, target, Mode::Foreground)?;
    let all = windows.iter().rev().map(|it| (it, Arrangement::Restore));
    one_by_one(call, locks, &app, all.chain(windows.first().map(|it| (it, Arrangement::Focus))))
}

pub fn hide(call: &Call, target: &AppTarget) -> Result<AppResult> {
    if let Some(apps) = call.desktop.app_control() {
        return change_app(call, apps, target, AppChange::Hide);
    }
    let (locks, app, mut windows) = take_locks(call, target, Mode::Background)?;
    // A dialog goes with its parent, and often cannot be minimised alone.
    windows.sort_by_key(|window| window.parent.is_some());
    one_by_one(call, locks, &app, windows.iter().map(|it| (it, Arrangement::Minimize)))
}

fn change_app(
    call: &Call,
    apps: &dyn AppControl,
    target: &AppTarget,
    change: AppChange,
) -> Result<AppResult> {
    let mode = if change == AppChange::Activate { Mode::Foreground } else { Mode::Background };
    let (mut locks, app, windows) = take_locks(call, target, mode)?;
    let has_come = || {
        let AppStates { active, hidden } = apps.app_states();
        match (change, hidden.contains(&app.process)) {
            (AppChange::Activate, is_hidden) => !is_hidden && active == Some(app.process),
            (_, is_hidden) => is_hidden,
        }
    };
    let mut action = Action::already_so();
    if !has_come() {
        let command = AppCommand::Change(app.process, change);
        action =
            locks.spending(call, &windows, |session| send_app_command(call, session, &command))?;
        verify(
            call,
            None,
            &mut action,
            Verification::new("The app did not make that change."),
            has_come,
        );
    }
    drop(locks);
    Ok(app_result(call, &app, action, None))
}

pub fn quit(call: &Call, Quit { on, force }: &Quit) -> Result<AppResult<QuitDetails>> {
    let (app, action) =
        if *force { kill(call, &on.target)? } else { ask_to_end(call, &on.target)? };
    let details = QuitDetails { terminated: has_ended(call, &app) };
    Ok(app_result(call, &app, action, Some(details)))
}

/// Asks as the person would, so that it can ask about unsaved work.
fn ask_to_end(call: &Call, target: &AppTarget) -> Result<(App, Action)> {
    let (mut locks, app, windows) = take_locks(call, target, Mode::Background)?;
    let earlier = call.desktop.windows()?;
    for window in &windows {
        refuse_blocked(call, window, &earlier)?;
        refuse_frozen(call, window)?;
    }
    let mut action = if call.desktop.app_control().is_some() {
        let command = AppCommand::Change(app.process, AppChange::Quit);
        locks.spending(call, &windows, |session| send_app_command(call, session, &command))?
    } else {
        close_all(call, &mut locks, &windows)?
    };
    let mut quitting = call.engine.quitting.lock();
    quitting.retain(|process| call.desktop.process(process.pid) == Some(*process));
    quitting.insert(app.process);
    drop(quitting);
    await_closing(call, &app, &earlier, &mut action, || has_ended(call, &app));
    Ok((app, action))
}

fn close_all(call: &Call, locks: &mut ActionLocks, windows: &[Window]) -> Result<Action> {
    let is_own = |id| windows.iter().any(|window| window.id == id);
    let mut outermost = windows.iter().filter(|window| !window.parent.is_some_and(is_own));
    let first = outermost.next().or(windows.first()).ok_or(Code::WindowNotFound)?;
    let action = locks.arrange(call, first, Arrangement::Close)?;
    // The first may have ended the app, and what is left shows in the result.
    outermost.for_each(|window| drop(locks.arrange(call, window, Arrangement::Close)));
    Ok(action)
}

/// Takes no lane, which a frozen app may hold for good.
fn kill(call: &Call, target: &AppTarget) -> Result<(App, Action)> {
    let process = target::process(call, target)?;
    let app = match target::app(call, target) {
        Err(_) if call.engine.quitting.lock().contains(&process) => rules::bare_app(process),
        found => found?.0,
    };
    if process.pid == std::process::id() {
        return Err(Error::new(Code::SelfTargetRefused, "The app is this host."));
    }
    guard::authorize_app(call, &app, Access::Unchecked)?;
    let mut action = send_shell_command(call, Mode::Background, &ShellCommand::Kill(process))?;
    verify(call, None, &mut action, Verification::new("The process still runs."), || {
        has_ended(call, &app)
    });
    Ok((app, action))
}

fn has_ended(call: &Call, app: &App) -> bool {
    call.desktop.process(app.process.pid) != Some(app.process)
}

/// Waits until it is gone, or has opened a dialog to ask something.
pub fn await_closing(
    call: &Call,
    app: &App,
    earlier: &[Window],
    action: &mut Action,
    is_gone: impl Fn() -> bool,
) {
    let is_question = |window: &Window| {
        let is_new = !earlier.iter().any(|known| same_window(known, window));
        is_new && window.app.process == app.process && window.kind == WindowKind::Dialog
    };
    let asks = || call.desktop.windows().is_ok_and(|all| all.iter().any(is_question));
    let waited = poll(call, None, APP_CLOSE_LIMIT, || (is_gone() || asks()).then_some(()));
    if let Ok(open) = call.desktop.windows() {
        call.engine.told.forget_closed(call, app.process, &open);
    }
    if is_gone() {
        return action.complete(Evidence::ReadBack);
    }
    let message = if asks() { "The app has opened a dialog instead." } else { "It has not gone." };
    let error = Error::new(Code::DesktopActionUnverified, message)
        .with_hint("Do not repeat it. Call desktop_dialog to see whether the app asks something.");
    action.mark_unknown(waited.err().unwrap_or(error));
    let created = Survey::once_shown(call, earlier, is_question)
        .map(|survey| survey.created(earlier, is_question));
    action.details.created_windows = created.ok().filter(|created| !created.windows.is_empty());
}

fn take_locks(
    call: &Call,
    target: &AppTarget,
    mode: Mode,
) -> Result<(ActionLocks, App, Vec<Window>)> {
    call.caller.may_send(mode)?;
    let (_, windows) = target::app(call, target)?;
    let locks = ActionLocks::take(call, &Vec::from_iter(windows.first()), mode)?;
    let (app, windows) = target::app(call, target)?;
    guard::authorize_app(call, &app, Access::Unchecked)?;
    Ok((locks, app, windows))
}

/// Stops at the first step that fails. That is a refusal only if nothing was sent before.
fn one_by_one<'a>(
    call: &Call,
    mut locks: ActionLocks,
    app: &App,
    steps: impl Iterator<Item = (&'a Window, Arrangement)>,
) -> Result<AppResult> {
    let mut latest: Option<Action> = None;
    for (window, change) in steps {
        match (bring_about(call, &mut locks, window, change), &mut latest) {
            (Ok(None), _) => {}
            (Ok(step), _) => latest = step,
            (Err(error), None) => return Err(error),
            (Err(error), Some(action)) => action.mark_unknown(error),
        }
        if latest.as_ref().is_some_and(|action| action.outcome() != Outcome::Completed) {
            break;
        }
    }
    let action = latest.unwrap_or_else(Action::already_so);
    Ok(app_result(call, app, action, None))
}

/// The result of an action, with the app as it is now.
pub fn app_result<D>(call: &Call, app: &App, action: Action, details: Option<D>) -> AppResult<D> {
    let mut after = describe_app(call, app);
    if let (Rendering::Outline, Some(after), Some(created)) =
        (call.rendering, &mut after, &action.details.created_windows)
    {
        // A model is told of each window once.
        let is_created = |id| created.windows.iter().any(|row| row.target.window_id == id);
        after.windows.retain(|row| !is_created(row.target.window_id));
    }
    ActionResult::new(action, details, after)
}

fn describe_app(call: &Call, app: &App) -> Option<AppAfter> {
    let survey = Survey::take(call).ok()?;
    call.engine.told.listed(call, survey.windows_of(app.process));
    Some(AppAfter {
        application: (!has_ended(call, app)).then(|| survey.app_row(app)),
        windows: survey.windows_of(app.process).map(|it| survey.window_row(it)).collect(),
        application_inventory_completeness: completeness(call),
        window_inventory_completeness: completeness(call),
    })
}
