//! A condition's `on`, whose window may have yet to come, or may have gone.

use platform::{Result, WindowKind};
use protocol::args::Until;
use protocol::results::{ConditionFacts, GoneReason};

use super::{Reading, Subject};
use crate::Call;
use crate::names::window::{Fits, names_app};

pub enum Binding {
    /// The condition is about this window or app from now on, whatever its title becomes.
    To(Subject),
    /// Nothing fits the name, which settles this reading.
    Absent(Box<Reading>),
}

pub fn bind(call: &Call, until: Until, name: &str) -> Result<Binding> {
    use Until::*;
    let all = call.desktop.windows()?;
    let fits = Fits::new(&all, name);
    let absent = |holds: bool, reason| {
        let facts = ConditionFacts { reason: holds.then_some(reason), ..ConditionFacts::default() };
        Ok(Binding::Absent(Box::new(Reading { holds, facts })))
    };
    let window = match (until, fits.windows.first()) {
        (AppRunning | AppFrontmost | AppQuit, None) => {
            return match call.desktop.apps()?.iter().find(|app| names_app(app, name)) {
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
