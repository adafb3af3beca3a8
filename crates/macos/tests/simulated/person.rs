//! The person at work: waiting for a pause, yielding, and giving back the focus and the pointer.

use std::sync::Arc;
use std::time::Duration;

use desktop_tools_macos::input::events::{EventPayload, EventTarget, Motion, kind};
use desktop_tools_macos::input::watchdog::{Undo, carry_out};
use platform::{
    Button, Choice, Direction, Inventory, Mode, Person, Point, Process, Restoration, Sender,
    pending_at_end,
};
use serde_json::json;

use crate::desk::*;
use crate::menus::add_popup;
use crate::system::Simulated;
use crate::world::World;

fn after_event(desk: &Desk, number: usize, then: fn(&mut World)) {
    desk.world().meanwhile = Some(Arc::new(move |world| {
        if world.events.len() == number {
            then(world);
        }
        Ok(())
    }));
}

fn come_forward_when_pressed(world: &mut World, title: &str) {
    world.on(world.named(title), "AXPress", |world| {
        world.activate(LEDGER);
        Ok(())
    });
}

#[test]
fn our_own_events_are_not_taken_for_the_persons() {
    let desk = Desk::new();
    let in_front = json!({ "foreground": true, "modifiers": ["shift"] });
    assert_outcome(&desk.act("click", "Express", in_front), "completed app_acknowledged");
    let ours = desk.mac.person_input().unwrap();
    assert_eq!((ours.last_key, ours.last_pointer, ours.last_choice), (None, None, Choice::Never));
    desk.world().count_event(kind::KEY_DOWN);
    let theirs = desk.mac.person_input().unwrap();
    assert!(theirs.last_key.is_some() && theirs.last_pointer.is_none());
}

#[test]
fn a_modifier_picks_an_app_only_if_no_key_follows_it() {
    let desk = Desk::new();
    let choice_after = |kind, ago| {
        desk.world().count_event(kind);
        desk.world().device_events.get_mut(&kind).unwrap().1 -= Duration::from_millis(ago);
        desk.mac.person_input().unwrap().last_choice
    };
    assert!(matches!(choice_after(kind::KEY_DOWN, 9000), Choice::Perhaps(_)));
    assert!(matches!(choice_after(kind::FLAGS_CHANGED, 300), Choice::At(_)));
    assert!(matches!(choice_after(kind::KEY_DOWN, 0), Choice::Perhaps(_)));
}

#[test]
fn foreground_typing_ends_at_their_first_key_and_they_get_their_focus_back() {
    let desk = Desk::new();
    after_event(&desk, 6, |world| world.count_event(kind::KEY_DOWN));
    let reply = desk.act("insert", "", json!({ "text": "a".repeat(40), "foreground": true }));
    assert_outcome(&reply, "unknown PERSON_ACTIVE");
    assert_eq!(desk.value_of("Name").text_or_empty(), "aaa");
    desk.assert_undisturbed();
}

#[test]
fn while_they_type_no_menu_opens_and_a_plain_press_goes_ahead() {
    let desk = Desk::new();
    let size = desk.world().add(desk.window, "AXPopUpButton", "Size", [400, 300, 80, 24]);
    add_popup(&mut desk.world(), size, "AXPress");
    desk.world().keeps_sending = Some(kind::KEY_DOWN);
    assert_outcome(&desk.act("click", "Size", json!({})), "refused PERSON_ACTIVE");
    assert_outcome(&desk.act("click", "Send", json!({})), "completed app_acknowledged");
    desk.assert_log(&["AXPress Send"]);
    desk.assert_undisturbed();
}

#[test]
fn a_menu_is_closed_at_their_first_key_with_nothing_picked() {
    let desk = Desk::new();
    let mut world = desk.world();
    let canvas = world.named("Canvas");
    add_popup(&mut world, canvas, "AXShowMenu");
    let open = world.nodes[canvas].actions["AXShowMenu"].clone();
    world.on(canvas, "AXShowMenu", move |world| {
        world.count_event(kind::KEY_DOWN);
        open(world)
    });
    drop(world);
    let reply = desk.act("click", "Canvas", json!({ "kind": "right", "menu_path": ["Share"] }));
    assert_outcome(&reply, "unknown PERSON_ACTIVE");
    desk.assert_log(&["AXShowMenu Canvas", "AXCancel "]);
}

#[test]
fn an_app_without_windows_is_sent_back_and_one_gets_the_focus_back() {
    let desk = Desk::new();
    let mut world = desk.world();
    crate::menus::add_menu_bar(&mut world);
    come_forward_when_pressed(&mut world, "New");
    let diary = world.named("Diary");
    [desk.window, diary].into_iter().for_each(|window| world.close(window));
    drop(world);
    let new = json!({ "target": app(LEDGER), "path": ["File", "New"] });
    assert_outcome(&desk.call("menu", new), "completed app_acknowledged");
    assert_eq!(desk.world().front, NOTES);
}

#[test]
fn an_app_that_they_may_have_picked_in_spotlight_is_sent_back_twice_at_most() {
    let desk = Desk::new();
    desk.world().keeps_sending = Some(kind::KEY_DOWN);
    let sender = Sender::new(desk.mac.clone());
    let session = sender.begin(Mode::Background);
    session.guard_against_app(desk.mac.process(LEDGER).unwrap(), None).unwrap();
    // The guard looks at the desktop whenever another action begins.
    let front_after_a_look = || {
        let unrelated = Process { pid: 999, started: 0 };
        sender.begin(Mode::Background).guard_against_app(unrelated, None).unwrap();
        desk.world().front
    };
    let fronts = [(); 3].map(|()| {
        desk.world().activate(LEDGER);
        front_after_a_look()
    });
    assert_eq!(fronts, [NOTES, NOTES, LEDGER]);
    assert_eq!(session.end().focus, Some(Restoration::PreservedNewerState));
}

#[test]
fn a_window_that_is_not_key_tells_its_focus_before_any_key_goes_to_it() {
    let desk = Desk::new();
    desk.focus("Password");
    let root = desk.world().app(LEDGER).root;
    desk.world().show(root, "AXWindow", "Other", [720, 100, 300, 300]);
    let reply = desk.act("insert", "", json!({ "text": "a" }));
    assert_outcome(&reply, "refused SECURE_FIELD_REQUIRES_FILL");
    desk.assert_log(&[]);
    desk.assert_undisturbed();
}

#[test]
fn a_killed_host_lets_go_and_gives_back_the_focus_and_the_pointer() {
    let desk = Desk::new();
    after_event(&desk, 5, |world| world.journal_at_kill = world.journal.clone());
    let drag = json!({ "from": { "x": 0.6, "y": 0.2 }, "to": { "x": 0.9, "y": 0.2 }, "foreground": true, "duration_ms": 40 });
    desk.act("drag", "", drag);
    assert_eq!(pending_at_end::<Undo>(&desk.world().journal[..]), []);

    // Another Mac, with no host on it, as the kill would have left it.
    let (pending, left) = (pending_at_end(&desk.world().journal_at_kill[..]), Desk::new());
    left.world().activate(LEDGER);
    left.world().pointer = Point { x: 470, y: 200 };
    assert!(carry_out(&Simulated(left.shared.clone()), &pending));
    left.assert_undisturbed();
    let events = left.world().events.clone();
    assert!(
        matches!(&events[..], [up] if matches!(up.payload, EventPayload::Mouse { kind: kind::LEFT_UP, .. }))
    );
}

#[test]
fn a_journal_cannot_make_the_watchdog_press_or_type() {
    let (desk, to, at) = (Desk::new(), EventTarget::Devices, Point::default());
    let releases = [
        to.media(7, false),
        to.key(1, false, None, 0),
        to.mouse(Motion::Up(Button::Left), at, 1, 0),
    ];
    let others = [
        to.media(7, true),
        to.key(1, true, None, 0),
        to.key(1, false, Some('a'), 0),
        to.mouse(Motion::Down(Button::Left), at, 1, 0),
        to.wheel(at, Direction::Up),
    ];
    carry_out(&Simulated(desk.shared.clone()), &[Undo::Release([&others[..], &releases].concat())]);
    assert!(desk.world().events.iter().rev().eq(&releases));
}
