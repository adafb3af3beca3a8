//! The sending layer: the person comes first, and the guards hold between keys.

use std::time::{Duration, Instant};

use platform::{Code, Inventory, Mode, Pause, Restoration, Sender};
use serde_json::{Value, json};

use crate::agent::{Agent, keys};
use crate::mail::{Change, DIARY, MAIN, Mail, Moment, QUESTION};

fn agent(prepare: impl FnOnce(&mut Mail)) -> Agent {
    let mut mail = Mail::new(vec!["Alice", "Bob"]);
    prepare(&mut mail);
    Agent::new(mail)
}

fn act(agent: &Agent, tool: &str, arguments: Value) -> Value {
    agent.act(&agent.look(MAIN), tool, arguments)["action"].take()
}

#[track_caller]
fn assert_ends(action: &Value, outcome: &str, code: &str) {
    assert!(action["outcome"] == outcome && action["error"]["code"] == code, "{action}");
}

#[test]
fn a_person_who_never_pauses_gets_the_foreground_refused_after_five_seconds() {
    let (agent, start) = (agent(|mail| mail.person.holds_key = true), Instant::now());
    let action = act(&agent, "key", json!({ "key": "a", "foreground": true }));
    assert_ends(&action, "refused", "PERSON_ACTIVE");
    assert!((5..30).contains(&start.elapsed().as_secs()));
    assert_eq!(agent.mail().front, DIARY);
    assert!(agent.mail().log.is_empty());
    assert_eq!(act(&agent, "key", json!({ "key": "a" }))["outcome"], "completed");
}

#[test]
fn foreground_input_starts_once_they_have_paused() {
    let typed = Instant::now();
    let agent = agent(|mail| mail.person.last_key = Some(typed));
    let action = act(&agent, "key", json!({ "key": "a", "foreground": true }));
    assert!(
        action["outcome"] == "completed" && action["focus_restoration"] == "restored",
        "{action}"
    );
    assert!(typed.elapsed() >= Duration::from_millis(700));
}

#[test]
fn their_first_key_ends_the_input_as_unknown_whatever_is_expected() {
    let expect = json!({ "until": "text_contains", "text": "Touched" });
    for (writes, sent) in [(1, "ab"), (3, "abcdef")] {
        let agent =
            agent(|mail| mail.script = Some((Moment::AfterWrite(writes), Change::TheirKey)));
        let action = act(
            &agent,
            "insert",
            json!({ "text": "abcdef", "foreground": true, "expect": expect }),
        );
        assert_ends(&action, "unknown", "PERSON_ACTIVE");
        let mail = agent.mail();
        assert_eq!((&*mail.texts[0], mail.front), (sent, DIARY));
    }
}

#[test]
fn their_keys_do_not_stop_input_to_a_window_in_the_background() {
    let agent = agent(|mail| mail.script = Some((Moment::AfterWrite(1), Change::TheirKey)));
    assert_eq!(act(&agent, "insert", json!({ "text": "abcdef" }))["outcome"], "completed");
}

#[test]
fn the_focus_goes_back_to_them_after_two_windows_were_brought_forward() {
    let agent = agent(|_| {});
    let session = Sender::new(agent.desktop.clone()).begin(Mode::Foreground);
    for window in
        agent.desktop.windows().unwrap().iter().filter(|it| matches!(it.id, MAIN | QUESTION))
    {
        assert_eq!(session.bring_forward(window, &crate::patience()), Ok(true));
    }
    assert_eq!(session.end().focus, Some(Restoration::Restored));
    assert_eq!(agent.mail().front, DIARY);
}

#[test]
fn no_text_follows_a_tab_into_a_password_field() {
    for (tool, arguments) in [
        ("key", keys(&["tab", "a"])),
        ("key", keys(&["tab", "ctrl+v"])),
        ("insert", json!({ "text": "\tsecret", "route": "type" })),
    ] {
        let agent = agent(|mail| mail.focus[0] = "send".into());
        let action = act(&agent, tool, arguments);
        assert_eq!(action["outcome"], "unknown", "{action}");
        let mail = agent.mail();
        assert_eq!((mail.log.len(), &*mail.focus[0], &*mail.texts[2]), (1, "password", ""));
    }
}

#[test]
fn a_title_that_follows_the_typed_text_is_no_other_document() {
    for (tool, arguments) in
        [("insert", json!({ "text": "Dear Bob," })), ("key", keys(&["h", "i", "x"]))]
    {
        let action = act(&agent(|mail| mail.is_named_after_its_text = true), tool, arguments);
        assert_eq!(action["outcome"], "completed", "{action}");
    }
}

#[test]
fn a_shortcut_may_switch_the_document_for_the_keys_after_it() {
    let agent = agent(|mail| mail.script = Some((Moment::AfterWrite(1), Change::SwitchDocument)));
    assert_eq!(act(&agent, "key", keys(&["ctrl+n", "a", "b"]))["outcome"], "completed");
    assert_eq!(agent.mail().log[2], "text b > textField To in Thesis");
}

#[test]
fn an_expectation_that_comes_true_during_a_wait_proves_nothing() {
    let expect = json!({ "until": "text_contains", "text": "10:43" });
    for moment in [Moment::WaitForThePerson, Moment::Pause] {
        let agent = agent(|mail| mail.script = Some((moment, Change::Tick)));
        let action =
            act(&agent, "key", json!({ "key": "a", "foreground": true, "expect": expect }));
        assert_ends(&action, "refused", "EXPECTATION_ALREADY_MET");
    }
}

#[test]
fn a_second_pause_does_not_hide_a_key_that_ended_the_first() {
    let (agent, stop) = (agent(|_| {}), crate::patience());
    let session = Sender::new(agent.desktop.clone()).begin(Mode::Background);
    session.await_pause(Pause::Keyboard, &stop).unwrap();
    agent.mail().person.last_key = Some(Instant::now() + Duration::from_millis(1));
    // They have been still again for long enough.
    stop.pause(Duration::from_millis(750)).unwrap();
    assert_eq!(session.await_pause(Pause::Everything, &stop).unwrap_err().code, Code::PersonActive);
}
