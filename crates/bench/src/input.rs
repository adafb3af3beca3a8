//! Clicks, keys and waits. The app's log is the judge of each.

use std::time::{Duration, Instant};

use serde_json::json;
use testkit::Toolkit;

use crate::rig::{Programs, Rig, theirs, window_state};
use crate::samples::{Samples, compared, heading};
use crate::scenes::Scene;
use crate::server::Server;

/// Long enough for a wait's own questions to have become rare.
const LULL: Duration = Duration::from_millis(1500);

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let peer = programs.start_peer(&rig.desk);
    heading("Work | Ours, ms | Peer, ms | Ratio");
    for (toolkit, name) in [(Toolkit::Gtk3, "GTK 3"), (Toolkit::Qt6, "Qt 6")] {
        let times = clicks(&rig, &peer, &Scene::fixture(&rig, toolkit, name), programs.rounds);
        println!("| Click and look, against its bare click: {name} | {} |", compared(&times));
    }
    println!("| 200 characters as keys | {} |", compared(&keys(&rig, &peer, programs.rounds)));
}

fn clicks(rig: &Rig, peer: &Server, scene: &Scene, rounds: usize) -> [Samples; 2] {
    let mut theirs = || {
        let button = json!({"element_token": window_state(peer, scene).token("Count")});
        let took = peer.call("click", theirs(scene, button)).succeeded().took;
        counted(scene);
        took
    };
    Samples::in_turns(rounds, [&mut || click(rig, scene), &mut theirs])
}

/// Times our click with its fresh observation, which must show the effect.
pub fn click(rig: &Rig, scene: &Scene) -> Duration {
    let seen = rig.inspect(scene);
    let button = json!({"element": seen.element("button \"Count\""), "screenshot": true});
    let after = rig.ours.act("desktop_click", &seen, button);
    assert!(after.has_picture() && after.text().contains(&counted(scene)), "{}", after.text());
    after.took
}

/// Waits for the app's one click, and gives the text of its counter.
fn counted(scene: &Scene) -> String {
    scene.app().wait_for(json!({"event": "clicked"}));
    scene.app().events().only("clicked");
    format!("Count: {}", scene.app().state()["count"])
}

/// The app describes no controls, so that neither side can put the text in by another way.
fn keys(rig: &Rig, peer: &Server, rounds: usize) -> [Samples; 2] {
    let scene = Scene::of(rig.desk.app_with(Toolkit::Gtk3, &["--no-tree"]), "GTK 3");
    let text = "the quick brown fox ".repeat(10);
    let typed = |took| {
        testkit::until("the text is there", || scene.app().state()["name"] == text);
        assert_eq!(scene.app().events().named("key_down").len(), text.len());
        scene.app().command("set_text", json!({"control": "name", "text": ""}));
        took
    };
    Samples::in_turns(
        rounds,
        [
            &mut || {
                let keys = json!({"text": text, "route": "type", "screenshot": true});
                typed(rig.ours.act("desktop_insert", &rig.inspect(&scene), keys).took)
            },
            &mut || {
                let keys = json!({"text": text, "delivery_mode": "foreground"});
                typed(peer.call("type_text", theirs(&scene, keys)).succeeded().took)
            },
        ],
    )
}

pub fn wait(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let scene = Scene::fixture(&rig, Toolkit::Gtk3, "GTK 3");
    // A caret that blinks would wake the wait by chance.
    scene.app().command("focus", json!({"control": "count"}));
    heading("From a change to the end of a wait for it | ms");
    for (name, command) in [("A label", "relabel"), ("A name that is not drawn", "rename")] {
        let mut round = 0;
        let times = Samples::of(programs.rounds, || {
            round += 1;
            let label = format!("{command} {round}.");
            let until = scene.ours(json!({"until": "text_contains", "text": label}));
            let call = rig.ours.begin("desktop_wait", until);
            std::thread::sleep(LULL + Duration::from_millis(round * 23));
            let changed = Instant::now();
            let answer = std::thread::scope(|threads| {
                threads.spawn(|| {
                    scene.app().command(command, json!({"control": "other", "label": label}))
                });
                rig.ours.finish(call, changed)
            });
            assert_eq!(answer.json()["status"], "matched");
            answer.took
        });
        println!("| {name} | {times} |");
    }
}
