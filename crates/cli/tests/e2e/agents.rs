//! Two agents on one desktop.

use serde_json::json;
use testkit::Toolkit;

use crate::sights::look_for;
use crate::stage::{Stage, on_each};
use crate::system::OTHER;

#[test]
fn two_clicks_from_two_snapshots_of_one_window_are_one_click_and_one_refusal() {
    let stage = Stage::new(Toolkit::USUAL);
    let other = stage.desk.other_agent();
    let agents = [&stage.agent, &other];
    for _ in 0..10 {
        let looks = agents.map(|agent| (agent, agent.inspect(&stage.app)));
        let calls = looks.map(|(agent, seen)| {
            (agent, agent.begin_act("click", &seen, json!({"element": seen.id("Count")})))
        });
        let mut replies = calls.map(|(agent, call)| agent.finish(call));
        replies.sort_by(|one, other| one.outcome().cmp(other.outcome()));
        let [winner, loser] = replies;
        winner.completed();
        loser.refused("SNAPSHOT_SPENT");
        stage.assert_counted_once();
    }
    stage.person.assert_undisturbed();
}

#[test]
fn a_snapshot_belongs_to_its_agent_and_not_to_a_connection() {
    let stage = Stage::new(Toolkit::USUAL);
    let seen = stage.look();
    let click = json!({"element": seen.id("Count")});
    stage.desk.other_agent().act("click", &seen, click.clone()).refused("SNAPSHOT_UNKNOWN");
    stage.assert_nothing_happened();
    stage.desk.agent().act("click", &seen, click).completed();
    stage.assert_counted_once();
}

#[cfg(target_os = "linux")]
#[test]
fn typing_into_different_apps_at_once_mixes_no_character() {
    for (first, second) in [
        (Toolkit::Gtk3, Toolkit::Gtk4),
        (Toolkit::Qt6, Toolkit::Tk),
        (Toolkit::Gtk3, Toolkit::Xterm),
    ] {
        let mut stage = Stage::new(first);
        let (other_app, other_agent) = (stage.add(second, "Another app"), stage.desk.other_agent());
        let text = |start: char, latin: &str| {
            (start..).take(40).map(|c| format!("{latin}{c}")).collect::<String>()
        };
        let typists = [
            (&stage.agent, &stage.app, text('\u{4e00}', "abc")),
            (&other_agent, &other_app, text('\u{5e00}', "XYZ")),
        ];
        let looks = typists.each_ref().map(|(agent, app, _)| {
            app.command("focus", json!({"control": "notes"}));
            agent.inspect(app)
        });
        let calls: Vec<_> = typists
            .iter()
            .zip(&looks)
            .map(|((agent, _, text), seen)| {
                agent.begin_act("insert", seen, json!({"text": text, "route": "type"}))
            })
            .collect();
        for ((agent, app, text), call) in typists.iter().zip(calls) {
            agent.finish(call).completed();
            assert_eq!(app.state()["notes"], *text, "{first:?} and {second:?}");
        }
        stage.person.assert_undisturbed();
    }
}

#[test]
fn another_agents_looking_does_not_break_typing() {
    let stage = Stage::new(OTHER);
    let onlooker = stage.desk.other_agent();
    stage.edit("notes", "");
    let text = "The quick brown fox. ".repeat(40);
    let call =
        stage.agent.begin_act("insert", &stage.look(), json!({"text": text, "route": "type"}));
    while stage.agent.result_so_far(call).is_none() {
        onlooker.call("inspect", stage.app.target(json!({})));
    }
    stage.agent.finish(call).completed();
    assert_eq!(stage.app.state()["notes"], text);
}

#[test]
fn an_action_through_one_host_spends_the_snapshots_of_another() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (_second_host, other) = stage.second_host();
    let (seen, other_seen) = (stage.look(), other.inspect(&stage.app));
    stage.click(&seen, "Count").completed();
    let click = json!({"element": other_seen.id("Count")});
    let now = other.act("click", &other_seen, click.clone()).refused("SNAPSHOT_SPENT");
    stage.assert_counted_once();
    other.act("click", &now, click).completed();
    stage.assert_counted_once();
    stage.person.assert_undisturbed();
}

#[test]
fn two_hosts_take_turns_at_one_app() {
    let mut stage = Stage::new(Toolkit::USUAL);
    let (_second_host, other) = stage.second_host();
    stage.app.run("second_window");
    stage.cover_new_window("Second window");
    let seen = look_for(&other, "Second window");
    let drag = stage.begin_long_drag(json!({"duration_ms": 1500}));
    let click = other.act("click", &seen, json!({"element": seen.id("Second")}));
    stage.agent.finish(drag).delivered();
    click.completed();
    let events = stage.app.events().0;
    let place = |name: &str| events.iter().position(|event| event["event"] == name).unwrap();
    assert!(place("release") < place("clicked"), "the click came during the drag");
}

/// Each host lends the window the focus, and Tk drops keys once it is told that it has none.
#[cfg(target_os = "linux")]
#[test]
fn the_end_of_another_hosts_action_does_not_break_typing() {
    let mut stage = Stage::new(Toolkit::Tk);
    let (_second_host, other) = stage.second_host();
    stage.edit("notes", "");
    other.act("key", &other.inspect(&stage.app), json!({"key": "f5"})).completed();
    let text = "The quick brown fox.\n".repeat(1000);
    stage.act("insert", json!({"text": text, "route": "type"})).completed();
    assert!(stage.app.state()["notes"] == text, "keys were lost");
}

on_each!(a_look_at_another_window_of_the_app_does_not_break_typing: Gtk3, Qt6, Tk, AppKit);
fn a_look_at_another_window_of_the_app_does_not_break_typing(toolkit: Toolkit) {
    let mut stage = Stage::new(toolkit);
    stage.app.run("second_window");
    let second = json!({"pid": stage.app.pid, "window": stage.cover_new_window("Second window")});
    let onlooker = stage.desk.other_agent();
    stage.edit("notes", "");
    let text = "The quick brown fox.\n".repeat(200);
    let call =
        stage.agent.begin_act("insert", &stage.look(), json!({"text": text, "route": "type"}));
    while stage.agent.result_so_far(call).is_none() {
        onlooker.call("inspect", second.clone());
    }
    stage.agent.finish(call).completed();
    assert!(stage.app.state()["notes"] == text, "keys were lost");
}
