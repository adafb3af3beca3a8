//! `fill_password`, with GNOME Keyring and the real dialog.

use serde_json::{Value, json};
use testkit::{Desk, Reply, Toolkit};

use crate::shell::{feed, wait_for_service};
use crate::sights::{click_by_hand, find_window, look_until};
use crate::stage::{Stage, on_each};

const SECRET: &str = "s3cr3t é pass";

fn with_keyring(toolkit: Toolkit) -> Stage {
    let desk = crate::desk();
    feed(desk.command("gnome-keyring-daemon").args(["--unlock", "--components=secrets"]), b"login")
        .exited(0);
    wait_for_service(&desk, "org.freedesktop.secrets");
    store(&desk, &["service", "mail", "username", "ada"], SECRET);
    store(&desk, &["service", "mail", "username", "bo"], "another");
    store(&desk, &["server", "127.0.0.1"], SECRET);
    store(&desk, &["server", "bank.example"], "another");
    Stage::on(desk, toolkit, &[])
}

fn store(desk: &Desk, attributes: &[&str], secret: &str) {
    feed(
        desk.command("secret-tool").args(["store", "--label", "Stored"]).args(attributes),
        secret.as_bytes(),
    )
    .exited(0);
}

/// The person reads the question, and presses that button.
fn fill(stage: &Stage, which: Value, button: &str) -> Reply {
    let seen = stage.look();
    let subject =
        if which["text"].is_null() { "your password \"Stored\"" } else { "that it was given" };
    let arguments = testkit::merged(json!({"element": seen.id("Password")}), which);
    std::thread::scope(|threads| {
        let filling = threads.spawn(|| stage.agent.act("fill_password", &seen, arguments));
        let other = stage.desk.other_agent();
        let question = look_until(&other, &find_window(&other, "Desktop Tools"), subject);
        other
            .act("click", &question, json!({"element": question.id("Allow")}))
            .refused("SELF_TARGET_REFUSED");
        assert_eq!(stage.app.state()["password"], "");
        click_by_hand(&stage.desk, &question, button);
        filling.join().unwrap()
    })
}

fn assert_kept_secret(stage: &Stage, reply: &Reply) {
    assert_eq!(stage.app.state()["password"], SECRET);
    let log = std::fs::read_to_string(stage.desk.state().join("activity.log")).unwrap();
    let read = stage.agent.call("read", stage.app.target(json!({})));
    for text in [reply.texts.concat(), read.texts.concat(), log, stage.desk.standard_error()] {
        assert!(!text.contains("s3cr3t") && !text.contains('•'), "{text}");
    }
}

#[test]
fn a_stored_password_is_entered_only_once_the_person_agrees() {
    let stage = with_keyring(Toolkit::Gtk3);
    for (label, which) in [
        ("Name", json!({"text": "a"})),
        ("Password", json!({"service": "mail"})),
        ("Password", json!({"service": "news"})),
    ] {
        stage.act_on("fill_password", label, which).refused("FILL_REFUSED");
    }
    stage
        .act_on("fill_password", "Password", json!({"service": "mail", "text": "a"}))
        .refused("INVALID_ARGUMENTS");
    let which = json!({"service": "mail", "account": "ada"});
    fill(&stage, which.clone(), "Don't Allow").refused("FILL_REFUSED");
    stage.app.assert_untouched();
    assert_kept_secret(&stage, &fill(&stage, which, "Allow").completed().golden());
}

#[test]
fn a_given_password_is_entered_once_the_person_agrees() {
    let stage = Stage::new(Toolkit::Gtk3);
    assert_kept_secret(&stage, &fill(&stage, json!({"text": SECRET}), "Allow").completed());
}

on_each!(a_page_gets_only_the_password_of_its_own_site: Chromium, Firefox);
fn a_page_gets_only_the_password_of_its_own_site(toolkit: Toolkit) {
    let stage = with_keyring(toolkit);
    stage
        .act_on("fill_password", "Password", json!({"server": "bank.example"}))
        .refused("FILL_REFUSED");
    stage.assert_nothing_happened();
    assert_kept_secret(&stage, &fill(&stage, json!({"server": "127.0.0.1"}), "Allow").completed());
}
