//! The course of every action on a snapshot: take the lanes, check, send once, judge, look again.
//!
//! A tool only draws up a [`Plan`], and does so again after any wait. Until the plan is sent any
//! error is a refusal, and after that no step can return one. What came of it is [`Performed`].

mod checks;
mod command;
mod expectation;
mod locks;
pub mod menu_path;
mod menus;
mod performed;
mod read_back;
mod rechecks;
mod refusal;
mod report;
pub mod secrets;
mod sent;
pub mod submit;

use std::cell::RefCell;
use std::sync::Arc;

use platform::{Code, Error, Gesture, Mode, Node, Recheck, Result, Window};
use protocol::args::Act;
use protocol::results::{Action, ActionDetails};
use tracing::info_span;

pub use self::checks::{Checked, refuse_blocked};
pub use self::command::{send_app_command, send_shell_command, send_shell_command_in, sent};
pub use self::expectation::Expectation;
pub use self::locks::{ActionLocks, desktop_lane, refuse_frozen};
pub use self::menus::{MenuPlan, describe as describe_menu, visit_shown as visit_shown_menu};
pub use self::performed::{Acted, Findings, Performed};
pub use self::read_back::{ReadBack, Verification, Wanted, verify};
use self::rechecks::Rechecks;
pub use self::refusal::refusal;
use self::report::Report;
use self::sent::{Sent, note_ending};
use crate::guard::Access;
use crate::snapshot::Snapshot;
use crate::{Call, guard};

/// Adds to the details what the fresh observation shows.
pub type Review = Box<dyn FnOnce(&Snapshot, &mut ActionDetails)>;

/// Reads the effect back once the app has taken in the input, and replaces the verdict.
pub type Proof = Box<dyn FnOnce(&Call, &Window, &mut Action)>;

/// What follows the proof and any pick from a menu, while the action still has its locks and the window's focus.
pub type Sequel = Box<dyn FnOnce(&Call, &ActionLocks, &Window, &mut Action)>;

/// The input that a tool wants to send, and how its effect is to be proven.
pub struct Plan {
    pub gesture: Gesture,
    /// The control is as wanted already, so nothing is sent and nothing spent.
    pub is_needless: bool,
    pub details: ActionDetails,
    pub menu: MenuPlan,
    pub proof: Option<Proof>,
    pub sequel: Option<Sequel>,
    pub review: Option<Review>,
    /// For keys, the control that has the focus.
    pub focused: Option<Node>,
    /// For text, what a control must pass that a tab or a line break leads to.
    pub text_check: Option<fn(&Node) -> Result<()>>,
}

impl Plan {
    pub fn new(gesture: Gesture) -> Self {
        Self {
            gesture,
            is_needless: false,
            details: ActionDetails::default(),
            menu: MenuPlan::default(),
            proof: None,
            sequel: None,
            review: None,
            focused: None,
            text_check: None,
        }
    }
}

/// Runs and renders an action within one window, for a tool with no fields of its own.
pub fn act(call: &Call, act: &Act, draw_up: impl Fn(&Checked) -> Result<Plan>) -> Result<Acted> {
    Ok(perform(call, act, draw_up)?.render(call.rendering, None))
}

/// Runs an action within one window.
pub fn perform(
    call: &Call,
    act: &Act,
    draw_up: impl Fn(&Checked) -> Result<Plan>,
) -> Result<Performed> {
    perform_between(call, act, None, &|checked, _| draw_up(checked))
}

/// Runs an action that may end in the window of a second snapshot, which takes foreground input.
pub fn perform_between(
    call: &Call,
    act: &Act,
    destination: Option<&str>,
    draw_up: &dyn Fn(&Checked, Option<&Checked>) -> Result<Plan>,
) -> Result<Performed> {
    let mode =
        if act.foreground || destination.is_some() { Mode::Foreground } else { Mode::Background };
    let performed = perform_in(mode, call, act, destination, draw_up)?;
    // Nothing was sent, and on a private desktop the foreground is nobody's.
    if performed.needs_foreground() && mode == Mode::Background && !call.caller.has_person() {
        return perform_in(Mode::Foreground, call, act, destination, draw_up);
    }
    Ok(performed)
}

fn perform_in(
    mode: Mode,
    call: &Call,
    act: &Act,
    destination: Option<&str>,
    draw_up: &dyn Fn(&Checked, Option<&Checked>) -> Result<Plan>,
) -> Result<Performed> {
    let own = |id: &str| call.engine.snapshots.get(call.caller.key(), id);
    let (snapshot, onto) = (own(&act.snapshot)?, destination.map(own).transpose()?);
    guard::authorize(call, &snapshot.window, Access::Look)?;
    call.caller.may_send(mode)?;
    let windows: Vec<_> = onto.iter().chain([&snapshot]).map(|seen| &seen.window).collect();
    let mut is_near_tray = false;
    for window in &windows {
        is_near_tray |= guard::authorize(call, window, Access::Input)?.may_show_our_tray_item;
    }
    let mut expectation = Expectation::new(call, act.expect.as_ref(), Some(&snapshot.window))?;
    let mut locks = ActionLocks::take(call, &windows, mode)?;

    let session = Arc::clone(locks.session());
    let check = |extent| {
        let _phase = info_span!("checks").entered();
        let checked = Checked::new(call, &snapshot, &session, extent)?;
        let onto =
            onto.as_deref().map(|it| Checked::new(call, it, &session, extent)).transpose()?;
        let plan = draw_up(&checked, onto.as_ref())?;
        if is_near_tray {
            guard::refuse_way_to_tray(&plan.gesture, &plan.menu.path)?;
        }
        Ok::<_, Error>((checked, onto.map(|onto| onto.window), plan))
    };

    let mut unmet = None;
    let dispatched = (|| {
        let (checked, onto, plan) = loop {
            let waits = session.waits();
            if let Some(expectation) = &mut expectation {
                // A stale snapshot is the better reason, and the checks that count come last.
                Checked::new(call, &snapshot, &session, Recheck::WithoutPixels)?;
                expectation.refuse_if_met(call, &mut unmet)?;
            }
            let (checked, onto, plan) = check(Recheck::Everything)?;
            if plan.is_needless {
                return Ok(Dispatch::Needless(Box::new(plan.details)));
            }
            if !plan.menu.path.is_empty() {
                let pick = Gesture::PickMenuItem(Box::default());
                call.desktop.check_route(&checked.window, &pick, mode)?;
            }
            if plan.menu.is_expected() {
                call.desktop.check_route(&checked.window, &plan.gesture, mode)?;
                if call.desktop.menus_take_devices(&checked.window, mode) {
                    session.await_long_pause(call.stop)?;
                }
            }
            if session.waits() == waits {
                break (checked, onto, plan);
            }
        };
        let menu_was_open = menu_is_open(call, &checked, &plan.gesture)?;
        let expected = RefCell::new((&mut expectation, &mut unmet));
        let check_again = |extent| {
            if let (Some(expectation), unmet) = &mut *expected.borrow_mut()
                && extent == Recheck::Everything
            {
                // What came true during a wait would pass for the input's effect.
                Checked::new(call, &snapshot, &session, Recheck::WithoutPixels)?;
                expectation.refuse_if_met(call, unmet)?;
            }
            let (checked, _, plan) = check(extent)?;
            if menu_is_open(call, &checked, &plan.gesture)? != menu_was_open {
                return Err(Error::new(
                    Code::FocusChanged,
                    "A menu opened or closed during a wait.",
                ));
            }
            Ok(plan)
        };
        let rechecks = Rechecks::new(call, &session, (&checked, &plan), &check_again);
        onto.iter().for_each(|onto| session.also_reaches(onto.app.process));
        let windows = (&checked.window, onto.as_ref());
        let delivery = locks.dispatch(call, windows, &plan.gesture, &rechecks)?;
        let sent = Sent { window: checked.window, plan, delivery, menu_was_open };
        Ok(Dispatch::Sent(Box::new(sent), checked.windows))
    })();

    let mut report = match dispatched {
        Ok(Dispatch::Sent(sent, earlier_windows)) => {
            let (mut report, locks) = sent.conclude(call, locks, expectation);
            report.earlier_windows = Some(earlier_windows);
            return Ok(match locks {
                Some(_held) => report.with_observation(call, act, &snapshot),
                None => report.without_observation(),
            });
        }
        Ok(Dispatch::Needless(details)) => {
            let mut action = Action::already_so();
            action.details = *details;
            note_ending(locks.release_desktop(), &mut action);
            let waited = expectation.map(|it| it.judge(call, &mut action));
            Report { expectation: waited, ..Report::new(action) }
        }
        Err(error) => Report { expectation: unmet, ..Report::new(refusal(call, error)) },
    };
    let ending = locks.release_desktop();
    if ending.took_keys {
        // Nothing of ours has left, but the window may no longer be as the agent saw it.
        let _ = locks.spend(call, &snapshot.window);
        locks.landed();
    }
    note_ending(ending, &mut report.action);
    Ok(report.with_observation(call, act, &snapshot))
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
    if is_open && !matches!(gesture, Gesture::Keys(_) | Gesture::HoldKey { .. }) {
        return Err(Error::new(Code::TargetOccluded, "The window has a menu open.").with_hint(
            "The person may be using it. Call again later, or close it with desktop_key escape.",
        ));
    }
    Ok(is_open)
}
