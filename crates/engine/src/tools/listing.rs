//! `desktop_apps` and `desktop_windows`.

use platform::{App, Presence, Rect, Result, Window, WindowKind};
use protocol::results::{
    AppFilter, AppList, Completeness, DeviceState, FocusedControl, FocusedWindow, LayoutName,
    PointerPlace, SystemState, Visibility, WindowList,
};
use protocol::{Rendering, args};

use crate::inventory::{Survey, find_process};
use crate::text::excerpt;
use crate::{Call, guard, rules};

pub fn apps(call: &Call, arguments: &args::Apps) -> Result<AppList> {
    let (mut apps, survey) = (rules::apps(call)?, Survey::take(call)?);
    apps.sort_by_key(|app| app.process.pid);
    let query = arguments.query.as_deref().map(|query| query.trim().to_lowercase());
    let fits = |app: &&App| {
        let mut names = std::iter::once(&app.name).chain(&app.bundle_id);
        query.as_ref().is_none_or(|query| names.any(|name| name.to_lowercase().contains(query)))
    };
    let rows: Vec<_> = apps.iter().filter(fits).map(|app| survey.app_row(app)).collect();
    let filter = arguments.query.clone().map(|query| AppFilter::new(query, apps.len(), rows.len()));
    // It counts the running apps, which a model would take for those that are installed.
    let filter = filter.filter(|_| !arguments.installed || call.rendering == Rendering::Json);
    let system = system(call, &survey)?;
    let installed =
        arguments.installed.then(|| super::installed::list(call, query.as_deref())).transpose()?;
    Ok(AppList {
        apps: rows,
        installed,
        inventory_completeness: completeness(call),
        filter,
        system,
    })
}

fn system(call: &Call, survey: &Survey) -> Result<SystemState> {
    let devices = call.desktop.devices()?;
    let focus = survey.windows.iter().find(|window| window.focused).map(|window| {
        let App { process, name, bundle_id } = window.app.clone();
        let element = focused_control(call, window);
        FocusedWindow { pid: process.pid, bundle_id, app_name: name, window_id: window.id, element }
    });
    let keyboard_layout = devices.keyboard_layout.map(|name| LayoutName { id: name.clone(), name });
    let pointer = devices.pointer.map(|at| {
        let display_index = survey.display_of(Rect::new(at.x, at.y, 1, 1)).unwrap_or(0);
        PointerPlace { x: at.x, y: at.y, display_index }
    });
    let surroundings = call.desktop.surroundings();
    Ok(SystemState { input: DeviceState { keyboard_layout, pointer }, focus, surroundings })
}

/// The person's focused control, unless the screen is locked or its app is withheld.
fn focused_control(call: &Call, window: &Window) -> Option<FocusedControl> {
    let may_tell = || guard::may_look(call).is_ok() && rules::may_see(call, window);
    let control = call.desktop.focused_control(&window.app).filter(|_| may_tell())?;
    let given = |text: &str| (!text.is_empty()).then(|| excerpt(text, 200));
    Some(FocusedControl {
        role: control.role,
        title: given(&control.label),
        identifier: given(&control.identifier),
        bounds: control.bounds,
    })
}

pub fn windows(call: &Call, arguments: &args::Windows) -> Result<WindowList> {
    let process = arguments.pid.map(|pid| find_process(call.desktop, pid)).transpose()?;
    if let Some(pid) = arguments.pid {
        rules::ensure(call, &rules::with_pid(call, pid, None)?, rules::Rule::Ask)?;
    }
    let survey = Survey::take(call)?;
    let is_listed = |window: &&Window| {
        let is_desktop_part = window.kind == WindowKind::Shell && process.is_none();
        let is_leftover = window.title.is_empty() && window.presence == Presence::OffScreen;
        arguments.all || !(is_desktop_part || is_leftover)
    };
    let is_asked_for =
        |window: &&Window| process.is_none_or(|process| process == window.app.process);
    let (listed, hidden): (Vec<_>, Vec<_>) =
        survey.windows.iter().filter(is_asked_for).partition(is_listed);
    let is_locked = call.desktop.screen_is_locked()?;
    if !is_locked {
        call.engine.told.listed(call, listed.iter().copied());
    }
    let mut rows: Vec<_> = listed.into_iter().map(|window| survey.window_row(window)).collect();
    if call.desktop.are_displays_asleep() {
        let shown = rows.iter_mut().filter(|row| row.availability == Visibility::Visible.into());
        shown.for_each(|row| row.availability = Visibility::DisplayAsleep.into());
    }
    for row in rows.iter_mut().filter(|_| is_locked) {
        row.title = None;
        row.availability = Visibility::SessionLocked.into();
    }
    Ok(WindowList {
        windows: rows,
        hidden_windows: hidden.len(),
        inventory_completeness: completeness(call),
        session_locked: is_locked,
        pid: process.map(|process| process.pid),
        app_hidden: process.map(|process| survey.is_hidden(process)),
    })
}

pub fn completeness(call: &Call) -> Completeness {
    Completeness::of(call.desktop.lists_every_window())
}
