//! Puts pids, targets and ids in place of the names in a call's arguments.

use platform::{Code, Error, Result};
use protocol::results::{Action, ActionResult, NoFields, Observation, Output};
use protocol::{Addressing, Arguments, ControlName};

use super::Ran;
use crate::inventory::{app_target, window_target};
use crate::names::window::{Fits, names_app};
use crate::names::{Purpose, Selector};
use crate::snapshot::Snapshot;
use crate::{Call, guard};

/// Resolves `on`.
pub fn window(call: &Call, arguments: &mut Arguments) -> Result<()> {
    let Some(name) = arguments.on().map(str::to_owned) else { return Ok(()) };
    guard::may_look(call)?;
    let all = call.desktop.windows()?;
    let fits = Fits::new(&all, &name);
    let takes_app =
        matches!(arguments.tool.addressing(), Addressing::AppTarget | Addressing::AnyTarget);
    match fits.one() {
        Ok(window) => arguments.set_window(&window_target(window)),
        Err(error) if !takes_app => return Err(error),
        // On macOS an app can run without a window.
        Err(error) if fits.windows.is_empty() => {
            let mut apps = call.desktop.apps()?;
            apps.retain(|app| names_app(app, &name));
            let [only] = &apps[..] else { return Err(error) };
            arguments.set_app(&app_target(only.process));
        }
        Err(_) => arguments.set_app(&app_target(fits.of_one_app()?.app.process)),
    }
    Ok(())
}

/// Resolves the names of controls among what the snapshot lists.
pub fn controls(snapshot: &Snapshot, arguments: &mut Arguments) -> Result<()> {
    arguments.set_window(&window_target(&snapshot.window));
    for name in arguments.controls() {
        let selector = selector(arguments, &name);
        // The action's own checks find an id, or refuse it with a fresh observation.
        let by_name = || snapshot.find(&selector).map(|row| row.element.id.clone());
        arguments.set_control(&name, &selector.id().map_or_else(by_name, Ok)?);
    }
    Ok(())
}

pub fn selector(arguments: &Arguments, name: &ControlName) -> Selector {
    let purpose = match arguments.tool.short_name() {
        "type" | "select" => Purpose::Text,
        "fill_password" => Purpose::Password,
        "set_value" => Purpose::Value,
        _ => Purpose::Any,
    };
    Selector::new(&name.written, name.within.as_deref(), name.nth, purpose)
}

/// The refusal of a name. It repeats the snapshot, in which the ids that it lists hold.
pub fn refusal(call: &Call, snapshot: &Snapshot, error: Error) -> Ran {
    let observation = (error.code == Code::ElementAmbiguous).then(|| Observation {
        snapshot_id: snapshot.id.clone(),
        application_name: Some(snapshot.window.app.name.clone()),
        window_title: Some(snapshot.window.title.clone()),
        ..Observation::default()
    });
    Ran::of(
        call,
        Output::from(ActionResult::<NoFields, _>::new(Action::refused(error), None, observation)),
    )
}
