//! The course of every action on a snapshot: take the lanes, check, send once, judge, look again.
//!
//! A tool only draws up a [`Plan`]. Until the plan is sent any error is a refusal; after that no
//! step can return one.

mod checks;
mod errand;
mod expectation;
mod menus;
mod read_back;
mod report;
mod turn;

use std::time::Duration;

use platform::{Code, Error, Gesture, Mode, Receipt, Result, SendError, Window};
use protocol::args::Act;
use protocol::results::{Action, ActionDetails, Restoration};
use protocol::{Evidence, Outcome, Reply};

pub use self::checks::{Checked, refuse_blocked};
pub use self::errand::{app_errand, errand, sent};
pub use self::expectation::Expectation;
pub use self::menus::{MenuPlan, describe as describe_menu};
pub use self::read_back::{LAG, ReadBack, Wanted, prove, unless};
use self::report::Report;
pub use self::report::reply;
use self::turn::Permit;
pub use self::turn::{Turn, desktop_lane, refuse_frozen};
use crate::inventory::refreshed;
use crate::snapshot::Snapshot;
use crate::{Call, guard};

/// How long the reply waits for an app whose receipt is already overdue.
const LAST_CHANCE: Duration = Duration::from_millis(500);

/// Adds to the details what the fresh observation shows.
pub type Review = Box<dyn FnOnce(&Snapshot, &mut ActionDetails)>;

/// Reads the effect back once the app has taken in the input, and replaces the verdict.
pub type Proof = Box<dyn FnOnce(&Call, &Window, &mut Action)>;

pub struct Plan {
    pub gesture: Gesture,
    /// The control is as wanted already, so nothing is sent and nothing spent.
    pub is_needless: bool,
    pub details: ActionDetails,
    pub menu: MenuPlan,
    pub proof: Option<Proof>,
    pub review: Option<Review>,
}

impl Plan {
    pub fn new(gesture: Gesture) -> Self {
        let (details, menu) = Default::default();
        Self { gesture, details, menu, is_needless: false, proof: None, review: None }
    }
}

/// An action within one window.
pub fn act(
    call: &Call,
    act: &Act,
    draw_up: impl FnOnce(&Checked) -> Result<Plan>,
) -> Result<Reply> {
    act_between(call, act, None, |checked, _| draw_up(checked))
}

/// An action that may end in the window of a second snapshot, which takes foreground input.
pub fn act_between(
    call: &Call,
    act: &Act,
    destination: Option<&str>,
    draw_up: impl FnOnce(&Checked, Option<&Checked>) -> Result<Plan>,
) -> Result<Reply> {
    let own = |id: &str| call.engine.snapshots.get(call.caller.key(), id);
    let (snapshot, onto) = (own(&act.snapshot)?, destination.map(own).transpose()?);
    call.caller.concerns(&snapshot.window.app.name);
    let mode = if act.foreground || onto.is_some() { Mode::Foreground } else { Mode::Background };
    call.caller.may_send(mode)?;
    let windows: Vec<_> = onto.iter().chain([&snapshot]).map(|seen| &seen.window).collect();
    let mut is_near_tray = false;
    for window in &windows {
        is_near_tray |= guard::refuse_protected(call, &window.app)?;
    }
    let mut expectation = Expectation::new(call, act.expect.as_ref(), Some(&snapshot.window))?;
    let mut turn = Turn::take(call, &windows, mode)?;

    let mut unmet = None;
    let dispatched = (|| {
        if let Some(expectation) = &mut expectation {
            // A stale snapshot is the better reason, and the checks that count come last.
            Checked::new(call, &snapshot, mode)?;
            expectation.refuse_if_met(call, &mut unmet)?;
        }
        let checked = Checked::new(call, &snapshot, mode)?;
        let onto = onto.as_deref().map(|onto| Checked::new(call, onto, mode)).transpose()?;
        let plan = draw_up(&checked, onto.as_ref())?;
        if is_near_tray {
            guard::refuse_way_to_tray(&plan)?;
        }
        if plan.is_needless {
            return Ok(Dispatch::Needless(Box::new(plan.details)));
        }
        if !plan.menu.path.is_empty() {
            call.desktop.check_route(
                &checked.window,
                &Gesture::PickMenuItem(Box::default()),
                mode,
            )?;
        }
        let menu_was_open = menu_is_open(call, &checked, &plan.gesture)?;
        let (permit, delivery) = turn.send(call, &checked, onto.as_ref(), &plan.gesture)?;
        Ok(Dispatch::Sent(
            Box::new(Sent { permit, plan, delivery, menu_was_open }),
            checked.windows,
        ))
    })();

    Ok(match dispatched {
        Ok(Dispatch::Needless(details)) => {
            turn.release_desktop();
            let mut action = Action::already_so();
            action.details = *details;
            let waited = expectation.map(|it| it.judge(call, &mut action));
            Report { expectation: waited, ..Report::new(action) }
                .with_observation(call, act, &snapshot)
        }
        Ok(Dispatch::Sent(sent, earlier_windows)) => {
            let (mut report, turn) = sent.conclude(call, turn, expectation);
            report.earlier_windows = Some(earlier_windows);
            match turn {
                Some(_held) => report.with_observation(call, act, &snapshot),
                None => report.into_reply(None),
            }
        }
        Err(error) => {
            turn.release_desktop();
            Report { expectation: unmet, ..Report::refusal(error) }
                .with_observation(call, act, &snapshot)
        }
    })
}

enum Dispatch {
    Needless(Box<ActionDetails>),
    /// With the desktop's windows before it.
    Sent(Box<Sent>, Vec<Window>),
}

/// A menu that is open already takes the next click, and any text. Keys may dismiss it.
fn menu_is_open(call: &Call, checked: &Checked, gesture: &Gesture) -> Result<bool> {
    let is_open =
        call.desktop.open_menus(&checked.window, call.stop).is_ok_and(|open| !open.is_empty());
    if is_open && !matches!(gesture, Gesture::Keys(_)) {
        return Err(Error::new(Code::TargetOccluded, "The window has a menu open.").with_hint(
            "The person may be using it. Call again later, or close it with desktop_key escape.",
        ));
    }
    Ok(is_open)
}

/// Input that may have left.
struct Sent {
    permit: Permit,
    plan: Plan,
    delivery: Result<Receipt, SendError>,
    /// Such a menu is the person's, and stays open.
    menu_was_open: bool,
}

impl Sent {
    /// Gives the turn back once the app has taken in the input. Until then it outlives the call.
    fn conclude(
        self,
        call: &Call,
        mut turn: Turn,
        expectation: Option<Expectation>,
    ) -> (Report, Option<Turn>) {
        let Self { permit, mut plan, delivery, menu_was_open } = self;
        let window = permit.window();
        let mut landed = delivery.is_ok() && call.stop.check().is_ok();
        let mut action = verdict(call, &plan, delivery);
        if landed {
            call.desktop.settle(window, call.stop);
            if let Some(proof) = plan.proof.take() {
                proof(call, window, &mut action);
            }
            if !menu_was_open {
                let visit = menus::visit(call, &permit, &plan.menu);
                action.details.context_menu = visit.listed;
                visit.failure.into_iter().for_each(|error| action.doubt(error));
            }
            // Picking an item is input too, and its receipt may be the one that is overdue.
            landed = plan.menu.path.is_empty() || action.outcome == Outcome::Completed;
        }
        if let Some(restored) = turn.release_desktop() {
            action.details.focus_restoration = Some(restored.focus);
            action.details.cursor_restoration = Some(restored.pointer);
        }

        let waited = expectation.map(|it| it.judge(call, &mut action));
        let mut report = Report { expectation: waited, review: plan.review, ..Report::new(action) };

        let tidy = move |permit: &Permit| {
            permit.desktop().settle(permit.window(), &platform::Stop::after(checks::PATIENCE));
            if !menu_was_open {
                menus::close(permit);
            }
        };
        if !landed {
            if let Err(error) = has_caught_up(call, &permit) {
                report.action.details.observation_error = Some(error);
                turn.linger(permit, tidy);
                return (report, None);
            }
            tidy(&permit);
        }
        turn.landed();
        (report, Some(turn))
    }
}

fn has_caught_up(call: &Call, permit: &Permit) -> Result<()> {
    call.stop.check()?;
    let answer = call.desktop.ping(permit.window(), &call.stop.within(LAST_CHANCE));
    answer.or_else(|error| match refreshed(call.desktop, permit.window())? {
        Some(_) => Err(error),
        None => Ok(()),
    })
}

/// What the delivery alone shows.
fn verdict(call: &Call, plan: &Plan, delivery: Result<Receipt, SendError>) -> Action {
    let mut action = Action::new(Outcome::Completed, Evidence::AppAcknowledged, None);
    action.details = plan.details.clone();
    let details = &mut action.details;
    let doubt = match delivery {
        Ok(receipt) => {
            details.keys_sent = details.keys_requested;
            details.cursor_restoration = receipt.pointer;
            // In the background, that the focus stayed where it was is no news.
            let is_news = |focus: &_| *focus != Restoration::NotNeeded || receipt.pointer.is_some();
            details.focus_restoration = receipt.focus.filter(is_news);
            let unverified =
                || (!receipt.acknowledged).then(|| Code::DesktopActionUnverified.into());
            call.stop.check().err().or_else(unverified)
        }
        Err(SendError::NotSent(error)) => Some(error),
        Err(SendError::MaybeSent { error, keys_sent }) => {
            details.keys_sent = keys_sent.filter(|_| details.keys_requested.is_some());
            let stopped = details.keys_sent.is_some() && details.keys_sent < details.keys_requested;
            Some(if stopped { Error::new(Code::KeySequenceStopped, error.message) } else { error })
        }
    };
    doubt.into_iter().for_each(|error| action.doubt(error));
    action
}
