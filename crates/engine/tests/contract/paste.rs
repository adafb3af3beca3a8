//! Pasting, and the reservation that keeps the clipboard for an app that is late.

use serde_json::{Value, json};

use crate::agent::{Agent, merged};
use crate::answer::Answer;
use crate::fake::*;
use crate::form::{self, FORM, PID};

const PASTED: &str = "paste > textArea Notes";

/// The person has copied `theirs`, and the Notes field has the focus.
fn agent() -> Agent {
    let agent = form::agent();
    agent.world().clipboard.copy("theirs");
    agent.world().window(FORM).focus_on("Notes");
    agent
}

fn paste(agent: &Agent, text: &str, options: Value) -> Answer {
    agent.act("insert", &agent.look(FORM), merged(json!({"text": text, "route": "paste"}), options))
}

fn write(agent: &Agent) -> Answer {
    agent.call("clipboard_write", json!({"text": "other"}))
}

#[track_caller]
fn assert_holds(agent: &Agent, text: &str) {
    assert_eq!(agent.world().clipboard.text().as_deref(), Some(text));
}

/// The app has the key, and has yet to fetch `late`.
fn with_unresolved_paste() -> Agent {
    let agent = agent();
    agent.world().app(PID).defers_pastes = true;
    let answer = paste(&agent, "late", json!({})).unknown("INSERTION_UNVERIFIED");
    assert_eq!(answer["action"]["clipboard_ownership"], "reserved");
    agent.desktop.pass(ms(5000));
    write(&agent).refused("CLIPBOARD_RESERVED");
    assert_holds(&agent, "late");
    agent
}

#[test]
fn a_paste_gives_the_clipboard_back_unless_asked_to_replace_it() {
    let agent = agent();
    let answer = paste(&agent, "é\r\ntwo", json!({})).completed();
    assert_eq!(answer["action"]["clipboard_cleanup"], "restored");
    assert_holds(&agent, "theirs");
    let answer = paste(&agent, "!", json!({"clipboard": "replace"})).completed();
    assert_eq!(answer["action"]["clipboard_cleanup"], "left_replaced");
    assert_eq!(agent.call("clipboard_read", json!({}))["text"], "!");
    assert_eq!(agent.world().text("Notes"), "é\ntwo!");
    agent.assert_received(&[PASTED; 2]);
}

#[test]
fn what_the_person_copies_during_a_paste_stays() {
    let agent = agent();
    agent.world().schedule(Moment::Write(1), |world| world.clipboard.copy("newer"));
    let answer = paste(&agent, "a", json!({})).completed();
    assert_eq!(answer["action"]["clipboard_cleanup"], "preserved_newer_contents");
    assert_holds(&agent, "newer");
}

#[test]
fn a_paste_that_is_refused_replaces_nothing() {
    let causes: [(Script, _); 3] = [
        (|world| world.window(FORM).focus_on("Password"), "SECURE_FIELD_REQUIRES_FILL"),
        // These two refuse it only after the clipboard was set.
        (|world| world.window(FORM).open_menu("Notes"), "TARGET_OCCLUDED"),
        (|world| world.fate = Fate::NotSent, "PERSON_ACTIVE"),
    ];
    for (cause, code) in causes {
        let agent = agent();
        cause(&mut agent.world());
        paste(&agent, "a", json!({"clipboard": "replace"})).refused(code);
        assert_eq!(agent.call("clipboard_read", json!({}))["text"], "theirs");
        agent.assert_received(&[]);
    }
}

#[test]
fn contents_that_cannot_be_kept_are_replaced_only_on_request_and_a_refusal_admits_it() {
    let agent = agent();
    agent.world().clipboard.is_unreadable = true;
    paste(&agent, "a", json!({})).refused("CLIPBOARD_UNREADABLE");
    assert_holds(&agent, "theirs");

    agent.world().window(FORM).open_menu("Notes");
    let answer = paste(&agent, "a", json!({"clipboard": "replace"})).refused("TARGET_OCCLUDED");
    assert_eq!(answer["action"]["clipboard_cleanup"], "left_replaced");
    assert_holds(&agent, "a");
    agent.assert_received(&[]);
}

#[test]
fn pasting_what_is_selected_already_still_waits_for_the_app() {
    let agent = agent();
    agent.world().control("Notes").set_text("same");
    agent.act_on("select", FORM, "Notes", json!({"text": "same"})).completed();
    agent.world().app(PID).defers_pastes = true;
    let answer = paste(&agent, "same", json!({})).unknown("INSERTION_UNVERIFIED");
    assert_eq!(answer["action"]["clipboard_ownership"], "reserved");
    agent.assert_received(&["select > textArea Notes", PASTED]);
}

#[test]
fn a_late_paste_gets_its_text_across_a_restart_of_the_host() {
    let mut agent = with_unresolved_paste();
    agent.restart_host();
    paste(&agent, "other", json!({})).refused("CLIPBOARD_RESERVED");
    agent.desktop.pass(ms(1000));
    agent.world().paste(FORM);
    agent.desktop.pass(ms(1000));
    assert_holds(&agent, "theirs");
    assert_eq!(agent.world().text("Notes"), "late");
    agent.assert_received(&[PASTED]);
    write(&agent).completed();
}

#[test]
fn a_reservation_ends_with_its_app() {
    let agent = with_unresolved_paste();
    agent.world().kill(PID);
    agent.desktop.pass(ms(1000));
    assert_holds(&agent, "theirs");
}

#[test]
fn the_person_clears_a_reservation_and_keeps_what_they_copied_since() {
    let agent = with_unresolved_paste();
    agent.world().clipboard.copy("newer");
    assert_eq!(agent.reservations().release(), Ok(true));
    assert_holds(&agent, "newer");
    write(&agent).completed();
}
