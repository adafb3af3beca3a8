//! Keys that the person was typing answer no question, and a keyboard can still answer on purpose.

use serde_json::json;
use testkit::{Process, until_some};

use super::{PROMPT, assert_turned_away};
use crate::shell::{answers, wait_for_answer};
use crate::sights::{find_window, look_until};
use crate::stage::Stage;

#[test]
fn zenity_takes_an_answer_by_keyboard_only_as_a_word() {
    only_a_word_answers("XFCE", "key Tab space");
}

#[test]
fn kdialog_takes_an_answer_by_keyboard_only_as_a_word() {
    only_a_word_answers("KDE", "key End Return");
}

fn only_a_word_answers(desktop: &str, keys_that_press_allow: &str) {
    let mut desk = crate::desk();
    desk.set_variable("XDG_CURRENT_DESKTOP", desktop);
    let stage = Stage::with_consent(desk);
    let (desk, second) = (&stage.desk, stage.desk.agent_named("second"));
    let hands =
        |words: &str| Process::start(desk.command("xdotool").args(words.split(' ')), "xdotool");

    let mut typing = hands(&format!("type --delay 100 {}", "k".repeat(40)));
    stage.person.cover.wait_for(json!({"event": "key_down"}));
    assert_turned_away(&second);
    typing.wait();
    assert_eq!(stage.person.cover.events().named("key_down").len(), 40, "the dialog took keys");

    let mut last_pid = json!(null);
    for (shown, keys) in [
        ("Don't Allow", keys_that_press_allow),
        ("type one of these words", "key a l l o w s Return"),
        ("Don't Allow", keys_that_press_allow),
        ("type one of these words", "key O b s e r v e Return"),
    ] {
        let window = until_some("the next dialog is shown", || {
            Some(find_window(&stage.agent, PROMPT)).filter(|window| window["pid"] != last_pid)
        });
        look_until(&stage.agent, &window, shown);
        assert_eq!(answers(desk), ["first allow", "second waiting"]);
        desk.session.activate(window["window"].as_u64().unwrap());
        hands(keys).wait();
        last_pid = window["pid"].clone();
    }
    wait_for_answer(desk, "second observe");
}
