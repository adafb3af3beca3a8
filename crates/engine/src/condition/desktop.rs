//! Conditions on apps and windows.

use platform::{App, Result, Window, WindowId, WindowKind};
use protocol::results::{ConditionFacts, GoneReason, RunningApp};

use super::Reading;
use super::parse::{AppName, Title};
use crate::inventory::{Survey, app_target, ensure_listed, is_over};
use crate::{Call, rules};

const MAX_WINDOWS: usize = 10;

/// Checks once whether the app has a window with that title. The facts list the windows that fit,
/// or if none does, the app's other windows.
pub fn window_appears(call: &Call, app: &AppName, title: &Title) -> Result<Reading> {
    let fits = |window: &&Window| match title {
        Title::Any => true,
        Title::Is(title) => window.title.trim() == title.trim(),
        Title::Contains(part) => window.title.contains(part),
    };
    let survey = Survey::once_shown(call, &[], |window| app.names(&window.app) && fits(&window))?;
    let own = || survey.windows.iter().filter(|window| app.names(&window.app));
    let holds = own().any(|window| fits(&window));
    let shown: Vec<_> = own().filter(|window| !holds || fits(window)).take(MAX_WINDOWS).collect();
    call.engine.told.listed(call, shown.iter().copied().filter(|_| holds));
    let windows: Vec<_> = shown.into_iter().map(|window| survey.window_row(window)).collect();
    Ok(Reading { holds, facts: ConditionFacts { windows: Some(windows), ..Default::default() } })
}

/// Checks once whether the window has closed or its app has ended.
pub fn window_gone(call: &Call, pid: u32, id: WindowId) -> Result<Reading> {
    let survey = Survey::take(call)?;
    let found =
        survey.windows.iter().find(|window| (window.app.process.pid, window.id) == (pid, id));
    let gone = |reason| ConditionFacts { reason: Some(reason), ..Default::default() };
    let facts = match (found, call.desktop.process(pid)) {
        (Some(window), _) => {
            ConditionFacts { window: Some(survey.window_row(window)), ..Default::default() }
        }
        (None, Some(_)) => {
            ensure_listed(call.desktop, pid)?;
            gone(GoneReason::WindowClosed)
        }
        (None, None) => gone(GoneReason::AppNotRunning),
    };
    Ok(Reading { holds: found.is_none(), facts })
}

/// Checks once whether the app shows a dialog, or with `present` false, that it shows none. `about`
/// leaves out the dialogs over the app's other windows.
pub fn dialog(call: &Call, present: bool, pid: u32, about: Option<WindowId>) -> Result<Reading> {
    let survey = Survey::take(call)?;
    let is_own = |window: &Window| window.app.process.pid == pid;
    let is_meant = |window: &Window| is_own(window) && about.is_none_or(|id| id == window.id);
    let counts = |dialog: &&Window| {
        // A dialog that is named, or acted on, is the one to go; it is not the one to come.
        if about == Some(dialog.id) {
            return !present && dialog.kind == WindowKind::Dialog;
        }
        // A portal's file dialog belongs to another process.
        let is_free =
            dialog.kind == WindowKind::Dialog && dialog.parent.is_none() && is_own(dialog);
        is_free || survey.windows.iter().any(|window| is_meant(window) && is_over(dialog, window))
    };
    let found = survey.windows.iter().find(counts);
    match found {
        Some(dialog) if present => call.engine.told.listed(call, [dialog]),
        None if !present => ensure_listed(call.desktop, pid)?,
        _ => {}
    }
    let facts = ConditionFacts {
        dialog: Some(found.map(|dialog| survey.window_row(dialog))),
        ..Default::default()
    };
    Ok(Reading { holds: found.is_some() == present, facts })
}

/// Whether an app of that name runs, and has the focus if `frontmost`.
pub fn app_runs(call: &Call, name: &AppName, frontmost: bool) -> Result<Reading> {
    let survey = Survey::take(call)?;
    let apps: Vec<App> = rules::apps(call)?.into_iter().filter(|app| name.names(app)).collect();
    let mut rows: Vec<_> = apps.iter().map(|app| RunningApp::Listed(survey.app_row(app))).collect();
    // A process without a window is not listed, and has not quit.
    if let (AppName::Pid(pid), true) = (name, rows.is_empty()) {
        let bare = |process| RunningApp::WithoutWindow { pid: *pid, target: app_target(process) };
        rows.extend(call.desktop.process(*pid).map(bare));
    }
    let holds = if frontmost {
        apps.iter().any(|app| survey.is_active(app.process))
    } else {
        !rows.is_empty()
    };
    Ok(Reading { holds, facts: ConditionFacts { apps: Some(rows), ..Default::default() } })
}
