//! Rules by app, where a relay stands between an app and the compositor.

use serde_json::json;
use testkit::{App, Toolkit, until};

use super::on_wayland;
use crate::shell::{feed, run};
use crate::trust::denied_app::{COMMAND, assert_not_allowed, start_vault, tells, with_vault};

on_wayland!(an_app_without_a_relay_is_withheld_too);
fn an_app_without_a_relay_is_withheld_too() {
    let desk = with_vault(crate::desk());
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    let vault = start_vault(&desk, "Vault");
    until("it is on the screen", || tells(&agent.call("screen", json!({}))));
    run(&desk, &["agents", "deny", "first", "--app", "Vault"]).exited(0);
    assert_not_allowed(&agent.call("inspect", vault.target(json!({}))), COMMAND);
    assert!(!tells(&agent.call("screen", json!({"ocr": true})).succeeded()));
}

on_wayland!(relayed apps_behind_one_relay_have_each_their_own_rule);
fn apps_behind_one_relay_have_each_their_own_rule() {
    let desk = with_vault(crate::desk());
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    let mut wrapped = desk.product(&["wrap", "--", "printenv", "WAYLAND_DISPLAY"]);
    let display = feed(&mut wrapped, b"").exited(0).output;
    let start = |script| {
        let mut command = desk.python(script);
        App::start_without_relay(&desk, command.env("WAYLAND_DISPLAY", display.trim()), "python3")
    };
    let (other, vault) = (start("gtk3.py"), start("vault.py"));
    desk.session.activate(vault.window);
    assert!(tells(&agent.call("windows", json!({}))));
    run(&desk, &["agents", "deny", "first", "--app", "Vault"]).exited(0);
    assert_not_allowed(&agent.call("inspect", vault.target(json!({}))), COMMAND);
    // Its own pixels are to be had although the denied app has the focus.
    let seen = agent.inspect(&other);
    seen.picture().canvas();
    agent.act("click", &seen, json!({"element": "Count"})).completed();
    other.events().only("clicked");
    for tool in ["windows", "screen"] {
        assert!(!tells(&agent.call(tool, json!({})).succeeded()), "{tool}");
    }
    let relay = std::path::Path::new(crate::BINARY).with_file_name("desktop-tools-relay");
    run(&desk, &["agents", "deny", "first", "--app", &relay.to_string_lossy()])
        .exited(1)
        .said("only runs other programs");
}

on_wayland!(relayed twins_that_their_relay_cannot_tell_apart_are_withheld);
fn twins_that_their_relay_cannot_tell_apart_are_withheld() {
    let desk = with_vault(crate::desk());
    let mut wrapped = desk.product(&["wrap", "--", "printenv", "WAYLAND_DISPLAY"]);
    let display = feed(&mut wrapped, b"").exited(0).output;
    let _twins = [(); 2].map(|()| {
        let mut command = desk.python("vault.py");
        command.env("WAYLAND_DISPLAY", display.trim()).args(["--title", "Twin"]);
        let twin = App::start_without_relay(&desk, &mut command, "python3");
        // The harness finds the next one by its first title.
        twin.command("title", json!({"title": "Zanzibar"}));
        until("it has its new title", || desk.session.window("Twin").is_none());
        twin
    });
    let (_host, agent) = (desk.asking_host(), desk.approved_agent("first"));
    let other = desk.app(Toolkit::Gtk3);
    assert!(tells(&agent.call("windows", json!({}))));
    run(&desk, &["agents", "deny", "first", "--app", "Vault"]).exited(0);
    for tool in ["windows", "screen"] {
        assert!(!tells(&agent.call(tool, json!({})).succeeded()), "{tool}");
    }
    agent.inspect(&other);
}
