//! Actions on the desktop itself, which no window's snapshot stands behind.

use platform::{AppErrand, Code, Errand, Mode, Result, SendError};
use protocol::results::Action;
use protocol::{Evidence, Outcome};

use crate::{Call, guard};

/// Sends the request once. For the foreground, the caller holds the desktop's lane.
pub fn errand(call: &Call, mode: Mode, errand: &Errand) -> Result<Action> {
    let (_sending, stop) = guard::begin_input(call.caller, &call.engine.desktop, mode, call.stop)?;
    let delivery = call.desktop.run_errand(errand, &stop);
    // An app takes these requests itself, so its answer is a receipt.
    let is_answered =
        matches!(errand, Errand::ActivateItem(_) | Errand::PickFromItem(..) | Errand::Respond(..));
    if is_answered { answered(delivery) } else { sent(delivery) }
}

/// As [`errand`], on a desktop with whole apps.
pub fn app_errand(call: &Call, mode: Mode, errand: &AppErrand) -> Result<Action> {
    let apps = call.desktop.whole_apps().ok_or(Code::Unsupported)?;
    let (_sending, stop) = guard::begin_input(call.caller, &call.engine.desktop, mode, call.stop)?;
    let delivery = apps.run_app_errand(errand, &stop);
    if matches!(errand, AppErrand::Change(..)) { sent(delivery) } else { answered(delivery) }
}

fn answered(delivery: Result<(), SendError>) -> Result<Action> {
    match delivery {
        Ok(()) => Ok(Action::new(Outcome::Completed, Evidence::AppAcknowledged, None)),
        failed => sent(failed),
    }
}

/// A request that has left is `unknown` until its effect is seen. One that has not is an error.
pub fn sent(delivery: Result<(), SendError>) -> Result<Action> {
    let mut action = Action::new(Outcome::Unknown, Evidence::None, None);
    action.doubt(match delivery {
        Ok(()) => Code::DesktopActionUnverified.into(),
        Err(SendError::MaybeSent { error, .. }) => error,
        Err(SendError::NotSent(error)) => return Err(error),
    });
    Ok(action)
}
