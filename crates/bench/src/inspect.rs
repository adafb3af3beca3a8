//! A window's controls and picture.

use std::time::Duration;

use crate::floor::Floor;
use crate::rig::{Programs, Rig, window_state};
use crate::samples::{ROUNDS, Samples, compared, heading, kilobytes, milliseconds, rounded};
use crate::scenes::{self, Scene};
use crate::server::Answer;
use crate::usage::processor_time;

pub fn run(programs: &Programs) {
    let rig = Rig::on(programs.desk());
    let peer = programs.start_peer(&rig.desk);
    let (mut logarithms, mut floors) = (0.0, Vec::new());
    heading("Inspect | Ours, ms | Peer, ms | Ratio | Ours, KB | Peer, KB");
    for start in scenes::ALL {
        let scene = start(&rig);
        let times = Samples::in_turns([&mut || whole(&rig.inspect(&scene)), &mut || {
            window_state(&peer, &scene).took
        }]);
        let sizes = [rig.inspect(&scene), window_state(&peer, &scene)];
        sizes[0].show(&scene.name);
        let [ours, theirs] = sizes.map(|answer| kilobytes(answer.text().len()));
        println!("| {} | {} | {ours} | {theirs} |", scene.name, compared(&times));
        logarithms += (times[1].median() / times[0].median()).ln();
        floors.push(breakdown(&rig, &scene));
    }
    println!("| Geometric mean | | | {:.1} | | |", (logarithms / scenes::ALL.len() as f64).exp());

    heading("Floor | Objects | Bus, ms | Capture, ms | Processor: app | host | `mcp`");
    floors.iter().for_each(|row| println!("{row}"));

    let (scene, link) = (Scene::page(&rig, 10_000), Scene::last_link(10_000));
    let times = Samples::in_turns([&mut || found(&rig, &scene, &link), &mut || {
        window_state(&peer, &scene).took
    }]);
    heading("Work | Ours, ms | Peer, ms | Ratio");
    println!("| `query` among 10,000 elements, against its inspect | {} |", compared(&times));
}

/// Its time, if nothing in view is missing from it.
#[track_caller]
pub fn whole(seen: &Answer) -> Duration {
    let facts = seen.json();
    let is_whole = facts["omitted"].is_null() && facts["accessibility_error"].is_null();
    assert!(is_whole && seen.has_picture(), "{facts}");
    seen.took
}

#[track_caller]
pub fn found(rig: &Rig, scene: &Scene, link: &str) -> Duration {
    let answer = rig.query(scene, link);
    answer.element(&format!("link {link:?}"));
    answer.took
}

fn breakdown(rig: &Rig, scene: &Scene) -> String {
    let pids = [scene.pid, rig.host.pid(), rig.ours.pid()];
    let before = pids.map(processor_time);
    (0..2 * ROUNDS).for_each(|_| drop(rig.inspect(scene)));
    let each = |(pid, before): (&u32, Duration)| {
        rounded(milliseconds(processor_time(*pid) - before) / (2 * ROUNDS) as f64)
    };
    let shares: Vec<_> = pids.iter().zip(before).map(each).collect();
    let Floor { objects, bus, capture } = Floor::of(&rig.desk, scene);
    let (bus, capture) = (rounded(bus), rounded(capture));
    format!("| {} | {objects} | {bus} | {capture} | {} |", scene.name, shares.join(" | "))
}
