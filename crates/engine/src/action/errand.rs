//! Actions on the desktop itself, which no window's snapshot stands behind.

use platform::{
    AppChange, AppErrand, Code, Delivery, Errand, InputSession, Mode, Pause, Permit, Result,
};
use protocol::results::Action;
use protocol::{Evidence, Outcome};

use crate::{Call, guard};

/// Sends the request once. For the foreground, the caller holds the desktop's lane.
pub fn errand(call: &Call, mode: Mode, errand: &Errand) -> Result<Action> {
    errand_in(call, &call.engine.sender.begin(mode), errand)
}

/// As [`errand`], as a part of an action that has begun.
pub fn errand_in(call: &Call, session: &InputSession, errand: &Errand) -> Result<Action> {
    let checks = guard::Permission::new(call, session.mode());
    let delivery = guard::send(call, session, &checks, |permit| {
        match errand {
            Errand::SwitchSpace(_) | Errand::SystemKey(_) => move_their_focus(permit)?,
            Errand::SelectLayout(_) => permit.await_pause(Pause::Keyboard)?,
            // Such requests often bring a window forward, of whichever app.
            Errand::ActivateItem(item) | Errand::PickFromItem(item, _) => {
                session.guard_against_all(item.owner.process.pid)?;
            }
            Errand::Respond(..) => session.guard_against_all(std::process::id())?,
            Errand::Kill(_) => {}
        }
        call.desktop.run_errand(errand, permit)
    });
    // An app takes these requests itself, so its answer is a receipt.
    let is_answered =
        matches!(errand, Errand::ActivateItem(_) | Errand::PickFromItem(..) | Errand::Respond(..));
    if is_answered { answered(delivery) } else { sent(delivery) }
}

/// As [`errand_in`], on a desktop with whole apps.
pub fn app_errand(call: &Call, session: &InputSession, errand: &AppErrand) -> Result<Action> {
    let apps = call.desktop.whole_apps().ok_or(Code::Unsupported)?;
    let checks = guard::Permission::new(call, session.mode());
    let delivery = guard::send(call, session, &checks, |permit| {
        match errand {
            AppErrand::Change(_, AppChange::Activate)
            | AppErrand::PressInDock(_)
            | AppErrand::ShowDockMenu(_) => move_their_focus(permit)?,
            AppErrand::Change(process, _) => session.guard_against_app(*process, None)?,
            AppErrand::PickFromBar { app, .. } if permit.mode() == Mode::Background => {
                session.guard_against_app(app.process, None)?;
            }
            _ => {}
        }
        apps.run_app_errand(errand, permit)
    });
    if matches!(errand, AppErrand::Change(..)) { sent(delivery) } else { answered(delivery) }
}

/// For a request whose purpose is to take the person somewhere else.
fn move_their_focus(permit: &Permit) -> Result<()> {
    permit.await_pause(Pause::Keyboard)?;
    permit.session().end_guards();
    Ok(())
}

fn answered(delivery: Delivery<()>) -> Result<Action> {
    match delivery {
        Delivery::Sent(()) => Ok(Action::new(Outcome::Completed, Evidence::AppAcknowledged, None)),
        failed => sent(failed),
    }
}

/// A request that has left is `unknown` until its effect is seen. One that has not is an error.
pub fn sent<T>(delivery: Delivery<T>) -> Result<Action> {
    let mut action = Action::new(Outcome::Unknown, Evidence::None, None);
    action.doubt(match delivery {
        Delivery::Sent(_) => Code::DesktopActionUnverified.into(),
        Delivery::Unanswered(error) | Delivery::CutShort { error, .. } => error,
        Delivery::NotSent(error) => return Err(error),
    });
    Ok(action)
}
