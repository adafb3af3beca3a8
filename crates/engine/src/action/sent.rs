//! What follows input that may have left: its verdict, its menu, and giving the devices back.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use platform::{
    Code, Delivery, Desktop, Ending, Error, Gesture, InputSession, Receipt, Result, Window,
};
use protocol::results::{Action, flag};
use protocol::timing::{
    APP_ANSWER_LIMIT, MENU_CLOSE_LIMIT, OVERDUE_APP_MENU_WAIT, OVERDUE_RECEIPT_WAIT,
};
use protocol::{Evidence, Outcome};
use tracing::info_span;

use super::report::Report;
use super::{ActionLocks, Expectation, Plan, menus};
use crate::Call;
use crate::inventory::refreshed;

const YIELD_POLL: Duration = Duration::from_millis(50);

/// An action whose input may have been sent, and whose outcome is still to be decided.
pub struct Sent {
    pub window: Window,
    pub plan: Plan,
    pub delivery: Delivery<Receipt>,
    /// Whether a menu was open before the action. Such a menu is the person's, and stays open.
    pub menu_was_open: bool,
}

impl Sent {
    /// Gives the locks back once the app has taken in the input. Until then they outlive the call.
    pub fn conclude(
        self,
        call: &Call,
        mut locks: ActionLocks,
        expectation: Option<Expectation>,
    ) -> (Report, Option<ActionLocks>) {
        let Self { window, mut plan, delivery, menu_was_open } = self;
        let mut landed = matches!(delivery, Delivery::Sent(_)) && call.stop.check().is_ok();
        let mut action = verdict(call, &plan, delivery);
        let has_more_steps = !plan.menu.path.is_empty() || plan.sequel.is_some();
        let is_single = is_single(&plan);
        if landed {
            info_span!("settle").in_scope(|| call.desktop.settle(&window, call.stop));
            if let Some(proof) = plan.proof.take() {
                let verify = || info_span!("verify").in_scope(|| proof(call, &window, &mut action));
                let early =
                    yielding(call.desktop, locks.session(), (&window, menu_was_open), verify);
                if let Some(ending) = early {
                    note_ending(ending, &mut action);
                    if plan.sequel.take().is_some() {
                        let message = "The person went on working before the last step.";
                        action.cut_short(Error::new(Code::PersonActive, message));
                    }
                }
            }
            let visit = |action: &mut Action| {
                menu_was_open || menus::visit(call, &locks, &window, &plan.menu, action).is_ok()
            };
            // A menu that is not meant, such as a list of completions, is closed only at the end.
            let picked = (!plan.menu.path.is_empty()).then(|| visit(&mut action));
            if let Some(sequel) = plan.sequel.take() {
                sequel(call, &locks, &window, &mut action);
            }
            let is_closed = picked.unwrap_or_else(|| visit(&mut action));
            // A later step is input too, and its receipt may be the one that is overdue.
            landed = is_closed && (!has_more_steps || action.outcome() == Outcome::Completed);
        } else if let Some(error) = action.error().cloned().filter(|_| has_more_steps) {
            action.cut_short(error);
        }

        let tidy = move |desktop: &dyn Desktop, session: &InputSession, window: &Window| {
            desktop.settle(window, &desktop.stop_after(APP_ANSWER_LIMIT));
            if !menu_was_open {
                let _ = menus::close(desktop, session, window, MENU_CLOSE_LIMIT);
            }
        };
        // A menu must be closed before the person's keys go on, or it would take them.
        let mut behind = if landed { Ok(()) } else { has_caught_up(call, &window) };
        if !landed && behind.is_ok() {
            tidy(call.desktop, locks.session(), &window);
        } else if !landed && !menu_was_open {
            let _ = menus::close(call.desktop, locks.session(), &window, OVERDUE_APP_MENU_WAIT);
        }
        note_ending(locks.release_desktop(), &mut action);
        let waited = expectation.map(|it| it.judge(call, &mut action));
        if behind.is_err() && waited.is_some() {
            behind = has_caught_up(call, &window);
            behind.iter().for_each(|()| tidy(call.desktop, locks.session(), &window));
        }
        let is_receipt =
            |code| matches!(code, Code::DesktopActionUnverified | Code::AppNotResponding);
        let lacks_only_receipt = is_single && action.error().is_some_and(|it| is_receipt(it.code));
        let (expectation, review) = (waited, plan.review);
        let mut report = Report { expectation, review, lacks_only_receipt, ..Report::new(action) };
        if let Err(error) = behind {
            report.action.details.observation_error = Some(error);
            locks.linger(call, window, tidy);
            return (report, None);
        }
        locks.landed();
        (report, Some(locks))
    }
}

/// Whether it is one piece of input with no proof of its own, so that any effect shows its arrival.
fn is_single(plan: &Plan) -> bool {
    let is_one = match &plan.gesture {
        Gesture::Keys(chords) => chords.len() == 1,
        other => matches!(other, Gesture::Click { .. } | Gesture::RunMenuCommand(_)),
    };
    is_one && plan.proof.is_none() && plan.sequel.is_none()
}

/// Runs `work`, which sends nothing and may take seconds. If the person goes on meanwhile, they get
/// their devices back at once.
fn yielding(
    desktop: &dyn Desktop,
    session: &InputSession,
    (window, menu_is_theirs): (&Window, bool),
    work: impl FnOnce(),
) -> Option<Ending> {
    if !session.may_hold_keys() {
        work();
        return None;
    }
    let (working, done) = mpsc::channel::<()>();
    let watch = move || {
        while done.recv_timeout(YIELD_POLL) == Err(RecvTimeoutError::Timeout) {
            if session.yield_to_person().is_err() {
                if !menu_is_theirs {
                    let _ = menus::close(desktop, session, window, OVERDUE_APP_MENU_WAIT);
                }
                return Some(session.end());
            }
        }
        None
    };
    std::thread::scope(|threads| {
        let watcher = std::thread::Builder::new().spawn_scoped(threads, watch);
        work();
        drop(working);
        watcher.ok()?.join().ok()?
    })
}

/// Adds what became of the person's devices, and how the window was prepared for keys.
pub fn note_ending(ending: Ending, action: &mut Action) {
    let details = &mut action.details;
    details.focus_restoration = ending.focus.or(details.focus_restoration);
    details.cursor_restoration = ending.pointer.or(details.cursor_restoration);
    details.key_window = ending.key_window.or(details.key_window);
    details.list_focused = flag(ending.focused_list).or(details.list_focused);
    if ending.took_keys {
        let message = "The person used their keyboard or pointer meanwhile, and a key of theirs may have entered this window.";
        action.cut_short(Error::new(Code::PersonActive, message));
    }
}

fn has_caught_up(call: &Call, window: &Window) -> Result<()> {
    call.stop.check()?;
    let answer = call.desktop.ping(window, &call.stop.within(OVERDUE_RECEIPT_WAIT));
    answer.or_else(|error| match refreshed(call.desktop, window)? {
        Some(_) => Err(error),
        None => Ok(()),
    })
}

/// What the delivery alone shows.
fn verdict(call: &Call, plan: &Plan, delivery: Delivery<Receipt>) -> Action {
    let mut action = Action::completed(Evidence::AppAcknowledged);
    action.details = plan.details.clone();
    action.details.keys_sent = action.details.keys_requested;
    match delivery {
        Delivery::Sent(receipt) => {
            let unverified = (!receipt.acknowledged).then(|| Code::DesktopActionUnverified.into());
            call.stop
                .check()
                .err()
                .or(unverified)
                .into_iter()
                .for_each(|it| action.mark_unknown(it));
        }
        Delivery::Unanswered(error) => action.mark_unknown(error),
        Delivery::NotSent(error) => action.cut_short(error),
        Delivery::CutShort { error, keys_sent } => {
            let requested = action.details.keys_requested;
            action.details.keys_sent = requested.map(|_| keys_sent);
            action.cut_short(match requested.is_some_and(|all| keys_sent < all) {
                true => Error::new(Code::KeySequenceStopped, error.message),
                false => error,
            });
        }
    }
    action
}
