//! A condition's `on`, whose window may have yet to come, or may have gone.

use platform::{App, Result, WindowKind};
use protocol::args::Until;
use protocol::results::{ConditionFacts, GoneReason};

use super::{Reading, Subject};
use crate::names::window::{Fits, names_app};
use crate::{Call, names, rules};

/// What the name in a condition's `on` was found to mean.
pub enum Binding {
    /// The condition is about this window or app from now on, whatever its title becomes.
    To(Subject),
    /// Nothing fits the name, which settles this reading.
    Absent(Box<Reading>),
}

/// Looks up the window or app that a condition's `on` names.
pub fn bind(call: &Call, until: Until, name: &str) -> Result<Binding> {
    use Until::*;
    names::refuse_denied_name(call, name)?;
    let all = rules::windows(call)?;
    let mut fits = Fits::new(&all, name);
    if matches!(until, AppRunning | AppFrontmost | AppQuit) {
        fits = fits.without_parts_of_titles();
    }
    let absent = |holds: bool, reason| {
        let facts = ConditionFacts { reason: holds.then_some(reason), ..ConditionFacts::default() };
        Ok(Binding::Absent(Box::new(Reading { holds, facts })))
    };
    let window = match (until, fits.windows.first()) {
        (AppRunning | AppFrontmost | AppQuit, None) => {
            // A launched app may go on without a window, as one does that hangs on its way out.
            let launches = call.engine.launches.of(Some(call.caller.key()));
            let launched =
                launches.iter().filter(|it| it.is_named(name)).flat_map(|it| it.windows());
            let runs = |app: &App| call.desktop.process(app.process.pid) == Some(app.process);
            let listed = rules::apps(call)?.into_iter().find(|app| names_app(app, name));
            return match listed.or_else(|| launched.map(|it| it.app).find(runs)) {
                Some(app) => Ok(Binding::To(Subject { pid: app.process.pid, window: None })),
                None => absent(until == AppQuit, GoneReason::AppNotRunning),
            };
        }
        (WindowGone | DialogGone | ElementGone, None) => {
            return absent(true, GoneReason::WindowClosed);
        }
        (WindowAppears | AppRunning, Some(front)) => front,
        (AppFrontmost | AppQuit, _) => fits.of_one_app()?,
        _ => fits.one()?,
    };
    let mut subject = Subject::of(window);
    // A dialog that is named by its title is the one to come.
    if until == DialogAppears && window.kind == WindowKind::Dialog {
        let parent = all.iter().find(|it| Some(it.id) == window.parent);
        subject = parent.map_or(Subject { window: None, ..subject }, Subject::of);
    }
    Ok(Binding::To(subject))
}
