//! Puts pids, targets and ids in place of the names in a call's arguments.

use platform::{Code, Error, Result};
use protocol::results::{Action, ActionResult, NoFields, Observation, Output};
use protocol::{Addressing, Arguments, ControlName};

use super::Ran;
use crate::inventory::{app_target, window_target};
use crate::names::window::{Fit, Fits, names_app};
use crate::names::{Purpose, Selector};
use crate::snapshot::Snapshot;
use crate::{Call, guard, names, rules};

/// Resolves `on`.
pub fn window(call: &Call, arguments: &mut Arguments) -> Result<()> {
    let Some(name) = arguments.on().map(str::to_owned) else { return Ok(()) };
    guard::may_look(call)?;
    names::refuse_denied_name(call, &name)?;
    let all = rules::windows(call)?;
    let fits = Fits::new(&all, &name).for_tool(arguments.tool);
    let addressing = arguments.tool.addressing();
    let takes_app = matches!(addressing, Addressing::AppTarget | Addressing::AnyTarget);
    // On macOS an app can run without a window.
    if takes_app && fits.by == Fit::PartOfTitle {
        let mut apps = rules::apps(call)?;
        apps.retain(|app| names_app(app, &name));
        if let [only] = &apps[..] {
            arguments.set_app(&app_target(only.process));
            return Ok(());
        }
    }
    let means_app = addressing == Addressing::AppTarget || (takes_app && fits.by == Fit::App);
    match fits.one() {
        Err(_) if means_app => arguments.set_app(&app_target(fits.of_one_app()?.app.process)),
        window => arguments.set_window(&window_target(window?)),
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
    Selector::new(&name.written, name.within.as_deref(), name.nth, Purpose::of(arguments.tool))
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
