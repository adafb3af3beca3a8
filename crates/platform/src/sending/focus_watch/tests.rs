//! Tests of whether a change of focus is put down to an action or to the person.

use std::time::Duration;

use super::*;
use crate::{App, Process, Rect, WindowKind};

/// A window's id is ten times its app's pid, and a digit. App 1 is the person's, and 2 the suspect.
const THEIRS: WindowId = 10;
const SUSPECTS: WindowId = 20;
const NEW_DIALOG: WindowId = 21;
const OTHER: WindowId = 30;

fn process(pid: u64) -> Process {
    Process { pid: pid as u32, started: 0 }
}

fn holder(id: WindowId) -> FocusHolder {
    FocusHolder { process: process(id / 10), window: Some(id) }
}

/// A desktop with these windows, of which the first has the focus.
fn desktop(front_first: &[WindowId], last_choice: Choice) -> DesktopState {
    let window = |id: &WindowId| Window {
        id: *id,
        app: App { process: process(id / 10), name: String::new(), bundle_id: None },
        title: String::new(),
        bounds: Rect::default(),
        kind: WindowKind::Normal,
        presence: Presence::Shown,
        focused: *id == front_first[0],
        maximized: false,
        fullscreen: false,
        parent: None,
        blocked_by: None,
        space: None,
    };
    DesktopState {
        windows: front_first.iter().map(window).collect(),
        holder: Some(holder(front_first[0])),
        input: PersonInput { last_choice, ..PersonInput::default() },
    }
}

fn at_rest() -> DesktopState {
    desktop(&[THEIRS, SUSPECTS, OTHER], Choice::Never)
}

fn watch() -> FocusWatch {
    FocusWatch::new(Some(2), Arc::new(|window| window.app.process.pid == 2), &at_rest())
}

/// A time that stays recent however slowly the test runs.
fn just_now() -> Instant {
    Instant::now() + Duration::from_secs(600)
}

fn back() -> Verdict {
    Verdict::GiveFocus(holder(THEIRS))
}

#[test]
fn a_suspect_that_takes_the_focus_or_only_the_top_is_sent_back() {
    assert_eq!(watch().judge(&at_rest()), Verdict::Wait);
    let mut now = desktop(&[SUSPECTS, THEIRS], Choice::Never);
    assert_eq!(watch().judge(&now), back());
    now.holder = Some(holder(THEIRS));
    assert_eq!(watch().judge(&now), back());
}

#[test]
fn a_click_can_choose_a_window_that_was_there_and_not_a_new_one() {
    let (mut chosen, click) = (watch(), Choice::At(just_now()));
    assert_eq!(chosen.judge(&desktop(&[SUSPECTS, THEIRS], click)), Verdict::End);
    assert_eq!(chosen.outcome, Restoration::PreservedNewerState);
    assert_eq!(watch().judge(&desktop(&[NEW_DIALOG, THEIRS, SUSPECTS], click)), back());
    let earlier = Choice::At(Instant::now() - FOCUS_CHOICE_TIME);
    assert_eq!(watch().judge(&desktop(&[SUSPECTS, THEIRS], earlier)), back());
}

#[test]
fn a_window_that_they_asked_for_before_the_watch_began_may_come_forward() {
    let earlier = Choice::At(Instant::now() - FOCUS_CHOICE_TIME);
    for (requested, verdict) in [(SUSPECTS, Verdict::End), (OTHER, back())] {
        let mut now = desktop(&[SUSPECTS, THEIRS], earlier);
        now.input.requested_window = Some(requested);
        assert_eq!(watch().judge(&now), verdict);
    }
}

#[test]
fn the_focus_goes_back_to_the_window_that_they_were_in_last() {
    let mut watch = watch();
    assert_eq!(watch.judge(&desktop(&[OTHER, THEIRS, SUSPECTS], Choice::Never)), Verdict::Wait);
    let theft = desktop(&[SUSPECTS, OTHER, THEIRS], Choice::Never);
    assert_eq!(watch.judge(&theft), Verdict::GiveFocus(holder(OTHER)));
}

#[test]
fn nothing_is_given_to_a_window_that_has_closed_or_is_blocked() {
    assert_eq!(watch().judge(&desktop(&[SUSPECTS, OTHER], Choice::Never)), Verdict::End);
    let mut blocked = desktop(&[NEW_DIALOG, THEIRS], Choice::Never);
    blocked.windows[1].blocked_by = Some(NEW_DIALOG);
    assert_eq!(watch().judge(&blocked), Verdict::Wait);
}

#[test]
fn an_app_wins_in_the_end_and_sooner_if_they_may_have_picked_it() {
    for (choice, restores) in [(Choice::Never, 8), (Choice::Perhaps(just_now()), 2)] {
        let (mut watch, theft) = (watch(), desktop(&[SUSPECTS, THEIRS], choice));
        for _ in 0..restores {
            assert_eq!(watch.judge(&theft), back());
            assert_ne!(watch.judge(&at_rest()), back());
        }
        assert_eq!(watch.judge(&theft), Verdict::End);
    }
}

#[test]
fn an_app_without_a_window_is_sent_back_unless_they_chose_it() {
    for (choice, verdict) in [(Choice::Never, back()), (Choice::At(just_now()), Verdict::End)] {
        let mut now = desktop(&[THEIRS], choice);
        now.holder = Some(FocusHolder { process: process(2), window: None });
        assert_eq!(watch().judge(&now), verdict);
    }
}

#[test]
fn a_program_that_comes_forward_before_it_is_named_is_sent_back_once_it_is() {
    let mut launch = FocusWatch::new(None, Arc::new(|_| false), &at_rest());
    let theft = desktop(&[NEW_DIALOG, THEIRS], Choice::Never);
    assert_eq!(launch.judge(&theft), Verdict::Wait);
    (launch.pid, launch.suspect) = (Some(2), watch().suspect);
    assert_eq!(launch.judge(&theft), back());
}

#[test]
fn a_launch_in_the_foreground_gets_the_focus_only_once_they_pause() {
    let (mut watch, mut now) = (watch(), at_rest());
    (watch.hands_over, now.input.last_key) = (true, Some(just_now()));
    assert_eq!(watch.judge(&now), Verdict::Wait);
    assert_eq!(watch.judge(&at_rest()), Verdict::HandOver(holder(SUSPECTS)));
}

#[test]
fn a_key_that_strays_into_the_suspect_is_routed_to_their_window() {
    let now = desktop(&[NEW_DIALOG, THEIRS, OTHER], Choice::Never);
    let routes = [NEW_DIALOG, THEIRS, OTHER].map(|entered| watch().route_key(entered, &now));
    assert_eq!(routes, [Some(THEIRS), None, None]);
}

#[test]
fn a_focus_that_is_known_to_be_chosen_stays_even_in_a_new_window() {
    let mut now = desktop(&[NEW_DIALOG, SUSPECTS, THEIRS], Choice::Unknown);
    assert_eq!(watch().judge(&now), back());
    now.input.has_chosen_focus = true;
    assert_eq!(watch().judge(&now), Verdict::End);
}
