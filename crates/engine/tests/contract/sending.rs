//! The sending layer: the person comes first, and the guards hold between keys.

use std::sync::Arc;

use platform::{Code, Desktop, Inventory, Mode, Pause, Restoration, Sender};
use serde_json::{Value, json};

use crate::agent::{Agent, PATIENCE, keys};
use crate::answer::Answer;
use crate::fake::{Moment, Stall, World, ms};
use crate::mail::{self, Change, DIARY, MAIN, QUESTION};

fn agent(prepare: impl FnOnce(&mut World)) -> Agent {
    Agent::new(|world| {
        mail::open(world, &["Alice", "Bob"]);
        world.schedule(Moment::Write(1), mail::show_touched);
        prepare(world);
    })
}

fn act(agent: &Agent, tool: &str, arguments: Value) -> Answer {
    agent.act(tool, &agent.look(MAIN), arguments)
}

#[test]
fn a_person_who_never_pauses_gets_the_foreground_refused_after_five_seconds() {
    let agent = agent(|world| world.person.holds_key = true);
    let answer = act(&agent, "key", json!({ "key": "a", "foreground": true }));
    assert_eq!(answer.refused("PERSON_ACTIVE").took, ms(5000));
    assert_eq!(agent.world().front, Some(DIARY));
    agent.assert_received(&[]);
    act(&agent, "key", json!({ "key": "a" })).completed();
}

#[test]
fn foreground_input_starts_once_they_have_paused() {
    let agent = agent(World::person_types);
    let answer = act(&agent, "key", json!({ "key": "a", "foreground": true })).completed();
    assert_eq!(answer["action"]["focus_restoration"], "restored");
    assert!((ms(700)..ms(750)).contains(&answer.took), "{:?}", answer.took);
}

#[test]
fn their_first_key_ends_the_input_as_unknown_whatever_is_expected() {
    let expect = json!({ "until": "text_contains", "text": "Touched" });
    for (writes, sent) in [(1, "ab"), (3, "abcdef")] {
        let agent = agent(|world| world.schedule(Moment::Write(writes), World::person_types));
        act(&agent, "insert", json!({ "text": "abcdef", "foreground": true, "expect": expect }))
            .unknown("PERSON_ACTIVE");
        let mut world = agent.world();
        assert_eq!((&*world.text("To"), world.front), (sent, Some(DIARY)));
    }
}

#[test]
fn their_keys_do_not_stop_input_to_a_window_in_the_background() {
    let agent = agent(|world| world.schedule(Moment::Write(1), World::person_types));
    act(&agent, "insert", json!({ "text": "abcdef" })).completed();
    assert_eq!(agent.world().text("To"), "abcdef");
}

#[test]
fn the_focus_goes_back_to_them_after_two_windows_were_brought_forward() {
    let desktop = &agent(|_| {}).desktop;
    let session = Sender::new(Arc::new(desktop.clone())).begin(Mode::Foreground);
    for window in desktop.windows().unwrap().iter().filter(|it| matches!(it.id, MAIN | QUESTION)) {
        assert_eq!(session.bring_forward(window, &desktop.stop_after(PATIENCE)), Ok(true));
    }
    assert_eq!(session.end().focus, Some(Restoration::Restored));
    assert_eq!(desktop.world().front, Some(DIARY));
}

#[test]
fn no_text_follows_a_tab_into_a_password_field() {
    for (tool, arguments, code) in [
        ("key", keys(&["tab", "a"]), "KEY_SEQUENCE_STOPPED"),
        ("key", keys(&["tab", "ctrl+v"]), "KEY_SEQUENCE_STOPPED"),
        ("insert", json!({ "text": "\tsecret", "route": "type" }), "SECURE_FIELD_REQUIRES_FILL"),
    ] {
        let agent = agent(|world| world.window(MAIN).focus_on("Send"));
        act(&agent, tool, arguments).unknown(code);
        let mut world = agent.world();
        assert_eq!((world.log.len(), &*world.text("Password")), (1, ""));
        assert_eq!(world.window(MAIN).focused(), Some("Password"));
    }
}

#[test]
fn a_title_that_follows_the_typed_text_is_no_other_document() {
    fn follow_the_text(world: &mut World) {
        world.window(MAIN).title = format!("{} - Mail", world.text("To"));
        world.schedule(Moment::Write(1), follow_the_text);
    }
    for (tool, arguments, title) in [
        ("insert", json!({ "text": "Dear Bob," }), "Dear Bob, - Mail"),
        ("key", keys(&["h", "i", "x"]), "hix - Mail"),
    ] {
        let agent = agent(|world| world.schedule(Moment::Write(1), follow_the_text));
        assert_eq!(act(&agent, tool, arguments).completed()["window_title"], title);
    }
}

#[test]
fn a_shortcut_may_switch_the_document_for_the_keys_after_it() {
    let agent =
        agent(|world| world.schedule(Moment::Write(1), |it| Change::SwitchDocument.apply(it)));
    act(&agent, "key", keys(&["ctrl+n", "a", "b"])).completed();
    assert_eq!(agent.world().received(MAIN)[2], "text b > textField To in Thesis");
}

#[test]
fn an_expectation_that_comes_true_during_a_wait_proves_nothing() {
    let expect = json!({ "until": "text_contains", "text": "10:43" });
    for cause_a_wait in [World::person_types, |world: &mut World| world.stall = Some(Stall::Pause)]
    {
        let agent = agent(cause_a_wait);
        agent.world().schedule(Moment::After(ms(1)), |world| Change::Tick.apply(world));
        act(&agent, "key", json!({ "key": "a", "foreground": true, "expect": expect }))
            .refused("EXPECTATION_ALREADY_MET");
        agent.assert_received(&[]);
    }
}

#[test]
fn a_second_pause_does_not_hide_a_key_that_ended_the_first() {
    let desktop = &agent(|_| {}).desktop;
    let session = Sender::new(Arc::new(desktop.clone())).begin(Mode::Background);
    let stop = desktop.stop_after(PATIENCE);
    session.await_pause(Pause::Keyboard, &stop).unwrap();
    desktop.world().person_types();
    // They have been still again for long enough.
    desktop.pass(ms(750));
    assert_eq!(session.await_pause(Pause::Everything, &stop).unwrap_err().code, Code::PersonActive);
}
