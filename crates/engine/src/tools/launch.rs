//! `desktop_launch`.

use std::path::Path;
use std::time::Duration;

use platform::{App, Code, Error, Launched, Mode, Program, Result, SendError, Window};
use protocol::args::{Application, Launch};
use protocol::results::{Action, LaunchedApp};
use protocol::{Evidence, Outcome, Reply};
use serde_json::json;

use crate::action::desktop_lane;
use crate::condition::poll;
use crate::inventory::{Survey, app_target, same_window};
use crate::{Call, guard};

const FIRST_WINDOW: Duration = Duration::from_secs(5);

pub fn launch(call: &Call, arguments: &Launch) -> Result<Reply> {
    let program = program(&arguments.application)?;
    let Application { path, bundle_id } = &arguments.application;
    path.iter().chain(bundle_id).for_each(|name| call.caller.concerns(name));
    let lane = arguments.activate.then(|| desktop_lane(call)).transpose()?;
    let earlier = call.desktop.windows()?;
    let mode = if arguments.activate { Mode::Foreground } else { Mode::Background };
    let (sending, _) = guard::begin_input(call.caller, &call.engine.desktop, mode, call.stop)?;
    let launched = match call.desktop.launch(&program, arguments.activate) {
        Ok(launched) => launched,
        Err(SendError::NotSent(error)) => return Err(error),
        Err(SendError::MaybeSent { error, .. }) => return Ok(Reply::unknown(error)),
    };
    drop((sending, lane));
    Ok(report(call, &*launched, &earlier).unwrap_or_else(Reply::unknown))
}

fn program(application: &Application) -> Result<Program> {
    match (&application.path, &application.bundle_id) {
        (Some(path), None) if Path::new(path).is_absolute() => Ok(Program::Path(path.into())),
        (Some(_), None) => Err(Error::invalid("`application.path` must be absolute.")),
        (None, Some(id)) => Ok(Program::BundleId(id.trim().to_owned())),
        _ => Err(Error::invalid("`application` needs exactly one of `path` and `bundle_id`.")),
    }
}

fn report(call: &Call, launched: &dyn Launched, earlier: &[Window]) -> Result<Reply> {
    let is_its = |window: &Window| {
        !earlier.iter().any(|known| same_window(known, window)) && launched.owns(window)
    };
    let failure = || launched.exit().filter(|status| !status.success());
    poll(call, None, FIRST_WINDOW, || {
        let has_window = call.desktop.windows().is_ok_and(|windows| windows.iter().any(is_its));
        (has_window || failure().is_some()).then_some(())
    })?;

    let survey = Survey::take(call.desktop)?;
    // A launcher script or a running instance may be the one that opens the window.
    let owner =
        survey.windows.iter().find(|window| is_its(window)).map(|window| window.app.clone());
    let mut action = Action::new(Outcome::Completed, Evidence::ReadBack, None);
    match (&owner, launched.exit()) {
        (Some(_), _) => {}
        (None, Some(status)) if !status.success() => {
            action.doubt(Error::new(
                Code::LaunchFailed,
                format!("It started, and ended with {status}."),
            ));
        }
        (None, Some(_)) => {
            action.details.note = Some("It ran and ended without a new window.".into())
        }
        (None, None) => {
            action.details.note =
                Some("It has no window yet; desktop_wait can watch for one.".into());
        }
    }
    let app: App = owner.unwrap_or_else(|| launched.app());
    action.details.created_windows = Some(survey.created(earlier, |window| launched.owns(window)));
    action.details.application = Some(LaunchedApp {
        name: app.name.clone(),
        bundle_id: app.bundle_id.clone(),
        path: launched.path().display().to_string(),
        target: app_target(app.process),
    });
    let is_running = call.desktop.process(app.process.pid) == Some(app.process);
    let windows: Vec<_> = survey.windows_of(app.process).map(|it| survey.window_row(it)).collect();
    let data = json!({
        "action": action,
        "application": is_running.then(|| survey.app_row(&app)),
        "windows": windows,
        "application_inventory_completeness": "complete",
        "window_inventory_completeness": "complete",
    });
    Ok(Reply { outcome: Some(action.outcome), ..Reply::read(data) })
}
