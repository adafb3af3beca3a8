//! The relay between a simulated app and a simulated compositor, for what no test desktop has.

#![allow(clippy::unwrap_used, reason = "in a helper, too, a panic fails the test")]

mod fuzz;
mod rig;

use std::os::unix::fs::MetadataExt;

use self::rig::{APP_KEYBOARD, BUFFER, POOL, Rig, SHELL, SURFACE, TOPLEVEL, file, words};
use crate::control::{Answer, Event, HOLD_LIMIT, LINGER, Refusal, Request, WindowRequest};
use crate::wire::Argument::{self, File, NewId, Object, Word};

#[test]
fn a_global_of_an_unknown_protocol_is_hidden_and_a_newer_one_is_capped() {
    let mut rig = Rig::new();
    for (name, version) in [("made_up_v1", 1), ("wl_compositor", 99), ("gtk_shell1", 4)] {
        rig.compositor.say(2, "global", vec![Word(9), Argument::text(name), Word(version)]);
    }
    let heard = rig.events();
    let globals = heard.iter().map(|it| (it.1.text(1), it.1.word(2)));
    assert_eq!(Vec::from_iter(globals), [("wl_compositor".into(), 6), ("gtk_shell1".into(), 4)]);
}

#[test]
fn a_buffer_of_the_graphics_card_passes_untouched_and_gives_no_picture() {
    let (mut rig, plane) = (Rig::new(), file());
    let inode = |file| std::fs::File::from(file).metadata().unwrap().ino();
    let (sent, params) = (inode(plane.try_clone().unwrap()), rig.bind("zwp_linux_dmabuf_v1") + 1);
    rig.input(Vec::new()).unwrap();
    rig.app.say(params - 1, "create_params", vec![NewId(params)]);
    rig.app.say(params, "add", [File(plane)].into_iter().chain(words([0, 0, 400, 0, 7])).collect());
    rig.app.say(
        params,
        "create_immed",
        [NewId(params + 1)].into_iter().chain(words([100, 80, 1, 0])).collect(),
    );
    rig.draw(SURFACE, params + 1);
    let heard = rig.requests();
    assert_eq!(rig::names(&heard), ["create_params", "add", "create_immed", "attach", "commit"]);
    assert_eq!((inode(heard[1].1.file(0).unwrap()), heard[1].1.word(5)), (sent, 7));
    assert_eq!(rig.ask(WindowRequest::Picture), Err(Refusal::Unsupported));

    rig.draw(SURFACE, BUFFER);
    rig.events();
    rig.pass(LINGER / 2);
    assert_eq!(rig::names(&rig.events()), [""; 0], "only the compositor may release it");
}

#[test]
fn a_window_whose_buffers_have_fences_is_not_held_back() {
    for has_fences in [false, true] {
        let mut rig = Rig::new();
        let manager = rig.bind("wp_linux_drm_syncobj_manager_v1");
        rig.input(Vec::new()).unwrap();
        let surface = rig.add_window();
        if has_fences {
            rig.app.say(manager, "get_surface", vec![NewId(rig.app.next_id()), Object(surface)]);
        }
        rig.draw(surface, BUFFER);
        assert_eq!(rig::names(&rig.requests()).contains(&"attach"), has_fences);
    }
}

#[test]
fn a_held_window_shows_once_its_app_has_no_other() {
    let mut rig = Rig::new();
    rig.input(Vec::new()).unwrap();
    let surface = rig.add_window();
    rig.draw(surface, BUFFER);
    rig.requests();
    rig.app.say(TOPLEVEL, "destroy", Vec::new());
    assert_eq!(rig::names(&rig.requests()), ["destroy", "attach", "damage", "commit"]);
}

#[test]
fn a_suspended_window_is_woken_only_while_it_is_looked_at() {
    let mut rig = Rig::new();
    let states = Argument::Bytes([1u32, 9].map(u32::to_ne_bytes).concat());
    rig.compositor.say(TOPLEVEL, "configure", vec![Word(0), Word(0), states]);
    rig.compositor.say(SHELL, "configure", vec![Word(55)]);
    let states_told = |rig: &mut Rig| {
        let told = rig.events()[0].1.bytes(2).len() / 4;
        rig.app.say(SHELL, "ack_configure", vec![Word(55)]);
        (told, rig.requests().len())
    };
    assert_eq!(states_told(&mut rig), (2, 1));
    rig.ask(WindowRequest::Draw).unwrap();
    assert_eq!(states_told(&mut rig), (1, 0));
    rig.pass(LINGER);
    assert_eq!(states_told(&mut rig), (2, 0));
    assert_eq!(rig.relay.next_due(), None);
}

#[test]
fn a_silent_hosts_key_comes_up_and_its_action_is_over() {
    let (mut rig, press) = (Rig::new(), Event::Key { code: 30, down: true });
    assert_eq!(rig.relay.next_due(), None);
    assert_eq!(rig.input(vec![Event::Keymap(Vec::new()), press]), Ok(Answer::Done));
    rig.events();
    rig.pass(HOLD_LIMIT);
    let heard = rig.events();
    assert_eq!(rig::names(&heard), ["key", "keymap", "leave", "modifiers"]);
    assert_eq!((heard[0].1.object, heard[0].1.word(3)), (APP_KEYBOARD, 0));
    assert_eq!(rig.input(Vec::new()), Err(Refusal::PersonActive));
}

#[test]
fn an_app_that_reads_nothing_is_sent_no_more() {
    let mut rig = Rig::new();
    let moves = vec![Event::Move { x: 1.0, y: 1.0 }; 500];
    assert!((0..1000).any(|_| rig.input(moves.clone()) == Err(Refusal::Behind)));
    while !rig.events().is_empty() {}
    assert_eq!(rig.input(moves), Ok(Answer::Done));
}

#[test]
fn a_slow_compositors_releases_never_outnumber_the_uses_of_a_buffer() {
    let (mut rig, other) = (Rig::new(), TOPLEVEL + 1);
    let buffer = [NewId(other)].into_iter().chain(words([0, 100, 80, 400, 0]));
    rig.app.say(POOL, "create_buffer", buffer.collect());
    rig.ask(WindowRequest::Draw).unwrap();
    rig.draw(SURFACE, other);
    rig.turn();
    rig.pass(HOLD_LIMIT);
    assert_eq!(rig::names(&rig.events()), ["release"]);
    rig.draw(SURFACE, BUFFER);
    rig.requests();
    (0..2).for_each(|_| rig.compositor.say(BUFFER, "release", Vec::new()));
    assert_eq!(rig.events().iter().filter(|it| it.1.object == BUFFER).count(), 1);
}

#[test]
fn a_frame_is_answered_only_after_its_commit_and_never_after_its_surface() {
    let (mut rig, callback) = (Rig::new(), TOPLEVEL + 1);
    let heard_after = |rig: &mut Rig, time| {
        rig.turn();
        rig.pass(time);
        rig::names(&rig.events())
    };
    rig.ask(WindowRequest::Draw).unwrap();
    rig.app.say(SURFACE, "frame", vec![NewId(callback)]);
    assert_eq!(heard_after(&mut rig, LINGER * 2), [""; 0]);
    rig.app.say(SURFACE, "commit", Vec::new());
    assert_eq!(heard_after(&mut rig, LINGER), ["done", "delete_id"]);

    rig.ask(WindowRequest::Draw).unwrap();
    rig.app.say(SURFACE, "frame", vec![NewId(callback)]);
    rig.app.say(SURFACE, "commit", Vec::new());
    rig.app.say(SURFACE, "destroy", Vec::new());
    assert_eq!(heard_after(&mut rig, LINGER), ["delete_id"]);
}

#[test]
fn an_app_is_told_why_its_connection_ends() {
    let mut rig = Rig::new();
    rig.app.say(1, "sync", vec![NewId(SURFACE)]);
    rig.turn();
    let heard = rig.app.hear();
    assert_eq!(rig::names(&heard), ["error"]);
    assert_eq!(heard[0].1.text(2), "desktop-tools-relay cannot read a message from this app");
}

#[test]
fn a_ping_follows_the_answer_to_the_apps_round_trip() {
    let (mut rig, callback) = (Rig::new(), TOPLEVEL + 1);
    rig.app.say(1, "sync", vec![NewId(callback)]);
    rig.requests();
    assert_eq!(rig.call(Request::Window(rig.window, WindowRequest::Ping)), None);
    assert_eq!(rig::names(&rig.events()), [""; 0]);
    rig.compositor.say(callback, "done", vec![Word(0)]);
    rig.compositor.say(1, "delete_id", vec![Word(callback)]);
    assert_eq!(rig::names(&rig.events()), ["done", "ping", "delete_id"]);
}

#[test]
fn a_window_that_takes_long_to_draw_is_held_back_all_the_same() {
    let mut rig = Rig::new();
    rig.input(Vec::new()).unwrap();
    let surface = rig.add_window();
    rig.requests();
    rig.pass(LINGER * 2);
    rig.draw(surface, BUFFER);
    assert_eq!(rig::names(&rig.requests()), [""; 0]);
}
