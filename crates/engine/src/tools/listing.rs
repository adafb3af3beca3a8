//! `desktop_apps` and `desktop_windows`.

use platform::{App, Presence, Rect, Result, Window, WindowKind};
use protocol::results::Availability;
use protocol::{Reply, args};
use serde_json::{Value, json};

use crate::Call;
use crate::inventory::{Survey, find_process};

pub fn apps(call: &Call, arguments: &args::Apps) -> Result<Reply> {
    let (mut apps, survey) = (call.desktop.apps()?, Survey::take(call.desktop)?);
    apps.sort_by_key(|app| app.process.pid);
    let query = arguments.query.as_deref().map(|query| query.trim().to_lowercase());
    let fits = |app: &&App| {
        let mut names = std::iter::once(&app.name).chain(&app.bundle_id);
        query.as_ref().is_none_or(|query| names.any(|name| name.to_lowercase().contains(query)))
    };
    let rows: Vec<_> = apps.iter().filter(fits).map(|app| survey.app_row(app)).collect();
    let mut data = json!({ "apps": rows, "inventory_completeness": completeness(call) });
    if let Some(query) = &arguments.query {
        data["filter"] = json!({
            "query": query,
            "fields": ["name", "bundle_id"],
            "scope": "running_apps",
            "total": apps.len(),
            "matched": rows.len(),
        });
    }
    data["system"] = system(call, &survey)?;
    Ok(Reply::read(data))
}

fn system(call: &Call, survey: &Survey) -> Result<Value> {
    let devices = call.desktop.devices()?;
    let mut system = json!({ "input": {} });
    if let Some(window) = survey.windows.iter().find(|window| window.focused) {
        let App { process, name, bundle_id } = &window.app;
        system["focus"] = json!({
            "pid": process.pid, "bundle_id": bundle_id, "app_name": name, "window_id": window.id,
        });
    }
    if let Some(layout) = devices.keyboard_layout {
        system["input"]["keyboard_layout"] = json!({ "id": layout, "name": layout });
    }
    if let Some(at) = devices.pointer {
        let display = survey.display_of(Rect::new(at.x, at.y, 1, 1)).unwrap_or(0);
        system["input"]["pointer"] = json!({ "x": at.x, "y": at.y, "display_index": display });
    }
    Ok(system)
}

pub fn windows(call: &Call, arguments: &args::Windows) -> Result<Reply> {
    let process = arguments.pid.map(|pid| find_process(call.desktop, pid)).transpose()?;
    let survey = Survey::take(call.desktop)?;
    let is_listed = |window: &&Window| {
        let is_furniture = window.kind == WindowKind::Shell && process.is_none();
        let is_leftover = window.title.is_empty() && window.presence == Presence::OffScreen;
        arguments.all || !(is_furniture || is_leftover)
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
    for row in rows.iter_mut().filter(|_| is_locked) {
        row.title = None;
        row.availability = Availability { state: "unavailable", reason: "session_locked" };
    }
    let mut data = json!({ "windows": rows, "hidden_windows": hidden.len(), "inventory_completeness": completeness(call) });
    data["session_locked"] = json!(is_locked);
    if let Some(process) = process {
        data["pid"] = json!(process.pid);
        data["app_hidden"] = json!(survey.is_hidden(process));
    }
    Ok(Reply::read(data))
}

pub fn completeness(call: &Call) -> &'static str {
    if call.desktop.lists_every_window() { "complete" } else { "partial" }
}
